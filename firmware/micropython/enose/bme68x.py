"""Bosch's BME680 and BME688 on I2C, going round a heater profile. Only a start waits, for 10 ms."""

from time import sleep_ms, ticks_add, ticks_diff

from machine import I2C
from micropython import const

from enose.bme68x_units import Calibration, code_688
from enose.cycle import BUS, MISSED

ABSENT = b"absent"
WRONG_CHIP = b"wrong-chip"
UNSTABLE = b"unstable"

_RESULTS = const(0x1D)
_HEATER_CODES = const(0x5A)
_WAITS = const(0x64)
_SHARED_WAIT = const(0x6E)
_GAS_CONTROL = const(0x71)
_HUMIDITY_CONTROL = const(0x72)
_MODE_CONTROL = const(0x74)
_CHIP_ID = const(0xD0)
_RESET = const(0xE0)
_VARIANT = const(0xF0)

_BME68X = const(0x61)
_RESET_WORD = const(0xB6)
_RESET_MS = const(10)
_HUMIDITY_ONCE = const(1)
_NO_STANDBY = const(0x80)
_GAS_ON_680 = const(0x10)
_GAS_ON_688 = const(0x20)
_RESULT_BYTES = const(17)
_NEW = const(0x80)  # these two are in a result's first byte, with the step
_MEASURING = const(0x60)
_VALID = const(0x20)  # and these in its second byte of gas, with the range
_STABLE = const(0x10)

# As Bosch's own kit runs a BME688, so that its recordings mean the same: temperature oversampled twice and
# pressure 16 times, which takes 41 ms, and 51 x 4 x 477 us more to make a period.
_PARALLEL_MODE = const(0b010_101_10)
_SHARED_WAIT_CODE = const(64 + 51)
_PERIOD_MS = const(140)
# A BME680's heater is off while it measures the air, so that is kept short: temperature twice, and no pressure.
_FORCED_MODE = const(0b010_000_01)
_SHOT_OVERHEAD_MS = const(20)
_RETRY_US = const(5000)
_SHOT_DEADLINE_US = const(280_000)


class _Bme68x:
    """`profile` holds each step's degrees Celsius, milliseconds and load, as a shift.

    After `poll` has given a step with no `fault`, `code` is that step's, and `centi_celsius` and `centi_percent` are
    the chip's temperature and relative humidity in hundredths. Those two are None while it does not answer.
    """

    def __init__(self, i2c: I2C, address: int, profile: tuple, now_us: int) -> None:
        self.fault = self.code = self.centi_celsius = self.centi_percent = None
        self._i2c, self._address, self._profile = i2c, address, profile
        self._cycle_us = 1000 * sum(ms for _, ms, _ in profile)
        self._results = bytearray(self._RESULTS_HELD * _RESULT_BYTES)
        self._byte = bytearray(1)
        self._calibration = None  # until it has been started
        self._due_us = now_us

    def left_us(self, now_us: int) -> int:
        return ticks_diff(self._due_us, now_us)

    def poll(self, now_us: int) -> int | None:
        """The step that has just ended, if one has. A chip that has failed is started again a cycle later."""
        if self.left_us(now_us) > 0:
            return None
        try:
            return self._advance(now_us) if self._calibration else self._start(now_us)
        except OSError:
            return self._give_up(ABSENT, now_us)

    def _start(self, now_us: int) -> int | None:
        if self._read(_CHIP_ID, 1)[0] != _BME68X or self._read(_VARIANT, 1)[0] != self._VARIANT_ID:
            return self._give_up(WRONG_CHIP, now_us)
        self._write(_RESET, _RESET_WORD)
        sleep_ms(_RESET_MS)
        self._calibration = Calibration(self._read(0x00, 5), self._read(0x8A, 3), self._read(0xE1, 14))
        for step, (celsius, ms, _) in enumerate(self._profile):
            self._write(_HEATER_CODES + step, self._calibration.heater_code(celsius))
            self._write(_WAITS + step, self._wait_code(ms))
        self._write(_HUMIDITY_CONTROL, _HUMIDITY_ONCE)
        self._begin(ticks_add(now_us, 2000 * _RESET_MS))  # about when that is done
        return None

    def _give_up(self, fault: bytes, now_us: int) -> int:
        """Gives the last step as spoilt, which ends the cycle under way."""
        self.fault = fault
        self._calibration = self.centi_celsius = self.centi_percent = None
        self._due_us = ticks_add(now_us, self._cycle_us)
        return len(self._profile) - 1

    def _take(self, at: int, step: int, is_late: bool) -> None:
        results, calibration = self._results, self._calibration
        raw_temperature = results[at + 5] << 12 | results[at + 6] << 4 | results[at + 7] >> 4
        self.centi_celsius = calibration.centi_celsius(raw_temperature)
        self.centi_percent = calibration.centi_percent(
            results[at + 8] << 8 | results[at + 9], self.centi_celsius
        )
        high, low = results[at + self._GAS_AT], results[at + self._GAS_AT + 1]
        self.code = self._code(high << 2 | low >> 6, low & 15, self._profile[step][2])
        if is_late:
            self.fault = MISSED
        else:
            self.fault = None if low & _VALID and low & _STABLE else UNSTABLE

    def _read(self, register: int, count: int) -> bytearray:
        data = bytearray(count)
        self._i2c.readfrom_mem_into(self._address, register, data)
        return data

    def _write(self, register: int, value: int) -> None:
        self._byte[0] = value
        self._i2c.writeto_mem(self._address, register, self._byte)


