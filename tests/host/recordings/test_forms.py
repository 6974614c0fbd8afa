"""One small recording, saved in the ways that people save them, always reads the same."""

import bz2
import contextlib
import gzip
import json
import lzma
import re
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from enose.base.errors import EnoseError
from enose.recordings import ReadOptions, inspect_files, read_recordings, resample

NAMES = ("MQ2", "MQ7", "MQ135")
VALUES = np.random.default_rng(0).integers(90_000, 120_000, (24, 3)) / 100
TIMES = np.arange(24) / 4
FRAME = pd.DataFrame(np.c_[TIMES, VALUES], columns=["time", *NAMES])
CLEAN = FRAME.to_csv(index=False)
HEADER, BODY = CLEAN.split("\n", 1)
ROWS = BODY.splitlines()


def rows(template):
    """Each row through a format with the fields t, a, b and c."""
    return "".join(
        template.format(t=t, a=a, b=b, c=c) + "\n" for t, (a, b, c) in zip(TIMES, VALUES, strict=True)
    )


def among(line):
    return "\n".join([HEADER, *ROWS[:9], line, *ROWS[9:], ""])


GROUPED = "time;MQ2;MQ7;MQ135\n" + rows("{t};{a:,};{b:,};{c:,}")
RECORDS = FRAME.to_json(orient="records", lines=True)
LONG = FRAME.melt("time", var_name="sensor")
LABVIEW = (
    "LabVIEW Measurement\t\nWriter_Version\t2\n***End_of_Header***\t\n\t\nChannels\t3\t\t\t\n"
    "Samples\t24\t24\t24\t\nX0\t0.0\t0.0\t0.0\t\n***End_of_Header***\t\t\t\t\n"
    "X_Value\tMQ2\tMQ7\tMQ135\tComment\n"
)
EDGE_IMPULSE = {
    "protected": {"ver": "v1"},
    "payload": {
        "interval_ms": 250,
        "sensors": [{"name": name, "units": "N/A"} for name in NAMES],
        "values": VALUES.tolist(),
    },
}
FORMS = {
    "clean": CLEAN,
    "bom and crlf": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "no last newline": CLEAN.rstrip(),
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": FRAME.to_csv(index=False, sep=";", decimal=","),
    "quoted decimal commas": FRAME.to_csv(index=False, decimal=","),
    "tabs and decimal commas": FRAME.to_csv(index=False, sep="\t", decimal=","),
    "spaces and decimal commas": FRAME.to_csv(index=False, sep=" ", decimal=","),
    "aligned": FRAME.to_string(index=False) + "\n",
    "spaces with a unit": "Time (s) MQ2 MQ7 MQ135\n" + BODY.replace(",", " "),
    "comma and space": CLEAN.replace(",", ", "),
    "comma and tab": CLEAN.replace(",", ",\t"),
    "bars": CLEAN.replace(",", " | "),
    "header with another separator": HEADER + "\n" + BODY.replace(",", "\t"),
    "all quoted": FRAME.to_csv(index=False, quoting=1),
    "thousands commas": GROUPED,
    "thousands points": GROUPED.translate(str.maketrans(",.", ".,")),
    "thousands spaces": GROUPED.translate(str.maketrans(",.", "\u00a0,")),
    "exponents": HEADER + "\n" + rows("{t:.2e},{a:.5e},{b:.5E},{c:.5e}"),
    "unit in the cells": HEADER + "\n" + rows("{t} s,{a},{b},{c}"),
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "trailing separators in rows": HEADER + "\n" + BODY.replace("\n", ",\n"),
    "title": "My nose\n\n" + CLEAN,
    "padded title": "My nose,,,\nOperator,A,,\nPoints,24,,\n,,,\n" + CLEAN,
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "long preamble": "".join(f"Setting {n}: {n}\n" for n in range(40)) + CLEAN,
    "commented header": "# " + CLEAN,
    "line between header and rows": HEADER + "\nWarming up...\n" + BODY,
    "units row": HEADER + "\n(s),,,\n" + BODY,
    "group row": ",gas,gas,gas\n" + CLEAN,
    "boot noise": b"\xff\x00\xfe\x9a{l\x81\n" + CLEAN.encode(),
    "colour codes": HEADER + "\n" + rows("\x1b[32m{t},{a},{b},{c}\x1b[0m"),
    "blank lines": CLEAN.replace("\n", "\n \n"),
    "bare separators": among(",,,") + ",,,\n,,,\n",
    "marker": among("#### PUMP 1 ON ####"),
    "marker in a cell": among("Gas on,,,"),
    "chatter before each row": HEADER + "\n" + rows("Reading...\n---\n{t},{a},{b},{c}"),
    "second header": among(HEADER),
    "total": CLEAN + "Total,1,2,3\n",
    "cut-off row": CLEAN + "6.0,1001.5,9",
    "cut-off number": CLEAN + "6.0,1001.5,998.25,10",
    "zeros after power loss": CLEAN + "6.0,10\0\0\0\0",
    "pandas index": FRAME.to_csv(),
    "filtered pandas index": FRAME.set_axis(np.arange(24) ** 2).to_csv(),
    "time as the index": FRAME.set_index("time").rename_axis(None).to_csv(),
    "row numbers": FRAME.set_axis(np.arange(24) + 1).to_csv(index_label="No."),
    "time last": FRAME[[*NAMES, "time"]].to_csv(index=False),
    "other columns": FRAME.assign(Temp_C=21, RH=np.nan, ethanol_ppm=5, note="ok", T=20, H=4).to_csv(
        index=False
    ),
    "a remark on one row": "\n".join(
        [HEADER + ",note", *(row + "," for row in ROWS[:-1]), ROWS[-1] + ",end\n"]
    ),
    "foreign names": "Aika,MQ2,MQ7,MQ135,温度,Kosteus (%RH)\n" + rows("{t},{a},{b},{c},21,40"),
    "plotter": rows("time:{t},MQ2:{a},MQ7:{b},MQ135:{c}"),
    "monitor and plotter": rows("14:02:{t:06.3f} -> MQ2: {a}  MQ7: {b}  MQ135: {c}"),
    "monitor and plotter, cut off": rows("14:02:{t:06.3f} -> MQ2={a} MQ7={b} MQ135={c}")
    + "14:02:06.000 -> MQ2=1",
    "monitor": "14:01:59.000 -> MQ2 MQ7 MQ135\n" + rows("14:02:{t:06.3f} -> {a} {b} {c}"),
    "dates between tabs": "when\tMQ2\tMQ7\tMQ135\n" + rows("3 Feb 2024 14:02:{t:06.3f}\t{a}\t{b}\t{c}"),
    "utf-16": CLEAN.replace("\n", "\r\n").encode("utf-16"),
    "utf-16, big end first": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "another encoding, in a name that is not used": (
        HEADER + ",Temp (°C)\n" + BODY.replace("\n", ",21\n")
    ).encode("cp1252"),
    "line breaks in cells": FRAME.assign(note='two\n\n"lines", here').to_csv(index=False),
    "line break after a number": HEADER + "\n" + rows('{t},{a},{b},"{c}\r\n"'),
    "clock with dots": "Aika;MQ2;MQ7;MQ135\n" + rows("14.03.2024 09.02.{t:06.3f};{a};{b};{c}"),
    "date apart, with dots": "Date,Time,MQ2,MQ7,MQ135\n" + rows("14.03.24,09.02.{t:06.3f},{a},{b},{c}"),
    "labview": LABVIEW + BODY.replace(",", "\t"),
    "labview with a comment": LABVIEW + BODY.replace(",", "\t").replace("\n", "\tlid off\n", 1),
    "labview in segments": LABVIEW + BODY.replace(",", "\t").replace("\n3.0\t", f"\n{LABVIEW}3.0\t"),
    "two columns with no cells": HEADER + ",Event,Notes\n" + BODY,
    "a keyword that the header lacks": HEADER + "\n" + rows("LOG,{t},{a},{b},{c}"),
    "a line for each sensor": rows("time: {t}\nMQ2: {a}\nMQ7: {b}, MQ135: {c}") + "time: 6\n",
    "json lines with commas": RECORDS.replace("\n", ",\n"),
    "json from a web service": json.dumps({"channel": {"id": 7}, "feeds": FRAME.to_dict("records")}),
    "json in columns": json.dumps(FRAME.to_dict("list")),
    "sensors in turn, with no header": LONG.sort_values("time", kind="stable").to_csv(
        index=False, header=False
    ),
    "sensors in turn, with their pins": LONG.assign(gpio=np.repeat([34, 35, 32], 24)).to_csv(index=False),
    "plx-daq": "CLEARDATA\nLABEL,Clock,time,MQ2,MQ7,MQ135\n"
    + rows("DATA,TIME,{t},{a},{b},{c},AUTOSCROLL_20"),
    "coolterm": "14:01:59.000\tMQ2,MQ7,MQ135\n" + rows("14:02:{t:06.3f}\t{a},{b},{c}"),
    "coolterm, header typed in": "Time\tMQ2;MQ7;MQ135\n" + rows("14:02:{t:06.3f}\t{a};{b};{c}"),
    "coolterm and plotter": rows("2024-03-14 14:02:{t:06.3f} MQ2:{a} MQ7:{b} MQ135:{c}"),
    "json lines": "booting\n" + RECORDS + '{"time": 6.0, "MQ',
    "json in a cell": rows('14:02:{t:06.3f},"{{""MQ2"": {a}, ""MQ7"": {b}, ""MQ135"": {c}}}"'),
    "settings in json above the header": '{"board": "uno"}\n' + CLEAN,
    "json list": FRAME.to_json(orient="records", indent=2),
    "edge impulse": json.dumps(EDGE_IMPULSE),
    "edge impulse, indented": json.dumps(EDGE_IMPULSE, indent=4),
    "sensors one after another": LONG.to_csv(index=False),
    "sensors in turn": LONG.sort_values("time", kind="stable").to_csv(index=False),
    "sensors in turn, under another name": LONG.sort_values("time", kind="stable").to_csv(
        index=False, header=["time", "what", "reading"]
    ),
}
NAMELESS = {
    "no header": BODY,
    "numbered by pandas": FRAME.set_axis(range(4), axis=1).to_csv(),
    "banner": "Sensors are warming up...\n" + BODY.replace(",", " "),
    "title of four words": "Coffee test first run\n" + BODY.replace(",", " "),
    "numbered from one": "1,2,3,4\n" + BODY,
    "begins within a row": "5,1020.5\n" + BODY,
    "monitor": "14:01:59.900 -> 30\n" + rows("14:02:{t:06.3f} -> {a} {b} {c}"),
    "a word and a colon": rows("Data: {t},{a},{b},{c}"),
    "a time and a colon": rows("{t}: {a}, {b}, {c}"),
    "a time in brackets": rows("[{t:8.3f}] {a} {b} {c}"),
    "json rows, indented": json.dumps(FRAME.to_numpy().tolist(), indent=1),
    "python's logging": re.sub(r"(:\d\d)\.", r"\1,", rows("2024-03-14 14:02:{t:06.3f} - INFO - {a},{b},{c}")),
    "a stamp and a bar": rows("14:02:{t:06.3f}|{a},{b},{c}"),
    "angle brackets": rows("<{t},{a},{b},{c}>"),
    "numpy": rows("{t:.18e} {a:.18e} {b:.18e} {c:.18e}"),
}


