"""An xlsx workbook's sheets of data, as tab-separated lines."""

import warnings
import zipfile
from pathlib import Path

from enose.base.errors import EnoseError
from enose.recordings.cells import is_value
from enose.recordings.layout import tabbed

MAX_WORKBOOK_BYTES = 100_000_000


def read_workbook(path: Path) -> tuple[dict[str, list[str]], list[str]]:
    """The lines of each sheet that holds data, by its title; and the titles of the others that are not empty."""
    import openpyxl  # A fifth of a second that readers of text need not wait.

    with zipfile.ZipFile(path) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_WORKBOOK_BYTES:
            raise EnoseError(
                f"{path}: over the limit of {MAX_WORKBOOK_BYTES // 10**6} MB for an unpacked workbook. "
                "Save it as CSV."
            )
    try:
        with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(file, read_only=True, data_only=True)
            sheets = {}
            for sheet in book.worksheets:
                sheet.reset_dimensions()  # Some programs write wrong ones, which would cut rows off.
                sheets[sheet.title] = list(sheet.values)
    except (KeyError, ValueError, SyntaxError, TypeError):
        raise EnoseError(f"{path}: not a sound xlsx workbook. Save it again, or as CSV.") from None
    counts = {title: _values_in_rows(rows) for title, rows in sheets.items()}
    longest = max(sheets, key=lambda title: (sum(counts[title]), len(sheets[title])))
    # Notes and summaries are far shorter than the runs, and have other columns.
    width = max(counts[longest], default=0)
    shortest = max(2, len(counts[longest]) // 5)
    data = {
        title: _lines(rows)
        for title, rows in sheets.items()
        if title == longest or counts[title].count(width) > 2 or sum(n > 1 for n in counts[title]) > shortest
    }
    return data, [title for title, rows in sheets.items() if title not in data and any(map(any, rows))]


def _values_in_rows(rows: list[tuple[object, ...]]) -> list[int]:
    return [sum(is_value(str(cell)) for cell in row) for row in rows[:200]]


def _lines(rows: list[tuple[object, ...]]) -> list[str]:
    width = max(map(len, rows), default=0)
    return [tabbed([*row, *[None] * (width - len(row))]) for row in rows]
