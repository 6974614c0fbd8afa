"""The `.bmerawdata` of Bosch's development kit, as a page of plain rows for each of its sensors."""

import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from enose.base.arrays import Floats
from enose.base.errors import EnoseError
from enose.recordings.bosch_labels import row_labels
from enose.recordings.files import Page, Source, read_lines
from enose.recordings.options import ReadOptions
from enose.recordings.recording import Texts
from enose.recordings.writing import format_meta

_MOST_STEPS = 10
# Our name for each of Bosch's columns that a page has.
_COLUMNS = {
    "time_s": "time_s",
    "heater_profile_step_index": "heater_step",
    "resistance_gassensor": "gas",
    "temperature": "temperature",
    "relative_humidity": "humidity",
}


def is_kit_file(path: Path) -> bool:
    return ".bmerawdata" in path.name.lower()


def read_kit(source: Source, options: ReadOptions) -> list[Page]:
    notes: list[str] = []
    document = _document(source.path, options, notes)
    try:
        body = document["rawDataBody"]
        keys = [column["key"] for column in body["dataColumns"]]
        rows = _usable(source.path, pd.DataFrame(body["dataBlock"], columns=keys, dtype=float), notes)
        rows["time_s"] = rows["timestamp_since_poweron"] / 1000
        tags, times_s = rows["label_tag"].to_numpy(), rows["time_s"].to_numpy()
        rows = _labelled(rows, row_labels(source.path, tags, times_s, options.encoding, notes), notes)
        return [
            _page(replace(source, sheet=title), own, document["configBody"], notes)
            for title, own in _runs(rows)
        ]
    except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError):
        raise EnoseError(
            f"{source.path}: lacks a part of Bosch's format, or has a damaged row. It needs heater profiles, "
            "named columns and rows of numbers. Copy it from the kit again."
        ) from None


def _document(path: Path, options: ReadOptions, notes: list[str]) -> Any:
    text = "".join(read_lines(path, options.encoding))
    if not text.strip("\0 \t\n"):
        raise EnoseError(f"{path}: the file is empty. Remove it, or record it again.")
    if (whole := _parsed(text)) is not None:
        return whole
    # A kit that loses power leaves the list of rows open.
    whole_rows = text[: text.rfind("]") + 1]
    mended = _parsed(whole_rows + "]}}") or _parsed(whole_rows + "}}")
    if mended is None or "dataBlock" not in whole_rows:
        raise EnoseError(f"{path}: is damaged, or cut off before its rows. Copy it from the kit again.")
    if not options.skip_bad_rows:
        raise EnoseError(f"{path}: is cut off. Copy it again, or read its whole rows with --skip-bad-rows.")
    notes.append("the file is cut off, and its whole rows are read")
    return mended


def _parsed(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def _usable(path: Path, rows: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    flagged = rows["error_code"] != 0
    if flagged.any():
        notes.append(f"{flagged.sum()} row(s) with an error code are left out")
    rows = rows[~flagged & (rows.get("scanning_enabled", 1) != 0)]
    if rows.empty:
        raise EnoseError(f"{path}: holds no measurements. Remove it, or record it again.")
    return rows.copy()


def _labelled(rows: pd.DataFrame, labels: Texts, notes: list[str]) -> pd.DataFrame:
    """Rows with no label are left out, and part the others into runs."""
    unlabelled = labels == ""
    if unlabelled.all():
        return rows.assign(run=0)
    if unlabelled.any():
        notes.append("rows with no label are left out")
    return pd.DataFrame(rows.assign(label=labels, run=unlabelled.cumsum())[~unlabelled])


def _runs(rows: pd.DataFrame) -> Iterator[tuple[str, pd.DataFrame]]:
    """Each sensor's rows in each run. A label that was set for a moment holds no cycle."""
    for index, own in rows.groupby("sensor_index"):
        runs = [run for _, run in own.groupby("run")]
        runs = [run for run in runs if len(run) >= 2 * _MOST_STEPS - 1] or [max(runs, key=len)]
        for number, run in enumerate(runs, 1):
            yield f"sensor {index:g}" + f", run {number}" * (len(runs) > 1), run


def _page(source: Source, rows: pd.DataFrame, config: Any, notes: list[str]) -> Page:
    first = rows.iloc[0]
    index = int(first["sensor_index"])
    setting = {each["sensorIndex"]: each for each in config["sensorConfigurations"]}[index]
    heater = {each["id"]: each for each in config["heaterProfiles"]}[setting["heaterProfile"]]
    duty = {each["id"]: each for each in config["dutyCycleProfiles"]}[setting["dutyCycleProfile"]]
    steps = [
        (celsius, periods * heater["timeBase"] / 1000)
        for celsius, periods in heater["temperatureTimeVectors"]
    ]
    scans, sleeps = duty["numberScanningCycles"], duty["numberSleepingCycles"]

    times_s = rows["time_s"].to_numpy()
    if sleeps:
        times_s = _without_sleep(times_s, sum(seconds for _, seconds in steps), scans, sleeps)
        notes = [
            *notes,
            f"the sensors sleep for {sleeps} cycles after {scans}; the cycles are spread evenly in time",
        ]
    meta = {
        "units": "ohms",
        "sensor": index,
        "group": f"sensor {first['sensor_id']:.0f}",
        "heater_profile": describe_profile(steps, scans, sleeps),
        "heater_profile_name": f"{heater['id']}/{duty['id']}",
        "heater_steps": len(steps),
        "started": int(first["real_time_clock"]) or None,
    }
    table = rows.assign(time_s=times_s.round(6)).filter([*_COLUMNS, "label"]).rename(columns=_COLUMNS)
    text = format_meta(meta) + table.to_csv(index=False, lineterminator="\n")
    return Page(source, text.splitlines(keepends=True), tuple(notes))


def describe_profile(steps: list[tuple[float, float]], scans: int = 1, sleeps: int = 0) -> str:
    """Equal for equal heating, whatever it is called. Each step is a temperature in °C and its seconds."""
    heating = ", ".join(f"{celsius:g} °C for {seconds:g} s" for celsius, seconds in steps)
    return f"{heating}; {scans} cycles, then {sleeps} asleep" if sleeps else heating


def _without_sleep(times_s: Floats, cycle_s: float, scans: int, sleeps: int) -> Floats:
    """Times as if the scans filled the whole duty cycle, since a model takes its samples at one rate."""
    steps_s, sleep_s, duty_s = (
        np.diff(times_s, prepend=times_s[0]),
        sleeps * cycle_s,
        (scans + sleeps) * cycle_s,
    )
    slept = np.ceil((steps_s - 0.98 * sleep_s) / duty_s).clip(0)
    awake_s = np.where(slept, np.maximum(steps_s - slept * sleep_s, 0.001), steps_s)
    return np.asarray(np.cumsum(awake_s) * duty_s / (duty_s - sleep_s))
