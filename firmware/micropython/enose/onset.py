"""A channel votes for an onset when its fast average pulls away from its slow one, the way gas moves it."""

from array import array

from enose.baseline import Baselines
from enose.integer import zeros
from enose.native import loops


class Votes:
    """What the sensors did in one row."""

    def __init__(self, baselines: Baselines) -> None:
        self._baselines, self._tally, self._rules = baselines, zeros(3), array("i")
        for channel in baselines.channels:
            self._rules += array("i", (channel.floor, channel.relative, channel.direction))
        self.calm = bytearray(len(baselines.channels))
        self.distance = 0  # from clean air, summed over the channels
        self.over = 0  # channels past their onset threshold
        self.stirring = 0  # channels past half of it

    def count(self, recovering: bool) -> None:
        each, tally = self._baselines, self._tally
        loops.vote(tally, self.calm, len(self.calm), each.fast, each.slow, each.air, self._rules, recovering)
        self.distance, self.over, self.stirring = tally[0], tally[1], tally[2]
