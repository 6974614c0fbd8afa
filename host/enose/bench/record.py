"""Record labelled exposures from a device."""

import random
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from enose.base.errors import EnoseError
from enose.bench.dose import Dose, SetGas, check_levels
from enose.bench.labels import check_labels
from enose.bench.steadiness import MIN_ROWS, Rows, drifting_sensor, gas_arrived
from enose.bench.take import Take, check_file_name
from enose.link import (
    DeviceRestarted,
    Fault,
    Hello,
    Link,
    LinkError,
    LinkTimeout,
    Message,
    Phase,
    Sample,
    State,
)
from enose.link.errors import LOST_SAVE, fault_advice
from enose.link.messages import SAMPLE_COUNTER_WRAP, SAVE_FAILED, Reply
from enose.recordings import AIR
from enose_codegen.folder import check_writable

# The sensors have recovered when they are back within this share of the largest response.
_RECOVERED_SHARE = 0.1
# Checks in each baseline's length of samples, so that their cost a sample does not grow with the rate.
_STEADY_CHECKS, _ARRIVAL_CHECKS = 10, 30
_REMIND_S = 120
_ATTEMPTS = 3
_FEWEST_CYCLES = 4
# Heaters may start late, and a cycle that loses a step is dropped, with the next one at worst.
_PATIENCE_CYCLES = 4
_SLICE_S = 0.2


@dataclass(frozen=True)
class RecordOptions:
    """The first five are for boards with no valve sequence."""

    baseline_s: float = 10
    expose_s: float = 20
    recover_s: float = 10
    drift_percent: float = 0.5  # the most that a steady sensor moves over the baseline
    timed: bool = False  # count expose_s from the request for the gas, not from the sensors' response
    skip_warmup: bool = False


@dataclass(frozen=True)
class Recorded:
    """A file that `train` will read."""

    path: Path
    label: str
    rows: int
    ppm: float | None = None


def interleave(labels: Sequence[str], repeats: int, seed: int = 0) -> list[str]:
    """Each round has every label once, in a fresh order, so that time and drift say nothing of the label."""
    return [dose.label for dose in interleave_levels(labels, (), repeats, seed)]


def interleave_levels(labels: Sequence[str], ppm: Sequence[float], repeats: int, seed: int = 0) -> list[Dose]:
    """The same, with every label at each of the levels in a round."""
    shuffle = random.Random(seed).shuffle
    levels: Sequence[float | None] = ppm or [None]
    round_ = list(dict.fromkeys(Dose(label.strip(), level) for level in levels for label in labels))
    _check_doses(round_)
    if len(levels) > 1:
        shuffle(round_)  # or else the level would rise with time
    order: list[Dose] = []
    for _ in range(repeats):
        order += round_
        shuffle(round_)
        if round_[0] == order[-1]:
            round_.reverse()
    return order


def record(
    link: Link,
    order: Sequence[str | Dose],
    folder: Path,
    set_gas: SetGas,
    options: RecordOptions | None = None,
    *,
    note: Callable[[str], None] = lambda text: None,
    stop: threading.Event | None = None,
) -> Generator[Recorded, None, None]:
    """Record one exposure for each label or dose in `order`, and yield each when its file is complete.

    `set_gas` is called with a label when that gas is wanted, with its ppm too if it has one, and with None for
    clean air. On a board with a valve sequence it is called before the sequence, and returns when the sample is
    in place. Setting `stop` ends the session with every sample received so far on disk.
    """
    doses = [Dose(each) if isinstance(each, str) else each for each in order]
    _check_doses(doses)
    check_writable(folder)
    folder.mkdir(parents=True, exist_ok=True)
    session = _Session(link, folder, set_gas, options or RecordOptions(), note, stop or threading.Event())
    try:
        session.warm_up()
        for dose in doses:
            yield session.record(dose)
        link.command("stream off")
    except _Stopped:
        note(f"Stopped.{session.whereabouts()}")
    except LinkError as error:
        error.args = (f"{error}{session.whereabouts()}",)
        raise
    finally:
        try:
            session.clean_air()
        except EnoseError as error:
            # Raised here, it would hide the first error, which says where the samples are.
            note(f"The gas may still be on: {error}")


def _check_doses(doses: Sequence[Dose]) -> None:
    check_labels([dose.label for dose in doses])
    check_levels([dose.ppm for dose in doses if dose.ppm is not None])
    for dose in set(doses):
        check_file_name(dose)


