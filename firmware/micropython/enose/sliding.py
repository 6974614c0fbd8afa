"""The window that is always open: about once a second, each channel's level against the unit's clean air."""

from array import array

from enose import layout
from enose.heads import Heads
from enose.image import Image
from enose.integer import clear, saturate, zeros
from enose.native import loops

_FADING_SHIFT = 2
_MOST_PACE = 255
_AVERAGE_BITS = 8
_SHORT_SHIFT, _LONG_SHIFT = 1, 4


class Sliding:
    """After `glance`, `levels` are the reading's. The clean air then fills in `responses`."""

    def __init__(self, image: Image, count: int) -> None:
        section = image.find(layout.SLIDING, layout.SLIDING)
        self.settings = layout.SlidingSettings(image.data, section)
        self.channels = [
            layout.Level(image.data, section + layout.sliding_levels_at(), c) for c in range(count)
        ]
        self.levels, self.responses, self._sums, self._short, self._long = (zeros(count) for _ in range(5))
        self._biases, self._leads = array("i", [channel.bias for channel in self.channels]), zeros(count)
        self._columns = zeros(3 * count if self.settings.trend else count)
        self.steady, self.pace = False, 0
        self.reset()

    def reset(self) -> None:
        self._clear_sums()
        self._row = 0  # within the reading
        self.warming = self.settings.warm_readings  # readings that the first level still needs
        self._averaging = False

    def step(self, frame: array | None) -> bool:
        """Take a row, or None for one at fault. True if it ends a reading."""
        if frame is not None:
            loops.add(self._sums, len(frame), frame)
        self._summed += 1
        self._row = (self._row + 1) % self.settings.period_rows
        return self._row == 0

    def glance(self, at_fault: bool) -> bool:
        """At the end of a reading. False, with no levels, while warming or at fault."""
        if self.warming:
            self.warming = self.settings.warm_readings if at_fault else self.warming - 1
            if self.warming and not at_fault:
                return False
        if not at_fault:
            loops.take_levels(self.levels, len(self.levels), self._sums, self._summed, self._biases)
        self._clear_sums()
        return not at_fault

    def judge_motion(self) -> None:
        """Once a reading: whether the responses are `steady`, and the `pace` of their growth or fading, in 256ths."""
        self._average()
        leads = growth = responses = 0
        for c in range(len(self.levels)):
            if self.channels[c].watched:
                lead, response = self._leads[c], self.responses[c]
                leads += abs(lead)
                if response:
                    growth += lead if response > 0 else -lead
                responses += abs(response)
        share = self.settings.steady_share
        allowed = (responses >> 4) * share >> 4
        self.steady = not share or leads <= (allowed >> _FADING_SHIFT if growth < 0 else allowed)
        self.pace = min((abs(growth) << 4) // ((responses >> 4) + 1), _MOST_PACE)

    def give(self, heads: Heads) -> None:
        columns, count = self._columns, len(self.levels)
        loops.compress(columns, count, len(columns) // count, self.responses, self.settings.knee)
        for c in range(count if self.settings.trend else 0):
            columns[3 * c + 1] = self._leads[c]
            columns[3 * c + 2] = saturate(
                (self._short[c] >> _AVERAGE_BITS) - (self._long[c] >> _AVERAGE_BITS)
            )
        heads.start()
        heads.take(columns)

    def _average(self) -> None:
        levels, count = self.levels, len(self.levels)
        loops.approach(self._short, count, levels, _AVERAGE_BITS, _SHORT_SHIFT if self._averaging else 0)
        loops.approach(self._long, count, levels, _AVERAGE_BITS, _LONG_SHIFT if self._averaging else 0)
        loops.above(self._leads, count, levels, self._short, _AVERAGE_BITS)
        self._averaging = True

    def _clear_sums(self) -> None:
        self._summed = 0
        clear(self._sums)
