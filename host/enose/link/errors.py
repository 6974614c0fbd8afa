"""What can go wrong between the host and a device."""

from enose.base.errors import EnoseError


class LinkError(EnoseError):
    """The device or its port failed."""


class PortError(LinkError):
    """The port is missing or busy, or it went away."""


class LinkTimeout(LinkError):
    """The device did not say what was awaited in time."""


class DeviceRestarted(LinkError):
    """The device started again in the middle of an exchange."""


_CAUSES = {
    "unknown": "it knows no such command",
    "argument": "an argument is missing, malformed or out of range",
    "no-model": "it has no working model. Put one on it with `enose flash MODEL`",
    "no-sequence": "its board has no valve sequence",
    "busy": "its heaters are warming, it is at fault, or it is being fed",
    "not-fed": "it has gone back to its own sensors, as it does when the bench pauses for too long",
    "no-class": "its model has no such class",
    "no-answer": "it has given no answer since the last teaching or reset. Expose it to the gas first",
    "no-air": "its model has no class for clean air. Train again, with recordings labelled air",
    "no-amount": "its model gives no amount of that gas. Leave out the ppm, or train on several levels of it",
    "no-lesson": "it has no lesson to take back, or its model keeps no examples. Only the last lesson can be undone",
    "storage": "it could not store the change, so nothing has changed. Its memory may be full or worn out",
}
_CHIP_FAULTS = {
    "absent": "the BME does not answer: check its power, SDA, SCL and address",
    "wrong-chip": "what answers is not the part that the board file names, and a BME690 is not supported",
    "unstable": "the BME's heater did not reach a step's temperature: lengthen the step, or check its supply",
    "weather": "the humidity sensor is silent, garbled or out of range: check its wiring. Readings go on",
}
LOST_SAVE = (
    "the device could not store its latest lesson, clean air or alarm, and will lose that at a restart. "
    "Its memory may be full or worn out."
)


def fault_advice(fault: str) -> str:
    """What to do about a fault whose name does not say, in brackets after a space; or nothing."""
    return f" ({_CHIP_FAULTS[fault]})" if fault in _CHIP_FAULTS else ""


class CommandError(LinkError):
    """The device refused a command. `code` is the protocol's name for the cause."""

    def __init__(self, port: str, command: str, code: str) -> None:
        super().__init__(f"{port}: the device refused `{command}`: {_CAUSES.get(code, code)}.")
        self.code = code
