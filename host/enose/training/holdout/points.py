"""Examples as points, for measuring how alike they are."""

import numpy as np
from scipy.linalg import eigh, qr

from enose.base.arrays import Floats, Ints

_SAMPLED = 1000


def standardised(values: Floats, least: Floats | float = 0) -> Floats:
    """Each column, the last axis, in units of its spread or of `least`. One wild value does not set the unit."""
    rows = values.reshape(-1, values.shape[-1])
    low, middle, high = np.quantile(rows, (0.05, 0.5, 0.95), axis=0)
    spread = np.where(high > low, high - low, np.ptp(rows, axis=0))
    points: Floats = (values - middle) / np.where(spread > 0, np.maximum(spread, least), 1)
    return points


def main_directions(points: Floats, count: int) -> Floats:
    """Along the principal axes. Sensors move together and noise does not, so most of the noise is left behind."""
    sample = points[:: len(points) // _SAMPLED + 1]
    sample = sample - sample.mean(axis=0)
    is_wide = len(sample) < sample.shape[1]  # the same axes then come from the smaller matrix
    gram = sample @ sample.T if is_wide else sample.T @ sample
    _, vectors = eigh(gram, subset_by_index=(len(gram) - count, len(gram) - 1))
    axes = qr(sample.T @ vectors[:, ::-1], mode="economic")[0] if is_wide else vectors
    projected: Floats = points @ axes
    return projected


def each_class(labels: Ints) -> list[Ints]:
    """The examples of each class, in their order."""
    return [np.flatnonzero(labels == label) for label in np.unique(labels)]
