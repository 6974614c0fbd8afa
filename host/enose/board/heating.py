"""When each heater is at which power. Both firmwares follow this one schedule."""

from typing import NamedTuple

from enose.board.schema import Board
from enose.board.tables import TICKS_PER_S, ticks


class HeaterStep(NamedTuple):
    duty: float
    ticks: int


class HeaterSchedule(NamedTuple):
    """`steps` repeat for ever, from `start_ticks` after power-on. The very first lasts `lead_ticks` longer."""

    pin: str
    start_ticks: int
    steps: tuple[HeaterStep, ...]
    lead_ticks: int = 0


class HeaterProfile(NamedTuple):
    """What one sensor feels, whichever pin, supply or PWM gives it. A steady heater has no times.

    Where the sampling follows the cycle, it does not matter when that starts.
    """

    levels: tuple[float, ...]
    ticks: tuple[int, ...] = ()
    start_ticks: int | None = None
    unit: str = "V"

    def __str__(self) -> str:
        if not self.ticks:
            return f"a steady {self.levels[0]:g} {self.unit}"
        steps = zip(self.levels, self.ticks, strict=True)
        cycle = ", then ".join(
            f"{level:g} {self.unit} for {ticks / TICKS_PER_S:g} s" for level, ticks in steps
        )
        return cycle if self.start_ticks is None else f"{cycle} (from {self.start_ticks / TICKS_PER_S:g} s)"


def schedules(board: Board) -> list[HeaterSchedule]:
    found = []
    for index, heater in enumerate(board.heaters):
        lengths = [ticks(phase.seconds) for phase in heater.phases] or [TICKS_PER_S]
        steps = tuple(HeaterStep(*step) for step in zip(heater.duties, lengths, strict=True))
        start_ticks = index * ticks(board.stagger_s)
        lead_ticks = cycle_start_ticks(board) - start_ticks if heater in board.cycled_heaters else 0
        found.append(HeaterSchedule(heater.pin, start_ticks, steps, lead_ticks))
    return found


def cycle_start_ticks(board: Board) -> int:
    """The cycle begins when the last of its heaters starts. The others wait for that in their first phase."""
    return max(map(board.heaters.index, board.cycled_heaters), default=0) * ticks(board.stagger_s)


def profiles(board: Board) -> list[HeaterProfile]:
    """One for each code of a row."""
    by_pin: dict[str | None, HeaterProfile] = {None: HeaterProfile((board.supply_volts,))}
    for heater, schedule in zip(board.heaters, schedules(board), strict=True):
        volts, lengths = heater.levels_volts, tuple(step.ticks for step in schedule.steps)
        if heater in board.cycled_heaters:
            by_pin[heater.pin] = HeaterProfile(volts, lengths)
        elif len(set(volts)) == 1:
            by_pin[heater.pin] = HeaterProfile(volts[:1])
        else:
            by_pin[heater.pin] = HeaterProfile(volts, lengths, schedule.start_ticks)
    steps = board.bme.steps if board.bme else ()
    of_bme = HeaterProfile(
        tuple(step.celsius for step in steps), tuple(ticks(step.seconds) for step in steps), unit="C"
    )
    return [of_bme if sensor.is_digital else by_pin[sensor.heater] for sensor in board.row]


def step_levels(board: Board) -> list[float | None]:
    """For each code of a row: the volts or degrees of the step that it is read in, or None for a steady heater."""
    by_pin = {heater.pin: heater.levels_volts for heater in board.cycled_heaters}
    volts = [level for sensor in board.sensors for level in by_pin.get(sensor.heater or "", [None])]
    return [*volts, *(step.celsius for step in (board.bme.steps if board.bme else ()))]
