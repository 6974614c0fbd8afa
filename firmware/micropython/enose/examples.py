"""The examples that a unit has been taught: which of them a response is like, and which gives way to a new one."""

from array import array

from enose import layout
from enose.image import Image
from enose.integer import LARGEST, zeros
from enose.linear_map import LinearMap
from enose.native import loops
from enose.unit import Example, Lessons

_EDGE = 127
# A lesson is disputed if another class is this many times nearer than its own, in squared distance.
_CLEARLY_NEARER = 6


class Space(layout.Space):
    """That of the model's window number `number`. Its map lies at `map_at`.

    `nearest` leaves how like that class the point is: whether the class has been `taught`, whether the point is
    near enough to be `reached`, and whether it is as `close` as most of a class was to its centre in training.
    """

    def __init__(self, image: Image, window: int, number: int, classes: int, map_at: int) -> None:
        section = image.find(window, layout.SPACE)
        super().__init__(image.data, section)
        self.map, self._number, self._classes = LinearMap(image, map_at), number, classes
        size = self.dimensions
        # For loops.liken: the centres, the examples that count, and the point.
        self._labels = bytearray(list(range(classes)) + [0] * self.capacity)
        self._rows = bytearray(size * (len(self._labels) + 1))
        at = section + layout.space_centres_at()
        loops.put_row(self._rows, 0, size * classes, image.data[at : at + size * classes])
        self._distances, self._move = zeros(3 * classes), zeros(size)
        self._outputs, self._place = zeros(size + 1), array("b", [0] * (size + 1))
        self.taught = self.reached = self.close = False
        self.start()

    def start(self) -> None:
        """For each new set of columns."""
        self._placed = False

    def place(self, columns: array) -> array:
        """Their point, and then their strength."""
        place, outputs = self._place, self._outputs
        if not self._placed:
            self._placed = True
            self.map.apply(columns, outputs)
            loops.clamp_all(outputs, len(place), _EDGE)
            for k in range(len(place)):
                place[k] = outputs[k]
        return place

    def can_name(self, place: array) -> bool:
        """After `nearest`."""
        return self.reached and abs(place[self.dimensions]) < _EDGE

    def nearest(self, examples: list[Example], count: int, point: array) -> int:
        """The class, by the first `count` examples. It is the first on a tie."""
        rows, labels, number = self._rows, self._labels, self._number
        size, classes = self.dimensions, self._classes
        row = classes
        for k in range(count):
            example = examples[k]
            if example.seen[number] and not example.disputed:
                loops.put_row(rows, row, size, example.points[number])
                labels[row] = example.label
                row += 1
        loops.put_row(rows, row, size, point)
        believed = row - classes
        loops.find_move(self._move, rows, size, classes, labels, believed)
        total = loops.liken(self._distances, self._move, rows, size, classes, labels, believed)
        scatter = total // max(believed, 1)
        best = loops.lowest(self._distances, 3 * classes) // 3
        distances, at = self._distances, 3 * best
        from_centre, from_moved, from_example = distances[at], distances[at + 1], distances[at + 2]
        self.taught = from_example != LARGEST
        # Two responses differ by twice the variance of one. A moved centre rests on several, and so by less. What the
        # common move leaves unexplained also shows how much more a class now varies than it did in training.
        reach = self.reach
        self.reached = (
            from_centre <= reach or from_moved <= reach + reach // 2 or from_example <= 2 * reach + scatter
        )
        self.close = from_centre <= reach or from_moved <= reach or from_example <= reach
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
        least = self._distance_to(self.nearest(examples, witnesses, point))
        return least <= 2 * self.reach and least * _CLEARLY_NEARER < self._distance_to(label)

    def _distance_to(self, label: int) -> int:
        distances, at = self._distances, 3 * label
        return min(distances[at], distances[at + 1], distances[at + 2])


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
