"""Turn a recording, or a table's rows, into what a model is fed."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from enose.base.air import HUNDREDTHS, NO_VALUE
from enose.base.arrays import Codes, Floats
from enose.base.errors import EnoseError
from enose.board import Board
from enose.model.codes import as_codes, check_stated_heating, in_board_order
from enose.pipeline.integer import INT16_MAX, whole_codes
from enose.pipeline.outcome import Feed
from enose.pipeline.settings import Inputs
from enose.recordings import ReadOptions, Recording, match_channels, resample
from enose.recordings.recording import steps_of

# No gas and no drift moves every sensor this many times beyond all that training saw.
_OTHER_UNITS = 3
# Two clocks agree on a heater cycle's length within this share, once there are enough cycles to time.
_CYCLE_TOLERANCE, _CYCLES_TO_TIME = 0.1, 5


def sampled(inputs: Inputs, board: Board | None, recording: Recording, options: ReadOptions) -> Recording:
    """The recording at the model's rate, with the model's inputs in order, in codes that are not yet rounded."""
    assert inputs.rate_hz is not None
    if board is not None:
        check_stated_heating(recording, board)
    _check_heating(inputs, recording)
    try:
        recording = (
            match_channels(recording, inputs.names, inputs.named) if inputs.named or not board else recording
        )
    except EnoseError:
        if board is None or not _is_whole_row(recording, board):
            raise
    if board is not None:
        recording = as_codes(in_board_order(recording, board), board, inputs.data_units)
    elif recording.units and inputs.signal and recording.units != inputs.signal:
        raise EnoseError(
            f"{recording.name}: is in {recording.units}, but the model expects {inputs.signal} and has no board "
            "to convert by. Train with --board."
        )
    else:
        recording = replace(recording, values=scaled(inputs, recording.values))
    return resample(recording, inputs.rate_hz, options)


def _is_whole_row(recording: Recording, board: Board) -> bool:
    """Whether it has the board's channels, whatever the model's are called. Loggers each name a lone BME their way."""
    is_lone_bme = not board.sensors and len(steps_of(recording.channels)) == 1
    return is_lone_bme or set(recording.channels) == set(board.names)


def _check_heating(inputs: Inputs, recording: Recording) -> None:
    trained, given = inputs.heater_profile, recording.heater_profile
    if trained and given and trained != given:
        raise EnoseError(
            f"{recording.name}: has another heater profile ({given}) than the model ({trained}). "
            "Record with the model's profile, or train a model on this one."
        )
    timed = recording.cycled and len(recording.values) >= _CYCLES_TO_TIME and steps_of(inputs.names)
    if (
        timed
        and recording.rate_hz
        and inputs.rate_hz
        and abs(recording.rate_hz / inputs.rate_hz - 1) > _CYCLE_TOLERANCE
    ):
        raise EnoseError(
            f"{recording.name}: its heater cycle lasts {1 / recording.rate_hz:.3g} s, and the model's "
            f"{1 / inputs.rate_hz:.3g} s. Record with one heater profile throughout."
        )


def check_level(inputs: Inputs, typical: Sequence[Sequence[int]], recording: Recording) -> None:
    """With no board, only their size shows that values are in other units. `sampled` made the recording."""
    trained, given = (
        np.abs(codes / np.array(inputs.scales) + inputs.offsets)[:, inputs.used]
        for codes in (np.array(typical), recording.values)
    )
    too_high = (given.min(axis=0) > _OTHER_UNITS * trained.max(axis=0)).all()
    too_low = (_OTHER_UNITS * given.max(axis=0) < trained.min(axis=0)).all()
    if too_high or too_low:
        raise EnoseError(
            f"{recording.name}: every sensor is far from its level in training: {inputs.names[inputs.used[0]]} "
            f"starts at {given[0, 0]:.4g}, where clean air was {trained[0, 0]:.4g}. The file seems to be in "
            "other units, and the model has no board to convert by. Give it in the units of the training data."
        )


def feed_of(inputs: Inputs, recording: Recording, given: bool, weather: bool) -> Feed:
    """A recording that `sampled` made. Its onsets become triggers only for a model whose onsets are `given`."""
    assert inputs.rate_hz is not None
    onsets_s = (recording.onsets_s or (() if inputs.onset_s is None else (inputs.onset_s,))) if given else ()
    if given and not onsets_s:
        raise EnoseError(
            f"{recording.name}: the model's onsets are given, and this file has none. "
            "Say when the gas arrives, with --trigger SECONDS, --marker or --manifest."
        )
    triggers = tuple(sorted({round(onset_s * inputs.rate_hz) for onset_s in onsets_s}))
    return Feed(
        recording.name,
        whole_codes(recording.values),
        triggers,
        weather=weather_codes(recording) if weather else None,
    )


def weather_codes(recording: Recording) -> Codes | None:
    """As a device would have them."""
    if recording.weather is None:
        return None
    hundredths = np.nan_to_num(recording.weather * HUNDREDTHS, nan=NO_VALUE)
    codes: Codes = np.floor(hundredths + 0.5).clip(NO_VALUE, INT16_MAX).astype(np.int16)
    return codes


def table_feed(inputs: Inputs, name: str, values: Floats) -> Feed:
    if values.ndim != 2 or values.shape[1] != len(inputs.names) or not np.isfinite(values).all():
        raise EnoseError(f"{name}: the model expects rows of {len(inputs.names)} finite numbers.")
    return Feed(name, whole_codes(scaled(inputs, values)))


def scaled(inputs: Inputs, values: Floats) -> Floats:
    """Where there is no board, what stands in for ADC codes."""
    return (values - inputs.offsets) * inputs.scales
