"""What a step, a reading, an answer and a lesson take on each emulated chip: python -m benchmarks.steps [BOARD ...]"""

import sys
from collections.abc import Callable, Sequence
from functools import partial
from statistics import median
from typing import NamedTuple

import numpy as np

from benchmarks.steps.chips import on_avr, on_cortex, on_rp2
from benchmarks.steps.lessons import KINDS, Call, taught_records
from enose.board import Board, load_board
from enose.model import Model
from enose.recordings import Recording, read_recordings
from enose.simulator import simulate
from enose.training import TrainOptions, fit_recordings
from tests.support import shared

Chip = tuple[str, Callable[[Model, np.ndarray], list[Call]]]

AVR: Chip = ("AVR, ms", on_avr)
CORTEX: Chip = ("Cortex-M0+, 1,000 instructions", on_cortex)
RP2: Chip = ("rp2 port, ms", on_rp2)
# Enough to fill a unit's store of examples, and for an answer to fall on every row of a second.
EXPOSURES = 20
# Each of the valve's is minutes long, and has no readings to fall on.
VALVE_EXPOSURES = 2


class Case(NamedTuple):
    title: str
    board: Board
    chips: Sequence[Chip]
    recordings: Callable[[Board], Sequence[Recording]] = partial(simulate, repeats=5)
    exposures: int = EXPOSURES


def cases() -> list[Case]:
    valve = load_board("pico-mcp3208")
    pins = valve.pins.model_dump() | {"pump": None, "valve": None}
    open_air = Board.model_validate(
        valve.model_dump() | {"sequence": None, "repeat_sequence": False, "pins": pins}
    )
    return [
        Case("six simulated gases", load_board("uno-mq6"), (AVR, CORTEX)),
        Case("a heater cycle", load_board("uno-mq7"), (AVR, CORTEX)),
        Case("real beer recordings", load_board("mega-mq8"), (AVR, CORTEX), _beer),
        Case("eight simulated sensors", load_board("pico-ads1115"), (RP2,)),
        Case("the same with the weather", load_board("pico-sht40"), (CORTEX, RP2)),
        Case("ten heater steps and the weather", load_board("pico-bme688"), (CORTEX, RP2)),
        Case("sixteen sensors", valve, (CORTEX, RP2), simulate, VALVE_EXPOSURES),
        Case("the same with no valve", open_air, (CORTEX, RP2)),
    ]


def _beer(_: Board) -> Sequence[Recording]:
    return read_recordings(shared("data/beer/june"))


def cells(calls: Sequence[Call]) -> list[str]:
    costs = [[call.cost for call in calls if call.kind == kind] for kind in KINDS[1:]]
    return [f"{median(each):.1f}, {max(each):.1f}" if each else "" for each in costs]


def main(boards: Sequence[str]) -> None:
    every = cases()
    names = list(dict.fromkeys(case.board.name for case in every))
    if not set(boards) <= set(names):
        sys.exit(f"The boards are: {', '.join(names)}")
    print("Each cell is the median and then the longest.\n")
    print("| Model | On | A plain step | With a reading | With an answer | `teach` | Giving the weather |")
    print("|---|---|---|---|---|---|---|")
    for case in (each for each in every if each.board.name in (boards or names)):
        recordings = case.recordings(case.board)
        model = fit_recordings(recordings, TrainOptions(board=case.board))
        records = taught_records(model, recordings, case.exposures)
        for name, run in case.chips:
            figures = " | ".join(cells(run(model, records)))
            print(f"| `{case.board.name}`, {case.title} | {name} | {figures} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
