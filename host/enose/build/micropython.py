"""The files of a MicroPython board: the runtime as it is written, the wiring, and the packed model."""

import re
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined

from enose.board import Board, bosch
from enose.board.checks import pin_uses
from enose.board.chip import MicroPythonChip
from enose.board.cycle import cycle_of
from enose.board.heating import schedules
from enose.board.tables import ticks
from enose.build.class_pins import ClassPins
from enose.build.notes import project_wiring
from enose.model import Model
from enose.pipeline.binding import board_signature

SOURCES = files("enose.firmware") / "micropython"
MODEL_FILE = "enose/model.bin"
_TICKS_PER_S = 10  # as in the firmware's clock.py
_FULL_DUTY = 0xFFFF

_templates = Environment(
    loader=PackageLoader("enose.build", "templates/micropython"),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
_templates.filters["literal"] = repr


def device_files(model: Model | None, board: Board) -> dict[str, bytes]:
    """What goes into the board's file system, by path from its root."""
    found = {"main.py": (SOURCES / "main.py").read_bytes()}
    for source in sorted((SOURCES / "enose").iterdir(), key=lambda source: source.name):
        if source.name.endswith(".py") and source.name not in _unused_modules(board):
            found[f"enose/{source.name}"] = source.read_bytes()
    found |= viper_loops()
    found["enose/board.py"] = _board_module(model, board).encode()
    if model is not None:
        found[MODEL_FILE] = model.image.data
    return found


def viper_loops() -> dict[str, bytes]:
    """The runtime's inner loops, each marked to be compiled to machine code. Its native.py chooses between the two."""
    plain = (SOURCES / "enose" / "loops.py").read_bytes()
    return {"enose/loops_viper.py": re.sub(rb"(?m)^def ", rb"@micropython.viper\ndef ", plain)}


def project_files(model: Model | None, board: Board) -> dict[str, str | bytes]:
    """The device's files and a page on wiring and installing them."""
    readme = _templates.get_template("README.md.j2").render(
        board=board, model=model, wiring=project_wiring(model, board)
    )
    return {**device_files(model, board), "README.md": readme}


def _board_module(model: Model | None, board: Board) -> str:
    def gpio(pin: str | None) -> int | None:
        return None if pin is None else board.pin_number(pin)

    chip, adc, i2c, number = board.mcu, board.adc, board.i2c, board.pin_number
    assert isinstance(chip, MicroPythonChip)
    power = [pin for pin, _, kind in pin_uses(board) if kind == "power"]
    return _templates.get_template("board.py.j2").render(
        board=board,
        adc=adc,
        i2c=i2c,
        i2c_bus=chip.i2c_bus(number(i2c.sda), number(i2c.scl)) if i2c.sda and i2c.scl else None,
        spi_bus=_spi_bus(board),
        gpio=gpio,
        gpios=lambda pins: tuple(gpio(pin) for pin in pins),
        class_pins=ClassPins(model, board).table(),
        signature=board_signature(board),
        names=board.names,
        cycle=cycle_of(board) if board.is_cycled else None,
        bme_steps=_bme_steps(board),
        inputs=tuple(sensor.input for sensor in board.sensors),
        warmup_ticks=round(board.warmup_s * _TICKS_PER_S),
        heaters=[
            (
                number(pin),
                start_ticks,
                tuple((round(duty * _FULL_DUTY), ticks) for duty, ticks in steps),
                lead_ticks,
            )
            for pin, start_ticks, steps, lead_ticks in schedules(board)
        ],
        sequence=tuple(board.periods(seconds) for seconds in board.sequence or ()),
        outputs=[pin for pin in (*power, board.pins.fault, *board.pins.classes) if pin],
    )


def _unused_modules(board: Board) -> list[str]:
    needed = {"cycle.py": board.is_cycled, "bme68x.py": board.bme, "bme68x_units.py": board.bme}
    needed |= {"sht.py": bool(board.sht), "weather.py": board.has_weather}
    return [name for name, is_needed in needed.items() if not is_needed]


def _bme_steps(board: Board) -> list[tuple[int, int, int]]:
    steps = board.bme.steps if board.bme else ()
    return [(step.celsius, ticks(step.seconds) * 10, bosch.load_shift(step.celsius)) for step in steps]


def _spi_bus(board: Board) -> int | None:
    chip, adc, number = board.mcu, board.adc, board.pin_number
    assert isinstance(chip, MicroPythonChip)
    if adc.sck and adc.mosi and adc.miso:
        return chip.spi_bus(number(adc.sck), number(adc.mosi), number(adc.miso))
    return None
