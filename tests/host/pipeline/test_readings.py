"""Readings and the alarm on simulated units that training never saw. test_parity.py carries them to the devices."""

from dataclasses import replace

import numpy as np
import pytest

from benchmarks.field import DISTURBANCES
from enose.bench.air import Inlet
from enose.board import load_board
from enose.board.circuit import codes_of, ohms_of
from enose.pipeline.outcome import UNKNOWN, ReadingOutcome
from enose.prediction import run_on
from enose.simulator import GASES, Scene, play, pulse, simulate
from enose.training import TrainOptions, fit_recordings
from tests.host.made_up import breathed

BOARD, PPM, STRONGEST_PPM, DAY_S = "pico-ads1115", 100, 200, 86_400
TWO_GASES = ("CO", "methane")
each_gas = pytest.mark.parametrize("gas", GASES)


@pytest.fixture
def model(trained):
    return trained("six-gases", lambda: fit_recordings(simulate(BOARD)))


@pytest.fixture
def small_model(trained):
    return trained("two-gases", lambda: fit_recordings(simulate(BOARD, gases=TWO_GASES, repeats=2)))


@pytest.fixture
def slow_model(trained):
    """One sample a second, so that days pass quickly."""
    board = load_board(BOARD).model_copy(update={"rate_hz": 1.0})
    recordings = simulate(board, gases=TWO_GASES, repeats=2)
    return trained("two-gases-1hz", lambda: fit_recordings(recordings, TrainOptions(board=board)))


def read(model, scene, unit=7, **options):
    return model.read(play(scene, model.board, unit), **options)


def read_in_c(model, scene):
    (outcomes,) = run_on(model, [model.feed(play(scene, model.board, 7))], "c")
    return [each for each in outcomes if isinstance(each, ReadingOutcome)]


def share(readings, label):
    return np.mean([each.label == label for each in readings])


@each_gas
@pytest.mark.parametrize("minutes", [1, 10, 30])
def test_a_slow_leak_alarms_before_half_way_and_is_named(model, gas, minutes):
    end_s = 30 + 60 * minutes
    leak = play(Scene(end_s, {gas: [(30, 0), (end_s, PPM)]}), BOARD, minutes)
    readings = model.read(leak)
    alarmed = [each.t_s for each in readings if each.alarm]
    assert 30 < alarmed[0] < 30 + 30 * minutes and readings[-1].alarm
    assert share(readings[-6 * minutes :], gas) >= 0.9
    assert model.answers(leak)[-1].label == gas


@each_gas
def test_gas_at_power_on_is_named(model, gas):
    readings = read(model, Scene(30, {gas: [(0, PPM)]}))[5:]
    assert all(each.alarm for each in readings) and share(readings, gas) >= 0.9


def test_a_few_recordings_are_enough_to_name_each_gas_and_refuse_every_other():
    board, gases = load_board("pico-ads1115"), ("CO", "hydrogen", "methane")
    doses = [(gas, ppm) for ppm in (50, 200, 70, 170, 100, 140) for gas in gases]
    model = fit_recordings(breathed(Inlet(board), board, doses), TrainOptions(board=board))
    for gas, ppm in doses:
        assert model.read(play(Scene(50, {gas: pulse(10, 99, ppm)}), board))[-1].label == gas
    for gas in (each for each in GASES if each not in gases):
        assert model.read(play(Scene(50, {gas: pulse(10, 99, PPM)}), board))[-1].label == "unknown"


def test_a_unit_that_has_never_had_clean_air_seldom_misnames_a_weak_gas(model):
    cases = [(gas, 100 + 10 * unit + k) for k, gas in enumerate(GASES) for unit in range(15)]
    feeds = [model.feed(play(Scene(5, {gas: [(0, 40)]}), BOARD, unit)) for gas, unit in cases]
    on_host = run_on(model, feeds, "host")
    last = [
        (outcomes[-1], model.classes.index(gas)) for outcomes, (gas, _) in zip(on_host, cases, strict=True)
    ]
    mistaken = [each for each, truth in last if each.best not in (None, truth)]
    assert len(mistaken) >= 5 and sum(each.label != UNKNOWN for each in mistaken) <= 1
    assert run_on(model, feeds, "c") == run_on(model, feeds, "micropython") == on_host


@each_gas
@pytest.mark.parametrize("after_s", [4, 30])
def test_a_gas_that_follows_another_is_named_in_its_turn(model, gas, after_s):
    first = GASES[GASES.index(gas) - 1]
    both = play(
        Scene(130, {first: pulse(20, 20 + after_s, PPM), gas: pulse(20 + after_s, 999, PPM)}), BOARD, 7
    )
    assert share(model.read(both)[-20:], gas) == 1
    assert model.answers(both)[-1].label == gas


@each_gas
def test_twenty_times_the_strongest_trained_level_alarms_and_is_never_misnamed(model, gas):
    flood = play(Scene(260, {gas: pulse(20, 80, 20 * STRONGEST_PPM)}), BOARD, 7)
    readings = model.read(flood)
    assert all(each.alarm for each in readings[25:80]) and not readings[-1].alarm
    assert {each.label for each in [*readings, *model.answers(flood)]} <= {None, "air", "unknown", gas}
    assert (readings[70].label, readings[70].lower, readings[70].upper) == ("unknown", 0, 1)


def test_the_alarm_holds_through_a_fault(model):
    standing = play(Scene(90, {"CO": pulse(20, 999, PPM)}), BOARD, 7)
    standing.values[500:600, 2] = 0
    readings = model.read(standing)
    assert all(each.alarm for each in readings[25:])
    assert (readings[55].fault, readings[55].label, readings[-1].label) == ("open", None, "CO")