def check(recording, names=NAMES):
    assert recording.channels == names
    assert recording.values.tolist() == VALUES.tolist()
    assert recording.times_s.tolist() == TIMES.tolist()
    assert (recording.rate_hz, recording.label) == (4, "coffee")


@pytest.mark.parametrize("form", FORMS)
def test_form(read, form):
    check(read(FORMS[form]))


@pytest.mark.parametrize("form", NAMELESS)
def test_form_without_names(read, form):
    recording = read(NAMELESS[form])
    check(recording, ("ch1", "ch2", "ch3"))
    assert not recording.named


@pytest.mark.parametrize("names", [("2600", "2602", "2611"), ("传感器一", "датчик", "CO₂"), ("A", "H", "NO")])
def test_unusual_channel_names(read, names):
    check(read(",".join(["TIME", *names]) + "\n" + BODY), names)


@pytest.mark.parametrize(("suffix", "module"), [("gz", gzip), ("bz2", bz2), ("xz", lzma)])
def test_compressed(read, suffix, module):
    check(read(module.compress(CLEAN.encode()), f"coffee_01.CSV.{suffix}"))


def test_zip(tmp_path):
    with zipfile.ZipFile(tmp_path / "coffee_01.zip", "w") as archive:
        archive.writestr("run.csv", CLEAN)
        archive.writestr("__MACOSX/._run.csv", "x")
    check(*read_recordings(tmp_path))


