"""A two-class SVM from one that differs by an example, in a fraction of the time that a fresh fit takes.

Given which examples lie on the margin and which are capped at the cost, the SVM is the solution of linear equations.
One example more or less changes few of them, so the sets are corrected until they agree with their own solution.

The offset is treated as the weight of one more example, number 0, whose sign is 0 and which is always on the margin.
Its equation then says that the other weights add up to nothing, and a decision is just `weights @ kernel`.
"""

import numpy as np
from scipy.linalg.lapack import dgesv
from sklearn.svm import SVC

from enose.base.arrays import Floats

# Corrections nearly always end within this many steps, unless they go round in a circle.
_MOST_STEPS = 12
_ROUNDING = 1e-9
_IDLE, _FREE, _CAPPED = range(3)


def with_offset(kernel: Floats) -> Floats:
    """The kernel that `fit` and `refit` take. Example k becomes k + 1."""
    bordered = np.pad(kernel, (1, 0), constant_values=1)
    bordered[0, 0] = 0
    return bordered


def fit(kernel: Floats, signs: Floats, cost: float) -> Floats:
    """The weights. `signs` is 1 or -1 for each example's class, and 0 for one that is left out."""
    weights, rows = np.zeros(len(signs)), np.flatnonzero(signs)
    if abs(signs.sum()) == len(rows):  # a class with no examples never wins
        weights[0] = 1 if signs.sum() > 0 else -1
        return weights
    fitted = SVC(C=cost, kernel="precomputed").fit(kernel[np.ix_(rows, rows)], signs[rows])
    weights[0], weights[rows[fitted.support_]] = fitted.intercept_[0], fitted.dual_coef_[0]
    return weights


def refit(kernel: Floats, signs: Floats, cost: float, near: Floats) -> Floats:
    """What `fit` gives, starting from the weights of a machine that is `near` it."""
    # How much weight each example has, or calls for.
    sizes, edges, sets = near * signs, np.array([_ROUNDING, cost]), b""
    shortfalls = weights = near
    on_margin = np.zeros(0, np.intp)
    for _ in range(_MOST_STEPS + 1):
        kinds = edges.searchsorted(sizes, "right")
        kinds[0] = _FREE
        before, sets = sets, kinds.tobytes()
        if sets == before:
            misses = shortfalls.take(on_margin)
            if misses.dot(misses) > _ROUNDING**2:  # near copies leave no digits to solve with
                break
            return weights
        # Each free example's decision is its sign.
        (on_margin,) = (kinds == _FREE).nonzero()
        weights, rows, wanted = np.zeros(len(signs)), kernel.take(on_margin, axis=0), signs.take(on_margin)
        if _CAPPED in sets:
            weights = (kinds == _CAPPED) * cost * signs
            wanted -= rows.dot(weights)
        # The transpose is the same matrix, in the order that LAPACK can overwrite.
        _, _, weights[on_margin], singular = dgesv(rows.take(on_margin, axis=1).T, wanted, True, True)
        if singular:
            break
        # Too small a margin calls for more weight, and too large a one for less.
        shortfalls = signs - kernel.dot(weights)
        sizes = weights + shortfalls
        sizes *= signs
    return fit(kernel, signs, cost)
