"""The terminal view of `enose monitor`, and the same events as plain lines."""

import time
from collections import deque
from collections.abc import Iterator, Sequence

from rich.console import Console, ConsoleOptions, RenderResult
from rich.table import Table
from rich.text import Text

from enose.bench.watch import Connection, Dropped, Event
from enose.link import Answer, Clear, Fault, Hello, Phase, ReadingMessage, Sample, State
from enose.link.errors import LOST_SAVE, fault_advice
from enose.link.messages import SAVE_FAILED, Reply, WithAmounts

_UNKNOWN = "unknown"
_HISTORY_CYCLES = 30
_HISTORY_S = 60
_BLOCKS = "▁▂▃▄▅▆▇█"
# A trace spans at least this share of the ADC's range, so that noise does not look like a gas.
_LEAST_SPAN = 0.02
_STATE_STYLES = {
    "warming": "yellow",
    "ready": "green",
    "measuring": "cyan",
    "recovering": "blue",
    "fault": "bold red",
}
_EVENT_STYLES = {"answer": "bold", "fault": "red", "error": "red", "disconnected": "red", "dropped": "yellow"}
_FRAME_LINES = 8
# A reading's amount is news once it is this many times larger or smaller than the last that had a line.
_NEW_AMOUNT = 1.25
_STALE = "stale: run `enose teach` with each gas"
_STALE_AIR = "stale: if the air is clean, run `enose zero`"


def describe(event: Event, hello: Hello | None, state: State | None = None) -> str | None:
    """One line for a person, or None for a sample and for what needs no mention.

    The device's last `state` tells why a reading is stale.
    """
    match event:
        case Connection(type="connected"):
            text = f"connected to {event.port}"
        case Connection():
            text = f"{event.reason} Reconnecting."
        case Hello():
            text = f"{'started: ' if event.boot else ''}{_identity(event)}"
        case State():
            text = _state(event, hello)
        case Phase():
            text = f"valve sequence: {event.phase}"
        case Answer():
            text = _answer(event, hello)
        case ReadingMessage():
            text = f"reading: {_reading(event, hello, state)}{_fed(event.fed)}"
        case Fault():
            text = f"fault: {_fault(event.fault, event.channel, hello)}{fault_advice(event.fault)}{_fed(event.fed)}"
        case Clear():
            text = f"fault over: {event.fault}{_fed(event.fed)}"
        case Dropped():
            text = f"{event.samples} samples dropped"
        case Reply() if event == SAVE_FAILED:
            text = f"error: {LOST_SAVE}"
        case _:
            return None
    return _printable(text)


class Log:
    """Events as lines. A reading gets one only when it says something new; its interval alone is not new."""

    def __init__(self) -> None:
        self._hello: Hello | None = None
        self._state: State | None = None
        self._gist: tuple[object, ...] | None = None
        self._ppm: dict[str, float] = {}

    def line(self, event: Event) -> str | None:
        if isinstance(event, Hello):
            self._hello, self._gist = event, None
        if isinstance(event, State):
            self._state = event
        if isinstance(event, ReadingMessage):
            before, self._gist = self._gist, (event.label, event.alarm, event.stale, event.fault, event.fed)
            if self._gist == before and not self._has_moved(event.ppm or {}):
                return None
            self._ppm = event.ppm or {}
        return describe(event, self._hello, self._state)

    def _has_moved(self, ppm: dict[str, float]) -> bool:
        pairs = ((now, self._ppm.get(gas, 0)) for gas, now in ppm.items())
        return any(max(pair) > _NEW_AMOUNT * min(pair) for pair in pairs)


class Dashboard:
    """A rich renderable that shows the events it has been given. Draw it from the thread that feeds it."""

    def __init__(self) -> None:
        self.hello: Hello | None = None
        self._port = ""
        self._status = Text("connecting")
        self._state: State | None = None
        self._reading: ReadingMessage | None = None
        self._lines = Log()
        self._rows: deque[tuple[int, ...]] = deque()
        self._log: deque[Text] = deque(maxlen=100)

    def update(self, event: Event) -> None:
        if isinstance(event, Hello):
            self.hello = event
            history_s = max(_HISTORY_S, _HISTORY_CYCLES * event.cycle_s)
            self._rows = deque(maxlen=max(2, round(history_s * event.rate_hz)))
        if isinstance(event, Sample) and self.hello and len(event.codes) == len(self.hello.sensors):
            self._rows.append(event.codes)
        if isinstance(event, ReadingMessage):
            self._reading = event
        elif isinstance(event, Hello | Connection):
            self._reading = None
        line = self._lines.line(event)
        if line is None:
            return
        if isinstance(event, State):
            style = "yellow" if event.stale and not event.fault else _STATE_STYLES.get(event.state, "")
            self._state, self._status = event, Text(line, style)
        elif isinstance(event, Connection) and event.type == "connected":
            self._port = event.port
        elif not isinstance(event, Hello) or event.boot:
            self.note(line, _style(event))
        if event.type == "disconnected":
            self._status = Text("disconnected", "bold red")

    def note(self, line: str, style: str = "yellow") -> None:
        """Add a line to the log, from any thread."""
        self._log.append(Text.assemble((time.strftime("%H:%M:%S  "), "dim"), (line, style)))

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        if self.hello is None:
            yield self._status
            return
        yield _one_line(Text(_printable(f"{self._port}  {_identity(self.hello)}"), "bold"))
        yield _one_line(self._status)
        if self._reading:
            yield _one_line(
                Text(describe(self._reading, self.hello, self._state) or "", _style(self._reading))
            )
        yield Text()
        yield self._sensors(self.hello, options.max_width)
        yield Text()
        room = max(1, options.size.height - len(self.hello.sensors) - _FRAME_LINES)
        yield from map(_one_line, list(self._log)[-room:])

    def _sensors(self, hello: Hello, width: int) -> Table:
        names = [_printable(name) for name in hello.sensors]
        cells = max(4, width - max(map(len, ["sensor", *names])) - 24)
        table = Table(box=None, pad_edge=False, header_style="dim")
        table.add_column("sensor", no_wrap=True)
        for heading in ("code", "low", "high"):
            table.add_column(heading, justify="right", no_wrap=True, width=6 if heading == "code" else 5)
        table.add_column(f"last {_HISTORY_S} s", no_wrap=True)
        faulty = self._state.channel if self._state and self._state.fault else None
        for sensor, name in enumerate(names):
            codes = [row[sensor] for row in self._rows]
            figures = [str(codes[-1]), str(min(codes)), str(max(codes))] if codes else ["", "", ""]
            trace = _trace(codes, self._rows.maxlen or 1, cells, _LEAST_SPAN * hello.max_code)
            table.add_row(
                Text(name), *figures, Text(trace, "cyan"), style="red" if sensor == faulty else None
            )
        return table


