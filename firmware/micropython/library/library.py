"""Names gases from rows of sensor values. You sample and you store: this is the C library's twin."""

from array import array
from binascii import crc32
from collections import namedtuple
from math import floor
from struct import pack

from enose.integer import LARGEST
from enose.keeper import Keeper
from enose.logarithm import exponent
from enose.model_file import ModelFile

from enose import answer as answers
from enose import pipeline, window

# What a step brought. There may be several at once.
ONSET, ANSWER, READING, FAULT = 1, 2, 4, 8
SAVED, DRIFTED, CHANGED = 0, 1, 2

# The keys of `enose predict --json`. A reading is never `slow`.
Result = namedtuple("Result", ("label", "best", "lower", "upper", "stale", "slow", "ppm", "ppm_range"))

_EVENTS = {pipeline.EVENT_ONSET: ONSET, pipeline.EVENT_ANSWER: ANSWER, pipeline.EVENT_FAULT: FAULT}
_STATUSES = ("warming", "ready", "measuring", "recovering", "fault")
_FAULTS = (None, "open", "short", "stuck")
# Air this much warmer than the training's is likelier to be given in Fahrenheit, and air this dry a fraction.
_MOST_WARMER_CELSIUS, _DRIEST_PERCENT, _FAR_BEYOND_ANY = 25, 1, 200
_LABELS = {answers.UNKNOWN: "unknown", answers.AIR: "air", answers.NONE: None}
_STATE_FORMAT = b"ENU1"
_CRC_BYTES = 4
_LEAST_STEPS = 2


