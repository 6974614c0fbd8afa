"""The world of a virtual board that runs beside its host: a serial port on stdio, and air on request."""

import select
import sys
import time

from virtual.chip import VirtualChip

_FIFO_BYTES = 256
# A board that the host has held up carries on from where it was, and does not race to catch up.
_MOST_LAG_US = 50_000
# A heater cycle lasts far longer, but its steps cannot wait.
_LONGEST_PERIOD_US = 100_000


class HostGone(BaseException):
    """The host closed the serial port's pipe."""


class Live:
    """`control` is a socket to the host: a line goes out for each event, and comes back for `air`."""

    def __init__(self, control: int, speed: float, period_us: int) -> None:
        self._control = open(control, "r+b")  # noqa: SIM115
        self._full_speed = self._speed = speed
        self._most_work_us = min(period_us, _LONGEST_PERIOD_US) // 100
        self._poll = select.poll()
        self._poll.register(sys.stdin, select.POLLIN)
        self._fifo = bytearray()
        self._paced_us = self._woke_us = time.ticks_us()

    def hurry(self, allowed: bool) -> None:
        self._speed = self._full_speed if allowed else 1

    def clock_us(self, chip: VirtualChip) -> int:
        """Work takes the host's time, up to a limit, so that a busy host does not make the board miss."""
        host_us = time.ticks_us()
        worked_us = min(host_us - self._woke_us, self._most_work_us)
        self._woke_us = host_us
        self._paced_us += worked_us / self._speed
        chip.now_us += worked_us
        return chip.now_us

    def wait(self, chip: VirtualChip, target_us: int, until_input: bool) -> int:
        """Wait, in the host's time, for the chip's `target_us` or for input. Returns the time reached."""
        self._flush()
        self._paced_us = max(self._paced_us, time.ticks_us() - _MOST_LAG_US)
        due_us = self._paced_us + (target_us - chip.now_us) / self._speed
        if self._poll.poll(max(0, int(due_us - time.ticks_us()) // 1000)):
            data = sys.stdin.buffer.read(1024)
            if data == b"":
                raise HostGone
            if data:
                chip.receive(data)
            waited_us = int(max(0, time.ticks_us() - self._paced_us) * self._speed)
            target_us = min(target_us, chip.now_us + waited_us)
        self._paced_us += (target_us - chip.now_us) / self._speed
        self._woke_us = time.ticks_us()
        return target_us

    def breathe(self, chip: VirtualChip) -> None:
        self.report("air")
        line = self._control.readline()
        if not line:
            raise HostGone
        row = [int(word) for word in line.split()]
        chip.inhale(row, 0, len(row))
        self._woke_us = time.ticks_us()

    def report(self, *words: object) -> None:
        self._control.write(" ".join(str(word) for word in words) + "\n")

    def writable(self) -> bool:
        if len(self._fifo) >= _FIFO_BYTES:
            self._flush()
        return len(self._fifo) < _FIFO_BYTES

    def write(self, byte: int) -> None:
        self._fifo.append(byte)

    def _flush(self) -> None:
        if self._fifo:
            self._fifo = self._fifo[sys.stdout.buffer.write(self._fifo) or 0 :]
