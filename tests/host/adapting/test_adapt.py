"""`adapt` and `predict --teach`, on made-up power laws, simulated sensors and real data."""

import json
from dataclasses import replace

import numpy as np
import pytest

from benchmarks.teaching import BATCHES, TWIN, answers, draw, shares, taught
from enose import EnoseError, load_model
from enose.adapting import adapt_to_data, adapt_to_unit
from enose.pipeline.unit import Unit
from enose.prediction import verify
from enose.recordings import read_recordings, read_table
from enose.simulator import Scene, play, pulse, simulate, write_recordings
from enose.training import TrainOptions, fit_recordings, fit_table
from enose.training.holdout.parts import table_rows
from tests.host.made_up import aged, continuous_air, odours, power_laws, pulses
from tests.support import ROOT, enose, shared, tool

FIRST = np.array([0.5, 1.6, 0.7, 1.0, 1.8, 0.6, 1.3, 0.8])
SECOND = np.array([1.7, 0.6, 0.5, 1.9, 1.0, 1.4, 0.7, 0.6])


def named(model, data, unit=None):
    return shares(answers(model, data, unit), data)[0]


def aged_puffs(model, seed, repeats):
    recordings = simulate(model.board, seed, model.classes, levels=2, repeats=repeats)
    return [aged(each, model.board) for each in recordings]


def test_adapting_again_keeps_what_earlier_rounds_taught(tmp_path):
    first, second = (power_laws(seed=1, gains=gains) for gains in (FIRST, SECOND))
    model = fit_table(power_laws(seed=0))
    adapt_to_data(model, power_laws(seed=2, rows=1, gains=FIRST)).save(tmp_path / "once")
    once = load_model(tmp_path / "once")
    twice = adapt_to_data(once, power_laws(seed=3, rows=1, gains=SECOND))
    with pytest.raises(EnoseError, match="adapted to already"):
        adapt_to_data(twice, power_laws(seed=2, rows=1, gains=FIRST))
    assert named(model, first) < 0.1
    assert min(named(once, first), named(twice, first), named(twice, second)) > 0.9


def test_a_model_that_is_adapted_to_other_gains_still_refuses_a_stranger():
    def of_gases(names, table):
        return table_rows(table, np.flatnonzero(np.isin(table.labels, names)))

    known, drifted = ["a", "b"], power_laws(seed=1, gains=FIRST)
    model = fit_table(of_gases(known, power_laws(seed=0)))
    adapted = adapt_to_data(model, of_gases(known, power_laws(seed=2, rows=2, gains=FIRST)))
    assert named(adapted, of_gases(known, drifted)) > 0.9
    assert {each.label for each in answers(adapted, of_gases(["c"], drifted))} == {"unknown"}


def test_a_class_with_no_example_moves_as_the_others_have(trained):
    model = trained("uno-six-gases", lambda: fit_recordings(simulate("uno-mq6", repeats=3)))
    examples, asked, right = aged_puffs(model, 1, 1), aged_puffs(model, 2, 5), []
    for gas in model.classes[:4]:
        adapted = adapt_to_data(model, [each for each in examples if each.label == gas])
        right.append(named(adapted, [each for each in asked if each.label != gas]))
    assert np.mean(right) > 0.955


def test_intervals_count_only_examples_that_could_be_left_out():
    model = fit_table(power_laws(seed=0))
    for rows, interval in ((1, (0, 1)), (3, (0.9, 1))):
        adapted = adapt_to_data(model, power_laws(seed=2, rows=rows, gains=FIRST))
        answer = adapted.answer_rows(power_laws(seed=1, gains=FIRST).values)[0]
        assert (answer.lower, answer.upper) == interval
        assert (adapted.training.validation, adapted.training.adaptations[0].right_before) == (None, 0)


@pytest.mark.parametrize("source", ["recordings", "unit"])
def test_aged_sensors_get_answers_readings_and_amounts_back(model_for, source, strict_c):
    tool("micropython")
    model, _ = model_for("uno-mq6")
    examples, asked = aged_puffs(model, 1, 1), aged_puffs(model, 2, 5)
    new = (
        adapt_to_data(model, examples)
        if source == "recordings"
        else adapt_to_unit(model, taught(model, examples))
    )
    assert named(model, asked) < 0.1 < 0.85 < named(new, asked)
    reading = new.read(aged(play(Scene(60, {"CO": pulse(10, 99, 150)}), model.board), model.board))[-1]
    assert reading.ppm == {"CO": pytest.approx(150, rel=0.25)}
    assert len(new.image.data) <= len(model.image.data) + 64
    assert not any(each.differences for each in verify(new))


