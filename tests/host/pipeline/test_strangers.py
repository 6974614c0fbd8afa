"""A gas that training never saw: in answers, in readings, and after teaching or adapting. Devices must agree."""

from dataclasses import replace

import numpy as np
import pytest

from benchmarks.teaching import TWIN, answers, draw, labels_of, shares, some, taught
from enose.adapting import adapt_to_data
from enose.pipeline.outcome import Feed, Lesson, Outcome
from enose.recordings import read_recordings
from enose.simulator import GASES, Scene, play, pulse, simulate
from enose.training import fit_recordings
from tests.host.made_up import PUFF_ROWS, aged, puffs_in_turn
from tests.host.pipeline.test_parity import assert_targets_equal_host, wild_feeds
from tests.support import shared

pytestmark = pytest.mark.usefixtures("strict_c")

BOARD, STRANGER = "pico-ads1115", "ethylene"
KNOWN = tuple(gas for gas in GASES if gas != STRANGER)
UNITS = range(20)


@pytest.fixture
def model(trained):
    return trained("all-but-ethylene", lambda: fit_recordings(simulate(BOARD, gases=KNOWN, repeats=4)))


def without(data, gas):
    return some(data, np.flatnonzero(labels_of(data) != gas))


def only(data, gas):
    return some(data, np.flatnonzero(labels_of(data) == gas))


def share_named(model, recordings):
    return np.mean([each.label in model.classes for one in recordings for each in model.read(one)[-10:]])


def test_readings_do_not_name_a_gas_that_its_answer_found_strange(model):
    puffs = [play(Scene(50, {STRANGER: pulse(10, 99, 100)}), BOARD, unit) for unit in UNITS]
    leaks = [play(Scene(100, {STRANGER: [(10, 0), (70, 100)]}), BOARD, unit) for unit in UNITS]
    assert share_named(model, leaks) > 0.4  # so the level alone does not tell
    assert share_named(model, puffs) < 0.2
    assert all(model.read(each)[-1].alarm for each in puffs)
    assert_targets_equal_host(model, [model.feed(each) for each in puffs[:6] + leaks[:2]])


@pytest.mark.parametrize("rise_s", [4, 8, 15, 30])
def test_a_known_gas_that_came_more_slowly_than_in_training_is_still_named(model, rise_s):
    scenes = [Scene(70, {gas: [(10, 0), (10 + rise_s, 100)]}) for gas in KNOWN]
    recordings = [play(scene, BOARD, unit) for unit, scene in enumerate(scenes)]
    assert [model.read(each)[-1].label for each in recordings] == list(KNOWN)
    assert_targets_equal_host(model, [model.feed(each) for each in recordings])


def test_a_refusal_ends_with_its_gas(model):
    strange = [play(Scene(40, {STRANGER: pulse(10, 99, 100)}), BOARD, unit) for unit in UNITS]
    unit, last = next(
        (unit, last) for unit in UNITS if (last := model.read(strange[unit])[-1]).label == "unknown"
    )
    then_a_leak = Scene(900, {STRANGER: pulse(10, 40, 100), last.best: [(200, 0), (800, 100)]})
    recording = play(then_a_leak, BOARD, unit)
    assert model.read(recording)[-1].label == last.best
    assert_targets_equal_host(model, [model.feed(recording)])


@pytest.mark.parametrize("way", ["taught", "adapted"])
def test_a_stranger_that_gets_a_name_after_ageing_seldom_gets_a_promise(model, way):
    examples, asked = (
        [aged(each, model.board) for each in simulate(BOARD, seed, repeats=2)] for seed in (1, 2)
    )
    examples = draw(without(examples, STRANGER), 3, np.random.default_rng(0))[0]
    new, unit = (
        (model, taught(model, examples)) if way == "taught" else (adapt_to_data(model, examples), None)
    )
    strange, known = (answers(new, data, unit) for data in (only(asked, STRANGER), without(asked, STRANGER)))
    assert np.mean([each.label != "unknown" for each in strange]) > 0.3
    assert np.mean([each.lower > 0 for each in strange]) < 0.25
    assert np.mean([each.lower > 0.5 for each in known]) > 0.8
    if way == "adapted":
        assert_targets_equal_host(new, [new.feed(each) for each in asked[::4]])


def test_a_taught_device_gives_no_counts_with_unknown_or_a_vague_name(model):
    gases = [*KNOWN, *KNOWN, *[STRANGER] * 4, "CO"]
    codes = aged(puffs_in_turn(model.board, gases), model.board).values.astype(np.int16)
    lessons = tuple(Lesson(PUFF_ROWS * k + 270, model.classes.index(gases[k])) for k in range(10))
    outcomes = assert_targets_equal_host(model, [Feed("aged", codes, zero=True, lessons=lessons)])
    given = [each for each in outcomes if isinstance(each, Outcome) and not each.stale]
    refused = [each.total for each in given if not each.known]
    assert len(refused) > 3 and not any(refused)
    of_stranger = [each.total for each in given if each.known and 10 <= each.at // PUFF_ROWS < 14]
    assert 0 in of_stranger and given[-1].total > 0


@pytest.mark.slow
def test_a_real_stranger_that_ends_like_a_known_gas_is_told_by_how_it_rose():
    own, other = (read_recordings(shared(f"data/twin/{name}")) for name in ("B2", "B1"))
    model = fit_recordings(without(own, "ethanol"), TWIN)
    for strange in (only(own, "ethanol"), only(other, "ethanol")):
        assert shares(answers(model, strange), strange)[2] > 0.9
    known = without(other, "ethanol")
    assert shares(answers(model, known), known)[0] > 0.9
    assert_targets_equal_host(model, [*(model.feed(each) for each in other[::5]), *wild_feeds(model, 0)])


@pytest.mark.slow
def test_the_rise_gives_way_where_flash_is_short():
    recordings = read_recordings(shared("data/twin/B1"))
    probes = [
        fit_recordings(recordings, replace(TWIN, flash_bytes=size)).classifier.stages[-1].unknown.probe_count
        for size in (None, 1300)
    ]
    assert probes == [16, 8]
