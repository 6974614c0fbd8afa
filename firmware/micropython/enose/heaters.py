"""Heaters: a staggered start, then steady power or a cycle of timed phases. Nothing here waits."""

from machine import PWM, Pin
from micropython import const

from enose.clock import Clock

_FULL = const(65535)
_PWM_HZ = const(1000)
_TICK_US = const(10_000)
_LONGEST_WAIT_TICKS = const(100)


class _Heater:
    """One MOSFET. `phases` holds (duty out of 65535, ticks), which repeat for ever.

    The very first lasts `lead_ticks` longer.
    """

    def __init__(self, pin: int, start_ticks: int, phases: tuple, lead_ticks: int) -> None:
        self._pin = Pin(pin, Pin.OUT, value=0)
        self._pwm = None
        if any(0 < duty < _FULL for duty, _ in phases):
            self._pwm = PWM(self._pin, freq=_PWM_HZ, duty_u16=0)
        self._phases = phases
        self._phase = -1
        self._lead_ticks = lead_ticks
        self.left_ticks = start_ticks

    def advance(self, ticks: int) -> None:
        """Let time pass."""
        self.left_ticks -= ticks
        while self.left_ticks <= 0:
            self._phase = (self._phase + 1) % len(self._phases)
            duty, length_ticks = self._phases[self._phase]
            self.left_ticks += length_ticks + self._lead_ticks
            self._lead_ticks = 0
            if self._pwm:
                self._pwm.duty_u16(duty)
            else:
                self._pin.value(duty == _FULL)


class Heaters:
    """They keep a clock of their own, whose tick is 10 ms, as in the C firmware."""

    def __init__(self, schedules: tuple, now_us: int) -> None:
        self._heaters = [_Heater(*schedule) for schedule in schedules]
        self._clock = Clock(_TICK_US, now_us)
        self._advance(0)

    def poll(self, now_us: int) -> None:
        ticks = self._clock.due(now_us)
        if ticks:
            self._advance(ticks)

    def left_us(self, now_us: int) -> int:
        """The time until one of them next changes."""
        return self._clock.left_us(now_us) + (self._wait_ticks - 1) * _TICK_US

    def _advance(self, ticks: int) -> None:
        self._wait_ticks = _LONGEST_WAIT_TICKS
        for heater in self._heaters:
            heater.advance(ticks)
            self._wait_ticks = min(self._wait_ticks, heater.left_ticks)
