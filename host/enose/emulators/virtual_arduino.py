"""An Arduino in simavr behind a pty. As on a real one, each opening of the port resets it."""

import select
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from typing import Self

from inotify_simple import INotify, flags

from enose.board import Board
from enose.board.cycle import scans_of
from enose.emulators.atmega import Atmega
from enose.emulators.simavr import flash_image, install_boot_loader
from enose.emulators.virtual_port import VirtualPort
from enose.model import Model

_SLICE_S = 0.01
_HELD_BYTES = 4096
# After a stall the chip carries on from now, rather than racing to catch up.
_MOST_LAG_S = 0.1


class VirtualArduino:
    """The firmware running behind the pty `port`, inside a `with` block.

    `air` gives a row of codes for each sample. `speed` caps the firmware's time over the wall clock's.
    With `stays_warm`, the warm-up that follows a reset is skipped.
    """

    port: str

    def __init__(
        self,
        model: Model | None,
        board: Board,
        air: Callable[[], Sequence[int]],
        speed: float = 1.0,
        stays_warm: bool = False,
    ) -> None:
        self._board, self._air, self._speed, self._stays_warm = board, air, speed, stays_warm
        self._flash = flash_image(model, board)
        self._owes_skip = False
        self._stop, self._power_cut = threading.Event(), threading.Event()
        self._failure: Exception | None = None

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            self._chip = stack.enter_context(Atmega(self._board, self._flash))
            self._boot_at = install_boot_loader(self._chip)
            self._port = stack.enter_context(VirtualPort())
            self.port = self._port.name
            # A pty has no DTR line, so the file system tells of each opening instead.
            self._openings = stack.enter_context(INotify())
            self._openings.add_watch(self.port, flags.OPEN)
            thread = threading.Thread(target=self._serve, daemon=True)
            thread.start()
            stack.callback(thread.join)
            stack.callback(self._stop.set)
            self._cleanup = stack.pop_all()
        return self

    def __exit__(self, *exception: object) -> None:
        self._cleanup.close()
        if self._failure:
            raise self._failure

    def cut_power(self) -> None:
        self._power_cut.set()

    def pin(self, name: str) -> bool:
        """Whether the firmware drives this pin high."""
        return self._chip.pin(name)

    def _serve(self) -> None:
        try:
            self._run()
        except Exception as error:
            self._failure = error
            self._port.close()

    def _run(self) -> None:
        chip = self._chip
        self._begin_sample()
        due = time.monotonic()
        while not self._stop.is_set():
            self._wait(due - time.monotonic())
            # Read first: whatever has come by now was sent after any opening that is seen next.
            received = self._port.read() if chip.unsent_bytes < _HELD_BYTES else b""
            printed = chip.receive()
            if self._openings.read(timeout=0) or self._power_cut.is_set():
                self._power_cut.clear()
                chip.reset(self._boot_at or 0)
                if self._board.is_cycled:
                    self._begin_sample()
                printed, due, self._owes_skip = b"", time.monotonic(), self._stays_warm
            if printed and self._owes_skip and not self._in_boot_loader():
                chip.send(b"skip\n")
                self._owes_skip = False
            # What does not fit, with nobody reading, is lost as on a wire.
            self._port.write(printed)
            chip.send(received)

            is_uploading = self._in_boot_loader() and bool(received or printed or chip.unsent_bytes)
            took_s = self._run_slice()
            due = time.monotonic() if is_uploading else max(due, time.monotonic() - _MOST_LAG_S) + took_s

    def _wait(self, seconds: float) -> None:
        """An opening cuts the wait short, and so does a byte for the boot loader."""
        watched = [self._openings]
        if self._in_boot_loader() and self._port.is_open:
            watched.append(self._port)
        select.select(watched, [], [], max(0, seconds))

    def _run_slice(self) -> float:
        """Run a little, and return the host's seconds that this should last."""
        # A boot loader's time-outs are measured against the host's programs, so it is never hurried.
        speed = 1 if self._in_boot_loader() else self._speed
        began_s = self._chip.seconds
        if self._chip.run_to_scan(_SLICE_S):
            self._next_scan()
        return max(0, self._chip.seconds - began_s) / speed

    def _begin_sample(self) -> None:
        first, *self._scans = scans_of(self._board, self._air())
        self._chip.set_codes(first)

    def _next_scan(self) -> None:
        if self._scans:
            self._chip.set_codes(self._scans.pop(0))
        else:
            self._begin_sample()

    def _in_boot_loader(self) -> bool:
        return self._boot_at is not None and self._chip.pc >= self._boot_at
