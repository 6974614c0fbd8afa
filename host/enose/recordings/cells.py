"""What one cell of text is: a number in some spelling, a date or time, a missing value, or a word."""

import math
import re
import statistics
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain

import numpy as np

from enose.base.errors import EnoseError

# Not the plain space, which parts columns far more often than thousands.
_SPACES = "\u00a0\u202f\u2009'’"
_UNIT = r"[^\d\s.,;:|+\-\"']{1,5}"
NUMBER = re.compile(
    rf"([-+−]?(?:[0-9]{{1,3}}(?:[.,{_SPACES}][0-9]{{3}})+(?:[.,][0-9]*)?|[0-9]+[.,]?[0-9]*|[.,][0-9]+)"
    rf"(?<!,)(?:[eE][-+]?[0-9]+)?)\s?({_UNIT})?"
)
CLOCK = r"(\d{1,3}):(\d\d|\d(?=:\d))(?::(\d\d?))?(?:[.,:](\d+))?\s?([AaPp][Mm])?"
DATE = (
    r"\d\d?[-/.]\d\d?[-/.]\d{4}|\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/]\d\d?[-/]\d\d"
    r"|\d\d?[- ]\w{3,9}[- ]\d{2,4}|\w{3,9} \d\d?,? \d{4}|\d\d\.\d\d\.\d\d(?=,? +\d)"
)
_AFTER_DATE = r"(?:[,.]? +(?:- )?|[-T_])"
STAMP = re.compile(rf"(?=.)(?:({DATE})(?:$|{_AFTER_DATE}))?(?:{CLOCK}\s?(Z|UTC|GMT|[-+]\d\d(?::?\d\d)?)?)?")
# Other ways to write a stamp, each with the usual one. With no date, dots need seconds, to differ from a number.
_SPELLINGS = {
    re.compile(rf"((?:(?:{DATE}){_AFTER_DATE})?\d\d?)[.h](\d\d)[.m](\d\d)s?(?!\d)"): r"\1:\2:\3",
    re.compile(rf"((?:{DATE}){_AFTER_DATE}\d\d?)-(\d\d)-(\d\d)"): r"\1:\2:\3",
    re.compile(rf"((?:{DATE}){_AFTER_DATE}[0-2]?\d)[-.h]([0-5]\d)$"): r"\1:\2",
    re.compile(r"(\d{4})(\d\d)(\d\d)[-_T ](\d\d)(\d\d)(\d\d)"): r"\1-\2-\3 \4:\5:\6",
    re.compile(r"(\d{4})[年:](\d\d?)[月:](\d\d?)日? "): r"\1-\2-\3 ",
    re.compile(r"[A-Z][a-z]{2} ([A-Z][a-z]{2}) +(\d\d?) (\d\d:\d\d:[\d.]+) (\d{4})"): r"\2 \1 \4 \3",
    re.compile(r"0 days |[A-Z][a-z]{2},? (?=\d\d? [A-Z])"): "",
}
_MISSING = re.compile(r"(?i)|[-+]?(nan|inf|infinity)|n/?a|null|none|ovf|err(or)?|[-?]+|#[a-z/0]+[!?]?")
_FIGURES = re.compile(r"\W*\d[\d\W]*")
_OTHER_MARK = {".": ",", ",": "."}
_GROUPED = {
    mark: re.compile(rf"[-+]?[1-9]\d{{0,2}}(?:[{other}{_SPACES}]\d{{3}})+(?:[{mark}]\d*)?")
    for mark, other in _OTHER_MARK.items()
}


def is_number(cell: str) -> bool:
    return NUMBER.fullmatch(cell) is not None


def match_stamp(cell: str) -> re.Match[str] | None:
    """The date, hours, minutes, seconds, their fraction, AM or PM, and the zone of a date or a clock time."""
    if match := STAMP.fullmatch(cell):
        return match
    for spelling, usual in _SPELLINGS.items():
        start = spelling.match(cell)
        if start and (match := STAMP.fullmatch(start.expand(usual) + cell[start.end() :])):
            return match
    return None


@lru_cache(maxsize=8192)
def is_value(cell: str) -> bool:
    return is_number(cell) or match_stamp(cell) is not None


def is_missing(cell: str) -> bool:
    return _MISSING.fullmatch(cell) is not None


def is_figures(cell: str) -> bool:
    """A number, or something that was meant as one: `(24.5)`, `1 234`, `512 488`."""
    return is_number(cell) or (_FIGURES.fullmatch(cell) is not None and not is_value(cell))


def is_word(cell: str) -> bool:
    return not is_value(cell) and not is_missing(cell)


def unit_of(cell: str) -> str:
    """The `mV` of `512 mV`."""
    match = NUMBER.fullmatch(cell)
    return (match and match[2]) or ""


def to_number(cell: str, decimal: str, unit: str) -> float:
    """NaN unless the cell is a number with this decimal mark, and this unit or none."""
    match = NUMBER.fullmatch(cell.strip())
    if not match or match[2] not in (None, unit):
        return math.nan
    digits = match[1].replace("−", "-")
    if _GROUPED[decimal].fullmatch(digits):
        digits = re.sub(rf"[^-\d{decimal}]", "", digits)
    elif decimal == "," and "." in digits:
        return math.nan
    try:
        return float(digits.replace(decimal, "."))
    except ValueError:
        return math.nan


