"""The sketch, built by arduino-builder on the Arduino core and run in simavr."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from enose.board import load_board
from enose.board.chips import CHIPS
from enose.emulators.simavr import flash_image
from enose.model import load_model
from enose.simulator import Scene, play
from enose.training import TrainOptions, fit_recordings
from enose.training.views import Views
from tests.firmware.c.avr import arduino_build, breathe, exercise, sketches, spare_ram, switch_on, talk
from tests.firmware.c.rig import answered_feed, changed, clean_air, of, with_everything
from tests.released.format_1 import FORMAT_1
from tests.support import missing, programs

pytestmark = pytest.mark.slow
ADMUX, UCSR0A, UBRR0L = 0x7C, 0xC0, 0xC4


def test_the_megas_sketch(mega, tmp_path):
    model, feed, expected = mega
    with switch_on(model.board, arduino_build(tmp_path, model, model.board)) as chip:
        exercise(chip, feed, expected)


def as_adapted(lane):
    """That takes a little more code."""
    space = lane.classifier.space.model_copy(update={"adapted": True})
    return lane._replace(classifier=lane.classifier.model_copy(update={"space": space}))


@pytest.mark.parametrize("watch", [True, False])
def test_the_unos_sketch_leaves_room_for_the_largest_model_that_build_accepts(
    model_for, tmp_path, monkeypatch, watch
):
    _, recordings = model_for("uno-mq6")
    # Projections of summary features take the most code.
    families = Views.families
    monkeypatch.setattr(Views, "families", lambda *given, **named: families(*given, **named)[-1:])
    model = fit_recordings(recordings, TrainOptions(watch=watch, flash_bytes=3400 if watch else None))
    assert model.window.features.kind == "summary" and bool(model.watch) == watch
    assert model.decimals is not None
    model = model.with_lanes([as_adapted(lane) for lane in model.lanes])
    board = with_everything("uno-mq6", "D3", "D4", alarm_ppm={"CO": 120})
    if watch:  # training gives a board with a valve sequence no readings
        board = board.model_copy(update={"sequence": None})
    flash = arduino_build(tmp_path, replace(model, board=board), board)
    with switch_on(board, flash) as chip:
        exercise(chip, *answered_feed(model, recordings))
        assert spare_ram(chip) - (board.model_ram_bytes - model.image.ram_bytes) >= 256
    assert len(flash) - len(model.image.data) + model.flash_on(board) <= board.mcu.flash_bytes


@pytest.mark.parametrize("sketch", programs("arduino.md", "cpp", having="printLabel"))
def test_the_example_of_the_docs_with_the_library_installed(sketch, mega, tmp_path):
    model, feed, expected = mega
    board = changed("mega-mq8", warmup_s=3.0)
    with switch_on(board, arduino_build(tmp_path, model, board, sketch)) as chip:
        chip.scan(np.tile(clean_air(feed), (3, 1)))
        chip.scan(feed.codes)
        chip.run(1)
        label, lower = chip.receive().decode().split()
    assert label == model.classes[expected.best]
    assert 0 < float(lower) <= 1


def test_the_example_that_watches_the_air_and_zeroes(mega, tmp_path):
    model, _, _ = mega
    (sketch,) = (block for block in sketches() if "printReading" in block)
    board = changed("mega-mq8", warmup_s=3.0)
    gas = model.feed(play(Scene(12, {"CO": [(0, 150)]}), board)).codes
    with switch_on(board, arduino_build(tmp_path, model, board, sketch)) as chip:
        chip.send(b"z")
        chip.scan(gas)
        assert chip.pin(board.pins.alarm)
        chip.scan(np.zeros_like(gas[:20]))
        chip.scan(gas)
        chip.send(b"z")
        chip.scan(gas)
        lines = chip.receive().decode().splitlines()
        assert not chip.pin(board.pins.alarm)
    said = [re.sub(r" [01]\.\d\d", "", line) for line in lines]
    assert said[0] == "cannot zero now" and said[-1] == "air"
    assert said[said.index("CO ALARM") :][:3] == ["CO ALARM", "none ALARM", "CO ALARM"]
    lower, upper = map(float, lines[-1].split()[1:])
    assert 0.5 < lower <= upper <= 1


def test_the_example_that_teaches_and_prints_amounts(mega, tmp_path):
    model, feed, expected = mega
    (sketch,) = (block for block in sketches() if "unteach" in block)
    board, label = changed("mega-mq8", warmup_s=3.0), model.classes[expected.best]
    stays = feed.codes[-1] + np.arange(150)[:, None] % 2
    with switch_on(board, arduino_build(tmp_path, model, board, sketch.replace("CO", label))) as chip:
        chip.send(b"tu")
        chip.scan(np.tile(clean_air(feed), (3, 1)))
        chip.scan(np.concatenate([feed.codes, stays[:10]]))
        chip.send(b"t")
        chip.scan(stays)
        stored = bytes(chip.eeprom)
        chip.send(b"u")
        chip.scan(stays[:30])
        assert bytes(chip.eeprom) != stored
        chip.send(b"u")
        chip.scan(stays[:5])
        first, second, answer, *rest = chip.receive().decode().splitlines()
    assert [first, second, *rest] == ["cannot", "cannot", "done", "done", "cannot"]
    name, value, low, high = re.fullmatch(r"(\S+) (\S+) ppm, (\S+) to (\S+)", answer).groups()
    assert name == label and float(low) < float(value) < float(high)
    assert float(value) * 10**model.decimals == pytest.approx(expected.amounts[0].value, rel=0.1)


def test_a_sketch_that_uses_readings_builds_for_a_model_with_none(tmp_path):
    model = load_model(FORMAT_1 / "models/counts")
    sketch = """#include <Enose.h>
