"""What the data says of where and when each example was taken: its group, folder, day and file."""

import re
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile, zip_longest
from pathlib import Path

import numpy as np

from enose.base.arrays import Flags, Ints
from enose.recordings import Recording, Table
from enose.recordings.channels import listed
from enose.recordings.clock import find_date, unix_unit
from enose.recordings.names import Role, bare_key, fold, role_of
from enose.recordings.options import SECONDS
from enose.training.holdout import tuning

GIVEN, SITTINGS = "groups", "sittings"
_GROUP_COLUMN = re.compile(r"(group|device|subject|batch|day|date|session|run)(id|no|num|number)?")


@dataclass(frozen=True, eq=False)
class Grouping:
    """`numbers` gives each example's group, and `name` says what the groups are, in the plural."""

    name: str
    numbers: Ints

    def of(self, rows: Ints | Flags) -> "Grouping":
        return replace(self, numbers=self.numbers[rows])


def numbered(groups: Sequence[Hashable]) -> Ints:
    """Each group as a number, in order of first appearance."""
    index = {group: k for k, group in enumerate(dict.fromkeys(groups))}
    return np.array([index[group] for group in groups])


def recording_groupings(recordings: Sequence[Recording]) -> list[Grouping]:
    """The widest first."""
    paths = [each.path for each in recordings]
    return [
        *_folders(paths, [each.label or "" for each in recordings]),
        *_days([each.started for each in recordings]),
        Grouping("files", numbered(paths)),
    ]


def table_groupings(table: Table) -> list[Grouping]:
    """The widest first."""
    paths = {file: Path(file) for file in dict.fromkeys(table.files)}
    dates = {file: find_date(path.stem) for file, path in paths.items()}
    columns = [
        Grouping(f"values of {name}", numbered(values.tolist()))
        for name, values in table.spare.items()
        if _GROUP_COLUMN.fullmatch(bare_key(name)) and not unix_unit(values[0])
    ]
    return [
        *_folders([paths[file] for file in table.files], table.labels or ()),
        *_days(_row_times(table) or [dates[file] for file in table.files]),
        *columns,
        Grouping("files", numbered(table.files)),
    ]


def _row_times(table: Table) -> Sequence[float] | None:
    for name, values in table.spare.items():
        if role_of(name, "", True) is Role.TIME and (unit := unix_unit(values[0])):
            return list(values * SECONDS[unit])
    return None


def _folders(paths: Sequence[Path], labels: Sequence[str]) -> list[Grouping]:
    """One for each depth. A folder goes by its name, so that coffee/day1 and tea/day1 are held out together."""
    places = list(zip(paths, labels, strict=True))
    parts = {place: place[0].absolute().parent.parts for place in dict.fromkeys(places)}
    shared = len(list(takewhile(lambda names: len(set(names)) == 1, zip(*parts.values(), strict=False))))
    names = [
        [name for name in each[shared:] if fold(name) != fold(label)] for (_, label), each in parts.items()
    ]
    groupings, place_numbers, classes = [], numbered(places), numbered(labels)
    for level in zip_longest(*names, fillvalue="."):
        numbers = numbered(level)[place_numbers]
        if not np.array_equal(numbers, classes):  # class folders, under other names than the labels
            groupings.append(Grouping(f"folders ({listed(list(dict.fromkeys(level)))})", numbers))
    return groupings


def _days(times: Sequence[float | None]) -> list[Grouping]:
    """A day ends at a pause, not at midnight, which in the files' time zone may fall in the middle of a sitting."""
    if None in times:
        return []
    moments, places = np.unique(np.array(times, float), return_inverse=True)
    new_day = np.diff(moments) >= tuning.NIGHT_S
    return [Grouping("days", np.cumsum([0, *new_day])[places])]
