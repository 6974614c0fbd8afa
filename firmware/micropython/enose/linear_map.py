"""A few weighted sums of the columns that a window has kept."""

from array import array
from struct import unpack_from

from enose import layout
from enose.image import Image
from enose.integer import zeros
from enose.native import loops

_WEIGHT_BYTES = 2


class LinearMap(layout.Map):
    """A window's maps lie one after another: the next starts at `end`."""

    def __init__(self, image: Image, at: int) -> None:
        super().__init__(image.data, at)
        self._slots = array("i", unpack_from("<%dH" % self.inputs, image.data, at + layout.maps_slots_at()))
        self._biases = image.int32s(at + layout.maps_biases_at(self.inputs), self.outputs)
        self._weights = memoryview(image.data)[at + layout.maps_weights_at(self.inputs, self.outputs) :]
        self._shifts, self._values = bytes([self.product_shift] * self.inputs), zeros(self.inputs)
        self.end = at + layout.maps_end(self.inputs, self.outputs)

    def apply(self, columns: array, sums: array) -> None:
        """Leave the outputs in `sums`. Both are of the kind that the loops take."""
        values, inputs, outputs = self._values, self.inputs, self.outputs
        loops.gather(values, inputs, columns, self._slots)
        if self.knee:
            loops.take_logarithms(values, inputs, self.knee)
        loops.copy(sums, outputs, self._biases)
        loops.add_products(sums, outputs, values, 0, inputs, self._weights, _WEIGHT_BYTES, self._shifts)
        loops.shift_down(sums, outputs, self.shift)
