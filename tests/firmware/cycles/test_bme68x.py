"""The BME680 and BME688 driver: its arithmetic against Bosch's formulas, and all of it on a model of the chip."""

from struct import pack

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from enose.board import load_board
from enose.board.circuit import ohms_of
from enose.link import Sample
from tests.firmware.cycles.boards import bme_beside_ads1115, with_bme
from tests.firmware.micropython.rig import Rig, said, story, timed, typed
from tests.support import ROOT

PARTS = ["BME680", "BME688"]
CONSTANTS = st.fixed_dictionaries(
    {
        name: st.integers(*span)
        for name, span in {
            **{"t1": (24_000, 28_000), "t2": (25_000, 28_000), "t3": (-5, 5)},
            **{"h1": (600, 1000), "h2": (900, 1200), "h3": (-5, 5), "h4": (30, 60)},
            **{"h5": (10, 30), "h6": (100, 140), "h7": (-110, -90)},
            **{"g1": (-100, 20), "g2": (-16_000, -4000), "g3": (10, 25)},
            **{"trim": (-20, 70), "range": (1, 2), "error": (-8, 7)},
        }.items()
    }
)


@pytest.fixture(scope="module")
def units():
    source = (ROOT / "firmware/micropython/enose/bme68x_units.py").read_text()
    names = {"const": int}
    exec(source.replace("from micropython import const", ""), names)
    return names


