"""Between a BME680's or BME688's raw numbers and degrees, percent and codes, by the formulas that Bosch publishes.

All that is done for a step stays within small integers, and so allocates nothing.
"""

from struct import unpack_from

from micropython import const

_CODE_BITS = const(15)
# The heater's code hardly depends on it, and a fixed one keeps the profile the same from one start to the next.
_AMBIENT_CELSIUS = const(25)
# A BME680's two corrections for each range, in thousandths.
_SLOPES_680 = (1000, 1000, 1000, 1000, 1000, 990, 1000, 992, 1000, 1000, 998, 995, 1000, 990, 1000, 1000)
_GAINS_680 = (1000, 1000, 1000, 1000, 1001, 1007, 1000, 992, 999, 1000, 1000, 1000, 1000, 1000, 1000, 1000)


class Calibration:
    """One chip's own constants, from its 5 registers at 0x00, 3 at 0x8A and 14 at 0xE1."""

    def __init__(self, at_00: bytes, at_8a: bytes, at_e1: bytes) -> None:
        self._heater_trim, heater_range, range_error = unpack_from("<b", at_00)[0], at_00[2], at_00[4]
        self._heater_range = heater_range >> 4 & 3
        self._range_error = (range_error >> 4 ^ 8) - 8
        self._t2, self._t3 = unpack_from("<hb", at_8a)
        self._h1 = at_e1[2] << 4 | at_e1[1] & 15
        self._h2 = at_e1[0] << 4 | at_e1[1] >> 4
        self._h3, self._h4, self._h5, self._h6, self._h7 = unpack_from("<bbbBb", at_e1, 3)
        self._t1, self._g2, self._g1, self._g3 = unpack_from("<Hhbb", at_e1, 8)

    def heater_code(self, celsius: int) -> int:
        rise_a_degree = 0.00235 + 0.0005 * self._g2 / 32768
        ohms = (49 + self._g1 / 16) * (1 + rise_a_degree * celsius) + _AMBIENT_CELSIUS * self._g3 / 1024
        trimmed = ohms * 4 / (4 + self._heater_range) / (1 + 0.002 * self._heater_trim)
        return min(max(int(3.4 * (trimmed - 25)), 0), 255)

    def centi_celsius(self, raw: int) -> int:
        rise = (raw >> 3) - 2 * self._t1
        square = (rise >> 1) * (rise >> 1) >> 12
        in_5120ths = ((rise >> 1) * self._t2 >> 10) + (square * self._t3 >> 10)
        return (5 * in_5120ths + 128) >> 8

    def centi_percent(self, raw: int, centi_celsius: int) -> int:
        """Relative humidity, from 0 to 10,000."""
        rise = raw - 16 * self._h1 - centi_celsius * self._h3 // 200
        celsius_squared = centi_celsius * centi_celsius // 10_000
        gain_14 = 16384 + centi_celsius * self._h4 // 100 + (celsius_squared * self._h5 >> 6)
        linear_8 = (rise * self._h2 >> 10) * gain_14 >> 14
        bend_21 = 128 * self._h6 + centi_celsius * self._h7 // 100
        percent_8 = linear_8 + ((linear_8 * linear_8 >> 14) * bend_21 >> 15)
        return min(max(100 * percent_8 >> 8, 0), 10_000)

    def code_680(self, raw: int, gas_range: int, load_shift: int) -> int:
        span = (1340 + 5 * self._range_error) * _SLOPES_680[gas_range] // 100
        conductance = (span + 10 * (raw - 512)) * 16384 // span * _GAINS_680[gas_range] // 1000
        return _across_load(conductance, 16384, gas_range + 3 - load_shift)


def code_688(raw: int, gas_range: int, load_shift: int) -> int:
    return _across_load(2560 + 3 * raw, 4096, gas_range - load_shift)


def _across_load(sensor: int, load: int, octaves: int) -> int:
    """The load's share of a divider, from two conductances. The sensor's is to be doubled `octaves` times.

    The result stays off both ends, which would mean no resistance that can be worked with.
    """
    octaves = min(max(octaves, -14), 14)
    sensor, load = sensor << max(octaves, 0), load << max(-octaves, 0)
    whole, rest, code = sensor + load, sensor, 0
    for _ in range(_CODE_BITS + 1):
        rest, code = rest << 1, code << 1
        if rest >= whole:
            rest, code = rest - whole, code + 1
    return min(max((code + 1) >> 1, 1), (1 << _CODE_BITS) - 2)
