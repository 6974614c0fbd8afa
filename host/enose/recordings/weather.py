"""A file's columns of temperature and relative humidity, in degrees Celsius and per cent."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from enose.base.air import CELSIUS_RANGE, PERCENT_RANGE
from enose.base.arrays import Floats
from enose.recordings.columns import Columns
from enose.recordings.names import HUMIDITY_WORDS, TEMPERATURE_WORDS, Role, fold
from enose.recordings.recording import Recording
from enose.recordings.sheet import Sheet

_TEMPERATURE = re.compile(rf"{TEMPERATURE_WORDS}|t[cf]?|tamb|c|degc")
_HUMIDITY = re.compile(rf"{HUMIDITY_WORDS}|h")
_NOT_THE_AIR = re.compile(r"heater|plate|target|set|setpoint|cpu|mcu|core|dew|point|abs|absolute|raw|adc")
_CELSIUS, _FAHRENHEIT = {"c", "tc", "degc", "celsius"}, {"f", "tf", "degf", "fahrenheit"}
_ZERO_KELVIN = 273.15
# Air that is mostly warmer than this many degrees is likelier to be a room's in Fahrenheit.
_WARMEST_UNSAID = 50
# A humidity sensor's own error takes it a little past the ends of its scale.
_OVERSHOOT_PERCENT = 6


def with_weather(recording: Recording, sheet: Sheet, columns: Columns) -> Recording:
    """The recording with its file's weather, if that has both columns. This settles their role."""
    pair = _find_pair(sheet, columns)
    if pair is None:
        return recording
    celsius, percent = _celsius(sheet, pair[0]), _percent(sheet, pair[1])
    if celsius is None:
        return recording
    celsius = _possible(sheet, pair[0], celsius, CELSIUS_RANGE, "°C")
    percent = _possible(sheet, pair[1], percent, PERCENT_RANGE, "%")
    weather = np.column_stack([celsius, percent])
    weather[np.isnan(weather).any(axis=1)] = np.nan
    if np.isnan(weather).all():
        return recording
    for column in pair:
        columns.roles[column] = Role.WEATHER
    return replace(recording, weather=weather)


def describe_weather(recordings: Sequence[Recording]) -> str:
    """Its range; nothing if they have none."""
    every = [each.weather for each in recordings if each.weather is not None]
    if not every:
        return ""
    (coldest, driest), (warmest, dampest) = np.nanquantile(np.concatenate(every), [0, 1], axis=0)
    return f"{coldest:.0f} to {warmest:.0f} °C and {driest:.0f} to {dampest:.0f} % RH"


def _words(sheet: Sheet, column: int) -> set[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", sheet.names[column])
    return set(re.findall(r"[^\W\d_]+|\d+", fold(f"{spaced} {sheet.units[column]}")))


def _find_pair(sheet: Sheet, columns: Columns) -> tuple[int, int] | None:
    """Relative humidity means nothing without the temperature at its own sensor, whose name it shares."""
    words = {
        column: _words(sheet, column)
        for column, role in enumerate(columns.roles)
        if role in (Role.ENVIRONMENT, Role.WEATHER)
        and column in sheet.numbers
        and column not in columns.sensors
    }
    of_air = [column for column in words if not any(map(_NOT_THE_AIR.fullmatch, words[column]))]
    humidities = [column for column in of_air if any(map(_HUMIDITY.fullmatch, words[column]))]
    temperatures = [column for column in of_air if any(map(_TEMPERATURE.fullmatch, words[column]))]
    pairs = [(warmth, damp) for damp in humidities for warmth in temperatures if warmth not in humidities]
    pair = max(pairs, key=lambda pair: len(words[pair[0]] & words[pair[1]]), default=None)
    if pair and len(pairs) > 1:
        sheet.notes.append(f"the weather is taken from {sheet.title(pair[0])} and {sheet.title(pair[1])}")
    return pair


def _celsius(sheet: Sheet, column: int) -> Floats | None:
    """None if the scale cannot be told."""
    values, words, title = sheet.numbers[column], _words(sheet, column), sheet.title(column)
    usual = pd.Series(values).median()
    if words & _FAHRENHEIT:
        sheet.notes.append(f"{title} is read as degrees Fahrenheit")
        return (values - 32) / 1.8
    if words & _CELSIUS or not usual > _WARMEST_UNSAID:
        return values
    if CELSIUS_RANGE[0] <= usual - _ZERO_KELVIN <= _WARMEST_UNSAID:
        sheet.notes.append(f"{title} is read as kelvins")
        return values - _ZERO_KELVIN
    sheet.notes.append(
        f"{title} is about {usual:.4g}, too warm for air in °C, so the weather is not read; "
        "if that is right, name it temperature_c, or temperature_f for Fahrenheit"
    )
    return None


def _percent(sheet: Sheet, column: int) -> Floats:
    values = sheet.numbers[column]
    says_percent = sheet.ours or "%" in sheet.names[column] + sheet.units[column]
    if 0 < pd.Series(values).median() <= 1 and not says_percent:
        sheet.notes.append(f"{sheet.title(column)} is read as a fraction, with 1 for 100 %")
        values = 100 * values
    held = values.clip(*PERCENT_RANGE)
    return np.where(np.abs(values - held) <= _OVERSHOOT_PERCENT, held, values)


def _possible(sheet: Sheet, column: int, values: Floats, limits: Sequence[int], unit: str) -> Floats:
    """The gas sensors' rows are still good, so an impossible value only counts as missing."""
    impossible = (values < limits[0]) | (values > limits[1])
    if impossible.any():
        row = int(impossible.argmax())
        sheet.notes.insert(
            0,
            f"line {sheet.rows[row] + 1}: {sheet.title(column)} is {values[row]:g} {unit}, and air is from "
            f"{limits[0]} to {limits[1]} {unit}; {impossible.sum()} such row(s) have no weather. Check that sensor",
        )
    return np.where(impossible, np.nan, values)
