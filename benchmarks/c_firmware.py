"""Flash, RAM, stack and step time of the AVR firmware, in simavr: python -m benchmarks.c_firmware"""

import tempfile
from pathlib import Path

from enose.emulators.simavr import flash_image
from enose.recordings import read_recordings
from enose.simulator import simulate
from enose.training import TrainOptions, fit_recordings
from tests.firmware.c.avr import arduino_build, exercise, spare_ram, switch_on
from tests.firmware.c.rig import answered_feed
from tests.support import shared


def main() -> None:
    six_gases = simulate("uno-mq6", repeats=5)
    beer = read_recordings(shared("data/beer/june"))
    print(
        "| Board and model | Build | Model | Examples | Amounts | Flash | RAM never touched "
        "| Longest step to the first answer |\n"
        "|---|---|---|---|---|---|---|---|"
    )
    for title, recordings, options in (
        ("Uno, six simulated gases", six_gases, TrainOptions()),
        ("Uno, the same with `--recipe boosting-paper`", six_gases, TrainOptions(recipe="boosting-paper")),
        ("Mega, real beer recordings", beer, TrainOptions(board="mega-mq8")),
    ):
        model = fit_recordings(recordings, options)
        assert model.board is not None
        examples = model.classifier.space.capacity if model.classifier.space else 0
        amounts = "no" if model.decimals is None else "yes"
        with tempfile.TemporaryDirectory() as work:
            builds = {
                "make": flash_image(model, model.board),
                "sketch": arduino_build(Path(work, "project"), model, model.board),
            }
        for build, flash in builds.items():
            with switch_on(model.board, flash) as chip:
                answer = exercise(chip, *answered_feed(model, recordings))
                print(
                    f"| {title} | {build} | {len(model.image.narrowed.data):,} B | {examples} | {amounts} | "
                    f"{len(flash):,} B | {spare_ram(chip):,} of {model.board.mcu.ram_bytes:,} B | "
                    f"{answer['max_us'] / 1000:.2f} ms |"
                )


if __name__ == "__main__":
    main()
