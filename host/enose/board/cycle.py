"""How a heater cycle becomes one sample: when the sensors are read, and where each code goes in the row."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from enose.board import bosch
from enose.board.heating import cycle_start_ticks
from enose.board.schema import Board
from enose.board.tables import ticks

# A sensor read this share of the shortest step late is still at that step's temperature, and has hardly moved.
_SLACK_SHARE = 0.1


class Source(NamedTuple):
    """A code is read at the end of this step, from this one of the board's `sensors`, or for None from its BME."""

    step: int
    sensor: int | None


class Cycle(NamedTuple):
    """A step ends wherever any heater's phase does. One that is read over `slack_ticks` late is lost."""

    start_ticks: int
    step_ticks: tuple[int, ...]
    slack_ticks: int
    sources: tuple[Source, ...]


def cycle_of(board: Board) -> Cycle:
    """Of a board that `is_cycled`. A steady sensor is read as the cycle ends."""
    phase_ends = {
        heater.pin: list(accumulate(ticks(phase.seconds) for phase in heater.phases))
        for heater in board.cycled_heaters
    }
    bme_ends = list(accumulate(ticks(step.seconds) for step in board.bme.steps)) if board.bme else []
    ends = sorted(set(bme_ends).union(*phase_ends.values()))
    step_ticks = tuple(end - start for start, end in pairwise([0, *ends]))
    sources = [
        Source(ends.index(end), index)
        for index, sensor in enumerate(board.sensors)
        for end in phase_ends.get(sensor.heater or "", ends[-1:])
    ]
    sources += [Source(step, None) for step in range(len(bme_ends))]
    slack_ticks = ticks(bosch.SLACK_S) if board.bme else round(_SLACK_SHARE * min(step_ticks))
    return Cycle(cycle_start_ticks(board), step_ticks, slack_ticks, tuple(sources))


def scans_of(board: Board, row: Sequence[int]) -> list[Sequence[int]]:
    """What the converter sees at each scan of a sample: a code for each of `sensors`."""
    if not board.is_cycled:
        return [row]
    cycle = cycle_of(board)

    def code_at(step: int, sensor: int) -> int:
        coded = zip(cycle.sources, row, strict=True)
        return next(code for source, code in coded if source.sensor == sensor and source.step >= step)

    return [[code_at(step, k) for k in range(len(board.sensors))] for step in range(len(cycle.step_ticks))]
