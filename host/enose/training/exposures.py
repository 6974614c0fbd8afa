"""Models with onsets. The model learns from the very windows that the device will cut."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import pairwise

import numpy as np

from enose.base.arrays import Floats, Ints
from enose.base.errors import EnoseError
from enose.model import Model
from enose.model.measured import Control, Training
from enose.pipeline.binding import bind
from enose.pipeline.exposure import scan
from enose.pipeline.features import Exposure
from enose.pipeline.integer import saturate
from enose.pipeline.outcome import Feed
from enose.pipeline.settings import Health, Inputs, Onset
from enose.pipeline.signal import signal_of
from enose.recordings import Recording, dead_channels
from enose.training import ppm, tuning
from enose.training.ageing import ageing_well
from enose.training.holdout.choice import recording_folds
from enose.training.holdout.folds import Folds
from enose.training.holdout.scoring import baseline_control
from enose.training.labelling import gases_at, is_air, labels_of, rows_since_change, spells
from enose.training.learner import Learnt, TooLargeError, check_classes, learn, limits
from enose.training.options import TrainOptions
from enose.training.problem import Problem, View
from enose.training.scales import prepared_feed, unusable_channels, with_scales, without
from enose.training.setup import Setup
from enose.training.sharing import Beside
from enose.training.strengths import swapped_strengths
from enose.training.survey import Survey
from enose.training.thresholds import best_onset, given_onset
from enose.training.views import Views
from enose.training.watch import Watched, watch_air, watch_puffs
from enose.training.window_length import available_rows, best_window_rows

# One code of a 9-bit converter, in units of signal.
_COARSEST_STEP = 64


@dataclass(frozen=True, eq=False)
class Example:
    recording: Recording
    feed: Feed
    exposure: Exposure
    label: str


@dataclass(frozen=True, eq=False)
class _Scanned:
    recording: Recording
    feed: Feed
    exposures: list[Exposure]
    faulty: bool


def labels_in(recording: Recording, setup: Setup) -> list[str]:
    """A label for each exposure that the recording should hold."""
    if recording.row_labels is not None:
        return [spell.label for spell in spells(recording) if not is_air(spell.label)]
    if setup.trigger == "given":
        return [recording.label or ""] * max(len(recording.onsets_s), 1)
    return [] if is_air(recording.label) else [recording.label or ""]


def fit_exposures(
    setup: Setup, recordings: Sequence[Recording], options: TrainOptions, fewest: int
) -> tuple[Model, list[Example]]:
    notes = list(setup.notes)
    inputs = with_scales(setup, recordings)
    feeds = [prepared_feed(setup, inputs, each) for each in recordings]
    inputs, onset = _channels_and_onset(setup, inputs, recordings, feeds, notes)
    # The usual window's scan decides on a length, and mostly gives the examples too.
    scanned_with = cache(partial(_scan, setup, inputs, onset, recordings, feeds))
    rows = setup.window_rows or _window_rows(setup, recordings, scanned_with, notes)
    examples = _examples(setup, rows, scanned_with(rows), notes)
    classes = check_classes([each.label for each in examples], "recordings with an onset", fewest)
    labels = np.array([classes.index(each.label) for each in examples])
    folds = _example_folds(examples, labels)
    problem = Problem(
        labels, classes, folds, *limits(options, setup.board), options.seed, options.refused_share
    )
    onsets = [(each.recording, each.exposure.onset) for each in examples]
    problem = replace(problem, ppm=ppm.of_recordings(onsets, labels, classes, notes))
    # Only continuous air shows what a gas looks like on top of another.
    continuous = any(each.row_labels is not None for each in recordings)
    views = Views([each.exposure for each in examples], onset, rows, setup.rate_hz, continuous)
    families = views.families(options, resistance=setup.board is not None and inputs.signal == "ohms")
    if options.recipe == "auto":
        families = [[_blind_to_strength(view, problem) for view in family] for family in families]
        families.append(ageing_well(families[0], problem))

    def finish(watched: Watched | None, learnt: Learnt) -> Model:
        view = learnt.choice.view
        window = view.window.model_copy(
            update={"health": _health(setup, inputs, examples, view.stage_rows[0])}
        )
        training = Training(
            recipe=options.recipe,
            seed=options.seed,
            simulated=any(each.simulated for each in recordings),
            counts=np.bincount(labels).tolist(),
            chosen=str(learnt.choice),
            trials=learnt.trials,
            notes=tuple(notes),
        )
        typical = _typical(examples, labels, rows)
        model = Model(
            classes, setup.board, inputs, window, learnt.classifier, typical, training, learnt.booster_json
        )
        return (
            replace(model, readings=watched.readings, readings_json=watched.booster_json)
            if watched
            else model
        )

    # Between the cycles of a valve sequence the sensors breathe clean air, so there is nothing to watch.
    if options.watch and not (setup.board and setup.board.sequence):
        shared = replace(problem, flash_bytes=limits(options, setup.board, readings=True)[0])
        without_readings = len(notes)
        watched = _watch(setup, inputs, recordings, feeds, examples, shared, notes)
        beside = Beside(watched.subject, watched.outline)
        try:
            return learn(shared, families, options, setup.board, partial(finish, watched), beside), examples
        except TooLargeError:
            del notes[without_readings:]
            notes.append(
                "The model gives no readings, and so misses slow leaks: there is no room for them. "
                "Raise --flash, or use fewer --channels or a larger chip."
            )
    return learn(problem, families, options, setup.board, partial(finish, None)), examples


def _blind_to_strength(view: View, problem: Problem) -> View:
    responses = view.columns[0][:, view.probes[-1]]
    rng = np.random.default_rng(problem.seed)
    factors = swapped_strengths(responses, problem.labels, tuning.VARIANTS, rng)
    swapped = saturate(np.rint(view.columns * factors).astype(np.int64))
    return replace(view, columns=swapped, unchanged=view.columns)


def _watch(
    setup: Setup,
    inputs: Inputs,
    recordings: Sequence[Recording],
    feeds: Sequence[Feed],
    examples: Sequence[Example],
    problem: Problem,
    notes: list[str],
) -> Watched:
    room = tuning.READINGS_SHARE * problem.flash_bytes
    if setup.board:
        with_all = setup.board.flash_for(readings=True, teaching=True, amounts=problem.ppm is not None)
        room = min(room, max(tuning.READINGS_SHARE * with_all, tuning.LEAST_READINGS_BYTES))
    problem = replace(problem, flash_bytes=room)
    streams = [each for each in examples if each.recording.row_labels is not None]
    if streams and any(is_air(label) for each in recordings for label in labels_of(each)):
        binding = bind(inputs, setup.board)
        signals = [signal_of(binding, feed.channels(binding.inputs)) for feed in feeds]
        lag_rows = int(
            np.median([rows_since_change(each.recording, each.exposure.onset) for each in streams])
        )
        return watch_air(recordings, signals, lag_rows, problem, setup, notes)
    ends = [len(each.feed.codes) for each in examples]
    for k, (example, following) in enumerate(pairwise(examples)):
        if following.feed is example.feed:
            ends[k] = following.exposure.onset
    owners, exposures = [each.recording for each in examples], [each.exposure for each in examples]
    return watch_puffs(owners, exposures, ends, problem, setup, notes)


def _channels_and_onset(
    setup: Setup, inputs: Inputs, recordings: Sequence[Recording], feeds: Sequence[Feed], notes: list[str]
) -> tuple[Inputs, Onset]:
    dead, survey = list(dead_channels(recordings)), None
    if setup.trigger == "auto":
        binding = bind(inputs, setup.board)
        signals = [signal_of(binding, feed.channels(binding.inputs)) for feed in feeds]
        survey = Survey(recordings, signals, _least_steps(signals), setup.rate_hz)
        dead += np.flatnonzero(~survey.responsive).tolist()
    inputs = without(inputs, unusable_channels(setup, inputs, feeds, dead), recordings[0], notes)
    return inputs, best_onset(survey, inputs.used) if survey else given_onset(len(inputs.used), setup.rate_hz)


def _scan(
    setup: Setup,
    inputs: Inputs,
    onset: Onset,
    recordings: Sequence[Recording],
    feeds: Sequence[Feed],
    window_rows: int,
) -> list[_Scanned]:
    found = scan(feeds, bind(inputs, setup.board), onset, window_rows)
    return [
        _Scanned(recording, feed, exposures, bool(faults.reports()))
        for recording, feed, (exposures, faults) in zip(recordings, feeds, found, strict=True)
    ]


def _window_rows(
    setup: Setup,
    recordings: Sequence[Recording],
    scanned_with: Callable[[int], list[_Scanned]],
    notes: list[str],
) -> int:
    """The usual window, unless the recordings end sooner or a longer one names the gas clearly better."""
    usual = max(round(tuning.WINDOW_S * setup.rate_hz), 1)
    if any(each.row_labels is not None for each in recordings):
        return usual
    firsts = []
    for scanned in scanned_with(usual):
        recording, feed = scanned.recording, scanned.feed
        exposures = scanned.exposures if labels_in(recording, setup) else []
        if len(feed.triggers) > 1:  # the next gas ends this one's window
            exposures = [
                replace(each, rows=min(each.rows, int(np.diff(feed.triggers).min()) - 1))
                for each in exposures
            ]
        firsts += [Example(recording, feed, each, recording.label or "") for each in exposures[:1]]
    if not firsts:
        return usual
    longest = available_rows([each.exposure for each in firsts])
    if longest < usual:
        rows = max(longest, min(round(tuning.SHORTEST_WINDOW_S * setup.rate_hz), usual), 1)
        notes.append(
            f"The window is {rows / setup.rate_hz:g} s, since the recordings end that soon after the onset."
        )
        return rows
    _, labels = np.unique([each.label for each in firsts], return_inverse=True)
    if labels.max() == 0 or np.bincount(labels).min() < 2:
        return usual
    rows = best_window_rows(
        [each.exposure for each in firsts], labels, _example_folds(firsts, labels), usual, longest
    )
    if rows > usual:
        notes.append(
            f"The window is {rows / setup.rate_hz:g} s, which names the gas better than a shorter one."
        )
    return rows


def _examples(setup: Setup, rows: int, scans: Sequence[_Scanned], notes: list[str]) -> list[Example]:
    recordings, examples, lost = [each.recording for each in scans], [], dict[str, list[str]]()
    for scanned in scans:
        recording, feed, exposures = scanned.recording, scanned.feed, scanned.exposures
        gases = gases_at(recording, [each.onset for each in exposures], setup.rate_hz)
        whole = [
            Example(recording, feed, exposure, gas)
            for exposure, gas in zip(exposures, gases, strict=True)
            if gas and exposure.rows >= rows and (setup.trigger == "given" or not is_air(gas))
        ]
        examples += whole
        if not whole and labels_in(recording, setup):
            if scanned.faulty:
                cause = "a sensor fault"
            elif exposures:
                cause = f"less than the --window of {rows / setup.rate_hz:g} s after the onset"
            else:
                cause = f"no onset after {tuning.SETTLE_S:g} s of clean air"
            lost.setdefault(cause, []).append(recording.name)
    causes = [f"{len(names)} recording(s) with {cause}, such as {names[0]}" for cause, names in lost.items()]
    found = Counter(each.label for each in examples)
    absent = sorted({label for each in recordings for label in labels_in(each, setup)} - set(found))
    if absent or 2 * sum(map(len, lost.values())) > len(recordings):
        raise EnoseError(
            f"too few usable recordings{' of ' + ', '.join(absent) if absent else ''}: "
            f"{'; '.join(causes) or 'no onset follows those labels'}. Check --window, give the onset with "
            "--trigger SECONDS, or give --trigger none if the sensors already sit in the odour."
        )
    notes += [f"Left out: {cause}." for cause in causes]
    return examples


def control_of(examples: Sequence[Example]) -> Control | None:
    if not examples:
        return None
    _, labels = np.unique([each.label for each in examples], return_inverse=True)
    baselines = np.array([each.exposure.baseline for each in examples])
    return baseline_control(baselines, labels, _example_folds(examples, labels))


def _example_folds(examples: Sequence[Example], labels: Ints) -> Folds:
    return recording_folds([each.recording for each in examples], labels)


def _least_steps(signals: Sequence[Ints]) -> Floats:
    """The least change that each channel's signal makes, in about fifty of the recordings."""
    some = np.concatenate(signals[:: len(signals) // 50 + 1])
    return np.array([np.diff(np.unique(channel)).min(initial=_COARSEST_STEP) for channel in some.T], float)


def _health(setup: Setup, inputs: Inputs, examples: Sequence[Example], rows: int) -> Health:
    spans = [
        each.feed.codes[each.exposure.onset : each.exposure.onset + rows + 1, inputs.used]
        for each in examples
    ]
    lively = np.min([np.ptp(span.astype(int), axis=0) for span in spans], axis=0) >= tuning.LIVELY_CODES
    moves = [np.abs(each.exposure.cut(rows)[-1] - each.exposure.baseline).sum() for each in examples]
    return Health(lively=(lively & (setup.board is not None)).tolist(), least_move=int(min(moves)) // 2)


def _typical(examples: Sequence[Example], labels: Ints, rows: int) -> tuple[tuple[int, ...], ...]:
    air = np.array([each.feed.codes[0] for each in examples], float)
    moved = np.array([each.feed.codes[each.exposure.onset + rows] for each in examples]) - air
    centre = np.median(air, axis=0)
    codes = [centre, *(centre + np.median(moved[labels == k], axis=0) for k in range(labels.max() + 1))]
    return tuple(map(tuple, np.rint(codes).astype(int).tolist()))
