"""Files that have rows of numbers, but may not be a sample a row and a sensor a column."""

import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from enose.base.errors import EnoseError
from enose.recordings.cells import is_value
from enose.recordings.columns import Columns
from enose.recordings.heater import usual_change
from enose.recordings.layout import IF_TRANSPOSED, excerpt, is_comment
from enose.recordings.options import ReadOptions
from enose.recordings.sheet import Sheet, numbered
from enose.recordings.time_column import WIDEST_UNTIMED

MAX_CHANNELS = 255
_FEW_ROWS, _ROWS_TRIED = 10, 200
_THOUSANDS = re.compile(r" ?-?[1-9]\d?")


class TableError(EnoseError):
    """The file is a table of features, not a recording."""


def refuse_other_shapes(sheet: Sheet, columns: Columns, options: ReadOptions) -> None:
    if sheet.ours or columns.step is not None:
        return
    if not options.separator and not sheet.headed:
        _refuse_split_numbers(sheet, columns)
    if not (options.channels or options.transpose or options.time_column):
        _refuse_transposed(sheet, columns)
    if columns.time is not None:
        return
    if _is_prose(sheet, columns):
        raise EnoseError(
            f"{sheet.path}: holds text, or a single row, and no recording (a line reads "
            f"{excerpt(sheet.lines[sheet.rows[0]])}). If it is not data, move it out of the folder."
        )
    if not (columns.named or options.channels) and len(sheet.rows) > _FEW_ROWS:
        _refuse_turns(sheet, columns)
    width = len(columns.sensors)
    if width > MAX_CHANNELS or (width > WIDEST_UNTIMED and not options.rate_hz):
        too_many = f", over the limit of {MAX_CHANNELS} channels" if width > MAX_CHANNELS else ""
        as_samples = "" if too_many else "; if one sample, give --rate"
        raise TableError(
            f"{sheet.path}: has no time column and {width} others{too_many}. "
            f"If each row is one example, add --table{as_samples}."
        )


def _refuse_split_numbers(sheet: Sheet, columns: Columns) -> None:
    """Digits after a decimal or thousands comma keep their length, and may start with a zero."""
    if sheet.layout.separator != "," or sheet.quoted or len(sheet.rows) < _FEW_ROWS // 2:
        return
    tried = sheet.rows[:: len(sheet.rows) // (3 * _FEW_ROWS) + 1].tolist()
    rows = [sheet.lines[line].strip().split(",")[: sheet.layout.width] for line in tried]
    text = "".join(",".join(row) + "\n" for row in rows)
    two_columns = sheet.layout.width == len(columns.sensors) == 2
    one_digit = two_columns and re.fullmatch(r"(\d,\d+\n)+|(\d+,\d\n)+", text) and len(set(text)) > 5
    pairs = list(pairwise(zip(*rows, strict=False)))
    if one_digit or any(_is_padded(*pair) for pair in pairs) or _has_thousands(pairs):
        thousands = " for decimals or --separator tab --decimal . for thousands" * (len(rows[0][-1]) == 3)
        as_one = (
            f"--separator tab --decimal ,{thousands}" if two_columns else "save the file with semicolons."
        )
        raise EnoseError(
            f"{sheet.place(0)}: the commas in {excerpt(sheet.lines[sheet.rows[0]])} could part readings, or be "
            f"within numbers. If they all part readings, give --separator , and if not, {as_one}"
        )


def _is_padded(before: Sequence[str], after: Sequence[str]) -> bool:
    padded = set(map(len, after)) in ({2}, {3}) and all(map(str.isdecimal, after)) and min(after)[0] == "0"
    return padded and not any(re.search(r"^0\d|\.", cell) for cell in before)


def _has_thousands(pairs: Sequence[tuple[Sequence[str], Sequence[str]]]) -> bool:
    """Thousands change only as the three digits after them run over. So does a dead sensor, at some tens of codes."""
    groups = [pair for pair in pairs if set(map(len, pair[1])) == {3} and "".join(pair[1]).isdecimal()]
    led = [pair for pair in groups if all(map(_THOUSANDS.fullmatch, pair[0]))]
    for pair in led:
        numbers = np.array(pair, float)
        high, low = np.diff(numbers)
        runs_over = low.any() and (np.abs(1000 * high + low) <= np.abs(low)).all()
        if runs_over and (len(led) == len(groups) or np.abs(numbers[0]).max() < 10):
            return True
    return False


def _refuse_turns(sheet: Sheet, columns: Columns) -> None:
    """Sensors that print a line each, with nothing to say which is which."""
    values = sheet.numbers[columns.sensors[0]][:_ROWS_TRIED]
    step = usual_change(values, 1)
    for turns in range(2, len(values) // _FEW_ROWS + 1):
        if 0 < 10 * usual_change(values, turns) < step and 10 * step > np.abs(values).mean():
            raise EnoseError(
                f"{sheet.path}: the readings repeat every {turns} lines, as if sensors took turns. Put each "
                f"sample on one line or, if each line is one, give --channels {numbered(columns.sensors)}."
            )


def _refuse_transposed(sheet: Sheet, columns: Columns) -> None:
    rows, width = len(sheet.rows), len(columns.sensors)
    if width <= rows or columns.label is not None or sheet.holds_stamps(columns.time):
        return
    shape = f"{sheet.path}: has {rows} rows of {len(sheet.numbers)} numbers"
    # A sensor's next sample is nearer to its last than another sensor's is.
    values = np.nan_to_num(np.column_stack([sheet.numbers[column] for column in columns.sensors]))
    along = np.abs(np.diff(values, axis=1)).mean()
    down = np.abs(np.diff(values, axis=0)).mean() if rows > 1 else np.inf
    smooth, bare = 2 * along < down, not columns.named and width > _FEW_ROWS
    if 0 in sheet.words and ((smooth and rows > 1) or all(map(is_value, columns.names))):
        raise EnoseError(f"{shape}, with a name before each row. {IF_TRANSPOSED}")
    if smooth and (bare or (columns.time is None and 1 < rows < width / 5)):
        raise EnoseError(f"{shape}, which change smoothly along each row. {IF_TRANSPOSED}")
    if bare and (2 * down >= along or width > 5 * rows):
        as_samples = f"; if one sample, give --channels {numbered(columns.sensors)}" * (
            width <= WIDEST_UNTIMED
        )
        raise EnoseError(
            f"{shape}, and no names. {IF_TRANSPOSED} If each is one example, add --table{as_samples}."
        )


def _is_prose(sheet: Sheet, columns: Columns) -> bool:
    if len(sheet.rows) >= _FEW_ROWS or len(columns.sensors) > _FEW_ROWS:
        return False
    lines = (sheet.lines[line] for line in (*sheet.above, *sheet.rows, *sheet.remarks, *sheet.ragged))
    words = sum(len(re.findall(r"[^\W\d_]{2,}", line)) for line in lines if not is_comment(line))
    return len(sheet.rows) == 1 or words > 2 * len(sheet.rows) * len(columns.sensors)
