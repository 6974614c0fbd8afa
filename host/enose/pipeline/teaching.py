"""The rule by which a confirmed answer changes a unit: its counts, its examples and its amounts."""

from collections.abc import Sequence
from dataclasses import replace

from enose.pipeline import examples
from enose.pipeline.heads import Heads, Sight
from enose.pipeline.integer import INT16_MAX
from enose.pipeline.outcome import Lesson, Outcome
from enose.pipeline.unit import Counts, Example, Unit

# Counts are halved when they reach this. Without examples to keep, only 16 bits limit them.
_REMEMBERED, _MOST_COUNTED = 64, 32767
_MOST_HALVINGS = 15
# A reading's example is final once the response has not grown by a 64th for so many readings.
_CALM_READINGS = 3
_GROWTH_SHIFT = 6


def count(unit: Unit, answer: Outcome, label: int, forgets: bool) -> None:
    right, total = unit.taught.get(answer.category, Counts())
    if total >= (_REMEMBERED if forgets else _MOST_COUNTED):
        right, total = right // 2, total // 2
    unit.taught[answer.category] = Counts(right + (label == answer.best), total + 1)


def as_counted(unit: Unit, outcome: Outcome, forgets: bool) -> Outcome:
    """With the unit's own counts. If it `forgets`, each wrong answer among them halves the training data's."""
    taught = unit.taught.get(outcome.category)
    if taught is None:
        return outcome
    halvings = min(taught.total - taught.right, _MOST_HALVINGS) if forgets else 0
    right, total = outcome.right >> halvings, outcome.total >> halvings
    return replace(outcome, right=right + taught.right, total=total + taught.total)


class Teaching:
    """Keeps what each window last saw of the gas, until a lesson makes an example of that.

    A lesson can come before the window has run out or the readings have settled. It then stays open, and its example is
    made again when they have.
    """

    def __init__(self, unit: Unit, heads: Sequence[Heads]) -> None:
        self._unit, self._heads = unit, heads
        self._sights: list[Sight | None] = [None] * len(heads)
        self._peak: int | None = None
        self._calm = _CALM_READINGS
        self._open: Lesson | None = None

    def begin(self, same_gas: bool = False) -> None:
        """At an onset or a slow answer. What the exposure's window saw is kept only if this is the `same_gas`."""
        self.close()
        self._sights = [self._sights[0] if same_gas else None, *[None] * (len(self._heads) - 1)]
        self._peak = 0

    def see(self, window: int, sight: Sight) -> None:
        self._sights[window] = sight

    def read(self, sight: Sight | None, excess: int) -> None:
        """The strongest reading of a gas is kept. `sight` is None in clean air, which ends the gas."""
        self._calm = min(self._calm + 1, _CALM_READINGS)
        if sight is None:
            self._peak = None if self._peak else self._peak
        elif self._peak is not None and excess >= self._peak:
            if excess > self._peak + (self._peak >> _GROWTH_SHIFT):
                self._calm = 0
            self._sights[-1], self._peak = sight, excess

    def learn(self, answer: Outcome, lesson: Lesson) -> None:
        space = self._heads[0].space
        assert space is not None
        examples.make_room(self._unit.examples, space.capacity, lesson.label)
        self._unit.examples.append(Example(lesson.label, (), answer.known and answer.best != lesson.label))
        self._open = lesson
        self._make_example(lesson.exponent)

    def close_if_settled(self, in_window: bool) -> None:
        if not in_window and self._calm == _CALM_READINGS:
            self.close()

    def close(self) -> None:
        if self._open is not None:
            self._make_example(self._open.exponent)
            self._open = None

    def _make_example(self, exponent: int) -> None:
        *others, example = self._unit.examples
        example = example._replace(points=tuple(sight and sight.point for sight in self._sights))
        seen = [(window, sight) for window, sight in enumerate(self._sights) if sight]
        if seen:
            window, space = seen[0][0], self._heads[seen[0][0]].space
            assert space is not None
            example = example._replace(disputed=examples.is_disputed(space, others, window, example))
        self._unit.examples[-1] = example
        for window, sight in seen if exponent and not example.disputed else []:
            measuring = self._heads[window].measuring
            own = measuring.own_exponent(example.label) if measuring else None
            if own is not None:
                # It is made odd so as never to be 0, which stands for none.
                correction = max(exponent - sight.exponents[own], -INT16_MAX)
                self._unit.corrections[window, example.label] = min(correction, INT16_MAX) | 1
