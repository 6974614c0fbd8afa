"""A file's lines sorted into header, rows and remarks, with the rows parsed by pandas into columns."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from itertools import chain, islice, repeat
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from enose.base.errors import EnoseError
from enose.recordings import cells
from enose.recordings.files import Page
from enose.recordings.forms import plain_rows
from enose.recordings.layout import (
    IF_TRANSPOSED,
    MAX_LINE_CHARACTERS,
    Header,
    Layout,
    excerpt,
    find_header,
    find_layout,
    is_blank,
    is_comment,
    lines_with,
    split,
)
from enose.recordings.names import fold, key, split_unit
from enose.recordings.options import ReadOptions
from enose.recordings.recording import FORMAT_KEY, FORMAT_VERSION
from enose.recordings.sheet import ARRIVALS, Sheet, tidy
from enose.recordings.totals import drop_totals

# Bounds what pandas holds at once, and how many cells one odd cell sends down the slow path.
_CHUNK_CELLS = 500_000
# Up to here, pandas takes longer to start than NumPy takes to finish.
_FEW_ROWS = 5000
_WORDS_TRIED = 40
_NO_READING = 1e30


def read_sheet(page: Page, options: ReadOptions) -> Sheet:
    """Parse the page, whose lines are edited in place."""
    path, lines = page.source.name, page.lines
    try:
        arrivals, options = plain_rows(lines, path, options)
    except csv.Error:
        raise EnoseError(f"{path}: a quoted cell is far too long. Check its quotes.") from None
    if max(map(len, lines), default=0) > MAX_LINE_CHARACTERS:
        raise EnoseError(
            f"{path}: a line is over the limit of {MAX_LINE_CHARACTERS:,} characters. {IF_TRANSPOSED}"
        )
    layout = find_layout(lines, path, options.separator)
    header = find_header(lines, layout, path, strict=not options.columns)
    names = list(options.columns or header.names or [""] * layout.width)
    if header.names and len(header.names) == len(names) > layout.width:
        layout = layout.widened(len(names))
    if len(names) != layout.width and (len(names) > layout.width or len(names) <= layout.valued[-1]):
        raise EnoseError(
            f"{path}: the rows have {layout.width} columns, but there are {len(names)} names "
            f"({', '.join(names)}). Give --columns one name for each, and '-' for a column to leave out."
        )
    names = [tidy(name) for name in names] + [""] * (layout.width - len(names))
    typed = [_usual_unit(layout, column) for column in range(layout.width)]
    units = [
        fold(beside or below) or split_unit(name)[1]
        for beside, below, name in zip(typed, chain(header.units, repeat("")), names, strict=False)
    ]
    sheet = Sheet(
        path, lines, layout, names, units, _metadata(path, lines[: header.preamble]), notes=[*page.notes]
    )
    sheet.above = [i for i in range(header.preamble) if not is_blank(lines[i])]
    _sort_lines(sheet, header)
    sheet.decimal = options.decimal or _decimal_mark(sheet)
    _parse(sheet, typed)
    _sort_rows(sheet, header)
    drop_totals(sheet, options.skip_bad_rows)
    if arrivals:
        sheet.append(ARRIVALS, "", np.array(arrivals, object)[sheet.rows])
    return sheet


def _usual_unit(layout: Layout, column: int) -> str:
    if layout.sample[-1][column][-1:].isdigit():
        return ""
    return Counter(cells.unit_of(row[column]) for row in layout.sample).most_common(1)[0][0]


def _metadata(path: str, preamble: list[str]) -> dict[str, str]:
    meta = {}
    for line in preamble:
        if match := re.fullmatch(r'[#/\s"]*([^\W\d][\w ()]{0,40}?)"?\s*[:=,;\t]\s*(.*)', line.strip()):
            # Only a spreadsheet pads a line with separators; in a comment they belong to the value.
            value = match[2] if line.startswith("# ") else match[2].strip(',;\t" ')
            meta[fold(match[1]).replace(" ", "_")] = tidy(value)
    if FORMAT_KEY in meta:
        version, padding = re.findall(r"(?s)(\d*)(.*)", meta[FORMAT_KEY])[0]
        if padding:  # One of ours, saved again by a spreadsheet.
            meta = {name: value.rstrip(padding + '"') for name, value in meta.items()}
        if not version or int(version) > FORMAT_VERSION:
            raise EnoseError(
                f"{path}: recording format {meta[FORMAT_KEY]!r} is newer than this enose. Upgrade enose."
            )
    return meta


def _sort_lines(sheet: Sheet, header: Header) -> None:
    """Lines with a cell for each column go to pandas; the few others are looked at one by one."""
    lines, layout, separator = sheet.lines, sheet.layout, sheet.layout.separator
    body = lines[header.body :]
    if separator == " ":
        widths = np.fromiter(map(len, map(str.split, body)), np.intp)
    else:
        widths = np.fromiter(map(str.count, body, repeat(separator)), np.intp) + 1
    for i in lines_with('"#\0', body):
        sheet.quoted |= '"' in body[i]
        widths[i] = 0 if body[i][0] == "#" or "\0" in body[i] else len(split(body[i], separator))
    fits = (widths > layout.valued[-1]) & (widths <= layout.width)
    for i in (np.flatnonzero(~fits) + header.body).tolist():
        if is_blank(lines[i]):
            continue
        row = split(lines[i], separator)
        # Spare separators at the end, or a first cell such as #N/A or #3, do not stop it being a row.
        whole = len(row) >= layout.width and not any(row[layout.width :]) and "\0" not in lines[i]
        if whole and not _is_remark(row, layout) and not lines[i].startswith("# "):
            fits[i - header.body] = True
            continue
        mostly_words = sum(map(cells.is_word, row)) >= max(1, sum(map(cells.is_value, row)))
        ruled = not any(map(str.isalnum, lines[i])) and "\0" not in lines[i]
        (sheet.remarks if is_comment(lines[i]) or mostly_words or ruled else sheet.ragged).append(i)
    sheet.rows = np.flatnonzero(fits) + header.body
    if not len(sheet.rows):
        raise EnoseError(f"{sheet.path}: holds no whole row below the header. Remove it, or record it again.")


def _decimal_mark(sheet: Sheet) -> str:
    layout = sheet.layout
    if layout.separator == "," and not sheet.quoted:
        return "."
    with_commas = islice((line for line in sheet.rows if "," in sheet.lines[line]), 40)
    rows = layout.sample + [sheet.cells(line) for line in with_commas]
    columns = ([row[column] for row in rows] for column in layout.valued)
    names = [sheet.names[column] for column in layout.valued]
    may_part = not sheet.quoted and (not any(names) or "," in "".join(names))
    return cells.decimal_mark(columns, layout.separator, sheet.path, may_part)


def _parse(sheet: Sheet, units: list[str]) -> None:
    layout, decimal = sheet.layout, sheet.decimal
    columns = range(layout.width)
    numeric = {column for column in columns if any(cells.is_figures(row[column]) for row in layout.sample)}
    parsed = [np.empty(len(sheet.rows), float if column in numeric else object) for column in columns]
    words: list[dict[str, None]] = [{} for _ in columns]
    step = max(1, _CHUNK_CELLS // layout.width)
    for start in range(0, len(sheet.rows), step):
        chunk = slice(start, start + step)
        for column, read in enumerate(_read_csv(sheet, sheet.rows[chunk], decimal, numeric)):
            if read.dtype.kind in "iuf":
                parsed[column][chunk] = read
                continue
            codes, distinct = pd.factorize(read)
            if column in numeric:
                tidied = np.array(cells.to_numbers(list(map(str, distinct)), decimal, units[column]))
            else:
                tidied = np.array([tidy(cell) for cell in distinct], object)
                words[column] |= dict.fromkeys(tidied[:_WORDS_TRIED])
            parsed[column][chunk] = tidied[codes]
    for column, values in enumerate(parsed):
        if column in numeric:
            if not -_NO_READING < values.min() <= values.max() < _NO_READING:
                values[np.abs(values) >= _NO_READING] = np.nan
            sheet.numbers[column] = values
        elif _holds_a_few_numbers(words[column]):
            sheet.numbers[column] = np.array(cells.to_numbers(values.tolist(), decimal, ""))
        else:
            sheet.words[column] = values


def _holds_a_few_numbers(distinct: Iterable[str]) -> bool:
    """A sensor that is read now and then must be refused for its holes, and not pass for text."""
    filled = list(islice((cell for cell in distinct if not cells.is_missing(cell)), 20))
    return 2 * sum(map(cells.is_figures, filled)) > len(filled)


def _read_csv(sheet: Sheet, rows: NDArray[np.intp], decimal: str, numeric: set[int]) -> list[NDArray[Any]]:
    layout = sheet.layout
    unbroken = rows[-1] - rows[0] == len(rows) - 1
    lines = sheet.lines[rows[0] : rows[-1] + 1] if unbroken else [sheet.lines[line] for line in rows.tolist()]
    if len(numeric) == layout.width and len(rows) < _FEW_ROWS and decimal == ".":
        with suppress(ValueError):
            block = np.loadtxt(lines, delimiter=layout.separator.strip(" ") or None, comments=None, ndmin=2)
            if block.shape == (len(rows), layout.width):
                return list(block.T)
    # A first line of the full width lets pandas take rows that are shorter, or have spare separators.
    names = layout.separator.join(map(str, range(layout.width)))
    try:
        frame = pd.read_csv(
            io.BytesIO("".join([names, "\n", *lines]).encode()),
            sep=r"\s+" if layout.separator == " " else layout.separator,
            usecols=range(layout.width),
            index_col=False,
            dtype={str(column): object for column in range(layout.width) if column not in numeric} or None,
            decimal=decimal,
            na_filter=False,
            skipinitialspace=True,
            skip_blank_lines=False,
            low_memory=False,
        )
        if len(frame) == len(rows):
            return [series.to_numpy() for _, series in frame.items()]
    except pd.errors.ParserError:
        pass
    line = next((line for line in rows if sheet.lines[line].count('"') % 2), rows[0])
    raise EnoseError(f"{sheet.path}, line {line + 1}: a quote is not closed. Remove or close it.")


def _is_remark(row: list[str], layout: Layout) -> bool:
    valued = [row[column] for column in layout.valued]
    values = sum(map(cells.is_value, valued))
    if not values and not any(valued):
        return any(row)
    return any(map(cells.is_word, valued)) and values <= (len(valued) > 2)


def _sort_rows(sheet: Sheet, header: Header) -> None:
    """Take out what only looked like a row: bare separators, remarks, a repeated header."""
    unread = np.zeros(len(sheet.rows), bool)
    for column in sheet.layout.valued:
        if column in sheet.numbers:
            unread |= np.isnan(sheet.numbers[column])
    keep = np.ones(len(sheet.rows), bool)
    names = [key(name) for name in header.names or ()]
    for row in np.flatnonzero(unread).tolist():
        line = int(sheet.rows[row])
        found = sheet.cells(line)
        keys = [key(cell) for cell in found]
        if is_blank(sheet.lines[line]):
            keep[row] = False
        elif keys == names or _is_remark(found, sheet.layout):
            if keys != names and 2 * len(set(keys) & set(names) - {""}) > len(names) > 0:
                raise EnoseError(
                    f"{sheet.place(row)}: a second header, {excerpt(sheet.lines[line])}, differs from the "
                    "first. Split the file there."
                )
            keep[row] = False
            sheet.remarks.append(line)
    sheet.remarks.sort()
    if not keep.any():
        raise EnoseError(f"{sheet.place(0)}: no row holds numbers in every column. Check the file.")
    if not keep.all():
        sheet.keep(keep)
