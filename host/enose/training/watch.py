"""Train the readings of a model that has onsets: from what follows each puff, or from labelled continuous air."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from enose.base.arrays import Flags, Floats, Ints
from enose.model.folder import Readings
from enose.model.image.sizes import Outline
from enose.pipeline.clean_air import WEATHER_BITS
from enose.pipeline.features import Exposure
from enose.pipeline.integer import saturate
from enose.pipeline.levels import compress, lagging, levels_of
from enose.pipeline.linear_map import mapped
from enose.pipeline.sliding import SHORT_SHIFT, SlidingWindow
from enose.recordings import AIR, Recording
from enose.training import ppm, tuning
from enose.training.ageing import affordable_spread, other_gains
from enose.training.equipping import Subject
from enose.training.gate import NEPER, blank_window, excess, fit_gate
from enose.training.holdout.choice import recording_folds
from enose.training.holdout.groupings import numbered
from enose.training.labelling import is_air, spells
from enose.training.learner import learn_once
from enose.training.problem import Problem, View
from enose.training.setup import Setup
from enose.training.shapes import pick_probes
from enose.training.strengths import swapped_strengths
from enose.training.weather import CleanLevels, fit_weather, without_weather


class Watched(NamedTuple):
    readings: Readings
    booster_json: bytes
    outline: Outline
    subject: Subject


@dataclass(frozen=True, eq=False)
class _Puff:
    """The readings that follow one onset: their responses, and how far each leads its short average, in 256ths."""

    air: Ints
    responses: Ints
    unsteadiness: Floats

    @property
    def strongest(self) -> Ints:
        strongest: Ints = self.responses[np.abs(self.responses).sum(axis=1).argmax()]
        return strongest


def watch_puffs(
    recordings: Sequence[Recording],
    exposures: Sequence[Exposure],
    ends: Sequence[int],
    problem: Problem,
    setup: Setup,
    notes: list[str],
) -> Watched:
    """Each exposure has its recording, a label in `problem`, and in `ends` the row where its gas may change."""
    window = blank_window([each.signal for each in exposures], setup.rate_hz, gated=True)
    baselines = levels_of(np.array([each.baseline for each in exposures]), 1, np.array(window.biases))
    onsets = np.array([each.onset for each in exposures])
    clean = CleanLevels(baselines, numbered(recordings), onsets)
    window = fit_weather(window, list(dict.fromkeys(recordings)), clean, setup.board, notes)
    puffs = [_puff(window, *each) for each in zip(recordings, exposures, baselines, ends, strict=True)]
    airs, strongest = np.array([each.air for each in puffs]), np.array([each.strongest for each in puffs])
    noise = _noise([each.responses for each in puffs])
    directions = _directions(strongest, problem.labels, noise)
    gate = fit_gate(window.gate, airs, strongest, directions, noise, puffs=True)

    # Recordings that end while the sensors still move are all that there is to go by, so they must count as steady.
    steadiest = np.quantile([each.unsteadiness.min() for each in puffs], tuning.STEADY_QUANTILE)
    steady_share = int(np.clip(steadiest, tuning.STEADY_SHARE * 256, 255))
    found = excess(gate, strongest, gate.weather_limit) >= gate.gas_excess
    counts = _air_counts(len(puffs), int((~found).sum()))
    window = window.model_copy(update={"gate": gate, "steady_share": steady_share, **counts})

    rng = np.random.default_rng(problem.seed)
    named = np.stack([_named_responses(window, each, rng) for each in puffs], axis=1)
    scaled = named * swapped_strengths(strongest, problem.labels, len(named), rng)
    responses = saturate(np.rint(scaled + _air_errors(window, airs, scaled, rng)).astype(np.int64))
    typical = float(np.median(np.abs(strongest[:, gate.watched])))
    settled = _settled(puffs, problem.labels)
    paces, excesses = np.zeros(len(puffs), np.int64), excess(gate, settled, gate.weather_limit)
    knees = [max(round(share * typical), 1) for share in tuning.KNEE_SHARES]

    def on_other_sensors(spread: float, knee: int = knees[0]) -> Ints:
        gains = other_gains((len(responses), len(puffs), window.channels), spread, problem.seed)
        return compress(saturate(np.rint(responses * gains).astype(np.int64)), knee)

    spread, views = affordable_spread(on_other_sensors, problem), []
    for knee in knees:
        view = _view(window.model_copy(update={"knee": knee}), on_other_sensors(spread, knee))
        view = replace(view, unchanged=compress(responses, knee))
        views.append(replace(view, settled=compress(settled, knee), paces=paces, excesses=excesses))
    return _learn(replace(problem, most_wrong=tuning.MOST_WRONG_READINGS), views)


def watch_air(
    recordings: Sequence[Recording],
    signals: Sequence[Ints],
    lag_rows: int,
    problem: Problem,
    setup: Setup,
    notes: list[str],
) -> Watched:
    """Sensors in continuous air seldom settle, so air is a class too, and the columns have each level's trend.

    The response follows each change of label by about `lag_rows`.
    """
    rate_hz = setup.rate_hz
    window = blank_window(signals, rate_hz, gated=True).model_copy(update={"trend": True})
    classes = (*problem.classes, AIR)
    labels = [_labels_by_reading(each, window, lag_rows, classes, rate_hz) for each in recordings]
    air_class = len(problem.classes)
    window, levels = corrected_levels(
        window, recordings, signals, [each == air_class for each in labels], setup, notes
    )
    every_level, every_label = np.concatenate(levels), np.concatenate(labels)
    airs, gases = every_level[every_label == air_class], (every_label >= 0) & (every_label < air_class)
    noise = _noise(levels)
    directions = _directions(every_level[gases] - np.median(airs, axis=0), every_label[gases], noise)
    rough = fit_gate(
        window.gate, airs, every_level[gases] - np.median(airs, axis=0), directions, noise, puffs=False
    )
    gate = fit_gate(window.gate, airs, every_level[gases] - rough.air, directions, noise, puffs=False)
    window = window.model_copy(update={"gate": gate})

    found = [window.columns(each, saturate(each - gate.air)) for each in levels]
    columns, paces = np.concatenate([each[0] for each in found]), np.concatenate([each[2] for each in found])
    chosen = even_sample(every_label)
    sizes = excess(gate, every_level - gate.air, gate.weather_limit)
    missed = int((sizes[gases] < gate.gas_excess).sum())
    settings = {
        "air_class": air_class,
        "strong_excess": round(sizes[every_label >= 0].max()),
        "confirm": max(round(tuning.CONFIRM_S * rate_hz / window.period_rows), 1),
        **_air_counts(len(airs), missed),
    }
    owners = np.repeat(np.arange(len(levels)), list(map(len, levels)))[chosen]
    folds = recording_folds([recordings[k] for k in owners], every_label[chosen])
    problem = replace(problem, labels=every_label[chosen], classes=classes, folds=folds)
    places = reading_places(recordings, window, chosen, lag_rows)
    problem = replace(problem, ppm=ppm.of_recordings(places, problem.labels, classes, []))
    rng = np.random.default_rng(problem.seed)
    variants = np.stack([columns[chosen]] * tuning.AIR_VARIANTS)
    variants[1:, :, ::3] += np.rint(_following_errors(window, variants[1:, :, ::3].shape, rng)).astype(
        np.int64
    )
    view = _view(window.model_copy(update=settings), saturate(variants))
    return _learn(problem, [replace(view, paces=paces[chosen], excesses=sizes[chosen])])


def corrected_levels(
    window: SlidingWindow,
    recordings: Sequence[Recording],
    signals: Sequence[Ints],
    in_air: Sequence[Flags],
    setup: Setup,
    notes: list[str],
) -> tuple[SlidingWindow, list[Ints]]:
    """The window with any correction for the weather that the readings `in_air` support, and then all the levels."""
    levels, ends = zip(*(_all_levels(window, signal) for signal in signals), strict=True)
    owners, is_clean = np.repeat(np.arange(len(levels)), list(map(len, levels))), np.concatenate(in_air)
    clean = CleanLevels(np.concatenate(levels)[is_clean], owners[is_clean], np.concatenate(ends)[is_clean])
    window = fit_weather(window, recordings, clean, setup.board, notes)
    return window, [without_weather(window, *each) for each in zip(levels, recordings, ends, strict=True)]


def _all_levels(window: SlidingWindow, signal: Ints) -> tuple[Ints, Ints]:
    """Of each reading, with its last row."""
    ends = np.arange(window.period_rows - 1, len(signal), window.period_rows)
    return window.levels(signal, ends, window.period_rows), ends


def reading_places(
    recordings: Sequence[Recording], window: SlidingWindow, chosen: Ints, lag_rows: int = 0
) -> list[tuple[Recording, int]]:
    """For some of all the readings, the recording and the row whose gas each one saw."""
    ends = [range(window.period_rows - 1, len(each.values), window.period_rows) for each in recordings]
    every = [
        (each, max(row - lag_rows, 0)) for each, rows in zip(recordings, ends, strict=True) for row in rows
    ]
    return [every[k] for k in chosen]


def even_sample(labels: Ints) -> Ints:
    """Some of the readings that have a label, in order. Neighbours are alike, so more would add only time."""
    most = max(tuning.MOST_READINGS // (labels.max() + 1), tuning.FEWEST_SEARCHED_OF_A_CLASS)
    members = [np.flatnonzero(labels == label) for label in range(labels.max() + 1)]
    return np.sort(
        np.concatenate(
            [each[np.unique(np.arange(most) * len(each) // most)] for each in members if len(each)]
        )
    )


def _puff(window: SlidingWindow, recording: Recording, exposure: Exposure, baseline: Ints, end: int) -> _Puff:
    (air,) = without_weather(window, baseline[None], recording, np.array([exposure.onset]))
    rows = min(exposure.rows, end - exposure.onset, tuning.MOST_PUFF_READINGS * window.period_rows)
    levels, ends = _all_levels(window, exposure.cut(max(rows, window.period_rows)))
    levels = without_weather(window, levels, recording, exposure.onset + 1 + ends)
    responses = saturate(levels - air)
    lead = levels - lagging(np.vstack([air, levels]), SHORT_SHIFT)[1:]
    return _Puff(air, responses, 256 * np.abs(lead).sum(axis=1) / (np.abs(responses).sum(axis=1) + 1))


def _settled(puffs: Sequence[_Puff], labels: Ints) -> Ints:
    """Each puff's strongest response, or where the recording ended first, the one that it was heading for."""
    span = tuning.SETTLING_READINGS
    settled = np.array([each.strongest for each in puffs], float)
    unfinished = [
        k
        for k, each in enumerate(puffs)
        if len(each.responses) > 2 * span
        and np.abs(each.responses).sum(axis=1).argmax() >= len(each.responses) - span
    ]
    for label in np.unique(labels[unfinished]):
        own = [k for k in unfinished if labels[k] == label]
        ends = np.array([puffs[k].responses[-2 * span - 1 :: span] for k in own])
        earlier, latest = np.diff(np.abs(ends).sum(axis=(0, 2)))
        ratio = np.clip(latest / max(earlier, 1), 0, tuning.MOST_SETTLING_RATIO)
        settled[own] = ends[:, 2] + (ends[:, 2] - ends[:, 1]) * ratio / (1 - ratio)
    return saturate(np.rint(settled).astype(np.int64))


