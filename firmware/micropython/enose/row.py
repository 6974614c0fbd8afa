"""The window of a table: each row holds all the columns, ready-made."""

from array import array

from enose import layout
from enose.heads import Heads
from enose.image import Image
from enose.integer import saturate, zeros


class Row:
    def __init__(self, image: Image, heads: Heads) -> None:
        self._heads = heads
        self._columns = zeros(layout.RowSettings(image.data, image.find(layout.ROW, layout.ROW)).columns)

    def step(self, values: array) -> None:
        """Open, and hand the heads all the columns of their one stage."""
        columns = self._columns
        for k in range(len(columns)):
            columns[k] = saturate(values[k])
        self._heads.start()
        self._heads.take(columns)
