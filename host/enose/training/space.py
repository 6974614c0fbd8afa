"""Learn the space in which a unit keeps taught examples: the directions that tell the classes apart, and a few more."""

import math

import numpy as np

from enose.base.arrays import Floats, Ints
from enose.base.classes import class_means
from enose.pipeline.examples import EDGE
from enose.pipeline.settings import Space
from enose.training import tuning
from enose.training.axes import sturdy_axes
from enose.training.maps import MapInputs, map_inputs, whole_map
from enose.training.problem import View
from enose.training.shapes import scaled_by

# The most that rounding a coordinate adds to a squared distance.
_ROUNDING = 0.25


def fit_space(view: View, labels: Ints, classes: int) -> Space:
    """Its capacity is the least that will do."""
    inputs = map_inputs(view, len(view.probes) - 1)
    values = inputs.of(view.faithful).reshape(-1, len(inputs.columns)).astype(float)
    every_label = np.tile(labels, len(view.faithful))
    means = class_means(values, every_label, classes)
    centre, offsets = means.mean(axis=0), values - means[every_label]
    wanted = max(classes - 1, min(view.window.channels or tuning.FEW_DIMENSIONS, tuning.FEW_DIMENSIONS))
    spreads = np.maximum(values.std(axis=0), 1.0)
    discriminants, others = sturdy_axes(offsets / spreads, means / spreads)
    # A class varies most in its amount of gas, which says nothing of which gas it is.
    if view.strength_margin:
        others = others[:, 1:]
    axes = (
        np.hstack([discriminants, others])[:, : min(wanted, tuning.MOST_SPACE_DIMENSIONS)] / spreads[:, None]
    )
    furthest = max(float(np.abs((means - centre) @ axes).max()), 1e-9)
    deviation = max(float((offsets @ axes).std()), 1e-9)
    axes *= min(tuning.MOST_STEPS_PER_DEVIATION / deviation, tuning.FURTHEST_CENTRE / furthest)
    dimensions = axes.shape[1]
    strength, at_centre = _strength(view, inputs, centre)
    usual = np.quantile(((offsets @ axes) ** 2).sum(axis=1), tuning.REACH_QUANTILE)
    return Space(
        map=whole_map(inputs, np.c_[axes, strength], centre, np.r_[np.zeros(dimensions), at_centre]),
        centres=np.rint((means - centre) @ axes).astype(int).tolist(),
        reach=math.ceil(usual + dimensions * _ROUNDING),
        capacity=classes + 1,
    )


def _strength(view: View, inputs: MapInputs, centre: Floats) -> tuple[Floats, float]:
    """Weights that reach the space's edge where a response is too weak or too strong even for aged sensors."""
    if view.strength_margin is None:
        return np.zeros(len(centre)), 0.0
    values = inputs.of(view.faithful[0])
    signs = np.sign(centre) * np.isin(inputs.columns, view.probes[-1])
    weaker, stronger = (scaled_by(values, factor, knee=1) @ signs for factor in tuning.TAUGHT_STRENGTHS)
    low, high = min(weaker.min(), (values @ signs).min()), max(stronger.max(), (values @ signs).max())
    scale = 2 * (EDGE - 1) / max(high - low, 1)
    return signs * scale, float(centre @ signs - (low + high) / 2) * scale