def _named_responses(window: SlidingWindow, puff: _Puff, rng: np.random.Generator) -> Ints:
    """One for each variant, from among the readings that a device would try to name."""
    sizes = np.abs(puff.responses).sum(axis=1)
    named = (puff.unsteadiness <= window.steady_share) & (sizes >= tuning.LEAST_TAIL_SHARE * sizes.max())
    choices = np.flatnonzero(named) if named.any() else [sizes.argmax()]
    return puff.responses.take(rng.choice(choices, tuning.PUFF_VARIANTS), axis=0)


def _air_errors(window: SlidingWindow, airs: Ints, responses: Floats, rng: np.random.Generator) -> Floats:
    """A device's clean air lags the weather. With gas at its first power-on, it has only the training data's."""
    gate, shape = window.gate, responses.shape
    flat = responses.reshape(-1, shape[2])
    assert gate.days is not None
    distances = (mapped(gate.days, saturate(flat.astype(np.int64))) ** 2).sum(axis=1)
    noticed: Flags = (distances > 2 * gate.adopt_distance).reshape(shape[:2])
    at_power_on = noticed & (rng.random(shape[:2]) < tuning.POWER_ON_SHARE)
    at_power_on[0] = False  # the intervals are for a unit that has its own
    other_days = (airs - gate.air)[rng.integers(len(airs), size=shape[:2])]
    return np.where(at_power_on[:, :, None], other_days, _following_errors(window, shape, rng))


