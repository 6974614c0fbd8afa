"""JSON turned into plain rows: an object a line, a list of objects, or Edge Impulse's acquisition format."""

import json
import re
from typing import Any

from enose.base.errors import EnoseError
from enose.recordings.cells import is_number
from enose.recordings.layout import MAX_COLUMNS, sample_lines, tabbed
from enose.recordings.names import split_unit

Record = dict[str, object]

_DOCUMENT = re.compile(r'\s*((\[\s*)?\{\s*"|\[\s*\[)')
# A logger may put its time before the object, and quote the object as a cell of CSV.
_OBJECT = re.compile(r'([^{]*?)("?)(\{\s*".*\})\2[,\]]?\s*')
_WHOLE_LINE = re.compile(r'^[^{#]*\{\s*".*\n')
_NAMELESS = "\0"


def holds_rows(start: str) -> bool:
    """Whether a file that starts so is a recording, where most JSON files are settings or models."""
    edge_impulse = all(f'"{name}"' in start for name in ("interval_ms", "sensors", "values"))
    objects = [line for line in start.split("\n")[:3] if _OBJECT.fullmatch(line)]
    return edge_impulse or len(objects) > 1


def strip_json(lines: list[str], place: str) -> list[str] | None:
    """Rewrite JSON as tab-separated values, and return the names; None for other files."""
    sample = sample_lines(lines)
    if len(sample) > 1 and 2 * sum(bool(_line_record(line)) for line in sample) > len(sample):
        records = [_line_record(line) for line in lines]
        damaged = {
            number for number, line in enumerate(lines) if not records[number] and _WHOLE_LINE.search(line)
        }
        records = _samples(records, lines)
    elif _DOCUMENT.match("".join(line[:80] for line in lines[:4])):
        if len(sample) > 1 and _line_record(lines[0]):  # A line of settings above plain rows.
            return None
        records = _document_records("".join(lines), place)
        lines[:], damaged = ["\n"] * len(records), set()
    else:
        return None
    names = list(dict.fromkeys(name for record in records for name in record))
    if len(names) > MAX_COLUMNS:
        raise EnoseError(f"{place}: over the limit of {MAX_COLUMNS} columns. Each sample must be an object.")
    for number, record in enumerate(records):
        if record:
            lines[number] = tabbed(record.get(name) for name in names)
        elif number in damaged:
            lines[number] = tabbed("?" * len(names))
        elif lines[number].strip():
            lines[number] = f"# {lines[number]}"
    return ["" if name.startswith(_NAMELESS) else name for name in names]


def _line_record(line: str) -> Record:
    match = _OBJECT.fullmatch(line) if "{" in line else None
    if not match:
        return {}
    before = [cell.strip(' "[]') for cell in re.split(r"[,;\t]", match[1].strip(" ,;\t[")) if cell]
    if any(map(is_number, before[1:])):  # A row of readings, with a remark in JSON.
        return {}
    try:
        record = _flat(json.loads(match[3].replace('""', '"') if match[2] else match[3]))
    except (ValueError, RecursionError):
        return {}
    return {f"{_NAMELESS}{number}": cell for number, cell in enumerate(before)} | record


def _flat(value: Any, name: str = "") -> Record:
    """Nested values under names such as `gas.mq3` and `adc.1`."""
    if not isinstance(value, dict | list):
        return {name: value}
    record: Record = {}
    for part, inner in value.items() if isinstance(value, dict) else enumerate(value, 1):
        record |= _flat(inner, f"{name}.{part}" if name else str(part))
    return record


def _samples(records: list[Record], lines: list[str]) -> list[Record]:
    """Of a device's messages, as `enose monitor --json` prints them, only the samples are rows."""
    if not any(record.get("type") == "sample" and "codes.1" in record for record in records):
        return records
    hello = next((record for record in records if record.get("type") == "hello"), {})
    if hello:
        lines[records.index(hello)] = "units: counts\n"
    return [_sample(record, hello) if record.get("type") == "sample" else {} for record in records]


def _sample(message: Record, hello: Record) -> Record:
    count, rate_hz = message.get("n"), hello.get("rate_hz")
    record = {"time": message.get("time")}
    if isinstance(count, int) and isinstance(rate_hz, int | float) and rate_hz > 0:
        record["time_s"] = count / rate_hz
    for name, code in message.items():
        if name.startswith("codes."):
            record[str(hello.get(name.replace("codes", "sensors"), _NAMELESS + name))] = code
    return record


def _document_records(text: str, place: str) -> list[Record]:
    try:
        document = json.loads(text)
    except (ValueError, RecursionError):
        raise EnoseError(f"{place}: its JSON is cut off or damaged. Copy it again.") from None
    try:
        if isinstance(document, dict) and "interval_ms" in document.get("payload", document):
            return _edge_impulse(document.get("payload", document))
        rows = document if isinstance(document, list) else _rows_within(document)
        return [_flat(record, _NAMELESS * isinstance(record, list)) for record in rows]
    except (LookupError, TypeError, ValueError, AttributeError, RecursionError):
        raise EnoseError(
            f"{place}: this JSON is not an object a line, a list of rows, or a whole Edge Impulse sample. "
            "Save its rows as CSV or, if it is not data, move it out of the folder."
        ) from None


def _rows_within(document: dict[str, Any]) -> list[Any]:
    """An object's only list of rows, as a web service gives it; or the rows of its lists, one a column."""
    lists = {name: value for name, value in document.items() if isinstance(value, list)}
    if len(lists) > 1:
        return [dict(zip(lists, row, strict=True)) for row in zip(*lists.values(), strict=True)]
    (rows,) = lists.values()
    return [dict(row) for row in rows]


def _edge_impulse(payload: Any) -> list[Record]:
    names = []
    for sensor in payload["sensors"]:
        with_unit = f"{sensor['name']} ({sensor.get('units')})"
        names.append(with_unit if split_unit(with_unit)[1] else str(sensor["name"]))
    interval_ms = float(payload["interval_ms"])
    rows = (row if isinstance(row, list) else [row] for row in payload["values"])
    return [
        {"time_ms": number * interval_ms, **dict(zip(names, row, strict=True))}
        for number, row in enumerate(rows)
    ]
