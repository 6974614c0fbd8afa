"""The examples that a unit has been taught: which of them a response is like, and which gives way to a new one."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from enose.base.arrays import Ints
from enose.pipeline.integer import saturate
from enose.pipeline.linear_map import mapped
from enose.pipeline.settings import Space
from enose.pipeline.unit import Example, Point

EDGE = 127
# A lesson is disputed if another class is this many times nearer than its own, in squared distance.
_CLEARLY_NEARER = 6


class Likeness(NamedTuple):
    """Of a point to one class: the squared distance to the nearest of its centre, its moved centre and its examples.

    `taught`: the class has an example. `reached`: the point is near enough to one of those to be named.
    """

    distance: int
    taught: bool
    reached: bool


def places(space: Space, columns: Ints) -> Ints:
    """For each row of columns, its point and then its strength."""
    return saturate(mapped(space.map, columns), EDGE)


def likenesses(space: Space, examples: Sequence[Example], window: int, point: Point) -> list[Likeness]:
    """To each class."""
    believed = [(each.label, own) for each in examples if (own := each.points[window]) and not each.disputed]
    moved = _moved_centres(space, believed)
    # What the common move leaves unexplained also shows how much more a class now varies than it did in training.
    scatter = sum(_apart(own, moved[label]) for label, own in believed) // max(len(believed), 1)
    found = []
    for label, centre in enumerate(space.centres):
        from_centre, from_moved = _apart(point, centre), _apart(point, moved[label])
        from_examples = [_apart(point, own) for of_class, own in believed if of_class == label]
        # Two responses differ by twice the variance of one.
        reached = from_centre <= space.reach or from_moved <= 2 * space.reach
        reached |= any(each <= 2 * space.reach + scatter for each in from_examples)
        found.append(Likeness(min(from_centre, from_moved, *from_examples), bool(from_examples), reached))
    return found


def nearest(every: Sequence[Likeness]) -> tuple[int, Likeness]:
    """The class, which is the first on a tie."""
    return min(enumerate(every), key=lambda each: each[1].distance)


def is_disputed(space: Space, others: Sequence[Example], window: int, example: Example) -> bool:
    """A class's first example is tried against the training data alone: on aged sensors it may well be near another."""
    point, of_class = example.points[window], [each for each in others if each.label == example.label]
    assert point is not None
    if any(each.disputed for each in of_class):
        return False
    every = likenesses(space, others if of_class else (), window, point)
    (_, near), own = nearest(every), every[example.label]
    return near.distance <= 2 * space.reach and near.distance * _CLEARLY_NEARER < own.distance


def make_room(examples: list[Example], capacity: int, label: int) -> None:
    """The oldest example of the class that has the most gives way. The new one counts for its class."""
    if len(examples) == capacity:
        counts = Counter([label, *(each.label for each in examples)])
        del examples[int(np.argmax([counts[each.label] for each in examples]))]


def _moved_centres(space: Space, believed: Sequence[tuple[int, Point]]) -> Sequence[Point]:
    """A sensor's gain moves every class alike, as far as the examples have moved from theirs on average."""
    if not believed:
        return space.centres
    centres, count = np.array(space.centres), len(believed)
    total = np.sum([own - centres[label] for label, own in believed], axis=0)
    moved: list[Point] = saturate(centres + (total + count // 2) // count, EDGE).tolist()
    return moved


def _apart(point: Point, other: Point) -> int:
    return sum((a - b) ** 2 for a, b in zip(point, other, strict=True))
