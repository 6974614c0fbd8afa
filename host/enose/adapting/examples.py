"""New examples as the columns of each window: cut from recordings or rows, or worked back from a unit's points."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from enose.adapting import tuning
from enose.base.arrays import Floats, Ints
from enose.model import Model
from enose.model.image import Lane
from enose.model.memory import Memory, Sample, WindowMemory
from enose.pipeline.health import Faults
from enose.pipeline.integer import saturate
from enose.pipeline.linear_map import mapped
from enose.pipeline.logarithm import COLUMN_STEPS
from enose.pipeline.outcome import Feed
from enose.pipeline.sliding import SlidingWindow
from enose.pipeline.unit import Point, Unit
from enose.training.shapes import scaled_by


class _Found(NamedTuple):
    columns: Ints
    label: int
    exponent: int


def from_feeds(model: Model, feeds: Sequence[Feed]) -> list[Sample]:
    """For each window, what it sees of the feeds' lessons."""
    return [
        _sample(
            _readings(model, lane.window, feeds)
            if isinstance(lane.window, SlidingWindow)
            else _cut(model, feeds)
        )
        for lane in model.lanes
    ]


def from_unit(model: Model, memory: Memory, unit: Unit) -> list[Sample]:
    """A lesson that is still disputed is left out."""
    samples = []
    for window, (lane, remembered) in enumerate(zip(model.lanes, memory.windows, strict=True)):
        points = [(each.points[window], each.label) for each in unit.examples if not each.disputed]
        found = [
            _Found(_likeliest(lane, remembered, point, label), label, 0) for point, label in points if point
        ]
        samples.append(_sample(found))
    return samples


def new_to(memory: WindowMemory, sample: Sample) -> Sample:
    """Without those of earlier rounds, which would flatter whatever is measured on them."""
    earlier = {pair for each in memory.rounds for pair in zip(each.columns, each.labels, strict=True)}
    found = zip(sample.columns, sample.labels, sample.exponents, strict=True)
    return _sample(
        [_Found(np.array(row), label, own) for row, label, own in found if (row, label) not in earlier]
    )


def _sample(found: Sequence[_Found]) -> Sample:
    return Sample(
        columns=tuple(each.columns.tolist() for each in found),
        labels=tuple(each.label for each in found),
        exponents=tuple(each.exponent for each in found),
    )


def _cut(model: Model, feeds: Sequence[Feed]) -> list[_Found]:
    cut = model.window.cut(feeds, model.binding, model.heads.first_stage_rows)
    ends = {(each.feed, each.onset + model.window.rows): k for k, each in enumerate(cut.openings)}
    return [
        _Found(cut.columns[ends[number, lesson.row]], lesson.label, lesson.exponent)
        for number, feed in enumerate(feeds)
        for lesson in feed.lessons
        if (number, lesson.row) in ends
    ]


def _readings(model: Model, window: SlidingWindow, feeds: Sequence[Feed]) -> list[_Found]:
    """The strongest that follows each lesson's onset or, with no onsets, the one at the lesson."""
    found = []
    for feed in feeds:
        faults = Faults(model.binding, feed.channels(model.binding.inputs), window.healthy_rows)
        glances = window.glance(feed, model.binding, faults)
        rows = glances.rows[glances.taken]
        onsets = [lesson.row - model.window.rows for lesson in feed.lessons]
        for lesson, start, stop in zip(feed.lessons, onsets, [*onsets[1:], len(feed.codes)], strict=True):
            if window.gated:
                stop = min(stop, lesson.row + tuning.MOST_SETTLING_READINGS * window.period_rows)
                during = np.flatnonzero((rows >= start) & (rows < stop) & glances.gas)
                chosen = during[glances.excess[during].argsort()]
            else:
                chosen = np.flatnonzero(rows <= lesson.row)
            found += [_Found(glances.columns[k], lesson.label, lesson.exponent) for k in chosen[-1:]]
    return found


def _likeliest(lane: Lane, remembered: WindowMemory, point: Point, label: int) -> Ints:
    """The columns that have this point, had they come from the class's training data by a change of sensors' gains."""
    space, rng = lane.classifier.space, np.random.default_rng(0)
    assert space is not None
    trained = np.array(remembered.trained.columns)[np.array(remembered.trained.labels) == label]
    trained = trained[rng.integers(len(trained), size=tuning.LIKE_EXAMPLES)]
    channels = [each.channel for each in lane.window.sources()]
    changes = rng.normal(0, tuning.AGED_SPREAD, (len(trained), max(channels) + 1))[:, channels]
    alike = saturate(_changed(trained, changes, lane, remembered))
    points = mapped(space.map, alike)[:, :-1]
    slopes = np.linalg.lstsq(points - points.mean(axis=0), alike - alike.mean(axis=0), rcond=None)[0]
    return saturate(np.rint(alike.mean(axis=0) + (point - points.mean(axis=0)) @ slopes).astype(np.int64))


def _changed(columns: Ints, changes: Floats, lane: Lane, remembered: WindowMemory) -> Ints:
    """`changes` are natural logarithms of gains."""
    if isinstance(lane.window, SlidingWindow):
        return np.rint(columns + changes * COLUMN_STEPS / math.log(2)).astype(np.int64)
    return scaled_by(columns, np.exp(changes), remembered.knee)
