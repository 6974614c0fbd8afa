"""Linear scores as integer weights whose sums provably fit, whatever the columns hold."""

import math
from typing import Literal

import numpy as np
from scipy.linalg.lapack import dtrtri

from enose.base.arrays import Floats, Ints
from enose.pipeline.integer import INT16_MAX
from enose.pipeline.settings import Projection
from enose.training import tuning
from enose.training.linear import Scores

# Two sums are subtracted, and the difference must fit MicroPython's small integer too.
SUM_LIMIT = 1 << 29


def quantise(scores: Scores, columns: Ints, weight_bytes: Literal[1, 2], unit: float) -> Projection:
    """A projection whose features are about `unit` times the margins of `scores` on rows like `columns`."""
    largest = (1 << 8 * weight_bytes - 1) - 1
    # Only differences between sums matter, so the weights can be centred, which narrows them.
    weights = scores.weights - (scores.weights.max(axis=1) + scores.weights.min(axis=1))[:, None] / 2
    centre = columns.mean(axis=0)
    at_centre = centre @ scores.weights + scores.biases
    at_centre -= at_centre.mean()
    reach = tuning.ROUNDING_HEADROOM * np.abs(weights).max(axis=1) + 1e-30
    worst = 2 * INT16_MAX * reach.sum() + np.abs(at_centre).max()
    scale = min(SUM_LIMIT / worst, largest / reach.max())
    margin_shift = min(max(math.floor(math.log2(scale / unit)), 0), 24)
    scale = min(unit * 2**margin_shift, scale)
    while True:
        shifts = np.clip(np.floor(np.log2(largest / (reach * scale))), 0, 30).astype(np.int64)
        steps = np.ldexp(1.0, -shifts)[:, None]
        whole = _round_with_feedback(weights * scale, steps, largest, columns - centre)
        # Each product is floored, which loses half a step on average.
        floored = (shifts > 0).sum() / 2
        biases = np.rint(at_centre * scale - centre @ (whole * steps) + floored).astype(np.int64)
        if worst_sum(whole, shifts, biases) < SUM_LIMIT:
            break
        scale /= 2
    return Projection(
        prototypes=scores.prototypes,
        weight_bytes=weight_bytes,
        biases=biases.tolist(),
        weights=whole.tolist(),
        shifts=shifts.tolist(),
        margin_shift=margin_shift,
    )


def worst_sum(weights: Ints, shifts: Ints, biases: Ints) -> int:
    """A bound on every partial sum, for any int16 columns."""
    largest_products = (np.abs(weights) * INT16_MAX >> shifts[:, None]) + 1
    return int((largest_products.sum(axis=0) + np.abs(biases)).max())


def _round_with_feedback(weights: Floats, steps: Floats, largest: int, centred: Floats) -> Ints:
    """Round a column at a time, and let the later columns that correlate with it make up its error."""
    whole = np.zeros(weights.shape)
    for start in range(0, len(weights), tuning.MOST_FEEDBACK_COLUMNS):
        block = slice(start, start + tuning.MOST_FEEDBACK_COLUMNS)
        # In each column's own steps.
        feedback = _feedback(centred[:, block]) * steps[block].T / steps[block]
        wanted, rounded = weights[block] / steps[block], whole[block]
        errors = np.zeros_like(wanted)
        for k, shares in enumerate(feedback):
            own = wanted[k] - shares.dot(errors)
            np.rint(np.minimum(np.maximum(own, -largest), largest), out=rounded[k])
            np.subtract(own, rounded[k], out=errors[k])
    return whole.astype(np.int64)


def _feedback(centred: Floats) -> Floats:
    """`shares[column, earlier]`: how much of an earlier column's error this one makes up."""
    covariance = centred.T @ centred / len(centred)
    covariance += np.diag(1e-4 * covariance.diagonal() + 1)
    # This is the Cholesky factor of the covariance's inverse, without that inverse.
    root = dtrtri(np.linalg.cholesky(covariance[::-1, ::-1]).T)[0][::-1, ::-1]
    shares: Floats = root / root.diagonal()
    return shares
