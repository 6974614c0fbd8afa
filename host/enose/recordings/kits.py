"""Files from several copies of one sensor, as in Bosch's kit. Each copy is an example, and not a channel."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from enose.base.errors import EnoseError
from enose.recordings.columns import first_roles, require_column, step_column
from enose.recordings.names import SENSOR_NAME, key
from enose.recordings.options import ReadOptions
from enose.recordings.recording import Recording
from enose.recordings.rows import drop_bad_rows
from enose.recordings.sheet import Sheet

_NUMBERS_COPIES = re.compile(r"(sensor|device|chip)(id|index|no|num|number)?")
_MOST_COPIES = 255


class NotChosenError(EnoseError):
    """The file has none of the sensors, or not the heater profile, that the user asked for."""


def split_copies(sheet: Sheet, options: ReadOptions) -> list[Sheet]:
    """A sheet for each copy, if a column says which copy each row is from."""
    column = _copy_column(sheet, options)
    if column is None:
        return [sheet]
    if column in sheet.numbers:
        drop_bad_rows(sheet, [column], None, replace(options, missing=None))
    codes, copies = pd.factorize(sheet.text(column))
    if len(copies) > _MOST_COPIES:
        raise EnoseError(
            f"{sheet.path}: {sheet.title(column)} names over {_MOST_COPIES} sensors. Check --sensor-column."
        )
    parts = []
    for code, copy in enumerate(copies):
        path = f"{sheet.path}#sensor {copy}" if len(copies) > 1 else sheet.path
        part = sheet.part(np.flatnonzero(codes == code), path)
        part.meta = sheet.meta | {"sensor": copy, key(sheet.title(column)): copy}
        if len(copies) > 1:
            part.meta["group"] = f"sensor {copy}"
            part.notes.append(f"each sensor in {sheet.title(column)} is a recording of its own")
        part.remove(column)
        parts.append(part)
    return parts


def _copy_column(sheet: Sheet, options: ReadOptions) -> int | None:
    """Unless the user names one, it takes heater steps to show that numbered sensors are not an array."""
    if options.sensor_column is not None:
        if options.sensor_column.lower() == "none":
            return None
        return require_column(sheet, sheet.names, options.sensor_column, "--sensor-column")
    column = next(
        (each for each, name in enumerate(sheet.names) if _NUMBERS_COPIES.fullmatch(key(name))), None
    )
    if column is None:
        return None
    cells = sheet.column(column)
    if column in sheet.words and SENSOR_NAME.fullmatch(key(cells[0])):
        return None
    codes, _ = pd.factorize(cells, use_na_sentinel=False)
    first = sheet.part(np.flatnonzero(codes == 0), sheet.path)
    cycled = step_column(first, first_roles(first, table=False), options) is not None
    return column if cycled or options.sensors else None


def choose_copies(place: str, sheets: Sequence[Sheet], options: ReadOptions) -> list[Sheet]:
    """Those that --sensors and --heater-profile ask for."""
    chosen = list(sheets)
    if options.sensors:
        found = [sheet.meta.get("sensor") for sheet in chosen]
        if None in found:
            raise EnoseError(
                f"{place}: --sensors picks rows by their sensor. Name the column that gives it with "
                "--sensor-column or, to pick columns, give --channels instead."
            )
        chosen = [sheet for sheet, copy in zip(chosen, found, strict=True) if copy in options.sensors]
        if unknown := [copy for copy in options.sensors if copy not in found]:
            error = EnoseError if chosen else NotChosenError
            raise error(f"{place}: --sensors asks for {unknown[0]}, but it has {', '.join(map(str, found))}.")
    if wanted := options.heater_profile:
        names = [sheet.meta.get("heater_profile_name", "none stated") for sheet in chosen]
        chosen = [
            sheet for sheet, name in zip(chosen, names, strict=True) if wanted in (name, name.split("/")[0])
        ]
        if not chosen:
            raise NotChosenError(
                f"{place}: --heater-profile asks for {wanted}, but it has {', '.join(dict.fromkeys(names))}."
            )
    return chosen


def require_one_profile(recordings: Sequence[Recording]) -> None:
    """A step's reading depends on every step before it, so one model cannot serve two profiles."""
    firsts = {each.heater_profile: each for each in reversed(recordings) if each.heater_profile}
    if len(firsts) < 2:
        return
    names = [each.meta.get("heater_profile_name") for each in firsts.values()]
    found = sorted(
        f"{each.name} has {name or profile}"
        for name, (profile, each) in zip(names, firsts.items(), strict=True)
    )
    by_name = None not in names and len(set(names)) == len(names)
    advice = (
        f"Choose one, as in --heater-profile {names[-1]}" if by_name else "Give the files of one at a time"
    )
    raise EnoseError(f"the data mixes {len(firsts)} heater profiles: {'; '.join(found)}. {advice}.")
