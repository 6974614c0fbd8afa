"""Temperature and humidity through the whole MicroPython firmware, and through a library."""

from functools import cache, partial

import numpy as np
import pytest

from enose.base.programs import run_program
from enose.bench.air import Inlet
from enose.bench.record import RecordOptions, interleave, record
from enose.board import load_board
from enose.build.library import build_library
from enose.emulators import VirtualBoard
from enose.link import Fault, Link, ReadingMessage, Sample
from enose.link.messages import outcomes_of
from enose.pipeline.outcome import Feed
from enose.prediction import verify
from enose.prediction.made_up import made_up_feeds
from enose.recordings import read_recordings
from enose.simulator import Scene, play, pulse
from tests.firmware.c.rig import on_host
from tests.firmware.library.rig import Driver, assert_equals_host, of_kind, rows
from tests.firmware.micropython.rig import Rig, said, state_changes, story, switching, typed, variant
from tests.support import ROOT, tool

pytestmark = pytest.mark.slow
BAD_WEATHER = -11


@pytest.fixture(scope="module")
def model(model_for):
    return model_for("pico-sht40")[0]


@pytest.fixture(scope="module")
def library(model, tmp_path_factory):
    folder = tmp_path_factory.mktemp("library") / "nose"
    build_library(model, folder, updatable=True)
    return cache(partial(Driver, folder))


def with_weather(model, recording):
    given = zip(recording.weather.tolist(), rows(model.feed(recording).codes), strict=True)
    return [f"weather {celsius} {percent}\n{row}" for (celsius, percent), row in given]


def air(model, scene):
    feed = model.feed(play(scene, model.board))
    return np.column_stack([feed.codes, feed.weather])


@pytest.mark.parametrize(
    "board",
    [
        load_board("pico-sht40"),
        variant("pico-mcp3208", weather={"part": "SHT31", "sda": "GP0", "scl": "GP1", "address": 0x45}),
        variant(
            "pico-bme688",
            bme=load_board("pico-bme688").bme.model_dump() | {"steps": [{"celsius": 320, "seconds": 2.8}]},
        ),
    ],
    ids=["SHT4x", "SHT3x", "BME688"],
)
def test_each_sensor_reads_the_air(tmp_path, board):
    weathers, rows_each = [(-1250, 300), (2130, 4870), (6000, 9900)], max(board.periods(2), 1)
    breathed = np.repeat([[500] * len(board.row) + list(each) for each in weathers], rows_each, axis=0)
    log = Rig(tmp_path, board=board).run(breathed, [typed(0, "stream on")], len(breathed) + board.is_cycled)
    read = [each.weather for each in said(log, Sample)][rows_each - 1 :: rows_each]
    assert np.abs(np.subtract(read[:3], weathers)).max() <= (10 if board.bme else 1)


def test_the_models_crc_is_that_of_sensirions_example():
    script = "from virtual.sht import _put; data = bytearray(3); _put(data, 0, 0xBEEF); print(data.hex())"
    assert run_program([tool("micropython"), "-c", script], cwd=ROOT / "firmware/testing").strip() == "beef92"


def test_the_board_equals_the_host_and_allocates_nothing(model, tmp_path):
    scene = Scene(40, {"CO": pulse(20, 99, 100)}, rh=[(5, 45), (6, 70)])
    log = Rig(tmp_path, model).run(
        air(model, scene), [typed(0, "stream on"), (1, "lock", None), (399, "unlock", None)]
    )
    samples = said(log, Sample)
    codes, weather = ([getattr(each, key) or (-9999, 0) for each in samples] for key in ("codes", "weather"))
    sampled = Feed("sampled", np.array(codes, np.int16), weather=np.array(weather, np.int16))
    assert [outcomes_of([each for _, each in log.messages], model)] == on_host(model, [sampled])
    assert not log.noise and said(log, ReadingMessage)[-1].label == "CO"


@pytest.mark.parametrize(("bus", "cause"), [("no-sht", "absent"), ("bad-crc", "crc"), ("healthy", "range")])
def test_a_failed_sensor_is_named_and_gas_still_alarms(model, tmp_path, bus, cause):
    breathed = air(model, Scene(32, {"CO": pulse(16, 99, 100)}))
    breathed[30:280, -2] = 13_000 if cause == "range" else breathed[0, -2]
    log = Rig(tmp_path, model).run(breathed, [(30, "bus", bus), (280, "bus", "healthy")])
    assert story(log) == ["fault weather", "CO", "clear weather"] and said(log, Fault)[0].cause == cause
    assert "fault" not in state_changes(log)
    (raised_s, _), (cleared_s, _) = switching(log, "GP22")
    ((alarm_s, _),) = switching(log, "GP15")
    assert raised_s < alarm_s < cleared_s


def test_a_recorder_names_a_missing_sensor_and_goes_on(tmp_path):
    log = Rig(tmp_path, board="pico-sht40").run(
        events=[typed(0, "stream on"), (0, "bus", "no-sht")], periods=20
    )
    assert (
        story(log) == ["fault weather"] and [each.weather for each in said(log, Sample)][-15:] == [None] * 15
    )


def test_a_recording_has_the_weather(tmp_path):
    tool("micropython")
    board = load_board("pico-sht40")
    inlet, options = Inlet(board), RecordOptions(expose_s=3, drift_percent=2)
    with (
        VirtualBoard(None, board, inlet.sample, speed=1e4) as device,
        Link(device.port, timeout_s=30) as link,
    ):
        list(record(link, interleave(["CO"], 1), tmp_path, inlet.supply, options))
    (recording,) = read_recordings(tmp_path)
    assert recording.channels == board.names
    assert np.nanmean(recording.weather, axis=0) == pytest.approx(
        np.divide(inlet.sample()[-2:], 100), abs=0.5
    )


def test_fed_weather_gives_the_hosts_readings(model):
    tool("micropython")
    feeds = made_up_feeds(model, brief=True)[1:3]
    assert [each.differences for each in verify(model, feeds, ["emulator"])] == [()]


@pytest.mark.parametrize("language", ["c", "micropython"])
def test_a_library_takes_its_callers_weather(model, library, language):
    drive = library(language)
    recording = play(Scene(30, {"CO": pulse(15, 99, 100)}, rh=[(5, 45), (6, 70)]), model.board)
    feed = model.feed(recording)
    assert_equals_host(drive(*with_weather(model, recording)), model, feed)

    refused = ["72 45", "22 0.45", "22 101", "-41 45", "nan 45", "22 1e9"]
    printed = drive(*(f"weather {each}" for each in refused), *rows(feed.codes[:30]))
    assert of_kind("error", printed) == [[BAD_WEATHER]] * len(refused)
    assert [each[0] for each in of_kind("fault", printed)] == ["weather"]


@pytest.mark.parametrize("language", ["c", "micropython"])
def test_a_stored_alarm_outlasts_a_restart_with_a_dead_sensor(model, library, tmp_path, language):
    # With no correction, such dry air hides this gas.
    recording = play(Scene(60, {"CO": pulse(10, 99, 40)}, rh=[(0, 22)]), model.board)
    before, after = with_weather(model, recording)[:400], rows(model.feed(recording).codes[400:])
    state = tmp_path / "state"
    library(language)("zero", *before, f"save {state}")
    readings = of_kind("reading", library(language)(f"restore {state}", *after))
    assert len(readings) == 19 and all(each[6] for each in readings)
