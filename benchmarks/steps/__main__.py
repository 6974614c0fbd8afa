"""What a step, a reading, an answer and a lesson take on each emulated chip: python -m benchmarks.steps"""

from collections.abc import Callable, Sequence
from statistics import median

import numpy as np

from benchmarks.steps.chips import on_avr, on_cortex, on_rp2
from benchmarks.steps.lessons import Call, taught_records
from enose.board import Board, load_board
from enose.model import Model
from enose.recordings import read_recordings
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


def cells(calls: Sequence[Call]) -> list[str]:
    costs = {
        kind: [call.cost for call in calls if call.kind == kind]
        for kind in ("step", "reading", "answer", "teach")
    }
    return [f"{median(each):.1f}, {max(each):.1f}" if each else "" for each in costs.values()]


def main() -> None:
    valve = load_board("pico-mcp3208")
    pins = valve.pins.model_dump() | {"pump": None, "valve": None}
    open_air = Board.model_validate(
        valve.model_dump() | {"sequence": None, "repeat_sequence": False, "pins": pins}
    )
    beer = read_recordings(shared("data/beer/june"))
    print("Each cell is the median and then the longest.\n")
    print(
        "| Model | On | A plain step | With a reading | With an answer | `teach` |\n|---|---|---|---|---|---|"
    )
    for title, recordings, board, exposures, chips in (
        ("`uno-mq6`, six simulated gases", simulate("uno-mq6", repeats=5), None, EXPOSURES, (AVR, CORTEX)),
        ("`mega-mq8`, real beer recordings", beer, "mega-mq8", EXPOSURES, (AVR, CORTEX)),
        (
            "`pico-ads1115`, eight simulated sensors",
            simulate("pico-ads1115", repeats=5),
            None,
            EXPOSURES,
            (RP2,),
        ),
        ("`pico-mcp3208`, sixteen", simulate(valve), valve, VALVE_EXPOSURES, (CORTEX, RP2)),
        ("the same with no valve", simulate(open_air, repeats=5), open_air, EXPOSURES, (CORTEX, RP2)),
    ):
        model = fit_recordings(recordings, TrainOptions(board=board))
        records = taught_records(model, recordings, exposures)
        for name, run in chips:
            print(f"| {title} | {name} | {' | '.join(cells(run(model, records)))} |", flush=True)


if __name__ == "__main__":
    main()
