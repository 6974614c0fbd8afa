"""Linear scores as integer weights whose sums provably fit, whatever the columns hold."""

import math
from typing import Literal

import numpy as np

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
    weights, whole = weights.copy(), np.zeros(weights.shape, np.int64)
    for start in range(0, len(weights), tuning.MOST_FEEDBACK_COLUMNS):
        block = centred[:, start : start + tuning.MOST_FEEDBACK_COLUMNS]
        covariance = block.T @ block / len(block)
        covariance += np.diag(1e-4 * covariance.diagonal() + 1)
        feedback = np.linalg.cholesky(np.linalg.inv(covariance)).T
        feedback = feedback / feedback.diagonal()[:, None]
        rest = weights[start : start + len(feedback)]
        for k, step in enumerate(steps[start : start + len(feedback)]):
            rounded = np.minimum(np.maximum(np.rint(rest[k] / step), -largest), largest)
            whole[start + k] = rounded
            rest[k + 1 :] -= feedback[k, k + 1 :, None] * (rest[k] - rounded * step)
    return whole
