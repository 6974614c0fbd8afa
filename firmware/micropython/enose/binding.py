"""What the board contributes: which of its sensors are the model's channels, and what their codes mean."""

from array import array

from enose import layout
from enose.image import Image


class Wiring(layout.Binding):
    def __init__(self, image: Image) -> None:
        section = image.find(0, layout.BINDING)
        super().__init__(image.data, section)
        wires_at = section + layout.binding_wires_at()
        self.wires = [layout.Wire(image.data, wires_at, c) for c in range(self.channels)]
        self.tops = array("i", [wire.top for wire in self.wires])
        self.gains = array("i", [wire.gain for wire in self.wires])
