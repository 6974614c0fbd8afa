"""enose_integer.h, in plain C and in an AVR's own instructions, against Python's integers."""

import struct
import subprocess
from pathlib import Path
from random import Random

import numpy as np
import pytest

from enose.base.programs import run_program
from enose.board import load_board
from enose.build.intel_hex import hex_to_flash
from enose.emulators.atmega import Atmega
from enose.pipeline.logarithm import log2
from tests.firmware.c.avr import ask, ram_addresses
from tests.support import ROOT, SANITIZE, STRICT_C, tool

CORE = ROOT / "firmware/c/core"
WEIGHTS = bytes([0, 0x80, 0xFF, 0x7F, 0xFF, 0xFF, 1, 0, 0, *Random(0).randbytes(120)])
SOURCES = [Path(__file__).with_name("arithmetic.c"), CORE / "enose_flash.c", *CORE.glob("enose_integer*.c")]
BUILD = [f"-I{CORE}", f"-DWEIGHTS={','.join(map(str, WEIGHTS))}", *SOURCES, "-o", "program"]
GIVEN = struct.Struct("<5i3h2B")


def number(random, bits):
    """Of any size up to so many bits, and often next to a power of two."""
    top = 1 << random.randint(0, bits)
    size = random.choice([top, top - 1, top + 1, random.randint(0, top), random.randint(0, top)])
    return random.choice([1, -1]) * min(size, (1 << bits) - 1)


def cases():
    random = Random(1)
    for _ in range(4000):
        wide = [number(random, random.choice([2, 30, 30, 30])) for _ in range(4)]
        positive, limit = max(abs(number(random, 30)), 1), abs(number(random, 15))
        value, other = number(random, 15), random.choice([number(random, 15)] * 9 + [-32768])
        shift = random.randint(0, random.choice([12, 30]))
        yield *wide, positive, value, other, limit, shift, random.randrange(len(WEIGHTS) - 8)


def clamp(value, limit=32767):
    return max(-limit, min(value, limit))


def expected(case):
    *wide, positive, value, other, limit, shift, weights_at = case
    a, b, c, d = wide
    second_highest = sorted(range(4), key=lambda k: -wide[k])[1]
    found = [a >> shift, b >> shift, value * other, value - other, a - b, abs(a), clamp(a - (b >> shift))]
    found += [a // positive, int(log2(np.array([positive]))[0]), clamp(a, limit), clamp(a), second_highest]
    terms = zip((value, other, limit), struct.unpack_from("<3h", WEIGHTS, weights_at), strict=True)
    found += [sum(each * weight >> 4 for each, weight in terms)]
    found += [a + d, b + (d - b >> shift), c + (value * other >> shift)]
    for kind in ("<4b", "<4h"):
        weights = struct.unpack_from(kind, WEIGHTS, weights_at)
        found += [each + (value * weight >> shift) for each, weight in zip(wide, weights, strict=True)]
    return struct.pack(f"<{len(found)}i", *found)


@pytest.mark.parametrize("flags", [[], ["-DENOSE_LONG_DIVISION"]])
def test_plain_c(tmp_path, flags):
    run_program([tool("gcc"), *STRICT_C, *SANITIZE, *flags, *BUILD], cwd=tmp_path)
    given = b"".join(GIVEN.pack(*case) for case in cases())
    assert subprocess.check_output(tmp_path / "program", input=given) == b"".join(map(expected, cases()))


@pytest.mark.parametrize(("name", "flags"), [("uno-mq6", ["-Os", "-flto", "-mrelax"]), ("mega-mq8", ["-O0"])])
def test_avr(tmp_path, name, flags):
    board = load_board(name)
    run_program([tool("avr-gcc"), f"-mmcu={board.mcu.mcu}", "-std=c99", *flags, *BUILD], cwd=tmp_path)
    run_program([tool("avr-objcopy"), "-O", "ihex", "program", "program.hex"], cwd=tmp_path)
    at = ram_addresses(tmp_path / "program")
    with Atmega(board, hex_to_flash((tmp_path / "program.hex").read_bytes())) as chip:
        chip.run(0.01)
        for case in cases():
            wanted = expected(case)
            ask(chip, at, "given", GIVEN.pack(*case))
            assert chip.data[at["got"] : at["got"] + len(wanted)] == wanted, case
