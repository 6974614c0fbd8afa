"""What a board contributes to the pipeline: how its codes become the model's signal, and their healthy range."""

import zlib
from dataclasses import dataclass

import numpy as np

from enose.base.arrays import Floats, Ints
from enose.board import Board
from enose.board.circuit import volts_per_code
from enose.board.heating import profiles
from enose.pipeline.alarm_levels import Levels
from enose.pipeline.integer import INT16_MAX, LARGEST
from enose.pipeline.settings import Inputs

GAIN_BITS = 14
_STUCK_S = 300
# One value a heater cycle repeats by chance far more readily than a run of samples does.
_FEWEST_STUCK_CYCLES = 100
_MOST_STUCK_ROWS = 0xFFFF


@dataclass(frozen=True, eq=False)
class Binding:
    """The arrays have an entry for each channel. With no board, `signature` and `stuck_rows` are 0."""

    signature: int
    ohms: bool
    stuck_rows: int
    inputs: Ints
    gains: Ints
    tops: Ints
    open_codes: Ints
    short_codes: Ints
    levels: Levels | None = None


def board_signature(board: Board) -> int:
    """Equal for boards whose codes mean the same: sensors, order, loads, ADC scale, rate and heating."""
    sensors = [
        (sensor.part, f"{sensor.load_ohms:.6g}", f"{board.volts_per_code(k):.6g}", str(profile))
        for k, (sensor, profile) in enumerate(zip(board.row, profiles(board), strict=True))
    ]
    return zlib.crc32(repr((sensors, f"{board.supply_volts:.6g}", board.max_code, board.period_us)).encode())


def bind(inputs: Inputs, board: Board | None) -> Binding:
    used = np.array(inputs.used)
    if board is None:
        zeros = np.zeros_like(used)
        return Binding(0, False, 0, used, zeros + (1 << GAIN_BITS), zeros + INT16_MAX, zeros, zeros)
    scales, volts = np.array(inputs.scales)[used], volts_per_code(board)[used]
    if inputs.signal == "ohms":
        gains = _whole(scales * [board.row[k].load_ohms for k in inputs.used])
        tops = _whole(board.supply_volts / volts)
    else:
        gains = _whole(scales * (volts if inputs.signal == "volts" else 1) * (1 << GAIN_BITS))
        tops = np.minimum(LARGEST // gains, INT16_MAX)
    return Binding(
        signature=board_signature(board),
        ohms=inputs.signal == "ohms",
        stuck_rows=_stuck_rows(board),
        inputs=used,
        gains=gains,
        tops=tops,
        open_codes=np.array([board.open_code(k) for k in inputs.used]),
        short_codes=np.array([board.short_code(k) for k in inputs.used]),
    )


def _stuck_rows(board: Board) -> int:
    rows = min(board.periods(_STUCK_S), _MOST_STUCK_ROWS)
    return max(rows, _FEWEST_STUCK_CYCLES) if board.is_cycled else rows


def _whole(values: Floats) -> Ints:
    whole: Ints = np.clip(np.rint(values), 1, LARGEST).astype(np.int64)
    return whole
