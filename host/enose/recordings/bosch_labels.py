"""The labels of a `.bmerawdata` file: a tag on each row, which the `.bmelabelinfo` beside it names."""

import json
import re
from pathlib import Path

import numpy as np

from enose.base.arrays import Floats
from enose.base.errors import EnoseError
from enose.recordings.files import read_lines
from enose.recordings.recording import Texts

_NO_TAG = 0
_AUTOMATIC_NAME = re.compile(r"Specimen \d+|Button [12+]+|tag \d+")
# Bosch's app sets a tag of its own as it starts and stops a log, for seconds.
_BRIEF_S, _BRIEF_SHARE = 60, 0.05


def row_labels(path: Path, tags: Floats, times_s: Floats, encoding: str | None, notes: list[str]) -> Texts:
    """Empty for a row with no label. If all are, the file's name must give it."""
    beside = path.with_name(re.sub(r"(?i)\.bmerawdata.*", ".bmelabelinfo", path.name))
    given = _read_names(beside, encoding) if beside.is_file() else {}
    used = [int(tag) for tag in np.unique(tags) if tag != _NO_TAG]
    labels = np.full(len(tags), "", object)
    if not used or (len(used) == 1 and used[0] not in given):
        notes.append(f"no label is set and named in {beside.name}")
        return labels
    for tag in used:
        names, own = given.get(tag, [f"tag {tag}"]), tags == tag
        # The app adds an entry each time that a specimen is renamed.
        chosen = [name for name in names if not _AUTOMATIC_NAME.fullmatch(name)]
        label = (chosen or names)[-1]
        brief = np.ptp(times_s[own]) < min(_BRIEF_S, _BRIEF_SHARE * np.ptp(times_s))
        if brief and not chosen and (own[0] or own[-1]):
            notes.append(f"{label!r} is left out: it was set for seconds, as the log began or ended")
            continue
        labels[own] = label
        if tag not in given:
            notes.append(f"tag {tag} has no name in {beside.name}, and is labelled {label!r}")
        elif not chosen:
            notes.append(f"{label!r} is an automatic name: check that other files mean the same by it")
        elif others := [name for name in names if name != label]:
            notes.append(f"tag {tag} is named both {others[-1]!r} and {label!r}; {label!r} is used")
    return labels


def _read_names(path: Path, encoding: str | None) -> dict[int, list[str]]:
    names: dict[int, list[str]] = {}
    try:
        for entry in json.loads("".join(read_lines(path, encoding)))["labelInformation"]:
            if name := " ".join(entry["labelName"].split()):
                names.setdefault(int(entry["labelTag"]), []).append(name)
    except (LookupError, TypeError, ValueError, AttributeError, RecursionError):
        raise EnoseError(
            f"{path}: is empty, cut off or damaged. Copy it again, or remove it to go by the tags' numbers."
        ) from None
    return names
