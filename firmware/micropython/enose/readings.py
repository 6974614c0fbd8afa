"""From the sliding window's columns to a label, the alarm, and an answer for gas that came with no onset."""

from enose import counts, layout
from enose.answer import AIR, NONE, UNKNOWN, Answer
from enose.clean_air import CONFIRMED, CleanAir
from enose.heads import Heads
from enose.image import Image
from enose.linear_map import LinearMap
from enose.refusal import Refusal
from enose.sliding import Sliding
from enose.standing import Standing
from enose.unit import Unit

# The training data's clean air is off by about the alarm level, which spoils the shape of a response under this many
# times that.
_CLEAR_OF_A_GUESS = 4
_WORTH_STORING = 24  # about 0.4 %
_NO_CLASS = 255


class Reading:
    """`label` is a class, UNKNOWN or AIR, or NONE while warming or at fault.

    `naming` has the reading's `right`, `total` and amounts; the rest of it counts only if `has_best`. `stale`: the
    unit is, or the air has been unlike clean air since power-on, so if it is clean, zero the unit.
    """

    def __init__(self, naming: Answer) -> None:
        self.naming = naming
        self.clear(False)

    def clear(self, stale: bool) -> None:
        self.label, self.has_best, self.stale = NONE, False, stale
        self.excess = self.naming.right = self.naming.total = self.naming.gases = 0


