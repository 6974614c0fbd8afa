"""`enose demo` and `enose simulate`."""

from pathlib import Path
from typing import Annotated

import typer

from enose.cli.console import out, progress
from enose.cli.startup import import_xgboost_alone

app = typer.Typer()


@app.command("demo")
def demo_command(
    output: Annotated[
        Path | None, typer.Option("-o", "--output", metavar="DIR", help="Keep the files here.")
    ] = None,
) -> None:
    """Simulate, train, build firmware, run it, and compare it with Python."""
    import_xgboost_alone()
    from enose.cli.summary import print_comparisons, print_training
    from enose.demo import BOARDS, demo

    result = demo(output, progress)
    print_training(result.model)
    out.print(f"\nBuilt firmware projects for {' and '.join(BOARDS)}. On new simulated recordings:")
    same = print_comparisons(result.comparisons)
    out.print(
        f"Wrote {output}" if output else "Add -o DIR to keep the recordings, model, report and firmware."
    )
    if not same:
        raise typer.Exit(1)


@app.command("simulate")
def simulate_command(
    output: Annotated[Path, typer.Option("-o", "--output", metavar="DIR", help="The folder to write.")],
    board: Annotated[
        str, typer.Option(metavar="B", help="A shipped board's name, or a TOML file.")
    ] = "pico-ads1115",
    seed: Annotated[int, typer.Option(help="The same seed gives the same files.")] = 0,
    levels: Annotated[int, typer.Option(help="Concentrations, up to 200 ppm.")] = 10,
    repeats: Annotated[int | None, typer.Option(help="Of each; 25, or 2 on a board with a valve.")] = None,
) -> None:
    """Write simulated recordings of six gases."""
    from enose.simulator import simulate, write_recordings
    from enose.simulator.experiment import FOLDER_KIND
    from enose_codegen.folder import check_folder

    check_folder(output, FOLDER_KIND)
    recordings = simulate(board, seed, levels=levels, repeats=repeats)
    write_recordings(recordings, output, progress)
    out.print(f"Wrote {len(recordings)} simulated recordings to {output}")
