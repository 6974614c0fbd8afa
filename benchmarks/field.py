"""The figures of docs/readings.md: python -m benchmarks.field [PART ...], where a part is a function below.

Every figure is on data that the model's training and search did not see.
"""

import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import product

import numpy as np
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import LeaveOneGroupOut
from xgboost import XGBClassifier

from benchmarks.accuracy import DATA, MEGA, early_and_late, stream_parts
from enose.board import load_board
from enose.model import Model
from enose.model.answer import Reading
from enose.pipeline.outcome import ReadingOutcome
from enose.prediction import run_on
from enose.recordings import ReadOptions, Recording, read_recordings
from enose.simulator import GASES, Scene, play, pulse, simulate
from enose.training import TrainOptions, fit_recordings
from tests.host.made_up import aged

BOARDS = ("pico-ads1115", "uno-mq6")
UNITS, NEW_UNITS = range(100, 110), range(100, 130)
PPM, MOST_PPM = 100, 600
COURSES = {"puff": pulse(10, 999, PPM), "leak": [(10, 0), (70, PPM)]}


@cache
def trained(board: str, gases: tuple[str, ...] = GASES, repeats: int | None = None) -> Model:
    return fit_recordings(simulate(board, gases=gases, repeats=repeats))


def readings(model: Model, scene: Scene, unit: int) -> list[Reading]:
    assert model.board is not None
    return model.read(play(scene, model.board, unit))


def shares(cases: Sequence[tuple[Sequence[Reading], str]]) -> str:
    kinds = Counter(
        "named" if each.label == gas else each.label if each.label in ("unknown", "air", None) else "misnamed"
        for some, gas in cases
        for each in some
    )
    return ", ".join(f"{kind} {count / kinds.total():.1%}" for kind, count in kinds.most_common())


