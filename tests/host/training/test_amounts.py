"""Amounts are learnt wherever the data has levels, and data that cannot support them says why."""

from dataclasses import replace

import numpy as np
import pytest
import xgboost

from enose import EnoseError, load_model
from enose.board import load_board
from enose.pipeline.linear_map import mapped
from enose.pipeline.logarithm import exponent, power
from enose.pipeline.outcome import Lesson
from enose.prediction import run_on
from enose.prediction.feeds import as_fed
from enose.recordings import read_recordings, read_table
from enose.simulator import Scene, play, pulse
from enose.training import TrainOptions, fit_recordings, fit_table
from enose.training.holdout.parts import table_rows
from tests.host.made_up import blobs, mixed_air, power_laws
from tests.support import shared


def errors_and_coverage(answers, gases, truths):
    cases = [
        (each, gas, truth) for each, gas, truth in zip(answers, gases, truths, strict=True) if gas in each.ppm
    ]
    assert len(cases) > 0.9 * len(answers)
    covered = [
        each.ppm_range[gas][0] <= truth <= (each.ppm_range[gas][1] or np.inf) for each, gas, truth in cases
    ]
    return np.median([abs(each.ppm[gas] / truth - 1) for each, gas, truth in cases]), np.mean(covered)


def test_whole_number_powers_are_those_of_floating_point():
    for steps in (2, 100, 12_345, 2**29):
        assert exponent(steps) == pytest.approx(1024 * np.log2(steps), abs=1.1)
        assert power(exponent(steps)) == pytest.approx(steps, rel=0.001, abs=1)


def test_a_table_of_power_laws_and_its_booster_in_stock_xgboost(tmp_path):
    fit_table(power_laws(seed=0, rows=60)).save(tmp_path / "model")
    model, asked = load_model(tmp_path / "model"), power_laws(seed=1, rows=200)
    answers = model.answer_rows(asked.values)
    error, covered = errors_and_coverage(answers, asked.labels, asked.ppm)
    assert error < 0.03
    assert 0.85 <= covered <= 0.96

    columns = model.window.cut(as_fed(model, asked)[1], model.binding, 0).columns
    estimates = mapped(model.classifier.amounts.stages[0].map, columns)
    booster = xgboost.Booster(model_file=tmp_path / "model/amounts.json")
    exponents = estimates + booster.predict(xgboost.DMatrix(np.hstack([columns, estimates]))).astype(int)
    for answer, own in zip(answers, exponents, strict=True):
        if answer.ppm:
            steps = power(own[model.classes.index(answer.label)])
            assert answer.ppm == {answer.label: steps / 10**model.decimals}


def test_other_sensors_get_the_sturdy_amount_and_a_range_that_holds_on_every_target(trained):
    own, other = (read_recordings(shared(f"data/twin/{name}")) for name in ("B3", "B2"))
    model = trained("twin-b3", lambda: fit_recordings(own, TrainOptions(trigger=50, window_s=175)))
    feeds = as_fed(model, other)[1]
    found = [
        (model.describe("", run[0].outcome), each)
        for run, each in zip(model.trace(feeds), other, strict=True)
    ]
    answers, labels, ppm = zip(*((a, r.label, r.ppm) for a, r in found if a.label == r.label), strict=True)
    error, covered = errors_and_coverage(answers, labels, ppm)
    assert error < 0.3 and covered > 0.8

    lesson = Lesson(
        len(feeds[0].codes) - 1, model.classes.index(other[0].label), model.exponent_of(other[0].ppm)
    )
    some = [*feeds[::8], replace(feeds[0], lessons=(lesson,)), *feeds[::8]]
    assert run_on(model, some, "c") == run_on(model, some, "micropython") == run_on(model, some, "host")


def test_real_drift_rows():
    table = read_table(shared("data/drift/batch1.dat"))
    held = np.arange(len(table.values)) % 3 == 0
    asked = table_rows(table, held)
    answers = fit_table(table_rows(table, ~held)).answer_rows(asked.values)
    error, covered = errors_and_coverage(answers, asked.labels, asked.ppm)
    assert error < 0.05
    assert covered >= 0.85