def _following_errors(window: SlidingWindow, shape: tuple[int, ...], rng: np.random.Generator) -> Floats:
    gate = window.gate
    size = min(gate.gas_excess / sum(gate.watched), tuning.LEAST_EXCESS * NEPER)
    weather = (
        rng.normal(0, tuning.WEATHER_LAG * size, (*shape[:2], 1))
        * np.array(gate.weather)
        / (1 << WEATHER_BITS)
    )
    errors: Floats = weather + rng.normal(0, tuning.AGEING_LAG * size, shape)
    return errors


def _labels_by_reading(
    recording: Recording, window: SlidingWindow, lag_rows: int, classes: Sequence[str], rate_hz: float
) -> Ints:
    """-1 where the sensors are still changing over."""
    labels = np.full(len(recording.values), -1)
    if recording.row_labels is None:
        labels[:] = len(classes) - 1 if is_air(recording.label) else -1
    for spell in [] if recording.row_labels is None else spells(recording):
        changing_rows = min(round(tuning.CHANGING_S * rate_hz), (spell.stop - spell.start) // 2)
        start = spell.start + lag_rows + changing_rows if spell.start else 0
        name = AIR if is_air(spell.label) else spell.label
        labels[start : spell.stop + lag_rows // 2] = classes.index(name) if name in classes else -1
    return labels[window.period_rows - 1 :: window.period_rows]


def _noise(runs: Sequence[Ints]) -> Floats:
    """Of one reading, from second differences, which a steady rise does not reach."""
    bends = np.concatenate([np.abs(np.diff(each, 2, axis=0)) for each in runs])
    noise: Floats = (
        np.median(bends, axis=0) / tuning.MEDIAN_BEND if len(bends) else np.zeros(runs[0].shape[1])
    )
    return noise


def _directions(responses: Ints | Floats, labels: Ints, noise: Floats) -> Ints:
    """The way that gases move each channel; 0 where they differ."""
    typical = np.array([np.median(responses[labels == label], axis=0) for label in np.unique(labels)])
    clear = np.maximum(tuning.SIGNIFICANT * noise, np.abs(typical).max(axis=0) / 10)
    directions: Ints = (typical > clear).any(axis=0).astype(np.int64) - (typical < -clear).any(axis=0)
    return directions


def _air_counts(right: int, missed: int) -> dict[str, int]:
    share = min(tuning.MOST_COUNTED / (right + missed), 1)
    return {"air_right": int(right * share), "air_total": int((right + missed) * share)}


def _view(window: SlidingWindow, columns: Ints) -> View:
    each = 3 if window.trend else 1
    responses = np.flatnonzero(window.gate.watched) * each
    probes = tuple(responses[list(pick_probes(columns[0][:, responses]))].tolist())
    margin = None if window.trend else tuning.COMPRESSED_STRENGTH_MARGIN
    return View(window, columns, (0,), (columns.shape[2],), (probes,), by_shape=False, strength_margin=margin)


def _learn(problem: Problem, views: Sequence[View]) -> Watched:
    learnt = learn_once(problem, [[view] for view in views], plain=False)
    window = learnt.choice.view.window
    assert isinstance(window, SlidingWindow)
    return Watched(
        Readings(window=window, classifier=learnt.classifier),
        learnt.booster_json,
        learnt.choice.outline(problem.classes),
        Subject(problem, learnt.choice.view),
    )