class Bme688(_Bme68x):
    """In parallel mode: it times the steps itself, and keeps its last three results, one a period.

    Only the result of a step's last period is marked valid.
    """

    _VARIANT_ID, _RESULTS_HELD, _GAS_AT = 1, 3, 15

    def _wait_code(self, ms: int) -> int:
        return ms // _PERIOD_MS

    def _code(self, raw: int, gas_range: int, load_shift: int) -> int:
        return code_688(raw, gas_range, load_shift)

    def _begin(self, now_us: int) -> None:
        self._write(_SHARED_WAIT, _SHARED_WAIT_CODE)
        self._write(_GAS_CONTROL, _NO_STANDBY | _GAS_ON_688 | len(self._profile))
        self._write(_MODE_CONTROL, _PARALLEL_MODE)
        self._stepped_us = self._due_us = now_us

    def _advance(self, now_us: int) -> int | None:
        at = self._oldest_valid()
        if at is None:
            self._i2c.readfrom_mem_into(self._address, _RESULTS, self._results)
            at = self._oldest_valid()
        waited_us = ticks_diff(now_us, self._stepped_us)
        if at is None:
            self._due_us = ticks_add(now_us, 500 * _PERIOD_MS)
            is_overdue = waited_us > self._cycle_us + self._cycle_us // 4
            return self._give_up(BUS, now_us) if is_overdue else None
        step = self._results[at] & 15
        self._results[at] = 0
        if step >= len(self._profile):
            return self._give_up(BUS, now_us)
        # It follows on from the last step by its number, but could be a whole cycle later.
        self._take(at, step, waited_us > 1000 * self._profile[step][1] + self._cycle_us // 2)
        self._stepped_us = now_us
        return step

    def _oldest_valid(self) -> int | None:
        """Where it starts in `_results`. Each one's second byte counts the periods, modulo 256."""
        results, oldest = self._results, None
        for at in range(0, 3 * _RESULT_BYTES, _RESULT_BYTES):
            is_valid = results[at] & _NEW and results[at + self._GAS_AT + 1] & _VALID
            if is_valid and (oldest is None or (results[at + 1] - results[oldest + 1]) & 0x80):
                oldest = at
        return oldest


class Bme680(_Bme68x):
    """In forced mode, which is all that it has: it is started for each step, on this chip's clock."""

    _VARIANT_ID, _RESULTS_HELD, _GAS_AT = 0, 1, 13

    def _wait_code(self, ms: int) -> int:
        """Six bits of milliseconds, and two that say how many times to multiply those by four."""
        count, fours = ms - _SHOT_OVERHEAD_MS, 0
        while count > 63:
            count, fours = count // 4, fours + 1
        return fours << 6 | count

    def _code(self, raw: int, gas_range: int, load_shift: int) -> int:
        return self._calibration.code_680(raw, gas_range, load_shift)

    def _begin(self, now_us: int) -> None:
        self._began_late = False
        self._shoot(0, now_us)

    def _shoot(self, step: int, now_us: int) -> None:
        self._write(_GAS_CONTROL, _GAS_ON_680 | step)
        self._write(_MODE_CONTROL, _FORCED_MODE)
        self._step = step
        self._end_us = self._due_us = ticks_add(now_us, 1000 * self._profile[step][1])

    def _advance(self, now_us: int) -> int | None:
        step, late_us = self._step, ticks_diff(now_us, self._end_us)
        self._i2c.readfrom_mem_into(self._address, _RESULTS, self._results)
        if self._results[0] & (_NEW | _MEASURING) != _NEW:
            self._due_us = ticks_add(now_us, _RETRY_US)
            return self._give_up(BUS, now_us) if late_us > _SHOT_DEADLINE_US else None
        # A chip that has browned out between two shots takes the second, but with no profile.
        self._i2c.readfrom_mem_into(self._address, _HUMIDITY_CONTROL, self._byte)
        if self._byte[0] & 7 != _HUMIDITY_ONCE:
            return self._give_up(BUS, now_us)
        # The heater is off from the end of one shot until the next, and a long pause cools the step that follows.
        self._take(0, step, self._began_late)
        self._began_late = late_us > _SHOT_DEADLINE_US
        self._shoot((step + 1) % len(self._profile), now_us)
        return step