def test_readings_narrow_the_range_and_it_is_open_past_the_trained_levels(model_for):
    model, _ = model_for("mega-mq8")

    def said(ppm):
        recording = play(Scene(60, {"CO": pulse(10, 99, ppm)}), model.board)
        return model.answers(recording)[0], [each for each in model.read(recording) if each.label != "air"]

    answer, readings = said(125)
    named = [each for each in readings if each.label == "CO"]
    widths = [high / low for low, high in (each.ppm_range["CO"] for each in (named[0], named[-1]))]
    assert widths[1] < widths[0]
    assert answer.ppm["CO"] == pytest.approx(125, rel=0.3)
    assert named[-1].ppm["CO"] == pytest.approx(125, rel=0.08)
    assert all(each.ppm == {} for each in readings if each.label == "unknown")
    assert said(220)[1][-1].ppm_range["CO"][1] is None
    assert said(46)[1][-1].ppm_range["CO"][0] == 0


def test_a_mixture_has_an_amount_of_each_gas():
    model = fit_recordings([mixed_air(seed=0)])
    scene = Scene(70, {"CO": pulse(20, 99, 160), "hydrogen": pulse(20, 99, 80)})
    last = model.read(play(scene, "uno-mq6", 0))[-1]
    assert (last.label, last.ppm) == ("both", pytest.approx({"CO": 160, "hydrogen": 80}, rel=0.25))


def spoilt(change):
    table = power_laws(seed=0)
    return change(table, np.array(table.labels) == "a")


@pytest.mark.parametrize(
    ("change", "note", "gases"),
    [
        (
            lambda t, a: replace(t, ppm=np.where(a, 50, t.ppm)),
            "for a: all its examples are at one level",
            "bc",
        ),
        (lambda t, a: replace(t, ppm=np.where(a, np.nan, t.ppm)), "for a: no example has a level", "bc"),
        (lambda t, a: replace(t, ppm=np.r_[np.nan, t.ppm[1:]]), "1 example(s) of a have no level", "abc"),
        (lambda t, a: replace(t, ppm=t.ppm[::-1]), "little better than a guess", ""),
        (
            lambda t, a: replace(t, gas_ppm={"radon": t.ppm}),
            "for radon: the data has its levels, but no class",
            "abc",
        ),
    ],
)
def test_data_that_cannot_support_an_amount_still_trains_and_says_why(change, note, gases):
    model = fit_table(spoilt(change))
    assert any(note in each for each in model.training.notes), model.training.notes
    assert "".join(model.trained_ppm) == gases


def test_a_model_of_data_with_no_levels_gives_none_and_says_nothing_of_them():
    model = fit_table(blobs(3))
    assert (model.answer_rows(blobs(3).values)[0].ppm, model.training.notes) == (None, ())


def test_amounts_give_way_to_a_limit_on_flash():
    whole = fit_table(power_laws(seed=0))
    model = fit_table(power_laws(seed=0), TrainOptions(flash_bytes=len(whole.image.data) - 100))
    assert (model.decimals, model.booster_json) == (None, whole.booster_json)
    assert "gives no amounts: there is no room" in model.training.notes[-1]


def levelled(model, **levels):
    return model.on_board(model.board.model_copy(update={"alarm_ppm": tuple(levels.items())}))


def test_the_alarm_waits_for_its_level_and_falls_only_below_it(model_for):
    model = levelled(model_for("uno-mq6")[0], co=120)
    readings = model.read(play(Scene(700, {"CO": [(10, 0), (310, 190), (610, 60)]}), model.board))
    alarmed = [each.ppm["CO"] for each in readings if each.alarm and each.ppm]
    assert (alarmed[0], alarmed[-1]) == (pytest.approx(121, abs=3), pytest.approx(105, abs=3))
    assert np.count_nonzero(np.diff([each.alarm for each in readings])) == 2
    assert readings[-1].label == "CO"


@pytest.mark.parametrize(
    ("gas", "ppm", "alarms"),
    [("CO", 70, False), ("CO", 4000, True), ("methane", 70, True), ("dimethyl-ether", 150, True)],
)
def test_only_a_named_gas_under_its_level_raises_no_alarm(model_for, gas, ppm, alarms):
    model = levelled(model_for("mega-mq8")[0], CO=10_000 if ppm > 200 else 150)
    readings = model.read(play(Scene(160, {gas: pulse(10, 60, ppm)}), model.board))
    assert any(each.alarm for each in readings) == alarms == readings[55].alarm


def test_a_level_that_the_model_cannot_measure_is_refused(model_for):
    model, recordings = model_for("mega-mq8")
    with pytest.raises(EnoseError, match="level for 'radon', which is not among the model's classes"):
        levelled(model, radon=5).check_levels()
    board = load_board("mega-mq8").model_copy(update={"alarm_ppm": (("CO", 50),)})
    with pytest.raises(EnoseError, match="level for CO, but the model gives no amount of it"):
        fit_recordings([replace(each, ppm=None) for each in recordings[:24]], TrainOptions(board=board))
