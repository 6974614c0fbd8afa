"""From a sheet to a recording for each run that it holds."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from enose.base.arrays import Floats
from enose.base.errors import EnoseError
from enose.base.units import Units
from enose.recordings import clock
from enose.recordings.columns import Columns, find_columns
from enose.recordings.cycles import marked_rows, split_cycles
from enose.recordings.files import Source
from enose.recordings.heater import as_cycles, cycle_times
from enose.recordings.labels import Catalogue, column_labels, find_group, label_from_path, tidy_label
from enose.recordings.levels import stated_levels, with_levels
from enose.recordings.long_form import spread_sensors
from enose.recordings.names import SIGNAL_UNITS, fold
from enose.recordings.options import ReadOptions
from enose.recordings.recording import Recording, digest_of
from enose.recordings.resampling import find_gaps
from enose.recordings.rows import describe_lines, drop_bad_rows, refuse_missing_codes
from enose.recordings.shape import MAX_CHANNELS, refuse_other_shapes
from enose.recordings.sheet import Sheet
from enose.recordings.weather import with_weather


def read_runs(
    source: Source, sheet: Sheet, catalogue: Catalogue, options: ReadOptions
) -> Iterator[tuple[Recording, list[Recording]]]:
    """Each run of a sheet, whole and as its cycles."""
    given = catalogue.facts(source)
    clock.join_parts(sheet)
    spread_sensors(sheet, options)
    columns = find_columns(sheet, options, table=False)
    refuse_other_shapes(sheet, columns, options)
    drop_bad_rows(sheet, columns.sensors, columns.time, options)
    refuse_missing_codes(sheet, columns.sensors, options)
    if columns.time is None:
        yield _read_run(source, sheet, columns, given, None, None, options)
        return
    seconds, started, note = clock.read_seconds(sheet, columns.roles, columns.time, columns.time_unit)
    sheet.notes += [] if sheet.ours else [note]
    runs = clock.find_runs(sheet, seconds)
    for number, rows in enumerate(runs, 1):
        run = sheet if len(runs) == 1 else sheet.part(np.r_[rows], f"{sheet.path}#{number}")
        own_start = started and started + float(seconds[rows.start])
        times = clock.make_increasing(run, seconds[rows])
        yield _read_run(source, run, columns, given, times, own_start, options)


def _read_run(
    source: Source,
    sheet: Sheet,
    columns: Columns,
    given: dict[str, str],
    times: Floats | None,
    started: float | None,
    options: ReadOptions,
) -> tuple[Recording, list[Recording]]:
    own_meta, label = sheet.meta, given.get("label")
    facts = sheet.meta = own_meta | given
    stated_hz = next(iter(_numbers(sheet, "rate_hz")), None)
    rate_hz = (stated_hz or options.rate_hz) if times is None else clock.measure_rate(times)
    if stated_hz and sheet.ours and (rate_hz is None or abs(rate_hz / stated_hz - 1) < 0.01):
        rate_hz = stated_hz
    dated = (clock.find_date(text) for name, text in facts.items() if re.search("start|date", name))
    started = next(filter(None, dated), started) or clock.find_date(source.stem)

    signals, units = _signals(sheet, columns)
    values = np.column_stack(signals)
    channels, onsets_s = columns.names, _numbers(sheet, "onset_s")
    if columns.step is not None:
        first_rows, channels, values = as_cycles(sheet, columns.step, channels, values, times)
        if times is not None:
            onsets_s = tuple(max(onset_s - float(times[first_rows[0]]), 0.0) for onset_s in onsets_s)
            times = (times[first_rows] - times[first_rows[0]]).round(6)
            rate_hz = clock.measure_rate(times)
        elif rate_hz:
            times = cycle_times(sheet.places()[first_rows], rate_hz)
        sheet.keep(first_rows)
    elif times is None and rate_hz and sheet.skipped:
        times = (sheet.places() / rate_hz).round(6)
    if len(channels) > MAX_CHANNELS:
        raise EnoseError(
            f"{sheet.path}: {len(channels)} channels are over the limit of {MAX_CHANNELS}. Choose some with --channels."
        )

    row_labels = None
    if label is None and columns.label is not None:
        row_labels = column_labels(sheet, columns.label, table=False)
        if (row_labels == row_labels[0]).all():
            label, row_labels = row_labels[0], None
    elif label is None:
        label = facts.get("label") or label_from_path(source)

    whole = Recording(
        path=source.path,
        name=sheet.path,
        channels=channels,
        named=columns.named,
        values=values,
        times_s=times,
        rate_hz=rate_hz,
        label=label and tidy_label(label),
        row_labels=row_labels,
        onsets_s=onsets_s,
        group=find_group(source, facts, started, options.group) if columns.group is None else None,
        started=started,
        units=units,
        meta=facts,
        digest=digest_of(signals if columns.step is None else values.T),
        from_steps=columns.step is not None,
    )
    whole = with_levels(whole, stated_levels(source, whole.label, own_meta, given), sheet, columns)
    whole = with_weather(whole, sheet, columns)
    # Rows that were lost or made up come first, since a command shows only a few notes.
    notes = [*_describe_gaps(whole), *describe_lines(sheet), *columns.left_out(sheet), *sheet.notes]
    if not columns.named and not options.channels:
        count = len(columns.sensors)
        notes.append(f"no header: {count} columns are taken as sensors; --channels picks fewer")
    return _with_cycles(replace(whole, notes=tuple(notes)), sheet, columns, options)


def _with_cycles(
    whole: Recording, sheet: Sheet, columns: Columns, options: ReadOptions
) -> tuple[Recording, list[Recording]]:
    onsets = marked_rows(sheet, options.marker) if options.marker else []
    groups = None if columns.group is None else sheet.text(columns.group)
    if groups is not None and len(onsets) < 2:
        if (changed := groups != groups[0]).any():
            raise EnoseError(
                f"{sheet.place(int(changed.argmax()))}: the group changes within a recording. "
                "Split the file there, or give --marker."
            )
        whole = replace(whole, group=groups[0])
    if not onsets:
        return whole, [whole]
    if whole.rate_hz is None:
        raise EnoseError(f"{whole.name}: has no time column, so --marker needs --rate too.")
    times = whole.row_times_s()
    whole = replace(whole, onsets_s=tuple(times[onsets].tolist()))
    cycles = split_cycles(whole, onsets, groups, options) if len(onsets) > 1 else [whole]
    return replace(whole, notes=cycles[0].notes), cycles


def _numbers(sheet: Sheet, name: str) -> tuple[float, ...]:
    """The numbers of a metadata line or manifest cell, which spaces part."""
    words = sheet.meta.get(name, "").replace(", ", " ").split()
    if not all(re.fullmatch(r"\d+([.,]\d*)?(e-?\d\d?)?", word) for word in words):
        raise EnoseError(f"{sheet.path}: {name} is given as {sheet.meta[name]!r}. Give a plain number.")
    return tuple(sorted(float(word.replace(",", ".")) for word in words))


def _signals(sheet: Sheet, columns: Columns) -> tuple[list[Floats], Units | None]:
    """Each sensor's values in counts, volts or ohms, if the file says which."""
    stated = fold(sheet.meta.get("units", sheet.meta.get("unit", "")))
    kinds, scaled = set(), []
    for column in columns.sensors:
        kind, scale = SIGNAL_UNITS.get(sheet.units[column] or stated, (None, 1.0))
        numbers = sheet.numbers[column]
        scaled.append(numbers if scale == 1 else numbers * scale if scale > 1 else numbers / (1 / scale))
        kinds.add(kind)
    return scaled, kinds.pop() if len(kinds) == 1 else None


def _describe_gaps(recording: Recording) -> list[str]:
    if recording.times_s is None or recording.rate_hz is None:
        return []
    steps, gaps = np.diff(recording.times_s), find_gaps(recording)
    missed = int(np.count_nonzero(steps > 1.9 / recording.rate_hz)) - len(gaps)
    notes = []
    if missed > 0 and recording.cycled:
        notes.append("a lost heater cycle is filled by the one before")
    elif missed > 0:
        notes.append(f"{missed} single missed sample{'s' * (missed > 1)}, interpolated")
    if len(gaps):
        row = steps.argmax()
        notes.append(
            f"{len(gaps)} gap{'s' * (len(gaps) > 1)} in time, the longest {steps[row]:.3g} s "
            f"after {recording.times_s[row]:g} s"
        )
    return notes
