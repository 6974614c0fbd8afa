"""Onset thresholds that lie between clean air and the weakest gas."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.linalg.lapack import dtbtrs

from enose.base.arrays import Floats, Ints
from enose.pipeline.integer import INT16_MAX, LARGEST
from enose.pipeline.settings import Onset
from enose.training import tuning
from enose.training.survey import Survey, Take, settle_rows

_MOST_SHIFT = 12
# As the pipeline has them: a floor is in sixteenths of a unit of signal, and a relative part in 32768ths of it.
_FLOOR_ONE, _RELATIVE_ONE = 16, 32768
_IMPULSE_ROWS = 999


class _Merit(NamedTuple):
    """Compared in this order, and more is better."""

    right: float  # less the false alarms and missed gases
    useful_contrast: float
    found_on_top: int  # of another gas
    contrast: float


class _Threshold(NamedTuple):
    """`height` is in standard deviations of the air."""

    merit: _Merit
    height: float
    rest_rows: int


def given_onset(channels: int, rate_hz: float) -> Onset:
    """Settings that follow the baseline, and never find an onset."""
    fast, slow = (_shift(seconds, rate_hz) for seconds in tuning.AVERAGES_S[0])
    zeros = (0,) * channels
    return Onset(
        fast_shift=fast,
        slow_shift=slow,
        votes=0,
        directions=zeros,
        floors=zeros,
        relatives=zeros,
        settle_rows=settle_rows(rate_hz),
        rest_rows=0,
        recover_rows=round(tuning.RECOVER_S * rate_hz),
    )


def best_onset(survey: Survey, channels: Sequence[int]) -> Onset:
    """Settings for the model's channels, which are these of the surveyed ones."""
    pairs = (
        (_shift(fast_s, survey.rate_hz), _shift(slow_s, survey.rate_hz))
        for fast_s, slow_s in tuning.AVERAGES_S
    )
    candidates: list[tuple[_Merit, Onset]] = []
    for fast, slow in dict.fromkeys(pairs):
        candidates += _candidates(survey, list(channels), fast, max(slow, fast + 1))
        merit, onset = max(candidates, key=lambda candidate: candidate[0])
        if merit.right == 0 and merit.useful_contrast >= tuning.ENOUGH_CONTRAST:
            break
    return onset


