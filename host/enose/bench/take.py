"""The file of one recording, written as its samples arrive."""

import math
import re
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from itertools import count
from pathlib import Path

from enose.base.air import HUNDREDTHS
from enose.base.errors import EnoseError
from enose.bench.dose import Dose
from enose.link import Hello, Sample
from enose.link.messages import SAMPLE_COUNTER_WRAP
from enose.recordings import format_header, format_row
from enose.recordings.files import Source
from enose.recordings.levels import stated_levels
from enose.recordings.recording import WEATHER_COLUMNS

# Until the gas arrives a file is no example of its label, so it has a name that `train` passes over.
UNFINISHED = ".csv.part"


class WriteError(EnoseError):
    """A recording could not be written. `unsaved` is its whole text, if no other place took it either."""

    def __init__(self, message: str, unsaved: str | None = None) -> None:
        super().__init__(message)
        self.unsaved = unsaved


class Take:
    """One exposure. Each sample is on disk when `add` returns, and no existing file is ever written to."""

    def __init__(self, folder: Path, dose: Dose, hello: Hello, baseline: Sequence[Sample]) -> None:
        self.label = dose.label
        self.dropped = 0
        self._folder, self._hello = folder, hello
        started = datetime.now(UTC) - timedelta(seconds=(len(baseline) - 1) / hello.rate_hz)
        self._meta: dict[str, object] = {
            "board": hello.board,
            "units": "counts",
            "rate_hz": hello.rate_hz,
            "started": started.isoformat(timespec="milliseconds"),
            "label": dose.label,
            "ppm": dose.level or None,
        }
        self._first_n = baseline[0].n
        self._periods = -1
        self._lines = [self._line(sample) for sample in baseline]
        self.path = self._create(UNFINISHED)

    @property
    def rows(self) -> int:
        return len(self._lines)

    def add(self, sample: Sample) -> None:
        self._lines.append(self._line(sample))
        size = self.path.stat().st_size if self.path.exists() else 0
        try:
            with self.path.open("r+b") as file:
                file.seek(size)
                file.write(self._lines[-1].encode())
        except OSError as error:
            # Half a row would read as a wrong code.
            with suppress(OSError), self.path.open("r+b") as file:
                file.truncate(size)
            raise self._rescue(self.path, error) from None

    def exposed(self, onset_n: int | None = None) -> None:
        """The gas has arrived, at sample `onset_n` if a valve says so: the file now counts as a recording."""
        if onset_n is not None:
            periods = (onset_n - self._first_n) % SAMPLE_COUNTER_WRAP
            self._meta["onset_s"] = round(periods / self._hello.rate_hz, 6)
        self._move(".csv")

    def set_aside(self) -> None:
        """Keep the samples, but not as a recording."""
        if not self.path.name.endswith(UNFINISHED):
            self._move(UNFINISHED)

    def _move(self, suffix: str) -> None:
        old, self.path = self.path, self._create(suffix)
        old.unlink(missing_ok=True)

    def _line(self, sample: Sample) -> str:
        periods = (sample.n - self._first_n) % SAMPLE_COUNTER_WRAP
        self.dropped += (periods - self._periods - 1) % SAMPLE_COUNTER_WRAP
        self._periods = periods
        weather = (
            [each / HUNDREDTHS for each in sample.weather or (math.nan, math.nan)]
            if self._hello.weather
            else []
        )
        return format_row(periods / self._hello.rate_hz, [*sample.codes, *weather])

    def _text(self) -> str:
        columns = [*self._hello.sensors, *(WEATHER_COLUMNS if self._hello.weather else ())]
        return format_header(self._meta, columns) + "".join(self._lines)

    def _create(self, suffix: str) -> Path:
        for number in count(1):
            path = self._folder / f"{_file_stem(self.label)}_{number:03d}{suffix}"
            try:
                _write_new(path, self._text())
            except FileExistsError:
                continue
            except OSError as error:
                raise self._rescue(path, error) from None
            break
        return path

    def _rescue(self, path: Path, error: OSError) -> WriteError:
        problem = f"{path}: cannot be written ({error.strerror})."
        try:
            copy = Path(tempfile.mkdtemp(prefix="enose-"), path.name)
            _write_new(copy, self._text())
        except OSError:
            return WriteError(
                f"{problem} Nor can the temporary folder. Make room, and record again.", self._text()
            )
        return WriteError(
            f"{problem} All {self.rows} samples are saved in {copy}. Make room, and move it back."
        )


def check_file_name(dose: Dose) -> None:
    """The reader also finds a level in a file's name, and refuses one that disagrees with the header."""
    source = Source(Path(f"{_file_stem(dose.label)}_001.csv"), Path())
    if dose.ppm is not None and any(
        each.ppm != dose.ppm for each in stated_levels(source, dose.label, {}, {})
    ):
        raise EnoseError(
            f"The label {dose.label!r} names another level than --ppm {dose.level}. Give the gas alone as the label."
        )


def _file_stem(name: str) -> str:
    """A user's text as a file name that is safe on every system."""
    return re.sub(r"[^\w+-]+", "-", name).strip("-")[:48] or "unnamed"


def _write_new(path: Path, text: str) -> None:
    file = path.open("xb")
    try:
        with file:
            file.write(text.encode())
    except OSError:
        path.unlink()
        raise
