"""Fit one window's classifier again, to its training sample and to copies of that moved to the new examples."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from enose.adapting import tuning
from enose.adapting.mixing import Mixer
from enose.base.arrays import Flags, Ints
from enose.model.folder import AnyWindow
from enose.model.memory import Sample, WindowMemory
from enose.pipeline.integer import LARGEST
from enose.pipeline.settings import Category, Classifier, Row, Space
from enose.training.holdout.folds import in_blocks, shuffled
from enose.training.learner import learn_choice
from enose.training.linear import Fitter, Method
from enose.training.problem import Problem, View, is_compressed
from enose.training.search import Choice
from enose.training.shapes import fit_unknown
from enose.training.space import fit_space
from enose.training.tuning import MOST_COUNTED


class Refitted(NamedTuple):
    """`right` has an entry for each of the latest examples that could be left out."""

    classifier: Classifier
    booster_json: bytes
    space: Space
    right: Flags


def refit(
    window: AnyWindow,
    old: Classifier,
    memory: WindowMemory,
    classes: tuple[str, ...],
    shrinkage: float,
    roomy: bool,
) -> Refitted:
    """The latest of the memory's rounds is the new one. Unless it is `roomy`, the weights get no wider."""
    probes, rise = _probes_and_rise(old)
    by_shape, in_logarithms = old.stages[-1].unknown.by_shape, bool(memory.knee) or is_compressed(window)
    mixer = Mixer(memory, probes[-1], by_shape, in_logarithms)
    columns, labels, present = mixer.mixed()
    method = Method(1, shrinkage)
    view = View(
        window=window,
        columns=columns,
        unchanged=columns[:1],
        stage_rows=tuple(stage.rows for stage in old.stages),
        stage_columns=tuple(stage.columns for stage in old.stages),
        probes=probes,
        rise=rise,
        by_shape=by_shape,
        strength_margin=memory.strength_margin and memory.strength_margin**tuning.STRENGTH_MARGINS,
        leeway=np.array(memory.leeway) if memory.leeway else None,
        knee=memory.knee,
    )
    projection = old.stages[-1].projection
    widest = Choice(view, method, 2 if roomy or (projection and projection.weight_bytes == 2) else 1)
    # The copies are no new evidence, so this leaves no room for trees that would learn them by heart.
    problem = _problem(labels, classes, widest.flash_bytes(classes))
    learnt = learn_choice(problem, Choice(view, method))
    right = _left_out(mixer, memory.rounds[-1], len(classes), method)
    # The counts are of the sensors as they are now. So only a response like that is close, or is answered early.
    now = replace(view, columns=columns[:, present], unchanged=columns[:1, present])
    space = fit_space(now, labels[present], len(classes)).model_copy(update={"adapted": True})
    widening = _widening(memory.rounds[-1], len(classes), mixer)
    classifier = _widened(_counted(learnt.classifier, right), widening)
    if len(right):
        classifier = _early_only_for(_problem(labels[present], classes, math.inf), now, classifier)
    return Refitted(classifier, learnt.booster_json, space, right)


def _problem(labels: Ints, classes: tuple[str, ...], flash_bytes: float) -> Problem:
    folds = shuffled(0, labels, tuning.ADAPTING_FOLDS, np.arange(len(labels)))
    return Problem(labels, classes, folds, flash_bytes, math.inf, seed=0)


def _early_only_for(problem: Problem, view: View, classifier: Classifier) -> Classifier:
    """An early stage cannot make a name vague, so it is given no more room than these columns need."""
    *early, last = classifier.stages
    refitted = (
        stage.model_copy(update={"unknown": fit_unknown(problem, view, k, problem.labels)[0]})
        for k, stage in enumerate(early)
    )
    return classifier.model_copy(update={"stages": (*refitted, last)})


def _probes_and_rise(classifier: Classifier) -> tuple[tuple[Row, ...], Row]:
    """Each stage's own probes, and those of the first that the last one reads too."""
    *earlier, last = (stage.unknown.probes for stage in classifier.stages)
    rise = tuple(probe for probe in last if earlier and probe in earlier[0])
    return (*earlier, last[: len(last) - len(rise)]), rise


def _left_out(mixer: Mixer, latest: Sample, classes: int, method: Method) -> Flags:
    """Whether each example is named rightly without itself, for those whose class has another."""
    columns, labels = np.array(latest.columns), np.array(latest.labels)
    tried, right = np.bincount(labels)[labels] > 1, np.zeros(len(labels), bool)
    for _, test in in_blocks(labels):
        if (test := test & tried).any():
            mixed, mixed_labels, _ = mixer.mixed(without=test)
            scores = Fitter(mixed, mixed_labels, classes).fit(method)
            right[test] = scores.margins(columns[test]).argmax(axis=1) == labels[test]
    counted: Flags = right[tried]
    return counted


def _counted(classifier: Classifier, right: Flags) -> Classifier:
    """Only the examples that were left out say how often it is right now. They are too few to divide up."""
    total = min(len(right), MOST_COUNTED)
    counts = {"right": int(right[:total].sum()), "total": total}
    stages = [
        stage.model_copy(
            update={"categories": (Category(least_gap=stage.categories[0].least_gap, **counts),)}
        )
        for stage in classifier.stages
    ]
    return classifier.model_copy(update={"stages": tuple(stages)})


def _widening(latest: Sample, classes: int, mixer: Mixer) -> float:
    """The mean of a few examples is off their class's centre, and drift that is uneven is also unsteady."""
    fewest = max(int(np.bincount(latest.labels, minlength=classes).min()), 1)
    return (1 + 1 / fewest) * mixer.unevenness


def _widened(classifier: Classifier, factor: float) -> Classifier:
    stages = []
    for stage in classifier.stages:
        limit = min(round(stage.unknown.limit * factor), LARGEST - 1)
        stages.append(stage.model_copy(update={"unknown": stage.unknown.model_copy(update={"limit": limit})}))
    return classifier.model_copy(update={"stages": tuple(stages)})
