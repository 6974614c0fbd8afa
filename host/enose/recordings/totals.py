"""The rows that a spreadsheet's user adds to the data: each column's sum, mean, maximum and the like."""

import math
import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from enose.base.arrays import Floats
from enose.base.errors import EnoseError
from enose.recordings.layout import excerpt
from enose.recordings.names import Role, role_of
from enose.recordings.sheet import Sheet

_LABEL = re.compile(
    r"(?i)\W*(totals?|sum(me)?|gesamt|mean|average|avg|median|min(imum)?|max(imum)?|std?(dev)?|stdev|sd|count)\b"
)
_FEWEST_ROWS, _MOST_TOTALS, _COLUMNS_TRIED = 5, 10, 8
# The chance that sensors gave such rows, below which they are asked about, and below which they are dropped.
_DOUBTFUL, _IMPOSSIBLE = 1e-3, 1e-6
# These are readings themselves, so they need no rounding.
_EXACT = ("minimum", "maximum", "count")


class _Totals(NamedTuple):
    chance: float
    names: list[str]  # Of the statistic in each row.


def drop_totals(sheet: Sheet, skip_doubtful: bool) -> None:
    """Pass over such rows below the data or above it, and refuse those that sensors could just have given."""
    while len(sheet.rows) > 1 and _is_labelled(sheet):
        sheet.remarks.append(int(sheet.rows[-1]))
        sheet.keep(slice(-1))
    if sheet.ours or not sheet.numbers:
        return
    for order in (slice(None), slice(None, None, -1)):
        # A total may include those before it, so one search may uncover another.
        while totals := min(_candidates(sheet, order), key=lambda each: each.chance, default=None):
            lines = sheet.rows[order][-len(totals.names) :]
            line, names = int(lines.min()), ", ".join(totals.names[order])
            if totals.chance > _IMPOSSIBLE and not skip_doubtful:
                raise EnoseError(
                    f"{sheet.path}, line {line + 1}: {excerpt(sheet.lines[line])} may be no sample, since the "
                    f"rows at this end hold each column's {names}. Remove them, or give --skip-bad-rows."
                )
            sheet.notes.append(f"passed over from line {line + 1}: each column's {names}")
            sheet.keep(~np.isin(sheet.rows, lines))


def _is_labelled(sheet: Sheet) -> bool:
    """Whether the last row starts with a word such as `Total`, which is no class of the rows above."""
    line = sheet.rows[-1]
    return bool(_LABEL.match(sheet.lines[line])) and sheet.cells(line)[0] not in sheet.text(0)[:-1]


def _candidates(sheet: Sheet, order: slice) -> Iterator[_Totals]:
    """Each run of last rows that holds statistics of the rest and is unlikely to be samples."""
    lines = sheet.rows[order]
    columns = [values[order] for values in list(sheet.numbers.values())[:_COLUMNS_TRIED]]
    counts_on = len(columns) > 1 and _counts_on(columns[0])
    columns = [values for values in columns[counts_on:] if not math.isnan(values[-1])]
    if len(lines) <= _FEWEST_ROWS or not columns or not all(map(_may_end_in_total, columns)):
        return
    for count in range(1, min(_MOST_TOTALS, len(lines) - _FEWEST_ROWS) + 1):
        if not (names := _statistics_held(columns, count)):
            continue
        rows = np.column_stack(columns)
        body, tail = rows[:-count], rows[-count:]
        chance = math.prod(_chance(body, cells) for cells in tail)
        if _is_set_apart(sheet, order, count) and np.ptp(body, axis=0).any():
            chance *= _IMPOSSIBLE
        if chance <= (_IMPOSSIBLE if counts_on else _DOUBTFUL):
            yield _Totals(chance, names)


def _counts_on(values: Floats) -> bool:
    """Whether a clock or a row number takes its usual step into the last row."""
    steps = np.diff(values[-_MOST_TOTALS:])
    return bool(len(steps) > 2 and steps[-1] and (np.abs(steps / steps[-1] - 1) < 0.5).all())


