"""Concentrations, in ppm: from a file's name, a line above its header, a manifest, or its columns."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
import pandas as pd

from enose.base.arrays import Flags, Floats
from enose.base.errors import EnoseError
from enose.recordings.cells import is_missing
from enose.recordings.columns import Columns
from enose.recordings.files import Source
from enose.recordings.labels import RowLabels
from enose.recordings.names import Role, fold, key, role_of
from enose.recordings.recording import AIR, Recording, Texts
from enose.recordings.sheet import Sheet
from enose.recordings.supply import set_for_examples, set_in_time

_PPM_IN = {"ppm": 1.0, "ppb": 1e-3, "%": 1e4}
_LEVEL = re.compile(r"(?i)(\d+)(?:[.,p](\d*))?(e[-+]?\d\d?)?[_ -]?(pp[mb]|%)?v?")
# A dash is a minus sign only after another separator.
_IN_NAME = re.compile(r"(?i)(?:(?<![^-_ =])-)?\d+(?:[.,p]\d+|e\d)?[_ -]?pp[mb]v?(?![a-z])")
_RANGE_IN_NAME = re.compile(r"(?i)[_ ]\d+(-|to)\d+[_ ]?pp[mb]")
_PER_CENT_AFTER_LABEL = re.compile(r"(?i)[-_ ]+(\d+(?:[.,]\d+)?[_ ]?%)(?![-_ ]?(rh|hum|lel|abv))")
_UNIT = re.compile(r"(?i)(?<![a-z])pp[mb](?=v?(?![a-z]))|%")
_SAYS_TRUE = re.compile(r"(?i)(?<![a-z])(true|ref|reference|set|setpoint|target|nominal)(?![a-z])")
_BESIDE_GAS = re.compile(
    rf"{_SAYS_TRUE.pattern}|(?<![a-z])(pp[mb]v?|conc|[ck]on[czs]entra[a-z]+|level|dose|gas|in)(?![a-z])|%"
)
# What a sensor or a sketch works out, and the settings of an alarm.
_NO_GAS = re.compile(
    r"(?i)(mq|tgs|mics|sgp|scd|bme|ccs|ens|mh)[-_ z]*\d|^(s|ch|a)\d+$|sensor|eco2|tvoc|estim|predict|calc|correct"
    r"|alarm|thresh|limit|range|error|(?<![a-z])(raw|est|pred|min|max)(?![a-z])"
)


@dataclass(frozen=True)
class Given:
    """What one source says: a level for the whole file, or a column of them."""

    gas: str  # Empty where it is the label.
    ppm: float | Floats
    rounding: float
    source: str


def read_level(text: str, unit: str, place: str) -> tuple[float, float]:
    """The ppm in `12,5` or `500 ppb`, and how much rounding to its last digit may have changed it."""
    match = _LEVEL.fullmatch(re.sub(r"^(?=[.,]\d)", "0", text.strip()))
    if not match:
        fault = "is negative" if re.match(r"\s*[-−][\d.]", text) else "is no number of ppm, ppb or %"
        raise EnoseError(f"{place}: the concentration {text!r} {fault}. Correct it, or remove it.")
    if re.match(r"[1-9]\d{0,2},\d{3}(?!\d)", match[0]):
        raise EnoseError(f"{place}: {text!r} could have a decimal or a thousands mark. Leave out the comma.")
    whole, decimals, exponent, own_unit = match.groups("")
    scale = float(f"1{exponent}") * _PPM_IN[own_unit.lower() or unit]
    ppm = float(f"{whole}.{decimals}") * scale
    return float(f"{ppm:.15g}") if scale != 1 else ppm, scale / 10 ** len(decimals[:15]) / 2


@lru_cache(maxsize=8192)
def gas_and_unit(name: str, unit: str = "") -> tuple[str, str] | None:
    """`CO (ppb)` gives ("CO", "ppb"), and `ppm` gives ("", "ppm"). None if it names no level."""
    match = _UNIT.search(name)
    unit = unit if unit in _PPM_IN else match[0].lower() if match else ""
    if not unit or role_of(name, unit, False) is not Role.CONCENTRATION:
        return None
    gas = _BESIDE_GAS.sub("", name).replace("()", "").strip(" _-./[]")
    return None if _NO_GAS.search(gas) else (gas, unit)


def stated_levels(
    source: Source, label: str | None, meta: Mapping[str, str], listed: Mapping[str, str]
) -> list[Given]:
    """The levels given once for a whole file. `listed` is what the manifest or the pattern says of it."""
    return [
        *_in_facts(listed, source.name, "the manifest's {}"),
        *_in_facts(meta, source.name, "the line {}"),
        *_in_name(source, label),
    ]


def states_level(name: str, text: str) -> tuple[str, str] | None:
    """The gas and unit of a line such as `ppm: 200`, `co_ppm: 200` or `concentration: 200 ppm`."""
    level = _LEVEL.fullmatch(text.removeprefix("-"))
    named = gas_and_unit(name, (level[4] or "").lower() if level else "")
    # `CO (ppm): 20 to 2000` describes a sensor.
    return named if named and (level or not named[0]) and not is_missing(text) else None


def _in_facts(facts: Mapping[str, str], place: str, source: str) -> Iterator[Given]:
    for name, text in facts.items():
        if named := states_level(name, text):
            gas, unit = named
            where = source.format(name)
            yield Given(gas, *read_level(text, unit, f"{place}, {where}"), where)


def _in_name(source: Source, label: str | None) -> Iterator[Given]:
    """The level in the name of a file, its folder or its sheet. Two in one name are a mixture or a range."""
    for name in (*source.folders, source.stem, source.sheet or ""):
        rest = name.removeprefix(label or "")  # So that the 2 of CO2 is no part of the number.
        texts = _IN_NAME.findall(rest if re.match(r"[\d.]", rest) else name)
        if not texts and rest != name and (match := _PER_CENT_AFTER_LABEL.match(rest)):
            texts = [match[1]]
        if len(texts) == 1 and not _RANGE_IN_NAME.search(name):
            yield Given("", *read_level(texts[0], "ppm", source.name), f"the name {name!r}")


def in_columns(sheet: Sheet, columns: Columns, labels: RowLabels, times_s: Floats | None) -> Iterator[Given]:
    """The columns that hold what the rig supplied, whose role this settles. `times_s` is None in a table."""
    for column in range(sheet.layout.width):
        name = sheet.names[column]
        named = gas_and_unit(name, sheet.units[column])
        if not named or column in (*columns.sensors, columns.time):
            continue
        gas, unit = named
        cells = sheet.numbers[column] if column in sheet.numbers else _codes(sheet.words[column])
        if _SAYS_TRUE.search(name):
            supplied = True
        elif times_s is None:
            supplied = set_for_examples(cells, gas, labels, [sheet.numbers[each] for each in columns.sensors])
        else:
            supplied = sheet.ours or set_in_time(cells, gas, labels, times_s)
        if not supplied:
            sheet.notes.append(
                f"{name} behaves as a sensor's output; if it is the level, name it true_{name}"
            )
        elif not np.isnan(levels := _read_column(sheet, column, unit)).all():
            columns.roles[column] = Role.LEVEL
            yield Given(gas, levels, 0.0, f"the column {name}")


def _codes(words: Texts) -> Floats:
    return np.asarray(pd.factorize(words)[0] + 1, float)


def _read_column(sheet: Sheet, column: int, unit: str) -> Floats:
    levels: Floats = sheet.numbers.get(column, np.full(len(sheet.rows), np.nan)) * _PPM_IN[unit]
    for row in np.flatnonzero(~(levels >= 0)).tolist():
        text = sheet.cells(sheet.rows[row])[column]
        if not is_missing(text):
            levels[row], _ = read_level(text, unit, f"{sheet.place(row)}, {sheet.title(column)}")
    return levels if unit == "ppm" else levels.round(9)


def settle(
    place: str, labels: RowLabels, sources: Sequence[Given]
) -> tuple[Floats | None, dict[str, Floats]]:
    """For each row, the level of its label; and that of each gas that has a source of its own."""
    in_air = labels.of(AIR)
    if len(set(labels.names) - {AIR}) > 1:  # Nothing says which rows a single level is for.
        sources = [each for each in sources if np.ndim(each.ppm)]
    sources = sorted(sources, key=lambda each: each.rounding)
    gases = {}
    for name in dict.fromkeys(fold(each.gas) for each in sources if each.gas):
        alike = [each for each in sources if fold(each.gas) == name]
        gases[alike[0].gas] = _merge(place, alike, in_air)
    of_label = [
        replace(each, ppm=np.where(labels.of(each.gas), each.ppm, np.nan)) if each.gas else each
        for each in sources
    ]
    own = _merge(place, of_label, in_air)
    return None if np.isnan(own).all() else np.where(in_air, 0.0, own), gases


def _merge(place: str, sources: Sequence[Given], in_air: Flags) -> Floats:
    """The first source that gives a row a level settles it, and the others must agree."""
    merged, origins = np.full(len(in_air), np.nan), np.zeros(len(in_air), int)
    for number, each in enumerate(sources):
        levels = each.ppm if isinstance(each.ppm, np.ndarray) else np.where(in_air, 0.0, each.ppm)
        differs = (np.abs(levels - merged) > each.rounding + 1e-9 * levels) & ~in_air
        if each.rounding:  # A column is 0 until the gas comes, where a name has one level for all.
            differs &= merged > 0
        if differs.any():
            row = differs.argmax()
            raise EnoseError(
                f"{place}: {sources[origins[row]].source} gives {merged[row]:g} ppm, but {each.source} gives "
                f"{levels[row]:g} ppm. Correct one, or remove it."
            )
        new = np.isnan(merged) & ~np.isnan(levels)
        exact = each.rounding and one_level(merged)
        merged[new], origins[new] = np.where(in_air[new], 0.0, exact) if exact else levels[new], number
    return merged


def with_levels(recording: Recording, stated: Sequence[Given], sheet: Sheet, columns: Columns) -> Recording:
    """The recording with the levels that its file gives."""
    by_row = any(map(gas_and_unit, sheet.names, sheet.units)) or any(each.gas for each in stated)
    if not (stated or by_row):
        return recording
    if recording.row_labels is None:
        labels = RowLabels([recording.label or ""] * (len(recording.values) if by_row else 1))
    else:
        labels = RowLabels(recording.row_labels)
    sources = [*stated, *in_columns(sheet, columns, labels, recording.row_times_s())]
    own, gases = settle(sheet.path, labels, sources)
    if own is not None and (recording.row_labels is not None or np.nanmin(own) < np.nanmax(own)):
        for gas in labels.names:
            lacks_column = gas not in (AIR, "") and key(gas) not in map(key, gases)
            if lacks_column and not np.isnan(own[labels.of(gas)]).all():
                gases[gas] = np.where(labels.of(gas), own, 0.0)
    return replace(recording, ppm=one_level(own) if recording.row_labels is None else None, row_ppm=gases)


def one_level(levels: Floats | None) -> float | None:
    """The level of the gas in these rows, if it is the same whenever there is any."""
    if levels is None or np.isnan(levels).all():
        return None
    highest = float(np.nanmax(levels))
    return highest if (levels[levels > 0] == highest).all() else None


def join_levels(parts: Sequence[Mapping[str, Floats]], rows: Sequence[int]) -> dict[str, Floats]:
    """Each gas's levels end to end, with NaN for a part that does not give them."""
    spellings = {fold(gas): gas for part in reversed(parts) for gas in part}
    folded = [{fold(gas): levels for gas, levels in part.items()} for part in parts]
    return {
        gas: np.concatenate(
            [part.get(name, np.full(n, np.nan)) for part, n in zip(folded, rows, strict=True)]
        )
        for name, gas in spellings.items()
    }
