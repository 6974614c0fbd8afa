"""Settle what a model of some recordings expects: board, rate, units, window, and how onsets come."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from enose.base.errors import EnoseError
from enose.base.units import Units, parse_units
from enose.board import Board, load_board
from enose.model.codes import at_rate, check_stated_heating, in_board_order, recorded_on
from enose.pipeline.integer import INT16_MAX
from enose.pipeline.settings import Inputs
from enose.recordings import Recording, code_channels
from enose.recordings.shape import MAX_CHANNELS
from enose.training import tuning
from enose.training.options import TrainOptions, parse_trigger


@dataclass(frozen=True)
class Setup:
    """Nothing here is fitted: `inputs` still uses every channel, at a scale of one."""

    board: Board | None
    inputs: Inputs
    trigger: Literal["auto", "given", "none"]
    window_rows: int | None  # None: the data decides
    notes: tuple[str, ...]
    codes: tuple[int, ...]  # Channels that are no sensors, found before resampling blurs their steps.

    @property
    def rate_hz(self) -> float:
        assert self.inputs.rate_hz is not None
        return self.inputs.rate_hz


def set_up(recordings: Sequence[Recording], options: TrainOptions) -> Setup:
    first, notes = recordings[0], []
    if len(first.channels) > MAX_CHANNELS:
        raise EnoseError(
            f"{first.name}: {len(first.channels)} channels are over the limit of {MAX_CHANNELS}. "
            "If each row is one example, add --table."
        )
    board = recorded_on(first) if options.board is None else load_board(options.board)
    if board is None and "board" in first.meta:
        notes.append(
            f"The recordings are from {first.meta['board']}: give its file with --board to build firmware."
        )
    if board is not None:
        check_stated_heating(first, board)
    is_cycled = board is not None and board.is_cycled
    rate_hz = (
        _cycle_rate(recordings, options, board) if board and is_cycled else _rate(recordings, options, board)
    )
    if board is not None:
        first = in_board_order(first, board)
        board = board if rate_hz == board.rate_hz else at_rate(board, rate_hz)

    data_units, signal = _units(recordings, options, board)
    onset_s = parse_trigger(options.trigger)
    if options.trigger is None and not is_cycled:
        given = bool(board and board.sequence) or all(each.onsets_s for each in recordings)
    else:
        given = options.trigger not in (None, "auto", "none")
    if given and onset_s is None and board and board.sequence:
        onset_s = board.sequence.baseline_s
    codes = [] if board or options.reading.channels else code_channels(recordings)
    inputs = Inputs(
        names=first.channels if first.named or board is None else board.names,
        named=first.named,
        used=tuple(range(len(first.channels))),
        scales=(1.0,) * len(first.channels),
        offsets=(0.0,) * len(first.channels),
        rate_hz=rate_hz,
        signal=signal,
        data_units=data_units,
        onset_s=onset_s,
        heater_profile=next((each.heater_profile for each in recordings if each.heater_profile), None),
    )
    trigger: Literal["auto", "given", "none"] = (
        "given" if given else "none" if options.trigger == "none" or is_cycled else "auto"
    )
    window_rows = _window_rows(recordings, options, board, rate_hz, onset_s)
    return Setup(board, inputs, trigger, window_rows, tuple(notes), tuple(codes))


def _rate(recordings: Sequence[Recording], options: TrainOptions, board: Board | None) -> float:
    cycle_rates = [each.rate_hz for each in recordings if each.cycled and each.rate_hz]
    if cycle_rates and board is None:
        return float(np.median(cycle_rates))
    if options.reading.rate_hz is not None:
        rate_hz = options.reading.rate_hz
    else:
        usual = board.rate_hz if board else tuning.RATE_HZ
        own = float(np.median([each.rate_hz or usual for each in recordings]))
        rate_hz = usual if own > 0.95 * usual else float(f"{own:.2g}")
    if not 0.01 <= rate_hz <= 1000:
        raise EnoseError(
            f"a rate of {rate_hz:g} Hz is outside the limits of 0.01 and 1,000 Hz. Check --rate."
        )
    return rate_hz


def _cycle_rate(recordings: Sequence[Recording], options: TrainOptions, board: Board) -> float:
    """A response is over within a heater cycle or two, so such a board's model names each cycle by its levels."""
    has_onsets = options.trigger not in (None, "auto", "none") or options.window_s or options.recipe != "auto"
    # For a file with a column of steps, --rate is that of its cycles.
    has_rate = options.reading.rate_hz and not any(each.from_steps for each in recordings)
    if has_onsets or has_rate:
        raise EnoseError(
            f"{board.name}: its samples are heater cycles, which have their own rate and no onsets. "
            "Leave out --rate, --trigger, --window and --recipe."
        )
    return board.rate_hz


def _units(
    recordings: Sequence[Recording], options: TrainOptions, board: Board | None
) -> tuple[Units | None, Units | None]:
    """Those of files that do not say, and those of the model's signal."""
    said, signal = parse_units(options.units, "--units"), parse_units(options.signal, "--signal")
    for each in recordings:
        if said and each.units and each.units != said:
            raise EnoseError(
                f"{each.name}: says that it is in {each.units}, but --units says {said}. Leave it out."
            )
    units = said or recordings[0].units
    if board is None and signal not in (None, units):
        raise EnoseError(f"--signal {signal}: working it out from the recordings needs a --board.")
    # A relative change of resistance is the same on any copy of the board, whatever each sensor's own level.
    return units, signal or ("ohms" if board else units)


def _window_rows(
    recordings: Sequence[Recording],
    options: TrainOptions,
    board: Board | None,
    rate_hz: float,
    onset_s: float | None,
) -> int | None:
    if options.window_s is None and options.recipe == "auto":
        return None
    window_s = options.window_s or tuning.WINDOW_S
    if options.window_s is None and options.recipe == "venn-paper":
        # That paper summarises the whole measurement, purge included.
        if board and board.sequence:
            window_s = board.sequence.expose_s + board.sequence.recover_s - 1 / rate_hz
        elif all(each.row_labels is None and (each.onsets_s or onset_s) for each in recordings):
            window_s = min(_after_onset_s(each, onset_s, options) for each in recordings) - 1 / rate_hz
    rows = max(round(window_s * rate_hz), 1)
    if rows > INT16_MAX:
        raise EnoseError(
            f"--window {window_s:g}: {rows} samples are over the limit of {INT16_MAX}. Lower it or --rate."
        )
    return rows


def _after_onset_s(recording: Recording, onset_s: float | None, options: TrainOptions) -> float:
    own_hz = recording.rate_hz or options.reading.rate_hz or tuning.RATE_HZ
    end_s = (
        (len(recording.values) - 1) / own_hz if recording.times_s is None else float(recording.times_s[-1])
    )
    return end_s - (recording.onsets_s[0] if recording.onsets_s else onset_s or 0)
