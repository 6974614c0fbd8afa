"""The serial port, a line at a time. It never waits for a listener and allocates nothing."""

import select
import sys
from time import sleep_ms, ticks_diff, ticks_ms

from micropython import const

_MAX_COMMAND_BYTES = const(62)
_CTRL_C = const(3)
_RETRY_MS = const(5)
# Bytes moved in one call, so that a flood or a long line cannot hold up a sample.
_BURST = const(32)
# An ESP32's poll sleeps in whole ticks of 10 ms, so it can return this much too late.
_OVERSLEEP_MS = 11 if sys.platform == "esp32" else 0
# An ESP32's poll always promises room. Yet where a host holds an S3's own USB port open and does not read, a write
# waits half a second. A C3 waits less than this, and only once.
_WRITES_CAN_BLOCK = sys.platform == "esp32"
_BLOCKED_MS = const(400)


class Port:
    """Lines are composed in place in a ring; one that does not fit is dropped whole."""

    def __init__(self, ring_bytes: int) -> None:
        self._stdin = sys.stdin.buffer
        self._stdout = sys.stdout.buffer
        self._readable = select.poll()
        self._readable.register(sys.stdin, select.POLLIN)
        self._writable = select.poll()
        self._writable.register(sys.stdout, select.POLLOUT)
        self._byte = bytearray(1)
        self.line = bytearray(_MAX_COMMAND_BYTES)
        self._length = 0
        self._ring = bytearray(ring_bytes)
        self._sent = self._finished = self._composed = 0
        self._overflowed = False
        self._owed = 0
        self._is_muted = False

    def receive(self, timeout_ms: int) -> int:
        """Sleep until a byte comes, for at most the time given. The length of a command now in `line`, else 0.

        A length above `len(line)` means that the command was too long. Ctrl-C raises KeyboardInterrupt.
        """
        if self._sent != self._finished:
            if not _ready(self._writable, 0):
                timeout_ms = min(timeout_ms, _RETRY_MS)
            elif self._owed:
                return 0
            else:
                timeout_ms = 0
        if 0 < timeout_ms <= _OVERSLEEP_MS and not _ready(self._readable, 0):
            sleep_ms(1)  # this one is exact
        timeout_ms = max(0, timeout_ms - _OVERSLEEP_MS)
        for _ in range(_BURST):
            if not _ready(self._readable, timeout_ms):
                break
            timeout_ms = 0
            self._stdin.readinto(self._byte)
            self._is_muted = False
            byte, length = self._byte[0], self._length
            if byte == _CTRL_C:
                raise KeyboardInterrupt
            if byte == 10 or byte == 13:
                self._length = 0
                return length
            if length < _MAX_COMMAND_BYTES:
                self.line[length] = byte
            if length <= _MAX_COMMAND_BYTES:
                self._length = length + 1
        return 0

    def transmit(self) -> None:
        """Send what the port will take at once."""
        # USB promises room for one byte only, and blocks for half a second on any more.
        for _ in range(_BURST):
            if self._sent == self._finished or not _ready(self._writable, 0):
                return
            began_ms = ticks_ms() if _WRITES_CAN_BLOCK else 0
            self._stdout.write(self._ring, self._sent, 1)
            if _WRITES_CAN_BLOCK and ticks_diff(ticks_ms(), began_ms) > _BLOCKED_MS:
                self._mute()
                return
            self._sent = (self._sent + 1) % len(self._ring)
            if self._owed:
                self._owed -= 1

    def send_first(self) -> None:
        """Take no command until the queued lines are out, unless nobody is listening."""
        self._owed = (self._finished - self._sent) % len(self._ring)

    def text(self, data: bytes) -> None:
        """Add to the line that is being composed."""
        for byte in data:
            self._put(byte)

    def number(self, value: int) -> None:
        """Add a decimal number."""
        if value < 0:
            self._put(45)
            value = -value
        unit = 1
        while value // unit >= 10:
            unit *= 10
        while unit:
            self._put(48 + value // unit % 10)
            unit //= 10

    def end_line(self) -> None:
        """Queue the composed line."""
        self._put(10)
        if self._overflowed or self._is_muted:
            self._composed = self._finished
            self._overflowed = False
        self._finished = self._composed

    def _mute(self) -> None:
        """Until the host sends a byte. The byte that blocked may be lost, so the rest of its line must not follow."""
        self._is_muted = True
        self._sent, self._owed = self._finished, 0

    def _put(self, byte: int) -> None:
        following = (self._composed + 1) % len(self._ring)
        if following == self._sent:
            self._overflowed = True
        else:
            self._ring[self._composed] = byte
            self._composed = following


def _ready(poll: object, timeout_ms: int) -> bool:
    for _ in poll.ipoll(timeout_ms):
        return True
    return False
