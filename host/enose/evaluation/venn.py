"""The Venn machine, and taxonomies for it. Examples are indices into one set, whose unseen labels are never read."""

from collections.abc import Callable
from typing import Protocol

import numpy as np

from enose.base.arrays import Flags, Floats, Ints
from enose.evaluation.measures import Forecasts

# Of a feature scaled from 0 to 1, so that a constant one cannot rule naive Bayes.
VARIANCE_FLOOR = 1e-6


class Taxonomy(Protocol):
    """An example's category is the class that is predicted for it."""

    def sort(self, members: Ints, new: int) -> tuple[int, Flags]:
        """The category of `new`, and `peers[trial label, member]`: who shares it once `new` joins with that label."""


def venn_matrix(peers: Flags, labels: Ints) -> Floats:
    """Row y is the distribution of labels in the new example's category, if its own label is y."""
    trials = np.eye(len(peers))
    counts = peers @ trials[labels] + trials
    return np.asarray(counts / counts.sum(axis=1, keepdims=True))


def venn_answer(matrix: Floats, category: int) -> tuple[int, float, float]:
    """The column with the largest minimum, and its range. The category's own class wins a tie."""
    quality = matrix.min(axis=0)
    best = category if quality[category] == quality.max() else int(quality.argmax())
    return best, float(quality[best]), float(matrix[:, best].max())


def forecast(taxonomy: Taxonomy, labels: Ints, members: Ints, test: Ints, taught: Ints | None) -> Forecasts:
    """Online, the first `taught[k]` of `test` have joined the members by answer k."""
    answers = []
    for k, new in enumerate(test.tolist()):
        known = members if taught is None else np.append(members, test[: taught[k]])
        category, peers = taxonomy.sort(known, new)
        answers.append(venn_answer(venn_matrix(peers, labels[known]), category))
    best, lower, upper = map(np.array, zip(*answers, strict=True))
    return Forecasts(labels[test], best, lower, upper, np.ones(len(test), bool))


class Inductive:
    """One classifier, fitted to examples that are not members, has predicted every example."""

    def __init__(self, predicted: Ints, classes: int) -> None:
        self._predicted, self._classes = predicted, classes

    def sort(self, members: Ints, new: int) -> tuple[int, Flags]:
        category = int(self._predicted[new])
        return category, np.tile(self._predicted[members] == category, (self._classes, 1))


class LeaveOneOut:
    """The full machine as the paper defines it: for each trial label, a fit without each example.

    `predict(rows, labels, row)` fits a classifier to those rows and labels, and gives its class for `row`.
    """

    def __init__(self, predict: Callable[[Ints, Ints, int], int], labels: Ints, classes: int) -> None:
        self._predict, self._labels, self._classes = predict, labels, classes

    def sort(self, members: Ints, new: int) -> tuple[int, Flags]:
        category = self._predict(members, self._labels[members], new)
        peers = np.zeros((self._classes, len(members)), bool)
        for trial, k in np.ndindex(peers.shape):
            others = np.delete(members, k)
            predicted = self._predict(
                np.append(others, new), np.append(self._labels[others], trial), int(members[k])
            )
            peers[trial, k] = predicted == category
        return category, peers


class NaiveBayes:
    """Gaussian naive Bayes. As a taxonomy it is the full machine: leaving an example out only downdates its class."""

    def __init__(self, features: Floats, labels: Ints, classes: int) -> None:
        self._features, self._labels, self._classes = features, labels, classes
        self._kept: dict[bytes, Floats] = {}

    def chances(self, members: Ints, asked: Ints) -> Floats:
        """`chances[example, class]` for examples that are not members."""
        scores = self._scores(members)[asked]
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        return np.asarray(odds / odds.sum(axis=1, keepdims=True))

    def sort(self, members: Ints, new: int) -> tuple[int, Flags]:
        rows, labels = np.append(members, new), self._labels[members]
        scores, points = self._scores(members)[rows], self._features[rows]
        category, peers = int(scores[-1].argmax()), []
        for trial in range(self._classes):
            tried = scores.copy()
            tried[:, trial] = _log_joint(points, np.append(labels == trial, True))
            peers.append(tried[:-1].argmax(axis=1) == category)
        return category, np.array(peers)

    def _scores(self, members: Ints) -> Floats:
        """`scores[example, class]`, of every example."""
        columns = []
        for label in range(self._classes):
            inside = np.zeros(len(self._labels), bool)
            inside[members] = self._labels[members] == label
            if (key := inside.tobytes()) not in self._kept:
                self._kept[key] = _log_joint(self._features, inside)
            columns.append(self._kept[key])
        return np.transpose(columns)


def _log_joint(points: Floats, inside: Flags) -> Floats:
    """Each point's log density, times the class's size, under the class of the points `inside` less itself."""
    count = int(inside.sum())
    if not count:
        return np.full(len(points), -np.inf)
    squares = points - points[inside].mean(axis=0)
    squares *= squares
    own = squares[inside]
    spread = own.sum(axis=0)
    scores = _log_gaussian(squares, spread, count)
    scores[inside] = -np.inf
    if count > 1:
        stretch = count / (count - 1)
        scores[inside] = _log_gaussian(own * stretch**2, np.maximum(spread - own * stretch, 0), count - 1)
    return scores


def _log_gaussian(squares: Floats, spread: Floats, count: int) -> Floats:
    variance = spread / count + VARIANCE_FLOOR
    return np.asarray(np.log(count) - (np.vecdot(squares, 1 / variance) + np.log(variance).sum(axis=-1)) / 2)
