"""Bad or ambiguous files get a message that names the place, the cause and the way out."""

import gzip
import zipfile

import pytest

from enose.base.errors import EnoseError
from enose.recordings import ReadOptions, files, read_recordings, reader, resample, workbook

GOOD = "time,a,b\n0.0,5,6\n0.1,7,8\n0.2,5,6\n"
MORE = "0.4,7,8\n0.5,5,6\n0.6,7,8\n"
BAD = {
    "empty": ("", "empty"),
    "header only": ("time,a,b\n", "no rows of numbers"),
    "prose": ("Dear reader,\nthis is no data.\n", "no rows of numbers"),
    "prose with a number": ("- 12 runs of each herb\n- 10 runs of the tea\n- The end\n", "holds text"),
    "other json": ('{"board": {"pins": [1, 2]},\n"rows": [\n1,\n2\n]}', "this JSON is not"),
    "damaged json line": ('{"a": 1}\n{"a": 7}\n{"a": 3,}\n{"a": 5}\n', r"line 3: a holds '\?'"),
    "cut-off json": ('{"payload": {"interval_ms": 5, "values": [[1, 2], [', "JSON is cut off"),
    "latin-1 name": (GOOD.replace("a", "é").encode("latin-1"), "not UTF-8"),
    "latin-1 label": ("a,label\n1,café\n5,thé\n".encode("latin-1"), "not UTF-8"),
    "word": (GOOD + "0.3,x7,8\n" + MORE, "line 5: a holds 'x7'.*--skip-bad-rows"),
    "nan": (GOOD + "0.3,7,nan\n" + MORE, "line 5: b holds 'nan'"),
    "infinity": (GOOD + "0.3,inf,1\n" + MORE, "line 5: a holds 'inf'"),
    "empty cell": (GOOD + "0.3,,8\n" + MORE, "line 5: a is empty"),
    "spreadsheet error first": ("#DIV/0!,5,6\n7,8,9\n3,5,6\n", "line 1: column 1 holds '#DIV/0!'"),
    "short row": (GOOD + "0.3,7\n" + MORE, "line 5: 2 cells where other rows have 3"),
    "two rows on a line": (GOOD + "0.3,7,80.35,7,8\n" + MORE, "line 5: 5 cells"),
    "nul": (GOOD + "0.3,7\0,8\n" + MORE, "line 5: the row holds a NUL"),
    "open quote": (GOOD + '0.3,7,"8\n' + MORE, "line 5: a quote is not closed"),
    "changed unit": ("time,a\n0,5mV\n1,6mV\n2,1V\n3,5mV\n", "line 4: a holds '1V'"),
    "accountants' negatives": ("time,a,b\n0,(5),1\n1,(6),4\n", r"line 2: a holds '\(5\)'"),
    "sensor read now and then": ("a,b\n1,\n2,7\n" + "3,\n" * 60, "line 2: b is empty"),
    "header too long": ("time,a,b,c\n" + MORE, "line 1: the header has 4 names.*3 columns.*--columns"),
    "commas for both jobs": ("time,a,b\n0,1,5,5,6,5\n0,2,5,6,6,4\n", "Decimal commas"),
    "same name twice": ("time,a,A\n" + MORE, "two channels are named"),
    "another header below": (GOOD + "time,b,a\n" + MORE, "line 5: a second header"),
    "thousands or decimals": ("a;b\n1,023;987\n999;990\n", "1,023 could have .*--decimal"),
    "points for thousands": ("a;b\n1.023;987\n999;990\n", "1.023 could have .*--decimal"),
    "mixed decimal marks": ("a;b\n1,5;2,5\n1.5;2,5\n1,25;2,5\n", "line 3: a holds '1.5'.*mixed decimal"),
    "mixed marks that look like thousands": ("a\tb\n1,505\t2\n1.500\t3\n1,495\t1\n", "mixed decimal marks"),
    "newest first": ("time,a\n" + "".join(f"{9 - t},5\n" for t in range(9)), "line 3: time goes back.*sort"),
    "newest first, with no header": ("".join(f"{1710406000 - t},5\n" for t in range(9)), "time goes back"),
    "decimal commas between commas": ("1,50,2,49\n1,47,2,05\n" * 6, "within numbers"),
    "a stray time": (GOOD + "0.0,7,8\n" + MORE, "line 5: time goes back"),
    "a sensor lost from its turn": (
        "time,sensor,value\n" + "".join(f"{t},x,5\n" + f"{t},y,7\n" * (t != 4) for t in range(12)),
        "line 10: y is empty",
    ),
    "a clock without colons": (
        "time,a\n" + "".join(f"14{t // 60:02}{t % 60:02},5\n" for t in range(50, 80)),
        "could be a clock.*colons",
    ),
    "time goes back": (GOOD + "0.0,7,8\n", "line 5: time goes back"),
    "time stands still": ("time,a\n5,1\n5,9\n5,3\n", "time hardly moves"),
    "time in words": ("time,a\nnoon,1\nlater,9\n", "line 2: the time 'noon'"),
    "seconds or milliseconds": ("time,a\n0,1\n10,9\n20,3\n", "--time-unit s or --time-unit ms"),
    "no sensor": ("time,temp,co_ppm\n" + MORE, r"co_ppm \(concentration\).*--channels"),
    "label missing": ("a,label\n1,air\n7,tea\n3,\n", "line 4: label gives no label"),
    "two label columns": ("a,class,odor\n1,x,y\n7,x,y\n", "--label-column"),
    "a sensor's line is lost": (
        "MQ2:5\nMQ7:6\n" * 9 + "MQ2:5\n" + "MQ2:5\nMQ7:6\n" * 9,
        "line 19: MQ7 holds",
    ),
    "a sensor on some lines": ("a:5,b:6\n" * 9 + "a:5,b:6,c:7\na:5,b:6\n", "Print every sensor on each line"),
    "readings in one cell": ("time,data\n0,212 456 687\n2,210 454 686\n", "the header has 2 names"),
    "damaged plotter line": ("a:1,b:2\na:3,b:2\na:5,b\na:1,b:2\n", "line 3: b holds"),
    "commas as thousands": ("512,488,730;\n511,490,731;\n", "column 3 holds '730;'"),
    "number inside text": ("Sensors=>512,488,730\nSensors=>511,490,731\n", "a number inside text"),
    "transposed": ("MQ2,5,9,7\nMQ7,8,4,6\n", "transpose"),
    "one column with decimal commas": ("MQ2\n2,5\n2,7\n", "the header has 1 names"),
    "newer format": ("# enose_recording: 2\n" + GOOD, "newer.*Upgrade"),
    "libsvm": ("1 1:0.5 2:0.25\n2 1:0.1 2:0.7\n", "--table"),
    "256 channels": ("".join(f"14:02:0{t}" + ",7" * 256 + "\n" for t in range(3)), "limit of 255"),
    "a sample a column": ((",".join(["7"] * 5000) + "\n") * 3, "limit of 4096 columns"),
    "endless line": ("7," * 70_000, "limit of 130,000 characters"),
}


