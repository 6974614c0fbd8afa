"""The stored clean air: power cuts, slow saves and wear; and what the default model leaves of the Uno's RAM."""

import numpy as np
import pytest

from enose.emulators.simavr import flash_image
from enose.link import Fault
from enose.prediction import verify
from enose.simulator import Scene, simulate
from tests.firmware.c.avr import arduino_build, exercise, sketches, spare_ram, switch_on, talk
from tests.firmware.c.rig import CATEGORY_BYTES, MEMORIES, Rig, answered_feed, compile_rig, of, parse
from tests.firmware.field.units import RATE_HZ
from tests.firmware.micropython.rig import said, typed
from tests.support import tool

pytestmark = pytest.mark.slow
in_c = pytest.mark.parametrize("kind", ["c"])

HOUR_S, TEN_YEARS_H, EEPROM_WRITES = 3600, 87_660, 100_000
UNO_EEPROM_BYTES = 1024


def level(unit, ppm):
    return unit.codes(Scene(2, {"CO": [(0, ppm)]}))


@in_c
@pytest.mark.parametrize(("memory", "saves"), [("eeprom", 3), ("flash", 7)])
def test_a_power_cut_at_any_byte_leaves_the_old_clean_air_or_the_new(unit, memory, saves):
    """Either memory has come round to its first record again by the last of these saves."""
    rig, far_from_all = unit.rig, level(unit, 4000)
    rig.order("memory", MEMORIES[memory], 0xFF)

    def power_on(air, commands):
        rig.air(air)
        rig.order("boot")
        rig.order("send", len(commands), data=commands)

    def stored():
        """The excess of one and the same gas tells clean airs apart."""
        power_on(far_from_all, b"skip\n")
        return of("reading", rig.run(2.5, step_us=20_000), "excess")[-1]

    def zero(air, cut_after):
        """From the marked memory. Returns the steps of writing or erasing that were completed."""
        rig.order("rewind")
        power_on(air, b"skip\nzero\n")
        before = rig.writes + rig.erases
        rig.order("cut_after", cut_after)
        rig.run(7, step_us=10_000)
        rig.order("cut_after", -1)
        return rig.writes + rig.erases - before

    for save in range(saves):
        air, old = level(unit, 5 * save + 5), stored()
        rig.order("mark")
        steps = zero(air, -1)
        new = stored()
        assert new != old and steps > 10
        for cut_after in range(steps):
            assert zero(air, cut_after) == cut_after
            # The rubbish that a cut leaves in the last byte may happen to be right.
            assert stored() in ({old, new} if cut_after == steps - 1 else {old})
        zero(air, -1)
    assert rig.erases or memory == "eeprom"


@in_c
def test_an_erase_for_the_clean_air_is_no_fault(unit):
    rig = unit.rig
    rig.order("memory", MEMORIES["flash"], 0x01)
    rig.order("erase_us", 500_000)
    shown = unit.run(unit.codes(Scene(15)))
    assert rig.erases == 1
    assert not shown.said("fault")


@pytest.mark.parametrize("kind", ["micropython"])
def test_a_slow_file_for_the_clean_air_is_no_fault(unit):
    log = unit.rig.run(unit.codes(Scene(10)), [(0, "saves", 300_000), typed(50, "zero")])
    assert len(log.saves) == 2
    assert not said(log, Fault)


def drifting_hour(air, gas, hour, flapping):
    """The codes fall by 1 % an hour, which asks for a save every 25 minutes. Gas comes twice a minute."""
    cycle = np.concatenate([np.tile(air, (10, 1)), np.tile(gas if flapping else air, (5, 1))])
    rows = np.resize(cycle, (HOUR_S * RATE_HZ, air.shape[1]))
    return np.rint(rows * 0.99 ** np.linspace(hour, hour + 1, len(rows))[:, None])


@in_c
@pytest.mark.parametrize("record", ["default", "largest"])
def test_no_eeprom_cell_wears_out_in_ten_years(unit, record, tmp_path):
    model, air, gas = unit.model, level(unit, 0), level(unit, 100)
    room = (UNO_EEPROM_BYTES - model.image.stored_bytes) // 2 // CATEGORY_BYTES
    program = compile_rig(tmp_path, model, model.board, ["-O1"], room * (record == "largest"))

    def wear_in(hours, flapping):
        before = rig.wear
        for hour in hours:
            rig.air(drifting_hour(air, gas, hour, flapping))
            answers = of("answer", rig.run(HOUR_S, step_us=50_000))
            assert len(answers) > 100 if flapping else not answers
        return rig.wear - before

    with Rig(program, model.board, air) as rig:
        rig.order("hide_states", 1)
        assert 2 <= wear_in(range(5), flapping=False) <= 3
        assert rig.writes > UNO_EEPROM_BYTES - 20 or record == "default"
        in_hand = wear_in([5], flapping=True)
        hours = range(6, 14)
        steady = wear_in(hours, flapping=True)
    assert steady >= len(hours) // 2 - 1
    # One write more, for where in its hour the run happened to end.
    most_writes = in_hand + (steady + 1) / len(hours) * TEN_YEARS_H
    print(f"{steady} writes to the worst cell in {len(hours)} h: at most {most_writes:.0f} in ten years")
    assert most_writes < EEPROM_WRITES


def test_the_default_model_leaves_the_uno_256_bytes_and_half_of_each_period(default_model):
    tool("avr-gcc")
    model = default_model("uno-mq6")
    assert model.watch and len(model.classes) == 6
    assert model.decimals is not None and model.classifier.space.capacity >= 12
    feed, expected = answered_feed(model, simulate(model.board, seed=1, levels=2, repeats=1))
    with switch_on(model.board, flash_image(model, model.board)) as chip:
        onset_us = exercise(chip, feed, expected)["max_us"]
        talk(chip, "live\nforget air\n")
        chip.send(b"reset\n")
        chip.scan(np.concatenate([feed.codes, feed.codes[-1:].repeat(150, 0)]))
        chip.send(b"trigger\n")
        chip.scan(feed.codes[-1:].repeat(model.window.rows + 5, 0))
        messages = parse(chip.receive()) + talk(chip, "zero\n", 4)
        spare = spare_ram(chip)
    assert any(reading["best"] is not None for reading in of("reading", messages))
    longest_us = max(onset_us, *of("answer", messages, "max_us"))
    print(f"{spare} bytes of RAM spare; the longest step took {longest_us} us")
    assert spare >= 256
    assert longest_us < model.board.period_us / 2


def test_the_default_model_fits_the_uno_as_a_sketch_and_in_the_largest_example(default_model, tmp_path):
    model = default_model("uno-mq6")
    feed, expected = answered_feed(model, simulate(model.board, seed=1, levels=2, repeats=1))
    with switch_on(model.board, arduino_build(tmp_path / "shipped", model, model.board)) as chip:
        exercise(chip, feed, expected)
        assert spare_ram(chip) >= 256
    (example,) = (block for block in sketches() if "printReading" in block)
    assert len(arduino_build(tmp_path / "own", model, model.board, example)) <= model.board.mcu.flash_bytes


def test_verify_finds_equal_bits_in_the_default_models_readings_on_the_uno(default_model):
    tool("avr-gcc")
    (comparison,) = verify(default_model("uno-mq6"), on=["emulator"])
    assert comparison.readings and not comparison.differences