Enose nose;
void setup() { Serial.begin(115200); nose.begin(); nose.printReading(Serial);
               Serial.print(nose.readingUpper() - nose.readingLower() + nose.stale() + nose.alarm() + nose.zero()
                            + nose.teach(0) + nose.teach(0, 50) + nose.unteach() + nose.learning()
                            + nose.gases() + nose.readingGases() + nose.amount().low + nose.readingAmount().low); }
void loop() { nose.poll(); }
"""
    flash = arduino_build(tmp_path, model, model.board, sketch)
    with switch_on(model.board, flash) as chip:
        assert chip.receive() == b"none2.00"
    assert b'{"type":"' not in flash, "a sketch that gives the library no port has no code to send lines"


def test_a_sketchs_own_analog_read_does_not_join_the_supply_to_a_driven_aref(tmp_path):
    sketch = "#include <Enose.h>\nvoid setup() { analogRead(A5); }\nvoid loop() {}\n"
    board = changed("uno-mq6", adc={"full_scale_volts": 3.3})
    with switch_on(board, arduino_build(tmp_path, None, board, sketch)) as chip:
        assert chip.data[ADMUX] == 5, "channel 5, and both reference bits clear"


def test_57600_baud_is_the_rate_that_the_arduino_core_gives(tmp_path):
    board, cycles_a_bit = changed("uno-mq6", baud=57600), []
    for flash in (flash_image(None, board), arduino_build(tmp_path, None, board)):
        with switch_on(board, flash) as chip:
            is_doubled = chip.data[UCSR0A] & 2
            cycles_a_bit.append((chip.data[UBRR0L] + 1) * (8 if is_doubled else 16))
    assert cycles_a_bit == [272, 272]


def test_a_nano_reads_its_two_extra_inputs(tmp_path):
    sensors = load_board("uno-mq6").model_dump()["sensors"]
    sensors[0]["input"], sensors[1]["input"] = "A7", "A6"
    board, rows = changed("uno-mq6", chip="nano", sensors=sensors), np.arange(30).reshape(5, 6) * 31
    for flash in (flash_image(None, board), arduino_build(tmp_path, None, board)):
        with switch_on(board, flash) as chip:
            talk(chip, "stream on\n")
            assert of("sample", breathe(chip, rows), "codes") == rows.tolist()


@pytest.mark.parametrize("name", ["atmega328p", "nano", "atmega2560"])
def test_each_arduinos_record_agrees_with_the_cores_own_list(name):
    path, chip = Path("/usr/share/arduino/hardware/arduino/avr/boards.txt"), CHIPS[name]
    if not path.exists():
        missing("arduino-core-avr is not installed")
    board, _, cpu = chip.arduino.removeprefix("arduino:avr:").partition(":cpu=")
    listed = dict(re.findall(rf"^{board}\.(?:menu\.cpu\.{cpu}\.)?([\w.]+)=(.*)", path.read_text(), re.M))
    ours = {
        "upload.maximum_size": chip.flash_bytes,
        "upload.maximum_data_size": chip.ram_bytes,
        "upload.protocol": chip.boot_loader.protocol,
        "upload.speed": chip.boot_loader.baud,
        "bootloader.file": chip.boot_loader.file,
        "build.mcu": chip.mcu,
        "build.f_cpu": f"{chip.hz}L",
    }
    assert {key: listed[key] for key in ours} == {key: str(value) for key, value in ours.items()}
