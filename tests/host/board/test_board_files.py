import random
import re
from contextlib import suppress

import pytest

from enose.base.errors import EnoseError
from enose.board import Board, load_board, shipped_boards
from enose.board.files import board_text
from enose.board.wiring import heater_watts, wiring_markdown
from tests.support import enose

NAMES = ["esp32-mux", "esp32c3-mq4", "esp32s3-tgs8", "mega-mq8", "pico-ads1115", "pico-bme688"]
NAMES += ["pico-mcp3208", "pico-sht40", "pico2-ads1115", "stm32f4-tgs8", "uno-mq6", "uno-mq7"]

# A file of format 1 with every kind of key. It must open in every later release.
OWN = """
format = 1
chip = "rp2040"
rate_hz = 5
warmup_s = 60

[[sensors]]
part = "MQ-7"
input = "GP26"
load_ohms = 10000
tap_ohms = 6000
heater = "GP2"

[[sensors]]
part = "ACME-1"
name = "CO₂ | left"
input = "GP27"
load_ohms = 10000
tap_ohms = 6000
heater_volts = 5
heater_watts = 0.5

[[heaters]]
pin = "GP2"
phases = [{ volts = 5, seconds = 60 }, { volts = 1.4, seconds = 90 }]

[pins]
led = "GP25"
valve = "GP3"

[sequence]
purge_s = 0
baseline_s = 5
expose_s = 10
recover_s = 5
"""


@pytest.fixture
def load(tmp_path):
    def load(text):
        path = tmp_path / "own.toml"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return load_board(path)

    return load


def test_shipped_boards_survive_being_stored_in_a_model():
    boards = shipped_boards()
    assert [board.name for board in boards] == NAMES
    for board in boards:
        assert Board.model_validate_json(board.model_dump_json()) == board


def test_the_two_figaro_boards_have_the_same_sensors_and_loads():
    pico, stm32 = (
        (board.supply_volts, [(sensor.part, sensor.load_ohms) for sensor in board.sensors])
        for board in map(load_board, ["pico-ads1115", "stm32f4-tgs8"])
    )
    assert pico == stm32


def test_scale_and_fault_limits_follow_from_the_divider():
    pico, mega = load_board("pico-ads1115"), load_board("mega-mq8")
    assert pico.volts_per_code(0) == pytest.approx(125e-6 * 10.1 / 6.2)
    # 5 V * 10k / (10k + 5M) is 2.04 codes; 5 V * 10k / (10k + 200) is 1003.9.
    assert (mega.open_code(0), mega.short_code(0)) == (2, 1004)
    assert load_board("esp32-mux").open_code(0) == 150


def test_pwm_matches_power_and_not_voltage(load):
    board = load(OWN)
    assert board.name == "own"
    assert board.heaters[0].duties == pytest.approx((1, 0.0784))
    assert heater_watts(board) == pytest.approx(0.76 + 0.5)
    assert "on for 60 s, then 1.4 V (PWM 7.8%) for 90 s" in wiring_markdown(board)
    assert "| CO₂ \\| left |" in wiring_markdown(board)


@pytest.mark.parametrize(
    "retype",
    [
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("GP", "gp").replace("MQ-7", "mq7").replace("rp2040", "RP2040"),
        lambda text: text.replace("load_ohms", "Load-Ohms").replace("[pins]", "[PINS]"),
        lambda text: text.replace('"GP2"', "2").replace('"GP26"', '"GPIO26"').replace('"GP25"', '" 25"'),
        lambda text: text.replace('"GP27"', "27").replace("format = 1", ""),
        lambda text: text.replace('"GP25"', '"led"').replace('"rp2040"', '" RP-2040"'),
    ],
)
def test_other_ways_of_typing_give_the_same_board(load, retype):
    assert load(retype(OWN)) == load(OWN)


