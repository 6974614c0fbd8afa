"""The role of each column of a sheet, from its name, its values and the user's options."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from enose.base.errors import EnoseError
from enose.base.text import require_decoded
from enose.recordings import cells
from enose.recordings.heater import find_steps
from enose.recordings.layout import IF_TRANSPOSED, excerpt
from enose.recordings.names import (
    DERIVED_NAME,
    LABEL_IF_TEXT,
    SENSOR_NAME,
    TIME_UNITS,
    Role,
    bare_key,
    fold,
    key,
    role_of,
)
from enose.recordings.options import ReadOptions
from enose.recordings.sheet import Sheet
from enose.recordings.time_column import climbs, counts_by_one, find_time, starts_at_zero

# Each of these is the time only above numbers that climb.
_MAY_NAME_TIME = {"t", "ts", "t_rel", "ticks", "duration", *TIME_UNITS}


@dataclass(frozen=True)
class Columns:
    roles: list[Role]
    sensors: list[int]
    names: tuple[str, ...]  # Of the sensors.
    named: bool
    time: int | None
    time_unit: str | None
    step: int | None
    label: int | None
    group: int | None

    def left_out(self, sheet: Sheet) -> list[str]:
        """A note on the columns that are not read, if any are."""
        titles = [
            f"{sheet.title(column)} ({role})"
            for column, role in enumerate(self.roles)
            if column not in (*self.sensors, self.time, self.step, self.label, self.group)
            and role not in (Role.LEVEL, Role.WEATHER)
            and (role is not Role.EMPTY or sheet.names[column])
        ]
        return [f"columns left out: {', '.join(titles)}"] if titles else []


def find_columns(sheet: Sheet, options: ReadOptions, table: bool) -> Columns:
    roles = first_roles(sheet, table)
    group = _find(sheet.names, options.group) if options.group else None
    if group is not None and roles[group] is Role.SENSOR:
        roles[group] = Role.IDENTITY
    label = _label_column(sheet, roles, options, table, group)
    if label is not None:
        roles[label] = Role.LABEL
    step = None if table else step_column(sheet, roles, options)
    if step is not None:
        roles[step] = Role.STEP
        _mark_derived(sheet, roles)
    time, time_unit = (None, None) if table else time_column(sheet, roles, options)
    if time is not None:
        roles[time] = Role.TIME
        _mark_switches(sheet, roles, time)

    sensors = [column for column, role in enumerate(roles) if role is Role.SENSOR]
    names = list(sheet.names)
    for count, column in enumerate(sensors, 1):
        names[column] = names[column] or f"{'f' if table else 'ch'}{count}"
    if options.channels:
        roles = [Role.UNUSED if role is Role.SENSOR else role for role in roles]
        sensors = _chosen(sheet, names, options.channels)
        if {time, label, step} & set(sensors):
            column = next(column for column in sensors if column in (time, label, step))
            advice = " If it is a sensor, give --time-column none." if column == time else ""
            raise EnoseError(
                f"{sheet.path}: --channels includes {sheet.title(column)}, which is the {roles[column]}. "
                f"Numbers count all of the file's columns, from 1.{advice}"
            )
    elif not table:
        _refuse_hidden_sensors(sheet, roles)
    if not sensors:
        found = ", ".join(f"{sheet.title(column)} ({role})" for column, role in enumerate(roles))
        raise EnoseError(f"{sheet.path}: no column is a sensor: {found}. Name the sensors with --channels.")
    chosen = tuple(names[column] or sheet.title(column) for column in sensors)
    _check_names(sheet, chosen)
    named = all(sheet.names[column] for column in sensors)
    return Columns(roles, sensors, chosen, named, time, options.time_unit or time_unit, step, label, group)


def first_roles(sheet: Sheet, table: bool) -> list[Role]:
    """What each column seems to be, taken alone."""
    return [_role(sheet, column, table) for column in range(len(sheet.names))]


def time_column(sheet: Sheet, roles: list[Role], options: ReadOptions) -> tuple[int | None, str | None]:
    """The column that the user names or, as `find_time` gives it, the one that the file shows."""
    if options.time_column is None:
        return find_time(sheet, roles, _asked_for(sheet, options))
    if options.time_column.lower() == "none":
        return None, None
    return require_column(sheet, sheet.names, options.time_column, "--time-column"), None


def step_column(sheet: Sheet, roles: list[Role], options: ReadOptions) -> int | None:
    """The column of heater steps that the user names, or the one that the file shows."""
    if options.step_column is None:
        step = find_steps(sheet, roles)
        return None if step is None or step in (_asked_for(sheet, options) or ()) else step
    if options.step_column.lower() == "none":
        return None
    step = require_column(sheet, sheet.names, options.step_column, "--step-column")
    if step not in sheet.numbers:
        raise EnoseError(
            f"{sheet.path}: --step-column {sheet.title(step)} holds words. Number the steps from 0."
        )
    return step


def _asked_for(sheet: Sheet, options: ReadOptions) -> list[int] | None:
    """The columns of --channels, less those such as ch1, which count sensors that are not yet known."""
    if not options.channels:
        return None
    known = [name for name in options.channels if name in sheet.names or not re.fullmatch(r"ch\d+", name)]
    return _chosen(sheet, sheet.names, known)


def _role(sheet: Sheet, column: int, table: bool) -> Role:
    name = sheet.names[column]
    if name == "-":
        return Role.UNUSED
    role = role_of(name, sheet.units[column], table)
    if column in sheet.words:
        words = sheet.words[column]
        if all(cells.is_missing(word) or word == ";" for word in words):
            return Role.EMPTY
        if sheet.holds_stamps(column):
            return Role.TIME
        return Role.LABEL if role is Role.LABEL or LABEL_IF_TEXT.fullmatch(key(name)) else Role.TEXT
    if role is not Role.SENSOR:
        return role
    if table and key(name) == "y":
        return Role.LABEL if not {"x", "z"} & set(map(key, sheet.names)) else role
    if SENSOR_NAME.fullmatch(key(name)):
        return role
    values, lettered = sheet.numbers[column], len(name) == 1 and name.isascii() and name != "t"
    named_as_time = not table and (fold(name) in _MAY_NAME_TIME or sheet.units[column] in TIME_UNITS)
    if named_as_time and climbs(values, likely=True) and (not lettered or starts_at_zero(values)):
        return Role.TIME
    # T and H are temperature and humidity, unless the sensors are lettered from A.
    if key(name) in ("t", "h") and "a" not in map(key, sheet.names):
        return Role.ENVIRONMENT
    return Role.INDEX if not named_as_time and _numbers_rows(sheet, column) else role


def _numbers_rows(sheet: Sheet, column: int) -> bool:
    values = sheet.numbers[column]
    if column == 0 and not sheet.names[0] and all(sheet.names[1 : sheet.layout.valued[-1] + 1] or [""]):
        return True  # pandas leaves its index unnamed, and filtering leaves holes in it.
    return values[0] in (0, 1) and counts_by_one(values)


def _label_column(
    sheet: Sheet, roles: list[Role], options: ReadOptions, table: bool, group: int | None
) -> int | None:
    if options.label_column:
        return require_column(sheet, sheet.names, options.label_column, "--label-column")
    found = [column for column, role in enumerate(roles) if role is Role.LABEL]
    found = [column for column in found if key(sheet.names[column]) == "label"] or found
    if not found and table:
        # One column of words that repeat can only be the classes.
        texts = [column for column, role in enumerate(roles) if role is Role.TEXT and column != group]
        texts = [column for column in texts if role_of(sheet.names[column], "", True) is Role.SENSOR]
        found = [column for column in texts if 1 < len(set(sheet.words[column])) <= len(sheet.rows) / 2]
    if len(found) > 1:
        raise EnoseError(
            f"{sheet.path}: {' and '.join(map(sheet.title, found))} could each hold the label. "
            "Choose with --label-column."
        )
    return found[0] if found else None


def _mark_derived(sheet: Sheet, roles: list[Role]) -> None:
    """A board gives a cycled sensor's resistance, and not the `gas_log` that a logger worked out from it."""
    sensors = {bare_key(name) for name, role in zip(sheet.names, roles, strict=True) if role is Role.SENSOR}
    for column, name in enumerate(sheet.names):
        if (match := DERIVED_NAME.fullmatch(bare_key(name))) and match[1] in sensors:
            roles[column] = Role.DERIVED


