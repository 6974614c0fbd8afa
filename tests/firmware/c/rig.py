"""The C device layer on the host, and boards and air for the C tests."""

import json
import re
import subprocess
from pathlib import Path

import numpy as np

from enose.board import Board, load_board
from enose.board.circuit import codes_of, ohms_of
from enose.build.c import runtime_files
from enose.link.feeding import feed_commands
from enose.link.messages import parse_line
from enose.pipeline.outcome import Feed
from enose.simulator import Scene, play
from tests.support import SANITIZE, STRICT_C, tool

MEMORIES = {"none": 0, "eeprom": 1, "flash": 2}
CATEGORY_BYTES = 2  # in a unit that keeps examples
SEQUENCE = {"purge_s": 1, "baseline_s": 4, "expose_s": 7, "recover_s": 2}


def changed(shipped, **keys):
    """A user's own board: a shipped one with some keys changed, checked again."""
    board = load_board(shipped).model_dump(mode="json")
    return load_board(Board.model_validate(board | keys | {"pins": board["pins"] | keys.get("pins", {})}))


def with_everything(shipped, pump, valve, **keys):
    """With a valve sequence, an MQ-7 cycle a tenth as long on the first heater, and PWM on the second."""
    heaters = load_board(shipped).model_dump(mode="json")["heaters"]
    heaters[0]["phases"] = [{"volts": 5.0, "seconds": 6.0}, {"volts": 1.4, "seconds": 9.0}]
    heaters[1] |= {"supply_volts": 12.0, "volts": 5.0}
    pins = {"pump": pump, "valve": valve} | keys.pop("pins", {})
    return changed(shipped, heaters=heaters, sequence=SEQUENCE, pins=pins, **keys)


def answered_feed(model, recordings):
    """A feed that ends on the row of a known answer, and that answer."""
    for recording in recordings:
        feed = model.feed(recording)
        outcome = next(iter(model.run(feed)), None)
        if outcome and outcome.known and not feed.triggers:
            return Feed(feed.name, feed.codes[: outcome.at + 1]), outcome
    raise AssertionError("the model answers none of its own recordings")


def clean_air(feed):
    """The feed's first two seconds there and back, so that they can be repeated."""
    return np.concatenate([feed.codes[:20], feed.codes[19::-1]])


def standing_gas(model, seconds):
    """Codes from sensors that have been in the model's first gas for a while."""
    return model.feed(play(Scene(seconds, {model.classes[0]: [(0, 150)]}), model.board)).codes.copy()


def standing_gas_after(model, feed, seconds):
    """The same, from sensors whose clean air is that which the feed began in."""
    board = model.board
    own_air = model.feed(play(Scene(2), board)).codes
    other_ohms, own_ohms = (ohms_of(each[:20], board).mean(axis=0) for each in (feed.codes, own_air))
    ohms = ohms_of(standing_gas(model, seconds), board) * other_ohms / own_ohms
    return np.rint(codes_of(ohms, board)).astype(np.int16)


def on_host(model, feeds):
    """Each feed's answers, faults and readings, as an emulator is to give them."""
    return [run.outcomes() for run in model.runs(feeds)]


def zeroed(model):
    """Two feeds that are zeroed in gas. In the second a fault comes first, which ends the zeroing."""
    rows = standing_gas(model, 7)
    spoilt = rows.copy()
    spoilt[5, model.inputs.used[0]] = 0
    return [Feed("zeroed", rows[:40], zero=True), Feed("zeroed at fault", spoilt, zero=True)]


def as_commands(feed):
    return "".join(f"{line}\n" for line in feed_commands(feed)).encode()


def parse(data):
    """Whole lines as dictionaries. Each must be JSON, and a message to the host's own parser too."""
    lines = data.split(b"\r\n")[:-1]
    assert all(map(parse_line, lines)), data
    return [json.loads(line) for line in lines]


def of(kind, messages, key=None):
    return [message[key] if key else message for message in messages if message["type"] == kind]


def as_line(message):
    return json.dumps(message, separators=(",", ":")).encode()


def outcomes(messages, terms):
    """`terms` is the model, or the firmware's hello."""
    found = [message for message in messages if message["type"] in ("answer", "fault")]
    return [parse_line(as_line(message)).outcome(terms) for message in found]


def compile_rig(folder, model, board, flags=SANITIZE, more_categories=0):
    """With `more_categories`, the unit's state is as large as that of a model which has so many more."""
    for name, text in runtime_files(model, board).items():
        if more_categories:
            text = re.sub(r"(#define ENOSE_CATEGORIES) (.*)", rf"\1 (\2 + {more_categories})", text)
            text = re.sub(
                r"(#define ENOSE_UNIT_BYTES) (.*)", rf"\1 (\2 + {CATEGORY_BYTES * more_categories})", text
            )
        (folder / name).write_text(text)
    sources = [*folder.glob("*.c"), Path(__file__).with_name("bench_board.c")]
    subprocess.run([tool("cc"), *STRICT_C, *flags, f"-I{folder}", *sources, "-o", folder / "rig"], check=True)
    return folder / "rig"


class Rig:
    """A pretend board that has just been switched on. Methods return the messages printed meanwhile."""

    def __init__(self, program, board, air, memory="eeprom", clock_us=0):
        self.board = board
        self._process = subprocess.Popen([program], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.order("memory", MEMORIES[memory], 0xFF)
        self.order("stall", clock_us)
        self.air(air)
        self.order("boot")

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self._process.communicate()
        assert self._process.returncode == 0

    def order(self, name, a=0, b=0, data=b""):
        self._process.stdin.write(f"{name} {a} {b}\n".encode() + data)
        self._process.stdin.flush()
        lines = []
        while not (line := self._process.stdout.readline()).startswith(b"\0"):
            assert line, "the firmware crashed"
            lines.append(line)
        numbers = map(int, line[1:].split())
        self.scans, self.writes, self.wear, self.erases, self.states, self.unread, *duties = numbers
        duties, count = [duty / 32768 for duty in duties], len(self.board.heaters)
        self.heaters = duties[:count]
        self.pump, self.valve, self.led, self.alarm, self.fault_pin, *self.class_pins = duties[count:]
        return parse(b"".join(lines))

    def air(self, rows):
        """Rows for the ADC to give from now on, over and over."""
        data = np.asarray(rows, np.int16).tobytes()
        self.order("air", len(data), data=data)

    def run(self, seconds, step_us=1000):
        return self.order("run", round(seconds * 1e6), step_us)

    def breathe(self, rows):
        self.air(rows)
        return self.run(len(rows) / self.board.rate_hz)

    def send(self, data, seconds=0.01):
        """Type a line, or send bytes as they are; and run until all of it has been read."""
        data = f"{data}\n".encode() if isinstance(data, str) else data
        self.order("send", len(data), data=data)
        messages = self.run(seconds)
        while self.unread:
            messages += self.run(seconds)
        return messages

    def error(self, line, seconds=0.01):
        """The error that a command gets, or None for `ok`."""
        (reply,) = (message for message in self.send(line, seconds) if message["type"] in ("ok", "error"))
        return reply.get("error")

    def counts(self):
        found = of("count", self.send("counts", 0.3))
        return {count["category"]: (count["right"], count["total"]) for count in found}
