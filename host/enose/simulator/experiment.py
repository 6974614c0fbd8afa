"""The boosting paper's experiments, and valve cycles for boards that have a sequence."""

import math
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from enose.base.errors import EnoseError
from enose.base.progress import Progress, silent
from enose.board import Board, load_board
from enose.recordings import AIR, Recording, format_recording
from enose.simulator import weather
from enose.simulator.sensors import GASES, Chambers, gas_index
from enose_codegen.folder import write_folder

DEFAULT_BOARD = "pico-ads1115"
FOLDER_KIND = "simulation"
_LENGTH_S = 16.0
_CYCLES = 6
_MOST_SAMPLES = 200_000_000
# Simulated runs are dated ten minutes apart from the start of 2001, so that they have an order in time.
_FIRST_START, _APART_S = 978_307_200.0, 600.0
# With a humidity sensor they take at least this long, in rooms that differ by so many degrees.
_WEATHER_CAMPAIGN_S, _CELSIUS_SPREAD = 10 * 86_400, 2.0


def simulate(
    board: str | Path | Board = DEFAULT_BOARD,
    seed: int = 0,
    gases: Sequence[str] = GASES,
    levels: int = 10,
    repeats: int | None = None,
) -> list[Recording]:
    """Each gas at `levels` concentrations up to 200 ppm, `repeats` times, in an interleaved order.

    `repeats` is 25 by default, or 2 for a board whose valve sequence makes each recording minutes long.
    Where a sample is a heater cycle it is 5: each recording then stands in its gas throughout, and each round
    has one of clean air for each level.
    """
    board = load_board(board)
    repeats = _usual_repeats(board) if repeats is None else repeats
    if min(levels, repeats, len(gases)) < 1 or seed < 0:
        raise EnoseError("a simulation needs a gas, a level and a repeat at least, and a seed of 0 or more.")
    length_s = sum(board.sequence[1:]) if board.sequence else _LENGTH_S
    if board.is_cycled:
        length_s, gases = _CYCLES / board.rate_hz, [*gases, AIR]
    if len(gases) * levels * repeats * board.periods(length_s) * len(board.row) > _MOST_SAMPLES:
        raise EnoseError(
            f"that is over the limit of {_MOST_SAMPLES:,} samples. Ask for fewer repeats or levels."
        )
    rng = np.random.default_rng(seed)
    runs = [(gas, 200 * level / levels) for gas in gases for level in range(1, levels + 1)]
    order = [runs[k] for _ in range(repeats) for k in rng.permutation(len(runs))]
    return _run(board, rng, order, length_s, board.sequence.expose_s if board.sequence else math.inf, False)


def puffs(
    board: str | Path | Board = DEFAULT_BOARD, seed: int = 0, gas: str = "methane", count: int = 40
) -> list[Recording]:
    """The leak trial: 6 s puffs of 20 to 200 ppm in open air, which is damper and twice as noisy."""
    board, rng = load_board(board), np.random.default_rng(seed)
    if board.is_cycled:
        raise EnoseError(
            f"{board.name}: a puff is too short for its heater cycle. Use `play` with a longer pulse."
        )
    return _run(board, rng, [(gas, ppm) for ppm in rng.uniform(20, 200, count)], _LENGTH_S, 6.0, True)


def write_recordings(
    recordings: Sequence[Recording], folder: str | Path, progress: Progress = silent
) -> None:
    """One CSV file each, in a folder that is new or holds an earlier simulation."""
    listed = progress(recordings, "Writing", len(recordings))
    write_folder(Path(folder), FOLDER_KIND, ((each.path.name, format_recording(each)) for each in listed))


def _usual_repeats(board: Board) -> int:
    if board.is_cycled:
        return 5
    return 2 if board.sequence else 25


def _run(
    board: Board,
    rng: np.random.Generator,
    runs: Sequence[tuple[str, float]],
    length_s: float,
    expose_s: float,
    open_air: bool,
) -> list[Recording]:
    count = len(runs)
    chambers = Chambers(board, rng, np.linspace(0, 1, count), open_air)
    inlet_ppm = np.zeros((count, len(GASES)))
    for inlet, (gas, ppm) in zip(inlet_ppm, runs, strict=True):
        if gas != AIR or not board.is_cycled:
            inlet[gas_index(gas)] = ppm
    inlet_ppm *= rng.normal(1, 0.03, (count, 1))
    given = (float(board.sequence.baseline_s),) if board.sequence and not open_air else ()
    opens_s = given[0] + rng.uniform(0, 0.3, (count, 1)) if given else rng.uniform(3, 6, (count, 1))
    weather_rng, apart_s = rng.spawn(1)[0], _APART_S
    celsius = weather_rng.normal(weather.USUAL_CELSIUS, _CELSIUS_SPREAD, count)
    if board.has_weather:
        chambers.warm(celsius)
        apart_s = max(apart_s, _WEATHER_CAMPAIGN_S // count)
    if board.is_cycled:
        chambers.soak(inlet_ppm)
        opens_s = np.zeros((count, 1))
    times_s = (np.arange(board.periods(length_s)) / board.rate_hz).round(6)
    rows = [chambers.step(inlet_ppm * ((now >= opens_s) & (now < opens_s + expose_s))) for now in times_s]
    recordings, seen = [], Counter[str]()
    for k, ((gas, ppm), values) in enumerate(zip(runs, np.stack(rows, axis=1), strict=True)):
        stem = AIR if gas == AIR else f"{gas}_{ppm:03.0f}ppm"
        seen[stem] += 1
        name = f"{stem}_{seen[stem]:02d}.csv"
        air = np.full((2, len(times_s)), [[celsius[k]], [chambers.dampness[k]]])
        recordings.append(
            Recording(
                path=Path(name),
                name=name,
                channels=board.names,
                named=True,
                values=values,
                times_s=times_s,
                rate_hz=board.rate_hz,
                label=gas,
                ppm=None if gas == AIR else float(ppm),
                onsets_s=given,
                started=_FIRST_START + apart_s * k,
                units="counts",
                weather=weather.measured(air[0], air[1], weather_rng) if board.has_weather else None,
                meta={"simulated": "yes", "board": board.name}
                | ({} if gas == AIR else {"ppm": f"{ppm:.0f}"}),
            )
        )
    return recordings
