"""What lessons do to a unit, in the reference pipeline. test_parity.py holds the devices to it."""

from dataclasses import replace

import numpy as np
import pytest

from enose.bench.air import Inlet
from enose.board import load_board
from enose.pipeline.outcome import Feed, Lesson
from enose.pipeline.unit import Unit
from enose.prediction.feeds import as_fed
from enose.prediction.lessons import taught_unit, with_lessons
from enose.simulator import GASES, Scene, play, pulse, simulate
from enose.training import TrainOptions, fit_recordings, fit_table
from tests.host.made_up import PUFF_ROWS, aged, breathed, odours, power_laws, puffs_in_turn

GAINS = np.array([0.5, 1.6, 0.7, 1.0, 1.8, 0.6, 1.3, 0.8])


@pytest.fixture(scope="module")
def table_model():
    return fit_table(power_laws(seed=0))


def taught(model, data):
    return taught_unit(model, with_lessons(model, *as_fed(model, data)))


def answers(model, table, unit=None):
    return model.answers_to(as_fed(model, table)[1], unit)


def share_right(given, table):
    return np.mean([each.label for each in given] == np.array(table.labels))


def test_drifted_rows_are_unknown_and_then_stale_but_fresh_ones_are_neither(table_model):
    fresh, drifted = power_laws(seed=1, rows=100), power_laws(seed=1, gains=GAINS)
    assert share_right(answers(table_model, fresh), fresh) > 0.95
    assert not any(each.stale for each in answers(table_model, fresh))
    given = answers(table_model, drifted)
    assert {each.label for each in given} == {"unknown"}
    assert [each.stale for each in given[3:6]] == [False, True, True]


def test_a_stale_unit_promises_nothing_until_it_has_named_enough_again(table_model):
    drifted, fresh = power_laws(seed=1, rows=4, gains=GAINS), power_laws(seed=1, rows=6)
    given = table_model.answer_rows(np.vstack([drifted.values, fresh.values]))[12:]
    assert (given[0].label, given[0].stale, given[0].lower, given[0].upper) == ("a", True, 0, 1)
    assert given[0].ppm_range == {"a": (0, None)}
    assert not given[-1].stale
    assert given[-1].lower > 0.9


def test_one_example_of_each_gas_restores_names_and_amounts(table_model):
    drifted = power_laws(seed=1, gains=GAINS)
    given = answers(table_model, drifted, taught(table_model, power_laws(seed=2, rows=1, gains=GAINS)))
    assert share_right(given, drifted) > 0.9
    errors = [
        abs(each.ppm.get(gas, 0) / ppm - 1)
        for each, gas, ppm in zip(given, drifted.labels, drifted.ppm, strict=True)
    ]
    assert np.median(errors) < 0.1
    assert max(each.lower for each in given) <= 0.5  # three lessons show next to nothing


@pytest.fixture(scope="module")
def five_gases():
    """A model that never saw hydrogen, and puffs of all six gases on aged sensors, with one more of each to teach."""
    model = fit_recordings(simulate(gases=GASES[:5], levels=5, repeats=4))
    puffs = [aged(each, model.board) for each in simulate(seed=1, levels=5, repeats=2)]
    lessons = {each.label: aged(each, model.board) for each in simulate(seed=2, levels=2, repeats=1)}
    return model, puffs, lessons


def said_after(five_gases, gases):
    model, puffs, lessons = five_gases
    runs = model.runs([model.feed(each) for each in puffs], taught(model, [lessons[gas] for gas in gases]))
    said = [model.describe("", run.answers[0].outcome).label for run in runs]
    return np.array(said), np.array([each.label for each in puffs])


def test_a_taught_unit_with_aged_sensors_names_its_gases_and_refuses_most_of_a_stranger(five_gases):
    said, truths = said_after(five_gases, GASES[:5])
    assert np.mean((said == truths)[truths != "hydrogen"]) >= 0.9
    assert np.mean(said[truths == "hydrogen"] == "unknown") > 0.5


def test_one_lesson_serves_for_other_levels_of_its_gas_after_much_ageing():
    """One unit's own recordings hardly vary, so its classes are small beside what strength does to aged sensors."""
    board, gases = load_board("pico-ads1115"), ("CO", "hydrogen", "methane")
    doses, inlet = [(gas, ppm) for ppm in (50, 200, 70, 170, 100, 140) for gas in gases], Inlet(board)
    model = fit_recordings(breathed(inlet, board, doses), TrainOptions(board=board))
    inlet.age(1.5)
    unit = taught(model, breathed(inlet, board, [(gas, 100) for gas in gases]))
    runs = model.runs([model.feed(each) for each in breathed(inlet, board, doses)], unit)
    said = np.array([model.describe("", run.answers[0].outcome).label for run in runs])
    assert np.mean(said == [gas for gas, _ in doses]) >= 0.9


