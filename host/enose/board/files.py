"""Read a board file as people type it, and say what is wrong with it in their terms."""

import re
import tomllib
from difflib import get_close_matches
from importlib.resources import files
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from enose.base.errors import EnoseError
from enose.base.text import decode
from enose.board.checks import check_board
from enose.board.chip import Chip, MicroPythonChip
from enose.board.chips import CHIPS, chip_name
from enose.board.schema import FORMAT, Board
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

_SHIPPED = files("enose.boards")
_MAX_FILE_BYTES = 1 << 20
_MOST_QUOTED_CHARACTERS = 60
_KEYS = {
    "": list(Board.model_fields),
    "sensors": list(Sensor.model_fields),
    "heaters": list(Heater.model_fields),
    "phases": list(HeaterPhase.model_fields),
    "bme": list(Bme.model_fields),
    "steps": list(BmeStep.model_fields),
    "weather": list(WeatherSensor.model_fields),
    "adc": list(Adc.model_fields),
    "pins": [key for key in Pins.model_fields if key != "labels"],
    "sequence": list(ValveSequence._fields),
}
_PIN_KEYS = {"pin", "heater", "sda", "scl", "sck", "mosi", "miso", "chip_selects", "signal", "selects"}
_PIN_KEYS |= set(_KEYS["pins"])
_UNKNOWN_KEY = ("extra_forbidden", "unexpected_keyword_argument")


def shipped_boards() -> list[Board]:
    """The boards that come with enose, by name."""
    return [load_board(name) for name in _shipped_names()]


def board_text(name_or_path: str | Path) -> str:
    """The TOML of a shipped board or of a file."""
    name = str(name_or_path).lower()
    if name in _shipped_names():
        return (_SHIPPED / f"{name}.toml").read_text(encoding="utf-8")
    path = Path(name_or_path)
    if not path.is_file():
        raise EnoseError(
            f"{path}: neither a board file nor a shipped board. Those are {', '.join(_shipped_names())}."
        )
    if path.stat().st_size > _MAX_FILE_BYTES:
        raise EnoseError(f"{path}: over 1 MB, so this is not a board file.")
    return decode(path.read_bytes())


def load_board(name_or_path: str | Path | Board) -> Board:
    """A shipped board by its name, or a TOML file, checked. Raises EnoseError with the place and cause."""
    if isinstance(name_or_path, Board):
        board, place = name_or_path, name_or_path.name
    else:
        board, place = _read_board(name_or_path), str(name_or_path)
    try:
        check_board(board)
    except ValueError as error:
        raise EnoseError(f"{place}: {error}") from None
    return board


def _read_board(name_or_path: str | Path) -> Board:
    try:
        text = board_text(name_or_path)
        data = _lower_keys(tomllib.loads(text))
        version = data.get("format", FORMAT)
        if isinstance(version, int) and version > FORMAT:
            raise ValueError(
                f"board format {version} is newer than this enose reads ({FORMAT}). Upgrade enose."
            )
        if chip := CHIPS.get(chip_name(str(data.get("chip")))):
            data = _name_pins(data, chip, _inputs_are_gpios(data, chip))
        return Board.model_validate({"name": Path(name_or_path).stem[:32], **data})
    except tomllib.TOMLDecodeError as error:
        raise EnoseError(
            f"{name_or_path}: not valid TOML: {error}{_faulty_line(text, error)}. "
            'Text needs straight quotes ("A0"), '
            "and a number is plain, with no unit (10000, 4.7)."
        ) from None
    except ValidationError as error:
        # A misspelt key also leaves one missing; the spelling is the cause.
        first = min(error.errors(), key=lambda found: found["type"] not in _UNKNOWN_KEY)
        raise EnoseError(f"{name_or_path}: {_explain(first, data)}") from None
    except ValueError as error:
        raise EnoseError(f"{name_or_path}: {error}") from None


def _faulty_line(text: str, error: tomllib.TOMLDecodeError) -> str:
    """The line as far as the fault, so that the message shows its key. tomllib gives only numbers."""
    place = re.search(r"line (\d+), column (\d+)", str(error))
    if place is None:
        return ""
    line = text.split("\n")[int(place[1]) - 1]
    before = line[: int(place[2]) - 1].strip()
    return f", after {before[-_MOST_QUOTED_CHARACTERS:]!r}" if before else ""


