"""Refuse a board that cannot work, or that would harm its parts. Each check raises ValueError."""

from collections import Counter
from collections.abc import Iterator
from difflib import get_close_matches

from enose.board.chip import MicroPythonChip, PinUse
from enose.board.cycle import cycle_of
from enose.board.cycle_checks import check_cycle
from enose.board.parts import PARTS
from enose.board.schema import Board
from enose.board.tables import BY_CALLER, SHT_ADDRESSES, TICKS_PER_S, ticks

ADS1115_RANGES_VOLTS = (6.144, 4.096, 2.048, 1.024, 0.512, 0.256)
_ADC_KEYS = {
    "internal": (),
    "ads1115": ("sda", "scl", "addresses"),
    "mcp3008": ("sck", "mosi", "miso", "chip_selects"),
    "mcp3208": ("sck", "mosi", "miso", "chip_selects"),
    "cd74hc4067": ("signal", "selects", "settle_us"),
}
_SENSOR_LIMIT_WATTS = 0.015
_HEATER_TOLERANCE = 1.04
# PWM from a higher rail gives the right mean power, but each pulse is the rail's full voltage.
_HEATER_PULSE_LIMIT = 2.5
# The rest of a period is for the pipeline and the serial port.
_SCAN_SHARE = 0.7


def check_board(board: Board) -> None:
    """Run every check, wiring first."""
    for check in (
        _converter,
        _inputs,
        check_cycle,
        _weather,
        _labels,
        _pins,
        _buses,
        _heaters,
        _loads,
        _timing,
        _sequence,
    ):
        check(board)


def pin_uses(board: Board) -> Iterator[tuple[str, str, PinUse]]:
    """Each pin in use, its job, and what is wired to it."""
    for sensor in board.sensors:
        if isinstance(sensor.input, str):
            yield sensor.input, f"sensor {sensor.name}", "analog"
    adc, pins, i2c = board.adc, board.pins, board.i2c
    class_names = pins.labels or range(len(pins.classes))
    uses: list[tuple[str | None, str, PinUse]] = [
        (adc.signal, "multiplexer SIG", "analog"),
        *((pin, f"multiplexer S{bit}", "output") for bit, pin in enumerate(adc.selects)),
        (i2c.sda, "I2C SDA", "i2c"),
        (i2c.scl, "I2C SCL", "i2c"),
        (adc.sck, "SPI SCK", "output"),
        (adc.mosi, "SPI MOSI", "output"),
        (adc.miso, "SPI MISO", "input"),
        *((pin, f"chip select {n}", "output") for n, pin in enumerate(adc.chip_selects)),
        *((heater.pin, f"heater {n + 1}", "power") for n, heater in enumerate(board.heaters)),
        (pins.pump, "pump", "power"),
        (pins.valve, "valve", "power"),
        (pins.led, "LED", "output"),
        (pins.alarm, "alarm", "power"),
        (pins.fault, "fault", "output"),
        (pins.button, "button", "button"),
        *((pin, f"class {name}", "output") for pin, name in zip(pins.classes, class_names, strict=True)),
    ]
    yield from ((pin, job, kind) for pin, job, kind in uses if pin is not None)


