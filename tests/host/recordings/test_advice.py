"""Every option that a message suggests is given on the command line, and must then read that file rightly."""

import json
import re
import shlex

import pytest
from typer.testing import CliRunner

from enose.cli import app

NOISE = [301, 299, 304, 300, 298, 303, 301, 297, 302, 300, 305, 299] * 2


def lines(template, header=""):
    """A line for each reading: n counts the rows, and a and b are two sensors."""
    return header + "".join(template.format(n=n, a=a, b=a + 120) + "\n" for n, a in enumerate(NOISE))


def damaged(row):
    return lines("{n},{a},{b}", "time,a,b\n").replace("\n5,303,423\n", f"\n{row}\n")


def wide(rows, columns):
    return "".join(
        ",".join(str(NOISE[(row + 5 * n) % 12]) for n in range(columns)) + "\n" for row in range(rows)
    )


RAMP = "".join(f"{40 + 3 * n},{a}\n" for n, a in enumerate(NOISE))
COUNT = "".join(f"{40 + n},{a}\n" for n, a in enumerate(NOISE))
SIX = [f"ch{n}" for n in range(1, 7)]
CURVES = "".join(" ".join(str(level + a) for a in NOISE) + "\n" for level in (0, 200, 500))
# A file, and for each thing that its message suggests: what is typed, and what `inspect` must then report.
CASES = {
    "another encoding": (
        lines("{n},{a}", "时间,传感器\n").encode("gbk"),
        {"--encoding gbk": {"channels": ["传感器"], "rate_hz": 1}},
    ),
    "a label in another encoding": (
        lines("{n},{a},café", "time,a,label\n").encode("cp1252"),
        {"--encoding windows-1252": {"label": "café"}},
    ),
    "utf-16 with no mark": (
        lines("{n},{a}", "time,a\n").encode("utf-16-le"),
        {"--encoding utf-16le": {"rows": 24}},
    ),
    "a ramp or a clock": (
        RAMP,
        {"--channels 1,2": {"channels": ["ch1", "ch2"]}, "--time-column 1": {"rate_hz": 0.3333}},
    ),
    "a round ramp of counts beside volts": (
        "".join(f"{61 + 100 * n},{a / 100}\n" for n, a in enumerate(NOISE)),
        {"--channels 1,2": {"channels": ["ch1", "ch2"]}, "--time-column 1": {"rate_hz": 10}},
    ),
    "a ramp from zero": (
        "".join(f"{3 * n},{a}\n" for n, a in enumerate(NOISE)),
        {"--channels 1,2": {"channels": ["ch1", "ch2"]}, "--time-column 1": {"rate_hz": 0.3333}},
    ),
    "a clock in the second column": (
        lines("{a},{n}00"),
        {"--channels 1,2": {"channels": ["ch1", "ch2"]}, "--time-column 2": {"rate_hz": 10}},
    ),
    "hours and minutes, or seconds": (
        lines("09.{n:02},{a}", "time,a\n"),
        {"--time-unit s": {"rate_hz": 100}, "--time-unit min": {"rate_hz": 0.01667}},
    ),
    "two cells of millions": (
        lines("{a},{b},{a}\t{b},{a},{b}"),
        {"--decimal .": {"channels": ["ch1", "ch2"]}, "--separator ,": {"channels": SIX}},
    ),
    "a time, then two readings, decimals or thousands": (
        lines("{n}00;{a},{b}"),
        {
            "--separator ,": {"channels": ["ch1", "ch2"], "rate_hz": 10},
            "--decimal ,": {"channels": ["ch1"], "rate_hz": 10},
            "--decimal .": {"channels": ["ch1"], "rate_hz": 10},
        },
    ),
    "two names over readings that look like decimals": (
        lines("{n};1{a},2{b}", "time;left,right\n"),
        {"--separator ,": {"channels": ["left", "right"]}, "--decimal ,": {"rows": 24}},
    ),
    "decimal commas in one column": (
        "".join(f"{a / 7:.2f}\n".replace(".", ",") for a in NOISE),
        {"--separator ,": {"channels": ["ch1", "ch2"]}, "--separator tab --decimal ,": {"channels": ["ch1"]}},
    ),
    "a rise from zero that slows down": (
        "".join(f"{30 * (1 - 0.99**n):.2f},{a}\n" for n, a in enumerate(NOISE * 2)),
        {"--channels 1,2": {"channels": ["ch1", "ch2"]}, "--time-column 1": {"channels": ["ch1"]}},
    ),
    "zero as a code": (damaged("5,0,420"), {"--missing 0": {"rows": 23}, "--missing none": {"rows": 24}}),
    "zero as a code, beside a dead sensor": (
        lines("{n},{a},0", "time,a,b\n").replace("\n5,303,", "\n5,0,"),
        {"--missing 0": {"rows": 23}, "--missing none": {"rows": 24}},
    ),
    "sensors alike that take turns, or a counter": (
        "".join(
            f"{n}00,{n % 3 + 1},{a + n // 12}\n" for n, a in enumerate(sorted(NOISE, key=lambda a: a % 5))
        ),
        {
            "--columns time,sensor,value": {"channels": ["value 1", "value 2", "value 3"], "rows": 8},
            "--channels 3": {"rows": 24, "rate_hz": 10},
        },
    ),
    "numbered sensors one after another, or runs": (
        lines("{n}00,1,{a}") + lines("{n}00,2,{b}"),
        {"--columns time,sensor,value": {"rows": 24, "recordings": 1}, "--channels 3": {"recordings": 2}},
    ),
    "a line for each sensor": (lines("{a}\n{b}"), {"--channels 1": {"rows": 48}}),
    "two readings, or thousands and a half": (
        lines("{n}\t{a},{b}.5", "time\tR\n"),
        {"--decimal .": {"channels": ["R"]}},
    ),
    "points between semicolons": (
        lines("{n};12.{a}", "time;R\n"),
        {"--decimal ,": {"channels": ["R"]}, "--decimal .": {"channels": ["R"]}},
    ),
    "a code of nines": (
        damaged("5,-99.9,420"),
        {"--missing -99.9": {"rows": 23}, "--missing none": {"rows": 24}},
    ),
    "a code near the readings": (
        "time,a\n0,0.7\n1,0.8\n2,-1\n3,0.6\n",
        {"--missing -1": {"rows": 3}, "--missing none": {"rows": 4}},
    ),
    "transposed, under a header": (
        "name,t0,t1,t2,t3\nleft,301,304,302,305\nright,520,518,523,521\n",
        {"--transpose": {"rows": 4, "channels": ["left", "right"]}},
    ),
    "a named count": (
        "paket,gas\n" + COUNT,
        {
            "--channels 1,2": {"channels": ["paket", "gas"], "rate_hz": None},
            "--time-column 1": {"channels": ["gas"], "rate_hz": 1},
            "--channels 2": {"channels": ["gas"], "rate_hz": None},
        },
    ),
    "two readings or decimals": (
        lines("09:00:{n:02}\t{a},{b}"),
        {"--separator ,": {"channels": ["ch1", "ch2"]}, "--decimal ,": {"channels": ["ch1"]}},
    ),
    "two columns or decimals": (
        lines("2,{a}"),
        {"--separator ,": {"channels": ["ch1", "ch2"]}, "--separator tab --decimal ,": {"channels": ["ch1"]}},
    ),
    "two readings, or thousands": (
        lines("1,{a}"),
        {"--separator ,": {"channels": ["ch1", "ch2"]}, "--separator tab --decimal .": {"channels": ["ch1"]}},
    ),
    "thousands among other readings": (lines("{b},1,{a},{b}"), {"--separator ,": {"channels": SIX[:4]}}),
    "a short count beside a clock, with a row lost": (
        "time,paket,gas\n" + "".join(f"{n / 2},{500 + n},{a}\n" for n, a in enumerate(NOISE) if n != 9),
        {
            "--channels 2,3": {"channels": ["paket", "gas"]},
            "--time-column 2": {"channels": ["gas"], "rate_hz": 1},
            "--channels 3": {"channels": ["gas"], "rate_hz": 2},
        },
    ),
    "a perfectly even ramp from zero": (
        "".join(f"{n / 20},{a / 100}\n" for n, a in enumerate(NOISE)),
        {"--channels 1,2": {"channels": ["ch1", "ch2"]}, "--time-column 1": {"rate_hz": 20}},
    ),
    "three readings or millions": (
        lines("09:00:{n:02}\t1,{a},{b}", "Time\tR\n"),
        {"--separator ,": {"channels": ["ch1", "ch2", "ch3"]}, "--decimal .": {"channels": ["R"]}},
    ),
    "millions in a cell": (lines('{n},"{a},{b},{a}"', "time,R\n"), {"--decimal .": {"channels": ["R"]}}),
    "thousands or decimals": (
        "a;b\n1,023;987\n999;990\n",
        {"--decimal ,": {"rows": 2}, "--decimal .": {"rows": 2}},
    ),
    "seconds or milliseconds": (
        lines("{n}0,{a}", "time,a\n"),
        {"--time-unit s": {"rate_hz": 0.1}, "--time-unit ms": {"rate_hz": 100}},
    ),
    "minutes or seconds": (
        lines("09:{n:02},{a}", "time,a\n"),
        {"--time-unit min": {"rate_hz": 0.01667}, "--time-unit s": {"rate_hz": 1}},
    ),
    "time in words": (lines("noon,{a}", "time,a\n"), {"--time-column none --rate 2": {"rate_hz": 2}}),
    "a terminal's clock stands still": (
        lines("09:00:00.000 -> {a} {b}"),
        {"--time-column none --rate 2": {"rate_hz": 2}},
    ),
    "a code": (damaged("5,-200,-200"), {"--missing -200": {"rows": 23}, "--missing none": {"rows": 24}}),
    "a high code": (damaged("5,9999,420"), {"--missing 9999": {"rows": 23}, "--missing none": {"rows": 24}}),
    **{
        f"the code {code}": (
            damaged(f"5,{code},420"),
            {f"--missing {code}": {"rows": 23}, "--missing none": {"rows": 24}},
        )
        for code in (-999.25, 65536, 8388607)
    },
    "transposed, under numbered names": (
        " ".join(f"t{n}" for n in range(24)) + "\n" + CURVES,
        {"--transpose": {"rows": 24, "channels": ["ch1", "ch2", "ch3"]}},
    ),
    "a bad cell": (
        damaged("5,x7,420"),
        {"--skip-bad-rows": {"rows": 23}, "--channels 3": {"channels": ["b"]}},
    ),
    "a bad time": (damaged("x,300,420"), {"--skip-bad-rows": {"rows": 23}}),
    "a short row": (damaged("5,300"), {"--skip-bad-rows": {"rows": 23}}),
    "every row bad": (lines("{n},({a}),{b}", "time,a,b\n"), {"--channels 3": {"channels": ["b"]}}),
    "transposed": (CURVES, {"--transpose": {"rows": 24, "channels": ["ch1", "ch2", "ch3"]}}),
    "transposed, with names": (
        "My nose\ntime,0,0.5,1,1.5\nMQ2,5,9,7,3\nMQ7,8,4,6,5\n",
        {"--transpose": {"rate_hz": 2, "channels": ["MQ2", "MQ7"]}},
    ),
    "transposed, and long": (("5 9 " * 2500 + "\n") * 2, {"--transpose": {"rows": 5000}}),
    "transposed or a table": (
        wide(4, 90),
        {"--transpose": {"rows": 90}, "--table": {"rows": 4, "kind": "table"}},
    ),
    "transposed, a table, or short": (
        wide(4, 12),
        {"--transpose": {"rows": 12}, "--table": {"kind": "table"}, "--channels 1-12": {"rows": 4}},
    ),
    "a header that does not fit": (
        lines("{n},{a},{b}", "time,a,b,c\n"),
        {"--columns time,-,c": {"channels": ["c"], "rate_hz": 1}},
    ),
    "no sensor": (
        lines("{n},{a},{b}", "time,temp,co_ppm\n"),
        {"--channels co_ppm": {"channels": ["co_ppm"]}},
    ),
    "two label columns": ("a,class,odor\n1,x,y\n7,x,y\n", {"--label-column odor": {"label": "y"}}),
    "a name twice": (lines("{n},{a},{b}", "time,a,A\n"), {"--columns time,a,b": {"channels": ["a", "b"]}}),
}


def inspect(path, options=""):
    done = CliRunner().invoke(app, ["inspect", str(path), "--json", *shlex.split(options)])
    return json.loads(done.stdout)


def flags(text):
    return set(re.findall(r"--[a-z-]+", text))


@pytest.mark.parametrize("case", CASES)
def test_following_the_advice(save, case):
    content, advice = CASES[case]
    path = save(content)
    message = inspect(path)["error"]
    assert flags(message) == flags(" ".join(advice)), message
    for typed, expected in advice.items():
        report = inspect(path, typed)
        assert report["error"] is None, typed
        assert {name: report[name] for name in expected} == expected, typed


def test_a_second_code_is_added_to_the_first(save):
    path = save(damaged("5,-200,-200").replace("\n9,300,", "\n9,-1,"))
    assert "--missing -200,-1 " in inspect(path, "--missing -200")["error"]
    assert inspect(path, "--missing -200,-1")["rows"] == 22
