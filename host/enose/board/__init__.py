"""Board files: which sensors are wired where, and how they are heated and read."""

from enose.board.files import load_board, shipped_boards
from enose.board.schema import Board
from enose.board.tables import (
    Adc,
    Bme,
    BmeStep,
    Heater,
    HeaterPhase,
    Pins,
    Sensor,
    ValveSequence,
    WeatherSensor,
)

__all__ = [
    "Adc",
    "Bme",
    "BmeStep",
    "Board",
    "Heater",
    "HeaterPhase",
    "Pins",
    "Sensor",
    "ValveSequence",
    "WeatherSensor",
    "load_board",
    "shipped_boards",
]
