"""What every target is fed, and what it gives back. All of it is integers, so equal means bit for bit."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from enose.base.arrays import Codes, Ints
from enose.pipeline.integer import LARGEST

# Readings go on through this one, and it is no outcome of its own.
WEATHER_FAULT = "weather"
FAULTS = ("open", "short", "stuck", WEATHER_FAULT)
# A reading's label, where it is no class.
UNKNOWN, AIR = -1, -2
# The top of a range that is open at that end.
ENDLESS = LARGEST


class Lesson(NamedTuple):
    """Just after this row, the unit is told that its last answer was `label`, and unless 0, the amount's exponent."""

    row: int
    label: int
    exponent: int = 0


class Amount(NamedTuple):
    """Of the gas that is class number `gas`, in the model's steps, with a 90 % range."""

    gas: int
    value: int
    low: int
    high: int


@dataclass(frozen=True, eq=False)
class Feed:
    """One recording as rows of ADC codes, or one table as rows of scaled features.

    A trigger is given just before each row in `triggers`. With `zero`, its start is said to be clean air. `weather` has
    the temperature and relative humidity that are given with each row, in hundredths.
    """

    name: str
    codes: Codes
    triggers: tuple[int, ...] = ()
    zero: bool = False
    lessons: tuple[Lesson, ...] = ()
    weather: Codes | None = None

    def channels(self, inputs: Ints) -> Ints:
        return self.codes[:, inputs].astype(np.int64)


# A frozen one would be several times slower to make and to complete. Once a timeline has told it, nothing changes it.
@dataclass(slots=True, unsafe_hash=True)
class Outcome:
    """An answer or a fault, at row `at`. `right` and `total` are the counts of its Venn `category`."""

    at: int
    onset: int | None = None
    fault: str | None = None
    channel: int | None = None
    best: int | None = None
    known: bool = False
    scores: tuple[int, ...] = ()
    right: int = 0
    total: int = 0
    category: int = 0
    slow: bool = False  # readings found the gas, with no onset
    stale: bool = False
    amounts: tuple[Amount, ...] = ()
    # Too far from what was counted for any counts to hold. A device shows this only by giving none.
    vague: bool = field(default=False, compare=False)


@dataclass(frozen=True)
class ReadingOutcome:
    """What the air holds at row `at`. `label` is a class, UNKNOWN or AIR, or None while warming or at fault."""

    at: int
    label: int | None = None
    best: int | None = None
    right: int = 0
    total: int = 0
    fault: str | None = None
    alarm: bool = False
    stale: bool = False
    excess: int = 0
    amounts: tuple[Amount, ...] = ()


@dataclass(slots=True, eq=False)
class Traced:
    """An outcome with what only the host can tell: the booster's input row, and every stage's best class."""

    outcome: Outcome
    features: Ints | None = None
    by_stage: tuple[int, ...] = ()


AnyOutcome = Outcome | ReadingOutcome


def interval(outcome: AnyOutcome) -> tuple[float, float]:
    """For the likeliest class being right."""
    return outcome.right / (outcome.total + 1), (outcome.right + 1) / (outcome.total + 1)
