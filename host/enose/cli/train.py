"""`enose train`."""

import inspect
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from enose.cli.console import out, progress
from enose.cli.groups import Command, with_options
from enose.cli.reading import Data, reads_data
from enose.cli.startup import import_xgboost_alone

if TYPE_CHECKING:
    from enose.recordings import ReadOptions
    from enose.training import TrainOptions

app = typer.Typer()

Board = Annotated[str | None, typer.Option(metavar="B", help="A shipped board's name, or a TOML file.")]
Table = Annotated[bool, typer.Option("--table", help="Each row is one example of ready-made features.")]
Flash = Annotated[str | None, typer.Option(metavar="SIZE", help="The most bytes of model, such as 4k.")]
Units = Annotated[str | None, typer.Option(help="Of files that do not say: counts, volts or ohms.")]
Signal = Annotated[str | None, typer.Option(help="What the model reads; ohms by default with a board.")]
Window = Annotated[
    float | None, typer.Option(metavar="SECONDS", help="After the onset; chosen from the data by default.")
]
Trigger = Annotated[str | None, typer.Option(help="auto, given, none, or each recording's onset in seconds.")]
Recipe = Annotated[str, typer.Option(help="auto, boosting-paper or venn-paper.")]
Early = Annotated[bool, typer.Option(help="Answer before the window ends, when sure enough.")]
Watch = Annotated[bool, typer.Option(help="Give a reading each second, as well as answers.")]
Refuse = Annotated[
    float | None,
    typer.Option(metavar="PERCENT", help="Of known gases to call unknown; more catches more strangers."),
]
Seed = Annotated[int, typer.Option(help="The same data and seed give the same bytes.")]


def _train_options(
    *,
    reading: "ReadOptions",
    board: Board = None,
    table: Table = False,
    flash: Flash = None,
    units: Units = None,
    signal: Signal = None,
    window: Window = None,
    trigger: Trigger = None,
    recipe: Recipe = "auto",
    early: Early = True,
    watch: Watch = True,
    refuse: Refuse = None,
    seed: Seed = 0,
) -> "TrainOptions":
    import_xgboost_alone()
    from enose.training import TrainOptions
    from enose.training.options import parse_size

    return TrainOptions(
        board=board,
        table=table,
        recipe=recipe,
        flash_bytes=None if flash is None else parse_size(flash),
        units=units,
        signal=signal,
        window_s=window,
        trigger=trigger,
        early=early,
        watch=watch,
        refused_share=None if refuse is None else refuse / 100,
        seed=seed,
        reading=reading,
    )


def trains(command: Command) -> Command:
    """Give `command` the training and reading options; it receives them as `training`."""
    options = list(inspect.signature(_train_options).parameters.values())
    return reads_data(with_options(command, "training", options, _train_options))


@app.command("train")
@trains
def train_command(
    data: Data,
    training: "TrainOptions",
    output: Annotated[Path, typer.Option("-o", "--output", metavar="MODEL", help="The folder to write.")],
) -> None:
    """Train a model, and measure it on data that it has not seen."""
    from enose.cli.summary import print_training
    from enose.model.folder import check_model_folder
    from enose.report import REPORT, train_with_report

    check_model_folder(output)
    model, report = train_with_report(data, training, progress)
    model.save(output, {REPORT: report})
    print_training(model)
    out.print(f"Wrote {output}; its report is {output / REPORT}")
