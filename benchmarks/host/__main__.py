"""Time each command from start to exit, and the Python calls: python -m benchmarks.host [--beside] [PART ...]"""

import argparse
import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.host import cases
from benchmarks.host.cases import Case
from benchmarks.host.inputs import Inputs
from benchmarks.host.versions import Cost, checkout, release

_REPEATS = 3
_BESIDE_HEADS = ("0.1, CPU s", "0.1, elapsed s", "Ratio of CPU", "Ratio of elapsed")


def command_cost(case: Case, side: Inputs) -> Cost:
    command = case.text.format_map(side)
    return min(side.version.enose(command) for _ in range(1 if case.long else _REPEATS))


def call_cost(case: Case, side: Inputs) -> Cost:
    setup, _, call = f"{cases.CALL_SETUP}; {case.text}".format_map(side).rpartition("; ")
    options = ("--process", "--number=1", f"--repeat={_REPEATS}", "--unit=sec", "--setup", setup)
    whole = side.version.python("-m", "timeit", *options, call)
    best_s = float(re.search(r"best of \d+: (\S+) sec", whole.output)[1])
    return whole._replace(cpu_s=best_s, elapsed_s=0)


def print_rows(
    some: Iterable[Case], cost_of: Callable[[Case, Inputs], Cost], sides: Sequence[Inputs]
) -> None:
    for case in some:
        ours, *released = (cost_of(case, side) for side in (sides[:1] if case.new else sides))
        cells = [case.title, f"{ours.cpu_s:.3g}", _elapsed(ours), f"{ours.megabytes:,.0f}"]
        for theirs in released:
            cells += [f"{theirs.cpu_s:.3g}", _elapsed(theirs), f"{ours.cpu_s / theirs.cpu_s:.2f}"]
            cells.append(f"{ours.elapsed_s / theirs.elapsed_s:.2f}" if ours.elapsed_s else "")
        if fed := re.search(r"Fed (\d+) rows in (\S+) s", ours.output):
            cells[0] += f": {int(fed[1]) / float(fed[2]):,.0f} rows a second"
        print(f"| {' | '.join(cells)} |", flush=True)


def _elapsed(cost: Cost) -> str:
    return f"{cost.elapsed_s:.3g}" if cost.elapsed_s else ""


def on_boards(sides: Sequence[Inputs]) -> None:
    for options, some in cases.BOARDS.items():
        with ExitStack() as boards:
            for side in sides:
                boards.enter_context(side.version.virtual_board(options.format_map(side)))
            print_rows(some, command_cost, sides)


PARTS = {
    "training": partial(print_rows, cases.TRAINING, command_cost),
    "commands": partial(print_rows, cases.COMMANDS, command_cost),
    "boards": on_boards,
    "calls": partial(print_rows, cases.CALLS, call_cost),
    "evaluation": partial(print_rows, cases.EVALUATION, command_cost),
    "large": partial(print_rows, cases.LARGE, command_cost),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"{', '.join(PARTS)}; all by default")
    parser.add_argument("--beside", action="store_true", help="time release 0.1 too, case by case")
    given = parser.parse_args()
    if not set(given.parts) <= PARTS.keys():
        parser.error(f"the parts are {', '.join(PARTS)}")
    heads = ["CPU s", "Elapsed s", "Peak MB", *(_BESIDE_HEADS if given.beside else ())]
    with TemporaryDirectory() as work:
        ours = checkout(Path(work))
        versions = [ours, release(Path(work))] if given.beside else [ours]
        for part in given.parts or PARTS:
            print(f"\n| {part.title()} | {' | '.join(heads)} |\n|---{'|--:' * len(heads)}|")
            PARTS[part]([Inputs(version, ours) for version in versions])


if __name__ == "__main__":
    main()
