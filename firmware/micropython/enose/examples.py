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
        best, least, number = 0, LARGEST, self._number
        for label in range(len(self._centres)):
            distance = _apart(point, self._centres[label])
            if distance < least:
                best, least = label, distance
        for k in range(count):
            example = examples[k]
            if example.seen[number] and not example.disputed:
                distance = _apart(point, example.points[number])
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
        self._liken(examples, witnesses, point, label)
        own = self.distance
        self.nearest(examples, witnesses, point)
        return self.distance <= 2 * self.reach and self.distance * _CLEARLY_NEARER < own

    def _liken(self, examples: list[Example], count: int, point: array, label: int) -> None:
        centre = self._centres[label]
        self.distance = _apart(point, centre)
        self.taught, self.reached = False, self.distance <= self.reach
        for k in range(count):
            example = examples[k]
            if example.label == label and example.seen[self._number] and not example.disputed:
                own = example.points[self._number]
                distance = _apart(point, own)
                # Two responses differ by twice the variance of one. And the further that an example has drifted from
                # its class, the less training says of the class's spread.
                self.reached = self.reached or distance <= 2 * self.reach + _apart(own, centre)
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
