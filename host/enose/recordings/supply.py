"""Whether a column of ppm is what a rig supplied, or only what a sensor or a sketch worked out."""

from collections.abc import Sequence

import numpy as np

from enose.base.arrays import Floats
from enose.recordings.labels import RowLabels
from enose.recordings.names import key
from enose.recordings.recording import AIR

# A rig holds a level for at least this long, and then changes it by more than this share.
_HELD_ROWS, _HELD_S, _LEAST_STEP = 3, 10.0, 0.02
_FEW_CHANGES = 5
_ROWS_TO_TELL_A_FORMULA = 20


def set_in_time(cells: Floats, gas: str, labels: RowLabels, times_s: Floats) -> bool:
    """A supply is switched with the label, or held between large steps. A sensor's output lags, and creeps."""
    given = ~np.isnan(cells)
    cells, codes, times_s, in_air = cells[given], labels.codes[given], times_s[given], labels.of(AIR)[given]
    in_gas = labels.of(gas)[given] if gas else ~in_air
    if in_air.any() and in_gas.any() and not cells[in_air].any() and cells[in_gas].all():
        return True
    if in_gas.any() and not cells[in_gas].any():
        return False
    always_there = gas and cells.all() and (in_air.any() or (key(gas) in ("co2", "voc") and not in_gas.any()))
    changes = np.flatnonzero((cells[1:] != cells[:-1]) & (codes[1:] == codes[:-1])) + 1
    if always_there or not len(changes):
        return not always_there
    before, after = cells[changes - 1], cells[changes]
    steps = np.abs(after - before)
    if np.median(steps / np.maximum(np.abs(after), np.abs(before))) < _LEAST_STEP or (steps == 1).all():
        return False
    ends = np.r_[changes[1:], len(cells)]
    held = ends - changes >= _HELD_ROWS
    if len(changes) > _FEW_CHANGES:
        held &= times_s[ends - 1] - times_s[changes - 1] >= _HELD_S
    return bool(held.mean() > 0.75)


def set_for_examples(cells: Floats, gas: str, labels: RowLabels, sensors: Sequence[Floats]) -> bool:
    """A supply has a few levels, and is off for other gases. A sensor's output is never quite off."""
    present = np.nan_to_num(cells) != 0
    in_air, classes = present[labels.of(AIR)].any(), len(labels.names)
    repeats = 2 * len(np.unique(cells)) <= len(cells)
    if gas:
        return not in_air and (len(np.unique(labels.codes[present])) < classes if classes > 1 else repeats)
    if repeats or in_air:
        return repeats
    steps = (np.diff(sensor[np.argsort(cells)]) for sensor in sensors)
    from_a_sensor = any(each.any() and ((each >= 0).all() or (each <= 0).all()) for each in steps)
    return len(cells) < _ROWS_TO_TELL_A_FORMULA or not from_a_sensor
