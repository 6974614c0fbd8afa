"""The rows that a spreadsheet's user adds to the data: sums, means and the like."""

import re

import numpy as np

from enose.base.arrays import Floats
from enose.recordings.sheet import Sheet

_SUMMARY = re.compile(r"(?i)\W*(totals?|sum|mean|average|min|max|std|summe|gesamt)\b")
_FEWEST_ROWS, _COLUMNS_TRIED = 5, 5
# What a spreadsheet's rounding may change: a share of the sum, or of the readings' spread.
_SUM_ERROR, _MEAN_ERROR = 1e-3, 1e-2


def drop_totals(sheet: Sheet) -> None:
    first, end = 0, len(sheet.rows)
    while end > 1 and _is_labelled_total(sheet, end - 1):
        end -= 1
    if end > _FEWEST_ROWS and sheet.numbers and not sheet.ours:
        columns = np.array([values[:end] for values in list(sheet.numbers.values())[:_COLUMNS_TRIED]])
        first = int(_end_in_totals(columns[:, ::-1], 1, or_means=False))
        end -= next((count for count in (2, 1) if _end_in_totals(columns, count, or_means=True)), 0)
    if end - first < len(sheet.rows):
        sheet.remarks = sorted([*sheet.remarks, *sheet.rows[:first].tolist(), *sheet.rows[end:].tolist()])
        sheet.keep(slice(first, end))


def _is_labelled_total(sheet: Sheet, row: int) -> bool:
    line = sheet.rows[row]
    return (
        bool(_SUMMARY.match(sheet.lines[line]))
        and sheet.cells(line)[0] != sheet.cells(sheet.rows[row - 1])[0]
    )


def _end_in_totals(columns: Floats, count: int, or_means: bool) -> bool:
    """Whether each of the last rows holds sums of those above, or their means, in every column that has a number."""
    body = columns[:, :-count]
    sums, swings = body.sum(axis=1), np.ptp(body, axis=1)
    for cells in columns.T[-count:]:
        is_sum = (np.abs(cells - sums) <= _SUM_ERROR * np.abs(sums)) & (np.abs(cells - body[:, 0]) > swings)
        is_mean = np.abs(cells - sums / body.shape[1]) < _MEAN_ERROR * swings / 4
        # A first column may go on counting, or be left empty.
        needed = max(np.count_nonzero(np.isfinite(cells[1:]) & (swings[1:] > 0)), 1)
        if is_sum.sum() < needed and not (or_means and is_mean.sum() >= max(needed, 2)):
            return False
    return True
