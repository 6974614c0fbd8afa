"""Files with a column of heater steps."""

import numpy as np
import pandas as pd
import pytest

from enose.base.errors import EnoseError
from enose.prediction import predict_readings
from enose.recordings import dead_channels, inspect_files, match_channels, read_recordings, resample
from enose.training import fit_recordings


def cycled(name, rows):
    """Two sensors at four steps, taken in the order 0, 3, 1, 2. A value spells its sensor, step and cycle."""
    cycle, turn = np.divmod(np.array(rows), 4)
    step = np.array([0, 3, 1, 2])[turn]
    columns = {"time_s": rows, "a": 1000 + 100 * step + cycle, "b": 2000 + 100 * step + cycle, name: step}
    return pd.DataFrame(columns)


@pytest.mark.parametrize("name", ["heater_step", "GasIndex", "index"])
@pytest.mark.parametrize(("lost", "kept"), [([13], [3]), ([12], [3]), ([14, 15, 16, 17], [3, 4])])
def test_heater_cycles_are_samples_and_one_with_a_lost_step_is_dropped(read, name, lost, kept):
    recording = read(cycled(name, [row for row in range(2, 47) if row not in lost]).to_csv(index=False))
    cycles = [cycle for cycle in range(1, 11) if cycle not in kept]
    assert recording.channels == tuple(f"{sensor}@{step}" for sensor in "ab" for step in range(4))
    assert recording.values.tolist() == [
        [sensor + 100 * step + cycle for sensor in (1000, 2000) for step in range(4)] for cycle in cycles
    ]
    assert (recording.times_s.tolist(), recording.rate_hz) == ([4 * (cycle - 1) for cycle in cycles], 0.25)
    assert any(f"a, b follow {name}" in note for note in recording.notes)
    assert not dead_channels([recording])


def test_a_step_that_lasts_several_rows_gives_its_last(read):
    frame = cycled("heater_step", range(20)).drop(columns="time_s")
    settling = pd.concat([frame.assign(a=5), frame]).sort_index(kind="stable")
    recording = read(settling.to_csv(index=False), rate_hz=1)
    assert (recording.values[:, 0].tolist(), recording.rate_hz) == ([1000, 1001, 1002, 1003, 1004], 1)


def test_a_step_that_the_end_of_the_file_cuts_short_is_lost(read):
    steps = np.tile(np.repeat([0, 1], [6, 9]), 4)[:-5]
    frame = pd.DataFrame({"heater_step": steps, "MQ7": 100 + np.arange(len(steps))})
    assert read(frame.to_csv(index=False)).values.tolist() == [[105, 114], [120, 129], [135, 144]]


def test_with_no_clock_two_cycles_are_not_spliced(read):
    frame = pd.DataFrame({"heater_step": [0, 1] * 8, "MQ7": range(100, 116)}).drop([5, 8])
    recording = read(frame.to_csv(index=False), rate_hz=1)
    assert recording.values.tolist() == [[first, first + 1] for first in (100, 102, 110, 112, 114)]


def test_steps_that_count_from_one_and_a_single_cycle_under_any_name(read):
    recording = read("n,gas\n1,500\n2,90\n3,40\n", step_column="n")
    assert (recording.channels, recording.values.tolist()) == (("gas@0", "gas@1", "gas@2"), [[500, 90, 40]])


def test_cycles_are_never_blended(read):
    frame = cycled("heater_step", [row for row in range(40) if row != 13])
    frame["time_s"] *= 0.99
    assert (resample(read(frame.to_csv(index=False)), 0.25).values[:, 0] - 1000).tolist() == [
        0, 1, 2, 2, 4, 5, 6, 7, 8, 9
    ]  # fmt: skip


def mixed_board():
    frame = cycled("heater_step", range(120)).drop(columns="b")
    return frame.assign(MQ2=300 + frame["time_s"] // 3 + np.random.default_rng(0).integers(0, 4, 120))


def test_a_steady_sensor_keeps_its_plain_name(read, save):
    frame = mixed_board()
    text = frame.to_csv(index=False)
    recording = read(text)
    assert recording.channels == ("a@0", "a@1", "a@2", "a@3", "MQ2") == inspect_files(save(text))[0].channels
    assert recording.values[:, 4].tolist() == frame["MQ2"][frame["heater_step"] == 3].tolist()
    every_step = read(text, steady=())
    assert len(every_step.channels) == 8
    assert match_channels(every_step, recording.channels, True).values.tolist() == recording.values.tolist()
    assert read(text, steady=("A",)).channels[:2] == ("a", "MQ2@0")


def test_other_steps_or_none_do_not_match(read):
    text = mixed_board().to_csv(index=False)
    with pytest.raises(EnoseError, match="a has 4 heater steps, but 2 in the model"):
        match_channels(read(text), ["a@0", "a@1"], True)
    with pytest.raises(EnoseError, match="lacks a"):
        match_channels(read(text), ["a"], True)
    with pytest.raises(EnoseError, match="--step-column"):
        match_channels(read(text, step_column="none"), ["a@0", "a@1"], True)


def test_the_heaters_temperature_may_give_the_steps(read):
    frame = cycled("heater_temp", range(40))
    frame["heater_temp"] = 200 + 50 * frame["heater_temp"]
    assert read(frame.to_csv(index=False)).channels[:4] == ("a@200", "a@250", "a@300", "a@350")


def test_the_clean_air_that_files_start_in_is_not_learnt_as_their_gas(tmp_path, save):
    random, (cycle, step) = np.random.default_rng(0), np.divmod(np.arange(24), 3)
    for number in range(6):
        for label, left in (("mint", 0.7), ("clove", 0.3)):
            ohms = 1e5 * (1 + step) * np.where(cycle < 3, 1, left) * random.normal(1, 0.005, 24)
            frame = pd.DataFrame({"time_s": 2 * np.arange(24), "heater_step": step, "gas": ohms})
            path = save(frame.to_csv(index=False), f"{label}_{number}.csv")
    readings = predict_readings(fit_recordings(read_recordings(tmp_path)), path)
    assert [reading.best for reading in readings] == ["air"] * 3 + ["clove"] * 5
