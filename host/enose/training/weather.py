"""Learn from clean air what temperature and humidity do to each level, if days that are held out say that it helps.

No gas's label has a part in the fit or in the choice, so the weather cannot come to stand for one.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from enose.base.air import HUNDREDTHS
from enose.base.arrays import Flags, Floats, Ints
from enose.board import Board
from enose.model.feeding import weather_codes
from enose.pipeline.integer import saturate
from enose.pipeline.settings import Weather
from enose.pipeline.sliding import SlidingWindow
from enose.pipeline.weather import EFFECT_BITS, corrected, course_of, is_possible, terms_of
from enose.recordings import Recording
from enose.recordings.weather import describe_weather
from enose.training import tuning
from enose.training.gate import NEPER
from enose.training.holdout.groupings import numbered

_DAY_S = 86_400
_DAMP, _WARMTH = 0, 1


class CleanLevels(NamedTuple):
    """Levels of clean air, each with its recording's number and its row."""

    levels: Ints
    owners: Ints
    rows: Ints


class _Samples(NamedTuple):
    levels: Floats
    terms: Floats
    days: Ints
    moments: Floats


class _UnusedError(Exception):
    """Says why."""


def fit_weather(
    window: SlidingWindow,
    recordings: Sequence[Recording],
    clean: CleanLevels,
    board: Board | None,
    notes: list[str],
) -> SlidingWindow:
    """The window with its correction, or as it is. A note says which, if there could be any weather."""
    if all(each.weather is None for each in recordings) and not (board and board.has_weather):
        return window
    try:
        if board and not board.has_weather:
            raise _UnusedError(f"{board.name} has no [weather] table")
        samples = _samples(recordings, clean)
        chosen, left = _helpful_terms(samples)
        _check_every_class_is_covered(recordings, samples, chosen)
    except _UnusedError as reason:
        notes.append(f"Temperature and humidity are not used: {reason}.")
        return window
    notes.append(
        f"Temperature and humidity correct the readings: on held-out days they took {1 - left:.0%} off the "
        f"wander of clean air. The recordings span {describe_weather(recordings)}."
    )
    period_s = window.period_rows / (recordings[0].rate_hz or 1)
    return window.model_copy(update={"weather": _settings(samples, chosen, period_s)})


def without_weather(window: SlidingWindow, levels: Ints, recording: Recording, rows: Ints) -> Ints:
    """The levels at these rows of a recording, which rise, as the window corrects them."""
    if window.weather is None:
        return levels
    return corrected(window.weather, levels, course_of(window.weather, weather_codes(recording), rows).terms)


def _samples(recordings: Sequence[Recording], clean: CleanLevels) -> _Samples:
    if lacking := next((each for each in recordings if each.weather is None), None):
        raise _UnusedError(f"{lacking.name} has none")
    if not len(clean.levels):
        raise _UnusedError("no class is clean air, from which their effect is learnt")
    every = [weather_codes(each) for each in recordings]
    starts = np.cumsum([0, *(len(each.values) for each in recordings)])
    codes = np.concatenate([each for each in every if each is not None])[starts[clean.owners] + clean.rows]
    known = is_possible(codes)
    days, moments = _days(recordings, clean.owners[known], clean.rows[known])
    if (count := len(np.unique(days))) < tuning.FEWEST_WEATHER_DAYS:
        raise _UnusedError(
            f"it takes clean air of {tuning.FEWEST_WEATHER_DAYS} days or groups to tell whether they help, "
            f"and the recordings show {count}"
        )
    return _Samples(clean.levels[known].astype(float), terms_of(codes[known]).astype(float), days, moments)


