"""Limits that keep every intermediate a small integer, which 32-bit ports do not allocate."""

from array import array

from enose.native import loops

LARGEST, INT16_MAX = 0x3FFFFFFF, 0x7FFF

clamp, saturate = loops.clamp, loops.saturate


def zeros(count: int) -> array:
    """Of the kind that the loops take."""
    return array("i", [0] * count)


def clear(values: array) -> None:
    loops.clear(values, len(values))
