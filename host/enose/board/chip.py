"""The kinds of fact that are known about a chip. chips.py has one record of them for each."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import ClassVar, Literal, NamedTuple

# What is wired to a pin. An `i2c` pin has a pull-up resistor, and a `power` pin a MOSFET with a pull-down.
PinUse = Literal["analog", "input", "button", "output", "i2c", "power"]


class Quirk(NamedTuple):
    """Why a pin that can be used is a poor choice. A use that is in neither list is warned of."""

    text: str
    suits: tuple[PinUse, ...] = ()
    rules_out: tuple[PinUse, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Chip:
    """A chip as it sits on its usual board. Pins are keyed by the name printed on that board."""

    runtime: ClassVar[Literal["c", "micropython"]]

    title: str
    logic_volts: float
    prefix: str  # what a pin given as a bare number is called
    takes_d_names: bool = True  # False where boards print a D5 that is not the chip's pin 5, as a XIAO does
    pins: Mapping[str, int]  # the number that the firmware uses
    analog: Mapping[str, int]  # the ADC channel
    reserved: Mapping[str, str]  # why the pin cannot be used
    input_only: frozenset[str] = frozenset()
    analog_only: frozenset[str] = frozenset()
    active_at_boot: frozenset[str] = frozenset()
    quirks: Mapping[str, Quirk] = field(default_factory=dict)
    pull_down_ohms: int = 10_000  # holds a MOSFET's gate low while its pin is not driven
    notes: tuple[str, ...] = ()  # shown with the wiring

    adc_bits: int
    adc_full_scale_volts: float
    adc_floor_volts: float = 0.0  # what a grounded input can read as
    adc_linear_volts: float | None = None  # the most that it reads truly, if that is under its supply
    adc_reads_millivolts: bool = False  # so a board file has no reference to give
    conversion_s: float  # one reading, the driver's overhead included
    most_rate_hz: float | None = None  # however short a scan is

    model_flash_bytes: int
    model_ram_bytes: int
    # Of that flash, what the code takes for each thing that a model or a board may do.
    readings_code_bytes: int = 0
    teaching_code_bytes: int = 0
    amounts_code_bytes: int = 0
    levels_code_bytes: int = 0
    sequence_code_bytes: int = 0
    pwm_code_bytes: int = 0
    cycle_code_bytes: int = 0
    sequence_ram_bytes: int = 0  # the same of that RAM
    storage_bytes: int | None = None  # for what a unit has learnt, where that is not kept in files

    def can_store(self, size_bytes: int) -> bool:
        return self.storage_bytes is None or size_bytes <= self.storage_bytes


class Toolchain(NamedTuple):
    """A cross compiler, and what a project's Makefile builds with it."""

    prefix: str
    elf: str
    helpers: tuple[str, ...]  # what else its recipes run
    # The packages that hold all of that.
    apt: str
    brew: str
    msys2: str


@dataclass(frozen=True, kw_only=True)
class CChip(Chip):
    """A chip that runs the C firmware."""

    runtime = "c"
    toolchain: ClassVar[Toolchain]

    flash_bytes: int  # the room for the firmware
    ram_bytes: int
    stack_bytes: int  # kept free for the stack
    port_bits: Mapping[str, tuple[str, int]]  # where a pin is in the registers: ("B", 5) for an Uno's D13


class BootLoader(NamedTuple):
    """The program that an Arduino is sold with, and that takes uploads over its serial port."""

    file: str  # in the `bootloaders` folder of Arduino's AVR core
    address: int  # where that file puts it
    protocol: str  # avrdude's name for it
    baud: int


@dataclass(frozen=True, kw_only=True)
class AvrChip(CChip):
    """An ATmega as it comes on its Arduino board."""

    toolchain = Toolchain(
        prefix="avr-",
        elf="firmware.elf",
        helpers=("sh", "mkdir"),
        apt="make gcc-avr avr-libc",
        brew="osx-cross/avr/avr-gcc",
        msys2="make mingw-w64-ucrt-x86_64-avr-gcc mingw-w64-ucrt-x86_64-avr-libc",
    )

    mcu: str  # its name in avr-gcc, avrdude and simavr
    arduino: str  # the board's name in Arduino's tools
    platformio: str
    hz: int
    page_bytes: int
    boot_loader: BootLoader
    lookalikes: str = ""  # said when an upload fails


@dataclass(frozen=True, kw_only=True)
class Stm32Chip(CChip):
    """An STM32 with a loader and two copies of the firmware, each of up to `flash_bytes`."""

    toolchain = Toolchain(
        prefix="arm-none-eabi-",
        elf="main.elf",
        helpers=("sh", "mkdir", "cat", "gzip", "tail"),
        apt="make gcc-arm-none-eabi libnewlib-arm-none-eabi",
        brew="--cask gcc-arm-embedded",
        msys2="make gzip mingw-w64-ucrt-x86_64-arm-none-eabi-gcc mingw-w64-ucrt-x86_64-arm-none-eabi-newlib",
    )

    loader_address: int
    main_address: int
    spare_address: int
    whole_flash_bytes: int
    timer_channels: Mapping[str, tuple[int, int]]  # the timer and channel that can drive a pin


class RadioLed(NamedTuple):
    """On a board's wireless variant the radio takes the LED's pin, and the LED hangs on the radio."""

    pin: str
    name: str  # in `machine.Pin.board`, where only that variant has it


@dataclass(frozen=True, kw_only=True)
class MicroPythonChip(Chip):
    """A chip that runs the MicroPython firmware."""

    runtime = "micropython"

    platform: str  # its `sys.platform`
    poll_tick_ms: int = 0  # a wait for the serial port lasts a whole number of these
    adc_driver: str  # the class in the firmware's adc.py
    # The block that has these pins, or None if no one block does.
    i2c_bus: Callable[[int, int], int | None]  # of SDA and SCL
    spi_bus: Callable[[int, int, int], int | None]  # of SCK, MOSI and MISO
    pwm_output: Callable[[int], int]  # pins with the same output cannot have different duties
    pwm_outputs: int
    machine_pattern: str  # matches the last word of `sys.implementation._machine`
    radio_led: RadioLed | None = None