def _mark_switches(sheet: Sheet, roles: list[Role], time: int) -> None:
    """Unnamed columns ahead of the time that jump between two far levels are a pump or a valve."""
    for column in range(time if Role.SENSOR in roles[time:] else 0):
        if roles[column] is Role.SENSOR and not sheet.names[column]:
            levels = np.unique(sheet.numbers[column])
            if len(levels) == 2 and abs(levels[1]) > 100 * abs(levels[0]):
                roles[column] = Role.STATE


def _refuse_hidden_sensors(sheet: Sheet, roles: list[Role]) -> None:
    """Text is left out, so it must not be where the readings or the sensors' names are."""
    for column in (column for column, role in enumerate(roles) if role is Role.TEXT):
        words, name = sheet.words[column][:200], key(sheet.names[column])
        steady = 5 * np.count_nonzero(words[1:] != words[:-1]) < len(words)
        if steady or role_of(sheet.names[column], "", False) is not Role.SENSOR:
            continue
        if name in ("sensor", "channel") or all(map(_is_sensor_name, words)):
            raise EnoseError(
                f"{sheet.place(0)}: {sheet.title(column)} names a sensor on each row. {IF_TRANSPOSED}"
            )
        if (not name or SENSOR_NAME.fullmatch(name)) and all(re.search(r"\d", word) for word in words):
            raise EnoseError(
                f"{sheet.place(0)}: {sheet.title(column)} holds {excerpt(words[0])}, a number inside text. "
                "Remove the text, or choose the other columns with --channels."
            )


