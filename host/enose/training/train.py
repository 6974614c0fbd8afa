"""Train a model on all the data, and measure it by training again without each held-out part."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from enose.base.progress import Progress, silent
from enose.base.text import name_of
from enose.model import Model
from enose.model.measured import Validation
from enose.recordings import Recording, Table
from enose.recordings.data import Dataset, read_data
from enose.recordings.files import Data
from enose.training.exposures import control_of
from enose.training.holdout.choice import table_folds
from enose.training.holdout.folds import FEWEST_IN_FOLD, UNHELD_GROUPS
from enose.training.holdout.parts import contents, separable
from enose.training.holdout.validation import fit_and_validate
from enose.training.jobs import on_one_thread
from enose.training.options import TrainOptions
from enose.training.recordings import fit_prepared, prepare, recording_parts
from enose.training.tables import fit_table, table_labels, table_parts

_MOST_READING_NOTES = 6


def train(data: Data, options: TrainOptions | None = None, progress: Progress = silent) -> Model:
    """Read a file or folder, and train on it. `model.training.validation` holds what was measured."""
    options = options or TrainOptions()
    return train_data(read_data(data, options.data_kind, options.reading, progress), options, progress)


def train_data(data: Dataset, options: TrainOptions, progress: Progress) -> Model:
    if isinstance(data, Table):
        return train_table(data, options, progress)
    return train_recordings(data, options, progress)


@on_one_thread()
def train_table(table: Table, options: TrainOptions | None = None, progress: Progress = silent) -> Model:
    options = options or TrainOptions()
    classes, labels = table_labels(table)
    (folds,) = table_folds(table, labels, [options.seed])
    fit, parts = partial(fit_table, table, options), table_parts(table, options)
    counts = np.bincount(labels).tolist()
    model, validation, failures = fit_and_validate(fit, parts, folds, table.values.size, progress, counts)
    notes = [*table.notes, *folds.notes([classes[label] for label in labels])]
    return _measured(model, validation, [*notes, *failures], options)


@on_one_thread()
def train_recordings(
    recordings: Sequence[Recording], options: TrainOptions | None = None, progress: Progress = silent
) -> Model:
    options = options or TrainOptions()
    setup, prepared = prepare(recordings, options)
    pieces, folds = separable(prepared)
    parts = recording_parts(setup, pieces, options, FEWEST_IN_FOLD)
    control = None

    def fit() -> Model:
        nonlocal control
        model, examples = fit_prepared(setup, prepared, options)
        control = control_of(examples)
        return model

    values = sum(each.values.size for each in prepared)
    model, validation, failures = fit_and_validate(fit, parts, folds, values, progress)
    validation = validation and validation.model_copy(update={"control": control})
    notes = [*reading_notes(recordings), *folds.notes([contents(each) for each in pieces])]
    if any(each.group for each in prepared) and not folds.tried_groups:
        notes.append(UNHELD_GROUPS)
    return _measured(model, validation, [*notes, *failures], options)


def _measured(model: Model, validation: Validation | None, notes: list[str], options: TrainOptions) -> Model:
    changes = {
        "validation": validation,
        "notes": (*notes, *model.training.notes),
        # These say what those files held, and nothing of how to read others.
        "reading": replace(
            options.reading, manifest=None, label_pattern=None, sensors=None, heater_profile=None
        ),
    }
    return replace(model, training=model.training.model_copy(update=changes))


def reading_notes(recordings: Sequence[Recording]) -> list[str]:
    """Each different note once, with the first file that has it."""
    firsts: dict[str, str] = {}
    for each in recordings:
        for note in each.notes:
            firsts.setdefault(note, name_of(each.path.name))
    notes = [f"{name}: {note}" for note, name in firsts.items()]
    if len(notes) <= _MOST_READING_NOTES:
        return notes
    shown = notes[: _MOST_READING_NOTES - 1]
    return [*shown, f"{len(notes) - len(shown)} more like these; `enose inspect` shows all."]
