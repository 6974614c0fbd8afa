"""Our own recording files: `# key: value` lines, a header, then rows that can be appended one by one."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime

import numpy as np

from enose.base.errors import EnoseError
from enose.recordings.levels import states_level
from enose.recordings.recording import FORMAT_KEY, FORMAT_VERSION, WEATHER_COLUMNS, Recording


def format_header(meta: Mapping[str, object], channels: Sequence[str]) -> str:
    """The lines above the rows. Entries of None are left out; a last channel `label` labels each row."""
    return format_meta(meta) + _csv_line(["time_s", *map(_on_one_line, channels)])


def format_meta(meta: Mapping[str, object]) -> str:
    entries = {FORMAT_KEY: FORMAT_VERSION, **meta}
    return "".join(
        _on_one_line(f"# {name}: {value}") + "\n" for name, value in entries.items() if value is not None
    )


def _on_one_line(text: str) -> str:
    if "\n" in text or "\r" in text:
        raise EnoseError(f"{text!r}: a recording cannot hold a line break in a label or name. Remove it.")
    return text


def format_row(time_s: float, values: Iterable[float], label: str | None = None) -> str:
    """One row, whose values read back exactly. Time is kept to the microsecond."""
    numbers = ",".join(map(_number, (round(time_s, 6), *values)))
    return f"{numbers}\n" if label is None else f"{numbers},{_csv_line([label])}"


def format_recording(recording: Recording) -> str:
    """A whole file, which `read_recordings` reads back as this recording."""
    if recording.times_s is None and recording.rate_hz is None:
        raise EnoseError(f"{recording.name}: has neither times nor a rate. Give it one.")
    times, started = recording.row_times_s(), recording.started
    meta = {
        **{
            name: value
            for name, value in recording.meta.items()
            if name != FORMAT_KEY and not states_level(name, value)
        },
        "units": recording.units,
        "rate_hz": recording.rate_hz,
        "started": None if started is None else datetime.fromtimestamp(started, UTC).isoformat(),
        "label": recording.label,
        "ppm": None if recording.ppm is None else _number(recording.ppm),
        "group": recording.group,
        "onset_s": " ".join(str(round(float(onset), 6)) for onset in recording.onsets_s) or None,
    }
    labelled = recording.row_labels is not None
    labels = [None] * len(times) if recording.row_labels is None else recording.row_labels.tolist()
    gases = [f"{gas}_ppm" for gas in recording.row_ppm]
    weather = (
        {} if recording.weather is None else dict(zip(WEATHER_COLUMNS, recording.weather.T, strict=True))
    )
    values = np.column_stack([recording.values, *weather.values(), *recording.row_ppm.values()])
    header = format_header(meta, [*recording.channels, *weather, *gases, *["label"] * labelled])
    return header + "".join(map(format_row, times.tolist(), values.tolist(), labels))


def _number(value: float) -> str:
    return repr(float(value)).removesuffix(".0")


def _csv_line(cells: Sequence[str]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerow(cells)
    return text.getvalue()
