"""The .hex that `enose flash` uploads, in simavr."""

from dataclasses import replace

import numpy as np
import pytest

from enose.base.errors import EnoseError
from enose.build.c import compile_firmware
from enose.emulators import VirtualBoard, simavr
from enose.emulators.simavr import flash_image
from enose.link import Link
from enose.link.feeding import run_feed
from enose.pipeline.outcome import Feed
from enose.prediction import read_feeds
from enose.training import TrainOptions, fit_recordings
from tests.firmware.c.avr import breathe, exercise, spare_ram, switch_on, talk
from tests.firmware.c.rig import (
    answered_feed,
    changed,
    clean_air,
    of,
    on_host,
    outcomes,
    parse,
    standing_gas_after,
    with_everything,
    zeroed,
)
from tests.support import shared, tool

SPIN = bytes.fromhex("ffcf")  # a jump to itself
BAD_INTERRUPT_AT = 4  # INT0's vector


@pytest.fixture(autouse=True)
def cross_compiler():
    tool("avr-gcc")


@pytest.fixture
def chip(mega):
    model = mega[0]
    with switch_on(model.board, flash_image(model, model.board)) as chip:
        yield chip


@pytest.fixture(scope="module")
def own_board():
    """A user's Mega: sensors on A8 to A15 in reverse, PWM heaters and a valve."""
    sensors = changed("mega-mq8").model_dump(mode="json")["sensors"]
    sensors = [sensor | {"input": f"A{15 - index}"} for index, sensor in enumerate(sensors)]
    return with_everything("mega-mq8", "D42", "D14", sensors=sensors, name='my "nose" \\ 100% */ ₂')


def wedge(chip):
    """Send the main loop into an endless one, with interrupts still on. Returns where it was."""
    talk(chip)
    chip.flash[0x1F000:0x1F002] = SPIN
    while chip.pc != 0x1F000:
        chip.run(0.0003)
        if chip.flash[chip.pc - 2 : chip.pc] == bytes.fromhex("8895"):  # asleep
            was, chip.pc = chip.pc, 0x1F000
    return was


