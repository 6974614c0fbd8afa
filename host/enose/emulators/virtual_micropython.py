"""A MicroPython board behind a pty, on which mpremote, `enose flash` and the bench work as on a real one."""

import os
import select
import socket
import subprocess
import tempfile
import threading
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Self

from enose.base.errors import EnoseError
from enose.board import Board
from enose.build.micropython import device_files
from enose.emulators import unix_port
from enose.emulators.virtual_port import VirtualPort
from enose.emulators.virtual_wiring import wiring_of
from enose.model import Model

# A pty gives no event when a program opens it.
_LOOK_AGAIN_MS = 10
_FASTEST = 1e6
# A row of the air may end with its temperature and humidity, in hundredths.
_WEATHER_VALUES = 2
_HELD_BYTES = 1 << 16


class MicroPythonBoard:
    """`root` is the folder that holds the board's file system, until the `with` block ends."""

    port: str
    root: Path

    def __init__(
        self, model: Model | None, board: Board, air: Callable[[], Sequence[int]], speed: float = 1.0
    ) -> None:
        self._files = device_files(model, board)
        self._board = board
        self._air = air
        self._speed = min(speed, _FASTEST)
        self._duties: dict[int, int] = {}
        self._failure: Exception | None = None
        self._stopping = False
        self._power = ExitStack()

    def __enter__(self) -> Self:
        with ExitStack() as cleanup:
            self._work = Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix="enose-")))
            self.root = self._work / "flash"
            unix_port.write_files(self.root, self._files)
            self._port = cleanup.enter_context(VirtualPort())
            self.port = self._port.name
            cleanup.callback(self._power.close)
            self._power_on()
            self._cleanup = cleanup.pop_all()
        return self

    def __exit__(self, *exception: object) -> None:
        with self._cleanup:
            self._power.close()
        if self._failure:
            raise self._failure

    def cut_power(self) -> None:
        self._power.close()
        self._power_on()

    def pin(self, name: str) -> float:
        """An output's duty, from 0 to 1."""
        return self._duties.get(self._board.pin_number(name), 0) / 0xFFFF

    def _power_on(self) -> None:
        self._serial, its_serial = socket.socketpair()
        self._control, its_control = socket.socketpair()
        self._power.enter_context(self._serial)
        self._power.enter_context(self._control)
        for descriptor in (self._serial.fileno(), its_serial.fileno()):
            os.set_blocking(descriptor, False)
        with its_serial, its_control:
            setup = {
                "wiring": wiring_of(self._board, ()),
                "control": its_control.fileno(),
                "speed": self._speed,
            }
            self._process: subprocess.Popen[bytes] = unix_port.start(
                self._work,
                self.root,
                setup,
                stdin=its_serial,
                stdout=its_serial,
                pass_fds=[its_control.fileno()],
            )
        self._stopping = False
        self._thread = threading.Thread(target=self._serve, daemon=True)
        self._thread.start()
        self._power.callback(self._power_off)

    def _power_off(self) -> None:
        self._stopping = True
        self._process.kill()
        self._process.wait()
        self._thread.join()
        self._duties.clear()

    def _serve(self) -> None:
        try:
            with suppress(ConnectionError):
                self._relay()
            if not self._stopping:
                unix_port.check_exit(self._process, self._work)
        except Exception as error:
            self._failure = error
        if self._failure or not self._stopping:
            self._port.close()

    def _relay(self) -> None:
        """Until the interpreter ends. With the port closed its output is lost, as over USB."""
        serial, control = self._serial.fileno(), self._control.fileno()
        to_board = to_host = requests = b""
        while not self._stopping:
            wanted = {
                control: select.POLLIN,
                serial: _events(len(to_host) < _HELD_BYTES, bool(to_board)),
            }
            port = {self._port.fileno(): _events(len(to_board) < _HELD_BYTES, bool(to_host))}
            ready = _poll(wanted | port, None) if self._port.is_open else _poll(wanted, _LOOK_AGAIN_MS)
            if len(to_board) < _HELD_BYTES:
                to_board += self._port.read()
            if ready.get(serial, 0) & select.POLLIN:
                to_host += os.read(serial, 4096)
            to_board = _write_some(serial, to_board)
            to_host = self._port.write(to_host)
            if control in ready:
                if not (data := os.read(control, 4096)):
                    return
                *lines, requests = (requests + data).split(b"\n")
                for line in lines:
                    self._answer(line.split())

    def _answer(self, words: list[bytes]) -> None:
        if words[0] == b"pin":
            self._duties[int(words[1])] = int(words[2])
        elif words[0] == b"air":
            codes = self._air()
            if len(codes) - len(self._board.row) not in (0, _WEATHER_VALUES):
                raise EnoseError(
                    f"The air gave {len(codes)} codes, and {self._board.name} has "
                    f"{len(self._board.row)} {'steps and steady sensors' if self._board.is_cycled else 'sensors'}."
                )
            self._control.sendall(" ".join(str(int(code)) for code in codes).encode() + b"\n")


def _events(read: bool, write: bool) -> int:
    return select.POLLIN * read | select.POLLOUT * write


def _poll(wanted: dict[int, int], timeout_ms: int | None) -> dict[int, int]:
    poll = select.poll()
    for descriptor, events in wanted.items():
        poll.register(descriptor, events)
    return dict(poll.poll(timeout_ms))


def _write_some(descriptor: int, data: bytes) -> bytes:
    """What is left of `data` after writing as much as will go now."""
    with suppress(BlockingIOError):
        return data[os.write(descriptor, data) :] if data else data
    return data
