"""Board files whose samples are heater cycles, and what may be bound to them."""

from dataclasses import replace

import pytest

from enose.base.errors import EnoseError
from enose.board import load_board
from enose.board.circuit import ohms_of
from enose.board.concerns import warnings
from enose.board.files import board_text
from enose.build.c import runtime_files
from enose.build.micropython import device_files
from enose.pipeline.binding import board_signature
from enose.recordings import ReadOptions, read_recordings
from enose.simulator import simulate
from enose.training import TrainOptions, fit_recordings
from tests.support import shared

MQ7, BME = "uno-mq7", "pico-bme688"
SECOND_CYCLE = '{{ pin = "D6", phases = [{{ volts = 5, seconds = {} }}, {{ volts = 2, seconds = {} }}] }}'
SEQUENCE = 'valve = "D3"\n[sequence]\npurge_s = 0\nbaseline_s = 300\nexpose_s = 300\nrecover_s = 0\n'


@pytest.fixture
def edited(tmp_path):
    def load(shipped, *pairs):
        text = board_text(shipped).replace(f'name = "{shipped}"', 'name = "own"')
        for old, new in zip(pairs[::2], pairs[1::2], strict=True):
            assert old in text
            text = text.replace(old, new, 1)
        (tmp_path / "own.toml").write_text(text)
        return load_board(tmp_path / "own.toml")

    return load


def test_a_cycled_sensor_has_a_channel_for_each_step_and_a_steady_one_its_name():
    board = load_board(MQ7)
    assert (board.names, board.period_us) == (("MQ-7@0", "MQ-7@1", "MQ-4", "MQ-8"), 150_000_000)
    assert load_board(BME).names == tuple(f"BME688@{step}" for step in range(10))


def test_phases_without_per_cycle_are_sampled_at_the_rate_as_in_release_0_1_with_a_warning(edited):
    board = edited(MQ7, "per_cycle = true", "")
    assert (board.names, board.rate_hz) == (("MQ-7", "MQ-4", "MQ-8"), 10)
    assert "per_cycle = true" in warnings(board)[0]


def test_a_board_with_no_cycle_gets_none_of_its_code():
    assert "enose_cycle.c" not in runtime_files(None, load_board("uno-mq6"))
    assert not [
        name for name in device_files(None, load_board("pico-ads1115")) if "cycle" in name or "bme" in name
    ]


@pytest.mark.parametrize(
    ("shipped", "pairs", "cause"),
    [
        (MQ7, ["warmup_s", "rate_hz = 10\nwarmup_s"], "rate_hz: .* Leave this key out"),
        ("uno-mq6", ["rate_hz = 10", "per_cycle = true"], "no heater has two or more `phases`"),
        (MQ7, ['{ pin = "D6" }', SECOND_CYCLE.format(60, 60)], "150 s on D5, 120 s on D6"),
        (MQ7, ['{ pin = "D6" }', SECOND_CYCLE.format(60.5, 89.5)], "two phases end 0.5 s apart"),
        (MQ7, ["seconds = 90", "seconds = 900"], "lasts 960 s"),
        (MQ7, ['"MQ-4",', '"MQ-4", name = "mq-7@1",'], "two sensors are called mq-7@1"),
        (MQ7, ['"D12"]\n', '"D12"]\n' + SEQUENCE], "valve sequence cannot follow"),
        (MQ7, ['"MQ-4"', '"bme688"'], r"goes in a \[bme\] table"),
        (MQ7, ['"MQ-4"', '"BME690"'], "BME690 is not supported"),
        (BME, ['"BME688"', '"bme-690"'], "BME690 is not supported"),
        (BME, ["celsius = 320", "celsius = 450"], "steps entry 1, celsius: .* 400; it is 450"),
        (BME, ["celsius = 320", "celcius = 320"], "Did you mean celsius"),
        (BME, ["seconds = 0.28", "seconds = 0.3"], "steps entry 2: .* The nearest is 0.28"),
        (BME, ['"BME688"', '"BME680"'], "steps entry 4: a BME680 heats for at most 4 s"),
        (BME, ["0x76", "76"], "0x76 with SDO low"),
        (BME, ['"rp2040"', '"stm32f4"'], "only the MicroPython firmware"),
        (BME, ['"GP5"', '"GP6"'], "bme: GP4 and GP6 are not SDA and SCL"),
        (BME, ['"GP15"', '"GP4"'], "GP4 is used for both"),
    ],
)
def test_a_cycle_that_cannot_work_is_refused_with_its_cause(edited, shipped, pairs, cause):
    with pytest.raises(EnoseError, match=cause):
        edited(shipped, *pairs)


@pytest.fixture(scope="module")
def fitted():
    data = {board: simulate(board, gases=("CO",), levels=2, repeats=3) for board in (MQ7, BME)}
    return {board: (fit_recordings(recordings), recordings) for board, recordings in data.items()}


@pytest.mark.parametrize(
    ("shipped", "pairs", "cause"),
    [
        (MQ7, ["volts = 1.4", "volts = 1.5"], "heats MQ-7 at 5 V for 60 s, then 1.5 V"),
        (MQ7, ["= 60", "= 70", "= 90", "= 80"], "heats MQ-7 at 5 V for 70 s"),
        (MQ7, ["per_cycle = true", ""], "samples at a steady rate"),
        (BME, ["celsius = 200", "celsius = 205"], "heats BME688 at .* 205 C"),
    ],
)
def test_neither_a_model_nor_a_recording_is_bound_to_another_profile(edited, fitted, shipped, pairs, cause):
    (model, recordings), board = fitted[shipped], edited(shipped, *pairs)
    assert board_signature(board) != model.binding.signature
    with pytest.raises(EnoseError, match=cause):
        model.on_board(board)
    with pytest.raises(EnoseError, match=cause):
        fit_recordings(recordings, TrainOptions(board=board))


def test_a_model_moves_to_a_board_that_only_starts_its_cycle_later(edited, fitted):
    model, _ = fitted[MQ7]
    board = edited(MQ7, '    { pin = "D6" },\n', "", "heaters = [", 'heaters = [{ pin = "D6" },')
    assert model.on_board(board).image.data == model.image.data


def test_a_file_that_names_no_board_must_have_the_length_of_the_cycle(fitted):
    model, (first, *_) = fitted[MQ7]
    other = replace(first, meta={}, times_s=first.times_s / 2, rate_hz=2 * first.rate_hz)
    with pytest.raises(EnoseError, match="lasts 75 s, and the model's 150 s"):
        model.feed(other)


def test_onsets_are_refused_for_heater_cycles(fitted):
    with pytest.raises(EnoseError, match="its samples are heater cycles"):
        fit_recordings(fitted[MQ7][1], TrainOptions(trigger="300"))


def test_a_log_of_boschs_kit_is_for_a_board_with_its_profile_and_no_other(fitted):
    model, _ = fitted[BME]
    four = shared("data/bme68x/four-profiles.bmerawdata")
    same = read_recordings(four, ReadOptions(heater_profile="heater_354"))[0]
    ohms = ohms_of(model.feed(same).codes.astype(float), model.board)
    assert ohms[0] == pytest.approx(same.values[0], rel=1e-3)
    other_steps = read_recordings(four, ReadOptions(heater_profile="heater_301"))[0]
    with_sleep = read_recordings(four.with_stem("air"))[0]
    for other in (other_steps, with_sleep):
        with pytest.raises(EnoseError, match="pico-bme688 has no BME688 that is heated so"):
            model.feed(other)
