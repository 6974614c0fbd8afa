"""The work that each chip is timed on: exposures in a row, each of them taught."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from enose.model import Model
from enose.pipeline.outcome import Feed, Lesson
from enose.prediction.targets.records import encode
from enose.recordings import Recording

# After a window, so that the lesson closes and readings are named by its example.
_LINGER_S = 4
# What timed.c and timed.py say that a record came to.
KINDS = ("other", "step", "reading", "answer", "teach", "weather")


class Call(NamedTuple):
    kind: str
    cost: float


def taught_records(model: Model, recordings: Sequence[Recording], exposures: int) -> np.ndarray:
    """A replay harness's records, a row each.

    Each exposure starts one row further into its second, so that an answer also falls on a reading's row. Halfway,
    one is twice taught as another class. That overrules the model, and so later answers take their whole window.
    """
    feeds = []
    for recording in recordings:
        if model.trigger == "none":
            feed = _taught_reading(model, recording)
        else:
            feed = _taught_exposure(model, recording, len(feeds) % round(model.rate_hz))
        if feed:
            feeds.append(feed)
        if len(feeds) == exposures:
            break
    half = len(feeds) // 2
    wrong = tuple(Lesson(row, (label + 1) % len(model.classes)) for row, label, _ in feeds[half].lessons)
    misnamed = replace(feeds[half], lessons=wrong)
    ordered = [*feeds[:half], misnamed, misnamed, *feeds[half:]]
    return np.frombuffer(encode(ordered), np.int16).reshape(-1, 1 + misnamed.codes.shape[1])


def _taught_exposure(model: Model, recording: Recording, phase: int) -> Feed | None:
    """Its onset is moved to that row of a second. None for a recording that gets no answer from an onset."""
    whole = model.feed(recording)
    first = next(iter(model.run(whole)), None)
    if first is None or first.fault or first.slow:
        return None
    skipped = (first.onset - phase) % round(model.rate_hz)
    kept = slice(skipped, first.onset + model.window.rows + round(_LINGER_S * model.rate_hz))
    weather = None if whole.weather is None else whole.weather[kept]
    feed = Feed(
        whole.name, whole.codes[kept], tuple(row - skipped for row in whole.triggers), weather=weather
    )
    answer = next(iter(model.run(feed)), None)
    if answer is None:
        return None
    # Whichever of the two first finds an answer teaches it.
    return _with_lessons(model, recording, feed, (answer.at, answer.onset + model.window.rows))


def _taught_reading(model: Model, recording: Recording) -> Feed:
    feed = model.feed(recording)
    return _with_lessons(model, recording, feed, (len(feed.codes) // 2,))


def _with_lessons(model: Model, recording: Recording, feed: Feed, rows: Sequence[int]) -> Feed:
    exponent = model.exponent_of(recording.ppm) if recording.ppm else 0
    label = model.classes.index(recording.label)
    return replace(feed, lessons=tuple(Lesson(row, label, exponent) for row in rows))
