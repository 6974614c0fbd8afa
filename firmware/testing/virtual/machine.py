"""The part of `machine` that the firmware and mpremote use, over the virtual chip."""

import errno

from virtual.bme68x import Bme68x
from virtual.chip import NEVER, VirtualChip
from virtual.converters import Ads1115, Mcp3x08, OnChipAdc
from virtual.sht import Sht

_WATCHDOG_CTRL = {"RP2040": 0x40058000, "RP2350": 0x400D8000}
_RP2040_WATCHDOG_MAX_MS = 8388

_chip = _on_chip_adc = None
_i2c_devices = {}
_spi_devices = []
_pulled_up = set()
_on_pwm = set()


def attach(chip: VirtualChip) -> None:
    """Wire up the board, as at power-on."""
    global _chip, _on_chip_adc, _i2c_devices, _spi_devices
    wiring = chip.wiring
    _chip, _on_chip_adc = chip, OnChipAdc(chip)
    _i2c_devices = {address: Ads1115(chip, 4 * n) for n, address in enumerate(wiring["addresses"])}
    if wiring["bme"]:
        _i2c_devices[wiring["bme"]["address"]] = Bme68x(chip)
    if wiring["sht"]:
        _i2c_devices[wiring["sht"]["address"]] = Sht(chip)
    bits = 10 if wiring["codes"] == 1024 else 12
    _spi_devices = [Mcp3x08(chip, pin, 8 * n, bits) for n, pin in enumerate(wiring["chip_selects"])]
    _pulled_up.clear()
    _on_pwm.clear()


def reset() -> None:
    _chip.reset("machine.reset")


def soft_reset() -> None:
    raise SystemExit


class Pin:
    IN, OUT, PULL_UP = 0, 1, 1

    class board:
        """The pins that have names. This board has no radio, and so no WL_GPIO0."""

    def __init__(self, number: int, mode: int = -1, pull: int | None = None, value: int = 0) -> None:
        self.number = number
        if pull == Pin.PULL_UP:
            _pulled_up.add(number)
        if mode == Pin.OUT:
            _on_pwm.discard(number)
            self(value)

    def __call__(self, level: int | None = None) -> int | None:
        number = self.number
        if level is None:
            return int((number in _pulled_up or _chip.levels[number] > 0) and not _chip.grounded[number])
        if number not in _on_pwm:
            _chip.drive(number, 65535 if level else 0)
        for device in _spi_devices:
            if level and device.select == number:
                device.deselect()
        return None

    value = __call__


class PWM:
    def __init__(self, pin: Pin, freq: int, duty_u16: int = 0) -> None:
        self._number = pin.number
        _on_pwm.add(pin.number)
        self.duty_u16(duty_u16)

    def duty_u16(self, duty: int) -> None:
        if self._number in _on_pwm:
            _chip.drive(self._number, duty)

    def deinit(self) -> None:
        """The output freezes where it is; the worst case is high."""
        self.duty_u16(65535 if _chip.levels[self._number] else 0)


class ADC:
    ATTN_11DB = 3

    def __init__(self, pin: Pin, atten: int = 0) -> None:
        self._number = pin.number
        self._most_mv = 3100 if atten == ADC.ATTN_11DB else 950

    def read_u16(self) -> int:
        code = min(4095, self._convert() * 4096 // _chip.wiring["full_scale_nv"])
        return code << 4 | code >> 8

    def read_uv(self) -> int:
        return min(self._convert() // 1_000_000, self._most_mv) * 1000

    def _convert(self) -> int:
        _chip.sleep(40)
        return _on_chip_adc.nanovolts(self._number)


class I2C:
    def __init__(self, bus: int, *, sda: Pin, scl: Pin, freq: int = 400_000, timeout: int = 50_000) -> None:
        self._wired = [sda.number, scl.number] == _chip.wiring["i2c_pins"]
        self._byte_us = 9_000_000 // freq

    def scan(self) -> list:
        return sorted(_i2c_devices) if self._wired else []

    def writeto(self, address: int, data: bytes) -> None:
        self._device(address, 1 + len(data)).command(data)

    def readfrom_into(self, address: int, data: bytearray) -> None:
        self._device(address, 1 + len(data)).fetch(data)

    def writeto_mem(self, address: int, register: int, data: bytes) -> None:
        self._device(address, 2 + len(data)).write(register, data)

    def readfrom_mem_into(self, address: int, register: int, data: bytearray) -> None:
        self._device(address, 3 + len(data)).read(register, data)

    def _device(self, address: int, transfer_bytes: int) -> Ads1115 | Bme68x | Sht:
        _chip.sleep(transfer_bytes * self._byte_us)
        if not self._wired or address not in _i2c_devices:
            raise OSError(errno.EIO)
        return _i2c_devices[address]


class SPI:
    def __init__(self, bus: int, baudrate: int, *, sck: Pin, mosi: Pin, miso: Pin) -> None:
        self._wired = [sck.number, mosi.number, miso.number] == _chip.wiring["spi_pins"]
        self._idle = int(miso.number in _pulled_up)
        self._byte_us = 8_000_000 // baudrate

    def write_readinto(self, sent: bytes, received: bytearray) -> None:
        _chip.sleep(len(sent) * self._byte_us)
        for index in range(len(sent)):
            received[index] = 0xFF * self._idle
        for device in _spi_devices:
            if self._wired and not _chip.levels[device.select]:
                for index in range(len(sent)):
                    byte = 0
                    for bit in range(7, -1, -1):
                        byte = byte << 1 | device.clock(sent[index] >> bit & 1, self._idle)
                    received[index] = byte


class WDT:
    def __init__(self, timeout: int = 5000) -> None:
        if _chip.wiring["platform"] == "rp2" and timeout > _RP2040_WATCHDOG_MAX_MS:
            raise ValueError("timeout exceeds 8388")
        _chip.watchdog_us = timeout * 1000
        self.feed()

    def feed(self) -> None:
        _chip.touch()
        if _chip.watchdog_us:
            _chip.bite_us = _chip.now_us + _chip.watchdog_us


class Timer:
    ONE_SHOT, PERIODIC = 0, 1

    def __init__(self, number: int = -1) -> None:
        self.due_us = NEVER
        _chip.timers.append(self)

    def init(self, *, mode: int = 1, period: int, callback: object) -> None:
        self._mode, self._period_us, self._callback = mode, period * 1000, callback
        self.due_us = _chip.now_us + self._period_us

    def deinit(self) -> None:
        self.due_us = NEVER

    def fire(self) -> None:
        self.due_us = self.due_us + self._period_us if self._mode == Timer.PERIODIC else NEVER
        self._callback(self)


class _Registers:
    def __setitem__(self, address: int, value: int) -> None:
        if address == _WATCHDOG_CTRL.get(_chip.wiring["machine"].split()[-1]) and not value >> 30 & 1:
            _chip.watchdog_us, _chip.bite_us = 0, NEVER


mem32 = _Registers()