@pytest.mark.parametrize("board", ["mega-mq8", pytest.param("uno-mq6", marks=pytest.mark.slow)])
def test_gives_the_hosts_answers_through_its_adc(model_for, board):
    model, recordings = model_for(board)
    feeds = [model.feed(recording) for recording in recordings[:: len(recordings) // 4]]
    feeds.append(Feed("triggered", np.tile(clean_air(feeds[0]), (3, 1)), (0, 30)))
    assert all(map(model.run, feeds))
    feeds += zeroed(model)
    assert simavr.run(model, feeds) == on_host(model, feeds)


@pytest.mark.slow
def test_the_mega_on_real_beer(beer_model):
    feeds = read_feeds(beer_model, sorted(shared("data/beer/june").glob("*.csv"))[::14])
    found = simavr.run(beer_model, feeds)
    assert found == on_host(beer_model, feeds)
    assert all(outcomes and not any(outcome.fault for outcome in outcomes) for outcomes in found)


def test_codes_beyond_the_adc_are_refused(mega):
    with pytest.raises(EnoseError, match=r"wild: .* gives 0 to 1023"):
        simavr.run(mega[0], [Feed("wild", np.full((5, 8), 1024, np.int16))])


@pytest.mark.slow
@pytest.mark.parametrize("board", ["uno-mq6", "mega-mq8"])
def test_the_stack_stays_within_what_build_keeps_for_it(model_for, board):
    model, recordings = model_for(board)
    avr = model.board.mcu
    with switch_on(model.board, flash_image(model, model.board)) as chip:
        exercise(chip, *answered_feed(model, recordings))
        spare = spare_ram(chip)
    assert 50 < avr.ram_bytes - compile_firmware(model, model.board).ram_bytes - spare < avr.stack_bytes
    assert spare >= 256


@pytest.mark.slow
def test_a_raw_window_of_six_channels_and_six_seconds_leaves_the_uno_256_bytes(model_for):
    recordings = model_for("uno-mq6")[1]
    model = fit_recordings(recordings, TrainOptions(recipe="boosting-paper"))
    feed, expected = answered_feed(model, recordings)
    assert (len(model.inputs.used), expected.at - expected.onset) == (6, 60)
    with switch_on(model.board, flash_image(model, model.board)) as chip:
        exercise(chip, feed, expected)
        assert spare_ram(chip) >= 256


@pytest.mark.slow
def test_every_code_arrives_from_every_pin_of_a_users_board(own_board):
    rows = (np.arange(1024)[:, None] + 127 * np.arange(8)) % 1024
    with switch_on(own_board, flash_image(None, own_board)) as chip:
        assert of("hello", talk(chip, "stream on\n"), "board") == [own_board.name]
        assert of("sample", breathe(chip, rows), "codes") == rows.tolist()


@pytest.mark.slow
def test_heater_pulses_give_the_right_power(own_board):
    with switch_on(own_board, flash_image(None, own_board)) as chip:
        chip.run(7)
        levels = [(chip.run(0.000_37), *map(chip.pin, ("D4", "D5", "D6")))[1:] for _ in range(8000)]
    assert np.mean(levels, 0) == pytest.approx([(1.4 / 5) ** 2, (5 / 12) ** 2, 1], abs=0.005)


@pytest.mark.slow
def test_an_unhandled_interrupt_switches_heaters_and_pump_off_and_restarts(own_board):
    powered = ("D4", "D5", "D6", "D7", "D42", "D14")
    with switch_on(own_board, flash_image(None, own_board)) as chip:
        talk(chip, "skip\n", 0.2)
        chip.press(True)
        talk(chip, seconds=5.2)
        assert [chip.pin(pin) for pin in powered[2:]] == [True] * 4
        chip.data[0x6E] = 0  # as if on entering the handler: no timer interrupt comes before it
        chip.pc = BAD_INTERRUPT_AT
        chip.run(0.001)
        assert not any(map(chip.pin, powered))
        assert of("hello", talk(chip, seconds=2.5), "boot") == [True]


def test_the_watchdog_ends_a_hang(chip):
    talk(chip, seconds=4)
    wedge(chip)
    chip.run(1.8)
    assert chip.pin("D7")
    assert of("hello", talk(chip, seconds=0.4), "boot") == [True]
    assert not chip.pin("D7")


def test_a_held_up_loop_is_a_missed_fault(chip):
    was = wedge(chip)
    chip.run(0.35)
    chip.pc = was
    messages = talk(chip, seconds=1.5)
    assert of("fault", messages, "fault") == of("clear", messages, "fault") == ["missed"]


def test_a_silent_converter_is_a_bus_fault(chip, mega):
    chip.silence_adc(True)
    assert of("fault", talk(chip, seconds=3), "fault") == ["bus"]
    chip.silence_adc(False)
    assert of("clear", talk(chip, seconds=1.5), "fault") == ["bus"]
    assert outcomes(breathe(chip, mega[1].codes), mega[0]) == [mega[2]]
    chip.scan(standing_gas_after(mega[0], mega[1], 10))
    assert chip.pin("D8")
    assert chip.pin("D22")


@pytest.mark.parametrize("where", [0, 2, 4, 8, 100, -1])
def test_a_damaged_model_is_a_fault_and_the_board_still_records(mega, where):
    model, feed, _ = mega
    flash, image = bytearray(flash_image(model, model.board)), model.image.narrowed.data
    flash[flash.index(image) + where % len(image)] ^= 0x10
    with switch_on(model.board, flash) as chip:
        messages = talk(chip, "stream on\nbench\n") + breathe(chip, feed.codes)
    assert of("hello", messages, "model") == [None]
    assert of("fault", messages, "fault") == ["model"]
    assert of("error", messages, "error") == ["no-model"]
    assert len(of("sample", messages)) >= len(feed.codes)
    assert not of("answer", messages)


@pytest.mark.slow
def test_a_model_for_another_board_is_a_fault(mega):
    board = changed("mega-mq8", rate_hz=5.0)
    with switch_on(board, flash_image(mega[0], board)) as chip:
        assert of("fault", talk(chip), "fault") == ["model"]


@pytest.mark.slow
def test_taught_counts_stay_in_the_eeprom_for_their_own_model_alone(chip, mega):
    model, feed, expected = mega
    breathe(chip, feed.codes)
    assert of("ok", talk(chip, f"confirm {expected.best}\n", 1), "cmd") == ["confirm"]
    eeprom = bytes(chip.eeprom)
    assert set(eeprom[:3072]) == {0xFF}
    other = replace(model, classes=('a"b*/', "CO₂\t\\", "2"))
    with switch_on(model.board, flash_image(other, model.board), eeprom) as second:
        messages = talk(second, "counts\n") + breathe(second, feed.codes)
        assert of("hello", messages, "classes") == [list(other.classes)]
        assert of("answer", messages, "label") == [other.classes[expected.best]]
        assert not of("count", messages)
    with switch_on(model.board, bytes(chip.flash), eeprom) as third:
        assert of("answer", breathe(third, feed.codes), "right") == [expected.right + 1]


def test_samples_keep_to_the_crystal(chip):
    chip.run_to_scan(1)
    began_s = chip.seconds
    chip.scan(np.full((600, 8), 300))
    assert chip.seconds - began_s == pytest.approx(60, abs=0.002)
    assert not of("fault", parse(chip.receive()))


def test_the_virtual_board_takes_a_feed_over_its_pty(mega):
    model, feed, expected = mega
    air = clean_air(feed)[0].tolist
    with VirtualBoard(model, model.board, air, speed=5) as board, Link(board.port, 60) as link:
        assert link.hello.model == model.hash
        assert [message.outcome(model) for message in run_feed(link, feed, 3600)] == [expected]
        assert board.pin("D4")


def test_on_a_slow_port_readings_cost_a_stream_no_samples(mega):
    model, feed, _ = mega
    board = changed("mega-mq8", baud=9600)
    with switch_on(board, flash_image(replace(model, board=board), board)) as chip:
        air = np.tile(clean_air(feed)[:1], (50, 1))
        for command in (b"", b"skip\n", b"stream on\n"):
            chip.send(command)
            chip.scan(air)
        messages = parse(chip.receive())
    numbers = of("sample", messages, "n")[3:]  # a reading was on its way as the stream began
    assert of("reading", messages) and len(numbers) > 40 and set(np.diff(numbers)) == {1}
