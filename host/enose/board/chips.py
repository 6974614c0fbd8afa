"""One record for each supported chip, under the name that a board file gives as `chip`."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import TypedDict

from enose.board.chip import AvrChip, BootLoader, Chip, MicroPythonChip, Quirk, RadioLed, Stm32Chip

_SERIAL = "it carries the serial port"
_USB = "it carries the USB port"
_FLASH = "it carries the flash chip"
OLD_BOOT_LOADER = (
    "A Pro Mini, or a Nano with the old boot loader, is not supported: that boot loader hangs for good "
    'after a watchdog reset. On a 5 V, 16 MHz one, burn the Uno\'s boot loader, and give the chip as "nano".'
)


def _numbered(prefix: str, numbers: Iterable[int], offset: int = 0) -> dict[str, int]:
    return {f"{prefix}{number}": number + offset for number in numbers}


class _ArduinoPins(TypedDict):
    pins: Mapping[str, int]
    analog: Mapping[str, int]
    port_bits: Mapping[str, tuple[str, int]]


def _arduino_pins(digital: str, analog: str) -> _ArduinoPins:
    """From the port and bit of D0, D1 and so on, and of A0, A1 and so on."""
    digital_bits, analog_bits = digital.split(), analog.split()
    channels = range(len(analog_bits))
    pins = _numbered("D", range(len(digital_bits))) | _numbered("A", channels, len(digital_bits))
    port_bits = [(port, int(bit)) for port, bit in map(tuple, digital_bits + analog_bits)]
    return {
        "pins": pins,
        "analog": _numbered("A", channels),
        "port_bits": dict(zip(pins, port_bits, strict=True)),
    }


UNO = AvrChip(
    title="Arduino Uno",
    logic_volts=5.0,
    prefix="D",
    **_arduino_pins("D0 D1 D2 D3 D4 D5 D6 D7 B0 B1 B2 B3 B4 B5", "C0 C1 C2 C3 C4 C5"),
    reserved=dict.fromkeys(["D0", "D1"], _SERIAL),
    active_at_boot=frozenset(["D13"]),
    adc_bits=10,
    adc_full_scale_volts=5.0,
    conversion_s=250e-6,
    model_flash_bytes=14_760,
    model_ram_bytes=960,
    readings_code_bytes=4_690,
    teaching_code_bytes=4_210,
    amounts_code_bytes=1_850,
    levels_code_bytes=360,
    sequence_code_bytes=400,
    pwm_code_bytes=190,
    cycle_code_bytes=400,
    sequence_ram_bytes=8,
    storage_bytes=1_024,
    flash_bytes=32_256,
    ram_bytes=2_048,
    stack_bytes=256,
    mcu="atmega328p",
    arduino="arduino:avr:uno",
    platformio="uno",
    hz=16_000_000,
    page_bytes=128,
    boot_loader=BootLoader("optiboot/optiboot_atmega328.hex", 0x7E00, "arduino", 115_200),
    lookalikes=OLD_BOOT_LOADER,
)

# The Uno's chip in a package with two more ADC inputs. Its fuses keep 2 kB for the same boot loader.
NANO = replace(
    UNO,
    title="Arduino Nano",
    pins={**UNO.pins, "A6": 20, "A7": 21},
    analog=_numbered("A", range(8)),
    analog_only=frozenset(["A6", "A7"]),
    model_flash_bytes=UNO.model_flash_bytes - 1_536,
    flash_bytes=30_720,
    arduino="arduino:avr:nano:cpu=atmega328",
    platformio="nanoatmega328new",
)

MEGA = AvrChip(
    title="Arduino Mega 2560",
    logic_volts=5.0,
    prefix="D",
    **_arduino_pins(
        """E0 E1 E4 E5 G5 E3 H3 H4 H5 H6 B4 B5 B6 B7 J1 J0 H1 H0 D3 D2 D1 D0 A0 A1 A2 A3 A4 A5 A6 A7
        C7 C6 C5 C4 C3 C2 C1 C0 D7 G2 G1 G0 L7 L6 L5 L4 L3 L2 L1 L0 B3 B2 B1 B0""",
        "F0 F1 F2 F3 F4 F5 F6 F7 K0 K1 K2 K3 K4 K5 K6 K7",
    ),
    reserved=dict.fromkeys(["D0", "D1"], _SERIAL),
    active_at_boot=frozenset(["D13"]),
    adc_bits=10,
    adc_full_scale_volts=5.0,
    conversion_s=250e-6,
    model_flash_bytes=32_200,
    model_ram_bytes=5_940,
    storage_bytes=4_096,
    flash_bytes=253_952,
    ram_bytes=8_192,
    stack_bytes=320,
    mcu="atmega2560",
    arduino="arduino:avr:mega:cpu=atmega2560",
    platformio="megaatmega2560",
    hz=16_000_000,
    page_bytes=256,
    boot_loader=BootLoader("stk500v2/stk500boot_v2_mega2560.hex", 0x3E000, "wiring", 115_200),
)

STM32F4 = Stm32Chip(
    title="STM32F4 Nucleo-64",
    logic_volts=3.3,
    prefix="",
    pins=_numbered("PA", range(16)) | _numbered("PB", range(16), 16) | _numbered("PC", range(16), 32),
    port_bits={f"P{port}{bit}": (port, bit) for port in "ABC" for bit in range(16)},
    analog=_numbered("PA", range(8)) | _numbered("PB", range(2), 8) | _numbered("PC", range(6), 10),
    reserved=dict.fromkeys(["PA2", "PA3"], _SERIAL)
    | dict.fromkeys(["PA13", "PA14"], "it carries the debug port")
    | dict.fromkeys(["PC14", "PC15"], "it carries the 32 kHz crystal")
    | {"PB11": "it is a regulator pin on the 64-pin F401 and F411"},
    active_at_boot=frozenset(["PA15", "PB4"]),
    quirks={
        "PA5": Quirk("carries the Nucleo's LED, which draws current", suits=("output", "power")),
        "PC13": Quirk("carries the Nucleo's button and its pull-up", suits=("button",), rules_out=("power",)),
    },
    timer_channels={
        **{pin: (3, channel) for channel, pin in enumerate(["PA6", "PA7", "PB0", "PB1"], 1)},
        **{pin: (3, channel) for channel, pin in enumerate(["PB4", "PB5"], 1)},
        **{pin: (4, channel) for channel, pin in enumerate(["PB6", "PB7", "PB8", "PB9"], 1)},
        **{pin: (3, channel) for channel, pin in enumerate(["PC6", "PC7", "PC8", "PC9"], 1)},
    },
    adc_bits=12,
    adc_full_scale_volts=3.3,
    conversion_s=70e-6,
    model_flash_bytes=164_000,
    model_ram_bytes=49_200,
    storage_bytes=32 * 1024,
    # Sector 0 is the loader, 1 and 2 hold the unit, 3 to 5 the firmware, and 6 and 7 a spare copy.
    loader_address=0x0800_0000,
    main_address=0x0800_C000,
    spare_address=0x0804_0000,
    flash_bytes=208 * 1024,
    whole_flash_bytes=512 * 1024,
    ram_bytes=98_304,
    stack_bytes=2_048,
)


def _pico_i2c_bus(sda: int, scl: int) -> int | None:
    return {(0, 1): 0, (2, 3): 1}.get((sda % 4, scl % 4))


def _pico_spi_bus(sck: int, mosi: int, miso: int) -> int | None:
    buses = {pin // 8 % 2 for pin in (sck, mosi, miso)}
    return buses.pop() if len(buses) == 1 and (sck % 4, mosi % 4, miso % 4) == (2, 3, 0) else None


# Of the heap, on an RP2040. Teaching's is its code, 24 examples, and room to list them.
_MICROPYTHON_TEACHING_BYTES, _MICROPYTHON_AMOUNTS_BYTES = 16_300, 2_200

PICO = MicroPythonChip(
    title="Raspberry Pi Pico",
    logic_volts=3.3,
    prefix="GP",
    pins=_numbered("GP", range(30)),
    analog={"GP26": 0, "GP27": 1, "GP28": 2},
    reserved=dict.fromkeys(
        ["GP23", "GP24", "GP29"], "the Pico uses it for its own power supply, or a W for its radio"
    ),
    adc_bits=12,
    adc_full_scale_volts=3.3,
    conversion_s=100e-6,
    # MicroPython reads the model into its heap, so both come out of the 142 kB that a recorder leaves.
    model_flash_bytes=98_400,
    model_ram_bytes=32_800,
    teaching_code_bytes=_MICROPYTHON_TEACHING_BYTES + 16_000,  # such a model has readings too
    amounts_code_bytes=_MICROPYTHON_AMOUNTS_BYTES,
    platform="rp2",
    adc_driver="PicoInput",
    i2c_bus=_pico_i2c_bus,
    spi_bus=_pico_spi_bus,
    pwm_output=lambda pin: pin % 16,
    pwm_outputs=16,
    machine_pattern="RP2040",
    radio_led=RadioLed("GP25", "WL_GPIO0"),
)

# The 60-pin RP2350A, whose pins and their blocks are the RP2040's.
PICO_2 = replace(
    PICO,
    title="Raspberry Pi Pico 2",
    takes_d_names=False,
    machine_pattern="RP2350(-RISCV)?",
    pull_down_ohms=4_700,
    notes=(
        "An RP2350's undriven pin can leak enough to stay at 2 V (erratum E9), so no pull-down may be over 8.2k.",
    ),
)

_BOOT_PIN = Quirk("starts the ROM's loader if its load holds it low at a reset", suits=("button", "i2c"))
_LOW_TO_INSTALL = Quirk(
    "keeps esptool from installing MicroPython if it is pulled up", suits=("output", "power", "button")
)
_FLASH_VOLTS_PIN = Quirk(
    "sets the flash to 1.8 V if it is high at a reset, and the chip may then not start",
    suits=("power", "button"),
    rules_out=("i2c",),
)

ESP32 = MicroPythonChip(
    title="ESP32 DevKit",
    logic_volts=3.3,
    prefix="GPIO",
    pins=_numbered("GPIO", [*range(20), 21, 22, 23, 25, 26, 27, *range(32, 40)]),
    # ADC2 is left out: it fails while Wi-Fi is on.
    analog=_numbered("GPIO", range(32, 40)),
    reserved=dict.fromkeys(["GPIO1", "GPIO3"], _SERIAL)
    | dict.fromkeys(_numbered("GPIO", range(6, 12)), _FLASH),
    input_only=frozenset(_numbered("GPIO", range(34, 40))),
    active_at_boot=frozenset(_numbered("GPIO", [0, 5, 14, 15])),
    quirks={
        "GPIO0": _BOOT_PIN,
        "GPIO2": _LOW_TO_INSTALL,
        "GPIO12": _FLASH_VOLTS_PIN,
        **dict.fromkeys(["GPIO16", "GPIO17"], Quirk("is taken on a module or a MicroPython with SPIRAM")),
    },
    # Its raw codes differ from chip to chip, so a code here is one factory-calibrated millivolt.
    adc_reads_millivolts=True,
    adc_bits=12,
    adc_full_scale_volts=4.096,
    adc_floor_volts=0.15,
    adc_linear_volts=2.45,
    conversion_s=150e-6,
    poll_tick_ms=10,
    most_rate_hz=100,  # a write to a full UART waits for the next tick
    model_flash_bytes=41_100,
    model_ram_bytes=20_500,
    teaching_code_bytes=_MICROPYTHON_TEACHING_BYTES,
    amounts_code_bytes=_MICROPYTHON_AMOUNTS_BYTES,
    platform="esp32",
    adc_driver="Esp32Input",
    # It routes I2C0, VSPI and PWM to any pins.
    i2c_bus=lambda sda, scl: 0,
    spi_bus=lambda sck, mosi, miso: 2,
    pwm_output=lambda pin: pin,
    pwm_outputs=16,
    machine_pattern=r"ESP32(-(D|PICO|UNICORE)\S*)?",
)

ESP32_S3 = replace(
    ESP32,
    title="ESP32-S3 DevKit",
    takes_d_names=False,
    pins=_numbered("GPIO", [*range(22), *range(26, 49)]),
    analog=_numbered("GPIO", range(1, 11), -1),
    reserved=dict.fromkeys(["GPIO43", "GPIO44"], _SERIAL)
    | dict.fromkeys(["GPIO19", "GPIO20"], _USB)
    | dict.fromkeys(_numbered("GPIO", range(26, 33)), "it carries the flash chip or the PSRAM"),
    input_only=frozenset(),
    # GPIO0 and GPIO39 are pulled up, and GPIO18 is driven high for 60 us at power-on.
    active_at_boot=frozenset(_numbered("GPIO", [0, 18, 39])),
    quirks={
        "GPIO0": _BOOT_PIN,
        "GPIO45": _FLASH_VOLTS_PIN,
        "GPIO46": _LOW_TO_INSTALL,
        **dict.fromkeys(
            _numbered("GPIO", range(33, 38)),
            Quirk("is taken on a module with octal flash or PSRAM, such as an N8R8 or N16R8"),
        ),
    },
    # The data sheet's error and range at the highest attenuation.
    adc_floor_volts=0.05,
    adc_linear_volts=2.9,
    pwm_outputs=8,
    machine_pattern=r"ESP32-?S3\S*",
)

ESP32_C3 = replace(
    ESP32,
    title="ESP32-C3 DevKit",
    takes_d_names=False,
    pins=_numbered("GPIO", range(22)),
    # GPIO5 is on ADC2, which has no calibration and does not work on some revisions.
    analog=_numbered("GPIO", range(5)),
    reserved=dict.fromkeys(["GPIO20", "GPIO21"], _SERIAL)
    | dict.fromkeys(["GPIO18", "GPIO19"], _USB)
    | dict.fromkeys(_numbered("GPIO", range(12, 18)), _FLASH)
    | {"GPIO11": "it powers the flash chip"},
    input_only=frozenset(),
    active_at_boot=frozenset(["GPIO6", "GPIO9"]),
    # A board may pull GPIO2 and GPIO8 up, which against a gate's pull-down would turn a MOSFET half on.
    quirks={
        "GPIO2": Quirk(
            "should be high at a reset, or the chip may not start",
            suits=("button", "i2c"),
            rules_out=("power",),
        ),
        "GPIO8": Quirk(
            "must be high at a reset for esptool to install MicroPython",
            suits=("button", "i2c"),
            rules_out=("power",),
        ),
        "GPIO9": _BOOT_PIN,
    },
    adc_floor_volts=0.035,
    adc_linear_volts=2.5,
    spi_bus=lambda sck, mosi, miso: 1,  # its only one
    pwm_outputs=6,
    machine_pattern=r"ESP32-?C3\S*",
)

CHIPS: dict[str, Chip] = {
    "atmega328p": UNO,
    "nano": NANO,
    "atmega2560": MEGA,
    "stm32f4": STM32F4,
    "rp2040": PICO,
    "rp2350": PICO_2,
    "esp32": ESP32,
    "esp32s3": ESP32_S3,
    "esp32c3": ESP32_C3,
}


def chip_name(typed: str) -> str:
    """`ESP32-S3`, `esp32 s3` and `esp32s3` are one chip."""
    return re.sub(r"[\s_-]", "", typed).lower()


def chip_of_machine(machine: str) -> str | None:
    """The chip that MicroPython names, as in "Generic ESP32S3 module with ESP32S3", if it is supported."""
    last_word = machine.rpartition(" ")[2]
    for name, chip in CHIPS.items():
        if isinstance(chip, MicroPythonChip) and re.fullmatch(chip.machine_pattern, last_word, re.IGNORECASE):
            return name
    return None