class Nose:
    """One sensor array, from the bytes of a library's .bin. Bad input raises ValueError, and changes nothing.

    A row is `inputs` values, due every `period_s`. They are ADC codes unless the model is `scaled`.
    """

    def __init__(self, data: bytes) -> None:
        self._start(ModelFile(data))

    def load(self, data: bytes) -> None:
        """Start again, untaught, with another model of the same inputs. In clean air the unit zeroes itself."""
        file = ModelFile(data)
        if file.inputs_key != self._file.inputs_key:
            raise ValueError("the model is for another board, other columns, another rate or other onsets")
        in_clean_air = self.status() == "ready"
        self._start(file)
        if in_clean_air:
            self._zeroing = self._pipeline.zero()

    def step(self, row: list) -> int:
        """Returns ONSET, ANSWER, READING and FAULT, as bits. A table's model answers every row."""
        self._file.convert(row, self._codes)
        lacked_weather = self._pipeline.lacks_weather()
        events = _EVENTS.get(self._pipeline.step(self._codes), 0)
        if events & (ONSET | ANSWER):
            self._answered = events == ANSWER
        if self._pipeline.lacks_weather() and not lacked_weather:
            events |= FAULT
        if not self._pipeline.has_reading:
            return events
        if self._zeroing and self._pipeline.reading.label != answers.NONE:
            self._zeroing, self._changed = False, True
        return events | READING

    def weather(self, celsius: float, percent: float) -> None:
        """The air's temperature and relative humidity. If it `uses_weather`: before the first row, then each second."""
        weather = self._pipeline.weather
        if not weather:
            return
        warmest = weather.settings.warmth_centre / 100 + _MOST_WARMER_CELSIUS
        is_likely = -_FAR_BEYOND_ANY < celsius <= warmest and _DRIEST_PERCENT < percent < _FAR_BEYOND_ANY
        if not (is_likely and weather.give(floor(celsius * 100 + 0.5), floor(percent * 100 + 0.5))):
            raise ValueError(
                "the weather is in degrees Celsius, -40 to %d, and per cent, over 1 to 100" % warmest
            )

    def trigger(self) -> None:
        """Make the next row an onset, unless that finds the unit warming, at fault or still measuring."""
        self._pipeline.trigger()

    def reset(self) -> None:
        """Call it when rows have been missed. It drops the measurement, and keeps all that the unit has learnt."""
        self._pipeline.reset()
        if self._pipeline.readings:
            self._pipeline.readings.zeroing = False
        self._answered = self._zeroing = False

    def answer(self) -> Result | None:
        """Which gas the last exposure was. None before the first answer, and from each onset to its own."""
        if not self._answered:
            return None
        naming = self._pipeline.answer
        label = naming.best if naming.known else answers.UNKNOWN
        return self._result(label, naming.best, naming, naming.stale, naming.slow)

    def reading(self) -> Result | None:
        """What is in the air now. None while warming or at fault, and from a model with no readings."""
        reading = self._pipeline.reading
        if reading is None or reading.label == answers.NONE:
            return None
        best = answers.AIR if reading.label == answers.AIR else answers.NONE
        if reading.has_best:
            best = reading.naming.best
        return self._result(reading.label, best, reading.naming, reading.stale, False)

    def alarm(self) -> bool:
        """Whether there is gas and, if the board gives alarm levels, enough of it. It holds through a fault."""
        return bool(self._pipeline.alarm)

    def status(self) -> str:
        """One of warming, ready, measuring, recovering and fault."""
        return _STATUSES[self._pipeline.state if self._pipeline.wiring else window.READY]

    def fault(self) -> tuple | None:
        """One of open, short and stuck, and its sensor's place in a row. Or weather, and None: readings then go on."""
        if self._pipeline.fault:
            return _FAULTS[self._pipeline.fault], self._pipeline.fault_channel
        return ("weather", None) if self._pipeline.lacks_weather() else None

    def zero(self) -> None:
        """Take the next two seconds as this unit's clean air, unless a fault comes first."""
        if not self._pipeline.zero():
            raise ValueError("the model gives no readings, or knows no clean air")
        self._zeroing = True

    def teach(self, name: str, ppm: float = 0) -> None:
        """Say what the last answer really was or, for a model with no onsets, the last reading."""
        if name not in self.classes:
            raise ValueError("the model has no class of that name")
        label, amount = self.classes.index(name), 0
        if ppm:
            if ppm < 0 or not self._pipeline.gives_amount(label):
                raise ValueError("the model gives no such amount of that gas")
            steps = round(ppm * 10**self._pipeline.decimals)
            amount = exponent(min(max(steps, _LEAST_STEPS), LARGEST))
        if not self._pipeline.teach(label, amount):
            raise ValueError("there is no answer to teach")
        self._changed = True

    def unteach(self) -> None:
        """Take the last lesson back."""
        if not self._pipeline.unteach():
            raise ValueError("there is no lesson to take back")
        self._changed = True

    def forget(self) -> None:
        """Clear all that was taught. The clean air stays."""
        self._pipeline.forget()
        self._changed = True

    def unsaved(self) -> int:
        """CHANGED: save now. DRIFTED: once an hour is enough. Otherwise SAVED."""
        teaching = self._pipeline.teaching
        if self._changed or (teaching and teaching.unsaved) or self._keeper.has_changed():
            return CHANGED
        return DRIFTED if self._keeper.has_unkept() else SAVED

    def save(self) -> bytes:
        """The unit's clean air, its alarm and what it was taught, with their own check."""
        self._pipeline.keep()
        self._note_saved()
        return _sealed(self._owner() + self._pipeline.unit.to_bytes())

    def restore(self, state: bytes) -> None:
        """Start again, as the unit that saved this."""
        body, owner, unit = bytes(state[:-_CRC_BYTES]), self._owner(), self._pipeline.unit
        if not body or _sealed(body) != bytes(state):
            raise ValueError("the state is damaged")
        if not body.startswith(owner) or len(body) != len(owner) + len(unit.to_bytes()):
            raise ValueError("the state is another model's")
        self.reset()  # an open lesson must close on the unit that it began in
        unit.restore(body[len(owner) :])
        self._pipeline.start(unit)
        self._note_saved()

    def _start(self, file: ModelFile) -> None:
        self._pipeline = pipeline.Pipeline(file.image)
        self._file, self._keeper = file, Keeper(self._pipeline)
        self._codes = array("h", [0] * file.inputs)
        self._answered = self._zeroing = self._changed = False
        self.classes, self.hash = tuple(file.image.classes), file.image.hash
        self.inputs, self.period_s, self.scaled = file.inputs, file.period_s, bool(file.scalings)
        self.uses_weather = self._pipeline.weather is not None

    def _owner(self) -> bytes:
        return _STATE_FORMAT + self.hash.encode()

    def _note_saved(self) -> None:
        self._changed = False
        if self._pipeline.teaching:
            self._pipeline.teaching.unsaved = False

    def _name(self, label: int) -> str | None:
        return _LABELS[label] if label < 0 else self.classes[label]

    def _result(self, label: int, best: int, naming: answers.Answer, stale: bool, slow: bool) -> Result:
        ppm = ranges = None
        if self._pipeline.decimals is not None:
            steps, ppm, ranges = 10**self._pipeline.decimals, {}, {}
            for amount in naming.amounts[: naming.gases]:
                gas, endless = self.classes[amount.gas], amount.high == answers.ENDLESS
                ppm[gas] = amount.value / steps
                ranges[gas] = (amount.low / steps, None if endless else amount.high / steps)
        cases = naming.total + 1
        lower, upper = naming.right / cases, (naming.right + 1) / cases
        return Result(self._name(label), self._name(best), lower, upper, bool(stale), bool(slow), ppm, ranges)


def _sealed(body: bytes) -> bytes:
    return body + pack("<I", crc32(body))
