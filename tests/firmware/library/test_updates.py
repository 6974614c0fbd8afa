"""An updatable library runs later models as the host does, and refuses those that it cannot run."""

from dataclasses import replace

import numpy as np
import pytest

from enose.build.library.model_file import model_file
from enose.simulator import Scene, play, simulate
from enose.training import TrainOptions, fit_recordings, fit_table
from tests.firmware.library import rig
from tests.firmware.library.rig import assert_equals_host, of_kind, rows, taught_feed
from tests.host.made_up import blobs, power_laws

LANGUAGES = ["c", "micropython"]


def few(board="uno-mq6", **options):
    return simulate(board, **{"gases": ("CO", "methane"), "levels": 3, "repeats": 3} | options)


def named_table(classes):
    return replace(blobs(classes, columns=8, rows=8), columns=power_laws(0).columns)


LATER = {
    "default-uno-mq6": lambda: fit_recordings(simulate("uno-mq6")),
    "library-summary": lambda: fit_recordings(few(), TrainOptions(recipe="venn-paper", signal="volts")),
    "library-long": lambda: fit_recordings(few(seed=1), TrainOptions(window_s=8.5, early=False)),
}


@pytest.fixture
def load(tmp_path):
    """The command that loads a model, or bytes."""

    def command(what):
        path = tmp_path / f"{len(list(tmp_path.iterdir()))}.bin"
        path.write_bytes(what if isinstance(what, bytes) else model_file(what))
        return f"load {path}"

    return command


@pytest.mark.parametrize("later", [None, *LATER])
def test_a_later_model_runs_as_on_the_host(driver, board_model, trained, load, later):
    model = trained(later, LATER[later]) if later else board_model
    feed, script = taught_feed(model)
    assert_equals_host(driver(board_model, "c", True)(*[load(model)] * bool(later), *script), model, feed)


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_later_table_brings_its_own_scales_and_classes(driver, table_model, trained, load, language):
    model = trained("library-eight", lambda: fit_table(named_table(8)))
    feed, script = taught_feed(model)
    assert_equals_host(driver(table_model, language, True)(load(model), *script), model, feed)


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_refused_update_leaves_the_model_running(driver, board_model, table_model, load, language):
    good = model_file(board_model)
    places = [*range(60), *range(60, len(good), 97), len(good) - 1]
    flipped = [good[:k] + bytes([good[k] ^ 1 << k % 8]) + good[k + 1 :] for k in places]
    damaged = [b"", good[:20], good[:-1], b"\xff" * len(good), board_model.image.data, *flipped]
    feed, script = taught_feed(board_model)
    script[150:150] = map(load, [*damaged, table_model])
    printed = driver(board_model, language, True)(*script)
    refusals = [[rig.DAMAGED]] * len(damaged) + [[rig.OTHER_INPUTS]]
    assert of_kind("error", printed)[: len(refusals)] == refusals
    assert_equals_host(printed, board_model, feed)


def test_a_model_beyond_the_limits_is_refused(driver, board_model, table_model, load):
    no_readings = fit_recordings(few(), TrainOptions(watch=False))
    other_rate = replace(board_model, inputs=board_model.inputs.model_copy(update={"rate_hz": 5.0}))
    printed = driver(board_model, "c", True)(load(no_readings), load(other_rate))
    assert of_kind("error", printed) == [[rig.OTHER_KIND], [rig.OTHER_INPUTS]]
    names = table_model.inputs.names[::-1]
    other_order = replace(table_model, inputs=table_model.inputs.model_copy(update={"names": names}))
    printed = driver(table_model, "c", True)(load(fit_table(named_table(9))), load(other_order))
    assert of_kind("error", printed) == [[rig.TOO_LARGE], [rig.OTHER_INPUTS]]


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_unit_keeps_its_clean_air_through_an_update_and_a_power_cut(
    driver, board_model, trained, load, language, tmp_path
):
    nose, old, new = driver(board_model, language, True), tmp_path / "old", tmp_path / "new"
    # As in a partition that it does not fill.
    update = load(model_file(trained("default-uno-mq6", LATER["default-uno-mq6"])) + b"\xff" * 100)
    air = rows(np.rint(play(Scene(8, {}), "uno-mq6", 0).values * [1.5, 0.6, 1.3, 0.7, 1.4, 1]))
    printed = nose("zero", *air, f"save {old}", update, f"restore {old}", *air, "unsaved", f"save {new}")
    assert of_kind("error", printed) == [[rig.OTHER_MODEL]]
    assert of_kind("unsaved", printed) == [[rig.CHANGED]]
    printed += nose(update, f"restore {new}", *air)
    assert {line[0] for line in of_kind("reading", printed)} == {"air"}


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_later_model_with_no_amounts_cannot_be_taught_one(driver, table_model, trained, load, language):
    model = trained("library-eight", lambda: fit_table(named_table(8)))
    printed = driver(table_model, language, True)(load(model), *rows([[1.0] * 8]), "teach c7 5", "teach c7 0")
    assert of_kind("error", printed) == [[rig.NO_AMOUNT]]


def test_two_units_hold_different_models(driver, board_model, trained, load):
    later = trained("library-summary", LATER["library-summary"])
    feed, script = taught_feed(board_model)
    script[150:150] = ["other", "init", load(later), "other"]
    assert_equals_host(driver(board_model, "c", True)(*script), board_model, feed)
