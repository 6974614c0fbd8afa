"""The C firmware as a project for Arduino or STM32F4, and that project compiled."""

from __future__ import annotations

import tempfile
from dataclasses import dataclass
from functools import lru_cache
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING

from enose.base.errors import EnoseError
from enose.base.programs import find_program, how_to_install, run_program
from enose.board import Board
from enose.board.chip import AvrChip, CChip, Toolchain
from enose.build.c_board import board_header
from enose.build.notes import project_wiring
from enose.model.c_sources import c_sources
from enose_codegen.folder import write_folder
from enose_codegen.render import render

if TYPE_CHECKING:
    from enose.model import Model

# Folders that make and PlatformIO fill inside a project.
SCRATCH = ("build", ".pio")

_SKETCH_LIBRARY = "nose/src/Enose"
_STM32_LIBRARY = "enose"
_STM32_PROGRAM = ("main.c", "startup.c", "loader.c", "firmware.ld")
_RECORDER_CORE = ("enose_flash.h", "enose_flash.c", "enose_bytes.h", "enose_bytes.c", "enose_linkage.h")
_SMALLER = "Train a smaller model with --flash or --window."


@dataclass(frozen=True)
class Firmware:
    """A compiled project. `ram_bytes` is its static data, without the stack.

    `images` holds firmware.hex for an AVR. For an STM32F4 it holds firmware.bin, and the loader.bin,
    main.bin and spare.bin that an upload writes one by one.
    """

    images: dict[str, bytes]
    flash_bytes: int
    ram_bytes: int


def runtime_files(model: Model | None, board: Board) -> dict[str, str]:
    """The portable sources, flat: the device layer, the board's constants and, with a model, the core."""
    sources = firmware_sources("device") | {"enose_board.h": board_header(board, model)}
    if not board.is_cycled:
        del sources["enose_cycle.c"]
    if model is None:
        del sources["enose_classifier.c"], sources["enose_classifier_messages.c"]
        del sources["enose_store.c"], sources["enose_keeper.c"], sources["enose_keeper.h"]
        del sources["enose_round.c"]
        return sources | {name: firmware_sources("core")[name] for name in _RECORDER_CORE}
    del sources["enose_recorder.c"]
    return sources | c_sources(model)


def project_files(model: Model | None, board: Board) -> dict[str, str | bytes]:
    """Every file of the project, by its relative path. With no model it is the recorder."""
    avr = board.mcu if isinstance(board.mcu, AvrChip) else None
    folder = _SKETCH_LIBRARY if avr else _STM32_LIBRARY
    library = runtime_files(model, board) | firmware_sources("ports")

    def fill(template: str, **values: object) -> str:
        return render(template, package="enose.build", board=board, avr=avr, library=folder, **values)

    project = {"README.md": fill("c_readme.md.j2", model=model, wiring=project_wiring(model, board))}
    if avr:
        library |= firmware_sources("ports/avr") | firmware_sources("ports/arduino")
        project |= {
            "Makefile": fill("avr.mk.j2"),
            "platformio.ini": fill("platformio.ini.j2"),
            "main.c": library.pop("main.c"),
            "nose/nose.ino": library.pop("nose.ino"),
        }
    else:
        library |= firmware_sources("ports/stm32f4")
        project |= {name: library.pop(name) for name in _STM32_PROGRAM}
        project["Makefile"] = fill("stm32f4.mk.j2", chip=board.mcu)
    return {**project, **{f"{folder}/{name}": text for name, text in library.items()}}


def compile_firmware(model: Model | None, board: Board) -> Firmware:
    """Build the project with its own Makefile, and refuse firmware that the chip cannot hold."""
    chip = board.mcu
    assert isinstance(chip, CChip)
    firmware = _make(tuple(project_files(model, board).items()), chip.toolchain)
    for memory, needed, room in (
        ("flash", firmware.flash_bytes, chip.flash_bytes),
        ("RAM beside its stack", firmware.ram_bytes, chip.ram_bytes - chip.stack_bytes),
    ):
        if needed > room:
            raise EnoseError(
                f"{board.name}: the firmware does not fit. It needs {needed} bytes of {memory}, and the "
                f"{board.mcu.title} has {room}. {_SMALLER}"
            )
    return firmware


@lru_cache(maxsize=8)
def _make(project: tuple[tuple[str, str | bytes], ...], toolchain: Toolchain) -> Firmware:
    how_to_get = how_to_install(apt=toolchain.apt, brew=toolchain.brew, msys2=toolchain.msys2)
    needed = (f"{toolchain.prefix}gcc", f"{toolchain.prefix}size", "make", *toolchain.helpers)
    _, size, make, *_ = (find_program(name, how_to_get) for name in needed)
    with tempfile.TemporaryDirectory(prefix="enose-") as work:
        folder = Path(work, "project")
        write_folder(folder, "project", project)
        run_program([make, "--silent"], cwd=folder)
        built = folder / "build"
        _, figures = run_program([size, "-B", built / toolchain.elf]).splitlines()
        text, data, bss = map(int, figures.split()[:3])
        images = {path.name: path.read_bytes() for path in built.iterdir() if path.suffix in (".hex", ".bin")}
    return Firmware(images, text + data, data + bss)


def firmware_sources(folder: str) -> dict[str, str]:
    """The files of one folder of the C firmware, by name."""
    entries = (files("enose.firmware") / "c" / folder).iterdir()
    return {
        entry.name: entry.read_text(encoding="utf-8")
        for entry in sorted(entries, key=lambda entry: entry.name)
        if entry.is_file()
    }
