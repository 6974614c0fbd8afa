"""Finding data files, and getting their lines of text within the size limits."""

import bz2
import gzip
import lzma
import os
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import IO, Any, NamedTuple

import numpy as np

from enose.base.errors import EnoseError
from enose.base.text import decode, decode_lines, name_of
from enose.recordings.json_rows import holds_rows
from enose.recordings.workbook import read_workbook

MAX_BYTES = 500_000_000
MAX_LINES = 10_000_000
MANIFESTS = ("labels.csv", "manifest.csv")

Data = Path | str | Sequence[Path | str]

_BLOCK_BYTES = 1 << 24
# Anything not named here is read or refused, so that no recording is left out for an odd extension.
_STRAY = re.compile(
    r"[.~].*|__macosx|__pycache__|thumbs\.db|makefile|.*~"
    r"|(licen[cs]e|read[-_ ]?me)([-_. ]\D*)?|(copying|notice|notes|changelog|authors|requirements)(\.txt)?"
    r"|.*\.(md|rst|pdf|docx?|pptx?|html?|png|jpe?g|gif|svg|py|ipynb|ino|c|h|m|r|sh|bat|toml|ya?ml|ini|json)"
    r"|.*\.(bak|part|tmp|labels|bmelabelinfo|bmeconfig)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Source:
    """A data file, and the folder that the user named to reach it."""

    path: Path
    root: Path
    named: bool = False  # The user named the file itself.
    sheet: str | None = None  # Of a workbook with several, or a sensor of Bosch's kit.

    @cached_property
    def name(self) -> str:
        return name_of(self.path) + ("" if self.sheet is None else f"#{self.sheet}")

    @cached_property
    def folders(self) -> tuple[str, ...]:
        return tuple(map(name_of, self.path.parts[len(self.root.parts) : -1]))

    @cached_property
    def stem(self) -> str:
        """The name without its extensions; the id in `coffee.1657743.csv` stays."""
        return re.sub(
            r"(?i)(\.[a-z]{3,6}|\.bmerawdata)?(\.(gz|bz2|xz|zip))?$", "", name_of(self.path.name), count=1
        )


class Page(NamedTuple):
    source: Source
    lines: list[str]  # Each keeps its newline, if it has one.
    notes: tuple[str, ...] = ()


def find_sources(data: Data) -> tuple[list[Source], list[Path]]:
    """The data files in natural name order, and the stray files passed over."""
    sources: list[Source] = []
    strays: list[Path] = []
    for path in map(Path, [data] if isinstance(data, Path | str) else data):
        if not path.exists():
            raise EnoseError(f"{path}: no such file or folder.")
        if path.suffix.lower() == ".bmelabelinfo":  # It is read with its .bmerawdata.
            strays.append(path)
            continue
        found = [Source(file, path) for file in _walk(path, strays, set())] if path.is_dir() else None
        if found == []:
            raise EnoseError(
                f"{path}: holds no data files. Name a folder of CSV or xlsx files, or each file."
            )
        sources += found or [Source(path, path.parent, named=True)]
    if not sources:
        raise EnoseError("No data was given. Name a recording, a table or a folder.")
    return sources, strays


def _walk(folder: Path, strays: list[Path], above: set[Path]) -> Iterator[Path]:
    if folder.resolve() in above:
        return
    for entry in sorted(os.scandir(folder), key=lambda entry: _natural(entry.name)):
        path = folder / entry.name
        if (_STRAY.fullmatch(entry.name) or entry.name.lower() in MANIFESTS) and not _is_json_data(path):
            strays.append(path)
        elif entry.is_dir():
            yield from _walk(path, strays, above | {folder.resolve()})
        else:
            yield path


def _is_json_data(path: Path) -> bool:
    if path.suffix.lower() != ".json" or path.name.startswith(".") or not path.is_file():
        return False
    with path.open("rb") as file:
        return holds_rows(decode(file.read(4096)))


def _natural(name: str) -> tuple[list[str | int], str]:
    parts = re.split(r"(\d+)", name.casefold())
    return [int(part) if odd % 2 else part for odd, part in enumerate(parts)], name


def read_pages(source: Source, encoding: str | None) -> list[Page]:
    """The lines of a file, or of each sheet of data in a workbook."""
    path, suffix = source.path, source.path.suffix.lower()
    if suffix in (".xls", ".ods", ".numbers", ".mat", ".npy", ".parquet"):
        raise EnoseError(f"{path}: enose does not read {suffix} files. Save it as CSV or xlsx.")
    if suffix not in (".xlsx", ".xlsm"):
        return [Page(source, read_lines(path, encoding))]
    with _readable(path):
        sheets, others = read_workbook(path)
    notes = (f"sheets passed over: {', '.join(others)}",) if others else ()
    several = len(sheets) > 1
    return [
        Page(replace(source, sheet=title) if several else source, sheets[title], notes) for title in sheets
    ]


def read_lines(path: Path, encoding: str | None) -> list[str]:
    with _readable(path):
        return decode_lines(_unpack(path), encoding)


@contextmanager
def _readable(path: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, EOFError, lzma.LZMAError, zlib.error, zipfile.BadZipFile, RuntimeError) as error:
        cause = getattr(error, "strerror", None) or f"it is no whole {path.suffix.lower()} file"
        raise EnoseError(f"{path}: cannot be read ({cause}). Check the file, or copy it again.") from None


def _only_member(file: IO[bytes]) -> IO[bytes]:
    archive = zipfile.ZipFile(file)
    names = [
        member.filename
        for member in archive.infolist()
        if not member.is_dir() and not any(map(_STRAY.fullmatch, member.filename.split("/")))
    ]
    if len(names) != 1:
        raise EnoseError(f"{file.name}: holds {len(names)} data files. Unpack it and name the folder.")
    return archive.open(names[0])


_OPENERS: dict[str, Callable[[IO[bytes]], Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
    ".zip": _only_member,
}


def _unpack(path: Path) -> bytes:
    blocks: list[bytes] = []
    size, unpacked, lines = path.stat().st_size, 0, 0
    too_big = (
        f"{path}: over the limit of {MAX_BYTES // 10**6} MB of text a file. Split it, or keep fewer rows."
    )
    if size > MAX_BYTES:
        raise EnoseError(too_big)
    with path.open("rb") as file:
        opener = _OPENERS.get(path.suffix.lower())
        stream = opener(file) if opener else file
        # Plain text comes as one block, which `join` need not copy.
        while block := stream.read(size if size and not opener else _BLOCK_BYTES):
            blocks.append(block)
            unpacked += len(block)
            lines += _count_line_feeds(block) or block.count(b"\r")
            # The ratio so far shows a file that is far too big long before all of it is unpacked.
            hopeless = unpacked > 2 * _BLOCK_BYTES and size and unpacked * size > 2 * MAX_BYTES * file.tell()
            if unpacked > MAX_BYTES or hopeless:
                raise EnoseError(too_big)
            if lines > MAX_LINES:
                raise EnoseError(f"{path}: over the limit of {MAX_LINES:,} lines a file. Split it.")
    return b"".join(blocks)


def _count_line_feeds(block: bytes) -> int:
    """Several times quicker than `count`, in pieces that stay in the cache."""
    codes, size = np.frombuffer(block, np.uint8), 1 << 18
    pieces = (codes[start : start + size] for start in range(0, len(codes), size))
    return sum(int(np.count_nonzero(piece == ord("\n"))) for piece in pieces)
