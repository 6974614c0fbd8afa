"""Both firmwares read each step at its end, and drop a cycle that has lost one."""

import numpy as np
import pytest

from enose.board.cycle import scans_of
from enose.link import Sample
from tests.firmware.c import rig as c
from tests.firmware.cycles.boards import two_cycles
from tests.firmware.micropython.rig import Rig, said, story, switching, timed, typed

ROWS = 100 + np.arange(6 * 6).reshape(6, 6) * 7


@pytest.fixture(scope="module")
def c_program(tmp_path_factory):
    return c.compile_rig(tmp_path_factory.mktemp("cycles"), None, two_cycles("uno-mq6"))


@pytest.fixture
def c_rig(c_program):
    board = two_cycles("uno-mq6")
    with c.Rig(c_program, board, [scan for row in ROWS.tolist() for scan in scans_of(board, row)]) as rig:
        rig.hello = c.of("hello", rig.send("stream on"))[0]
        yield rig


def test_c_reads_each_step_before_its_heater_moves_on(c_rig):
    assert c_rig.hello["sensors"] == ["MQ-2@0", "MQ-2@1", "MQ-3", "MQ-4@0", "MQ-4@1", "MQ-4@2"]
    assert (c_rig.hello["per_cycle"], c_rig.hello["rate_hz"]) == (True, 1 / 6)
    scanned, messages = [], []
    for ms in range(11, 14_100):
        before = c_rig.scans
        messages += c_rig.run(0.001)
        if c_rig.scans > before:
            scanned.append((round(ms / 1000, 1), *np.round(c_rig.heaters, 2)))
    first = [(3, 1, 1, 1), (4, 1, 1, 0), (6, 0.08, 1, 0), (8, 0.08, 1, 1)]
    assert scanned == first + [(second + 6, *duties) for second, *duties in first]
    assert c.of("sample", messages, "codes") == ROWS[:2].tolist()


@pytest.mark.parametrize(
    ("at_s", "stall_s", "kept"),
    [(9.5, 0.55, [0, 1, 2, 3]), (9.5, 1, [0, 2, 3]), (13.5, 1, [0, 3]), (9.5, 6, [0, 3])],
)
def test_c_drops_a_late_step_and_the_one_that_it_cuts_short(c_rig, at_s, stall_s, kept):
    messages = c_rig.run(at_s - 0.01)
    c_rig.order("stall", round(stall_s * 1e6))
    messages += c_rig.run(26.5 - at_s - stall_s)
    expected = [] if len(kept) == 4 else ["fault missed", "clear missed"]
    assert c.of("sample", messages, "n") == kept
    assert [
        f"{each['type']} {each['fault']}" for each in messages if each["type"] in ("fault", "clear")
    ] == expected


def test_c_drops_a_cycle_whose_converter_was_silent_for_one_step(c_rig):
    messages = c_rig.run(9.5)
    c_rig.order("adc_silent", 1)
    messages += c_rig.run(1)
    assert c_rig.fault_pin == 1
    c_rig.order("adc_silent", 0)
    messages += c_rig.run(10)
    assert c.of("sample", messages, "n") == [0, 2]
    assert c.of("fault", messages, "fault") == c.of("clear", messages, "fault") == ["bus"]


@pytest.mark.parametrize("shipped", ["pico-ads1115", "esp32s3-tgs8"])
def test_micropython_reads_each_step_before_its_heater_moves_on(tmp_path, shipped):
    board = two_cycles(shipped)
    events = [typed(0, "stream on"), (1, "lock", None), (5, "unlock", None)]
    log = Rig(tmp_path, board=board).run(ROWS, events, periods=6)
    assert [(time_s, list(each.codes)) for time_s, each in timed(log, Sample)] == [
        (8 + 6 * k, row) for k, row in enumerate(ROWS.tolist())
    ]
    assert switching(log, board.heaters[0].pin)[:4] == [(0, 1), (4, 0.0784), (8, 1), (10, 0.0784)]
    assert switching(log, board.heaters[2].pin)[:4] == [(2, 1), (3, 0), (6, 1), (9, 0)]
    assert not log.noise


@pytest.mark.parametrize(
    ("events", "fault"),
    [([(1, "stall", 1_700_000)], "missed"), ([(1, "bus", "hung"), (2, "bus", "healthy")], "bus")],
)
def test_micropython_drops_a_cycle_with_a_lost_step_and_shifts_nothing(tmp_path, events, fault):
    log = Rig(tmp_path, board=two_cycles("pico-ads1115")).run(
        ROWS, [typed(0, "stream on"), *events], periods=4
    )
    assert {each.n: list(each.codes) for each in said(log, Sample)} == {
        n: ROWS[n].tolist() for n in (0, 2, 3)
    }
    assert story(log) == [f"fault {fault}", f"clear {fault}"]
