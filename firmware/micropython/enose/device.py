"""The whole device around the pipeline: sampling, warm-up, faults, the valve sequence and the bench."""

import os
from array import array
from time import ticks_diff, ticks_us

from micropython import const

from enose.clock import TICKS_PER_S, Clock
from enose.commands import Commands
from enose.heaters import Heaters
from enose.image import Image
from enose.keeper import Keeper
from enose.messages import Messages
from enose.panel import ROUND_TICKS, ZERO_TICKS, Panel
from enose.pipeline import EVENT_ANSWER, Pipeline
from enose.sequence import BASELINE, EXPOSE, IDLE, PHASES, PURGE, Sequence
from enose.status import Status
from enose.store import Store
from enose.tutor import Tutor
from enose.window import MEASURING

_SAMPLE_MASK = const(0x3FFFFFFF)
_STATES = (b"warming", b"ready", b"measuring", b"recovering", b"fault")
_SENSOR_FAULTS = (None, b"open", b"short", b"stuck")
_WEATHER = b"weather"


class Device:
    """Call `poll` for ever. With no `model` it is a recorder. Sampling allocates nothing."""

    def __init__(self, board: object, model: bytes | None) -> None:
        self.pipeline = self._keeper = self.tutor = self._round = self._hook = None
        self._model_damaged = False
        if model is not None:
            self._load_model(model, board.SIGNATURE)
        has_hook = bool(self.pipeline and self.pipeline.readings) and "on_reading.py" in os.listdir("/")
        self.say = Messages(board, self.pipeline, has_hook)
        self._status = Status(self.say)
        if has_hook:
            from enose.hook import Hook

            self._hook = Hook(self.pipeline, self.say, board.SLACK_US)
        self.codes = array("h", bytes(2 * len(board.SENSORS)))
        self.streaming = self.fed = False
        self._commands = Commands(self)
        self._converter = None if board.PER_CYCLE else board.converter()
        self._cycle = self._sht = self._hygrometer = None
        self._panel = Panel(board.LED, board.ALARM, board.FAULT, board.CLASSES, board.BUTTON)
        self._sequence = Sequence(board.SEQUENCE, board.PUMP, board.VALVE)
        self._has_sequence, self._repeats = bool(board.SEQUENCE), board.REPEAT_SEQUENCE
        self._warmup_ticks = board.WARMUP_TICKS
        self._heartbeat_ticks = self._bench_ticks = self._bench_ticks_left = self._longest_step_us = 0
        self._second_ticks = 0
        self._n = _SAMPLE_MASK  # so the first sample is number 0
        # `bus` and `missed` stand until a second's worth of good samples has come.
        self._samples_per_s = max(1, 1_000_000 // board.PERIOD_US)
        self._bus_samples = self._missed_samples = 0
        self._was_busy = False

        self.say.hello(True)
        self._report()
        self._tick(0)
        now_us = ticks_us()
        self._heaters = Heaters(board.HEATERS, now_us)
        if board.PER_CYCLE:
            self._sample_clock = self._converter = self._cycle = board.cycle(now_us)
        else:
            self._sample_clock = Clock(board.PERIOD_US, now_us)
        if board.WEATHER:
            self._sht = board.sht(now_us) if board.WEATHER == "sht" else None
            self._hygrometer = self._sht or self._cycle.steps
        self._slow_clock = Clock(1_000_000 // TICKS_PER_S, now_us)

    def poll(self) -> None:
        """Do what is due, then sleep until the next deadline or command: a tenth of a second at most."""
        now_us = ticks_us()
        ticks, periods = self._slow_clock.due(now_us), self._sample_clock.due(now_us)
        self._heaters.poll(now_us)  # after a cycle has read the step that this ends
        if ticks:
            self._tick(ticks)
        if periods:
            self._sample(periods)
        if self._sht:
            self._sht.poll(ticks_us())
        # After the sample, so that what a save takes counts against the period that made it.
        if ticks and self._keeper:
            self._tick_unit(ticks)
        if self.tutor:
            self.tutor.save_closed_lesson()
        port = self.say.port
        port.transmit()
        now_us = ticks_us()
        left_us = min(self._sample_clock.left_us(now_us), self._slow_clock.left_us(now_us))
        left_us = min(left_us, self._heaters.left_us(now_us))
        length = port.receive(max(0, (left_us + 999) // 1000))
        if length and self._commands.obey(length):
            self._bench_ticks_left = self._bench_ticks

    def step(self) -> None:
        """Run `codes` through the pipeline."""
        pipeline = self.pipeline
        started_us = ticks_us()
        event = pipeline.step(self.codes)
        took_us = ticks_diff(ticks_us(), started_us)
        self._longest_step_us = max(self._longest_step_us, took_us)
        if event == EVENT_ANSWER:
            self._was_busy = True
            self.say.answer(pipeline.answer, pipeline.row, took_us, self._longest_step_us, self.fed)
        if self._round:
            self._round.hear(event)
        self._report()
        self._show()
        if pipeline.has_reading:
            self._give_reading(pipeline.row)

    def info(self) -> None:
        self.say.hello(False)
        self._say_state()

    def reset_pipeline(self) -> None:
        if self.pipeline:
            self.pipeline.reset()
        self._longest_step_us = 0
        self._report()

    def end_warmup(self) -> None:
        was_warming, self._warmup_ticks = self._warmup_ticks, 0
        # A trigger that was given to cold sensors is not kept for later.
        if was_warming and not self.fed:
            self.reset_pipeline()

    def run_sequence(self) -> bytes | None:
        """Start the valve sequence with the next sample, or name the error."""
        if not self._has_sequence:
            return b"no-sequence"
        if self.fed or self._warmup_ticks:
            return b"busy"
        self._sequence.start()
        return None

    def zero(self) -> bytes | None:
        """Take the next two seconds as clean air, or name the error. With no readings, it ends the alarm."""
        if not self.pipeline.readings:
            return self.forget_air()
        if self._status.state == b"fault" or (self._warmup_ticks and not self.fed):
            return b"busy"
        if not self.pipeline.zero():
            return b"no-air"
        self._keeper.asked |= not self.fed
        return None

    def forget_air(self) -> None:
        """Go back to the training data's clean air."""
        self.pipeline.restore_air(None)
        if self.pipeline.readings:
            self._keeper.asked |= not self.fed
        self._abandon_measurement()

    def start_feeding(self, seconds: int) -> None:
        self._bench_ticks = seconds * TICKS_PER_S
        self._set_fed(True)

    def end_feeding(self) -> None:
        if self.fed:
            self._set_fed(False)

    def note_save(self) -> None:
        self._was_busy = True
        self._report()

    def start_round(self) -> bytes | None:
        if not self._round:
            return b"no-lesson"
        if self.fed or self._status.state == b"fault" or self._status.state == b"warming":
            return b"busy"
        self._round.start()
        self._report()
        return None

    def _load_model(self, model: bytes, signature: int) -> None:
        try:
            image = Image(model)
            pipeline = Pipeline(image)
            if not pipeline.wiring or pipeline.wiring.signature != signature:
                raise ValueError("the model is for another board")
        except (ValueError, MemoryError):
            self._model_damaged = True
        else:
            self.pipeline = pipeline
            store = Store(pipeline.unit, image.hash, "%08x" % pipeline.wiring.former_hash)
            pipeline.start(pipeline.unit)
            self.tutor = Tutor(self, pipeline, store)
            self._keeper = Keeper(pipeline) if pipeline.readings or pipeline.teaching else None
            if pipeline.teaching:
                from enose.teaching_round import TeachingRound

                self._round = TeachingRound(pipeline, self.tutor)

    def _tick(self, ticks: int) -> None:
        reading = self.pipeline and self.pipeline.reading
        stale = self._status.stale or bool(reading and reading.stale)
        self._panel.advance(ticks, self._status.state, stale, self._status.expects)
        if self._warmup_ticks > ticks:
            self._warmup_ticks -= ticks
        elif self._warmup_ticks:
            self.end_warmup()
        if self._panel.pressed() and not self.fed and not self._warmup_ticks:
            if self._has_sequence:
                self._sequence.start()
            elif self.pipeline:
                self.pipeline.trigger()
        self._show()
        if self.fed:
            self._bench_ticks_left -= ticks
            if self._bench_ticks_left < 0:
                self.end_feeding()
        self._heartbeat_ticks += ticks
        if self._heartbeat_ticks >= TICKS_PER_S:
            self._say_state()

    def _tick_unit(self, ticks: int) -> None:
        pipeline = self.pipeline
        if pipeline.readings and self._panel.held(ZERO_TICKS) and not self.fed:
            self.zero()
        if self._round:
            if self._panel.held(ROUND_TICKS):
                self.start_round()
            self._round.advance(ticks, self._panel.tapped())
            self._report()
        self._second_ticks += ticks
        if self._second_ticks < TICKS_PER_S:
            return
        self._second_ticks %= TICKS_PER_S
        if pipeline.readings and not self.fed and self._is_paused():
            pipeline.readings.miss(pipeline.is_stale())
            self._give_reading(None)
        if self._keeper.second(self.fed or pipeline.state == MEASURING):
            self._keep()

    def _keep(self) -> None:
        self.pipeline.keep()
        self.tutor.save_unasked()

    def _give_reading(self, row: int | None) -> None:
        fault = self._status.fault
        self.say.reading(self.pipeline.reading, fault, self.pipeline.alarm, row, self.fed)
        if self._hook and not self.fed and self._hook.hand(fault):
            self._was_busy = True

    def _is_paused(self) -> bool:
        """Whether samples are kept from the pipeline."""
        has_hole = self._bus_samples or self._missed_samples
        return bool(self._warmup_ticks or has_hole or self._sequence.phase == PURGE)

    def _show(self) -> None:
        if self.fed:
            return
        self._panel.show_fault(self._status.fault is not None)
        if self.pipeline:
            self._panel.show(self.pipeline.alarm, self.pipeline.named)

    def _sample(self, periods: int) -> None:
        # Wraps without passing 2^30 on the way, where a 32-bit port would allocate.
        room = _SAMPLE_MASK - self._n
        self._n = self._n + periods if periods <= room else periods - room - 1
        was_busy, self._was_busy = self._was_busy, False
        if self.fed:
            return
        answered = self._converter.read(self.codes)
        if self._missed_samples:
            self._missed_samples -= 1
        if self._bus_samples:
            self._bus_samples -= 1
        # A flash erase or a large forest can outlast a period. Outside a window that spoils nothing.
        missed = periods > 1 and not (was_busy and self.pipeline.state != MEASURING)
        if missed:
            self._missed_samples = self._samples_per_s
        if not answered:
            self._bus_samples = self._samples_per_s
        if missed or not answered:
            self._abandon_measurement()
        if not answered:
            return
        healthy = not (self._bus_samples or self._missed_samples)
        if self._repeats and healthy and not self._sequence.running():
            self.run_sequence()
        if self._sequence.advance():
            self._begin_phase()
        if self.streaming:
            self.say.sample(self._n, self.codes, self._hygrometer)
        if self.pipeline and not self._is_paused():
            if self._hygrometer and self._hygrometer.centi_celsius is not None:
                self.pipeline.give_weather(self._hygrometer.centi_celsius, self._hygrometer.centi_percent)
            self.step()
        else:
            self._report()

    def _begin_phase(self) -> None:
        phase = self._sequence.phase
        self.say.phase(PHASES[phase], self._n)
        if phase == BASELINE:
            if self.pipeline and not self.pipeline.readings:
                self.pipeline.restore_air(None)  # clean air is in, so the latch lets go
            self.reset_pipeline()
        elif phase == EXPOSE and self.pipeline:
            self.pipeline.trigger()

    def _abandon_measurement(self) -> None:
        """A window with a hole in it must not give an answer."""
        was_running = self._sequence.phase != IDLE
        self._sequence.stop()
        if was_running:
            self.say.phase(PHASES[IDLE], self._n)
        self.reset_pipeline()

    def _set_fed(self, fed: bool) -> None:
        """A bench gets a new unit's clean air and doubt, and this one's wait in `unit`."""
        if self._keeper and not self.fed and self._keeper.has_unkept():
            self._keep()
        self.pipeline.start(None if fed else self.pipeline.unit)
        self.fed = fed
        self._bus_samples = self._missed_samples = 0
        self._abandon_measurement()

    def _report(self) -> None:
        """Bring the fault and the state up to date, and say what has changed."""
        pipeline = self.pipeline
        fault = channel = None
        if self._model_damaged:
            fault = b"model"
        elif self._bus_samples:
            fault = self._cycle.fault if self._cycle else b"bus"
        elif self._missed_samples:
            fault = b"missed"
        elif pipeline and pipeline.fault:
            fault, channel = _SENSOR_FAULTS[pipeline.fault], pipeline.fault_channel
        row = None if channel is None else pipeline.row
        cause = None if fault else self._why_no_weather()
        self._status.set_fault(_WEATHER if cause else fault, channel, row, self.fed, cause)
        if self._round and (fault or self.fed):
            self._round.stop()
        if fault:
            state = b"fault"
        elif self._warmup_ticks and not self.fed:
            state = b"warming"
        else:
            state = _STATES[pipeline.state] if pipeline else b"ready"
        stale = learning = expects = None
        if self._round:
            stale, learning, expects = pipeline.is_stale(), self.tutor.is_learning(), self._round.expects
        if self._status.set(state, bool(stale), bool(learning), expects, self.fed):
            self._say_state()

    def _why_no_weather(self) -> bytes | None:
        """A model that uses it is the judge, once it has had a reading. One that does not has no such fault."""
        pipeline, failure = self.pipeline, self._sht.fault if self._sht and not self.fed else None
        if not pipeline or (pipeline.weather and pipeline.weather.missing is None):
            return failure
        if not pipeline.lacks_weather():
            return None
        return failure or (b"absent" if self.fed else b"range")

    def _say_state(self) -> None:
        self._heartbeat_ticks = 0
        warmup_s = 0 if self.fed else (self._warmup_ticks + TICKS_PER_S - 1) // TICKS_PER_S
        self.say.state(self._status, warmup_s, PHASES[self._sequence.phase])
