"""The fields that are the same in every record of a model. C takes them as constants, which saves code and time."""

import struct
from collections.abc import Iterable

from enose.model.image.declaration import Record


def uniform_defines(packed: Iterable[tuple[Record, bytes]]) -> dict[str, int]:
    """From all the model's records, in runs of one kind."""
    values: dict[str, set[int]] = {}
    for record, data in packed:
        for row in struct.iter_unpack(record.format, data):
            for field, value in zip(record.fields, row, strict=True):
                values.setdefault(f"ENOSE_EVERY_{record.name}_{field.name}".upper(), set()).add(value)
    return {name: min(seen) for name, seen in values.items() if len(seen) == 1}
