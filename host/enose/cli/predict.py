"""`enose predict` and `enose verify`."""

from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from enose.base.errors import DamagedModelError, EnoseError
from enose.cli.console import err, out, print_json, progress
from enose.cli.reading import Data, reads_data
from enose.cli.startup import import_xgboost_alone
from enose.cli.train import Units

if TYPE_CHECKING:
    from enose.model.answer import Answer, Reading
    from enose.recordings import ReadOptions

app = typer.Typer()

ModelFolder = Annotated[Path, typer.Argument(metavar="MODEL", help="The folder that train wrote.")]
Trigger = Annotated[
    float | None, typer.Option(metavar="SECONDS", min=0, help="Give each recording this onset.")
]
Zero = Annotated[bool, typer.Option("--zero", help="Take the start of each recording as clean air.")]
_TARGETS = "host, c, micropython or emulator."


@app.command("predict")
@reads_data
def predict_command(
    model: ModelFolder,
    data: Data,
    reading: "ReadOptions",
    on: Annotated[str, typer.Option(metavar="TARGET", help=_TARGETS)] = "host",
    as_json: Annotated[bool, typer.Option("--json", help="One JSON object a line.")] = False,
    units: Units = None,
    trigger: Trigger = None,
    readings: Annotated[
        bool, typer.Option("--readings", help="What the air holds, second by second.")
    ] = False,
    zero: Zero = False,
    teach: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="EXAMPLES", help="First teach the target these labelled files. Repeat for several."
        ),
    ] = None,
) -> None:
    """Name the gas in each recording, or the class of each row."""
    import_xgboost_alone()
    from enose.model import load_model
    from enose.prediction import predict, predict_readings

    loaded = load_model(model)
    if loaded.training.simulated:
        err.print("note: the model was trained on simulated data.")
    if loaded.first_format == 1 and loaded.window.reads != "table" and not readings:
        err.print(f"note: the model gives no readings: {loaded.why_no_readings}")
    if readings:
        _print_readings(
            predict_readings(loaded, data, on, reading, progress, units=units, zero=zero, teach=teach),
            as_json,
        )
        return
    answers = predict(
        loaded, data, on, reading, progress, units=units, onset_s=trigger, zero=zero, teach=teach
    )
    for answer in answers:
        if as_json:
            print_json(vars(answer))
        else:
            out.print(f"{answer.file}: {_in_words(answer)}")


@app.command("verify")
@reads_data
def verify_command(
    model: ModelFolder,
    reading: "ReadOptions",
    data: Annotated[
        list[Path] | None, typer.Argument(help="Recordings; made-up streams if left out.")
    ] = None,
    on: Annotated[
        list[str] | None, typer.Option(metavar="TARGET", help=f"{_TARGETS} Repeat for several.")
    ] = None,
    units: Units = None,
    trigger: Trigger = None,
    zero: Zero = False,
) -> None:
    """Compare C and MicroPython with Python, bit for bit. The exit status is 1 at any difference."""
    import_xgboost_alone()
    from enose.cli.summary import print_comparisons
    from enose.model import load_model
    from enose.prediction import read_feeds, verify

    try:
        loaded = load_model(model)
    except DamagedModelError as error:
        err.print(f"error: {error}")
        raise typer.Exit(1) from None
    feeds = (
        read_feeds(loaded, data, reading, progress, units=units, onset_s=trigger, zero=zero) if data else None
    )
    comparisons = verify(loaded, feeds, [target for each in on or () for target in each.split(",")], progress)
    if not print_comparisons(comparisons):
        raise typer.Exit(1)
    if all(each.skipped for each in comparisons):
        raise EnoseError("no target could be tried, so nothing was verified.")
    if not any(each.outcomes for each in comparisons):
        raise EnoseError(
            "the input gave no answer on any target, so nothing was verified. Give recordings of gas."
        )


def _in_words(answer: "Answer") -> str:
    if answer.fault:
        return f"fault: {answer.channel} is {answer.fault}"
    if answer.label is None:
        return "no answer (no onset, or too little after it)"
    label = answer.label if answer.label == answer.best else f"{answer.label}, nearest {answer.best}"
    named = (
        f"{label} [{answer.lower:.3f}, {answer.upper:.3f}]"
        + _amounts_in_words(answer)
        + ", stale" * answer.stale
    )
    if answer.onset_s is None:
        return named
    if answer.slow:
        return f"{named}, read at {answer.onset_s:g} s"
    return f"{named}, {answer.answered_s:g} s after the onset at {answer.onset_s:g} s"


def _print_readings(readings: "list[Reading]", as_json: bool) -> None:
    """In words, one line stands for each run of readings that say the same, with the amounts of its last."""
    if as_json:
        for reading in readings:
            print_json(vars(reading))
        return
    for (file, said), same in groupby(readings, lambda reading: (reading.file, _reading_in_words(reading))):
        run = list(same)
        out.print(f"{file}: {run[0].t_s:g} to {run[-1].t_s:g} s: {said}{_amounts_in_words(run[-1])}")


def _reading_in_words(reading: "Reading") -> str:
    said = [reading.label, reading.fault and f"fault: {reading.fault}"]
    label = ", ".join(filter(None, said)) or "warming"
    return label + ", alarm" * reading.alarm + ", stale" * reading.stale


def _amounts_in_words(said: "Answer | Reading") -> str:
    words = ""
    for gas, (low, high) in (said.ppm_range or {}).items():
        name = "" if gas == said.label else f"{gas} "
        within = f"{low:g} or more" if high is None else f"{low:g} to {high:g}"
        words += f", {name}{(said.ppm or {})[gas]:g} ppm ({within})"
    return words
