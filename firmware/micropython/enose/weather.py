"""Temperature and humidity: what they do to each level, and how far from that this unit's sensors may be."""

from array import array

from micropython import const

from enose import layout
from enose.clean_air import AIR_BITS, WAITING, CleanAir
from enose.image import Image
from enose.integer import clamp, saturate, zeros
from enose.native import loops
from enose.sliding import Sliding

_COLDEST, _HOTTEST = const(-4000), const(8500)
_LEAST_FELT, _WETTEST = const(100), const(10_000)
_EFFECT_BITS, _AVERAGE_BITS = const(12), const(8)
_MOST_TERM, _MOST_PACE = const(16383), const(255)
# Magnus's formula for the pressure of saturated vapour, from -40 C up and in 2048ths of an octave.
_MAGNUS_GAIN, _MAGNUS_KNEE = const(62313), const(20312)
# A unit's sensors are taken to feel the weather within a quarter of what the trained ones did.
_OWN_SHIFT = const(2)
# Its clean air takes that in four times more slowly than the sensors settle, so that it takes in little of their lag.
_KNOWN_SHIFT = const(2)
# Weather as large as the response, which the clean air has yet to take in, counts as a pace of eight 256ths.
_PACE_SHIFT = const(3)


class Weather:
    """Stands between the window's levels and the clean air. Each pair is of the two terms, damp and warmth.

    `missing` is the fault, and None before the first reading. `explains`: the weather is moving, and accounts for the
    last reading. `pace` gives an amount's range room for this unit's own sensors, or is None with no correction.
    """

    def __init__(self, image: Image, sliding: Sliding, air: CleanAir) -> None:
        section, count = image.find(layout.SLIDING, layout.WEATHER), len(sliding.levels)
        self.settings = layout.WeatherSettings(image.data, section)
        effects_at = section + layout.weather_effects_at()
        self._effects = [layout.Effect(image.data, effects_at, c) for c in range(count)]
        self._sliding, self._air = sliding, air
        self._given, self._terms = zeros(2), zeros(2)
        # Averages of the terms: over a moment, over the sensors' lag, and as far as the clean air has taken them in.
        self._recent, self._lagging, self._known = zeros(2), zeros(2), zeros(2)
        self._own, self._excuses = zeros(count), zeros(count)

    def start(self) -> None:
        """As at power-on."""
        self._given[0] = self._given[1] = 0
        self._take_given()
        self._settle()
        self._left = self._peak = 0
        self._lost, self._blind, self.explains = True, False, False
        self.missing = self.pace = None

    def give(self, centi_celsius: int, centi_percent: int) -> bool:
        """False, and nothing changes, if no air is like that."""
        if not (_COLDEST <= centi_celsius <= _HOTTEST and 0 <= centi_percent <= _WETTEST):
            return False
        warmth, settings = centi_celsius - _COLDEST, self.settings
        damp = loops.log2(max(centi_percent, _LEAST_FELT)) + 2 * (
            _MAGNUS_GAIN * warmth // (_MAGNUS_KNEE + warmth)
        )
        self._given[0] = clamp(damp - settings.damp_centre, _MOST_TERM)
        self._given[1] = clamp(centi_celsius - settings.warmth_centre, _MOST_TERM)
        self._left = settings.patience
        return True

    def age(self) -> None:
        """At the end of every reading."""
        self.missing = self._left == 0
        self._left = max(self._left - 1, 0)

    def correct(self) -> None:
        """The window's levels. While the weather is lost the last correction stands, so that nothing jumps."""
        # Clean air that followed the weather unaided has no known place for a correction, until gas has left it.
        lost = self.missing or (self._blind and self._is_alarmed())
        if not lost:
            if self._blind:
                self._rejoin()
            self._take_given()
            if self._lost:
                self._settle()
        self._lost = lost
        self._follow(self._recent, 1)
        self._follow(self._lagging, self.settings.lag_shift)
        for c in range(len(self._own)):
            self._sliding.levels[c] = self._corrected(c, self._terms)

    def observe(self) -> None:
        """In place of the clean air's own."""
        air, settings = self._air, self._sliding.settings
        air.depart(0)
        size, self.explains = air.excess, False
        is_moving = 2 * self._find_excuses(size) > settings.gas_excess
        # Until the sensors have caught up, a fall may be only their lag.
        if self._is_alarmed() and is_moving:
            air.depart(settings.weather_limit)
            return
        self._peak = max(self._peak, size) if air.gas else 0
        may_be_weather = not self._is_alarmed() or 2 * size < self._peak
        # The correction under which an alarm was stored is gone, and dry air without it would hide the gas.
        if not may_be_weather and self._lost and air.standing == WAITING:
            air.depart(settings.weather_limit)
            return
        self._add_excuses(-1)
        is_weather = may_be_weather and air.is_quiet(air.depart(settings.weather_limit))
        if is_weather:
            air.observe()
        self._add_excuses(1)
        if not is_weather:
            air.observe()
        elif not air.gas:
            shift = self.settings.lag_shift + _KNOWN_SHIFT
            for c in range(len(self._own)):
                air.move(c, self._own[c] << AIR_BITS - shift)
            self._follow(self._known, shift)
            self._blind, self.explains = self._lost, is_moving

    def _find_excuses(self, size: int) -> int:
        """For each channel, as much of its response as this unit's own measure and speed may account for.

        Sets the pace, and returns how far off the sensors' speeds may have put the levels in all.
        """
        unknown = stir = 0
        for c in range(len(self._own)):
            response, new = self._sliding.responses[c], abs(self._since(c, self._known))
            behind = -self._since(c, self._lagging)
            ahead = saturate(self._since(c, self._recent) * self.settings.lead)
            least, most = min(behind, ahead, 0), max(behind, ahead, 0)
            own = self._own[c] = clamp(response, new >> _OWN_SHIFT)
            self._excuses[c] = own + min(max(response - own, least), most)
            if self._sliding.channels[c].watched:
                unknown, stir = unknown + new, stir + most - least
        self.pace = None if self._lost else min((unknown << _PACE_SHIFT) // (size + 1), _MOST_PACE)
        return stir

    def _add_excuses(self, sign: int) -> None:
        for c in range(len(self._excuses)):
            self._sliding.levels[c] += sign * self._excuses[c]

    def _is_alarmed(self) -> bool:
        return bool(self._sliding.settings.gated and self._air.gas)

    def _rejoin(self) -> None:
        """The clean air may have followed any part of what the weather did meanwhile."""
        for c in range(len(self._own)):
            after = self._corrected(c, self._given)
            jump, response = saturate(after - self._corrected(c, self._terms)), self._air.response(c, after)
            self._air.move(c, min(max(response, min(jump, 0)), max(jump, 0)) << AIR_BITS)
        self._blind = False

    def _take_given(self) -> None:
        self._terms[0], self._terms[1] = self._given[0], self._given[1]

    def _settle(self) -> None:
        self._follow(self._recent, 0)
        self._follow(self._lagging, 0)
        self._follow(self._known, 0)

    def _follow(self, average: array, shift: int) -> None:
        for k in range(2):
            average[k] += (self._terms[k] << _AVERAGE_BITS) - average[k] >> shift

    def _effect(self, c: int, damp: int, warmth: int) -> int:
        effect = self._effects[c]
        return saturate((effect.by_damp * damp >> _EFFECT_BITS) + (effect.by_warmth * warmth >> _EFFECT_BITS))

    def _corrected(self, c: int, terms: array) -> int:
        return max(self._sliding.levels[c] - self._effect(c, terms[0], terms[1]), 0)

    def _since(self, c: int, average: array) -> int:
        terms = self._terms
        return self._effect(
            c, terms[0] - (average[0] >> _AVERAGE_BITS), terms[1] - (average[1] >> _AVERAGE_BITS)
        )
