"""Columns that are no sensors, and logs with a sensor on each row."""

import json

import numpy as np
import pandas as pd
import pytest

from enose.base.errors import EnoseError
from enose.recordings import (
    ReadOptions,
    code_channels,
    inspect_files,
    match_columns,
    read_recordings,
    read_table,
)

ROW = np.arange(60)
NOISE = pd.DataFrame(np.random.default_rng(0).integers(300, 400, (60, 2)), columns=["MQ3", "left"])
LABELS = np.repeat(["clove", "lime", "mint"], 20)
STAND_INS = {
    "a label's code": np.repeat([7.5, 2, 40], 20),
    "a code with two rows relabelled": np.repeat([7.5, 2, 40], [22, 18, 20]),
    "a row counter": ROW + 500,
    "a cycle counter": ROW // 5,
    "a counter that restarts in each class": ROW % 20 // 2,
    "a clock": np.cumsum(np.random.default_rng(1).uniform(1, 9, 60)),
    "a shuffled cycle counter": np.random.default_rng(1).permutation(ROW // 5),
    "shuffled Unix times": np.random.default_rng(1).uniform(1.71e9, 1.72e9, 60),
    "shuffled row numbers": np.random.default_rng(1).permutation(60),
}


@pytest.mark.parametrize("kind", STAND_INS)
def test_a_table_leaves_out_what_stands_in_for_the_label(save, kind):
    path = save(NOISE.assign(label=LABELS, kode=STAND_INS[kind]).to_csv(index=False))
    table = read_table(path)
    assert (table.columns, table.values.tolist()) == (("MQ3", "left"), NOISE.to_numpy().tolist())
    assert "kode (" in table.notes[0]
    assert read_table(path, ReadOptions(channels=("MQ3", "kode"))).columns == ("MQ3", "kode")


def test_a_code_shows_only_across_the_files_of_a_folder(tmp_path, save):
    for code, label in enumerate(("clove", "lime", "mint")):
        save(NOISE.assign(s9=code)[label == LABELS].to_csv(index=False), f"{label}/rows.csv")
    assert read_table(tmp_path).columns == ("MQ3", "left")
    assert {report.channels for report in inspect_files(tmp_path, table=True)} == {("MQ3", "left")}


def test_environment_is_left_out_of_a_table_unless_a_model_asks_for_it(save):
    weather = dict.fromkeys(
        ["S1_Temperature_C", "S1_Humidity_%", "S1_Pressure_Pa", "temp_mean", "dht_h", "tempC"], ROW % 7
    )
    table = read_table(save(NOISE.assign(label=LABELS, **weather).to_csv(index=False)))
    assert table.columns == ("MQ3", "left")
    assert match_columns(table, ["temp_mean", "MQ3"], named=True).values[:, 0].tolist() == (ROW % 7).tolist()


@pytest.mark.parametrize("codes", [np.repeat([0, 5000, 0], 20), ROW // 6])
def test_a_channel_of_codes_in_a_recording(read, codes):
    frame = NOISE.assign(time=ROW, kode=codes, label=np.repeat(["air", "tea", "air"], 20))
    assert code_channels([read(frame.to_csv(index=False))]) == [2]


def test_readings_below_zero_are_no_codes(read):
    swing = (40 * np.sin(ROW / 5)).round()
    frame = pd.DataFrame({"time": ROW, "swing": swing, "flicker": ROW % 3 - 1, "dip": np.maximum(swing, -1)})
    assert read(frame.to_csv(index=False)).values[:, 0].tolist() == swing.tolist()


def test_a_missing_code_in_a_table(save):
    path = save(NOISE.assign(label=LABELS, left=NOISE["left"].mask(ROW % 9 == 4, -999)).to_csv(index=False))
    with pytest.raises(EnoseError, match="line 6: left holds -999"):
        read_table(path)
    assert (
        read_table(path, ReadOptions(missing=(-999,))).values.tolist() == NOISE[ROW % 9 != 4].values.tolist()
    )


def test_home_assistant_writes_only_changes(read):
    changes = {"mq3": {t: 300 + t for t in range(6)}, "mq7": {0: 50, 4: 60}, "temperature": {2: 21}}
    rows = (
        f"sensor.{name},{value},2024-03-14T09:00:0{t}.00{len(name) % 9}Z\n"
        for name, values in changes.items()
        for t, value in values.items()
    )
    recording = read("entity_id,state,last_changed\n" + "".join(rows))
    assert recording.channels == ("sensor.mq3", "sensor.mq7")
    assert recording.values.T.tolist() == [[300, 301, 302, 303, 304, 305], [50, 50, 50, 50, 60, 60]]


def test_sensors_one_after_another_with_no_time(read):
    recording = read(NOISE.melt(var_name="sensor").to_csv(index=False))
    assert (recording.channels, recording.values.tolist()) == (("MQ3", "left"), NOISE.to_numpy().tolist())


@pytest.mark.parametrize("name", ["sensor_id", "device"])
def test_numbered_sensors_in_turn_from_within_a_round(read, name):
    rows = [f"{t},{sensor},{100 * sensor + t % 3}\n" for t in range(6) for sensor in (1, 2, 3)]
    text = f"time,{name},ohms\n" + "".join(rows[1:])
    assert read(text, channels=("ohms 2",)).values[:, 0].tolist() == [201, 202, 200, 201, 202]
    recording = read(text)
    assert dict(zip(recording.channels, recording.values[0], strict=True)) == {
        f"ohms {sensor}": 100 * sensor + 1 for sensor in (1, 2, 3)
    }


@pytest.mark.parametrize("ids", [(1, 2), (34, 35, 32), (2600, 2602, 2611)])
@pytest.mark.parametrize(("apart", "late_ms"), [(0, 0), (2000, 7)])
def test_time_id_and_value_with_no_header(read, ids, apart, late_ms):
    """Either the shared times or the sensors' own levels show it."""
    values = np.random.default_rng(0).integers(300, 400, (20, len(ids))) + apart * np.arange(len(ids))
    rows = (f"{1000 * t + late_ms * k},{ids[k]},{value}\n" for (t, k), value in np.ndenumerate(values))
    recording = read("".join(rows))
    assert recording.channels == tuple(f"value {each}" for each in ids)
    assert (recording.values.tolist(), recording.rate_hz) == (values.tolist(), 1)


def test_time_id_and_value_under_unknown_names(read):
    rows = (f"{t},{101 + k},{value}\n" for (t, k), value in np.ndenumerate(NOISE))
    assert read("temps,capteur,valeur\n" + "".join(rows)).values.tolist() == NOISE.to_numpy().tolist()


def test_a_signal_that_comes_down_to_zero_has_no_code(read):
    frame = pd.DataFrame({"time": ROW, "fall": np.maximum(400 - 8 * ROW, 0), "alarm": ROW % 9 > 0})
    assert read(frame.astype(int).to_csv(index=False)).values.shape == (60, 2)


def test_what_monitor_prints_and_json_files_in_a_folder(tmp_path, save):
    messages = [{"type": "hello", "rate_hz": 10, "sensors": ["MQ-2", "MQ-3"]}]
    for n, codes in enumerate(NOISE.to_numpy().tolist()):
        messages += [{"type": "sample", "n": 1840 + n, "codes": codes}]
        messages += [{"type": "state", "warmup_s": 0}] * (n % 10 == 0)
    # The computer receives them in bursts.
    stamped = ({"time": f"2024-03-14T09:00:{n // 9:02}.000+00:00"} | each for n, each in enumerate(messages))
    save("".join(json.dumps(message) + "\n" for message in stamped), "tea_1.json")
    save('{\n  "board": "uno",\n  "interval_ms": 100\n}', "settings.json")
    (recording,) = read_recordings(tmp_path)
    assert (recording.channels, recording.rate_hz, recording.units) == (("MQ-2", "MQ-3"), 10, "counts")
    assert recording.values.tolist() == NOISE.to_numpy().tolist()


def test_a_count_that_goes_round_with_no_sensor_following_is_left_out(read):
    recording = read(NOISE.assign(time=ROW, paket=ROW % 8).to_csv(index=False))
    assert (recording.channels, len(recording.values)) == (("MQ3", "left"), 60)


@pytest.mark.parametrize(
    "printed",
    [
        tuple,
        list,
        lambda row: dict(zip(NOISE, row, strict=True)),
        lambda row: "{},{}\r\n".format(*row).encode(),
    ],
)
def test_what_python_prints(read, printed):
    rows = NOISE.to_numpy().tolist()
    assert read("".join(f"{printed(row)}\n" for row in rows)).values.tolist() == rows


def test_a_json_list_of_rows_and_mqtt_topics(read):
    rows = NOISE.to_numpy().tolist()
    assert read(json.dumps(rows)).values.tolist() == rows
    assert read("".join(f"nose/mq3 {a}\nnose/mq7 {b}\n" for a, b in rows)).values.tolist() == rows
