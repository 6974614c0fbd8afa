"""Files that hold several recordings: cycles between marker lines, and runs one after another."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

import numpy as np

from enose.base.errors import EnoseError
from enose.recordings.layout import excerpt
from enose.recordings.levels import join_levels, one_level
from enose.recordings.names import key
from enose.recordings.options import ReadOptions
from enose.recordings.recording import AIR, Recording, Texts, stretch_starts
from enose.recordings.resampling import find_gaps
from enose.recordings.sheet import Sheet

_LEAD_S = 5.0


def marked_rows(sheet: Sheet, marker: str) -> list[int]:
    """The first row after each marker line, and each row at which a column of words turns to the marker."""
    pattern = re.compile(rf"(?<![^\W_]){re.escape(marker.strip())}(?![^\W_])", re.IGNORECASE)
    lines = [line for line in sheet.above + sheet.remarks if pattern.search(sheet.lines[line])]
    rows = set(np.searchsorted(sheet.rows, lines).tolist())
    for words in sheet.words.values():
        rows.update(int(row) for row in stretch_starts(words) if pattern.search(words[row]))
    rows.discard(len(sheet.rows))
    if not rows:
        seen = dict.fromkeys(excerpt(sheet.lines[line].strip("#=-* \n")) for line in sheet.remarks[:4])
        advice = f"Give --marker whole words of a line such as {', '.join(seen)}" if seen else "Drop --marker"
        raise EnoseError(f"{sheet.path}: no line before a row holds the words {marker!r}. {advice}.")
    return sorted(rows)


def split_cycles(
    whole: Recording, onsets: list[int], groups: Texts | None, options: ReadOptions
) -> list[Recording]:
    """A recording for each onset: up to 5 s of rows before it, and all until the next cycle or a gap."""
    times = whole.row_times_s()
    gaps = find_gaps(whole, options.max_gap_s)
    # The logger's usual pause at a marker stays, for `resample` to bridge or refuse.
    pauses = np.diff(times, prepend=0)[onsets]
    unusual = np.isin(onsets, gaps) & (pauses > 2 * np.median(pauses))
    stranded = [onset for onset, late in zip(onsets, unusual, strict=True) if late or onset == 0]
    notes = whole.notes
    if stranded:
        numbers = ", ".join(f"#{onsets.index(onset) + 1}" for onset in stranded)
        notes = (f"cycles left out, having no clean air just before their marker: {numbers}", *notes)

    starts: list[int] = []
    for previous, onset in pairwise([0, *onsets]):
        lead = np.searchsorted(times, times[max(onset - 1, 0)] - _LEAD_S)
        # Cycles share no row, so that none is on both sides of a split.
        halfway = (previous + onset) // 2 + 1 if starts else 0
        start = max(int(lead), halfway, int(gaps[gaps < onset].max(initial=0)))
        starts.append(onset if onset in stranded else start)
    cycles, limits = [], [*starts[1:], len(times)]
    for number, (onset, start, limit) in enumerate(zip(onsets, starts, limits, strict=True), 1):
        if onset not in stranded:
            cycle = _cycle(
                whole.rows(slice(start, int(gaps[gaps > onset].min(initial=limit)))), onset - start
            )
            group = whole.group if groups is None else groups[onset]
            cycles.append(replace(cycle, name=f"{whole.name}#{number}", group=group, notes=notes, digest=""))
    return cycles


def _cycle(part: Recording, onset: int) -> Recording:
    """Rows of a longer recording, with times from their first, and the label and level of their onset."""
    if part.row_labels is not None and AIR not in part.row_labels:  # It names each cycle, not its phases.
        part = replace(part, label=part.row_labels[onset], row_labels=None)
    of_label = (levels for gas, levels in part.row_ppm.items() if key(gas) == key(part.label or ""))
    ppm = next((one_level(levels[onset:]) for levels in of_label), part.ppm)
    start_s = float(part.row_times_s()[0])
    times = (part.row_times_s() - start_s).round(6)
    started = part.started and part.started + start_s
    return replace(part, times_s=times, onsets_s=(float(times[onset]),), started=started, ppm=ppm)


def end_to_end(runs: Sequence[Recording], name: str) -> Recording:
    """The runs of one file as one recording, for showing the file whole."""
    first = runs[0]
    lengths_s = [float(run.row_times_s()[-1]) + 1 / (run.rate_hz or 1) for run in runs]
    placed = list(zip(runs, accumulate(lengths_s, initial=0.0), strict=False))
    times = np.concatenate([run.row_times_s() + start_s for run, start_s in placed])
    weathers = [run.weather for run in runs if run.weather is not None]
    notes = dict.fromkeys(note for run in runs for note in run.notes)
    return replace(
        first,
        name=name,
        values=np.concatenate([run.values for run in runs]),
        times_s=None if first.times_s is None else times.round(6),
        row_labels=None,
        weather=np.concatenate(weathers) if len(weathers) == len(runs) else None,
        ppm=first.ppm if all(run.ppm == first.ppm for run in runs) else None,
        row_ppm=join_levels([run.row_ppm for run in runs], [len(run.values) for run in runs]),
        onsets_s=tuple(start_s + onset_s for run, start_s in placed for onset_s in run.onsets_s),
        notes=(f"{len(runs)} recordings: one for each sheet, sensor, or start of the clock", *notes),
        digest="",
    )
