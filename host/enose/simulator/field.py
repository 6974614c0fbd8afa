"""What a device meets when it is left alone: leaks, standing gas, weather, ageing and electrical trouble."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from enose.base.arrays import Floats
from enose.base.errors import EnoseError
from enose.board import Board, load_board
from enose.board.circuit import codes_of, max_codes
from enose.recordings import Recording
from enose.simulator import weather
from enose.simulator.sensors import ADC_NOISE, FLICKER_S, GASES, NOISE, Chambers, gas_index
from enose.simulator.weather import USUAL_CELSIUS

Course = Sequence[tuple[float, float]]

_MOST_SAMPLES = 50_000_000
_DAY_S, _MONTH_S = 86_400, 30 * 86_400
# By then the sensors have caught up with any steady inlet, so the rest of it need not be stepped through.
_SETTLED_S = 400
# Humidity follows the day, and the weather's fronts a few days apart. Each is a share of the resistance.
_DAILY_SWING, _FRONTS_SWING, _FRONTS_S = 0.06, 0.08, 4.7 * _DAY_S
_MAINS_HZ = 50.02
# A unit's sensors feel damp more or less than the trained ones did, by this share together and again each alone.
_DAMP_SPREAD = 0.08
_LEAST_DAMP_LAG_S, _MOST_DAMP_LAG_S = 3, 30


@dataclass(frozen=True)
class Scene:
    """A course is a list of (seconds, value), joined by straight lines and level beyond its ends.

    `ppm` has a course for each gas. `humidity` is the share by which damp lowers the average sensor's resistance, and
    `supply` the share by which every code is off, as in a dip or a spike. `hum` is the share of mains in each code.
    With `weather`, humidity also swings by the day and the week, and the sensors age as over a campaign each month.
    `rh` and `celsius` are the air's own relative humidity, in per cent, and temperature. Without `rh`, each unit has
    some steady absolute humidity.
    """

    seconds: float
    ppm: Mapping[str, Course] = field(default_factory=dict)
    humidity: Course = ((0, 0),)
    supply: Course = ((0, 0),)
    hum: float = 0.0
    weather: bool = False
    rh: Course | None = None
    celsius: Course = ((0, USUAL_CELSIUS),)


def pulse(start_s: float, stop_s: float, value: float) -> Course:
    """A course that is 0 but from `start_s` until just before `stop_s`."""
    edge_s = 1e-4
    return [
        (start_s - 2 * edge_s, 0),
        (start_s - edge_s, value),
        (stop_s - 2 * edge_s, value),
        (stop_s - edge_s, 0),
    ]


def play(scene: Scene, board: str | Path | Board, seed: int = 0) -> Recording:
    """One array of sensors through the scene. Gas that is there at 0 s has been there for a while."""
    board, rng = load_board(board), np.random.default_rng(seed)
    if board.periods(scene.seconds) * len(board.row) > _MOST_SAMPLES:
        raise EnoseError(
            f"that is over the limit of {_MOST_SAMPLES:,} samples. Shorten the scene, or lower rate_hz."
        )
    chambers = Chambers(board, rng, np.array([0.5]))
    times_s = np.arange(board.periods(scene.seconds)) / board.rate_hz
    humidity = _along(scene.humidity, times_s)
    log_change = _noise(rng, len(times_s), board)
    if scene.weather:
        for swing, period_s in ((_DAILY_SWING, _DAY_S), (_FRONTS_SWING, _FRONTS_S)):
            humidity = humidity + swing * np.sin(2 * np.pi * times_s / period_s)
        log_change += np.outer(times_s / _MONTH_S, chambers.ageing)
    log_change += np.outer(np.log1p(-humidity), chambers.damp / chambers.damp.mean())
    celsius, weather_rng = _along(scene.celsius, times_s), rng.spawn(1)[0]
    log_change += weather.LOG_OHMS_A_DEGREE * (celsius[:, None] - USUAL_CELSIUS)
    ohms, dampness = _steady_ohms(chambers, scene, times_s, board), np.full(len(times_s), chambers.dampness)
    if scene.rh:
        dampness = weather.dampness_of(celsius, _along(scene.rh, times_s))
        ohms = chambers.damper(ohms, _felt(chambers, dampness, board, weather_rng))
    dampness = dampness - np.log1p(-humidity) / chambers.damp.mean()
    codes = codes_of(ohms * np.exp(log_change), board)
    codes *= (1 + _along(scene.supply, times_s) + scene.hum * np.sin(2 * np.pi * _MAINS_HZ * times_s))[
        :, None
    ]
    return Recording(
        path=Path("scene.csv"),
        name="scene.csv",
        channels=board.names,
        named=True,
        values=np.rint(codes + rng.normal(0, ADC_NOISE, codes.shape)).clip(0, max_codes(board)),
        times_s=times_s,
        rate_hz=board.rate_hz,
        units="counts",
        meta={"simulated": "yes", "board": board.name},
        row_ppm={gas: _along(course, times_s) for gas, course in scene.ppm.items()},
        weather=_read_weather(celsius, dampness, board, weather_rng) if board.has_weather else None,
    )


def _felt(chambers: Chambers, dampness: Floats, board: Board, rng: np.random.Generator) -> Floats:
    """What the air's damp does to each of this unit's sensors, in its own measure and at its own speed."""
    own = chambers.damp * rng.normal(1, _DAMP_SPREAD) * rng.normal(1, _DAMP_SPREAD, len(board.row))
    lags_s = np.exp(rng.uniform(np.log(_LEAST_DAMP_LAG_S), np.log(_MOST_DAMP_LAG_S), len(board.row)))
    felt = np.column_stack([weather.lagged(dampness, lag_s * board.rate_hz) for lag_s in lags_s])
    # The chambers came with some damp of their own.
    change: Floats = felt * own - chambers.dampness * chambers.damp
    return change


def _read_weather(celsius: Floats, dampness: Floats, board: Board, rng: np.random.Generator) -> Floats:
    lag_rows = weather.SENSOR_LAG_S * board.rate_hz
    return weather.measured(weather.lagged(celsius, lag_rows), weather.lagged(dampness, lag_rows), rng)


def _steady_ohms(chambers: Chambers, scene: Scene, times_s: Floats, board: Board) -> Floats:
    """Each row's resistances, without noise or weather."""
    inlet_ppm = np.zeros((len(times_s), len(GASES)))
    for gas, course in scene.ppm.items():
        inlet_ppm[:, gas_index(gas)] = _along(course, times_s)
    rows, settle_rows = np.arange(len(times_s)), board.periods(_SETTLED_S) + 1
    changed = np.append(False, np.diff(inlet_ppm, axis=0).any(axis=1))
    moving = rows - np.maximum.accumulate(np.where(changed, rows, -settle_rows)) < settle_rows
    chambers.soak(inlet_ppm[:1])
    ohms = [chambers.ohms()[0]]
    for row in np.flatnonzero(moving):
        chambers.breathe(inlet_ppm[row : row + 1])
        ohms.append(chambers.ohms()[0])
    each_row: Floats = np.array(ohms)[moving.cumsum()]
    return each_row


def _noise(rng: np.random.Generator, rows: int, board: Board) -> Floats:
    # It takes longer to load than `enose simulate`, which plays no scene, takes to run.
    from scipy.signal import lfilter

    shape, kept = (rows, len(board.row)), np.exp(-1 / board.rate_hz / FLICKER_S)
    flicker: Floats = lfilter([np.sqrt(1 - kept**2)], [1, -kept], rng.normal(0, NOISE, shape), axis=0)
    return flicker + rng.normal(0, NOISE, shape)


def _along(course: Course, times_s: Floats) -> Floats:
    knots_s, values = zip(*course, strict=True)
    along: Floats = np.interp(times_s, knots_s, values)
    return along