def scan_s(board: Board) -> float:
    """How long one reading of every sensor takes, at worst."""
    count = len(board.sensors)
    if board.adc.kind == "ads1115":
        # The chips convert side by side, at 250 a second less 10 %; the bus is shared.
        rounds = max(Counter(board.channel(index) // 4 for index in range(count)).values())
        return rounds * 4.5e-3 + count * 0.7e-3
    if board.adc.kind == "cd74hc4067":
        return count * (board.adc.settle_us * 1e-6 + 3 * board.mcu.conversion_s)
    return count * (board.mcu.conversion_s if board.adc.kind == "internal" else 300e-6)


def _converter(board: Board) -> None:
    adc = board.adc
    if not board.sensors and not board.bme:
        raise ValueError("sensors: this key is missing. Give one sensor or more, or a [bme] table.")
    if not board.sensors and adc.kind != "internal":
        raise ValueError(f"adc: no sensor is wired to the {adc.kind}. Leave this table out.")
    if adc.kind != "internal" and board.runtime == "c":
        raise ValueError(
            f'adc.kind: the C firmware reads the on-chip ADC only. Use "internal", not {adc.kind}.'
        )
    for key in sorted({key for keys in _ADC_KEYS.values() for key in keys}):
        if bool(getattr(adc, key)) != (key in _ADC_KEYS[adc.kind]):
            verb = "does not use" if getattr(adc, key) else "needs"
            raise ValueError(f'adc.{key}: kind = "{adc.kind}" {verb} this key.')
    if adc.kind == "ads1115":
        if len(set(adc.addresses)) < len(adc.addresses) or not set(adc.addresses) <= set(range(0x48, 0x4C)):
            raise ValueError("adc.addresses: give each ADS1115 its own address, from 0x48 to 0x4B.")
        if board.full_scale_volts not in ADS1115_RANGES_VOLTS:
            raise ValueError(f"adc.full_scale_volts: an ADS1115's ranges are {ADS1115_RANGES_VOLTS}.")
    elif adc.is_on_chip and board.mcu.adc_reads_millivolts:
        if adc.full_scale_volts:
            raise ValueError(
                f"adc.full_scale_volts: the {board.mcu.title}'s codes are millivolts. Leave this key out."
            )
    elif board.full_scale_volts > board.mcu.logic_volts * 1.1:
        raise ValueError(
            f"adc.full_scale_volts: {board.full_scale_volts:g} V is above the converter's supply of "
            f"{board.mcu.logic_volts:g} V. This key is the ADC's reference; the sensors' is supply_volts."
        )
    if len(adc.selects) > 4:
        raise ValueError("adc.selects: a CD74HC4067 has four select pins.")


def _inputs(board: Board) -> None:
    adc = board.adc
    channels = 4 * len(adc.addresses) or 8 * len(adc.chip_selects) or 1 << len(adc.selects)
    names: set[str] = set()
    taken: dict[int, str] = {}
    for name in board.names:
        if name.casefold() in names:
            raise ValueError(f"two sensors are called {name}. Give each its own `name`.")
        names.add(name.casefold())
    for sensor in board.sensors:
        if adc.kind == "internal":
            if isinstance(sensor.input, int):
                raise ValueError(f"sensor {sensor.name}: input must be a pin: {_listed(board, 'analog')}.")
        elif not isinstance(sensor.input, int) or not 0 <= sensor.input < channels:
            raise ValueError(
                f"sensor {sensor.name}: input must be a channel of the {adc.kind}, 0 to {channels - 1}."
            )
        elif taken.setdefault(sensor.input, sensor.name) != sensor.name:
            raise ValueError(f"input {sensor.input} is used by both {taken[sensor.input]} and {sensor.name}.")


def _weather(board: Board) -> None:
    sht = board.sht
    if sht is None:
        if board.weather and (board.weather.sda or board.weather.scl):
            raise ValueError(f'weather: part = "{BY_CALLER}" is wired to nothing. Leave out sda and scl.')
        return
    if board.runtime == "c":
        raise ValueError(
            f"weather: the C firmware has no I2C, so it cannot read an {sht.part}. Use a Pico or an ESP32, or "
            f'give part = "{BY_CALLER}" and pass the values to `enose build --library`\'s code.'
        )
    if not (sht.sda and sht.scl):
        raise ValueError(f"weather: an {sht.part} needs the keys sda and scl.")
    addresses = SHT_ADDRESSES[: 2 if sht.part == "SHT3x" else None]
    if sht.address not in addresses:
        raise ValueError(f"weather, address: an {sht.part} is at {' or '.join(map(hex, addresses))}.")
    other = board.bme or board.adc
    if other.sda and (other.sda, other.scl) != (sht.sda, sht.scl):
        raise ValueError(
            f"weather: put it on the board's I2C bus, with sda on {other.sda} and scl on {other.scl}."
        )


def _listed(board: Board, kind: str) -> str:
    return ", ".join(pin for pin in getattr(board.mcu, kind) if pin not in board.mcu.reserved)


def _labels(board: Board) -> None:
    for key, labels in (("pins, classes", board.pins.labels), ("alarm_ppm", dict(board.alarm_ppm))):
        for label in labels:
            if not label.strip() or not label.isprintable():
                raise ValueError(f"{key}: {label!r} is no label. Use printable text on one line.")
    seen: dict[str, str] = {}
    for label in board.pins.labels:
        other = seen.setdefault(label.strip().casefold(), label)
        if other != label:
            raise ValueError(f"pins, classes: {other!r} and {label!r} are one label. Give it one pin.")


def _pins(board: Board) -> None:
    chip = board.mcu
    jobs: dict[str, str] = {}
    for pin, job, kind in pin_uses(board):
        if pin not in chip.pins:
            usable = _listed(board, "analog" if kind == "analog" else "pins")
            raise ValueError(f"{job}: the {chip.title} has no pin {pin}. It has {usable}.")
        if pin in chip.reserved:
            raise ValueError(f"{job}: {pin} cannot be used, because {chip.reserved[pin]}.")
        if pin in jobs:
            raise ValueError(f"{pin} is used for both {jobs[pin]} and {job}. Move one of them.")
        jobs[pin] = job
        if kind == "analog" and pin not in chip.analog:
            raise ValueError(f"{job}: {pin} is not an ADC input. Use {_listed(board, 'analog')}.")
        if pin in chip.input_only and kind not in ("analog", "input"):
            raise ValueError(f"{job}: {pin} is only an input, with no pull-up. Use another pin.")
        if pin in chip.analog_only and kind != "analog":
            raise ValueError(f"{job}: {pin} is only an ADC input. Use another pin.")
        if pin in chip.active_at_boot and kind == "power":
            raise ValueError(
                f"{job}: {pin} goes high during a reset, before the firmware runs. Use another pin."
            )


def _buses(board: Board) -> None:
    chip, adc, number = board.mcu, board.adc, board.pin_number
    if not isinstance(chip, MicroPythonChip):
        return
    table, i2c = "bme" if board.bme else "weather" if board.sht else "adc", board.i2c
    if i2c.sda and i2c.scl and chip.i2c_bus(number(i2c.sda), number(i2c.scl)) is None:
        raise ValueError(
            f"{table}: {i2c.sda} and {i2c.scl} are not SDA and SCL of one I2C block. Try GP4 and GP5."
        )
    spi = [number(pin) for pin in (adc.sck, adc.mosi, adc.miso) if pin]
    if spi and chip.spi_bus(*spi) is None:
        raise ValueError(
            f"adc: {adc.sck}, {adc.mosi} and {adc.miso} are not SCK, MOSI and MISO of one SPI block. "
            "Try GP18, GP19 and GP16."
        )


def _heaters(board: Board) -> None:
    outputs: dict[int, str] = {}
    heaters = {heater.pin: heater for heater in board.heaters}
    for sensor in board.sensors:
        if sensor.heater is not None and sensor.heater not in heaters:
            raise ValueError(f"sensor {sensor.name}: no entry of `heaters` has the pin {sensor.heater}.")
    for pin, heater in heaters.items():
        if heater.phases and heater.volts is not None:
            raise ValueError(f"heater {pin}: give `volts` or `phases`, not both.")
        if not 0 < max(heater.levels_volts) <= heater.supply_volts:
            raise ValueError(
                f"heater {pin}: {max(heater.levels_volts):g} V must be above 0 and at most its "
                f"supply_volts of {heater.supply_volts:g}."
            )
        if not board.is_cycled and any(board.periods(phase.seconds) < 1 for phase in heater.phases):
            raise ValueError(f"heater {pin}: a phase is shorter than one sample period.")
        if not any(sensor.heater == pin for sensor in board.sensors):
            raise ValueError(
                f'heater {pin}: no sensor has heater = "{pin}", so its rating cannot be checked.'
            )
        if heater.needs_pwm and isinstance(board.mcu, MicroPythonChip):
            other = outputs.setdefault(board.mcu.pwm_output(board.pin_number(pin)), pin)
            if other != pin:
                raise ValueError(f"heaters {other} and {pin} share one PWM output. Move one of them.")
            if len(outputs) > board.mcu.pwm_outputs:
                raise ValueError(
                    f"heater {pin}: the {board.mcu.title} has only {board.mcu.pwm_outputs} PWM outputs. "
                    "Put heaters that take the same voltage on one pin."
                )
    for sensor in board.sensors:
        given = (sensor.heater_volts, sensor.heater_watts)
        if sensor.part not in PARTS and None in given:
            close = get_close_matches(sensor.part.upper(), PARTS, 1)
            raise ValueError(
                f"sensor {sensor.name}: {sensor.part} is not a known part"
                f"{f' (is it {close[0]}?)' if close else ''}. "
                "For a new part, give heater_volts and heater_watts from its data sheet."
            )
        if sensor.part in PARTS and given != (None, None):
            raise ValueError(
                f"sensor {sensor.name}: a {sensor.part}'s rating is known, so leave out heater_volts and "
                "heater_watts. To run it lower, set `volts` on its entry of `heaters`."
            )
        switch = heaters.get(sensor.heater or "")
        volts = board.heater_volts(sensor)
        rated = sensor.facts.heater_volts
        if volts > rated * _HEATER_TOLERANCE:
            raise ValueError(
                f"sensor {sensor.name}: its heater gets {volts:g} V, above the {sensor.part}'s rating of "
                f"{rated:g} V. Give it an entry of `heaters` with a lower supply_volts or volts."
            )
        if switch and switch.supply_volts > rated * _HEATER_PULSE_LIMIT:
            raise ValueError(
                f"sensor {sensor.name}: PWM pulses of {switch.supply_volts:g} V are too far above the "
                f"{sensor.part}'s rating of {rated:g} V. Use at most {rated * _HEATER_PULSE_LIMIT:g} V."
            )


def _loads(board: Board) -> None:
    linear_volts = board.mcu.adc_linear_volts if board.adc.is_on_chip else None
    limit_volts = linear_volts or board.mcu.logic_volts
    least_ohms = board.supply_volts**2 / 4 / _SENSOR_LIMIT_WATTS
    for index, sensor in board.analog_row:
        if sensor.divider > 1:
            raise ValueError(
                f"sensor {sensor.name}: tap_ohms is a part of load_ohms, so it cannot be larger."
            )
        if sensor.load_ohms < least_ohms:
            raise ValueError(
                f"sensor {sensor.name}: a load of {sensor.load_ohms:g} ohms can put over 15 mW into the "
                f"sensing element. Use at least {least_ohms:.0f}; load_ohms is in ohms, not kilohms."
            )
        peak_volts = board.supply_volts * sensor.divider
        if peak_volts > limit_volts * 1.001:
            raise ValueError(
                f"sensor {sensor.name}: strong gas can put {peak_volts:.2f} V on the ADC and overdrive it; "
                f"the limit is {limit_volts:g} V. Split the load, with tap_ohms of at most "
                f"{int(sensor.load_ohms * limit_volts / board.supply_volts)}."
            )
        if board.short_code(index) - board.open_code(index) < 16:
            raise ValueError(
                f"sensor {sensor.name}: hardly any ADC codes lie between open and shorted. "
                "Check tap_ohms, open_ohms and short_ohms, which are in ohms."
            )


def _timing(board: Board) -> None:
    if scan_s(board) * board.rate_hz > _SCAN_SHARE:
        raise ValueError(
            f"rate_hz: a scan of {len(board.sensors)} sensors takes {scan_s(board) * 1e3:.1f} ms, too slow "
            f"for {board.rate_hz:g} Hz. Use at most {_SCAN_SHARE / scan_s(board):.3g} Hz."
        )
    if board.is_cycled and ticks(scan_s(board)) > (slack_ticks := cycle_of(board).slack_ticks):
        raise ValueError(
            f"a scan of {len(board.sensors)} sensors takes {scan_s(board) * 1e3:.0f} ms, and a step of the heater "
            f"cycle can wait {slack_ticks / TICKS_PER_S * 1e3:.0f} ms. Lower settle_us, or use fewer sensors."
        )
    if board.runtime == "micropython" and board.baud != 115200:
        raise ValueError("baud: MicroPython's serial port runs at 115200. Leave this key out.")
    line_bytes = 44 + len(board.row) * (len(str(board.max_code)) + 1)
    most_hz = (board.baud / 10 - 100) / line_bytes
    if board.rate_hz > most_hz:
        raise ValueError(
            f"rate_hz: {board.baud} baud is too slow to record {board.rate_hz:g} samples a second. "
            f"Use at most {int(most_hz)} Hz."
        )
    last_start_s = board.stagger_s * (len(board.heaters) - 1)
    if board.warmup_s < last_start_s:
        raise ValueError(
            f"warmup_s: the last heater starts after {last_start_s:g} s, when the warm-up is over. "
            "Lengthen warmup_s or shorten stagger_s."
        )


def _sequence(board: Board) -> None:
    if board.sequence is None:
        if board.pins.pump or board.pins.valve or board.repeat_sequence:
            raise ValueError("a pump, a valve or repeat_sequence needs a [sequence] table.")
    elif board.pins.valve is None:
        raise ValueError("[sequence] needs `valve` under [pins].")
    elif min(board.periods(board.sequence.baseline_s), board.periods(board.sequence.expose_s)) < 1:
        raise ValueError("sequence: baseline_s and expose_s must each last a sample period or more.")
