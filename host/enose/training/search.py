"""Choose the columns and their projections, by cross-validation, within the device's memory."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np

from enose.base.arrays import Floats, Ints
from enose.model.image.sizes import Outline
from enose.model.measured import Trial
from enose.training import tuning
from enose.training.holdout.fits import fit_folds, held_out_margins
from enose.training.holdout.folds import Folds
from enose.training.linear import BLEND, METHODS, QUICK_METHODS, Method, Scores
from enose.training.losses import (
    clearly_beaten,
    smallest_as_good,
    standard_error,
    tempered_loss,
    worth_leaving,
)
from enose.training.problem import Problem, View


@dataclass(frozen=True, eq=False)
class Choice:
    """With no `method`, the trees see the columns alone.

    `scores[stage][fold]` are the method's with that fold left out, if the search kept them and saw every example.
    """

    view: View
    method: Method | None
    weight_bytes: Literal[1, 2] = 1
    scores: Sequence[Sequence[Scores]] = ()

    def __str__(self) -> str:
        weights = (
            f"{self.method} with int{8 * self.weight_bytes} weights" if self.method else "no projections"
        )
        return f"{self.view}; {weights}"

    def outline(self, classes: Sequence[str]) -> Outline:
        """The model with only its first round of trees in each stage."""
        return Outline(
            classes=classes,
            window=self.view.window,
            stage_columns=self.view.stage_columns,
            sums=len(classes) * self.method.prototypes if self.method else 0,
            weight_bytes=self.weight_bytes,
            probes=len(self.view.probes[0]),
            rise=len(self.view.rise),
            categories=tuning.CATEGORIES,
            rules=len(tuning.STAIR_EDGES),
            rule_bytes=tuning.RULE_BYTES,
        )

    def flash_bytes(self, classes: Sequence[str]) -> int:
        return self.outline(classes).flash_bytes()

    def ram_bytes(self, classes: Sequence[str]) -> int:
        return self.outline(classes).ram_bytes()

    def fits(self, problem: Problem) -> bool:
        outline = self.outline(problem.classes)
        return outline.flash_bytes() <= problem.flash_bytes and outline.ram_bytes() <= problem.ram_bytes


class Result(NamedTuple):
    """Every example's loss, the last stage's accuracy, and `scores[stage][fold]`.

    The scores are kept only if they take little memory.
    """

    losses: Floats
    accuracy: float
    scores: Sequence[Sequence[Scores]]


Tried = dict[Choice, Result]


def search(problem: Problem, families: Sequence[Sequence[View]]) -> tuple[Choice, list[Trial]]:
    """Each family is one kind of column, from its coarsest view to its finest."""
    quick: Tried = {}
    if len(families) > 1:
        quick = _try_quickly(problem, [views[0] for views in families])
        if quick:
            best = _pick(problem, quick).view
            families = [views for views in families if views[0] is best]
    views = [view for family in families for view in family]
    # The blend is a guard against other days. Shuffled rows say nothing of those, unless they are of ageing sensors.
    guarded = not problem.folds.shuffled or any(view.knee for view in views)
    methods = [method for method in METHODS if method != BLEND or guarded]
    choices = [Choice(view, method) for view in views for method in methods]
    if guarded and _blend_holds(problem, quick, views[0]):
        seen = {(each.view, each.method) for each in quick}
        choices = [each for each in choices if each.method == BLEND or (each.view, each.method) in seen]
    tried = _try(problem, choices, quick)
    if not tried:  # too little room for early answers
        tried = _try(problem, [Choice(view.in_stages(1), method) for view in views for method in methods])
    if not tried:
        return Choice(views[0].in_stages(1), None), []
    trials = [
        Trial(
            description=str(choice),
            model_bytes=choice.flash_bytes(problem.classes),
            accuracy=round(result.accuracy, 4),
        )
        for choice, result in tried.items()
    ]
    choice = _pick(problem, _retry(problem, tried))
    saw_all = len(tried[choice].losses) == len(problem.labels)
    return replace(choice, scores=tried[choice].scores if saw_all else ()), trials


def _try_quickly(problem: Problem, views: Sequence[View]) -> Tried:
    """Others must lead the logarithms by the head start, which they cannot if the logarithms lose less than that."""
    choices = [Choice(view, method) for view in views for method in QUICK_METHODS]
    logarithmic = _try(problem, [each for each in choices if each.view.knee])
    if any(each.losses.mean() <= tuning.SAFE_HEAD_START for each in logarithmic.values()):
        return logarithmic
    return _try(problem, choices, logarithmic)


def _blend_holds(problem: Problem, quick: Tried, view: View) -> bool:
    """Whether it would be a waste to try the rest of the methods.

    Among shuffled rows a rival must lead by the head start, which it cannot if the blend loses less than that. In other
    folds it must do far more. So where the blend does well, one of its kind would have led by the head start already.
    """
    losses = {choice.method: each.losses.mean() for choice, each in quick.items() if choice.view is view}
    if BLEND not in losses or losses[BLEND] > tuning.GOOD_LOSS:
        return False
    rival = 0 if problem.folds.shuffled else min(losses.values())
    return bool(losses[BLEND] - rival <= tuning.SAFE_HEAD_START)


def _retry(problem: Problem, tried: Tried) -> Tried:
    """The front runners again on other shuffles, since on a small set the luck of one often decides."""
    if not problem.reshuffles:
        return tried
    ranked = sorted(tried, key=lambda choice: float(tried[choice].losses.mean()))
    finalists = [each for k, each in enumerate(ranked) if k < tuning.FINALISTS or each.method == BLEND]
    runs, shuffles = [tried], 1 + len(problem.reshuffles)
    for folds in problem.reshuffles:
        finalists = _in_the_running(finalists, runs, shuffles)
        if len(finalists) > 1:
            runs.append(_try(replace(problem, folds=folds), finalists))
    return {each: tried[each]._replace(losses=_mean_losses(each, runs)) for each in finalists}


def _in_the_running(finalists: list[Choice], runs: list[Tried], shuffles: int) -> list[Choice]:
    """The blends, and the others that the luck of the shuffles still to come could make the choice."""
    # One shuffle moves a gap by up to about its standard error. This is how far the mean of all may be from theirs.
    luck = tuning.LUCKY_ERRORS * (1 / len(runs) - 1 / shuffles) ** 0.5

    def could_lead(own: Floats, rival: Floats, by: float) -> bool:
        return bool((rival - own).mean() + luck * standard_error(rival - own) >= by)

    losses = {each: _mean_losses(each, runs) for each in finalists}
    blends = [each for each in finalists if each.method == BLEND]
    if blends:
        safe = min((losses[each] for each in blends), key=np.mean)
        if not any(could_lead(own, safe, tuning.SAFE_HEAD_START) for own in losses.values()):
            return blends
    losses = {each: own + _handicap(each) for each, own in losses.items()}
    best = min(losses.values(), key=np.mean)
    return [
        each for each in finalists if each in blends or could_lead(losses[each], best, -tuning.MOST_SLACK)
    ]


def _mean_losses(choice: Choice, runs: list[Tried]) -> Floats:
    losses: Floats = np.mean([run[choice].losses for run in runs], axis=0)
    return losses


def _handicap(choice: Choice) -> float:
    barely_shrunk = choice.method is not None and choice.method.shrinkage < tuning.LITTLE_SHRINKAGE
    return tuning.LITTLE_SHRINKAGE_HANDICAP if barely_shrunk else 0.0


def _ageing_well(tried: Tried) -> Tried:
    """Those in logarithms, unless they clearly lose."""
    logarithmic = {choice: result for choice, result in tried.items() if choice.view.knee}
    if not logarithmic:
        return tried
    if clearly_beaten(*([result.losses for result in each.values()] for each in (logarithmic, tried))):
        return {choice: result for choice, result in tried.items() if not choice.view.knee}
    return logarithmic


def _pick(problem: Problem, tried: Tried) -> Choice:
    tried = _ageing_well(tried)
    blends = {choice: result for choice, result in tried.items() if choice.method == BLEND}
    if blends:
        every = [each.losses for each in tried.values()]
        safe = [each.losses for each in blends.values()]
        folds = problem.folds.of(_sample(problem.labels))
        if not (clearly_beaten(safe, every) if folds.shuffled else worth_leaving(safe, every, folds)):
            tried = blends
    sizes = [choice.flash_bytes(problem.classes) for choice in tried]
    losses = [each.losses + _handicap(choice) for choice, each in tried.items()]
    return list(tried)[smallest_as_good(losses, sizes)]


def _try(problem: Problem, choices: Sequence[Choice], earlier: Tried | None = None) -> Tried:
    """Cross-validate each choice that fits the device, unless it was `earlier` on the same folds."""
    rows = _sample(problem.labels)
    labels, count = problem.labels[rows], len(problem.classes)
    most_prototypes = max(1, np.median(np.bincount(labels)) // tuning.EXAMPLES_PER_PROTOTYPE)
    possible = {
        each: each.method
        for each in choices
        if each.method and each.method.prototypes <= most_prototypes and each.fits(problem)
    }
    known = {(choice.view, choice.method): result for choice, result in (earlier or {}).items()}
    for view in dict.fromkeys(choice.view for choice in possible):
        methods = [method for each, method in possible.items() if each.view is view]
        methods = [method for method in methods if (view, method) not in known]
        if not methods:
            continue
        results = _validate(view, rows, labels, count, problem.folds.of(rows), methods)
        known |= {(view, method): result for method, result in zip(methods, results, strict=True)}
    return {each: known[each.view, method] for each, method in possible.items()}


def _validate(
    view: View, rows: Ints, labels: Ints, classes: int, folds: Folds, methods: Sequence[Method]
) -> list[Result]:
    results = [Result(np.zeros(len(rows)), 0, []) for _ in methods]
    for stage, width in enumerate(view.stage_columns, 1):
        columns, weight = view.columns[:, rows, :width], _stage_weight(stage, len(view.stage_columns))
        for k, fits in enumerate(fit_folds(columns, labels, classes, folds, methods)):
            margins = held_out_margins(fits, columns, folds)
            losses = results[k].losses + weight * tempered_loss(margins, labels)
            accuracy = float((margins.argmax(axis=1) == labels).mean())
            is_small = view.stage_columns[-1] * len(fits[0].biases) <= tuning.MOST_KEPT_WEIGHTS
            results[k] = Result(losses, accuracy, [*results[k].scores, fits] if is_small else [])
    return results


def quick_losses(columns: Ints, labels: Ints, folds: Folds, methods: Sequence[Method]) -> list[Floats]:
    """For each method, the loss of each example of an even sample when it is left out."""
    rows, classes = _sample(labels), int(labels.max()) + 1
    columns, labels, folds = columns[:, rows], labels[rows], folds.of(rows)
    every = fit_folds(columns, labels, classes, folds, methods)
    return [tempered_loss(held_out_margins(fits, columns, folds), labels) for fits in every]


def _stage_weight(stage: int, stages: int) -> float:
    """The last stage counts as much as the early ones together."""
    if stages == 1:
        return 1.0
    return 0.5 if stage == stages else 0.5 / (stages - 1)


def _sample(labels: Ints) -> Ints:
    stride = len(labels) / tuning.MOST_SEARCHED
    classes = [np.flatnonzero(labels == label) for label in np.unique(labels)]
    counts = [
        min(len(each), max(int(len(each) / stride), tuning.FEWEST_SEARCHED_OF_A_CLASS)) for each in classes
    ]
    picks = (
        each[np.linspace(0, len(each) - 1, n).astype(int)] for each, n in zip(classes, counts, strict=True)
    )
    return np.sort(np.concatenate(list(picks)))
