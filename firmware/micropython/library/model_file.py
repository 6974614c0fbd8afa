"""A library's .bin: the packed model, and what a row of its inputs is."""

from array import array
from binascii import crc32
from math import isfinite
from struct import calcsize, unpack_from

from enose.image import Image

_MAGIC = b"ENM1"
_OPENING, _SAMPLING = "<4s8I", "<dH"
_CHECKED_FROM = 8
_MOST_CODE = 32767


class ModelFile:
    """`period_s` is None for a table's model. `scalings` has each input's offset and scale, unless there is a board."""

    def __init__(self, data: bytes) -> None:
        opening_bytes = calcsize(_OPENING)
        if len(data) < opening_bytes or data[: len(_MAGIC)] != _MAGIC:
            raise ValueError("not the .bin of a library")
        _, crc, size, self.inputs_key, _, scalings_at, _, _, image_at = unpack_from(_OPENING, data)
        if not opening_bytes <= size <= len(data) or crc != crc32(memoryview(data)[_CHECKED_FROM:size]):
            raise ValueError("the model is damaged")
        period_s, self.inputs = unpack_from(_SAMPLING, data, opening_bytes)
        self.period_s = period_s or None
        self.scalings = unpack_from("<%dd" % (2 * self.inputs), data, scalings_at) if scalings_at else ()
        self.image = Image(bytes(memoryview(data)[image_at:size]))

    def convert(self, row: list, codes: array) -> None:
        """Fill `codes` with a converter's own, or with what stands in for them."""
        if len(row) != self.inputs:
            raise ValueError("a row has %d values" % self.inputs)
        for k in range(self.inputs):
            codes[k] = self._scaled(row[k], k) if self.scalings else _code(row[k])

    def _scaled(self, value: float, k: int) -> int:
        if not isfinite(value):
            raise ValueError("a value is not finite")
        offset, scale = self.scalings[2 * k], self.scalings[2 * k + 1]
        return round(min(max((value - offset) * scale, -_MOST_CODE), _MOST_CODE))


def _code(value: int) -> int:
    """An array would wrap a larger one in silence."""
    if not -_MOST_CODE - 1 <= value <= _MOST_CODE or value != int(value):
        raise ValueError("the model takes ADC codes, which are whole numbers of 16 bits")
    return int(value)
