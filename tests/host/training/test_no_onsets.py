"""What default training decides from the data alone: whether there are onsets, and how long a window is."""

import json
from dataclasses import replace

import numpy as np
import pytest

from enose.prediction import run_on
from enose.recordings import ReadOptions, read_recordings
from enose.training import TrainOptions, fit_recordings, train_recordings
from tests.host.made_up import PATTERNS, odours, pulse, pulses, recording, write_csv
from tests.support import enose, shared


def named(model, recordings):
    return np.mean([reading.label == each.label for each in recordings for reading in model.read(each)])


def test_two_second_files_of_fifty_classes():
    model = fit_recordings(odours(50, seconds=2, channels=8))
    assert model.trigger == "none" and named(model, odours(50, 2, seconds=2, channels=8, seed=1)) > 0.9


@pytest.mark.parametrize("gas", ["c1", "unknown"])
def test_a_short_gas_after_air_gets_an_answer_on_every_target(gas):
    model = fit_recordings([replace(each, label=each.label.replace("c0", "air")) for each in odours()])
    air, odour, _ = odours(repeats=1, seed=1)
    values = odour.values[:50] * ([1] if gas == "c1" else [9, 0.1, 9, 0.1])
    brief = recording(np.vstack([air.values, values]), None, "brief.csv")
    assert [each.label for each in model.answers(brief)] == ["air", gas]
    feeds = [model.feed(brief)]
    assert run_on(model, feeds, "c") == run_on(model, feeds, "micropython") == run_on(model, feeds, "host")


def test_one_long_sitting_for_each_odour_is_enough_to_measure():
    model = train_recordings(odours(repeats=1, seconds=60))
    assert model.trigger == "none" and model.training.validation.accuracy > 0.9


def test_train_says_that_there_are_no_onsets_and_predict_gives_readings(tmp_path):
    data, new = write_csv(tmp_path / "data", odours()), write_csv(tmp_path / "new", odours(repeats=1, seed=1))
    done = enose("train", data, "--label-pattern", r"(c\d)", "-o", tmp_path / "model")
    assert "has no onsets" in done.stderr and "readings (" in done.stdout
    assert "Principal components" in (tmp_path / "model/report.html").read_text()
    lines = enose("predict", tmp_path / "model", new / "c1_0.csv", "--readings", "--json").stdout.splitlines()
    assert [(each["t_s"], each["label"]) for each in map(json.loads, lines)] == [
        (k + 0.9, "c1") for k in range(8)
    ]
    assert "c2 [" in enose("predict", tmp_path / "model", new / "c2_0.csv").stdout
    assert "clean air" in enose("predict", tmp_path / "model", new, "--zero", status=2).stderr


def test_the_window_grows_only_where_the_gases_part_late():
    rng, late = np.random.default_rng(0), []
    for k in range(30):
        values = pulse(PATTERNS[0], rng, length_s=70) + pulse(PATTERNS[k % 3] / 2, rng, 25, 70, level=0)
        late.append(recording(values, "abc"[k % 3], f"{k}.csv"))
    assert fit_recordings(late).window.rows > 210
    assert fit_recordings(pulses(length_s=70)).window.rows == 60
    assert fit_recordings(late, TrainOptions(window_s=40)).window.rows == 400


def test_a_model_remembers_how_its_files_were_read(tmp_path):
    for folder, recordings in (("data", pulses()), ("new", pulses(repeats=1, seed=1))):
        (tmp_path / folder).mkdir()
        for each in recordings:
            np.savetxt(tmp_path / folder / each.name, each.values.T, "%.2f", ",")
    enose("train", tmp_path / "data", "--transpose", "--rate", 10, "-o", tmp_path / "model")
    assert ": b [" in enose("predict", tmp_path / "model", tmp_path / "new/b_0.csv").stdout
    # A file of another kind is still read as it stands.
    plain = write_csv(tmp_path / "plain", pulses(repeats=1, seed=1))
    assert ": b [" in enose("predict", tmp_path / "model", plain / "b_0.csv").stdout


@pytest.mark.slow
def test_the_kinds_of_odour_in_a_room_that_training_never_saw():
    rooms = read_recordings(shared("data/rooms"), ReadOptions(label_pattern="^([a-z]+)"))
    scores = []
    for room in {each.path.parent for each in rooms}:
        model = fit_recordings([each for each in rooms if each.path.parent != room])
        scores.append(named(model, [each for each in rooms if each.path.parent == room]))
    assert np.mean(scores) >= 0.75
