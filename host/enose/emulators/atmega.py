"""An ATmega in simavr, wired as a board file says."""

import ctypes
import tempfile
from collections.abc import Sequence
from functools import cache
from importlib.resources import as_file, files
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from enose.base.errors import EnoseError, MissingToolError
from enose.base.programs import find_program, run_program
from enose.board import Board
from enose.board.chip import AvrChip
from enose.board.cycle import scans_of

_SCANNED, _CRASHED = 1, 2
_PORT_REGISTERS = dict(zip("ABCDEFGHJKL", [*range(0x22, 0x35, 3), 0x102, 0x105, 0x108, 0x10B], strict=True))
_HOW_TO_GET = (
    "it takes a C compiler and simavr's headers. "
    "On Debian or Ubuntu, `sudo apt install gcc libsimavr-dev libelf-dev`."
)


class _Shared(ctypes.Structure):
    """The head of chip_t in simavr_chip.c."""

    _fields_ = (
        ("codes", ctypes.c_uint16 * 16),
        *((name, ctypes.c_void_p) for name in ("flash", "data", "eeprom")),
        *((f"{name}_bytes", ctypes.c_uint32) for name in ("flash", "data", "eeprom")),
        ("adc_silent", ctypes.c_uint32),
        ("input_left", ctypes.c_uint32),
        ("input", ctypes.c_char_p),
        ("output_bytes", ctypes.c_uint32),
        ("output", ctypes.c_ubyte * 4096),
    )


@cache
def _library() -> ctypes.CDLL:
    source = files("enose.firmware") / "testing/emulators/simavr_chip.c"
    compiler = find_program("cc", _HOW_TO_GET)
    with tempfile.TemporaryDirectory(prefix="enose-") as work, as_file(source) as path:
        built = Path(work, "chip.so")
        try:
            run_program([compiler, "-std=c99", "-O2", "-shared", "-fPIC", path, "-lsimavr", "-o", built])
        except EnoseError as error:
            raise MissingToolError(f"simavr's library cannot be used: {_HOW_TO_GET}\n{error}") from None
        library = ctypes.CDLL(str(built))
    library.chip_open.restype = ctypes.POINTER(_Shared)
    library.chip_cycles.restype = ctypes.c_uint64
    return library


class Atmega:
    """A chip that runs only when told to. `flash`, `data` and `eeprom` are its memories, open to change."""

    def __init__(self, board: Board, flash: bytes) -> None:
        assert isinstance(board.mcu, AvrChip)
        self.board, self.facts = board, board.mcu
        self._c = _library()
        self._chip = self._c.chip_open(self.facts.mcu.encode(), self.facts.hz)
        self._shared = shared = self._chip.contents
        self.flash, self.data, self.eeprom = (
            memoryview((ctypes.c_ubyte * length).from_address(address)).cast("B")
            for address, length in (
                (shared.flash, shared.flash_bytes),
                (shared.data, shared.data_bytes),
                (shared.eeprom, shared.eeprom_bytes),
            )
        )
        self.flash[: len(flash)] = flash
        self._channels = [board.channel(index) for index in range(len(board.sensors))]
        self._input, self._output = b"", bytearray()
        self.set_codes([board.max_code // 2] * len(board.sensors))
        self.reset()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        for memory in (self.flash, self.data, self.eeprom):
            memory.release()
        self._c.chip_close(self._chip)

    @property
    def seconds(self) -> float:
        """The chip's own time."""
        return float(self._c.chip_cycles(self._chip)) / self.facts.hz

    @property
    def pc(self) -> int:
        """The program counter, in bytes."""
        return int(self._c.chip_pc(self._chip))

    @pc.setter
    def pc(self, address: int) -> None:
        self._c.chip_jump(self._chip, address)

    @property
    def unsent_bytes(self) -> int:
        """How much of what was sent has yet to reach the UART."""
        return int(self._shared.input_left)

    def reset(self, start: int = 0) -> None:
        """Press the reset button. `start` is where the fuses make the chip begin."""
        self._c.chip_reset(self._chip, start)
        self.press(False)

    def press(self, down: bool) -> None:
        """Hold or release the board's button, if it has one."""
        if self.board.pins.button:
            port, bit = self.facts.port_bits[self.board.pins.button]
            self._c.chip_drive(self._chip, ord(port), bit, not down)

    def pin(self, name: str) -> bool:
        """Whether a pin is driven high."""
        port, bit = self.facts.port_bits[name]
        register = _PORT_REGISTERS[port]
        return bool((self.data[register] & self.data[register - 1]) >> bit & 1)

    def silence_adc(self, silent: bool) -> None:
        """While silent, the ADC's conversions never report their end."""
        self._shared.adc_silent = silent

    def set_codes(self, codes: Sequence[int]) -> None:
        """Put on each sensor's pin the voltage that converts to its code."""
        for channel, code in zip(self._channels, codes, strict=True):
            self._shared.codes[channel] = min(max(code, 0), self.board.max_code)

    def send(self, data: bytes) -> None:
        """Queue bytes for the UART, which takes them at its baud rate."""
        self._input = self._input[len(self._input) - self.unsent_bytes :] + data
        self._shared.input, self._shared.input_left = self._input, len(self._input)

    def receive(self) -> bytes:
        """What the UART has sent since the last call."""
        data = bytes(self._output)
        self._output.clear()
        return data

    def run_to_scan(self, most_s: float) -> bool:
        """Run until a scan of the ADC has ended, and return true; or until `most_s` have passed."""
        shared = self._shared
        end = self._c.chip_cycles(self._chip) + round(most_s * self.facts.hz)
        while self._c.chip_cycles(self._chip) < end:
            result = self._c.chip_run(self._chip, ctypes.c_uint64(end))
            self._output += memoryview(shared.output).cast("B")[: shared.output_bytes]
            shared.output_bytes = 0
            if result == _CRASHED:
                raise EnoseError(f"{self.board.name}: the emulated chip crashed at address {self.pc:#x}.")
            if result == _SCANNED:
                return True
        return False

    def run(self, seconds: float) -> None:
        """Run for a time, with the inputs as they are."""
        end_s = self.seconds + seconds
        while self.run_to_scan(end_s - self.seconds):
            pass

    def scan(self, rows: NDArray[np.int16]) -> None:
        """Give each row to one scan of the ADC, or to those of one heater cycle."""
        for codes in (scan for row in rows.tolist() for scan in scans_of(self.board, row)):
            self.set_codes(codes)
            if not self.run_to_scan(2 + 2 / self.board.rate_hz):
                raise EnoseError(f"{self.board.name}: the emulated firmware stopped reading its ADC.")
