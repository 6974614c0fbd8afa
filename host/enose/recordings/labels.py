"""Labels and groups: from a manifest, a pattern, a column, metadata, the sub-folder or the file's name."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from enose.base.arrays import Flags
from enose.base.errors import EnoseError
from enose.base.text import name_of, require_decoded
from enose.recordings.cells import is_missing
from enose.recordings.files import MANIFESTS, Source, read_pages
from enose.recordings.layout import is_blank, split
from enose.recordings.names import Role, fold, key, role_of
from enose.recordings.options import ReadOptions
from enose.recordings.recording import AIR, Recording, Texts
from enose.recordings.sheet import Sheet

HOW_TO_LABEL = (
    "Give --label-pattern, a regular expression whose first group is the label "
    "('([A-Za-z]+)' for Fenol1.csv, '(.+)' for the whole name), or --manifest, a CSV of file,label; "
    "or put each class in a sub-folder."
)
_FILE_KEYS = ("file", "filename", "path", "recording", "name")


class RowLabels:
    """The label of each row, as its place in `names`. Long recordings compare numbers much faster than text."""

    def __init__(self, labels: Sequence[str] | Texts) -> None:
        self.codes, self.names = pd.factorize(np.asarray(labels, object))

    def of(self, label: str) -> Flags:
        return np.array([key(name) == key(label) for name in self.names], bool)[self.codes]


class Catalogue:
    """What the manifest and the pattern say about each file: `label`, `group`, `onset_s` and the like."""

    def __init__(self, options: ReadOptions) -> None:
        self._options = options
        self._manifests: dict[Path, tuple[Path, dict[str, dict[str, str]]] | None] = {}

    def facts(self, source: Source) -> dict[str, str]:
        facts = self._from_pattern(source) | self._from_manifest(source)
        return {name: unicodedata.normalize("NFC", value).strip() for name, value in facts.items() if value}

    def _from_pattern(self, source: Source) -> dict[str, str]:
        pattern = self._options.label_pattern
        if not pattern:
            return {}
        folders = source.folders if "/" in pattern else ()
        names = [
            source.stem,
            name_of(source.path.name),
            *([f"{source.stem}#{source.sheet}"] if source.sheet else []),
        ]
        texts = ["/".join([*folders, name]) for name in names]
        for text in texts:
            if match := re.search(pattern, unicodedata.normalize("NFC", text)):
                unnamed = [n for n in range(1, match.re.groups + 1) if n not in match.re.groupindex.values()]
                if label := match.groupdict().get("label") or match[unnamed[0] if unnamed else 0]:
                    only_others = match.re.groupindex and not unnamed and "label" not in match.re.groupindex
                    return match.groupdict("") | ({} if only_others else {"label": label})
        raise EnoseError(
            f"{source.path}: --label-pattern '{pattern}' finds nothing in {texts[0]!r}. "
            "Change the pattern, or rename the file."
        )

    def _from_manifest(self, source: Source) -> dict[str, str]:
        if source.root not in self._manifests:
            beside = (path for path in source.root.iterdir() if path.name.lower() in MANIFESTS)
            path = self._options.manifest or (min(beside, default=None) if source.path.is_file() else None)
            rows = _manifest_rows(path, self._options.encoding) if path and path != source.path else []
            ours = self._options.manifest or any(
                key(name) in _FILE_KEYS for _, row in rows[:1] for name in row
            )
            self._manifests[source.root] = (path, _read_manifest(path, rows)) if path and ours else None
        manifest = self._manifests[source.root]
        if manifest is None:
            return {}
        path, entries = manifest
        parts = source.path.absolute().parts[:-1]
        for start in range(len(parts) + 1):
            for name in (source.path.name, source.stem):
                if entry := entries.get(fold("/".join([*parts[start:], name])).lstrip("/")):
                    return entry
        if self._options.manifest is None and source.named:
            return {}
        raise EnoseError(f"{source.path}: not listed in {path}. Add a row for it, or move the file away.")


def _manifest_rows(path: Path, encoding: str | None) -> list[tuple[int, list[str]]]:
    text = read_pages(Source(path, path.parent), encoding)[0].lines
    lines = [(n, line) for n, line in enumerate(text, 1) if not is_blank(line) and line[0] != "#"]
    separator = max(",;\t", key=lines[0][1].count) if lines else ","
    return [(number, split(line, separator)) for number, line in lines]


def _read_manifest(path: Path, numbered: list[tuple[int, list[str]]]) -> dict[str, dict[str, str]]:
    (_, header), *rows = numbered or [(0, [])]
    names = [fold(name).replace(" ", "_") for name in header]
    if "label" not in names:
        names = ["label" if role_of(name, "", True) is Role.LABEL else name for name in names]
    file = next((name for wanted in _FILE_KEYS for name in names if key(name) == wanted), None)
    if file is None or len(names) < 2:
        raise EnoseError(f"{path}: a manifest's first line names its columns, such as file,label. Add one.")
    entries: dict[str, dict[str, str]] = {}
    for number, row in rows:
        entry = dict(zip(names, row + [""] * len(names), strict=False))
        name = fold(entry.pop(file)).replace("\\", "/").removeprefix("./").lstrip("/")
        if any(row[len(names) :]) or entry.get("label") == "":
            raise EnoseError(
                f"{path}, line {number}: does not fit the columns {', '.join(header)}. Correct it."
            )
        if entries.setdefault(name, entry) != entry:
            raise EnoseError(f"{path}, line {number}: {name} is listed twice, differently. Keep one row.")
    return entries


def label_from_path(source: Source) -> str | None:
    """The sub-folder, else the name up to the first separator that a digit follows; None if unsettled."""
    if source.folders:
        # In day1/coffee/ and coffee/day1/ nothing says which folder is the class.
        return unicodedata.normalize("NFC", source.folders[0]) if len(source.folders) == 1 else None
    stem = unicodedata.normalize("NFC", source.stem)
    if re.match(r"(19|20)\d\d[-_.]?[01]\d[-_.]?[0-3]\d", stem):
        return None
    match = re.match(r"(.+?)[-_. ]+[(#]?\d", stem) or re.match(r"([^.]+)\.", stem)
    return match[1] if match else None


def tidy_label(label: str) -> str:
    return AIR if label.lower() == AIR else label


def tidy_labels(labels: Sequence[str]) -> list[str]:
    # A program that holds the classes as floats writes 2 as 2.0 or 2e+00.
    if all(re.fullmatch(r"\d+([.,]0+|(\.0+)?[eE]\+00)", label) for label in labels):
        return [re.split(r"\D", label)[0] for label in labels]
    return [tidy_label(label) for label in labels]


def column_labels(sheet: Sheet, column: int, table: bool) -> Texts:
    """A label for each row. A recording may give its label in the first row alone."""
    codes, distinct = pd.factorize(sheet.text(column))
    for label in distinct:
        require_decoded(label, sheet.path)
    labels = np.array(tidy_labels(list(distinct)), object)
    # `none` and `NA` may well be classes.
    empty = np.array([is_missing(label) and label.lower() not in ("none", "na") for label in labels])[codes]
    if not table and not empty[0] and empty[1:].all():
        return labels[np.zeros_like(codes)]
    if empty.any():
        advice = "" if table else f", with {AIR!r} for clean air"
        raise EnoseError(
            f"{sheet.place(int(empty.argmax()))}: {sheet.title(column)} gives no label. "
            f"Fill in every row{advice}."
        )
    return labels[codes]


def check_spelling(labels: Iterable[tuple[str, object]]) -> None:
    """Refuse labels, given with their places, that would make two classes of one."""
    seen: dict[str, tuple[str, object]] = {}
    for label, place in labels:
        require_decoded(label, place)
        other, where = seen.setdefault(" ".join(fold(label).rstrip(".").split()), (label, place))
        if other != label:
            raise EnoseError(
                f"{place}: the label {label!r} differs only in case, spacing or a full stop from {other!r} "
                f"in {where}. Spell them alike or, if they are two classes, further apart."
            )


def require_labels(recordings: Sequence[Recording]) -> None:
    """Refuse recordings that cannot be learnt from: unlabelled, or labelled in ways that contradict."""
    missing = [each for each in recordings if each.label is None and each.row_labels is None]
    if missing:
        others = len({each.path for each in missing}) - 1
        raise EnoseError(
            f"{missing[0].path}{f' (and {others} more)' if others else ''}: "
            f"the name does not settle the label. {HOW_TO_LABEL}"
        )
    check_spelling(
        (label, each.name)
        for each in recordings
        for label in ([each.label] if each.row_labels is None else pd.unique(each.row_labels))
        if label is not None
    )
    firsts: dict[str, Recording] = {}
    for each in recordings:
        first = firsts.setdefault(each.digest, each)
        if first.label != each.label:
            raise EnoseError(
                f"{each.name}: labelled {each.label!r}, but holds the same values as {first.name}, "
                f"labelled {first.label!r}. Remove the wrong one."
            )


def find_group(
    source: Source, facts: dict[str, str], started: float | None, wanted: str | None
) -> str | None:
    """The group of a whole file, where no column gives it."""
    if wanted is None:
        return facts.get("group")
    day = None if started is None else str(np.datetime64(int(started), "s").astype("datetime64[D]"))
    known = {"file": name_of(source.path), "folder": name_of(source.path.parent), "day": day}
    known |= {key(name): value for name, value in facts.items()}
    if not known.get(key(wanted)):
        choices = ", ".join(name for name, value in known.items() if value)
        raise EnoseError(
            f"{source.path}: --group {wanted} is no column, metadata line or manifest column here. "
            f"Name a column, or one of: {choices}."
        )
    return known[key(wanted)]
