"""ADC codes as the 16-bit signal that the model was trained on."""

from array import array

from enose.binding import Wiring
from enose.native import loops


def convert(frame: array, wiring: Wiring, codes: array) -> None:
    """Fill `frame` with each channel's signal."""
    for c in range(len(frame)):
        frame[c] = codes[wiring.wires[c].input]
    to_signal = loops.codes_to_ohms if wiring.ohms else loops.scale_codes
    to_signal(frame, len(frame), wiring.tops, wiring.gains)
