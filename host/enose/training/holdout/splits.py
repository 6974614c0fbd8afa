"""The splits of the papers' experiments. A unit (a group, a recording, or the copies of one row) is never divided."""

from dataclasses import dataclass

import numpy as np

from enose.base.arrays import Ints
from enose.base.errors import EnoseError
from enose.training.holdout import tuning
from enose.training.holdout.folds import deal, in_blocks


@dataclass(frozen=True, eq=False)
class Split:
    """Indices of examples. Online, `taught[k]` of `test` have been given their labels before `test[k]` is asked."""

    train: Ints
    test: Ints
    taught: Ints | None = None


def each_fold(numbers: Ints) -> list[Split]:
    return [Split(np.flatnonzero(numbers != k), np.flatnonzero(numbers == k)) for k in np.unique(numbers)]


def cross_validation(labels: Ints, units: Ints, folds: int, runs: int, seed: int) -> list[Split]:
    splits = [split for run in range(runs) for split in each_fold(deal(labels, units, folds, seed + run))]
    if any(len(np.unique(labels[split.train])) < 2 for split in splits):
        raise EnoseError(
            f"--folds {folds}: with these groups, a fold leaves one class to train on. Give more folds."
        )
    return splits


def seventy_thirty(labels: Ints, units: Ints, repeats: int, seed: int) -> list[Split]:
    """Three tenths held out, as nearly as the units allow. Training keeps two or more of every class."""
    rng, splits = np.random.default_rng(seed), list[Split]()
    for _ in range(50 * repeats):
        numbers = deal(labels, units, 10, int(rng.integers(1 << 31)))
        folds = np.unique(numbers)
        held = np.isin(numbers, rng.choice(folds, max(round(0.3 * len(folds)), 1), replace=False))
        if np.bincount(labels[~held], minlength=labels.max() + 1).min() >= 2:
            splits.append(Split(np.flatnonzero(~held), np.flatnonzero(held)))
        if len(splits) == repeats:
            return splits
    raise EnoseError("no 70/30 split of these groups leaves every class in training. Record more groups.")


def blocks(labels: Ints, units: Ints) -> list[Split]:
    """Each class's examples, in their order, cut into five runs."""
    _, firsts, members = np.unique(units, return_index=True, return_inverse=True)
    return each_fold(in_blocks(labels).numbers[firsts[members]])


def inner_folds(labels: Ints, units: Ints, folds: int, seed: int) -> list[Split]:
    """For tuning: by unit, unless that would leave a fold's training without a class that examples would not."""
    for each in (units, np.arange(len(labels))):
        splits = each_fold(deal(labels, each, folds, seed))
        if all(len(np.unique(labels[split.train])) == len(np.unique(labels)) for split in splits):
            break
    return [split for split in splits if len(np.unique(labels[split.train])) > 1]


def for_calibration(labels: Ints, train: Ints, seed: int) -> tuple[Ints, Ints]:
    """Two thirds of each class to fit on, and the rest to count on."""
    rng = np.random.default_rng(seed)
    classes = [rng.permutation(train[labels[train] == label]) for label in np.unique(labels[train])]
    counting = np.sort(np.concatenate([rows[: (len(rows) + 1) // 3] for rows in classes]))
    return np.setdiff1d(train, counting), counting


def online(labels: Ints, units: Ints, seed: int) -> list[Split]:
    """Units arrive in a random order, and are taught once wholly answered. Each split is a spell between refits."""
    _, members, sizes = np.unique(units, return_inverse=True, return_counts=True)
    examples = np.split(np.argsort(members, kind="stable"), np.cumsum(sizes)[:-1])
    wanted, first, later = np.full(labels.max() + 1, tuning.ONLINE_FIRST_EXAMPLES), [], []
    for unit in np.random.default_rng(seed).permutation(len(sizes)):
        if (wanted[labels[examples[unit]]] > 0).any():
            wanted -= np.bincount(labels[examples[unit]], minlength=len(wanted))
            first.append(examples[unit])
        else:
            later.append(examples[unit])
    order = np.concatenate([*first, *later])
    edges = np.cumsum([sum(map(len, first)), *map(len, later)])
    splits, start = [], edges[0]
    while start < len(order):
        stop = edges[min(int(np.searchsorted(edges, start * tuning.ONLINE_GROWTH)), len(edges) - 1)]
        taught = edges[np.searchsorted(edges, np.arange(start, stop), side="right") - 1] - start
        splits.append(Split(np.sort(order[:start]), order[start:stop], taught))
        start = stop
    return splits
