"""Drive a built library with a script of commands, and say what the host makes of the same rows."""

import json
import math
import os
import subprocess
from dataclasses import replace
from pathlib import Path

import numpy as np

from enose.base.programs import run_program
from enose.pipeline.outcome import Feed, Lesson
from enose.prediction.made_up import made_up_feeds
from tests.support import SANITIZE, STRICT_C, tool

HERE = Path(__file__).parent
DAMAGED, OTHER_MODEL, NO_CLASS, NO_AMOUNT, NO_ANSWER, NO_LESSON, NO_AIR = range(-1, -8, -1)
OTHER_INPUTS, OTHER_KIND, TOO_LARGE = range(-8, -11, -1)
SAVED, DRIFTED, CHANGED = range(3)


class Driver:
    """Of a library with the default name. Each call starts a new unit, and gives what the commands printed."""

    def __init__(self, folder, language):
        self.folder, self.environment = folder, os.environ | {"MICROPYPATH": str(folder / "micropython")}
        if language == "c":
            self.command = [folder.with_suffix(".driver")]
            sources = [HERE / "driver.c", folder / "src/nose.c"]
            flags = [*STRICT_C, "-Wvla", "-Wundef", *SANITIZE, f"-I{folder / 'src'}"]
            run_program([tool("gcc"), *flags, *sources, "-o", *self.command])
        else:
            self.command = [tool("micropython"), "-X", "heapsize=8M", HERE / "driver.py", folder / "nose.bin"]

    def __call__(self, *commands):
        script = "".join(f"{each}\n" for each in ("init", *commands))
        done = subprocess.run(
            self.command, input=script, capture_output=True, text=True, env=self.environment
        )
        assert done.returncode == 0, done.stdout[-500:] + done.stderr
        return [json.loads(line) for line in done.stdout.splitlines()]


def of_kind(kind, printed):
    return [line[1:] for line in printed if line[0] == kind]


def values_of(model, codes):
    """The rows that a caller would give."""
    return codes if model.board else codes / np.array(model.inputs.scales) + model.inputs.offsets


def rows(values):
    return [" ".join(["row", *map(repr, row)]) for row in np.asarray(values).tolist()]


def long_feed(model, streams=8):
    """Made-up streams end to end, and a line of script for each row. The zeroing is left to the caller."""
    feeds = made_up_feeds(model)[:streams]
    starts = np.cumsum([0, *(len(feed.codes) for feed in feeds)])
    triggers = [int(start + row) for start, feed in zip(starts, feeds, strict=False) for row in feed.triggers]
    codes, zero = (
        np.vstack([feed.codes for feed in feeds]),
        bool(model.watch and model.watch.window.keeps_air),
    )
    script = rows(values_of(model, codes))
    for row in triggers:
        script[row] = f"trigger\n{script[row]}"
    return Feed("long", codes, tuple(triggers), zero), script


def taught_feed(model):
    """The same, with a lesson after every other answer."""
    feed, script = long_feed(model)
    answered, lessons = [each.at for each in model.run(feed) if each.best is not None], []
    for k, row in enumerate(answered[1::2]):
        label = k % len(model.classes)
        ppm = 75 if model.classes[label] in model.trained_ppm else 0
        lessons.append(Lesson(row, label, model.exponent_of(ppm) if ppm else 0))
        script[row] += f"\nteach {model.classes[label]} {ppm}"
    return replace(feed, lessons=tuple(lessons)), ["zero"] * feed.zero + script


def assert_equals_host(printed, model, feed):
    (run,) = model.runs([feed])
    answers = [model.describe("", each.outcome) for each in run.answers]
    readings = [model.describe_reading("", each) for each in run.readings]
    assert any(each.label for each in answers)
    assert [[*line[:6], line[7]] for line in of_kind("answer", printed)] == [
        [*_said(each), each.slow, _amounts(each)] for each in answers if each.label
    ]
    assert of_kind("reading", printed) == [
        [*_said(each), False, each.alarm, _amounts(each)] for each in readings if each.label
    ]
    assert of_kind("fault", printed) == [
        [each.fault, model.inputs.names.index(each.channel)] for each in answers if each.fault
    ]


def _said(result):
    interval = math.floor(result.lower * 1000 + 1e-9), math.ceil(result.upper * 1000 - 1e-9)
    return [result.label, result.best, *interval, result.stale]


def _amounts(result):
    ranges = result.ppm_range or {}
    return {gas: [result.ppm[gas], low, -1 if high is None else high] for gas, (low, high) in ranges.items()}
