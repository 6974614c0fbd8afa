"""A unit with a humidity sensor, in simulated weather."""

from dataclasses import replace

import numpy as np
import pytest

from enose.base.air import NO_VALUE
from enose.base.errors import EnoseError
from enose.model import load_model
from enose.pipeline.outcome import Feed
from enose.pipeline.weather import terms_of
from enose.prediction import verify
from enose.prediction.made_up import made_up_feeds
from enose.simulator import Scene, play, pulse
from tests.support import tool

WETTER, DRIER = (30, 80), (80, 30)


@pytest.fixture
def model(model_for):
    return model_for("pico-sht40")[0]


def swing(ends, start_s, seconds=1):
    return [(start_s, ends[0]), (start_s + seconds, ends[1])]


def played(model, scene, unit=1, dead_s=(0, 0)):
    recording = play(scene, model.board, unit)
    if recording.weather is not None:
        recording.weather[slice(*(model.board.periods(each) for each in dead_s))] = np.nan
    return recording


def alarms(readings):
    return [each.alarm for each in readings]


def test_absolute_humidity_is_magnuss():
    celsius, percent = np.meshgrid([-40, -5, 20, 45, 85], [1, 30, 100])
    pascals = 6.112 * percent * np.exp(17.62 * celsius / (243.12 + celsius))
    damp = terms_of(100 * np.column_stack([celsius.ravel(), percent.ravel()]))[:, 0]
    assert np.ptp(damp / 4096 - np.log2(pascals.ravel())) < 0.002


@pytest.mark.parametrize("ends", [WETTER, DRIER])
@pytest.mark.parametrize("seconds", [1, 300])
def test_a_swing_raises_no_alarm_and_gives_no_answer(model, ends, seconds):
    for unit in (1, 2):
        feed = model.feed(played(model, Scene(seconds + 250, rh=swing(ends, 10, seconds)), unit))
        (run,) = model.runs([replace(feed, zero=True)])
        assert not any(alarms(run.readings)) and not run.answers


def test_it_at_least_halves_the_error_of_an_amount(model, model_for):
    def error(model, ends):
        scene = Scene(260, {"CO": pulse(200, 999, 100)}, rh=swing(ends, 10, 60))
        return abs(model.read(played(model, scene), zero=True)[-1].ppm.get("CO", 0) / 100 - 1)

    for ends in (WETTER, DRIER):
        assert error(model, ends) < min(0.25, error(model_for("pico-ads1115")[0], ends) / 2)


@pytest.mark.parametrize("ends", [WETTER, DRIER])
def test_a_step_under_gas_drops_no_alarm_and_leaves_none_behind(model, ends):
    scene = Scene(400, {"CO": pulse(10, 250, 60)}, rh=swing(ends, 40))
    alarm = alarms(model.read(played(model, scene), zero=True))
    assert all(alarm[20:250]) and not alarm[-1]


def test_a_dead_sensor_is_a_fault_through_which_gas_is_found_and_the_alarm_holds(model):
    scene = Scene(90, {"CO": pulse(30, 999, 100)}, rh=[(0, 80)])
    healthy = model.read(played(model, scene), zero=True)
    for dead_s in ((5, 90), (50, 90), (5, 70)):
        readings = model.read(played(model, scene, dead_s=dead_s), zero=True)
        faults = [round(each.t_s) for each in readings if each.fault == "weather"]
        assert faults == list(range(dead_s[0] + 10, dead_s[1] + 1))
        assert alarms(readings) == alarms(healthy) and readings[-1].label == "CO"


def test_a_sensor_that_comes_back_to_other_weather_raises_no_alarm(model):
    # Meanwhile the clean air has followed the drying by itself, so the whole correction would count that twice.
    scene = Scene(900, rh=swing((60, 30), 30, 600))
    readings = model.read(played(model, scene, dead_s=(10, 800)), zero=True)
    assert not any(alarms(readings)) and readings[-1].fault is None


def test_a_file_with_no_weather_says_so(model):
    recording = replace(play(Scene(5), model.board), weather=None)
    assert {each.fault for each in model.read(recording)} == {"weather"}


def test_the_three_pipelines_agree(model, strict_c):
    tool("micropython")
    scenes = [
        (Scene(200, {"CO": pulse(10, 110, 80)}, rh=swing(WETTER, 30)), (0, 0)),
        (Scene(70, rh=swing(WETTER, 10), celsius=[(0, 15), (70, 30)]), (0, 0)),
        (Scene(120, {"CO": pulse(50, 70, 80)}, rh=swing((50, 45), 20)), (5, 60)),
    ]
    feeds = [model.feed(played(model, scene, dead_s=dead_s)) for scene, dead_s in scenes]
    extremes = [[-4000, 0], [8500, 10_000], [-4001, 50], [8501, 50], [0, -1], [0, 10_001], [NO_VALUE] * 2]
    wild = np.array(extremes, np.int16)[np.random.default_rng(0).integers(7, size=70)].repeat(10, axis=0)
    feeds += [Feed("wild", feeds[1].codes, weather=wild), *made_up_feeds(model)[:9]]
    assert [each.differences for each in verify(model, feeds, ["c", "micropython"])] == [(), ()]


@pytest.mark.parametrize("seed", [1, 2])
def test_they_agree_at_the_limits_of_the_arithmetic(model, strict_c, seed):
    tool("micropython")
    rng, window = np.random.default_rng(seed), model.readings.window
    by_damp, by_warmth = rng.choice([-32767, -300, 0, 32767], (2, window.channels)).tolist()
    wild = {"by_damp": by_damp, "by_warmth": by_warmth, "lag_shift": seed, "lead": 255, "patience": seed}
    window = window.model_copy(
        update={"weather": window.weather.model_copy(update=wild), "period_rows": 1, "gated": seed == 1}
    )
    model = replace(model, readings=model.readings.model_copy(update={"window": window}))
    codes = model.feed(play(Scene(60, {"CO": pulse(20, 30, 100)}), model.board)).codes
    weather = rng.integers((-6000, -2000), (10_000, 12_000), (20, 2), np.int16).repeat(30, axis=0)
    feeds = [Feed("wild", codes, zero=window.gated, weather=weather)]
    assert [each.differences for each in verify(model, feeds, ["c", "micropython"])] == [(), ()]


def test_the_model_needs_a_board_with_a_sensor(model):
    with pytest.raises(EnoseError, match="pico-ads1115: has no humidity sensor"):
        model.on_board("pico-ads1115")


def test_only_a_model_that_has_weather_stores_any(model, model_for, tmp_path):
    model.save(tmp_path / "with")
    model_for("pico-ads1115")[0].save(tmp_path / "without")
    assert load_model(tmp_path / "with").hash == model.hash
    assert '"weather": null' not in (tmp_path / "without" / "model.json").read_text()
