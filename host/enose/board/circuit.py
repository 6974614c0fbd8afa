"""Between a sensor's resistance and the code that a board's converter gives for it."""

import numpy as np

from enose.base.arrays import Floats
from enose.board.schema import Board


def ohms_of(codes: Floats, board: Board) -> Floats:
    volts = np.maximum(codes, 0.25) * volts_per_code(board)
    ohms: Floats = np.maximum(board.supply_volts / volts - 1, 0) * [each.load_ohms for each in board.row]
    return ohms


def codes_of(ohms: Floats, board: Board) -> Floats:
    loads = np.array([sensor.load_ohms for sensor in board.row])
    volts = board.supply_volts * loads / (loads + np.maximum(ohms, 0))
    codes: Floats = np.minimum(volts / volts_per_code(board), max_codes(board))
    return codes


def looks_like_counts(values: Floats, board: Board) -> bool:
    # An ADS1115 reads a few counts under zero at ground.
    lowest = -board.max_code / 256 if board.adc.kind == "ads1115" else 0
    return bool((values % 1 == 0).all() and lowest <= values.min() and values.max() <= board.max_code)


def volts_per_code(board: Board) -> Floats:
    return np.array([board.volts_per_code(k) for k in range(len(board.row))])


def max_codes(board: Board) -> Floats:
    return np.array([board.max_code_of(k) for k in range(len(board.row))], float)
