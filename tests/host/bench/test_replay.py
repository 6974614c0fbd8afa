import json
import time
from dataclasses import replace
from xml.etree import ElementTree

import pytest

from enose.bench.junit import write_junit
from enose.bench.replay import compare, replay
from enose.bench.teaching import read_counts, teach
from enose.emulators import VirtualBoard
from enose.link import Answer, Link, State
from enose.link.feeding import feed_commands, run_feed, run_feed_with_readings
from enose.model import load_model
from enose.pipeline.unit import Unit
from enose.simulator import Scene, play, write_recordings
from tests.host.link.scripted import Scripted
from tests.host.model.images import with_image, with_last_byte_damaged
from tests.support import enose

pytestmark = pytest.mark.slow
both_runtimes = pytest.mark.parametrize("board", ["pico-ads1115", "mega-mq8"])


def with_one_leaf_changed(model, feed):
    """The same model, but for the first leaf of its first tree that `feed` reaches."""
    booster = json.loads(model.booster_json)
    tree = booster["learner"]["gradient_booster"]["model"]["trees"][0]
    for node in (node for node, child in enumerate(tree["left_children"]) if child < 0):
        tree["split_conditions"][node] += 2.0**-model.shift
        changed = replace(model, booster_json=json.dumps(booster).encode())
        if changed.run(feed) != model.run(feed):
            return changed
        tree["split_conditions"][node] -= 2.0**-model.shift
    raise AssertionError("no leaf was reached")


def junit(result, tmp_path):
    write_junit(result, tmp_path / "report.xml")
    return ElementTree.parse(tmp_path / "report.xml").find("testsuite")


@both_runtimes
def test_the_command_passes_and_fails_for_another_model(board, virtual_model, tmp_path):
    model, recordings = virtual_model(board)
    model.save(tmp_path / "model")
    with_one_leaf_changed(model, model.feed(recordings[0])).save(tmp_path / "other")
    broken = recordings[3].values.copy()
    broken[30:] = 0
    write_recordings([*recordings[:3], replace(recordings[3], values=broken)], tmp_path / "data")
    with VirtualBoard(model, speed=5) as virtual:
        arguments = ["data", "--port", virtual.port, "--timeout=60", "--junit"]
        good = enose("replay", "model", *arguments, "good.xml", cwd=tmp_path)
        bad = enose("replay", "other", *arguments, "bad.xml", cwd=tmp_path, status=1)
        with Link(virtual.port) as link:
            assert not link.state.fed
    assert f"4 of 4 recordings match the host bit for bit (model {model.hash}, 3 answers)" in good.stdout
    assert "readings were compared too" in good.stdout
    assert "fault open" in good.stdout and "On the device: an answer took" in good.stdout
    assert f"another model, {model.hash}" in bad.stderr and load_model(tmp_path / "other").hash in bad.stderr
    for name, errors in (("good.xml", 0), ("bad.xml", 4)):
        report = ElementTree.parse(tmp_path / name)
        assert (len(report.findall(".//testcase")), len(report.findall(".//error"))) == (4, errors)


@both_runtimes
def test_a_leaf_corrupted_in_flash_is_named_as_a_damaged_model(board, virtual_model):
    model, recordings = virtual_model(board)
    with VirtualBoard(with_last_byte_damaged(model)) as virtual:
        (case,) = replay(model, [model.feed(recordings[0])], virtual.port, timeout_s=60).cases
    assert "its model is damaged" in case.error


@both_runtimes
def test_a_wrong_leaf_behind_the_right_hash_is_caught_by_the_scores(board, virtual_model, tmp_path):
    model, recordings = virtual_model(board)
    feed = model.feed(recordings[0])
    corrupted = with_one_leaf_changed(model, feed)
    # As if memory went bad after the device's own check: the hashes agree, and the trees do not.
    expected = with_image(model, hash=corrupted.hash)
    with VirtualBoard(corrupted, speed=5) as virtual:
        result = replay(expected, [feed], virtual.port, timeout_s=60)
    assert not result.passed
    assert "scores" in junit(result, tmp_path).find("testcase/failure").get("message")


