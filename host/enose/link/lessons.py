"""Lessons as `confirm` commands."""

from bisect import bisect_left
from decimal import Decimal
from typing import TYPE_CHECKING

from enose.base.errors import EnoseError
from enose.pipeline.logarithm import exponent
from enose.pipeline.outcome import Feed, Lesson

if TYPE_CHECKING:
    from enose.model import Model

# The amounts that `confirm` takes, in a model's steps.
TEACHABLE_STEPS = range(2, 1 << 30)


def in_ppm(steps: int, decimals: int) -> str:
    """Written so that a device reads back exactly these steps."""
    return f"{Decimal(steps).scaleb(-decimals):f}"


def lesson_commands(model: "Model", feed: Feed) -> list[tuple[int, str]]:
    """Each of the feed's lessons in order, with the number of rows that come before it."""
    lessons = sorted(feed.lessons, key=lambda lesson: lesson.row)
    return [
        (each.row + 1, _confirm(model, each, feed.name)) for each in lessons if each.row < len(feed.codes)
    ]


def _confirm(model: "Model", lesson: Lesson, place: str) -> str:
    # The host passes over an amount that the model cannot use, where a device would refuse the whole lesson.
    if not lesson.exponent or not _learns_amount(model, lesson.label):
        return f"confirm {lesson.label}"
    found = bisect_left(TEACHABLE_STEPS, lesson.exponent, hi=len(TEACHABLE_STEPS) - 1, key=exponent)
    steps = TEACHABLE_STEPS[found]
    if exponent(steps) != lesson.exponent:
        raise EnoseError(
            f"{place}, row {lesson.row}: no amount has the lesson's exponent, {lesson.exponent}. "
            "Work it out with Model.exponent_of."
        )
    return f"confirm {lesson.label} {in_ppm(steps, model.decimals or 0)}"


def _learns_amount(model: "Model", label: int) -> bool:
    every = [model.heads, *([model.watch.heads] if model.watch else [])]
    measured = any(each.measuring and each.measuring.own_exponent(label) is not None for each in every)
    return measured and model.classifier.space is not None