def _style(event: Event) -> str:
    if isinstance(event, ReadingMessage):
        return "bold red" if event.alarm else "yellow" if event.stale else ""
    return _EVENT_STYLES.get(event.type, "")


def _trace(codes: Sequence[int], capacity: int, cells: int, least_span: float) -> str:
    """The newest code at the right edge, and `capacity` of them across `cells` characters."""
    if not codes:
        return ""
    low = min(codes)
    span = max(max(codes) - low, least_span)
    ages = (cell * capacity // cells for cell in reversed(range(cells)))
    return "".join(
        _BLOCKS[round((codes[-1 - age] - low) / span * (len(_BLOCKS) - 1))] if age < len(codes) else " "
        for age in ages
    )


def _identity(hello: Hello) -> str:
    model = f"model {hello.model} ({', '.join(hello.classes)})" if hello.model else "no model"
    pace = f"a heater cycle of {hello.cycle_s:g} s" if hello.per_cycle else f"{hello.rate_hz:g} Hz"
    return f"{hello.board}, {pace}, {model}"


def _state(state: State, hello: Hello | None) -> str:
    if state.state == "fault" and (fault := state.fault):
        return f"in fault: {_fault(fault, state.channel, hello)}{fault_advice(fault)}{_fed(state.fed)}"
    left = f", {state.warmup_s} s left" if state.warmup_s else ""
    phase = "" if state.phase == "idle" else f", valve sequence in {state.phase}"
    words = [f"{state.state}{left}{phase}"]
    if state.fault:
        words.append(f"fault: {state.fault}{fault_advice(state.fault)}")
    if state.learning:
        words.append("learning: keep the gas on")
    elif state.expects is not None:
        words.append(f"teaching round: apply {_name(hello.classes if hello else (), state.expects)}")
    elif state.stale:
        words.append(_STALE)
    return "  ".join(words) + _fed(state.fed)


def _answer(answer: Answer, hello: Hello | None) -> str:
    named = _named(answer, hello)
    if answer.slow:
        named += "  from the readings, with no onset"
    elif hello is not None:
        named += f"  {(answer.at - answer.onset) / hello.rate_hz:.1f} s after the onset"
    if answer.stale:
        named += "  stale"
    return named + _fed(answer.fed)


def _reading(reading: ReadingMessage, hello: Hello | None, state: State | None) -> str:
    if reading.label is None:
        words = [f"none during the fault {reading.fault}" if reading.fault else "none yet"]
    else:
        words = [_named(reading, hello)]
    if reading.alarm:
        words.append("ALARM")
    if reading.stale:
        words.append(_STALE if state and state.stale else _STALE_AIR)
    return "  ".join(words)


def _named(said: Answer | ReadingMessage, hello: Hello | None) -> str:
    """A label with its interval. That of `unknown` says nothing, so the nearest class stands in for it."""
    if said.label != _UNKNOWN:
        interval = f"{said.lower or 0:.1%} to {said.upper or 0:.1%}"
        return "  ".join([str(said.label), interval, *_amounts(said, said.label, hello)])
    if said.best is None or hello is None:
        return _UNKNOWN
    return f"{_UNKNOWN} (nearest: {_name(hello.classes, said.best)})"


def _amounts(said: WithAmounts, label: str | None, hello: Hello | None) -> Iterator[str]:
    """Those of a mixture's gases carry their names."""
    places = (hello and hello.decimals) or 0
    for gas, ppm, low, high in said.ranges():
        if high is None:
            span = f"{low:.{places}f} or more" if low else "no range"
        else:
            span = f"{low:.{places}f} to {high:.{places}f}"
        yield f"{'' if gas == label else gas + ' '}{ppm:.{places}f} ppm ({span})"


def _fault(name: str, channel: int | None, hello: Hello | None) -> str:
    return name if channel is None else f"{name}, sensor {_name(hello.sensors if hello else (), channel)}"


def _name(names: Sequence[str], index: int) -> str:
    return names[index] if 0 <= index < len(names) else str(index)


def _fed(fed: bool) -> str:
    return "  [fed]" if fed else ""


def _printable(text: str) -> str:
    """Names come from the device, and must not be able to steer the terminal."""
    return "".join(letter if letter.isprintable() else "?" for letter in text)


def _one_line(text: Text) -> Text:
    text.no_wrap, text.overflow = True, "ellipsis"
    return text
