"""How each file was understood, for `enose inspect`."""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import repeat
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from enose.base.errors import EnoseError
from enose.base.progress import Progress, silent
from enose.recordings.channels import clipped_channels, dead_channels
from enose.recordings.files import Data, Source, find_sources
from enose.recordings.kits import NotChosenError, require_one_profile
from enose.recordings.labels import Catalogue, require_labels
from enose.recordings.names import key
from enose.recordings.options import DEFAULTS, ReadOptions
from enose.recordings.reader import align, read_file
from enose.recordings.recording import AIR, Recording, stretch_starts
from enose.recordings.resampling import ask_for_rate
from enose.recordings.shape import TableError
from enose.recordings.steady import steady_sensors, with_steady
from enose.recordings.table import Table, join, leave_out, match_columns, read_table_file, stand_ins


@dataclass(frozen=True)
class FileReport:
    """One file: a `recording` with its `cycles`, a `table`, an `error`, or none of them if it is a stray."""

    path: Path
    recording: Recording | None = None
    cycles: tuple[Recording, ...] = ()
    table: Table | None = None
    error: str | None = None
    duplicate_of: Path | None = None

    @property
    def stray(self) -> bool:
        return not (self.recording or self.table or self.error)

    @property
    def channels(self) -> tuple[str, ...]:
        return self.recording.channels if self.recording else self.table.columns if self.table else ()

    @property
    def notes(self) -> tuple[str, ...]:
        data = self.recording or self.table
        duplicate = (f"a duplicate of {self.duplicate_of}",) if self.duplicate_of else ()
        return (*data.notes, *duplicate) if data else ()

    def labels(self) -> Counter[str]:
        """Examples of each label: cycles, stretches of a label column, or rows of a table."""
        labels = Counter(self.table.labels or () if self.table else ())
        for cycle in self.cycles:
            if (rows := cycle.row_labels) is not None:
                labels.update(rows[stretch_starts(rows)].tolist())
            elif cycle.label is not None:
                labels[cycle.label] += 1
        return labels

    def onsets_s(self) -> list[float]:
        """Onsets that the file gives, from its first row: by markers, metadata or a change from `air`."""
        whole = self.recording
        if whole is None:
            return []
        if whole.onsets_s or whole.row_labels is None or whole.rate_hz is None:
            return list(whole.onsets_s)
        rows = np.flatnonzero((whole.row_labels[:-1] == AIR) & (whole.row_labels[1:] != AIR)) + 1
        return [float(time) for time in whole.row_times_s()[rows]]

    def levels(self) -> dict[str, list[float]]:
        """The concentrations above zero at which each gas comes, in ppm."""
        found: list[tuple[str | None, ArrayLike]] = []
        for cycle in self.cycles:
            found += [*cycle.row_ppm.items(), (cycle.label, [cycle.ppm or 0])]
        if table := self.table:
            found += table.gas_ppm.items()
            if table.ppm is not None:
                found += zip(table.labels or repeat(None), table.ppm[:, None], strict=False)
        spellings = {key(label): label for label in self.labels()}
        levels: dict[str, set[float]] = {}
        for gas, some in found:
            name = spellings.get(key(gas), gas) if gas else "unlabelled"
            levels.setdefault(name, set()).update(float(ppm) for ppm in np.unique(some) if ppm > 0)
        return {gas: sorted(some) for gas, some in levels.items() if some}

    def sensors(self) -> dict[str, str | None]:
        """Each copy of a sensor that the file holds, with the name of its heater profile."""
        metas = (cycle.meta for cycle in self.cycles if cycle.from_steps or len(self.cycles) > 1)
        return {meta["sensor"]: meta.get("heater_profile_name") for meta in metas if "sensor" in meta}

    def summary(self) -> dict[str, object]:
        """The object that `enose inspect --json` prints."""
        whole, data, labels = self.recording, self.recording or self.table, self.labels()
        return {
            "file": str(self.path),
            "kind": "recording" if whole else "table" if self.table else None,
            "rows": data and len(data.values),
            "recordings": len(self.cycles) if whole else None,
            "channels": data and list(self.channels),
            "rate_hz": whole and whole.rate_hz,
            "label": next(iter(labels)) if len(labels) == 1 else None,
            "labels": dict(labels),
            "ppm": self.levels(),
            "units": whole and whole.units,
            "onsets_s": self.onsets_s(),
            "group": self.cycles[0].group if self.cycles else None,
            "sensors": self.sensors(),
            "started": whole and whole.started,
            "dead": self._named(dead_channels([whole]) if whole else []),
            "clipped": self._named(clipped_channels([whole]) if whole else []),
            "duplicate_of": self.duplicate_of and str(self.duplicate_of),
            "notes": list(self.notes),
            "error": self.error,
        }

    def _named(self, columns: Sequence[int]) -> list[str]:
        return [self.channels[column] for column in columns]


