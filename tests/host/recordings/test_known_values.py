"""Known values, written in many forms, come back as they were or are refused: never as other numbers."""

import json

import numpy as np

from enose.base.errors import EnoseError
from enose.recordings import read_recordings

NAMES = [
    None,
    ("MQ3", "MQ135", "TGS2600", "MQ7"),
    ("NO2", "VOC", "CO", "NH3"),
    ("left", "mid", "right", "top"),
]


def sensor(random, rows):
    """No ramp counts 0, 1, 2, which is a row number."""
    row = np.arange(rows)
    kinds = [
        lambda: random.integers(100, 1000, rows),
        lambda: random.integers(200, 900) + random.integers(-3, 4, rows),
        lambda: random.integers(10, 400) + row * random.integers(1, 5),
        lambda: random.integers(10, 400) + np.cumsum(random.integers(0, 4, rows)),
        lambda: (900 - 500 * np.exp(-row / 20)).round(),
        lambda: (random.uniform(1, 3) + 0.005 * row).round(3),
        lambda: random.uniform(1, 5, rows).round(3),
        lambda: random.integers(1, 1024, rows),
        lambda: row * random.integers(2, 9),
        lambda: row * pick(random, [12, 17, 30]),
        lambda: (row * pick(random, [0.013, 0.03, 0.04])).round(3),
        lambda: np.cumsum(random.integers(1, 5, rows)),
        lambda: (0.005 * row).round(3),
        lambda: random.integers(200, 900) + row * (3000 // rows),
    ]
    return kinds[random.integers(len(kinds))]().astype(float)


def pick(random, choices):
    return choices[random.integers(len(choices))]


def written(random, values):
    """The text, and whether it has a time: a row every 2 s."""
    names = pick(random, NAMES)
    names = names and names[: values.shape[1]]
    clock = pick(
        random, [None, "{0}", "{0}000", "09:{1:02}:{2:02}", "14.03.2024 09.{1:02}.{2:02}", "1710406{0:03}"]
    )
    times = [(clock or "").format(2 * row, *divmod(2 * row, 60)) for row in range(len(values))]
    form = pick(random, ["columns", "columns", "terminal", "json", "plotter", "long", "transposed"])
    separator = pick(random, ",;\t ")
    decimal = "." if separator == "," or form in ("json", "plotter") else pick(random, ".,")
    cells = [[f"{value:g}".replace(".", decimal) for value in row] for row in values]
    if form == "terminal":
        gap = pick(random, ["\t", " ", ";", ".000 -> "])
        lines = [
            f"09:{row // 30:02}:{2 * row % 60:02}{gap}{separator.join(each)}"
            for row, each in enumerate(cells)
        ]
        return "\n".join(lines) + "\n", True
    if names and form == "json":
        records = (dict(zip(names, row, strict=True)) for row in values.tolist())
        return "".join(
            json.dumps({"t_ms": 2000 * n} | record) + "\n" for n, record in enumerate(records)
        ), True
    if names and form == "plotter":
        return "".join(",".join(map("{}:{}".format, names, row)) + "\n" for row in cells), False
    if separator == " " and " " in times[0]:
        separator = "\t"
    if names and clock and form == "long":
        table = [["time", "sensor", "value"]]
        table += [
            [time, *pair]
            for time, row in zip(times, cells, strict=True)
            for pair in zip(names, row, strict=True)
        ]
    else:
        table = [[time] * bool(clock) + row for time, row in zip(times, cells, strict=True)]
        table = [["time"] * bool(clock) + list(names), *table] if names else table
    if form == "transposed":
        table = zip(*table, strict=True)
    return "".join(separator.join(row) + "\n" for row in table), bool(clock)


def test_values_come_back_or_are_refused(save):
    random, files, read = np.random.default_rng(15), 1000, 0
    for _ in range(files):
        rows, sensors = pick(random, [12, 30, 120]), random.integers(1, 5)
        values = np.column_stack([sensor(random, rows) for _ in range(sensors)])
        text, timed = written(random, values)
        try:
            (recording,) = read_recordings(save(text.encode(pick(random, ["utf-8", "utf-8-sig", "utf-16"]))))
        except EnoseError:
            continue
        read += 1
        assert recording.values.tolist() == values.tolist(), text[:400]
        assert recording.rate_hz == (0.5 if timed else None), text[:400]
    assert read > 0.7 * files
