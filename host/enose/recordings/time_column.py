"""Which column is the clock. A column of numbers is taken for one only on evidence that no sensor gives."""

from collections.abc import Collection
from contextlib import suppress

import numpy as np

from enose.base.arrays import Floats
from enose.base.errors import EnoseError
from enose.recordings import clock
from enose.recordings.names import SENSOR_NAME, Role, key, role_of
from enose.recordings.options import SECONDS
from enose.recordings.recording import stretch_starts
from enose.recordings.sheet import ARRIVALS, Sheet, numbered

# Enough rows to compare the pace of two clocks.
_COMPARED = slice(500)
# With more columns than this and no time, a file is far more likely a table.
WIDEST_UNTIMED = 64
# A sensor may rise evenly for a while, but hardly for this long; nor, beside a clock, by exactly one a row.
_ROWS_TO_DOUBT, _ROWS_TO_DOUBT_A_COUNT = 20, 10
_ROWS_NO_SENSOR_CLIMBS = 1000
_MOST_VOLTS, _MOST_COUNTS = 5, 4095
# A slow sensor can rise by a code or two a row, in counts or in volts.
_LEAST_STEP_MS, _LEAST_STEP_S = 10, 0.01
# The periods that people choose, less their power of ten. A loop's own work may add a little.
_ROUND_PERIODS, _LOOP_SHARE = (1, 1.25, 2, 2.5, 5), 0.03


def find_time(
    sheet: Sheet, roles: list[Role], chosen: Collection[int] | None
) -> tuple[int | None, str | None]:
    """The column, and its unit if a second clock shows it. `chosen` are the sensors, if the user gave them."""
    climbing = _climbing_columns(sheet, roles)
    for column in climbing:
        if _tells_date(sheet.numbers[column]):
            roles[column] = Role.TIME
    clocks = [column for column, role in enumerate(roles) if role is Role.TIME]
    clocks = [column for column in clocks if not clock.is_date(sheet, column)]
    unsettled = [column for column in climbing if column not in clocks]
    if len(clocks) == 1 and not unsettled:
        return clocks[0], None
    if clocks:
        return _best_clock(sheet, roles, clocks, unsettled if chosen is None else [])
    for column, role in enumerate(roles):
        if role is Role.TEXT and role_of(sheet.names[column], "", False) is Role.TIME:
            return column, None  # To be refused: reading on without it would hide any gaps.
    if roles.count(Role.SENSOR) > WIDEST_UNTIMED:
        return None, None
    for column in unsettled:
        values, named = sheet.numbers[column], bool(sheet.names[column])
        if roles[column] is Role.INDEX or (chosen is not None and column not in chosen):
            if not named and not counts_by_one(values):
                return column, None
        elif not named and column == roles.index(Role.SENSOR) and _outruns_sensors(sheet, roles, column):
            return column, None
        elif roles.count(Role.SENSOR) > max(len(values), _ROWS_TO_DOUBT_A_COUNT):
            break  # So wide a file is asked about as transposed.
        elif chosen is None and (not named or len(values) >= _ROWS_TO_DOUBT or starts_at_zero(values)):
            raise _doubt(sheet, roles, column)
    return None, None


def climbs(values: Floats, likely: bool) -> bool:
    """Whether a column rises at an even pace, restarts apart. A `likely` clock may be short, or tick coarsely."""
    steps = np.diff(values)
    falls, rises = np.count_nonzero(steps < 0), np.count_nonzero(steps > 0)
    if 10 * falls > len(values) or 4 * falls >= rises:  # Most sensors show themselves at once.
        return False
    typical = clock.usual_step(values)
    steps = steps[steps > -5 * typical]
    if len(steps) < 2 or np.count_nonzero(steps < 0) > len(steps) // 20:
        return False
    if _tells_date(values):
        return True
    ticks = np.flatnonzero(steps > 0)
    if len(ticks) < 0.9 * len(steps):
        runs = np.diff(ticks, prepend=-1, append=len(steps))
        regular = len(ticks) > 4 and runs.max() - runs[1:-1].min() <= 2
        return bool(likely and regular and np.allclose(steps[ticks], typical))
    if np.mean(np.abs(steps - typical) <= 0.1 * typical) >= 0.9:
        return likely or len(steps) >= 10
    # A sensor's rise slows down; a clock with jitter keeps its pace.
    thirds = np.array_split(steps, 3)
    paces = [np.mean(part[(part > 0) & (part < 3 * typical)].tolist() or [0]) for part in thirds]
    return len(steps) >= (10 if likely else 30) and bool(max(paces) < 1.4 * min(paces))


