"""Time columns: their values as seconds, and the rate at which the rows came."""

import re
import warnings
from datetime import UTC, datetime
from functools import lru_cache
from itertools import pairwise

import numpy as np
import pandas as pd

from enose.base.arrays import Floats
from enose.base.errors import EnoseError
from enose.recordings.cells import match_stamp
from enose.recordings.layout import excerpt
from enose.recordings.names import TIME_UNITS, Role, fold, key
from enose.recordings.options import SECONDS
from enose.recordings.recording import Texts
from enose.recordings.sheet import JOINED_CLOCK, Sheet

_DAY_S = 86400.0
_MIDNIGHT = 2400  # On a clock written with no colon.
_WITHOUT_TIME = "give --time-column none and --rate"
_UNIX_S = (9e8, 4.2e9)  # 1998 to 2103.
_SPREADSHEET_EPOCH_DAYS = 25569
_DATED = re.compile(
    r"(?<!\d)((?:19|20)\d\d)[-_.]?(\d\d)[-_.]?(\d\d)(?:[-_T ]+(\d\d)[-_.:]?(\d\d)(?:[-_.:]?(\d\d))?)?(?!\d)"
)


def read_seconds(
    sheet: Sheet, roles: list[Role], column: int, unit: str | None, rows: slice = slice(None)
) -> tuple[Floats, float | None, str]:
    """Seconds from the first row, its Unix time if known, and a note."""
    dates = [each for each in sheet.words if roles[each] is Role.TIME and is_date(sheet, each)]
    beside_date = bool(dates) and not (unit or stated_unit(sheet, column))
    if column in sheet.words:
        stamps = sheet.words[column][rows]
    elif written := _as_stamps(sheet.numbers[column][rows], unit == "min" or beside_date):
        stamps = np.array(written, object)
    else:
        unit = unit or stated_unit(sheet, column) or _unit_from_values(sheet, column)
        seconds, started = _numbers_to_seconds(sheet.numbers[column][rows], unit)
        return seconds, started, f"time from {sheet.title(column)}, in {unit}"
    if dates and (first := match_stamp(stamps[0])) and not first[1]:
        stamps = sheet.words[dates[0]][rows] + " " + stamps
    return *_stamps_to_seconds(sheet, stamps, unit), f"time from {sheet.title(column)}, as clock time"


def _as_stamps(values: Floats, may_end_in_minutes: bool) -> list[str]:
    """Numbers that are stamps with no colons, such as 20240314090005 or 09.59; otherwise none."""
    if is_packed_date(values[0]):
        return [f"{each // 1e6:.0f}T{each % 1e6:06.0f}" for each in values]
    digits = _clock_digits(values) if may_end_in_minutes else None
    if digits is None or digits.max() >= _MIDNIGHT:
        return []
    return [f"{each // 100:.0f}:{each % 100:02.0f}" for each in digits]


def join_parts(sheet: Sheet) -> None:
    """Columns of `hour`, `minute` and `second`, as a real-time clock gives them, become one of clock times."""
    parts = {TIME_UNITS.get(fold(sheet.names[column])): column for column in sheet.numbers}
    columns = [parts[unit] for unit in ("h", "min", "s") if unit in parts]
    if "min" in parts and len(columns) > 1 and all((sheet.numbers[each] < 60).all() for each in columns):
        zeros = np.zeros(len(sheet.rows))
        clocks = zip(
            *(sheet.numbers.get(parts.get(unit, -1), zeros) for unit in ("h", "min", "s")), strict=True
        )
        stamps = np.array([f"{h:.0f}:{m:02.0f}:{s:06.3f}" for h, m, s in clocks], object)
        for column in columns:
            sheet.remove(column)
        sheet.append(JOINED_CLOCK, "", stamps)


def is_date(sheet: Sheet, column: int) -> bool:
    """Whether a time column gives the day alone."""
    named = key(sheet.names[column]) in ("date", "datum", "fecha")
    if column in sheet.numbers:
        return named and bool(np.ptp(sheet.numbers[column]) == 0)
    first = sheet.words[column][0]
    if named and len(first) <= len("14.03.24"):
        return ":" not in first
    return ":" not in first and not ((stamp := match_stamp(first)) and stamp[2])


def unix_unit(value: float) -> str | None:
    return next((u for u in ("s", "ms", "us", "ns") if _UNIX_S[0] < value * SECONDS[u] < _UNIX_S[1]), None)


def is_packed_date(value: float) -> bool:
    """20240314090005, which is Unix time in no unit."""
    return 1.99e13 < value < 2.1e13


def is_spreadsheet_day(value: float) -> bool:
    return 30_000 < value < 80_000


