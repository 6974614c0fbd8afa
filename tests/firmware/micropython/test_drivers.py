import numpy as np
import pytest

from enose.board import load_board
from enose.link import Sample
from tests.firmware.micropython.rig import Rig, said, story, timed, typed, variant


def rewired(name, inputs, **adc):
    board = load_board(name)
    sensors = [
        sensor.model_dump() | {"input": to, "heater": None}
        for sensor, to in zip(board.sensors, inputs, strict=False)
    ]
    kept = {} if adc.get("kind") == "internal" else board.adc.model_dump()
    return variant(name, sensors=sensors, heaters=[], adc=kept | adc)


BOARDS = {
    "ads1115": load_board("pico-ads1115"),
    "ads1115 shuffled": rewired(
        "pico-ads1115", [11, 0, 9, 3, 8], addresses=[75, 72, 74], full_scale_volts=2.048
    ),
    "mcp3208": load_board("pico-mcp3208"),
    "mcp3008 shuffled": rewired("pico-mcp3208", [15, 3, 8, 4, 7], kind="mcp3008"),
    "multiplexer": rewired(
        "esp32-mux", [15, 0, 10, 5, 8, 7, 1, 2], selects=["GPIO14", "GPIO18", "GPIO19", "GPIO5"]
    ),
    "esp32 pins": rewired("esp32-mux", ["GPIO36", "GPIO34"], kind="internal"),
    "pico pins": rewired("pico-ads1115", ["GP28", "GP26", "GP27"], kind="internal"),
}


@pytest.mark.parametrize("name", BOARDS)
def test_each_driver_reads_the_codes_that_are_on_its_inputs(tmp_path, name):
    board = BOARDS[name]
    most = 3100 if board.chip == "esp32" else board.max_code
    rows = np.random.default_rng(1).integers(0, most + 1, (40, len(board.sensors)))
    rows[0], rows[1] = 0, most
    log = Rig(tmp_path, board=board).run(
        rows, [typed(0, "stream on"), (2, "lock", None), (39, "unlock", None)], 41
    )
    assert [sample.codes for sample in said(log, Sample)][:40] == [tuple(row) for row in rows]
    assert not log.noise


@pytest.mark.parametrize("rate_hz", [30, 95, 100])
def test_an_esp32_keeps_time_although_its_polls_sleep_whole_ticks(tmp_path, rate_hz):
    board = BOARDS["esp32 pins"].model_copy(update={"rate_hz": rate_hz})
    log = Rig(tmp_path, board=board).run(events=[typed(0, "stream on")], periods=300)
    times_s = [time_s for time_s, message in log.messages if isinstance(message, Sample)]
    assert len(times_s) == 300 and not story(log)
    assert np.diff(times_s[5:]) == pytest.approx(1 / rate_hz, abs=0.002)


@pytest.mark.parametrize(
    ("name", "failure"),
    [("ads1115", "silent"), ("ads1115", "hung"), ("ads1115", "brownout"), ("mcp3208", "silent")],
)
def test_a_failed_converter_is_a_bus_fault_and_gives_no_samples_until_it_is_back(tmp_path, name, failure):
    events = [typed(0, "stream on"), (10, "bus", failure), (100, "bus", "healthy")]
    log = Rig(tmp_path, board=BOARDS[name]).run(events=events, periods=121)
    assert story(log) == ["fault bus", "clear bus"]
    assert [sample.n for _, sample in timed(log, Sample)] == [*range(10), *range(100, 121)]
    assert not log.resets


def test_an_s3_whose_usb_port_is_open_and_unread_carries_on_and_speaks_when_spoken_to(tmp_path):
    events = [typed(0, "stream on"), (10, "listen", False), (200, "listen", True), typed(250, "info")]
    log = Rig(tmp_path, board=load_board("esp32s3-tgs8")).run(events=events, periods=300)
    assert not log.resets
    assert [sample.n for sample in said(log, Sample)] == [*range(10), *range(250, 300)]
    assert [duty for _, pin, duty in log.pins if pin == "GPIO16"] == [1, 0]  # the one wait is a brief fault
