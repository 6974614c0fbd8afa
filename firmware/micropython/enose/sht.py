"""Sensirion's SHT3x and SHT4x on I2C, measured once a second with no waiting."""

from time import ticks_add, ticks_diff

from machine import I2C
from micropython import const

ABSENT, BAD_CRC = b"absent", b"crc"

_PERIOD_US = const(1_000_000)
_MEASURING_US = const(20_000)
_CRC_POLYNOMIAL = const(0x131)


class _Sht:
    """`centi_celsius` and `centi_percent` are the latest in hundredths, or None with the `fault` that is why."""

    def __init__(self, i2c: I2C, address: int, now_us: int) -> None:
        self.fault = self.centi_celsius = self.centi_percent = None
        self._i2c, self._address = i2c, address
        self._result = bytearray(6)
        self._due_us, self._is_measuring = now_us, False

    def poll(self, now_us: int) -> None:
        """Begins a measurement or fetches it, if either is due."""
        if ticks_diff(now_us, self._due_us) < 0:
            return
        try:
            if self._is_measuring:
                self._i2c.readfrom_into(self._address, self._result)
                self._take()
            else:
                self._i2c.writeto(self._address, self._MEASURE)
            self._is_measuring = not self._is_measuring
        except OSError:
            self._fail(ABSENT)
            self._is_measuring = False
        if self._is_measuring:
            self._began_us, self._due_us = now_us, ticks_add(now_us, _MEASURING_US)
        else:
            self._due_us = ticks_add(now_us if self.fault else self._began_us, _PERIOD_US)

    def _take(self) -> None:
        result = self._result
        if _crc(result[0], result[1]) != result[2] or _crc(result[3], result[4]) != result[5]:
            self._fail(BAD_CRC)
            return
        self.fault = None
        self.centi_celsius = _scaled(result[0], result[1], 17_500) - 4500
        humidity = _scaled(result[3], result[4], self._HUMIDITY_SPAN) + self._DRIEST
        self.centi_percent = min(max(humidity, 0), 10_000)

    def _fail(self, fault: bytes) -> None:
        self.fault, self.centi_celsius, self.centi_percent = fault, None, None


class Sht3x(_Sht):
    _MEASURE, _HUMIDITY_SPAN, _DRIEST = b"\x24\x00", 10_000, 0


class Sht4x(_Sht):
    _MEASURE, _HUMIDITY_SPAN, _DRIEST = b"\xfd", 12_500, -600


def _scaled(high: int, low: int, span: int) -> int:
    """The raw number's share of `span`, rounded. A quarter of each span is whole, and keeps the product small."""
    return (high << 8 | low) * (span >> 2) + (1 << 13) >> 14


def _crc(high: int, low: int) -> int:
    crc = (high ^ 0xFF) << 8 | low
    for _ in range(16):
        crc = (crc << 1) ^ (_CRC_POLYNOMIAL << 8 if crc & 0x8000 else 0)
    return crc >> 8
