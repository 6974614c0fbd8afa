"""The figures of docs/teaching.md: python -m benchmarks.teaching [drift] [twin] [simulated] [strangers] [--alone].

The taught examples come from the batch or the board that is scored, and are not themselves scored.
"""

import sys
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import permutations

import numpy as np
from xgboost import XGBClassifier

from benchmarks.accuracy import DATA
from enose.adapting import adapt_to_data, adapt_to_unit
from enose.board import load_board
from enose.model import Model
from enose.model.answer import UNKNOWN, Answer
from enose.pipeline.unit import Unit
from enose.prediction.feeds import as_fed
from enose.prediction.lessons import taught_unit, with_lessons
from enose.recordings import Recording, Table, read_recordings, read_table
from enose.recordings.data import Dataset
from enose.simulator import simulate
from enose.training import TrainOptions, fit_recordings, fit_table
from enose.training.holdout.parts import table_rows
from tests.host.made_up import aged

BATCHES = (1, 2, 3, 4, 5, 6, 8, 9)
BOARDS = ("B1", "B2", "B3")
SIMULATED_BOARDS = ("pico-ads1115", "uno-mq6")
# Of the logarithm of each sensor's gain: most have lost some, and they differ by half.
AGED_MEAN, AGED_SPREAD, AGED_UNITS = -0.2, 0.4, 4
TWIN = TrainOptions(trigger=50, window_s=175)
# With --alone there are no rivals, and five times the draws.
RIVALS = "--alone" not in sys.argv
DRAWS = 5 if RIVALS else 25


def labels_of(data: Dataset) -> np.ndarray:
    return np.array(data.labels if isinstance(data, Table) else [each.label for each in data])


def some(data: Dataset, rows: np.ndarray) -> Dataset:
    return table_rows(data, rows) if isinstance(data, Table) else [data[k] for k in rows]


def draw(data: Dataset, each: int, rng: np.random.Generator) -> tuple[Dataset, Dataset]:
    """So many examples of each class, in any order, and the rest."""
    labels = labels_of(data)
    chosen = np.concatenate(
        [rng.permutation(np.flatnonzero(labels == name))[:each] for name in np.unique(labels)]
    )
    return some(data, rng.permutation(chosen)), some(data, np.setdiff1d(np.arange(len(labels)), chosen))


def answers(model: Model, data: Dataset, unit: Unit | None = None) -> list[Answer]:
    """One for each row or recording."""
    feeds = as_fed(model, data)[1]
    if isinstance(data, Table):
        return model.answers_to(feeds, unit)
    return [
        next((model.describe("", each.outcome) for each in traced if not each.outcome.slow), Answer(""))
        for traced in model.trace(feeds, unit)
    ]


def taught(model: Model, examples: Dataset) -> Unit:
    return taught_unit(model, with_lessons(model, *as_fed(model, examples)))


def shares(given: Sequence[Answer], data: Dataset) -> list[float]:
    """Named rightly, likeliest right, unknown, misnamed, stale, and the mean lower bound."""
    truths, labels = labels_of(data), np.array([each.label for each in given])
    return [
        np.mean(labels == truths),
        np.mean([each.best for each in given] == truths),
        np.mean(labels == UNKNOWN),
        np.mean((labels != truths) & (labels != UNKNOWN)),
        np.mean([each.stale for each in given]),
        np.mean([each.lower or 0 for each in given]),
    ]


def features(data: Dataset) -> np.ndarray:
    """For the rival: a table's columns, or each sensor's resistance over its baseline."""
    if isinstance(data, Table):
        return data.values
    return np.array([(each.values[3:] / each.values[:2].mean(axis=0)).ravel() for each in data])


def xgboost_shares(parts: Sequence[Dataset], asked: Dataset) -> list[float]:
    """Retrained on the first part and the others, whose examples each weigh forty times as much."""
    classes, labels = np.unique(np.concatenate([labels_of(each) for each in parts]), return_inverse=True)
    weights = np.where(np.arange(len(labels)) < len(labels_of(parts[0])), 1, 40)
    booster = XGBClassifier(n_jobs=1).fit(
        np.vstack([features(each) for each in parts]), labels, sample_weight=weights
    )
    right = np.mean(classes[booster.predict(features(asked))] == labels_of(asked))
    return [right, right, 0, 1 - right, 0, np.nan]


def ways(
    model: Model, trained: Dataset | None, examples: Dataset, rest: Dataset
) -> Iterator[tuple[str, list[float]]]:
    """The rival needs what the model was `trained` on, with its onsets at one moment."""
    unit = taught(model, examples)
    yield "taught on the chip", shares(answers(model, rest, unit), rest)
    if not isinstance(rest, Table):
        yield "adapted to the device", shares(answers(adapt_to_unit(model, unit), rest), rest)
    yield "adapted", shares(answers(adapt_to_data(model, examples), rest), rest)
    if RIVALS and trained is not None:
        yield "XGBoost retrained", xgboost_shares([trained, examples], rest)


def show(results: dict[str, list[list[float]]]) -> None:
    print("| | Named | Worst | Likeliest | `unknown` | Misnamed | `stale` | Lower bound |")
    for name, rows in results.items():
        named, *others = np.mean(rows, axis=0)
        cells = (named, min(row[0] for row in rows), *others)
        print(f"| {name} | " + " | ".join(f"{100 * each:.1f}" for each in cells) + " |")


