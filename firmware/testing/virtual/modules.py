"""Put the virtual chip behind `time`, `select`, `sys` and the rest, as a 32-bit port has them."""

import builtins
import io
import select
import sys
import time

import micropython

from virtual import machine
from virtual.chip import NEVER, VirtualChip

_TICKS_MASK = (1 << 30) - 1
_TICKS_HALF = 1 << 29


class _Overlay:
    """A module with some of its names replaced."""

    def __init__(self, module: object, **replaced: object) -> None:
        self._module = module
        for name, value in replaced.items():
            setattr(self, name, value)

    def __getattr__(self, name: str) -> object:
        return getattr(self._module, name)


class _Bytes:
    def __init__(self, chip: VirtualChip) -> None:
        self._chip = chip

    def readinto(self, buffer: bytearray, count: int = -1) -> int:
        count = len(buffer) if count < 0 else count
        while self._chip.received.any() < count:
            self._chip.sleep(1000, not self._chip.received.any())
        return self._chip.received.readinto(buffer, count)

    def read(self, count: int) -> bytes:
        buffer = bytearray(count)
        self.readinto(buffer)
        return bytes(buffer)

    def write(self, data: bytes, start: int = -1, count: int = -1) -> int:
        """As a stream has it: (data), (data, count) or (data, start, count)."""
        chip = self._chip
        chip.touch()
        data = data.encode() if isinstance(data, str) else data
        if count < 0:
            start, count = 0, len(data) if start < 0 else start
        for index in range(start, start + count):
            # As USB does: wait half a second for room, then give up.
            if not chip.world.writable():
                chip.sleep(500_000)
                if not chip.world.writable():
                    break
            chip.world.write(data[index])
        return count


class _Text(io.IOBase):
    def __init__(self, chip: VirtualChip) -> None:
        self.buffer = _Bytes(chip)

    def read(self, count: int) -> str:
        return self.buffer.read(count).decode()

    def write(self, text: str | bytes) -> int:
        data = text.encode() if isinstance(text, str) else bytes(text)
        self.buffer.write(data.replace(b"\n", b"\r\n"))
        return len(data)


class _Poll:
    def __init__(self, chip: VirtualChip) -> None:
        self._chip = chip

    def register(self, stream: object, events: int = select.POLLIN) -> None:
        self._events = events
        self._ready = ((stream, events),)

    def poll(self, timeout_ms: int = -1) -> tuple:
        chip = self._chip
        if self._events == select.POLLOUT:
            # An S3 answers for its UART, whatever the state of its USB port.
            is_s3 = chip.wiring["machine"].endswith("ESP32S3")
            return self._ready if is_s3 or chip.world.writable() else ()
        chip.sleep(NEVER if timeout_ms < 0 else self._wait_us(timeout_ms), True)
        return self._ready if chip.received.any() else ()

    ipoll = poll

    def _wait_us(self, timeout_ms: int) -> int:
        """An ESP32 looks at the time only at each tick of its scheduler."""
        tick_us = self._chip.wiring["poll_tick_us"]
        if not (tick_us and timeout_ms):
            return timeout_ms * 1000
        end_us = self._chip.now_us + timeout_ms * 1000
        return timeout_ms * 1000 + -end_us % tick_us


def install(chip: VirtualChip) -> _Text:
    """Replace the modules, and return the serial port."""
    console = _Text(chip)
    host_print, print_exception = print, sys.print_exception
    start_us = chip.wiring["start_us"]

    def kbd_intr(byte: int) -> None:
        chip.interruptible = byte == 3

    builtins.print = lambda *values, **options: host_print(*values, **({"file": console} | options))
    sys.modules["machine"] = machine
    sys.modules["micropython"] = _Overlay(micropython, kbd_intr=kbd_intr)
    sys.modules["select"] = _Overlay(select, poll=lambda: _Poll(chip))
    sys.modules["time"] = _Overlay(
        time,
        ticks_us=lambda: (start_us + chip.world.clock_us(chip)) & _TICKS_MASK,
        ticks_ms=lambda: (start_us + chip.world.clock_us(chip)) // 1000 & _TICKS_MASK,
        ticks_add=lambda ticks, delta: (ticks + delta) & _TICKS_MASK,
        ticks_diff=lambda end, start: ((end - start + _TICKS_HALF) & _TICKS_MASK) - _TICKS_HALF,
        sleep=lambda seconds: chip.sleep(int(seconds * 1e6)),
        sleep_ms=lambda ms: chip.sleep(ms * 1000),
        sleep_us=chip.sleep,
    )
    sys.modules["sys"] = _Overlay(
        sys,
        stdin=console,
        stdout=console,
        stderr=console,
        platform=chip.wiring["platform"],
        implementation=_Overlay(sys.implementation, _machine=chip.wiring["machine"]),
        print_exception=lambda error, file=console: print_exception(error, file),
    )
    return console