def starts_at_zero(values: Floats) -> bool:
    return bool(
        values[0] >= 0 and (values[0] <= np.nanmax(values) / 100 or values[0] <= clock.usual_step(values))
    )


def _outruns_sensors(sheet: Sheet, roles: list[Role], column: int) -> bool:
    """Whether a climb keeps time, and cannot be a reading of the kind that the other columns hold."""
    values = sheet.numbers[column]
    others = [sheet.numbers[each] for each in sheet.numbers if roles[each] is Role.SENSOR and each != column]
    lasts = len(values) > _ROWS_NO_SENSOR_CLIMBS
    if not others or not (lasts or _keeps_time(values[np.isfinite(values)])):
        return False
    top, step, from_zero = np.nanmax(values), clock.usual_step(values), starts_at_zero(values)
    whole = _is_whole(values)
    least_step = _LEAST_STEP_MS if whole else _LEAST_STEP_S
    paced = round(step, 3) >= least_step
    if not np.ptp(np.diff(values).round(9)):  # With no jitter to show a timer, only the step itself can.
        other_kind = all(_is_whole(each) != whole for each in others)
        too_steep = round(step, 3) >= 10 * least_step
        paced = paced and _is_round(step) and (other_kind or too_steep)
        from_zero = from_zero and (not whole or values[0] % step <= step / 10)
        if paced and other_kind and too_steep and not whole:
            return True
    if not whole:
        return bool((from_zero and paced) or (lasts and top > _MOST_VOLTS))
    ticks_seconds = np.mean(np.diff(values) == 0) >= 0.5
    beyond_readings = top > max(_MOST_COUNTS, 5 * max(map(np.fmax.reduce, others)))
    return bool(beyond_readings or (from_zero and (paced or ticks_seconds)))


def _is_whole(values: Floats) -> bool:
    return not (values > np.floor(values)).any()


def _is_round(step: float) -> bool:
    digits = float(f"{step:.3e}"[:5])
    return any(period <= digits <= period * (1 + _LOOP_SHARE) for period in _ROUND_PERIODS)


def _keeps_time(values: Floats) -> bool:
    """A loop repeats one step, and a timer jitters round a line. A sensor's rise wanders, or slows down."""
    steps, usual = np.diff(values), clock.usual_step(values)
    rises = steps[steps > 0] / usual
    even = rises[np.abs(rises - 1) <= 0.05]
    if len(even) >= max(0.8 * len(rises), 2):
        early, late = np.array_split(even, 2)
        if abs(early.mean() - late.mean()) < 0.01:
            return True
    rows = np.arange(len(values))
    off_line = values - np.polyval(np.polyfit(rows, values - values[0], 1), rows)
    return bool(steps.min() > 0 and off_line.std() < steps.std() < usual / 2)


def counts_by_one(values: Floats) -> bool:
    return bool(values[-1] - values[0] == len(values) - 1 > 1 and (np.diff(values) == 1).all())


def _counts_packets(values: Floats) -> bool:
    """By one a row, though a row may be lost, and the count may wrap round."""
    by_one = np.count_nonzero(values[1:] - values[:-1] == 1)
    return bool(len(values) >= _ROWS_TO_DOUBT_A_COUNT and by_one >= 0.9 * (len(values) - 1))


def _tells_date(values: Floats) -> bool:
    """Unix time or a spreadsheet's days, which step by less than any sensor can resolve."""
    if clock.unix_unit(values[0]) or clock.is_packed_date(values[0]):
        return bool(clock.usual_step(values) < 3e-6 * values[0])
    return clock.is_spreadsheet_day(values[0]) and clock.usual_step(values) < 1e-3


