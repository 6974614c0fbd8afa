"""The one place that settles whether data is recordings or a table."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

import numpy as np

from enose.base.classes import off_class_mean
from enose.base.errors import EnoseError
from enose.base.progress import Progress
from enose.pipeline.window import DataKind
from enose.recordings.files import Data
from enose.recordings.options import ReadOptions
from enose.recordings.reader import read_recordings
from enose.recordings.recording import AIR, Recording
from enose.recordings.resampling import ask_for_rate
from enose.recordings.shape import TableError
from enose.recordings.table import Table, read_table

Dataset = Table | Sequence[Recording]

# Samples of one signal differ from their neighbours by less than this share of what unrelated rows do.
_SMOOTH = 0.1


def read_data(
    data: Data, kind: DataKind | Literal["either"], options: ReadOptions, progress: Progress
) -> Dataset:
    """With `either`, it is a table only where it cannot be recordings."""
    if kind == "table":
        return read_table(data, options, progress)
    try:
        recordings = read_recordings(data, options, progress)
    except TableError:
        if kind == "either" and (table := _as_table(data, options, progress)):
            return table
        raise
    if kind == "recordings" or any(each.row_labels is None or each.rate_hz for each in recordings):
        return recordings
    if not recordings[0].from_steps and (table := _as_table(data, options, progress)):
        return table
    raise EnoseError(ask_for_rate(recordings[0]))


def _as_table(data: Data, options: ReadOptions, progress: Progress) -> Table | None:
    """Splitting a recording's samples as if they were examples would score near 100 %, so any doubt says no."""
    if options.rate_hz is not None:
        return None
    try:
        table = read_table(data, options, progress)
    except EnoseError:
        return None
    if not table.labels or AIR in table.labels or _is_signal(table):
        return None
    note = "Read as a table, each row one example. If its rows are samples in time, give --rate."
    return replace(table, notes=(note, *table.notes))


def _is_signal(table: Table) -> bool:
    _, labels = np.unique(table.labels or (), return_inverse=True)
    if len(set(zip(table.files, labels.tolist(), strict=True))) == len(set(table.files)) < len(labels):
        return True  # one label a file, as recordings have
    spread, alike = off_class_mean(table.values, labels).var(axis=0), labels[1:] == labels[:-1]
    if not alike.any() or not spread.any():
        return False
    steps = (np.diff(table.values, axis=0)[alike] ** 2).mean(axis=0)
    return bool(np.median(steps[spread > 0] / spread[spread > 0]) < 2 * _SMOOTH)