def test_a_gas_that_has_not_been_taught_yet_is_not_named_as_one_that_has(five_gases):
    said, truths = said_after(five_gases, GASES[1:3])
    assert np.mean((said == truths)[np.isin(truths, GASES[1:3])]) >= 0.8
    assert np.mean((said != truths) & (said != "unknown")) <= 0.05


def test_one_wrong_lesson_is_disputed_and_a_second_is_believed(table_model):
    fresh, others = power_laws(seed=1), power_laws(seed=2, rows=2)
    wrong = replace(others, values=others.values[[0, 3]], labels=("b", "b"), files=others.files[:2], ppm=None)
    once = replace(wrong, values=wrong.values[:1], labels=("b",), files=wrong.files[:1])
    unit = taught(table_model, once)
    assert [each.disputed for each in unit.examples] == [True]
    assert [each.label for each in answers(table_model, fresh, unit)] == [
        each.label for each in answers(table_model, fresh)
    ]
    assert table_model.answers_to(as_fed(table_model, wrong)[1], taught(table_model, wrong))[1].label == "b"


def test_names_that_keep_being_found_wrong_make_a_unit_stale(table_model):
    (feed,) = as_fed(table_model, power_laws(seed=1, rows=2))[1]
    lessons = tuple(Lesson(row, (row + 1) % 3) for row in range(5))
    given = table_model.answers_to([replace(feed, lessons=lessons)])
    assert [each.stale for each in given] == [False] * 5 + [True]


def test_wrong_answers_soon_outweigh_the_training_counts_and_are_forgotten_in_time(table_model):
    row = as_fed(table_model, power_laws(seed=1, rows=1))[1][0].codes[:1]
    unit = Unit()

    def lower_after(labels):
        table_model.runs([Feed("", row, lessons=(Lesson(0, label),)) for label in labels], unit)
        return table_model.answers_to([Feed("", row)], Unit(taught=unit.taught))[0].lower

    assert lower_after([]) > 0.95
    assert lower_after([1, 0] * 6) < 0.6
    assert lower_after([0] * 200) > 0.95


def test_the_store_is_bounded_and_keeps_every_class(table_model):
    rows = power_laws(seed=2, rows=20, gains=GAINS)
    order = np.argsort(rows.labels, kind="stable")
    by_class = replace(rows, values=rows.values[order], labels=tuple(np.array(rows.labels)[order]), ppm=None)
    kept = [each.label for each in taught(table_model, by_class).examples]
    assert len(kept) == table_model.classifier.space.capacity
    assert np.ptp(np.bincount(kept)) <= 1


def test_teaching_a_puff_changes_readings_too_and_twenty_times_the_gas_stays_unknown(model_for):
    model, _ = model_for("uno-mq6")
    puffs = model.feed(aged(puffs_in_turn(model.board, model.classes), model.board))
    unit = Unit()
    lessons = tuple(Lesson(PUFF_ROWS * k + 270, k, model.exponent_of(100)) for k in range(3))
    model.runs([replace(puffs, lessons=lessons)], unit)

    def last_reading(gas, ppm, unit):
        feed = model.feed(aged(play(Scene(60, {gas: pulse(10, 99, ppm)}), model.board), model.board))
        return model.describe_reading("", model.runs([feed], unit)[0].readings[-1])

    for gas in model.classes:
        assert last_reading(gas, 140, None).ppm != {gas: pytest.approx(140, rel=0.15)}
        assert last_reading(gas, 140, unit).ppm == {gas: pytest.approx(140, rel=0.15)}
        assert (last_reading(gas, 4000, unit).label, last_reading(gas, 4000, unit).alarm) == ("unknown", True)


def test_a_model_with_no_onsets_is_taught_its_latest_reading():
    def elsewhere(recordings):
        return [replace(each, values=each.values * [1.5, 0.6, 1.3, 0.7]) for each in recordings]

    model, asked = fit_recordings(odours()), elsewhere(odours(seed=1, repeats=2))
    feeds = [model.feed(each) for each in asked]
    right = []
    for unit in (None, taught(model, elsewhere(odours(seed=2, repeats=1)))):
        labels = [model.describe_reading("", run.readings[-1]).label for run in model.runs(feeds, unit)]
        right.append(sum(label == each.label for label, each in zip(labels, asked, strict=True)))
    assert right[0] < right[1] == len(asked)


def test_slow_leaks_that_begin_as_unknown_do_not_make_a_unit_stale(model_for):
    model, _ = model_for("uno-mq6")
    leaks = [(600 * k + at, ppm) for k in range(7) for at, ppm in ((30, 0), (400, 150), (401, 0))]
    answers = model.answers(play(Scene(4200, {"CO": leaks}), model.board))
    assert [each.label for each in answers if each.slow].count("unknown") >= 5
    assert not any(each.stale for each in answers)
