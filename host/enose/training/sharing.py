"""Share a board's memory out between the classifier, teaching and amounts, before any of them is trained."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from typing import NamedTuple

from enose.board import Board
from enose.model.image import layout
from enose.model.image.sizes import Outline
from enose.pipeline.sliding import SlidingWindow
from enose.training import tuning
from enose.training.equipping import Subject
from enose.training.linear import Method
from enose.training.maps import map_inputs
from enose.training.problem import Problem, View
from enose.training.search import Choice

Families = Sequence[Sequence[View]]


class Beside(NamedTuple):
    """The classifier of the model's other window, which has been trained."""

    subject: Subject
    outline: Outline

    def leaves(self, problem: Problem) -> Problem:
        return _less(problem, self.outline.flash_bytes(), self.outline.own_ram_bytes())


class Plan(NamedTuple):
    """The classifier's room and its views."""

    room: Problem
    families: Families
    has_amounts: bool


def plans(
    problem: Problem, families: Families, board: Board, beside: Beside | None, plain: bool
) -> Iterator[Plan]:
    """Each plan that looks as if it will fit, the best first.

    The middle stage gives way first, then early answers, and then amounts.
    """
    view = min((family[0] for family in families), key=lambda each: each.stage_columns[-1])
    readings = beside is not None or isinstance(view.window, SlidingWindow)
    with_amounts = (False,) if problem.ppm is None else (True, False)
    for amounts, stages in product(with_amounts, range(len(view.probes), 0, -1)):
        subjects = [Subject(problem, view.in_stages(stages)), *([beside.subject] if beside else [])]
        whole = replace(problem, flash_bytes=board.flash_for(readings, teaching=True, amounts=amounts))
        shared = _less(
            whole, sum(_flash_bytes(each, amounts) for each in subjects), sum(map(_ram_bytes, subjects))
        )
        smallest = Choice(subjects[0].view, None if plain else Method())
        if smallest.fits(beside.leaves(shared) if beside else shared):
            # The user's own limit is the classifier's first.
            shared = replace(shared, flash_bytes=min(shared.flash_bytes, problem.flash_bytes))
            yield Plan(shared, [[each.in_stages(stages) for each in family] for family in families], amounts)


def _less(problem: Problem, flash_bytes: float, ram_bytes: float) -> Problem:
    return replace(
        problem, flash_bytes=problem.flash_bytes - flash_bytes, ram_bytes=problem.ram_bytes - ram_bytes
    )


def _flash_bytes(subject: Subject, amounts: bool) -> int:
    """About what one window's space and amounts will take."""
    view, classes = subject.view, len(subject.problem.classes)
    inputs = [len(map_inputs(view, stage).columns) for stage in range(len(view.probes))]
    sizes = [
        layout.MAPS.size(inputs=inputs[-1], outputs=_dimensions(subject) + 1),
        layout.SPACE.size(classes=classes, dimensions=_dimensions(subject)),
    ]
    if amounts:
        sizes += [
            sum(layout.MAPS.size(inputs=each, outputs=classes) for each in inputs),
            layout.AMOUNTS.size(quantities=classes, estimates=classes, stages=len(inputs)),
            classes * tuning.FIRST_TREE_BYTES,
        ]
    return sum(sizes) + len(sizes) * layout.ENTRY.size


def _ram_bytes(subject: Subject) -> int:
    """The same, with the fewest examples that will do."""
    classes = len(subject.problem.classes)
    return (classes + 2) * (_dimensions(subject) + 1) + tuning.RAM_A_CLASS * classes


def _dimensions(subject: Subject) -> int:
    return min(
        max(len(subject.problem.classes) - 1, len(subject.view.probes[-1])), tuning.MOST_SPACE_DIMENSIONS
    )
