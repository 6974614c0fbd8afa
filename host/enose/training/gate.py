"""Learn what clean air is, how it wanders, and how far from it the air must be to count as gas."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from enose.base.arrays import Flags, Floats, Ints
from enose.pipeline.clean_air import AIR_BITS, WEATHER_BITS
from enose.pipeline.integer import INT16_MAX
from enose.pipeline.levels import LEVEL_BITS
from enose.pipeline.settings import Gate
from enose.pipeline.sliding import SlidingWindow
from enose.pipeline.unknown import STEPS_PER_DEVIATION
from enose.training import tuning
from enose.training.maps import MapInputs, whole_map
from enose.training.shapes import distance_if_normal, pick_probes
from enose.training.survey import settle_rows

# One unit of natural logarithm, so that a small share of this is that relative change of the signal.
NEPER = (1 << LEVEL_BITS) / math.log(2)
_MOST_WEATHER_SHARE = 4
_MOST_DISTANCE = 1 << 22


def blank_window(signals: Sequence[Ints], rate_hz: float, gated: bool) -> SlidingWindow:
    """A window that can give levels. It has no clean air yet."""
    low = np.quantile([each.min(axis=0) for each in signals], tuning.FLOOR_QUANTILE, axis=0)
    high = np.quantile([each.max(axis=0) for each in signals], tuning.SIGNAL_QUANTILES[1], axis=0)
    # A signal that goes below zero has had its level taken off, and is no resistance, so it is kept nearly linear.
    floor = np.where(low < 0, high - low, np.where(low > 0, 0, tuning.FLOOR_SHARE * high))
    period_rows, zeros = max(round(rate_hz), 1), (0,) * len(low)
    gate = Gate(
        air=zeros,
        directions=zeros,
        weather=zeros,
        watched=(True,) * len(low),
        cleaner=INT16_MAX,
        most_cleaner=INT16_MAX,
        weather_rate=_rate(tuning.WEATHER_PER_HOUR, period_rows / rate_hz),
        ageing_rate=_rate(tuning.AGEING_PER_HOUR, period_rows / rate_hz),
        weather_limit=0,
        gas_excess=0,
        clear_excess=0,
        wide_weather=0,
        adopt_distance=0,
    )
    return SlidingWindow(
        period_rows=period_rows,
        warm_readings=max(round(settle_rows(rate_hz) / period_rows), 1) if gated else 1,
        healthy_rows=settle_rows(rate_hz),
        biases=np.rint(floor - np.minimum(low, 0)).astype(int).tolist(),
        gate=gate,
        gated=gated,
        patience=max(round(tuning.PATIENCE_S * rate_hz / period_rows), tuning.LEAST_PATIENCE),
    )


def fit_gate(blank: Gate, airs: Ints, responses: Ints, directions: Ints, noise: Floats, puffs: bool) -> Gate:
    """`airs` are levels of clean air on many occasions, `responses` settled ones to gas, and `noise` a reading's own.

    Only with `puffs` does each of `airs` come from sensors that have had time to recover.
    """
    air = np.median(airs, axis=0) if puffs else _cleanest(airs, directions)
    watched = np.quantile(np.abs(responses), tuning.RESPONSIVE_QUANTILE, axis=0) > tuning.SIGNIFICANT * noise
    watched = watched if watched.any() else ~watched
    directions = directions * watched
    wander = airs - air if puffs else np.zeros_like(airs)
    weather = _weather_direction(wander, directions)
    spread = float(_common(wander, directions).std())
    gate = blank.model_copy(
        update={
            "air": _whole(air),
            "directions": _whole(directions),
            "weather": _whole(weather * (1 << WEATHER_BITS)),
            "watched": tuple(watched.tolist()),
        }
    )

    # Weather is never allowed to explain most of an ordinary response, however small the responses are.
    most_weather = tuning.MOST_WEATHER_SHARE * max(float(np.median(_common(responses, directions))), 0)
    usual_weather = np.clip(tuning.WEATHER_DEVIATIONS * spread, *np.multiply(tuning.WEATHER_RANGE, NEPER))
    weather_limit = round(min(usual_weather, most_weather))
    gases = excess(gate, responses, weather_limit)
    weakest = tuning.WEAKEST_SHARE * np.quantile(gases, tuning.WEAKEST_QUANTILE)
    disturbance = min(
        tuning.LEAST_EXCESS * NEPER * watched.sum(), tuning.MOST_EXCESS_SHARE * np.median(gases)
    )
    gas_excess = max(min(weakest, tuning.MOST_EXCESS * NEPER * watched.sum()), disturbance, 1)
    limits = {
        "weather_limit": weather_limit,
        "gas_excess": round(gas_excess),
        "clear_excess": math.ceil(tuning.CLEAR_SHARE * gas_excess),
    }
    gate = gate.model_copy(update=limits)
    return _with_other_days(gate, wander, responses, spread) if puffs else gate


def _with_other_days(gate: Gate, wander: Floats | Ints, responses: Ints, spread: float) -> Gate:
    """How clean air differs from one occasion to the next: mostly along a few directions, which no gas quite shares."""
    watched, each_channel = np.flatnonzero(gate.watched), gate.gas_excess / sum(gate.watched)
    inputs = MapInputs(tuple(watched[list(pick_probes(responses[:, watched]))].tolist()), 0)
    choices = [
        _other_days(gate, inputs, wander, responses, widening) for widening in tuning.WEATHER_WIDENINGS
    ]
    affordable = choices[0].gas_adopted + tuning.WIDENING_COST
    whitening, distance, _ = [each for each in choices if each.gas_adopted <= affordable][-1]
    days = whole_map(inputs, whitening, np.zeros(len(whitening)), np.zeros(len(whitening)))
    wide_weather = min(round(max(tuning.WEATHER_DEVIATIONS * spread, gate.weather_limit)), INT16_MAX)
    limits = {
        "days": days,
        "adopt_distance": min(math.ceil(distance), _MOST_DISTANCE),
        "wide_weather": wide_weather,
        "cleaner": math.ceil(each_channel / 2),
        # The air that a unit took for clean may have been this damp, and the weather may go as far the other way.
        "most_cleaner": min(round(2 * (wide_weather + each_channel)), INT16_MAX),
    }
    return gate.model_copy(update=limits)


class _OtherDays(NamedTuple):
    """`gas_adopted` is the share of the training responses that would be taken for clean air at power-on."""

    whitening: Floats
    distance: float
    gas_adopted: float


def _other_days(
    gate: Gate, inputs: MapInputs, wander: Floats | Ints, responses: Ints, widening: float
) -> _OtherDays:
    own, common = wander[:, inputs.columns], _common(wander, np.array(gate.directions))
    covariance = own.T @ own / len(own)
    # The field's weather goes further than a campaign's, but moves the channels in the same proportions.
    with_weather = common @ own / len(own) / max(float(np.sqrt((common**2).mean())), 1.0)
    covariance += (widening**2 - 1) * np.outer(with_weather, with_weather)
    # One sitting shows too little of it, so there is at least as much as raises no alarm.
    quiet = (
        inputs.of(np.array(gate.weather))
        / (1 << WEATHER_BITS)
        * gate.weather_limit
        / tuning.WEATHER_DEVIATIONS
    )
    each_channel = tuning.LEAST_OWN_WANDER * gate.gas_excess / sum(gate.watched) + 1
    covariance += np.outer(quiet, quiet) + np.eye(len(quiet)) * each_channel**2
    whitening = np.linalg.inv(np.linalg.cholesky(covariance)).T * STEPS_PER_DEVIATION
    of_air, of_gas = (((each @ whitening) ** 2).sum(axis=1) for each in (own, inputs.of(responses)))
    if_normal = distance_if_normal(tuning.ADOPT_QUANTILE, len(quiet))
    usual = max(np.quantile(of_air, tuning.ADOPT_QUANTILE), if_normal)
    distance = float(min(usual, tuning.MOST_ADOPT_SHARE**2 * np.median(of_gas)))
    return _OtherDays(whitening, distance, float((of_gas < distance).mean()))


def excess(gate: Gate, responses: Ints | Floats, weather_limit: int) -> Floats:
    """As the pipeline works it out, but for rounding."""
    weather = np.clip(_common(responses, np.array(gate.directions)), -weather_limit, weather_limit)
    left: Floats = np.abs(responses - np.outer(weather, gate.weather) / (1 << WEATHER_BITS)) @ np.array(
        gate.watched
    )
    return left


def _common(responses: Ints | Floats, directions: Ints) -> Floats:
    common: Floats = responses @ directions / max(np.abs(directions).sum(), 1)
    return common


def _weather_direction(wander: Ints | Floats, directions: Ints) -> Floats:
    """Half way between what the training air did, and all channels moving alike as they do with the supply."""
    common = _common(wander, directions)
    centred = common - common.mean()
    if centred.std() < tuning.LEAST_WANDER * NEPER:
        return directions.astype(float)
    measured = centred @ wander / (centred @ centred)
    mixed: Floats = np.clip((measured + directions) / 2, -_MOST_WEATHER_SHARE, _MOST_WEATHER_SHARE)
    return mixed


def _cleanest(airs: Ints, directions: Ints) -> Floats:
    common = _common(airs, directions)
    cleanest: Flags = common <= np.quantile(common, tuning.CLEANEST_SHARE)
    air: Floats = np.median(airs[cleanest], axis=0)
    return air


def _rate(per_hour: float, period_s: float) -> int:
    return min(max(round(per_hour * NEPER * (1 << AIR_BITS) * period_s / 3600), 1), INT16_MAX)


def _whole(values: Floats | Ints) -> tuple[int, ...]:
    return tuple(np.rint(values).astype(int).tolist())