def test_workbook(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["About this run"])
    sheet = book.create_sheet("Data")
    for row in (
        ["My nose"],
        [],
        [None, *FRAME.columns],
        *([None, *row] for row in FRAME.to_numpy().tolist()),
    ):
        sheet.append(row)
    book.save(tmp_path / "coffee_01.xlsx")
    check(*read_recordings(tmp_path))
    book.copy_worksheet(sheet)
    summary = book.create_sheet("Summary")
    for row in (["run", "peak", "mean"], ["a", 9, 4], ["b", 8, 5], ["c", 7, 3]):
        summary.append(row)
    book.save(tmp_path / "coffee_01.xlsx")
    first, second = read_recordings(tmp_path)
    check(first)
    check(second)
    assert "sheets passed over: Sheet, Summary" in first.notes
    assert second.name.endswith("coffee_01.xlsx#Data Copy")
    assert read_recordings(tmp_path, ReadOptions(label_pattern="#(.+)"))[1].label == "Data Copy"


def test_three_digit_counts_between_spaces_are_not_thousands(read):
    assert read("Ready, steady\n512 488 730\n511 490 731\n").values.tolist() == [
        [512, 488, 730],
        [511, 490, 731],
    ]


def test_short_lines_above_the_rows(read):
    assert read("Points,60\nRate,10\n0.0,5\n0.1,9\n0.2,4\n").channels == ("ch1",)
    assert read("2600,2602\n512,488\n511,490\n").channels == ("2600", "2602")


