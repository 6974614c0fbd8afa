"""The Venn counts that confirmed answers give a unit. Every model has these, with or without a space."""

from enose.answer import Answer
from enose.heads import Heads
from enose.unit import Unit

# Counts are halved when they reach this. Without examples to keep, only 16 bits limit them.
_REMEMBERED, _MOST_COUNTED = 64, 32767
_MOST_HALVINGS = 15


def add(unit: Unit, answer: Answer, label: int) -> None:
    taught, at = unit.taught, 2 * answer.category
    if taught[at + 1] >= (_REMEMBERED if unit.lessons else _MOST_COUNTED):
        taught[at] //= 2
        taught[at + 1] //= 2
    if label == answer.best:
        taught[at] += 1
    taught[at + 1] += 1


def complete(unit: Unit, heads: Heads, answer: Answer, pace: int, stale: bool) -> None:
    """Give a named answer this unit's own counts and amounts. What is `stale` or vague promises nothing.

    In a unit that keeps examples, each wrong answer among its counts halves the training data's.
    """
    right, total = unit.taught[2 * answer.category], unit.taught[2 * answer.category + 1]
    halvings = min(total - right, _MOST_HALVINGS) if unit.lessons else 0
    promises = not (stale or (answer.vague and unit.lessons))
    answer.right = (answer.right >> halvings) + right if promises else 0
    answer.total = (answer.total >> halvings) + total if promises else 0
    answer.stale = stale
    heads.measure(answer, pace, unit.lessons)
