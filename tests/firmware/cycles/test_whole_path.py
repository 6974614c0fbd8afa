"""From the recorder to readings that equal the host's, on the two shipped boards."""

import numpy as np
import pytest

from enose import emulators
from enose.bench.air import Inlet
from enose.bench.record import RecordOptions, interleave, record
from enose.bench.replay import replay
from enose.board import load_board
from enose.board.cycle import scans_of
from enose.emulators import VirtualBoard
from enose.emulators.adc_feed import read_messages
from enose.emulators.atmega import Atmega
from enose.emulators.simavr import flash_image
from enose.link import Link, ReadingMessage, Sample
from enose.link.messages import outcomes_of
from enose.pipeline.outcome import Feed, ReadingOutcome
from enose.prediction import verify
from enose.recordings import read_recordings
from enose.simulator import Scene, play, pulse
from enose.training import TrainOptions, fit_recordings
from tests.firmware.c.rig import changed, on_host
from tests.firmware.cycles.boards import CLASSES, phases
from tests.firmware.micropython.rig import Rig, said, typed
from tests.support import tool

pytestmark = pytest.mark.slow


def recorded_model(board, folder):
    inlet, options = Inlet(board), RecordOptions(expose_s=10, drift_percent=2)
    with (
        VirtualBoard(None, board, inlet.sample, speed=1e4) as device,
        Link(device.port, timeout_s=30) as link,
    ):
        list(record(link, interleave(CLASSES, 5), folder, inlet.supply, options))
    recordings = read_recordings(folder)
    assert {each.channels for each in recordings} == {board.names}
    return fit_recordings(recordings, TrainOptions(board=board))


def leak(model, cycles):
    """Clean air, then each class for so many cycles, then clean air."""
    span_s = cycles / model.rate_hz
    courses = {gas: pulse((k + 1) * span_s, (k + 2) * span_s, 120) for k, gas in enumerate(CLASSES)}
    return model.feed(play(Scene(4 * span_s, courses), model.board)).codes


def test_a_bme688_goes_from_recorder_to_readings_that_equal_the_hosts(tmp_path):
    tool("micropython")
    model = recorded_model(load_board("pico-bme688"), tmp_path / "recordings")
    assert model.classes == ("CO", "air", "hydrogen") and model.trigger == "none"
    log = Rig(tmp_path / "unit", model).run(leak(model, 8), [typed(0, "stream on")])
    sampled = Feed("sampled", np.array([each.codes for each in said(log, Sample)], np.int16))
    assert [outcomes_of([each for _, each in log.messages], model)] == on_host(model, [sampled])
    labels = [each.label for each in said(log, ReadingMessage) if each.at is not None]
    assert labels[7::8] == ["air", "CO", "hydrogen", "air"]


def in_simavr(model, rows, after_scan=lambda chip: None):
    """The outcomes of rows that come in through the ADC, and what `after_scan` finds each time."""
    board, found = model.board, []
    with Atmega(board, flash_image(model, board)) as chip:
        chip.run(0.2)
        chip.send(b"skip\n")
        for scan in (scan for row in rows.tolist() for scan in scans_of(board, row)):
            chip.set_codes(scan)
            assert chip.run_to_scan(100)
            found.append(after_scan(chip))
        chip.run(0.2)
        return outcomes_of(read_messages(chip.receive()), model), found


def duty_of(chip, pin):
    """Over the next 0.4 s."""
    levels = []
    for _ in range(200):
        chip.run(0.001993)
        levels.append(chip.pin(pin))
    return np.mean(levels)


def test_an_mq7_goes_from_recorder_to_readings_that_equal_the_hosts(tmp_path):
    """With its cycle shortened, since a session is some 200 of them."""
    tool("simavr")
    heaters = [{"pin": "D5", "phases": phases((5, 1), (1.4, 1.5))}, {"pin": "D6"}]
    board = changed("uno-mq7", heaters=heaters, warmup_s=2)
    model = recorded_model(board, tmp_path)
    rows = leak(model, 20)
    outcomes, _ = in_simavr(model, rows)
    assert [outcomes] == on_host(model, [Feed("leak", rows)])
    readings = [each for each in outcomes if isinstance(each, ReadingOutcome)]
    assert [model.describe_reading("", each).label for each in readings[19::20]] == [
        "air",
        "CO",
        "hydrogen",
        "air",
    ]


def test_the_shipped_mq7_board_keeps_the_data_sheets_cycle(cycled_model):
    tool("simavr")
    model, _ = cycled_model("uno-mq7")
    rows = leak(model, 1)[:2]
    outcomes, ends = in_simavr(model, rows, lambda chip: (chip.seconds, duty_of(chip, "D5")))
    assert outcomes and [outcomes] == on_host(model, [Feed("leak", rows)])
    times_s, next_duties = zip(*ends, strict=True)
    assert times_s == pytest.approx([60, 150, 210, 300], abs=0.1)
    assert next_duties == pytest.approx([(1.4 / 5) ** 2, 1] * 2, abs=0.05)


@pytest.mark.parametrize("board", ["uno-mq7", "pico-bme688"])
def test_recorded_cycles_are_replayed_and_emulated(cycled_model, board):
    model, recordings = cycled_model(board)
    tool("simavr" if model.board.runtime == "c" else "micropython")
    feeds = [model.feed(each) for each in recordings[:3]]
    assert emulators.run_with_readings(model, feeds) == on_host(model, feeds)
    with VirtualBoard(model, speed=5) as device:
        result = replay(model, feeds, device.port, timeout_s=30)
    assert result.passed and len(result.readings) == 18


def test_a_bme_at_the_top_of_its_range_is_not_stuck_though_an_mq7_would_be(cycled_model):
    for board, faults in (("pico-bme688", []), ("uno-mq7", ["stuck"])):
        model, recordings = cycled_model(board)
        held = Feed("held", np.repeat(model.feed(recordings[0]).codes[:1], 120, axis=0))
        assert [each.fault for each in model.run(held) if each.fault] == faults
        assert [each.differences for each in verify(model, [held], ["c", "micropython"])] == [(), ()]
