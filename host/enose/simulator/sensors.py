"""Metal-oxide sensors in a flow chamber, read through a board's dividers and ADC."""

import zlib
from pathlib import Path

import numpy as np

from enose.base.air import HUNDREDTHS
from enose.base.arrays import Floats
from enose.base.errors import EnoseError
from enose.board import Board, load_board
from enose.board.circuit import codes_of, max_codes
from enose.board.heating import step_levels
from enose.simulator import weather

GASES = ("CO", "dimethyl-ether", "ethylene", "methane", "ethane", "hydrogen")

# How much 100 ppm of each gas adds to the surface coverage, for each kind of sensing layer.
_KINDS = {
    "general": (0.55, 1.50, 1.10, 0.45, 0.80, 1.30),
    "hydrogen": (0.45, 0.55, 0.40, 0.12, 0.18, 3.00),
    "methane": (0.12, 0.45, 0.45, 0.95, 0.85, 0.55),
    "alkanes": (0.15, 0.90, 0.85, 0.45, 1.15, 0.65),
    "air quality": (1.10, 1.60, 1.00, 0.14, 0.28, 2.00),
    "vapours": (0.25, 2.40, 0.95, 0.10, 0.22, 0.45),
}
_PARTS = {
    "hydrogen": ("TGS821", "MQ-8"),
    "methane": ("TGS2611", "TGS2612", "MQ-4"),
    "alkanes": ("TGS2610", "TGS816", "MQ-5", "MQ-6"),
    "air quality": ("TGS800", "TGS2600", "MQ-7", "MQ-135"),
    "vapours": ("TGS822", "TGS826", "TGS2602", "TGS2620", "MQ-3", "MQ-138"),
}
# Small molecules reach and react with the layer sooner.
_RESPONSE_S = np.array([2.6, 3.4, 3.0, 2.8, 3.1, 1.6])
_RECOVERY_SLOWER = 4.0
_MIXING_S = 1.5
FLICKER_S = 5.0
# White and slow noise, each as a share of the resistance; and the converter's, in codes.
NOISE, ADC_NOISE = 0.002, 0.35
# How much of those differences between gases a sensor keeps. It sets how far the classes overlap, and is
# chosen so that the boosting paper's recipe scores about what it did there.
_SELECTIVITY = 0.42
# Damp changes a sensor's sensitivity by this share of what it does to its clean air.
_GAIN_BY_DAMP = 0.4


def gas_index(gas: str) -> int:
    if gas not in GASES:
        raise EnoseError(f"{gas}: the simulator has no such gas. Choose from {', '.join(GASES)}.")
    return GASES.index(gas)


class Chambers:
    """`count` runs of one board's array, stepped together. A part has the same character on every board.

    Resistance follows the power law R = R0 (1 + coverage)^-alpha. Coverage lags the chamber, which lags the inlet.
    `age` (0 to 1) is how far each run is through a campaign, over which baselines and sensitivities drift.
    """

    def __init__(self, board: Board, rng: np.random.Generator, age: Floats, open_air: bool = False) -> None:
        self._board, self._rng = board, rng
        sensitivity, response_s, ohms, alpha, ageing, damp = map(
            np.array, zip(*_characters(board), strict=True)
        )
        count, shape = len(age), (len(age), len(board.row))
        owners = _owners(board)

        def by_run(spread: float) -> Floats:
            return rng.normal(0, spread, (count, owners[-1] + 1))[:, owners]

        ageing = ageing[np.searchsorted(owners, owners)]
        humidity = 0.7 * np.sin(9 * age[:, None]) + rng.normal(0, 0.5, (count, 1)) + 2.0 * open_air
        self.ageing, self.damp, self.dampness = ageing, damp, humidity[:, 0]
        self._alpha, self._noise = alpha, 2.0 if open_air else 1.0
        self._clean_ohms = ohms * np.exp(ageing * age[:, None] - damp * humidity + by_run(0.02))
        gain = np.exp(-ageing * age[:, None] + _GAIN_BY_DAMP * damp * humidity + by_run(0.08))
        self._sensitivity = gain[:, :, None] * sensitivity / 100
        self._response_s = np.exp(rng.normal(0, 0.04, shape))[:, :, None] * response_s
        self._mixing_s = _MIXING_S * np.exp(rng.normal(0, 0.15, (count, 1)))
        self._ppm, self._coverage = np.zeros((count, len(GASES))), np.zeros_like(self._sensitivity)
        self._flicker = rng.normal(0, 1, shape)

    def step(self, inlet_ppm: Floats) -> Floats:
        """One sample period with `inlet_ppm[run, gas]` flowing in; returns each run's whole ADC codes."""
        rng, shape = self._rng, self._flicker.shape
        self.breathe(inlet_ppm)
        kept = np.exp(-1 / self._board.rate_hz / FLICKER_S)
        self._flicker = kept * self._flicker + np.sqrt(1 - kept**2) * rng.normal(0, 1, shape)
        noise = self._noise * (NOISE * self._flicker + rng.normal(0, NOISE, shape))
        codes: Floats = np.rint(
            codes_of(self.ohms() * np.exp(noise), self._board) + rng.normal(0, ADC_NOISE, shape)
        )
        return codes.clip(0, max_codes(self._board))

    def breathe(self, inlet_ppm: Floats) -> None:
        period_s = 1 / self._board.rate_hz
        self._ppm += (inlet_ppm - self._ppm) * -np.expm1(-period_s / self._mixing_s)
        gap = self._sensitivity * self._ppm[:, None, :] - self._coverage
        self._coverage += gap * -np.expm1(
            -period_s / self._response_s / np.where(gap < 0, _RECOVERY_SLOWER, 1)
        )

    def scale_gains(self, factors: Floats) -> None:
        """From now on each sensor is so many times as sensitive, to every gas."""
        self._sensitivity = self._sensitivity * factors[:, None]

    def soak(self, ppm: Floats) -> None:
        """As if that gas had always been there."""
        self._ppm = ppm.copy()
        self._coverage = self._sensitivity * ppm[:, None, :]

    def damper(self, ohms: Floats, damp: Floats) -> Floats:
        """One run's `ohms`, had damp lowered the logarithm of each sensor's clean air by so much more."""
        coverage = (ohms / self._clean_ohms) ** (-1 / self._alpha) - 1
        changed: Floats = (
            self._clean_ohms * np.exp(-damp) * (1 + coverage * np.exp(_GAIN_BY_DAMP * damp)) ** -self._alpha
        )
        return changed

    def warm(self, celsius: Floats) -> None:
        """Each run is at this temperature, with its absolute humidity as it was."""
        self._clean_ohms *= np.exp(weather.LOG_OHMS_A_DEGREE * (celsius[:, None] - weather.USUAL_CELSIUS))

    def ohms(self) -> Floats:
        """Without noise."""
        ohms: Floats = self._clean_ohms * (1 + self._coverage.sum(axis=2)) ** -self._alpha
        return ohms


