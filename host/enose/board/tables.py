"""The tables of a board file, and the kinds of value that their keys take."""

import re
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    SerializerFunctionWrapHandler,
    StringConstraints,
    model_serializer,
    model_validator,
)

from enose.board import bosch
from enose.board.parts import PARTS, Part, part_name

TICKS_PER_S = 100
BY_CALLER = "caller"
SHT_ADDRESSES = (0x44, 0x45, 0x46)


def ticks(seconds: float) -> int:
    """Heaters are timed in these."""
    return round(seconds * TICKS_PER_S)


def _printable(text: str) -> str:
    if not text.isprintable():
        raise ValueError("must be printable text on one line")
    return text


def _known_bme(typed: str) -> str:
    name = re.sub(r"[\s_-]", "", typed).upper()
    if name == "BME690":
        raise ValueError("the BME690 is not supported, since its calibration differs. Use a BME680 or BME688")
    if name not in bosch.PARTS:
        raise ValueError("should be 'BME680' or 'BME688'")
    return name


def _known_hygrometer(typed: str) -> str:
    name = re.sub(r"[\s_-]", "", typed).upper()
    if family := re.fullmatch(r"SHT([34])[\dX](DIS|D)?", name):
        return f"SHT{family[1]}x"
    if name != BY_CALLER.upper():
        raise ValueError(
            f"should be 'SHT3x', 'SHT4x', or '{BY_CALLER}' for values that a library is given. A [bme] needs no table"
        )
    return BY_CALLER


def _analog_part(typed: str) -> str:
    if re.match(r"(?i)bme[\s_-]?6[89]\d", typed):
        raise ValueError(
            f"a {_known_bme(typed)} goes in a [bme] table, as in `enose boards pico-bme688 --toml`"
        )
    return part_name(typed)


Name = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=32), AfterValidator(_printable)
]
Positive = Annotated[float, Field(ge=1e-3, le=1e9, strict=True)]
Volts = Annotated[float, Field(ge=0, le=24, strict=True)]
Seconds = Annotated[float, Field(ge=0, le=86_400, strict=True)]
Lowered = BeforeValidator(lambda value: value.strip().lower() if isinstance(value, str) else value)
Ppm = Annotated[float, Field(gt=0, le=1e6, strict=True)]
Pin = str


