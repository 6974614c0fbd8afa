"""The image as C that is compiled for one model gets it: less all that the compiler is told instead.

It has no header or directory. A field that is the same in all of the model's records becomes a constant, and any
other takes no more bytes than its values need.
"""

import struct
import zlib
from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from enose.model.image import layout
from enose.model.image.declaration import I8, I16, INDEX, U8, U16, Field, Number, Part, Record, Run

_INDICES = Record("index", Field("value", INDEX, "of a column or a slot"))


class Narrowed(NamedTuple):
    """`defines` tell C how the records of `parts` differ from those declared."""

    parts: list[Part]
    defines: dict[str, int]

    @property
    def data(self) -> bytes:
        return b"".join(part.data for part in self.parts)


def narrow(parts: Sequence[Part]) -> Narrowed:
    numbers: dict[str, Number] = {}
    defines = {}
    for name, (declared, values) in _values_by_field(parts).items():
        if len(values) == 1 and declared is not INDEX:
            defines[f"ENOSE_EVERY_{name}"] = min(values)
            continue
        numbers[name] = _narrowest(declared, values)
        if numbers[name].size < declared.size:
            defines[f"ENOSE_BYTES_OF_{name}"] = numbers[name].size
            if min(values) < 0:
                defines[f"ENOSE_SIGNED_{name}"] = 1
    narrowed = [part._replace(runs=[_narrow_run(run, numbers) for run in part.runs]) for part in parts]
    data = Narrowed(narrowed, {}).data
    return Narrowed(narrowed, {"ENOSE_MODEL_BYTES": len(data), "ENOSE_MODEL_CRC": zlib.crc32(data)} | defines)


def _fields(run: Run) -> list[tuple[str, Number, int]]:
    """The name, type and value of each that C reads a field at a time, in order."""
    record = _INDICES if run.item is INDEX else run.item
    if not isinstance(record, Record) or record in layout.SETTINGS_RECORDS:
        return []
    return [
        (f"{record.name}_{field.name}".upper(), field.number, value)
        for row in struct.iter_unpack(record.format, run.data)
        for field, value in zip(record.fields, row, strict=True)
    ]


def _values_by_field(parts: Sequence[Part]) -> dict[str, tuple[Number, set[int]]]:
    declared, values = {}, defaultdict(set)
    for run in (run for part in parts for run in part.runs):
        for name, number, value in _fields(run):
            declared[name] = number
            values[name].add(value)
    return {name: (number, values[name]) for name, number in declared.items()}


def _narrowest(declared: Number, values: Collection[int]) -> Number:
    for number in (U8, I8, U16, I16):
        limits = np.iinfo(number.letter)
        if number.size < declared.size and limits.min <= min(values) and max(values) <= limits.max:
            return number
    return declared


def _narrow_run(run: Run, numbers: dict[str, Number]) -> Run:
    if isinstance(run.item, Number) and run.item is not INDEX:
        return run
    kept = (numbers[name].pack_each(value) for name, _, value in _fields(run) if name in numbers)
    return run._replace(data=b"".join(kept))
