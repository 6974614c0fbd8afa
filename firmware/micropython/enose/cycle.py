"""A whole heater cycle as one sample. A cycle that loses a step is dropped, so no code takes another's place."""

from array import array

from micropython import const

from enose.clock import Clock

MISSED = b"missed"
BUS = b"bus"

_TICK_US = const(10_000)
_LONGEST_WAIT_TICKS = const(100)


class Cycle:
    """Stands in for both the sample clock and the converter. `fault` is why the last cycle was dropped, or None.

    `steps` is a `HeaterSteps` or a sensor that times its own. Its `poll` gives the step that has just ended, and
    its `fault` says whether that is spoilt. `sources` gives each code's step and sensor; None is that of `steps`.
    """

    def __init__(self, steps: object, sources: tuple, converter: object, sensors: int) -> None:
        self.steps = steps
        self.fault = None
        self._sources, self._converter = sources, converter
        self._scan = array("h", bytes(2 * sensors))
        self._row = array("h", bytes(2 * len(sources)))
        self._scanned_steps = {step for step, sensor in sources if sensor is not None}
        self._step = self._last_step = max(step for step, _ in sources)
        self._is_open = False

    def due(self, now_us: int) -> int:
        """Reads a step that has ended. Returns how many cycles that completes or drops."""
        step = self.steps.poll(now_us)
        if step is None:
            return 0
        ended = 0
        if step <= self._step:
            if self._is_open:
                ended, self.fault = 1, MISSED
            self._step, self._is_open = -1, True
        follows = step == self._step + 1
        self._step = step
        if not self._is_open:
            return 0
        fault = self.steps.fault or (self._take(step) if follows else MISSED)
        if fault or step == self._last_step:
            ended, self.fault, self._is_open = ended + 1, fault, False
        return ended

    def left_us(self, now_us: int) -> int:
        return self.steps.left_us(now_us)

    def read(self, codes: array) -> bool:
        """Fill `codes` with the cycle that has just ended. False if it was dropped."""
        if self.fault:
            return False
        for place in range(len(codes)):
            codes[place] = self._row[place]
        return True

    def _take(self, step: int) -> bytes | None:
        if step in self._scanned_steps and not self._converter.read(self._scan):
            return BUS
        for place in range(len(self._row)):
            its_step, sensor = self._sources[place]
            if its_step == step:
                self._row[place] = self.steps.code if sensor is None else self._scan[sensor]
        return None


class HeaterSteps:
    """The ends of the heaters' phases. It counts the same ticks as `Heaters`, and is to be polled before them."""

    def __init__(self, start_ticks: int, step_ticks: tuple, slack_us: int, now_us: int) -> None:
        self.fault = None
        self._step_ticks, self._slack_ticks = step_ticks, slack_us // _TICK_US
        self._clock = Clock(_TICK_US, now_us)
        self._step, self._left_ticks = 0, start_ticks + step_ticks[0]
        self._began_late = False

    def poll(self, now_us: int) -> int | None:
        self._left_ticks -= self._clock.due(now_us)
        if self._left_ticks > 0:
            return None
        # The heaters switch late too, which cuts the next step short.
        is_late = -self._left_ticks > self._slack_ticks
        self.fault = MISSED if is_late or self._began_late else None
        self._began_late = is_late
        ended, self._step = self._step, (self._step + 1) % len(self._step_ticks)
        self._left_ticks += self._step_ticks[self._step]
        return ended

    def left_us(self, now_us: int) -> int:
        return self._clock.left_us(now_us) + (min(self._left_ticks, _LONGEST_WAIT_TICKS) - 1) * _TICK_US
