"""The head that says how much: a linear estimate of each logarithm, corrected by trees, and a range around it."""

from array import array

from enose import layout
from enose.answer import ENDLESS, Answer
from enose.image import Image
from enose.integer import INT16_MAX
from enose.linear_map import LinearMap
from enose.logarithm import POWER_BITS, power
from enose.native import loops
from enose.scorer import Scorer
from enose.trees import Trees

# Other sensors, or ones that have drifted, may be an octave off until they are told an amount.
_UNCORRECTED_SPREAD = 1 << POWER_BITS


class Measuring(layout.Amounts):
    """It reads the columns that `scorer` keeps. The first stage's map lies at `maps_at`."""

    def __init__(self, image: Image, window: int, scorer: Scorer, maps_at: int) -> None:
        data, section = image.data, image.find(window, layout.AMOUNTS)
        super().__init__(data, section)
        self.estimates = self.first_sturdy + self.count
        self._image, self._scorer, self._maps = image, scorer, []
        quantities_at = section + layout.amounts_quantities_at()
        self._quantities = [layout.Quantity(data, quantities_at, k) for k in range(self.count)]
        self._spreads_at = section + layout.amounts_spreads_at(self.count)
        for _ in range(scorer.stages):
            self._maps.append(LinearMap(image, maps_at))
            maps_at = self._maps[-1].end
        table_at = image.find(window, layout.AMOUNT_TREES) + layout.amount_trees_table_at()
        self._trees = Trees(memoryview(data)[table_at:], 1)
        self._exponents = array("i", [0] * self.estimates)
        labels = [quantity.label for quantity in self._quantities]
        self.most_gases = max(labels.count(label) for label in labels)
        self.start()

    def start(self) -> None:
        """For each new set of columns."""
        self._stage = None  # that the exponents are of

    def exponents(self, stage: int) -> array:
        """Of every quantity, and then any sturdy ones."""
        exponents, x = self._exponents, self._scorer.x
        if stage != self._stage:
            self._stage = stage
            self._maps[stage].apply(x, exponents)
            for k in range(self.count):
                x[self._scorer.estimates_at + k] = exponents[k]
            self._trees.add(0, x, exponents)
            loops.clamp_all(exponents, self.count, INT16_MAX)
        return exponents

    def own_exponent(self, label: int) -> int | None:
        """Which exponent a lesson corrects: the sturdy one of the gas after which the class is named."""
        for k in range(self.count):
            if self._quantities[k].label == self._quantities[k].gas == label:
                return self.first_sturdy + k
        return None

    def give(self, answer: Answer, stage: int, pace: int, correction: int, taught: bool) -> None:
        """Add the amounts of its class. `correction` is the unit's, or 0. `taught`: an example gave the name."""
        spreads_at, moving = self._spreads_at + 2 * stage * self.estimates, pace * self.pace_spread
        for k in range(self.count):
            quantity = self._quantities[k]
            if quantity.label != answer.best:
                continue
            exponents = self.exponents(stage)
            own, sturdy = exponents[k], exponents[self.first_sturdy + k]
            spread = self._image.int16(spreads_at + 2 * k)
            tolerance = self._image.int16(spreads_at + 2 * (self.first_sturdy + k))
            if correction:
                # The example had its own error, and sensors that have moved far have also moved unevenly.
                own, spread = sturdy, 2 * spread + (abs(correction) >> 1)
            elif taught or abs(own - sturdy) > tolerance + moving:
                own, spread = sturdy, spread + _UNCORRECTED_SPREAD
            exponent, spread = own + correction, spread + moving
            amount = answer.amounts[answer.gases]
            amount.gas, amount.value = quantity.gas, power(exponent)
            amount.low = 0 if answer.stale or own < quantity.least else power(exponent - spread)
            amount.high = ENDLESS if answer.stale or own > quantity.most else power(exponent + spread)
            answer.gases += 1
