"""The head that says how much: a linear estimate of each logarithm, corrected by trees, and a range around it."""

from array import array

from enose import layout
from enose.answer import ENDLESS, Answer
from enose.image import Image
from enose.integer import saturate
from enose.linear_map import LinearMap
from enose.logarithm import POWER_BITS, power
from enose.scorer import Scorer
from enose.trees import Trees

# A unit that names a gas from taught examples has drifted, so until it is told an amount it may be an octave off.
_UNCORRECTED_SPREAD = 1 << POWER_BITS


class Measuring(layout.Amounts):
    """It reads the columns that `scorer` keeps. The first stage's map lies at `maps_at`."""

    def __init__(self, image: Image, window: int, scorer: Scorer, maps_at: int) -> None:
        data, section = image.data, image.find(window, layout.AMOUNTS)
        super().__init__(data, section)
        self._image, self._scorer, self._maps = image, scorer, []
        quantities_at = section + layout.amounts_quantities_at()
        self._quantities = [layout.Quantity(data, quantities_at, k) for k in range(self.count)]
        self._spreads_at = section + layout.amounts_spreads_at(self.count)
        for _ in range(scorer.stages):
            self._maps.append(LinearMap(image, maps_at))
            maps_at = self._maps[-1].end
        table_at = image.find(window, layout.AMOUNT_TREES) + layout.amount_trees_table_at()
        self._trees = Trees(memoryview(data)[table_at:], 1)
        self._exponents = array("i", [0] * self.count)
        labels = [quantity.label for quantity in self._quantities]
        self.most_gases = max(labels.count(label) for label in labels)
        self.start()

    def start(self) -> None:
        """For each new set of columns."""
        self._stage = None  # that the exponents are of

    def exponents(self, stage: int) -> array:
        """Of every quantity."""
        exponents, x = self._exponents, self._scorer.x
        if stage != self._stage:
            self._stage = stage
            self._maps[stage].apply(x, exponents)
            for k in range(self.count):
                x[len(x) - self.count + k] = exponents[k]
            self._trees.add(0, x, exponents)
            for k in range(self.count):
                exponents[k] = saturate(exponents[k])
        return exponents

    def own_quantity(self, label: int) -> int | None:
        """The one that is of the gas after which the class is named."""
        for k in range(self.count):
            if self._quantities[k].label == self._quantities[k].gas == label:
                return k
        return None

    def give(self, answer: Answer, stage: int, pace: int, correction: int, taught: bool) -> None:
        """Add the amounts of its class. `correction` is the unit's, or 0. `taught`: an example gave the name."""
        for k in range(self.count):
            quantity = self._quantities[k]
            if quantity.label != answer.best:
                continue
            spread = self._image.int16(self._spreads_at + 2 * (stage * self.count + k))
            if correction:
                # The example had its own error, and sensors that have moved far have also moved unevenly.
                spread += spread + abs(correction) >> 1
            elif taught:
                spread += _UNCORRECTED_SPREAD
            spread += pace * self.pace_spread
            uncorrected = self.exponents(stage)[k]
            exponent = uncorrected + correction
            amount = answer.amounts[answer.gases]
            amount.gas, amount.value = quantity.gas, power(exponent)
            amount.low = 0 if answer.stale or uncorrected < quantity.least else power(exponent - spread)
            amount.high = ENDLESS if answer.stale or uncorrected > quantity.most else power(exponent + spread)
            answer.gases += 1
