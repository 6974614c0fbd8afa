"""Folds, and the ways to deal examples into them."""

import warnings
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from enose.base.arrays import Flags, Ints
from enose.recordings.channels import listed
from enose.training.holdout import tuning
from enose.training.holdout.groupings import (
    GIVEN,
    numbered,
)
from enose.training.holdout.points import each_class
from enose.training.tuning import FOLDS

UNHELD_GROUPS = "Groups could not be held out: a class lies all in one, or some examples have none."
FEWEST_IN_FOLD = 2
TIME_BLOCKS, _SHUFFLED = "time blocks", "shuffled rows"


@dataclass(frozen=True, eq=False)
class Folds:
    """`numbers` gives each example's fold, and `originals` the example that it is a copy of, if any are.

    Examples with one of `units` are copies or of one sitting, and so say little more than one does.
    `unheld` has each grouping that could not be held out for every class, with the examples of those classes.
    """

    scheme: str
    numbers: Ints
    originals: Ints | None = None
    units: Ints | None = None
    unheld: tuple[tuple[str, Ints], ...] = ()

    def __iter__(self) -> Iterator[tuple[Flags, Flags]]:
        """Training and held-out masks, the latest fold first."""
        for number in np.unique(self.numbers)[::-1]:
            yield self.numbers != number, self.numbers == number

    @property
    def shuffled(self) -> bool:
        return self.scheme == _SHUFFLED

    @property
    def grouped(self) -> bool:
        return self.scheme not in (_SHUFFLED, TIME_BLOCKS)

    @property
    def tried_groups(self) -> bool:
        """Whether the user's groups were held out, or `notes` says for which classes they were not."""
        return GIVEN in (self.scheme, *(name for name, _ in self.unheld))

    def of(self, rows: Ints | Flags) -> "Folds":
        return Folds(self.scheme, self.numbers[rows])

    def distinct(self, rows: Flags) -> int:
        """How many independent examples these are."""
        return int(rows.sum()) if self.units is None else len(np.unique(self.units[rows]))

    def notes(self, labels: Sequence[str]) -> list[str]:
        """What was kept together and what could not be, given each example's label."""
        notes, told = [], set[str]()
        for name, examples in self.unheld:
            classes = sorted({labels[k] for k in examples} - told)
            told.update(classes)
            if classes:
                notes.append(
                    f"Whole {name} could not be held out for {listed(classes)}, whose examples are all or nearly "
                    "all in one. Expect less than the figure here in another, or record in more."
                )
        if self.originals is None:
            return notes
        if parted := np.count_nonzero(self.numbers != self.numbers[self.originals]):
            notes.append(
                f"{parted} example(s) overlap or nearly copy one in another fold, which flatters the accuracy. "
                "Record each class in several separate runs, and give copies their original's group."
            )
        elif copies := len(labels) - len(np.unique(self.originals)):
            notes.append(f"{copies} example(s) overlap or nearly copy another, and are held out with it.")
        return notes


def in_blocks(labels: Ints, count: int = FOLDS, units: Ints | None = None) -> Folds:
    """Each class's examples, in their order, cut into equal runs. A unit goes whole to where its middle falls."""
    members = np.arange(len(labels)) if units is None else numbered(units.tolist())
    _, firsts, sizes = np.unique(members, return_index=True, return_counts=True)
    numbers = np.zeros(len(firsts), np.int64)
    for each in each_class(labels[firsts]):
        half_places = 2 * np.cumsum(sizes[each]) - sizes[each]
        numbers[each] = half_places * count // (2 * sizes[each].sum())
    return Folds(TIME_BLOCKS, numbers[members])


def shuffled(seed: int, labels: Ints, count: int, units: Ints) -> Folds:
    order = np.random.default_rng(seed).permutation(len(labels))
    return Folds(_SHUFFLED, in_blocks(labels[order], count, units[order]).numbers[np.argsort(order)])


def deal(labels: Ints, units: Ints, count: int, seed: int | None = None) -> Ints:
    """Each example's fold: no unit is divided, and every class is spread evenly. Few units give fewer folds."""
    from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold  # slow to load

    count = min(count, len(np.unique(units)), np.bincount(labels).max())
    numbers = np.zeros(len(labels), np.int64)
    if count < 2:
        return numbers
    shuffling = {"shuffle": seed is not None, "random_state": seed}
    if len(np.unique(units)) == len(units):
        splits = StratifiedKFold(count, **shuffling).split(labels, labels)
    else:
        splits = StratifiedGroupKFold(count, **shuffling).split(labels, labels, units)
    with warnings.catch_warnings(action="ignore"):  # a rare class may miss some folds
        for number, (_, test) in enumerate(splits):
            numbers[test] = number
    return numbers


def by_group(labels: Ints, groups: Sequence[Hashable]) -> Folds | None:
    """Whole groups. None if an example has no group, or a class is all in one fold."""
    if None in groups:
        return None
    numbers = deal(labels, numbered(groups), FOLDS)
    return Folds(GIVEN, numbers) if spread_over(labels, numbers, given=True).all() else None


def spread_over(labels: Ints, groups: Ints, given: bool) -> Flags:
    """For each example, whether enough of its class is left to learn from, whichever group is held out."""
    spread = np.zeros(len(labels), bool)
    for members in each_class(labels):
        left = len(members) - np.bincount(groups[members]).max()
        spread[members] = left >= (
            1 if given else max(FEWEST_IN_FOLD, tuning.LEAST_LEFT_SHARE * len(members))
        )
    return spread