@pytest.mark.parametrize("case", BAD)
def test_refused(read, case):
    content, message = BAD[case]
    with pytest.raises(EnoseError, match=f"coffee_01.csv.*{message}"):
        read(content)


def test_skipped_rows_leave_a_gap_even_without_a_time_column(read):
    recording = read("a,b\n" + "5,6\n" * 9 + "5,nan\n" * 4 + "7,8\n" * 9, skip_bad_rows=True, rate_hz=10)
    with pytest.raises(EnoseError, match=r"gap of 0\.5 s"):
        resample(recording, 10)


@pytest.mark.parametrize("name", ["a.csv.gz", "a.csv.xz", "a.csv.bz2", "a.zip", "a.xlsx"])
def test_damaged_container(read, name):
    with pytest.raises(EnoseError, match="cannot be read"):
        read(gzip.compress(GOOD.encode())[:-9], name)


@pytest.mark.parametrize(
    "options",
    [{"rate_hz": 0}, {"max_gap_s": float("nan")}, {"label_pattern": "*.csv"}, {"time_unit": "weeks"}],
)
def test_bad_option(options):
    with pytest.raises(EnoseError, match="--"):
        ReadOptions(**options)


def test_missing_and_empty_folders(tmp_path, save):
    with pytest.raises(EnoseError, match="no such file"):
        read_recordings(tmp_path / "absent")
    save("words", "README.md")
    with pytest.raises(EnoseError, match="no data files"):
        read_recordings(tmp_path)


def test_oversized_file_is_refused_unread(save):
    path = save(GOOD)
    with path.open("ab") as file:
        file.truncate(files.MAX_BYTES + 1)
    with pytest.raises(EnoseError, match="limit of 500 MB"):
        read_recordings(path)


def test_oversized_compressed_file_is_refused_before_its_end(read):
    # 4 GB of text; reading as far as the limit would meet the damage.
    member = gzip.compress((b"1" * 199 + b"\n") * 50_000)
    with pytest.raises(EnoseError, match="limit of 500 MB"):
        read(member * 20 + b"damage" + member * 380, "big.csv.gz")


def test_too_many_lines(read):
    with pytest.raises(EnoseError, match="limit of 10,000,000 lines"):
        read(gzip.compress(b"\n" * 10_000_001, 1), "big.csv.gz")


def test_oversized_workbook(tmp_path, monkeypatch):
    monkeypatch.setattr(workbook, "MAX_WORKBOOK_BYTES", 10**6)
    with zipfile.ZipFile(tmp_path / "big.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", " " * (10**6 + 1))
    with pytest.raises(EnoseError, match="limit of 1 MB for an unpacked workbook"):
        read_recordings(tmp_path)


def test_too_many_values_in_all(tmp_path, save, monkeypatch):
    monkeypatch.setattr(reader, "MAX_VALUES", 10)
    save(GOOD, "a_1.csv")
    save(GOOD, "a_2.csv")
    with pytest.raises(EnoseError, match=r"a_2\.csv: takes the data past the limit"):
        read_recordings(tmp_path)
