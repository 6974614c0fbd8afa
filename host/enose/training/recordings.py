"""Training on recordings: put them in order, and fit the kind of model that they call for."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from enose.base.errors import EnoseError
from enose.model import Model
from enose.model.feeding import sampled
from enose.model.labels import FEWEST_EXAMPLES
from enose.recordings import Recording, require_labels
from enose.training.exposures import Example, fit_exposures, labels_in
from enose.training.holdout.parts import RecordingParts, in_pieces
from enose.training.jobs import on_one_thread
from enose.training.learner import check_classes
from enose.training.no_onsets import fit_levels, why_no_onsets
from enose.training.options import TrainOptions
from enose.training.scales import prepared_feed
from enose.training.setup import Setup, set_up
from enose.training.sittings import in_sittings


def fit_recordings(recordings: Sequence[Recording], options: TrainOptions | None = None) -> Model:
    """A model of all these recordings, with no accuracy measured. `train_recordings` measures it."""
    options = options or TrainOptions()
    setup, prepared = prepare(recordings, options)
    return fit_prepared(setup, prepared, options)[0]


def prepare(recordings: Sequence[Recording], options: TrainOptions) -> tuple[Setup, list[Recording]]:
    """The recordings at the model's rate and in order of time, each only once."""
    if not recordings:
        raise EnoseError("there are no recordings to train on.")
    require_labels(recordings)
    setup, originals = set_up(recordings, options), dict[str, Recording]()
    for each in recordings:
        originals.setdefault(each.digest, each)
    if copies := len(recordings) - len(originals):
        setup = replace(setup, notes=(*setup.notes, f"{copies} duplicate recording(s) are counted once."))
    kept = list(originals.values())
    if all(each.started is not None for each in kept):
        kept.sort(key=lambda each: each.started or 0)
    kept = [sampled(setup.inputs, setup.board, each, options.reading) for each in kept]
    if setup.trigger == "auto" and (reason := why_no_onsets(kept, setup)):
        note = f"The model has no onsets, and names the air by its level alone, because {reason}."
        setup = replace(setup, trigger="none", notes=(*setup.notes, note))
    if setup.trigger == "none":
        return setup, in_pieces(in_sittings(kept))
    check_classes([label for each in kept for label in labels_in(each, setup)], "recordings")
    return setup, kept


@on_one_thread()
def fit_prepared(
    setup: Setup, recordings: Sequence[Recording], options: TrainOptions, fewest: int = FEWEST_EXAMPLES
) -> tuple[Model, list[Example]]:
    """The model, and the exposures that it learnt from."""
    if setup.trigger == "none":
        return fit_levels(setup, recordings, options, fewest), []
    return fit_exposures(setup, recordings, options, fewest)


def recording_parts(
    setup: Setup, recordings: Sequence[Recording], options: TrainOptions, fewest: int
) -> RecordingParts:
    return RecordingParts(recordings, partial(_refit, setup, options, fewest), partial(prepared_feed, setup))


def _refit(setup: Setup, options: TrainOptions, fewest: int, recordings: Sequence[Recording]) -> Model:
    return fit_prepared(setup, recordings, options, fewest)[0]
