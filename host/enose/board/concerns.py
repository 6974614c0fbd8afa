"""What a well-formed board would run into on real hardware.

Unlike those of checks.py, none of these keeps a board file or a stored model from opening.
"""

from collections.abc import Iterator
from typing import NamedTuple

from enose.base.errors import EnoseError
from enose.board.checks import pin_uses
from enose.board.chip import Stm32Chip
from enose.board.schema import Board

# With fewer codes than this to move in, one step of the ADC is as large as a weak gas.
_FEWEST_CODES = 16


class Concern(NamedTuple):
    """`is_fatal`: the firmware could not work, or could harm a part. Otherwise it depends on the parts."""

    text: str
    is_fatal: bool = False


def concerns(board: Board) -> list[Concern]:
    """Everything that speaks against building this board as it is."""
    return [
        *_loads(board),
        *_heater_volts(board),
        *_heater_timers(board),
        *_pins(board),
        *_rate(board),
        *_phases(board),
        *_weather(board),
    ]


def warnings(board: Board) -> list[str]:
    """The concerns, as lines for the user."""
    return [
        f"warning: {text}{' `build` and `flash` refuse this board.' if is_fatal else ''}"
        for text, is_fatal in concerns(board)
    ]


def check_buildable(board: Board) -> None:
    """Refuse to make firmware for a board with a fatal concern."""
    for text, is_fatal in concerns(board):
        if is_fatal:
            raise EnoseError(f"{board.name}: {text} Change the board file, and give it with --board.")


def ohms_text(ohms: float) -> str:
    """As resistors are marked: 200, 4.7k, 1.2M."""
    for unit, size in (("M", 1e6), ("k", 1e3)):
        if ohms >= 0.9995 * size:
            return f"{ohms / size:.3g}{unit}"
    return f"{ohms:.3g}"


def _weather(board: Board) -> Iterator[Concern]:
    if board.weather and not board.sht:
        yield Concern("Its weather comes from a caller, which only `build --library` has.", is_fatal=True)


def _loads(board: Board) -> Iterator[Concern]:
    for index, sensor in board.analog_row:
        if sensor.facts.clean_air_ohms is None:
            continue
        lowest, highest = sensor.facts.clean_air_ohms
        healthy = (
            f"sensor {sensor.name}: a healthy {sensor.part} has {ohms_text(lowest)} to "
            f"{ohms_text(highest)} ohms in clean air"
        )
        faintest_code = board.code(index, highest)
        if faintest_code < board.open_code(index) + 1:
            way_out = "Raise open_ohms" if highest > sensor.open_ohms else "Use a larger load"
            limit = ohms_text(board.open_limit_ohms(index))
            yield Concern(f"{healthy}, and this board calls it open above {limit}. {way_out}.")
        elif faintest_code < _FEWEST_CODES:
            yield Concern(f"{healthy}, and may read as little as {faintest_code:.0f}. Use a larger load.")
        elif board.code(index, lowest) > board.short_code(index) - _FEWEST_CODES:
            yield Concern(f"{healthy}, which leaves the ADC no room for a gas. Use a smaller load.")


def _heater_volts(board: Board) -> Iterator[Concern]:
    for sensor in board.sensors:
        most_volts = sensor.facts.most_heater_volts
        if (volts := board.heater_volts(sensor)) > most_volts + 1e-6:
            yield Concern(
                f"sensor {sensor.name}: its heater gets {volts:g} V, and the {sensor.part}'s data sheet "
                f"allows {most_volts:g} V."
            )


def _heater_timers(board: Board) -> Iterator[Concern]:
    """A flash erase or a debugger stops an STM32's core, and so any pulses that the core makes."""
    chip = board.mcu
    if not isinstance(chip, Stm32Chip):
        return
    taken: dict[tuple[int, int], str] = {}
    for pin in (heater.pin for heater in board.heaters if board.overheats_if_left_on(heater)):
        if pin not in chip.timer_channels:
            usable = ", ".join(each for each in chip.timer_channels if each not in chip.active_at_boot)
            yield Concern(
                f"heater {pin}: its supply is above its sensors' rating, so a timer must make its pulses, "
                f"and {pin} has none. Use one of {usable}.",
                is_fatal=True,
            )
        elif (other := taken.setdefault(chip.timer_channels[pin], pin)) != pin:
            yield Concern(f"heaters {other} and {pin} share one timer channel. Move one.", is_fatal=True)


def _pins(board: Board) -> Iterator[Concern]:
    for pin, job, use in pin_uses(board):
        quirk = board.mcu.quirks.get(pin)
        if quirk and use not in quirk.suits:
            yield Concern(f"{job}: {pin} {quirk.text}. Use another pin.", is_fatal=use in quirk.rules_out)


def _phases(board: Board) -> Iterator[Concern]:
    for heater in board.heaters:
        if not board.is_cycled and len(set(heater.levels_volts)) > 1:
            yield Concern(
                f"heater {heater.pin}: the sampling does not follow its phases, so its sensors' swings look like "
                "gas. For one sample a cycle, put per_cycle = true in place of rate_hz."
            )


def _rate(board: Board) -> Iterator[Concern]:
    most_hz = board.mcu.most_rate_hz
    if most_hz is not None and board.rate_hz > most_hz:
        yield Concern(
            f"rate_hz: the {board.mcu.title} would miss samples at {board.rate_hz:g} Hz. "
            f"Use at most {most_hz:g} Hz.",
            is_fatal=True,
        )
