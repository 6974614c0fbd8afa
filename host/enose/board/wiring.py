"""A board's wiring and heater power, as tables for the terminal and for a project's README."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from enose.board.checks import pin_uses, scan_s
from enose.board.chip import AvrChip
from enose.board.concerns import ohms_text, warnings
from enose.board.schema import Board
from enose.board.tables import Heater, Sensor

_ADDRESS_PINS = {0x48: "GND", 0x49: "VDD", 0x4A: "SDA", 0x4B: "SCL"}
# Through more than this, a converter's sampling capacitor may not charge in time.
_SLOW_SOURCE_OHMS = 10_000


@dataclass(frozen=True)
class Section:
    """One table of the wiring."""

    title: str
    columns: tuple[str, ...]
    rows: list[tuple[str, ...]]


def heater_watts(board: Board) -> float:
    """The power of all heaters, each in its hottest phase."""
    return sum(_watts(sensor, board.heater_volts(sensor)) for sensor in board.sensors)


def wiring_sections(board: Board, jobs: Mapping[str, str] | None = None) -> list[Section]:
    """Sensors, their limits, heaters, other pins and alarm levels. `jobs` says more of some pins than the board can."""
    sensors = [
        (sensor.name, sensor.part, _input(board, index), _load(sensor), sensor.heater or "always on")
        for index, sensor in enumerate(board.sensors)
    ]
    limits = [_limits_row(board, index) for index, _ in board.analog_row]
    heaters = [_heater_row(board, index, heater) for index, heater in enumerate(board.heaters)]
    shown = {sensor.input for sensor in board.sensors} | {heater.pin for heater in board.heaters}
    every_job = {pin: job for pin, job, _ in pin_uses(board)} | dict(jobs or {})
    others: list[tuple[str, ...]] = [(pin, job) for pin, job in every_job.items() if pin not in shown]
    levels: list[tuple[str, ...]] = [(gas, f"{ppm:.15g} ppm") for gas, ppm in board.alarm_ppm]
    sections = [
        Section("Sensors", ("Sensor", "Part", "Input", "Load", "Heater"), list(sensors)),
        Section("Resistance in ohms", ("Sensor", "In clean air", "Open above", "Shorted below"), limits),
        Section("Heaters", ("Pin", "Starts", "Supply", "Drive", "Power", "Peak current"), heaters),
        Section("Heater profile", ("Channel", "Heater", "Lasts"), _profile_rows(board)),
        Section("Other pins", ("Pin", "Job"), others),
        Section("Alarm levels", ("Gas", "Alarm level"), levels),
    ]
    return [section for section in sections if section.rows]


def wiring_notes(board: Board) -> list[str]:
    """What the tables do not show."""
    logic = f"{board.mcu.logic_volts:g} V"
    notes = [
        f"{board.mcu.title}, {'C' if board.runtime == 'c' else 'MicroPython'} firmware, {_pace(board)}, "
        f"{board.warmup_s:g} s of warm-up."
    ]
    if board.sensors:
        notes += [
            f"Each sensing element goes from {board.supply_volts:g} V to its load, and the load to ground. "
            "The input reads across the load, or across the lower part of a split one.",
            f"The heaters take {heater_watts(board):.1f} W. Give them their own supply, never the USB port, "
            "and join the grounds.",
        ]
    if bme := board.bme:
        notes.append(
            f"Power the {bme.part} from {logic}, and pull SDA and SCL up to it. For the address 0x{bme.address:02X}, "
            f"CSB goes to {logic} and SDO to {logic if bme.address & 1 else 'ground'}."
        )
    if sht := board.sht:
        notes.append(
            f"Power the {sht.part} from {logic}, and pull SDA and SCL up to it. Its address is 0x{sht.address:02X}. "
            "Put it in the air that the gas sensors breathe, but out of their heat."
        )
    if board.heaters:
        notes.append(
            f"Each heater pin drives a low-side MOSFET that is fully on at {logic}. "
            f"Put {ohms_text(board.mcu.pull_down_ohms)} from its gate to ground, so that it is off during a reset."
        )
    notes += board.mcu.notes
    if slow := [each.name for each in board.sensors if each.load_ohms * each.divider > _SLOW_SOURCE_OHMS]:
        notes.append(f"Put 100 nF across the resistor that is read, for {', '.join(slow)}.")
    if isinstance(board.mcu, AvrChip):
        notes.append(_aref_note(board))
    if board.adc.kind == "ads1115":
        straps = ", ".join(f"0x{address:02X}: {_ADDRESS_PINS[address]}" for address in board.adc.addresses)
        notes.append(
            f"Power each ADS1115 from {logic}, and pull SDA and SCL up to it. ADDR goes to {straps}."
        )
    elif board.adc.kind == "cd74hc4067":
        notes.append(f"Power the CD74HC4067 from {logic}. Ground EN and any unused select pin.")
    elif board.adc.kind != "internal":
        notes.append(
            f"Power each {board.adc.kind.upper()} from {logic}; VREF is {board.full_scale_volts:g} V."
        )
    if board.sequence:
        purge, baseline, expose, recover = board.sequence
        notes.append(
            f"Sequence: purge {purge:g} s, baseline {baseline:g} s, expose {expose:g} s, "
            f"recover {recover:g} s. The pump and the valve each need a MOSFET and a flyback diode."
        )
    if board.radio_led:
        notes.append(
            f"{board.radio_led.pin} is the board's own LED. On a W the firmware lights it through the radio."
        )
    if board.pins.fault:
        notes.append(f"The fault pin, {board.pins.fault}, is high for as long as a fault stands.")
    if board.pins.button:
        notes.append("The button closes to ground.")
    cycled = {heater.pin for heater in board.heaters if heater.phases}
    notes += [
        f"{sensor.name} is heated steadily, which is outside its data sheet's cycle."
        for sensor in board.sensors
        if sensor.facts.is_cycled and sensor.heater not in cycled
    ]
    return notes


def wiring_markdown(board: Board, jobs: Mapping[str, str] | None = None, notes: Sequence[str] = ()) -> str:
    """The notes and tables as Markdown. `jobs` and `notes` are what a model adds."""

    def row(cells: tuple[str, ...]) -> str:
        return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"

    lines = ["## Wiring", "", *(f"- {note}" for note in (*warnings(board), *notes, *wiring_notes(board)))]
    for section in wiring_sections(board, jobs):
        lines += ["", row(section.columns), "|---" * len(section.columns) + "|", *map(row, section.rows)]
    return "\n".join(lines)


def _pace(board: Board) -> str:
    if board.is_cycled:
        return f"a sample of {len(board.row)} codes for each heater cycle of {1 / board.rate_hz:g} s"
    return f"{board.rate_hz:g} Hz (a scan takes about {scan_s(board) * 1e3:.1f} ms)"


def _profile_rows(board: Board) -> list[tuple[str, ...]]:
    names = [sensor.name for sensor in board.row if sensor.is_digital]
    steps = zip(names, board.bme.steps if board.bme else (), strict=True)
    return [(name, f"{step.celsius} C", f"{step.seconds:g} s") for name, step in steps]


def _aref_note(board: Board) -> str:
    if not board.drives_aref:
        return "Leave AREF unconnected: the firmware joins it to the 5 V supply."
    return (
        f"AREF must be at {board.full_scale_volts:g} V, measured at the pin. Feed it through 4.7k: "
        "other firmware joins it to the 5 V supply."
    )


def _limits_row(board: Board, index: int) -> tuple[str, ...]:
    sensor = board.row[index]
    healthy = " to ".join(map(ohms_text, sensor.facts.clean_air_ohms or ())) or "not known"
    return (
        sensor.name,
        healthy,
        ohms_text(board.open_limit_ohms(index)),
        ohms_text(board.short_limit_ohms(index)),
    )


def _watts(sensor: Sensor, volts: float) -> float:
    return sensor.facts.heater_watts * (volts / sensor.facts.heater_volts) ** 2


def _input(board: Board, index: int) -> str:
    adc, channel = board.adc, board.channel(index)
    if adc.kind == "internal":
        return str(board.sensors[index].input)
    if adc.kind == "ads1115":
        return f"ADS1115 0x{adc.addresses[channel // 4]:02X} A{channel % 4}"
    if adc.kind == "cd74hc4067":
        return f"multiplexer C{channel}"
    return f"{adc.kind.upper()} {channel // 8} CH{channel % 8}"


def _load(sensor: Sensor) -> str:
    if sensor.tap_ohms is None or sensor.divider == 1:
        return f"{sensor.load_ohms / 1e3:g}k"
    return f"{(sensor.load_ohms - sensor.tap_ohms) / 1e3:g}k over {sensor.tap_ohms / 1e3:g}k"


def _heater_row(board: Board, index: int, heater: Heater) -> tuple[str, ...]:
    sensors = [sensor for sensor in board.sensors if sensor.heater == heater.pin]
    levels = [
        "on" if duty == 1 else "off" if duty == 0 else f"{volts:g} V (PWM {duty:.1%})"
        for volts, duty in zip(heater.levels_volts, heater.duties, strict=True)
    ]
    timed = [f"{level} for {phase.seconds:g} s" for level, phase in zip(levels, heater.phases, strict=False)]
    return (
        heater.pin,
        f"{index * board.stagger_s:g} s",
        f"{heater.supply_volts:g} V",
        ", then ".join(timed or levels),
        f"{sum(_watts(sensor, max(heater.levels_volts)) for sensor in sensors):.2f} W",
        f"{sum(_watts(sensor, heater.supply_volts) for sensor in sensors) / heater.supply_volts:.2f} A",
    )
