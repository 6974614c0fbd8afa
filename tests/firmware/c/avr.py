"""Helpers for tests that run the firmware in simavr."""

import re
import subprocess

import numpy as np

from enose.build.c import project_files
from enose.build.intel_hex import hex_to_flash
from enose.emulators.atmega import Atmega
from enose.link.messages import parse_line
from enose_codegen.folder import write_folder
from tests.emulators.export.calls import symbols
from tests.firmware.c.rig import as_line, of, outcomes, parse
from tests.support import ROOT, tool

PAINT = 0xC5
RAM_IN_ELF = 0x800000


def switch_on(board, flash, eeprom=None):
    """A chip with its RAM painted, so that `spare_ram` can tell how deep the stack has been."""
    chip = Atmega(board, flash)
    ram_bytes = board.mcu.ram_bytes
    chip.data[-ram_bytes:] = bytes([PAINT]) * ram_bytes
    if eeprom:
        chip.eeprom[:] = eeprom
    chip.run(0.15)
    return chip


def spare_ram(chip):
    return max(map(len, re.findall(bytes([PAINT]) + b"+", bytes(chip.data))))


def ram_addresses(program):
    """Of a program's variables, by name."""
    return {name: address - RAM_IN_ELF for name, address in symbols(program).items()}


def ask(chip, addresses, variable, data):
    """For a test program that works on `variable` whenever its byte `waiting` is set, and then clears that."""
    chip.data[addresses[variable] : addresses[variable] + len(data)] = data
    chip.data[addresses["waiting"]] = 1
    while chip.data[addresses["waiting"]]:
        chip.run(0.0002)


def talk(chip, text="", seconds=0.0):
    """Send commands, run on until the chip is quiet just after a scan, and return its messages."""
    chip.send(text.encode())
    chip.run(seconds)
    chip.run_to_scan(1)
    chip.run(0.08)
    return parse(chip.receive())


def breathe(chip, rows):
    """From a fresh pipeline."""
    talk(chip, "skip\n")
    chip.send(b"reset\n")
    chip.scan(np.asarray(rows))
    chip.run(0.08)
    return parse(chip.receive())


def exercise(chip, feed, expected):
    """Take every deep path of the firmware, with interrupts arriving throughout. Returns the answer."""
    hello = parse_line(as_line(of("hello", talk(chip, "stream on\ninfo\n"))[-1]))
    messages = breathe(chip, feed.codes)
    assert outcomes(messages, hello) == [expected]
    assert of("sample", messages, "codes") == feed.codes.tolist()
    # The gas stays, so that the lesson closes, and readings are then named by its example.
    amount = " 100" if expected.amounts else ""
    chip.send(f"confirm {expected.best}{amount}\ncounts\n".encode())
    chip.scan(feed.codes[-1] + np.arange(100)[:, None] % 2)
    assert of("count", talk(chip, seconds=1), "total") == [1]
    talk(chip, "forget\nbench\n", 2)
    for row in feed.codes.tolist():
        chip.send(f"feed {' '.join(map(str, row))}\n".encode())
        chip.run(0.02)
    chip.run(0.1)
    assert outcomes(parse(chip.receive()), hello) == [expected]
    return of("answer", messages)[0]


def sketches():
    return re.findall(r"```cpp\n(.*?)```", (ROOT / "docs/arduino.md").read_text(), re.DOTALL)


def arduino_build(folder, model, board, sketch=None):
    """The sketch's flash image. With `sketch`, that is built instead, against the library in libraries/."""
    files = project_files(model, board)
    if sketch:
        files = {name.replace("nose/src/", "libraries/"): text for name, text in files.items()}
        files["nose/nose.ino"] = sketch
    write_folder(folder, "project", files)
    for name in ("out", "libraries"):
        (folder / name).mkdir(exist_ok=True)
    command = [
        *(tool("arduino-builder"), "-compile", "-warnings", "all", "-fqbn", board.mcu.arduino),
        *("-hardware", "/usr/share/arduino/hardware", "-hardware", "/usr/share/arduino-builder"),
        *("-tools", "/usr/bin", "-libraries", folder / "libraries", "-build-path", folder / "out"),
        "-prefs=compiler.cpp.extra_flags=-DDECIMAL_DIG=__DECIMAL_DIG__",
        folder / "nose/nose.ino",
    ]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert not re.findall(r".*Enose/.*warning.*", done.stderr)
    return hex_to_flash((folder / "out/nose.ino.hex").read_bytes())
