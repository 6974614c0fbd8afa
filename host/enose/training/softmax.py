"""Softmax regression, as scikit-learn's `LogisticRegression` defines it.

A search makes hundreds of small fits, and most of that class's time on them goes on checking its input.
"""

import numpy as np
from scipy.optimize import minimize

from enose.base.arrays import Floats, Ints

# A rough fit ranks the classes as well as an exact one.
_STOPPING = {"maxiter": 40, "gtol": 1e-3, "maxls": 50, "ftol": 64 * np.finfo(float).eps}


def fit_softmax(rows: Floats, labels: Ints, penalty: float) -> tuple[Floats, Floats]:
    """`weights[column, class]` and biases, for two or more classes that are numbered from 0 with no gaps.

    Of two classes, the first always scores 0. `penalty` is on half the sum of the weights' squares.
    """
    count, classes = len(labels), int(labels.max()) + 1
    fixed = 1 if classes == 2 else 0
    # With a class to a row, sums over the classes run along memory, which is several times quicker.
    design = np.vstack([rows.T, np.ones(count)])
    truths = labels * count + np.arange(count)
    penalties = np.append(np.full(rows.shape[1], penalty), 0)
    scores, gradient = np.zeros((classes, count)), np.zeros((classes - fixed, len(design)))

    def mean_loss(flat: Floats) -> float:
        """Also fills in the `gradient`, which SciPy asks for next."""
        free = flat.reshape(-1, len(design))
        np.matmul(free, design, out=scores[fixed:])
        behind = scores - scores.max(axis=0)
        errors = np.exp(behind)
        totals, pull = errors.sum(axis=0), penalties * free
        loss = np.log(totals).sum() - behind.take(truths).sum() + np.vdot(pull, free) / 2
        errors /= totals
        errors.ravel()[truths] -= 1
        np.add(errors[fixed:] @ design.T, pull, out=gradient)
        return float(loss / count)

    fitted = np.zeros((classes, len(design)))
    best = minimize(
        mean_loss,
        fitted[fixed:].ravel(),
        jac=lambda _: gradient.ravel() / count,
        method="L-BFGS-B",
        options=_STOPPING,
    )
    fitted[fixed:] = best.x.reshape(-1, len(design))
    return fitted[:, :-1].T, fitted[:, -1]
