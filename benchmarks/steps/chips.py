"""Run records on each emulated chip, and say what every one of them cost."""

import re
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from benchmarks.steps.lessons import KINDS, Call
from enose.base.programs import run_program
from enose.board import load_board
from enose.build.c import project_files
from enose.build.intel_hex import hex_to_flash
from enose.build.micropython import device_files
from enose.emulators.atmega import Atmega
from enose.model import Model
from enose.model.c_sources import c_sources
from tests.emulators.export.calls import symbols
from tests.emulators.export.cortex import Cortex, compile_for_cortex
from tests.emulators.rp2040.pico import Pico
from tests.firmware.c.avr import ask, ram_addresses

_HERE = Path(__file__).parent
_CYCLES_A_COUNT = 64
_PICO_PATIENCE_S = 3600


def on_avr(model: Model, records: np.ndarray) -> list[Call]:
    """In milliseconds, compiled as the firmware's Makefile does."""
    project = project_files(model, model.board)
    makefile = re.sub(r"(?m)^WARNINGS.*", "", project["Makefile"])
    library = re.search(r"LIBRARY := (.*)", makefile)[1]
    sources = {f"{library}/{name}": text for name, text in c_sources(model).items()}
    with _folder(sources | {"Makefile": makefile, "main.c": (_HERE / "timed.c").read_text()}) as folder:
        run_program(["make", "--silent"], cwd=folder)
        at = ram_addresses(folder / "build/firmware.elf")
        flash = hex_to_flash((folder / "build/firmware.hex").read_bytes())
    calls = []
    with Atmega(model.board, flash) as chip:
        chip.run(0.01)
        for record in records:
            ask(chip, at, "record", record.tobytes())
            counts = int.from_bytes(chip.data[at["counts"] : at["counts"] + 2], "little")
            calls.append(Call(KINDS[chip.data[at["kind"]]], 1000 * counts * _CYCLES_A_COUNT / chip.facts.hz))
    return calls


def on_cortex(model: Model, records: np.ndarray) -> list[Call]:
    """In thousands of a Cortex-M0+'s instructions, at -Os."""
    with _folder(c_sources(model) | {"timed.c": (_HERE / "timed.c").read_text()}) as folder:
        program = compile_for_cortex(folder, "m0plus", "obey")
        chip, record_at = Cortex(program, "m0plus"), symbols(program)["record"]
    calls = []
    for record in records:
        chip.cpu.mem_write(record_at, record.tobytes())
        kind, instructions = chip.call()
        calls.append(Call(KINDS[kind], instructions / 1000))
    return calls


def on_rp2(model: Model, records: np.ndarray) -> list[Call]:
    """In milliseconds, on MicroPython's rp2 port at 125 MHz."""
    files = device_files(model, model.board) | {"records": records.tobytes()}
    files["timed.py"] = (_HERE / "timed.py").read_bytes()
    # The codes come from the records, so any wiring that the emulator has will do.
    with _folder(files) as folder, Pico(load_board("pico-ads1115"), [[]]) as pico:
        pico.run_for(1)
        upload = ["cp", "-r", "enose", "timed.py", "records", ":"]
        run = ["exec", f"import timed; timed.run({records.shape[1] - 1})"]
        mpremote = [sys.executable, "-P", "-m", "mpremote", "connect", pico.port]
        printed = run_program([*mpremote, *upload, "+", *run], cwd=folder, timeout_s=_PICO_PATIENCE_S)
    return [Call(KINDS[int(kind)], int(us) / 1000) for kind, us in re.findall(r"(?m)^(\d) (\d+)", printed)]


@contextmanager
def _folder(files: Mapping[str, str | bytes]) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as work:
        for name, content in files.items():
            path = Path(work, name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        yield Path(work)
