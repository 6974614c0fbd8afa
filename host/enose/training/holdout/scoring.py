"""Score a model's answers against the labels of recordings that it has not seen."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np

from enose.base.arrays import Flags, Ints
from enose.model import Model
from enose.model.answer import UNKNOWN
from enose.model.measured import Control, HeldOut, ReadingCounts, Validation
from enose.pipeline.outcome import UNKNOWN as UNKNOWN_CLASS
from enose.pipeline.outcome import Feed, Traced
from enose.pipeline.teaching import as_counted, count
from enose.pipeline.timeline import Run
from enose.pipeline.unit import Unit
from enose.recordings import AIR, Recording
from enose.training.holdout import amounts, tuning
from enose.training.holdout.fits import fit_folds, held_out_margins
from enose.training.holdout.folds import Folds
from enose.training.labelling import clean_rows, is_air, label_at, spells
from enose.training.linear import Method
from enose.training.tuning import FOUND_S


def score_feeds(model: Model, recordings: Sequence[Recording], feeds: Sequence[Feed]) -> Validation:
    """`recordings` are at the model's rate. A model with no onsets is scored on its readings."""
    pairs = list(zip(recordings, model.runs(feeds), strict=True))
    measured = tuple(
        each for pair in pairs if model.decimals is not None for each in amounts.of_run(model, *pair)
    )
    if model.trigger == "none":
        readings = [each for recording, run in pairs for each in _some_readings(model, recording, run)]
        return Validation(scheme="", answers=tuple(readings), amounts=measured)
    answers, air_rows, false_alarms, counts = [], 0, 0, ReadingCounts()
    for recording, run in pairs:
        given = [each for each in run.answers if each.outcome.best is not None]
        answers += _answers(model, recording, given)
        counts += _reading_counts(model, recording, run)
        if model.trigger == "auto":
            clean = clean_rows(recording, model.rate_hz)
            air_rows += int(clean.sum())
            false_alarms += sum(bool(clean[each.outcome.at]) for each in given)
    air_hours = air_rows / model.rate_hz / 3600
    return Validation(
        scheme="",
        answers=tuple(answers),
        air_hours=air_hours,
        false_alarms=false_alarms,
        readings=counts,
        amounts=measured,
    )


def _answers(model: Model, recording: Recording, given: Sequence[Traced]) -> list[HeldOut]:
    """A labelled stream is scored at each change from air to a gas."""
    if recording.row_labels is not None:
        soon, answers = round(FOUND_S * model.rate_hz), []
        for spell in spells(recording):
            if spell.fresh and spell.start + soon <= len(recording.values):
                timely = [each for each in given if 0 <= (each.outcome.onset or 0) - spell.start <= soon]
                answers.append(held_out(model, spell.label, timely[0] if timely else None))
        return answers
    if model.trigger == "auto" and is_air(recording.label):
        return []
    expected = max(len(recording.onsets_s), 1) if model.trigger == "given" else 1
    padded = [*given, *[None] * expected][:expected]
    return [held_out(model, recording.label or "", each) for each in padded]


def _reading_counts(model: Model, recording: Recording, run: Run) -> ReadingCounts:
    counts = Counter[str]()
    for truth, spell in groupby(run.readings, lambda reading: label_at(recording, reading.at)):
        if not is_air(truth):
            label = model.describe_reading("", max(spell, key=lambda reading: reading.excess)).label
            counts[
                "right" if label == truth else "unnamed" if label in (UNKNOWN, AIR, None) else "misnamed"
            ] += 1
    return ReadingCounts(**counts)


def _some_readings(model: Model, recording: Recording, run: Run) -> list[HeldOut]:
    """Evenly spaced, as many for a long spell as for a short one, since neighbours say much the same."""
    named = [reading for reading in run.readings if reading.best is not None]
    if not named:
        return [HeldOut(truth=label_at(recording, 0))]
    scored = []
    for truth, spell in groupby(named, lambda reading: label_at(recording, reading.at)):
        readings = list(spell)
        some = min(len(readings), tuning.SCORED_READINGS)
        for k in range(some):
            reading = model.describe_reading("", readings[(2 * k + 1) * len(readings) // (2 * some)])
            lower, upper = round(reading.lower or 0, 5), round(reading.upper or 1, 5)
            scored.append(
                HeldOut(
                    truth=truth, best=reading.best, known=reading.label != UNKNOWN, lower=lower, upper=upper
                )
            )
    return scored


def held_out(model: Model, truth: str, traced: Traced | None) -> HeldOut:
    if traced is None:
        return HeldOut(truth=truth)
    answer = model.describe("", traced.outcome)
    return HeldOut(
        truth=truth,
        best=answer.best,
        known=traced.outcome.known,
        lower=round(answer.lower or 0, 5),
        upper=round(answer.upper or 1, 5),
        answered_s=None if answer.slow else answer.answered_s,
        by_stage=() if answer.slow else tuple(model.classes[best] for best in traced.by_stage),
    )


def baseline_control(baselines: Ints, labels: Ints, folds: Folds) -> Control:
    """If clean air tells the labels apart, the data cannot tell the gas from the time that it was recorded."""
    (fits,) = fit_folds(baselines[None], labels, int(labels.max()) + 1, folds, [Method(1, 0.01)])
    right = held_out_margins(fits, baselines[None], folds).argmax(axis=1) == labels
    accuracy, chance = float(right.mean()), float(np.bincount(labels).max() / len(labels))
    standard_error = (chance * (1 - chance) / len(labels)) ** 0.5
    margin = max(tuning.LEAK_ERRORS * standard_error, tuning.LEAK_SHARE * (1 - chance))
    return Control(accuracy=accuracy, chance=chance, leaks=accuracy > chance + margin)


@dataclass(frozen=True, eq=False)
class Answered:
    """A model, and what it said of each example: None where it found no onset."""

    model: Model
    truths: Sequence[str]
    traced: Sequence[Traced | None]

    def answers(self, taught: Ints | None = None, confirmed: Flags | None = None) -> list[HeldOut]:
        """With `taught`, the first `taught[k]` answers have been counted before answer k, if `confirmed`.

        That is the Venn paper's online mode, and all that teaching does to a model that keeps no examples.
        """
        unit, done, answers = Unit(), 0, []
        for k, (truth, traced) in enumerate(zip(self.truths, self.traced, strict=True)):
            for earlier in range(done, 0 if taught is None else taught[k]):
                if confirmed is None or confirmed[earlier]:
                    self._teach(unit, earlier)
                done = earlier + 1
            if traced is not None:
                traced = replace(traced, outcome=as_counted(unit, traced.outcome, forgets=False))
            answers.append(held_out(self.model, truth, traced))
        return answers

    def _teach(self, unit: Unit, example: int) -> None:
        traced = self.traced[example]
        if traced is not None and traced.outcome.best is not None:
            classes, truth = self.model.classes, self.truths[example]
            count(
                unit,
                traced.outcome,
                classes.index(truth) if truth in classes else UNKNOWN_CLASS,
                forgets=False,
            )
