"""The world of a batch run: rows from a file, events at set periods, and a log on standard output."""

import gc
import sys
from array import array
from binascii import unhexlify

import micropython

from virtual.chip import VirtualChip

_print = print


class Finished(BaseException):
    """The script's last period is over."""


class Scripted:
    """Each line of the log is the chip's time in microseconds, a kind, and its details."""

    def __init__(self, script: dict) -> None:
        with open(script["rows"], "rb") as file:
            self._rows = array("h", file.read())
        self._periods, self._width = script["periods"], script["width"]
        self._events = [
            (period, action, unhexlify(value) if action == "type" else value)
            for period, action, value in script["events"]
        ]
        self._done = self._period = self._cursor = 0
        self._now_us = self._stall_us = 0
        self._listening = True
        self._failing = self._locked = False
        self._save = None
        self._save_us = 0
        self._line = bytearray(1 << 16)
        self._length = 0
        self._stdout = sys.stdout.buffer

    def hurry(self, allowed: bool) -> None:
        pass

    def clock_us(self, chip: VirtualChip) -> int:
        chip.touch()
        if self._failing:
            self._failing = False
            raise MemoryError("injected")
        if self._stall_us:
            stall_us, self._stall_us = self._stall_us, 0
            chip.sleep(stall_us)
        return chip.now_us

    def wait(self, chip: VirtualChip, target_us: int, until_input: bool) -> int:
        self._now_us = target_us
        return target_us

    def breathe(self, chip: VirtualChip) -> None:
        """Begin a period: its row, going round the file, and its events."""
        period = self._period
        if period == self._periods:
            chip.reset_cause = "finished"
            chip.touch = self._finish
            self._finish()
        self._period += 1
        chip.inhale(self._rows, self._cursor, self._width)
        self._cursor = (self._cursor + self._width) % len(self._rows)
        while self._done < len(self._events) and self._events[self._done][0] <= period:
            _, action, value = self._events[self._done]
            self._done += 1
            self._act(chip, action, value)

    def report(self, kind: str, first: object, second: object = "") -> None:
        _print(self._now_us, kind, first, second)

    def writable(self) -> bool:
        return self._listening

    def write(self, byte: int) -> None:
        self._line[self._length] = byte
        self._length += 1
        if byte == 10 or self._length == len(self._line):
            self._line[self._length - 1] = 10
            _print(self._now_us, "serial", end=" ")
            self._stdout.write(self._line, self._length)
            self._length = 0

    def _finish(self) -> None:
        raise Finished

    def _wrap_saves(self, chip: VirtualChip) -> None:
        """From now on the store's saves are logged and take time. It may allocate, as opening a file must."""
        store = sys.modules["enose.store"].Store
        if store.save is self._save:
            return
        real_save, real_mark = store.save, store.mark

        def save(instance: object) -> bool:
            self.report("save", "")
            saved = self._unlocked(real_save, instance)
            chip.sleep(self._save_us)
            return saved

        store.save = self._save = save
        store.mark = lambda instance: self._unlocked(real_mark, instance)

    def _unlocked(self, method: object, instance: object) -> object:
        if self._locked:
            micropython.heap_unlock()
        result = method(instance)
        if self._locked:
            micropython.heap_lock()
        return result

    def _act(self, chip: VirtualChip, action: str, value: object) -> None:
        if action == "type":
            chip.receive(value)
        elif action == "bus":
            chip.bus = value
        elif action == "press" or action == "release":
            chip.grounded[value] = action == "press"
        elif action == "listen":
            self._listening = value
        elif action == "stall":
            self._stall_us = value
        elif action == "fail":
            self._failing = True
        elif action == "heap":
            gc.collect()
            self.report("heap", gc.mem_alloc())
        elif action == "lock":
            self._wrap_saves(chip)
            self._locked = True
            micropython.heap_lock()
        elif action == "unlock":
            self._locked = False
            micropython.heap_unlock()
        elif action == "saves":
            self._wrap_saves(chip)
            self._save_us = value
        elif action == "power":
            chip.reset("power")
        else:
            raise ValueError(action)
