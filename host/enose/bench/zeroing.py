"""Tell a device that the air is clean now, and see that it has taken that in."""

from collections.abc import Iterator
from itertools import islice

from enose.link import CommandError, DeviceRestarted, Link, LinkError, ReadingMessage
from enose.link.errors import LOST_SAVE
from enose.pipeline.outcome import WEATHER_FAULT

# A device begins to store its clean air within a second, unless it is measuring. A reset would cut that short.
_READINGS_TO_STORE = 3
# Enough for the 2 s of clean air, for the alarm to fall, and for an exposure that is under way to end.
_MOST_READINGS = 120


def zero(link: Link) -> ReadingMessage | None:
    """Take the air of the next 2 s as this unit's clean air. Returns a reading against it, once it is stored.

    A model with no readings keeps no clean air: its alarm just ends, and the result is None.
    """
    _command(link, "zero")
    if not link.hello.readings:
        return None
    # By the end of the next heater cycle it has long been stored.
    calm, needed = 0, 1 if link.hello.per_cycle else _READINGS_TO_STORE
    for reading in islice(_readings(link), _MOST_READINGS):
        if reading.fault not in (None, WEATHER_FAULT):
            raise LinkError(
                f"{link.port}: the fault `{reading.fault}` began before the zero was confirmed, and may have "
                "cancelled it. Put that right, and zero it again."
            )
        is_calm = reading.label is not None and not reading.alarm and link.state.state != "measuring"
        calm = calm + 1 if is_calm else 0
        if calm == needed:
            return reading
    raise LinkError(
        f"{link.port}: {_MOST_READINGS} readings after the zero, the air still does not read as clean. "
        "Wait until the sensors are steady in clean air, and zero it again."
    )


def forget_air(link: Link) -> None:
    """Go back to the training data's clean air, as a new unit. The device has stored that when this returns."""
    _command(link, "forget air")
    if link.hello.readings:
        readings = _readings(link)
        for _ in range(_READINGS_TO_STORE):
            next(readings)


def _command(link: Link, command: str) -> None:
    try:
        # A device that a bench has left fed would change the bench's clean air, and not its own.
        link.commands(["live", command])
    except CommandError as error:
        if cause := _cause(link, error.code):
            error.args = (f"{link.port}: {cause}",)
        raise


def _cause(link: Link, code: str) -> str | None:
    """Why the command was refused, where more can be said than the code does."""
    if code in ("unknown", "argument"):
        return "its firmware is too old to keep a clean air. Put today's on it with `enose flash MODEL`."
    if code != "busy":
        return None
    link.command("info")
    if link.state.fault not in (None, WEATHER_FAULT):
        return f"the device is busy: it has the fault `{link.state.fault}`. Put that right, and zero it then."
    if link.state.warmup_s:
        return f"the device is busy: its heaters are warming, with {link.state.warmup_s} s to go."
    return None


def _readings(link: Link) -> Iterator[ReadingMessage]:
    patience_s = link.timeout_s + max(1, 1 / link.hello.rate_hz)
    while True:
        hello, failed_saves = link.hello, link.failed_saves
        reading = link.wait_for(ReadingMessage, patience_s)
        if link.hello is not hello and link.hello.boot:
            raise DeviceRestarted(
                f"{link.port}: the device restarted, and may not have stored its clean air. "
                "Check its power supply and cable, and try again."
            )
        if link.failed_saves > failed_saves:
            raise LinkError(f"{link.port}: {LOST_SAVE}")
        yield reading
