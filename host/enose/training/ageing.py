"""Views that age well: logarithms, learnt as if each sensor's gain were a little off.

In logarithms more of a gas moves every column alike, and a sensor's gain moves all of its own alike, whatever the gas.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from enose.base.arrays import Floats, Ints
from enose.pipeline.exposure import ExposureWindow
from enose.pipeline.integer import saturate
from enose.pipeline.logarithm import logarithms
from enose.training import tuning
from enose.training.linear import BLEND
from enose.training.maps import knee_of
from enose.training.problem import Problem, View
from enose.training.search import quick_losses


def ageing_well(family: Sequence[View], problem: Problem) -> list[View]:
    """The same views in logarithms, with other gains."""
    spread = affordable_spread(
        lambda spread: _in_logarithms(family[0], spread, problem.seed).columns, problem
    )
    return [_in_logarithms(view, spread, problem.seed) for view in family]


def affordable_spread(columns_with: Callable[[float], Ints], problem: Problem) -> float:
    """The largest spread of gains that the classes are far enough apart to allow."""

    @cache
    def loss(spread: float) -> float:
        return float(quick_losses(columns_with(spread), problem.labels, problem.folds, [BLEND])[0].mean())

    largest = tuning.GAIN_SPREADS[0]
    if loss(largest) <= tuning.OTHER_GAINS_COST:  # it cannot have cost more than it loses
        return largest
    unspread = loss(0)
    if unspread > tuning.MOST_LOSS_FOR_GAINS:
        return 0
    return next(
        (spread for spread in tuning.GAIN_SPREADS if loss(spread) <= unspread + tuning.OTHER_GAINS_COST), 0
    )


def other_gains(shape: tuple[int, int, int], spread: float, seed: int) -> Floats:
    """`gains[variant, example, channel]`. Each variant but the first is as from another copy of each sensor."""
    gains: Floats = np.exp(np.random.default_rng(seed).normal(0, spread, shape))
    gains[0] = 1
    return gains


def _in_logarithms(view: View, spread: float, seed: int) -> View:
    window, knee = view.window, knee_of(view)
    if isinstance(window, ExposureWindow):
        window = window.model_copy(update={"features": window.features.model_copy(update={"knee": knee})})
    else:
        window = window.model_copy(update={"knee": knee})
    return replace(
        view,
        window=window,
        columns=logarithms(_with_other_gains(view, spread, seed), knee),
        unchanged=logarithms(view.faithful, knee),
        by_shape=False,
        knee=knee,
    )


def _with_other_gains(view: View, spread: float, seed: int) -> Ints:
    if not spread:
        return view.columns
    channels = [each.channel for each in view.window.sources()]
    gains = other_gains((tuning.VARIANTS, view.columns.shape[1], max(channels) + 1), spread, seed)
    return saturate(np.rint(view.columns * gains[:, :, channels]).astype(np.int64))