def _candidates(survey: Survey, channels: list[int], fast: int, slow: int) -> Iterator[tuple[_Merit, Onset]]:
    """With these two averages: fixed and relative thresholds, each with several numbers of votes."""
    takes, directions, noise = survey.takes, survey.directions[channels], survey.noise[channels]
    fasts, slows = ([_average(survey, take, channels, shift) for take in takes] for shift in (fast, slow))
    motions = [_forward(a - b, directions) for a, b in zip(fasts, slows, strict=True)]
    usual = np.median([np.abs(np.median(each, axis=0)) for each in slows], axis=0)
    white_motion = noise * np.linalg.norm(_impulse(fast) - _impulse(slow))
    some = (max(len(channels) // divisor, 2) for divisor in tuning.VOTE_DIVISORS)
    vote_counts = sorted({1, *(min(count, len(channels)) for count in some)})
    far_from_zero = (usual > tuning.RELATIVE_HEADROOM * noise).all()
    for fixed_share in (1.0, tuning.FIXED_THRESHOLD_SHARE) if far_from_zero else (1.0,):
        scaled = motions
        if fixed_share < 1:
            sizes = [fixed_share + (1 - fixed_share) * np.abs(level) / usual for level in slows]
            scaled = [motion / size for motion, size in zip(motions, sizes, strict=True)]
        deviation = np.maximum(white_motion, _air_deviation(scaled, takes))
        ranked = [np.sort(each / deviation, axis=1) for each in scaled]
        for votes in vote_counts:
            threshold = _threshold(survey, [each[:, -votes] for each in ranked], lone=votes == 1)
            limits = threshold.height * deviation
            floors = np.clip(_FLOOR_ONE * limits * fixed_share, 1, LARGEST // 4)
            relatives = np.clip(
                (1 - fixed_share) * limits / np.maximum(usual, 1) * _RELATIVE_ONE, 0, INT16_MAX
            )
            found = {
                "fast_shift": fast,
                "slow_shift": slow,
                "votes": votes,
                "directions": _whole(directions),
                "floors": _whole(floors),
                "relatives": _whole(relatives),
                "rest_rows": threshold.rest_rows,
            }
            yield threshold.merit, given_onset(len(channels), survey.rate_hz).model_copy(update=found)


def _threshold(survey: Survey, traces: list[Floats], lone: bool) -> _Threshold:
    """`traces` has, for each take, how far the last of the voting channels has moved."""
    pairs = list(zip(survey.takes, traces, strict=True))
    peaks = [
        (each.fresh, trace[each.start : each.stop].max()) for take, trace in pairs for each in take.arrivals
    ]
    gas = np.sort([peak for fresh, peak in peaks if fresh])
    air = _air_peaks([trace[take.clean] for take, trace in pairs], survey.rate_hz)

    # Each height to try is just over some stretch of air: those above it are false alarms, weaker gases are missed.
    missed = np.searchsorted(gas, tuning.FOUND_MARGIN * air)
    false_alarms = len(air) - np.searchsorted(air, air, side="right")
    mistakes = missed + false_alarms
    chosen = np.flatnonzero(mistakes == mistakes.min())[-1]
    loudest_air = air[chosen]
    passed_over = max(missed[chosen], len(gas) // tuning.DUD_ONE_IN)
    weakest_gas = max(gas[min(passed_over, len(gas) - 1)], tuning.FOUND_MARGIN * loudest_air)
    height = float(max(math.sqrt(loudest_air * weakest_gas), weakest_gas / tuning.MOST_SENSITIVITY))

    contrast = float(weakest_gas / loudest_air) / (tuning.LONE_VOTE_HANDICAP if lone else 1)
    on_top = 0 if lone else sum(peak > height for fresh, peak in peaks if not fresh)
    merit = _Merit(-float(mistakes[chosen]), min(contrast, tuning.ENOUGH_CONTRAST), on_top, contrast)
    longest = max((_stirring_rows(take, trace, height) for take, trace in pairs), default=0)
    return _Threshold(
        merit, height, round(min(tuning.REST_MARGIN * longest, tuning.MOST_REST_S * survey.rate_hz))
    )


def _air_peaks(quiet: list[Floats], rate_hz: float) -> Floats:
    rows = round(tuning.AIR_STRETCH_S * rate_hz) + 1
    peaks = [trace[start : start + rows].max() for trace in quiet for start in range(0, len(trace), rows)]
    return np.sort([tuning.LEAST_AIR, *np.maximum(peaks, tuning.LEAST_AIR)])


def _stirring_rows(take: Take, trace: Floats, height: float) -> int:
    """For how long a single exposure that is found keeps the signal from being calm."""
    if take.continuous or not take.arrivals:
        return 0
    after = trace[take.arrivals[0].start :]
    return int(np.ptp(np.flatnonzero(after > height / 2))) + 1 if after.max() > height else 0


def _air_deviation(motions: list[Floats], takes: list[Take]) -> Floats:
    """From the half of the air's motion that heads the way gas does."""
    air = np.concatenate([motion[take.clean] for motion, take in zip(motions, takes, strict=True)])
    deviation: Floats = np.sqrt(2 * (np.maximum(air, 0) ** 2).sum(axis=0) / max(len(air), 1))
    return deviation


def _forward(motion: Floats, directions: Ints) -> Floats:
    return np.where(directions == 0, np.abs(motion), motion * directions)


def _average(survey: Survey, take: Take, channels: list[int], shift: int) -> Floats:
    signal, share = take.signal[:, channels], 2.0**-shift
    start = signal[: settle_rows(survey.rate_hz)].mean(axis=0)
    # A running average solves a matrix of two diagonals. SciPy's filters would take longer to load than to run.
    diagonals = np.tile([1, share - 1], (len(signal), 1)).T
    average: Floats = dtbtrs(diagonals, share * (signal - start), uplo="L", diag="U")[0] + start
    return average


def _impulse(shift: int) -> Floats:
    """An average's response to one row."""
    return 2.0**-shift * (1 - 2.0**-shift) ** np.arange(_IMPULSE_ROWS)


def _shift(seconds: float, rate_hz: float) -> int:
    return min(max(round(math.log2(seconds * rate_hz)), 0), _MOST_SHIFT)


def _whole(values: Floats | Ints) -> tuple[int, ...]:
    return tuple(np.rint(values).astype(int).tolist())