@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        ("own", "format = 1", "format = 2", "format 2 is newer"),
        ("own", "load_ohms", "load_ohm", "sensors entry 1, load_ohm: unknown key. Did you mean load_ohms?"),
        ("own", "expose_s", "exposure_s", "Did you mean expose_s?"),
        ("own", "seconds = 60", "second = 60", "Did you mean seconds?"),
        ("own", "[pins]", "[pins]\nstagger_s = 2", "belongs at the top"),
        ("own", 'chip = "rp2040"', "", "chip: this key is missing"),
        ("own", '"rp2040"', '"ESP32-C6"', "'esp32s3' or 'esp32c3'; it is 'ESP32-C6'"),
        ("own", '"rp2040"', '"Pico 2 W"', "'rp2350' for a Pico 2 or Pico 2 W"),
        ("own", '"rp2040"', "“rp2040”", "straight quotes"),
        ("own", "= 10000", "= 10k", "line 10"),
        ("own", "= 10000", '= "10k"', "load_ohms: should be a valid number; it is '10k'"),
        ("own", "= 10000", "= nan", "load_ohms"),
        ("own", "rate_hz = 5", "rate_hz = 0", "rate_hz: should be greater than or equal to 0.1"),
        ("own", "rate_hz = 5", "rate_hz = 5\nRate_Hz = 4", "given twice"),
        ("own", '"GP26"', '"GP22"', "GP22 is not an ADC input. Use GP26, GP27, GP28"),
        ("own", '"GP26"', "26.5", "input"),
        ("own", '"GP25"', '"GP3"', "GP3 is used for both valve and LED"),
        ("own", '"GP25"', '"GP30"', "has no pin GP30"),
        ("own", '"GP25"', '"GP23"', "its own power supply"),
        ("own", "tap_ohms = 6000", "", "5.00 V on the ADC and overdrive it.*at most 6600"),
        ("own", "tap_ohms = 6000", "tap_ohms = 6", "hardly any ADC codes"),
        ("own", "tap_ohms = 6000", "tap_ohms = 60000", "cannot be larger"),
        ("own", '"MQ-7"', '"TGS3870"', "gets 5 V, above the TGS3870's rating of 0.9 V"),
        ("own", "heater_volts = 5", "heater_volts = 3", "above the ACME-1's rating"),
        ("own", "heater_volts = 5", "", "not a known part"),
        ("own", '"ACME-1"', '"TGS3870"', "rating is known"),
        ("own", 'pin = "GP2"', 'pin = "GP2"\nsupply_volts = 24', "pulses of 24 V"),
        ("own", 'pin = "GP2"', 'pin = "GP2"\nsupply_volts = 3.3', "at most its supply_volts"),
        ("own", 'pin = "GP2"', 'pin = "GP2"\nvolts = 3', "not both"),
        ("own", 'heater = "GP2"', "", "no sensor has heater"),
        ("own", 'heater = "GP2"', 'heater = "GP4"', "no entry of `heaters` has the pin GP4"),
        ("own", "CO₂ | left", "mq-7", "two sensors are called"),
        ("own", "CO₂ | left", "a\\nb", "one line"),
        ("own", 'valve = "GP3"', "", "needs `valve`"),
        ("mega-mq8", "load_ohms = 10_000", "load_ohms = 10", "not kilohms"),
        ("mega-mq8", '"D4", supply_volts = 5.0', '"D4", supply_volts = 12', "gets 12 V, above the MQ-2's"),
        ("mega-mq8", '"A1"', '"A0"', "A0 is used for both sensor MQ-2 and sensor MQ-3"),
        ("mega-mq8", '"D8"', '"D1"', "serial port"),
        ("mega-mq8", '"internal"', '"ads1115"', "on-chip ADC only"),
        ("mega-mq8", "rate_hz = 10", "rate_hz = 20\nbaud = 9600", "9600 baud is too slow"),
        ("mega-mq8", "warmup_s = 180", "warmup_s = 1", "last heater starts after 3 s"),
        ("uno-mq6", '"A5"', '"A6"', "has no pin A6"),
        ("uno-mq6", '"atmega328p"', '"Pro Mini"', "A Pro Mini, or a Nano with the old boot loader, is not"),
        ("uno-mq6", '"MQ-135"', '"MQ-1355"', "is it MQ-135"),
        ("pico-ads1115", "rate_hz = 10", "rate_hz = 50", "too slow for 50 Hz"),
        ("pico-ads1115", '"GP5"', '"GP7"', "not SDA and SCL of one I2C block"),
        ("pico-ads1115", "0x49", "0x48", "its own address"),
        ("pico-ads1115", "input = 7", "input = 8", "0 to 7"),
        ("pico-ads1115", "input = 7", "input = 6", "input 6 is used by both"),
        ("pico-ads1115", "= 4.096", "= 3.3", "ranges are"),
        ("pico-ads1115", 'sda = "GP4"', "", "adc.sda.*needs"),
        ("pico-mcp3208", '"GP18"', '"GP26"', "one SPI block"),
        ("pico-mcp3208", "full_scale_volts = 3.3", "full_scale_volts = 5", "the sensors' is supply_volts"),
        ("esp32-mux", '"GPIO34"', '"GPIO14"', "not an ADC input"),
        ("esp32-mux", '"GPIO25"', '"GPIO35"', "only an input"),
        ("esp32-mux", '"GPIO25"', '"GPIO15"', "goes high during a reset"),
        ("esp32-mux", "settle_us = 200", "settle_us = 20000", "too slow"),
        ("esp32s3-tgs8", '"GPIO9"', '"GPIO18"', "not an ADC input. Use GPIO1, .* GPIO10\\."),
        ("esp32s3-tgs8", '"GPIO21"', '"GPIO22"', "has no pin GPIO22"),
        ("esp32s3-tgs8", '"GPIO21"', '"D10"', "has no pin D10"),
        ("esp32s3-tgs8", '"GPIO21"', '"GPIO19"', "USB port"),
        ("esp32s3-tgs8", '"GPIO21"', '"GPIO26"', "flash chip or the PSRAM"),
        ("esp32s3-tgs8", '"GPIO21"', '"GPIO43"', "serial port"),
        ("esp32s3-tgs8", '"GPIO11"', '"GPIO39"', "goes high during a reset"),
        ("esp32s3-tgs8", "20_000", "21_000", "the limit is 2.9 V"),
        ("esp32c3-mq4", '"GPIO4"', '"GPIO8"', "not an ADC input. Use GPIO0, .* GPIO4\\."),
        ("esp32c3-mq4", '"GPIO6"', '"GPIO11"', "powers the flash chip"),
        ("esp32c3-mq4", '"GPIO6"', '"GPIO18"', "USB port"),
        ("esp32c3-mq4", '"GPIO5"', '"GPIO6"', "goes high during a reset"),
        ("esp32c3-mq4", "30_000", "33_000", "the limit is 2.5 V"),
        ("pico2-ads1115", '"GP22"', '"GP24"', "a W for its radio"),
        ("pico2-ads1115", '"GP5"', '"GP7"', "not SDA and SCL of one I2C block"),
    ],
)
def test_a_bad_board_is_refused_with_its_cause(load, name, old, new, cause):
    text = OWN if name == "own" else board_text(name)
    assert old in text
    with pytest.raises(EnoseError, match=f"own.toml: .*{cause}"):
        load(text.replace(old, new))