def calibration(units, k):
    """From registers that are laid out as Bosch's bme68x_defs.h has them."""
    at_00 = pack("<bBBBb", k["trim"], 0, k["range"] << 4 | 0xCF, 0, k["error"] * 16 + 9)
    humidity = bytes([k["h2"] // 16, k["h2"] % 16 * 16 + k["h1"] % 16, k["h1"] // 16])
    rest = pack("<bbbBbHhbb", *(k[name] for name in ("h3", "h4", "h5", "h6", "h7", "t1", "g2", "g1", "g3")))
    return units["Calibration"](at_00, pack("<hb", k["t2"], k["t3"]), humidity + rest)


@given(k=CONSTANTS, raw_t=st.integers(330_000, 650_000), raw_h=st.integers(10_000, 32_000))
def test_temperature_and_humidity_agree_with_the_floating_point_formulas(units, k, raw_t, raw_h):
    x = raw_t / 16384 - k["t1"] / 1024
    t = (x * k["t2"] + x * x * k["t3"] / 4) / 5120
    u = (raw_h - 16 * k["h1"] - t * k["h3"] / 2) * k["h2"] / 2**18
    u *= 1 + t * k["h4"] / 2**14 + t * t * k["h5"] / 2**20
    percent = np.clip(u + u * u * (k["h6"] / 2**14 + t * k["h7"] / 2**21), 0, 100)
    chip = calibration(units, k)
    assert chip.centi_celsius(raw_t) / 100 == pytest.approx(t, abs=0.015)
    assert chip.centi_percent(raw_h, chip.centi_celsius(raw_t)) / 100 == pytest.approx(percent, abs=0.06)


@given(k=CONSTANTS, celsius=st.integers(50, 400))
def test_the_heater_code_agrees_with_the_integer_formula(units, k, celsius):
    """The driver follows Bosch's other one, which truncates where this rounds, and gives the ambient a larger part."""
    heated = (k["g1"] + 784) * (((k["g2"] + 154_009) * celsius * 5 // 100 + 3_276_800) // 10)
    hundredths = (heated // 2 // (k["range"] + 4) // (131 * k["trim"] + 65_536) - 250) * 34
    assert calibration(units, k).heater_code(celsius) == pytest.approx(hundredths / 100 + 0.7, abs=1.5)


@given(k=CONSTANTS, raw=st.integers(0, 1023), gas_range=st.integers(0, 15), shift=st.integers(0, 12))
def test_a_code_stands_for_the_resistance_of_the_integer_formulas(units, k, raw, gas_range, shift):
    slopes = {5: 2126008810, 7: 2130303777, 10: 2143188679, 11: 2136746228, 13: 2126008810}
    scales = {4: 255744255, 5: 127110228, 7: 32258064, 8: 16016016}
    span = (1340 + 5 * k["error"]) * slopes.get(gas_range, 2**31 - 1) >> 16
    ohms_680 = scales.get(gas_range, 4_096_000_000 >> gas_range) * span / 512 / ((raw << 15) - 2**24 + span)
    ohms_688 = 1e6 * (262_144 >> gas_range) / (4096 + 3 * (raw - 512))
    load = 64e6 / 2**shift
    codes = (calibration(units, k).code_680(raw, gas_range, shift), units["code_688"](raw, gas_range, shift))
    for code, ohms in zip(codes, (ohms_680, ohms_688), strict=True):
        assert 0 < code < 32767
        assert code == pytest.approx(32768 * load / (load + ohms), abs=3)


def test_codes_give_back_resistances_that_a_real_bme688_reported(units):
    """Bosch's kit logged these at steps 0, 1 and 4 of its default profile. The second is the top of its range."""
    logged = {0: (113_450.03125, 651, 9), 1: (102_400_000, 0, 0), 4: (498_175.625, 517, 7)}
    codes = np.ones(10)
    for step, (_, raw, gas_range) in logged.items():
        codes[step] = units["code_688"](raw, gas_range, {0: 9, 1: 2, 4: 5}[step])
    ohms = ohms_of(codes, load_board("pico-bme688"))[list(logged)]
    assert ohms == pytest.approx([each[0] for each in logged.values()], rel=2e-4)


@pytest.mark.parametrize("part", PARTS)
def test_each_step_gets_its_own_code_beside_a_steady_sensor_with_nothing_allocated(tmp_path, part):
    row = [1234, 9000, 21_000, 15_000]
    events = [typed(0, "stream on"), (1, "lock", None), (29, "unlock", None)]
    log = Rig(tmp_path, board=bme_beside_ads1115(part)).run(np.array([row]), events, periods=30)
    samples = said(log, Sample)
    assert [each.n for each in samples] == list(range(len(samples))) and len(samples) >= 29
    assert np.abs([each.codes for each in samples] - np.array(row)).max() <= 4  # the chip's own resolution
    assert np.diff([time_s for time_s, _ in timed(log, Sample)]).mean() == pytest.approx(2.24, rel=0.015)
    assert not story(log) and not log.noise


@pytest.mark.parametrize("part", PARTS)
@pytest.mark.parametrize(
    ("failure", "fault"),
    [("silent", "absent"), ("hung", "bus"), ("brownout", "bus"), ("unstable", "unstable")],
)
def test_a_chip_that_fails_is_a_named_fault_and_gives_no_sample_until_it_is_back(
    tmp_path, part, failure, fault
):
    events = [typed(0, "stream on"), (2, "bus", failure), (8, "bus", "healthy")]
    log = Rig(tmp_path, board=with_bme(part)).run(np.array([[9000, 21_000, 15_000]]), events, periods=14)
    assert story(log) == [f"fault {fault}", f"clear {fault}"]
    assert not [time_s for time_s, _ in timed(log, Sample) if 2.2 * 2.24 < time_s < 8 * 2.24]
    assert {each.codes for each in said(log, Sample)} == {said(log, Sample)[0].codes}
    assert not log.resets and not log.noise


def test_a_bme690_or_no_chip_at_power_on_is_named_and_the_firmware_carries_on(tmp_path):
    rig = Rig(tmp_path, board=with_bme("BME688"))
    events = [(0, "bus", "silent"), (1, "power", None), (3, "bus", "bme690"), typed(5, "stream on")]
    log = rig.run(np.array([[9000] * 3]), events, periods=8)
    assert story(log)[-3:] == ["fault absent", "clear absent", "fault wrong-chip"]
    assert not said(log, Sample) and len(log.resets) == 1


@pytest.mark.parametrize("part", PARTS)
@pytest.mark.parametrize("stall_s", [1.5, 2.9])
def test_steps_from_two_cycles_never_make_one_sample(tmp_path, part, stall_s):
    """The longer stall begins in step 1 and ends as the next cycle's step 1 does, so no number is skipped."""
    events = [typed(0, "stream on"), (3, "stall", round(stall_s * 1e6))]
    log = Rig(tmp_path, board=with_bme(part)).run(np.array([[9000] * 3]), events, periods=8)
    assert story(log) == ["fault missed", "clear missed"]
    assert np.diff([each.n for each in said(log, Sample)]).max() > 1


@pytest.mark.parametrize("part", PARTS)
def test_the_driver_gives_the_temperature_and_humidity_of_the_chip(tmp_path, part):
    rig = Rig(tmp_path, board=with_bme(part))
    program = """
from time import sleep_ms, ticks_us
from enose import board
cycle = board.cycle(ticks_us())
while not cycle.due(ticks_us()):
    sleep_ms(10)
print(cycle.steps.centi_celsius, cycle.steps.centi_percent)
"""
    (tmp_path / "main.py").write_text(program)
    centi = [int(word) for word in rig.run(np.array([[9000] * 3]), periods=2, skip=False).noise[0].split()]
    assert centi == pytest.approx([2275, 4500], abs=3)