def drift() -> None:
    """Means are of batches and draws, but the untaught rows are of all later rows together."""
    first, *later = (read_table(DATA / f"drift/batch{number}.dat") for number in BATCHES)
    model, rng, results = fit_table(first), np.random.default_rng(0), defaultdict(list)
    sizes = [len(each.values) for each in later]
    results["untaught"].append(np.average([shares(answers(model, each), each) for each in later], 0, sizes))
    if RIVALS:
        results["XGBoost"].append(np.average([xgboost_shares([first], each) for each in later], 0, sizes))
    for _ in range(DRAWS):
        kept, earlier = model, [first]
        for batch in later:
            for way, row in ways(model, first, *draw(batch, 2, rng)):
                results[f"two a gas, {way}"].append(row)
            examples, rest = draw(batch, 1, rng)
            results["one a gas, taught on the chip"].append(
                shares(answers(model, rest, taught(model, examples)), rest)
            )
            kept, earlier = adapt_to_data(kept, examples), [*earlier, examples]
            results["one a gas, adapted again"].append(shares(answers(kept, rest), rest))
            if RIVALS:
                results["one a gas, XGBoost retrained on all"].append(xgboost_shares(earlier, rest))
    show(results)


def twin() -> None:
    """Means are of the six pairs of boards and the draws."""
    boards: dict[str, list[Recording]] = {name: read_recordings(DATA / "twin" / name) for name in BOARDS}
    models = {name: fit_recordings(recordings, TWIN) for name, recordings in boards.items()}
    rng, results = np.random.default_rng(0), defaultdict(list)
    for trained, other in permutations(BOARDS, 2):
        model, data = models[trained], boards[other]
        results["untaught"].append(shares(answers(model, data), data))
        if RIVALS:
            results["XGBoost"].append(xgboost_shares([boards[trained]], data))
        for _ in range(DRAWS):
            for way, row in ways(model, boards[trained], *draw(data, 1, rng)):
                results[f"one a gas, {way}"].append(row)
    show(results)
    print(f"The most that any pair misnames untaught: {max(row[3] for row in results['untaught']):.1%}")


def aged_units(board: str) -> list[list[Recording]]:
    """Puffs of each gas at each level, on each unit."""
    units = []
    for seed in range(1, AGED_UNITS + 1):
        gains = np.random.default_rng(seed).lognormal(AGED_MEAN, AGED_SPREAD, 8)
        units.append([aged(each, load_board(board), gains) for each in simulate(board, seed, repeats=2)])
    return units


def simulated() -> None:
    """Means are of the units and the draws."""
    for board in SIMULATED_BOARDS:
        model = fit_recordings(simulate(board, repeats=8))
        rng, results = np.random.default_rng(0), defaultdict(list)
        for data in aged_units(board):
            results["untaught"].append(shares(answers(model, data), data))
            for _ in range(DRAWS):
                examples, rest = draw(data, 1, rng)
                for way, row in ways(model, None, examples, rest):
                    results[f"one a gas, {way}"].append(row)
                for way, row in ways(model, None, some(examples, np.arange(2)), rest):
                    results[f"two gases only, {way}"].append(row)
        print(board)
        show(results)


def strangers() -> None:
    """Each gas in turn is left out of the training data and of the examples."""
    first, *later = (read_table(DATA / f"drift/batch{number}.dat") for number in BATCHES)
    _show_strangers("drift", fit_table, first, later)
    first, *others = (read_recordings(DATA / "twin" / name) for name in BOARDS)
    _show_strangers("twin", partial(fit_recordings, options=TWIN), first, others)
    for board in SIMULATED_BOARDS:
        _show_strangers(board, fit_recordings, simulate(board, repeats=8), aged_units(board))


def _show_strangers(
    title: str, fit: Callable[..., Model], trained: Dataset, others: Sequence[Dataset]
) -> None:
    """With two examples a gas, since one gives an adapted model no intervals at all."""
    rng, caught = np.random.default_rng(0), defaultdict(list)
    for gas in np.unique(labels_of(trained)):
        model = fit(some(trained, np.flatnonzero(labels_of(trained) != gas)))
        for data in (data for data in others if gas in labels_of(data)):
            strange, known = (
                some(data, np.flatnonzero((labels_of(data) == gas) == is_it)) for is_it in (1, 0)
            )
            examples, _ = draw(known, 2, rng)
            for way, given in (
                ("untaught", answers(model, strange)),
                ("taught on the chip", answers(model, strange, taught(model, examples))),
                ("adapted", answers(adapt_to_data(model, examples), strange)),
            ):
                caught[way].append(np.mean([(each.label == UNKNOWN, each.lower == 0) for each in given], 0))
    print(f"{title}. Strangers called unknown, and those with a lower bound of 0:")
    for way, own in caught.items():
        print(f"  {way}: " + ", ".join(f"{share:.0%}" for share in np.mean(own, axis=0)))


if __name__ == "__main__":
    parts = (drift, twin, simulated, strangers)
    for part in [part for part in parts if part.__name__ in sys.argv] or parts:
        part()