def test_three_decimals_between_semicolons_are_decimals(read):
    assert read("a;b\n2,430;1,565\n2,431;1,560\n").values.tolist() == [[2.43, 1.565], [2.431, 1.56]]


def test_thousands_marks_that_the_file_proves(read):
    assert read('a,b\n"12,573",1.77\n"12,580",1.75\n').values.tolist() == [[12573, 1.77], [12580, 1.75]]
    assert (
        read("time\tR\n09:00:00\t1,023,456\n09:00:01\t1,123,456\n09:00:02\t1,123,457\n").values[0] == 1023456
    )


def test_three_digit_counts_after_a_terminal_stamp_are_not_thousands(read):
    text = "".join(f"2024-03-14 09:00:0{t}\t30{t % 2},419,181\n" for t in range(6))
    assert read(text).values[:2].tolist() == [[300, 419, 181], [301, 419, 181]]


def test_units_are_converted(read):
    recording = read("time,a (mV),b [V]\n0,1500,2.5\n1,250,2\n")
    assert (recording.values.tolist(), recording.units) == ([[1.5, 2.5], [0.25, 2]], "volts")
    recording = read("time,a,b\ns,kΩ,Ohm\n0,1.5,20\n1,2.5,30\n")
    assert (recording.values.tolist(), recording.units) == ([[1500, 20], [2500, 30]], "ohms")


def test_lines_passed_over_are_noted(read):
    notes = "\n".join(read("My nose\n" + among("Gas on") + "6.0,1").notes)
    assert "above the rows (line 1: 'My nose')" in notes
    assert "among the rows (line 12: 'Gas on')" in notes
    assert "cut off (line 28: '6.0,1')" in notes


@settings(max_examples=150, suppress_health_check=list(HealthCheck))
@given(
    st.sampled_from([form for form in (*FORMS.values(), *NAMELESS.values()) if isinstance(form, str)]),
    st.lists(
        st.tuples(st.integers(0, 900), st.integers(0, 900), st.text('0159.,;:\t \n"#e-a\0', max_size=4)),
        max_size=3,
    ),
    st.sampled_from([{}, {"skip_bad_rows": True, "rate_hz": 4}, {"marker": "on"}]),
    st.booleans(),
)
def test_damage_never_crashes(save, text, edits, options, table):
    for start, length, new in edits:
        text = text[:start] + new + text[start + length :]
    (report,) = inspect_files(save(text), ReadOptions(**options), table=table)
    report.summary()
    for cycle in report.cycles:
        assert np.isfinite(cycle.values).all()
        assert cycle.times_s is None or (np.diff(cycle.times_s) > 0).all()
        with contextlib.suppress(EnoseError):
            resample(cycle, 0.5)
