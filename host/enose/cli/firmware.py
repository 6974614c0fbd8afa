"""`enose build`, `enose flash` and `enose boards`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from enose.cli.console import err, out, print_json, progress
from enose.cli.startup import import_xgboost_alone

if TYPE_CHECKING:
    from collections.abc import Iterable

    from enose.model import Model

app = typer.Typer()

ModelOrRecorder = Annotated[
    Path | None, typer.Argument(metavar="MODEL", help="A model folder. With none, a recorder for --board.")
]
BoardOption = Annotated[
    str | None, typer.Option(help="A shipped board or a board file.", show_default="the model's board")
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]


@app.command("build")
def build_command(
    output: Annotated[Path, typer.Option("--output", "-o", help="The folder for the project.")],
    model: ModelOrRecorder = None,
    board: BoardOption = None,
    library: Annotated[
        bool, typer.Option("--library", help="Only the model and the pipeline, for a project of your own.")
    ] = False,
    name: Annotated[
        str | None, typer.Option(help="The prefix of the library's files and calls.", show_default="nose")
    ] = None,
    updatable: Annotated[
        bool, typer.Option("--updatable", help="The library also takes later models, at run time.")
    ] = False,
    most_classes: Annotated[
        int | None,
        typer.Option(help="That a later model may have.", show_default="four more, and at least eight"),
    ] = None,
    as_json: Json = False,
) -> None:
    """Write a complete firmware project, or a library."""
    if library:
        _write_library(model, output, board, name, updatable, most_classes, as_json)
    elif name is not None or updatable or most_classes is not None:
        raise typer.BadParameter("--name, --updatable and --most-classes need --library.")
    else:
        _write_firmware(model, output, board, as_json)


def _write_library(
    model: Path | None,
    output: Path,
    board: str | None,
    name: str | None,
    updatable: bool,
    most_classes: int | None,
    as_json: bool,
) -> None:
    from enose.build.library import DEFAULT_NAME, build_library

    loaded = _load(model)
    if loaded is None:
        raise typer.BadParameter("name the model to make a library of.", param_hint="--library")
    name = DEFAULT_NAME if name is None else name
    built = build_library(loaded, output, name, board=board, updatable=updatable, most_classes=most_classes)
    for note in built.notes:
        err.print(note)
    if as_json:
        print_json(vars(built) | {"folder": str(built.folder), "model_file": str(built.model_file)})
        return
    out.print(f"{built.folder}: model {built.model_hash} as a library. Its README.md says how to add it.")
    out.print(f"Include {built.name}.h. The model takes {built.model_bytes:,} bytes.")
    if built.most_classes:
        out.print(
            f"It takes later models of up to {built.most_classes} classes, as their libraries' .bin files."
        )


def _write_firmware(model: Path | None, output: Path, board: str | None, as_json: bool) -> None:
    from enose.build import build

    built = build(_load(model), output, board)
    for note in built.notes:
        err.print(note)
    if as_json:
        names = {"folder": str(built.folder), "board": built.board.name, "runtime": built.board.runtime}
        print_json(vars(built) | names)
        return
    what = f"model {built.model_hash}" if built.model_hash else "a recorder"
    out.print(f"{built.folder}: {what} for {built.board.name}. Its README.md has the wiring.")
    if built.model_hash:
        out.print(f"The model takes {built.model_bytes:,} bytes, and {built.ram_bytes:,} of working memory.")
    if built.firmware_flash_bytes is not None:
        out.print(
            f"The whole firmware takes {built.firmware_flash_bytes:,} bytes of flash "
            f"and {built.firmware_ram_bytes:,} of static RAM."
        )
    elif built.board.runtime == "c":
        err.print("The project has not been compiled: make, a shell or the cross compiler is not on PATH.")


@app.command("flash")
def flash_command(
    model: ModelOrRecorder = None,
    board: BoardOption = None,
    port: Annotated[
        str | None,
        typer.Option(help="A serial port or pyserial URL.", show_default="the only USB serial port"),
    ] = None,
) -> None:
    """Build the firmware, upload it, check it and start it."""
    from enose.flash import flash

    flashed = flash(_load(model), board, port, progress)
    for note in flashed.notes:
        err.print(note)
    what = f"model {flashed.hello.model}" if flashed.hello.model else "the recorder"
    out.print(f"{flashed.port}: {flashed.hello.board} is running {what}.")


@app.command("boards")
def boards_command(
    board: Annotated[str | None, typer.Argument(metavar="BOARD", help="A shipped board or a file.")] = None,
    toml: Annotated[
        bool, typer.Option("--toml", help="Print the board's file, to start your own from.")
    ] = False,
) -> None:
    """List the shipped boards, or check one board and show its wiring and heater power."""
    from enose.board import load_board, shipped_boards
    from enose.board.concerns import warnings
    from enose.board.files import board_text
    from enose.board.wiring import heater_watts, wiring_notes, wiring_sections

    if board is None:
        if toml:
            raise typer.BadParameter("name the board to print.", param_hint="--toml")
        rows = [(b.name, b.runtime, f"{heater_watts(b):.1f} W", b.description) for b in shipped_boards()]
        _print_table(("Board", "Firmware", "Heaters", "Description"), rows)
        return
    loaded = load_board(board)
    if toml:
        print(board_text(board), end="")
        return
    out.print(f"{loaded.name}: {loaded.description}" if loaded.description else loaded.name)
    for section in wiring_sections(loaded):
        out.print(f"\n{section.title}", style="bold")
        _print_table(section.columns, section.rows)
    out.print()
    for note in wiring_notes(loaded):
        out.print(note, soft_wrap=False)
    for warning in warnings(loaded):
        err.print(warning)


def _load(path: Path | None) -> "Model | None":
    from enose.model import load_model

    if path is None:
        return None
    import_xgboost_alone()
    return load_model(path)


def _print_table(columns: tuple[str, ...], rows: "Iterable[tuple[str, ...]]") -> None:
    from rich import box
    from rich.table import Table

    table = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False)
    for row in rows:
        table.add_row(*row)
    out.print(table, soft_wrap=False)
