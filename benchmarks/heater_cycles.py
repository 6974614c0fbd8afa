"""The figures of docs/heater-recordings.md: python -m benchmarks.heater_cycles.

Two real BME688s smelt five things, each in one sitting. Each sensor in turn gives the training data.
"""

from dataclasses import replace

import numpy as np
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from xgboost import XGBClassifier

from benchmarks.accuracy import DATA
from enose.base.arrays import Ints
from enose.model import Model
from enose.prediction.feeds import as_fed
from enose.prediction.lessons import taught_unit, with_lessons
from enose.recordings import ReadOptions, Recording, read_recordings
from enose.training import TrainOptions, fit_recordings

READING = ReadOptions(rate_hz=0.093, step_column="index")
TRAINED_SHARE, DRAWS = 0.7, 10
# As in benchmarks/teaching.py, a rival counts a taught example this many times.
EXAMPLE_WEIGHT = 40
RIVALS = {"LDA": LinearDiscriminantAnalysis, "XGBoost": XGBClassifier}


def sittings(sensor: Recording) -> list[Ints]:
    """The rows of each class."""
    return [np.flatnonzero(sensor.row_labels == label) for label in np.unique(sensor.row_labels)]


def cycles(sensor: Recording, rows: Ints) -> Recording:
    return replace(sensor.rows(rows), times_s=None, digest="")


def deployed_share(model: Model, test: Recording, examples: Recording | None) -> float:
    """`unknown` counts as wrong."""
    lessons = with_lessons(model, *as_fed(model, [examples])) if examples else []
    (run,) = model.runs(as_fed(model, [test])[1], taught_unit(model, lessons))
    labels = [model.describe_reading("", reading).label for reading in run.readings]
    return float(np.mean(labels == test.row_labels))


def rival_share(rival: type, train: Recording, test: Recording, examples: Recording | None) -> float:
    """On the logarithms of the resistances."""
    parts = [train, *[examples] * EXAMPLE_WEIGHT] if examples else [train]
    classes, labels = np.unique(np.concatenate([each.row_labels for each in parts]), return_inverse=True)
    fitted = rival().fit(np.log(np.concatenate([each.values for each in parts])), labels)
    return float(np.mean(classes[fitted.predict(np.log(test.values))] == test.row_labels))


def measure(own: Recording, other: Recording) -> None:
    early = np.concatenate([rows[: int(TRAINED_SHARE * len(rows))] for rows in sittings(own)])
    train = cycles(own, np.sort(early))
    model = fit_recordings([train], TrainOptions(reading=READING))

    def shares(sensor: Recording, unscored: Ints, examples: Recording | None = None) -> list[float]:
        test = cycles(sensor, np.setdiff1d(np.arange(len(sensor.values)), unscored))
        rivals = [rival_share(rival, train, test, examples) for rival in RIVALS.values()]
        return [deployed_share(model, test, examples), *rivals]

    random = np.random.default_rng(0)
    firsts = np.sort([rows[0] for rows in sittings(other)])
    draws = [np.sort([random.choice(rows) for rows in sittings(other)]) for _ in range(DRAWS)]
    drawn = [shares(other, rows, cycles(other, rows)) for rows in draws]
    results = {
        "its last 30 %": shares(own, early),
        "the other sensor, untaught": shares(other, early[:0]),
        "taught its first cycles": shares(other, firsts, cycles(other, firsts)),
        "taught random cycles, mean": np.mean(drawn, axis=0),
        "taught random cycles, worst": np.min(drawn, axis=0),
    }
    print(f"{'Trained on ' + str(own.group):30}" + "".join(f"{name:>9}" for name in ("enose", *RIVALS)))
    for title, row in results.items():
        print(f"  {title:28}" + "".join(f"{100 * share:9.1f}" for share in row))


if __name__ == "__main__":
    first, second = read_recordings(DATA / "bme68x/teabags.csv", READING)
    measure(first, second)
    measure(second, first)
