"""Ridge regression that a few wild examples cannot pull far."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from enose.base.arrays import Floats, Ints
from enose.pipeline.logarithm import POWER_BITS
from enose.training import tuning
from enose.training.positive import solve_positive


class Line(NamedTuple):
    weights: Floats
    centre: Floats
    at_centre: float

    def at(self, values: Floats | Ints) -> Floats:
        fitted: Floats = (values - self.centre) @ self.weights + self.at_centre
        return fitted

    def padded(self, centre: Floats) -> "Line":
        """The same line, given more values after its own."""
        more = len(centre) - len(self.centre)
        return Line(
            np.pad(self.weights, (0, more)), np.r_[self.centre, centre[len(self.centre) :]], self.at_centre
        )


class Fitted(NamedTuple):
    """A line, and each example's estimate from lines that left it out: `among` its neighbours, and with its `fold`.

    `dealt` numbers the small groups in which examples were left out among their neighbours.
    """

    line: Line
    among: Floats
    fold: Floats
    dealt: Ints


def best_line(values: Ints, targets: Floats, folds: Ints, run: int) -> Fitted:
    """With the largest penalty that validates about as well as any, since that one ages best.

    Among its neighbours, an example is left out with the `run` of them that it belongs to.
    """
    dealt = np.arange(len(targets)) // run % tuning.FOLDS
    trust = trust_in(_out_of_fold(values, targets, np.ones(len(targets)), dealt) - targets)
    among, fold = (_out_of_fold(values, targets, trust, each) for each in (dealt, folds))
    losses = np.sqrt((np.abs(among - targets) @ trust) * (np.abs(fold - targets) @ trust))
    best = int(np.flatnonzero(losses <= losses.min() * (1 + tuning.RIDGE_SLACK))[-1])
    (line,) = lines(values, targets, trust, [tuning.RIDGE_PENALTIES[best]])
    return Fitted(line, among[best], fold[best], dealt)


class Sturdy:
    """A line that holds on other copies of the sensors, since it leans on no faint difference between these.

    Its penalty is the largest that costs no more accuracy than another copy would anyway.
    """

    def __init__(self, values: Ints, targets: Floats, folds: Ints, fine: Fitted) -> None:
        trust = trust_in((fine.among - targets)[None])
        self._examples, self._folds = (values, targets, trust), folds
        among = _out_of_fold(*self._examples, fine.dealt, _unshrunk_lines)
        errors = np.median(np.abs(among - targets), axis=1)
        allowed = max(errors.min(), tuning.STURDY_ERROR * (1 << POWER_BITS))
        best = int(np.flatnonzero(errors <= allowed)[-1])
        self._fit = partial(_unshrunk_lines, penalties=[tuning.STURDY_PENALTIES[best]])
        self.among: Floats = among[best]
        (self.line,) = self._fit(*self._examples)

    def by_fold(self) -> Floats:
        """Each example's estimate, with its fold left out."""
        estimates: Floats = _out_of_fold(*self._examples, self._folds, self._fit)[0]
        return estimates


def _fine_lines(values: Ints, targets: Floats, trust: Floats) -> list[Line]:
    return lines(values, targets, trust, tuning.RIDGE_PENALTIES)


def _unshrunk_lines(
    values: Ints, targets: Floats, trust: Floats, penalties: Sequence[float] = tuning.STURDY_PENALTIES
) -> list[Line]:
    """A large penalty pulls estimates towards the middle, which would hide high levels. So each slope is put back."""
    unshrunk = []
    for line in lines(values, targets, trust, penalties):
        wanted, found = targets - line.at_centre, line.at(values) - line.at_centre
        slope = float(trust @ (found * wanted)) / max(float(trust @ wanted**2), 1e-9)
        unshrunk.append(line._replace(weights=line.weights / max(slope, tuning.LEAST_STURDY_SLOPE)))
    return unshrunk


def trust_in(residuals: Floats) -> Floats:
    """Huber's weights, from the best of several rows of residuals."""
    errors = np.abs(residuals[np.abs(residuals).mean(axis=1).argmin()])
    usual = tuning.HUBER_MEDIANS * max(float(np.median(errors)), 1e-9)
    trust: Floats = usual / np.maximum(errors, usual)
    return trust


def _out_of_fold(
    values: Ints,
    targets: Floats,
    trust: Floats,
    folds: Ints,
    fit: Callable[[Ints, Floats, Floats], list[Line]] = _fine_lines,
) -> Floats:
    """`estimates[line, example]`."""
    tests = [folds == fold for fold in np.unique(folds)]
    found = [
        [line.at(values[test]) for line in fit(values[~test], targets[~test], trust[~test])] for test in tests
    ]
    held_out = np.zeros((len(found[0]), len(targets)))
    for test, estimates in zip(tests, found, strict=True):
        held_out[:, test] = estimates
    return held_out


def lines(values: Ints | Floats, targets: Floats, trust: Floats, penalties: Sequence[float]) -> list[Line]:
    """One for each penalty."""
    shares = trust / trust.sum()
    centre, mean = shares @ values, float(shares @ targets)
    weighted, wanted = (values - centre) * np.sqrt(shares)[:, None], (targets - mean) * np.sqrt(shares)
    spreads = np.linalg.norm(weighted, axis=0).clip(1)
    weighted /= spreads
    is_wide = len(weighted) < len(spreads)  # the same lines then come from the smaller matrix
    gram, pulls = (weighted @ weighted.T, wanted) if is_wide else (weighted.T @ weighted, wanted @ weighted)
    unit = np.eye(len(gram))
    solutions = np.array([solve_positive(gram + penalty * unit, pulls) for penalty in penalties])
    weights = solutions @ weighted if is_wide else solutions
    return [Line(each / spreads, centre, mean) for each in weights]
