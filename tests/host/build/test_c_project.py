"""The C projects, as a user gets them."""

import re
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest

from enose.base.errors import EnoseError
from enose.board import load_board
from enose.board.chips import CHIPS
from enose.build.c import compile_firmware, project_files, runtime_files
from enose.build.intel_hex import hex_to_flash
from enose_codegen.folder import write_folder
from tests.firmware.c.rig import changed, with_everything
from tests.support import STRICT_C, missing, tool


def bare(name):
    """One sensor, with no heater switch and no pins."""
    sensor = load_board(name).model_dump(mode="json")["sensors"][0] | {"heater": None}
    pins = dict.fromkeys(["led", "alarm", "button"]) | {"classes": []}
    return changed(name, sensors=[sensor], heaters=[], pins=pins, rate_hz=0.1, baud=9600, warmup_s=0.0)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "variant"),
    [
        ("uno-mq6", "full"),
        ("uno-mq6", "bare"),
        ("mega-mq8", "shipped"),
        ("stm32f4-tgs8", "full"),
        ("stm32f4-tgs8", "bare"),
    ],
)
def test_make_builds_it_without_a_warning(model_for, tmp_path, name, variant):
    stm32 = name.startswith("stm32")
    tool("arm-none-eabi-gcc" if stm32 else "avr-gcc")
    model = None if variant == "bare" else model_for(name)[0]
    board = bare(name) if variant == "bare" else load_board(name)
    if variant == "full":
        board = with_everything(name, *(("PB1", "PB2") if stm32 else ("D3", "D4")))
    write_folder(tmp_path / "a project", "project", project_files(model, board))
    # The Makefile's own dialect lets an AVR read its flash with fewer instructions.
    flags = [flag for flag in STRICT_C if variant != "shipped" or not flag.startswith("-std")]
    subprocess.run(["make", f"WARNINGS={' '.join(flags)}"], cwd=tmp_path / "a project", check=True)
    built = tmp_path / "a project/build"
    if not stm32:
        subprocess.run(
            ["avr-objcopy", "-I", "ihex", "-O", "binary", "firmware.hex", "flash"], cwd=built, check=True
        )
        assert hex_to_flash((built / "firmware.hex").read_bytes()) == (built / "flash").read_bytes()
    if variant == "shipped":
        assert compile_firmware(model, board).images["firmware.hex"] == (built / "firmware.hex").read_bytes()


def test_the_runtime_needs_no_library_but_string_h(model_for, tmp_path):
    model = model_for("mega-mq8")[0]
    for name, text in runtime_files(model, model.board).items():
        (tmp_path / name).write_text(text)
    command = [
        tool("cc"),
        "-fno-pic",
        "-fno-stack-protector",
        "-nostdlib",
        "-r",
        *tmp_path.glob("*.c"),
        "-o",
        "all.o",
    ]
    subprocess.run(command, cwd=tmp_path, check=True)
    symbols = re.findall(
        r" (\w) (\S+)$", subprocess.check_output(["nm", tmp_path / "all.o"], text=True), re.M
    )
    assert {name for kind, name in symbols if kind == "U"} <= {"memcpy", "memset"}
    assert not [name for kind, name in symbols if kind in "bBdDC"], "state outside the caller's struct"


def test_firmware_too_large_for_the_chip_is_refused(model_for, monkeypatch):
    tool("avr-gcc")
    model = model_for("mega-mq8")[0]
    mega = CHIPS["atmega2560"]
    for smaller, memory in (({"flash_bytes": 8192}, "flash"), ({"ram_bytes": 768}, "RAM")):
        monkeypatch.setitem(CHIPS, "atmega2560", replace(mega, **smaller))
        with pytest.raises(EnoseError, match=f"does not fit. It needs .* bytes of {memory}"):
            compile_firmware(model, model.board)


@pytest.mark.parametrize(("name", "variant"), [("uno-mq6", "standard"), ("mega-mq8", "mega")])
def test_pins_are_where_the_arduino_core_has_them(name, variant):
    path = Path(f"/usr/share/arduino/hardware/arduino/avr/variants/{variant}/pins_arduino.h")
    if not path.exists():
        missing("arduino-core-avr is not installed")
    text = re.sub(r"//.*|/\*.*?\*/", "", path.read_text())
    ports = re.findall(r"P([A-L])", re.search(r"digital_pin_to_port_PGM\[\] = {(.*?)}", text, re.S)[1])
    bits = re.findall(r"\d", re.search(r"digital_pin_to_bit_mask_PGM\[\] = {(.*?)}", text, re.S)[1])
    board = load_board(name)
    found = [board.mcu.port_bits[pin] for pin in board.mcu.pins]
    assert found == list(zip(ports, map(int, bits), strict=True))
