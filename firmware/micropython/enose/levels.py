"""Each channel's level: the logarithm of its mean signal over a reading's rows, in 4096ths of an octave."""

from enose.integer import saturate
from enose.native import loops

_MEAN_BITS = 4


def level_of(total: int, rows: int, bias: int) -> int:
    """From a channel's sum of signal. `bias` keeps a signal that comes near zero away from it."""
    return loops.log2(max((total << _MEAN_BITS) // rows + (bias << _MEAN_BITS), 1))


def compress(response: int, knee: int) -> int:
    """Undo a metal-oxide sensor's power law, so that more of a gas moves every column alike."""
    if not knee:
        return response
    size = abs(response)
    column = saturate(loops.log2(size + knee) - loops.log2(knee) + size - (size >> 3) >> 1)
    return -column if response < 0 else column
