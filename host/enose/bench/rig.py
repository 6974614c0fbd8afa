"""One board under test, real or virtual, behind the few calls that a bench test needs."""

from contextlib import ExitStack
from pathlib import Path
from typing import Self

from enose.base.errors import EnoseError
from enose.base.progress import silent
from enose.bench import zeroing
from enose.bench.air import Inlet
from enose.bench.dashboard import describe
from enose.bench.replay import check_model, compare
from enose.bench.teaching import read_counts
from enose.board import Board
from enose.emulators import VirtualBoard
from enose.flash import flash
from enose.link import Answer, Fault, Hello, Link, LinkError, LinkTimeout, ReadingMessage, State
from enose.link.feeding import (
    PipelineMessage,
    only_readings,
    run_feed_with_readings,
    run_lessons,
    without_readings,
)
from enose.model import Model, load_model
from enose.model.answer import UNKNOWN
from enose.pipeline.outcome import Feed
from enose.prediction import read_feeds
from enose.prediction.feeds import read_for
from enose.prediction.lessons import taught_unit, with_lessons
from enose.recordings import AIR, ReadOptions
from enose.recordings.files import Data

_VIRTUAL_SPEED = 20


class Bench:
    """The board on `port`, or with None a virtual one. `board` overrides the model's own."""

    def __init__(self, port: str | None = None, board: str | Path | Board | None = None) -> None:
        self.port = port
        self.hello: Hello | None = None
        self._board = board
        self._cleanup = ExitStack()
        self._flashed: tuple[Model, Link] | None = None
        self._inlet: Inlet | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @property
    def is_virtual(self) -> bool:
        return self.port is None

    @property
    def link(self) -> Link:
        """The open link, for any other command of the protocol."""
        return self._device()[1]

    def close(self) -> None:
        self._flashed = self._inlet = None
        self._cleanup.close()

    def flash(self, model: Model | str | Path) -> Hello:
        """Put a model, or the one in a folder, on the board and connect to it."""
        self.close()
        model = (model if isinstance(model, Model) else load_model(model)).on_board(self._board)
        assert model.board is not None
        if self.port is None:
            self._inlet = Inlet(model.board)
            virtual = self._cleanup.enter_context(
                VirtualBoard(model, None, self._inlet.sample, _VIRTUAL_SPEED)
            )
            self._inlet.attach(virtual)
            port = virtual.port
        else:
            port = flash(model, port=self.port).port
        link = self._cleanup.enter_context(Link(port, baud=model.board.baud))
        check_model(link, model)
        self._flashed, self.hello = (model, link), link.hello
        return link.hello

    def feed(self, data: Data, options: ReadOptions | None = None) -> list[Answer | Fault]:
        """The device's answers and faults for recordings.

        Raises LinkError unless they, and its readings, equal the host's.
        """
        return without_readings(self._feed(data, options, zero=False))

    def feed_readings(
        self, data: Data, options: ReadOptions | None = None, zero: bool = False
    ) -> list[ReadingMessage]:
        """As `feed`, but returns the readings. With `zero`, each recording's first 2 s are the clean air."""
        self._device()[0].require_readings()
        return only_readings(self._feed(data, options, zero))

    def teach(self, data: Data, options: ReadOptions | None = None) -> None:
        """Feed labelled recordings, and teach each as `predict --teach` does. The device keeps the lessons.

        Raises LinkError unless it says, and learns, just what the host does.
        """
        model, _ = self._device()
        model.require_teaching()
        feeds = with_lessons(model, *read_for(model, data, options or ReadOptions(), silent, None, None))
        taught_unit(model, feeds)  # refuses a recording that can teach nothing, before the device is changed
        self._run(feeds)

    def await_ready(self, timeout_s: float = 600) -> None:
        """Wait until the sensors are warm and in clean air. A virtual board skips its warm-up."""
        self.link.commands([*(["skip"] if self.is_virtual else []), "info"])
        if self.link.state.state != "ready":
            self.link.wait_for(State, timeout_s, lambda state: state.state == "ready")

    def await_answer(self, timeout_s: float = 60) -> Answer:
        """The next answer from the board's own sensors."""
        return self.link.wait_for(Answer, timeout_s, lambda answer: not answer.fed)

    def await_reading(
        self, label: str | None = None, timeout_s: float = 60, alarm: bool | None = None
    ) -> ReadingMessage:
        """The next reading from the board's own sensors that has a label: `label`, and `alarm`, if given.

        Where a sample is a heater cycle, it waits for two of those beyond `timeout_s`.
        """
        model, link = self._device()
        model.require_readings()
        labels = dict.fromkeys([*model.classes, AIR, UNKNOWN])
        if label is not None and label not in labels:
            raise EnoseError(f"{label!r} is no label of this model's readings: {', '.join(labels)}.")
        heard: list[ReadingMessage] = []

        def is_wanted(reading: ReadingMessage) -> bool:
            heard[:] = [reading]
            has_label = reading.label is not None and label in (None, reading.label)
            return has_label and alarm in (None, reading.alarm) and not reading.fed

        link.command("info")  # what came before its reply is no longer the air of now
        try:
            return link.wait_for(ReadingMessage, timeout_s + 2 * link.hello.cycle_s, is_wanted)
        except LinkTimeout as error:
            if heard:
                error.args = (f"{error} Its last {describe(heard[0], link.hello, link.state)}",)
            raise

    def zero(self) -> ReadingMessage | None:
        """Tell a warm board that the air is clean now, as `enose zero` does. Returns the confirming reading."""
        return zeroing.zero(self.link)

    def age(self, amount: float = 1) -> None:
        """Change the gain of each of a virtual board's sensors, as `enose emulate --age` does."""
        self._supply().age(amount)

    def expose(self, gas: str | None, ppm: float | None = None) -> None:
        """Give a virtual board one of the simulator's gases, or clean air for None."""
        self._supply().supply(gas, ppm)

    def _supply(self) -> Inlet:
        self._device()
        if self._inlet is None:
            raise EnoseError("Only a virtual board breathes the simulator. Drive your own gas supply here.")
        return self._inlet

    def _feed(self, data: Data, options: ReadOptions | None, zero: bool) -> list[PipelineMessage]:
        return self._run(read_feeds(self._device()[0], data, options or ReadOptions(), zero=zero))

    def _run(self, feeds: list[Feed]) -> list[PipelineMessage]:
        model, link = self._device()
        unit = read_counts(link).unit()
        said: list[PipelineMessage] = []
        for feed in feeds:
            messages = run_lessons(link, model, feed) if feed.lessons else run_feed_with_readings(link, feed)
            link.command("live")
            if found := compare(model, feed, messages, unit):
                raise LinkError("\n".join([f"{feed.name}: the device differs from the host.", *found]))
            if feed.lessons and (held := read_counts(link).unit()) != unit:
                raise LinkError(f"{feed.name}: the device has learnt {held}, and the host {unit}.")
            said += messages
        return said

    def _device(self) -> tuple[Model, Link]:
        if self._flashed is None:
            raise EnoseError("The bench has no model yet. Call flash(model) first.")
        return self._flashed
