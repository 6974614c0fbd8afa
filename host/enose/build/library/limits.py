"""What an updatable library is compiled for, and what it learns from each model's file.

The C core is compiled with a model's numbers as macros. Here each becomes one of three things: the same for every
model, a length with room to spare, or a variable.
"""

import zlib
from dataclasses import dataclass
from types import SimpleNamespace as Values
from typing import NamedTuple

from enose.base.errors import EnoseError
from enose.model import Model
from enose.model.image import layout
from enose.model.image.declaration import I32, U8, U16, U32, Field, Record
from enose.model.image.places import place_defines
from enose.model.labels import MOST_CLASSES
from enose.pipeline.unknown import MOST_PROBES

_FEWEST_CLASSES, _SPARE_CLASSES = 8, 4

# The core reads their records from the loaded image.
SETTINGS = (layout.BINDING, layout.EXPOSURE, layout.SLIDING)
# Parts that training takes or leaves as the data suggests. They are always compiled in.
_OPTIONAL = (
    layout.SUMMARY,
    layout.PROJECTIONS,
    layout.LOGARITHMS,
    layout.MAPS,
    layout.AMOUNTS,
    layout.AMOUNT_TREES,
)
_SAME = ("MODEL_VERSION", "INPUTS", "CHANNELS", "WINDOWS", "SLIDING_TREND")
# The variables that the core needs in another type than int32_t.
_TYPES = {
    "MODEL_HASH": U32,
    **{f"RULE_{field}_BITS": U32 for field in ("FEATURE", "THRESHOLD", "SKIP", "DELTA")},
    **dict.fromkeys(("CLASSES", "EXAMPLES", "DOUBT_LIMIT"), U8),
    **dict.fromkeys(("LOGARITHMS_KNEE", "LOG_OF_KNEE", "LOG_OF_READING_KNEE"), U16),
}


class Limit(NamedTuple):
    """A macro that is a length, less its prefix."""

    name: str
    most: int
    meaning: str


@dataclass(frozen=True)
class Room:
    classes: int
    limits: tuple[Limit, ...]

    def lengths(self) -> dict[str, int]:
        """What the core is compiled with."""
        return {limit.name: limit.most for limit in self.limits}


def room_for(model: Model, classes: int | None = None) -> Room:
    """Enough for what training makes of so many classes, and always for the model itself."""
    own = len(model.classes)
    if classes is None:
        classes = min(max(own + _SPARE_CLASSES, _FEWEST_CLASSES), MOST_CLASSES)
    if not own <= classes <= MOST_CLASSES:
        raise EnoseError(
            f"--most-classes {classes}: the model has {own}, so give a number from {own} to {MOST_CLASSES}."
        )
    numbers = _numbers(model)
    usual = _usual_limits(classes, numbers["CHANNELS"], numbers["INPUTS"], bool(numbers["DAYS"]))
    limits = (
        each._replace(most=max(each.most, numbers[each.name])) for each in usual if each.name in numbers
    )
    return Room(classes, tuple(limits))


def _usual_limits(classes: int, channels: int, inputs: int, has_days: bool) -> list[Limit]:
    stages, prototypes, channel_columns = (3 if channels else 1), 9, 33
    labels = classes + 1  # readings may have one more, for clean air
    quantities = 2 * classes  # a class may hold two gases
    columns = channel_columns * channels or inputs
    return [
        Limit("MOST_CLASSES", classes, "classes"),
        Limit("SCORES", labels, "scores"),
        Limit("CATEGORIES", 32, "Venn categories"),
        Limit("MOST_EXAMPLES", min(4 * classes, 120), "taught examples"),
        Limit("DIMENSIONS", min(max(labels, 8), 16), "numbers in an example's point"),
        Limit("GASES", min(classes, 4), "gases in a mixture"),
        Limit("PROBES", MOST_PROBES, "columns in the check for `unknown`"),
        Limit("DAYS", channels if has_days else 0, "directions in which clean air varies"),
        Limit("SUMS", stages * prototypes * classes, "projections of an answer"),
        Limit("SLOTS", columns + stages * classes + quantities, "inputs of an answer's trees"),
        Limit("READING_SUMS", max(prototypes * labels, channels), "projections of a reading"),
        Limit("READING_KEPT", 3 * channels, "columns of a reading"),
        Limit("READING_SLOTS", 3 * channels + labels + quantities, "inputs of a reading's trees"),
    ]


def needs(model: Model) -> list[int]:
    """The model's own lengths, in the order of the limits."""
    numbers = _numbers(model)
    return [numbers[limit.name] for limit in room_for(model).limits]


def constants(model: Model) -> dict[str, int]:
    """The numbers that every later model must share."""
    numbers = _numbers(model)
    parts = {f"WITH_{section.name.upper()}": section for section in layout.SECTIONS}
    same = {name: numbers[name] for name in _SAME if name in numbers}
    return same | {name: 1 if section in _OPTIONAL else numbers[name] for name, section in parts.items()}


def settings(model: Model) -> dict[str, str]:
    """The variables that are fields of SETTINGS, each with its member of enose_loaded_t."""
    members = {
        f"{section.name}_{field.name}".upper(): f"{section.name}.{field.name}"
        for section in SETTINGS
        if section.record
        for field in section.record.fields
    }
    changing = _numbers(model).keys() - constants(model)
    return {name: member for name, member in members.items() if name in changing}


def variables(model: Model) -> Record:
    """All the other numbers."""
    placed = {*constants(model), *settings(model), *(limit.name for limit in room_for(model).limits)}
    names = sorted(_numbers(model).keys() - placed)
    return Record("numbers", *(Field(name.lower(), _TYPES.get(name, I32), "", name) for name in names))


def pack_variables(model: Model) -> bytes:
    return variables(model).pack(Values(**_numbers(model)))


def kind_key(model: Model) -> int:
    """Equal for models that one compiled core can run, given the room."""
    lengths = [limit.name for limit in room_for(model).limits]
    fields = [(field.name, field.number.name) for field in variables(model).fields]
    has_days = bool(_numbers(model)["DAYS"])
    return zlib.crc32(repr((constants(model), lengths, fields, has_days)).encode())


def _numbers(model: Model) -> dict[str, int]:
    """The model's macros, less their prefix. With a knee of 0, logarithms leave a column as it is."""
    image = model.image
    places = place_defines(image.parts, len(image.opening), has_days=image.defines["ENOSE_DAYS"] > 0)
    own = {name.removeprefix("ENOSE_"): value for name, value in (image.defines | places).items()}
    return {"LOGARITHMS_KNEE": 0} | own
