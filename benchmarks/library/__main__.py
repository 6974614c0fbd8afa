"""Flash, RAM and stack of a library on an emulated Cortex-M0+: python -m benchmarks.library"""

import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from enose.build.library import build_library
from enose.model import Model
from enose.pipeline.outcome import Feed, Lesson
from enose.recordings import Recording
from enose.simulator import simulate
from enose.training import fit_recordings
from tests.emulators.export.cortex import RAM, RAM_BYTES, Cortex, compile_for_cortex

# As in calls.c and nose.h.
INIT, STEP, ANSWER, READING, TEACH, UNTEACH, ZERO, SAVE, RESTORE, THE_REST = range(10)
HAS_ANSWER, HAS_READING = 2, 4
DATA = RAM + RAM_BYTES // 2
PAINT, PAINTED_BYTES = b"\xa5", 4096
PPM = 100
# Enough to fill a unit's store of examples.
EXPOSURES = 30


def taught_feed(model: Model, recordings: Sequence[Recording]) -> Feed:
    """Recordings end to end, with a lesson of some class and amount after each answer."""
    chosen = recordings[:: len(recordings) // EXPOSURES or 1]
    codes = np.vstack([model.feed(each).codes for each in chosen])
    answered = [each.at for each in model.run(Feed("", codes, zero=True)) if each.best is not None]
    lessons = (Lesson(row, k % len(model.classes), model.exponent_of(PPM)) for k, row in enumerate(answered))
    return Feed("", codes, zero=True, lessons=tuple(lessons))


def exercise(chip: Cortex, model: Model, feed: Feed) -> int:
    """Make every call, and check the answers against the host's. Returns the longest step's instructions."""
    lessons, labels, longest = {each.row: each.label for each in feed.lessons}, [], 0
    chip.call(INIT, DATA)
    chip.call(ZERO, DATA)
    for row, codes in enumerate(feed.codes):
        chip.cpu.mem_write(DATA, codes.tobytes())
        events, cost = chip.call(STEP, DATA)
        longest = max(longest, cost)
        if events & HAS_ANSWER:
            labels.append(chip.call(ANSWER, DATA)[0])
        if events & HAS_READING:
            chip.call(READING, DATA)
        if row in lessons:
            steps = PPM * 10 ** (model.decimals or 0)
            chip.cpu.mem_write(DATA, np.array([lessons[row], steps], "<i4").tobytes())
            chip.call(TEACH, DATA)
    answers = [each for each in model.run(feed) if each.best is not None]
    assert labels == [each.best if each.known else 0xFFFFFFFF for each in answers]
    for which in (UNTEACH, SAVE, RESTORE, THE_REST):
        chip.call(which, DATA)
    return longest


def measure(model: Model, feed: Feed, updatable: bool, flags: Sequence[str]) -> list[int]:
    """Flash, static RAM, the deepest stack, the saved state, and the longest step."""
    with tempfile.TemporaryDirectory() as work:
        sources = build_library(model, Path(work, "nose"), updatable=updatable).folder / "src"
        shutil.copy(Path(__file__).with_name("calls.c"), sources)
        program = compile_for_cortex(sources, "m0plus", "call", flags)
        chip = Cortex(program, "m0plus")
    stack_limit = RAM + RAM_BYTES - PAINTED_BYTES
    chip.cpu.mem_write(stack_limit, PAINT * PAINTED_BYTES)
    longest = exercise(chip, model, feed)
    stack = len(chip.cpu.mem_read(stack_limit, PAINTED_BYTES).lstrip(PAINT))
    return [*chip.sizes, stack, chip.call(SAVE, DATA)[0], longest]


def print_row(model: Model, recordings: Sequence[Recording], option: str = "") -> None:
    updatable = option == "--updatable"
    flags = [option] if option and not updatable else []
    flash, *others = measure(model, taught_feed(model, recordings), updatable, flags)
    image = model.image if updatable else model.image.narrowed
    numbers = (model.classifier.space.capacity, flash, len(image.data), *others)
    title = f"`{option}`" if option else "plain"
    print(f"| `{model.board.name}` | {title} | {' | '.join(f'{each:,}' for each in numbers)} |", flush=True)


def main() -> None:
    heads = ["Examples", "Flash", "The model's part", "Static RAM", "Stack", "Saved state", "Longest step"]
    print(f"| Model | Library | {' | '.join(heads)} |\n|---|---{'|--:' * len(heads)}|")
    recordings = simulate("uno-mq6")
    model = fit_recordings(recordings)
    print_row(model, recordings)
    print_row(model, recordings, "-flto")
    print_row(model, recordings, "--updatable")
    recordings = simulate("pico-ads1115")
    print_row(fit_recordings(recordings), recordings)


if __name__ == "__main__":
    main()
