"""Which other boards a model can be bound to."""

from enose.base.errors import EnoseError
from enose.board import Board
from enose.model.codes import check_same_heating, check_same_sensors
from enose.pipeline.binding import board_signature
from enose.pipeline.settings import Inputs


def check_moves(inputs: Inputs, trained: Board, board: Board) -> None:
    """Refuse a board that does not give the signal that a model was trained on."""
    check_same_sensors(trained, board, "the model")
    check_same_heating(trained, board, "the model was trained")
    if board.period_us != trained.period_us:
        raise EnoseError(
            f"{board.name}: samples at {board.rate_hz:g} Hz, but the model expects {trained.rate_hz:g} Hz. "
            "Set rate_hz in the board file, or leave out --board to build for the model's own."
        )
    circuits = [(each.supply_volts, [s.load_ohms for s in each.sensors]) for each in (trained, board)]
    other_counts = inputs.signal == "counts" and board_signature(board) != board_signature(trained)
    other_volts = inputs.signal == "volts" and circuits[0] != circuits[1]
    if other_counts or other_volts:
        raise EnoseError(
            f"{board.name}: the model expects the {inputs.signal} of {trained.name}, whose loads, supply or ADC "
            "scale differ. Train again with this --board, or with --signal ohms for a model that moves."
        )
