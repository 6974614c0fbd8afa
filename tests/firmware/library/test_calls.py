"""The library's calls, in C and in MicroPython."""

import numpy as np
import pytest

from enose.model.feeding import table_feed
from enose.simulator import Scene, play
from tests.firmware.library import rig
from tests.firmware.library.rig import CHANGED, SAVED, assert_equals_host, of_kind, rows, taught_feed
from tests.host.made_up import aged, puffs_in_turn

pytestmark = pytest.mark.parametrize("language", ["c", "micropython"])


@pytest.fixture
def nose(driver, board_model, language):
    return driver(board_model, language)


@pytest.fixture
def aged_puff(board_model):
    """Of CO, on sensors that have moved so far that it is not named."""
    return rows(aged(puffs_in_turn("uno-mq6", ["CO"]), board_model.board).values)


def first_label(printed):
    return of_kind("answer", printed)[0][0]


def test_answers_readings_amounts_and_faults_equal_the_hosts(nose, board_model):
    feed, script = taught_feed(board_model)
    printed = nose(*script)
    assert_equals_host(printed, board_model, feed)
    assert of_kind("fault", printed) and any(line[-1] for line in of_kind("reading", printed))


def test_a_lesson_outlasts_a_power_cut_and_can_be_taken_back(nose, aged_puff, tmp_path):
    state = tmp_path / "state"
    assert first_label(nose("zero", *aged_puff, "teach CO 100", f"save {state}")) != "CO"
    assert first_label(nose(f"restore {state}", *aged_puff)) == "CO"
    assert first_label(nose(f"restore {state}", "unteach", *aged_puff)) != "CO"
    assert first_label(nose(f"restore {state}", "forget", *aged_puff)) != "CO"


def test_a_zeroed_unit_keeps_its_own_clean_air(nose, tmp_path):
    state, air = tmp_path / "state", play(Scene(8, {}), "uno-mq6", 0).values
    other_sensors = rows(np.rint(air * [1.5, 0.6, 1.3, 0.7, 1.4, 1]))
    assert of_kind("reading", nose(*other_sensors))[-1][6]  # the alarm
    printed = nose("zero", "unsaved", *other_sensors, "unsaved", f"save {state}", "unsaved")
    assert of_kind("unsaved", printed) == [[SAVED], [CHANGED], [SAVED]]
    assert {line[0] for line in of_kind("reading", nose(f"restore {state}", *other_sensors))} == {"air"}


def test_a_lesson_that_settles_after_it_was_saved_is_to_be_saved_again(nose, board_model, tmp_path):
    recording = puffs_in_turn("uno-mq6", ["CO"])
    puff, save = rows(recording.values), f"save {tmp_path / 'state'}"
    answered = board_model.run(board_model.feed(recording))[0].at + 1
    # The alarm is saved on the way, so that only the lesson is left.
    script = [*puff[:answered], "teach CO 0", "unsaved", *puff[answered : answered + 30], save, "unsaved"]
    printed = nose(*script, *puff[answered + 30 : 390], "unsaved")
    assert of_kind("unsaved", printed) == [[CHANGED], [SAVED], [CHANGED]]


def test_a_damaged_state_or_another_models_is_refused_and_changes_nothing(
    nose, driver, table_model, language, aged_puff, tmp_path
):
    state, other = tmp_path / "state", tmp_path / "other"
    nose("zero", *aged_puff, "teach CO 0", f"save {state}")
    driver(table_model, language)(f"save {other}")
    good = state.read_bytes()
    flipped = [good[:k] + bytes([good[k] ^ 1 << k % 8]) + good[k + 1 :] for k in range(len(good))]
    damaged = [b"", good[:3], good[:-1], good + b"\0", bytes(len(good)), b"\xff" * len(good), *flipped]
    for k, data in enumerate(damaged):
        (tmp_path / str(k)).write_bytes(data)
    attempts = [f"restore {tmp_path / str(k)}" for k in range(len(damaged))]
    printed = nose(f"restore {state}", *attempts, f"restore {other}", *aged_puff)
    assert of_kind("error", printed) == [[rig.DAMAGED]] * len(damaged) + [[rig.OTHER_MODEL]]
    assert first_label(printed) == "CO"


def test_a_call_that_cannot_be_obeyed_says_why(nose, driver, table_model, language, aged_puff):
    printed = nose("teach CO 0", "unteach", *aged_puff, "teach C 0", "teach COx 0", "reset", "teach CO 0")
    assert of_kind("error", printed) == [
        [each] for each in (rig.NO_ANSWER, rig.NO_LESSON, rig.NO_CLASS, rig.NO_CLASS, rig.NO_ANSWER)
    ]
    not_finite = rows([[1.0] * 7 + [each] for each in (np.nan, np.inf, -np.inf)])
    printed = driver(table_model, language)("zero", *not_finite)
    assert printed == [["error", rig.NO_AIR]] + [["error", "row"]] * 3


def test_values_are_rounded_as_on_the_host(driver, table_model, language):
    rng = np.random.default_rng(0)
    # Weak responses show a single step, and these lie on the ties between steps.
    ties = rng.integers(-3, 40, (200, 8)) + 0.5
    values = np.vstack([rig.values_of(table_model, ties), rng.choice([-1e308, -1e9, 0, 1e9, 1e308], (20, 8))])
    values = np.vstack([values, rig.values_of(table_model, np.array(table_model.typical[1:]) + 0.5)])
    with np.errstate(over="ignore"):
        feed = table_feed(table_model.inputs, "ties", values)
    assert_equals_host(driver(table_model, language)(*rows(values)), table_model, feed)
