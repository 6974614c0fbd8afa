"""Learn the known classes' shapes, and how far from them an answer becomes `unknown`."""

import math

import numpy as np
from scipy.linalg import qr
from scipy.special import gammaincinv

from enose.base.arrays import Floats, Ints
from enose.base.classes import class_means
from enose.pipeline.integer import INT16_MAX, LARGEST
from enose.pipeline.logarithm import COLUMN_STEPS
from enose.pipeline.settings import Row, Strengths, Unknown
from enose.pipeline.unknown import (
    MOST_PROBES,
    PRODUCT_SHIFT,
    STEPS_PER_DEVIATION,
    distances,
    shapes,
    strengths,
    within_strength,
)
from enose.training import tuning
from enose.training.problem import Problem, View, is_compressed
from enose.training.rise import discriminants


def pick_probes(columns: Ints) -> Row:
    """Up to MOST_PROBES columns that between them explain the most of the others."""
    if columns.shape[1] <= MOST_PROBES:
        return tuple(range(columns.shape[1]))
    sample = columns[:: len(columns) // 500 + 1]
    standardised = (sample - sample.mean(axis=0)) / (sample.std(axis=0) + 1)
    _, _, directions = np.linalg.svd(standardised, full_matrices=False)
    _, most_independent = qr(directions[:MOST_PROBES], mode="r", pivoting=True)
    return tuple(sorted(most_independent[:MOST_PROBES].tolist()))


def fit_unknown(problem: Problem, view: View, stage: int, best: Ints) -> tuple[Unknown, Ints]:
    """The stage's check, and each example's distance from its `best` class when it is left out."""
    final = stage == len(view.probes) - 1
    columns, levels, rise = view.faithful, view.probes[stage], view.rise if final else ()
    labels, count = problem.labels, len(problem.classes)
    dimensions = len(levels) + (tuning.RISE_WEIGHT * min(count - 1, len(levels + rise)) if rise else 0)
    far = np.zeros(len(labels), np.int64)
    for train, test in problem.folds:
        check = _fit(view, columns[:, train], labels[train], count, levels, rise)
        far[test] = distances(check, columns[0, test], best[test])
    refused, widening = problem.refused_share, 1.0
    if refused is None:
        usual = tuning.REFUSED_SHARE if view.stage_rows[-1] else tuning.TABLE_REFUSED_SHARE
        refused = usual * min(len(labels) / tuning.MANY_FOR_UNKNOWN, 1)
        widening += min(tuning.FEW_FOR_UNKNOWN / len(labels), 1) ** 2
    accepted = 1 - (refused if final else max(refused, tuning.WAITING_SHARE))
    right = far[best == labels]
    measured = np.quantile(right, accepted) if len(right) else 0
    if_normal = distance_if_normal(accepted, dimensions)
    limit = max(measured, if_normal) * (widening if final else 1)
    if (view.knee or is_compressed(view.window)) and problem.refused_share is None and len(right):
        limit = min(limit, _beyond_bulk(right, dimensions))
    limits: tuple[Strengths, ...] = ()
    if view.strength_margin:
        # A few examples span less than their class does. An early stage allows just for that, since what it passes
        # over is only answered later.
        each = len(labels) / count
        margin = 1 + (view.strength_margin - 1) * max(tuning.FEW_FOR_STRENGTHS / each, 1)
        margin = margin if final else min(margin, 1 + 1 / each)
        limits = _strength_limits(columns[0][:, levels + rise], labels, count, margin, view.knee)
    unknown = _fit(view, columns, labels, count, levels, rise).model_copy(
        update={"limit": round(limit), "strengths": limits}
    )
    return unknown, np.where(within_strength(unknown, columns[0], best), far, LARGEST)


def distance_if_normal(share: float, dimensions: int) -> float:
    """The distance that this share of normally spread examples lies within: a quantile of chi-squared."""
    return float(2 * gammaincinv(dimensions / 2, share) * STEPS_PER_DEVIATION**2)


def _beyond_bulk(distances: Ints, dimensions: int) -> float:
    if_normal = distance_if_normal(tuning.BULK_QUANTILE, dimensions)
    bulk = max(np.quantile(distances, tuning.BULK_QUANTILE), if_normal)
    return float(bulk * tuning.MOST_OVER_BULK * (1 + tuning.FEW_FOR_BULK / len(distances)))


def _strength_limits(
    probed: Ints, labels: Ints, classes: int, margin: float, knee: int
) -> tuple[Strengths, ...]:
    weaker, stronger = (strengths(scaled_by(probed, factor, knee)) for factor in (1 / margin, margin))
    members = [labels == k if k in labels else labels >= 0 for k in range(classes)]
    return tuple(
        Strengths(least=int(np.quantile(weaker[each], tuning.DUD_QUANTILE)), most=int(stronger[each].max()))
        for each in members
    )


def scaled_by(columns: Ints, factor: float | Floats, knee: int) -> Ints:
    """The columns of a response that many times as strong. With a `knee` they are logarithms."""
    sizes = np.abs(columns) * factor
    if knee:
        sizes = COLUMN_STEPS * np.log2(1 + factor * (np.exp2(np.abs(columns) / COLUMN_STEPS) - 1))
    scaled: Ints = np.rint(np.sign(columns) * sizes).astype(np.int64)
    return scaled


def _fit(view: View, columns: Ints, labels: Ints, classes: int, levels: Row, rise: Row) -> Unknown:
    by_shape, probes = view.by_shape, levels + rise
    points = shapes(columns[:, :, probes].reshape(-1, len(probes)), by_shape)
    labels = np.tile(labels, len(columns))
    means = class_means(points, labels, classes)
    offsets = (points - means[labels])[:, : len(levels)]
    spread = _of_logarithms if view.knee else _of_compressed if is_compressed(view.window) else _covariance
    covariance = spread(offsets, len(labels) // len(columns))
    if view.leeway is not None:
        covariance += np.diag(shapes(view.leeway[None, levels], by_shape)[0] ** 2)
    whitening: Floats = np.linalg.inv(np.linalg.cholesky(covariance))
    if rise:
        along_discriminants = math.sqrt(tuning.RISE_WEIGHT) * discriminants(points, labels, classes).T
        whitening = _triangular(np.vstack([np.pad(whitening, (0, len(rise))), along_discriminants]))
    whitening *= STEPS_PER_DEVIATION << PRODUCT_SHIFT
    shift = min(math.floor(math.log2(INT16_MAX / np.abs(whitening).max())), 20)
    return Unknown(
        probes=probes,
        means=np.rint(means).astype(int).tolist(),
        whitening=np.rint(np.tril(whitening) * 2**shift).astype(int).tolist(),
        shift=shift,
        limit=0,
        by_shape=by_shape,
    )


def _triangular(rows: Floats) -> Floats:
    """The lower triangle that gives every offset the same length as these rows do."""
    lower: Floats = np.linalg.qr(rows[:, ::-1]).R[::-1, ::-1]
    return lower


def _covariance(offsets: Floats, examples: int) -> Floats:
    covariance = offsets.T @ offsets / len(offsets)
    shrinkage = min(tuning.SHAPE_SHRINKAGE + len(covariance) / examples / 4, 1)
    shrunk: Floats = (1 - shrinkage) * covariance + np.diag(
        shrinkage * covariance.diagonal() + tuning.LEAST_SPREAD**2
    )
    return shrunk


def _of_logarithms(offsets: Floats, examples: int) -> Floats:
    """Most of their spread is the amount of gas, which must not make room in the other directions."""
    covariance = offsets.T @ offsets / len(offsets)
    usual = np.median(np.linalg.eigvalsh(covariance))
    room = usual * min(len(covariance) / examples, 1) + tuning.LEAST_LOGARITHM_SPREAD**2
    roomy: Floats = covariance + room * np.eye(len(covariance))
    return roomy


def _of_compressed(offsets: Floats, examples: int) -> Floats:
    """No sensor follows quite the power law that compressing undoes, so each has a little room of its own."""
    covariance = _of_logarithms(offsets, examples)
    own = tuning.SHAPE_SHRINKAGE * covariance.diagonal() + tuning.LEAST_SPREAD**2
    roomy: Floats = covariance + np.diag(own)
    return roomy
