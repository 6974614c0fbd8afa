"""Training on ready-made features."""

from dataclasses import replace
from functools import partial

import numpy as np

from enose.base.arrays import Floats, Ints
from enose.base.classes import class_means
from enose.base.errors import EnoseError
from enose.model import Model
from enose.model.feeding import table_feed
from enose.model.labels import FEWEST_EXAMPLES
from enose.model.measured import Training
from enose.pipeline.row import RowWindow
from enose.pipeline.settings import Inputs
from enose.recordings import Table
from enose.recordings.layout import MAX_COLUMNS
from enose.training import ppm, tuning
from enose.training.ageing import ageing_well
from enose.training.holdout.choice import table_folds
from enose.training.holdout.parts import TableParts
from enose.training.jobs import on_one_thread
from enose.training.learner import Learnt, check_classes, learn, limits
from enose.training.options import TrainOptions
from enose.training.problem import Problem, View
from enose.training.shapes import pick_probes


@on_one_thread()
def fit_table(table: Table, options: TrainOptions | None = None, fewest: int = FEWEST_EXAMPLES) -> Model:
    """A model of all these rows, with no accuracy measured. `train_table` measures it."""
    options = options or TrainOptions()
    classes, labels = table_labels(table, fewest)
    if options.board is not None:
        raise EnoseError("--board does not go with --table: a table's model reads features, not sensors.")
    if len(table.columns) > MAX_COLUMNS:
        raise EnoseError(
            f"{table.files[0]}: {len(table.columns)} features are over the limit of {MAX_COLUMNS}."
        )
    count, shuffles = (
        (2 * tuning.FOLDS, tuning.SHUFFLES) if len(labels) < tuning.SMALL_TABLE_ROWS else (tuning.FOLDS, 1)
    )
    folds, *others = table_folds(table, labels, range(options.seed, options.seed + shuffles), count)
    reshuffles = tuple(others)
    problem = Problem(
        labels, classes, folds, *limits(options, None), options.seed, options.refused_share, reshuffles
    )
    notes: list[str] = []
    problem = replace(problem, ppm=ppm.of_table(table, labels, classes, notes))
    scalings = dict([_as_given(table)])
    if options.recipe == "auto" and _has_true_zero(table.values):
        view, inputs = _from_zero(table)
        scalings |= dict.fromkeys(ageing_well([view], problem), inputs)

    def finish(learnt: Learnt) -> Model:
        window = learnt.choice.view.window
        inputs = next(inputs for view, inputs in scalings.items() if view.window == window)
        codes = table_feed(inputs, table.files[0], table.values).codes
        means = [codes.mean(axis=0), *class_means(codes, labels, len(classes))]
        training = Training(
            recipe=options.recipe,
            seed=options.seed,
            simulated=table.simulated,
            counts=np.bincount(labels).tolist(),
            chosen=str(learnt.choice),
            trials=learnt.trials,
            notes=tuple(notes),
        )
        typical = tuple(map(tuple, np.rint(means).astype(int).tolist()))
        return Model(classes, None, inputs, window, learnt.classifier, typical, training, learnt.booster_json)

    return learn(problem, [[view] for view in scalings], options, None, finish)


def _as_given(table: Table) -> tuple[View, Inputs]:
    centre = np.median(table.values, axis=0)
    distances = np.abs(table.values - centre)
    furthest, wild = distances.max(axis=0), tuning.TABLE_WILD_RATIO * np.quantile(distances, 0.9, axis=0)
    reach = np.where(wild > 0, np.minimum(furthest, wild), furthest)
    return _scaled(
        table, centre, tuning.TABLE_FULL_SCALE / np.where(reach > 0, reach, tuning.TABLE_FULL_SCALE)
    )


def _has_true_zero(values: Floats) -> bool:
    """A logarithm means nothing once most columns have been centred, or stretched from 0 to 1."""
    near = tuning.RESCALED_WITHIN
    centred = np.minimum((values < 0).mean(axis=0), (values > 0).mean(axis=0)) > near
    stretched = (np.abs(values.min(axis=0)) < near) & (np.abs(values.max(axis=0) - 1) < near)
    return bool((centred | stretched).mean() < 0.5)


def _from_zero(table: Table) -> tuple[View, Inputs]:
    """A column's ordinary size is its median's, unless that would leave no room for its larger values."""
    sizes = np.abs(table.values)
    large = np.quantile(sizes, tuning.RESPONSE_QUANTILE, axis=0)
    ordinary = np.maximum(np.median(sizes, axis=0), large * tuning.TABLE_ORDINARY / tuning.TABLE_FULL_SCALE)
    scales = tuning.TABLE_ORDINARY / np.where(ordinary > 0, ordinary, tuning.TABLE_ORDINARY)
    return _scaled(table, np.zeros_like(scales), scales)


def _scaled(table: Table, offsets: Floats, scales: Floats) -> tuple[View, Inputs]:
    width = len(scales)
    inputs = Inputs(
        names=table.columns,
        named=table.named,
        used=tuple(range(width)),
        scales=scales.tolist(),
        offsets=offsets.tolist(),
    )
    columns = table_feed(inputs, table.files[0], table.values).codes.astype(np.int64)
    view = View(
        RowWindow(columns=width), columns[None], (0,), (width,), (pick_probes(columns),), by_shape=False
    )
    return view, inputs


def table_labels(table: Table, fewest: int = FEWEST_EXAMPLES) -> tuple[tuple[str, ...], Ints]:
    if table.labels is None:
        raise EnoseError(
            f"{table.files[0]}: has no labels. Add a `label` column, or name one with --label-column."
        )
    classes = check_classes(table.labels, "rows", fewest)
    index = {name: k for k, name in enumerate(classes)}
    return classes, np.array([index[name] for name in table.labels])


def table_parts(table: Table, options: TrainOptions) -> TableParts:
    """A fold may be left with a single row of a class."""
    return TableParts(table, partial(fit_table, options=options, fewest=1))
