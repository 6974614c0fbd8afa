"""Matching channels between files and models, and finding those that are dead or clipped."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from enose.base.arrays import Floats
from enose.base.errors import EnoseError
from enose.recordings.names import bare_key, fold, key
from enose.recordings.recording import Recording, steps_of

_FULL_SCALES = (255, 1023, 4095, 32767, 65520, 65535)


def listed(names: Sequence[str]) -> str:
    return ", ".join(names if len(names) <= 20 else [*names[:10], "...", names[-1]])


def pick(place: object, have: Sequence[str], wanted: Sequence[str], by_name: bool, owner: str) -> list[int]:
    """Where in `have` each of `owner`'s columns is."""
    if not by_name:
        if len(have) == len(wanted):
            return list(range(len(have)))
        raise EnoseError(
            f"{place}: has {len(have)} channels, but {owner} has {len(wanted)}. "
            "Choose the right ones with --channels, or leave the file out."
        )
    missing = list(wanted)
    for spelling in (fold, key, bare_key):
        columns = {spelling(name): column for column, name in enumerate(have)}
        if len(columns) == len(have) and len(set(map(spelling, wanted))) == len(wanted):
            missing = [name for name in wanted if spelling(name) not in columns]
            if not missing:
                return [columns[spelling(name)] for name in wanted]
    raise EnoseError(
        f"{place}: lacks {listed(missing)}, which {owner} has; its channels are {listed(have)}. "
        "Rename them in the file or with --columns, or choose those in common with --channels."
    )


def match_channels(
    recording: Recording, names: Sequence[str], named: bool, owner: str = "the model"
) -> Recording:
    """The recording with exactly these channels: by name if both sides have names, else by position."""
    have = _as_cycled_in(recording, names, owner) if named and recording.named else recording.channels
    columns = pick(recording.name, have, names, named and recording.named, owner)
    if tuple(names) == recording.channels and named == recording.named:
        return recording
    values = np.ascontiguousarray(recording.values[:, columns])
    return replace(recording, values=values, channels=tuple(names), named=named)


def _as_cycled_in(recording: Recording, names: Sequence[str], owner: str) -> Sequence[str]:
    """The recording's channels. The last step of a sensor that is steady in `names` has its plain name."""
    have, wanted = list(recording.channels), steps_of(names)
    if wanted and not recording.cycled:
        raise EnoseError(
            f"{recording.name}: has no heater cycles, as {owner} has ({listed(names)}). "
            "If a column holds the steps, name it with --step-column."
        )
    steps = {bare_key(sensor): len(columns) for sensor, columns in wanted.items()}
    for sensor, columns in steps_of(have).items() if wanted and recording.from_steps else ():
        if bare_key(sensor) not in steps:
            have[columns[-1]] = sensor
        elif steps[bare_key(sensor)] != len(columns):
            raise EnoseError(
                f"{recording.name}: {sensor} has {len(columns)} heater steps, but {steps[bare_key(sensor)]} in "
                f"{owner}. Record it with the same heater profile."
            )
    return have


def dead_channels(recordings: Sequence[Recording]) -> list[int]:
    """Channels that stay within their own noise in every recording."""
    if not recordings:
        return []
    quiet = np.ones(len(recordings[0].channels), bool)
    for recording in recordings:
        columns = np.flatnonzero(quiet)
        quiet[columns] = [_is_quiet(recording.values[:, column]) for column in columns]
    return [int(column) for column in np.flatnonzero(quiet)]


def _is_quiet(values: Floats) -> bool:
    steps = np.abs(np.diff(values))
    if not steps.any():
        return True
    if len(values) < 20:  # Too few rows to tell noise from a response.
        return False
    # A flicker between two neighbouring codes, as counts (perhaps interpolated) or in another unit.
    swing, level = np.ptp(values), np.abs(values).max()
    if swing <= 1 and level > 5 and np.mean(values % 1 == 0) > 0.3:
        return True
    if swing <= 1.01 * steps[steps > 0].min() and swing < 0.005 * level:
        return True
    # Means of blocks of white noise scatter by a known amount. A response, however weak, adds to it.
    size = max(2, len(values) // 20)
    means = values[: len(values) // size * size].reshape(-1, size).mean(axis=1)
    return bool(means.std() < 2 * np.sqrt(np.mean(steps**2) / 2 / size))


def clipped_channels(recordings: Sequence[Recording]) -> list[int]:
    """Channels that move, and rest for three rows or more at zero or at an ADC's full scale."""
    clipped: set[int] = set()
    for recording in recordings:
        values = recording.values
        low, high = values.min(axis=0), values.max(axis=0)
        rails = _FULL_SCALES if (values % 1 == 0).all() else (3.3, 5.0)
        top = np.isin(high, rails) & (high == high.max()) & ((values == high).sum(axis=0) >= 3)
        bottom = (low == 0) & ((values == 0).sum(axis=0) >= 3)
        clipped.update(np.flatnonzero((top | bottom) & (high > low)).tolist())
    return sorted(clipped)
