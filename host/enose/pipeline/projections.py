"""Learnt linear scores of the columns, as one more feature for each class."""

from collections.abc import Sequence
from functools import reduce
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from enose.base.arrays import Ints
from enose.pipeline.integer import saturate
from enose.pipeline.settings import Projection, Row

Number = TypeVar("Number", np.int64, np.float64)

# So many fit in a processor's cache.
_CACHED_PRODUCTS = 1 << 15


def over_rivals(sums: NDArray[Number], prototypes: int) -> NDArray[Number]:
    """A class scores as its best prototype. Its feature is that score less its best rival's."""
    scores = reduce(np.maximum, (sums[:, k::prototypes] for k in range(prototypes)))
    ranked = np.sort(scores, axis=1)
    first, second = ranked[:, -1:], ranked[:, -2:-1]
    margins: NDArray[Number] = scores - np.where(scores == first, second, first)
    return margins


def weighted_sums(columns: Ints, weights: Sequence[Row], shifts: Row | int) -> Ints:
    """`sums[row, output]` of `weights[column][output]`. As on a device, each product is shifted before it is added."""
    # Columns and weights have 16 bits each, so a product fits in 32, which is twice as quick.
    by_output, rights = np.array(weights, np.int32).T.copy(), np.array(shifts, np.int32)
    sums, step = np.zeros((len(columns), len(by_output)), np.int64), _CACHED_PRODUCTS // by_output.size + 1
    for start in range(0, len(columns), step):
        products = columns[start : start + step, None, : len(weights)].astype(np.int32) * by_output
        products >>= rights
        sums[start : start + step] = products.sum(axis=2)
    return sums


def project(projection: Projection, columns: Ints) -> Ints:
    """The features of these rows; columns past the projection's own are not read."""
    sums = weighted_sums(columns, projection.weights, projection.shifts) + projection.biases
    return saturate(over_rivals(sums, projection.prototypes) >> projection.margin_shift)
