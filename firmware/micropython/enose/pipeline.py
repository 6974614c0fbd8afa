"""From one row of ADC codes at a time to answers and readings. Nothing is allocated after construction.

What only some models need is imported by those, since code is compiled into the heap at each start.
"""

from array import array

from enose import counts, health, layout, signal, window
from enose.answer import NONE, UNKNOWN, Answer
from enose.binding import Wiring
from enose.exposure import Exposure
from enose.heads import Heads
from enose.image import Image
from enose.integer import LARGEST, zeros
from enose.latch import Latch
from enose.row import Row
from enose.unit import Lessons, Unit

EVENT_NONE, EVENT_ONSET, EVENT_ANSWER, EVENT_FAULT = 0, 1, 2, 3


class Pipeline:
    """Read `state` (see `window`), `row`, `fault` (see `health`), `fault_channel` and `answer`.

    `alarm` says that there is gas, or with alarm levels enough of it, and `named` which class, or UNKNOWN; both hold
    through a fault. `reading` is new after a step that sets `has_reading`, and None for a model that gives none. The
    caller stores and restores `unit`. `teaching` is None for a model that keeps no examples, and `decimals` for one
    that gives no amounts. `weather` is None unless temperature and humidity correct the readings.
    """

    def __init__(self, image: Image) -> None:
        self.image = image
        self.wiring = self.readings = self.reading = self._exposure = self._latch = self._heads = None
        self._levels = self.teaching = self.weather = None
        if image.find(0, layout.ALARM_LEVELS):
            from enose.alarm_levels import LevelAlarm

            self._levels = LevelAlarm(image)
        if image.find(0, layout.BINDING):
            self.wiring = Wiring(image)
            self._health = health.Health(self.wiring)
            self._frame = zeros(self.wiring.channels)
        for tag in (layout.ROW, layout.EXPOSURE):
            if image.find(tag, tag):
                self._heads = Heads(image, tag, image.find(tag, layout.MAPS))
        if image.find(layout.ROW, layout.ROW):
            self._table = Row(image, self._heads)
        if image.find(layout.EXPOSURE, layout.EXPOSURE):
            self._exposure = Exposure(image, self.wiring.channels, self._health, self._heads)
        self.answer = self._onset_answer = self._heads.new_answer() if self._heads else Answer(0)
        self._all_heads = [self._heads] if self._heads else []
        if image.find(layout.SLIDING, layout.SLIDING):
            from enose.readings import Readings

            self.readings = Readings(image, self.wiring.channels, self._categories(), self._levels)
            self.reading, self._slow_answer = self.readings.reading, self.readings.heads.new_answer()
            self._all_heads.append(self.readings.heads)
            self.weather = self.readings.weather
        elif self._exposure:
            self._latch = Latch(self._exposure)
        self.has_onsets = self._heads is not None
        decimals = [heads.measuring.decimals for heads in self._all_heads if heads.measuring]
        self.decimals = decimals[0] if decimals else None
        self.most_gases = max(len(heads.new_answer().amounts) for heads in self._all_heads)
        self._make_unit()
        self.start(None)

    def start(self, unit: Unit | None) -> None:
        """As at power-on, with the clean air, alarm and doubt of `self.unit`, once restored, or with None a new unit's.

        What has been taught stays.
        """
        if self.teaching:
            self.teaching.start(unit)
        self.restore_air(unit)

    def restore_air(self, unit: Unit | None) -> None:
        """The same, but the doubt stays too."""
        self.reset()
        self.alarm, self.named = False, UNKNOWN
        if self.readings:
            self.readings.restore(unit)
            self.alarm = self.readings.alarm

    def reset(self) -> None:
        """Call it whenever rows have been lost. It closes a lesson, and keeps `unit`, the clean air and the alarm."""
        if self.teaching:
            self.teaching.close()
        if self.wiring:
            self._health.reset()
        if self._exposure:
            self._exposure.reset()
        if self.readings:
            self.readings.sliding.reset()
            self.reading.clear(self.is_stale())
        self.state, self.row = window.WARMING, -1
        self.fault = self.fault_channel = 0
        self._clearing = 0  # healthy rows that the fault still needs
        self.has_reading = False
        self.teachable = None  # the answer or reading that a lesson would be about, until it has had one
        self.is_new_gas = False  # the last answer was a slow one, and the first of its gas

    def trigger(self) -> None:
        """Make the next row an onset, unless it finds the pipeline warming, at fault or inside a window."""
        if self._exposure:
            self._exposure.triggered = True

    def zero(self) -> bool:
        """Take the next two seconds as clean air, unless a fault comes first. False for a model that knows none."""
        return bool(self.readings) and self.readings.zero()

    def give_weather(self, centi_celsius: int, centi_percent: int) -> None:
        """In hundredths, for the next row. What no air can be counts as nothing."""
        if self.weather:
            self.weather.give(centi_celsius, centi_percent)

    def lacks_weather(self) -> bool:
        """The one fault through which readings go on."""
        return bool(self.weather and self.weather.missing)

    def keep(self) -> None:
        """Copy the clean air, the alarm and the doubt to `unit`, before it is stored."""
        if self.readings:
            self.readings.keep(self.unit)
        if self.teaching:
            self.teaching.keep()

    def is_stale(self) -> bool:
        """Whether the unit has met so much that it does not know that it cannot be believed."""
        return self.teaching is not None and self.teaching.staleness.owed > 0

    def gives_amount(self, label: int) -> bool:
        """Of the gas after which that class is named."""
        for heads in self._all_heads:  # noqa: SIM110 (a generator would allocate)
            if heads.measuring and heads.measuring.own_exponent(label) is not None:
                return True
        return False

    def teach(self, label: int, exponent: int = 0) -> bool:
        """Say that the last answer was really class `label`, and unless 0, the `logarithm.exponent` of its amount.

        False, and nothing changes, unless it is teachable.
        """
        answer, self.teachable = self.teachable, None
        if answer is None:
            return False
        if not self.teaching:
            counts.add(self.unit, answer, label)
            return True
        self.teaching.learn(answer, label, exponent)
        if self.readings and self.readings.told != NONE:
            self.readings.tell(label)
        self._close_settled_lesson()
        return True

    def unteach(self) -> bool:
        """Take the last lesson back. False if there is none."""
        return bool(self.teaching) and self.teaching.take_back()

    def forget(self) -> None:
        """Drop all that was taught, and any doubt."""
        for k in range(len(self.unit.taught)):
            self.unit.taught[k] = 0
        if self.teaching:
            self.teaching.forget()

    def step(self, codes: array) -> int:
        """Call once a sample period, with the codes in the board's order. A table's model answers each row."""
        self.row = self.row + 1 if self.row < LARGEST else 0
        event = self._step_sensors(codes) if self.wiring else self._step_table(codes)
        if self.teaching:
            self._close_settled_lesson()
        return event

    def _categories(self) -> int:
        return sum(len(heads.naming.venn.categories) for heads in self._all_heads)

    def _make_unit(self) -> None:
        every, lessons = self._all_heads, None
        if every[0].space:
            classes = every[-1].naming.scorer.classes  # readings may have one more, for clean air
            lessons = Lessons(every[0].space.capacity, [heads.space.dimensions for heads in every], classes)
        self.unit = Unit(self._categories(), self.wiring.channels if self.readings else 0, lessons)
        if lessons:
            from enose.teaching import Teaching

            self.teaching = Teaching(self.unit, every, len(self.image.classes))

    def _close_settled_lesson(self) -> None:
        self.teaching.close_if_settled(self._exposure is not None and self._exposure.is_open())

    def _step_table(self, columns: array) -> int:
        self._note_onset()
        self._table.step(columns)
        if self.teaching:
            self._heads.see()
        return self._finish_stage()

    def _step_sensors(self, codes: array) -> int:
        fault, event = self._health.check(codes), EVENT_NONE
        if fault:
            event = self._fail(fault)
        else:
            if self._clearing:
                self._clearing -= 1
            if not self._clearing:
                self.fault = health.NONE
            signal.convert(self._frame, self.wiring, codes)
            if self._exposure:
                event = self._step_exposure()
        if self.readings:
            self.has_reading = self.readings.sliding.step(None if fault else self._frame)
            if self.has_reading and self._take_reading():
                event = EVENT_ANSWER
        self.state = window.FAULT if self.fault else self._window_state()
        if self.state == window.READY and (self.readings.gas if self.readings else self.alarm):
            self.state = window.RECOVERING
        return event

    def _window_state(self) -> int:
        if self._exposure:
            return self._exposure.state
        return window.WARMING if self.readings.sliding.warming else window.READY

    def _step_exposure(self) -> int:
        progress = self._exposure.step(self._frame)
        if progress == window.STUCK:
            return self._fail(health.STUCK)
        if progress == window.OPENED:
            return self._note_onset()
        if self.teaching and self._exposure.is_whole():
            self._heads.see()
        if progress == window.STAGE and self._finish_stage():
            self._note_answer()
            return EVENT_ANSWER
        if self._latch and self.alarm and not self._latch.holds():
            self.alarm, self.named = False, UNKNOWN
        return EVENT_NONE

    def _note_answer(self) -> None:
        answer, levels = self.answer, self._levels
        label = answer.best if answer.known else UNKNOWN
        self._exposure.answered()
        if self.readings:
            self.readings.tell(label)
            if self._heads.naming.unknown.strange:
                self.readings.refusal.found_strange(answer.best, self.reading.excess)
            return
        if not self.alarm:
            if levels and answer.known and not answer.stale and not levels.is_over(answer):
                return
            self._latch.set()
        self.alarm, self.named = True, label

    def _take_reading(self) -> bool:
        """True if the reading is also an answer."""
        readings, reading, told = self.readings, self.reading, self.readings.told
        measuring = self._window_state() == window.MEASURING
        is_news = readings.take(self.unit, bool(self.fault), measuring, self.is_stale())
        if reading.label == NONE:
            return False
        self.alarm = readings.alarm
        self.named = reading.label if self.alarm else UNKNOWN
        if is_news:
            self.answer = self.teachable = self._slow_answer
            self.answer.copy(reading.naming)
            self.answer.onset, self.answer.slow = self.row, True
        if self.teaching:
            self._keep_reading(is_news, told)
        if is_news:
            self.is_new_gas = told == NONE
        return is_news

    def _keep_reading(self, is_news: bool, told: int) -> None:
        readings, naming = self.readings, self.reading.naming
        if not readings.sliding.settings.gated:
            self.teachable = naming
            self.teaching.read_latest(naming.known)
            return
        if is_news:
            self.teaching.begin(told == UNKNOWN)
            # A name makes up for the `unknown` that a slow leak begins as, but not for an onset's.
            if told == NONE or self.is_new_gas:
                self.teaching.staleness.answered(naming.known)
        self.teaching.read(readings.gas and readings.air.gas, self.reading.excess)

    def _fail(self, fault: int) -> int:
        sensor = self.wiring.wires[self._health.channel].input
        is_new = fault != self.fault or sensor != self.fault_channel
        self.fault, self.fault_channel = fault, sensor
        if self._exposure:
            self._clearing = self._exposure.settings.settle_rows
            self._exposure.interrupt()
        else:
            self._clearing = self.readings.sliding.settings.healthy_rows
        return EVENT_FAULT if is_new else EVENT_NONE

    def _note_onset(self) -> int:
        if self.teaching:
            self.teaching.begin(False)
        if self.readings:
            self.readings.begin()
        self.answer = self._onset_answer
        self.answer.onset, self.teachable, self.is_new_gas = self.row, None, False
        return EVENT_ONSET

    def _finish_stage(self) -> int:
        answer, naming = self.answer, self._heads.naming
        was_recognised = naming.recognised
        is_over = self._heads.finish_stage(False, answer, self.unit.lessons)
        if self.readings and naming.recognised and not was_recognised:
            self.readings.air.vouch()
        if not is_over:
            return EVENT_NONE
        if self.weather and self.weather.explains and not answer.known:
            self._exposure.answered()  # it was the gas sensors that felt a quick change of weather
            return EVENT_NONE
        if self.teaching:
            self.teaching.staleness.answered(answer.known)
        counts.complete(self.unit, self._heads, answer, 0, self.is_stale())
        self.teachable = answer
        return EVENT_ANSWER
