"""Recordings for a model with no onsets, cut up so that each holds one class."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from enose.base.arrays import Floats
from enose.recordings import AIR, Recording
from enose.training import tuning
from enose.training.labelling import is_air, is_background, labels_of, spells

# Recordings start in one air if they later lie this many times further from it than their starts do.
_CLEAR_MOVE = 5


def in_sittings(recordings: Sequence[Recording]) -> list[Recording]:
    if all(each.cycled and each.row_labels is None for each in recordings):
        return _with_first_air_apart(recordings)
    # A log that holds a class only once or twice cannot be held out whole, but its spells can.
    counts = Counter(label for each in recordings for label in labels_of(each))
    if min(counts.values()) >= tuning.FOLDS:
        return list(recordings)
    return [sitting for each in recordings for sitting in _spells_of(each)]


def _spells_of(recording: Recording) -> list[Recording]:
    if recording.row_labels is None:
        return [recording]
    return [_part(recording, slice(spell.start, spell.stop), spell.label) for spell in spells(recording)]


def _with_first_air_apart(recordings: Sequence[Recording]) -> list[Recording]:
    """Heater cycles are too slow for onsets, but the clean air that a file starts in must not be learnt as its gas."""
    backgrounds = [
        each.label for each in recordings if each.label and (is_air(each.label) or is_background(each.label))
    ]
    gases = [each for each in recordings if each.label not in backgrounds]
    if len({each.label for each in gases}) < 2:
        return list(recordings)
    starts = np.array([each.values[0] for each in gases])
    laters = np.array([np.median(each.values[len(each.values) // 2 :], axis=0) for each in gases])
    air = np.median(starts, axis=0)
    scale = np.maximum(np.abs(air), np.abs(laters).max(axis=0)) + 1e-30

    def away(values: Floats, origin: Floats) -> Floats:
        return np.asarray(np.abs((values - origin) / scale).mean(axis=-1))

    scatter = _CLEAR_MOVE * away(starts, air).mean()
    moves, classes_apart = away(laters, air), away(laters, laters.mean(axis=0))
    if min(np.median(moves), classes_apart.mean()) <= scatter:
        return list(recordings)
    parts = [each for each in recordings if each.label in backgrounds]
    for each, move in zip(gases, moves, strict=True):
        # Cycles between the last of the air and half of the response are of neither.
        distances = away(each.values, air)
        arrival = int(np.argmax(distances > move / 2)) if move > scatter else 0
        if clean := min(int(np.argmax(distances > scatter)), arrival):
            parts.append(replace(_part(each, slice(clean), (backgrounds or [AIR])[0]), ppm=None))
        parts.append(_part(each, slice(arrival, None), each.label))
    return parts


def _part(recording: Recording, rows: slice, label: str | None) -> Recording:
    part = recording.rows(rows)
    times_s = part.row_times_s() - part.row_times_s()[0]
    return replace(part, label=label, row_labels=None, times_s=times_s, onsets_s=(), digest="")
