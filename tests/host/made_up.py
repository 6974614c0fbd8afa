"""Small data sets whose truth is known, made without the product's simulator where that matters."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from enose.board.circuit import codes_of, ohms_of
from enose.recordings import Recording, Table
from enose.simulator import Air, Scene, play
from enose.simulator import pulse as step

PUFF_ROWS = 1200
PATTERNS = np.array([[1.0, 0.5, 0.2, 0.7], [0.3, 1.0, 0.6, 0.2], [0.5, 0.2, 1.0, 1.0]])


def blobs(classes, spread=0.5, rows=20, seed=0, columns=6):
    centres = np.random.default_rng(99).normal(0, 1.5, (classes, columns))
    labels = np.arange(classes * rows) % classes
    values = centres[labels] + np.random.default_rng(seed).normal(0, spread, (len(labels), columns))
    names = tuple(f"f{k}" for k in range(columns))
    return Table(names, True, values, tuple(f"c{k}" for k in labels), None, ("blobs.csv",) * len(labels))


def pulse(pattern, rng, onset_s=4.0, length_s=12.0, gas_s=99.0, level=500.0):
    """Four channels at 10 Hz that move by up to about 100, and come back when the gas ends."""
    times = np.arange(round(length_s * 10)) / 10
    rise = -np.expm1(-np.clip(times - onset_s, 0, gas_s) / 2) * np.exp(
        -np.clip(times - onset_s - gas_s, 0, None) / 4
    )
    return level + 100 * rng.uniform(0.7, 1.3) * rise[:, None] * pattern + rng.normal(0, 0.3, (len(times), 4))


def recording(values, label=None, name="made-up.csv", **fields):
    channels = tuple(f"s{k}" for k in range(values.shape[1]))
    return Recording(
        Path(name), name, channels, True, values, np.arange(len(values)) / 10, 10.0, label, **fields
    )


def pulses(patterns=PATTERNS, labels="abc", repeats=6, seed=0, **shape):
    rng = np.random.default_rng(seed)
    return [
        recording(pulse(pattern, rng, **shape), label, f"{label}_{k}.csv")
        for k in range(repeats)
        for label, pattern in zip(labels, patterns, strict=False)
    ]


def odours(classes=3, repeats=6, seconds=8, seed=0, channels=4):
    """Sensors that already sit in each odour, a little differently at each sitting."""
    rng, levels = (
        np.random.default_rng(seed),
        500 * np.exp(np.random.default_rng(99).normal(0, 0.4, (classes, channels))),
    )
    sittings = [
        (f"c{label}", k, level * rng.normal(1, 0.02, channels))
        for k in range(repeats)
        for label, level in enumerate(levels)
    ]
    return [
        recording(level + rng.normal(0, 1, (10 * seconds, channels)), label, f"{label}_{k}.csv")
        for label, k, level in sittings
    ]


def write_csv(folder, recordings):
    folder.mkdir(parents=True, exist_ok=True)
    for each in recordings:
        rows = np.column_stack([each.times_s, each.values])
        np.savetxt(
            folder / each.name, rows, "%.3f", ",", header=",".join(["time_s", *each.channels]), comments=""
        )
    return folder


def continuous_air(seed, lead_s=12):
    """Simulated CO and hydrogen by turns, whose labels lead the response."""
    air, rng = Air("uno-mq6", seed), np.random.default_rng(seed)
    labels = np.array(
        [*["air"] * 300, *np.repeat(["CO", "air", "air", "air", "hydrogen", "air", "air", "air"] * 5, 250)],
        object,
    )
    rows = []
    for row, gas in enumerate(np.roll(labels, 10 * lead_s)):
        if row % 10 == 0 and gas == "air":
            air.purge()
        elif row % 250 == (300 + 10 * lead_s) % 250:
            air.expose(gas, rng.uniform(60, 160))
        rows.append(air.sample())
    return recording(np.array(rows, float), row_labels=labels)


def puffs_in_turn(board, gases, ppm=100, seed=0):
    """Every PUFF_ROWS rows at 10 Hz: 20 s of air, 20 s of the next gas, and time to recover."""
    courses = {gas: [] for gas in gases}
    for k, gas in enumerate(gases):
        courses[gas] += step(120 * k + 20, 120 * k + 40, ppm)
    return play(Scene(120 * len(gases), courses), board, seed)


def aged(recording, board, gains=(0.45, 1.3, 0.6, 1.0, 1.5, 0.7, 0.5, 1.2)):
    """As from sensors whose change of conductance has grown or shrunk by those factors."""
    ohms = ohms_of(recording.values, board)
    air = ohms[:20].mean(axis=0)
    changed = air / (1 + (air / ohms - 1) * gains[: ohms.shape[1]])
    return replace(recording, values=np.rint(codes_of(changed, board)))


def breathed(inlet, board, doses):
    """A recording of each gas and level, one after the other on the same sensors."""
    recordings = []
    for gas, ppm in doses:
        rows = []
        for supply, count in ((None, 700), (gas, 200)):
            inlet.supply(supply, ppm)
            rows += [inlet.sample() for _ in range(count)]
        name, values = f"{gas}_{ppm}.csv", np.array(rows[600:], float)
        recordings.append(
            Recording(Path(name), name, board.names, True, values, rate_hz=10, label=gas, units="counts")
        )
    return recordings


def mixed_air(seed, spells=36):
    """CO, hydrogen and both by turns, with air between, each for 40 s. Each gas has a column of levels."""
    rng, courses, labels = np.random.default_rng(seed), {"CO": [], "hydrogen": []}, ["air"] * 600
    for k in range(spells):
        gases = (["CO"], ["hydrogen"], ["CO", "hydrogen"])[k % 3]
        for gas in gases:
            courses[gas] += step(60 + 100 * k, 100 + 100 * k, rng.uniform(40, 200))
        labels += [gases[0] if len(gases) == 1 else "both"] * 400 + ["air"] * 600
    played = play(Scene(len(labels) / 10, courses), "uno-mq6", 0)
    return replace(played, row_labels=np.array(labels, object))


def power_laws(seed, rows=30, gains=1.0):
    """A table of three gases at 10 to 300 ppm, on eight sensors that each follow a power law."""
    own, rng = np.random.default_rng(99), np.random.default_rng(seed)
    sensitivities, powers = np.exp(own.normal(0, 0.4, (3, 8))), own.uniform(0.4, 0.8, 8)
    labels, ppm = np.arange(3 * rows) % 3, np.exp(rng.uniform(np.log(10), np.log(300), 3 * rows))
    values = gains * (sensitivities[labels] * ppm[:, None]) ** powers * rng.normal(1, 0.02, (3 * rows, 8))
    names = tuple(f"s{k}" for k in range(8))
    return Table(
        names, True, values, tuple("abc"[k] for k in labels), None, ("gases.csv",) * len(ppm), ppm=ppm
    )