def _climbing_columns(sheet: Sheet, roles: list[Role]) -> list[int]:
    first = roles.index(Role.SENSOR) if Role.SENSOR in roles else 0
    columns = []
    for column, values in sheet.numbers.items():
        name = sheet.names[column]
        # pandas leaves its index unnamed, and that may be the time.
        timed_index = roles[column] is Role.INDEX and not name and ((values % 1).any() or _tells_date(values))
        unknown = roles[column] is Role.SENSOR and not SENSOR_NAME.fullmatch(key(name))
        if unknown and values[-1] < values[0] and clock.unix_unit(values[0]):
            values = values[::-1]  # Newest first: a clock all the same, to be refused.
        counts = unknown and column < sheet.layout.width and Role.TIME in roles and _counts_packets(values)
        if counts or ((timed_index or unknown) and climbs(values, likely=column <= first)):
            columns.append(column)
    return columns


def _best_clock(
    sheet: Sheet, roles: list[Role], clocks: list[int], climbing: list[int]
) -> tuple[int, str | None]:
    """A time stamp, unless a logger's own count keeps pace with it and is finer or steadier."""
    ticks = {column: len(stretch_starts(sheet.column(column))) for column in clocks}
    clocks = sorted(
        clocks, key=lambda each: (sheet.names[each] == ARRIVALS, -ticks[each], each in sheet.words)
    )
    stamps = [column for column in clocks if column in sheet.words or _tells_date(sheet.numbers[column])]
    trusted = (stamps or clocks)[0]
    seconds = np.empty(0)
    with suppress(EnoseError):
        seconds = clock.read_seconds(sheet, roles, trusted, None, _COMPARED)[0]
    for column in (column for column in climbing if roles[column] is Role.SENSOR):
        values = sheet.numbers[column]
        unit = _unit_by_pace(values, seconds)
        if unit in ("ms", "us") or (unit and _outruns_sensors(sheet, roles, column)):
            roles[column] = Role.TIME
        elif (unit and starts_at_zero(values)) or _counts_packets(values):
            raise _doubt(sheet, roles, column)
    if np.count_nonzero(np.diff(seconds)) < 4:
        return clocks[0], None
    # A terminal's stamps say when a line came, which may be long after it was measured.
    received = sheet.names[trusted] == ARRIVALS
    stamps_jitter = np.ptp(np.diff(seconds)) > 1e-5
    for column in (column for column in clocks if column not in (*stamps, trusted)):
        stated, paced = clock.stated_unit(sheet, column), _unit_by_pace(sheet.numbers[column], seconds)
        is_clock = paced or ((stated or received) and climbs(sheet.numbers[column], likely=True))
        steadier = ticks[column] == ticks[trusted] and (stated or stamps_jitter)
        if is_clock and (received or steadier or ticks[column] > ticks[trusted]):
            return column, stated or paced
    return trusted, None


def _unit_by_pace(values: Floats, seconds: Floats) -> str | None:
    """The unit in which a column counts the time that another clock says has passed."""
    counted, passed = np.diff(values[: len(seconds)]), np.diff(seconds)
    forward = (counted >= 0) & (passed >= 0)
    ticks = np.count_nonzero(passed[forward])
    if ticks < 4:
        return None
    per_second = counted[forward].sum() / passed[forward].sum()
    tolerance = 0.05 + 1 / ticks
    return next((unit for unit, size in SECONDS.items() if abs(per_second * size - 1) < tolerance), None)


def _doubt(sheet: Sheet, roles: list[Role], column: int) -> EnoseError:
    sensors = [each for each, role in enumerate(roles) if role is Role.SENSOR]
    advice = f"If it is a sensor, give --channels {numbered(sensors)}"
    if others := [each for each in sensors if each != column]:
        advice += f"; if the time, --time-column {column + 1}"
        if Role.TIME in roles or _counts_packets(sheet.numbers[column]):
            advice += f"; to leave it out, --channels {numbered(others)}"
    return EnoseError(f"{sheet.path}: {sheet.title(column)} rises as evenly as a clock. {advice}.")
