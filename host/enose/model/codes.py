"""Recordings as the codes that a board's ADC would have given."""

import re
from dataclasses import replace
from functools import cache
from pathlib import Path

from enose.base.errors import EnoseError
from enose.base.units import Units
from enose.board import Board, load_board, shipped_boards
from enose.board.circuit import codes_of, looks_like_counts, ohms_of, volts_per_code
from enose.board.heating import profiles
from enose.recordings import Recording, match_channels
from enose.recordings.bosch import describe_profile

_PART = re.compile(r"(mq|tgs)[-_ ]?(\d+)", re.IGNORECASE)


def at_rate(board: Board, rate_hz: float) -> Board:
    """The same board sampling at another rate, if its converter can keep up."""
    try:
        return load_board(Board.model_validate({**board.model_dump(), "rate_hz": float(rate_hz)}))
    except (ValueError, EnoseError):
        raise EnoseError(f"{board.name}: cannot sample at {rate_hz:g} Hz. Choose another --rate.") from None


def recorded_on(recording: Recording) -> Board | None:
    """The board that a file names: that of NAME.toml beside it, as `enose record` leaves it, or a shipped one."""
    name = recording.meta.get("board")
    if name is None:
        return None
    beside = recording.path.parent / f"{Path(name).name}.toml"
    return load_board(beside) if beside.is_file() else _shipped().get(name)


def in_board_order(recording: Recording, board: Board) -> Recording:
    """Channels that are named as the board's sensors are put in its order; others are taken as they come."""
    names = board.names
    try:
        return match_channels(recording, names, True, board.name)
    except EnoseError:
        if len(recording.channels) != len(names):
            what = "steps and steady sensors" if board.is_cycled else "sensors"
            raise EnoseError(
                f"{recording.name}: has {len(recording.channels)} channels, but {board.name} has {len(names)} {what}. "
                "Pick them with --channels, or give the board that it was recorded on."
            ) from None
    for channel, sensor in zip(recording.channels, board.row, strict=True):
        said, wired = _PART.match(channel), _PART.match(sensor.part)
        if said and wired and (said[1].upper(), said[2]) != (wired[1].upper(), wired[2]):
            raise EnoseError(
                f"{recording.name}: has {channel} where {board.name} has {sensor.part}. "
                "Give the board that it was recorded on, or a board file of your own."
            )
    return recording


def as_codes(recording: Recording, board: Board, units: Units | None) -> Recording:
    """The recording in this board's counts, not yet rounded. `units` are for a file that does not say."""
    source = board if recording.meta.get("board") == board.name else recorded_on(recording) or board
    check_same_sensors(source, board, recording.name)
    if source.is_cycled or board.is_cycled:
        check_same_heating(source, board, f"{recording.name} was recorded")
    units, values = recording.units or units or "counts", recording.values
    if units == "counts" and not looks_like_counts(values, source):
        raise EnoseError(
            f"{recording.name}: its values ({values.min():g} to {values.max():g}) are not whole numbers from 0 to "
            f"{source.max_code}, so they are not {source.name}'s counts. Say what they are: --units volts or ohms."
        )
    if units == "volts" and values.max() > 1.1 * source.supply_volts:
        raise EnoseError(
            f"{recording.name}: {values.max():g} V is above {source.name}'s supply of {source.supply_volts:g} V. "
            "Check --units."
        )
    if units != "ohms":
        values = values if units == "counts" else values / volts_per_code(source)
        if source is board:
            return replace(recording, values=values)
        values = ohms_of(values, source)
    return replace(recording, values=codes_of(values, board))


@cache
def _shipped() -> dict[str, Board]:
    return {board.name: board for board in shipped_boards()}


def check_same_sensors(expected: Board, board: Board, owner: str) -> None:
    parts = [
        ", ".join(sensor.part for sensor in [*each.sensors, each.bme] if sensor) for each in (expected, board)
    ]
    if parts[0] != parts[1]:
        raise EnoseError(
            f"{board.name}: has the sensors {parts[1]}, but {owner} is for those of {expected.name}: {parts[0]}. "
            "Use a board with the same sensors in the same order."
        )


def check_same_heating(expected: Board, board: Board, made: str) -> None:
    """A sensor at another temperature is another sensor, whatever the signal. `made` tells of `expected`."""
    if expected.is_cycled != board.is_cycled:
        said = [
            "with one sample a heater cycle" if each.is_cycled else "at a steady rate"
            for each in (board, expected)
        ]
        raise EnoseError(
            f"{board.name}: samples {said[0]}, but {made} {said[1]}. Record and train on this board."
        )
    # Rows of two lengths differ in some sensor's profile before the shorter one ends.
    for name, wanted, given in zip(board.names, profiles(expected), profiles(board), strict=False):
        if given != wanted:
            raise EnoseError(
                f"{board.name}: heats {name.removesuffix('@0')} at {given}, but {made} at {wanted}. "
                "Give the heaters the same settings, or record and train on this board."
            )


def check_stated_heating(recording: Recording, board: Board) -> None:
    """What a file says of its own heating, with no board to speak for it."""
    if recording.cycled and not board.is_cycled:
        raise EnoseError(
            f"{recording.name}: holds heater cycles, and {board.name} samples at a steady rate. "
            "Give a board with per_cycle = true or a [bme] table, or leave out --board."
        )
    if "heater_profile_name" not in recording.meta:
        return
    steps = [(float(step.celsius), step.seconds) for step in board.bme.steps] if board.bme else []
    if not board.bme or board.bme.part != "BME688" or recording.heater_profile != describe_profile(steps):
        raise EnoseError(
            f"{recording.name}: is from a BME688 at {recording.heater_profile}. {board.name} has no BME688 "
            "that is heated so. Give a board those steps, and record with no sleeping cycles."
        )