@both_runtimes
def test_taught_counts_are_read_back_and_allowed_for(board, virtual_model):
    model, recordings = virtual_model(board)
    feed = model.feed(recordings[0])
    with VirtualBoard(model, speed=5) as virtual:
        with Link(virtual.port, timeout_s=60) as link:
            (before,) = run_feed(link, feed, hold_s=600)
            teach(link, model.classes[before.best - 1])
            (count,) = read_counts(link).counts
        result = replay(model, [feed], virtual.port, timeout_s=60)
    assert (count.category, count.right, count.total) == (before.category, 0, 1)
    assert result.passed, result.cases
    assert (result.answers[0].right, result.answers[0].total) == (before.right // 2, before.total // 2 + 1)


@both_runtimes
def test_a_taught_slow_answer_is_an_example_for_the_readings_and_is_allowed_for(board, virtual_model):
    model, _ = virtual_model(board)
    feed = model.feed(play(Scene(15, {"CO": [(0, 150)]}), board))
    with VirtualBoard(model, speed=5) as virtual:
        with Link(virtual.port, timeout_s=60) as link:
            (answer,) = run_feed(link, feed, hold_s=600)
            teach(link, "CO", ppm=300)
            (example,) = read_counts(link).examples
        result = replay(model, [feed, replace(feed, zero=True)], virtual.port, timeout_s=60)
    assert answer.slow and result.passed, result.cases
    in_gas, zeroed = (case.readings for case in result.cases)
    assert example.points[0] is None and example.points[1]
    assert in_gas[-1].ppm == {"CO": pytest.approx(300, rel=0.1)}
    assert (in_gas[-1].label, zeroed[-1].label) == ("CO", "air")


def test_a_reading_that_is_wrong_misprinted_or_missing_is_a_difference(virtual_model):
    model, _ = virtual_model("pico-ads1115")
    feed = model.feed(play(Scene(30), model.board))
    with VirtualBoard(model, speed=5) as virtual, Link(virtual.port, timeout_s=60) as link:
        *others, last = run_feed_with_readings(link, feed)
    assert compare(model, feed, [*others, last], Unit()) == []
    for key, value in {"label": "CO", "alarm": True, "stale": True, "excess": -1, "lower": 0.123}.items():
        (found,) = compare(model, feed, [*others, last.model_copy(update={key: value})], Unit())
        assert found.startswith("row 299: ") and key in found
    gas = {"ppm": {"CO": 0.1}, "ppm_range": {"CO": (0, None)}}
    for amounts, word in ((gas, "amounts"), ({"ppm": None}, "ppm is None")):
        assert word in compare(model, feed, [*others, last.model_copy(update=amounts)], Unit())[0]
    found = compare(model, feed, [], Unit())
    assert (found[0], found[-1]) == ("row 9: only the host gives a reading", "and 10 more")


def test_a_model_with_no_onsets(no_onsets):
    model, recordings = no_onsets
    with VirtualBoard(model, speed=5) as virtual:
        result = replay(model, [model.feed(each) for each in recordings[:3]], virtual.port, timeout_s=60)
    assert result.passed, result.cases
    assert [case.readings[-1].label for case in result.cases] == ["CO", "air", "methane"]


@both_runtimes
def test_a_device_whose_bench_goes_away_returns_to_its_sensors(board, virtual_model):
    model, recordings = virtual_model(board)
    with VirtualBoard(model, speed=5) as virtual, Link(virtual.port, timeout_s=60) as link:
        said = link.commands(feed_commands(model.feed(recordings[0]), hold_s=15))
        assert [message.fed for message in said if isinstance(message, Answer)] == [True]
        assert not virtual.pin(model.board.pins.alarm)
        link.wait_for(State, wanted=lambda state: not state.fed)


def test_a_pause_of_the_bench_is_survived(virtual_model):
    model, recordings = virtual_model("pico-ads1115")
    feed = model.feed(recordings[0])

    class Dozing(Link):
        def _write(self, data):
            sent.append(data)
            if len(sent) == 30:
                time.sleep(0.5)
            super()._write(data)

    sent = []
    with VirtualBoard(model, speed=20) as virtual, Dozing(virtual.port, timeout_s=60) as link:
        assert [message.outcome(model) for message in run_feed(link, feed, hold_s=1)] == model.run(feed)
    assert b"bench 10\n" in sent


def test_a_real_restart_in_mid_run_spoils_one_recording_only(virtual_model, monkeypatch):
    model, recordings = virtual_model("pico-ads1115")
    write, sent = Link._write, []

    def with_a_stray_ctrl_c(link, data):
        sent.append(data)
        write(link, b"\x03" * (len(sent) == 30) + data)

    monkeypatch.setattr(Link, "_write", with_a_stray_ctrl_c)
    with VirtualBoard(model, speed=5) as virtual:
        first, second = replay(
            model, [model.feed(each) for each in recordings[:2]], virtual.port, timeout_s=60
        ).cases
    assert "restarted" in first.error and second.passed and second.messages


def test_sixteen_sensors_with_a_valve(virtual_model):
    model, recordings = virtual_model("pico-mcp3208")
    with VirtualBoard(model, speed=5) as virtual:
        result = replay(model, [model.feed(recordings[0])], virtual.port, timeout_s=60)
    assert result.passed and len(result.answers) == 1


def test_a_silent_port_and_a_device_that_falls_silent(model_for, tmp_path):
    model, recordings = model_for("mega-mq8")
    feeds = [replace(model.feed(each), name="a<\x1b>&.csv") for each in recordings[:20]]
    with Scripted({"info": [], "info ?": []}) as device:
        result = replay(model, feeds, device.port, timeout_s=0.3)
        assert device.heard.count("info") == 1
    assert all("the port is silent" in case.error for case in result.cases)
    assert junit(result, tmp_path).get("errors") == "20"
    with Scripted({"feed": []}, model=model.hash, signature=f"{model.binding.signature:08x}") as device:
        assert "fell silent" in replay(model, feeds[:1], device.port, timeout_s=1).cases[0].error
    with Scripted(model="0123abcd") as device:
        assert "from release 0.1" in replay(model, feeds[:1], device.port).cases[0].error
    with Scripted() as device:
        assert "only the recorder" in replay(model, feeds[:1], device.port).cases[0].error
    with Scripted(model=model.hash, signature=f"{model.binding.signature:08x}") as device:
        assert (
            "only the host gives an answer" in replay(model, feeds[:1], device.port).cases[0].differences[0]
        )
