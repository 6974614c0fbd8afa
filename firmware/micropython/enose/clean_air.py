"""A unit's clean air, which follows weather and ageing but not gas, and whether the air is far from it now."""

from array import array

from enose.integer import clamp, saturate
from enose.linear_map import LinearMap
from enose.native import loops
from enose.sliding import Sliding
from enose.unit import Unit

CONFIRMED = 0
ADOPTING = 1  # since power-on; the first air that is near enough takes its place
WAITING = 2  # since power-on, when there was gas; nothing is adopted until the gas has gone

AIR_BITS = 12
_WEATHER_BITS = 8
# Within its limits of speed, the clean air closes a 64th of the gap at each reading.
_FOLLOW_BITS = AIR_BITS - 6
_CONFIRM = 2
_MOST_DEVIATION = 4095
# `_lasting` is the excess in 16ths, averaged over about a thousand readings of gas.
_LASTING_BITS, _LASTING_SHIFT = 4, 10
# Weather turns back before it has taken a quarter off the resistance, so a common move that goes on is a leak. What has
# been followed is forgotten at an eighth of the ageing rate, which is under 2 % a day.
_MOST_FOLLOWED, _FORGETTING_SHIFT = 1792 << AIR_BITS, 3


class CleanAir:
    """`own` says that this unit has measured it. `excess` is how far the last reading was from it, less weather.

    `days` maps the responses to their deviations from another day's clean air. With none, no air is adopted.
    """

    def __init__(self, sliding: Sliding, days: LinearMap | None) -> None:
        self._sliding, self._days = sliding, days
        self._deviations = array("i", [0] * (days.outputs if days else 0))
        self._levels = array("i", sliding.levels)
        self._directions = array("i", [channel.direction for channel in sliding.channels])
        self._watched = array("i", [channel.watched for channel in sliding.channels])
        self._shares = array("i", [channel.weather for channel in sliding.channels])
        self._moving = max(sum(abs(direction) for direction in self._directions), 1)
        self.restore(None)

    def restore(self, unit: Unit | None) -> None:
        """As at power-on; with None, as a new unit."""
        for c in range(len(self._levels)):
            self._levels[c] = self._sliding.channels[c].air + (unit.air[c] if unit else 0) << AIR_BITS
        self.own, self.gas = bool(unit and unit.own_air), bool(unit and unit.gas)
        self._doubts = self._lasting = self._vouched = self._followed = self.excess = 0
        self.standing = CONFIRMED
        if self._days:
            self.standing = WAITING if self.own and self.gas else ADOPTING

    def offset(self, c: int) -> int:
        """From the training data's."""
        return saturate((self._levels[c] >> AIR_BITS) - self._sliding.channels[c].air)

    def zero(self) -> None:
        self._followed = 0
        self._take()

    def _take(self) -> None:
        for c in range(len(self._levels)):
            self._levels[c] = self._sliding.levels[c] << AIR_BITS
        self.standing = CONFIRMED
        self._doubts = self._vouched = 0
        self.own, self.gas = True, False

    def vouch(self) -> None:
        """An onset was named. A weak gas's level may look like weather, but the way that it came does not."""
        self._vouched = self._sliding.settings.cleaner

    def observe(self) -> None:
        """Take the window's levels, and fill in its responses."""
        settings = self._sliding.settings
        common = self.depart(settings.weather_limit)
        if self.standing == ADOPTING and (self._is_clean(common) or self._is_like_another_day()):
            self._take()
            common = self.depart(settings.weather_limit)
        # Weather goes on under a long gas. So once that is down to a quarter, any weather may explain the rest.
        if self.gas and self._days and self.excess < self._lasting >> _LASTING_BITS + 2:
            if self._is_clean(self.depart(settings.wide_weather)):
                self._take()
            common = self.depart(settings.weather_limit)
        lead = (self.excess << _LASTING_BITS) - self._lasting
        self._lasting = self._lasting + (lead >> _LASTING_SHIFT) if self.gas else 0
        quiet = self.is_quiet(common)
        if self._is_vouched_for(common):
            quiet = False
        # One reading alone changes nothing, so that a glitch neither raises the alarm nor drops it.
        self._doubts = self._doubts + 1 if quiet == self.gas else 0
        if self._doubts == _CONFIRM:
            self.gas, self._doubts = not self.gas, 0
        if quiet and not self.gas:
            self._follow(common, self._is_cleaner(common))
            if self.standing == WAITING:
                self.standing = ADOPTING

    def is_quiet(self, common: int) -> bool:
        """After `depart`."""
        settings = self._sliding.settings
        return self._is_cleaner(common) or self.excess < (
            settings.clear_excess if self.gas else settings.gas_excess
        )

    def response(self, c: int, level: int) -> int:
        return saturate(level - (self._levels[c] >> AIR_BITS))

    def move(self, c: int, step: int) -> None:
        """In 4096ths of a level."""
        self._levels[c] += step

    def _is_cleaner(self, common: int) -> bool:
        """Whatever has been followed towards gas may go again at once."""
        settings = self._sliding.settings
        return -settings.most_cleaner - (self._followed >> AIR_BITS) <= common < -settings.cleaner

    def _is_vouched_for(self, common: int) -> bool:
        """Until the common move has fallen by a quarter. `_vouched` is half its peak, or 0."""
        half, peak = common >> 1, self._vouched
        self._vouched = max(peak, half) if peak and half >= peak - (peak >> 2) else 0
        return self._vouched > 0

    def _is_clean(self, common: int) -> bool:
        settings = self._sliding.settings
        return self.excess < settings.gas_excess or common < -settings.cleaner

    def _is_like_another_day(self) -> bool:
        """Gas must fall well within that before it is taken for clean air."""
        self._days.apply(self._sliding.responses, self._deviations)
        distance = 0
        for deviation in self._deviations:
            size = min(abs(deviation), _MOST_DEVIATION)
            distance += size * size
        return distance < self._sliding.settings.adopt_distance >> self.gas

    def depart(self, weather_limit: int) -> int:
        """Set the responses and the excess. Return how far the channels have gone together, as gas moves them."""
        responses, count = self._sliding.responses, len(self._levels)
        loops.above(responses, count, self._sliding.levels, self._levels, AIR_BITS)
        common = loops.dot(responses, count, self._directions) // self._moving
        weather = clamp(common, weather_limit)
        self.excess = loops.sum_unexplained(
            responses, count, self._watched, weather, self._shares, _WEATHER_BITS
        )
        return common

    def _follow(self, common: int, cleaner: bool) -> None:
        """Weather moves the channels together within hours. Anything else is ageing, which takes days, or gas."""
        settings, responses = self._sliding.settings, self._sliding.responses
        weather_step = common << _FOLLOW_BITS
        if not cleaner:
            has_gone_too_far = common > 0 and self._followed >= _MOST_FOLLOWED
            weather_step = 0 if has_gone_too_far else clamp(weather_step, settings.weather_rate)
        self._followed = max(self._followed + weather_step - (settings.ageing_rate >> _FORGETTING_SHIFT), 0)
        for c in range(len(responses)):
            step = responses[c] << _FOLLOW_BITS
            if not cleaner:
                share = self._shares[c]
                step = clamp(step - (common * share >> _WEATHER_BITS << _FOLLOW_BITS), settings.ageing_rate)
                step += weather_step * share >> _WEATHER_BITS
            self._levels[c] += step
