"""Temperature and humidity: what they do to each level, and how far from that a unit's sensors may be."""

from typing import NamedTuple

import numpy as np

from enose.base.air import CELSIUS_RANGE, HUNDREDTHS, PERCENT_RANGE
from enose.base.arrays import Codes, Flags, Ints
from enose.pipeline.clean_air import AIR_BITS, CleanAir, Departure
from enose.pipeline.integer import saturate
from enose.pipeline.levels import AVERAGE_BITS
from enose.pipeline.logarithm import log2
from enose.pipeline.settings import Weather

EFFECT_BITS = 12
MOST_TERM = 16383
_LEAST = (CELSIUS_RANGE[0] * HUNDREDTHS, PERCENT_RANGE[0] * HUNDREDTHS)
_MOST = (CELSIUS_RANGE[1] * HUNDREDTHS, PERCENT_RANGE[1] * HUNDREDTHS)
# Magnus's formula for the pressure of saturated vapour, from -40 C up and in 2048ths of an octave.
_MAGNUS_GAIN, _MAGNUS_KNEE = 62313, 20312
# A unit's sensors are taken to feel the weather within a quarter of what the trained ones did.
_OWN_SHIFT = 2
# Its clean air takes that in four times more slowly than the sensors settle, so that it takes in little of their lag.
_KNOWN_SHIFT = 2
# Weather as large as the response, which the clean air has yet to take in, counts as a pace of eight 256ths.
_PACE_SHIFT, _MOST_PACE = 3, 255


def is_possible(codes: Codes) -> Flags:
    """For each row of temperature and relative humidity, in hundredths."""
    return np.asarray(((codes >= _LEAST) & (codes <= _MOST)).all(axis=1))


def terms_of(codes: Codes) -> Ints:
    """For each possible row: the logarithm of its absolute humidity, as a level is, and its temperature."""
    temperature, humidity = codes.astype(np.int64).T
    warmth = temperature - _LEAST[0]
    damp = log2(np.maximum(humidity, HUNDREDTHS)) + 2 * (_MAGNUS_GAIN * warmth // (_MAGNUS_KNEE + warmth))
    return np.column_stack([damp, temperature])


class Course(NamedTuple):
    """At each reading: the latest terms less their centres, or zeros, and whether they are `lost`, being too old."""

    terms: Ints
    lost: Flags


def course_of(weather: Weather, codes: Codes | None, ends: Ints) -> Course:
    """`ends` has the last row of each reading since power-on."""
    given = np.flatnonzero(is_possible(codes)) if codes is not None else ends[:0]
    if codes is None or not len(given):
        return Course(np.zeros((len(ends), 2), np.int64), np.ones(len(ends), bool))
    places = np.searchsorted(given, ends, side="right") - 1
    latest, has_any = given[places], places >= 0
    terms = saturate(terms_of(codes[latest]) - weather.centres, MOST_TERM) * has_any[:, None]
    readings_since = np.arange(len(ends)) - np.searchsorted(ends, latest)
    return Course(terms, ~has_any | (readings_since >= weather.patience))


def effects(weather: Weather, terms: Ints) -> Ints:
    """What `terms[..., 2]` add to each channel's level."""
    products = terms[..., None, :] * np.transpose([weather.by_damp, weather.by_warmth])
    return saturate((products >> EFFECT_BITS).sum(axis=-1))


def corrected(weather: Weather, levels: Ints, terms: Ints) -> Ints:
    rest: Ints = np.maximum(levels - effects(weather, terms), 0)
    return rest


class Correction:
    """Stands between one unit's levels and its clean air, from power-on.

    `explains`: the weather is moving, and accounts for the last reading. `pace` gives an amount's range room for this
    unit's own sensors, or is None with no correction.
    """

    def __init__(self, weather: Weather, air: CleanAir, gated: bool) -> None:
        self._weather, self._air, self._gated = weather, air, gated
        self._terms = np.zeros(2, np.int64)
        # Averages of the terms: over a moment, over the sensors' lag, and as far as the clean air has taken them in.
        self._recent = self._lagging = self._known = self._terms
        self._lost, self._blind, self._peak = True, False, 0
        self.explains = False
        self.pace: int | None = None

    def correct(self, levels: Ints, terms: Ints, lost: bool) -> Ints:
        """While the weather is lost the last correction stands, so that nothing jumps."""
        # Clean air that followed the weather unaided has no known place for a correction, until gas has left it.
        lost = lost or (self._blind and self._is_alarmed())
        if not lost:
            if self._blind:
                self._rejoin(levels, terms)
            if self._lost:
                self._recent = self._lagging = self._known = terms << AVERAGE_BITS
            self._terms = terms
        self._lost = lost
        scaled = self._terms << AVERAGE_BITS
        self._recent = self._recent + (scaled - self._recent >> 1)
        self._lagging = self._lagging + (scaled - self._lagging >> self._weather.lag_shift)
        return corrected(self._weather, levels, self._terms)

    def observe(self, levels: Ints) -> Departure:
        """In place of the clean air's own. `levels` are corrected."""
        air, weather = self._air, self._weather
        responses, _, size = air.departure(levels.tolist(), 0)
        unknown = np.abs(self._since(self._known))
        own = np.clip(responses, -(unknown >> _OWN_SHIFT), unknown >> _OWN_SHIFT)
        least, most = self._lag_limits()
        is_moving = 2 * int((most - least) @ air.gate.watched) > air.gate.gas_excess
        pace = min((int(unknown @ air.gate.watched) << _PACE_SHIFT) // (size + 1), _MOST_PACE)
        self.pace, self.explains = None if self._lost else pace, False
        # Until the sensors have caught up, a fall may be only their lag.
        if self._is_alarmed() and is_moving:
            return air.departure(levels.tolist(), air.gate.weather_limit)
        self._peak = max(self._peak, size) if air.gas else 0
        excused = (levels - own - np.clip(responses - own, least, most)).tolist()
        may_be_weather = not self._is_alarmed() or 2 * size < self._peak
        is_weather = may_be_weather and air.is_quiet(air.departure(excused, air.gate.weather_limit))
        departure = air.observe(excused if is_weather else levels.tolist())
        if is_weather and not air.gas:
            shift = weather.lag_shift + _KNOWN_SHIFT
            air.move((own << AIR_BITS - shift).tolist())
            self._known = self._known + ((self._terms << AVERAGE_BITS) - self._known >> shift)
            self._blind, self.explains = self._lost, is_moving
        return departure

    def _is_alarmed(self) -> bool:
        return self._gated and self._air.gas

    def _rejoin(self, levels: Ints, terms: Ints) -> None:
        """The clean air may have followed any part of what the weather did meanwhile."""
        before, after = (corrected(self._weather, levels, each) for each in (self._terms, terms))
        responses, jump = self._air.departure(after.tolist(), 0).responses, saturate(after - before)
        followed = np.clip(responses, np.minimum(jump, 0), np.maximum(jump, 0))
        self._air.move((followed << AIR_BITS).tolist())
        self._blind = False

    def _lag_limits(self) -> tuple[Ints, Ints]:
        """How far off a corrected level is if its sensor is behind the humidity sensor, or ahead of it."""
        behind = -self._since(self._lagging)
        ahead = saturate(self._since(self._recent) * self._weather.lead)
        return np.minimum(np.minimum(behind, ahead), 0), np.maximum(np.maximum(behind, ahead), 0)

    def _since(self, average: Ints) -> Ints:
        return effects(self._weather, self._terms - (average >> AVERAGE_BITS))
