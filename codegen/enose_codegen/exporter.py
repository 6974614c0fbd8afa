"""`enose export`: from any XGBoost model to C or MicroPython that gives the same bits."""

import gc
import keyword
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal, get_args

from enose_codegen.booster import read_forest
from enose_codegen.c_branches import c_branches
from enose_codegen.c_tables import c_tables
from enose_codegen.document import BoosterSource
from enose_codegen.errors import EnoseError
from enose_codegen.folder import write_among
from enose_codegen.forest import Forest
from enose_codegen.micropython import micropython_files
from enose_codegen.passes import (
    INT16_MAX,
    INT16_MIN,
    for_int16,
    for_int16_with_missing,
    in_fixed_point,
    with_bias_last,
    without_idle_splits,
)
from enose_codegen.race import plan_race
from enose_codegen.render import render
from enose_codegen.snap import Snapped, snap_booster
from enose_codegen.target import Target

Language = Literal["c", "micropython"]
Input = Literal["float", "int16"]
Goal = Literal["size", "speed"]

# A header of one of these names would hide the system's; a module would lose to the built-in one, or hide it.
_TAKEN = {
    "c": "assert ctype errno features float inttypes limits math signal stdarg stdbool stddef stdint stdio "
    "stdlib string time",
    "micropython": "array asyncio binascii boot builtins cmath collections errno gc hashlib heapq io json "
    "machine main math micropython network os platform random re select socket ssl struct sys time uctypes vfs",
}


@dataclass(frozen=True)
class Export:
    """Generated files by name, and what a user should know about them."""

    name: str
    files: dict[str, str | bytes]
    forest: Forest
    snapped: Snapped | None
    table_bytes: int | None
    notes: tuple[str, ...]


@contextmanager
def _without_cycle_collection() -> Iterator[None]:
    """Trees hold no cycles, and scanning them for some takes half the time of a large export."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()


@_without_cycle_collection()
def export(
    booster: BoosterSource,
    folder: str | os.PathLike[str] | None = None,
    *,
    name: str = "model",
    lang: Language = "c",
    input: Input = "float",
    snap: bool = False,
    optimize: Goal = "size",
    max_change: float | None = None,
    all_rounds: bool = False,
    missing: float | None = None,
) -> Export:
    """Compile a booster, and write the files into `folder` if one is given.

    Other files in the folder are left alone. `max_change` limits how far `snap` may move any margin.
    `all_rounds` keeps the rounds after an early stop's best iteration. `missing` is the value that
    training took as missing: 0 for a sparse matrix.
    """
    for option, value, kind in (
        ("lang", lang, Language),
        ("input", input, Input),
        ("optimize", optimize, Goal),
    ):
        if value not in get_args(kind):
            raise EnoseError(f"{option} cannot be {value!r}. Use {' or '.join(get_args(kind))}.")
    check_name(name, lang)
    if max_change is not None and not (snap and max_change > 0):
        raise EnoseError("--max-change limits what --snap may do. Give it with --snap, and above zero.")

    snapped = snap_booster(booster, max_change=max_change, all_rounds=all_rounds) if snap else None
    source = forest = read_forest(
        snapped.json if snapped else booster, all_rounds=all_rounds, missing=missing
    )
    notes = []
    if left_out := (snapped or forest).rounds_left_out:
        notes.append(
            f"Training stopped early, so the {left_out} rounds after the best are left out, as in the "
            "scikit-learn wrapper. --all-rounds keeps them, as Booster.predict does."
        )
    if forest.bias_last:
        forest = with_bias_last(forest)
    if input == "int16":
        notes += _int16_notes(forest)
        forest = _for_int16_rows(forest)
    if snapped:
        forest = in_fixed_point(forest, snapped.shift)
    target = Target(name, without_idle_splits(forest), input == "int16", snapped.shift if snapped else None)
    race = plan_race(target)

    files: dict[str, str | bytes] = {}
    table_bytes = None
    if lang == "micropython":
        files = micropython_files(target, race)
        table_bytes = len(files[f"{name}.bin"])
        if optimize == "speed":
            notes.append("MicroPython has one form, whatever --optimize says: tables and a native walker.")
    else:
        files[f"{name}.h"] = render("export.h.j2", target=target)
        files[f"{name}.c"], table_bytes = (
            c_tables(target, race) if optimize == "size" else (c_branches(target, race), None)
        )
    if snapped:
        files[f"{name}.json"] = snapped.json
    if folder is not None:
        origin = Path(booster) if isinstance(booster, str | os.PathLike) else None
        write_among(Path(folder), name, files, keep=origin)
    return Export(name, files, source, snapped, table_bytes, tuple(notes))


def check_name(name: str, lang: Language) -> None:
    """Refuse a name that cannot be given to a file and its functions."""
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_]{0,49}", name):
        raise EnoseError(
            f"--name {name!r} cannot name a file and a function. "
            "Use up to 50 letters, digits and underscores, starting with a letter."
        )
    if name.lower() in _TAKEN[lang].split() or (lang == "micropython" and keyword.iskeyword(name)):
        raise EnoseError(f"--name {name} is taken by the language or its library. Try {name}_model.")


def _for_int16_rows(forest: Forest) -> Forest:
    missing = forest.missing
    if missing is not None and missing.is_integer() and INT16_MIN <= missing <= INT16_MAX:
        return for_int16_with_missing(forest)
    return for_int16(replace(forest, missing=None))


def _int16_notes(forest: Forest) -> list[str]:
    # Training on whole numbers gives whole thresholds, or with the exact method halves.
    odd = {
        split.feature
        for split in forest.splits()
        if INT16_MIN <= split.threshold <= INT16_MAX and (split.threshold * 2) % 1
    }
    wide = {split.feature for split in forest.splits() if not INT16_MIN <= split.threshold <= INT16_MAX}
    return [
        f"{len(features)} of the features (first x[{min(features)}]) have thresholds {what}. The code is exact "
        "for int16 rows, but the booster seems to be trained on other values: --input float takes those."
        for features, what in ((odd, "between whole numbers"), (wide, "outside int16"))
        if features
    ]
