"""Run feeds through the C firmware on an emulated chip, by way of its ADC."""

import math
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from enose.base.errors import EnoseError
from enose.base.progress import Progress
from enose.board import Board
from enose.emulators.serial_feed import fed_outcomes, goes_by_port, typed_lines
from enose.link.messages import Fault, Hello, Message, Reply, outcomes_of, parse_line
from enose.model import Model
from enose.pipeline.outcome import AnyOutcome, Feed

# Time for the last answer to be printed, at the slowest baud rate.
_DRAIN_S = 2.0
_STARTING_S = 1.0
_COMMAND_BITS, _OBEY_S = 300, 0.02
# The longest command rewrites a whole EEPROM.
_REPLY_S = 20


class EmulatedChip(Protocol):
    """A chip that has been started, and stands still between two scans of its ADC."""

    def send(self, data: bytes) -> None: ...
    def receive(self) -> bytes: ...
    def run(self, seconds: float) -> None: ...
    def scan(self, rows: NDArray[np.int16]) -> None: ...


def read_messages(data: bytes) -> list[Message]:
    """The messages in what a chip has printed."""
    return [message for line in data.splitlines() if (message := parse_line(line))]


def check_feeds(board: Board, feeds: Sequence[Feed]) -> None:
    """Refuse codes that no voltage could make the ADC give."""
    for feed in feeds:
        if feed.codes.size and not 0 <= feed.codes.min() <= feed.codes.max() <= board.max_code:
            raise EnoseError(
                f"{feed.name}: its codes run from {feed.codes.min()} to {feed.codes.max()}, and the ADC of "
                f"{board.name} gives 0 to {board.max_code}. Use --on c, which takes any codes."
            )


def run_feeds(
    chip: EmulatedChip, model: Model, feeds: Sequence[Feed], progress: Progress
) -> list[list[AnyOutcome]]:
    """Each feed's outcomes, as from a new unit with the warm-up skipped that keeps the lessons of those before."""
    board = model.board
    assert board is not None
    idle = np.full((max(2, board.periods(_DRAIN_S)), len(board.sensors)), board.max_code // 2, np.int16)
    # The UART hears nothing until the firmware has started.
    if board.is_cycled:
        chip.run(_STARTING_S)
    else:
        chip.scan(idle[:1])
    running = progress(feeds, f"Running on an emulated {board.mcu.title}", len(feeds))
    if goes_by_port(board, feeds):
        return [_feed_by_port(chip, model, feed) for feed in running]
    printed = b""
    chip.send(b"skip\n")
    chip.scan(idle)
    chip.send(b"reset\n")
    for feed in running:
        if model.classifier.space is not None:
            # Nothing else clears the doubt that the feed before has left.
            printed += _obey(chip, b"forget\n", lambda: chip.scan(idle[:1]), board.rate_hz)
        # With this idle time the port is quiet, and `reset` is obeyed before the next scan.
        chip.scan(idle[: _quiet_rows(board)])
        chip.send(b"forget air\n" + b"zero\n" * feed.zero)
        # Never a whole reading's worth, which the new unit would take for its clean air.
        chip.scan(idle[: _rows_to_obey(board)])
        chip.send(b"reset\n")
        for start, end in pairwise(sorted({0, *feed.triggers, len(feed.codes)})):
            if start in feed.triggers:
                chip.send(b"trigger\n")
            chip.scan(feed.codes[start:end])
        chip.send(b"reset\n")
    chip.scan(idle)
    messages = read_messages(printed + chip.receive())
    spans = _between_resets(messages)
    if len(spans) != 2 * len(feeds) + 1:
        raise EnoseError(f"{board.name}: the emulated firmware stopped replying.")
    # An outcome past the last row comes from an idle row that slipped in before `reset` was obeyed.
    return [
        [outcome for outcome in outcomes_of(span, model) if outcome.at < len(feed.codes)]
        for feed, span in zip(feeds, spans[1::2], strict=True)
    ]


def _feed_by_port(chip: EmulatedChip, model: Model, feed: Feed) -> list[AnyOutcome]:
    printed = (_obey(chip, line, lambda: chip.run(_OBEY_S), 1 / _OBEY_S) for line in typed_lines(model, feed))
    return fed_outcomes(model, feed, read_messages(b"".join(printed)))


def _obey(chip: EmulatedChip, line: bytes, step: Callable[[], None], steps_a_second: float) -> bytes:
    """Send a command, and step the chip until its reply. Returns all that it has printed."""
    earlier, printed, word = chip.receive(), b"", line.split()[0].decode()
    chip.send(line)
    for _ in range(math.ceil(_REPLY_S * steps_a_second)):
        step()
        printed += chip.receive()
        if any(isinstance(each, Reply) and each.cmd == word for each in read_messages(printed)):
            return earlier + printed
    raise EnoseError(f"the emulated firmware did not reply to `{word}`.")


def _quiet_rows(board: Board) -> int:
    return max(1, board.periods(6000 / board.baud))


def _rows_to_obey(board: Board) -> int:
    """Scans that may end while two short commands arrive and are obeyed."""
    return int(board.rate_hz * min(_OBEY_S + _COMMAND_BITS / board.baud, 0.5))


def _between_resets(messages: list[Message]) -> list[list[Message]]:
    spans: list[list[Message]] = []
    for message in messages:
        if isinstance(message, Reply) and message.cmd == "reset":
            spans.append([])
        elif isinstance(message, Hello) and spans:
            raise EnoseError("the emulated chip restarted by itself.")
        elif isinstance(message, Fault) and message.fault == "model":
            raise EnoseError("the emulated firmware reports a damaged model.")
        elif spans:
            spans[-1].append(message)
    return spans
