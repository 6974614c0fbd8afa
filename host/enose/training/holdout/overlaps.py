"""Recordings that hold the same stretch of one run, wherever in each it lies."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
from scipy import fft

from enose.base.arrays import Floats
from enose.training.holdout import tuning

Pair = tuple[int, int]

_PAIRS_AT_ONCE, _MOST_CHANNELS = 64, 16
# A second difference spreads each sample over three rows, and so a match over this many shifts each way.
_PEAK_ROWS = 2


def same_noise(signals: Sequence[Floats], suspects: Sequence[Pair]) -> Iterator[Pair]:
    """Two runs never share their noise, however alike their responses, so a match at one shift marks a copy.

    Hum, a heater's cycle and a smooth curve match too, but at many shifts.
    """
    rows = min(max(map(len, signals)), tuning.MOST_MATCHED_ROWS)
    if rows < tuning.FEWEST_MATCHED_ROWS:
        return
    length = fft.next_fast_len(2 * rows, real=True)
    spectra = np.array([fft.rfft(_jitter(each[:rows, :_MOST_CHANNELS]).T, length) for each in signals])
    shifts, sizes = np.arange(length), np.minimum([len(each) for each in signals], rows)
    for start in range(0, len(suspects), _PAIRS_AT_ONCE):
        pairs = suspects[start : start + _PAIRS_AT_ONCE]
        ones, others = np.transpose(pairs)
        matches = fft.irfft((spectra[ones] * spectra[others].conj()).sum(axis=1), length)
        from_peak = (shifts - matches.argmax(axis=1)[:, None] + _PEAK_ROWS) % length
        rivals = np.where(from_peak > 2 * _PEAK_ROWS, np.abs(matches), 0)
        usual = np.sqrt((rivals**2).sum(axis=1) / (sizes[ones] + sizes[others]))
        chance = np.maximum(tuning.LONE_MATCH * rivals.max(axis=1), tuning.CLEAR_MATCH * usual)
        alone = matches.max(axis=1) > np.maximum(chance, tuning.FEWEST_MATCHED_VALUES)
        yield from (pairs[k] for k in np.flatnonzero(alone).tolist())


def _jitter(values: Floats) -> Floats:
    """Which way each row bends. The size is dropped, or the onset would outweigh all the noise."""
    bends: Floats = np.sign(np.diff(values, 2, axis=0)).astype(np.float32)
    return bends


def same_rows(signals: Sequence[Floats]) -> Iterator[Pair]:
    """Pairs of which one starts inside the other, value for value. This needs fewer rows than matching noise does."""
    weights = np.random.default_rng(0).normal(size=signals[0].shape[1])
    marks = [(each * weights).sum(axis=1).tolist() for each in signals]
    starting = defaultdict(list)
    for k, each in enumerate(marks):
        starting[each[0]].append(k)
    for one, each in enumerate(marks):
        for mark in starting.keys() & each:
            # A row that starts many recordings is just clean air, on a coarse converter.
            others = starting[mark] if len(starting[mark]) <= tuning.SUSPECTS else []
            rest = signals[one][each.index(mark) :]
            yield from ((one, other) for other in others if other != one and _agree(rest, signals[other]))


def _agree(one: Floats, other: Floats) -> bool:
    """Whether they are equal as far as both go, and change too often for that to be chance."""
    rows = min(len(one), len(other))
    changes = int(np.count_nonzero(np.diff(one[:rows], axis=0)))
    return changes >= tuning.FEWEST_MATCHED_VALUES and np.array_equal(one[:rows], other[:rows])
