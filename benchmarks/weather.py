"""What a humidity sensor is worth: python -m benchmarks.weather [swings amounts gas_in_steps draughts dead_sensor real]

The two boards differ only in that sensor, and a seed is the same simulated unit on both.
"""

import sys
from collections.abc import Callable
from functools import cache

import numpy as np

from benchmarks.field import DATA
from enose.model import Model
from enose.model.answer import Reading
from enose.recordings import ReadOptions, read_recordings
from enose.simulator import GASES, Scene, play, pulse, simulate
from enose.simulator.field import Course
from enose.training import fit_recordings

BOARDS = ("pico-sht40", "pico-ads1115")
UNITS, PPM = 24, 100
DRY, DAMP = 30, 80
SWINGS_S = {"1 s": 1, "1 minute": 60, "10 minutes": 600, "2 hours": 7200}
NEVER_S = 99_999


@cache
def model_of(board: str) -> Model:
    return fit_recordings(simulate(board))


def swing(unit: int, seconds: float, start_s: float = 30) -> Course:
    """Up for an even unit, and down for an odd one."""
    first, last = (DAMP, DRY) if unit % 2 else (DRY, DAMP)
    return [(start_s, first), (start_s + seconds, last)]


def gas_of(unit: int) -> str:
    return GASES[unit // 2 % len(GASES)]


def exposed(seconds: float, gas: Course, swing_s: float, swing_at_s: float) -> Callable[[int], Scene]:
    return lambda unit: Scene(seconds, {gas_of(unit): gas}, rh=swing(unit, swing_s, swing_at_s))


def in_air(seconds: float, swing_s: float, swing_at_s: float = 30) -> Callable[[int], Scene]:
    return lambda unit: Scene(seconds, rh=swing(unit, swing_s, swing_at_s))


def units(
    board: str, scene_of: Callable[[int], Scene], zero: bool = True, dead_from_s: float = NEVER_S
) -> list[list[Reading]]:
    model, every = model_of(board), []
    for unit in range(UNITS):
        recording = play(scene_of(unit), board, unit + 1)
        if recording.weather is not None:
            recording.weather[recording.row_times_s() >= dead_from_s] = np.nan
        every.append(model.read(recording, zero=zero))
    return every


def alarmed(every: list[list[Reading]]) -> int:
    return sum(any(each.alarm for each in own) for own in every)


def swings() -> None:
    for board in (*BOARDS, "pico-bme688"):
        for title, seconds in SWINGS_S.items():
            print(
                f"{board}, a swing in {title}: {alarmed(units(board, in_air(seconds + 600, seconds)))} alarm"
            )
    for board in BOARDS:
        new = units(board, in_air(30, 1, NEVER_S), zero=False)
        print(f"{board}, switched on at {DRY} or {DAMP} %, never zeroed: {alarmed(new)} alarm")


def amounts() -> None:
    for title, scene_of in {
        "in steady air": exposed(400, pulse(30, NEVER_S, PPM), 1, NEVER_S),
        "5 minutes after a swing of 1 minute": exposed(600, pulse(400, NEVER_S, PPM), 60, 30),
        "after a swing of 2 hours": exposed(7600, pulse(7400, NEVER_S, PPM), 7200, 30),
        "standing through a swing of 1 minute": exposed(600, pulse(30, NEVER_S, PPM), 60, 200),
    }.items():
        for board in BOARDS:
            print(f"{board}, gas {title}: {_judged(units(board, scene_of))}")


def _judged(every: list[list[Reading]]) -> str:
    """Each unit's last 100 readings. One that gives no amount of the gas is 100 % off."""
    errors, of_named, covered = [], [], []
    for unit, own in enumerate(every):
        gas = gas_of(unit)
        for reading in own[-100:]:
            errors.append(abs((reading.ppm or {}).get(gas, 0) / PPM - 1))
            if reading.ppm_range and gas in reading.ppm_range:
                low, high = reading.ppm_range[gas]
                of_named.append(errors[-1])
                covered.append(low <= PPM <= (high or np.inf))
    said = f"median error {np.median(errors):.0%}, named {len(of_named) / len(errors):.0%}"
    return (
        f"{said}; of those, {np.median(of_named):.0%} off and {np.mean(covered):.0%} in range"
        if covered
        else said
    )


def _delays(every: list[list[Reading]], gas_s: float) -> str:
    late_s = [next((each.t_s - gas_s for each in own if each.alarm), np.inf) for own in every]
    return f"the alarm after a median of {np.median(late_s):.0f} s, and at most {max(late_s):.0f} s"


def _drops(every: list[list[Reading]], start_s: int, stop_s: int) -> int:
    return sum(not all(each.alarm for each in own[start_s:stop_s]) for own in every)


def gas_in_steps() -> None:
    board = BOARDS[0]
    for ppm in (40, PPM):
        for title, step_at_s in (("in steady air", NEVER_S), ("5 s after a step", 30)):
            print(
                f"{ppm} ppm {title}: {_delays(units(board, exposed(150, pulse(35, NEVER_S, ppm), 1, step_at_s)), 35)}"
            )
        under = units(board, exposed(700, pulse(30, 400, ppm), 1, 100))
        left = sum(own[-1].alarm for own in under)
        print(
            f"a step under {ppm} ppm: {_drops(under, 90, 400)} alarms drop, {left} stand 300 s after the gas"
        )
    for title, swing_at_s in (("in steady air", NEVER_S), ("through a swing as long", 30)):
        leaks = units(board, exposed(1830, [(30, 0), (1830, PPM)], 1800, swing_at_s))
        print(f"a leak that takes 30 minutes to reach {PPM} ppm, {title}: {_delays(leaks, 30)}")


def draughts() -> None:
    """Humidity that never settles: each 20 s it is somewhere new, with a deviation of 3 %."""

    def restless(seconds: int, gas: Course) -> list[list[Reading]]:
        def scene_of(unit: int) -> Scene:
            times_s = range(0, seconds, 20)
            percents = np.random.default_rng(unit).normal(50, 3, len(times_s))
            return Scene(seconds, {gas_of(unit): gas}, rh=list(zip(times_s, percents, strict=True)))

        return units(BOARDS[0], scene_of)

    print(f"in draughts, clean air for 30 minutes: {alarmed(restless(1800, [(0, 0)]))} alarm")
    print(f"in draughts, the 30-minute leak: {_delays(restless(1830, [(30, 0), (1830, PPM)]), 30)}")
    fell_s = [max(each.t_s for each in own if each.alarm) - 200 for own in restless(900, pulse(30, 200, PPM))]
    print(
        f"in draughts, the alarm falls a median of {np.median(fell_s):.0f} s after the gas, at most {max(fell_s):.0f}"
    )


def dead_sensor() -> None:
    board, gas = BOARDS[0], exposed(200, pulse(60, NEVER_S, 40), 1, NEVER_S)
    print(f"dead before 40 ppm comes: {_delays(units(board, gas, dead_from_s=10), 60)}")
    print(f"dying in 40 ppm: {_drops(units(board, gas, dead_from_s=100), 90, 200)} alarms drop")
    print(f"dead from power-on, then zeroed: {_delays(units(board, gas, dead_from_s=0), 60)}")
    new = units(board, in_air(30, 1, NEVER_S), zero=False, dead_from_s=0)
    print(f"dead from power-on at {DRY} or {DAMP} %, in clean air: {alarmed(new)} alarm")


def real() -> None:
    rooms = read_recordings(DATA / "rooms", ReadOptions(label_pattern="^([a-z]+)"))
    for name, recordings in (("home", read_recordings(DATA / "home")), ("rooms", rooms)):
        notes = fit_recordings(recordings).training.notes
        print(f"{name}:", *(note for note in notes if note.startswith("Temperature")))


if __name__ == "__main__":
    every_part = {
        part.__name__: part for part in (swings, amounts, gas_in_steps, draughts, dead_sensor, real)
    }
    for chosen in sys.argv[1:] or every_part:
        every_part[chosen]()
