"""Rows such as `1;100.0 1:79669.6 2:57.1`: a class, perhaps a concentration, then non-zero features."""

import re
from pathlib import Path

import numpy as np

from enose.base.arrays import Floats
from enose.base.errors import EnoseError
from enose.recordings.cells import is_missing
from enose.recordings.layout import MAX_COLUMNS, excerpt, is_blank, is_comment, sample_lines
from enose.recordings.levels import read_level

_ROW = re.compile(r"\s*([^\s;:]+)(?:; ?([^\s:]+))?((?:\s+\d+:[^\s:,;#]+)+)\s*(?:#.*\s*)?")
_MAX_VALUES = 100_000_000


def is_libsvm(lines: list[str]) -> bool:
    sample = sample_lines(lines)
    rows = [line for line in sample if _ROW.fullmatch(line)]
    return 2 * len(rows) > len(sample) and any(line.count(":") > 1 for line in rows)


def _row(line: str) -> tuple[str, str, Floats]:
    match = _ROW.fullmatch(line)
    if not match or is_missing(match[1]) or "," in match[1]:
        raise ValueError(line)
    pairs = np.array(match[3].replace(":", " ").split(), float).reshape(-1, 2)
    if not np.isfinite(pairs).all() or pairs[0, 0] < 1 or (pairs[1:, 0] <= pairs[:-1, 0]).any():
        raise ValueError(line)
    return match[1], match[2] or "", pairs


def read_libsvm(path: Path, lines: list[str]) -> tuple[list[str], Floats, Floats]:
    """The labels, their levels or NaN, and the values. Features count from 1."""
    labels, levels, rows = [], [], []
    ppm_of: dict[str, float] = {}
    for number, line in enumerate(lines, 1):
        if is_blank(line) or is_comment(line):
            continue
        try:
            label, level, pairs = _row(line)
        except ValueError:
            raise EnoseError(
                f"{path}, line {number}: {excerpt(line)} is not a libsvm row: one class, then features "
                "that count up from 1, each with a number. Correct or remove it."
            ) from None
        if pairs[-1, 0] > MAX_COLUMNS or pairs[-1, 0] * len(lines) > _MAX_VALUES:
            raise EnoseError(
                f"{path}, line {number}: over the limit of {MAX_COLUMNS} features or {_MAX_VALUES:,} values."
            )
        labels.append(label)
        if level not in ppm_of:
            ppm_of[level] = (
                np.nan if is_missing(level) else read_level(level, "ppm", f"{path}, line {number}")[0]
            )
        levels.append(ppm_of[level])
        rows.append(pairs)
    width = int(max(pairs[-1, 0] for pairs in rows))
    if len(rows) > 2 and len(rows[-1]) < width and all(len(pairs) == width for pairs in rows[:-1]):
        raise EnoseError(
            f"{path}: the last row is cut off after feature {len(rows[-1])}. Remove or complete it."
        )
    values = np.zeros((len(rows), width))
    for row, pairs in zip(values, rows, strict=True):
        row[pairs[:, 0].astype(int) - 1] = pairs[:, 1]
    return labels, np.array(levels), values