def inspect_files(
    data: Data, options: ReadOptions = DEFAULTS, progress: Progress = silent, *, table: bool = False
) -> list[FileReport]:
    """A report on each file, strays last. One bad file does not hide the others, and they need not agree."""
    sources, strays = find_sources(data)
    catalogue = Catalogue(options)
    originals: dict[str, Path] = {}
    reports = []
    for source in progress(sources, "Reading", len(sources)):
        try:
            reports.append(_inspect(source, catalogue, options, table, originals))
        except NotChosenError as error:
            if reports or source is not sources[-1]:
                strays.append(source.path)
            else:
                reports.append(FileReport(source.path, error=str(error)))
        except EnoseError as error:
            reports.append(FileReport(source.path, error=str(error)))
    reports = _with_steady(reports, options)
    return _without_stand_ins(reports, options) + [FileReport(path) for path in strays]


def _with_steady(reports: list[FileReport], options: ReadOptions) -> list[FileReport]:
    steady = steady_sensors([cycle for report in reports for cycle in report.cycles], options.steady)
    return [
        replace(report, recording=with_steady(report.recording, steady)) if report.recording else report
        for report in reports
    ]


def _without_stand_ins(reports: list[FileReport], options: ReadOptions) -> list[FileReport]:
    """Only all the tables together show which columns give the label away."""
    tables = [report.table for report in reports if report.table]
    with suppress(EnoseError):  # Tables that cannot be joined are among the `obstacles`.
        if tables and (found := stand_ins(joined := join(tables), options)):
            parts = (leave_out(match_columns(each, joined.columns, joined.named), found) for each in tables)
            return [replace(report, table=next(parts)) if report.table else report for report in reports]
    return reports


def obstacles(reports: Sequence[FileReport]) -> list[str]:
    """What would stop the files from being trained on together, though each can be read."""
    recordings = [cycle for report in reports for cycle in report.cycles]
    tables = [report.table for report in reports if report.table]
    checks: list[Callable[[], object]] = [lambda: join(tables)] if tables else []
    if recordings:
        checks += [partial(check, recordings) for check in (require_one_profile, align, require_labels)]
    found = []
    for check in checks:
        try:
            check()
        except EnoseError as error:
            found.append(str(error))
    timeless = [each for each in recordings if each.times_s is None and each.rate_hz is None]
    return found + [ask_for_rate(each) for each in timeless[:1]]


def _inspect(
    source: Source, catalogue: Catalogue, options: ReadOptions, table: bool, originals: dict[str, Path]
) -> FileReport:
    if not table:
        try:
            whole, cycles = read_file(source, catalogue, options)
        except TableError:
            pass
        else:
            original = originals.get(whole.digest)
            originals.setdefault(whole.digest, source.path)
            return FileReport(source.path, whole, tuple(cycles), duplicate_of=original)
    return FileReport(source.path, table=read_table_file(source, catalogue, options))
