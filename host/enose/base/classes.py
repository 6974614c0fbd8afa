"""Rows against the class that each belongs to."""

import numpy as np

from enose.base.arrays import Floats, Ints


def off_class_mean(rows: Ints | Floats, labels: Ints) -> Floats:
    present, places = np.unique(labels, return_inverse=True)
    means = np.array([rows[labels == label].mean(axis=0) for label in present])
    offsets: Floats = rows - means[places]
    return offsets
