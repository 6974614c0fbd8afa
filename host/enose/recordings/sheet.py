"""A file's rows as columns of numbers or words, and what became of its other lines."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from enose.base.arrays import Floats
from enose.recordings.layout import Layout, split
from enose.recordings.names import split_unit
from enose.recordings.recording import FORMAT_KEY, Texts

# The names of added columns: for when a terminal received each line, and for a clock that came in parts.
ARRIVALS, JOINED_CLOCK = "the terminal's stamps", "the parts of the clock"


@dataclass(eq=False)
class Sheet:
    """Lines and columns count from 0 here, and from 1 in messages."""

    path: str  # With `#` and the title, for one of a workbook's sheets.
    lines: list[str]
    layout: Layout
    names: list[str]  # "" where a column has none.
    units: list[str]
    meta: dict[str, str]
    rows: NDArray[np.intp] = field(default_factory=lambda: np.empty(0, np.intp))  # The line of each row.
    numbers: dict[int, Floats] = field(default_factory=dict)  # NaN where a cell is not a number.
    words: dict[int, Texts] = field(default_factory=dict)  # The other columns.
    above: list[int] = field(default_factory=list)  # Lines passed over above the rows,
    remarks: list[int] = field(default_factory=list)  # and among them.
    ragged: list[int] = field(default_factory=list)  # Rows with too few or too many cells.
    skipped: list[int] = field(default_factory=list)  # Bad rows, left out as the user asked.
    cut_off: int | None = None
    quoted: bool = False  # Whether any row holds a quote.
    decimal: str = "."
    notes: list[str] = field(default_factory=list)

    @property
    def ours(self) -> bool:
        """Whether enose wrote the file, so that nothing in it needs guessing."""
        return FORMAT_KEY in self.meta

    @property
    def headed(self) -> bool:
        """Whether any of the file's own columns has a name."""
        return any(self.names[: self.layout.width])

    def cells(self, line: int) -> list[str]:
        row = split(self.lines[line], self.layout.separator)
        return row + [""] * (len(self.names) - len(row))

    def column(self, column: int) -> Floats | Texts:
        return self.words[column] if column in self.words else self.numbers[column]

    def holds_stamps(self, column: int | None) -> bool:
        """Whether a column is written as clock times or dates."""
        return column in self.words and (
            column in self.layout.valued or self.names[column] in (ARRIVALS, JOINED_CLOCK)
        )

    def text(self, column: int) -> Texts:
        """A column as it was typed, so that the label `007` is not 7."""
        if column in self.words:
            return self.words[column]
        separator, lines = self.layout.separator, (self.lines[line] for line in self.rows.tolist())
        rows = (split(line, separator, column + 1) for line in lines)
        return np.array([tidy(row[column]) if column < len(row) else "" for row in rows], object)

    def title(self, column: int) -> str:
        return self.names[column] or f"column {column + 1}"

    def place(self, row: int) -> str:
        return f"{self.path}, line {self.rows[row] + 1}"

    def places(self) -> NDArray[np.intp]:
        """Each row's number, counting the rows that were skipped since the first."""
        places = np.arange(len(self.rows)) + np.searchsorted(self.skipped, self.rows)
        return np.asarray(places - places[0])

    def keep(self, rows: NDArray[np.bool_] | NDArray[np.intp] | slice) -> None:
        self.rows = self.rows[rows]
        self.numbers = {column: values[rows] for column, values in self.numbers.items()}
        self.words = {column: values[rows] for column, values in self.words.items()}

    def part(self, rows: NDArray[np.intp], path: str) -> "Sheet":
        """Some rows as a sheet of their own, with the lines since the row before the first."""
        start = self.rows[rows[0] - 1] if rows[0] else -1
        end = self.rows[rows[-1]] if rows[-1] + 1 < len(self.rows) else len(self.lines)
        part = replace(
            self, path=path, names=list(self.names), units=list(self.units), notes=list(self.notes)
        )
        part.above, part.remarks, part.skipped = (
            [line for line in lines if start < line <= end]
            for lines in (self.above, self.remarks, self.skipped)
        )
        part.keep(rows)
        return part

    def remove(self, column: int) -> None:
        """Empty a column, so that the others keep their numbers."""
        self.names[column] = ""
        self.numbers.pop(column, None)
        self.words[column] = np.full(len(self.rows), "", object)

    def append(self, name: str, unit: str, values: NDArray[Any]) -> None:
        (self.words if values.dtype == object else self.numbers)[len(self.names)] = values
        self.names.append(name)
        self.units.append(unit or split_unit(name)[1])


def numbered(columns: Iterable[int]) -> str:
    """Columns as --channels takes them."""
    return ",".join(str(column + 1) for column in columns)


def tidy(cell: str) -> str:
    return unicodedata.normalize("NFC", cell.replace("\u00a0", " ").strip(" \t\u200b\ufeff"))
