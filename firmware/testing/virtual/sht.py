"""A model of the SHT3x and SHT4x, after Sensirion's drivers. A wrong command or an early read gets no answer."""

import errno

from virtual.chip import VirtualChip

# The command for the highest precision, how long that takes, and the humidity at either end of the scale in hundredths.
_PARTS = {"SHT3x": (b"\x24\x00", 15_500, 0, 10_000), "SHT4x": (b"\xfd", 8300, -600, 11_900)}
_COLDEST, _HOTTEST = -4500, 13_000


class Sht:
    """The chip's `bus` may also be `no-sht`, for one that is unplugged, or `bad-crc`, for a bit that is flipped."""

    def __init__(self, chip: VirtualChip) -> None:
        self._chip = chip
        self._command, self._measuring_us, self._driest, self._wettest = _PARTS[chip.wiring["sht"]["part"]]
        self._done_us = None
        self._temperature = self._humidity = 0

    def command(self, data: bytes) -> None:
        self._answer(data == self._command)
        self._done_us = self._chip.now_us + self._measuring_us
        self._temperature = _raw(self._chip.weather[0], _COLDEST, _HOTTEST)
        self._humidity = _raw(self._chip.weather[1], self._driest, self._wettest)

    def fetch(self, data: bytearray) -> None:
        self._answer(self._done_us is not None and self._chip.now_us >= self._done_us)
        self._done_us = None
        _put(data, 0, self._temperature)
        _put(data, 3, self._humidity)
        data[3] ^= 0x40 if self._chip.bus == "bad-crc" else 0

    def _answer(self, is_willing: bool) -> None:
        if not is_willing or self._chip.bus == "silent" or self._chip.bus == "no-sht":
            raise OSError(errno.EIO)


def _raw(value: int, least: int, most: int) -> int:
    span = most - least
    return min(max((65535 * (value - least) + span // 2) // span, 0), 65535)


def _put(data: bytearray, at: int, word: int) -> None:
    data[at], data[at + 1], crc = word >> 8, word & 0xFF, 0xFF
    for k in range(2):
        crc ^= data[at + k]
        for _ in range(8):
            crc = (crc << 1 ^ 0x31 if crc & 0x80 else crc << 1) & 0xFF
    data[at + 2] = crc
