"""`enose export`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from enose.cli.console import err, out, print_json
from enose.cli.startup import import_xgboost_alone

app = typer.Typer()


class Language(StrEnum):
    c = "c"
    micropython = "micropython"


class Input(StrEnum):
    float = "float"
    int16 = "int16"


class Goal(StrEnum):
    size = "size"
    speed = "speed"


@app.command("export")
def export_command(
    booster: Annotated[Path, typer.Argument(help="An XGBoost model, saved as JSON or UBJ.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The folder to write into.")],
    name: Annotated[str, typer.Option(help="Names the files, NAME_predict and NAME_classify.")] = "model",
    lang: Annotated[Language, typer.Option(help="The language to write.")] = Language.c,
    input_type: Annotated[Input, typer.Option("--input", help="The type of the features.")] = Input.float,
    snap: Annotated[
        bool, typer.Option("--snap", help="Round the leaves to fixed point, and write that booster too.")
    ] = False,
    optimize: Annotated[Goal, typer.Option(help="Tables for size, or branches for speed.")] = Goal.size,
    max_change: Annotated[float | None, typer.Option(help="The most that --snap may move a margin.")] = None,
    all_rounds: Annotated[
        bool, typer.Option("--all-rounds", help="Keep the rounds after an early stop's best iteration.")
    ] = False,
    missing: Annotated[
        float | None, typer.Option(metavar="X", help="The value that training took as missing; 0 if sparse.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the summary as JSON.")] = False,
) -> None:
    """Compile any XGBoost model to C or MicroPython that gives the same bits."""
    import_xgboost_alone()
    from enose_codegen import export

    result = export(
        booster,
        output,
        name=name,
        lang=lang.value,
        input=input_type.value,
        snap=snap,
        optimize=optimize.value,
        max_change=max_change,
        all_rounds=all_rounds,
        missing=missing,
    )
    for note in result.notes:
        err.print(f"note: {note}")
    forest, snapped = result.forest, result.snapped
    if as_json:
        print_json(
            {
                "files": [str(output / file) for file in result.files],
                "task": forest.task,
                "inputs": forest.inputs,
                "outputs": forest.outputs,
                "rounds": forest.rounds,
                "labels": list(forest.labels) or None,
                "missing": forest.missing,
                "table_bytes": result.table_bytes,
                "shift": snapped.shift if snapped else None,
                "max_margin_change": snapped.max_margin_change if snapped else 0.0,
            }
        )
        return
    out.print(
        f"{booster}: {forest.task}; rounds {forest.rounds}, outputs {forest.outputs}, "
        f"features {forest.inputs} ({len(forest.features)} used)"
    )
    if forest.labels:
        out.print(f"Classes, in order: {', '.join(map(str, forest.labels))}")
    if forest.missing is not None:
        out.print(f"A feature of {forest.missing:g} counts as missing")
    if snapped:
        # A bound must not be rounded down for printing.
        bound = snapped.max_margin_change * 1.0005
        out.print(f"Snapped with a shift of {snapped.shift}: no margin moves by more than {bound:.4g}")
    tables = "" if result.table_bytes is None else f" ({result.table_bytes} bytes of tables)"
    out.print(f"Wrote {', '.join(result.files)} to {output}{tables}")
