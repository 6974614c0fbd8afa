"""How a response began. Gases that end at like levels can differ in how fast they rose, and so can a stranger."""

import numpy as np

from enose.base.arrays import Floats, Ints
from enose.base.classes import class_means
from enose.pipeline.settings import Row
from enose.pipeline.unknown import MOST_PROBES, shapes
from enose.training import tuning
from enose.training.axes import sturdy_axes
from enose.training.distances import squared_distances
from enose.training.problem import View


def telling_rise(view: View, labels: Ints) -> Row:
    """The first stage's probes, if the classes lie much further apart with them. If not, they add only noise.

    Only in logarithms is the way from one stage to another the same at any strength.
    """
    last = view.probes[-1]
    rise = view.probes[0][: MOST_PROBES - len(last)] if view.knee and len(view.probes) > 1 else ()
    if not rise:
        return ()
    gains = _separations(view, labels, last + rise) / _separations(view, labels, last)
    return rise if np.log(gains).mean() >= np.log(tuning.LEAST_RISE_GAIN) else ()


def discriminants(points: Ints, labels: Ints, classes: int) -> Floats:
    """A column for each direction that tells the classes apart. A class has a deviation of 1 along each."""
    means, spreads = class_means(points, labels, classes), np.maximum(points.std(axis=0), 1.0)
    offsets = points - means[labels]
    axes = sturdy_axes(offsets / spreads, means / spreads)[0] / spreads[:, None]
    # Rounding alone spreads a point a little, even where all the examples are the same.
    covariance = offsets.T @ offsets / len(offsets) + tuning.LEAST_LOGARITHM_SPREAD**2 * np.eye(len(spreads))
    whitened: Floats = axes @ np.linalg.inv(np.linalg.cholesky(axes.T @ covariance @ axes)).T
    return whitened


def _separations(view: View, labels: Ints, probes: Row) -> Floats:
    """The squared distance between each two classes, and at least 1."""
    points = shapes(view.faithful[:, :, probes].reshape(-1, len(probes)), view.by_shape)
    every_label, classes = np.tile(labels, len(view.faithful)), int(labels.max()) + 1
    centres = class_means(points, every_label, classes) @ discriminants(points, every_label, classes)
    separations: Floats = squared_distances(centres, centres)[np.triu_indices(classes, 1)].clip(1)
    return separations
