"""Logs with one sensor's reading on each row, spread out to a column for each sensor."""

import re
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from enose.base.arrays import Floats
from enose.base.errors import EnoseError
from enose.recordings import clock
from enose.recordings.columns import first_roles, time_column
from enose.recordings.heater import takes_turns, usual_change
from enose.recordings.layout import MAX_COLUMNS
from enose.recordings.names import FIGARO_PARTS, LABEL_IF_TEXT, SENSOR_NAME, Role, key, role_of
from enose.recordings.options import ReadOptions
from enose.recordings.recording import stretch_starts
from enose.recordings.rows import drop_bad_rows
from enose.recordings.sheet import Sheet

_NAMES_SENSORS = re.compile(
    r"(sensor|channel|entity|feed)(id|name|index|no|key)?|field|topic|variable|metric"
)
_MAY_NUMBER_SENSORS = re.compile(r"id|(device|node)(id)?|pin|port|address|ch|[ck]anal|mq|tgs")
# Home Assistant writes a row only when a value changes.
_HOLDS_VALUES = ("lastchanged", "lastupdated")
_NO_ROW = -1
_MOST_IDS = 32


def spread_sensors(sheet: Sheet, options: ReadOptions) -> None:
    """Give each sensor a column, if a column says which sensor each row is from."""
    if sheet.ours:
        return
    if not options.channels and len(sheet.numbers) in (2, 3):
        _name_numbered_sensors(sheet)
    candidates = [column for column in range(len(sheet.names)) if _may_name_sensors(sheet, column)]
    if not candidates:
        return
    roles = first_roles(sheet, table=False)
    time = None
    with suppress(EnoseError):  # Any doubt comes up again once the columns are as the options name them.
        time, _ = time_column(sheet, roles, replace(options, channels=None))
    # Home Assistant calls its column of readings `state`.
    readings = [
        each for each in sheet.numbers if roles[each] is Role.SENSOR or key(sheet.names[each]) == "state"
    ]
    readings = [each for each in readings if each not in (time, *candidates)]
    naming = next((each for each in candidates if _names_sensors(sheet, roles, each, time, readings)), None)
    if naming is None:
        return
    drop_bad_rows(sheet, readings, time, options)
    codes, _ = pd.factorize(sheet.text(naming))
    first = readings[0]
    if time is None and len(readings) > 1 and not sheet.names[first] and _only_rises(sheet.numbers[first]):
        time, sheet.names[first] = readings.pop(0), "time"  # No reading rises from each sensor to the next.
    # A column that never changes for any one sensor is its pin, its address or the like.
    by_sensor = pd.DataFrame({each: sheet.numbers[each] for each in readings}).groupby(codes)
    varying = by_sensor.nunique().max() > 1
    for column in [each for each in readings if varying.any() and not varying[each]]:
        readings.remove(column)
        sheet.remove(column)
    seconds = None if time is None else clock.read_seconds(sheet, roles, time, options.time_unit)[0]
    if takes_turns(codes):
        rows = _by_turn(codes, seconds)
    elif seconds is None:  # Each sensor's first readings go together, then their second.
        rows = _by_time(codes, _times_seen(codes), held=False)
    else:
        rows = _by_time(codes, seconds, held=time is not None and key(sheet.names[time]) in _HOLDS_VALUES)
    _spread(sheet, roles, naming, readings, rows)


def _only_rises(values: Floats) -> bool:
    return bool(values[-1] > values[0] and (np.diff(values) >= 0).all())


def _name_numbered_sensors(sheet: Sheet) -> None:
    """Name the columns of a `time,id,value` log that has no header, or one in unknown words."""
    *others, last = sheet.numbers
    naming = next((each for each in others if _could_be_ids(sheet.numbers[each])), None)
    if naming is None:
        return
    clocks = [each for each in (*others, *filter(sheet.holds_stamps, sheet.words)) if each != naming]
    ids, values = sheet.numbers[naming], sheet.numbers[last]
    times = sheet.column(clocks[0]) if clocks else np.arange(len(ids))
    falls = times[1:] < times[:-1]
    in_blocks = np.array_equal(falls, ids[1:] != ids[:-1])
    own_changes = pd.Series(values).groupby(ids).diff().abs()
    if not (own_changes.any() and (in_blocks or (_in_rounds(ids) and falls.mean() < 0.05))):
        return
    names = dict.fromkeys(clocks[:1], "time") | {naming: "sensor", last: "value"}
    share_times = abs(len(stretch_starts(times)) - len(ids) / len(np.unique(ids))) <= 1
    if sheet.headed:
        name = sheet.names[naming]
        unknown = role_of(name, "", False) is Role.SENSOR and not SENSOR_NAME.fullmatch(key(name))
        if share_times and unknown and ids.min() > 1:  # From 0 or 1, they may be heater steps.
            sheet.names[naming] = "sensor"
    elif not in_blocks and (share_times or 5 * own_changes.median() < usual_change(values, 1)):
        sheet.names = [name or names.get(column, "") for column, name in enumerate(sheet.names)]
    elif clocks or ids.min() <= 1:
        as_ids = ",".join(names.get(column, "-") for column in range(sheet.layout.width))
        raise EnoseError(
            f"{sheet.path}: column {naming + 1} could say which sensor each row is from. If so, give "
            f"--columns {as_ids}; if not, name the sensors, as in --channels {last + 1}."
        )


def _could_be_ids(values: Floats) -> bool:
    """A few small whole numbers, as pins and addresses are, or the numbers of parts."""
    ids = pd.unique(values)
    if not 2 <= len(ids) <= min(_MOST_IDS, len(values) / 3):
        return False
    return all(each in range(256) or each in FIGARO_PARTS for each in ids.tolist())


