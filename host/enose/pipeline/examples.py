"""The examples that a unit has been taught: which of them a response is like, and which gives way to a new one."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from enose.base.arrays import Ints
from enose.pipeline.integer import LARGEST, saturate
from enose.pipeline.linear_map import mapped
from enose.pipeline.settings import Space
from enose.pipeline.unit import Example, Point

EDGE = 127
# A lesson is disputed if another class is this many times nearer than its own, in squared distance.
_CLEARLY_NEARER = 6
# How far gains move a response depends a little on its strength, so a mark may slide by 3/16 of the move either way.
# That brings it nearer by 2 * 3/16 of how far the point lies along the move, less (3/16)^2 of the move squared.
_SLIDE_ALONG, _SLIDE_SQUARED, _SLIDE_BITS = 96, 9, 8


class Likeness(NamedTuple):
    """Of a point to its nearest class.

    `taught`: the class has an example. `reached`: the point is near enough to one of its marks to be named.
    `close`: it is as near as most of a class was to its centre in training.
    """

    label: int
    taught: bool
    reached: bool
    close: bool


class Marks:
    """Where each class is to be found in one window's space: its centre, its moved centre and its examples."""

    def __init__(self, space: Space, examples: Sequence[Example], window: int) -> None:
        self.examples, self._reach = list(examples), space.reach
        believed = [each for each in examples if each.points[window] and not each.disputed]
        centres, count = np.array(space.centres), max(len(believed), 1)
        labels = np.array([each.label for each in believed], int)
        points = np.array([each.points[window] for each in believed], int).reshape(-1, centres.shape[1])
        # A sensor's gain moves every class alike, as far as the examples have moved from theirs on average.
        self._move = saturate(((points - centres[labels]).sum(axis=0) + count // 2) // count, EDGE)
        moved = centres + self._move
        # What that leaves unexplained also shows how much more a class now varies than it did in training.
        self._scatter = int(self._apart(points - moved[labels]).sum()) // count
        self._marks = np.vstack([centres, moved, points])
        self._is_of_class = labels == np.arange(len(centres))[:, None]

    def nearest(self, point: Point) -> Likeness:
        """The first class, on a tie."""
        distances = self.distances(point)
        label = int(distances.min(axis=1).argmin())
        from_centre, from_moved, from_example = distances[label].tolist()
        reach = self._reach
        # Two responses differ by twice the variance of one. A moved centre rests on several, and so by less.
        reached = from_centre <= reach or from_moved <= reach + reach // 2
        reached |= from_example <= 2 * reach + self._scatter
        close = min(from_centre, from_moved, from_example) <= reach
        return Likeness(label, from_example != LARGEST, reached, close)

    def distances(self, point: Point) -> Ints:
        """A row for each class: from its centre, its moved centre and its nearest example."""
        apart, classes = self._apart(point - self._marks), len(self._is_of_class)
        of_own = np.where(self._is_of_class, apart[2 * classes :], LARGEST)
        from_examples = of_own.min(axis=1, initial=LARGEST)
        return np.array([apart[:classes], apart[classes : 2 * classes], from_examples]).T

    def _apart(self, gaps: Ints) -> Ints:
        """The squared length of each gap, once its mark has slid."""
        nearer = _SLIDE_ALONG * np.abs(gaps @ self._move) - _SLIDE_SQUARED * (self._move @ self._move)
        distances: Ints = (gaps**2).sum(axis=1) - (np.maximum(nearer, 0) >> _SLIDE_BITS)
        return distances


def places(space: Space, columns: Ints) -> Ints:
    """For each row of columns, its point and then its strength."""
    return saturate(mapped(space.map, columns), EDGE)


def is_disputed(space: Space, others: Sequence[Example], window: int, example: Example) -> bool:
    """A class's first example is tried against the training data alone: on aged sensors it may well be near another."""
    point, of_class = example.points[window], [each for each in others if each.label == example.label]
    assert point is not None
    if any(each.disputed for each in of_class):
        return False
    marks = Marks(space, others if of_class else (), window)
    from_classes = marks.distances(point).min(axis=1).tolist()
    least: int = min(from_classes)
    own: int = from_classes[example.label]
    return least <= 2 * space.reach and least * _CLEARLY_NEARER < own


def make_room(examples: list[Example], capacity: int, label: int) -> None:
    """The oldest example of the class that has the most gives way. The new one counts for its class."""
    if len(examples) == capacity:
        counts = Counter([label, *(each.label for each in examples)])
        del examples[int(np.argmax([counts[each.label] for each in examples]))]
