"""The lines that a device prints, as typed values."""

from collections.abc import Iterable, Sequence
from typing import Annotated, Literal, Protocol, Self

from pydantic import BaseModel, Field, TypeAdapter, ValidationError, model_validator

from enose.pipeline.outcome import (
    AIR,
    ENDLESS,
    UNKNOWN,
    WEATHER_FAULT,
    Amount,
    AnyOutcome,
    Outcome,
    ReadingOutcome,
)

PROTOCOL = 1
SAMPLE_COUNTER_WRAP = 2**30

Ppm = Annotated[float, Field(ge=0, allow_inf_nan=False)]


class Terms(Protocol):
    """What a message's names and amounts are in: a `Model`, or the `Hello` of a device that runs it."""

    @property
    def classes(self) -> Sequence[str]: ...
    @property
    def decimals(self) -> int | None: ...


class Hello(BaseModel, frozen=True):
    """What the firmware is. `model` is the model's hash, or None on a recorder."""

    type: Literal["hello"] = "hello"
    protocol: int
    boot: bool
    board: str
    signature: str | None = None  # firmware of release 0.1 sends none
    runtime: str
    model: str | None
    rate_hz: float = Field(gt=0, allow_inf_nan=False)
    max_code: int = Field(gt=0)
    sequence: bool
    sensors: tuple[str, ...]
    per_cycle: bool = False
    weather: bool = False
    classes: tuple[str, ...] = ()
    readings: bool = False
    decimals: int | None = Field(default=None, ge=0)

    @property
    def cycle_s(self) -> float:
        """The length of the heater cycle that each sample takes, or 0."""
        return 1 / self.rate_hz if self.per_cycle else 0


class State(BaseModel, frozen=True):
    """Sent at each change, and once a second."""

    type: Literal["state"] = "state"
    state: str
    warmup_s: int
    phase: str = "idle"
    fault: str | None
    channel: int | None
    stale: bool = False
    learning: bool = False
    expects: int | None = None
    fed: bool


class Sample(BaseModel, frozen=True):
    """One row of ADC codes. A gap in `n` is a dropped sample."""

    type: Literal["sample"] = "sample"
    n: int
    codes: tuple[int, ...]
    weather: tuple[int, int] | None = None  # hundredths of a degree Celsius and of a per cent


class Phase(BaseModel, frozen=True):
    """A step of the valve sequence, which begins with sample `n`."""

    type: Literal["phase"] = "phase"
    phase: str
    n: int


class WithAmounts(BaseModel, frozen=True):
    """Both are by gas, or None from a model that gives no amounts. The top of an open range is None."""

    ppm: dict[str, Ppm] | None = None
    ppm_range: dict[str, tuple[Ppm, Ppm | None]] | None = None

    @model_validator(mode="after")
    def _check_gases(self) -> Self:
        if list(self.ppm or ()) != list(self.ppm_range or ()):
            raise ValueError("each amount has one range")
        return self

    def ranges(self) -> list[tuple[str, float, float, float | None]]:
        """Each gas with its amount, and the bottom and top of its range."""
        ranges = self.ppm_range or {}
        return [(gas, ppm, *ranges[gas]) for gas, ppm in (self.ppm or {}).items()]

    def amounts(self, terms: Terms) -> tuple[Amount, ...]:
        """In the model's steps. Those have 30 bits, so a float loses none. A gas that is no class is UNKNOWN."""
        gases = {name: k for k, name in enumerate(terms.classes)}
        steps_a_ppm = 10 ** (terms.decimals or 0)

        def steps(ppm: float | None) -> int:
            return ENDLESS if ppm is None else round(ppm * steps_a_ppm)

        return tuple(
            Amount(gases.get(gas, UNKNOWN), steps(ppm), steps(low), steps(high))
            for gas, ppm, low, high in self.ranges()
        )


