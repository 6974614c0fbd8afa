"""The terms in which layout.py declares the image, and how what it declares is sized and packed."""

import math
import struct
from dataclasses import dataclass
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np


class Number(NamedTuple):
    """A little-endian integer: its C type, and its letter for `struct` and NumPy."""

    name: str
    letter: str

    @property
    def size(self) -> int:
        return struct.calcsize(f"<{self.letter}")

    def pack_each(self, values: Any) -> bytes:
        return np.array(values, f"<{self.letter}").tobytes()


U8, I8 = Number("uint8_t", "B"), Number("int8_t", "b")
U16, I16 = Number("uint16_t", "H"), Number("int16_t", "h")
U32, I32 = Number("uint32_t", "I"), Number("int32_t", "i")
# Of a column or a slot. Arrays of these are narrowed for C, and it is told from U16 by its identity.
INDEX = Number("uint16_t", "H")


class Field(NamedTuple):
    """`source` is the dotted path to the value, in the object that is packed. It defaults to the name."""

    name: str
    number: Number
    meaning: str
    source: str = ""

    def of(self, packed: object) -> Any:
        return attrgetter(self.source or self.name)(packed)


class Record:
    """Fields lie widest first, so that a C struct of them has no padding between its members."""

    def __init__(self, name: str, *fields: Field) -> None:
        self.name = name
        self.fields = sorted(fields, key=lambda field: -field.number.size)
        self.format = "<" + "".join(field.number.letter for field in self.fields)
        self.size = struct.calcsize(self.format)

    def pack(self, source: object) -> bytes:
        return struct.pack(self.format, *(field.of(source) for field in self.fields))

    def unpack(self, data: bytes) -> dict[str, int]:
        """By field name, from the start of `data`."""
        names = (field.name for field in self.fields)
        return dict(zip(names, struct.unpack_from(self.format, data), strict=True))

    def pack_each(self, source: object) -> bytes:
        """From a list of objects, or from one object in which each field's source has an entry a record."""
        if isinstance(source, list):
            return b"".join(map(self.pack, source))
        rows = zip(*(field.of(source) for field in self.fields), strict=True)
        return b"".join(struct.pack(self.format, *row) for row in rows)


class Array(NamedTuple):
    """As many items as the product of the named `counts`."""

    name: str
    item: Number | Record
    counts: tuple[str, ...]
    meaning: str


class Run(NamedTuple):
    """Packed items of one kind."""

    item: Number | Record
    data: bytes


@dataclass(frozen=True, eq=False)
class Section:
    """A record and then arrays. With `each_stage` the whole of that repeats for each stage."""

    tag: int
    name: str
    meaning: str
    record: Record | None = None
    arrays: tuple[Array, ...] = ()
    each_stage: bool = False

    def size(self, **counts: int) -> int:
        arrays = (array.item.size * math.prod(counts[name] for name in array.counts) for array in self.arrays)
        return (self.record.size if self.record else 0) + sum(arrays)

    def pack(self, source: object = None, /, **arrays: Any) -> list[Run]:
        """Each array is given as the values of its items, or as bytes that are already packed."""
        runs = [Run(self.record, self.record.pack(source))] if self.record else []
        for array in self.arrays:
            given = arrays[array.name]
            runs.append(Run(array.item, given if isinstance(given, bytes) else array.item.pack_each(given)))
        return runs


class Part(NamedTuple):
    """One section of a model, and the tag of the window that it belongs to."""

    section: Section
    window: int
    runs: list[Run]

    @property
    def data(self) -> bytes:
        return b"".join(run.data for run in self.runs)
