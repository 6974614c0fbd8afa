"""Distances between many points. As products of matrices they are many times quicker than SciPy's."""

import numpy as np
from scipy.spatial.distance import squareform

from enose.base.arrays import Floats


def squared_distances(points: Floats, others: Floats) -> Floats:
    """`squares[point, other]`."""
    squares: Floats = points @ others.T
    squares *= -2
    squares += np.vecdot(points, points)[:, None]
    squares += np.vecdot(others, others)
    return squares.clip(0, out=squares)


def distances_apart(points: Floats) -> Floats:
    """Of each pair, in the order that SciPy's `linkage` takes."""
    distances: Floats = np.sqrt(squareform(squared_distances(points, points), checks=False))
    return distances
