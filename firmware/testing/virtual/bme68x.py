"""A register-level model of the BME680 and BME688. A wrong driver gets wrong codes, or none.

It shows the row's code for a step only if its heater is set to that step's temperature. It works in floats and
backwards, from ohms and degrees to raw numbers, and shares nothing with the driver.
"""

import errno
from struct import pack

import micropython

from virtual.chip import NEVER, VirtualChip

_VARIANTS = {"BME680": 0, "BME688": 1, "bme690": 2}
_SLEEP, _FORCED, _PARALLEL = 0, 1, 2
_OVERSAMPLES = (0, 1, 2, 4, 8, 16, 16, 16)
_RESET_US = 2000
# This chip's constants, which are of the usual sizes.
_T1, _T2, _T3 = 26203, 26519, 3
_H1, _H2, _H3, _H4, _H5, _H6, _H7 = 794, 1007, 0, 45, 20, 120, -100
_G1, _G2, _G3, _HEATER_RANGE, _HEATER_TRIM, _RANGE_ERROR = -30, -12_500, 18, 1, 44, -2
_SLOPES_680 = {5: 0.99, 7: 0.992, 10: 0.998, 11: 0.995, 13: 0.99}
_GAINS_680 = {4: 1.001, 5: 1.007, 7: 0.992, 8: 0.999}
# One step of the heater's code is about 3 degrees.
_TOLERANCE_CELSIUS = 5


class Bme68x:
    """The chip's `bus` may also be `unstable`, for a heater that does not settle, or `bme690`, for that part."""

    def __init__(self, chip: VirtualChip) -> None:
        self._chip, self._wiring = chip, chip.wiring["bme"]
        self._is_688 = self._wiring["part"] == "BME688"
        self._registers = registers = bytearray(256)
        registers[0:5] = pack(
            "<bBBBb", _HEATER_TRIM, 0xAA, 0xC6 | _HEATER_RANGE << 4, 0x55, _RANGE_ERROR << 4 | 3
        )
        registers[0x8A:0x8D] = pack("<hb", _T2, _T3)
        registers[0xE1:0xE4] = bytes((_H2 >> 4, (_H2 & 15) << 4 | _H1 & 15, _H1 >> 4))
        registers[0xE4:0xEF] = pack("<bbbBbHhbb", _H3, _H4, _H5, _H6, _H7, _T1, _G2, _G1, _G3)
        registers[0xD0] = 0x61
        self._reset()
        self._awake_us = 0

    def write(self, register: int, data: bytes) -> None:
        """Further bytes are pairs of a register and its value."""
        self._settle()
        self._set(register, data[0])
        for at in range(1, len(data) - 1, 2):
            self._set(data[at], data[at + 1])

    def read(self, register: int, data: bytearray) -> None:
        self._settle()
        self._registers[0xF0] = _VARIANTS.get(self._chip.bus, _VARIANTS[self._wiring["part"]])
        for offset in range(len(data)):
            at = register + offset
            data[offset] = self._registers[at]
            if at == 0x1D or at == 0x2E or at == 0x3F:
                self._registers[at] &= 0x7F

    def _reset(self) -> None:
        for at in range(0x1D, 0x76):
            self._registers[at] = 0
        self._done_us = NEVER
        self._count = self._step = self._periods = 0

    def _set(self, register: int, value: int) -> None:
        registers = self._registers
        if register == 0xE0 and value == 0xB6:
            self._reset()
            self._awake_us = self._chip.now_us + _RESET_US
        elif 0x50 <= register <= 0x75 and registers[0x74] & 3 == _SLEEP:
            registers[register] = value
            mode = registers[0x74] & 3
            if mode == _FORCED:
                self._step = registers[0x71] & 15
                registers[0x1D] = 0x20
                self._done_us = (
                    self._chip.now_us + 1000 + self._air_us() + 1000 * _wait(registers[0x64 + self._step])
                )
            elif mode == _PARALLEL and self._is_688:
                self._done_us = self._chip.now_us + self._period_us()

    def _air_us(self) -> int:
        control, humidity = self._registers[0x74], self._registers[0x72] & 7
        return (
            1963 * (_OVERSAMPLES[control >> 5] + _OVERSAMPLES[control >> 2 & 7] + _OVERSAMPLES[humidity])
            + 4293
        )

    def _period_us(self) -> int:
        return self._air_us() + 477 * _wait(self._registers[0x6E])

    def _settle(self) -> None:
        chip, registers = self._chip, self._registers
        if chip.bus == "silent" or chip.now_us < self._awake_us:
            raise OSError(errno.EIO)
        if chip.bus == "brownout":
            self._reset()
        if chip.bus == "hung":
            self._done_us = NEVER
        while chip.now_us >= self._done_us:
            if registers[0x74] & 3 == _FORCED:
                self._report(0x1D, True)
                registers[0x74] &= 0xFC
                self._done_us = NEVER
            else:
                self._end_period()

    def _end_period(self) -> None:
        self._periods += 1
        ends_step = self._periods >= self._registers[0x64 + self._step]
        self._report(0x1D + 17 * (self._count % 3), ends_step)
        self._count += 1
        self._done_us += self._period_us()
        if ends_step:
            self._step, self._periods = (self._step + 1) % max(self._registers[0x71] & 15, 1), 0

    def _report(self, at: int, has_gas: bool) -> None:
        # Floats allocate, and a test may have locked the heap to show that the firmware does not.
        was_locked = _unlock_heap()
        registers = self._registers
        has_gas = has_gas and registers[0x71] >> 4 & 3 == (2 if self._is_688 else 1)
        celsius, percent = self._chip.weather[0] / 100, self._chip.weather[1] / 100
        raw_temperature = _raw_temperature(celsius) if registers[0x74] >> 5 else 0x80000
        raw_humidity = _raw_humidity(percent, celsius) if registers[0x72] & 7 else 0x8000
        registers[at : at + 17] = bytes(17)
        registers[at], registers[at + 1] = 0x80 | self._step, self._count & 0xFF
        registers[at + 5 : at + 10] = pack(">I", raw_temperature << 4)[1:] + pack(">H", raw_humidity)
        if has_gas:
            raw, gas_range = self._raw_gas(self._ohms())
            is_stable = not registers[0x70] & 8 and self._chip.bus != "unstable"
            gas_at = at + (15 if self._is_688 else 13)
            registers[gas_at : gas_at + 2] = pack(">H", raw << 6 | 0x20 | is_stable << 4 | gas_range)
        if was_locked:
            micropython.heap_lock()

    def _ohms(self) -> float:
        steps = self._wiring["steps"]
        celsius, load_ohms = steps[self._step % len(steps)]
        if abs(_heater_celsius(self._registers[0x5A + self._step]) - celsius) > _TOLERANCE_CELSIUS:
            return 1e9
        code = self._chip.codes[len(self._chip.codes) - len(steps) + self._step % len(steps)]
        return load_ohms * (32768 / max(code, 1) - 1)

    def _raw_gas(self, ohms: float) -> tuple:
        """In the first range that holds it."""
        for gas_range in range(16):
            if self._is_688:
                raw = (1e6 * 2 ** (18 - gas_range) / ohms - 2560) / 3
            else:
                share = 8e6 / (2**gas_range * _GAINS_680.get(gas_range, 1) * ohms)
                raw = 512 + (share - 1) * _SLOPES_680.get(gas_range, 1) * (1340 + 5 * _RANGE_ERROR)
            if raw <= 1023:
                return max(round(raw), 0), gas_range
        return 1023, 15


