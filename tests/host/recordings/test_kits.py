"""Several copies of one sensor in a file: CSV with a column that numbers them, and Bosch's own format."""

import json
from collections import Counter

import numpy as np
import pandas as pd
import pytest

from enose.base.errors import EnoseError
from enose.prediction import predict_readings
from enose.recordings import ReadOptions, inspect_files, read_recordings, resample
from enose.training import TrainOptions, fit_recordings, train
from tests.support import shared

KEYS = ["label_tag", "error_code", "sensor_index", "sensor_id", "timestamp_since_poweron", "real_time_clock"]
KEYS += ["heater_profile_step_index", "resistance_gassensor"]
PROFILES = {"hot": [[320, 5], [100, 10], [200, 5]], "mild": [[250, 5], [100, 10], [200, 5]]}


def ohms(sensor, cycle, step, tag=0):
    return 100_000 * (step + 1) * (1 + tag % 3) + 1000 * sensor + cycle


def kit(tags=(1001,) * 8, profiles=("hot", "hot"), sleeps=0, flagged=()):
    """A cycle of 4 s for each tag. With `sleeps`, the sensors rest after every second one."""
    rows = []
    for cycle, tag in enumerate(tags):
        for step, after_ms in enumerate((1000, 3000, 4000)):
            time_ms = 4000 * (cycle + cycle // 2 * sleeps) + after_ms
            for sensor in range(len(profiles)):
                error = int((sensor, cycle, step) in flagged)
                rows += [[tag, error, sensor, 700 + sensor, time_ms, 0, step, ohms(sensor, cycle, step, tag)]]
    config = {
        "heaterProfiles": [
            {"id": name, "timeBase": 200, "temperatureTimeVectors": steps} for name, steps in PROFILES.items()
        ],
        "dutyCycleProfiles": [{"id": "duty", "numberScanningCycles": 2, "numberSleepingCycles": sleeps}],
        "sensorConfigurations": [
            {"sensorIndex": sensor, "heaterProfile": name, "dutyCycleProfile": "duty"}
            for sensor, name in enumerate(profiles)
        ],
    }
    body = {"dataColumns": [{"key": key} for key in KEYS], "dataBlock": rows}
    return json.dumps({"configBody": config, "rawDataBody": body})


def names(*entries):
    return json.dumps({"labelInformation": [{"labelTag": tag, "labelName": name} for tag, name in entries]})


def test_each_sensor_of_a_kit_is_a_recording_and_a_group(save):
    path = save(kit(flagged=[(1, 2, 1)]), "mint.bmerawdata")
    save(names((1001, "Specimen 1001"), (1001, "mint leaf")), "mint.bmelabelinfo")
    first, second = read_recordings(path.parent)
    assert (first.channels, first.units, first.rate_hz) == (("gas@0", "gas@1", "gas@2"), "ohms", 0.25)
    assert [(each.label, each.group) for each in (first, second)] == [
        ("mint leaf", f"sensor {n}") for n in (700, 701)
    ]
    cycles = [0, 1, 3, 4, 5, 6, 7]
    assert second.values.tolist() == [[ohms(1, cycle, step, 1001) for step in range(3)] for cycle in cycles]
    assert any("both 'Specimen 1001' and 'mint leaf'" in note for note in first.notes)


def test_sleep_is_no_gap_and_makes_up_no_cycle(save):
    first, _ = read_recordings(save(kit(sleeps=6), "mint_1.bmerawdata"))
    assert (first.label, first.rate_hz) == ("mint", 1 / 16)
    assert resample(first, 1 / 16).values.tolist() == first.values.tolist()


def test_tags_with_no_name_or_none_set(save):
    path = save(kit([1] + [1001] * 20 + [0] * 9 + [1002] * 10, ["hot"]), "log.bmerawdata")
    save(names((1, "Button 1"), (1001, "tea")), "log.bmelabelinfo")
    runs = read_recordings(path)
    assert [(run.label, len(run.values)) for run in runs] == [("tea", 20), ("tag 1002", 10)]
    assert any("tag 1002 has no name" in note for note in runs[0].notes)


def test_mixed_profiles_are_refused_until_one_is_chosen(tmp_path, save):
    save(kit(profiles=["mild", "hot", "mild"]), "a_1.bmerawdata")
    save(kit(profiles=["hot"]), "b_1.bmerawdata")
    assert inspect_files(tmp_path)[0].summary()["sensors"] == {
        "0": "mild/duty",
        "1": "hot/duty",
        "2": "mild/duty",
    }
    with pytest.raises(EnoseError, match=r"mixes 2 heater profiles.*--heater-profile (hot|mild)/duty"):
        read_recordings(tmp_path)
    chosen = read_recordings(tmp_path, ReadOptions(heater_profile="mild/duty"))
    assert [each.group for each in chosen] == ["sensor 700", "sensor 702"]
    with pytest.raises(EnoseError, match="asks for cold, but it has"):
        read_recordings(tmp_path, ReadOptions(heater_profile="cold"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        (kit()[:150], "cut off before its rows"),
        (kit()[:-20], "--skip-bad-rows"),
        (kit(tags=()), "no measurements"),
        (kit().replace("sensor_id", "serial"), "lacks a part"),
        ("[1, 2]", "lacks a part"),
        (kit(flagged=[(0, cycle, 2) for cycle in range(8)]), "sensor 0: no cycle has every step"),
    ],
    ids=range(7),
)
def test_bad_kit_files(save, text, message):
    with pytest.raises(EnoseError, match=message):
        read_recordings(save(text, "mint_1.bmerawdata"))


def test_a_cut_file_gives_its_whole_cycles_and_cut_names_are_refused(save):
    path = save(kit()[:-20], "mint_1.bmerawdata")
    assert [len(each.values) for each in read_recordings(path, ReadOptions(skip_bad_rows=True))] == [8, 7]
    save(names((1001, "tea"))[:-5], "mint_1.bmelabelinfo")
    with pytest.raises(EnoseError, match=r"bmelabelinfo: is empty, cut off or damaged"):
        read_recordings(path, ReadOptions(skip_bad_rows=True))


def test_a_model_refuses_another_profile_and_another_pace(tmp_path, save):
    for tag, label in ((1, "tea"), (2, "mint")):
        save(kit([tag] * 8, ["hot"] * 5), f"data/{label}_1.bmerawdata")
    model = fit_recordings(read_recordings(tmp_path / "data"))
    readings = predict_readings(
        model, tmp_path / "data/tea_1.bmerawdata", options=ReadOptions(sensors=("3",))
    )
    assert [reading.label for reading in readings] == ["tea"] * 8
    for other in (kit(profiles=["mild"]), kit(sleeps=3)):
        with pytest.raises(EnoseError, match="another heater profile"):
            predict_readings(model, save(other, "other.bmerawdata"))
    with pytest.raises(EnoseError, match="cycle lasts 3 s, and the model's 4 s"):
        predict_readings(model, save(log("sensor_id").to_csv(index=False)))


def log(column):
    places = np.ndindex(8, 3, 2)
    rows = [(3 * cycle + step, sensor + 1, step, ohms(sensor, cycle, step)) for cycle, step, sensor in places]
    frame = pd.DataFrame(rows, columns=["time_s", column, "n", "gas"])
    return frame.assign(gas_log=np.log(frame["gas"]))


@pytest.mark.parametrize(("column", "said"), [("sensor_id", None), ("unit", "unit")])
def test_a_column_parts_the_copies(save, column, said):
    path = save(log(column).to_csv(index=False))
    assert [each.group for each in read_recordings(path, ReadOptions(sensor_column=said))] == [
        "sensor 1",
        "sensor 2",
    ]
    (second,) = read_recordings(path, ReadOptions(sensor_column=said, sensors=("2",)))
    assert second.values.tolist() == [[ohms(1, cycle, step) for step in range(3)] for cycle in range(8)]
    with pytest.raises(EnoseError, match="asks for 3, but it has 1, 2"):
        read_recordings(path, ReadOptions(sensor_column=said, sensors=("3",)))


def test_copies_may_be_read_as_an_array(read):
    recording = read(log("sensor_id").drop(columns="gas_log").to_csv(index=False), sensor_column="none")
    assert recording.values[0].tolist() == [ohms(sensor, 0, step) for sensor in (0, 1) for step in range(3)]


def test_the_real_kit_files():
    reports = [each for each in inspect_files(shared("data/bme68x")) if each.path.suffix == ".bmerawdata"]
    assert [(len(each.cycles), len(each.channels), set(each.labels())) for each in reports] == [
        (8, 10, {"Air1001"}),
        (8, 10, {"Specimen avo41"}),
        (8, 10, {"banana1001", "banana1002"}),
        (8, 10, {"Specimen 1001"}),
    ]
    assert list(Counter(reports[3].sensors().values()).values()) == [2] * 4
    rows = np.array(json.loads(reports[1].path.read_text())["rawDataBody"]["dataBlock"])
    assert reports[1].cycles[5].values == pytest.approx(
        rows[rows[:, 0] == 5, 7].reshape(-1, 10)[1:], rel=1e-12
    )


@pytest.mark.slow
def test_real_tea_on_the_same_sensor_and_after_a_lesson_on_the_other(save):
    header, *lines = shared("data/bme68x/teabags.csv").read_text().splitlines(keepends=True)
    rows = pd.DataFrame([(*line.split(",")[:2], line) for line in lines], columns=["sensor", "label", "line"])
    sittings = rows.groupby(["sensor", "label"])["line"]
    cycle, own = sittings.cumcount() // 10, rows["sensor"] == "1"
    early = cycle < 0.07 * sittings.transform("size")

    def file(chosen, name):
        return save(header + "".join(rows["line"][chosen]), name)

    options = TrainOptions(reading=ReadOptions(step_column="index", rate_hz=0.093))
    model = train(file(own & early, "early.csv"), options)
    for scored, lessons in (
        (own & ~early, None),
        (~own & (cycle > 0), file(~own & (cycle == 0), "lessons.csv")),
    ):
        labels = [
            reading.label for reading in predict_readings(model, file(scored, "later.csv"), teach=lessons)
        ]
        assert np.mean(rows["label"][scored][::10] == labels) >= 0.97
