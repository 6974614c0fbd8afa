"""A MicroPython board's whole firmware on the unix port, over register-level models of its converters."""

import json
import re
import subprocess
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from importlib.resources import files
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from enose.base.errors import EnoseError
from enose.base.programs import find_program
from enose.base.progress import Progress, silent
from enose.board import Board
from enose.build.micropython import device_files
from enose.emulators.adc_feed import check_feeds
from enose.emulators.serial_feed import fed_outcomes, goes_by_port, typed_lines
from enose.emulators.virtual_wiring import wiring_of
from enose.link import Message, parse_line
from enose.link.messages import outcomes_of
from enose.model import Model
from enose.pipeline.outcome import AnyOutcome, Feed

# Between two typed lines, on a board whose samples are heater cycles.
_TYPING_US = 100_000
_HEAP = "heapsize=1m"
_ROUTINE = re.compile(rb'"type":"(state|reading)"')

Event = tuple[int, str, bytes | str | int | None]


@dataclass
class Log:
    """What a scripted run did, each item with the chip's time in seconds from power-on."""

    messages: list[tuple[float, Message]] = field(default_factory=list)
    noise: list[str] = field(default_factory=list)  # serial lines that are not messages
    pins: list[tuple[float, str, float]] = field(default_factory=list)  # the name and its new duty
    resets: list[tuple[float, str]] = field(default_factory=list)
    heap: list[int] = field(default_factory=list)  # bytes in use
    saves: list[float] = field(default_factory=list)  # of the unit's state, after a `saves` or `lock` event


def run(model: Model, feeds: Sequence[Feed], progress: Progress = silent) -> list[list[AnyOutcome]]:
    """Each feed through the converter models, from power-on with the warm-up skipped. Or else by its port."""
    assert model.board is not None
    # The feeds bring their own triggers, which a sequence that starts by itself would overrule.
    board = model.board.model_copy(update={"repeat_sequence": False})
    check_feeds(board, feeds)
    outcomes = []
    with tempfile.TemporaryDirectory(prefix="enose-") as folder:
        root = Path(folder)
        write_files(root, device_files(model, board))
        for feed in progress(feeds, "Emulating", len(feeds)):
            if goes_by_port(board, feeds):
                outcomes.append(_feed_by_port(root, board, model, feed))
                continue
            for stored in root.glob("enose-taught-*"):
                stored.unlink()
            events: list[Event] = [(0, "type", b"skip\n")]
            events += [(0, "type", b"zero\n")] * feed.zero
            events += [(row, "type", b"trigger\n") for row in feed.triggers]
            log = run_script(root, board, feed.codes, len(feed.codes), events)
            outcomes.append(outcomes_of(_messages(log, feed), model))
    return outcomes


def _feed_by_port(root: Path, board: Board, model: Model, feed: Feed) -> list[AnyOutcome]:
    # `reset` closes the last lesson, which is then stored for the next feed's power-on.
    lines = [*typed_lines(model, feed), b"reset\n"]
    events: list[Event] = [(period, "type", line) for period, line in enumerate(lines)]
    air = np.full((1, len(board.row)), board.adc_max_code // 2, np.int16)
    period_us = _TYPING_US if board.is_cycled else None
    log = run_script(root, board, air, len(lines) + 2, events, period_us=period_us)
    return fed_outcomes(model, feed, _messages(log, feed))


def _messages(log: Log, feed: Feed) -> list[Message]:
    if log.noise or log.resets:
        raise EnoseError("\n".join([f"{feed.name}: the firmware stopped.", *log.noise]))
    return [message for _, message in log.messages]


def run_script(
    root: Path,
    board: Board,
    rows: NDArray[np.int16],
    periods: int,
    events: Iterable[Event] = (),
    states: bool = True,
    period_us: int | None = None,
) -> Log:
    """Power on the board whose files are in `root`, and breathe `rows`, round and round, for `periods`.

    A row may end with the temperature and the humidity, in hundredths.

    An event is (period, action, value), and happens just before that period's sample, or early in a
    heater cycle. The actions are in
    the virtual board's scripted.py: type, bus, press, release, listen, stall, fail, power, saves, heap,
    lock and unlock. Without `states` the log leaves out states, readings and the LED, which fill a long one.
    With `period_us`, the script's periods are that long, whatever the board's are.
    """
    with tempfile.TemporaryDirectory(prefix="enose-") as folder:
        work = Path(folder)
        rows.astype(np.int16).tofile(work / "rows.bin")
        script = {
            "rows": str(work / "rows.bin"),
            "width": rows.shape[1],
            "periods": periods,
            "events": [
                (int(period), action, value.hex() if isinstance(value, bytes) else value)
                for period, action, value in sorted(events, key=lambda event: event[0])
            ],
        }
        wiring = wiring_of(board, [] if states else [board.pins.led])
        if period_us:
            wiring |= {"period_us": period_us, "first_breath_us": period_us}
        process = start(work, root, {"wiring": wiring, "script": script}, stdin=subprocess.DEVNULL)
        assert process.stdout is not None
        with process:
            try:
                log = _read_log(
                    (line for line in process.stdout if states or not _ROUTINE.search(line)), board
                )
            except BaseException:
                process.kill()
                raise
        check_exit(process, work)
    return log


def start(
    work: Path,
    root: Path,
    setup: Mapping[str, Any],
    **popen: Any,
) -> subprocess.Popen[bytes]:
    """Start the interpreter on the virtual chip. `work` is a scratch folder."""
    program = find_program("micropython", "install its unix port, as `make demo` does")
    whole = {"root": str(root), **setup}
    (work / "setup.json").write_text(json.dumps(whole, ensure_ascii=False), encoding="utf-8")
    with (work / "errors.txt").open("wb") as errors:
        return subprocess.Popen(
            [program, "-X", _HEAP, "-m", "virtual", work / "setup.json"],
            cwd=str(files("enose.firmware") / "testing"),
            stderr=errors,
            # Its own session, so that the terminal's Ctrl-C reaches the host alone.
            start_new_session=True,
            **{"stdout": subprocess.PIPE, **popen},
        )


def check_exit(process: subprocess.Popen[bytes], work: Path) -> None:
    """Raise if the interpreter, which has ended, failed."""
    if process.wait():
        said = (work / "errors.txt").read_text(errors="replace")
        raise EnoseError(f"micropython ended with exit status {process.returncode}:\n{said}")


def write_files(root: Path, contents: Mapping[str, bytes]) -> None:
    """Fill a virtual board's file system."""
    for name, data in contents.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(data)


def _read_log(lines: Iterable[bytes], board: Board) -> Log:
    names = {number: name for name, number in board.mcu.pins.items()}
    log = Log()
    for line in lines:
        time_us, kind, rest = line.split(b" ", 2)
        time_s, words = int(time_us) / 1e6, rest.split()
        if kind == b"pin":
            log.pins.append((time_s, names[int(words[0])], int(words[1]) / 0xFFFF))
        elif kind == b"reset":
            log.resets.append((time_s, words[0].decode()))
        elif kind == b"save":
            log.saves.append(time_s)
        elif kind == b"heap":
            log.heap.append(int(words[0]))
        elif message := parse_line(rest):
            log.messages.append((time_s, message))
        elif words:
            log.noise.append(rest.decode(errors="replace").strip())
    return log