class AnswerMessage(WithAmounts, frozen=True):
    """A class or `unknown`, with its Venn interval and the device's own timing."""

    type: Literal["answer"] = "answer"
    label: str
    lower: float = Field(ge=0, le=1)
    upper: float = Field(ge=0, le=1)
    best: int
    known: bool
    right: int
    total: int
    category: int
    scores: tuple[int, ...]
    onset: int
    at: int
    us: int
    max_us: int
    slow: bool = False
    stale: bool = False
    fed: bool

    def outcome(self, terms: Terms) -> Outcome:
        """The part that must equal the host's, bit for bit."""
        return Outcome(
            at=self.at,
            onset=self.onset,
            best=self.best,
            known=self.known,
            scores=self.scores,
            right=self.right,
            total=self.total,
            category=self.category,
            slow=self.slow,
            stale=self.stale,
            amounts=self.amounts(terms),
        )


class ReadingMessage(WithAmounts, frozen=True):
    """What the air holds now. `at` is None while the pipeline is getting no rows."""

    type: Literal["reading"] = "reading"
    label: str | None
    best: int | None
    lower: float | None = Field(ge=0, le=1)
    upper: float | None = Field(ge=0, le=1)
    fault: str | None
    alarm: bool
    stale: bool
    right: int
    total: int
    excess: int
    at: int | None
    fed: bool

    def outcome(self, terms: Terms) -> ReadingOutcome:
        """The part that must equal the host's, bit for bit."""
        classes = {name: k for k, name in enumerate(terms.classes)}
        labels = {None: None, "unknown": UNKNOWN, "air": AIR} | classes
        return ReadingOutcome(
            at=self.at or 0,
            label=labels.get(self.label),
            best=self.best,
            right=self.right,
            total=self.total,
            fault=self.fault,
            alarm=self.alarm,
            stale=self.stale,
            excess=self.excess,
            amounts=self.amounts(terms),
        )


class Fault(BaseModel, frozen=True):
    """A fault has begun. `at` is None for faults of the board rather than of a sensor."""

    type: Literal["fault"] = "fault"
    fault: str
    cause: str | None = None  # of a fault of the weather
    channel: int | None
    at: int | None
    fed: bool

    def outcome(self, terms: Terms) -> Outcome:
        """As the host reports it; a fault of the board has no row, and stands at -1."""
        return Outcome(at=-1 if self.at is None else self.at, fault=self.fault, channel=self.channel)


class Clear(BaseModel, frozen=True):
    """A fault has ended."""

    type: Literal["clear"] = "clear"
    fault: str
    fed: bool


class Count(BaseModel, frozen=True):
    """What has been taught in one Venn category."""

    type: Literal["count"] = "count"
    category: int
    right: int
    total: int


class ExampleMessage(BaseModel, frozen=True):
    """A taught example: its class's index, and its point in each window that saw it."""

    type: Literal["example"] = "example"
    label: int = Field(ge=0)
    points: tuple[tuple[int, ...] | None, ...]
    overrules: bool
    disputed: bool


class Correction(BaseModel, frozen=True):
    """What one window adds to the exponents of a class's amounts."""

    type: Literal["correction"] = "correction"
    window: int = Field(ge=0)
    label: int = Field(ge=0)
    by: int


class Reply(BaseModel, frozen=True):
    """The acknowledgement of a command, or else SAVE_FAILED."""

    type: Literal["ok", "error"]
    cmd: str | None
    error: str | None = None


# A save that the device began by itself has failed. It answers no command, and may come at any time.
SAVE_FAILED = Reply(type="error", cmd=None, error="storage")

Message = (
    Hello
    | State
    | Sample
    | Phase
    | AnswerMessage
    | ReadingMessage
    | Fault
    | Clear
    | Count
    | ExampleMessage
    | Correction
    | Reply
)
_MESSAGE: TypeAdapter[Message] = TypeAdapter(Annotated[Message, Field(discriminator="type")])


def parse_line(line: bytes) -> Message | None:
    """The message that ends a line, or None for noise, a damaged line or a type from a later protocol."""
    # A reset can cut a line short, and then the next message follows with no line end between.
    start = line.rfind(b'{"type":')
    if start < 0:
        return None
    try:
        return _MESSAGE.validate_json(line[start:])
    except ValidationError:
        return None


def outcomes_of(messages: Iterable[Message | None], terms: Terms) -> list[AnyOutcome]:
    """What the pipeline gave, among all that a device said."""
    return [
        message.outcome(terms)
        for message in messages
        if isinstance(message, AnswerMessage)
        or (isinstance(message, Fault) and message.fault != WEATHER_FAULT)
        or (isinstance(message, ReadingMessage) and message.at is not None)
    ]
