"""Models of sensors that already sit in the odour. They have no onsets, and name every reading by its level."""

from collections.abc import Sequence

import numpy as np
from scipy.ndimage import uniform_filter1d

from enose.base.arrays import Floats, Ints
from enose.model import Model
from enose.model.measured import Training
from enose.pipeline.binding import bind
from enose.pipeline.health import Faults
from enose.pipeline.integer import saturate
from enose.pipeline.outcome import Feed
from enose.pipeline.signal import signal_of
from enose.pipeline.sliding import NO_CLASS, SlidingWindow
from enose.recordings import Recording
from enose.training import ppm, tuning
from enose.training.gate import NEPER, blank_window, excess
from enose.training.holdout.choice import recording_folds
from enose.training.holdout.folds import Folds
from enose.training.labelling import is_air, is_background, labels_of
from enose.training.learner import Learnt, check_classes, learn, limits
from enose.training.linear import BLEND
from enose.training.options import TrainOptions
from enose.training.problem import Problem, View
from enose.training.scales import prepared_feed, unusable_channels, with_scales, without
from enose.training.search import quick_losses
from enose.training.setup import Setup
from enose.training.shapes import pick_probes
from enose.training.survey import settle_rows
from enose.training.watch import corrected_levels, even_sample, reading_places


def why_no_onsets(recordings: Sequence[Recording], setup: Setup) -> str | None:
    """None if the recordings start in one clean air, which gas then moves them away from."""
    slow = setup.window_rows is None and setup.rate_hz * tuning.WINDOW_S < 2
    if any(each.row_labels is not None for each in recordings) and not (slow and recordings[0].cycled):
        has_air = any(is_air(label) for each in recordings for label in labels_of(each))
        return None if has_air else "no row is labelled air"
    if setup.window_rows is not None:
        return None
    settle, rate_hz = settle_rows(setup.rate_hz), setup.rate_hz
    gases = [each for each in recordings if not is_air(each.label)]
    if slow:
        return f"a sample comes only every {1 / rate_hz:.3g} s"
    if (
        not gases
        or np.median([len(each.values) for each in gases]) < settle + tuning.SHORTEST_WINDOW_S * rate_hz
    ):
        return "the recordings are too short to hold clean air and then a response"
    starts = np.array([each.values[:settle].mean(axis=0) for each in recordings])
    moves = np.array([_furthest_move(each.values, settle, rate_hz) for each in gases])
    labels = np.array([each.label for each in recordings], object)
    class_starts = np.array([np.median(starts[labels == label], axis=0) for label in set(labels)])
    # Each channel's usual move during a recording, against how far apart the classes are before it.
    moved_further = np.median(moves, axis=0) > class_starts.std(axis=0) * tuning.LEAST_MOVE_RATIO
    apart = class_starts.std(axis=0) > 0
    if apart.any() and moved_further[apart].mean() < tuning.LEAST_MOVING_SHARE:
        return "the classes differ from the first row on, by more than the signal then moves"
    return None


def _furthest_move(values: Floats, settle: int, rate_hz: float) -> Floats:
    smooth = uniform_filter1d(values, max(round(rate_hz), 1), axis=0, mode="nearest")
    move: Floats = np.abs(smooth - values[:settle].mean(axis=0)).max(axis=0)
    return move


