"""Turning a user's bytes into text."""

import io
import os
from pathlib import Path

import webencodings

from enose.base.errors import EnoseError

# Stands for bytes that are not text in the encoding.
_UNDECODED = "\ufffd"
_LONGEST_MARK = 3


def decode(data: bytes, encoding: str | None = None) -> str:
    return "".join(decode_lines(data, encoding))


def decode_lines(data: bytes, encoding: str | None = None) -> list[str]:
    """Lines that end in a line feed. A byte-order mark settles the encoding; else `encoding`, or else UTF-8."""
    try:
        _, found = webencodings.decode(data[:_LONGEST_MARK], encoding or "utf-8")
        lines = io.TextIOWrapper(io.BytesIO(data), found.codec_info.name, errors="replace").readlines()
    except LookupError:
        raise EnoseError(
            f"--encoding {encoding}: not a known name. Try windows-1252, gbk, shift_jis or utf-16le."
        ) from None
    lines[:1] = [line.removeprefix("\ufeff") for line in lines[:1]]
    return lines


def name_of(path: Path | str) -> str:
    """A file's name is bytes too."""
    return decode(os.fsencode(path))


def require_decoded(text: str, place: object) -> None:
    """Noise may be any bytes, so only a name or label that is put to use must have been decoded."""
    if _UNDECODED in text or "\0" in text:
        raise EnoseError(
            f"{place}: {text!r} is not UTF-8 text, or not in the encoding given. If it is a file's name, rename "
            "the file; if not, name the encoding, as in --encoding windows-1252 or --encoding gbk."
        )
