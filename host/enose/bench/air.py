"""What a virtual board breathes. Each source gives one row of ADC codes a call, and after them any weather."""

from collections.abc import Callable, Iterator, Sequence
from itertools import count, cycle, pairwise
from pathlib import Path

import numpy as np

from enose.base.arrays import Codes
from enose.base.errors import EnoseError
from enose.bench.dose import Dose
from enose.board import Board
from enose.emulators import VirtualBoard
from enose.pipeline.outcome import Feed
from enose.simulator import Air
from enose.simulator.sensors import gas_index

_USUAL_PPM = (50, 200)
_MOST_PPM = 100_000
# The sensors' gains in turn, after one unit of age. Ageing is uneven, and that is what changes a gas's pattern.
_AGED_GAINS = (0.5, 1.0, 0.6, 1.5, 1.3, 0.3, 0.4, 1.8)
_MOST_AGE = 5
_PUFF_S, _BETWEEN_PUFFS_S = 15, 75
# A heater cycle can outlast any of these times.
_FEWEST_CYCLES = 4
_BLEND_S, _LEAD_IN_S, _FIRST_ROWS_S = 30, 30, 2


class Inlet:
    """The simulator's sensors behind a gas supply."""

    def __init__(self, board: Board, seed: int = 0) -> None:
        self._valve = board.pins.valve if board.sequence else None
        self._virtual: VirtualBoard | None = None
        self._air, self._has_weather = Air(board, seed), board.has_weather
        self._gains = np.resize(_AGED_GAINS, len(board.row))
        self._rng = np.random.default_rng(seed)
        self._supply: tuple[str, float] | None = None

    def attach(self, virtual: VirtualBoard) -> None:
        """On a board with a valve, gas reaches the sensors only while this one's firmware holds it open."""
        self._virtual = virtual

    @property
    def is_open(self) -> bool:
        return self._valve is None or (self._virtual is not None and self._virtual.pin(self._valve) > 0)

    def supply(self, gas: str | None, ppm: float | None = None) -> None:
        """Offer one of the simulator's gases, at 50 to 200 ppm unless told, or clean air for None."""
        if gas is None:
            self._supply = None
            return
        gas_index(gas)
        _check_level(ppm)
        self._supply = (gas, self._rng.uniform(*_USUAL_PPM) if ppm is None else ppm)

    def age(self, amount: float) -> None:
        """Change each sensor's gain, and leave its clean air as it was. Amounts add up."""
        if not 0 <= amount <= _MOST_AGE:
            raise EnoseError(f"--age {amount:g}: give an amount from 0 to {_MOST_AGE}.")
        self._air.scale_gains(self._gains**amount)

    def sample(self) -> list[int]:
        supply = self._supply
        if supply and self.is_open:
            self._air.expose(*supply)
        else:
            self._air.purge()
        return self._air.sample() + (self._air.weather() if self._has_weather else [])


def _check_level(ppm: float | None) -> None:
    if ppm is not None and not 0 <= ppm <= _MOST_PPM:
        raise EnoseError(f"{ppm:g} ppm: give a concentration from 0 to {_MOST_PPM}.")


def follow_file(inlet: Inlet, path: Path, note: Callable[[str], None]) -> Iterator[list[int]]:
    """Supply what `path` says: `air`, a gas, or a gas and its ppm. With no file the air is clean."""
    words: list[str] = []
    while True:
        try:
            latest = path.read_text(encoding="utf-8-sig", errors="replace").split()
        except FileNotFoundError:
            latest = ["air"]
        # A shell empties the file before it writes the new line.
        if latest and latest != words:
            words = latest
            inlet.supply(None)
            try:
                if words != ["air"]:
                    inlet.supply(words[0], float(" ".join(words[1:])) if words[1:] else None)
            except EnoseError as error:
                note(f"{path}: {error}")
            except ValueError:
                note(f"{path}: write `air`, a gas, or a gas and its ppm, as in `CO 120`.")
        yield inlet.sample()


def puff(inlet: Inlet, gases: Sequence[str], board: Board, ppm: Sequence[float] = ()) -> Iterator[list[int]]:
    """Each gas in turn, for ever: in puffs, or on a board with a valve, one for each time that it opens.

    Each round of the gases is at the next of the levels, if there are any.
    """
    levels: Sequence[float | None] = ppm or [None]
    doses = [Dose(gas, level) for level in levels for gas in gases]
    for dose in doses:
        gas_index(dose.label)
        _check_level(dose.ppm)
    return _behind_valve(inlet, doses) if board.sequence else _in_puffs(inlet, doses, board)


def _in_puffs(inlet: Inlet, doses: Sequence[Dose], board: Board) -> Iterator[list[int]]:
    for turn, dose in zip(count(), cycle(doses)):
        inlet.supply(None)
        yield from (inlet.sample() for _ in range(_rows(board, _BETWEEN_PUFFS_S if turn else _PUFF_S)))
        inlet.supply(*dose)
        yield from (inlet.sample() for _ in range(_rows(board, _PUFF_S)))


def _behind_valve(inlet: Inlet, doses: Sequence[Dose]) -> Iterator[list[int]]:
    for dose in cycle(doses):
        inlet.supply(*dose)
        for is_open in (False, True):
            while inlet.is_open == is_open:
                yield inlet.sample()


def breathe(feeds: Sequence[Feed], board: Board) -> Iterator[list[int]]:
    """Recordings in turn, for ever. Between two, the codes glide to the next one's clean air and rest."""
    first_rows = max(1, _rows(board, _FIRST_ROWS_S))
    for rows, following in pairwise(cycle(_rows_of(feeds))):
        # Its own first rows over and over: one code held would read as a stuck sensor.
        clean = rows[:first_rows]
        yield from clean[np.arange(-_rows(board, _LEAD_IN_S), 0) % len(clean)].tolist()
        yield from rows.tolist()
        glide = np.linspace(rows[-1], following[0], _rows(board, _BLEND_S))
        yield from glide.round().astype(int).tolist()


def _rows_of(feeds: Sequence[Feed]) -> list[Codes]:
    if any(feed.weather is None for feed in feeds):
        return [feed.codes for feed in feeds]
    return [np.column_stack([feed.codes, feed.weather]) for feed in feeds if feed.weather is not None]


def _rows(board: Board, seconds: float) -> int:
    return max(board.periods(seconds), _FEWEST_CYCLES if board.is_cycled else 0)
