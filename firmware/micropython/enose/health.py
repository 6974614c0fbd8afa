"""Open, shorted and stuck sensors."""

from array import array

from enose.binding import Wiring

NONE, OPEN, SHORT, STUCK = 0, 1, 2, 3
WEATHER = 4  # readings go on through this one


class Health:
    """`channel` is the one at fault."""

    def __init__(self, wiring: Wiring) -> None:
        self._wiring = wiring
        self._codes = array("h", [0] * wiring.channels)  # the last ones,
        self._held = array("H", [0] * wiring.channels)  # and for how many rows each has repeated
        self.channel = 0

    def reset(self) -> None:
        for c in range(len(self._codes)):
            self._codes[c] = self._held[c] = 0

    def check(self, codes: array) -> int:
        """The first channel's fault, or NONE."""
        stuck_rows, held = self._wiring.stuck_rows, self._held
        first = NONE
        if not stuck_rows:
            return first  # a model with no board knows no limits
        for c in range(len(held)):
            wire = self._wiring.wires[c]
            code = codes[wire.input]
            if code != self._codes[c]:
                self._codes[c] = code
                held[c] = 0
            elif held[c] < stuck_rows:
                held[c] += 1
            if not first:
                self.channel = c
                if code <= wire.open_code:
                    first = OPEN
                elif code >= wire.short_code:
                    first = SHORT
                elif held[c] >= stuck_rows and wire.open_code >= 0:
                    first = STUCK
        return first

    def is_frozen(self, channel: int, rows: int) -> bool:
        """For a channel that should have moved within `rows`. If it has not, it is stuck until its code changes."""
        if self._held[channel] < rows:
            return False
        self._held[channel] = self._wiring.stuck_rows
        self.channel = channel
        return True
