"""Where the rows are in a file: the separator, the header, and the first row."""

import csv
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import compress, islice

from enose.base.errors import EnoseError
from enose.recordings import cells
from enose.recordings.names import FIGARO_PARTS, REMARK_NAME, SENSOR_NAME, Role, is_unit, key, role_of
from enose.recordings.options import SEPARATORS

MAX_COLUMNS = 4096
MAX_LINE_CHARACTERS = 130_000
IF_TRANSPOSED = "If each row is one sensor, give --transpose."

_SAMPLE_LINES = 12
_BLOCK_LINES = 500
_FIGARO_PARTS = set(map(str, FIGARO_PARTS))
_DIGITS = re.compile(r"\d+")
# What a cell looks like when the line was split at the wrong character.
_UNSPLIT = re.compile(r"\d[,\t;|]|[,\t;|]\d|\d +[-\d]")


@dataclass(frozen=True)
class Layout:
    separator: str
    width: int
    sample: list[list[str]]  # The cells of some rows from all over the file.
    valued: list[int]  # The columns in which most of those hold a number or a time.

    def widened(self, width: int) -> "Layout":
        return replace(self, width=width, sample=[row + [""] * (width - len(row)) for row in self.sample])


@dataclass(frozen=True)
class Header:
    names: list[str] | None
    units: list[str]
    preamble: int  # Lines above the header.
    body: int  # Index of the first line below it.


def split(line: str, separator: str, wanted: int = -1) -> list[str]:
    """The line's cells. Those after the first `wanted` may be left joined."""
    if '"' in line:
        text = " ".join(line.split()) if separator == " " else line
        parts = next(csv.reader([text], delimiter=separator, skipinitialspace=True), [])
    else:
        parts = line.split(None if separator == " " else separator, wanted)
    return [part.strip() for part in parts]


def tabbed(row: Iterable[object]) -> str:
    """A line of tab-separated cells, with None as an empty one."""
    texts = ("" if cell is None else re.sub(r"[\t\r\n]", " ", str(cell)) for cell in row)
    return "\t".join('"' + text.replace('"', '""') + '"' if '"' in text else text for text in texts) + "\n"


def lines_with(characters: str, lines: list[str]) -> list[int]:
    """The numbers of the lines that hold any of these. They are rare, so whole blocks are searched first."""
    found: set[int] = set()
    for start in range(0, len(lines), _BLOCK_LINES):
        block = lines[start : start + _BLOCK_LINES]
        text = "".join(block)
        for character in characters:
            if character in text:
                found.update(number for number, line in enumerate(block, start) if character in line)
    return sorted(found)


def is_blank(line: str) -> bool:
    return not line.strip(' \t\n,;|"\0\x1a\u00a0')


def is_comment(line: str) -> bool:
    return line.lstrip().startswith(("#", "//")) and not re.match(r"#(N/A|[A-Z/0]+[!?])[,;\t]", line)


