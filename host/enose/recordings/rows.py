"""Rows that cannot be used: a cut-off last line, too few or too many cells, a cell that is no reading."""

import math
import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from enose.base.arrays import Floats
from enose.base.errors import EnoseError
from enose.recordings.cells import is_number, unit_of
from enose.recordings.layout import excerpt, split
from enose.recordings.options import ReadOptions
from enose.recordings.sheet import Sheet, numbered

# What loggers write for no reading, besides zero and negative whole numbers.
_HIGH_CODE = re.compile(r"[67]?999+(\.9+)?|9998|8888+|10{6,}|1e\+\d+|327\.?6\.?7|655\.?3\.?5")
_LOW_CODE = re.compile(r"-[9.]+|-327\.68|-273\.15")
# A feature that is scaled to such a range has a true zero, however far from the rest.
_SCALED_TO = (1, 100)


def drop_cut_off_line(sheet: Sheet) -> None:
    """A logger that is stopped leaves part of a row, perhaps part of a number."""
    last = int(sheet.rows[-1])
    if sheet.ragged and sheet.ragged[-1] > last:
        line = sheet.lines[sheet.ragged[-1]]
        if "\0" in line or len(split(line, sheet.layout.separator)) <= sheet.layout.width:
            sheet.cut_off = sheet.ragged.pop()
    elif len(sheet.rows) > 1 and not sheet.lines[last].endswith("\n") and _ends_early(sheet):
        sheet.cut_off = last
        sheet.keep(sheet.rows != last)


def _ends_early(sheet: Sheet) -> bool:
    column = sheet.layout.width - 1
    *before, cell = (sheet.cells(line)[column] for line in sheet.rows[-20:])
    if column not in sheet.numbers:
        return cell not in before and before[-1].startswith(cell)
    previous, value = sheet.numbers[column][-2:]
    fell = not abs(value) >= abs(previous) / 3
    if sheet.ours:  # We end every row, so less evidence will do.
        return fell or len(cell) < len(before[-1])
    if len(cell) >= min(map(len, before)):
        return False
    decimals = {len(match[0]) if (match := re.search(r"[.,].*", other)) else 0 for other in before}
    return (len(decimals) == 1 and 0 not in decimals) or fell


def drop_bad_rows(sheet: Sheet, sensors: Sequence[int], time: int | None, options: ReadOptions) -> None:
    """Leave out the rows that the user said to, and refuse any other that is bad."""
    columns = [*([time] if time is not None and time in sheet.numbers else []), *sensors]
    bad = np.zeros(len(sheet.rows), bool)
    for column in columns:
        bad |= np.isnan(sheet.numbers[column])
    if (bad.any() or sheet.ragged) and (bad.all() or not options.skip_bad_rows):
        raise _bad_row(sheet, columns, bad, time)
    for code in options.missing or ():
        readings = [sheet.numbers[column] for column in sensors]
        if code == 0:  # It may be one sensor's code, and another's true reading.
            readings = [values for values in readings if _drops_to_zero(values)] or readings
        bad |= np.any([values == code for values in readings], axis=0)
    if bad.all():
        raise EnoseError(
            f"{sheet.path}: every row has a missing value. Leave out the sensor that gives none."
        )
    sheet.skipped = sorted([*sheet.skipped, *sheet.ragged, *sheet.rows[bad].tolist()])
    sheet.ragged = []
    if bad.any():
        sheet.keep(~bad)