@pytest.mark.parametrize(
    "name", ["5 % spike", "2 % dip for 1 s", "1 % hum", "5 % humidity step", "5 % drier"]
)
def test_a_disturbance_is_no_gas(model, small_model, name):
    scene = DISTURBANCES[name]
    for fitted in (model, small_model):
        for unit in range(5):
            assert {each.label for each in read(fitted, scene, unit)} == {None, "air"}


@pytest.mark.slow
def test_ten_days_of_weather_and_ageing_are_no_gas(slow_model):
    readings = read_in_c(slow_model, Scene(10 * DAY_S, weather=True))
    assert len(readings) == 10 * DAY_S and not any(each.alarm for each in readings)


@pytest.mark.slow
def test_the_alarm_holds_for_a_day_and_falls_though_the_weather_has_changed(slow_model):
    readings = read_in_c(slow_model, Scene(DAY_S + 600, {"CO": pulse(60, DAY_S, PPM)}, weather=True))
    assert all(each.alarm for each in readings[70:DAY_S])
    assert not any(each.alarm for each in readings[DAY_S + 120 :])


@pytest.mark.parametrize("gas", ["methane", "ethane"])
def test_a_named_gas_alarms_though_its_level_is_no_further_than_a_humidity_steps(trained, gas):
    uno = trained("six-gases-uno", lambda: fit_recordings(simulate("uno-mq6")))
    weak = play(Scene(150, {gas: pulse(10, 70, 20)}), uno.board, 101)
    readings = uno.read(weak)
    assert all(each.alarm for each in readings[20:70]) and not any(each.alarm for each in readings[100:])
    feed = uno.feed(weak)
    (expected,) = run_on(uno, [feed], "host")
    assert max(each.excess for each in expected[20:] if isinstance(each, ReadingOutcome)) < (
        uno.readings.window.gate.gas_excess
    )
    assert run_on(uno, [feed], "c") == run_on(uno, [feed], "micropython") == [expected]


def test_weather_under_a_long_gas_gives_it_no_other_name_and_widens_its_range(slow_model):
    damper = [(2000, 0), (9000, 0.3)]  # until the classifier alone would refuse the name
    standing = play(Scene(9000, {"CO": pulse(20, 99_999, 60)}, humidity=damper), slow_model.board, 7)
    readings = slow_model.read(standing)[2000:]
    assert share(readings, "CO") == 1
    assert readings[-1].lower == 0 and readings[-1].ppm["CO"] > 75
    assert readings[-1].ppm_range["CO"][0] < 0.6 * readings[-1].ppm["CO"]
    assert readings[0].ppm_range["CO"][0] > 0.8 * readings[0].ppm["CO"]
    feed = slow_model.feed(standing)
    on_host, *on_devices = (run_on(slow_model, [feed], target) for target in ("host", "c", "micropython"))
    assert on_devices == [on_host, on_host]


def test_a_move_as_slow_as_weather_alarms_once_it_has_gone_further_and_then_clears(slow_model):
    """The clean air is let follow ninety times as fast, so that minutes stand for days."""
    gate = slow_model.readings.window.gate.model_copy(update={"weather_rate": 30_000, "ageing_rate": 3000})
    window = slow_model.readings.window.model_copy(update={"gate": gate})
    quick = replace(slow_model, readings=slow_model.readings.model_copy(update={"window": window}))
    feeds = [quick.feed(play(Scene(1400, humidity=[(10, 0), (1200, 0.4), (1201, 0)]), quick.board, 7))]
    (outcomes,) = on_host = run_on(quick, feeds, "host")
    alarmed = [each.at for each in outcomes if isinstance(each, ReadingOutcome) and each.alarm]
    assert alarmed[0] > 600 and 1200 < alarmed[-1] < 1260
    assert run_on(quick, feeds, "c") == run_on(quick, feeds, "micropython") == on_host


def test_a_gas_that_displaces_a_long_standing_one_is_named(slow_model):
    scene = Scene(2500, {"CO": pulse(20, 2300, PPM), "methane": pulse(2300, 9999, PPM)})
    assert share(read(slow_model, scene)[-100:], "methane") == 1


def test_a_copy_of_the_board_with_other_sensors_alarms_until_it_is_zeroed_and_then_works(model):
    clean = play(Scene(60, {"CO": pulse(30, 999, PPM)}), BOARD, 7)
    ohms = ohms_of(clean.values, model.board) * [0.5, 1, 0.6, 1.3, 0.9, 0.5, 1.1, 0.7]
    other = replace(clean, values=np.rint(codes_of(ohms, model.board)))
    before = model.read(other)[20]
    assert (before.label, before.alarm, before.stale) == ("unknown", True, True)
    zeroed = model.read(other, zero=True)
    assert (zeroed[20].label, zeroed[-1].label, zeroed[-1].alarm) == ("air", "CO", True)


def test_a_strong_move_the_other_way_is_a_strange_gas_and_a_dry_day_is_not(model_for):
    model, _ = model_for("uno-mq6")
    for rise, label in ((1.0, "unknown"), (0.15, "air")):
        last = model.read(play(Scene(200, humidity=pulse(30, 999, -rise)), model.board))[-1]
        assert (last.label, last.alarm) == (label, label != "air")


def test_a_new_unit_tells_a_damp_day_from_gas_at_power_on(model_for):
    model, _ = model_for("mega-mq8")
    for unit in range(10):
        damp = model.read(play(Scene(8, humidity=[(0, 0.12)]), model.board, unit))[-1]
        gas = model.read(play(Scene(8, {"methane": [(0, 120)]}), model.board, unit))[-1]
        assert (damp.alarm, gas.alarm, gas.stale, gas.lower) == (False, True, True, 0)
