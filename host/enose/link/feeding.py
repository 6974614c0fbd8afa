"""Feed rows of ADC codes to a device in place of its sensors."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from enose.link.connection import MAX_COMMAND_BYTES, Link
from enose.link.errors import CommandError
from enose.link.lessons import lesson_commands
from enose.link.messages import AnswerMessage, Fault, ReadingMessage
from enose.pipeline.outcome import Feed

if TYPE_CHECKING:
    from enose.model import Model

# The device's own seconds of silence after which it takes the bench to be gone.
DEFAULT_HOLD_S = 10
LONGEST_HOLD_S = 3600

PipelineMessage = AnswerMessage | Fault | ReadingMessage


def row_commands(codes: Sequence[int]) -> Iterator[str]:
    """One row as `part` lines and a `feed`, each short enough for the device."""
    held = ""
    for code in codes:
        word = f" {code}"
        if len("feed") + len(held) + len(word) > MAX_COMMAND_BYTES:
            yield f"part{held}"
            held = ""
        held += word
    yield f"feed{held}"


def feed_commands(
    feed: Feed, hold_s: int = DEFAULT_HOLD_S, lessons: Sequence[tuple[int, str]] = ()
) -> Iterator[str]:
    """The commands that run a whole feed through a freshly reset pipeline.

    They teach nothing but `lessons`, which are as `lesson_commands` gives them.
    """
    triggers = set(feed.triggers)
    yield f"bench {hold_s}"
    if feed.zero:
        yield "zero"
    for row, codes in enumerate(feed.codes):
        if row in triggers:
            yield "trigger"
        if feed.weather is not None:
            yield "weather {} {}".format(*feed.weather[row])
        yield from row_commands(codes.tolist())
        yield from (command for rows, command in lessons if rows == row + 1)


def run_feed(link: Link, feed: Feed, hold_s: int = DEFAULT_HOLD_S) -> list[AnswerMessage | Fault]:
    """The device's answers and faults. It stays fed, so that its answer can be taught, until `live`."""
    return without_readings(run_feed_with_readings(link, feed, hold_s))


def run_feed_with_readings(link: Link, feed: Feed, hold_s: int = DEFAULT_HOLD_S) -> list[PipelineMessage]:
    """The same, with its readings among them."""
    commands = feed_commands(feed, hold_s)
    # Whatever comes before this `ok` belongs to the sensors or to an earlier feed.
    link.command(next(commands))
    try:
        return [message for message in link.commands(commands) if isinstance(message, PipelineMessage)]
    except CommandError as error:
        if error.code != "not-fed" or hold_s * 10 > LONGEST_HOLD_S:
            raise
    # This computer paused for longer than the device waits, which is not long on a virtual board run fast.
    return run_feed_with_readings(link, feed, hold_s * 10)


def run_lessons(link: Link, model: "Model", feed: Feed) -> list[PipelineMessage]:
    """The same, and the device keeps the feed's lessons. One that finds no answer is passed over, as on the host."""
    # A second try would teach twice, so the device is asked to wait longer from the start.
    commands = feed_commands(feed, 10 * DEFAULT_HOLD_S, lesson_commands(model, feed))
    link.command(next(commands))
    messages = link.commands(commands, harmless=["no-answer"])
    return [message for message in messages if isinstance(message, PipelineMessage)]


def without_readings(messages: Iterable[PipelineMessage]) -> list[AnswerMessage | Fault]:
    return [message for message in messages if not isinstance(message, ReadingMessage)]


def only_readings(messages: Iterable[PipelineMessage]) -> list[ReadingMessage]:
    return [message for message in messages if isinstance(message, ReadingMessage)]
