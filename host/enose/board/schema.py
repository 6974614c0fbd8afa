"""The whole board file, and the figures that follow from its keys."""

import math
import re
from functools import lru_cache
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    PlainSerializer,
    SerializerFunctionWrapHandler,
    model_serializer,
    model_validator,
)

from enose.board import bosch
from enose.board.chip import Chip, MicroPythonChip, RadioLed
from enose.board.chips import CHIPS, OLD_BOOT_LOADER, chip_name
from enose.board.tables import (
    BY_CALLER,
    TICKS_PER_S,
    Adc,
    Bme,
    Heater,
    Name,
    Pins,
    Ppm,
    Seconds,
    Sensor,
    Table,
    ValveSequence,
    Volts,
    WeatherSensor,
    ticks,
)

FORMAT = 1
_LEAST_AVCC_VOLTS = 4.5
_READING_LINE_BITS = 220 * 10  # with one amount, and ten bits to a byte
# For each code of a cycled board: its name and its source; its place in the cycle, the row and the outbox.
_STEP_FLASH_BYTES, _STEP_RAM_BYTES = 16, 9


def _known_chip(typed: str) -> str:
    name = chip_name(typed)
    if re.search("pro.?mini|nano.*old|old.*nano", name):
        raise ValueError(OLD_BOOT_LOADER.removesuffix("."))
    if re.match("(raspberry)?(r?pi)?pico", name):
        raise ValueError("should be 'rp2040' for a Pico or Pico W, or 'rp2350' for a Pico 2 or Pico 2 W")
    if name not in CHIPS:
        *others, last = map(repr, CHIPS)
        raise ValueError(f"should be {', '.join(others)} or {last}")
    return name


def _pairs(table: object) -> object:
    if not isinstance(table, dict | tuple):
        raise ValueError("should be a table from gas to level, as in alarm_ppm = { CO = 50 }")
    return tuple(table.items()) if isinstance(table, dict) else table


