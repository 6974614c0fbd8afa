"""How far a response's shape is from its likeliest class's: a squared Mahalanobis distance, times 256."""

import numpy as np

from enose.base.arrays import Flags, Ints
from enose.pipeline.integer import LARGEST, saturate
from enose.pipeline.settings import Unknown

MOST_PROBES = 16
PRODUCT_SHIFT = 4
STEPS_PER_DEVIATION = 16
_SHAPE_ONE = 4096
_DEVIATION_LIMIT = 4095


def strengths(probed: Ints) -> Ints:
    strength: Ints = np.abs(probed).sum(axis=1) + 1
    return strength


def shapes(probed: Ints, by_shape: bool) -> Ints:
    """The probed columns with their strength divided out, or else only scaled down."""
    size = strengths(probed)[:, None] if by_shape else 8 * _SHAPE_ONE
    return probed * _SHAPE_ONE // size


def distances(unknown: Unknown, columns: Ints, best: Ints, lenient: Flags | bool = False) -> Ints:
    """Where the clean air is only a guess, a response may be `lenient`ly twice as far."""
    offsets = shapes(columns[:, unknown.probes], unknown.by_shape) - np.array(unknown.means)[best]
    deviations = (offsets[:, None, :] * unknown.whitening >> PRODUCT_SHIFT).sum(axis=2)
    squares: Ints = (saturate(deviations >> unknown.shift, _DEVIATION_LIMIT) ** 2).sum(axis=1)
    return np.where(within_strength(unknown, columns, best), squares >> 2 * np.asarray(lenient), LARGEST)


def is_strange(unknown: Unknown, distance: int) -> bool:
    """A known gas is now and then just over the limit, but hardly ever by a quarter."""
    return distance - unknown.limit > unknown.limit >> 2


def within_strength(unknown: Unknown, columns: Ints, best: Ints) -> Flags:
    if not unknown.strengths:
        return np.ones(len(columns), bool)
    least, most = np.array([(each.least, each.most) for each in unknown.strengths])[best].T
    strength = strengths(columns[:, unknown.probes])
    within: Flags = (least <= strength) & (strength <= most)
    return within
