"""Learnt linear scores, summed as columns arrive. Training proves that no sum leaves 30 bits."""

from array import array
from struct import unpack_from

from enose import layout
from enose.image import Image
from enose.integer import LARGEST, saturate
from enose.native import loops


class _Stage(layout.Projection):
    def __init__(self, data: bytes, at: int) -> None:
        super().__init__(data, at)
        self.biases = array("i", unpack_from("<%di" % self.sums, data, at + layout.projections_biases_at()))
        self.totals = array("i", self.biases)
        self.shifts = memoryview(data)[at + layout.projections_shifts_at(self.sums) :]
        self.weights = memoryview(data)[at + layout.projections_weights_at(self.sums, self.columns) :]
        self.end = at + layout.projections_end(self.sums, self.columns, self.weight_bytes)


class Projections:
    """Does nothing for a model that has none."""

    def __init__(self, image: Image, window: int, stages: int, classes: int) -> None:
        self._classes, self._stages = classes, []
        at = image.find(window, layout.PROJECTIONS)
        for _ in range(stages if at else 0):
            self._stages.append(_Stage(image.data, at))
            at = self._stages[-1].end

    def start(self) -> None:
        for stage in self._stages:
            loops.copy(stage.totals, stage.sums, stage.biases)

    def add(self, first: int, values: array) -> None:
        """Add the columns from number `first` on to every stage that reads them."""
        for stage in self._stages:
            end, width = min(first + len(values), stage.columns), stage.weight_bytes
            loops.add_products(
                stage.totals, stage.sums, values, first, end, stage.weights, width, stage.shifts
            )

    def finish(self, index: int, x: array, slot: int) -> None:
        """A class scores as its best prototype. Its feature, from `x[slot]` on, is that less its best rival's."""
        if not self._stages:
            return
        stage, classes = self._stages[index], self._classes
        totals = stage.totals
        first = second = -LARGEST
        for k in range(classes):
            score = -LARGEST
            for p in range(stage.prototypes):
                score = max(score, totals[k * stage.prototypes + p])
            totals[k] = score  # that place has been read already
            if score > first:
                first, second = score, first
            elif score > second:
                second = score
        for k in range(classes):
            rival = second if totals[k] == first else first
            x[slot + k] = saturate(totals[k] - rival >> stage.margin_shift)
