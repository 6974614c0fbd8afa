"""An answer that gas out of clean air is strange. It is surer than any reading, so none may name that gas after all."""

from enose.answer import NONE
from enose.native import loops

# Sizes are in eighths of an octave. Once the response has doubled, the answer saw too little of it to judge.
_SIZE_SHIFT, _DOUBLED = 9, 8


class Refusal:
    def start(self) -> None:
        self._from_air, self._best, self._ceiling = False, NONE, 0

    def begin(self, from_air: bool) -> None:
        """At an onset."""
        self._from_air, self._best = from_air, NONE

    def found_strange(self, best: int, excess: int) -> None:
        if self._from_air:
            self._best, self._ceiling = best, _size(excess) + _DOUBLED

    def end(self) -> None:
        """Its gas has gone, or has been named."""
        self._ceiling = 0

    def bars(self, best: int, excess: int) -> bool:
        """For a reading whose likeliest class is `best`."""
        return best == self._best and _size(excess) < self._ceiling


def _size(excess: int) -> int:
    return loops.log2(excess + 1) >> _SIZE_SHIFT
