"""Putting a recording on an even grid of time, without hiding its gaps."""

import math
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from enose.base.errors import EnoseError
from enose.recordings.files import MAX_LINES
from enose.recordings.options import DEFAULTS, ReadOptions
from enose.recordings.recording import FORMAT_KEY, Recording


def find_gaps(recording: Recording, max_gap_s: float | None = None) -> NDArray[np.intp]:
    """The rows that follow a gap."""
    if recording.times_s is None or recording.rate_hz is None:
        return np.empty(0, np.intp)
    usual_s = _periods_to_a_gap(recording) / recording.rate_hz
    return np.flatnonzero(np.diff(recording.times_s) > max(usual_s, max_gap_s or 0) + 1e-6) + 1


def _periods_to_a_gap(recording: Recording) -> float:
    """One missed sample is jitter, except in our own exact files. One lost row can cost two heater cycles."""
    if recording.cycled:
        return 3.5
    return 1.5 if FORMAT_KEY in recording.meta else 2.5


def ask_for_rate(recording: Recording) -> str:
    table = "" if recording.row_labels is None else " or, if each row is one example, add --table"
    rate = (
        "heater cycles a second with --rate" if recording.cycled else f"sample rate in Hz with --rate{table}"
    )
    return f"{recording.name}: has no time column. Give its {rate}."


def resample(recording: Recording, rate_hz: float, options: ReadOptions = DEFAULTS) -> Recording:
    """Rows at `rate_hz` from the first, by linear interpolation. A device samples once, so no averaging."""
    if recording.times_s is None and recording.rate_hz is None:
        if options.rate_hz is None:
            raise EnoseError(ask_for_rate(recording))
        recording = replace(recording, rate_hz=options.rate_hz)
    times = recording.row_times_s()
    # A pause that is shorter than the new period loses nothing.
    refused = find_gaps(recording, max(options.max_gap_s or 0, 1 / rate_hz))
    if len(refused):
        row, longest = refused[0], (times[refused] - times[refused - 1]).max()
        raise EnoseError(
            f"{recording.name}: a gap of {times[row] - times[row - 1]:.3g} s after {times[row - 1]:g} s"
            f"{f', the first of {len(refused)}' if len(refused) > 1 else ''}. Split the file there (--marker "
            f"splits at marker lines), or bridge it with --max-gap {math.ceil(longest * 11) / 10:g}."
        )
    # A blend of two heater cycles is none that the sensor gave, so the nearest one is taken.
    reach_s = 0.5 / rate_hz if recording.cycled else 0
    count = math.floor((times[-1] + reach_s + 1e-6) * rate_hz) + 1
    if count > MAX_LINES:
        raise EnoseError(
            f"{recording.name}: {times[-1]:g} s at {rate_hz:g} Hz is over the limit of {MAX_LINES:,} rows. "
            "Lower --rate, or check --time-unit."
        )
    grid = (np.arange(count) / rate_hz).round(6)
    if np.array_equal(grid, times):
        return replace(recording, times_s=grid, rate_hz=rate_hz)
    before = np.searchsorted(times, grid + reach_s, side="right") - 1
    latest = recording.rows(before)
    if recording.cycled:
        return replace(latest, times_s=grid, rate_hz=rate_hz)
    values = np.column_stack([np.interp(grid, times, column) for column in recording.values.T])
    gaps = find_gaps(recording)
    # A line drawn across a gap that ends at an onset would put gas into the baseline.
    held = np.isin(before + 1, gaps[np.isin(times[gaps], recording.onsets_s)])
    values[held] = latest.values[held]
    return replace(latest, values=values, times_s=grid, rate_hz=rate_hz)
