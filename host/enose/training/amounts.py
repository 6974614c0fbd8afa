"""Learn how much there is: a line through the logarithms, trees on what it leaves, and a range from held-out errors."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
import xgboost

from enose.base.arrays import Flags, Floats, Ints
from enose.pipeline.logarithm import POWER_BITS
from enose.pipeline.settings import Amounts, AmountStage, LinearMap, Quantity
from enose.pipeline.sliding import SlidingWindow
from enose.recordings.channels import listed
from enose.training import tuning
from enose.training.booster import Growing, Tree, assemble_regression, staircase
from enose.training.maps import MapInputs, map_inputs, whole_map
from enose.training.ppm import quantities
from enose.training.problem import Problem, View
from enose.training.ridge import Fitted, Line, Sturdy, best_line
from enose_codegen import snap_booster

OCTAVE = 1 << POWER_BITS
_MOST_OUTPUTS = 255


@dataclass(frozen=True, eq=False)
class _Fit:
    """One quantity, with a line for each stage. Sturdy ones are fitted only if they are asked for.

    `held_out[way, stage, example]` are estimates: first with an example's fold left out, and then among its neighbours.
    `errors` and `gaps`, between the two lines' estimates, are laid out alike.
    """

    quantity: Quantity
    lines: list[Line]
    fit_sturdy: Callable[[], list[Sturdy]]
    trees: list[Tree]
    held_out: Floats
    errors: Floats
    guessing_error: float

    @cached_property
    def sturdy(self) -> list[Sturdy]:
        return self.fit_sturdy()

    @cached_property
    def gaps(self) -> Floats:
        estimates = [[each.by_fold() for each in self.sturdy], [each.among for each in self.sturdy]]
        gaps: Floats = np.abs(self.held_out - estimates)
        return gaps

    @property
    def is_fragile(self) -> bool:
        """Whether a change of one sensor's gain moves some line much further than it moves the sturdy one."""
        return any(
            np.linalg.norm(fine.weights) > tuning.FRAGILE_OVER_STURDY * np.linalg.norm(sturdy.line.weights)
            for fine, sturdy in zip(self.lines, self.sturdy, strict=True)
        )


def fit_amounts(problem: Problem, view: View, notes: list[str], small: bool) -> tuple[Amounts, bytes] | None:
    """None if the data supports no amount. If it must be `small`, each has a single tree and line."""
    if problem.ppm is None:
        return None
    pairs = quantities(problem.ppm, problem.labels, problem.classes, notes)
    if not pairs:
        return None
    decimals = _decimals(problem.ppm[problem.ppm > 0])
    fits = [_fit(problem, view, label, gas, decimals, small) for label, gas in pairs]
    if blind := [each for each in fits if not _beats_guessing(each)]:
        names = listed(list(dict.fromkeys(problem.classes[each.quantity.gas] for each in blind)))
        notes.append(f"No amount is given for {names}: held out, it was little better than a guess.")
    fits = [each for each in fits if each not in blind]
    if not fits:
        return None
    checked = not small and 2 * len(fits) <= _MOST_OUTPUTS and any(each.is_fragile for each in fits)
    errors = [each.errors for each in fits]
    if checked:
        tolerances = np.rint(tuning.TOLERANCE_OVER_BOUND * _spreads([each.gaps for each in fits])).astype(int)
        # Where the lines disagree the range is a wide one, so those errors need no room in the narrow one.
        agree = [each.gaps <= own[:, None] for each, own in zip(fits, tolerances.T, strict=True)]
        errors = [np.where(agreed, own, 0) for agreed, own in zip(agree, errors, strict=True)]
    spreads = _spreads(errors)
    stages = []
    for stage in range(len(view.probes)):
        lines = [each.lines[stage] for each in fits] + [each.sturdy[stage].line for each in fits if checked]
        stages.append(
            AmountStage(
                map=map_of(map_inputs(view, stage), lines, np.mean([line.centre for line in lines], axis=0)),
                spreads=spreads[stage].tolist(),
                tolerances=tolerances[stage].tolist() if checked else (),
            )
        )
    amounts = Amounts(
        decimals=decimals,
        quantities=tuple(each.quantity for each in fits),
        stages=tuple(stages),
        pace_spread=0 if view.paces is None else tuning.PACE_SPREAD,
    )
    return amounts, _booster(fits, view.stage_columns[-1])


