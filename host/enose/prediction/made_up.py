"""Made-up input that exercises a model when there are no recordings: its classes, mixtures, and extreme codes."""

import numpy as np

from enose.base.air import NO_VALUE
from enose.base.arrays import Codes, Floats
from enose.model import Model
from enose.pipeline.integer import INT16_MAX, whole_codes
from enose.pipeline.outcome import Feed, Lesson

_MOST_ROWS = 20_000
# Enough for the level to settle and be named.
_READINGS = 12


def made_up_feeds(model: Model, seed: int = 0, brief: bool = False) -> list[Feed]:
    """The same for the same seed. `brief` gives a few streams that a real ADC could produce."""
    rng = np.random.default_rng(seed)
    air, *classes = np.array(model.typical, float)
    moves = np.array(classes) - air
    noise = np.abs(moves).mean(axis=0) / 100 + 0.5

    def move() -> Floats:
        mixed: Floats = rng.dirichlet(np.full(len(moves), 0.2)) @ moves * rng.uniform(0.5, 1.5)
        return mixed * rng.normal(1, rng.choice([0.01, 0.3]), len(air))

    def lesson(row: int) -> Lesson:
        exponent = model.exponent_of(rng.uniform(1, 500)) if rng.random() < 0.5 else 0
        return Lesson(row, int(rng.integers(len(classes))), exponent)

    if model.window.reads == "table":
        rows = [air + move() + rng.normal(0, 30 * noise) for _ in range(200)]
        extremes = rng.choice([-INT16_MAX, 0, INT16_MAX], (8, len(air)))
        codes = whole_codes(np.vstack([rows, extremes]))
        lessons = tuple(lesson(row) for row in range(len(rows) // 2, len(rows), 4))
        return [Feed("made-up rows", codes, lessons=lessons)]

    onset, window = model.window.settle_rows + 5, model.window.rows
    standing = _READINGS * model.watch.window.rows if model.watch else 0
    since = np.arange(-onset, window + max(min(window, 100), standing) + 5).clip(0)[:, None]
    low, high = (0, model.board.max_code) if model.board else (-INT16_MAX, INT16_MAX)
    feeds, count = [], min(4 if brief else 48, max(_MOST_ROWS // len(since), 4))
    for k in range(count):
        rise = -np.expm1(-since / (min(window, 100) * rng.uniform(0.2, 0.8)))
        codes = air + move() * rise + rng.normal(0, 1, (len(since), len(air))) * np.minimum(noise, 2)
        if model.watch and k % 8 == 5:  # the gas is there at power-on, and then goes
            codes = codes[::-1]
        if k % 8 == 7:
            codes[rng.integers(len(codes)) :, rng.integers(len(air))] = rng.choice(
                [low, low + 9, high - 9, high]
            )
        triggers = (onset,) if model.trigger == "given" or k % 4 == 3 else ()
        zero = bool(model.watch and model.watch.window.keeps_air and k % 8 == 6)
        # A brief set is for a device, which would keep what it was taught.
        lessons = (
            (lesson(int(rng.integers(onset, len(codes)))),) if k >= count // 2 and k % 2 and not brief else ()
        )
        weather = _weather(rng, len(codes), k) if model.uses_weather else None
        feeds.append(
            Feed(
                f"made-up stream {k + 1}",
                whole_codes(codes.clip(low, high)),
                triggers,
                zero,
                lessons,
                weather,
            )
        )
    return feeds


def _weather(rng: np.random.Generator, rows: int, number: int) -> Codes:
    """A step from one room's to another's. In some streams the sensor fails before it, or after."""
    rooms = rng.integers((1500, 2500), (3000, 8500), (2, 2), np.int16)
    is_after = np.arange(rows) >= rng.integers(rows)
    weather: Codes = rooms[is_after.astype(int)]
    if number % 3 == 2:
        weather[is_after == number % 2] = NO_VALUE
    return weather
