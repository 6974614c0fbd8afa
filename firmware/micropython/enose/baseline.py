"""Two moving averages a channel. The baseline is the slow one, as of the channel's last calm row."""

from array import array

from enose.integer import clear, zeros
from enose.layout import Channel, ExposureSettings
from enose.native import loops

_AVERAGE_BITS = 12


class Baselines:
    """`level` is each channel's baseline, frozen during a window. `air` is that before the gas that is clearing."""

    def __init__(self, channels: list[Channel]) -> None:
        self.channels = channels
        self.fast, self.slow, self.level, self.air = (zeros(len(channels)) for _ in range(4))

    def reset(self) -> None:
        clear(self.fast)
        clear(self.slow)
        clear(self.level)
        clear(self.air)

    def average(self, frame: array, settings: ExposureSettings, rows: int) -> None:
        """`rows` counts the healthy rows so far, this one included."""
        loops.approach(self.fast, len(frame), frame, _AVERAGE_BITS, _span(settings.fast_shift, rows))
        loops.approach(self.slow, len(frame), frame, _AVERAGE_BITS, _span(settings.slow_shift, rows))

    def follow(self, c: int) -> None:
        self.level[c] = self.slow[c] + (1 << _AVERAGE_BITS - 1) >> _AVERAGE_BITS

    def above(self, c: int, signal: int) -> int:
        """How far the fast average is above `signal`."""
        return (self.fast[c] >> _AVERAGE_BITS) - signal


def _span(shift: int, rows: int) -> int:
    """After n rows an average spans about n rows at most, so that it forgets the first one quickly."""
    while not rows >> shift:
        shift -= 1
    return shift
