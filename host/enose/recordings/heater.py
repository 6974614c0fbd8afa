"""Heater cycles: a column of steps, which the sensors follow. Each whole cycle is one sample."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from enose.base.arrays import Flags, Floats
from enose.base.errors import EnoseError
from enose.recordings.names import SENSOR_NAME, Role, key
from enose.recordings.recording import stretch_starts
from enose.recordings.sheet import Sheet

_STEP_NAME = re.compile(r"heater(profile)?step(index)?")
_ROWS_TRIED = slice(1000)
# A sensor has settled once it has had this share of a step.
_SETTLED_SHARE = 0.9
# A logger that polls may give a cycle this share more rows than usual.
_SPARE_ROWS_SHARE = 0.25


def takes_turns(column: NDArray[np.generic]) -> bool:
    """Whether a few values come round again and again in one order. Some rows may be lost."""
    codes, distinct = pd.factorize(column[_ROWS_TRIED], use_na_sentinel=False)
    if not 2 <= len(distinct) <= len(codes) / 2 or np.mean(codes[1:] != codes[:-1]) < 0.9:
        return False
    _, pairs = np.unique(codes[:-1] * len(distinct) + codes[1:], return_counts=True)
    return bool(np.sort(pairs)[-len(distinct) :].sum() >= 0.75 * len(codes))


def usual_change(values: Floats, rows_apart: int) -> float:
    changes = np.nan_to_num(np.abs(values[rows_apart:] - values[:-rows_apart]))
    return float(np.median(changes))


def find_steps(sheet: Sheet, roles: list[Role]) -> int | None:
    """The column of heater steps. One that goes round with no sensor following it is a counter."""
    found = []
    for column, values in sheet.numbers.items():
        name, role = key(sheet.names[column]), roles[column]
        if _STEP_NAME.fullmatch(name) and np.ptp(values) != 0:
            return column
        if role in (Role.TIME, Role.LABEL, Role.UNUSED) or sheet.ours or SENSOR_NAME.fullmatch(name):
            continue
        tried = values[_ROWS_TRIED]
        numbered = tried.min() in (0, 1) and len(np.unique(tried)) == np.ptp(tried) + 1
        if (numbered or role in (Role.STATE, Role.ENVIRONMENT)) and takes_turns(tried):
            roles[column] = Role.INDEX if role is Role.SENSOR else role
            found.append(column)
    sensors = [sheet.numbers[column][_ROWS_TRIED] for column, role in enumerate(roles) if role is Role.SENSOR]
    for column in found:
        steps = len(np.unique(sheet.numbers[column][_ROWS_TRIED]))
        if any(5 * usual_change(values, steps) < usual_change(values, 1) for values in sensors):
            return column
    return None


def as_cycles(
    sheet: Sheet, column: int, sensors: Sequence[str], values: Floats, times: Floats | None
) -> tuple[NDArray[np.intp], tuple[str, ...], Floats]:
    """Each whole cycle's first row; and the channels, one for each step of each sensor, with their values."""
    cycles = _whole_cycles(sheet, column, times)
    steps = sheet.numbers[column][cycles[0]]
    by_step = cycles[:, np.argsort(steps)]
    counted_from = 1 if steps.min() == 1 and not sheet.ours else 0
    channels = tuple(f"{sensor}@{step - counted_from:g}" for sensor in sensors for step in np.sort(steps))
    sheet.notes.append(
        f"{', '.join(sensors)} follow{'s' * (len(sensors) == 1)} {sheet.title(column)}: "
        f"read as heater cycles of {len(steps)} steps, each one sample"
    )
    if len(stretch_starts(sheet.numbers[column])) > cycles.size:
        sheet.notes.append("heater cycles that lack a step are left out")
    return cycles[:, 0], channels, np.hstack([sensor[by_step] for sensor in values.T])


def _whole_cycles(sheet: Sheet, column: int, times: Floats | None) -> NDArray[np.intp]:
    """The rows of each cycle that has every step, in the order that they came. The lowest step is first."""
    starts = stretch_starts(sheet.numbers[column])
    # Where a step lasts several rows, the sensor has settled most by the last.
    last_rows = np.r_[starts[1:], len(sheet.rows)] - 1
    steps = sheet.numbers[column][starts]
    levels, counts = np.unique(steps, return_counts=True)
    levels = levels[3 * counts > counts.max()]  # A damaged number is no step.
    if sheet.meta.get("heater_steps", "").isdecimal():
        levels = np.arange(min(int(sheet.meta["heater_steps"]), len(sheet.rows) + 1), dtype=float)
    if not 2 <= len(levels) <= len(steps):
        raise _no_cycle(sheet, column)
    cycles = sliding_window_view(np.arange(len(steps)), len(levels))
    cycles = cycles[(steps[cycles[:, 0]] == levels[0]) & (np.sort(steps[cycles]) == levels).all(axis=1)]
    if not len(cycles):
        raise _no_cycle(sheet, column)
    orders, counts = np.unique(steps[cycles], axis=0, return_counts=True)
    cycles = cycles[(steps[cycles] == orders[counts.argmax()]).all(axis=1)]
    rows = last_rows[cycles]
    return np.asarray(rows[_ran_their_course(rows, rows - starts[cycles] + 1, len(sheet.rows), times)])


def _no_cycle(sheet: Sheet, column: int) -> EnoseError:
    return EnoseError(
        f"{sheet.path}: no cycle has every step of {sheet.title(column)}. Record at least one whole cycle."
    )


def _ran_their_course(
    rows: NDArray[np.intp], lengths: NDArray[np.intp], end: int, times: Floats | None
) -> Flags:
    """Losing a whole round of steps splices two cycles, and the end of the file may cut a step short."""
    usual = np.median(lengths, axis=0)
    cut_short = (rows[:, -1] == end - 1) & (lengths[:, -1] < np.floor(_SETTLED_SHARE * usual[-1]))
    if times is None:
        spliced = (lengths >= 2 * usual)[:, 1:].any(axis=1)
    else:
        spans_s = times[rows[:, -1]] - times[rows[:, 0]]
        spliced = spans_s > 1.5 * np.median(spans_s)
    return np.asarray(~(cut_short | spliced))


def cycle_times(places: NDArray[np.intp], rate_hz: float) -> Floats:
    """With no clock, the rows between two cycles show how many were lost there."""
    apart = np.diff(places)
    periods = np.ceil(apart / np.median(apart) - _SPARE_ROWS_SHARE) if len(apart) else apart
    return np.asarray((np.r_[0, np.cumsum(periods)] / rate_hz).round(6))
