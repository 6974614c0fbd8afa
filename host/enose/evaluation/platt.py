"""Platt's probabilities for the one-against-one SVM of the Venn paper."""

from itertools import combinations

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.svm import SVC

from enose.base.arrays import Flags, Floats, Ints
from enose.training.holdout.splits import Split


def platt_chances(
    train: Floats, labels: Ints, folds: list[Split], asked: Floats, cost: float, gamma: float
) -> Floats:
    """`chances[example, class]` over the classes in `labels`: a sigmoid for each pair, coupled as libsvm does."""
    present, numbers = np.unique(labels, return_inverse=True)

    def decisions(known: Ints, rows: Floats) -> Floats:
        return _pairwise_decisions(train[known], numbers[known], len(present), rows, SVC(C=cost, gamma=gamma))

    left_out = np.zeros((len(labels), len(present), len(present)))
    for fold in folds:
        left_out[fold.test] = decisions(fold.train, train[fold.test])
    found, odds = decisions(np.arange(len(labels)), asked), np.zeros((len(asked), len(present), len(present)))
    for a, b in combinations(range(len(present)), 2):
        pair = (numbers == a) | (numbers == b)
        slope, offset = _sigmoid(left_out[pair, a, b], numbers[pair] == a)
        odds[:, a, b] = np.clip(expit(slope * found[:, a, b] + offset), 1e-7, 1 - 1e-7)
        odds[:, b, a] = 1 - odds[:, a, b]
    return couple(odds)


def _pairwise_decisions(known: Floats, labels: Ints, classes: int, asked: Floats, machine: SVC) -> Floats:
    """`decisions[example, a, b]` for a before b: positive for a, and 0 if `labels` lack either. One fit gives all."""
    decisions = np.zeros((len(asked), classes, classes))
    # With the classes in reverse, libsvm solves each pair as it would for labels of `is_a`.
    machine.set_params(decision_function_shape="ovo").fit(known, -labels)
    later, earlier = np.transpose(list(combinations(-machine.classes_, 2)))
    found = machine.decision_function(asked)
    # scikit-learn's sign is for the second of a pair if there is only one pair, and otherwise for the first.
    decisions[:, earlier, later] = found[:, None] if found.ndim == 1 else -found
    return decisions


def _sigmoid(decisions: Floats, positive: Flags) -> Floats:
    """Platt's targets stop short of 0 and 1, by the size of each class."""
    targets = np.where(positive, 1 - 1 / (positive.sum() + 2), 1 / ((~positive).sum() + 2))
    design = np.column_stack([decisions, np.ones(len(decisions))])

    def loss(weights: Floats) -> tuple[float, Floats]:
        odds = design @ weights
        return float(np.logaddexp(0, odds).sum() - targets @ odds), design.T @ (expit(odds) - targets)

    return np.asarray(minimize(loss, np.zeros(2), jac=True, method="L-BFGS-B").x)


def couple(pairwise: Floats) -> Floats:
    """From `r[example, i, j]`, the chance of i against j: the p that minimises the sum of (r_ji p_i - r_ij p_j)^2."""
    count, classes, _ = pairwise.shape
    system = np.ones((count, classes + 1, classes + 1))
    own = np.eye(classes) * (pairwise**2).sum(axis=1)[:, None]
    system[:, :-1, :-1], system[:, -1, -1] = own - pairwise * pairwise.transpose(0, 2, 1), 0
    return np.clip(np.linalg.solve(system, np.eye(classes + 1)[-1])[:, :-1], 0, 1)