def _is_sensor_name(word: str) -> bool:
    return "=" not in word and SENSOR_NAME.fullmatch(key(word)) is not None


def _find(names: Sequence[str], wanted: str) -> int | None:
    for spelling in (str, key, bare_key):
        if spelling(wanted) in (spelt := [spelling(name) for name in names]):
            return spelt.index(spelling(wanted))
    return int(wanted) - 1 if wanted.isdecimal() and 1 <= int(wanted) <= len(names) else None


def require_column(sheet: Sheet, names: Sequence[str], wanted: str, option: str) -> int:
    column = _find(names, wanted)
    if column is None:
        known = ", ".join(f"{number} {name}".strip() for number, name in enumerate(names[:40], 1))
        raise EnoseError(f"{sheet.path}: {option} asks for {wanted!r}, but the columns are: {known}.")
    return column


def _chosen(sheet: Sheet, names: list[str], channels: Sequence[str]) -> list[int]:
    chosen: list[int] = []
    for wanted in channels:
        if wanted not in names and re.fullmatch(r"\d+-\d+", wanted):
            first, last = (
                require_column(sheet, [""] * len(names), end, "--channels") for end in wanted.split("-")
            )
            chosen += range(min(first, last), max(first, last) + 1)
        else:
            chosen.append(require_column(sheet, names, wanted, "--channels"))
    for column in chosen:
        if column not in sheet.numbers:
            raise EnoseError(
                f"{sheet.path}: --channels includes {sheet.title(column)}, which holds no numbers."
            )
    return chosen


def _check_names(sheet: Sheet, names: Sequence[str]) -> None:
    for text in (*names, sheet.meta.get("label", ""), sheet.meta.get("group", "")):
        require_decoded(text, sheet.path)
    seen = set()
    for name in names:
        if fold(name) in seen:
            raise EnoseError(f"{sheet.path}: two channels are named {name!r}. Rename one, or give --columns.")
        seen.add(fold(name))
