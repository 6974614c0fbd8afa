"""How far not to take a few examples' drift at its word."""

from collections.abc import Sequence

import numpy as np

from enose.adapting import tuning
from enose.base.arrays import Floats, Ints
from enose.base.classes import off_class_mean


class Doubts:
    """From the training sample, and each round's `shifts[example, column]`. More or less of a gas is no drift."""

    def __init__(self, columns: Ints, labels: Ints, shifts: Sequence[Floats]) -> None:
        offsets = off_class_mean(columns, labels)
        self._amount = np.linalg.svd(offsets, full_matrices=False)[2][0]
        offsets = self._without_amount(offsets)
        share = _uneven_share([self._without_amount(each) for each in shifts], float((offsets**2).mean()))
        looseness = min(tuning.LOOSENESS * share, tuning.MOST_LOOSENESS)
        # Columns that varied together in training will drift together, so each row of that is a pattern of errors.
        self._patterns = looseness * offsets / offsets.std(axis=0).clip(1)

    def loosened(self, moves: Floats, labels: Ints, rng: np.random.Generator) -> Floats:
        """Moves like these, but with some columns moved more and others less.

        A few examples show only a few directions of drift, and a classifier would lean on whatever cancels just those.
        """
        patterns = self._patterns[rng.integers(len(self._patterns), size=len(moves))]
        loose: Floats = moves + patterns * off_class_mean(moves, labels)
        return loose

    def without_glitches(self, shifts: Floats, labels: Ints) -> Floats:
        """A column far off the round's other examples is a sensor's glitch, unless its class has enough to show it.

        The columns are logarithms, so one limit serves for all.
        """
        if len(shifts) < tuning.ENOUGH_TO_AGREE:
            return shifts
        own = self._without_amount(shifts - np.median(shifts, axis=0))
        limit = tuning.GLITCH_MEDIANS * np.median(np.abs(own))
        alone = np.bincount(labels)[labels] < tuning.ENOUGH_TO_AGREE
        return np.where(alone[:, None], shifts - own + own.clip(-limit, limit), shifts)

    def _without_amount(self, rows: Floats) -> Floats:
        rest: Floats = rows - np.outer(rows @ self._amount, self._amount)
        return rest


def _uneven_share(shifts: Sequence[Floats], noise: float) -> float:
    """How much of the shifts differs between a round's examples, beyond their noise. A change of gains gives 0."""
    several = [each for each in shifts if len(each) > 1]
    uneven = sum(float(each.var(axis=0, ddof=1).mean()) - noise for each in several)
    return max(uneven, 0) / max(sum(float((each**2).mean()) for each in several), 1)