class Table(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Sensor(Table):
    """One sensor, from the supply through the sensing element and `load_ohms` to ground."""

    part: Annotated[Name, AfterValidator(_analog_part)]
    name: Name
    input: Pin | int  # a pin of the on-chip ADC, or a channel counted across the converters
    load_ohms: Positive
    tap_ohms: Positive | None = None  # the lower part of a split load, which the ADC reads across
    heater: Pin | None = None  # None: wired straight to the sensors' supply
    heater_volts: Positive | None = None
    heater_watts: Positive | None = None
    open_ohms: Positive = 5e6
    short_ohms: Positive = 200

    @model_validator(mode="before")
    @classmethod
    def _named_after_part(cls, data: Any) -> Any:
        if isinstance(data, dict) and isinstance(data.get("part"), str):
            return {"name": part_name(data["part"]), **data}
        return data

    @property
    def divider(self) -> float:
        """The share of the load's voltage that reaches the ADC."""
        return (self.tap_ohms or self.load_ohms) / self.load_ohms

    @property
    def is_digital(self) -> bool:
        """Whether it stands for a step of a BME, whose load is only arithmetic."""
        return self.part in bosch.PARTS

    @property
    def facts(self) -> Part:
        """What is known of the part: its record, or else the heater's rating from the file."""
        return PARTS.get(self.part) or Part(self.heater_volts or 0.0, self.heater_watts or 0.0)


class HeaterPhase(Table):
    """One step of a heater's cycle."""

    volts: Volts
    seconds: Annotated[float, Field(ge=0.1, le=86_400, strict=True)]


class Heater(Table):
    """A MOSFET that switches the heaters of the sensors that name its pin."""

    pin: Pin
    supply_volts: Annotated[Volts, Field(ge=0.1)] = 5.0
    volts: Volts | None = None  # None: fully on, or as `phases` say
    phases: Annotated[tuple[HeaterPhase, ...], Field(max_length=8)] = ()

    @property
    def levels_volts(self) -> tuple[float, ...]:
        """The steady voltage that each phase stands for; one for a heater with no phases."""
        steady = self.supply_volts if self.volts is None else self.volts
        return tuple(phase.volts for phase in self.phases) or (steady,)

    @property
    def duties(self) -> tuple[float, ...]:
        """The PWM duty of each phase, 0 to 1. It matches power, so it is the square of the voltage ratio."""
        return tuple((volts / self.supply_volts) ** 2 for volts in self.levels_volts)

    @property
    def needs_pwm(self) -> bool:
        """Whether any phase lies between off and fully on."""
        return any(0 < duty < 1 for duty in self.duties)


class BmeStep(Table):
    """One step of a BME's heater profile. The sensor is read at its end."""

    celsius: Annotated[int, Field(ge=50, le=400, strict=True)]
    seconds: Annotated[float, Field(ge=0.1, le=86_400, strict=True)]


class Bme(Table):
    """A Bosch BME680 or BME688 on I2C. It has its own heater and converter."""

    part: Annotated[str, AfterValidator(_known_bme)]
    name: Name | None = None  # None: the part
    sda: Pin
    scl: Pin
    address: int = bosch.ADDRESSES[0]
    steps: Annotated[tuple[BmeStep, ...], Field(min_length=1, max_length=bosch.MOST_STEPS)]


class WeatherSensor(Table):
    """What gives the temperature and humidity: a Sensirion sensor on I2C, or the caller of a library."""

    part: Annotated[str, AfterValidator(_known_hygrometer)]
    sda: Pin | None = None
    scl: Pin | None = None
    address: int = SHT_ADDRESSES[0]


class Adc(Table):
    """The converter. `cd74hc4067` is that multiplexer in front of the on-chip ADC."""

    kind: Annotated[Literal["internal", "ads1115", "mcp3008", "mcp3208", "cd74hc4067"], Lowered] = "internal"
    full_scale_volts: Positive | None = None
    sda: Pin | None = None
    scl: Pin | None = None
    addresses: tuple[int, ...] = ()
    sck: Pin | None = None
    mosi: Pin | None = None
    miso: Pin | None = None
    chip_selects: tuple[Pin, ...] = ()
    signal: Pin | None = None
    selects: tuple[Pin, ...] = ()
    settle_us: Annotated[int, Field(ge=0, le=100_000)] = 0

    @property
    def is_on_chip(self) -> bool:
        """Whether the chip's own ADC does the converting."""
        return self.kind in ("internal", "cd74hc4067")


class Pins(Table):
    """Outputs are active high. The button closes to ground.

    A file gives `classes` as a list in the model's order, or as a table from label to pin. `classes` then holds the
    table's pins, and `labels` its keys.
    """

    led: Pin | None = None
    alarm: Pin | None = None
    fault: Pin | None = None
    button: Pin | None = None
    pump: Pin | None = None
    valve: Pin | None = None
    classes: Annotated[tuple[Pin, ...], Field(max_length=16)] = ()
    labels: tuple[str, ...] = ()

    @model_validator(mode="before")
    @classmethod
    def _split_table(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        if "labels" in data:
            raise ValueError('labels is no key. Tie pins to labels as in classes = { CO = "D9" }')
        table = data.get("classes")
        if not isinstance(table, dict):
            return data
        for label, pin in table.items():
            if not isinstance(pin, str):
                raise ValueError(
                    f"classes: {label} needs one pin. A label with a full stop in it needs quotes, "
                    'as in { "PM2.5" = "D9" }'
                )
        return {**data, "classes": tuple(table.values()), "labels": tuple(table)}

    @model_serializer(mode="wrap")
    def _join_table(self, dump: SerializerFunctionWrapHandler) -> dict[str, Any]:
        keys: dict[str, Any] = dump(self)
        if keys.pop("labels", ()):
            keys["classes"] = dict(zip(self.labels, self.classes, strict=True))
        return keys


class ValveSequence(NamedTuple):
    """The pump runs throughout; the valve is open to the sample for `expose_s`."""

    purge_s: Seconds
    baseline_s: Annotated[float, Field(ge=2, le=86_400, strict=True)]
    expose_s: Annotated[Seconds, Field(gt=0)]
    recover_s: Seconds