class _Stopped(Exception):
    pass


@dataclass
class _Session:
    link: Link
    folder: Path
    set_gas: SetGas
    options: RecordOptions
    note: Callable[[str], None]
    stop: threading.Event

    def __post_init__(self) -> None:
        self.hello = self.link.hello
        self.take: Take | None = None
        self._gas_is_on = False
        self._window_rows = max(MIN_ROWS, self._rows(self.options.baseline_s))
        self._window: deque[Sample] = deque(maxlen=self._window_rows)
        self._baseline: Rows | None = None
        self._peak = 0.0
        self._starved_s = 0.0

    def warm_up(self) -> None:
        self.link.commands(["live", *(["skip"] if self.options.skip_warmup else []), "stream on", "info"])
        if (fault := self.link.state.fault) and fault_advice(fault):
            self.note(f"The device reports the fault `{fault}`{fault_advice(fault)}.")
        remind_below_s = float("inf")
        while (left_s := self.link.state.warmup_s) > 0:
            if left_s < remind_below_s:
                self.note(f"The heaters are warming: {left_s} s to go.")
                remind_below_s = left_s // 2 if left_s > 30 else 0
            self._sample()

    def record(self, dose: Dose) -> Recorded:
        for _ in range(_ATTEMPTS):
            take = self._take(dose)
            self.take = None
            if not take.dropped:
                return Recorded(take.path, dose.label, take.rows, dose.ppm)
            take.set_aside()
            self.note(f"Samples were dropped ({take.dropped}), so this one is set aside as {take.path}.")
        raise EnoseError(
            f"{self.link.port}: samples were dropped in {_ATTEMPTS} recordings in a row. "
            "Check the cable, and that the baud rate can carry every sample. "
            "To use those files, name them .csv and train with --max-gap."
        )

    def clean_air(self) -> None:
        if self._gas_is_on:
            # In this order, so that a shut-off which fails or is interrupted is tried again at the end.
            self.set_gas(None)
            self._gas_is_on = False

    def whereabouts(self) -> str:
        return (
            f" The {self.take.rows} samples of the unfinished recording are in {self.take.path}."
            if self.take
            else ""
        )

    def _take(self, dose: Dose) -> Take:
        if self.hello.sequence:
            return self._valve_take(dose)
        return self._cycle_take(dose) if self.hello.per_cycle else self._prompted_take(dose)

    def _prompted_take(self, dose: Dose) -> Take:
        self._settle()
        take = self._begin(dose, list(self._window))
        self._expose(dose)
        take.exposed()
        self._follow(self._rows(self.options.expose_s))
        self.clean_air()
        self._follow(self._rows(self.options.recover_s))
        return take

    def _cycle_take(self, dose: Dose) -> Take:
        """A model names each cycle by itself. So clean air gets a file of its own, and the gas's holds only gas."""
        self._settle()
        air = self._begin(Dose(AIR), list(self._window))
        air.exposed()
        self.take = None
        self.note(f"{air.path}: clean air, {air.rows} rows.")
        self._expose(dose)
        if self.options.timed:
            self._sample()  # the cycle that was under way began in clean air
        take = self._begin(dose, [self._sample()])
        take.exposed()
        self._follow(max(self._rows(self.options.expose_s), _FEWEST_CYCLES) - 1)
        self.take = None
        self.clean_air()
        return take

    def _expose(self, dose: Dose) -> None:
        self._gas_is_on = True
        dose.apply(self.set_gas)
        self._wait(self._unexposed, _ARRIVAL_CHECKS)
        self._baseline, self._peak = self._codes()[: len(self._window) // 2].mean(axis=0), 0.0

    def _valve_take(self, dose: Dose) -> Take:
        self.link.command("stream off")
        self._gas_is_on = True
        dose.apply(self.set_gas)
        if self.stop.is_set():
            raise _Stopped
        self.link.commands(["stream on", "run"])
        self.note("Purging.")
        self._phase("baseline", during=("idle", "purge"))
        take = self._begin(dose, [self._sample()])
        take.exposed(self._phase("expose", during=("baseline",)).n)
        self.note(f"The valve is open to {dose}.")
        self._phase("idle", "purge", during=("expose", "recover"))
        return take

    def _begin(self, dose: Dose, samples: list[Sample]) -> Take:
        for name, code in zip(self.hello.sensors, samples[-1].codes, strict=True):
            if not 0 < code < self.hello.max_code:
                self.note(f"Sensor {name} reads {code}, the end of its range. Check its wiring.")
        self.take = Take(self.folder, dose, self.hello, samples)
        return self.take

    def _settle(self) -> None:
        self.note("Waiting for a steady baseline in clean air.")
        self._pass(self._window_rows)
        self._wait(self._unsettled, _STEADY_CHECKS)

    def _wait(self, obstacle: Callable[[], str | None], checks: int) -> None:
        waited = 0
        while (reason := obstacle()) is not None:
            waited += self._pass(self._window_rows // checks)
            if waited >= self._rows(_REMIND_S):
                self.note(f"Still waiting: {reason}.")
                waited = 0

    def _pass(self, rows: int) -> int:
        rows = max(1, rows)
        for _ in range(rows):
            self._sample()
        return rows

    def _unexposed(self) -> str | None:
        if self.options.timed or gas_arrived(self._codes()):
            return None
        return "no sensor has responded (--timed records a gas that barely moves them)"

    def _unsettled(self) -> str | None:
        window = self._window
        if (window[-1].n - window[0].n) % SAMPLE_COUNTER_WRAP >= len(window):
            return "samples are being dropped"
        codes = self._codes()
        if self._baseline is not None and not self.options.timed:
            away = np.abs(codes.mean(axis=0) - self._baseline)
            if away.max() > max(_RECOVERED_SHARE * self._peak, 2):
                return (
                    f"{self.hello.sensors[away.argmax()]} is {away.max():.0f} codes from its last baseline. "
                    "If the air is clean, stop and run `record` again"
                )
        sensor = drifting_sensor(codes, self.options.drift_percent / 100)
        if sensor is not None:
            return f"{self.hello.sensors[sensor]} is drifting (--drift sets how much is allowed)"
        return None

    def _follow(self, rows: int) -> None:
        assert self._baseline is not None
        for _ in range(rows):
            self._peak = max(self._peak, np.abs(self._sample().codes - self._baseline).max())

    def _phase(self, *names: str, during: tuple[str, ...]) -> Phase:
        """Wait for one of the phases `names`. States repeat the phase, so a lost line is noticed."""
        idle_states = 0
        while True:
            message = self._next()
            if isinstance(message, Phase) and message.phase in names:
                return message
            idle_states += isinstance(message, State) and message.phase == "idle"
            stopped = isinstance(message, Fault) and message.fault in ("bus", "missed")
            if (
                stopped
                or idle_states > 1
                or (isinstance(message, Phase | State) and message.phase not in during)
            ):
                if self.take:
                    self.take.set_aside()
                raise LinkError(f"{self.link.port}: the valve sequence broke off, or word of it was lost.")

    def _sample(self) -> Sample:
        while not isinstance(message := self._next(), Sample):
            pass
        return message

    def _next(self) -> Message:
        """The next message. A sample has been written to the open take by the time it is returned."""
        patience_s = self.link.timeout_s + max(1 / self.hello.rate_hz, _PATIENCE_CYCLES * self.hello.cycle_s)
        while not self.stop.is_set():
            if self._starved_s > patience_s:
                fault = f" It reports the fault `{self.link.state.fault}`." if self.link.state.fault else ""
                raise LinkTimeout(f"{self.link.port}: no sample came for {patience_s:.0f} s.{fault}")
            started = time.monotonic()
            message = self.link.receive(_SLICE_S)
            self._starved_s += time.monotonic() - started
            if message and self._accept(message):
                return message
        for message in self.link.unread():
            self._accept(message)
        raise _Stopped

    def _accept(self, message: Message) -> bool:
        if isinstance(message, Hello) and message.boot:
            raise DeviceRestarted(
                f"{self.link.port}: the device restarted. Check its power supply and cable."
            )
        if isinstance(message, Fault):
            self.note(f"The device reports the fault `{message.fault}`{fault_advice(message.fault)}.")
        if isinstance(message, Reply) and message == SAVE_FAILED:
            self.note(f"Warning: {LOST_SAVE}")
        if isinstance(message, Sample):
            # Lost bytes can leave a line that is still JSON. Such a sample counts as dropped.
            if len(message.codes) != len(self.hello.sensors):
                return False
            self._starved_s = 0.0
            self._window.append(message)
            if self.take:
                self.take.add(message)
        return True

    def _codes(self) -> Rows:
        return np.array([sample.codes for sample in self._window], dtype=np.float64)

    def _rows(self, seconds: float) -> int:
        return max(1, round(seconds * self.hello.rate_hz))
