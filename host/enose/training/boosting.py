"""Grow the ensemble a stage at a time, keeping the margins that each example gets when it is left out."""

import math
from dataclasses import dataclass, field
from types import EllipsisType
from typing import Any

import numpy as np
import xgboost

from enose.base.arrays import Flags, Floats, Ints
from enose.training import tuning
from enose.training.booster import Growing, Tree, parameters, staircase
from enose.training.holdout.folds import Folds
from enose.training.losses import loss, smallest_as_good, standard_error, worth_leaving
from enose.training.problem import Problem
from enose.training.projecting import Projected

_EDGES = (np.array(tuning.STAIR_EDGES) * tuning.STEPS_PER_ODDS).astype(np.int64)
_LEAVES = np.array(tuning.STAIR_LEAVES)
# A column that the trees read takes this much of flash, for its number, and of RAM, for its value.
_SLOT_BYTES = 2


@dataclass
class Ensemble:
    """`margins[stage][example]` are out of fold. `rounds[stage]` counts the earlier stages' too."""

    trees: list[Tree] = field(default_factory=list)
    rounds: list[int] = field(default_factory=list)
    margins: list[Floats] = field(default_factory=list)


def grow(problem: Problem, projected: Projected) -> Ensemble:
    """With no projections this is the papers' recipe: a fixed number of rounds, unless memory runs out first."""
    plain = not projected.features
    view, count = projected.choice.view, len(problem.classes)
    outputs = count if count > 2 else 1
    sampled = min(max(tuning.COLUMN_SHARE, tuning.FEWEST_COLUMNS / view.stage_columns[0]), 1)
    settings = tuning.PLAIN_TREES if plain else {**tuning.SEARCHED_TREES, "colsample_bynode": sampled}
    grower = _Grower(problem, len(view.columns), {**settings, **parameters(count)})
    spare_bytes = problem.flash_bytes - projected.choice.flash_bytes(problem.classes)
    spare_slots = (problem.ram_bytes - projected.choice.ram_bytes(problem.classes)) / _SLOT_BYTES
    ensemble = Ensemble()
    for stage, width in enumerate(view.stage_columns):
        if not plain:
            features = view.stage_columns[-1] + stage * count + np.arange(count)
            ensemble.trees += grower.first_round(
                projected.features[stage][:, :, -outputs:], features[-outputs:], stage
            )
        share = 1 / (len(view.stage_columns) - stage)
        trees = grower.boost(view.columns[:, :, :width], plain, spare_bytes * share, spare_slots * share)
        spare_bytes, spare_slots = spare_bytes - _bytes(trees), spare_slots - _slots(trees)
        ensemble.trees += trees
        ensemble.rounds.append(len(ensemble.trees) // outputs)
        ensemble.margins.append(grower.held_out_margins())
    return ensemble


class _Correction:
    """Trees that correct `margins`, learnt from these `rows`."""

    def __init__(
        self, settings: dict[str, Any], inputs: Ints, labels: Ints, margins: Floats, rows: Flags
    ) -> None:
        self._inputs, self._margins = inputs, margins
        self.booster = Growing(
            settings,
            lambda: xgboost.DMatrix(inputs[rows], labels[rows], base_margin=margins[rows], nthread=1),
        )

    def corrected(self, rounds: int, where: tuple[int, Flags] | EllipsisType = ...) -> Floats:
        """The margins after these rounds, of every variant of every example or only `where` says."""
        margins: Floats = self._margins[where]
        added = self.booster.margins(rounds, self._inputs[where].reshape(-1, self._inputs.shape[-1]))
        return margins + added.reshape(margins.shape)


class _Grower:
    """One booster on all the examples, and one for each fold, grown side by side."""

    def __init__(self, problem: Problem, variants: int, settings: dict[str, Any]) -> None:
        examples, outputs = len(problem.labels), settings.get("num_class", 1)
        self._problem, self._settings, self._outputs = problem, {**settings, "seed": problem.seed}, outputs
        self._trained_on = [np.ones(examples, bool), *(train for train, _ in problem.folds)]
        self._rows = np.ones((variants, examples), bool)
        if examples >= tuning.FEW_FOR_TREES:
            self._rows = np.arange(variants)[:, None] == np.arange(examples) % variants
        # Each booster's margins so far, for every variant of every example.
        self._margins = np.zeros((len(self._trained_on), variants, examples, outputs))

    def held_out_margins(self) -> Floats:
        held_out: Floats = np.zeros_like(self._margins[0, 0])
        for train, each in zip(self._trained_on[1:], self._margins[1:], strict=True):
            held_out[~train] = each[0, ~train]
        return held_out

    def first_round(self, projected: Ints, features: Ints, stage: int) -> list[Tree]:
        steps = np.searchsorted(_EDGES, projected, side="right")
        # The top two classes share the odds between them. A later stage has seen more, so it can outvote the last.
        leaves = _LEAVES * (1.0 if self._outputs == 1 else 0.5) * 2**stage
        self._margins = self._margins + leaves[steps]
        covers = [np.bincount(steps[0, :, k], minlength=len(leaves)) + 1 for k in range(self._outputs)]
        return [
            staircase(int(feature), _EDGES, leaves, cover)
            for feature, cover in zip(features, covers, strict=True)
        ]

    def boost(self, inputs: Ints, plain: bool, flash_bytes: float, slots: float) -> list[Tree]:
        """Rounds on the columns that correct the margins so far: as many as validation supports and memory holds."""
        labels = np.broadcast_to(self._problem.labels, self._rows.shape)
        whole, *folds = (
            _Correction(self._settings, inputs, labels, margins, self._rows & train)
            for train, margins in zip(self._trained_on, self._margins, strict=True)
        )

        def too_large(rounds: int) -> bool:
            if flash_bytes == slots == math.inf:
                return False
            trees = whole.booster.trees(rounds)
            return _bytes(trees) > flash_bytes or _slots(trees) > slots

        losses = {} if plain else {0: loss(self.held_out_margins(), self._problem.labels)}
        if losses and losses[0].mean() <= tuning.LEAST_SLACK:  # too little is left to gain
            return []
        for rounds in tuning.PLAIN_ROUNDS if plain else tuning.SEARCHED_ROUNDS:
            if losses and too_large(rounds):
                break
            losses[rounds] = self._held_out_losses(folds, rounds)
            if not plain and _is_in_vain(losses, self._problem.folds):
                break
        every = list(losses.values())
        if not plain and not worth_leaving(every[:1], every, self._problem.folds):
            return []
        rounds = list(losses)[-1 if plain else smallest_as_good(every, range(len(every)))]
        if not rounds:
            return []
        self._margins = np.array([each.corrected(rounds) for each in (whole, *folds)])
        return whole.booster.trees(rounds)

    def _held_out_losses(self, folds: list[_Correction], rounds: int) -> Floats:
        margins = np.zeros_like(self._margins[0, 0])
        for train, correction in zip(self._trained_on[1:], folds, strict=True):
            margins[~train] = correction.corrected(rounds, (0, ~train))
        return loss(margins, self._problem.labels)


def _is_in_vain(by_rounds: dict[int, Floats], folds: Folds) -> bool:
    """Whether to stop doubling the rounds. Each doubling costs as much as all before it."""
    *earlier, latest = by_rounds.values()
    rounds, means = max(by_rounds), [float(each.mean()) for each in by_rounds.values()]
    if rounds < tuning.FEWEST_ROUNDS_JUDGED:
        # Across groups or time, trees must win clearly. Those that have twice done worse than none will not.
        return not folds.shuffled and len(earlier) > 1 and min(means[1:]) > means[0]
    behind = latest - min(earlier, key=np.mean)
    overfits = bool(behind.mean() > standard_error(behind))
    patience = 2 if rounds < tuning.MANY_ROUNDS else 1
    return overfits or min(means[-patience:]) > min(means[:-patience]) - tuning.LEAST_SLACK


def _bytes(trees: list[Tree]) -> int:
    splits = sum(len(tree["left_children"]) // 2 for tree in trees)
    return splits * tuning.RULE_BYTES + _SLOT_BYTES * _slots(trees)


def _slots(trees: list[Tree]) -> int:
    return len({feature for tree in trees for feature in tree["split_indices"]})
