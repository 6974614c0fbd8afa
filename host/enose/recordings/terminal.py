"""Lines copied from a serial terminal, or meant for Arduino's Serial Plotter, turned into plain rows."""

import re
from collections import Counter

from enose.base.errors import EnoseError
from enose.recordings import cells
from enose.recordings.layout import is_blank, sample_lines
from enose.recordings.names import Role, role_of
from enose.recordings.options import ReadOptions

_ARRIVAL = re.compile(
    r"\s*(?:(\d\d:\d\d:\d\d[.:]\d+)\s?->\s?|\[((?:[\w -]{10} )?\d\d:\d\d:\d\d(?:\.\d+)?(?: \d{4})?)\] ?)"
)
# CoolTerm and others put a bare stamp before each line, and then a tab or a space. Python's logging adds a level.
_STAMPED = re.compile(
    rf"\s*((?:(?:{cells.DATE})[ T])?\d\d?:\d\d:\d\d(?:[.:]\d+|,\d{{3}}(?= ))?(?: [AP]M|Z|[-+]\d\d:\d\d)?)"
    r"(?:(?: -)? (?:INFO|DEBUG))?([\t;|]|:? +(?:[-|>] +)?(?![AP]M\b))"
)
_PAIR = re.compile(
    r"[\s,;|>]*([^\W\d][^:=,;|\t]{0,60}?)\s*[:=][ \xa0]*([^\s,;|]*(?: (?:m?V|ppm|%|°?C)(?![\w:=]))?)"
)


def strip_arrivals(lines: list[str], place: str, options: ReadOptions) -> list[str] | None:
    """Take the `14:02:07.120 -> ` off each line, and return those times; None if the lines have none."""
    sample = sample_lines(lines)
    if 2 * sum(bool(_ARRIVAL.match(line)) for line in sample) > len(sample):
        pattern = _ARRIVAL
    elif _stamped_by_terminal(lines, sample, place, options):
        pattern = _STAMPED
    else:
        return None
    arrivals = [""] * len(lines)
    for i, line in enumerate(lines):
        if match := pattern.match(line):
            arrivals[i], lines[i] = match[1] or match[2], line[match.end() :]
    return arrivals


def _stamped_by_terminal(lines: list[str], sample: list[str], place: str, options: ReadOptions) -> bool:
    """Whether what follows each stamp has a separator of its own. If so, a header loses its name for the stamp."""
    matches = [match for match in map(_STAMPED.match, sample) if match]
    if 2 * len(matches) <= len(sample):
        return False
    gap = matches[0][2].strip(" :->") or " "
    rests = [match.string[match.end() :].strip() for match in matches]
    rests = [rest for rest in rests if gap not in rest.replace(", ", ",") or (gap == " " and _pairs(rest))]
    if 2 * len(rests) <= len(matches):
        return False
    unstamped = (_STAMPED.sub("", line, count=1) for line in lines)
    rows = (i for i, rest in enumerate(unstamped) if re.match(r"-?\d", rest) or rest.strip() in rests)
    first = next(rows, 0)
    above = next((i for i in range(first - 1, -1, -1) if not is_blank(lines[i])), None)
    header = "" if above is None else lines[above]
    stamp_name, _, names = header.partition(gap) if gap in header else header.partition(",")
    names_stamp = bool(names) and role_of(stamp_name, "", False) is Role.TIME
    names_stamp &= gap in header or header.count(",") > rests[0].count(",")
    if not _are_several(rests, names if names_stamp else header, names_stamp, place, options):
        return False
    if above is not None and names_stamp:
        lines[above] = names
    return True


def _are_several(rests: list[str], names: str, headed: bool, place: str, options: ReadOptions) -> bool:
    """Whether `301,419` after a stamp is two readings."""
    numbers = [rest for rest in rests if cells.is_number(rest)]
    listed = any(rest.count(",") > 1 for rest in rests if rest not in numbers)
    if options.separator or listed or 2 * len(numbers) < len(rests):
        return not options.separator or options.separator in rests[0]
    commas = max(rest.count(",") for rest in numbers)
    if not commas or options.decimal or any(re.search(r",0\d", rest) for rest in numbers):
        return False
    counts_of_three_digits = all(re.fullmatch(r"\d{3}(,\d{3}){2,}", rest) for rest in numbers)
    if names.count(",") == commas or (counts_of_three_digits and not headed):
        return True
    if headed and commas == 1:
        return False
    decimal = "," if commas == 1 and "." not in numbers[0] else "."
    raise EnoseError(
        f"{place}: {numbers[0]} could be one number or several. If several, give --separator , "
        f"and if one, its decimal mark: --decimal {decimal}"
    )


def strip_names(lines: list[str], place: str) -> list[str] | None:
    """Rewrite `MQ2:512,MQ7:488` lines as tab-separated values, and return the names; None for other files."""
    sample = [_pairs(line) for line in sample_lines(lines)]
    # Lines with one name are more often metadata, so it takes more of them.
    needed = 0.5 if any(len(pairs) > 1 for pairs in sample) else 0.9
    if not any(sample) or sum(map(bool, sample)) < needed * len(sample):
        return None
    found = [_pairs(line) for line in lines]
    counts = Counter(name for pairs in found for name in pairs)
    most = max(counts.values())
    names = [name for name, count in counts.items() if 2 * count > most]
    damaged = re.compile(rf"(?i)\b({'|'.join(map(re.escape, names))})\s*[:=]")
    rows: dict[int, dict[str, str]] = {}
    row: dict[str, str] = {}
    for number, pairs in enumerate(found):
        if rows and pairs.keys() > set(names) and number < len(lines) - 1:
            raise EnoseError(
                f"{place}, line {number + 1}: names {', '.join(pairs)}, but other lines name {', '.join(names)}. "
                "Print every sensor on each line."
            )
        if (pairs and pairs.keys() <= set(names)) or (rows and damaged.search(lines[number])):
            # A sample may take several lines. It ends when a name comes again.
            if not (row and pairs) or row.keys() & pairs.keys():
                row = rows[number] = {}
            row |= pairs
            lines[number] = "\n" * lines[number].endswith("\n")
    first, last = min(rows, default=0), max(rows, default=0)
    for number, row in rows.items():
        if number in (first, last) and len(row) < len(names):
            lines[number] = f"# part of a sample: {', '.join(row)}\n"
        else:
            cut_off = number == last and not lines[-1]
            lines[number] = "\t".join(row.get(name, "?") for name in names) + "\n" * (not cut_off)
    return names if rows else None


def _pairs(line: str) -> dict[str, str]:
    pairs, end = {}, 0
    while match := _PAIR.match(line, end):
        pairs[match[1]], end = match[2], match.end()
    whole = not re.search(r"\d", line[end:]) or not line.endswith("\n")
    return pairs if whole and any(map(cells.is_number, pairs.values())) else {}