def _days(recordings: Sequence[Recording], owners: Ints, rows: Ints) -> tuple[Ints, Floats]:
    """Each sample's group or day, and its place in time. With no dates, the recordings' order stands for that."""
    seconds = rows / (recordings[0].rate_hz or 1)
    is_dated = all(each.started is not None for each in recordings)
    if is_dated:
        seconds = seconds + np.array([each.started for each in recordings], float)[owners]
    groups = [each.group for each in recordings]
    is_grouped = None not in groups and len(set(groups)) >= tuning.FEWEST_WEATHER_DAYS
    days = numbered(groups)[owners] if is_grouped else (seconds // _DAY_S).astype(np.int64)
    return days, seconds if is_dated or len(recordings) == 1 else owners.astype(float)


def _helpful_terms(samples: _Samples) -> tuple[list[int], float]:
    """Those that the correction has, and the share of the held-out wander that it leaves."""
    least_spreads = (tuning.LEAST_DAMP_SPREAD * NEPER, tuning.LEAST_WARMTH_SPREAD * HUNDREDTHS)
    varied = np.flatnonzero(samples.terms.std(axis=0) >= least_spreads).tolist()
    if not varied:
        raise _UnusedError("they hardly changed in the recordings' clean air")
    unaided = max(_held_out_wander(samples, []), 1.0)
    left, chosen = min((_held_out_wander(samples, [term]) / unaided, [term]) for term in varied)
    with_both = _held_out_wander(samples, varied) / unaided
    if with_both < (1 - tuning.LEAST_SECOND_TERM_GAIN) * left:
        left, chosen = with_both, varied
    if left > 1 - tuning.LEAST_WEATHER_GAIN:
        raise _UnusedError(
            f"on held-out days they took {max(1 - left, 0):.0%} off the wander of clean air, and "
            f"{tuning.LEAST_WEATHER_GAIN:.0%} is needed"
        )
    return chosen, left


def _design(samples: _Samples, chosen: list[int]) -> Floats:
    """Sensors age while the seasons turn, so time has a term too, which the correction leaves out."""
    terms = np.column_stack([samples.terms[:, chosen], samples.moments / max(np.ptp(samples.moments), 1)])
    return np.column_stack([terms - terms.mean(axis=0), np.ones(len(terms))])


def _slopes(design: Floats, levels: Floats) -> Floats:
    return np.asarray(np.linalg.lstsq(design, levels, rcond=None)[0], float)


def _held_out_wander(samples: _Samples, chosen: list[int]) -> float:
    design, levels, errors = _design(samples, chosen), samples.levels, np.zeros_like(samples.levels)
    folds = np.unique(samples.days, return_inverse=True)[1] % tuning.MOST_WEATHER_FOLDS
    for fold in np.unique(folds):
        test: Flags = folds == fold
        errors[test] = levels[test] - design[test] @ _slopes(design[~test], levels[~test])
    return float(np.abs(errors).mean())


def _check_every_class_is_covered(
    recordings: Sequence[Recording], samples: _Samples, chosen: list[int]
) -> None:
    """Far from the weather of clean air, an error in the correction would itself tell a class."""
    low, high = np.quantile(samples.terms[:, chosen], [0.02, 0.98], axis=0)
    reach = tuning.WEATHER_REACH * (high - low)
    by_label: dict[str, list[Ints]] = {}
    for each in recordings:
        codes = weather_codes(each)
        assert codes is not None
        known = is_possible(codes)
        labels = np.full(len(codes), each.label or "", object) if each.row_labels is None else each.row_labels
        for label in set(labels[known]):
            by_label.setdefault(label, []).append(terms_of(codes[known & (labels == label)]))
    for label, terms in sorted(by_label.items()):
        usual = np.median(np.concatenate(terms), axis=0)[chosen]
        if ((usual < low - reach) | (usual > high + reach)).any():
            raise _UnusedError(
                f"{label} came in weather that clean air never did, so they could stand in for its label"
            )


def _settings(samples: _Samples, chosen: list[int], period_s: float) -> Weather:
    slopes = np.zeros((2, samples.levels.shape[1]))
    slopes[chosen] = _slopes(_design(samples, chosen), samples.levels)[: len(chosen)]
    whole = saturate(np.rint(slopes * (1 << EFFECT_BITS)).astype(np.int64))
    return Weather(
        centres=np.rint(samples.terms.mean(axis=0)).astype(int).tolist(),
        by_damp=whole[_DAMP].tolist(),
        by_warmth=whole[_WARMTH].tolist(),
        lag_shift=max(round(math.log2(tuning.GAS_SENSOR_LAG_S / period_s)), 1),
        lead=math.ceil(tuning.HUMIDITY_SENSOR_LAG_S / period_s),
        patience=max(round(tuning.WEATHER_PATIENCE_S / period_s), tuning.FEWEST_PATIENT_READINGS),
    )
