"""Linear scores for each class: discriminant analysis, with one or more prototypes a class, or softmax regression."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.cluster.hierarchy import ward
from scipy.linalg.lapack import dtrtri

from enose.base.arrays import Floats, Ints
from enose.pipeline.projections import over_rivals
from enose.pipeline.venn import rank
from enose.training import tuning
from enose.training.clusters import cut
from enose.training.distances import distances_apart, squared_distances
from enose.training.positive import solve_positive
from enose.training.softmax import fit_softmax


@dataclass(frozen=True)
class Method:
    """The average of its `parts`; else softmax regression if `penalty` is set; else discriminant analysis."""

    prototypes: int = 1
    shrinkage: float = tuning.WHITENING_SHRINKAGE
    penalty: float | None = None
    parts: tuple["Method", ...] = ()

    def __str__(self) -> str:
        if self.parts:
            return "a blend of LDA and softmax regression"
        if self.penalty is not None:
            return f"softmax regression (penalty {self.penalty:g})"
        several = f"{self.prototypes} prototypes a class, " if self.prototypes > 1 else ""
        return f"LDA ({several}shrinkage {self.shrinkage:g})"


# Each part goes wrong in its own way on a new day, so their average holds up better than any of them.
BLEND = Method(parts=(Method(1, 1e-4), Method(1, 0.1), Method(penalty=1.0)))
QUICK_METHODS = (BLEND, *BLEND.parts, Method(1, 1e-2), Method(2, 3e-3))
METHODS = (
    BLEND,
    *(Method(1, shrinkage) for shrinkage in tuning.SHRINKAGES),
    *(
        Method(prototypes, shrinkage)
        for prototypes in tuning.PROTOTYPES
        for shrinkage in tuning.PROTOTYPE_SHRINKAGES
    ),
    *(Method(penalty=penalty) for penalty in tuning.PENALTIES),
)


@dataclass(frozen=True, eq=False)
class Scores:
    """`weights[column, class * prototypes + p]`, in the columns' own units."""

    prototypes: int
    weights: Floats
    biases: Floats

    def sums(self, columns: Ints | Floats) -> Floats:
        sums: Floats = columns @ self.weights + self.biases
        return sums

    def margins(self, columns: Ints | Floats) -> Floats:
        return over_rivals(self.sums(columns), self.prototypes)


