"""Boards whose samples are heater cycles, with short cycles."""

from enose.board import Board, load_board
from tests.firmware.micropython.rig import variant

CLASSES = ("CO", "hydrogen")
ANALOG = {"part": "TGS2600", "input": 1, "load_ohms": 10_000, "tap_ohms": 6_000}


def phases(*steps):
    return [{"volts": volts, "seconds": seconds} for volts, seconds in steps]


def two_cycles(shipped):
    """Two heaters on a 6 s cycle, which starts at 2 s, and a steady one between them. Steps end 1, 2, 4 and 6 s in."""
    board = load_board(shipped).model_dump()
    heaters = [dict(heater) for heater in board["heaters"][:3]]
    heaters[0]["phases"] = phases((5, 2), (1.4, 4))
    heaters[2]["phases"] = phases((5, 1), (0, 3), (5, 2))
    sensors = [
        each | {"heater": heater["pin"]} for each, heater in zip(board["sensors"], heaters, strict=False)
    ]
    del board["rate_hz"]
    changes = {"per_cycle": True, "heaters": heaters, "sensors": sensors, "stagger_s": 1, "warmup_s": 9}
    return load_board(Board.model_validate(board | changes))


def with_bme(part, steps=((320, 0.7), (100, 0.14), (200, 1.4)), **changes):
    profile = [{"celsius": celsius, "seconds": seconds} for celsius, seconds in steps]
    bme = load_board("pico-bme688").bme.model_dump() | {"part": part, "steps": profile}
    return variant("pico-bme688", bme=bme, **changes)


def bme_beside_ads1115(part):
    return with_bme(
        part, sensors=[ANALOG], adc={"kind": "ads1115", "sda": "GP4", "scl": "GP5", "addresses": [0x48]}
    )
