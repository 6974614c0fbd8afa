"""The boosting paper's experiment: five classifiers over repeated 70/30 splits, and the deployed model."""

from dataclasses import dataclass
from functools import partial
from itertools import chain

import numpy as np

from enose.base.arrays import Flags
from enose.base.progress import Progress
from enose.evaluation import classifiers
from enose.evaluation.classifiers import Lesson, standardise, unchecked
from enose.evaluation.deployed import DEPLOYED, deployed_answers
from enose.evaluation.examples import Examples
from enose.evaluation.measures import Forecasts
from enose.evaluation.options import EvaluateOptions
from enose.model.measured import HeldOut
from enose.training.holdout import splits
from enose.training.holdout.splits import Split
from enose.training.jobs import run_jobs

METHODS = {
    "Boosting": classifiers.boosting,
    "KNN": classifiers.knn,
    "GMM": classifiers.gmm,
    "MLP": classifiers.mlp,
    "SVM": classifiers.svm,
}
# Shuffling flatters when blocks cost the methods, on average, this much accuracy and two standard errors.
_FLATTERY = 0.02


@dataclass(frozen=True)
class Accuracy:
    """The mean and the standard deviation over splits."""

    mean: float
    sd: float

    @classmethod
    def of(cls, hits: list[Flags]) -> "Accuracy":
        shares = [each.mean() for each in hits]
        return cls(float(np.mean(shares)), float(np.std(shares, ddof=len(shares) > 1)))


@dataclass(frozen=True)
class Row:
    """`in_blocks` is without PCA, and None where the splits already hold out groups."""

    method: str
    plain: Accuracy
    after_pca: Accuracy | None
    in_blocks: float | None


@dataclass(frozen=True, eq=False)
class BoostingComparison:
    """`deployed` holds the deployed model's answers in the 70/30 splits."""

    splits: int
    held_out: float
    rows: list[Row]
    deployed: list[HeldOut]
    notes: list[str]
    warnings: list[str]


def compare_boosting(examples: Examples, options: EvaluateOptions, progress: Progress) -> BoostingComparison:
    labels, units, seed = examples.labels, examples.units, options.training.seed
    shuffled = splits.seventy_thirty(labels, units, options.splits_for(len(labels)), seed)
    plain = [*shuffled, *([] if examples.grouped_by else splits.blocks(labels, units))]
    lesson, count, notes = Lesson(examples.raw, labels, units, seed), len(shuffled), list[str]()
    jobs = [
        partial(hits, lesson, split, pca)
        for pca, some in ((False, plain), (True, shuffled))
        for split in some
    ]
    results = run_jobs(jobs, options.jobs, "Five classifiers", progress)
    classes = examples.model.classes
    answers = deployed_answers(examples.deploy, labels, classes, plain, options.jobs, progress, notes)
    ours = [Forecasts.of_answers(each, classes) for each in answers]

    def row(method: str, found: list[Flags]) -> Row:
        blocks, after_pca = found[count : len(plain)], found[len(plain) :]
        return Row(
            method,
            Accuracy.of(found[:count]),
            Accuracy.of(after_pca) if after_pca else None,
            float(np.concatenate(blocks).mean()) if blocks else None,
        )

    rows = [
        *(row(name, [each[name] for each in results]) for name in METHODS),
        row(DEPLOYED, [each.right for each in ours]),
        row(f"{DEPLOYED}, unknown as wrong", [each.right & each.known for each in ours]),
    ]
    held_out = float(np.mean([len(split.test) for split in shuffled])) / len(labels)
    warnings = _flattery(rows[:-1], len(labels))
    return BoostingComparison(count, held_out, rows, list(chain(*answers[:count])), notes, warnings)


@unchecked
def hits(everything: Lesson, split: Split, pca: bool) -> dict[str, Flags]:
    known, asked = standardise(everything.features[split.train], everything.features[split.test], pca)
    lesson = Lesson(known, everything.labels[split.train], everything.units[split.train], everything.seed)
    return {name: method(lesson, asked) == everything.labels[split.test] for name, method in METHODS.items()}


def _flattery(rows: list[Row], examples: int) -> list[str]:
    pairs = [(row.plain.mean, row.in_blocks) for row in rows if row.in_blocks is not None]
    shuffled, blocks = np.mean(pairs, axis=0) if pairs else (0, 0)
    if shuffled - blocks <= max(_FLATTERY, 2 * (blocks * (1 - blocks) / examples) ** 0.5):
        return []
    return [
        f"Shuffled splits flatter: the methods average {shuffled:.1%} on them, but {blocks:.1%} when each class is "
        "held out in five blocks, in its recorded order. Neighbours resemble each other, so trust the blocks."
    ]
