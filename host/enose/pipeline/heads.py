"""The heads of a window. Each reads the same columns and adds its own part to the answer."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from enose.base.arrays import Flags, Ints
from enose.pipeline import examples
from enose.pipeline.amounts import Measuring
from enose.pipeline.naming import Names, Naming
from enose.pipeline.outcome import Amount, Outcome, Traced
from enose.pipeline.settings import Classifier, Space
from enose.pipeline.unit import Point, Unit
from enose.pipeline.window import Opening


class Sight(NamedTuple):
    """What a lesson needs of a whole window: its place in the space of examples, and each amount's exponent."""

    point: Point
    strength: int
    exponents: Sequence[int]


@dataclass(frozen=True, eq=False)
class Heads:
    """`naming` also decides at which stage the answer comes. `window` is their place among the model's windows."""

    naming: Naming
    measuring: Measuring | None = None
    window: int = 0

    @classmethod
    def of(
        cls, classifier: Classifier, booster_json: bytes, amounts_json: bytes, first_category: int = 0
    ) -> "Heads":
        measuring = Measuring(classifier.amounts, amounts_json) if classifier.amounts else None
        return cls(Naming(classifier, booster_json, first_category), measuring, int(first_category > 0))

    @property
    def space(self) -> Space | None:
        return self.naming.classifier.space

    @property
    def is_adapted(self) -> bool:
        return self.space is not None and self.space.adapted

    @property
    def first_stage_rows(self) -> int:
        return self.naming.classifier.stages[0].rows

    @property
    def rows(self) -> int:
        return self.naming.classifier.stages[-1].rows

    def outcomes(self, columns: Ints) -> list[Outcome]:
        """For each row of columns, the name that a new unit would give it."""
        names = Names(self.naming, columns, False)
        return [names.of_row(k, 0, False)[0].outcome for k in range(len(columns))]


class Findings:
    """All that the heads can work out for many rows of columns at once. The rest depends on the unit at the time."""

    def __init__(self, heads: Heads, columns: Ints, unconfirmed: Flags | bool = False) -> None:
        self.heads, self._columns = heads, columns
        self._marks: examples.Marks | None = None
        if len(columns):
            self._names = Names(heads.naming, columns, unconfirmed)
            self._exponents = heads.measuring.exponents(columns).tolist() if heads.measuring else []

    @cached_property
    def _places(self) -> list[list[int]]:
        assert self.heads.space is not None
        places: list[list[int]] = examples.places(self.heads.space, self._columns).tolist()
        return places

    def sight(self, k: int) -> Sight:
        *point, strength = self._places[k]
        return Sight(tuple(point), strength, self._exponents[-1][k] if self._exponents else ())

    def recognised_rows(self, openings: Sequence[tuple[int, Opening]]) -> list[int]:
        """Those at which the trained model knows an opening's gas, whatever the unit has been taught."""
        found = []
        for k, opening in openings:
            rows = self._names.rows_to_name(k)
            if rows is not None and rows <= opening.rows:
                found.append(opening.onset + rows)
        return found

    def name(self, k: int, onset: int, unit: Unit) -> tuple[Traced, int]:
        """The answer and its stage. Once a name has been overruled, only a whole window is trusted."""
        waits = bool(unit.examples) and any(each.overrules and not each.disputed for each in unit.examples)
        traced, stage = self._names.of_row(k, onset, waits)
        has_moved = bool(unit.examples) or self.heads.is_adapted
        if has_moved and stage == len(self.heads.naming.classifier.stages) - 1:
            traced = replace(traced, outcome=self._as_taught(traced.outcome, self.sight(k), unit))
        return traced, stage

    def is_strange(self, k: int, stage: int) -> bool:
        return self._names.is_strange(k, stage)

    def amounts(self, k: int, outcome: Outcome, stage: int, pace: int, unit: Unit) -> tuple[Amount, ...]:
        heads = self.heads
        if heads.measuring is None or not outcome.known or outcome.best is None:
            return ()
        correction = unit.corrections.get((heads.window, outcome.best), 0)
        taught = heads.space is not None and outcome.category == heads.naming.taught_category
        exponents = self._exponents[stage][k]
        return heads.measuring.of_class(
            outcome.best, exponents, stage, pace, correction, taught, outcome.stale
        )

    def _as_taught(self, outcome: Outcome, sight: Sight, unit: Unit) -> Outcome:
        """The trained answer stands if it is the nearest class's, or if that class has not been taught.

        A few examples cannot show how widely a class now varies, so it is given room, and strangers get in. A name
        that needs that room is vague.
        """
        naming, near = self.heads.naming, self._marks_of(unit).nearest(sight.point)
        if not near.taught or (outcome.known and outcome.best == near.label):
            return replace(outcome, vague=True) if self.heads.is_adapted and not near.close else outcome
        outcome = replace(outcome, best=near.label, known=True)
        if abs(sight.strength) < examples.EDGE and near.reached:
            return replace(naming.placed(outcome, naming.taught_category), vague=not near.close)
        return naming.refused(outcome)

    def _marks_of(self, unit: Unit) -> examples.Marks:
        if self._marks is None or self._marks.examples != unit.examples:
            assert self.heads.space is not None
            self._marks = examples.Marks(self.heads.space, unit.examples, self.heads.window)
        return self._marks
