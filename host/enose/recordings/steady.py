"""Sensors with a steady heater, logged beside cycled ones. Each has one channel: its reading at the last step."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from enose.base.errors import EnoseError
from enose.recordings.names import key
from enose.recordings.recording import Recording, steps_of

_CYCLES_TO_TELL = 10


def steady_sensors(recordings: Sequence[Recording], said: Sequence[str] | None) -> list[str]:
    """Those that the user names, or else those that the steps do not move while they move others."""
    stepped = [each for each in recordings if each.from_steps]
    if not stepped:
        return []
    sensors = steps_of(stepped[0].channels)
    if said is not None:
        spellings = {key(sensor): sensor for sensor in sensors}
        if unknown := [name for name in said if key(name) not in spellings]:
            raise EnoseError(
                f"{stepped[0].name}: --steady asks for {unknown[0]!r}, but the sensors are {', '.join(sensors)}."
            )
        return [spellings[key(name)] for name in said]
    alike = [each for each in stepped if each.channels == stepped[0].channels]
    steady = [sensor for sensor, columns in sensors.items() if _ignores_steps(alike, columns)]
    return steady if len(steady) < len(sensors) else []


def _ignores_steps(recordings: Sequence[Recording], columns: list[int]) -> bool:
    """A cycled sensor keeps to one side of the line from each cycle's last step to the next one's."""
    shares = np.arange(1, len(columns)) / len(columns)
    parts = []
    for recording in recordings:
        values = recording.values[:, columns]
        ends = values[:, -1:]
        parts.append(values[1:, :-1] - (ends[:-1] + shares * np.diff(ends, axis=0)))
    off_line = np.concatenate(parts)
    if len(off_line) < _CYCLES_TO_TELL:
        return False
    usual = np.median(off_line, axis=0)
    scatter = np.abs(off_line - usual).mean(axis=0)
    rounding = 1e-9 * np.abs(recordings[0].values[:, columns]).max()
    return bool((np.abs(usual) <= 1.5 * scatter + rounding).all())


def with_steady(recording: Recording, steady: Collection[str]) -> Recording:
    """The recording with one channel for each of these sensors."""
    sensors = steps_of(recording.channels)
    if not (found := [sensor for sensor in sensors if sensor in steady]):
        return recording
    names = dict(enumerate(recording.channels))
    for sensor in found:
        *earlier, last = sensors[sensor]
        names = {column: name for column, name in names.items() if column not in earlier} | {last: sensor}
    note = f"taken as steady, and read at the last step: {', '.join(found)}; --steady names them"
    return replace(
        recording,
        channels=tuple(names.values()),
        values=np.ascontiguousarray(recording.values[:, list(names)]),
        notes=(*recording.notes, note),
    )
