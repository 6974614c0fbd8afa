"""A trained model: how it answers on the host, and how it is stored."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from enose.base.arrays import Floats, Ints
from enose.base.errors import EnoseError
from enose.board import Board, load_board
from enose.model import format_1
from enose.model.answer import UNKNOWN, Answer, Ppm, PpmRanges, Reading
from enose.model.feeding import feed_of, sampled, table_feed
from enose.model.folder import (
    BOOSTER_FILES,
    FORMAT,
    MEMORY,
    AnyWindow,
    Description,
    Readings,
    read_model,
    write_model,
)
from enose.model.image import Image, Lane, pack_image
from enose.model.levels import alarm_levels
from enose.model.measured import Training
from enose.model.moving import check_moves
from enose.pipeline import outcome as outcomes
from enose.pipeline import venn
from enose.pipeline.alarm_levels import Levels
from enose.pipeline.binding import Binding, bind
from enose.pipeline.exposure import ExposureWindow
from enose.pipeline.heads import Heads
from enose.pipeline.integer import LARGEST
from enose.pipeline.logarithm import POWER_BITS, exponent
from enose.pipeline.outcome import ENDLESS, Amount, Feed, Outcome, ReadingOutcome, Traced, interval
from enose.pipeline.readings import Watch
from enose.pipeline.run import Pipeline
from enose.pipeline.settings import Classifier, Inputs
from enose.pipeline.sliding import SlidingWindow
from enose.pipeline.timeline import Run
from enose.pipeline.unit import Unit
from enose.recordings import AIR, ReadOptions, Recording
from enose.recordings.options import DEFAULTS
from enose_codegen.folder import Files

if TYPE_CHECKING:
    from xgboost import Booster

_FILE_FIELDS = {
    BOOSTER_FILES[0][0]: "booster_json",
    BOOSTER_FILES[0][1]: "amounts_json",
    BOOSTER_FILES[1][0]: "readings_json",
    BOOSTER_FILES[1][1]: "reading_amounts_json",
    MEMORY: "memory_json",
}


@dataclass(frozen=True, eq=False)
class Model:
    """Get one from `train` or `load_model`.

    `typical` holds codes for `verify` to make test streams from: clean air, then each class.
    `first_format` is the one that it was trained in. With no onsets, `window` itself gives the readings.
    """

    classes: tuple[str, ...]
    board: Board | None
    inputs: Inputs
    window: AnyWindow
    classifier: Classifier
    typical: tuple[tuple[int, ...], ...]
    training: Training
    booster_json: bytes
    first_format: int = FORMAT
    readings: Readings | None = None
    readings_json: bytes = b""
    amounts_json: bytes = b""
    reading_amounts_json: bytes = b""
    memory_json: bytes = b"{}"

    @property
    def rate_hz(self) -> float:
        """The sample rate. A table's rows count as one a second."""
        return self.inputs.rate_hz or 1.0

    @property
    def shift(self) -> int:
        """A margin is a score divided by 2 to this power."""
        return self.classifier.shift

    @property
    def trigger(self) -> Literal["auto", "given", "none"]:
        if isinstance(self.window, SlidingWindow):
            return "none"
        return "auto" if self.window.finds_onsets else "given"

    @property
    def hash(self) -> str:
        """As a device running this model prints it, on whichever board."""
        return self.image.hash

    @property
    def booster(self) -> "Booster":
        return self.heads.naming.scorer.booster

    @cached_property
    def heads(self) -> Heads:
        return Heads.of(self.classifier, self.booster_json, self.amounts_json)

    @cached_property
    def watch(self) -> Watch | None:
        """What gives the readings, if anything does."""
        if self.readings:
            boosters, before = (
                (self.readings_json, self.reading_amounts_json),
                len(venn.categories(self.classifier)),
            )
            return Watch(self.readings.window, Heads.of(self.readings.classifier, *boosters, before))
        return Watch(self.window, self.heads) if isinstance(self.window, SlidingWindow) else None

    @property
    def uses_weather(self) -> bool:
        """Whether temperature and humidity correct its readings."""
        window = self.lanes[-1].window
        return isinstance(window, SlidingWindow) and window.weather is not None

    @cached_property
    def binding(self) -> Binding:
        binding = bind(self.inputs, self.board)
        return replace(binding, levels=self.check_levels())

    def check_levels(self) -> Levels | None:
        """The board's alarm levels. Refuses one for a gas that the model cannot measure."""
        if self.board is None:
            return None
        return alarm_levels(self.board, self.classes, self.lanes[-1].classifier.amounts)

    @property
    def lanes(self) -> list[Lane]:
        """Each window with its heads. The alarm follows the last."""
        lanes = [Lane(self.window, self.classifier, self.booster_json, self.amounts_json)]
        if readings := self.readings:
            lanes.append(
                Lane(readings.window, readings.classifier, self.readings_json, self.reading_amounts_json)
            )
        return lanes

    def with_lanes(self, lanes: Sequence[Lane]) -> "Model":
        """The same windows, with other heads."""
        _, classifier, booster_json, amounts_json = lanes[0]
        model = replace(self, classifier=classifier, booster_json=booster_json, amounts_json=amounts_json)
        if self.readings is None:
            return model
        _, classifier, booster_json, amounts_json = lanes[1]
        readings = self.readings.model_copy(update={"classifier": classifier})
        return replace(
            model, readings=readings, readings_json=booster_json, reading_amounts_json=amounts_json
        )

    @cached_property
    def decimals(self) -> int | None:
        """Amounts are in steps of 10 to the minus this of a ppm. None if the model gives none."""
        return next(
            (lane.classifier.amounts.decimals for lane in self.lanes if lane.classifier.amounts), None
        )

    @property
    def trained_ppm(self) -> dict[str, tuple[float, float]]:
        """For each gas that it gives amounts of, the lowest and the highest level that it was trained on."""
        ends: dict[str, list[float]] = {}
        for amounts in (lane.classifier.amounts for lane in self.lanes):
            for each in amounts.quantities if amounts else ():
                # They were rounded outwards.
                steps = np.exp2(np.ldexp([each.least + 0.5, each.most - 0.5], -POWER_BITS))
                ends.setdefault(self.classes[each.gas], []).extend(steps / 10 ** (self.decimals or 0))
        return {gas: (min(own), max(own)) for gas, own in ends.items()}

    def exponent_of(self, ppm: float) -> int:
        """As a device works it out from `teach`; 0 if the model gives no amounts."""
        if self.decimals is None:
            return 0
        return exponent(min(max(round(ppm * 10**self.decimals), 2), LARGEST))

    def flash_on(self, board: Board) -> int:
        """The room for a model that does what this one does."""
        return board.flash_for(
            self.watch is not None, self.classifier.space is not None, self.decimals is not None
        )

    @cached_property
    def image(self) -> Image:
        """The packed model and binding that devices run."""
        return pack_image(self.classes, len(self.inputs.names), self.lanes, self.binding, self._former_hash())

    def save(self, folder: str | Path, extra_files: Files = ()) -> None:
        """Write the folder whole, replacing an earlier model there but nothing else."""
        description = Description(**{name: getattr(self, name) for name in Description.model_fields})
        files = {name: getattr(self, _FILE_FIELDS[name]) for name in description.files}
        write_model(Path(folder), description, files, extra_files)

    def on_board(self, board: str | Path | Board | None) -> "Model":
        """The model bound to `board`, or to its own for None. Refuses a board that gives another signal."""
        if self.window.reads == "table":
            raise EnoseError(
                "the model was trained on a table, so it reads no sensors. Train on recordings for firmware; "
                "`enose predict` answers for a table's rows."
            )
        if self.board is None:
            raise EnoseError(
                "the model has no board, so its values cannot be worked out from ADC codes. "
                "Train again with --board and, unless the recordings are counts, --units."
            )
        wanted = self.board if board is None else load_board(board)
        if wanted == self.board:
            return self
        check_moves(self.inputs, self.board, wanted)
        if self.uses_weather and not wanted.has_weather:
            raise EnoseError(
                f"{wanted.name}: has no humidity sensor, and the model's readings are corrected by one. "
                "Give the board a [weather] table, or train again with this --board."
            )
        return replace(self, board=wanted)

    def feed(self, recording: Recording, options: ReadOptions = DEFAULTS) -> Feed:
        """The recording as the rows of codes that this model's device would sample."""
        if self.window.reads == "table":
            raise EnoseError(
                f"{recording.name}: the model was trained on a table, and cannot read recordings."
            )
        return feed_of(
            self.inputs,
            sampled(self.inputs, self.board, recording, options),
            self.trigger == "given",
            self.uses_weather,
        )

    def run(self, feed: Feed) -> list[Outcome]:
        """Every answer and fault, from a freshly reset pipeline."""
        return [each.outcome for each in self.trace([feed])[0]]

    def answers(self, recording: Recording, options: ReadOptions = DEFAULTS) -> list[Answer]:
        return self.answers_to([self.feed(recording, options)])

    def answer_rows(self, values: Floats) -> list[Answer]:
        """For a table model: an answer for each row of features, in the training table's units and order."""
        return self.answers_to([table_feed(self.inputs, "rows", np.asarray(values, float))])

    def answers_to(self, feeds: Sequence[Feed], unit: Unit | None = None) -> list[Answer]:
        return [
            answer
            for feed, traced in zip(feeds, self.trace(feeds, unit), strict=True)
            for answer in [self.describe(feed.name, each.outcome, each.features) for each in traced]
            or [Answer(feed.name)]
        ]

    def describe(self, name: str, outcome: Outcome, inputs: Ints | None = None) -> Answer:
        """Any target's outcome, with names and seconds in place of indices and rows."""
        if outcome.best is None or outcome.onset is None:
            channel = None if outcome.channel is None else self.inputs.names[outcome.channel]
            return Answer(name, fault=outcome.fault, channel=channel)
        rows, (lower, upper) = outcome.at - outcome.onset, interval(outcome)
        one, rounds = self._scorings[-1 if outcome.slow else 0]
        ppm, ppm_range = self._in_ppm(outcome.amounts)
        best = self._name(outcome.best)
        return Answer(
            name,
            label=best if outcome.known else UNKNOWN,
            best=best,
            lower=lower,
            upper=upper,
            margins=tuple([score / one for score in outcome.scores]),
            features=None if inputs is None else tuple(inputs.tolist()),
            rounds=rounds.get(rows),
            onset_s=self.seconds(outcome.onset),
            answered_s=self.seconds(rows),
            slow=outcome.slow,
            stale=outcome.stale,
            ppm=ppm,
            ppm_range=ppm_range,
        )

    @cached_property
    def _scorings(self) -> list[tuple[float, dict[int, int]]]:
        """For each window: the score that is a margin of one, and the rounds of trees after so many rows."""
        return [
            (2.0**lane.classifier.shift, {each.rows: each.rounds for each in lane.classifier.stages})
            for lane in self.lanes
        ]

    def read(
        self, recording: Recording, options: ReadOptions = DEFAULTS, zero: bool = False
    ) -> list[Reading]:
        """The readings of a new unit that is switched on at the recording's start. See `predict --zero`."""
        self.require_readings(zero)
        feed = replace(self.feed(recording, options), zero=zero)
        return [self.describe_reading(feed.name, each) for each in self.runs([feed])[0].readings]

    def describe_reading(self, name: str, reading: ReadingOutcome) -> Reading:
        label = None if reading.label is None else self._name(reading.label)
        best = None if reading.best is None else self._name(reading.best)
        if reading.label == outcomes.AIR:
            best = label
        lower, upper = (None, None) if label is None else interval(reading)
        t_s = round(reading.at / self.rate_hz, 6)
        flags = (reading.alarm, reading.stale)
        return Reading(
            name, t_s, label, best, lower, upper, reading.fault, *flags, *self._in_ppm(reading.amounts)
        )

    def _in_ppm(self, amounts: Sequence[Amount]) -> tuple[Ppm | None, PpmRanges | None]:
        decimals = self.decimals
        if decimals is None:
            return None, None
        unit, ppm, ranges = 10**decimals, {}, {}
        for gas, value, low, high in amounts:
            ppm[self.classes[gas]] = value / unit
            ranges[self.classes[gas]] = (low / unit, None if high == ENDLESS else high / unit)
        return ppm, ranges

    def require_readings(self, zero: bool = False) -> None:
        """Refuse a model that gives none or, for `zero`, one that knows no clean air."""
        if self.watch is None:
            raise EnoseError(f"the model gives no readings: {self.why_no_readings}")
        if zero and not self.watch.window.keeps_air:
            raise EnoseError(
                "the model cannot be zeroed: none of its classes is clean air. Add one labelled air."
            )

    def require_teaching(self) -> None:
        """Refuse a model whose answers no example can change."""
        if self.first_format == 1:
            raise EnoseError(
                "the model was trained by release 0.1, and cannot learn from examples. "
                "Train it again, on the same data."
            )
        if self.classifier.space is None:
            raise EnoseError(
                "the model had no room to learn from examples. Train it again with a larger --flash."
            )

    @property
    def why_no_readings(self) -> str:
        if self.window.reads == "table":
            return "it was trained on a table, whose rows are not samples in time."
        if self.board and self.board.sequence:
            return "its board has a valve sequence, which gives an answer for each cycle."
        if self.first_format == 1:
            return "it was trained by release 0.1. Train it again, on the same recordings, to get them."
        return "it was trained without them. Train it again, with room for them."

    def trace(self, feeds: Sequence[Feed], unit: Unit | None = None) -> list[list[Traced]]:
        """`run` for many feeds at once, which is much quicker than one at a time."""
        return [each.answers for each in self.runs(feeds, unit)]

    def runs(self, feeds: Sequence[Feed], unit: Unit | None = None) -> list[Run]:
        """The same, with each feed's readings. A feed's lessons change `unit`, and so the feeds after it."""
        pipeline = Pipeline(self.window, self.heads, self.watch, self.binding, len(self.classes))
        return pipeline.run(feeds, unit or Unit())

    def _name(self, label: int) -> str:
        if label == outcomes.UNKNOWN:
            return UNKNOWN
        return self.classes[label] if 0 <= label < len(self.classes) else AIR

    def seconds(self, rows: int) -> float | None:
        """None where rows are not samples in time."""
        return None if self.inputs.rate_hz is None else rows / self.inputs.rate_hz

    def _former_hash(self) -> int | None:
        if self.first_format > 1 or self.board is None or not isinstance(self.window, ExposureWindow):
            return None
        return format_1.former_hash(
            self.classes, self.window, self.classifier, self.booster_json, self.board, self.binding
        )


def load_model(folder: str | Path) -> Model:
    """Refuses a folder that is damaged, or from a newer release."""
    description, files = read_model(Path(folder))
    fields: dict[str, Any] = dict(description) | {_FILE_FIELDS[name]: text for name, text in files.items()}
    return Model(**fields)
