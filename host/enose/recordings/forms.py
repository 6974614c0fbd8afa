"""Lines as loggers and programs write them, rewritten in place as plain rows that keep their line numbers."""

import re
from dataclasses import replace
from itertools import pairwise, zip_longest

from enose.base.errors import EnoseError
from enose.recordings import terminal
from enose.recordings.cells import is_value
from enose.recordings.json_rows import strip_json
from enose.recordings.layout import (
    MAX_COLUMNS,
    find_separator,
    is_blank,
    is_comment,
    lines_with,
    sample_lines,
    split,
    tabbed,
)
from enose.recordings.options import ReadOptions
from enose.recordings.recording import FORMAT_KEY

_COLOUR = re.compile(r"\x1b\[[\d;]*[A-Za-z]")
_OPENS_CELL = re.compile(r'(?:^|[,;\t|]) *"(?:[^"]|"")*$')
_CLOSES_CELL = re.compile(r'(?:[^"]|"")*" *(?:$|[,;\t|])')
_OTHER_SEPARATOR = re.compile(r"[-\d.,]*\d([;\t| ])-?\d")
_MAX_LINES_A_ROW = 100
_READINGS = r"(-?\d[-\d.]*(?:[,; \t]+[-\d.]+)+)\s*"
_BRACKETED = re.compile(r"(?:b'|[(\[{<])([^()\[\]{}]*\d[^()\[\]{}]*)[')\]}>]\s*")
_AFTER_TIME = re.compile(rf"(?:[IWD] \(|\[ *)?([\d.]+)(?:\) [\w-]+:|[\]:]) +{_READINGS}")
_PLAIN_ROW = re.compile(r"[-\d.,;\s]+")
_LABVIEW = "LabVIEW Measurement"
_PLX_DAQ_ROW = re.compile(r"DATA[,;\t]")
_PLX_DAQ_WORDS = re.compile(r"(?<![^,;\t]) ?(TIME|TIMER|DATE)(?=[,;\t\n])|, ?AUTOSCROLL_\d+")


def plain_rows(lines: list[str], place: str, options: ReadOptions) -> tuple[list[str] | None, ReadOptions]:
    """When a terminal received each line, if it says; and the options, with what the form settles."""
    if lines and lines[0].startswith(f"# {FORMAT_KEY}"):
        return None, options
    unusual = lines_with('\x1b"', lines)
    for number in unusual:
        lines[number] = _COLOUR.sub("", lines[number])
    if not (unusual or options.transpose or options.separator) and _are_plain(lines):
        return None, options
    arrivals = terminal.strip_arrivals(lines, place, options)
    if names := strip_json(lines, place):
        return arrivals, replace(
            options, columns=options.columns or tuple(names), decimal=".", separator="\t"
        )
    _join_quoted(lines, unusual)
    _strip_wrapping(lines)
    _strip_plx_daq(lines)
    _comment_labview_header(lines)
    if names := terminal.strip_names(lines, place):
        return arrivals, replace(options, columns=options.columns or tuple(names), separator="\t")
    if options.transpose:
        _transpose(lines, place, options.separator)
        return None, replace(options, separator="\t")
    if options.separator == ",":
        _to_commas(lines)
    return arrivals, options


def _are_plain(lines: list[str]) -> bool:
    """Most files hold bare numbers, and are spared the search for every other form."""
    opens_another_form = "".join(lines[:4]).lstrip().startswith((_LABVIEW, "["))
    return not opens_another_form and all(map(_PLAIN_ROW.fullmatch, sample_lines(lines)))


def _to_commas(lines: list[str]) -> None:
    """A logger may put its time and another separator before a list of readings: `0;308,507`."""
    sample = sample_lines(lines)
    marks = [match[1] for match in map(_OTHER_SEPARATOR.match, sample) if match]
    if 2 * len(marks) > len(sample):
        lines[:] = [line if is_comment(line) else line.replace(marks[0], ",") for line in lines]


def _join_quoted(lines: list[str], candidates: list[int]) -> None:
    """A quoted cell may hold line breaks. Its row goes on its first line, and the others are left blank."""
    unpaired = [number for number in candidates if lines[number].count('"') % 2]
    done = -1
    for first, last in pairwise(unpaired):
        if first <= done or last - first > _MAX_LINES_A_ROW or is_comment(lines[first]):
            continue
        if _OPENS_CELL.search(lines[first]) and _CLOSES_CELL.match(lines[last]):
            row = " ".join(line.rstrip("\n") for line in lines[first : last + 1])
            lines[first : last + 1] = [f"{row}\n", *["\n"] * (last - first)]
            done = last


def _strip_wrapping(lines: list[str]) -> None:
    """What stands round a list of readings: Python's brackets, a word such as `Data:`, or a time with a colon."""
    middle = lines[len(lines) // 2] if lines else ""
    keyword = re.match(r"[A-Za-z ]+:", middle)
    patterns = [re.compile(rf"{keyword[0]} +{_READINGS}")] if keyword else [_BRACKETED, _AFTER_TIME]
    if pattern := next((each for each in patterns if each.fullmatch(middle)), None):
        separator = find_separator([middle.partition(" ")[2]])
        for number, line in enumerate(lines):
            if match := pattern.fullmatch(line):
                row = re.sub(r"\\[rn]|'", "", separator.join(match.groups())).replace("\\t", "\t")
                lines[number] = row + "\n" * line.endswith("\n")


def _strip_plx_daq(lines: list[str]) -> None:
    """PLX-DAQ's commands to Excel: `LABEL,` and `DATA,` start lines, and Excel fills in `TIME`."""
    if any(map(_PLX_DAQ_ROW.match, lines[:50])):
        for number, line in enumerate(lines):
            if command := _PLX_DAQ_ROW.match(line):
                lines[number] = _PLX_DAQ_WORDS.sub("", line[command.end() :])
            else:
                lines[number] = re.sub(r"^LABEL[,;\t]", "", line)


def _comment_labview_header(lines: list[str]) -> None:
    """Each segment's lines, such as `Samples 30 30`, have a number under each channel, as rows do."""
    if lines and lines[0].startswith(_LABVIEW):
        lines[:] = [f"# {line}" if re.match(r"(?!X_Value)[A-Za-z*]", line) else line for line in lines]


def _transpose(lines: list[str], place: str, separator: str | None) -> None:
    if len(lines) > MAX_COLUMNS:
        raise EnoseError(f"{place}: --transpose would give over {MAX_COLUMNS} columns. Leave it out.")
    separator = separator or find_separator([line[:2000] for line in sample_lines(lines)])
    rows = {line: split(line, separator) for line in lines if not is_comment(line)}
    counts = {line: sum(map(is_value, row)) for line, row in rows.items()}
    shortest = max(counts.values(), default=0) / 2
    titles = [f"# {line}" for line in lines if counts.get(line, 0) <= shortest and not is_blank(line)]
    sensors = [rows[line] for line in lines if counts.get(line, 0) > shortest]
    lines[:] = [*titles, *map(tabbed, zip_longest(*sensors))]