class Fitter:
    """Fits any method to one training set, `columns[variant, example, column]`, sharing the work between them."""

    def __init__(self, columns: Ints, labels: Ints, classes: int) -> None:
        self._classes, self._examples = classes, len(labels)
        self._labels = np.tile(labels, len(columns))
        rows = columns.reshape(-1, columns.shape[2]).astype(float)
        self._centre = rows.mean(axis=0)
        rows -= self._centre
        self._spread = np.sqrt(np.einsum("ij,ij->j", rows, rows) / len(rows)).clip(1)
        rows /= self._spread
        self._rows, self._basis = rows, None
        if rows.shape[1] > tuning.MOST_DIMENSIONS:
            from sklearn.utils.extmath import randomized_svd  # slow to load

            components = min(tuning.MOST_DIMENSIONS, len(rows))
            _, _, directions = randomized_svd(self._rows, components, n_iter=1, random_state=0)
            self._basis = directions.T
            self._rows = self._rows @ self._basis
        self._fits: dict[Method, Scores] = {}
        self._gram = self._rows.T @ self._rows
        self._groupings = {1: self._statistics(self._labels, classes)}

    def fit(self, method: Method) -> Scores:
        scores = self._standardised(method)
        weights, biases = scores.weights, scores.biases
        weights = (weights if self._basis is None else self._basis @ weights) / self._spread[:, None]
        return Scores(method.prototypes, weights, biases - self._centre @ weights)

    def _standardised(self, method: Method) -> Scores:
        if method not in self._fits:
            if method.parts:
                weights, biases = self._blend(method.parts)
            else:
                weights, biases = (
                    self._discriminant(method) if method.penalty is None else self._softmax(method.penalty)
                )
            absent = np.repeat(np.bincount(self._labels, minlength=self._classes) == 0, method.prototypes)
            if absent.any():  # a class that this fold lacks scores just under the average of the others
                weights[:, absent] = weights[:, ~absent].mean(axis=1, keepdims=True)
                biases[absent] = biases[~absent].mean() - 1
            self._fits[method] = Scores(method.prototypes, weights, biases)
        return self._fits[method]

    def _blend(self, methods: tuple[Method, ...]) -> tuple[Floats, Floats]:
        """Each part has one prototype, and is scaled so that its typical lead is the same."""
        parts = [self._standardised(method) for method in methods]
        leads = [rank(each.sums(self._rows))[1] for each in parts]
        shares = [1 / max(float(np.median(each)), 1e-9) for each in leads]
        weights = np.tensordot(shares, [each.weights for each in parts], 1)
        return weights, np.dot(shares, [each.biases for each in parts])

    def _statistics(self, members: Ints, count: int) -> tuple[Floats, Floats]:
        """Each group's mean, and the covariance within groups."""
        membership = np.eye(count)[members]
        sizes = membership.sum(axis=0)[:, None]
        means = membership.T @ self._rows / np.maximum(sizes, 1)
        return means, (self._gram - means.T @ (sizes * means)) / len(self._rows)

    @cached_property
    def _whitener(self) -> Floats:
        root = np.linalg.cholesky(_shrunk(self._groupings[1][1], tuning.WHITENING_SHRINKAGE))
        whitener: Floats = dtrtri(root.T)[0]
        return whitener

    @cached_property
    def _merges(self) -> list[tuple[Ints, Floats, Floats, Floats]]:
        """For each class: its examples, their whitened rows, those that were clustered, and Ward's tree."""
        merges = []
        for label in range(self._classes):
            members = np.flatnonzero(self._labels[: self._examples] == label)
            points = self._rows[members] @ self._whitener
            sample = points[:: len(points) // tuning.MOST_CLUSTERED + 1]
            tree = ward(distances_apart(sample)) if len(sample) > 1 else np.empty((0, 4))
            merges.append((members, points, sample, tree))
        return merges

    def _grouping(self, prototypes: int) -> tuple[Floats, Floats]:
        if prototypes not in self._groupings:
            groups = np.zeros(self._examples, np.int64)
            for label, (members, points, sample, tree) in enumerate(self._merges):
                found = cut(tree, prototypes)
                if len(sample) < len(points):
                    centres = np.array([sample[found == k].mean(axis=0) for k in np.unique(found)])
                    found = squared_distances(points, centres).argmin(axis=1)
                groups[members] = label * prototypes + found
            count, (class_means, class_spread) = self._classes * prototypes, self._groupings[1]
            means, spread = self._statistics(np.resize(groups, len(self._rows)), count)
            # The class's mean counts as one more example, which steadies a prototype of few.
            sizes = np.bincount(groups, minlength=count)[:, None]
            means = (sizes * means + np.repeat(class_means, prototypes, axis=0)) / (sizes + 1)
            self._groupings[prototypes] = means, spread + tuning.BETWEEN_PROTOTYPES * (class_spread - spread)
        return self._groupings[prototypes]

    def _discriminant(self, method: Method) -> tuple[Floats, Floats]:
        means, spread = self._grouping(method.prototypes)
        weights = solve_positive(_shrunk(spread, method.shrinkage), means.T)
        return weights, -(means.T * weights).sum(axis=0) / 2

    @cached_property
    def _whitened(self) -> Floats:
        """One variant of each example, which keeps softmax regression's iterations cheap."""
        examples, variants = np.arange(self._examples), len(self._rows) // self._examples
        whitened: Floats = self._rows[examples % variants * self._examples + examples] @ self._whitener
        return whitened

    def _softmax(self, penalty: float) -> tuple[Floats, Floats]:
        weights, biases = np.zeros((len(self._gram), self._classes)), np.zeros(self._classes)
        present, labels = np.unique(self._labels[: self._examples], return_inverse=True)
        if len(present) > 1:
            whitened_weights, biases[present] = fit_softmax(self._whitened, labels, penalty)
            weights[:, present] = self._whitener @ whitened_weights
        return weights, biases


def _shrunk(covariance: Floats, shrinkage: float) -> Floats:
    level = max(float(np.trace(covariance)) / len(covariance), 1e-6)
    shrunk = (1 - shrinkage) * covariance
    shrunk.flat[:: len(shrunk) + 1] += shrinkage * level
    return shrunk
