"""Rows of statistics with no label, and last samples that look like them."""

import numpy as np
import pandas as pd
import pytest

from enose.base.errors import EnoseError
from enose.recordings import read_table

ROW = np.arange(80)
RANDOM = np.random.default_rng(0)
RESPONSE = 300 + np.outer(np.exp(-(((ROW - 30) / 12) ** 2)), [200, 90, 400]) + RANDOM.normal(0, 2, (80, 3))
PULSE = pd.DataFrame(RESPONSE.round(), columns=["MQ3", "MQ7", "left"])
RAMP = pd.DataFrame({"MQ3": 300 + 3 * ROW, "MQ7": 120 + 2 * ROW, "MQ9": 500 + ROW})
EVERY = ["max", "count", "median", "sum", "std", "min", "mean"]


def text(frame, names, between=""):
    totals = frame.select_dtypes("number").agg(names).round(2).reindex(columns=frame.columns)
    return frame.to_csv(index=False) + between + totals.to_csv(index=False, header=False)


@pytest.mark.parametrize("names", [["max"], ["std"], ["count"], ["sum"], ["mean"], ["min", "max"], EVERY])
@pytest.mark.parametrize("frame", [PULSE, PULSE.assign(label="lime"), PULSE.assign(time=ROW / 2)])
def test_totals_are_passed_over(read, frame, names):
    recording = read(text(frame, names))
    assert recording.values.tolist() == PULSE.to_numpy().tolist()
    assert any("from line 82: each column's" in note for note in recording.notes)


@pytest.mark.parametrize(
    ("names", "between"), [(["max"], "\n"), (["median"], ",,\n"), (["max", "min"], ""), (EVERY, "")]
)
def test_a_ramp_keeps_its_last_sample_and_loses_its_totals(read, names, between):
    assert read(text(RAMP, names, between)).values.tolist() == RAMP.to_numpy().tolist()


def test_totals_above_the_rows_and_of_each_other(read):
    on_top = pd.concat([PULSE.agg(["sum", "max"]), PULSE])
    with_mean = pd.concat([PULSE, PULSE.agg(["mean"])])
    for content in (on_top.to_csv(index=False), text(with_mean, ["sum"])):
        assert read(content).values.tolist() == PULSE.to_numpy().tolist()


def test_totals_whose_row_number_goes_on(read):
    frame = pd.concat([PULSE, PULSE.agg(["mean", "std"])], ignore_index=True)
    assert read(frame.to_csv()).values.tolist() == PULSE.to_numpy().tolist()


def test_a_doubtful_row_is_asked_about(read):
    content = text(PULSE[["MQ3"]], ["max"])
    with pytest.raises(EnoseError, match=r"line 82: .* each column's maximum\. .*--skip-bad-rows"):
        read(content)
    assert read(content, skip_bad_rows=True).values[:, 0].tolist() == PULSE["MQ3"].tolist()


SAMPLES = {
    "a ramp": RAMP,
    "a falling ramp": 900 - RAMP,
    "a ramp that has just come to rest": RAMP.clip(upper=RAMP.iloc[-2], axis=1),
    "a plateau": RAMP.clip(upper=RAMP.iloc[40], axis=1),
    "flat channels": 0 * RAMP + [300, 120, 500],
    "a flicker": 300 + RAMP % 2,
    "a sawtooth": pd.DataFrame({f"MQ{n}": 100 * n + ROW % 8 * 5 for n in range(1, 9)}),
}


@pytest.mark.parametrize("case", SAMPLES)
def test_a_last_sample_is_read(read, case):
    assert read(SAMPLES[case].to_csv(index=False)).values.tolist() == SAMPLES[case].to_numpy().tolist()


def test_a_class_may_be_called_average(save):
    frame = PULSE.set_axis(["good", "average"] * 40).rename_axis("label")
    assert read_table(save(frame.to_csv() + "Median,1,2,3\n")).labels == tuple(frame.index)
