"""`enose inspect`: how the files were read."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from enose.cli.console import err, out, print_json, progress
from enose.cli.reading import Data, reads_data

if TYPE_CHECKING:
    from enose.recordings import FileReport, ReadOptions

app = typer.Typer()
_NOTES_SHOWN = 10


@app.command("inspect")
@reads_data
def inspect(
    data: Data,
    reading: "ReadOptions",
    json: Annotated[bool, typer.Option("--json", help="One object a line, a line for each file.")] = False,
    table: Annotated[bool, typer.Option("--table", help="Each row is one example of features.")] = False,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draw them in a .png, .svg or .pdf.")
    ] = None,
) -> None:
    """Show how files are read: channels, units, rate, labels, onsets, and all that is passed over."""
    from enose.recordings.inspection import inspect_files, obstacles

    reports = inspect_files(data, reading, progress, table=table)
    alike: dict[tuple[bool, tuple[str, ...]], list[FileReport]] = {}
    for report in reports:
        if json and not report.stray:
            print_json(report.summary())
        elif report.channels:
            alike.setdefault((report.table is None, report.channels), []).append(report)
    if alike:
        out.print("\n\n".join("\n".join(_describe(files)) for files in alike.values()))
    if strays := [report.path.name for report in reports if report.stray]:
        err.print(f"note: passed over: {', '.join(strays)}")
    for obstacle in obstacles(reports):
        err.print(f"note: before training: {obstacle}")
    errors = list(dict.fromkeys(report.error for report in reports if report.error))
    for error in errors:
        err.print(f"error: {error}")
    if plot:
        from enose.recordings.plot import plot_files

        err.print(f"note: drew {_count(plot_files(reports, plot), 'file')} in {plot}")
    if errors:
        raise typer.Exit(2)


def _describe(files: Sequence["FileReport"]) -> Iterator[str]:
    """Files with the same channels."""
    from enose.recordings.channels import clipped_channels, dead_channels, listed
    from enose.recordings.stand_ins import code_channels
    from enose.recordings.weather import describe_weather

    channels = files[0].channels
    recordings = [file.recording for file in files if file.recording]
    rows = [len(each.values) for file in files if (each := file.recording or file.table)]
    labels = sum((file.labels() for file in files), Counter[str]())
    facts = {
        "channels" if recordings else "features": f"{len(channels)}: {listed(channels)}",
        "rows": _span(rows) + (" a file" if len(files) > 1 else ""),
        "labels": _tally(labels) or "none found",
        "levels": _levels(files),
    }
    if recordings:
        rates = [each.rate_hz for each in recordings if each.rate_hz]
        onsets = [onset for file in files for onset in file.onsets_s()]
        facts |= {
            "rate": _rates(rates) if rates else "unknown",
            "units": ", ".join(dict.fromkeys(each.units or "not stated" for each in recordings)),
            "onsets": f"{len(onsets)} given, at {_span(onsets)} s" if onsets else "none given",
            "groups": _tally(Counter(each.group for file in files for each in file.cycles if each.group)),
            "heaters": _tally(Counter(name for file in files for name in file.sensors().values() if name)),
            "weather": describe_weather(recordings),
            "dead": listed([channels[column] for column in dead_channels(recordings)]),
            "codes": listed([channels[column] for column in code_channels(recordings)]),
            "clipped": listed([channels[column] for column in clipped_channels(recordings)]),
            "data": "simulated" * any(each.simulated for each in recordings),
        }
    names = [file.path.name for file in files] if len(files) > 1 else [str(files[0].path)]
    more = ", ..." * (len(names) > 3)
    kind = "recording file" if recordings else "feature table"
    yield f"{_count(len(files), kind)}: {', '.join(names[:3])}{more}"
    yield from (f"  {name:<9} {fact}" for name, fact in facts.items() if fact)
    notes: dict[str, list[str]] = {}
    for file in files:
        for note in file.notes:
            notes.setdefault(note, []).append(file.path.name)
    for note, where in list(notes.items())[:_NOTES_SHOWN]:
        prefix = (
            "" if len(where) == len(files) else f"{where[0] if len(where) == 1 else f'{len(where)} files'}: "
        )
        yield f"  note      {prefix}{note}"
    if len(notes) > _NOTES_SHOWN:
        yield f"  note      and {len(notes) - _NOTES_SHOWN} more; --json gives each file's"


def _levels(files: Sequence["FileReport"]) -> str:
    from enose.recordings.channels import listed

    levels: dict[str, set[float]] = {}
    for file in files:
        for gas, some in file.levels().items():
            levels.setdefault(gas, set()).update(some)
    spans = [f"{gas} {_span([*some])} ppm ({_count(len(some), 'level')})" for gas, some in levels.items()]
    return listed(sorted(spans))


def _count(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'s' * (number != 1)}"


def _span(numbers: Sequence[float]) -> str:
    return " to ".join(
        dict.fromkeys(f"{round(number, 3):,}".removesuffix(".0") for number in (min(numbers), max(numbers)))
    )


def _rates(rates_hz: Sequence[float]) -> str:
    in_hz = " to ".join(dict.fromkeys(f"{rate:g}" for rate in (min(rates_hz), max(rates_hz))))
    if max(rates_hz) >= 0.5:
        return f"{in_hz} Hz"
    periods = " to ".join(dict.fromkeys(_period(1 / rate) for rate in (max(rates_hz), min(rates_hz))))
    named = {"1 min": "a minute", "1 h": "an hour", "1 days": "a day"}
    return f"{in_hz} Hz: one {named.get(periods, f'every {periods}')}"


def _period(seconds: float) -> str:
    from enose.recordings.options import SECONDS

    unit = next(unit for unit in ("days", "h", "min", "s") if seconds >= 0.999 * SECONDS[unit])
    return f"{seconds / SECONDS[unit]:.3g} {unit}"


def _tally(counts: Mapping[str, int]) -> str:
    from enose.recordings.channels import listed

    return listed([f"{name} ({count})" for name, count in sorted(counts.items())])