def to_numbers(column: Sequence[str], decimal: str, unit: str) -> list[float]:
    """As `to_number`. Where a column has both decimal marks, the other one is no thousands mark."""
    other = _OTHER_MARK[decimal]
    if any(other in cell for cell in column) and _mixes_marks(_digits(column), decimal):
        return [math.nan if other in cell else to_number(cell, decimal, unit) for cell in column]
    return [to_number(cell, decimal, unit) for cell in column]


def decimal_mark(columns: Iterable[Iterable[str]], separator: str, place: str, may_part: bool) -> str:
    """The mark that these cells prove. The other is a thousands mark only if they prove that too.

    With `may_part`, no header says that a cell with a comma is one reading.
    """
    numbers = [_digits(column) for column in columns]
    with_commas = [column for column in numbers if "," in "".join(column)]
    if may_part and with_commas and all(map(_are_two_readings, with_commas)):
        raise _doubt(place, with_commas[0][0], may_part)
    proofs = [[mark for mark in map(_proven_mark, column) if mark] for column in numbers]
    proven = statistics.mode([*chain(*proofs)] or [None])
    # Semicolons are there because the comma is taken.
    decimal = proven or ("," if separator == ";" and "," in "".join(chain(*numbers)) else ".")
    for column in numbers:
        if _mixes_marks(column, decimal):
            continue  # To be refused at its line.
        doubtful = [digits for digits in column if _OTHER_MARK[decimal] in digits]
        if not proven and _may_be_thousands(column, separator == ";", may_part):
            doubtful += [digits for digits in column if decimal in digits]
        # The first column is often a time, written by another program than the readings.
        if not doubtful or (proven and _proves_thousands(column, decimal, any(proofs[1:]))):
            continue
        if separator in ",;" and "." in doubtful[0] and "," in doubtful[0]:
            continue  # A spreadsheet's cell, such as 123,456.5.
        raise _doubt(place, doubtful[0], may_part)
    return decimal


def _doubt(place: str, digits: str, may_part: bool) -> EnoseError:
    marks = [mark for mark in ",." if not math.isnan(to_number(digits, mark, ""))]
    doubt = "have a decimal mark or a thousands mark" if len(marks) > 1 else "be one number or several"
    several = "give --separator ," if may_part and "," in digits else "give each a column of its own"
    return EnoseError(
        f"{place}: {digits} could {doubt}. If it is several readings, {several} "
        f"and if one, give its decimal mark: {' or '.join(f'--decimal {mark}' for mark in marks)}"
    )


def _are_two_readings(column: list[str]) -> bool:
    """While a reading's units go up and down, its decimals take any value. A second reading stays put."""
    if not all(re.fullmatch(r"\d+,[1-9]\d+", digits) for digits in column):
        return False
    parts = np.array([digits.split(",") for digits in column], float)
    left, right = np.diff(parts, axis=0).T
    if min(np.count_nonzero(left > 0), np.count_nonzero(left < 0)) < 3 or not right.any():
        return False
    return bool(np.median(np.abs(right[left != 0])) < 0.08 * parts[:, 1].max())


def _digits(column: Iterable[str]) -> list[str]:
    return [match[1] for match in map(NUMBER.fullmatch, map(str.strip, column)) if match]


def _proven_mark(digits: str) -> str | None:
    """`1,5` and `1.023.456` prove a decimal comma, and `1,023` proves nothing."""
    mark = max(".,", key=digits.rfind)
    if digits.count(mark) > 1:
        return _OTHER_MARK[mark]
    return mark if mark in digits and not _GROUPED[_OTHER_MARK[mark]].fullmatch(digits) else None


def _may_be_thousands(column: list[str], semicolons: bool, may_part: bool) -> bool:
    """`1.023` beside `987`; or, between semicolons, `12.573` and `308,507`, which are no voltages."""
    no_voltage = r"|\d\d+\.\d+|\d{3},\d+" + r"|\d\d,\d+" * may_part
    return any(re.fullmatch(r"\d{3}" + no_voltage * semicolons, digits) for digits in column)


def _mixes_marks(column: list[str], decimal: str) -> bool:
    other = _OTHER_MARK[decimal]
    marked = [digits for digits in column if digits.count(other) == 1 and decimal not in digits]
    if not all(map(_GROUPED[decimal].fullmatch, marked)):
        return True
    return bool(marked) and any(decimal in digits and _GROUPED[other].fullmatch(digits) for digits in column)


def _proves_thousands(column: list[str], decimal: str, readings_have_decimals: bool) -> bool:
    """Whether the other mark can neither part readings, as in `301,419,181`, nor be a second decimal mark."""
    other = _OTHER_MARK[decimal]
    hundreds = re.compile(rf"-?\d{{3}}([{decimal}]\d{{0,2}})?")
    if max(digits.count(other) for digits in column) == 1 and any(map(hundreds.fullmatch, column)):
        return True
    for digits in column:
        groups_digits = digits.count(other) > 1 or decimal in digits or readings_have_decimals
        # Readings are not parted by points, do not start with a zero, and are much of a size.
        one_reading = other == "." or ",0" in digits or re.fullmatch(r"-?\d\d?,[\d.]+", digits)
        if groups_digits and one_reading:
            return True
    return False
