"""The MicroPython runtime under the unix port."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from importlib.resources import files
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

from enose.base.programs import find_program, run_program
from enose.base.progress import Progress, silent
from enose.model import Model
from enose.pipeline.outcome import AnyOutcome, Feed
from enose.prediction.targets.records import decode, encode, time_limit_s

# A batch is worth starting an interpreter for, and short enough for progress to show.
_LEAST_BATCH_ROWS, _MOST_BATCH_ROWS = 2000, 20_000


def run(model: Model, feeds: Sequence[Feed], progress: Progress = silent) -> list[list[AnyOutcome]]:
    interpreter = find_program(
        "micropython", "install its unix port; conda-forge and Debian both package it."
    )
    cores = os.cpu_count() or 1
    batches = _in_batches(feeds, cores)
    with TemporaryDirectory() as name, ThreadPoolExecutor(cores) as threads:
        folder = Path(name)
        write_runtime(model, folder)

        def replay(number: int) -> list[list[AnyOutcome]]:
            records, file = encode(batches[number]), f"records{number}"
            (folder / file).write_bytes(records)
            arguments = ["replay.py", "model.bin", file, str(len(model.inputs.names))]
            command = [interpreter, "-X", "heapsize=64M", *arguments]
            return decode(run_program(command, cwd=folder, timeout_s=time_limit_s(records)))

        try:
            replayed = threads.map(replay, range(len(batches)))
            return list(chain.from_iterable(progress(replayed, "Running MicroPython", len(batches))))
        finally:
            threads.shutdown(cancel_futures=True)


def _in_batches(feeds: Sequence[Feed], cores: int) -> list[list[Feed]]:
    share = sum(len(feed.codes) for feed in feeds) / cores
    enough = min(max(share, _LEAST_BATCH_ROWS), _MOST_BATCH_ROWS)
    batches: list[list[Feed]] = []
    rows, taught = enough, False
    for feed in feeds:
        if rows >= enough and not taught:  # another batch would start untaught
            batches.append([])
            rows = 0
        batches[-1].append(feed)
        rows, taught = rows + len(feed.codes), taught or bool(feed.lessons)
    return batches


def write_runtime(model: Model, folder: Path) -> None:
    """The `enose` device package, the harness and model.bin."""
    source = files("enose.firmware") / "micropython"
    (folder / "enose").mkdir()
    for module in (source / "enose").iterdir():
        if module.name.endswith(".py"):
            (folder / "enose" / module.name).write_bytes(module.read_bytes())
    (folder / "replay.py").write_bytes(
        (files("enose.firmware") / "testing" / "replay" / "replay.py").read_bytes()
    )
    (folder / "model.bin").write_bytes(model.image.data)
