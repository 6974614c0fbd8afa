"""Temperature and humidity in recordings and in board files."""

import numpy as np
import pytest

from enose.base.errors import EnoseError
from enose.board import load_board
from enose.board.files import board_text
from enose.build import build
from enose.recordings import format_recording, read_recordings, resample
from enose.simulator import Scene, play


def read(tmp_path, header, cells, odd_row=None):
    rows = [
        f"{k / 10},{500 + k % 7},{300 + k % 5},{odd_row if odd_row and k == 3 else cells}" for k in range(30)
    ]
    (tmp_path / "tea.csv").write_text("\n".join([f"time_s,MQ2,MQ3,{header}", *rows]), encoding="utf-8")
    (recording,) = read_recordings(tmp_path / "tea.csv")
    assert recording.channels == ("MQ2", "MQ3")
    return recording, " ".join(recording.notes)


@pytest.mark.parametrize(
    ("header", "cells", "note"),
    [
        ("temperature_c,humidity_rh", "20,45", ""),
        ("T,H", "20,45", ""),
        ("RH (%),Temp (°C),pressure", "45,20,1013", "columns left out: pressure"),
        ("temp_f,hum", "68,45", "temp_f is read as degrees Fahrenheit"),
        ("Temp (°F),hum", "68,45", "Fahrenheit"),
        ("temp,humidity", "293.15,0.45", "kelvins humidity is read as a fraction"),
        ("heater_temp,temp,abs_humidity,humidity", "320,20,7.8,45", ""),
        ("bmp_temp,sht_temp,sht_hum", "27,20,45", "taken from sht_temp and sht_hum"),
    ],
)
def test_each_scale_is_read_and_any_guess_is_told(tmp_path, header, cells, note):
    recording, notes = read(tmp_path, header, cells)
    assert recording.weather == pytest.approx(np.tile([20, 45], (30, 1))) and note in notes


def test_a_temperature_that_may_be_fahrenheit_is_not_read(tmp_path):
    recording, notes = read(tmp_path, "temp,hum", "72,45")
    assert recording.weather is None and "temp is about 72, too warm for air in °C" in notes
    assert read(tmp_path, "temperature_c,hum", "72,45")[0].weather[0, 0] == 72


@pytest.mark.parametrize(
    ("row", "note"), [("-999,45", "line 5: temp is -999 °C"), ("20,255", "line 5: hum is 255 %")]
)
def test_an_impossible_value_is_named_and_costs_only_its_rows_weather(tmp_path, row, note):
    recording, notes = read(tmp_path, "temp,hum", "20,45", row)
    assert note in notes and len(recording.values) == 30
    assert np.flatnonzero(np.isnan(recording.weather).any(axis=1)).tolist() == [3]


def test_our_own_files_keep_the_weather_and_its_gaps(tmp_path):
    written = play(Scene(4, rh=[(0, 30), (4, 80)]), "pico-sht40")
    written.weather[:25] = np.nan
    (tmp_path / "scene.csv").write_text(format_recording(written))
    (found,) = read_recordings(tmp_path)
    np.testing.assert_array_equal(found.weather, written.weather)
    np.testing.assert_array_equal(resample(found, 5).weather, written.weather[::2])


def board_with(tmp_path, name, table):
    (tmp_path / "mine.toml").write_text(f"{board_text(name)}\n[weather]\n{table}\n")
    return load_board(tmp_path / "mine.toml")


@pytest.mark.parametrize(
    ("name", "table", "message"),
    [
        (
            "uno-mq6",
            'part = "SHT31"\nsda = "A4"\nscl = "A5"',
            "the C firmware has no I2C, so it cannot read an SHT3x",
        ),
        ("pico-ads1115", 'part = "DHT22"', "should be 'SHT3x', 'SHT4x', or 'caller'"),
        ("pico-ads1115", 'part = "SHT40"', "needs the keys sda and scl"),
        ("pico-ads1115", 'part = "SHT40"\nsda = 0\nscl = 1', "with sda on GP4 and scl on GP5"),
        ("pico-ads1115", 'part = "SHT30"\nsda = 4\nscl = 5\naddress = 0x46', "0x44 or 0x45"),
        ("pico-mcp3208", 'part = "SHT40"\nsda = 1\nscl = 0', "weather: GP1 and GP0 are not SDA and SCL"),
    ],
)
def test_a_sensor_that_cannot_work_is_refused(tmp_path, name, table, message):
    with pytest.raises(EnoseError, match=message):
        board_with(tmp_path, name, table)


def test_a_callers_weather_is_for_a_library_alone(tmp_path):
    with pytest.raises(EnoseError, match="only `build --library`"):
        build(None, tmp_path / "project", board_with(tmp_path, "uno-mq6", 'part = "caller"'))