class Readings:
    """Its categories follow the `first_category` of the model's other window.

    `gas` says that there is some. That is the `alarm`, unless the board gives `levels`. `told` is what an answer or a
    lesson has said of that gas, or NONE, and `run` is how many readings in a row have had the last one's label.
    """

    def __init__(self, image: Image, channels: int, first_category: int, levels: object) -> None:
        self.sliding = Sliding(image, channels)
        self._settings, self._levels = self.sliding.settings, levels
        maps_at = image.find(layout.SLIDING, layout.MAPS)
        days = LinearMap(image, maps_at) if self._settings.adopt_distance else None
        self.air = CleanAir(self.sliding, days)
        self.heads = Heads(image, layout.SLIDING, days.end if days else maps_at, first_category)
        self.reading = Reading(self.heads.new_answer())
        self._standing, self.refusal, self.weather = Standing(), Refusal(), None
        if image.find(layout.SLIDING, layout.WEATHER):
            from enose.weather import Weather

            self.weather = Weather(image, self.sliding, self.air)
        self.restore(None)

    def restore(self, unit: Unit | None) -> None:
        """As at power-on; with None, as a new unit."""
        self.air.restore(unit)
        self._standing.start()
        self.refusal.start()
        if self.weather:
            self.weather.start()
        self.gas = self.alarm = self.air.gas
        if self._levels:
            self.alarm = bool(unit and unit.alarm)
            self._levels.start(self.alarm)
        self.zeroing = False
        self._doubts = 0  # readings in a row that disagree with `gas`
        self._label = NONE  # of the last reading that had one
        self.tell(NONE)

    def zero(self) -> bool:
        if not self._settings.gated and self._settings.air_class == _NO_CLASS:
            return False
        self.sliding.reset()
        self.zeroing = True
        return True

    def miss(self, stale: bool) -> None:
        """For a reading that falls due while there are no rows: it has no label, and a zeroing is given up."""
        self.reading.clear(stale)
        self.zeroing = False  # by the time that rows come again, the air may not be clean

    def keep(self, unit: Unit) -> None:
        """Copy the clean air and the alarm to `unit`."""
        for c in range(len(unit.air)):
            unit.air[c] = self.air.offset(c)
        unit.own_air, unit.gas, unit.alarm = self.air.own, self.gas, self.alarm

    def have_changed(self, unit: Unit) -> bool:
        """In a way that should be stored soon."""
        return self.gas != unit.gas or self.alarm != unit.alarm or self.air.own != unit.own_air

    def have_drifted(self, unit: Unit) -> bool:
        drifted = False
        for c in range(len(unit.air)):
            drifted = drifted or abs(self.air.offset(c) - unit.air[c]) > _WORTH_STORING
        return drifted

    def begin(self) -> None:
        """At an onset. A model of continuous air has answers that are less sure than its readings."""
        self.refusal.begin(self._settings.steady_share > 0 and self.reading.label == AIR)

    def tell(self, label: int) -> None:
        """For each answer that came from an onset, and each lesson."""
        self.told, self.run = label, 0

    def take(self, unit: Unit, at_fault: bool, measuring: bool, stale: bool) -> bool:
        """Make the reading. True if answers have yet to tell of it, which they cannot while `measuring`."""
        reading, air, had_gas = self.reading, self.air, self.gas
        if at_fault:
            self.miss(stale)
        else:
            reading.clear(stale)
        if self.weather:
            self.weather.age()
        if not self.sliding.glance(at_fault):
            return False
        if self.weather:
            self.weather.correct()
        if self.zeroing:
            air.zero()
            self.zeroing = False
        (self.weather or air).observe()
        self.sliding.judge_motion()
        # A model of continuous air sees one gas turn into another, and has no measure of what is steady.
        if self._settings.steady_share:
            self._standing.read(air.gas, self.sliding.pace)
        unexplained = air.gas and air.standing != CONFIRMED
        # Gas that a unit measures from the training data's clean air may only be its own sensors' difference.
        stale = stale or (unexplained and not air.own)
        asked = air.gas or not self._settings.gated
        if asked:
            self._name(unit, stale)
        reading.excess = air.excess
        self._decide(asked)
        self._sound(stale)
        reading.stale = stale or (unexplained and reading.label == UNKNOWN and self.sliding.steady)
        return self._is_news(had_gas and not self.gas, measuring)

    def _name(self, unit: Unit, stale: bool) -> None:
        """A name may stand, but no new one is given, where the level's shape cannot be relied on.

        That of a moving level depends on the sensors' speeds, and that of a faint or lasting one on the weather.
        """
        naming = self.reading.naming
        self.sliding.give(self.heads)
        self.heads.finish_stage(self.air.standing != CONFIRMED, naming, unit.lessons)
        is_guess = self.air.standing != CONFIRMED and not self.air.own
        is_weak_guess = is_guess and self.air.excess < _CLEAR_OF_A_GUESS * self._settings.gas_excess
        is_new = (is_weak_guess or not self.sliding.steady) and naming.best != self._label
        if self.told >= 0 and self._settings.gated:
            is_faint, keeps_name = self.air.excess < self._settings.gas_excess, self._standing.keeps_name()
            is_new = is_new or (naming.best != self.told and (is_faint or keeps_name))
            naming.known = naming.known or keeps_name
        if self.told != UNKNOWN:
            self.refusal.end()
        if is_new or self.refusal.bars(naming.best, self.air.excess):
            self.heads.naming.refuse(naming)
        pace = self._standing.widened(self.sliding.pace, self.weather.pace if self.weather else None)
        counts.complete(unit, self.heads, naming, pace, stale)

    def _decide(self, asked: bool) -> None:
        reading, settings = self.reading, self._settings
        naming = reading.naming
        nearest_air = not asked or naming.best == settings.air_class
        is_air = not asked or (nearest_air and (naming.known or reading.excess < settings.strong_excess))
        self._doubts = self._doubts + 1 if is_air == self.gas else 0
        if self._doubts == settings.confirm:
            self.gas, self._doubts = not self.gas, 0
        if settings.gated and not self.gas:
            reading.label, naming.gases = AIR, 0
            naming.right, naming.total = settings.air_right, settings.air_total
        elif settings.gated and nearest_air:
            reading.label = UNKNOWN
            naming.right = naming.total = naming.gases = 0
        else:
            reading.label, reading.has_best = naming.best if naming.known else UNKNOWN, True

    def _sound(self, stale: bool) -> None:
        reading, levels = self.reading, self._levels
        if levels and self.gas:
            levels.read(reading.label != UNKNOWN, reading.naming, reading.excess, self.sliding.steady, stale)
        elif levels:
            levels.start(False)
        self.alarm = levels.on if levels else self.gas

    def _is_news(self, cleared: bool, measuring: bool) -> bool:
        label, patience = self.reading.label, self._settings.patience
        first = self.told == NONE or (self.gas and self.told == self._settings.air_class)
        self.run = min(self.run + 1, patience) if label == self._label else 1
        self._label = label
        if label == AIR and (cleared or self.run == patience):
            self.told = NONE
        if measuring or not self.reading.has_best or label == self.told or (label == UNKNOWN and not first):
            return False
        # Gas that has had no answer gets a while to settle and be named. Any longer, and a short one would get none.
        eager = 1 if not self._settings.gated else patience >> 1 if label == UNKNOWN else 2
        if self.run < (eager if first else patience):
            return False
        self.told = label
        return True
