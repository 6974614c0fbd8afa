"""Whole-number logarithms and powers. Power-law sensors are close to linear in them."""

from micropython import const

from enose.native import loops

POWER_BITS = const(10)
_LOG_BITS = const(12)
_MOST_EXPONENT = const((30 << POWER_BITS) - 1)
_MANTISSA_BITS = const(14)
_MANTISSA_ONE = const(1 << _MANTISSA_BITS)
# 2^f - 1 from 0 to 1, as a cubic that is within 0.02 % of it. The highest power comes first.
_CUBIC = (1289, 3706, 11389)


def exponent(amount: int) -> int:
    """The inverse of `power`, for a whole number from 1 up."""
    return loops.log2(amount) >> _LOG_BITS - POWER_BITS


def power(exponent: int) -> int:
    """2 to the power of so many 1024ths, which are held so that it is from 1 to under 2^30."""
    exponent = min(max(exponent, 0), _MOST_EXPONENT)
    whole, part = exponent >> POWER_BITS, exponent % (1 << POWER_BITS)
    fraction = 0
    for coefficient in _CUBIC:
        fraction = (fraction + coefficient) * part >> POWER_BITS
    mantissa = _MANTISSA_ONE + fraction
    if whole > _MANTISSA_BITS:
        return mantissa << whole - _MANTISSA_BITS
    return mantissa >> _MANTISSA_BITS - whole
