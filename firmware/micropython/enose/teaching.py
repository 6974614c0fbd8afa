"""The rule by which a confirmed answer changes a unit: its counts, its examples and its amounts."""

from enose import counts, examples
from enose.answer import Answer
from enose.heads import Heads
from enose.integer import saturate
from enose.staleness import Staleness
from enose.unit import Unit

# A reading's example is final once the response has not grown by a 64th for so many readings.
_CALM_READINGS = 3
_GROWTH_SHIFT = 6
# With no onsets answers are rare, so one reading in this many is a sign of whether the unit is stale.
_READINGS_A_SIGN = 30


class Teaching:
    """For a model with a space. It keeps what each window last saw of the gas, until a lesson makes an example of that.

    A lesson can come before the window has run out or the readings have settled. It then stays `open`, and its example
    is made again when they have. That sets `unsaved`, for whoever stores the unit to clear.
    """

    def __init__(self, unit: Unit, heads: list[Heads], classes: int) -> None:
        self._unit, self._lessons, self._heads = unit, unit.lessons, heads
        self.staleness = Staleness(classes, heads[0].space.doubt_limit)
        self.open = self.unsaved = False
        self._exponent = 0
        self.start(None)

    def start(self, unit: Unit | None) -> None:
        """As at power-on, with the doubt of `unit`, or none."""
        self.begin(False)
        self._peak = None  # the excess of this gas's strongest reading; None once it has gone
        self._calm, self._readings = _CALM_READINGS, 0
        self.staleness.doubt = unit.lessons.doubt if unit else 0
        self.staleness.owed = unit.lessons.owed if unit else 0

    def keep(self) -> None:
        """Copy the doubt to the unit."""
        self._lessons.doubt, self._lessons.owed = self.staleness.doubt, self.staleness.owed

    def begin(self, same_gas: bool) -> None:
        """At an onset or a slow answer. What the exposure's window saw is kept only if this is the `same_gas`."""
        self.close()
        for window in range(1 if same_gas else 0, len(self._heads)):
            self._heads[window].sight.seen = False
        self._peak = 0

    def read(self, in_gas: bool, excess: int) -> None:
        """For each reading of a model with onsets. The strongest of a gas is kept, and clean air ends the gas."""
        self._calm = min(self._calm + 1, _CALM_READINGS)
        if not in_gas:
            self._peak = None if self._peak else self._peak
        elif self._peak is not None and excess >= self._peak:
            if excess > self._peak + (self._peak >> _GROWTH_SHIFT):
                self._calm = 0
            self._heads[-1].see()
            self._peak = excess

    def read_latest(self, known: bool) -> None:
        """For each reading of a model with no onsets."""
        self._heads[0].see()
        self._readings = (self._readings + 1) % _READINGS_A_SIGN
        if self._readings == 0:
            self.staleness.answered(known)

    def learn(self, answer: Answer, label: int, exponent: int) -> None:
        """`exponent` is that of the amount, or 0."""
        again = examples.holds(self._lessons.examples, self._lessons.count, label)
        self._note_former(answer.category, label)
        counts.add(self._unit, answer, label)
        examples.add(self._lessons, label).overrules = answer.known and answer.best != label
        self.open, self._exponent = True, exponent
        self._make_example()
        self.staleness.taught(answer.known, again and answer.best != label)

    def close_if_settled(self, in_window: bool) -> None:
        if not in_window and self._calm == _CALM_READINGS:
            self.close()

    def close(self) -> None:
        if self.open:
            self._make_example()
            self.open, self.unsaved = False, True

    def take_back(self) -> bool:
        """Undo the last lesson. False if there is none."""
        lessons = self._lessons
        if not lessons.undoable:
            return False
        lessons.undoable = self.open = False
        lessons.count -= 1
        example = lessons.examples[lessons.count]
        category, right, total = lessons.former_counts
        self._unit.taught[2 * category], self._unit.taught[2 * category + 1] = right, total
        for window in range(len(self._heads)):
            lessons.corrections[window][example.label] = lessons.former_corrections[window]
        if example.overrules:
            self.staleness.withdraw_wrong_name()
        return True

    def forget(self) -> None:
        """Drop the examples, the corrections and all doubt."""
        lessons = self._lessons
        lessons.undoable = self.open = False
        lessons.count = self.staleness.doubt = self.staleness.owed = 0
        self.keep()
        for corrections in lessons.corrections:
            for label in range(len(corrections)):
                corrections[label] = 0

    def _note_former(self, category: int, label: int) -> None:
        lessons, taught = self._lessons, self._unit.taught
        former = lessons.former_counts
        former[0], former[1], former[2] = category, taught[2 * category], taught[2 * category + 1]
        for window in range(len(self._heads)):
            lessons.former_corrections[window] = lessons.corrections[window][label]
        lessons.undoable = True

    def _make_example(self) -> None:
        """The first window that saw it decides whether it is disputed."""
        lessons = self._lessons
        example, judged = lessons.examples[lessons.count - 1], False
        example.disputed = False
        for window in range(len(self._heads)):
            heads = self._heads[window]
            example.seen[window] = heads.sight.seen
            if not heads.sight.seen:
                continue
            for k in range(len(heads.sight.point)):
                example.points[window][k] = heads.sight.point[k]
            if not judged:
                example.disputed, judged = heads.space.disputes(lessons), True
            if self._exponent and heads.measuring and not example.disputed:
                self._correct(window, example.label)

    def _correct(self, window: int, label: int) -> None:
        heads = self._heads[window]
        own = heads.measuring.own_exponent(label)
        if own is not None:
            # It is made odd so as never to be 0, which stands for none.
            self._lessons.corrections[window][label] = (
                saturate(self._exponent - heads.sight.exponents[own]) | 1
            )
