"""Cross-validation that spends no fit on a setting that has already lost."""

import heapq
from collections.abc import Callable, Sequence
from typing import TypeVar

Setting = TypeVar("Setting")


def fewest_errors(
    settings: Sequence[Setting], folds: int, errors_in: Callable[[Setting, int], int]
) -> Setting:
    """The first of the settings with the fewest errors over all the folds.

    Errors only add up. So whichever has the fewest so far takes its next fold, and the first to finish has won.
    """
    standings = [(0, place, 0) for place in range(len(settings))]
    while True:
        errors, place, done = standings[0]
        if done == folds:
            return settings[place]
        heapq.heapreplace(standings, (errors + errors_in(settings[place], done), place, done + 1))