def usual_step(values: Floats) -> float:
    steps = np.diff(values)
    return float(np.median(steps[steps > 0])) if (steps > 0).any() else 1.0


def stated_unit(sheet: Sheet, column: int) -> str | None:
    words = re.findall(r"[^\W\d_]+", fold(sheet.names[column]))
    return next((TIME_UNITS[word] for word in (sheet.units[column], *words) if word in TIME_UNITS), None)


def _numbers_to_seconds(values: Floats, unit: str) -> tuple[Floats, float | None]:
    first = float(values[0])
    seconds = (values - first) * SECONDS[unit]
    if unit == "days":  # Spreadsheets keep milliseconds.
        return seconds.round(3), (first - _SPREADSHEET_EPOCH_DAYS) * _DAY_S if first > 1 else None
    return seconds, first * SECONDS[unit] if unix_unit(first) == unit else None


def _unit_from_values(sheet: Sheet, column: int) -> str:
    values = sheet.numbers[column]
    step, unix = usual_step(values), unix_unit(values[0])
    # After 11 days of uptime, millis() looks like Unix seconds, but it does not step by whole minutes.
    if unix and (unix != "s" or step <= 60 or abs(step - 60 * round(step / 60)) <= 1):
        return unix
    if step < 1e-3 and (is_spreadsheet_day(values[0]) or (step < 2e-4 and values[-1] < 1)):
        return "days"
    if (digits := _clock_digits(values)) is not None:
        as_clock = "give --time-unit min for hours and minutes, or " * bool(digits.max() < _MIDNIGHT)
        raise EnoseError(
            f"{sheet.path}: {sheet.title(column)} could be a clock such as 09.59 or 095959. If so, {as_clock}"
            "write it with colons; if it counts seconds, give --time-unit s."
        )
    if step < 5:
        return "s"
    if 60 < step < 5000 or (5 <= step < 60 and step != 30 and values[-1] - values[0] >= 8000):
        return "ms"
    if step > 60_000:
        return "us"
    slow, fast = ("s", "ms") if step <= 60 else ("ms", "us")
    raise EnoseError(
        f"{sheet.path}: {sheet.title(column)} goes up by {step:g} a row, which could be {slow} or {fast}. "
        f"Say which with --time-unit {slow} or --time-unit {fast}."
    )


def _clock_digits(values: Floats) -> Floats | None:
    """The digits, if the last two have room to pass 59, as a count's would, and never do."""
    step = usual_step(values)
    scale = 100 if step < 1 else 1
    if len(values) < 10 or not 0.99 < scale * step < 30.1 or scale * values[0] < 100:
        return None
    digits = (scale * values).round()
    return digits if (scale > 1 or np.ptp(digits) >= 60) and (digits % 100 < 60).all() else None


def _stamps_to_seconds(sheet: Sheet, stamps: Texts, unit: str | None) -> tuple[Floats, float | None]:
    """Clock times, with or without dates, as seconds from the first; and its Unix time, if plain."""
    seconds, dates, cycle_s = np.empty(len(stamps)), [], _DAY_S
    for row, stamp in enumerate(stamps):
        match = match_stamp(stamp)
        if not match or not match[2]:
            raise EnoseError(
                f"{sheet.place(row)}: the time {excerpt(stamp)} is not hours:minutes:seconds. "
                f"Correct it, or {_WITHOUT_TIME}."
            )
        date, hours, minutes, whole, fraction, half, zone = match.groups()
        if whole is None and not (fraction or date or half or unit in ("s", "min")):
            raise EnoseError(
                f"{sheet.place(row)}: the time {stamp} could end in minutes or in seconds. "
                "Say which with --time-unit min or --time-unit s."
            )
        if whole is None and (fraction or not (date or half or unit == "min")):
            # A spreadsheet shows 14:02:07.1 as 02:07.1.
            hours, minutes, whole, cycle_s = "0", hours, minutes, 3600.0
        hour = int(hours) % 12 + 12 * (half.lower() == "pm") if half else int(hours)
        seconds[row] = (
            hour * 3600 + int(minutes) * 60 + float(f"{whole or 0}.{fraction or 0}") - _offset_s(zone)
        )
        dates.append(date or "")
    if not all(dates):
        seconds[1:] += cycle_s * np.cumsum(np.diff(seconds) < -0.9 * cycle_s)
        return seconds - seconds[0], None
    codes, distinct = pd.factorize(np.array(dates, object))
    readings = [
        days for dayfirst in (False, True) if (days := _midnights(tuple(distinct), dayfirst)) is not None
    ]
    if not readings:
        raise EnoseError(
            f"{sheet.place(0)}: cannot read dates such as {dates[0]!r}. Write them as 2024-01-31."
        )
    # Whether 01/02 is in January matters only at midnight, where the right reading moves by one day.
    midnights = min(readings, key=np.ptp)
    plain = all(reading[0] == midnights[0] for reading in readings)
    started = float(midnights[0] + seconds[0]) if plain else None
    return seconds - seconds[0] + (midnights - midnights[0])[codes], started