def map_of(inputs: MapInputs, lines: Sequence[Line], centre: Floats) -> LinearMap:
    """An output for each line. Rounding moves them least near the `centre`."""
    weights = np.array([line.weights for line in lines]).T
    return whole_map(inputs, weights, centre, np.array([line.at(centre) for line in lines]))


def _decimals(ppm: Floats) -> int:
    """Three figures at the lowest level, with room for far more than the highest."""
    wanted = math.ceil(math.log10(tuning.LEAST_LEVEL_STEPS / ppm.min()))
    room = math.floor(math.log10(tuning.MOST_LEVEL_STEPS / ppm.max()))
    return min(max(min(wanted, room), 0), tuning.MOST_DECIMALS)


def _fit(problem: Problem, view: View, label: int, gas: int, decimals: int, small: bool) -> _Fit:
    assert problem.ppm is not None
    rows = np.flatnonzero((problem.labels == label) & (problem.ppm[:, gas] > 0))
    rows = rows[:: len(rows) // tuning.MOST_SEARCHED + 1]
    targets = OCTAVE * np.log2(problem.ppm[rows, gas] * 10**decimals)
    columns = (view.faithful[0] if view.settled is None else view.settled)[rows]
    folds = problem.folds.numbers[rows]
    if np.bincount(folds).max() > len(rows) - 2:  # too few are outside some fold to draw a line through
        folds = np.arange(len(rows)) % tuning.FOLDS
    stages = range(len(view.probes))
    found = _lines_by_stage(view, columns, targets, folds)
    estimates = np.array([each.fold for each in found])
    # One set of trees serves every stage, so it can read only what all of them have.
    read = list(map_inputs(view, 0).columns) if len(stages) == 1 else []
    features = np.hstack([np.tile(columns[:, read], (len(stages), 1)), estimates.reshape(-1, 1)])
    # Trees can learn a few levels by heart, which spoils every amount between them. So they must also hold by level.
    # That is where they usually fail, so it is tried first.
    by_level = np.unique(targets, return_inverse=True)[1] % tuning.FOLDS
    ways = [np.tile(each, len(stages)) for each in (by_level, folds)]
    trees, left = _trees(features, (targets - estimates).ravel(), ways, small)
    trees = [_reading(tree, [*read, columns.shape[1]]) for tree in trees]
    held_out = np.stack([targets - left.reshape(estimates.shape), [each.among for each in found]])
    errors = np.abs(held_out - targets)
    if view.paces is not None:
        errors = errors - tuning.PACE_SPREAD * view.paces[rows]
    quantity = Quantity(label=label, gas=gas, least=math.floor(targets.min()), most=math.ceil(targets.max()))
    if view.excesses is not None:
        power_law = np.polynomial.Polynomial.fit(targets, np.log(view.excesses[rows] + 1), 1)
        least, most = (
            np.exp(power_law(np.array([quantity.least, quantity.most]))).round().astype(int).tolist()
        )
        quantity = quantity.model_copy(update={"least_excess": least, "most_excess": most})
    guessing_error = float(np.abs(targets - np.median(targets)).mean())

    def fit_sturdy() -> list[Sturdy]:
        return [Sturdy(map_inputs(view, k).of(columns), targets, folds, found[k]) for k in stages]

    return _Fit(quantity, [each.line for each in found], fit_sturdy, trees, held_out, errors, guessing_error)


def _lines_by_stage(view: View, columns: Ints, targets: Floats, folds: Ints) -> list[Fitted]:
    """A stage whose further columns do not help keeps the line of the one before."""
    found: list[Fitted] = []
    # Readings in a row are nearly copies.
    in_a_row = isinstance(view.window, SlidingWindow) and view.settled is None
    run = max(len(targets) // tuning.RUNS_OF_READINGS, 1) if in_a_row else 1
    for stage in range(len(view.probes)):
        values = map_inputs(view, stage).of(columns)
        fitted = best_line(values, targets, folds, run)
        if found and np.median(np.abs(fitted.among - targets)) > np.median(np.abs(found[-1].among - targets)):
            fitted = found[-1]._replace(line=found[-1].line.padded(values.mean(axis=0)))
        found.append(fitted)
    return found


def _trees(
    features: Floats, residuals: Floats, ways: Sequence[Ints], small: bool
) -> tuple[list[Tree], Floats]:
    """As many rounds as each way of folding supports, and what they leave of each residual in the last way."""
    # Wild examples must not steer the trees, any more than the line.
    wild = tuning.WILD_MEDIANS * float(np.median(np.abs(residuals)))
    learnt = residuals.clip(-wild, wild)

    def growing(settings: dict[str, float], rows: slice | Flags) -> Growing:
        return Growing(
            {**settings, "base_score": 0, "nthread": 1},
            lambda: xgboost.DMatrix(features[rows], learnt[rows], nthread=1),
        )

    @cache
    def without(way: int, fold: int) -> Growing:
        return growing(tuning.AMOUNT_TREES, ways[way] != fold)

    def held_out(rounds: int, way: int) -> Floats:
        """Trees that have already made some folds worse, taken together, are given up."""
        left = residuals.copy()
        for done, fold in enumerate(np.unique(ways[way])):
            if done >= tuning.FEWEST_AMOUNT_FOLDS and np.abs(left).sum() > np.abs(residuals).sum():
                return residuals
            test = ways[way] == fold
            left[test] -= without(way, fold).margins(rounds, features[test])
        return left

    settings, rounds, lefts = tuning.FIRST_AMOUNT_TREE, 1, [residuals] * len(ways)
    for more in () if small or len(residuals) < tuning.FEW_FOR_AMOUNT_TREES else tuning.AMOUNT_ROUNDS:
        tried = []
        for way, left in enumerate(lefts):
            tried.append(held_out(more, way))
            if np.abs(tried[-1]).mean() > (1 - tuning.LEAST_AMOUNT_GAIN) * np.abs(left).mean():
                return growing(settings, slice(None)).trees(rounds), lefts[-1]
        settings, rounds, lefts = tuning.AMOUNT_TREES, more, tried
    return growing(settings, slice(None)).trees(rounds), lefts[-1]


def _reading(tree: Tree, features: Sequence[int]) -> Tree:
    """The same tree, with `features[k]` in place of feature k."""
    nodes = zip(tree["split_indices"], tree["left_children"], strict=True)
    return {**tree, "split_indices": [0 if child < 0 else features[k] for k, child in nodes]}


def _beats_guessing(fit: _Fit) -> bool:
    return bool(fit.errors[0, -1].clip(0).mean() < tuning.MOST_OF_GUESSING_ERROR * fit.guessing_error)


def _spreads(errors: Sequence[Floats]) -> Ints:
    """`spreads[stage, quantity]`. One that has few examples leans on the others'. None is under a later stage's."""
    pooled = _covering(np.concatenate(errors, axis=2))
    own = np.array([_covering(each) for each in errors]).T
    counts = np.array([each.shape[2] for each in errors])
    spreads = (counts * own + tuning.FEW_FOR_RANGE * pooled[:, None]) / (counts + tuning.FEW_FOR_RANGE)
    whole: Ints = np.maximum.accumulate(np.ceil(spreads).clip(1, 8 * OCTAVE)[::-1])[::-1].astype(np.int64)
    return whole


def _covering(errors: Floats) -> Floats:
    """For each stage, the conformal bound: one more example falls within it nine times in ten.

    A fold may take whole levels away, and its examples then err more than those between trained levels do. The bound is
    the geometric mean of the two.
    """
    by_fold, among = np.quantile(errors, tuning.RANGE_COVERS, axis=2, method="weibull")
    bound: Floats = np.sqrt(by_fold.clip(0) * among.clip(0, by_fold.clip(0)))
    return bound


def _booster(fits: Sequence[_Fit], columns: int) -> bytes:
    """An output for each quantity. Its own estimate moves from just after the columns to its place among them all."""
    nothing = staircase(0, np.zeros(0, np.int64), np.zeros(1), np.ones(1, np.int64))
    trees = []
    for round_number in range(max(len(each.trees) for each in fits)):
        for k, fit in enumerate(fits):
            tree = fit.trees[round_number] if round_number < len(fit.trees) else nothing
            trees.append(_reading(tree, [*range(columns), columns + k]))
    return snap_booster(assemble_regression(trees, len(fits), columns + len(fits)), shift=0).json