def _shipped_names() -> list[str]:
    return sorted(
        item.name.removesuffix(".toml") for item in _SHIPPED.iterdir() if item.name.endswith(".toml")
    )


def _lower_keys(value: Any) -> Any:
    if isinstance(value, list):
        return [_lower_keys(item) for item in value]
    if not isinstance(value, dict):
        return value
    table = {}
    for typed, item in value.items():
        key = typed.lower().replace("-", "_")
        if key in table:
            raise ValueError(f"the key {key} is given twice, once as {typed}.")
        # The keys under these two are the user's own labels.
        table[key] = item if key in ("classes", "alarm_ppm") else _lower_keys(item)
    return table


def _inputs_are_gpios(data: dict[str, Any], chip: Chip) -> bool:
    """Otherwise a bare number is a channel. On an Arduino it could be A5 or D5, and is refused later."""
    adc = data.get("adc", {})
    on_chip = isinstance(adc, dict) and str(adc.get("kind", "internal")).strip().lower() == "internal"
    return on_chip and chip.runtime == "micropython"


def _name_pins(value: Any, chip: Chip, gpio_inputs: bool, key: str = "") -> Any:
    """Give every pin the name on the board: `5`, `d5`, `gp5` and `GPIO5` become D5, GP5 or GPIO5."""
    if key == "alarm_ppm":
        return value
    if isinstance(value, dict) and key == "classes":
        return {label: _name_pins(pin, chip, gpio_inputs, key) for label, pin in value.items()}
    if isinstance(value, dict):
        return {name: _name_pins(item, chip, gpio_inputs, name) for name, item in value.items()}
    if isinstance(value, list):
        return [_name_pins(item, chip, gpio_inputs, key) for item in value]
    if key == "input" and not gpio_inputs and str(value).isdecimal():
        return int(value)
    if key not in (*_PIN_KEYS, "input") or not isinstance(value, str | int):
        return value
    typed = str(value).strip().upper()
    if isinstance(chip, MicroPythonChip) and chip.radio_led and typed in ("LED", chip.radio_led.name):
        return chip.radio_led.pin
    if typed.startswith("D") and not chip.takes_d_names:
        return typed
    number = re.fullmatch(r"(?:D|GP|GPIO|IO)?(\d{1,3})", typed)
    return f"{chip.prefix}{int(number[1])}" if number and chip.prefix else typed


def _explain_level(gas: str, level: object) -> str:
    if isinstance(level, dict):
        return (
            f"alarm_ppm: {gas!r} needs one level. A label with a full stop in it needs quotes, "
            'as in { "PM2.5" = 50 }.'
        )
    return (
        f"alarm_ppm: the level for {gas!r} is {level!r}. "
        "Give one number of ppm, above 0 and at most 1000000, with no quotes or unit."
    )


def _explain(error: ErrorDetails, data: dict[str, Any]) -> str:
    match error["loc"]:
        case ("alarm_ppm", int(index), *_):
            return _explain_level(*list(data["alarm_ppm"].items())[index])
    parts = [part for part in error["loc"] if part not in ("str", "int")]
    place = "".join(f" entry {part + 1}" if isinstance(part, int) else f", {part}" for part in parts)[2:]
    if error["type"] in _UNKNOWN_KEY:
        *tables, key = ["", *(part for part in parts if isinstance(part, str))]
        if key in _KEYS[""] and tables[-1]:
            return f"{place}: this key belongs at the top of the file, above the first [table]."
        close = get_close_matches(key, _KEYS[tables[-1]], 1)
        hint = f"Did you mean {close[0]}?" if close else f"The keys here are {', '.join(_KEYS[tables[-1]])}."
        return f"{place}: unknown key. {hint}"
    if error["type"].startswith("missing"):
        return f"{place}: this key is missing."
    message = error["msg"].removeprefix("Value error, ")
    if not place:
        return message
    for python_word, toml_word in (
        ("Input s", "s"),
        ("Tuple s", "s"),
        ("tuple", "list"),
        (" after validation", ""),
    ):
        message = message.replace(python_word, toml_word)
    if isinstance(error["input"], str | int | float):
        message += f"; it is {error['input']!r}"
    return f"{place}: {message}."
