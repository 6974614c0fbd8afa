"""Time columns, resampling, gaps and cycles."""

from datetime import UTC, datetime, timedelta

import numpy as np
import pytest

from enose.base.errors import EnoseError
from enose.recordings import ReadOptions, read_recordings, resample

START = datetime(2024, 2, 1, 23, 59, 57, tzinfo=UTC)  # The rows run past midnight.
UNIX = START.timestamp()
TIMES = np.arange(40) / 4
NOISE = np.random.default_rng(0).integers(500, 520, 400)


def log(times, header="time,a\n"):
    return header + "".join(f"{time},{value}\n" for time, value in zip(times, NOISE, strict=False))


def dated(pattern):
    return lambda t: (START + timedelta(seconds=t)).strftime(pattern)


CLOCKS = {
    "seconds": (lambda t: t + 12.5, None),
    "milliseconds": (lambda t: int(t * 1000) + 11942236, None),
    "milliseconds after two weeks": (lambda t: int(t * 1000) + 1_209_600_000, None),
    "microseconds": (lambda t: int(t * 1e6), None),
    "unix": (lambda t: UNIX + t, UNIX),
    "unix milliseconds": (lambda t: int((UNIX + t) * 1000), UNIX),
    "unix nanoseconds": (lambda t: int((UNIX + t) * 1000) * 10**6, UNIX),
    "spreadsheet days": (lambda t: 25569 + (UNIX + t) / 86400, UNIX),
    "clock": (dated("%H:%M:%S.%f"), None),
    "twelve-hour clock": (dated("%I:%M:%S.%f %p"), None),
    "minutes and seconds": (dated("%M:%S.%f"), None),
    "iso": (dated("%Y-%m-%dT%H:%M:%S.%fZ"), UNIX),
    "iso with an offset": (dated("%Y-%m-%d %H:%M:%S.%f+01:30"), UNIX - 5400),
    "day first": (dated("%d/%m/%Y %H:%M:%S.%f"), None),
    "month first": (dated("%m/%d/%Y %H:%M:%S.%f"), None),
    "no padding": (dated("%-H:%-M:%-S.%f"), None),
    "ctime": (dated("%a %b %e %H:%M:%S.%f %Y"), UNIX),
    "date apart": (dated("%Y-%m-%d,%H:%M:%S.%f"), UNIX),
}


@pytest.mark.parametrize("name", ["time", None])
@pytest.mark.parametrize("clock", CLOCKS)
def test_time_is_known_by_its_values(read, clock, name):
    write, started = CLOCKS[clock]
    header = "" if name is None else "date," * (clock == "date apart") + f"{name},a\n"
    recording = read(log(map(write, TIMES.tolist()), header))
    assert recording.times_s.tolist() == TIMES.tolist()
    assert recording.values[:, 0].tolist() == NOISE[:40].tolist()
    assert recording.started == (started and pytest.approx(started, abs=1e-3))


@pytest.mark.parametrize(
    ("name", "rate_hz"),
    [("Time (ms)", 500), ("t_us", 500_000), ("timeMs", 500), ("Zeit [min]", 0.008333), ("t", 0.5)],
)
def test_time_is_known_by_its_unit(read, name, rate_hz):
    assert read(log(range(0, 40, 2), f"{name},a\n")).rate_hz == rate_hz


