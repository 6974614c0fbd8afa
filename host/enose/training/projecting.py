"""The chosen method as integer projections, and the features that it gives examples that it has not seen."""

from dataclasses import dataclass, replace

import numpy as np

from enose.base.arrays import Ints
from enose.pipeline.projections import project
from enose.pipeline.settings import Projection
from enose.training import tuning
from enose.training.holdout.fits import fit_folds, held_out_margins
from enose.training.linear import Fitter
from enose.training.losses import (
    smallest_as_good,
    temperature,
    tempered_loss,
)
from enose.training.problem import Problem
from enose.training.quantise import quantise
from enose.training.search import Choice


@dataclass(frozen=True, eq=False)
class Projected:
    """For each stage: its projection, and `features[variant, example, class]` from fits that left the example out."""

    choice: Choice
    projections: list[Projection]
    features: list[Ints]


def fit_projections(problem: Problem, choice: Choice) -> Projected:
    """Integer projections for every stage: int8, unless int16 is better and fits."""
    if choice.method is None:
        return Projected(choice, [], [])
    labels, count = problem.labels, len(problem.classes)
    options = [
        Projected(each, [], []) for each in (choice, replace(choice, weight_bytes=2)) if each.fits(problem)
    ]
    for stage, width in enumerate(choice.view.stage_columns):
        columns, folds = choice.view.columns[:, :, :width], problem.folds
        if choice.scores:
            fits = choice.scores[stage]
        else:
            (fits,) = fit_folds(columns, labels, count, folds, [choice.method])
        unit = tuning.STEPS_PER_ODDS * temperature(held_out_margins(fits, columns, folds), labels)
        whole = Fitter(columns, labels, count).fit(choice.method)
        for option in options:
            features = np.zeros((len(columns), len(labels), count), np.int64)
            for scores, (train, test) in zip(fits, folds, strict=True):
                projection = quantise(scores, columns[0, train], option.choice.weight_bytes, unit)
                held_out = project(projection, columns[:, test].reshape(-1, width))
                features[:, test] = held_out.reshape(len(columns), -1, count)
            option.projections.append(quantise(whole, columns[0], option.choice.weight_bytes, unit))
            option.features.append(features)
    losses = [
        np.mean([tempered_loss(stage[0] / 1.0, labels) for stage in each.features], axis=0)
        for each in options
    ]
    return options[smallest_as_good(losses, [each.choice.weight_bytes for each in options])]
