"""A board's whole firmware with no board: fed through its emulated ADC, or running behind a pty."""

import sys
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, Self

from enose.base.errors import EnoseError, MissingToolError
from enose.base.progress import Progress, silent
from enose.board import Board
from enose.board.chip import AvrChip, Stm32Chip
from enose.build.fit import choose_board
from enose.model import Model
from enose.pipeline.outcome import AnyOutcome, Feed, Outcome

__all__ = ["VirtualBoard", "run", "run_with_readings"]

_ON_WINDOWS = "On Windows, run enose inside WSL."


def run(model: Model, feeds: Sequence[Feed], progress: Progress = silent) -> list[list[Outcome]]:
    """Each feed's answers and faults, as `model.run` gives them."""
    runs = run_with_readings(model, feeds, progress)
    return [[outcome for outcome in outcomes if isinstance(outcome, Outcome)] for outcomes in runs]


def run_with_readings(
    model: Model, feeds: Sequence[Feed], progress: Progress = silent
) -> list[list[AnyOutcome]]:
    """Each feed through the ADC of the model's board, from power-on with the warm-up skipped.

    If any has lessons, or a sample is a heater cycle, all are fed through the serial port instead. A lesson
    is taught at its row, and is all that the feeds after it keep.
    """
    from enose.emulators import renode, simavr, unix_port

    if sys.platform == "win32":
        raise MissingToolError(f"The emulators need Linux or macOS. {_ON_WINDOWS}")
    _, board = choose_board(model, None)
    if board.runtime == "micropython":
        return unix_port.run(model, feeds, progress)
    return (simavr.run if isinstance(board.mcu, AvrChip) else renode.run)(model, feeds, progress)


class VirtualBoard:
    """The firmware for `model`, or a recorder, behind the pty `port` for the length of a `with` block.

    `air` gives a row of ADC codes once a sample period, from another thread; None is the simulator's clean
    air. `speed` is the most device seconds that pass in one of the host's. Each opening of an Arduino's
    port resets it; with `stays_warm` it then skips the warm-up.
    """

    port: str

    def __init__(
        self,
        model: Model | None,
        board: str | Path | Board | None = None,
        air: Callable[[], Sequence[int]] | None = None,
        speed: float = 1.0,
        stays_warm: bool = False,
    ) -> None:
        model, self.board = choose_board(model, board)
        if not speed > 0:
            raise EnoseError(f"The speed must be above 0; it is {speed}.")
        if isinstance(self.board.mcu, Stm32Chip):
            raise EnoseError(
                f"{self.board.name}: there is no virtual STM32 with a serial port. `verify --on emulator` "
                "runs its firmware, and a model trained with --signal ohms also runs on --board pico-ads1115."
            )
        if air is None:
            from enose.simulator import Air

            air = Air(self.board, 0).sample
        self._context: AbstractContextManager[Any]
        try:
            if self.board.runtime == "c":
                from enose.emulators.virtual_arduino import VirtualArduino

                self._context = VirtualArduino(model, self.board, air, speed, stays_warm)
            else:
                from enose.emulators.virtual_micropython import MicroPythonBoard

                self._context = MicroPythonBoard(model, self.board, air, speed)
        except ImportError as error:
            systems = "Linux" if self.board.runtime == "c" else "Linux or macOS"
            raise MissingToolError(
                f"A virtual {self.board.mcu.title} needs {systems} ({error}). {_ON_WINDOWS}"
            ) from None

    def __enter__(self) -> Self:
        self._running = self._context.__enter__()
        self.port = self._running.port
        return self

    def __exit__(self, *exception: Any) -> None:
        self._context.__exit__(*exception)

    def cut_power(self) -> None:
        """Stop the chip wherever it is, and start it again with only what it had stored. The port stays."""
        self._running.cut_power()

    def pin(self, name: str) -> float:
        """An output that the board file names: 0 when low, 1 when high, or its PWM duty."""
        return float(self._running.pin(name))