class Board(Table):
    """A board file. Get one from `load_board`, which also checks that its keys agree with each other."""

    format: Literal[1] = 1
    name: Name
    description: str = ""
    chip: Annotated[str, AfterValidator(_known_chip)]
    rate_hz: Annotated[float, Field(ge=0.1, le=200, strict=True)] = 10.0
    supply_volts: Annotated[Volts, Field(ge=0.1)] = 5.0
    warmup_s: Seconds = 180.0
    stagger_s: Seconds = 1.0
    baud: Literal[9600, 19200, 38400, 57600, 115200] = 115200
    repeat_sequence: bool = False
    per_cycle: bool = False  # a whole cycle of the heaters' phases is one sample
    sensors: Annotated[tuple[Sensor, ...], Field(max_length=32)] = ()
    bme: Bme | None = None
    weather: WeatherSensor | None = Field(default=None, exclude_if=lambda weather: weather is None)
    heaters: Annotated[tuple[Heater, ...], Field(max_length=16)] = ()
    adc: Adc = Adc()
    pins: Pins = Pins()
    sequence: ValveSequence | None = None
    alarm_ppm: Annotated[tuple[tuple[str, Ppm], ...], BeforeValidator(_pairs), PlainSerializer(dict)] = ()

    @model_validator(mode="after")
    def _take_rate_from_cycle(self) -> Self:
        if not self.is_cycled:
            return self
        if "rate_hz" in self.model_fields_set:
            raise ValueError(
                "rate_hz: this board gives one sample for each heater cycle. Leave this key out."
            )
        timed = self.bme.steps if self.bme else next((each.phases for each in self.cycled_heaters), ())
        if not timed:
            raise ValueError("per_cycle: no heater has two or more `phases`, so there is no cycle.")
        cycle_ticks = sum(ticks(step.seconds) for step in timed)
        object.__setattr__(self, "rate_hz", TICKS_PER_S / cycle_ticks)
        return self

    @model_serializer(mode="wrap")
    def _without_derived_rate(self, dump: SerializerFunctionWrapHandler) -> dict[str, Any]:
        keys: dict[str, Any] = dump(self)
        if self.is_cycled:
            keys.pop("rate_hz", None)
        return keys

    @property
    def is_cycled(self) -> bool:
        """Whether a sample is a whole heater cycle. `rate_hz` is then in cycles a second."""
        return self.per_cycle or self.bme is not None

    @property
    def has_weather(self) -> bool:
        """Whether temperature and humidity come with its samples."""
        return self.weather is not None or self.bme is not None

    @property
    def sht(self) -> WeatherSensor | None:
        """The humidity sensor that the firmware drives, unless that is a BME's own."""
        return self.weather if self.weather and self.weather.part != BY_CALLER else None

    @property
    def i2c(self) -> Adc | Bme | WeatherSensor:
        """A table that has the pins of the one I2C bus, if any has."""
        return self.bme or self.sht or self.adc

    @property
    def cycled_heaters(self) -> tuple[Heater, ...]:
        """Those whose sensors are read at the end of each phase."""
        return tuple(each for each in self.heaters if self.is_cycled and len(each.phases) > 1)

    @property
    def row(self) -> tuple[Sensor, ...]:
        """What gives each code of a sample: the sensors, a cycled one once for each step, and then a BME's steps."""
        return _row(self.sensors, self.cycled_heaters, self.bme) if self.is_cycled else self.sensors

    @property
    def analog_row(self) -> list[tuple[int, Sensor]]:
        """Those of `row` that have a real load, each with its place."""
        return [(index, sensor) for index, sensor in enumerate(self.row) if not sensor.is_digital]

    @property
    def names(self) -> tuple[str, ...]:
        """Of a sample's codes: `MQ-2`, or `MQ-7@0` and `MQ-7@1`."""
        return tuple(sensor.name for sensor in self.row)

    @property
    def mcu(self) -> Chip:
        """The facts of `chip`."""
        return CHIPS[self.chip]

    @property
    def runtime(self) -> Literal["c", "micropython"]:
        """The language of this board's firmware."""
        return self.mcu.runtime

    @property
    def radio_led(self) -> RadioLed | None:
        """Set if the LED is the board's own, and a wireless variant has that on its radio."""
        led = self.mcu.radio_led if isinstance(self.mcu, MicroPythonChip) else None
        return led if led and led.pin == self.pins.led else None

    @property
    def reading_outlasts_a_period(self) -> bool:
        """Whether the C firmware's UART takes longer over a reading's line than there is between two samples."""
        return self.runtime == "c" and _READING_LINE_BITS / self.baud > 1 / self.rate_hz

    def flash_for(self, readings: bool, teaching: bool = False, amounts: bool = False) -> int:
        """The largest packed model that fits beside the firmware, which has code only for what the model does."""
        mcu = self.mcu
        code = (
            readings * mcu.readings_code_bytes
            + teaching * mcu.teaching_code_bytes
            + amounts * mcu.amounts_code_bytes
            + bool(self.alarm_ppm) * mcu.levels_code_bytes
            + (self.sequence is not None) * mcu.sequence_code_bytes
            + any(heater.needs_pwm for heater in self.heaters) * mcu.pwm_code_bytes
            + self.is_cycled * (mcu.cycle_code_bytes + len(self.row) * _STEP_FLASH_BYTES)
        )
        return mcu.model_flash_bytes - code

    @property
    def model_ram_bytes(self) -> int:
        """The most working memory that a model may need."""
        sequence_bytes = (self.sequence is not None) * self.mcu.sequence_ram_bytes
        return self.mcu.model_ram_bytes - sequence_bytes - self.is_cycled * len(self.row) * _STEP_RAM_BYTES

    @property
    def period_us(self) -> int:
        """The sample period."""
        return round(1e6 / self.rate_hz)

    @property
    def max_code(self) -> int:
        """The largest code in a sample."""
        return bosch.MAX_CODE if self.bme else self.adc_max_code

    @property
    def adc_max_code(self) -> int:
        """The converter's largest code."""
        bits = {"ads1115": 15, "mcp3008": 10, "mcp3208": 12}.get(self.adc.kind, self.mcu.adc_bits)
        return (1 << bits) - 1

    @property
    def full_scale_volts(self) -> float:
        """The input that would read as `adc_max_code + 1`."""
        usual = {"ads1115": 4.096, "mcp3008": self.mcu.logic_volts, "mcp3208": self.mcu.logic_volts}
        return self.adc.full_scale_volts or usual.get(self.adc.kind, self.mcu.adc_full_scale_volts)

    @property
    def drives_aref(self) -> bool:
        """On an Arduino: whether the ADC's reference comes in on AREF, and is not the supply."""
        return self.full_scale_volts < _LEAST_AVCC_VOLTS

    def periods(self, seconds: float) -> int:
        """A duration in whole sample periods."""
        return round(seconds * self.rate_hz)

    def pin_number(self, pin: str) -> int:
        """Arduino's pin number, the GPIO number, or 16 * port + pin on an STM32."""
        return self.mcu.pins[pin]

    def channel(self, index: int) -> int:
        """A sensor's channel of the on-chip ADC, of the multiplexer, or counted across the converters."""
        wired = self.sensors[index].input
        return wired if isinstance(wired, int) else self.mcu.analog[wired]

    def max_code_of(self, index: int) -> int:
        """The largest code at this place in a row. The `index` of each method below is such a place too."""
        return bosch.MAX_CODE if self.row[index].is_digital else self.adc_max_code

    def volts_per_code(self, index: int) -> float:
        """Volts across a sensor's whole load for each ADC code."""
        sensor = self.row[index]
        full_scale_volts = self.supply_volts if sensor.is_digital else self.full_scale_volts
        return full_scale_volts / (self.max_code_of(index) + 1) / sensor.divider

    def open_code(self, index: int) -> int:
        """At or below this code the sensor is open. It is -1 for one that checks itself."""
        if self.row[index].is_digital:
            return -1
        floor_volts = self.mcu.adc_floor_volts if self.adc.is_on_chip else 0
        floor_code = floor_volts / self.full_scale_volts * (self.adc_max_code + 1)
        return math.floor(max(self.code(index, self.row[index].open_ohms), floor_code))

    def short_code(self, index: int) -> int:
        """At or above this code the sensor is shorted."""
        return min(math.ceil(self.code(index, self.row[index].short_ohms)), self.max_code_of(index))

    def open_limit_ohms(self, index: int) -> float:
        """Above this a sensor is called open: its `open_ohms`, as nearly as the converter can tell."""
        return self._ohms(index, self.open_code(index) + 1)

    def short_limit_ohms(self, index: int) -> float:
        """Below this a sensor is called shorted: its `short_ohms`, as nearly as the converter can tell."""
        return self._ohms(index, self.short_code(index))

    def heater_volts(self, sensor: Sensor) -> float:
        """The steady voltage that a sensor's heater gets in its hottest phase."""
        switch = next((heater for heater in self.heaters if heater.pin == sensor.heater), None)
        return max(switch.levels_volts) if switch else self.supply_volts

    def overheats_if_left_on(self, heater: Heater) -> bool:
        """Whether only PWM keeps some sensor on this heater within its rating."""
        sensors = (sensor for sensor in self.sensors if sensor.heater == heater.pin)
        return heater.needs_pwm and any(
            heater.supply_volts > each.facts.most_heater_volts for each in sensors
        )

    def _ohms(self, index: int, code: int) -> float:
        load_volts = code * self.volts_per_code(index)
        return max(0, self.row[index].load_ohms * (self.supply_volts / load_volts - 1))

    def code(self, index: int, sensor_ohms: float) -> float:
        """What a sensor of this resistance reads, before rounding."""
        load_ohms = self.row[index].load_ohms
        return self.supply_volts * load_ohms / (load_ohms + sensor_ohms) / self.volts_per_code(index)


@lru_cache
def _row(sensors: tuple[Sensor, ...], cycled: tuple[Heater, ...], bme: Bme | None) -> tuple[Sensor, ...]:
    steps = {heater.pin: len(heater.phases) for heater in cycled}
    runs = [[sensor] * steps.get(sensor.heater or "", 1) for sensor in sensors]
    if bme:
        chip = {"part": bme.part, "name": bme.name or bme.part, "input": bme.address, "short_ohms": 0}
        loads = [bosch.load_ohms(step.celsius) for step in bme.steps]
        runs.append([Sensor.model_construct(None, **chip, load_ohms=load) for load in loads])
    return tuple(
        sensor.model_copy(update={"name": f"{sensor.name}@{step}"}) if len(run) > 1 else sensor
        for run in runs
        for step, sensor in enumerate(run)
    )