def _root(square: float, linear: float, value: float) -> float:
    """The x near `value / linear` at which square x^2 + linear x is `value`."""
    return 2 * value / (linear + (linear**2 + 4 * square * value) ** 0.5)


def _raw_temperature(celsius: float) -> int:
    return max(round(16384 * (_root(_T3 / 4, _T2, 5120 * celsius) + _T1 / 1024)), 0)


def _raw_humidity(percent: float, celsius: float) -> int:
    linear = _root(_H6 / 2**14 + celsius * _H7 / 2**21, 1, max(percent, 0))
    slope = _H2 / 2**18 * (1 + celsius * _H4 / 2**14 + celsius**2 * _H5 / 2**20)
    return round(linear / slope + 16 * _H1 + celsius * _H3 / 2)


def _wait(code: int) -> int:
    return (code & 63) << 2 * (code >> 6)


def _heater_celsius(code: int) -> float:
    ohms = (code / 3.4 + 25) * (4 + _HEATER_RANGE) / 4 * (1 + 0.002 * _HEATER_TRIM) - 25 * _G3 / 1024
    return (ohms / (49 + _G1 / 16) - 1) / (0.00235 + 0.0005 * _G2 / 32768)


def _unlock_heap() -> bool:
    """Whether it was locked."""
    micropython.heap_lock()
    was_locked = micropython.heap_unlock() > 0
    if was_locked:
        micropython.heap_unlock()
    return was_locked
