"""The head that says how much: a linear estimate of each logarithm, corrected by trees, and a range around it."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from enose.base.arrays import Ints
from enose.pipeline.boosters import load_booster
from enose.pipeline.integer import saturate
from enose.pipeline.linear_map import mapped
from enose.pipeline.logarithm import POWER_BITS, power
from enose.pipeline.outcome import ENDLESS, Amount
from enose.pipeline.settings import Amounts, Quantity

if TYPE_CHECKING:
    from xgboost import Booster

# Other sensors, or ones that have drifted, may be an octave off until they are told an amount.
UNCORRECTED_SPREAD = 1 << POWER_BITS


def corrected_spread(spread: int, correction: int) -> int:
    """The example had its own error, and sensors that have moved far have also moved unevenly."""
    return 2 * spread + (abs(correction) >> 1)


class Measuring:
    def __init__(self, amounts: Amounts, booster_json: bytes) -> None:
        self.amounts, self._booster_json, self._first_sturdy = amounts, booster_json, amounts.first_sturdy
        self._of_label: dict[int, list[tuple[int, Quantity]]] = {}
        for k, quantity in enumerate(amounts.quantities):
            self._of_label.setdefault(quantity.label, []).append((k, quantity))

    @cached_property
    def booster(self) -> "Booster":
        """Its input is the columns and then the linear estimates, and its margins add to those."""
        return load_booster(self._booster_json)

    def exponents(self, columns: Ints) -> Ints:
        """`exponents[stage, example]` has one for each quantity, and then any sturdy ones."""
        count, stages = self.amounts.count, self.amounts.stages
        estimates = np.concatenate([mapped(stage.map, columns) for stage in stages])
        inputs = np.hstack([np.tile(columns, (len(stages), 1)), estimates[:, :count]], dtype=np.float32)
        margins = self.booster.inplace_predict(inputs, predict_type="margin")
        estimates[:, :count] += margins.reshape(-1, count).astype(np.int64)
        return saturate(estimates).reshape(len(stages), len(columns), -1)

    def own_exponent(self, label: int) -> int | None:
        """Which exponent a lesson corrects: the sturdy one of the gas after which the class is named."""
        own = (k for k, each in self._of_label.get(label, ()) if each.gas == label)
        return next((self._first_sturdy + k for k in own), None)

    def of_class(
        self,
        label: int,
        exponents: Sequence[int],
        stage: int,
        pace: int,
        correction: int,
        taught: bool,
        stale: bool,
    ) -> tuple[Amount, ...]:
        """`correction` is the unit's for that class, or 0. `taught`: the name came from a taught example."""
        found, settings, moving = [], self.amounts.stages[stage], pace * self.amounts.pace_spread
        for k, quantity in self._of_label.get(label, ()):
            own, sturdy = exponents[k], exponents[self._first_sturdy + k]
            disagree = own != sturdy and abs(own - sturdy) > settings.tolerances[k] + moving
            spread = settings.spreads[k]
            if correction:
                own, spread = sturdy, corrected_spread(spread, correction)
            elif taught or disagree:
                own, spread = sturdy, spread + UNCORRECTED_SPREAD
            exponent, spread = own + correction, spread + moving
            low = 0 if stale or own < quantity.least else power(exponent - spread)
            high = ENDLESS if stale or own > quantity.most else power(exponent + spread)
            found.append(Amount(quantity.gas, power(exponent), low, high))
        return tuple(found)
