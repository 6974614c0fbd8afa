"""Linear scores that are fitted without each fold in turn."""

from collections.abc import Sequence

import numpy as np

from enose.base.arrays import Floats, Ints
from enose.pipeline.projections import over_rivals
from enose.training.holdout.folds import Folds
from enose.training.linear import Fitter, Method, Scores


def fit_folds(
    columns: Ints, labels: Ints, classes: int, folds: Folds, methods: Sequence[Method]
) -> list[list[Scores]]:
    """`fits[method][fold]`, each with that fold left out."""
    fits: list[list[Scores]] = [[] for _ in methods]
    for train, _ in folds:
        fitter = Fitter(columns[:, train], labels[train], classes)
        for own, method in zip(fits, methods, strict=True):
            own.append(fitter.fit(method))
    return fits


def held_out_margins(fits: Sequence[Scores], columns: Ints, folds: Folds) -> Floats:
    """Each example's, from the fit that left its fold out."""
    sums = np.zeros((columns.shape[1], len(fits[0].biases)))
    for scores, (_, test) in zip(fits, folds, strict=True):
        sums[test] = scores.sums(columns[0, test])
    return over_rivals(sums, fits[0].prototypes)
