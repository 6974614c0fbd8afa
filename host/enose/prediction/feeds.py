"""Read data as a model's feeds."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from enose.base.errors import EnoseError
from enose.base.progress import Progress, silent
from enose.base.units import parse_units
from enose.model import Model
from enose.model.feeding import check_level, feed_of, sampled, table_feed
from enose.pipeline.outcome import Feed
from enose.recordings import ReadOptions, Recording, Table, match_columns
from enose.recordings.data import Dataset, read_data
from enose.recordings.files import Data
from enose.recordings.options import DEFAULTS


def read_feeds(
    model: Model,
    data: Data,
    options: ReadOptions = DEFAULTS,
    progress: Progress = silent,
    *,
    units: str | None = None,
    onset_s: float | None = None,
    zero: bool = False,
) -> list[Feed]:
    """What the model's device would be fed. The keywords are `--units`, `--trigger` and `--zero`."""
    if zero:
        model.require_readings(zero)
    _, feeds = read_for(model, data, options, progress, units, onset_s)
    return [replace(feed, zero=zero) for feed in feeds]


def read_for(
    model: Model,
    data: Data,
    options: ReadOptions,
    progress: Progress,
    units: str | None,
    onset_s: float | None,
) -> tuple[Dataset, list[Feed]]:
    """The data in the model's order and at its rate, and its feeds: one for each recording or file of a table."""
    refusals = []
    for way in _ways_to_read(model.training.reading, options):
        try:
            return as_fed(model, read_data(data, model.window.reads, way, progress), way, units, onset_s)
        except EnoseError as error:
            refusals.append(error)
    raise refusals[0]


def as_fed(
    model: Model,
    dataset: Dataset,
    options: ReadOptions = DEFAULTS,
    units: str | None = None,
    onset_s: float | None = None,
) -> tuple[Dataset, list[Feed]]:
    """The same, for data that has been read."""
    if isinstance(dataset, Table):
        table = match_columns(dataset, model.inputs.names, model.inputs.named)
        runs = [
            (file, list(rows)) for file, rows in groupby(range(len(table.files)), table.files.__getitem__)
        ]
        return table, [table_feed(model.inputs, file, table.values[rows]) for file, rows in runs]
    recordings = _sampled(model, dataset, options, units, onset_s)
    given = model.trigger == "given" or onset_s is not None
    return recordings, [feed_of(model.inputs, each, given, model.uses_weather) for each in recordings]


def _ways_to_read(trained: ReadOptions, given: ReadOptions) -> list[ReadOptions]:
    """Files like those of training; then the same with no labels in them; then files of another kind."""
    said = {name: value for name, value in vars(given).items() if value != getattr(DEFAULTS, name)}
    unlabelled = replace(trained, label_column=None, group=None, sensor_column=None)
    said["steady"] = ()  # The model's channels show which sensors are.
    return list(dict.fromkeys(replace(base, **said) for base in (trained, unlabelled, DEFAULTS)))


def _sampled(
    model: Model, dataset: Sequence[Recording], options: ReadOptions, units: str | None, onset_s: float | None
) -> list[Recording]:
    said, recordings = parse_units(units, "--units"), []
    for each in dataset:
        each = replace(
            each, units=each.units or said, onsets_s=each.onsets_s if onset_s is None else (onset_s,)
        )
        recordings.append(sampled(model.inputs, model.board, each, options))
        if model.board is None:
            check_level(model.inputs, model.typical, recordings[-1])
    return recordings