def gases() -> None:
    """Each gas on each of ten simulated units, whose sensitivities differ by 8 % a sensor."""
    for board in BOARDS:
        model, cases = trained(board), [(gas, 10 * unit + k) for k, gas in enumerate(GASES) for unit in UNITS]
        print(f"{board}: {len(model.image.data)} bytes")
        for minutes in (1, 10, 30):
            ramp = [(30, 0), (30 + 60 * minutes, PPM)]
            runs = [
                (readings(model, Scene(ramp[1][0], {gas: ramp}), unit), gas)
                for gas, unit in cases[:: 1 + minutes // 10]
            ]
            alarmed = [
                (next((r.t_s for r in some if r.alarm), np.inf) - 30) / 60 / minutes for some, _ in runs
            ]
            ends = shares([(some[-6 * minutes :], gas) for some, gas in runs])
            print(f"  {minutes} min ramp: alarm by {max(alarmed):.0%} of the way; its last tenth: {ends}")
        for ppm in (20, 40, PPM, 200, 4000):
            runs = [
                (readings(model, Scene(220, {gas: pulse(20, 80, ppm)}), unit), gas) for gas, unit in cases
            ]
            fell_s = max(max((r.t_s for r in some if r.alarm), default=0) for some, _ in runs) - 80
            print(
                f"  {ppm} ppm, standing: {shares([(some[50:80], gas) for some, gas in runs])}; clear in {fell_s:.0f} s"
            )
            print(
                f"    rise and fall too: {shares([([r for r in some if r.alarm], gas) for some, gas in runs])}"
            )
        # Such a unit is right or wrong throughout, so it takes more of them.
        new_units = [(gas, 10 * unit + k) for k, gas in enumerate(GASES) for unit in NEW_UNITS]
        for ppm in (40, PPM):
            runs = [(readings(model, Scene(20, {gas: [(0, ppm)]}), unit)[5:], gas) for gas, unit in new_units]
            print(f"  {ppm} ppm at a new unit's first power-on: {shares(runs)}")
        for after_s in (4, 30):
            runs = []
            for (first, unit), (second, _) in zip(cases, cases[len(UNITS) :] + cases, strict=False):
                scene = Scene(
                    130, {first: pulse(20, 20 + after_s, PPM), second: pulse(20 + after_s, 999, PPM)}
                )
                runs.append((readings(model, scene, unit)[-20:], second))
            print(f"  a second gas {after_s} s after a first: {shares(runs)}")


def copies() -> None:
    """Units whose sensors' gains are a further tenth off, and that were not taught."""
    for board, how in product(BOARDS, COURSES):
        model, rng, runs = trained(board), np.random.default_rng(0), []
        for (k, gas), unit in product(enumerate(GASES), NEW_UNITS):
            recording = play(Scene(90, {gas: COURSES[how]}), board, 10 * unit + k)
            runs.append((model.read(aged(recording, model.board, rng.lognormal(0, 0.1, 8)))[-10:], gas))
        print(f"{board}, a {how} on a copy of the board: {shares(runs)}")


def strangers() -> None:
    """Each gas in turn is left out of the training data."""
    for board, (title, repeats), how in product(BOARDS, (("10", 1), ("250", None)), COURSES):
        known, strange = [], []
        for left_out in GASES:
            model = trained(board, tuple(gas for gas in GASES if gas != left_out), repeats)
            for k, gas in enumerate(GASES):
                scene = Scene(90, {gas: COURSES[how]})
                runs = [(readings(model, scene, 10 * unit + k)[-10:], gas) for unit in UNITS]
                (strange if gas == left_out else known).extend(runs)
        print(
            f"{board}, {title} recordings a gas, {how}. Known: {shares(known)}. Strangers: {shares(strange)}"
        )


DISTURBANCES = {
    "5 % spike": Scene(60, supply=pulse(30, 30.1, 0.05)),
    "2 % dip for 1 s": Scene(60, supply=pulse(30, 31, -0.02)),
    "1 % hum": Scene(120, hum=0.01),
    "5 % humidity step": Scene(120, humidity=pulse(30, 999, 0.05)),
    "5 % drier": Scene(400, humidity=pulse(30, 300, -0.05)),
    "8 % humidity step": Scene(120, humidity=pulse(30, 999, 0.08)),
    "4 % supply step": Scene(120, supply=pulse(30, 999, 0.04)),
}


def disturbances() -> None:
    for board in BOARDS:
        for title, model in (
            ("six gases", trained(board)),
            ("two gases", trained(board, ("CO", "methane"), 2)),
        ):
            alarms = {
                name: sum(any(r.alarm for r in readings(model, scene, unit)) for unit in range(100, 150))
                for name, scene in DISTURBANCES.items()
            }
            print(f"{board}, {title}: units of 50 that alarm: {alarms}")


def long_runs() -> None:
    """In the C runtime, for speed, and with the boards set to sample once a second."""
    day_s = 86_400
    for name in BOARDS:
        board = load_board(name).model_copy(update={"rate_hz": 1.0})
        for title, names, repeats in (("six gases", GASES, None), ("two gases", ("CO", "methane"), 2)):
            model = fit_recordings(simulate(board, gases=names, repeats=repeats), TrainOptions(board=board))
            alarms = [
                sum(r.alarm for r in _in_c(model, Scene(30 * day_s, weather=True), unit))
                for unit in UNITS[:3]
            ]
            print(f"{name}, {title}: alarming readings of three units in thirty days of weather: {alarms}")
            for ppm_an_hour in (20, 2):
                levels = [
                    _level_at_alarm(model, gas, ppm_an_hour, unit)
                    for gas, unit in zip(names, UNITS, strict=False)
                ]
                print(
                    f"  leaks of {ppm_an_hour} ppm an hour alarm at {min(levels):.0f} to {max(levels):.0f} ppm"
                )
            for gas, unit in zip(names, UNITS, strict=False):
                scene = Scene(day_s + 1000, {gas: pulse(60, 60 + day_s, PPM)}, weather=True)
                said = _in_c(model, scene, unit)
                held, fell_s = said[120 : 60 + day_s], max(r.at for r in said if r.alarm) - 60 - day_s
                named = np.mean([r.label == model.classes.index(gas) for r in held])
                alarm = np.mean([r.alarm for r in held])
                print(
                    f"  24 h of {gas} in weather: alarm {alarm:.1%}, named {named:.1%}; clear in {fell_s} s"
                )


def _level_at_alarm(model: Model, gas: str, ppm_an_hour: float, unit: int) -> float:
    """Endless if there is none by MOST_PPM."""
    end_s = 60 + 3600 * MOST_PPM / ppm_an_hour
    said = _in_c(model, Scene(end_s, {gas: [(60, 0), (end_s, MOST_PPM)]}), unit)
    return next(((r.at - 60) / 3600 * ppm_an_hour for r in said if r.alarm), np.inf)


def _in_c(model: Model, scene: Scene, unit: int) -> list[ReadingOutcome]:
    assert model.board is not None
    (outcomes,) = run_on(model, [model.feed(play(scene, model.board, unit))], "c")
    return [each for each in outcomes if isinstance(each, ReadingOutcome)]


def beer() -> None:
    first, later = early_and_late(read_recordings(DATA / "beer/june"))
    model = fit_recordings(first, MEGA)
    print(f"beer: {model.training.chosen}; {model.window.rows / model.rate_hz:g} s window")
    for scale in (0.25, 0.33, 0.5, 0.6, 0.7, 1, 1.4, 2, 3, 4):
        scaled = [scaled_response(each, scale) for each in later]
        answers = shares([(model.answers(each)[:1], each.label or "") for each in scaled])
        last = shares([(model.read(each)[-10:], each.label or "") for each in scaled])
        print(f"  x {scale}: first answers {answers}; last ten readings {last}")


def scaled_response(recording: Recording, scale: float) -> Recording:
    air = recording.values[:200].mean(axis=0)
    return replace(recording, values=np.rint(air + scale * (recording.values - air)).clip(0, 1023))


def stream() -> None:
    first, rest = stream_parts()
    settled = settled_readings(fit_recordings([first]), rest)
    in_air = [reading.alarm for reading, truth in settled if truth == "air"]
    named = shares([([reading], truth) for reading, truth in settled])
    print(f"stream, {len(settled)} readings: {named}; {sum(in_air)} of {len(in_air)} in air alarm")


def settled_readings(model: Model, recording: Recording) -> list[tuple[Reading, str]]:
    """Those from 45 s after each change of label, with that label."""
    labels, times_s = recording.row_labels, recording.row_times_s()
    assert labels is not None
    changes_s = times_s[np.append(0, np.flatnonzero(labels[1:] != labels[:-1]) + 1)]
    return [
        (each, labels[np.searchsorted(times_s, each.t_s, side="right") - 1])
        for each in model.read(recording)
        if each.t_s - changes_s[changes_s <= each.t_s].max() >= 45
    ]


def no_onsets() -> None:
    rooms = read_recordings(DATA / "rooms", ReadOptions(label_pattern="^([a-z]+)"))
    _by_group("rooms, each room left out", rooms, np.array([each.path.parent.name for each in rooms]))
    home = read_recordings(DATA / "home")
    days = np.unique([each.group or "" for each in home], return_inverse=True)[1]
    _by_group("home, a fifth of the days left out", home, days % 5)


def _by_group(title: str, recordings: Sequence[Recording], groups: np.ndarray) -> None:
    """Beside LDA and plain XGBoost on the logarithm of each second's mean."""
    scores: dict[str, list[float]] = {}
    for train, test in LeaveOneGroupOut().split(groups, groups=groups):
        known, asked = [recordings[k] for k in train], [recordings[k] for k in test]
        model = fit_recordings(known)
        said = [(r, each.label) for each in asked for r in model.read(each)]
        scores.setdefault("named", []).append(np.mean([r.label == truth for r, truth in said]))
        scores.setdefault("likeliest", []).append(np.mean([r.best == truth for r, truth in said]))
        for name, rival in (("LDA", LinearDiscriminantAnalysis()), ("XGBoost", XGBClassifier(n_jobs=1))):
            rival.fit(*_logarithms(known, model.classes))
            scores.setdefault(name, []).append(rival.score(*_logarithms(asked, model.classes)))
    print(f"{title}: " + ", ".join(f"{name} {np.mean(each):.1%}" for name, each in scores.items()))


def _logarithms(recordings: Sequence[Recording], classes: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    rows, labels = [], []
    for each in recordings:
        step = max(round(each.rate_hz or 1), 1)
        means = [each.values[k : k + step].mean(axis=0) for k in range(0, len(each.values) - step + 1, step)]
        rows += means
        labels += [classes.index(each.label or "")] * len(means)
    return np.log1p(rows), np.array(labels)


if __name__ == "__main__":
    every = {
        part.__name__: part
        for part in (gases, copies, strangers, disturbances, long_runs, beer, stream, no_onsets)
    }
    for chosen in sys.argv[1:] or every:
        every[chosen]()
