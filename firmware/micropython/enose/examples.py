"""The examples that a unit has been taught: which of them a response is like, and which gives way to a new one."""

from array import array
from struct import unpack_from

from enose import layout
from enose.image import Image
from enose.integer import LARGEST, clamp, zeros
from enose.linear_map import LinearMap
from enose.native import loops
from enose.unit import Example, Lessons

_EDGE = 127
# A lesson is disputed if another class is this many times nearer than its own, in squared distance.
_CLEARLY_NEARER = 6


class Space(layout.Space):
    """That of the model's window number `number`. Its map lies at `map_at`.

    `nearest` leaves how like that class the point is: its squared `distance`, whether the class has been `taught`, and
    whether the point is near enough to be `reached`.
    """

    def __init__(self, image: Image, window: int, number: int, classes: int, map_at: int) -> None:
        section = image.find(window, layout.SPACE)
        super().__init__(image.data, section)
        self.map, self._number = LinearMap(image, map_at), number
        at, size = section + layout.space_centres_at(), self.dimensions
        self._centres = [
            array("b", unpack_from("<%db" % size, image.data, at + size * label)) for label in range(classes)
        ]
        self._moved, self._totals = [array("b", centre) for centre in self._centres], zeros(size)
        self._scatter = 0
        self._outputs, self._place = zeros(size + 1), array("b", [0] * (size + 1))
        self.distance, self.taught, self.reached = 0, False, False
        self.start()

    def start(self) -> None:
        """For each new set of columns."""
        self._placed = False

    def place(self, columns: array) -> array:
        """Their point, and then their strength."""
        place = self._place
        if not self._placed:
            self._placed = True
            self.map.apply(columns, self._outputs)
            for k in range(len(place)):
                place[k] = clamp(self._outputs[k], _EDGE)
        return place

    def can_name(self, place: array) -> bool:
        """After `nearest`."""
        return self.reached and abs(place[self.dimensions]) < _EDGE

    def nearest(self, examples: list[Example], count: int, point: array) -> int:
        """The class, by the first `count` examples. It is the first on a tie."""
        self._move_centres(examples, count)
        best, least = 0, LARGEST
        for label in range(len(self._centres)):
            distance = min(_apart(point, self._centres[label]), _apart(point, self._moved[label]))
            if distance < least:
                best, least = label, distance
        for k in range(count):
            example = examples[k]
            if self._believes(example):
                distance = _apart(point, example.points[self._number])
                if distance < least or (distance == least and example.label < best):
                    best, least = example.label, distance
        self._liken(examples, count, point, best)
        return best

    def disputes(self, lessons: Lessons) -> bool:
        """Whether the other examples dispute the newest."""
        examples, others = lessons.examples, lessons.count - 1
        label, point = examples[others].label, examples[others].points[self._number]
        for k in range(others):
            if examples[k].disputed and examples[k].label == label:
                return False
        # A class's first example is tried against the training data alone: on aged sensors it may well be near another.
        witnesses = others if holds(examples, others, label) else 0
        self.nearest(examples, witnesses, point)
        least = self.distance
        self._liken(examples, witnesses, point, label)
        return least <= 2 * self.reach and least * _CLEARLY_NEARER < self.distance

    def _believes(self, example: Example) -> bool:
        return example.seen[self._number] and not example.disputed

    def _move_centres(self, examples: list[Example], count: int) -> None:
        """A sensor's gain moves every class alike, as far as the examples have moved from theirs on average."""
        totals, size, believed = self._totals, self.dimensions, 0
        for d in range(size):
            totals[d] = 0
        for k in range(count):
            if self._believes(examples[k]):
                own, centre = examples[k].points[self._number], self._centres[examples[k].label]
                believed += 1
                for d in range(size):
                    totals[d] += own[d] - centre[d]
        believed = max(believed, 1)
        for d in range(size):
            move = (totals[d] + believed // 2) // believed
            for label in range(len(self._centres)):
                self._moved[label][d] = clamp(self._centres[label][d] + move, _EDGE)
        # What the common move leaves unexplained also shows how much more a class now varies than it did in training.
        scatter = 0
        for k in range(count):
            if self._believes(examples[k]):
                scatter += _apart(examples[k].points[self._number], self._moved[examples[k].label])
        self._scatter = scatter // believed

    def _liken(self, examples: list[Example], count: int, point: array, label: int) -> None:
        from_centre, from_moved = _apart(point, self._centres[label]), _apart(point, self._moved[label])
        self.distance, self.taught = min(from_centre, from_moved), False
        # Two responses differ by twice the variance of one.
        self.reached = from_centre <= self.reach or from_moved <= 2 * self.reach
        for k in range(count):
            example = examples[k]
            if example.label == label and self._believes(example):
                distance = _apart(point, example.points[self._number])
                self.reached = self.reached or distance <= 2 * self.reach + self._scatter
                self.distance, self.taught = min(self.distance, distance), True


def holds(examples: list[Example], count: int, label: int) -> bool:
    """Whether any of the first `count` is of that class."""
    for k in range(count):  # noqa: SIM110 (a generator would allocate)
        if examples[k].label == label:
            return True
    return False


def add(lessons: Lessons, label: int) -> Example:
    """In a full store, the oldest example of the class that has the most gives way. The new one counts too."""
    examples = lessons.examples
    if lessons.count < len(examples):
        lessons.count += 1
    else:
        for k in range(_most_spare(examples, label), len(examples) - 1):
            examples[k], examples[k + 1] = examples[k + 1], examples[k]
    example = examples[lessons.count - 1]
    example.label = label
    return example


def _most_spare(examples: list[Example], label: int) -> int:
    spare = most = 0
    for k in range(len(examples)):
        alike = examples[k].label == label
        for other in examples:
            alike += other.label == examples[k].label
        if alike > most:
            spare, most = k, alike
    return spare


def _apart(point: array, other: array) -> int:
    """`point` may go on with its strength."""
    return loops.apart(point, other, len(other))
