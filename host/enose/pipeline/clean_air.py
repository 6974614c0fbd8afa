"""A unit's clean air, which follows weather and ageing but not gas, and whether the air is far from it now."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from enose.pipeline.integer import INT16_MAX, saturate
from enose.pipeline.linear_map import mapped
from enose.pipeline.settings import Gate

AIR_BITS = 12
WEATHER_BITS = 8
# Within its limits of speed, the clean air closes a 64th of the gap at each reading.
_FOLLOW_BITS = AIR_BITS - 6
_CONFIRM = 2
_MOST_DEVIATION = 4095
# `_lasting` is the excess in 16ths, averaged over about a thousand readings.
_LASTING_BITS, _LASTING_SHIFT = 4, 10
# Weather turns back before it has taken a quarter off the resistance, so a common move that goes on is a leak. What has
# been followed is forgotten at an eighth of the ageing rate, which is under 2 % a day.
_MOST_FOLLOWED, _FORGETTING_SHIFT = 1792 << AIR_BITS, 3


class Departure(NamedTuple):
    """How one reading's levels differ from clean air.

    `common` is how far the channels have gone together, the way that gas moves them. `excess` is what is left, summed
    over the channels, once as much of that as weather could explain is taken off.
    """

    responses: list[int]
    common: int
    excess: int


class CleanAir:
    """That of a new unit at power-on: the training data's, which is `unconfirmed` until its own is seen."""

    def __init__(self, gate: Gate) -> None:
        self.gate = gate
        self._moving = max(sum(map(abs, gate.directions)), 1)
        self._air = [level << AIR_BITS for level in gate.air]
        self._doubts = self._lasting = self._vouched = self._followed = 0
        self.gas = False
        self.unconfirmed = gate.days is not None

    def zero(self, levels: Sequence[int]) -> None:
        self._followed = 0
        self._take(levels)

    def _take(self, levels: Sequence[int]) -> None:
        self._air = [level << AIR_BITS for level in levels]
        self.gas = self.unconfirmed = False
        self._doubts = self._vouched = 0

    def vouch(self) -> None:
        """An onset was named. A weak gas's level may look like weather, but the way that it came does not."""
        self._vouched = self.gate.cleaner

    def observe(self, levels: Sequence[int]) -> Departure:
        gate = self.gate
        departure = self.departure(levels, gate.weather_limit)
        if self.unconfirmed and self._adopts(departure):
            self._take(levels)
            departure = self.departure(levels, gate.weather_limit)
        if self.gas and self._has_lifted(levels, departure.excess):
            self._take(levels)
            departure = self.departure(levels, gate.weather_limit)
        lead = (departure.excess << _LASTING_BITS) - self._lasting
        self._lasting = self._lasting + (lead >> _LASTING_SHIFT) if self.gas else 0
        quiet = self.is_quiet(departure)
        if self._is_vouched_for(departure.common):
            quiet = False
        # One reading alone changes nothing, so that a glitch neither raises the alarm nor drops it.
        self._doubts = self._doubts + 1 if quiet == self.gas else 0
        if self._doubts == _CONFIRM:
            self.gas, self._doubts = not self.gas, 0
        if quiet and not self.gas:
            self._follow(departure)
        return departure

    def is_quiet(self, departure: Departure) -> bool:
        limit = self.gate.clear_excess if self.gas else self.gate.gas_excess
        return self._is_cleaner(departure) or departure.excess < limit

    def move(self, steps: Sequence[int]) -> None:
        """In 4096ths of a level."""
        self._air = [air + step for air, step in zip(self._air, steps, strict=True)]

    def departure(self, levels: Sequence[int], weather_limit: int) -> Departure:
        gate = self.gate
        responses = [
            _clamp(level - (air >> AIR_BITS), INT16_MAX) for level, air in zip(levels, self._air, strict=True)
        ]
        common = sum(map(int.__mul__, responses, gate.directions)) // self._moving
        weather = _clamp(common, weather_limit)
        excess = sum(
            abs(response - (weather * share >> WEATHER_BITS))
            for response, share, watched in zip(responses, gate.weather, gate.watched, strict=True)
            if watched
        )
        return Departure(responses, common, excess)

    def _is_vouched_for(self, common: int) -> bool:
        """Until the common move has fallen by a quarter. `_vouched` is half its peak, or 0."""
        half, peak = common >> 1, self._vouched
        self._vouched = max(peak, half) if peak and half >= peak - (peak >> 2) else 0
        return self._vouched > 0

    def _adopts(self, departure: Departure) -> bool:
        """Whether this could be the clean air of another day. Gas must fall well within that before it is."""
        gate = self.gate
        assert gate.days is not None
        deviations = saturate(mapped(gate.days, np.array([departure.responses])), _MOST_DEVIATION)
        distance = int((deviations**2).sum())
        return distance < gate.adopt_distance >> self.gas or self._is_clean(departure)

    def _has_lifted(self, levels: Sequence[int], excess: int) -> bool:
        """Weather goes on under a long gas. So once that is down to a quarter, any weather may explain the rest."""
        gate = self.gate
        if gate.days is None or excess >= self._lasting >> _LASTING_BITS + 2:
            return False
        return self._is_clean(self.departure(levels, gate.wide_weather))

    def _is_clean(self, departure: Departure) -> bool:
        return departure.excess < self.gate.gas_excess or departure.common < -self.gate.cleaner

    def _is_cleaner(self, departure: Departure) -> bool:
        """Whatever has been followed towards gas may go again at once."""
        most = self.gate.most_cleaner + (self._followed >> AIR_BITS)
        return -most <= departure.common < -self.gate.cleaner

    def _follow(self, departure: Departure) -> None:
        """Weather moves the channels together within hours. Anything else is ageing, which takes days, or gas."""
        gate, common, cleaner = self.gate, departure.common, self._is_cleaner(departure)
        weather_step = common << _FOLLOW_BITS
        if not cleaner:
            has_gone_too_far = common > 0 and self._followed >= _MOST_FOLLOWED
            weather_step = 0 if has_gone_too_far else _clamp(weather_step, gate.weather_rate)
        self._followed = max(self._followed + weather_step - (gate.ageing_rate >> _FORGETTING_SHIFT), 0)
        for c, (response, share) in enumerate(zip(departure.responses, gate.weather, strict=True)):
            if cleaner:
                self._air[c] += response << _FOLLOW_BITS
            else:
                own = response - (common * share >> WEATHER_BITS)
                self._air[c] += (weather_step * share >> WEATHER_BITS) + _clamp(
                    own << _FOLLOW_BITS, gate.ageing_rate
                )


def _clamp(value: int, limit: int) -> int:
    return limit if value > limit else -limit if value < -limit else value
