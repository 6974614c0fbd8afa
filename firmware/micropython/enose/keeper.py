"""When to store the unit's clean air, alarm and doubt. It earns one save an hour, and keeps a few in hand."""

from micropython import const

from enose.pipeline import Pipeline

_HOUR_S = const(3600)
_IN_HAND = const(6)


class Keeper:
    """Set `asked` when a person has changed them: the next save is then free."""

    def __init__(self, pipeline: Pipeline) -> None:
        self._pipeline, self._unit = pipeline, pipeline.unit
        self._readings, self._teaching = pipeline.readings, pipeline.teaching
        self._seconds = 0  # towards the next save that it earns
        self._earned = 0  # less those that it has made
        self.asked = False

    def has_unkept(self) -> bool:
        return self.has_changed() or self._has_drifted()

    def second(self, busy: bool) -> bool:
        """Call once a second. True if a save is to be made now, which it never is while `busy`."""
        if self._earned < 1:
            self._seconds = (self._seconds + 1) % _HOUR_S
            self._earned += self._seconds == 0
        if busy or (self._readings and self._readings.zeroing):
            return False
        # The puffs that made the unit stale may have spent every save in hand.
        if self.asked or (self._pipeline.is_stale() and not self._unit.lessons.owed):
            self.asked = False
            return True
        if self._saves_to_spare() <= 0:
            return False
        self._earned -= 1
        return True

    def has_changed(self) -> bool:
        if self._teaching and self._pipeline.is_stale() != (self._unit.lessons.owed > 0):
            return True
        return bool(self._readings) and self._readings.have_changed(self._unit)

    def _has_drifted(self) -> bool:
        if self._teaching and self._teaching.staleness.doubt != self._unit.lessons.doubt:
            return True
        return bool(self._readings) and self._readings.have_drifted(self._unit)

    def _saves_to_spare(self) -> int:
        """The last in hand is for a warning. So once they have run out, a power cut errs towards one."""
        if not self.has_changed():
            return self._earned if self._has_drifted() else 0
        warns = self._readings and self._readings.alarm
        return self._earned + (_IN_HAND if warns else _IN_HAND - 1)
