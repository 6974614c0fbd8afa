"""Whether a response is like its likeliest class's, by a squared Mahalanobis distance, times 256."""

from array import array
from struct import unpack_from

from enose import layout
from enose.image import Image
from enose.integer import LARGEST, zeros
from enose.native import loops

_SHAPE_ONE = 4096


class _Stage(layout.Unknown):
    def __init__(self, data: bytes, at: int, classes: int) -> None:
        super().__init__(data, at)
        self.slots = array("i", unpack_from("<%dH" % self.probes, data, at + layout.unknown_slots_at()))
        self.means_at = at + layout.unknown_means_at(self.probes)
        self.whitening_at = at + layout.unknown_whitening_at(self.probes, classes, self.strengths)
        strengths_at = at + layout.unknown_strengths_at(self.probes, classes)
        self.limits = [layout.Strength(data, strengths_at, k) for k in range(self.strengths)]
        self.end = at + layout.unknown_end(
            self.probes, classes, self.strengths, self.probes * (self.probes + 1) // 2
        )


class Unknown:
    def __init__(self, image: Image, window: int, stages: int, classes: int) -> None:
        self._image, self._stages = image, []
        at = image.find(window, layout.UNKNOWN)
        for _ in range(stages):
            self._stages.append(_Stage(image.data, at, classes))
            at = self._stages[-1].end
        self._offsets = zeros(max(stage.probes for stage in self._stages))
        self.strange = False  # the last response was far from its likeliest class

    def is_near(self, index: int, x: array, best: int, lenient: bool) -> bool:
        """`x` is the trees' input."""
        image, stage, offsets = self._image, self._stages[index], self._offsets
        strength = self._find_offsets(stage, x, best)
        distance = LARGEST
        if not stage.limits or stage.limits[best].least <= strength <= stage.limits[best].most:
            length = loops.whitened_length(offsets, stage.probes, image.data, stage.whitening_at, stage.shift)
            distance = length >> 2 if lenient else length
        # A known gas is now and then just over the limit, but hardly ever by a quarter.
        self.strange = distance - stage.limit > stage.limit >> 2
        return distance <= stage.limit

    def _find_offsets(self, stage: _Stage, x: array, best: int) -> int:
        """The probed columns, scaled, less the class's mean. Returns their strength."""
        offsets, probes = self._offsets, stage.probes
        loops.gather(offsets, probes, x, stage.slots)
        strength = 1 + loops.sum_sizes(offsets, probes)
        size = strength if stage.by_shape else 8 * _SHAPE_ONE
        loops.take_offsets(
            offsets, probes, _SHAPE_ONE, size, self._image.data, stage.means_at + 2 * probes * best
        )
        return strength
