"""`enose monitor`."""

import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from enose.base.errors import EnoseError
from enose.cli.bench.options import BAUD, TIMEOUT_S, Baud, Port, SkipWarmup, Timeout
from enose.cli.bench.signals import stop_on_signal
from enose.cli.console import err, out, print_json

if TYPE_CHECKING:
    from enose.bench.dashboard import Dashboard
    from enose.bench.watch import Event

app = typer.Typer()
_REDRAW_S = 0.1
_MQTT = "MQTT and Home Assistant"


@app.command("monitor")
def monitor_command(
    port: Port = None,
    as_json: Annotated[
        bool, typer.Option("--json", help="One object a line, with this computer's time.")
    ] = False,
    samples: Annotated[bool, typer.Option(help="Ask the device for its ADC codes.")] = True,
    readings: Annotated[bool, typer.Option(help="Show the reading of each second.")] = True,
    answers: Annotated[int | None, typer.Option(min=1, help="Stop after this many answers.")] = None,
    seconds: Annotated[float | None, typer.Option(min=0, max=1e9, help="Stop after this long.")] = None,
    run: Annotated[bool, typer.Option("--run", help="Run the valve sequence, again and again.")] = False,
    mqtt: Annotated[
        str | None,
        typer.Option(
            metavar="URL",
            help="Publish to mqtt://USER@HOST:PORT, or mqtts:// for TLS. The password is $ENOSE_MQTT_PASSWORD.",
            rich_help_panel=_MQTT,
        ),
    ] = None,
    mqtt_name: Annotated[
        str | None,
        typer.Option(help="This device's name there.", show_default="the board's", rich_help_panel=_MQTT),
    ] = None,
    mqtt_ca: Annotated[
        Path | None,
        typer.Option(help="Certificates to trust.", show_default="the system's", rich_help_panel=_MQTT),
    ] = None,
    skip_warmup: SkipWarmup = False,
    baud: Baud = BAUD,
    timeout_s: Timeout = TIMEOUT_S,
) -> None:
    """Watch a board's sensors, state, faults, readings and answers. Reconnects; Ctrl-C ends it."""
    from enose.bench.dashboard import Dashboard
    from enose.bench.watch import watch

    if mqtt is None and (mqtt_name or mqtt_ca):
        raise EnoseError("--mqtt-name and --mqtt-ca need a broker. Give it with --mqtt mqtt://HOST.")
    broker = None
    if mqtt is not None:
        from enose.bench.broker import parse_broker
        from enose.bench.mqtt import published

        broker = parse_broker(mqtt, mqtt_ca)
    dashboard = Dashboard() if out.is_interactive and not as_json else None
    show = partial(_draw, dashboard) if dashboard else _log_json if as_json else _log_text
    with stop_on_signal() as stop, ExitStack() as cleanup:
        events = watch(
            port,
            stop=stop,
            samples=samples,
            skip_warmup=skip_warmup,
            run_sequence=run,
            timeout_s=timeout_s,
            baud=baud,
        )
        if broker:
            note = dashboard.note if dashboard else err.print
            events = cleanup.enter_context(closing(published(events, broker, mqtt_name, note)))
        if not readings:
            events = (event for event in events if event.type != "reading")
        show(_up_to(answers, events if seconds is None else _timed(seconds, events, stop)))


def _timed(seconds: float, events: Iterator["Event"], stop: threading.Event) -> Iterator["Event"]:
    """The time runs from the first event: an Arduino takes a second or two to start."""
    yield next(events)
    timer = threading.Timer(seconds, stop.set)
    timer.daemon = True
    timer.start()
    yield from events


def _up_to(answers: int | None, events: Iterable["Event"]) -> Iterator["Event"]:
    seen = 0
    for event in events:
        yield event
        seen += event.type == "answer"
        if seen == answers:
            return


def _log_json(events: Iterable["Event"]) -> None:
    for event in events:
        print_json({"time": datetime.now(UTC).isoformat(timespec="milliseconds"), **event.model_dump()})


def _log_text(events: Iterable["Event"]) -> None:
    from enose.bench.dashboard import Log

    log = Log()
    for event in events:
        if line := log.line(event):
            out.print(f"{time.strftime('%H:%M:%S')}  {line}")


def _draw(dashboard: "Dashboard", events: Iterable["Event"]) -> None:
    from rich.live import Live

    drawn = 0.0
    with Live(dashboard, console=out, auto_refresh=False, screen=True) as live:
        for event in events:
            dashboard.update(event)
            if event.type not in ("sample", "reading") or time.monotonic() - drawn > _REDRAW_S:
                live.refresh()
                drawn = time.monotonic()
    out.print(dashboard)