@pytest.mark.parametrize("header", ["time,a\n", ""])
def test_a_coarse_clock_is_spread(read, header):
    recording = read(log(np.arange(3, 80) // 10, header))
    assert recording.times_s == pytest.approx(np.arange(77) / 10)


def test_a_gap_in_a_coarse_clock_stays_a_gap(read):
    with pytest.raises(EnoseError, match=r"gap of 5\.1 s"):
        resample(read(log(np.r_[0:50, 100:150] // 10)), 10)


def test_a_nameless_clock_may_jitter(read):
    times = np.arange(100) / 10 + np.random.default_rng(1).uniform(0, 0.07, 100)
    recording = read(log(times, ""))
    assert (len(recording.channels), recording.rate_hz) == (1, pytest.approx(10, rel=0.01))


@pytest.mark.parametrize("step", [100, 0.1])
def test_a_nameless_rise_from_zero_is_a_clock_only_if_it_keeps_time(read, step):
    random = np.random.default_rng(3)
    even, loop = np.arange(60.0), np.r_[0, np.cumsum(random.choice([1, 1.01, 1.02], 59))]
    for times in (even, loop, even + np.r_[0, random.uniform(0, 0.2, 59)]):
        assert read(log((step * times).round(3), "")).rate_hz == pytest.approx(10, rel=0.02)
    wanders = np.r_[0, np.cumsum(random.uniform(0.85, 1.15, 59))]
    with pytest.raises(EnoseError, match="rises as evenly as a clock"):
        read(log((step * wanders).round(3), ""))


@pytest.mark.parametrize(
    ("header", "form"), [("year,month,day,hour,min,sec,a\n", "2024,2,1,9,%M,%S"), ("", "%Y%m%d%H%M%S")]
)
def test_a_real_time_clock(read, header, form):
    recording = read(log(map(dated(form), range(5, 200, 5)), header))
    assert (len(recording.channels), recording.times_s.tolist()) == (1, list(range(0, 195, 5)))


def test_a_terminal_times_sensors_that_take_turns(read):
    rows = (f"14:02:{n // 2:02}.00{n % 2} -> {('left', 'right')[n % 2]}" for n in range(40))
    recording = read(log(rows, ""))
    assert (recording.channels, recording.rate_hz) == (("left", "right"), 1)
    assert recording.values.ravel().tolist() == NOISE[:40].tolist()


def test_a_rising_sensor_is_no_clock(read):
    assert read(log(900 - 400 * np.exp(-np.arange(100) / 40), "")).values.shape == (100, 2)
    assert read(log(range(500, 600), "MQ2,MQ7\n")).values.shape == (100, 2)


def test_a_named_sensor_is_never_a_clock(read):
    for header in ("NO2,VOC\n", "left,right\n"):
        assert read(log(range(18, 30), header)).values[:, 0].tolist() == list(range(18, 30))


@pytest.mark.parametrize("header", ["", "time,left,right\n", "time,T,right\n"])
def test_no_guess_beats_a_time_stamp(read, header):
    rows = (f"14:02:{row // 2:02},{300 + 7 * row}" for row in range(40))
    recording = read(log(rows, header))
    assert recording.rate_hz == 2
    assert len(recording.channels) == (1 if ",T," in header else 2)


def test_a_stamp_shows_the_unit_of_a_finer_count(read):
    recording = read(log((f"14:02:{row // 50:02},{4210 + 20 * row}" for row in range(400)), "stamp,time,a\n"))
    assert (recording.rate_hz, recording.notes[-1]) == (50, "time from time, in ms")


def test_an_even_stamp_beats_a_count_with_no_unit(read):
    recording = read(log((f"14:{row:02}:00,{4210 + 60_000 * row}" for row in range(30)), "stamp,time,a\n"))
    assert (recording.times_s[1], recording.notes[-1]) == (60, "time from stamp, as clock time")


@pytest.mark.parametrize(
    "form",
    [
        "%d/%m/%Y %H:%M",
        "%Y-%m-%d,%H:%M",
        "%I:%M %p",
        "%d.%m.%y %H.%M",
        "%H.%M.%S",
        "%Y-%m-%d_%H-%M-%S",
        "%s",
        "%d.%m.%y %H:%M:%S",
        "%Y%m%d_%H%M%S",
        "%Hh%Mm%Ss",
        "%a %d %b %Y %H:%M:%S GMT",
        "%B %d %Y %H:%M",
        "%Y年%m月%d日 %H:%M",
        "%d/%m/%Y - %H:%M",
        "%d.%m.%Y,%H.%M",
    ],
)
def test_a_row_every_five_minutes(read, form):
    stamps = map(dated(form), range(0, 9000, 300))
    recording = read(log(stamps, "date," * ("," in form) + "time,a\n"))
    assert recording.times_s.tolist() == list(range(0, 9000, 300))


@pytest.mark.parametrize("header", ["time_ms,a\n", ""])
def test_a_clock_that_restarts_gives_a_recording_for_each_run(save, header):
    path = save(log([*range(0, 3000, 100), *range(200, 2200, 100), *range(0, 2500, 100)], header))
    runs = read_recordings(path)
    assert [(run.name, len(run.values), run.rate_hz) for run in runs] == [
        (f"{path}#{number}", rows, 10) for number, rows in enumerate((30, 20, 25), 1)
    ]
    assert np.concatenate([run.values[:, 0] for run in runs]).tolist() == NOISE[:75].tolist()


def test_a_board_that_restarts_as_its_port_opens(save):
    runs = read_recordings(save(log([0, 100, *range(0, 3000, 100)], "time_ms,a\n")))
    assert [len(run.values) for run in runs] == [2, 30]


@pytest.mark.parametrize("name", ["Duration", "Runtime"])
def test_a_second_clock_need_not_start_at_zero(read, name):
    assert read(log((f"14:02:{t:06.3f},{90 + t}" for t in TIMES), f"time,{name},a\n")).channels == ("a",)


@pytest.mark.parametrize("header", ["t,a\n", ""])
def test_a_clock_that_restarts_often_is_no_sensor(save, header):
    runs = read_recordings(save(log([*range(0, 5000, 500)] * 4, header)))
    assert [(run.values.shape, run.rate_hz) for run in runs] == [((10, 1), 2)] * 4


def test_a_letter_that_is_a_unit_of_time_does_not_make_a_clock(read):
    assert read(log((f"{row},{40 + row / 4}" for row in range(40)), "time,h,a\n")).rate_hz == 1


def test_each_run_keeps_its_own_markers(save):
    runs = read_recordings(save("time,a\n" + cycle(0, 200) + cycle(0, 300)), ReadOptions(marker="PUMP_ON"))
    assert [(run.onsets_s, run.values.max()) for run in runs] == [((4,), 200), ((4,), 300)]


def test_a_second_clock_is_no_sensor(read):
    assert read(log((f"14:02:{t:06.3f},{5000 + 1000 * t}" for t in TIMES), "time,pc,a\n")).channels == ("a",)
    assert read(log((f"{t},{UNIX + t}" for t in TIMES), "time,pc,a\n")).channels == ("a",)


def test_without_time_the_rate_must_be_given(read):
    text = "a,b\n10,5\n30,5\n20,5\n"
    with pytest.raises(EnoseError, match=r"no time column.*--rate"):
        resample(read(text), 10)
    assert resample(read(text, rate_hz=5), 10).values[:, 0].tolist() == [10, 20, 30, 25, 20]


def test_jitter_is_interpolated_and_labels_follow(read):
    times = np.r_[0, np.arange(1, 50) / 10 + np.random.default_rng(2).uniform(-0.03, 0.03, 49)].round(4)
    rows = "".join(f"{t},{3 * t + 1},{'Air' if t < 2.05 else 'CO'}\n" for t in times)
    even = resample(read("time,MQ7,label\n" + rows), 4)
    assert even.values[:, 0] == pytest.approx(3 * np.arange(20) / 4 + 1)
    assert even.row_labels.tolist() == ["air"] * 9 + ["CO"] * 11


def test_a_lower_rate_takes_samples_and_does_not_average(read):
    assert resample(read(log(np.arange(400) / 100)), 10).values[:, 0].tolist() == NOISE[::10].tolist()


def test_a_gap_is_refused_until_it_is_allowed(read):
    recording = read(log(np.r_[0:20, 50:70] / 10))
    with pytest.raises(EnoseError, match=r"gap of 3\.1 s after 1\.9 s.*--max-gap 3\.5"):
        resample(recording, 10)
    assert len(resample(recording, 10, ReadOptions(max_gap_s=3.1)).values) == 70
    assert any("1 gap in time" in note for note in recording.notes)


def test_one_missed_sample_is_noted_but_in_our_own_files_is_a_gap(read):
    text = log(np.r_[0:20, 21:40] / 10)
    assert "1 single missed sample, interpolated" in resample(read(text), 10).notes
    with pytest.raises(EnoseError, match=r"gap of 0\.2 s"):
        resample(read("# enose_recording: 1\n# rate_hz: 10\n" + text), 10)


def cycle(start, gas, pause=0):
    air = "".join(f"{start + t},100\n" for t in range(4))
    return (
        air
        + "## PUMP_ON ##\n"
        + "".join(f"{start + pause + t},{gas}\n" for t in range(4, 12))
        + "PUMP_ONLINE\n"
    )


def test_markers_split_cycles(save):
    path = save("time,a\n" + cycle(0, 200) + cycle(12, 300) + cycle(90, 400))
    cycles = read_recordings(path, ReadOptions(marker="pump_on"))
    assert [each.name for each in cycles] == [f"{path}#{number}" for number in (1, 2, 3)]
    assert sum(len(each.values) for each in cycles) == 36
    assert len({each.digest for each in cycles}) == 3
    for each, gas in zip(cycles, (200, 300, 400), strict=True):
        onset = int(each.onsets_s[0])
        assert resample(each, 1).values[onset - 2 : onset + 2, 0].tolist() == [100, 100, gas, gas]
    with pytest.raises(EnoseError, match=r"'valve'.*such as 'PUMP_ON'"):
        read_recordings(path, ReadOptions(marker="valve"))


def test_a_pause_at_the_marker_puts_no_gas_in_the_baseline(read):
    recording = read("time,a\n" + cycle(0, 200, pause=5), marker="PUMP_ON")
    with pytest.raises(EnoseError, match="--max-gap 6"):
        resample(recording, 1)
    even = resample(recording, 1, ReadOptions(max_gap_s=6))
    assert (even.onsets_s, even.values[:, 0].tolist()) == ((9,), [100] * 9 + [200] * 8)


def test_a_cycle_without_clean_air_before_it_is_left_out_and_noted(save):
    path = save("time,a\n" + cycle(0, 200) + cycle(12, 300, pause=60) + cycle(84, 400))
    first, third = read_recordings(path, ReadOptions(marker="PUMP_ON"))
    assert (third.name, third.values.max()) == (f"{path}#3", 400)
    assert first.notes[0].endswith("before their marker: #2")


def test_cycles_take_their_label_and_group_at_the_onset(save):
    rows = [f"{t},{NOISE[t]},{'tea' if t < 12 else 'rose'},d{t // 12}\n" for t in range(24)]
    path = save("".join(["time,a,label,day\n", *rows[:4], "GO\n", *rows[4:15], "GO\n", *rows[15:]]))
    cycles = read_recordings(path, ReadOptions(marker="GO", group="day"))
    assert [(each.label, each.group) for each in cycles] == [("tea", "d0"), ("rose", "d1")]


def test_a_marker_in_a_column(read):
    assert read("time,a,event\n0,5,\n1,9,\n2,4,gas on\n3,7,\n", marker="gas on").onsets_s == (2,)
