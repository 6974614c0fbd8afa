"""A library's .bin: the packed model, and what a runtime that was not compiled for it needs to know."""

import struct
import zlib
from types import SimpleNamespace as Values

from enose.build.library import limits
from enose.build.library.rows import Rows
from enose.model import Model
from enose.model.image.declaration import U32, Field, Record

MAGIC = int.from_bytes(b"ENM1", "little")
OPENING = Record(
    "opening",
    Field("magic", U32, 'the letters "ENM1"'),
    Field("crc", U32, "CRC-32 of every later byte"),
    Field("size", U32, "of the whole file"),
    Field("inputs_key", U32, "of the board or the columns, the rate, and whether onsets are given"),
    Field("kind_key", U32, "of what the core must be compiled with"),
    Field("scalings_at", U32, "each input's offset and scale, as doubles; 0 with a board"),
    Field("needs_at", U32, "the lengths of its buffers, as uint32"),
    Field("numbers_at", U32, "the numbers that the core takes as variables"),
    Field("image_at", U32, "the packed model"),
)
_CHECKED_FROM = 2 * U32.size
# It follows the opening: the seconds between rows, or 0 for a table, and the values in a row.
_SAMPLING = struct.Struct("<dH")
_SCALING = struct.Struct("<dd")


def model_file(model: Model) -> bytes:
    return b"".join(data for _, data in titled_parts(model))


def titled_parts(model: Model) -> list[tuple[str, bytes]]:
    """All the bytes in order, each run with what it holds."""
    rows = Rows(model)
    parts = {
        "sampling": _SAMPLING.pack(rows.period_s or 0, len(model.inputs.names)),
        "scalings": b"".join(_SCALING.pack(*each) for each in rows.scalings),
        "needs": U32.pack_each(limits.needs(model)),
        "numbers": limits.pack_variables(model),
        "image": model.image.data,
    }
    places, size = {}, OPENING.size
    for name, data in parts.items():
        places[f"{name}_at"] = size if data else 0
        size += len(data)
    opening = Values(
        magic=MAGIC, crc=0, size=size, inputs_key=rows.key, kind_key=limits.kind_key(model), **places
    )
    opening.crc = zlib.crc32(OPENING.pack(opening)[_CHECKED_FROM:] + b"".join(parts.values()))
    before_image = [(name, data) for name, data in parts.items() if data and name != "image"]
    return [("opening", OPENING.pack(opening)), *before_image, *model.image.titled()]
