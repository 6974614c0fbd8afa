"""The classifiers that the deployed model is compared with. Each is scaled and tuned on its training set alone."""

from collections.abc import Callable, Sequence
from contextlib import ContextDecorator
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Any

import numpy as np
import xgboost
from sklearn import config_context
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression
from sklearn.mixture import GaussianMixture
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from enose.base.arrays import Floats, Ints
from enose.evaluation.options import PCA_COMPONENTS
from enose.evaluation.race import fewest_errors
from enose.pipeline.venn import rank
from enose.training.distances import squared_distances
from enose.training.holdout.splits import Split, inner_folds

_INNER_FOLDS = 5
_SOFTMAX_COSTS = (1, 10, 100, 1000)

# A decorator. scikit-learn's checks cost more than a grid's thousands of small fits do.
unchecked: ContextDecorator = config_context(assume_finite=True, skip_parameter_validation=True)


@dataclass(frozen=True, eq=False)
class Lesson:
    """A training set. Tuning sees about `most_tuned` examples of it, and holds out whole `units`."""

    features: Floats
    labels: Ints
    units: Ints
    seed: int = 0
    most_tuned: int = 600

    def take(self, rows: Ints) -> "Lesson":
        return Lesson(self.features[rows], self.labels[rows], self.units[rows], self.seed, self.most_tuned)

    def errors(self, predicted: Ints) -> int:
        return int((predicted != self.labels).sum())

    @cached_property
    def tuning(self) -> tuple["Lesson", list[Split]]:
        """An even sample of each class, and its folds."""
        share = self.most_tuned / len(self.labels)
        classes = [np.flatnonzero(self.labels == label) for label in np.unique(self.labels)]
        picks = [
            rows[np.linspace(0, len(rows) - 1, max(int(share * len(rows)), 10)).astype(int)]
            for rows in classes
        ]
        sample = self.take(np.unique(np.concatenate(picks))) if share < 1 else self
        return sample, inner_folds(sample.labels, sample.units, _INNER_FOLDS, self.seed)

    def best_of(self, estimators: Sequence[Any]) -> Any:
        """The first of the most accurate, fitted to the whole lesson."""
        sample, folds = self.tuning

        def errors_in(estimator: Any, fold: int) -> int:
            known, held = sample.take(folds[fold].train), sample.take(folds[fold].test)
            return held.errors(estimator.fit(known.features, known.labels).predict(held.features))

        return fewest_errors(estimators, len(folds), errors_in).fit(self.features, self.labels)


Classifier = Callable[[Lesson, Floats], Ints]


def standardise(train: Floats, test: Floats, pca: bool = False) -> tuple[Floats, Floats]:
    scaler = StandardScaler().fit(train)
    train, test = scaler.transform(train), scaler.transform(test)
    if pca:
        reducer = PCA(min(PCA_COMPONENTS, *train.shape), random_state=0).fit(train)
        # One scale for all components keeps their proportions, and gives them a mean variance of one.
        spread = max(float(reducer.explained_variance_.mean()), 1e-12) ** 0.5
        train, test = reducer.transform(train) / spread, reducer.transform(test) / spread
    return train, test


def tune_svm(lesson: Lesson, costs: Sequence[float], gammas: Sequence[float]) -> tuple[float, float]:
    """C and gamma. The smoothest wins a tie."""
    sample, folds = lesson.tuning
    distances, y = squared_distances(sample.features, sample.features), sample.labels
    kernels = {gamma: np.exp(-gamma * distances) for gamma in gammas}
    # By gamma and fold: the largest weight of a fit that capped none, and its errors. Any C above it fits alike.
    uncapped: dict[tuple[float, int], tuple[float, int]] = {}

    def errors_in(setting: tuple[float, float], fold: int) -> int:
        (cost, gamma), known, held = setting, folds[fold].train, folds[fold].test
        largest, errors = uncapped.get((gamma, fold), (cost, 0))
        if largest < cost:
            return errors
        to_known = kernels[gamma].take(known, axis=1)
        fitted = SVC(C=cost, kernel="precomputed").fit(to_known[known], y[known])
        errors = int((fitted.predict(to_known[held]) != y[held]).sum())
        if (largest := np.abs(fitted.dual_coef_).max()) < cost:
            uncapped[gamma, fold] = largest, errors
        return errors

    return fewest_errors(list(product(costs, gammas)), len(folds), errors_in)


