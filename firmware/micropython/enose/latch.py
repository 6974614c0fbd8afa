"""The alarm of a model with no readings: raised by any answer, and held until the signal has returned."""

from array import array

from enose.exposure import Exposure
from enose.window import READY


class Latch:
    def __init__(self, exposure: Exposure) -> None:
        self._exposure = exposure
        self._air = array("h", [0] * len(exposure.baselines.air))  # before the gas
        self._peak = 0  # furthest that the signal has been from it

    def set(self) -> None:
        self._peak = self._exposure.peak
        for c in range(len(self._air)):
            self._air[c] = self._exposure.baselines.air[c]

    def holds(self) -> bool:
        """For each healthy row while the alarm stands."""
        exposure, distance = self._exposure, 0
        for c in range(len(self._air)):
            moved = exposure.baselines.above(c, self._air[c])
            if moved * exposure.baselines.channels[c].direction >= 0:  # cleaner air is no gas
                distance += abs(moved)
        self._peak = max(self._peak, distance)
        returned = 4 * distance <= self._peak or distance < exposure.settings.least_move
        return exposure.state != READY or not returned
