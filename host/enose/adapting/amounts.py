"""Fit a window's amounts again so that they hold for a few examples, and widen the ranges for how few those are."""

import json
from collections.abc import Mapping

import numpy as np

from enose.adapting import tuning
from enose.base.arrays import Floats, Ints
from enose.model.image import Lane
from enose.model.memory import Sample, WindowMemory
from enose.pipeline.amounts import UNCORRECTED_SPREAD, Measuring, corrected_spread
from enose.pipeline.integer import INT16_MAX
from enose.pipeline.settings import Amounts, AmountStage, LinearMap
from enose.training.amounts import map_of
from enose.training.maps import MapInputs
from enose.training.ridge import Line, lines, trust_in

# For each class, what its amounts' exponents are off by at each stage.
Corrections = Mapping[int, Floats]


def errors_of(lane: Lane, sample: Sample) -> dict[int, Ints]:
    """For each class that has examples of a known amount: `errors[stage, example]`, the truth less the estimate."""
    labels, truths = np.array(sample.labels), np.array(sample.exponents)
    if lane.classifier.amounts is None or not truths.any():
        return {}
    measuring = Measuring(lane.classifier.amounts, lane.amounts_json)
    exponents, errors = measuring.exponents(np.array(sample.columns)), {}
    for label in np.unique(labels[truths > 0]).tolist():
        if (own := measuring.own_exponent(label)) is not None:
            rows = (labels == label) & (truths > 0)
            errors[label] = truths[rows] - exponents[:, rows, own]
    return errors


def refit(lane: Lane, memory: WindowMemory, corrections: Corrections) -> tuple[Amounts | None, bytes]:
    """A gas whose latest examples have amounts gets a new line, and loses the trees that corrected the old one.

    These are other sensors than were trained on, so where there are sturdy lines only those are kept.
    """
    amounts, latest = lane.classifier.amounts, memory.rounds[-1]
    if amounts is None:
        return None, b""
    measured = {label for label, exponent in zip(latest.labels, latest.exponents, strict=True) if exponent}
    anew = [
        k for k, each in enumerate(amounts.quantities) if each.label == each.gas and each.label in measured
    ]
    stages = []
    for number, stage in enumerate(amounts.stages):
        inputs, own = (
            MapInputs(stage.map.columns, stage.map.knee),
            _lines_of(stage.map)[amounts.first_sturdy :],
        )
        sizes = {label: abs(round(by_stage[number])) for label, by_stage in corrections.items()}
        spreads = []
        for k, (quantity, trained) in enumerate(zip(amounts.quantities, memory.spreads[number], strict=True)):
            if quantity.label not in corrections:
                spreads.append(max(stage.spreads[k], trained + UNCORRECTED_SPREAD))
                continue
            if k in anew:
                own[k] = _through_examples(inputs, memory, quantity.label)
            else:
                own[k] = own[k]._replace(at_centre=own[k].at_centre + corrections[quantity.label][number])
            # One gas's correction may be small by luck, so the others' count too. A new line makes up for half.
            usual = round(float(np.mean(list(sizes.values()))))
            spreads.append(min(corrected_spread(trained, usual >> (k in anew)), INT16_MAX))
        centre = inputs.of(np.array(latest.columns)).mean(axis=0)
        stages.append(AmountStage(map=map_of(inputs, own, centre), spreads=tuple(spreads)))
    treeless = list(range(amounts.count)) if amounts.first_sturdy else anew
    return amounts.model_copy(update={"stages": tuple(stages)}), _without_trees(lane.amounts_json, treeless)


def _lines_of(linear: LinearMap) -> list[Line]:
    weights = np.ldexp(np.array(linear.weights, float), -linear.product_shift - linear.shift)
    origin = np.zeros(linear.inputs)
    return [
        Line(own, origin, bias / 2**linear.shift) for own, bias in zip(weights.T, linear.biases, strict=True)
    ]


def _through_examples(inputs: MapInputs, memory: WindowMemory, label: int) -> Line:
    """The training sample shows how the columns grow with the amount, and each example how far they have moved."""
    values, exponents = _measured(inputs, memory.trained, label, memory.settled)
    examples, truths = _measured(inputs, memory.rounds[-1], label)
    slopes, intercepts = np.polyfit(exponents, values, 1)
    shifts = examples - (np.outer(truths, slopes) + intercepts)
    penalty = [tuning.ADAPTING_PENALTY]
    (first,) = lines(values, exponents, np.ones(len(values)), penalty)
    trust = trust_in((first.at(values) - exponents)[None])
    moved = values + shifts[np.arange(len(values)) % len(shifts)]
    weights = np.r_[trust, tuning.NEW_OVER_OLD * trust]
    (line,) = lines(np.vstack([values, moved]), np.tile(exponents, 2), weights, penalty)
    return line._replace(at_centre=line.at_centre + float(np.median(truths - line.at(examples))))


def _measured(
    inputs: MapInputs, sample: Sample, label: int, columns: tuple[tuple[int, ...], ...] | None = None
) -> tuple[Floats, Floats]:
    exponents = np.array(sample.exponents, float)
    rows = (np.array(sample.labels) == label) & (exponents > 0)
    return inputs.of(np.array(columns or sample.columns))[rows].astype(float), exponents[rows]


def _without_trees(booster_json: bytes, outputs: list[int]) -> bytes:
    document = json.loads(booster_json)
    model = document["learner"]["gradient_booster"]["model"]
    for tree, output in zip(model["trees"], model["tree_info"], strict=True):
        for node, left in enumerate(tree["left_children"]):
            if output in outputs and left == -1:
                tree["split_conditions"][node] = 0.0
    return json.dumps(document, separators=(",", ":")).encode()
