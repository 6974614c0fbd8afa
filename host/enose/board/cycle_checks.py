"""Refuse a heater cycle that cannot be one sample. Each check raises ValueError."""

from enose.board import bosch
from enose.board.cycle import cycle_of
from enose.board.schema import Board
from enose.board.tables import TICKS_PER_S, Bme, ticks

# An MQ or TGS sensor takes seconds to change its temperature.
_SHORTEST_STEP_S = 1
_SHORTEST_CYCLE_S, _LONGEST_CYCLE_S = 1, 600
_MOST_CODES = 64


def check_cycle(board: Board) -> None:
    if not board.is_cycled:
        return
    if board.bme:
        _bme(board, board.bme)
    else:
        _phases(board)
    if not _SHORTEST_CYCLE_S <= round(1 / board.rate_hz, 6) <= _LONGEST_CYCLE_S:
        raise ValueError(
            f"the heater cycle lasts {1 / board.rate_hz:g} s. Make it {_SHORTEST_CYCLE_S} to {_LONGEST_CYCLE_S} s."
        )
    if len(board.row) > _MOST_CODES:
        raise ValueError(
            f"a cycle gives {len(board.row)} codes, and the limit is {_MOST_CODES}. Use fewer phases or sensors."
        )
    if board.sequence:
        raise ValueError("[sequence]: a valve sequence cannot follow a heater cycle. Leave one of them out.")


def _phases(board: Board) -> None:
    lengths = {each.pin: sum(ticks(phase.seconds) for phase in each.phases) for each in board.cycled_heaters}
    if len(set(lengths.values())) > 1:
        each = ", ".join(f"{length / TICKS_PER_S:g} s on {pin}" for pin, length in lengths.items())
        raise ValueError(f"per_cycle: the heaters' phases must add up to one length, and they last {each}.")
    shortest_s = min(cycle_of(board).step_ticks) / TICKS_PER_S
    if shortest_s < _SHORTEST_STEP_S:
        raise ValueError(
            f"per_cycle: two phases end {shortest_s:g} s apart. Keep their ends together, or "
            f"{_SHORTEST_STEP_S} s or more apart."
        )


def _bme(board: Board, bme: Bme) -> None:
    if board.runtime == "c":
        raise ValueError(f"bme: only the MicroPython firmware drives a {bme.part}. Use a Pico or an ESP32.")
    if bme.address not in bosch.ADDRESSES:
        raise ValueError(f"bme, address: a {bme.part} is at 0x76 with SDO low, or 0x77 with SDO high.")
    if board.cycled_heaters:
        raise ValueError(
            f"heater {board.cycled_heaters[0].pin}: the {bme.part} sets this board's cycle, so other heaters "
            "must be steady. Leave out `phases`."
        )
    if board.adc.sda and (board.adc.sda, board.adc.scl) != (bme.sda, bme.scl):
        raise ValueError(
            f"bme: put it on the ADS1115's bus, with sda on {board.adc.sda} and scl on {board.adc.scl}."
        )
    for number, step in enumerate(bme.steps, 1):
        place = f"bme, steps entry {number}"
        periods, rest = divmod(ticks(step.seconds), ticks(bosch.PERIOD_S))
        if bme.part == "BME688" and (rest or periods > bosch.MOST_PERIODS):
            nearest = min(max(round(step.seconds / bosch.PERIOD_S), 1), bosch.MOST_PERIODS)
            raise ValueError(
                f"{place}: a BME688's step lasts 1 to {bosch.MOST_PERIODS} periods of {bosch.PERIOD_S} s, and "
                f"{step.seconds:g} s is not that. The nearest is {nearest * bosch.PERIOD_S:g}."
            )
        if bme.part == "BME680" and step.seconds > bosch.LONGEST_SHOT_S:
            raise ValueError(
                f"{place}: a BME680 heats for at most {bosch.LONGEST_SHOT_S:g} s at a time. Split this step in two."
            )
