"""The directions in which classes lie apart, chosen so that they still do on other sensors."""

import numpy as np

from enose.base.arrays import Floats
from enose.training import tuning

_INVERTIBLE = 1e-4


def sturdy_axes(offsets: Floats, means: Floats) -> tuple[Floats, Floats]:
    """Those that tell the `means` apart, and the rest, widest first. Each row of `offsets` is from its own mean."""
    centred = means - means.mean(axis=0)
    covariance = offsets.T @ offsets / len(offsets)
    usual = max(float(np.trace(covariance)) / len(covariance), 1e-6)
    shrunk = covariance + tuning.SPACE_SHRINKAGE * usual * np.eye(len(covariance))
    unexplained = 1 / np.diag(np.linalg.inv(covariance + _INVERTIBLE * usual * np.eye(len(covariance))))
    shrunk += np.diag(tuning.OWN_NOISE_GROWTH * unexplained)
    whitener = np.linalg.inv(np.linalg.cholesky(shrunk)).T
    directions = whitener @ np.linalg.svd(centred @ whitener)[2].T
    discriminants, others = np.hsplit(directions, [len(means) - 1])
    return discriminants, others @ np.linalg.eigh(others.T @ covariance @ others)[1][:, ::-1]