def test_heaters_that_share_a_pwm_output_are_refused(load):
    text = board_text("pico-ads1115").replace("GP11", "GP26").replace("5.0 }", "5.0, volts = 4 }")
    with pytest.raises(EnoseError, match="GP10 and GP26 share one PWM output"):
        load(text)


def test_a_byte_order_mark_settles_the_encoding(load):
    assert load(OWN.encode("utf-16")) == load(OWN.encode())


@pytest.mark.parametrize(("data", "cause"), [(OWN.encode("utf-16-le"), "not valid TOML"), (b"", "missing")])
def test_a_file_that_is_no_board_is_refused(load, data, cause):
    with pytest.raises(EnoseError, match=cause):
        load(data)


@pytest.mark.slow
def test_any_value_in_any_place_gives_a_board_or_a_message(load):
    values = ["0", "-1", "1e308", "1e-308", "inf", "true", '""', '"²"', "[]", "[1]", '["x"]', "[[]]", "{}"]
    values += ["{ a = 1 }", "[{}]", "2020-01-01", "9" * 400]
    chance = random.Random(0)
    accepted = 0
    for _ in range(600):
        text = chance.choice([OWN, *map(board_text, NAMES)])
        if chance.random() < 0.2:
            table = chance.choice(["adc", "pins", "sequence", "heaters", "sensors"])
            text = (
                f"{table} = {chance.choice(values)}\n"
                + re.sub(rf"\[+{table}\]+", "[x]", text).split("[x]")[0]
            )
        else:
            spot = chance.choice(list(re.finditer(r'(?<== )("[^"]*"|[\d._]+|\[[^{\]]*\])', text)))
            text = text[: spot.start()] + chance.choice(values) + text[spot.end() :]
        with suppress(EnoseError):
            wiring_markdown(load(text))
            accepted += 1
    assert 0 < accepted < 600


@pytest.mark.slow
def test_the_command_lists_shows_and_copies_boards(tmp_path):
    listing = enose("boards").stdout
    assert all(name in listing for name in NAMES)
    (tmp_path / "copy.toml").write_text(enose("boards", "Pico-ADS1115", "--toml").stdout)
    wiring = enose("boards", tmp_path / "copy.toml").stdout
    assert "ADS1115 0x49 A3" in wiring
    assert "3.5 W" in wiring
    assert "pico-ads1115" in enose("boards", "pico", status=2).stderr