def sample_lines(lines: list[str]) -> list[str]:
    """A few lines from all over the file."""
    starts = sorted({len(lines) * part // _SAMPLE_LINES for part in range(_SAMPLE_LINES)})
    stretches = (range(start, end) for start, end in zip(starts, [*starts[1:], len(lines)], strict=True))
    sample: list[str] = []
    for stretch in stretches:
        filled = (lines[i] for i in reversed(stretch) if not is_blank(lines[i]) and not is_comment(lines[i]))
        # A logger may print lines of words between every two rows.
        sample += islice(filter(_DIGITS.search, islice(filled, 6)), 1)
    return sample or [line for line in lines[-1000:] if not is_blank(line) and not is_comment(line)][-1:]


def find_layout(lines: list[str], place: str, separator: str | None) -> Layout:
    """The width is that at which most numbers stand."""
    if not (sample := sample_lines(lines)):
        raise EnoseError(f"{place}: the file is empty, or holds no rows. Remove it, or record it again.")
    separator = separator or find_separator(sample)
    rows = [split(line, separator) for line in sample]
    if max(map(len, rows)) > MAX_COLUMNS:
        raise EnoseError(f"{place}: over the limit of {MAX_COLUMNS} columns. {IF_TRANSPOSED}")
    valued = [[cells.is_value(cell) for cell in row] for row in rows]
    votes: Counter[int] = Counter()
    for flags in valued:
        votes[len(flags)] += sum(flags)
    width, values = votes.most_common(1)[0]
    if not values or all("\0" in line for line in sample):
        utf16 = "If it is UTF-16 with no byte-order mark, give --encoding utf-16le. " * ("\0" in sample[0])
        raise EnoseError(
            f"{place}: holds no rows of numbers (a line reads {excerpt(sample[-1])}). "
            f"{utf16}If it is not data, move it out of the folder."
        )
    most = max(sum(flags) for flags in valued if len(flags) == width)
    kept = [i for i, flags in enumerate(valued) if len(flags) == width and 2 * sum(flags) > most]
    columns = [column for column in range(width) if 2 * sum(valued[i][column] for i in kept) >= len(kept)]
    return Layout(separator, width, [rows[i] for i in kept], columns)


def find_separator(sample: list[str]) -> str:
    """Of those found beside most of the numbers, the one that leaves the most digits in readable cells."""
    digits = [len(_DIGITS.findall(line)) for line in sample]
    beside = {mark: sum(compress(digits, (mark in line for line in sample))) for mark in SEPARATORS}
    present = [separator for separator in SEPARATORS if 2 * beside[separator] > sum(digits)]
    if "\t" in present and " " in present:
        present.remove(" ")
    if len(present) < 2:
        return present[0] if present else ","
    return max(present, key=lambda separator: _merit(sample, separator))


def _merit(lines: list[str], separator: str) -> int:
    merit = 0
    for line in lines:
        row = split(line, separator)
        values = [cell for cell in row if cells.is_value(cell)]
        if len(values) == 1 and values[0].count(",") > 1:  # 512,488,730 is three readings.
            return -MAX_LINE_CHARACTERS * len(lines)
        merit += sum(map(str.isdigit, "".join(values)))
        merit -= 5 * sum(bool(_UNSPLIT.search(cell)) for cell in row if not cells.is_value(cell))
    return merit


def excerpt(text: str) -> str:
    text = text.strip()
    return repr(text if len(text) <= 60 else f"{text[:28]}...{text[-28:]}")


def find_header(lines: list[str], layout: Layout, place: str, strict: bool) -> Header:
    """The nearest line above the rows that names their columns. If `strict`, refuse one that does not fit."""
    rows = (i for i, line in enumerate(lines) if not is_comment(line) and _is_row(line, layout))
    first, second = [*islice(rows, 2), None, None][:2]
    if first is None:
        raise EnoseError(f"{place}: no two lines have numbers in the same columns. Check the separators.")
    units = [""] * layout.width
    body, nearest = None, True
    for i in range(first - 1, -1, -1):
        if is_blank(lines[i]):
            continue
        names = _names(lines[i], layout)
        if names and body is None and i and all(is_unit(name) for name in names if name):
            units, body = [name.strip("()[]-") for name in names], i + 1
        elif names and _is_header(names, layout):
            return Header(names, units, i, body or i + 1)
        elif nearest and not names and strict:
            _refuse_misfit(lines[i], layout, f"{place}, line {i + 1}")
        nearest = False
    names = split(lines[first], layout.separator)
    if second is not None and len(names) == layout.width:
        numbers = [name for name in names if cells.is_value(name)]
        below = split(lines[second], layout.separator)
        counting = [str(number) for number in range(len(numbers) + 1)]
        if len(numbers) > 2 and numbers in (counting[:-1], counting[1:]):
            # Columns without names are numbered, by pandas and by people.
            return Header(["" if name in numbers else name for name in names], units, first, first + 1)
        figaro = len(set(numbers) & _FIGARO_PARTS) == len(numbers) > 1 and not set(below) & _FIGARO_PARTS
        if figaro or any(_heads(name) and name != cell for name, cell in zip(names, below, strict=False)):
            return Header(names, units, first, first + 1)
    return Header(None, units, first, first)


def _is_row(line: str, layout: Layout) -> bool:
    row = split(line, layout.separator)
    if not layout.valued[-1] < len(row) <= layout.width:
        return False
    return 2 * sum(cells.is_value(row[column]) for column in layout.valued) > len(layout.valued)


def _names(line: str, layout: Layout) -> list[str] | None:
    """The line's cells, if there is one for each column."""
    line = re.sub(r"^(#+|//|;(?=[^;]*$)(?=.*,)) *(?=[^\s,;])", "", line)
    ways = [split(line, layout.separator)]
    if layout.separator == " ":
        ways += [re.split(r"\s+(?![\s(\[])", line.strip()), re.split(r"\s{2,}|\t", line.strip())]
    ways += [split(line, separator) for separator in ",\t;" if separator in line]
    for names in ways:
        spare = names[layout.width :]
        if spare and all(REMARK_NAME.fullmatch(key(name)) for name in spare):
            return names  # LabVIEW ends a row before its last column, unless there is a comment.
        unnamed = range(len(names), layout.width)
        filled = (row[i] not in ("", ";") for row in layout.sample for i in unnamed)  # Some rows end in `,;`.
        if not any(spare) and not any(filled):
            return names[: layout.width] + [""] * len(unnamed)
        if len(unnamed) == 1 and _has_keyword(layout):
            return ["", *names]
    return None


def _has_keyword(layout: Layout) -> bool:
    """Whether a logger starts each row with the same word, which its header does not name."""
    return layout.valued[0] == 1 and len({row[0] for row in layout.sample}) == 1


def _heads(name: str) -> bool:
    """Whether this name makes a header of its line, even among numbers: `time,2600,2602`."""
    return key(name) == "t" or (cells.is_word(name) and role_of(name, "", False) in (Role.TIME, Role.LABEL))


def _is_header(names: list[str], layout: Layout) -> bool:
    above = [names[column] for column in layout.valued]
    filled = sum(not cells.is_missing(name) for name in above) + (not names[0])
    if 3 * filled <= 2 * len(above) or names[0].endswith(":"):
        return False
    if layout.separator == " " and _is_sentence(names):
        return False
    return sum(map(cells.is_word, above)) > sum(map(cells.is_value, above)) or (
        _heads(names[0]) and all(map(str.isalnum, names[1:]))
    )


def _is_sentence(words: list[str]) -> bool:
    """A banner can have as many words as there are columns."""
    plain = re.fullmatch(r"[A-Z][a-z]+( [a-z]+)+", " ".join(words)) is not None
    known = any(role_of(word, "", False) in (Role.TIME, Role.ENVIRONMENT, Role.LABEL) for word in words)
    return words[-1].endswith((".", "!")) or (plain and not known)


def _refuse_misfit(line: str, layout: Layout, place: str) -> None:
    separator = "," if layout.separator not in line else layout.separator
    names = [name for name in split(line, separator) if name]
    if is_comment(line) or not all(map(cells.is_word, names)) or not 1 < layout.width <= 2 * len(names):
        return
    sensors = all(SENSOR_NAME.fullmatch(key(name)) and " " not in name for name in names)
    if sensors or (len(names) > 1 and _heads(names[0])) or (len(names) > 2 and layout.separator != " "):
        raise EnoseError(
            f"{place}: the header has {len(names)} names, but the rows have {layout.width} columns. "
            "Correct it, or name every column with --columns. (Decimal commas need another separator.)"
        )
