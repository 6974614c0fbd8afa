"""The Venn paper's experiment: three Venn machines, the methods beneath them, and the deployed model."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain

import numpy as np
from sklearn.base import clone
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.preprocessing import MinMaxScaler
from sklearn.svm import SVC

from enose.base.arrays import Floats, Ints
from enose.base.errors import EnoseError
from enose.base.progress import Progress
from enose.evaluation.classifiers import Lesson, softmax_regression, tune_svm, unchecked
from enose.evaluation.deployed import DEPLOYED, deployed_answers
from enose.evaluation.examples import Examples
from enose.evaluation.measures import Forecasts, Measures, measure
from enose.evaluation.options import EvaluateOptions
from enose.evaluation.platt import platt_chances
from enose.evaluation.svm import FullSvm
from enose.evaluation.venn import Inductive, LeaveOneOut, NaiveBayes, Taxonomy, forecast
from enose.model.measured import HeldOut
from enose.training.holdout import splits
from enose.training.holdout.splits import Split
from enose.training.jobs import run_jobs

MACHINES = ("VM-SVM", "VM-SR", "VM-NB")
_COSTS, _GAMMAS = [2.0**power for power in range(2, 15, 2)], [2.0**power for power in range(-9, 0, 2)]
# By default the full machine runs while examples, and examples times pairs of classes, stay within these.
_MOST_FULL_EXAMPLES, _MOST_FULL_DUELS = 500, 15_000
_MOST_REFITS = 200_000


@dataclass(frozen=True, eq=False)
class Row:
    """`taxonomy` is None for a method that gives one probability, and no interval."""

    method: str
    taxonomy: str | None
    forecasts: Forecasts
    measures: Measures


@dataclass(frozen=True, eq=False)
class VennComparison:
    """`online` is in order of arrival, after `first` examples; it is empty if those were all that there are."""

    runs: int
    folds: int
    offline: list[Row]
    online: list[Row]
    first: int
    deployed: list[HeldOut]  # offline
    notes: list[str]


def taxonomies(examples: Examples, options: EvaluateOptions) -> dict[str, str]:
    """For each machine, "full" or "inductive"."""
    count, classes = len(examples.labels), len(examples.model.classes)
    refits = classes * count**2 * (options.runs_for(count) + 0.5)
    if options.taxonomy == "full" and refits > _MOST_REFITS:
        raise EnoseError(
            f"--taxonomy full: VM-SR would need about {refits:,.0f} fits, over the limit of {_MOST_REFITS:,}. "
            "Lower --runs, or leave the option out."
        )
    if options.taxonomy != "auto":
        return dict.fromkeys(MACHINES, options.taxonomy)
    small = count <= _MOST_FULL_EXAMPLES and count * classes * (classes - 1) / 2 <= _MOST_FULL_DUELS
    return {name: "full" if small and name != "VM-SR" else "inductive" for name in MACHINES}


def compare_venn(examples: Examples, options: EvaluateOptions, progress: Progress) -> VennComparison:
    labels, units = examples.labels, examples.units
    classes, seed = examples.model.classes, options.training.seed
    kinds, runs = taxonomies(examples, options), options.runs_for(len(labels))
    offline = splits.cross_validation(labels, units, options.folds, runs, seed)
    online = splits.online(labels, units, seed)
    lesson, notes = Lesson(examples.summary, labels, units, seed), list[str]()

    def rows_of(six: list[dict[str, Forecasts]], ours: list[list[HeldOut]]) -> list[Row]:
        found = {name: Forecasts.join([each[name] for each in six]) for name in six[0]}
        found[DEPLOYED], named = (
            Forecasts.of_answers(list(chain(*ours)), classes),
            {**kinds, DEPLOYED: "score gap"},
        )
        return [Row(name, named.get(name), each, measure(each, len(classes))) for name, each in found.items()]

    if cheaper := [name for name, kind in kinds.items() if kind == "inductive"]:
        notes.append(
            f"{', '.join(cheaper)}: the full machine is dear, so the taxonomy is the cheaper inductive one. It is "
            "valid too, but fits on two thirds of the training set and counts on the rest."
        )
    if not online:
        notes.append("There is no online run: it starts from three examples a class, which took every group.")
    # Online spells grow, so they go first: the cores then end together, on folds of one size.
    every, spells = [*online, *offline], len(online)
    jobs = [partial(six_rows, lesson, kinds, each) for each in every]
    six = run_jobs(jobs, options.jobs, "Venn machines", progress)
    ours = deployed_answers(examples.deploy, labels, classes, every, options.jobs, progress, notes)
    offline_rows, deployed = rows_of(six[spells:], ours[spells:]), list(chain(*ours[spells:]))
    online_rows = rows_of(six[:spells], ours[:spells]) if online else []
    first = len(online[0].train) if online else len(labels)
    return VennComparison(runs, round(len(offline) / runs), offline_rows, online_rows, first, deployed, notes)


@unchecked
def six_rows(everything: Lesson, kinds: dict[str, str], split: Split) -> dict[str, Forecasts]:
    """Scaling and settings come from `split.train` alone."""
    features = MinMaxScaler().fit(everything.features[split.train]).transform(everything.features)
    everything = replace(everything, features=features)
    labels, lesson = everything.labels, everything.take(split.train)
    classes, present, asked = int(labels.max()) + 1, np.unique(lesson.labels), features[split.test]
    cost, gamma = tune_svm(lesson, _COSTS, _GAMMAS)
    softmax, bayes = softmax_regression(lesson), NaiveBayes(features, labels, classes)
    fitting, counting = splits.for_calibration(labels, split.train, everything.seed)
    proper = everything.take(fitting)

    def refit_softmax(rows: Ints, their_labels: Ints, row: int) -> int:
        return int(clone(softmax).fit(features[rows], their_labels).predict(features[[row]])[0])

    def inductive_svm() -> Ints:
        own_cost, own_gamma = tune_svm(proper, _COSTS, _GAMMAS)
        return np.asarray(
            SVC(C=own_cost, gamma=own_gamma).fit(proper.features, proper.labels).predict(features)
        )

    def machine(name: str, full: Callable[[], Taxonomy], predicted: Callable[[], Ints]) -> Forecasts:
        if kinds[name] == "full":
            return forecast(full(), labels, split.train, split.test, split.taught)
        return forecast(Inductive(predicted(), classes), labels, counting, split.test, split.taught)

    def plain(chances_of_present: Floats) -> Forecasts:
        return Forecasts.of_chances(labels[split.test], chances_of_present @ np.eye(classes)[present])

    folds = splits.inner_folds(lesson.labels, lesson.units, 5, lesson.seed)
    return {
        "VM-SVM": machine(
            "VM-SVM", lambda: FullSvm(rbf_kernel(features, gamma=gamma), cost, labels, classes), inductive_svm
        ),
        "Platt": plain(platt_chances(lesson.features, lesson.labels, folds, asked, cost, gamma)),
        "VM-SR": machine(
            "VM-SR",
            lambda: LeaveOneOut(refit_softmax, labels, classes),
            lambda: softmax_regression(proper).predict(features),
        ),
        "SR": plain(softmax.predict_proba(asked)),
        "VM-NB": machine(
            "VM-NB", lambda: bayes, lambda: bayes.chances(fitting, np.arange(len(labels))).argmax(axis=1)
        ),
        "NB": plain(bayes.chances(split.train, split.test)[:, present]),
    }
