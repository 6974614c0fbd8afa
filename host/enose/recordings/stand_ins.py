"""Columns that stand in for the label, or for the order of recording, though nothing in their names says so."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from enose.base.arrays import Floats
from enose.recordings.clock import unix_unit
from enose.recordings.names import SENSOR_NAME, key
from enose.recordings.recording import Recording

# Fewer rows than these behave so by chance.
_ROWS_A_CLASS, _ROWS_TO_COUNT, _ROWS_TO_RISE = 3, 10, 20
_LARGEST_CODE = 100
_MOST_MISCODED = 0.05


def table_stand_ins(
    names: Sequence[str], values: Floats, labels: Sequence[str] | None, files: Sequence[str]
) -> dict[int, str]:
    """Those columns of a table, each with what gives it away. None, if no other column would be left."""
    classes = pd.factorize(np.array(labels or [""] * len(values), object))[0]
    sources = pd.factorize(np.array(files, object))[0]
    same_file = sources[1:] == sources[:-1]
    found = {}
    for column in np.flatnonzero(np.ptp(values, axis=0)).tolist():
        cells = values[:, column]
        if _constant_within(cells, classes):
            found[column] = "constant within each class"
        elif SENSOR_NAME.fullmatch(key(names[column])):
            continue
        elif _constant_within(cells, sources):
            found[column] = "constant within each file"
        elif _counts(cells, same_file, same_file & (classes[1:] == classes[:-1])):
            found[column] = "a counter or a clock"
    return found if len(found) < len(names) else {}


def code_channels(recordings: Sequence[Recording]) -> list[int]:
    """Channels that only switch between codes, with the label or the cycle, while others vary as sensors do."""
    names = recordings[0].channels
    unknown = [column for column, name in enumerate(names) if not SENSOR_NAME.fullmatch(key(name))]
    codes = [column for column in unknown if all(_holds_codes(each, column) for each in recordings)]
    if len(codes) == len(names):
        return []
    return [code for code in codes if np.ptp(np.concatenate([each.values[:, code] for each in recordings]))]


def _holds_codes(recording: Recording, column: int) -> bool:
    cells, labels = recording.values[:, column], recording.row_labels
    changes = np.flatnonzero(cells[1:] != cells[:-1])
    if labels is not None and (labels[changes] != labels[changes + 1]).all():
        return True
    small = np.abs(cells).max() <= _LARGEST_CODE and not (cells % 1).any()
    return bool(small and (np.diff(changes) >= 5).all())


def _constant_within(cells: Floats, groups: NDArray[np.intp]) -> bool:
    """A few rows may hold another group's value, as when a label was corrected and its code was not."""
    count = groups.max() + 1
    if len(cells) < _ROWS_A_CLASS * count or len(np.unique(cells[: _ROWS_A_CLASS * count])) > count:
        return False
    usual = pd.Series(cells).groupby(groups).transform("median").to_numpy()
    return bool(np.isin(cells, usual).all() and np.mean(cells != usual) <= _MOST_MISCODED)


def _counts(cells: Floats, same_file: NDArray[np.bool_], same_class: NDArray[np.bool_]) -> bool:
    """Whether a column counts up by ones, never falls, or holds a count or Unix time in any order."""
    steps = np.diff(cells)
    in_classes, in_files, files = steps[same_class], steps[same_file], 1 + np.count_nonzero(~same_file)
    by_ones = len(in_classes) >= _ROWS_TO_COUNT and np.isin(in_classes, (0, 1)).all() and np.ptp(cells) > 1
    rises = len(in_files) >= _ROWS_TO_RISE * files and (in_files >= 0).all()
    dated = unix_unit(cells.min()) and np.ptp(cells) < 0.02 * cells.min()
    return bool(by_ones or rises or dated or _is_shuffled_count(cells))


def _is_shuffled_count(cells: Floats) -> bool:
    """Readings crowd round their usual value. A count takes even steps, and gives each number as often."""
    if len(cells) <= _ROWS_TO_COUNT or (cells % 1).any():
        return False
    numbers, counts = np.unique(cells, return_counts=True)
    steps = np.diff(numbers)
    return bool(len(numbers) > 5 and not np.ptp(counts[1:-1]) and np.mean(steps == steps.min()) > 0.8)
