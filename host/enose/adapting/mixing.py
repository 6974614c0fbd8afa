"""What an adapted model is fitted to: its training sample, and copies of that moved to the new examples."""

import math
from typing import NamedTuple

import numpy as np

from enose.adapting import tuning
from enose.adapting.doubting import Doubts
from enose.base.arrays import Flags, Floats, Ints
from enose.base.classes import off_class_mean
from enose.model.memory import WindowMemory
from enose.pipeline.integer import saturate
from enose.pipeline.settings import Row


class Mixed(NamedTuple):
    """`columns[variant, row, column]`. Variant 0 is moved as the examples were, and 1 only loosely so.

    The `present` rows show each class as it was last seen.
    """

    columns: Ints
    labels: Ints
    present: Flags


class Mixer:
    """An example's shift is how far it is from the training examples most like it in strength.

    `unevenness` is the most that a round's shifts vary, over what a class did in training. A change of gains gives 1.
    """

    def __init__(self, memory: WindowMemory, probes: Row, by_shape: bool, in_logarithms: bool) -> None:
        self._columns, self._labels = np.array(memory.trained.columns), np.array(memory.trained.labels)
        self._exponents, self._by_shape = np.array(memory.trained.exponents), by_shape
        self._rounds, self._in_logarithms = memory.rounds, in_logarithms
        self._shifts = [
            np.array([self._shift(*each) for each in zip(r.columns, r.labels, r.exponents, strict=True)])
            for r in memory.rounds
        ]
        self.unevenness = self._unevenness(probes)
        self._doubts = Doubts(self._columns, self._labels, self._shifts)

    def mixed(self, without: Flags | None = None) -> Mixed:
        """The latest round weighs as much as all the earlier ones. `without` leaves some of its examples out."""
        rng = np.random.default_rng(0)
        rows, moves, labels = [self._columns], [np.zeros(self._columns.shape)], [self._labels]
        ages = [np.full(len(self._labels), len(self._rounds))]
        for age, (sample, shifts) in enumerate(reversed(list(zip(self._rounds, self._shifts, strict=True)))):
            weight = tuning.NEW_OVER_OLD / (len(self._rounds) - 1 if age else 1)
            kept = ~without if without is not None and not age else np.ones(len(shifts), bool)
            shifted = np.array(sample.labels)[kept]
            steadied = self._steadied(shifts[kept], shifted)
            # In logarithms a gain moves every class alike, so one with no example moves as the others have.
            for label in np.unique(self._labels if self._in_logarithms else shifted):
                own = steadied[shifted == label] if label in shifted else steadied.mean(axis=0, keepdims=True)
                trained = self._columns[self._labels == label]
                count = max(round(weight * len(self._labels) / (self._labels.max() + 1)), len(own))
                rows.append(trained[np.resize(rng.permutation(len(trained)), count)])
                moves.append(own[np.arange(count) % len(own)] * self._scale(rows[-1], trained))
                labels.append(np.full(count, label))
                ages.append(np.full(count, age))
        every_move, every_label = np.vstack(moves), np.concatenate(labels)
        loosened = self._doubts.loosened(every_move, every_label, rng)
        variants = np.vstack(rows) + np.stack([every_move, loosened])
        present = _youngest_of_class(np.concatenate(ages), every_label)
        return Mixed(saturate(np.rint(variants).astype(np.int64)), every_label, present)

    def _steadied(self, shifts: Floats, labels: Ints) -> Floats:
        """Where the classes have moved alike, how one example differs from the rest is partly its own noise."""
        if self._in_logarithms:
            shifts = self._doubts.without_glitches(shifts, labels)
        common = shifts.mean(axis=0)
        steadied: Floats = shifts - tuning.MOST_POOLED / self.unevenness * (shifts - common)
        return steadied

    def _unevenness(self, probes: Row) -> float:
        offsets = off_class_mean(self._columns[:, probes], self._labels)
        within = offsets.T @ offsets / len(offsets) + np.eye(len(probes))
        between = [np.atleast_2d(np.cov(each[:, probes].T)) for each in self._shifts if len(each) > 1]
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


def _youngest_of_class(ages: Ints, labels: Ints) -> Flags:
    least = np.full(labels.max() + 1, ages.max())
    np.minimum.at(least, labels, ages)
    youngest: Flags = ages == least[labels]
    return youngest
