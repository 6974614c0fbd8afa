"""One run of a sensor array, as read from a file or made by the simulator."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from enose.base.air import AIR as AIR
from enose.base.arrays import Floats
from enose.base.units import Units

# Our own files carry their format's version under this key.
FORMAT_KEY, FORMAT_VERSION = "enose_recording", 1
WEATHER_COLUMNS = ("temperature_c", "humidity_rh")

Texts = NDArray[np.object_]


@dataclass(frozen=True, eq=False)
class Recording:
    """Finite `values`, a row a sample and a column a channel. docs/recordings.md describes each field."""

    path: Path
    name: str
    channels: tuple[str, ...]
    named: bool
    values: Floats
    times_s: Floats | None = None
    rate_hz: float | None = None
    label: str | None = None
    row_labels: Texts | None = None
    onsets_s: tuple[float, ...] = ()
    group: str | None = None
    started: float | None = None
    units: Units | None = None
    meta: dict[str, str] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    digest: str = ""
    ppm: float | None = None  # The level of `label`.
    row_ppm: Mapping[str, Floats] = field(default_factory=dict)  # For each gas, its level in each row.
    from_steps: bool = False  # Each row was put together from a heater cycle's rows.
    weather: Floats | None = None  # Each row's degrees Celsius and per cent of relative humidity, or NaN.

    def __post_init__(self) -> None:
        # `dataclasses.replace` hands the digest on, so a resampled recording is still known as its original.
        if not self.digest:
            object.__setattr__(self, "digest", digest_of(self.values.T))

    def row_times_s(self) -> Floats:
        """Each row's time: from the time column, else from the rate, else as if a row came each second."""
        if self.times_s is not None:
            return self.times_s
        return (np.arange(len(self.values)) / (self.rate_hz or 1)).round(6)

    def rows(self, rows: slice | NDArray[np.intp]) -> "Recording":
        """These rows, with their labels, levels and weather. Times and onsets still count from the old first row."""
        return replace(
            self,
            values=self.values[rows],
            times_s=self.row_times_s()[rows],
            row_labels=None if self.row_labels is None else self.row_labels[rows],
            row_ppm={gas: levels[rows] for gas, levels in self.row_ppm.items()},
            weather=None if self.weather is None else self.weather[rows],
        )

    @property
    def simulated(self) -> bool:
        """Whether the file says that a simulator made it."""
        return says_simulated(self.meta)

    @property
    def cycled(self) -> bool:
        """Whether each row is a heater cycle."""
        return bool(steps_of(self.channels))

    @property
    def heater_profile(self) -> str | None:
        """The heater's temperatures and times, if the file says."""
        return self.meta.get("heater_profile")


def steps_of(channels: Sequence[str]) -> dict[str, list[int]]:
    """For each sensor that has channels such as `MQ7@0` and `MQ7@1`, where they are."""
    sensors: dict[str, list[int]] = {}
    for column, channel in enumerate(channels):
        sensor, _, step = channel.rpartition("@")
        if sensor and step.isdecimal():
            sensors.setdefault(sensor, []).append(column)
    return sensors


def stretch_starts(cells: NDArray[np.generic]) -> NDArray[np.intp]:
    """The first row, and each row that differs from the one before."""
    return np.flatnonzero(np.r_[True, cells[1:] != cells[:-1]])


def says_simulated(meta: dict[str, str]) -> bool:
    return meta.get("simulated", "no").lower() not in ("no", "false", "0", "")


def digest_of(columns: Iterable[Floats]) -> str:
    """Blind to the columns' order, and to the last digits that a change of unit disturbs."""
    each = sorted(hashlib.sha256(column.astype("<f4").data).digest() for column in columns)
    return hashlib.sha256(b"".join(each)).hexdigest()[:16]
