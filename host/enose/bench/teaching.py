"""Teach a device, take a lesson back, and read what it has been taught."""

import math

from enose.base.errors import EnoseError
from enose.bench.taught import Taught, load_taught
from enose.link import CommandError, Correction, Count, ExampleMessage, Link, LinkError
from enose.link.feeding import row_commands
from enose.link.lessons import TEACHABLE_STEPS, in_ppm

__all__ = ["Taught", "confirm_command", "has_onsets", "load_taught", "read_counts", "teach", "undo"]

_MOST_SETTLING_S = 60


def confirm_command(link: Link, label: str, ppm: float | None = None) -> str:
    """The command for a lesson. Refuses a label or an amount that the device's model cannot take."""
    classes = link.hello.classes
    if not classes:
        raise LinkError(f"{link.port}: the device has no working model. Put one on it with `enose flash`.")
    if label not in classes:
        raise LinkError(
            f"{link.port}: {label!r} is not among the device's classes ({', '.join(classes)}). "
            "A new gas needs `enose record` and `enose train`."
        )
    command = f"confirm {classes.index(label)}"
    return command if ppm is None else f"{command} {_amount(link, ppm)}"


def teach(link: Link, label: str, ppm: float | None = None) -> None:
    """Tell the device what its last answer really was, and how much. It has stored that when this returns.

    While its state says `learning`, it still follows the response, and will store the lesson again.
    """
    link.command(confirm_command(link, label, ppm))


def undo(link: Link) -> None:
    """Take the last lesson back. The device has stored that when this returns."""
    try:
        link.command("unteach")
    except CommandError as error:
        if error.code == "unknown":
            error.args = (
                f"{link.port}: its firmware is too old to take a lesson back. `enose counts --forget` clears them all.",
            )
        raise


def read_counts(link: Link) -> Taught:
    """Everything that the device has been taught since its model was flashed."""
    said = link.command("counts")
    return Taught(
        model=link.hello.model or "",
        counts=tuple(each for each in said if isinstance(each, Count)),
        examples=tuple(each for each in said if isinstance(each, ExampleMessage)),
        corrections=tuple(each for each in said if isinstance(each, Correction)),
    )


def has_onsets(link: Link) -> bool:
    """No message says so, but only such a model measures after a trigger. This resets the pipeline."""
    hello = link.hello
    if not hello.readings:
        return True
    if hello.per_cycle:
        return False
    # Two codes by turns, since one that is held would read as a stuck sensor.
    rows = [[hello.max_code // 2 + step] * len(hello.sensors) for step in (0, 1)]
    feeding = [command for row in rows for command in row_commands(row)]
    # While fed, the trigger touches neither the unit's own state nor its pins.
    link.command("bench")
    for _ in range(math.ceil(_MOST_SETTLING_S * hello.rate_hz / len(rows))):
        link.commands([*feeding, "info"])
        if link.state.state != "warming":
            break
    link.commands(["trigger", *feeding, "info"])
    state = link.state.state
    link.command("live")
    if state in ("warming", "fault"):
        raise LinkError(
            f"{link.port}: its pipeline stays `{state}` on steady mid-range codes, so the kind of its model "
            "cannot be told. Apply the gas, wait for the answer, and run `enose teach --last`."
        )
    return state == "measuring"


def _amount(link: Link, ppm: float) -> str:
    decimals = link.hello.decimals
    if decimals is None:
        raise LinkError(
            f"{link.port}: the device's model gives no amounts. Leave out --ppm, or train on recordings "
            "made with `enose record --ppm`."
        )
    steps = ppm * 10**decimals
    if not math.isfinite(steps) or round(steps) not in TEACHABLE_STEPS:
        least, most = in_ppm(TEACHABLE_STEPS[0], decimals), in_ppm(TEACHABLE_STEPS[-1], decimals)
        raise EnoseError(f"--ppm {ppm:g}: this model takes amounts from {least} to {most} ppm.")
    return in_ppm(round(steps), decimals)
