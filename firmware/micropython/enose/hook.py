"""Hands each reading to the user's own /on_reading.py. Whatever that does, the nose carries on."""

import os
import sys
from time import ticks_diff, ticks_us

from machine import Timer
from micropython import const

from enose.answer import AIR, ENDLESS, NONE, UNKNOWN
from enose.pipeline import Pipeline

_NAME = "on_reading"
# Left behind when the user's code does not return, for the firmware that the watchdog then starts.
_HUNG_PATH = "/enose-hook-hung"
_HUNG_MS = const(2000)
_LABELS = {NONE: None, AIR: "air", UNKNOWN: "unknown"}


class Hook:
    """The file is imported for the first reading, when the watchdog is running.

    After any trouble it is left alone until the next start, and `say.hook_stopped` is called once.
    """

    def __init__(self, pipeline: Pipeline, say: object, slack_us: int) -> None:
        self._pipeline, self._say, self._slack_us = pipeline, say, slack_us
        self._timer = Timer(-1 if sys.platform == "rp2" else 1)
        self._function = None
        self._stopped = self._marked = False

    def hand(self, fault: bytes | None) -> bool:
        """False if it has been stopped, and took no time."""
        if self._stopped:
            return False
        if self._function is None and _take_mark():
            self._stop(b"slow", "it did not return, and the watchdog restarted the board")
            return True
        self._timer.init(mode=Timer.ONE_SHOT, period=_HUNG_MS, callback=self._mark)
        try:
            self._call(fault)
        except (Exception, SystemExit) as error:
            self._stop(b"raised", "%s: %s" % (type(error).__name__, error))
        self._timer.deinit()
        if self._marked:
            self._marked = False
            _take_mark()
        return True

    def _call(self, fault: bytes | None) -> None:
        self._function = self._function or getattr(__import__(_NAME), _NAME, None)
        if self._function is None:
            self._stop(b"missing", "the file has no function " + _NAME)
            return
        reading = self._reading(fault)
        started_us = ticks_us()
        self._function(reading)
        took_us = ticks_diff(ticks_us(), started_us)
        if took_us > self._slack_us:
            self._stop(b"slow", "it took %d ms, which is longer than a sample can wait" % (took_us // 1000))

    def _reading(self, fault: bytes | None) -> dict:
        """With the keys of the protocol's `reading` that a display could want."""
        pipeline = self._pipeline
        reading, classes = pipeline.reading, pipeline.image.classes
        naming, labelled = reading.naming, reading.label != NONE
        steps, ppm, ppm_range = 10 ** (pipeline.decimals or 0), {}, {}
        for amount in naming.amounts[: naming.gases]:
            gas, high = classes[amount.gas], None if amount.high == ENDLESS else amount.high / steps
            ppm[gas], ppm_range[gas] = amount.value / steps, (amount.low / steps, high)
        return {
            "label": classes[reading.label] if reading.label >= 0 else _LABELS[reading.label],
            "lower": naming.right / (naming.total + 1) if labelled else None,
            "upper": (naming.right + 1) / (naming.total + 1) if labelled else None,
            "fault": fault.decode() if fault else None,
            "alarm": pipeline.alarm,
            "stale": reading.stale,
            "excess": reading.excess,
            "ppm": ppm,
            "ppm_range": ppm_range,
        }

    def _stop(self, error: bytes, detail: str) -> None:
        self._stopped = True
        self._say.hook_stopped(error, detail)

    def _mark(self, timer: Timer) -> None:
        self._marked = True
        open(_HUNG_PATH, "wb").close()


def _take_mark() -> bool:
    try:
        os.remove(_HUNG_PATH)
    except OSError:
        return False
    return True
