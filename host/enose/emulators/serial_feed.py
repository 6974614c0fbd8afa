"""Run feeds through a whole firmware, by way of its serial port.

On its own sensors a unit keeps its doubt until it forgets its lessons too. Only `bench` starts a feed as the host
does: with what was taught, and with nothing else of the feeds before. So feeds with lessons go this way. So do
heater cycles, each of which would take an emulator many seconds, and a BME cannot give every code. So does
weather, which a sensor gives only once a second.
"""

from collections.abc import Iterable, Sequence

from enose.base.errors import EnoseError
from enose.board import Board
from enose.link.feeding import LONGEST_HOLD_S, feed_commands
from enose.link.lessons import lesson_commands
from enose.link.messages import Message, Reply, outcomes_of
from enose.model import Model
from enose.pipeline.outcome import AnyOutcome, Feed


def goes_by_port(board: Board, feeds: Sequence[Feed]) -> bool:
    return board.is_cycled or any(feed.lessons or feed.weather is not None for feed in feeds)


def typed_lines(model: Model, feed: Feed) -> list[bytes]:
    commands = feed_commands(feed, LONGEST_HOLD_S, lesson_commands(model, feed))
    return [f"{command}\n".encode() for command in commands]


def fed_outcomes(model: Model, feed: Feed, messages: Iterable[Message]) -> list[AnyOutcome]:
    """From all that the firmware said while it obeyed the feed's lines."""
    said: list[Message] = []
    for message in messages:
        said.append(message)
        # The host too passes over a lesson that finds no answer.
        if isinstance(message, Reply) and message.error not in (None, "no-answer"):
            raise EnoseError(f"{feed.name}: the emulated firmware refused `{message.cmd}`: {message.error}.")
        if isinstance(message, Reply) and message.cmd == "bench":
            said.clear()
    return outcomes_of(said, model)
