"""Whole-number logarithms and powers. Power-law sensors are close to linear in them."""

import numpy as np

from enose.base.arrays import Ints

LOG_BITS = 12
# A column's logarithm has half as many steps to an octave, so that any int16 has one.
COLUMN_STEPS = 1 << LOG_BITS - 1
POWER_BITS = 10
MOST_EXPONENT = (30 << POWER_BITS) - 1
_MANTISSA_BITS = 14
# 2^f - 1 from 0 to 1, as a cubic that is within 0.02 % of it. The highest power comes first.
_CUBIC = (1289, 3706, 11389)


def _fractions() -> Ints:
    """Of every mantissa's logarithm. Each squaring gives one more bit."""
    mantissa = np.arange(2 << _MANTISSA_BITS)
    result = np.zeros_like(mantissa)
    for _ in range(LOG_BITS):
        mantissa = mantissa * mantissa >> _MANTISSA_BITS
        carry = mantissa >> _MANTISSA_BITS + 1
        result, mantissa = 2 * result + carry, mantissa >> carry
    return result


_FRACTIONS = _fractions()


def log2(values: Ints) -> Ints:
    """In 4096ths, of whole numbers from 1 up."""
    octaves = np.frexp(values)[1].astype(np.int64) - 1
    result: Ints = (octaves << LOG_BITS) + _FRACTIONS[(values << _MANTISSA_BITS) >> octaves]
    return result


# Looking a column up is many times quicker than working it out.
_OF_SIZES = log2(np.arange(1 << 16).clip(1))


def logarithms(columns: Ints, knee: int) -> Ints:
    """Below the `knee`, where a column is mostly noise, they are linear. A knee of 0 leaves columns as they are."""
    if not knee:
        return columns
    signed: Ints = np.sign(columns) * (_OF_SIZES[np.abs(columns) + knee] - _OF_SIZES[knee] >> 1)
    return signed


def exponent(amount: int) -> int:
    """The inverse of `power`, for a whole number from 1 up."""
    return int(log2(np.array(amount))) >> LOG_BITS - POWER_BITS


def _mantissas() -> list[int]:
    """Of 2 to the power of each 1024th."""
    parts = np.arange(1 << POWER_BITS)
    fractions = np.zeros_like(parts)
    for coefficient in _CUBIC:
        fractions = (fractions + coefficient) * parts >> POWER_BITS
    mantissas: list[int] = ((1 << _MANTISSA_BITS) + fractions).tolist()
    return mantissas


_MANTISSAS = _mantissas()


def power(exponent: int) -> int:
    """2 to the power of so many 1024ths, which are held within 0 and MOST_EXPONENT."""
    whole, part = divmod(min(max(exponent, 0), MOST_EXPONENT), 1 << POWER_BITS)
    return _MANTISSAS[part] << whole >> _MANTISSA_BITS
