"""Fit one window's classifier again, to its training sample and to copies of that moved to the new examples."""

import math
from typing import NamedTuple

import numpy as np

from enose.adapting import tuning
from enose.base.arrays import Flags, Floats, Ints
from enose.model.folder import AnyWindow
from enose.model.memory import Sample, WindowMemory
from enose.pipeline.integer import LARGEST, saturate
from enose.pipeline.settings import Category, Classifier, Row, Space
from enose.training.holdout.folds import in_blocks, shuffled
from enose.training.learner import learn_choice
from enose.training.linear import Fitter, Method
from enose.training.problem import Problem, View
from enose.training.search import Choice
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
    mixer = _Mixer(memory, old.stages[-1].unknown.by_shape)
    columns, labels = mixer.mixed()
    method = Method(1, shrinkage)
    view = View(
        window=window,
        columns=columns[None],
        stage_rows=tuple(stage.rows for stage in old.stages),
        stage_columns=tuple(stage.columns for stage in old.stages),
        probes=tuple(stage.unknown.probes for stage in old.stages),
        by_shape=old.stages[-1].unknown.by_shape,
        strength_margin=memory.strength_margin,
        leeway=np.array(memory.leeway) if memory.leeway else None,
        knee=memory.knee,
    )
    projection = old.stages[-1].projection
    widest = Choice(view, method, 2 if roomy or (projection and projection.weight_bytes == 2) else 1)
    folds = shuffled(0, labels, tuning.ADAPTING_FOLDS, np.arange(len(labels)))
    # The copies are no new evidence, so this leaves no room for trees that would learn them by heart.
    problem = Problem(labels, classes, folds, widest.flash_bytes(classes), math.inf, seed=0)
    learnt = learn_choice(problem, Choice(view, method))
    right = _left_out(mixer, memory.rounds[-1], len(classes), method)
    # The copies cannot show how widely a class now varies, but drift that is uneven is also unsteady.
    widening = tuning.ADAPTED_WIDENING * math.sqrt(mixer.unevenness(view.probes[-1]))
    classifier = _widened(_counted(learnt.classifier, right), widening)
    return Refitted(classifier, learnt.booster_json, fit_space(view, labels, len(classes)), right)


class _Mixer:
    """`shifts` has, for each round, how far each example is from the training examples most like it in strength."""

    def __init__(self, memory: WindowMemory, by_shape: bool) -> None:
        self._columns, self._labels = np.array(memory.trained.columns), np.array(memory.trained.labels)
        self._exponents, self._by_shape = np.array(memory.trained.exponents), by_shape
        self._rounds = memory.rounds
        self.shifts = [
            np.array([self._shift(*each) for each in zip(r.columns, r.labels, r.exponents, strict=True)])
            for r in memory.rounds
        ]

    def mixed(self, without: Flags | None = None) -> tuple[Ints, Ints]:
        """The latest round weighs as much as all the earlier ones. `without` leaves some of its examples out."""
        rng, columns, labels = np.random.default_rng(0), [self._columns.astype(float)], [self._labels]
        for age, (sample, shifts) in enumerate(reversed(list(zip(self._rounds, self.shifts, strict=True)))):
            weight = tuning.NEW_OVER_OLD / (len(self._rounds) - 1 if age else 1)
            kept = np.flatnonzero(~without) if without is not None and not age else np.arange(len(shifts))
            for label in np.unique(np.array(sample.labels)[kept]):
                own, trained = (
                    kept[np.array(sample.labels)[kept] == label],
                    self._columns[self._labels == label],
                )
                count = max(round(weight * len(self._labels) / (self._labels.max() + 1)), len(own))
                rows = trained[np.resize(rng.permutation(len(trained)), count)]
                columns.append(rows + shifts[np.resize(own, count)] * self._scale(rows, trained))
                labels.append(np.full(count, label))
        return saturate(np.rint(np.vstack(columns)).astype(np.int64)), np.concatenate(labels)

    def unevenness(self, probes: Row) -> float:
        """The most that a round's shifts vary, over what a class did in training. A change of gains alone gives 1."""
        columns = self._columns[:, probes]
        means = {label: columns[self._labels == label].mean(axis=0) for label in np.unique(self._labels)}
        offsets = columns - [means[label] for label in self._labels]
        within = offsets.T @ offsets / len(offsets) + np.eye(len(probes))
        between = [np.atleast_2d(np.cov(each[:, probes].T)) for each in self.shifts if len(each) > 1]
        return max([1.0, *(float(np.trace(np.linalg.solve(within, each))) / len(probes) for each in between)])

    def _shift(self, columns: tuple[int, ...], label: int, exponent: int) -> Floats:
        trained, exponents = (each[self._labels == label] for each in (self._columns, self._exponents))
        if exponent and exponents.all():
            unlike = np.abs(exponents - exponent)
        else:
            unlike = np.abs(np.abs(trained).sum(axis=1) - np.abs(columns).sum())
        alike = trained[unlike.argsort(kind="stable")[: math.ceil(tuning.ALIKE_SHARE * len(trained))]]
        shift: Floats = (columns - alike.mean(axis=0)) / np.mean(self._scale(alike, trained))
        return shift

    def _scale(self, rows: Ints, trained: Ints) -> Floats | float:
        """Columns that are no logarithms shift in proportion to their strength."""
        if not self._by_shape:
            return 1.0
        scale: Floats = (np.abs(rows).sum(axis=1, keepdims=True) + 1) / (
            np.abs(trained).sum(axis=1).mean() + 1
        )
        return scale


def _left_out(mixer: _Mixer, latest: Sample, classes: int, method: Method) -> Flags:
    """Whether each example is named rightly without itself, for those whose class has another."""
    columns, labels = np.array(latest.columns), np.array(latest.labels)
    tried, right = np.bincount(labels)[labels] > 1, np.zeros(len(labels), bool)
    for _, test in in_blocks(labels):
        if (test := test & tried).any():
            mixed, mixed_labels = mixer.mixed(without=test)
            scores = Fitter(mixed[None], mixed_labels, classes).fit(method)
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


def _widened(classifier: Classifier, factor: float) -> Classifier:
    stages = []
    for stage in classifier.stages:
        limit = min(round(stage.unknown.limit * factor), LARGEST - 1)
        stages.append(stage.model_copy(update={"unknown": stage.unknown.model_copy(update={"limit": limit})}))
    return classifier.model_copy(update={"stages": tuple(stages)})
