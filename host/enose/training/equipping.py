"""Give a trained classifier its other parts: a space for taught examples, amounts, and what `adapt` needs."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from enose.model import Model
from enose.model.memory import Memory, Sample, WindowMemory
from enose.pipeline.naming import Names
from enose.pipeline.settings import Amounts, Space
from enose.training import tuning
from enose.training.amounts import fit_amounts
from enose.training.problem import Problem, View
from enose.training.space import fit_space

Measured = tuple[Amounts, bytes] | None

_NO_ROOM = "there is no room for {}. Raise --flash, or use fewer --channels or a larger chip."
_NO_TEACHING = "Teaching will correct the intervals but change no answer: " + _NO_ROOM.format("more")
NO_AMOUNTS = "The model gives no amounts: " + _NO_ROOM.format("them")


class Subject(NamedTuple):
    """What one window's classifier was learnt from."""

    problem: Problem
    view: View


def equip(model: Model, subjects: Sequence[Subject], flash_bytes: float) -> Model:
    """With as much as fits: teaching comes before amounts. `flash_bytes` is the user's own limit."""
    notes: list[str] = []
    spaces = [fit_space(view, problem.labels, len(problem.classes)) for problem, view in subjects]
    doubt_limit = _doubt_limit(model, subjects[0].view)
    spaces = [space.model_copy(update={"doubt_limit": doubt_limit}) for space in spaces]
    amounts = [fit_amounts(*each, notes, small=False) for each in subjects]
    candidates = (
        _with_heads(model, spaces, measured, capacity)
        for measured in _ever_smaller(amounts, subjects)
        for capacity in _capacities(spaces, len(model.classes))
    )
    equipped = next((each for each in candidates if _fits(each, flash_bytes)), model)
    if equipped.classifier.space is None:
        notes.append(_NO_TEACHING)
    if any(amounts) and equipped.decimals is None:
        notes.append(NO_AMOUNTS)
    training = model.training.model_copy(
        update={"notes": tuple(dict.fromkeys((*model.training.notes, *notes)))}
    )
    pairs = zip(equipped.lanes, subjects, strict=True)
    memory = Memory(
        windows=tuple(_remembered(equipped, lane.classifier.amounts, each) for lane, each in pairs)
    )
    return replace(equipped, training=training, memory_json=memory.model_dump_json().encode())


def _doubt_limit(model: Model, view: View) -> int:
    """Odd responses come in runs, so the limit is well above what the training data itself gives rise to."""
    doubt = most = 0
    for known in Names(model.heads.naming, view.faithful[0], False).known.tolist():
        doubt = max(doubt + (-1 if known else 1), 0)
        most = max(most, doubt)
    return min(max(tuning.DOUBT_MARGIN * most, tuning.DOUBT_LIMITS[0]), tuning.DOUBT_LIMITS[1])


def _with_heads(model: Model, spaces: Sequence[Space], amounts: Sequence[Measured], capacity: int) -> Model:
    """`spaces` and `amounts` have an entry for each window."""
    lanes = []
    for lane, space, measured in zip(model.lanes, spaces, amounts, strict=True):
        settings, amounts_json = measured or (None, b"")
        heads = {"space": space.model_copy(update={"capacity": capacity}), "amounts": settings}
        lanes.append(
            lane._replace(classifier=lane.classifier.model_copy(update=heads), amounts_json=amounts_json)
        )
    return model.with_lanes(lanes)


def _ever_smaller(amounts: list[Measured], subjects: Sequence[Subject]) -> Iterator[list[Measured]]:
    yield amounts
    if any(amounts):
        yield [fit_amounts(*each, [], small=True) for each in subjects]
        yield [None] * len(subjects)


def _capacities(spaces: Sequence[Space], classes: int) -> list[int]:
    """From the most that is of use to the least that holds one of each class and a correction."""
    most = min(
        tuning.EXAMPLES_OF_A_CLASS * classes, tuning.MOST_TAUGHT_BYTES // sum(s.dimensions for s in spaces)
    )
    wanted = (most, 2 * classes, 3 * classes // 2, 0)
    return list(dict.fromkeys(max(min(each, most, tuning.MOST_EXAMPLES), classes + 1) for each in wanted))


def _fits(model: Model, flash_bytes: float) -> bool:
    board = model.board
    if board is None:
        return flash_bytes == np.inf or len(model.image.data) <= flash_bytes
    image = model.image
    return (
        len(image.data) <= min(flash_bytes, model.flash_on(board))
        and image.ram_bytes <= board.model_ram_bytes
        and board.mcu.can_store(image.stored_bytes)
    )


def _remembered(model: Model, amounts: Amounts | None, subject: Subject) -> WindowMemory:
    problem, view = subject
    affordable = tuning.MOST_REMEMBERED_VALUES // view.columns.shape[2] // len(problem.classes)
    count = max(min(tuning.REMEMBERED_OF_A_CLASS, affordable), tuning.FEWEST_REMEMBERED)
    # Drawn by lot, since recordings often go through their levels in a regular order.
    rng = np.random.default_rng(problem.seed)
    members = [np.flatnonzero(problem.labels == label) for label in np.unique(problem.labels)]
    rows = np.sort(np.concatenate([rng.permutation(each)[:count] for each in members]))
    labels = problem.labels[rows]
    ppm = np.zeros(len(rows)) if problem.ppm is None else problem.ppm[rows, labels]
    return WindowMemory(
        trained=Sample(
            columns=view.faithful[0][rows].tolist(),
            labels=labels.tolist(),
            exponents=tuple(model.exponent_of(each) if each > 0 else 0 for each in ppm),
        ),
        spreads=tuple(stage.spreads for stage in amounts.stages) if amounts else (),
        settled=None if view.settled is None else view.settled[rows].tolist(),
        strength_margin=view.strength_margin,
        leeway=None if view.leeway is None else view.leeway.tolist(),
        knee=view.knee,
    )
