"""Follow a device for as long as it takes, through restarts and pulled cables."""

import threading
import time
from collections.abc import Callable, Iterator
from typing import Literal

from pydantic import BaseModel

from enose.link import Hello, Link, LinkError, LinkTimeout, Message, Sample, State
from enose.link.connection import DEFAULT_TIMEOUT_S
from enose.link.messages import SAMPLE_COUNTER_WRAP, SAVE_FAILED, Reply
from enose.link.ports import DEFAULT_BAUD, FollowedPort

_RETRY_S = 0.5
_SLICE_S = 0.2


class Connection(BaseModel, frozen=True):
    """The port has been opened, or lost for the `reason` given."""

    type: Literal["connected", "disconnected"]
    port: str
    reason: str | None = None


class Dropped(BaseModel, frozen=True):
    """Samples that the device missed or the cable lost, just before the next one."""

    type: Literal["dropped"] = "dropped"
    samples: int


Event = Message | Connection | Dropped


def watch(
    port: str | None = None,
    *,
    stop: threading.Event | None = None,
    samples: bool = True,
    skip_warmup: bool = False,
    run_sequence: bool = False,
    timeout_s: float = DEFAULT_TIMEOUT_S,
    baud: int = DEFAULT_BAUD,
) -> Iterator[Event]:
    """Everything that a device says, without repeated states, until `stop` is set.

    A port that cannot be reached at first raises LinkError. One that is lost later is tried until it is back.
    """
    stop = stop or threading.Event()
    commands = ["stream on" if samples else "stream off", *(["skip"] if skip_warmup else [])]
    followed = FollowedPort(port)

    def connect() -> Link:
        return Link(followed.find(), timeout_s, baud)

    link: Link | None = connect()
    if link and run_sequence and not link.hello.sequence:
        link.close()
        raise LinkError(f"{link.port}: {link.hello.board} has no valve sequence to run.")
    while link is not None:
        with link:
            yield Connection(type="connected", port=link.port)
            try:
                yield from _news(_listen(link, commands, run_sequence, stop))
                return
            except LinkError as error:
                yield Connection(type="disconnected", port=link.port, reason=str(error))
        link = _reconnect(connect, stop)


def _listen(link: Link, commands: list[str], run_sequence: bool, stop: threading.Event) -> Iterator[Message]:
    yield from (link.hello, link.state)
    yield from link.commands(commands)
    heard = time.monotonic()
    while not stop.is_set():
        if message := link.receive(_SLICE_S):
            yield message
            if isinstance(message, Hello) and message.boot:
                yield from link.commands(commands)
            elif run_sequence and isinstance(message, State) and _is_idle(message):
                yield from link.command("run")
            heard = time.monotonic()
        elif time.monotonic() - heard > link.timeout_s:
            raise LinkTimeout(f"{link.port}: the device has been silent for {link.timeout_s:g} s.")


def _is_idle(state: State) -> bool:
    return state.phase == "idle" and not (state.warmup_s or state.fed or state.state == "fault")


def _news(messages: Iterator[Message]) -> Iterator[Event]:
    state: State | None = None
    last_n: int | None = None
    for message in messages:
        if (isinstance(message, Reply) and message != SAVE_FAILED) or message == state:
            continue
        if isinstance(message, State):
            state = message
        if isinstance(message, Hello) or (state is not None and state.fed):
            last_n = None
        if isinstance(message, Sample):
            if last_n is not None and (lost := (message.n - last_n - 1) % SAMPLE_COUNTER_WRAP):
                yield Dropped(samples=lost)
            last_n = message.n
        yield message


def _reconnect(connect: Callable[[], Link], stop: threading.Event) -> Link | None:
    while not stop.wait(_RETRY_S):
        try:
            return connect()
        except LinkError:
            continue
    return None