def _may_end_in_total(values: Floats) -> bool:
    """A quick test that nearly every sample fails: is the last value about where some statistic would be?"""
    body, last = values[:-_MOST_TOTALS], float(values[-1])
    below, above = np.count_nonzero(body < last), np.count_nonzero(body > last)
    is_extreme = not (below and above) and (values[:-1] == last).any()
    if is_extreme or 2 * max(below, above) < len(values) or len(body) <= last < len(values):
        return True
    # The rows that were held back may be samples too, so there is a mean and a variance for each count of them.
    sizes = np.arange(len(body), len(values))
    offsets, held_back = body - last, values[len(body) - 1 : -1] - last
    means = (offsets[:-1].sum() + held_back.cumsum()) / sizes
    variances = np.abs((offsets[:-1] @ offsets[:-1] + (held_back**2).cumsum()) / sizes - means**2)
    spreads = np.concatenate([variances, np.sqrt(variances), (means + last) * sizes])
    rounding = _last_digit(last)
    slack = rounding + 2 * abs(last) / len(body)  # A variance may be divided by one row fewer.
    return not (np.abs(means).min() > rounding and np.abs(spreads - last).min() > slack)


def _statistics(body: Floats) -> list[tuple[str, float]]:
    body = body[~np.isnan(body)]
    if len(body) < 2:
        return []
    variance = float(body.var(ddof=1))
    return [
        ("minimum", body.min()),
        ("maximum", body.max()),
        ("count", len(body)),
        ("median", float(np.median(body))),
        ("mean", body.mean()),
        ("sum", body.sum()),
        ("standard deviation", math.sqrt(variance)),
        ("population's standard deviation", float(body.std())),
        ("variance", variance),
    ]


def _statistics_held(columns: list[Floats], count: int) -> list[str]:
    """The statistic of the rows above that each of the last rows holds in every column; or none."""
    held: list[list[str]] = []
    for values in reversed(columns):
        statistics = _statistics(values[:-count])
        found = [
            [name for name, value in statistics if _is_rounded(cell, value, name in _EXACT)]
            for cell in values[-count:].tolist()
        ]
        held = [[name for name in new if name in old] for new, old in zip(found, held or found, strict=True)]
        if not all(held):
            return []
    names: list[str] = []
    for choices in held:  # Nobody adds the same statistic twice.
        names += [name for name in choices if name not in names][:1]
    return names if len(names) == count else []


def _is_rounded(cell: float, value: float, exact: bool) -> bool:
    rounding = 0 if exact else min(_last_digit(cell) / 2, abs(value) / 4)
    return math.isnan(cell) or abs(cell - value) <= rounding + 1e-9 * abs(value)


def _last_digit(cell: float) -> float:
    return 10.0 ** -len(np.format_float_positional(cell, 12, trim="-").partition(".")[2])


def _chance(body: Floats, cells: Floats) -> float:
    """Roughly how often sensors that gave these rows would give just this one next."""
    if (cells == body[-1]).all():  # A ramp may come to rest at any time.
        return 1.0 if (cells == body[-2]).all() else 0.5
    lands, departs = 1.0, 1.0
    for values, cell in zip(body.T, cells.tolist(), strict=True):
        values = values[~np.isnan(values)]
        if math.isnan(cell):
            continue
        step, steps = abs(cell - values[-1]), np.abs(np.diff(values))
        share = float(np.mean(values == cell))
        has_more_decimals = not share and _last_digit(cell) < min(map(_last_digit, values[-50:].tolist()))
        if has_more_decimals or step > 2 * steps.max():
            departs /= len(values)
        if steps.any() or step:
            grain = np.diff(np.unique(values)).min() if share else _last_digit(cell)
            within_reach = 2 * max(step, steps[-_MOST_TOTALS:].mean()) / grain - 1
            lands *= max(share, 1 / max(within_reach, 1))
    # Sensors that move together give a whole row again far more often than its cells suggest.
    return max(lands, float((body == cells).all(axis=1).mean())) * departs


def _is_set_apart(sheet: Sheet, order: slice, count: int) -> bool:
    """Whether the last rows follow the only blank line, or the first of them lacks a cell or a time of its own."""
    apart = np.abs(np.diff(sheet.rows[order]))
    if apart[-count] > apart[:-count].max():
        return True
    for column, name in enumerate(sheet.names):
        cells = pd.Series(sheet.column(column)[order][: len(sheet.rows) - count + 1])
        is_clock = sheet.holds_stamps(column) or role_of(name, "", False) is Role.TIME
        lacking = cells.isna() | (cells == "") | (cells.duplicated() & is_clock)
        if lacking.sum() == lacking.iloc[-1] == 1:
            return True
    return False
