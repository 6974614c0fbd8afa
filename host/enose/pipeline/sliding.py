"""The window that is always open: about once a second, each channel's level against the unit's clean air."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Literal

import numpy as np
from pydantic import Field

from enose.base.arrays import Flags, Ints
from enose.pipeline.binding import Binding
from enose.pipeline.clean_air import CleanAir
from enose.pipeline.health import Faults
from enose.pipeline.integer import saturate
from enose.pipeline.levels import compress, lagging, levels_of
from enose.pipeline.outcome import Feed
from enose.pipeline.settings import Gate, Row, Weather
from enose.pipeline.signal import signal_of
from enose.pipeline.weather import Correction, course_of
from enose.pipeline.window import Column, Cut, DataKind, Window

SHORT_SHIFT, LONG_SHIFT = 1, 4
NO_CLASS = 255
# Sensors recover several times more slowly than they respond, so a fading level must be that much steadier.
_FADING_SHIFT = 2
_MOST_PACE = 255


@dataclass(frozen=True, eq=False)
class Glances:
    """One feed's readings before any is named. `rows` and `weather_lost` are of all; the rest, of `rows[taken]`."""

    rows: Ints
    weather_lost: Flags
    taken: Ints
    levels: Ints
    columns: Ints
    excess: Ints
    gas: Flags
    steady: Flags
    pace: Ints
    unconfirmed: Flags
    weather_explains: list[bool]
    weather_pace: list[int | None]


class SlidingWindow(Window):
    """With `gated`, only air that is far from clean is named; otherwise all of it is.

    A reading is steady if its levels lead their short averages by at most `steady_share` 256ths of the response; with
    0 every reading is. With `trend`, the columns also say where each level is heading. `air_class` is the class that
    raises no alarm, unless the air is unlike it and beyond `strong_excess`. The alarm changes after `confirm` readings
    that disagree with it, and an answer after `patience`. `air_right` of `air_total` calibration readings that were
    called air were air.
    """

    reads: ClassVar[DataKind] = "recordings"

    kind: Literal["sliding"] = "sliding"
    period_rows: int
    warm_readings: int
    healthy_rows: int
    biases: Row
    gate: Gate
    gated: bool
    knee: int = 0
    trend: bool = False
    steady_share: int = 0
    air_class: int = NO_CLASS
    strong_excess: int = 0
    confirm: int = 1
    patience: int = 10
    air_right: int = 0
    air_total: int = 0
    weather: Weather | None = Field(default=None, exclude_if=lambda weather: weather is None)

    def __str__(self) -> str:
        if self.knee:
            return "logarithms of the responses"
        return "levels and their trends" if self.trend else "levels"

    @property
    def channels(self) -> int:
        return len(self.biases)

    @property
    def rows(self) -> int:
        return self.period_rows

    @property
    def settle_rows(self) -> int:
        return self.healthy_rows

    @property
    def keeps_air(self) -> bool:
        """Whether the training data showed what clean air is."""
        return self.gated or self.air_class != NO_CLASS

    def sources(self) -> list[Column]:
        return [
            Column(0, channel) for channel in range(len(self.biases)) for _ in range(3 if self.trend else 1)
        ]

    def cut(self, feeds: Sequence[Feed], binding: Binding, first_stage_rows: int) -> Cut:
        """It has no onsets. Its columns come from `glance`."""
        faults = [Faults(binding, feed.channels(binding.inputs), self.healthy_rows) for feed in feeds]
        return Cut([], np.empty((0, 0), np.int64), faults)

    def glance(self, feed: Feed, binding: Binding, faults: Faults, named_rows: Sequence[int] = ()) -> Glances:
        """`named_rows` are those at which the trained model recognised an onset's gas."""
        rows = np.arange(self.period_rows - 1, len(feed.codes), self.period_rows)
        at_fault = faults.standing(rows)
        taken, spans = self._spans(at_fault)
        levels = self.levels(signal_of(binding, feed.channels(binding.inputs)), rows[taken], spans)
        air, states, explains, weather_pace = CleanAir(self.gate), [], [], []
        responses, lost, correction = np.zeros_like(levels), np.zeros(len(rows), bool), None
        if self.weather:
            correction = Correction(self.weather, air, self.gated)
            terms, lost = course_of(self.weather, feed.weather, rows)
        # A fault ends a zeroing: by the time that it has cleared, the air may not be clean.
        zeroes = feed.zero and len(levels) and not at_fault[: taken[0]].any()
        vouched = set(np.searchsorted(rows[taken], named_rows).tolist())
        for k, number in enumerate(taken.tolist()):
            if correction:
                levels[k] = correction.correct(levels[k], terms[number], bool(lost[number]))
            if k == 0 and zeroes:
                air.zero(levels[k].tolist())
            if k in vouched:
                air.vouch()
            departure = correction.observe(levels[k]) if correction else air.observe(levels[k].tolist())
            responses[k] = departure.responses
            states.append((departure.excess, air.gas, air.unconfirmed))
            explains.append(correction.explains if correction else False)
            weather_pace.append(correction.pace if correction else None)
        excess, gas, unconfirmed = np.array(states, np.int64).reshape(-1, 3).T
        columns, steady, pace = self.columns(levels, responses)
        return Glances(
            rows,
            lost,
            taken,
            levels,
            columns,
            excess,
            gas > 0,
            steady,
            pace,
            unconfirmed > 0,
            explains,
            weather_pace,
        )

    def levels(self, signal: Ints, ends: Ints, spans: Ints | int) -> Ints:
        """Over the `spans` rows up to each of `ends`."""
        totals = np.vstack([np.zeros((1, signal.shape[1]), np.int64), signal.cumsum(axis=0)])
        sums = totals[ends + 1] - totals[ends + 1 - spans]
        return levels_of(sums, np.reshape(spans, (-1, 1)), np.array(self.biases))

    def columns(self, levels: Ints, responses: Ints) -> tuple[Ints, Flags, Ints]:
        """For a run of readings: their columns, which are steady, and by how many 256ths each grows or fades."""
        short = lagging(levels, SHORT_SHIFT)
        lead, watched = saturate(levels - short), np.array(self.gate.watched)
        growth, size = (lead * np.sign(responses)) @ watched, np.abs(responses) @ watched
        allowed = (size >> 4) * self.steady_share >> 4
        steady = (np.abs(lead) @ watched <= allowed >> _FADING_SHIFT * (growth < 0)) | (not self.steady_share)
        pace = np.minimum((np.abs(growth) << 4) // ((size >> 4) + 1), _MOST_PACE)
        columns = compress(responses, self.knee)
        if self.trend:
            columns = np.stack([columns, lead, saturate(short - lagging(levels, LONG_SHIFT))], axis=-1)
        return columns.reshape(len(levels), len(self.sources())), steady, pace

    def _spans(self, at_fault: Flags) -> tuple[Ints, Ints]:
        """Which readings have levels, and over how many rows. The first needs `warm_readings` healthy ones together."""
        healthy, spans = np.flatnonzero(~at_fault), self.warm_readings
        ends_of_runs = np.flatnonzero(
            healthy[spans - 1 :] - healthy[: max(len(healthy) - spans + 1, 0)] == spans - 1
        )
        taken = healthy[ends_of_runs[0] + spans - 1 :] if len(ends_of_runs) else healthy[:0]
        rows = np.full(len(taken), self.period_rows)
        rows[:1] *= spans
        return taken, rows
