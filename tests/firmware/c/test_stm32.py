"""The STM32F4's .bin in Renode. Renode is slow to start, so the tests of one chip share it."""

from dataclasses import replace

import numpy as np
import pytest

from enose.board.chips import STM32F4
from enose.build.c import compile_firmware
from enose.emulators import renode
from enose.pipeline.outcome import Feed
from tests.firmware.c.rig import (
    answered_feed,
    clean_air,
    of,
    on_host,
    outcomes,
    parse,
    standing_gas_after,
    with_everything,
)
from tests.support import tool

pytestmark = pytest.mark.slow
ADC_CR1, NO_CODE = 0x4001_2004, 0x0807_0000


@pytest.fixture(scope="module")
def stm32(model_for):
    tool("arm-none-eabi-gcc"), tool("renode")
    model, recordings = model_for("stm32f4-tgs8")
    return model, recordings


def talk(chip, text="", seconds=0.1):
    chip.send(text.encode())
    chip.run(seconds)
    return parse(chip.receive())


def duty(chip, pin):
    """The step is no simple share of the pulses' period, so the looks fall evenly over it."""
    return np.mean([(chip.run(0.001266), chip.pin(pin))[1] for _ in range(100)])


def breathe(chip, rows):
    chip.send(b"skip\nreset\n")
    chip.scan(np.concatenate([rows, rows[-1:]]))
    return parse(chip.receive())


def test_gives_the_hosts_answers_through_its_adc(stm32):
    model, recordings = stm32
    feeds = [model.feed(recording) for recording in recordings[:: len(recordings) // 3]]
    feeds.append(Feed("triggered", np.tile(clean_air(feeds[0]), (3, 1)), (30,)))
    assert all(map(model.run, feeds))
    assert renode.run(model, feeds) == on_host(model, feeds)


def test_pins_faults_teaching_and_the_spare_copy(stm32, subtests):
    model, recordings = stm32
    feed, expected = answered_feed(model, recordings)
    board = with_everything("stm32f4-tgs8", "PB1", "PB2", pins={"button": None})
    model = replace(model, board=board)
    images = compile_firmware(model, board).images
    with renode.Stm32(board) as chip:
        chip.load(images["firmware.bin"])
        chip.find_period()

        with subtests.test("heaters start in turn"):
            assert (chip.pin("PC6"), chip.pin("PC8")) == (True, False)
            talk(chip, seconds=3)
            assert (chip.pin("PC8"), chip.pin("PC9")) == (True, True)
            assert duty(chip, "PC7") == pytest.approx((5 / 12) ** 2, abs=0.02)

        with subtests.test("a heater on 12 V keeps to its power while a debugger or an erase holds the core"):
            chip.monitor("cpu IsHalted true")
            held = duty(chip, "PC7")
            chip.run(0.1)  # two periods in all, so that one is missed whenever the halt began
            # With its usual quantum, Renode's core catches up in a leap that can cost the ADC a scan.
            chip.monitor('emulation SetGlobalQuantum "0.0001"', "cpu IsHalted false")
            chip.run(0.06)
            chip.monitor('emulation SetGlobalQuantum "0.05"')
            assert held == pytest.approx((5 / 12) ** 2, abs=0.02)
            assert of("fault", talk(chip, seconds=2), "fault") == ["missed"]
            chip.find_period()
            chip.receive()

        with subtests.test("an answer is taught into flash that must be erased first"):
            chip.monitor("sysbus WriteDoubleWord 0x08005000 0")
            assert outcomes(breathe(chip, feed.codes), model)[:1] == [expected]
            assert of("ok", talk(chip, f"confirm {expected.best}\n", 0.5), "cmd") == ["confirm"]
            assert int(chip.monitor("sysbus ReadDoubleWord 0x08005000"), 16) == 0xFFFFFFFF

        with subtests.test("standing gas is shown"):
            chip.scan(standing_gas_after(model, feed, 10))
            assert (chip.pin("PA8"), chip.pin(board.pins.classes[0])) == (True, True)

        with subtests.test("a silent converter"):
            chip.monitor(f"sysbus WriteDoubleWord {ADC_CR1:#x} 0x100")
            assert of("fault", talk(chip, seconds=0.5), "fault")[-1:] == ["bus"]
            chip.monitor(f"sysbus WriteDoubleWord {ADC_CR1:#x} 0x120")
            assert "bus" in of("clear", talk(chip, seconds=1.5), "fault")

        with subtests.test("a hard fault restarts it with heaters and pump off, and counts and alarm kept"):
            talk(chip, "run\n", 0.5)
            assert chip.pin("PB1")
            chip.monitor(f"cpu PC {NO_CODE:#x}")
            assert of("hello", talk(chip, seconds=0.4), "boot") == [True]
            assert (chip.pin("PB1"), chip.pin("PC9")) == (False, False)
            assert chip.pin("PA8")
            assert of("count", talk(chip, "counts\n"), "right") == [1]

        with subtests.test("the watchdog ends a hang"):
            chip.monitor(
                f"sysbus WriteWord {NO_CODE:#x} 0xE7FE", f"cpu PC {NO_CODE:#x}", "cpu PerformanceInMips 1"
            )
            assert not of("hello", talk(chip, seconds=1.7))
            chip.monitor("cpu PerformanceInMips 16")  # or checking the firmware would take another second
            assert of("hello", talk(chip, seconds=0.6) + talk(chip, seconds=0.6), "boot") == [True]

        damaged = bytearray(images["firmware.bin"])
        image = model.image.narrowed.data
        damaged[damaged.index(image) + len(image) - 1] ^= 1
        with subtests.test("a damaged model is a fault"):
            chip.load(damaged)
            assert of("fault", talk(chip, seconds=0.3), "fault") == ["model"]

        with subtests.test("unless there is a spare copy"):
            chip.load(
                damaged.ljust(STM32F4.spare_address - STM32F4.loader_address, b"\xff") + images["spare.bin"]
            )
            chip.find_period()
            chip.receive()  # which may hold a line that a reset has cut
            assert outcomes(breathe(chip, feed.codes), model)[-1:] == [expected]
            assert int(chip.monitor("cpu PC"), 16) > STM32F4.spare_address > STM32F4.main_address
