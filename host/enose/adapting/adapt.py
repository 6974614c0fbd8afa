"""Refit each window of a model to a few examples, and say what can be measured from so few."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from threadpoolctl import threadpool_limits

from enose.adapting import amounts, examples, tuning
from enose.adapting.refitting import refit
from enose.base.arrays import Floats
from enose.base.errors import EnoseError
from enose.base.progress import Progress, one_step, silent
from enose.model import Model
from enose.model.folder import AnyWindow
from enose.model.image import Lane
from enose.model.measured import Adaptation
from enose.model.memory import Memory, Sample
from enose.pipeline.health import Faults
from enose.pipeline.logarithm import POWER_BITS
from enose.pipeline.outcome import Feed
from enose.pipeline.unit import Unit
from enose.prediction.feeds import as_fed, read_for
from enose.prediction.lessons import taught_unit, with_lessons
from enose.recordings import ReadOptions
from enose.recordings.channels import listed
from enose.recordings.data import Dataset
from enose.recordings.files import Data
from enose.recordings.options import DEFAULTS

MOST_EXAMPLES = 2000
# Older rounds than these give way.
_ROUNDS_KEPT = 32


def adapt(
    model: Model,
    data: Data,
    options: ReadOptions = DEFAULTS,
    progress: Progress = silent,
    *,
    units: str | None = None,
    onset_s: float | None = None,
) -> Model:
    """Read labelled examples, as `predict` reads its data. `training.adaptations[-1]` says what was measured."""
    model.require_teaching()
    lessons = with_lessons(model, *read_for(model, data, options, progress, units, onset_s))
    with one_step(progress, "Adapting"):
        return _to_lessons(model, lessons)


def adapt_to_data(model: Model, data: Dataset) -> Model:
    """The same, for recordings or a table that have been read."""
    model.require_teaching()
    return _to_lessons(model, with_lessons(model, *as_fed(model, data)))


def adapt_to_unit(model: Model, unit: Unit) -> Model:
    """To what a device that runs this model has been taught."""
    model.require_teaching()
    memory = Memory.model_validate_json(model.memory_json)
    samples = examples.from_unit(model, memory, unit)
    if not any(sample.labels for sample in samples):
        raise EnoseError("the device holds no taught example. Give it one of each gas with `enose teach`.")
    corrections: list[dict[int, Floats]] = [{} for _ in model.lanes]
    for (window, label), correction in unit.corrections.items():
        corrections[window][label] = np.full(len(model.lanes[window].classifier.stages), correction)
    return _adapted(
        model,
        memory,
        samples,
        corrections,
        tuning.WORKED_BACK_SHRINKAGE,
        right_before=None,
        error_before=None,
    )


def _to_lessons(model: Model, lessons: Sequence[Feed]) -> Model:
    if (count := sum(len(feed.lessons) for feed in lessons)) > MOST_EXAMPLES:
        raise EnoseError(
            f"{count:,} examples are over adapt's limit of {MOST_EXAMPLES:,}. Train on them instead."
        )
    taught_unit(model, lessons)
    memory = Memory.model_validate_json(model.memory_json)
    seen = examples.from_feeds(model, lessons)
    samples = [
        examples.new_to(remembered, sample) for remembered, sample in zip(memory.windows, seen, strict=True)
    ]
    if not any(sample.labels for sample in samples):
        raise EnoseError(
            f"{lessons[0].name}: holds no whole example that the model has not been adapted to already. Give new ones."
        )
    errors = [amounts.errors_of(lane, sample) for lane, sample in zip(model.lanes, samples, strict=True)]
    corrections = [{label: np.median(own, axis=1) for label, own in each.items()} for each in errors]
    ratios = [2 ** (-error / (1 << POWER_BITS)) for own in errors[0].values() for error in own[-1]]
    error_before = float(np.median(np.abs(np.subtract(ratios, 1)))) if ratios else None
    right_before = _named_rightly(model, samples[0])
    adapted = _adapted(
        model, memory, samples, corrections, tuning.ADAPTING_SHRINKAGE, right_before, error_before
    )
    return _with_own_air(adapted, lessons)


def _named_rightly(model: Model, sample: Sample) -> int:
    outcomes = model.heads.outcomes(np.array(sample.columns)) if sample.labels else []
    return sum(each.known and each.best == label for each, label in zip(outcomes, sample.labels, strict=True))


def _adapted(
    model: Model,
    memory: Memory,
    samples: Sequence[Sample],
    corrections: Sequence[amounts.Corrections],
    shrinkage: float,
    right_before: int | None,
    error_before: float | None,
) -> Model:
    memories, lanes, rights = list(memory.windows), model.lanes, []
    classes = (*model.classes, "air")
    for k, (lane, sample) in enumerate(zip(model.lanes, samples, strict=True)):
        if not sample.labels:
            continue
        old = lane.classifier
        memories[k] = memories[k].model_copy(update={"rounds": (*memories[k].rounds, sample)[-_ROUNDS_KEPT:]})
        with threadpool_limits(1):
            new = refit(
                _window_of(model, k),
                old,
                memories[k],
                classes[: old.classes],
                shrinkage,
                roomy=model.board is None,
            )
        assert old.space is not None
        measured, amounts_json = amounts.refit(lane, memories[k], corrections[k])
        heads = {
            "space": new.space.model_copy(update=old.space.model_dump(include={"capacity", "doubt_limit"})),
            "amounts": measured,
        }
        lanes[k] = Lane(lane.window, new.classifier.model_copy(update=heads), new.booster_json, amounts_json)
        rights.append(new.right)
    labels = next(sample.labels for sample in samples if sample.labels)
    counts = np.bincount(labels, minlength=len(model.classes))
    adaptation = Adaptation(
        examples=counts.tolist(),
        right_before=right_before,
        tried=len(rights[0]),
        right_after=int(rights[0].sum()),
        error_before=error_before,
    )
    untaught = [name for name, count in zip(model.classes, counts, strict=True) if not count]
    notes = [f"No example of {listed(untaught)} was given, so that may still be wrong."] if untaught else []
    training = model.training.model_copy(
        update={
            "adaptations": (*model.training.adaptations, adaptation),
            "validation": None,
            "trials": (),
            "notes": tuple(notes),
        }
    )
    memory_json = Memory(windows=tuple(memories)).model_dump_json().encode()
    return replace(model.with_lanes(lanes), training=training, memory_json=memory_json)


def _window_of(model: Model, number: int) -> AnyWindow:
    return model.readings.window if number and model.readings else model.window


def _with_own_air(model: Model, lessons: Sequence[Feed]) -> Model:
    """A new unit's clean air becomes that which the examples began in."""
    if model.readings is None:
        return model
    window, binding, airs = model.readings.window, model.binding, []
    for feed in lessons:
        faults = Faults(binding, feed.channels(binding.inputs), window.healthy_rows)
        airs += window.glance(feed, binding, faults).levels[:1].tolist()
    if not airs:
        return model
    gate = window.gate.model_copy(update={"air": tuple(np.median(airs, axis=0).round().astype(int).tolist())})
    return replace(
        model, readings=model.readings.model_copy(update={"window": window.model_copy(update={"gate": gate})})
    )
