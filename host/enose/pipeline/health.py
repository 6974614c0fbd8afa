"""Open, shorted and stuck sensors."""

import numpy as np

from enose.base.arrays import Flags, Ints
from enose.pipeline.binding import Binding
from enose.pipeline.outcome import FAULTS, Outcome

_OPEN, _SHORT, _STUCK = 1, 2, 3


class Faults:
    """Each channel's fault at each row, and for how many rows its code has repeated.

    A fault stands until `settle_rows` healthy rows have followed it.
    """

    def __init__(self, binding: Binding, codes: Ints, settle_rows: int) -> None:
        self._inputs, self._settle_rows = binding.inputs, settle_rows
        self.held = np.zeros_like(codes)
        self._kinds = np.zeros(codes.shape, np.int8)
        if binding.stuck_rows:
            rows = np.arange(len(codes))[:, None]
            changed_at = np.maximum.accumulate(np.where(np.diff(codes, axis=0, prepend=0), rows, -1))
            self.held = np.minimum(rows - changed_at, binding.stuck_rows)
            # A sensor that checks itself can sit at the end of its range for as long as the air is clean.
            self._kinds[(self.held == binding.stuck_rows) & (binding.open_codes >= 0)] = _STUCK
            self._kinds[codes >= binding.short_codes] = _SHORT
            self._kinds[codes <= binding.open_codes] = _OPEN
        self._bad_rows = np.flatnonzero(self._kinds.any(axis=1))

    def healthy_run(self, row: int) -> tuple[int, int]:
        """The start and the stop of the first run of healthy rows from this one on. It is empty at the feed's end."""
        place = int(np.searchsorted(self._bad_rows, row))
        while place < len(self._bad_rows) and self._bad_rows[place] == row:
            place, row = place + 1, row + 1
        return row, int(self._bad_rows[place]) if place < len(self._bad_rows) else len(self.held)

    def stick(self, row: int, channel: int) -> None:
        """The channel is stuck from this row until its code changes."""
        changes = np.flatnonzero(self.held[row:, channel] == 0)
        stuck = self._kinds[row : row + changes[0] if len(changes) else None, channel]
        stuck[stuck == 0] = _STUCK
        self._bad_rows = np.union1d(self._bad_rows, np.arange(row, row + len(stuck)))

    def reports(self) -> list[Outcome]:
        """Each fault at the row where it begins, or takes another's place."""
        rows = self._bad_rows
        channels = (self._kinds[rows] > 0).argmax(axis=1)
        kinds = self._kinds[rows, channels]
        new = np.ones(len(rows), bool)
        new[1:] = (np.diff(rows) > self._settle_rows) | (np.diff(kinds) != 0) | (np.diff(channels) != 0)
        found = zip(
            rows[new].tolist(), kinds[new].tolist(), self._inputs[channels[new]].tolist(), strict=True
        )
        return [Outcome(row, fault=FAULTS[kind - 1], channel=channel) for row, kind, channel in found]

    def standing(self, rows: Ints) -> Flags:
        """Whether a fault stands at each of these rows."""
        up_to = np.searchsorted(self._bad_rows, rows, side="right")
        standing: Flags = up_to > np.searchsorted(self._bad_rows, rows - self._settle_rows, side="right")
        return standing

    def standing_at(self, row: int) -> str | None:
        if not self.standing(np.array([row]))[0]:
            return None
        kinds = self._kinds[self._bad_rows[np.searchsorted(self._bad_rows, row, side="right") - 1]]
        return FAULTS[int(kinds[kinds > 0][0]) - 1]