def _bad_row(sheet: Sheet, columns: Sequence[int], bad: NDArray[np.bool_], time: int | None) -> EnoseError:
    first = min(sheet.ragged[:1] + sheet.rows[bad][:1].tolist())
    line, place = sheet.lines[first], f"{sheet.path}, line {first + 1}"
    ways_out = ["Correct it"] if bad.all() else ["Correct it", "leave such rows out with --skip-bad-rows"]
    if "\0" in line:
        cause = f"the row holds a NUL byte: {excerpt(line)}"
    elif first in sheet.ragged:
        count = len(split(line, sheet.layout.separator))
        cause = f"{count} cells where other rows have {sheet.layout.width}: {excerpt(line)}"
    else:
        faulty = [column for column in columns if np.isnan(sheet.numbers[column]).any()]
        column = next(column for column in faulty if np.isnan(sheet.numbers[column][bad.argmax()]))
        title, cell = sheet.title(column), sheet.cells(first)[column]
        if is_number(cell) and not unit_of(cell) and ",.".replace(sheet.decimal, "") in cell:
            return EnoseError(
                f"{place}: {title} holds {excerpt(cell)}, where the decimal mark is {sheet.decimal!r}. "
                "If the file has mixed decimal marks, replace one with the other throughout."
            )
        cause = f"{title} holds {excerpt(cell)}, not a number" if cell else f"{title} is empty"
        sound = [each for each in columns if each not in faulty and each != time]
        if 0 < len(sound) <= 20 and time not in faulty and not sheet.ragged and column < sheet.layout.width:
            ways_out.append(f"read the other columns with --channels {numbered(sound)}")
    count = len(sheet.ragged) + int(bad.sum())
    others = f" ({count} rows are bad)" if count > 1 else ""
    return EnoseError(f"{place}: {cause}{others}. {', or '.join(ways_out)}.")


def refuse_missing_codes(sheet: Sheet, sensors: Sequence[int], options: ReadOptions) -> None:
    """A code such as -200 in place of a reading would dwarf every response."""
    for column in () if sheet.ours or options.missing == () else sensors:
        values = sheet.numbers[column]
        if (code := _missing_code(values)) is not None and code not in (options.missing or ()):
            codes = ",".join(f"{each:.12g}" for each in (*(options.missing or ()), code))
            raise EnoseError(
                f"{sheet.place(int((values == code).argmax()))}: {sheet.title(column)} holds {code:.12g}, far "
                f"from all its readings, like a code for no reading. Leave such rows out with --missing {codes} "
                "or, if it is a reading, give --missing none."
            )


def _missing_code(values: Floats) -> float | None:
    low, high = float(values.min()), float(values.max())
    if len(values) >= 10 and _is_high_code(high) and len(others := values[values != high]):
        far = high - others.max() > 5 * np.ptp(others) > 0
        if far or high > 2 * others.max() > 0:
            return high
    if low == 0 and high not in _SCALED_TO and _drops_to_zero(values):
        return 0.0
    if low > -1 or low == -high:
        return None
    negatives = np.unique(values[values < 0])
    others = values[values >= 0] if len(negatives) <= 2 else values[values != low]  # There may be two codes.
    if len(others) < 3:
        return None
    far, alone = others.min() - low > max(5 * np.ptp(others), 2), others.min() > 0
    spelt_so = low.is_integer() or _LOW_CODE.fullmatch(str(low))
    return low if (far and alone) or (spelt_so and (far or alone)) else None


def _is_high_code(value: float) -> bool:
    """A row of nines or the like, or about the most that a whole number of 15 bits or more holds."""
    fills_bits = value > 32_000 and abs(value - 2 ** round(math.log2(value))) <= 2
    return fills_bits or _HIGH_CODE.fullmatch(f"{value:.15g}") is not None


def _drops_to_zero(values: Floats) -> bool:
    """A signal comes to zero by steps of its usual size. A failed read gets there in one."""
    zeros, readings = values == 0, values[values > 0]
    if not 0 < 2 * np.count_nonzero(zeros) < len(readings):
        return False
    steps = np.abs(np.diff(readings))
    if not steps.any():  # A switch stays off for a while.
        return bool(readings[0] > 5 and not (zeros[1:] & zeros[:-1]).any())
    usual = np.median(steps[steps > 0])
    beside = values[np.convolve(zeros, [1, 1, 1], "same").astype(bool) & ~zeros]
    all_far = readings.min() > np.ptp(readings) and len(np.unique(readings)) > 2
    return bool(readings.min() > 3 * usual and (all_far or np.median(beside) > 10 * usual))


def describe_lines(sheet: Sheet) -> list[str]:
    """Notes on every line that was not read as a row, blank ones apart."""
    kinds = {
        "above the rows": [] if sheet.ours else sheet.above,
        "among the rows": sheet.remarks,
        "as bad or missing": sheet.skipped,
        "as cut off": [] if sheet.cut_off is None else [sheet.cut_off],
    }
    return [
        f"{len(lines)} line{'s' * (len(lines) > 1)} passed over {kind} "
        f"(line {lines[0] + 1}: {excerpt(sheet.lines[lines[0]])})"
        for kind, lines in kinds.items()
        if lines
    ]
