"""What temperature and humidity do to simulated sensors, and what a humidity sensor says of them."""

import numpy as np

from enose.base.arrays import Floats

USUAL_CELSIUS, USUAL_PERCENT = 22.0, 50.0
# One unit of the sensors' *dampness* is this change in the logarithm of absolute humidity. A part's resistance then
# goes as absolute humidity to the power of -0.14 to -0.36.
_LOG_HUMIDITY_STEP = 0.22
# Warmer air also warms the sensing layer.
LOG_OHMS_A_DEGREE = -0.005
# A Sensirion SHT3x's response time; and its noise, in degrees and per cent.
SENSOR_LAG_S = 8.0
_SENSOR_NOISE = (0.04, 0.1)


def dampness_of(celsius: Floats, percent: Floats) -> Floats:
    dampness: Floats = (
        np.log(np.maximum(percent, 1) / USUAL_PERCENT) + _saturation(celsius)
    ) / _LOG_HUMIDITY_STEP
    return dampness


def measured(celsius: Floats, dampness: Floats, rng: np.random.Generator) -> Floats:
    """Temperature and relative humidity along a new last axis, in whole hundredths."""
    percent = USUAL_PERCENT * np.exp(dampness * _LOG_HUMIDITY_STEP - _saturation(celsius))
    true = np.stack([celsius, percent], axis=-1)
    read: Floats = np.minimum(true + rng.normal(0, _SENSOR_NOISE, true.shape), 100).round(2)
    return read


def lagged(values: Floats, lag_rows: float) -> Floats:
    """A first-order lag, which starts settled."""
    from scipy.signal import lfilter  # slow to load, and only scenes need it

    kept = np.exp(-1 / lag_rows)
    following: Floats = values[0] + lfilter([1 - kept], [1, -kept], values - values[0])
    return following


def _saturation(celsius: Floats) -> Floats:
    """The logarithm of how many times more vapour the air can hold than usual, by Magnus's formula."""
    return 17.62 * (celsius / (243.12 + celsius) - USUAL_CELSIUS / (243.12 + USUAL_CELSIUS))