def _offset_s(zone: str | None) -> int:
    if not zone or zone[0] not in "+-":
        return 0
    return int(zone[0] + "1") * (int(zone[1:3]) * 3600 + int(zone[3:].lstrip(":") or 0) * 60)


@lru_cache(maxsize=64)
def _midnights(dates: tuple[str, ...], dayfirst: bool) -> Floats | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            days = [pd.to_datetime(date, dayfirst=dayfirst and not date[:4].isdigit()) for date in dates]
        return np.array([day.timestamp() for day in days])
    except (ValueError, OverflowError):
        return None


def find_runs(sheet: Sheet, seconds: Floats) -> list[slice]:
    """The rows between the clock's restarts. Time that goes back in any other way is refused."""
    starts = [0]
    for row in (np.flatnonzero(np.diff(seconds.round(6)) < 0) + 1).tolist():
        # A restart goes most of the way back, and then climbs again. A stray row does neither.
        halfway = (seconds[starts[-1]] + seconds[max(row - 2, starts[-1])]) / 2
        after = seconds[row : row + 3]
        climbs = len(after) == 3 and (np.diff(after) >= 0).all()
        leaps_back = (
            climbs and after[-1] > seconds[row - 1] and after[1] - after[0] > 1.5 * usual_step(seconds)
        )
        if after[0] > halfway or leaps_back or not climbs:
            raise EnoseError(
                f"{sheet.place(row)}: time goes back by {seconds[row - 1] - seconds[row]:g} s. If the clock was "
                "set back, split the file there; if the rows of one run are out of order, sort them."
            )
        starts.append(row)
    return [slice(start, end) for start, end in pairwise([*starts, len(seconds)])]


def make_increasing(sheet: Sheet, seconds: Floats) -> Floats:
    """One run's times from zero, with rows that share a time spread out."""
    seconds = np.round(seconds - float(seconds[0]), 6)
    steps = np.diff(seconds).clip(0)
    if steps.all():
        return seconds
    firsts = np.flatnonzero(np.r_[True, steps > 0])
    if len(firsts) < 3:
        raise EnoseError(
            f"{sheet.place(1)}: time hardly moves, so it gives no rate. Instead {_WITHOUT_TIME}."
        )
    counts, spans = np.diff(np.r_[firsts, len(seconds)]), np.diff(seconds[firsts])
    period = float(np.median(spans[1:] / counts[1:-1]))
    # Rows keep the usual pace where there is room, so that a gap after them stays a gap.
    paces = np.r_[spans / counts[:-1], period]
    paces = np.where(paces > 1.5 * period, period, paces)
    starts = seconds[firsts]
    if spans[0] <= 1.5 * np.median(spans):  # The log began part of the way through a tick.
        paces[0] = min(paces[0], period)
        starts[0] = starts[1] - counts[0] * paces[0]
    tick = np.repeat(np.arange(len(firsts)), counts)
    spread = starts[tick] + (np.arange(len(seconds)) - firsts[tick]) * paces[tick]
    shared = len(seconds) - len(firsts)
    sheet.notes.append(f"{shared} rows share their time with the row before, and were spread evenly")
    return np.asarray((spread - spread[0]).round(6))


def measure_rate(seconds: Floats) -> float | None:
    """Rows a second, gaps apart, to four digits."""
    if len(seconds) < 2:
        return None
    steps = np.diff(seconds)
    usual = steps[steps < 1.9 * np.median(steps)]
    return float(f"{1 / usual.mean():.4g}") if usual.any() else None


def find_date(text: str) -> float | None:
    """The Unix time in a file's name or a line of metadata. A date with no zone is taken as UTC."""
    match = re.search(r"(?<!\d)(\d{10}(?:\.\d+)?|\d{13})(?!\d)", text)
    if match and (unit := unix_unit(float(match[1]))):
        return round(float(match[1]) * SECONDS[unit], 6)
    match = _DATED.search(text)
    if not match:
        return None
    year, month, day, hour, minute, second = (int(part or 0) for part in match.groups())
    try:
        moment = datetime(year, month, day, hour, minute, second, tzinfo=UTC).timestamp()
    except ValueError:
        return None
    stamp = match_stamp(text)
    return moment + float(f"0.{stamp[5] or 0}") - _offset_s(stamp[7]) if stamp else moment
