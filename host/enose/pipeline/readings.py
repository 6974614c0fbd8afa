"""From the sliding window's columns to a label, the alarm, and an answer for gas that came with no onset."""

from dataclasses import dataclass
from functools import partial

from enose.pipeline.heads import Heads
from enose.pipeline.outcome import AIR, UNKNOWN, Outcome, ReadingOutcome
from enose.pipeline.sliding import SlidingWindow


@dataclass(frozen=True, eq=False)
class Watch:
    """A sliding window with its heads."""

    window: SlidingWindow
    heads: Heads


class Presence:
    """Whether there is gas. That is the alarm, unless the board gives levels."""

    def __init__(self, window: SlidingWindow) -> None:
        self._window, self._doubts = window, 0
        self.on = False

    def decide(self, row: int, outcome: Outcome | None, excess: int) -> ReadingOutcome:
        window = self._window
        is_air = outcome is None or (
            outcome.best == window.air_class and (outcome.known or excess < window.strong_excess)
        )
        self._doubts = self._doubts + 1 if is_air == self.on else 0
        if self._doubts == window.confirm:
            self.on, self._doubts = not self.on, 0
        reading = partial(ReadingOutcome, row, alarm=self.on, excess=excess)
        if window.gated and not self.on:
            return reading(label=AIR, right=window.air_right, total=window.air_total)
        if outcome is None or (window.gated and outcome.best == window.air_class):
            return reading(label=UNKNOWN)
        return reading(
            label=outcome.best if outcome.known else UNKNOWN,
            best=outcome.best,
            right=outcome.right,
            total=outcome.total,
            amounts=outcome.amounts,
        )


class Teller:
    """Keeps track of what answers have said of the gas that is there now."""

    def __init__(self, window: SlidingWindow) -> None:
        self._window, self._gas = window, False
        self.told: int | None = None
        self.label: int | None = None
        self._run = 0

    def tell(self, label: int) -> None:
        """For each answer that came from an onset, and each lesson."""
        self.told, self._run = label, 0

    def is_news(self, reading: ReadingOutcome, gas: bool, measuring: bool) -> bool:
        self._run = min(self._run + 1, self._window.patience) if reading.label == self.label else 1
        self.label, cleared, self._gas = reading.label, self._gas and not gas, gas
        if reading.label == AIR:
            if cleared or self._run == self._window.patience:
                self.told = None
            return False
        first = self.told is None or (gas and self.told == self._window.air_class)
        unknown = reading.label == UNKNOWN
        if measuring or reading.best is None or reading.label == self.told or (unknown and not first):
            return False
        if self._run < self._readings_needed(first, unknown):
            return False
        self.told = reading.label
        return True

    def _readings_needed(self, first: bool, unknown: bool) -> int:
        if not first:
            return self._window.patience
        if not self._window.gated:
            return 1
        # Gas gets a while to settle and be named. Any longer, and a short one would get no answer.
        return self._window.patience >> 1 if unknown else 2