@pytest.mark.parametrize(
    ("data", "options"),
    [
        (lambda seed: pulses(seed=seed), TrainOptions(recipe="boosting-paper")),
        (lambda seed: odours(seed=seed), TrainOptions()),
        (lambda seed: [continuous_air(seed)], TrainOptions()),
    ],
)
def test_other_kinds_of_model_adapt(data, options):
    def changed(recordings):
        return [
            replace(each, values=each.values * np.resize([1.2, 0.8], len(each.channels)))
            for each in recordings
        ]

    adapted = adapt_to_data(fit_recordings(data(0), options), changed(data(0)[:3]))
    for recording in changed(data(0)[-3:]):
        truths = {recording.label} if recording.row_labels is None else {"CO", "hydrogen"}
        assert {each.label for each in adapted.answers(recording)} - {"unknown"} == truths


def test_commands(model_for, tmp_path):
    model, _ = model_for("uno-mq6")
    model.save(tmp_path / "model")
    asked = aged_puffs(model, 2, 1)
    write_recordings(aged_puffs(model, 1, 1), tmp_path / "examples")
    write_recordings(asked, tmp_path / "asked")

    def labels(*arguments):
        lines = enose("predict", *arguments, tmp_path / "asked", "--json").stdout.splitlines()
        return {
            each["file"].rsplit("/")[-1]: each["label"] for each in map(json.loads, lines) if not each["slow"]
        }

    printed = enose("adapt", tmp_path / "model", tmp_path / "examples", "-o", tmp_path / "new").stdout
    assert "Before: 0 of 6 named rightly" in printed
    assert "After: 6 of 6 right" in printed
    truths = {each.name: each.label for each in asked}
    assert labels(tmp_path / "new") == truths
    assert labels("--teach", tmp_path / "examples", "--on", "c", tmp_path / "model") == truths


def test_what_cannot_be_adapted_is_refused(model_for):
    model, recordings = model_for("uno-mq6")
    quiet = replace(recordings[0], values=recordings[0].values[:25], times_s=recordings[0].times_s[:25])
    old = load_model(next((ROOT / "tests/released").rglob("model.json")).parent)
    for attempt, cause in (
        (lambda: adapt_to_data(model, [replace(recordings[0], label="radon")]), "'radon' is not among"),
        (lambda: adapt_to_data(model, [quiet]), "gives no answer, so it can teach nothing"),
        (lambda: adapt_to_data(model, [replace(quiet, label="air")]), "holds no example"),
        (lambda: adapt_to_unit(model, Unit()), "holds no taught example"),
        (lambda: adapt_to_data(old, recordings), "release 0.1.*Train it again"),
    ):
        with pytest.raises(EnoseError, match=cause):
            attempt()


@pytest.mark.slow
def test_real_drift():
    first, *later = (read_table(shared(f"data/drift/batch{number}.dat")) for number in (1, 2, 3, 9))
    model, rng = fit_table(first), np.random.default_rng(0)
    for batch in later:
        examples, rest = draw(batch, 2, rng)
        _, _, _, misnamed, stale, _ = shares(answers(model, rest), rest)
        assert misnamed < 0.1 < stale
        assert named(model, rest, taught(model, examples)) > 0.8
        assert named(adapt_to_data(model, examples), rest) > 0.85


@pytest.mark.slow
def test_real_drift_with_one_example_of_each_gas_at_every_batch():
    first, *later = (read_table(shared(f"data/drift/batch{number}.dat")) for number in BATCHES)
    trained, rng, right = fit_table(first), np.random.default_rng(0), []
    for _ in range(5):
        model = trained
        for batch in later:
            examples, rest = draw(batch, 1, rng)
            model = adapt_to_data(model, examples)
            right.append(named(model, rest))
    assert np.mean(right) > 0.935  # The luck of five draws moves it by about a point around 94.6 %.


@pytest.mark.slow
def test_real_twin_boards():
    model = fit_recordings(read_recordings(shared("data/twin/B3")), TWIN)
    examples, rest = draw(read_recordings(shared("data/twin/B1")), 1, np.random.default_rng(0))
    assert shares(answers(model, rest), rest)[3] < 0.1
    assert named(model, rest, taught(model, examples)) > 0.85
    assert named(adapt_to_data(model, examples), rest) > 0.95
