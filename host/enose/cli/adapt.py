"""`enose adapt`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from enose.base.errors import EnoseError
from enose.cli.bench.options import BAUD, TIMEOUT_S, Baud, Port, Timeout
from enose.cli.console import out, progress
from enose.cli.predict import ModelFolder, Trigger
from enose.cli.reading import reads_data
from enose.cli.startup import import_xgboost_alone
from enose.cli.train import Units

if TYPE_CHECKING:
    from enose.bench.teaching import Taught
    from enose.recordings import ReadOptions

app = typer.Typer()


@app.command("adapt")
@reads_data
def adapt_command(
    model: ModelFolder,
    reading: "ReadOptions",
    output: Annotated[Path, typer.Option("-o", "--output", metavar="NEW", help="The folder to write.")],
    examples: Annotated[
        list[Path] | None,
        typer.Argument(help="Labelled files or folders; if left out, what a device was taught."),
    ] = None,
    taught: Annotated[
        Path | None, typer.Option(metavar="FILE", help="What `enose counts -o` saved, in place of a device.")
    ] = None,
    units: Units = None,
    trigger: Trigger = None,
    port: Port = None,
    baud: Baud = BAUD,
    timeout_s: Timeout = TIMEOUT_S,
) -> None:
    """Refit a model to a few examples from aged sensors or another board, without its training data."""
    import_xgboost_alone()
    from enose.adapting import adapt, adapt_to_unit
    from enose.cli.summary import print_adaptation
    from enose.model import load_model
    from enose.model.folder import check_model_folder

    if sum(map(bool, (examples, taught, port))) > 1:
        raise EnoseError("give only one of EXAMPLES, --taught and --port.")
    old = load_model(model)
    old.require_teaching()
    if output.resolve() == model.resolve():
        raise EnoseError(
            f"{output}: is the model that is to be adapted, which would be lost. Choose another -o."
        )
    check_model_folder(output)
    if examples:
        new = adapt(old, examples, reading, progress, units=units, onset_s=trigger)
    else:
        lessons = _lessons(taught, port, timeout_s, baud)
        if lessons.model != old.hash:
            raise EnoseError(
                f"{taught or 'the device'} was taught with model {lessons.model}, and {model} is {old.hash}. "
                "Give the model that it runs."
            )
        new = adapt_to_unit(old, lessons.unit())
    new.save(output)
    print_adaptation(new)
    out.print(f"Wrote {output}")


def _lessons(file: Path | None, port: str | None, timeout_s: float, baud: int) -> "Taught":
    from enose.bench.teaching import load_taught, read_counts
    from enose.link import Link

    if file is not None:
        return load_taught(file)
    with Link(port, timeout_s, baud) as link:
        return read_counts(link)
