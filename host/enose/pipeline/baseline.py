"""Two moving averages a channel. The baseline is the slow one, as of the channel's last calm row."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from enose.base.arrays import Flags, Ints
from enose.pipeline.settings import Onset

AVERAGE_BITS = 12


class _Columns:
    """Both averages of each column of a signal, worked out as far as they are read."""

    def __init__(self, onset: Onset, signal: Ints) -> None:
        self._signal = signal
        self._shifts = np.array([[onset.fast_shift], [onset.slow_shift]]).repeat(signal.shape[1], axis=1)
        self._widest = 1 << max(onset.fast_shift, onset.slow_shift)
        self._values = np.zeros((len(signal) + 1, 2, signal.shape[1]), np.int64)
        self._done = 0

    def rows(self, start: int, stop: int) -> Ints:
        mean, fresh = self._values[self._done], self._values[self._done + 1 : stop + 1]
        # Each row starts as its signal, and is turned into its averages in place, which is twice as quick.
        fresh[:] = self._signal[self._done : stop, None] << AVERAGE_BITS
        for row, value in enumerate(fresh, self._done + 1):
            value -= mean
            # After n rows an average spans about n rows at most, so that it forgets the first one quickly.
            value >>= self._shifts if row >= self._widest else np.minimum(self._shifts, row.bit_length() - 1)
            value += mean
            mean = value
        self._done = max(self._done, stop)
        return self._values[start + 1 : stop + 1]


@dataclass(frozen=True, eq=False)
class Averages:
    """The fast and slow averages of a run of healthy rows, times 4096."""

    _columns: _Columns
    _channels: slice

    def rows(self, start: int, stop: int) -> tuple[Ints, Ints]:
        both = self._columns.rows(start, stop)
        return both[:, 0, self._channels], both[:, 1, self._channels]


def averages_of(onset: Onset, runs: Sequence[Ints]) -> list[Averages]:
    """Each row needs the one before it, so runs are laid side by side, and one step serves them all."""
    width = runs[0].shape[1]
    places = [slice(k * width, (k + 1) * width) for k in range(len(runs))]
    together = np.zeros((max(map(len, runs)), len(runs) * width), np.int64)
    for run, place in zip(runs, places, strict=True):
        together[: len(run), place] = run
    columns = _Columns(onset, together)
    return [Averages(columns, place) for place in places]


def follow(baseline: Ints, slow: Ints, calm: Flags) -> Ints:
    """The baseline after these rows."""
    if not len(slow):
        return baseline
    last_calm = len(slow) - 1 - calm[::-1].argmax(axis=0)
    rounded = slow[last_calm, np.arange(slow.shape[1])] + (1 << AVERAGE_BITS - 1) >> AVERAGE_BITS
    return np.where(calm.any(axis=0), rounded, baseline)
