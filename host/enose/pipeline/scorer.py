"""From columns to scores. The trees are walked by stock XGBoost, which is what the devices must equal."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from enose.base.arrays import Ints
from enose.pipeline.boosters import load_booster
from enose.pipeline.projections import project
from enose.pipeline.settings import Stage

if TYPE_CHECKING:
    from xgboost import Booster


class Scorer:
    """Projections and then trees, a stage at a time. A score is a margin times 2^shift."""

    def __init__(self, stages: Sequence[Stage], shift: int, booster_json: bytes) -> None:
        self._stages, self._shift, self._booster_json = stages, shift, booster_json

    @cached_property
    def booster(self) -> "Booster":
        return load_booster(self._booster_json)

    def inputs(self, columns: Ints) -> Ints:
        """The booster's: the columns, then each stage's projections."""
        projected = (project(stage.projection, columns) for stage in self._stages if stage.projection)
        return np.hstack([columns, *projected])

    def scores(self, inputs: Ints) -> Ints:
        """`scores[stage, example, output]`."""
        rows, scores = inputs.astype(np.float32), []
        for stage in self._stages:
            rounds = (0, stage.rounds)
            margins = self.booster.inplace_predict(rows, iteration_range=rounds, predict_type="margin")
            scores.append(np.ldexp(margins.reshape(len(rows), -1), self._shift).astype(np.int64))
        return np.array(scores)

    def seen_by(self, stage: int, inputs: Ints) -> Ints:
        """One row of the booster's inputs, with 0 for those that arrive after this stage."""
        if stage == len(self._stages) - 1:
            return inputs
        seen, columns = inputs.copy(), self._stages[-1].columns
        projections_a_stage = (len(inputs) - columns) // len(self._stages)
        seen[self._stages[stage].columns : columns] = 0
        seen[columns + projections_a_stage * (stage + 1) :] = 0
        return seen