class Air:
    """One array, a sample at a time, for virtual boards and tests."""

    def __init__(self, board: str | Path | Board, seed: int = 0) -> None:
        self._chambers = Chambers(load_board(board), np.random.default_rng(seed), np.array([0.5]))
        self._inlet_ppm = np.zeros((1, len(GASES)))
        self._weather_rng = np.random.default_rng([seed, 1])

    def expose(self, gas: str, ppm: float = 100) -> None:
        self._inlet_ppm = np.eye(len(GASES))[[gas_index(gas)]] * ppm

    def scale_gains(self, factors: Floats) -> None:
        self._chambers.scale_gains(factors)

    def purge(self) -> None:
        self._inlet_ppm = np.zeros_like(self._inlet_ppm)

    def sample(self) -> list[int]:
        """The ADC codes of the next sample period."""
        return [int(code) for code in self._chambers.step(self._inlet_ppm)[0]]

    def weather(self) -> list[int]:
        """What a humidity sensor reads: degrees Celsius and per cent, in hundredths."""
        (read,) = weather.measured(
            np.array([weather.USUAL_CELSIUS]), self._chambers.dampness, self._weather_rng
        )
        return [round(value * HUNDREDTHS) for value in read]


def _owners(board: Board) -> list[int]:
    """Which sensor gives each code of a row. Its steps age and vary together."""
    inputs = [(sensor.is_digital, sensor.input) for sensor in board.row]
    return list(map(list(dict.fromkeys(inputs)).index, inputs))


def _characters(board: Board) -> list[tuple[Floats, Floats, float, float, float, float]]:
    characters = []
    for sensor, level in zip(board.row, step_levels(board), strict=True):
        # At each of a cycle's temperatures a part is another sensor.
        rng = np.random.default_rng(zlib.crc32(f"{sensor.part}{'' if level is None else level}".encode()))
        kind = next((kind for kind, parts in _PARTS.items() if sensor.part in parts), "general")
        sensitivity = np.exp(rng.normal(0, 0.25, len(GASES))) * _KINDS[kind]
        response_s = _RESPONSE_S * np.exp(rng.normal(0, 0.25) + rng.normal(0, 0.15, len(GASES)))
        selectivity = _SELECTIVITY if level is None else 1
        sensitivity, response_s = (
            each.mean() * (each / each.mean()) ** selectivity for each in (sensitivity, response_s)
        )
        ohms, alpha = rng.uniform(15e3, 45e3), rng.uniform(0.45, 0.7)
        # A load above that range was chosen for a part of higher resistance, such as an MQ-8.
        ohms *= sensor.load_ohms / 10e3 if sensor.load_ohms > 45e3 else 1
        characters.append(
            (sensitivity, response_s, ohms, alpha, rng.normal(0, 0.08), rng.uniform(0.03, 0.08))
        )
    return characters
