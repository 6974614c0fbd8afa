"""Write a model and the pipeline alone, as a library for a project that has its own sampling and storage."""

from dataclasses import dataclass
from pathlib import Path

from enose.base.errors import EnoseError
from enose.board import Board
from enose.build.library import c, micropython
from enose.build.library.limits import Room, room_for
from enose.build.library.model_file import model_file
from enose.build.library.rows import Rows
from enose.model import Model
from enose_codegen.exporter import check_name
from enose_codegen.folder import write_folder
from enose_codegen.render import render

__all__ = ["DEFAULT_NAME", "Library", "build_library"]

DEFAULT_NAME = "nose"
_KIND = "library"
# The folder that README.md tells CMake to fill.
_SCRATCH = ("build",)
# Targets of CMake, of its generators, of Zephyr or of the library itself, and types of C.
_TAKEN = "all app clean clock example help install kernel package size test zephyr"


@dataclass(frozen=True)
class Library:
    """`model_file` is what MicroPython opens, and what an updatable library is sent.

    `most_classes` is None unless this one is updatable. `notes` are for the user.
    """

    folder: Path
    name: str
    model_hash: str
    model_bytes: int
    model_file: Path
    most_classes: int | None
    notes: tuple[str, ...]


def build_library(
    model: Model,
    folder: str | Path,
    name: str = DEFAULT_NAME,
    *,
    board: str | Path | Board | None = None,
    updatable: bool = False,
    most_classes: int | None = None,
) -> Library:
    """Write the library into `folder`, whole or not at all. `board` defaults to the model's own, if it has one."""
    folder = Path(folder)
    check_name(name, "c")
    if name.lower() in _TAKEN.split():
        raise EnoseError(f"--name {name} is taken by C or by a build system. Try {name}_model.")
    if most_classes is not None and not updatable:
        raise EnoseError("--most-classes is the room for later models, so it needs --updatable.")
    if board is not None:
        model = model.on_board(board)
    room = room_for(model, most_classes) if updatable else None
    files: dict[str, str | bytes] = {
        "README.md": _readme(model, name, room),
        f"{name}.bin": model_file(model),
        **c.library_files(model, name, room),
        **micropython.library_files(),
    }
    write_folder(folder, _KIND, files, _SCRATCH)
    return Library(
        folder=folder,
        name=name,
        model_hash=model.hash,
        model_bytes=len(model.image.data),
        model_file=folder / f"{name}.bin",
        most_classes=room.classes if room else None,
        notes=_notes(model, name),
    )


def _readme(model: Model, name: str, room: Room | None) -> str:
    values = {"model": model, "name": name, "rows": Rows(model), "room": room}
    return render("library/README.md.j2", package="enose.build", **values)


def _notes(model: Model, name: str) -> tuple[str, ...]:
    rows = Rows(model)
    notes = [f"A row is {rows.in_words}."]
    if rows.onsets_are_given:
        notes.append(f"The model's onsets are given: call {name}_trigger() as the gas arrives.")
    if model.uses_weather:
        notes.append(f"The model needs temperature and humidity: call {name}_weather() about once a second.")
    if model.watch is None and model.window.reads == "recordings":
        notes.append(f"The model gives no readings: {model.why_no_readings}")
    return tuple(notes)
