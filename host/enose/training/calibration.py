"""The stopping rule and the Venn counts, from answers to examples that were left out."""

import math
from collections.abc import Iterator, Sequence
from itertools import chain, repeat

import numpy as np

from enose.base.arrays import Flags, Floats, Ints
from enose.pipeline import venn
from enose.pipeline.integer import LARGEST
from enose.pipeline.settings import Category, Classifier, Stage
from enose.training import tuning


def calibrate(
    stages: Sequence[Stage],
    shift: int,
    margins: Sequence[Floats],
    distances: Sequence[Ints],
    labels: Ints,
    most_wrong: float,
) -> Classifier:
    """`stages` with their categories, each counted on the examples that the stopping rule sends to it."""
    scores = [np.rint(np.ldexp(each, shift)).astype(np.int64) for each in margins]
    right_at_end = venn.rank(scores[-1])[0] == labels
    waiting, edges = np.ones(len(labels), bool), []
    for stage, score, far in zip(stages, scores, distances, strict=True):
        best, gap = venn.rank(score)
        offered = waiting & (far <= stage.unknown.limit)
        if stage is stages[-1]:
            # A close call is unlike the examples if none of them was one.
            least = min(int(gap.min()), round(tuning.CLOSE_CALL_ODDS * 2.0**shift))
            if most_wrong < 1:
                sure = _least_sure_gap(gap[offered], (best != labels)[offered], most_wrong, shift)
                # Few examples give modest odds, even to classes that none of them confuses.
                floor = round(tuning.LEAST_READING_ODDS * 2.0**shift)
                clear_of_errors = int(gap[best != labels].max(initial=0)) + floor
                least = max(min(sure, clear_of_errors), floor)
            edges.append([least, *_split(gap[offered & (gap >= least)])])
        else:
            cost = right_at_end.astype(int) - (best == labels)
            edges.append(
                [_least_gap(gap[offered], cost[offered], len(labels), round(tuning.EARLY_ODDS * 2.0**shift))]
            )
            waiting &= ~(offered & (gap >= edges[-1][0]))

    uncounted = _with_counts(stages, shift, edges, repeat((0, 0)))
    decisions = venn.decide(uncounted, scores, distances)
    right = decisions.best == labels
    counts = (_count(right[decisions.category == k]) for k in range(sum(map(len, edges))))
    # An unknown answer is unlike the examples, so their counts say nothing of it: its interval is 0 to 1.
    return _with_counts(stages, shift, edges, chain(counts, [(0, 0)]))


def _with_counts(
    stages: Sequence[Stage], shift: int, edges: list[list[int]], counts: Iterator[tuple[int, int]]
) -> Classifier:
    """`edges` has each stage's least gaps. `counts` are for those categories in turn, and then for unknown."""

    def category(least_gap: int) -> Category:
        right, total = next(counts)
        return Category(least_gap=least_gap, right=right, total=total)

    tables = [tuple(map(category, each)) for each in edges]
    done = (
        stage.model_copy(update={"categories": table}) for stage, table in zip(stages, tables, strict=True)
    )
    return Classifier(shift=shift, stages=tuple(done), unknown_category=category(0))


def _count(right: Flags) -> tuple[int, int]:
    total = min(len(right), tuning.MOST_COUNTED)
    return int(right.sum()) * total // max(len(right), 1), total


def _between(gaps: Ints) -> Ints:
    """Places to cut that no example sits on, since rounding moves the final trees' gaps a little."""
    values = np.unique(gaps)
    return (values[:-1] + values[1:] + 1) // 2


def _least_gap(gaps: Ints, costs: Ints, examples: int, floor: int) -> int:
    """The least gap from which answering early costs little enough."""
    order = np.argsort(gaps)
    cuts = np.append(floor, _between(gaps)[_between(gaps) > floor])
    costs_from = np.append(costs[order][::-1].cumsum()[::-1], 0)
    costs_above = costs_from[np.searchsorted(gaps[order], cuts)]
    affordable = cuts[costs_above <= tuning.EARLY_COST * examples]
    return int(affordable[0]) if len(affordable) else LARGEST


def _least_sure_gap(gaps: Ints, wrong: Flags, most_wrong: float, shift: int) -> int:
    """The least gap from which at most that share of the answers is wrong.

    Where the examples are too few to show it, the model's own odds must say so too, and by as many times over as it is
    wrong too often in all.
    """
    order = np.argsort(gaps)
    too_often = max(wrong.sum() / max(len(wrong), 1) / most_wrong, 1)
    own_odds = round(math.log((1 / most_wrong - 1) * too_often) * 2.0**shift)
    cuts = np.sort([0, own_odds, *_between(gaps)])
    below = np.searchsorted(gaps[order], cuts)
    wrong_above = np.append(wrong[order][::-1].cumsum()[::-1], 0)[below]
    unseen = np.where(cuts < own_odds, tuning.UNSEEN_ERRORS, 0)
    sure = cuts[wrong_above + unseen <= most_wrong * (len(gaps) - below)]
    return int(sure[0]) if len(sure) else LARGEST


def _split(gaps: Ints) -> list[int]:
    """The least gaps of the last stage's categories, after its first."""
    count = min(max(len(gaps) // tuning.EXAMPLES_PER_CATEGORY, 2), tuning.MOST_CATEGORIES)
    cuts, least = _between(gaps), max(tuning.FEWEST_IN_CATEGORY, len(gaps) // tuning.CATEGORY_ONE_IN)
    below = np.searchsorted(np.sort(gaps), cuts)
    chosen, taken = [], 0
    for wanted in len(gaps) * (np.arange(1, count) / count) ** tuning.CATEGORY_SKEW:
        allowed = np.flatnonzero((below >= taken + least) & (below <= len(gaps) - least))
        if len(allowed):
            nearest = allowed[np.abs(below[allowed] - wanted).argmin()]
            chosen.append(int(cuts[nearest]))
            taken = below[nearest]
    return chosen
