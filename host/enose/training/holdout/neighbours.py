"""Rows or short files that were taken back to back, so that each is nearly the one before."""

from dataclasses import replace

import numpy as np

from enose.base.arrays import Floats, Ints
from enose.training.distances import squared_distances
from enose.training.holdout import tuning
from enose.training.holdout.folds import Folds, in_blocks, shuffled, spread_over
from enose.training.holdout.points import each_class, standardised
from enose.training.tuning import FOLDS


def sittings(starts: Floats, ends: Floats, labels: Ints) -> Ints | None:
    """A number for each unbroken run of a class's examples; None if examples do not go on from one another.

    `starts` and `ends` have each example's first and last values, which for a table's row are the same.
    """
    starts, ends = standardised(np.stack([starts, ends]))
    classes = each_class(labels)
    steps = [_steps(starts[members], ends[members]) for members in classes]
    every_step = np.concatenate(steps)
    if len(every_step) < tuning.FEWEST_STEPS or (step := np.median(every_step)) > tuning.ALIKE_STEP:
        return None
    jump = max(tuning.LEAST_JUMP, min(tuning.JUMP_STEPS * step, tuning.SURE_JUMP))
    numbers = np.zeros(len(labels), np.int64)
    for members, each in zip(classes, steps, strict=True):
        numbers[members] = numbers.max() + np.cumsum([True, *(each > jump)])
    return numbers if step <= tuning.NEIGHBOUR_STEP or _shuffling_flatters(starts, labels, numbers) else None


def _shuffling_flatters(points: Floats, labels: Ints, runs: Ints) -> bool:
    """Whether the nearest example names the class mostly for being next in time. Separate runs may be alike too."""
    chance = 1 / len(np.unique(labels))
    lead = _nearest_accuracy(points, labels, shuffled(0, labels, FOLDS, np.arange(len(labels)))) - chance
    for units, most_lost in ((None, tuning.LOST_IN_BLOCKS), (runs, tuning.LOST_IN_SITTINGS)):
        folds = in_blocks(labels, units=units)
        blocks = np.where(
            spread_over(labels, folds.numbers, given=False), folds.numbers, in_blocks(labels).numbers
        )
        if (
            _nearest_accuracy(points, labels, replace(folds, numbers=blocks)) - chance
            < (1 - most_lost) * lead
        ):
            return True
    return False


def _nearest_accuracy(points: Floats, labels: Ints, folds: Folds) -> float:
    """The mean over the classes, on an even sample of each."""
    asked, right = np.zeros(len(labels), bool), np.zeros(len(labels), bool)
    for members in each_class(labels):
        asked[members[:: len(labels) // tuning.MOST_COMPARED + 1]] = True
    for train, test in folds:
        if (rows := test & asked).any():
            nearest = squared_distances(points[rows], points[train]).argmin(axis=1)
            right[rows] = labels[train][nearest] == labels[rows]
    return float(np.mean([right[members][asked[members]].mean() for members in each_class(labels)]))


def _steps(starts: Floats, ends: Floats) -> Floats:
    """From each example to the next, as a share of the usual distance between any two."""
    usual = np.sqrt(starts.var(axis=0).sum() + ends.var(axis=0).sum())
    steps: Floats = np.linalg.norm(starts[1:] - ends[:-1], axis=1)
    return steps / usual if usual > 1e-9 else np.ones_like(steps)
