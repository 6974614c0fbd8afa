"""Rows against the class that each belongs to."""

import numpy as np

from enose.base.arrays import Codes, Floats, Ints


def class_means(rows: Codes | Ints | Floats, labels: Ints, classes: int) -> Floats:
    """A class with no row has the mean of them all."""
    return np.array([rows[labels == k if k in labels else ...].mean(axis=0) for k in range(classes)])


def off_class_mean(rows: Ints | Floats, labels: Ints) -> Floats:
    present, places = np.unique(labels, return_inverse=True)
    offsets: Floats = rows - class_means(rows, places, len(present))[places]
    return offsets
