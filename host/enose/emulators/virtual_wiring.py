"""A board file as the virtual MicroPython board is told of it."""

from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import Any

from enose.board import Bme, Board, bosch
from enose.board.checks import pin_uses
from enose.board.chip import MicroPythonChip
from enose.board.cycle import cycle_of
from enose.board.tables import TICKS_PER_S

# Both tick counters wrap at 2^30 one minute after power-on, so that every longer run crosses the wrap.
_START_US = 1000 * 2**30 - 60_000_000
_TICK_US = 1_000_000 // TICKS_PER_S


def wiring_of(board: Board, unwatched: Sequence[str | None]) -> dict[str, Any]:
    """The `wiring` of the virtual chip. It logs no change of the `unwatched` pins."""
    chip, adc, i2c = board.mcu, board.adc, board.i2c
    assert isinstance(chip, MicroPythonChip)

    def numbers(pins: Iterable[str | None]) -> list[int]:
        return [board.pin_number(pin) for pin in pins if pin is not None]

    power = [pin for pin, _, kind in pin_uses(board) if kind == "power"]
    watched = [
        pin for pin in (*power, board.pins.led, board.pins.fault, *board.pins.classes) if pin not in unwatched
    ]
    return {
        "platform": chip.platform,
        "machine": f"virtual board with {board.chip.upper()}",
        "poll_tick_us": chip.poll_tick_ms * 1000,
        "start_us": _START_US,
        "period_us": board.period_us,
        "codes": board.adc_max_code + 1,
        "row_codes": len(board.row),
        "first_breath_us": _first_breath_us(board),
        "cycle": _cycle(board) if board.cycled_heaters else None,
        "bme": _bme(board.bme) if board.bme else None,
        "sht": {"part": board.sht.part, "address": board.sht.address} if board.sht else None,
        "full_scale_nv": round(board.full_scale_volts * 1e9),
        "inputs": [
            sensor.input if isinstance(sensor.input, int) else board.pin_number(sensor.input)
            for sensor in board.sensors
        ],
        "i2c_pins": numbers([i2c.sda, i2c.scl]),
        "spi_pins": numbers([adc.sck, adc.mosi, adc.miso]),
        "addresses": adc.addresses,
        "chip_selects": numbers(adc.chip_selects),
        "selects": numbers(adc.selects),
        "signal": adc.signal and board.pin_number(adc.signal),
        "settle_us": adc.settle_us,
        "watched": numbers(watched),
    }


def _first_breath_us(board: Board) -> int:
    """The air changes just before each sample is due, or early in each cycle, so that no sample sees two rows."""
    if not board.is_cycled:
        return board.period_us * 9 // 10
    return cycle_of(board).start_ticks * _TICK_US + _margin_us(board)


def _margin_us(board: Board) -> int:
    """For this long after a step should have ended, a sensor whose heater has not been switched is still in it."""
    return min(cycle_of(board).step_ticks) * _TICK_US // 2


def _cycle(board: Board) -> dict[str, Any]:
    """Each sensor has its heater's pin if that is cycled, and for each phase its end and its place in the row."""
    cycle, cycled_pins = cycle_of(board), [heater.pin for heater in board.cycled_heaters]
    ends_us = [end * _TICK_US for end in accumulate(cycle.step_ticks)]
    sensors = [
        (
            board.pin_number(sensor.heater) if sensor.heater in cycled_pins else None,
            [(ends_us[each.step], place) for place, each in enumerate(cycle.sources) if each.sensor == index],
        )
        for index, sensor in enumerate(board.sensors)
    ]
    return {"start_us": cycle.start_ticks * _TICK_US, "margin_us": _margin_us(board), "sensors": sensors}


def _bme(bme: Bme) -> dict[str, Any]:
    steps = [(step.celsius, bosch.load_ohms(step.celsius)) for step in bme.steps]
    return {"part": bme.part, "address": bme.address, "steps": steps}
