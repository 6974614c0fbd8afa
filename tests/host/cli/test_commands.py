import json
import os
import subprocess
import sys
from dataclasses import replace

import pytest

from enose.model import load_model
from enose.model.c_sources import c_sources
from enose.prediction import verify
from enose.prediction.targets.micropython import write_runtime
from enose.simulator import write_recordings
from enose.training import fit_recordings, train
from tests.host.made_up import PATTERNS, blobs, pulses, write_csv
from tests.support import ROOT, enose, tool

LABELS = ("2", "CO₂", 'a"b*/', "x\\??/[red]\n")


def test_help_imports_nothing_heavy():
    code = "import sys, enose.cli; print({'sklearn', 'pandas', 'xgboost', 'pydantic'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_recording_building_and_simulating_wait_for_neither_xgboost_nor_scipy():
    code = "import sys, enose.bench.record, enose.build, enose.flash, enose.simulator; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"xgboost", "scipy"} & set(loaded)


def test_monitoring_does_not_wait_for_pandas():
    code = "import sys, enose.bench.dashboard, enose.bench.mqtt; print('pandas' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"


def test_predict_does_not_wait_for_scikit_learn(model_for, tmp_path):
    model, recordings = model_for("stm32f4-tgs8")
    model.save(tmp_path / "model")
    write_recordings(recordings[:1], tmp_path / "data")
    command = [sys.executable, "-X", "importtime", "-m", "enose", "predict", "model", "data"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert recordings[0].label in done.stdout
    assert "xgboost.core" in done.stderr
    assert "sklearn.base" not in done.stderr and "scipy.special" not in done.stderr


def test_train_forks_its_workers_needs_no_scikit_learn_and_gives_the_librarys_model(tmp_path):
    write_recordings(pulses(repeats=5), tmp_path / "data")
    command = [sys.executable, "-X", "importtime", "-m", "enose", "train", "data", "-o", "model"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert done.stderr.count(" xgboost.core\n") == 1
    assert not any(name in done.stderr for name in ("sklearn.base", "scipy.stats", "Warning"))
    assert load_model(tmp_path / "model").training == train(tmp_path / "data").training


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")
def test_a_forked_worker_ends_with_a_command_that_is_killed():
    code = (
        "import os, time; from enose.base.forks import allow_forks; allow_forks()\n"
        "if not os.fork(): print(flush=True)\n"
        "time.sleep(60)"
    )
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        process.kill()
        assert process.communicate(timeout=30)[0] == b""  # the worker holds this pipe too


def test_every_public_name_resolves():
    import enose as package

    assert all(callable(getattr(package, name)) for name in package.__all__)


@pytest.mark.usefixtures("strict_c")
def test_labels_stay_text_in_both_languages(tmp_path):
    patterns = [*PATTERNS, PATTERNS[0][::-1]]
    fit_recordings([replace(r, label=LABELS["abcd".index(r.label)]) for r in pulses(patterns, "abcd")]).save(
        tmp_path / "m"
    )
    model = load_model(tmp_path / "m")
    assert model.classes == LABELS
    assert not any(each.differences for each in verify(model, on=["c"]))

    program = """#include <stdio.h>
#include "enose_image.h"
int main(void) { if (!enose_image_is_whole(enose_model)) return 1;
  for (uint8_t k = 0; k < ENOSE_CLASSES; k++) printf("%s|", (const char *)enose_image_class(k)); }"""
    for name, text in {**c_sources(model), "main.c": program}.items():
        (tmp_path / name).write_text(text)
    sources = ["main.c", "enose_crc.c", "enose_flash.c", "enose_image.c", "enose_model.c"]
    subprocess.run([tool("gcc"), *sources], cwd=tmp_path, check=True)
    write_runtime(model, tmp_path)
    script = "from enose.image import Image; print(*Image(open('model.bin', 'rb').read()).classes, '', sep='|', end='')"
    for command in (["./a.out"], [tool("micropython"), "-c", script]):
        assert subprocess.check_output(command, cwd=tmp_path).decode() == "|".join(LABELS) + "|"


@pytest.mark.slow
def test_train_and_predict_recordings(tmp_path):
    data = write_csv(tmp_path / "data", pulses(repeats=5))
    assert "Classes: a (5), b (5), c (5)" in enose("train", data, "-o", tmp_path / "model").stdout
    new = write_csv(tmp_path / "new", [*pulses(repeats=1, seed=1), *pulses(PATTERNS * 0, "z", repeats=1)])
    lines = [
        json.loads(line) for line in enose("predict", tmp_path / "model", new, "--json").stdout.splitlines()
    ]
    assert [(each["best"], each["fault"]) for each in lines] == [
        ("a", None),
        ("b", None),
        ("c", None),
        (None, None),
    ]
    assert 0 <= lines[0]["lower"] < lines[0]["upper"] <= 1 and 4 < lines[0]["onset_s"] < 5
    triggered = enose("predict", tmp_path / "model", new / "z_0.csv", "--trigger", 3).stdout
    assert "unknown" in triggered and "onset at 3 s" in triggered


@pytest.mark.slow
def test_train_and_predict_a_table(tmp_path):
    tool("micropython")
    table = blobs(3)
    rows = (
        ",".join([*map(str, values), label]) for values, label in zip(table.values, table.labels, strict=True)
    )
    (tmp_path / "table.csv").write_text("\n".join([",".join([*table.columns, "label"]), *rows, ""]))
    enose("train", tmp_path / "table.csv", "--table", "-o", tmp_path / "model")
    printed = enose(
        "predict", tmp_path / "model", tmp_path / "table.csv", "--json", "--on", "micropython"
    ).stdout
    assert tuple(json.loads(line)["best"] for line in printed.splitlines()) == table.labels
    assert enose("verify", tmp_path / "model").stdout.count("bit for bit") == 2


@pytest.mark.slow
def test_the_demo_runs_from_a_wheel_with_no_tools(tmp_path):
    """The wheel is built from the sdist, and runs outside the checkout with no compiler or MicroPython on PATH."""
    subprocess.run([sys.executable, "-m", "build", "-o", tmp_path, ROOT], check=True, capture_output=True)
    (wheel,) = tmp_path.glob("*.whl")
    site = tmp_path / "site"
    subprocess.run(
        [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--target", site, wheel], check=True
    )
    assert {path.name for path in site.iterdir() if "." not in path.name} == {"bin", "enose", "enose_codegen"}
    # -S keeps the checkout's editable install off the path; the libraries are added back by name.
    libraries = [path for path in sys.path if path.endswith("site-packages")]
    environment = {**os.environ, "PATH": "", "PYTHONPATH": os.pathsep.join([str(site), *libraries])}
    command = [sys.executable, "-S", "-m", "enose", "demo", "-o", "demo"]
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "SIMULATED" in done.stdout and done.stdout.count("not tried") == 2
    assert (tmp_path / "demo/model/report.html").exists() and (
        tmp_path / "demo/stm32f4-tgs8/Makefile"
    ).exists()
