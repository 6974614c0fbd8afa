"""The Pico firmware on MicroPython's real rp2 port, deployed by `enose flash` through real mpremote."""

import os
import subprocess
import sys
from contextlib import contextmanager

import numpy as np
import pytest

from enose.board import Board, load_board
from enose.link import Answer, Fault, Hello, Link, Phase, Sample
from enose.link.feeding import run_feed
from enose.pipeline.outcome import Feed
from enose.simulator import simulate
from enose.training import TrainOptions, fit_recordings
from tests.emulators.rp2040.pico import Pico
from tests.support import enose

pytestmark = pytest.mark.slow
PATIENCE_S = 300
HEAP_BLOCK_BYTES = 16

# A user's own file, which `flash` must leave alone. About once a second it puts the heap in use in a watchdog register,
# with a count in the low bits to show that the reading is fresh. A function with many locals borrows its frame from
# the heap while it runs, so a look in a step sees more than one at rest, and a rare one between the two sees less.
# The lower quartile of twelve looks is one at rest.
BOOT_PY = """
import gc, machine
SCRATCH0 = 0x4005800C
looks, seen = 0, [0] * 12
def report(timer):
    global looks
    seen[looks % 12] = gc.mem_alloc()
    looks += 1
    if looks % 12 == 0:
        seen.sort()
        machine.mem32[SCRATCH0] = seen[3] + looks // 12 % 16
probe = machine.Timer(period=77, callback=report)
"""
MAIN_PY = """
import machine, time
watchdog = machine.WDT(timeout=2000)
while True:
    watchdog.feed()
    time.sleep_ms(100)
"""


def short_cycle_model(trained):
    """pico-mcp3208 with the summary features and a 9 s valve cycle, since emulation is slower than life."""
    board = Board.model_validate(load_board("pico-mcp3208").model_dump() | {"sequence": (0.5, 2.5, 4.0, 2.0)})
    recordings = simulate(board, gases=("CO", "hydrogen", "methane"), levels=4, repeats=5)
    options = TrainOptions(board=board, recipe="venn-paper")
    return trained("short-cycle", lambda: fit_recordings(recordings, options)), recordings


@contextmanager
def deployed(model, feed, folder):
    """`enose flash` onto a Pico that is running a user's own program under a watchdog."""
    model.save(folder / "model")
    (folder / "boot.py").write_text(BOOT_PY)
    (folder / "main.py").write_text(MAIN_PY)
    with Pico(model.board, feed.codes[:20].tolist()) as pico:
        pico.run_for(1)
        mpremote = [sys.executable, "-m", "mpremote", "connect", pico.port]
        subprocess.run([*mpremote, "cp", "boot.py", "main.py", ":", "+", "reset"], cwd=folder, check=True)
        pico.run_for(1)
        assert "main.py.bak" in enose("flash", folder / "model", "--port", pico.port).stderr
        with Link(pico.port, PATIENCE_S) as link:
            assert link.hello.model == model.hash
            pico.status(speed=20)
            pico.run_for(2)  # until the probe has stopped reporting the start-up
            yield pico, link


def check_answer_through_the_converters(pico, link, model, rows):
    """The pipeline sees these very rows and answers as the host does, and only a save touches the heap."""
    link.commands(["skip", "stream on", "run" if link.hello.sequence else "reset"])
    pico.status(rows=rows)
    codes, phases, said, heap = [], {}, [], set()
    played = False
    while not (played and said):
        message = link.receive(PATIENCE_S)
        assert message and len(codes) < len(rows) + 50, said
        if isinstance(message, Sample):
            codes.append(list(message.codes))
            heap.add(pico.status()["scratch"])
            played |= codes[-len(rows) :] == rows
        elif isinstance(message, Phase):
            phases[message.phase] = len(codes)
        elif isinstance(message, Answer | Fault):
            said.append(message.outcome(model))
    start = phases.get("baseline", 0)
    triggers = (phases["expose"] - start,) if phases else ()
    assert said == model.run(Feed("streamed", np.array(codes[start:], np.int16), triggers))
    assert said[0].fault is None
    saves = 2 if model.watch else 0  # of the first clean air, and of the alarm
    assert len(heap) > 4 and len({each // HEAP_BLOCK_BYTES for each in heap}) <= 1 + saves, sorted(heap)
    link.command("stream off")


def check_interrupt(pico, pins):
    """Ctrl-C drives every one of `pins` low, and only later does the chip restart."""
    pico.wait_until(lambda: all(pico.levels(pins)), device_s=5)
    boots = pico.status(speed=1)["boots"]
    port = os.open(pico.port, os.O_WRONLY | os.O_NOCTTY)
    os.write(port, b"\x03")
    os.close(port)
    pico.wait_until(lambda: pico.levels(pins) == [0] * len(pins), device_s=1)
    assert pico.status(speed=20)["boots"] == boots
    pico.wait_until(lambda: pico.status()["boots"] == boots + 1, device_s=10)


def test_eight_sensors_on_i2c(model_for, tmp_path):
    model, recordings = model_for("pico-ads1115")
    whole = model.feed(recordings[0])
    feed = Feed(whole.name, whole.codes[: model.run(whole)[0].at + 10])
    heaters = [heater.pin for heater in model.board.heaters]
    with deployed(model, feed, tmp_path) as (pico, link):
        check_answer_through_the_converters(pico, link, model, feed.codes.tolist())
        assert [message.outcome(model) for message in run_feed(link, feed, hold_s=600)] == model.run(feed)
        check_interrupt(pico, heaters)
        hello = link.wait_for(Hello)
        assert hello.boot and hello.model == model.hash
        pico.wait_until(lambda: pico.levels(heaters)[0], device_s=2)


def test_sixteen_sensors_on_spi_with_pump_and_valve(trained, tmp_path):
    model, recordings = short_cycle_model(trained)
    board, feed = model.board, model.feed(recordings[0])
    with deployed(model, feed, tmp_path) as (pico, link):
        check_answer_through_the_converters(pico, link, model, feed.codes.tolist())
        before = pico.status()
        pico.run_for(2)
        after = pico.status()
        assert after["asleep_s"] - before["asleep_s"] > (after["seconds"] - before["seconds"]) / 2
        link.command("run")
        check_interrupt(pico, [*(heater.pin for heater in board.heaters), board.pins.pump])