def _in_rounds(cells: NDArray[np.generic]) -> bool:
    """Whether each value comes once in each round, in any order."""
    codes, distinct = pd.factorize(cells, use_na_sentinel=False)
    return takes_turns(cells) or np.array_equal(_times_seen(codes), np.arange(len(codes)) // len(distinct))


def _times_seen(codes: NDArray[np.intp]) -> Floats:
    return np.asarray(pd.Series(codes).groupby(codes).cumcount(), float)


def _may_name_sensors(sheet: Sheet, column: int) -> bool:
    name = key(sheet.names[column])
    if _NAMES_SENSORS.fullmatch(name) or _MAY_NUMBER_SENSORS.fullmatch(name):
        return True
    return column in sheet.words and not sheet.holds_stamps(column) and sheet.names[column] != "-"


def _names_sensors(
    sheet: Sheet, roles: list[Role], column: int, time: int | None, readings: list[int]
) -> bool:
    cells = sheet.column(column)
    changes = np.flatnonzero(cells[1:] != cells[:-1])
    distinct = pd.unique(cells[np.r_[0, changes + 1]])
    if not readings or not 2 <= len(distinct) <= min(len(cells) / 2, MAX_COLUMNS / len(readings)):
        return False
    text = roles[column] is Role.TEXT
    says_so = _NAMES_SENSORS.fullmatch(key(sheet.names[column])) or (
        text and all(SENSOR_NAME.fullmatch(key(re.split("[./]", name)[-1])) for name in distinct)
    )
    if takes_turns(cells):
        names_gases = len(readings) == 1 and LABEL_IF_TEXT.fullmatch(key(sheet.names[column]))
        return bool(says_so or (time is not None and (roles[column] is not Role.LABEL or names_gases)))
    interleaved = 5 * len(changes) > len(cells) and (text or _in_rounds(cells))
    in_blocks = len(changes) < len(distinct)
    if says_so and (interleaved or (in_blocks and time is None)):
        return True
    # One sensor after another, each over the same time. Runs that restart a clock do not share their dates.
    if time is None or not (says_so or (text and time in sheet.words)):
        return False
    seconds, started, _ = clock.read_seconds(sheet, roles, time, "s", slice(changes[0], changes[0] + 2))
    return bool(seconds[1] < 0 and (says_so or started))


def _by_turn(codes: NDArray[np.intp], seconds: Floats | None) -> NDArray[np.intp]:
    """For each round of readings, each sensor's row."""
    count = int(codes.max()) + 1
    first = 0
    if seconds is not None:  # A log may begin within a round. Rounds begin after the longest pauses.
        pauses = np.diff(seconds, prepend=0)
        first = int(np.argmax([np.median(pauses[codes == code]).round(6) for code in range(count)]))
    turns = (codes - first) % count
    rounds = np.r_[0, np.cumsum(turns[1:] <= turns[:-1])]
    rows = np.full((rounds[-1] + 1, count), _NO_ROW)
    rows[rounds, codes] = np.arange(len(codes))
    partial = (rows == _NO_ROW).any(axis=1)
    return rows[int(partial[0]) : len(rows) - int(partial[-1])] if len(rows) > 2 else rows


def _by_time(codes: NDArray[np.intp], seconds: Floats, held: bool) -> NDArray[np.intp]:
    """For each time of the sensor that is read most often, each sensor's row."""
    in_order = np.argsort(seconds, kind="stable")
    own_rows = [in_order[codes[in_order] == code] for code in range(codes.max() + 1)]
    times = seconds[max(own_rows, key=len)]
    period = clock.usual_step(times)
    columns = []
    for own in own_rows:
        if len(own) == len(times) and (np.abs(seconds[own] - times) < period).all():
            columns.append(own)
            continue
        latest = np.searchsorted(seconds[own], times + period / 2) - 1
        fresh = held | (times - seconds[own[latest]] <= period / 2)
        columns.append(np.where((latest >= 0) & fresh, own[latest], _NO_ROW))
    return np.column_stack(columns)


def _spread(
    sheet: Sheet, roles: list[Role], naming: int, readings: list[int], rows: NDArray[np.intp]
) -> None:
    # The sensor that has a row in most rounds gives the time, and the other columns.
    most = rows[:, np.argmax([len(np.unique(each[each != _NO_ROW])) for each in rows.T])]
    leading = np.where(most == _NO_ROW, rows.max(axis=1), most)
    for column in (column for column in range(len(roles)) if column not in (naming, *readings)):
        cells = sheet.column(column)
        if roles[column] is Role.LABEL or takes_turns(cells[leading]):
            differs = ((cells[rows] != cells[leading, None]) & (rows != _NO_ROW)).any(axis=1)
            if differs.mean() > 0.1:  # A label may change within a round, now and then.
                raise EnoseError(
                    f"{sheet.place(leading[differs.argmax()])}: the sensors in {sheet.title(naming)} differ in "
                    f"{sheet.title(column)}. Save each sensor's rows as a file of its own."
                )
    sensors, spread = pd.unique(sheet.text(naming)), []
    for column in readings:
        for sensor, own in zip(sensors, rows.T, strict=True):
            plain = len(readings) == 1 and not sensor.isdecimal()
            name = sensor if plain else f"{sheet.title(column)} {sensor}"
            values = np.where(own == _NO_ROW, np.nan, sheet.numbers[column][own])
            spread.append((name, sheet.units[column], values))
    sheet.notes.append(f"a sensor on each row, named by {sheet.title(naming)}")
    sheet.keep(leading)
    for column in (naming, *readings):
        sheet.remove(column)
    for name, unit, values in spread:
        sheet.append(name, unit, values)
