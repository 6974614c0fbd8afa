"""Measure a model by fitting it again without each fold."""

from collections.abc import Callable, Sequence
from functools import partial
from time import thread_time

import numpy as np
from joblib import cpu_count

from enose.base.arrays import Flags
from enose.base.errors import EnoseError
from enose.base.forks import may_fork
from enose.base.progress import Progress, one_step
from enose.model import Model
from enose.model.measured import ReadingCounts, Validation
from enose.training.holdout import tuning
from enose.training.holdout.folds import Folds
from enose.training.holdout.parts import Parts
from enose.training.jobs import in_background, run_jobs, workers_for

# A fit to this many numbers takes several seconds, which pays for a second process even if it is not a fork.
_MANY_VALUES = 4_000_000
_TITLE = "Validating"


def fit_and_validate(
    fit: Callable[[], Model],
    parts: Parts,
    folds: Folds,
    values: int,
    progress: Progress,
    counts: Sequence[int] | None = None,
) -> tuple[Model, Validation | None, list[str]]:
    """The model of all the data, which holds this many `values`; what was measured; and notes on folds that failed.

    `counts` has each class's examples, if they are known before the fit.
    """
    jobs = [partial(_held_out, parts, training, test) for training, test in folds]
    early = _beside_the_fit(_needed(folds, counts), values)
    with in_background(jobs[:early], _TITLE, progress) as early_results:
        started_s = thread_time()
        with one_step(progress, "Training"):
            model = fit()
        fit_s = thread_time() - started_s
        found = early_results()
    if later := jobs[early : _needed(folds, model.training.counts)]:
        found += run_jobs(later, workers_for(len(later), fit_s), _TITLE, progress)
    return model, *_summed(folds, found)


def _beside_the_fit(needed: int, values: int) -> int:
    """How many of the folds that are sure to be needed start at once."""
    cores = cpu_count()
    if cores == 1:
        return 0
    if values >= _MANY_VALUES:  # each process takes much memory
        return 1
    # Fits that would be left over for a last round, with some cores idle, share the cores in the first.
    return min(needed, cores - 1 + (needed + 1) % cores) if may_fork() else 0


def _summed(folds: Folds, found: Sequence[Validation | str]) -> tuple[Validation | None, list[str]]:
    """`found` is for the first few folds. None if nothing could be held out."""
    every = list(folds)
    results, notes, scored = [], [], np.zeros(len(folds.numbers), bool)
    for (_, test), result in zip(every, found, strict=False):
        if isinstance(result, str):
            notes.append(f"One of the {folds.scheme} could not be held out, because without it: {result}")
        else:
            results.append(result)
            scored |= test
    answers = tuple(answer for each in results for answer in each.answers)
    validation = Validation(
        scheme=f"{len(results)} of {len(every)} folds, by {folds.scheme}",
        answers=answers,
        independent=folds.distinct(scored),
        air_hours=sum(each.air_hours for each in results),
        false_alarms=sum(each.false_alarms for each in results),
        readings=sum((each.readings for each in results), ReadingCounts()),
        amounts=tuple(amount for each in results for amount in each.amounts),
    )
    return validation if validation.answers else None, notes


def _held_out(parts: Parts, training: Flags, test: Flags) -> Validation | str:
    """The fold's score, or why it has none."""
    try:
        return parts.score(parts.refit(np.flatnonzero(training)), np.flatnonzero(test))
    except EnoseError as error:
        return str(error)


def _needed(folds: Folds, counts: Sequence[int] | None) -> int:
    """How many folds, from the latest, hold enough examples in all and of the rarest class. At least one does."""
    every = len(list(folds))
    if folds.grouped:  # each group may go wrong in its own way
        return every
    if counts is None:
        return 1
    shares = np.cumsum([folds.distinct(test) for _, test in folds]) / len(folds.numbers)
    needed = max((tuning.ENOUGH_HELD_OUT - 0.5) / sum(counts), (tuning.ENOUGH_OF_A_CLASS - 0.5) / min(counts))
    return min(int(np.searchsorted(shares, needed)) + 1, every)
