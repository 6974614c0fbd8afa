"""enose_board.h: a board file as C constants."""

import json
import math

from enose.board import Board
from enose.board.chip import AvrChip, CChip, Stm32Chip
from enose.board.cycle import cycle_of
from enose.board.heating import HeaterSchedule, HeaterStep, schedules
from enose.board.tables import ticks
from enose.build.class_pins import ClassPins
from enose.model import Model
from enose.pipeline.binding import board_signature
from enose_codegen.render import render

# As in enose_port.h.
_ON = 32768


def board_header(board: Board, model: Model | None) -> str:
    """The text of enose_board.h."""
    chip, pins = board.mcu, board.pins
    assert isinstance(chip, CChip)
    class_pins = ClassPins(model, board).table()
    outputs = [
        *((f"heater {number}", heater.pin) for number, heater in enumerate(board.heaters, 1)),
        *((job, getattr(pins, job)) for job in ("pump", "valve", "led", "alarm", "fault")),
        *((f"class {index}", pin) for index, pin in enumerate(class_pins)),
    ]
    hello = {
        "board": board.name,
        "signature": f"{board_signature(board):08x}",
        "rate_hz": int(board.rate_hz) if board.rate_hz.is_integer() else board.rate_hz,
        "max_code": board.max_code,
        "sequence": board.sequence is not None,
        "sensors": board.names,
        **({"per_cycle": True} if board.is_cycled else {}),
    }
    return render(
        "enose_board.h.j2",
        package="enose.build",
        board=board,
        is_avr=isinstance(chip, AvrChip),
        has_model=model is not None,
        has_readings=model is not None and model.watch is not None,
        signature=board_signature(board),
        hello=json.dumps(hello, ensure_ascii=False, separators=(",", ":"))[1:-1],
        periods_per_s=math.ceil(board.rate_hz),
        ticks=ticks,
        phases=_phases(board),
        cycle=cycle_of(board) if board.is_cycled else None,
        sequence_s=board.sequence or (0, 0, 0, 0),
        outputs=outputs,
        class_pins=class_pins,
        pin=lambda pin: "ENOSE_PIN({}, {})".format(*chip.port_bits[pin]) if pin else "ENOSE_NO_PIN",
        timers=_timers(board),
    )


def _phases(board: Board) -> list[tuple[int, int, int]]:
    """Ticks, duty and successor of every phase. Each heater's first one stands at that heater's index."""
    heaters = [_chain(schedule) for schedule in schedules(board)]
    keys = sorted((place, k) for k, chain in enumerate(heaters) for place in range(len(chain)))
    rows = []
    for place, k in keys:
        step, following = heaters[k][place]
        rows.append((step.ticks, round(step.duty * _ON), keys.index((following, k))))
    return rows


def _chain(schedule: HeaterSchedule) -> list[tuple[HeaterStep, int]]:
    """One heater's phases, each with the place of the next. A longer first one is never come back to."""
    first, *others = steps = list(schedule.steps)
    if schedule.lead_ticks:
        steps = [first._replace(ticks=first.ticks + schedule.lead_ticks), *others, first]
    loop_start = 1 if schedule.lead_ticks else 0
    return list(zip(steps, [*range(1, len(steps)), loop_start], strict=True))


def _timers(board: Board) -> list[tuple[int, int]]:
    """The timer and channel of each heater, or (0, 0) where pulses made by the core are safe."""
    channels = board.mcu.timer_channels if isinstance(board.mcu, Stm32Chip) else {}
    needed = {heater.pin for heater in board.heaters if board.overheats_if_left_on(heater)}
    return [channels.get(heater.pin, (0, 0)) if heater.pin in needed else (0, 0) for heater in board.heaters]
