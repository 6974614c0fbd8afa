"""One lesson at a live board: clean air, the gas, the answer, and the wait until it is stored."""

import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from enose.bench.dashboard import describe
from enose.bench.dose import Dose, SetGas
from enose.bench.teaching import teach
from enose.link import (
    Answer,
    CommandError,
    DeviceRestarted,
    Hello,
    Link,
    LinkError,
    LinkTimeout,
    Message,
    ReadingMessage,
    State,
)
from enose.link.errors import LOST_SAVE

# After a reset, readings take this long to find a gas that was there already.
_CLEAN_READINGS = 4
_SLICE_S = 0.2


class Stopped(Exception):
    """A wait was given up because `stop` was set."""


@dataclass(frozen=True)
class Tutor:
    """The steps of a lesson on a warm device. Each waits for `wait_s` at the most, and two heater cycles."""

    link: Link
    dose: Dose
    wait_s: float
    note: Callable[[str], None]
    stop: threading.Event

    def puff(self, set_gas: SetGas) -> Answer:
        """Ask for the gas in clean air, and return the answer to it."""
        if not self.link.hello.sequence:
            self._await_clean_air()
        self._apply(set_gas)
        if self.link.hello.sequence:
            self.link.command("run")
            self.note(f"Running the valve sequence on {self.dose}.")
        return next(each for each in self._messages("no answer came") if isinstance(each, Answer))

    def steep(self, set_gas: SetGas) -> ReadingMessage:
        """With no onsets: `set_gas` returns once the sensors sit in the gas. Returns the next reading."""
        self._apply(set_gas)
        self.link.command("info")  # readings have piled up meanwhile
        readings = (each for each in self._messages("no reading came") if isinstance(each, ReadingMessage))
        labelled = (reading for reading in readings if reading.label is not None)
        if self.link.hello.per_cycle:
            next(labelled)  # its cycle began before the sensors were in the gas
        return next(labelled)

    def teach(self) -> bool:
        """Give the lesson, and return whether the device took its amount."""
        try:
            teach(self.link, *self.dose)
        except CommandError as error:
            if error.code != "no-amount":
                raise
            # Only now can the device say so, and the puff is still good for the name.
            teach(self.link, self.dose.label)
            return False
        return self.dose.ppm is not None

    def await_stored(self) -> None:
        link, failed_before = self.link, self.link.failed_saves
        link.command("info")
        if link.state.learning:
            self.note("Keep the gas on until the response has settled and the lesson is stored.")
            states = (each for each in self._messages("the lesson did not end") if isinstance(each, State))
            next(state for state in states if not state.learning)
            link.command("info")  # word of a lost save may follow that state
        if link.failed_saves > failed_before:
            raise LinkError(f"{link.port}: {LOST_SAVE}")

    def _apply(self, set_gas: SetGas) -> None:
        # Nothing that was said before the gas was asked for is about it.
        self.link.command("info")
        self.dose.apply(set_gas)
        if self.stop.is_set():
            raise Stopped

    def _await_clean_air(self) -> None:
        """The last gas, which may still be clearing, must not be taught as this one."""
        link, clean, has_noted = self.link, 0, False
        kind, needed = (ReadingMessage, _CLEAN_READINGS) if link.hello.readings else (State, 1)
        for message in self._messages("the sensors did not read clean air"):
            if not isinstance(message, kind):
                continue
            is_blank = isinstance(message, ReadingMessage) and message.label is None
            clean = clean + 1 if link.state.state == "ready" and not is_blank else 0
            if clean == needed:
                return
            if link.state.state not in ("ready", "warming") and not has_noted:
                has_noted = True
                self.note(
                    f"Waiting for clean air: the device is {describe(link.state, link.hello)}. "
                    "If the air is clean and this lasts, stop and run `enose zero`."
                )

    def _messages(self, trouble: str) -> Iterator[Message]:
        link = self.link
        wait_s = self.wait_s + 2 * link.hello.cycle_s
        deadline = time.monotonic() + wait_s
        while not self.stop.is_set():
            if time.monotonic() > deadline:
                raise LinkTimeout(
                    f"{link.port}: {trouble} within {wait_s:g} s (--wait sets that). "
                    f"The device is {describe(link.state, link.hello)}."
                )
            message = link.receive(_SLICE_S)
            if isinstance(message, Hello) and message.boot:
                raise DeviceRestarted(
                    f"{link.port}: the device restarted during the lesson. Check its power supply and cable, "
                    "and see what it holds with `enose counts`."
                )
            if message:
                yield message
        raise Stopped
