"""From columns to scores: projections and then trees, a stage at a time. Only columns that are read are kept."""

from array import array
from struct import unpack_from

from enose import layout
from enose.image import Image
from enose.integer import clear, zeros
from enose.native import loops
from enose.projections import Projections
from enose.trees import Trees


class Scorer:
    """`x` is the trees' input. `rows` are where the stages end.

    The estimates of any amounts take the place of the last stage's projections, from `estimates_at` on.
    """

    def __init__(self, image: Image, window: int) -> None:
        data, section = image.data, image.find(window, layout.STAGES)
        shape = layout.Stages(data, section)
        self.stages, self.outputs, self.classes = shape.count, shape.outputs, shape.classes
        self.rows = [
            layout.Stage(data, section + layout.stages_stages_at(), k).rows for k in range(shape.count)
        ]
        kept_at = section + layout.stages_kept_at(shape.count)
        self._kept = array("i", unpack_from("<%dH" % shape.kept, data, kept_at))
        self._projections = Projections(image, window, shape.count, shape.classes)
        table_at = image.find(window, layout.TREES) + layout.trees_table_at()
        self._trees = Trees(memoryview(data)[table_at:], shape.count)
        amounts = image.find(window, layout.AMOUNTS)
        estimates = layout.Amounts(data, amounts).count if amounts else 0
        self.estimates_at = shape.kept + (shape.count - 1) * self.classes
        self.x = zeros(self.estimates_at + max(self.classes, estimates))
        self.start()

    def start(self) -> None:
        self.stage = self._column = self._slot = 0
        self._projections.start()

    def take(self, columns: array) -> None:
        first, end = self._column, self._column + len(columns)
        self._slot = loops.keep_columns(self.x, self._slot, len(self._kept), self._kept, columns, first, end)
        if self.stage < self.stages:
            self._projections.add(first, columns)
        self._column = end

    def stop(self) -> None:
        """No later stage is wanted. Columns are still kept."""
        self.stage = self.stages

    def finish_stage(self, scores: array) -> None:
        """Add this stage's trees to the earlier stages' `scores`, and move on to the next."""
        self._projections.finish(self.stage, self.x, len(self._kept) + self.stage * self.classes)
        if self.stage == 0:
            clear(scores)
        self._trees.add(self.stage, self.x, scores)
        self.stage += 1
