"""The scale of each channel's signal, and which channels can be used at all."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from enose.base.errors import EnoseError
from enose.board.circuit import ohms_of
from enose.model.feeding import feed_of, scaled
from enose.pipeline.binding import bind
from enose.pipeline.integer import INT16_MAX
from enose.pipeline.outcome import Feed
from enose.pipeline.settings import Inputs
from enose.recordings import Recording
from enose.training import tuning
from enose.training.setup import Setup


def prepared_feed(setup: Setup, inputs: Inputs, recording: Recording) -> Feed:
    """`prepare` leaves values with no board unscaled, because the scale is fitted."""
    coded = recording if setup.board else replace(recording, values=scaled(inputs, recording.values))
    return feed_of(inputs, coded, setup.trigger == "given", weather=True)


def unusable_channels(
    setup: Setup, inputs: Inputs, feeds: Sequence[Feed], dead: Sequence[int]
) -> dict[int, str]:
    """Each with the reason."""
    aside = dict.fromkeys(dead, "it does not respond")
    aside |= dict.fromkeys(setup.codes, "it holds codes, such as a label's or a cycle's")
    if setup.board:
        binding = bind(inputs, setup.board)
        railed = [
            ((f.codes <= binding.open_codes) | (f.codes >= binding.short_codes)).any(axis=0) for f in feeds
        ]
        faulty = np.flatnonzero(np.mean(railed, axis=0) > tuning.MOST_FAULTY_SHARE).tolist()
        aside |= dict.fromkeys(faulty, "it reads as open or shorted")
    return aside


def without(inputs: Inputs, aside: dict[int, str], first: Recording, notes: list[str]) -> Inputs:
    used = tuple(k for k in inputs.used if k not in aside)
    if not used:
        raise EnoseError(
            f"no onset in {first.name} or the others: no channel can be used, because "
            f"{' or '.join(sorted(set(aside.values())))}. Check the sensors, --units and --board."
        )
    notes += [f"{inputs.names[k]} is set aside: {reason}." for k, reason in sorted(aside.items())]
    return inputs.model_copy(update={"used": used})


def with_scales(setup: Setup, recordings: Sequence[Recording]) -> Inputs:
    board, signal = setup.board, setup.inputs.signal
    if board and signal != "ohms":
        scale = (
            INT16_MAX / board.supply_volts if signal == "volts" else (INT16_MAX + 1) / (board.max_code + 1)
        )
        return setup.inputs.model_copy(update={"scales": (scale,) * len(board.row)})
    signals = [ohms_of(each.values, board) if board else each.values for each in recordings]
    low = np.quantile([each.min(axis=0) for each in signals], tuning.SIGNAL_QUANTILES[0], axis=0)
    high = np.quantile([each.max(axis=0) for each in signals], tuning.SIGNAL_QUANTILES[1], axis=0)
    offsets = np.zeros_like(low) if board else np.maximum(low - tuning.MOST_LEVEL_SPANS * (high - low), 0)
    largest = np.maximum(np.abs(low - offsets), np.abs(high - offsets))
    scales = tuning.SIGNAL_FULL_SCALE / np.where(largest > 0, largest, tuning.SIGNAL_FULL_SCALE)
    return setup.inputs.model_copy(
        update={"scales": tuple(scales.tolist()), "offsets": tuple(offsets.tolist())}
    )