def svm(lesson: Lesson, asked: Floats) -> Ints:
    gammas = [4.0**power / asked.shape[1] for power in range(-4, 2)]
    cost, gamma = tune_svm(lesson, [4.0**power for power in range(8)], gammas)
    return _predict(SVC(C=cost, gamma=gamma).fit(lesson.features, lesson.labels), asked)


def boosting(lesson: Lesson, asked: Floats) -> Ints:
    """XGBoost as it comes: 100 rounds of depth 6."""
    present, labels = np.unique(lesson.labels, return_inverse=True)
    objective = {"objective": "multi:softprob", "num_class": len(present)}
    settings = {"nthread": 1, **(objective if len(present) > 2 else {"objective": "binary:logistic"})}
    booster = xgboost.train(settings, xgboost.QuantileDMatrix(lesson.features, labels, nthread=1), 100)
    margins = booster.inplace_predict(asked, predict_type="margin")
    return present[rank(margins.reshape(len(asked), -1))[0]]


def knn(lesson: Lesson, asked: Floats) -> Ints:
    most = min((len(fold.train) for fold in lesson.tuning[1]), default=1)
    return _predict(lesson.best_of([KNeighborsClassifier(k) for k in (1, 3, 5, 9, 15) if k <= most]), asked)


def mlp(lesson: Lesson, asked: Floats) -> Ints:
    """One hidden layer of 100. L-BFGS converges on a small set, where Adam would stop short."""
    solver = "lbfgs" if len(lesson.labels) < 2000 else "adam"
    network = MLPClassifier(solver=solver, alpha=0.1 if solver == "lbfgs" else 1e-4, random_state=lesson.seed)
    return _predict(network.fit(lesson.features, lesson.labels), asked)


def gmm(lesson: Lesson, asked: Floats) -> Ints:
    # A full covariance is singular, and slow, with more features than a class has examples.
    full = ["full"] if asked.shape[1] < np.bincount(lesson.labels).max() and asked.shape[1] <= 128 else []
    mixtures = [Mixtures(parts, shape, lesson.seed) for shape in ("diag", *full) for parts in (1, 2, 4)]
    return _predict(lesson.best_of(mixtures), asked)


def lda(lesson: Lesson, asked: Floats) -> Ints:
    shrinkages = (0.9, 0.3, 0.1, 0.03, 1e-2, 1e-3, 1e-4, 1e-5, 1e-6)
    return _predict(lesson.best_of([LinearDiscriminantAnalysis("lsqr", each) for each in shrinkages]), asked)


def softmax_regression(lesson: Lesson) -> LogisticRegression:
    """Fitted, for features from 0 to 1. The smallest C wins a tie."""
    sample, folds = lesson.tuning
    errors = np.zeros(len(_SOFTMAX_COSTS))
    for fold in folds:
        known, held = sample.take(fold.train), sample.take(fold.test)
        # Centring changes only the biases, which have no penalty. With it, and a start from the last C's fit, Newton's
        # method takes a third of the steps.
        centre, path = known.features.mean(axis=0), LogisticRegression(solver="newton-cg", warm_start=True)
        for k, cost in enumerate(_SOFTMAX_COSTS):
            path.C = cost
            path.fit(known.features - centre, known.labels)
            errors[k] += held.errors(path.predict(held.features - centre))
    best = LogisticRegression(C=_SOFTMAX_COSTS[errors.argmin()], solver="newton-cg")
    return best.fit(lesson.features, lesson.labels)


class Mixtures:
    """A Gaussian mixture for each class."""

    def __init__(self, parts: int, shape: str, seed: int) -> None:
        self._parts = parts
        self._settings = {"covariance_type": shape, "reg_covar": 1e-3, "random_state": seed}
        # One Gaussian is found in one step, wherever it starts.
        self._settings |= (
            {"init_params": "k-means++"} if parts > 1 else {"init_params": "random", "max_iter": 1}
        )

    def fit(self, features: Floats, labels: Ints) -> "Mixtures":
        self._classes, self._counts = np.unique(labels, return_counts=True)
        self._mixtures = [
            GaussianMixture(min(self._parts, count), **self._settings).fit(
                np.repeat(features[labels == label], 1 if count > 1 else 2, axis=0)  # it refuses one example
            )
            for label, count in zip(self._classes, self._counts, strict=True)
        ]
        return self

    def predict(self, features: Floats) -> Ints:
        likelihoods = np.transpose([each.score_samples(features) for each in self._mixtures])
        return np.asarray(self._classes[(likelihoods + np.log(self._counts)).argmax(axis=1)])


def _predict(estimator: Any, asked: Floats) -> Ints:
    return np.asarray(estimator.predict(asked), np.int64)