def fit_levels(setup: Setup, recordings: Sequence[Recording], options: TrainOptions, fewest: int) -> Model:
    notes = list(setup.notes)
    classes = check_classes([label for each in recordings for label in labels_of(each)], "recordings", fewest)
    inputs = with_scales(setup, recordings)
    feeds = [prepared_feed(setup, inputs, each) for each in recordings]
    # A sensor that is steady within each recording may be the very one that tells them apart.
    varies = np.ptp(np.concatenate([feed.codes for feed in feeds]).astype(int), axis=0) > 0
    aside = unusable_channels(setup, inputs, feeds, np.flatnonzero(~varies).tolist())
    inputs = without(inputs, aside, recordings[0], notes)
    binding = bind(inputs, setup.board)
    signals = [signal_of(binding, feed.channels(binding.inputs)) for feed in feeds]
    window = blank_window(signals, setup.rate_hz, gated=False)
    faults = [Faults(binding, feed.channels(binding.inputs), window.healthy_rows) for feed in feeds]
    by_reading = [
        _labels(each, classes, window, found) for each, found in zip(recordings, faults, strict=True)
    ]
    chosen = even_sample(np.concatenate(by_reading))
    labels = np.concatenate(by_reading)[chosen]
    check_classes([classes[label] for label in labels], "whole readings in the recordings", fewest, classes)
    air_class = _air_class(classes)
    in_air = [np.equal(each, NO_CLASS if air_class is None else air_class) for each in by_reading]
    window, every = corrected_levels(window, recordings, signals, in_air, setup, notes)
    levels = np.concatenate(every)[chosen]
    window = _with_air(window, levels, labels, air_class)

    columns = saturate(levels - window.gate.air)
    owners = np.repeat(np.arange(len(recordings)), list(map(len, by_reading)))[chosen]
    if any(each.row_labels is not None for each in recordings):
        folds = recording_folds([recordings[k] for k in owners], labels)
    else:
        own = np.array([classes.index(each.label or "") for each in recordings])
        folds = recording_folds(recordings, own).of(owners)
    leeway = np.minimum(columns.std(axis=0), tuning.ELSEWHERE_SHARE * NEPER).astype(np.int64)
    variants = _as_elsewhere(columns, leeway, labels, folds, options.seed)
    view = View(
        window,
        variants,
        (0,),
        (columns.shape[1],),
        (pick_probes(columns),),
        by_shape=False,
        leeway=leeway,
        excesses=excess(window.gate, columns, 0),
    )
    problem = Problem(
        labels,
        classes,
        folds,
        *limits(options, setup.board, readings=True),
        options.seed,
        options.refused_share,
        ppm=ppm.of_recordings(reading_places(recordings, window, chosen), labels, classes, notes),
    )

    def finish(learnt: Learnt) -> Model:
        training = Training(
            recipe=options.recipe,
            seed=options.seed,
            simulated=any(each.simulated for each in recordings),
            counts=tuple(sum(name in labels_of(each) for each in recordings) for name in classes),
            chosen=str(learnt.choice),
            trials=learnt.trials,
            notes=tuple(notes),
        )
        typical = _typical(feeds, by_reading, window, len(classes))
        return Model(
            classes, setup.board, inputs, window, learnt.classifier, typical, training, learnt.booster_json
        )

    return learn(problem, [[view]], options, setup.board, finish)


def _labels(recording: Recording, classes: tuple[str, ...], window: SlidingWindow, faults: Faults) -> Ints:
    """For each reading; -1 at fault."""
    ends = np.arange(window.period_rows - 1, len(recording.values), window.period_rows)
    names = [recording.label] * len(ends) if recording.row_labels is None else recording.row_labels[ends]
    index = {name: k for k, name in enumerate(classes)}
    return np.where(faults.standing(ends), -1, np.array([index[name or ""] for name in names], np.int64))


def _air_class(classes: tuple[str, ...]) -> int | None:
    return next((k for test in (is_air, is_background) for k, name in enumerate(classes) if test(name)), None)


def _with_air(window: SlidingWindow, levels: Ints, labels: Ints, air_class: int | None) -> SlidingWindow:
    """Columns are measured from the class that stands for clean air, or else from the middle of them all."""
    airs = levels if air_class is None else levels[labels == air_class]
    air = np.rint(np.median(airs, axis=0)).astype(np.int64)
    gate = window.gate.model_copy(update={"air": tuple(air.tolist())})
    if air_class is None:
        return window.model_copy(update={"gate": gate})
    # Only air that is nearer to clean than any odour ever was is followed.
    nearest_odour = np.quantile(excess(gate, levels[labels != air_class] - air, 0), tuning.WEAKEST_QUANTILE)
    quiet = round(min(np.median(excess(gate, airs - air, 0)), tuning.CLEAR_SHARE * nearest_odour))
    gate = gate.model_copy(update={"gas_excess": quiet, "clear_excess": quiet})
    strong = round(excess(gate, levels - air, 0).max())
    return window.model_copy(update={"gate": gate, "air_class": air_class, "strong_excess": strong})


def _as_elsewhere(columns: Ints, leeway: Ints, labels: Ints, folds: Folds, seed: int) -> Ints:
    """Variants with each level a little off, as in another room or on another day, as far as the classes allow."""
    rng = np.random.default_rng(seed)
    errors = rng.normal(0, leeway, (tuning.ELSEWHERE_VARIANTS, *columns.shape))

    def loss(variants: Ints) -> float:
        return float(quick_losses(variants, labels, folds, [BLEND])[0].mean())

    affordable = loss(columns[None]) + tuning.ELSEWHERE_COST
    for share in tuning.ELSEWHERE_STEPS:
        variants = np.concatenate(
            [columns[None], saturate(np.rint(columns + share * errors).astype(np.int64))]
        )
        if loss(variants) <= affordable:
            return variants
    return columns[None]


def _typical(
    feeds: Sequence[Feed], by_reading: Sequence[Ints], window: SlidingWindow, classes: int
) -> tuple[tuple[int, ...], ...]:
    codes = np.concatenate([feed.codes[window.period_rows - 1 :: window.period_rows] for feed in feeds])
    labels = np.concatenate(by_reading)
    each = [np.median(codes[labels == k], axis=0) for k in range(classes)]
    centre = each[window.air_class] if window.keeps_air else np.median(each, axis=0)
    return tuple(map(tuple, np.rint([centre, *each]).astype(int).tolist()))
