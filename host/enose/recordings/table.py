"""Tables of ready-made features, one example a row."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from enose.base.arrays import Floats
from enose.base.errors import EnoseError
from enose.base.progress import Progress, silent
from enose.recordings.bosch import is_kit_file
from enose.recordings.channels import pick
from enose.recordings.clock import find_date
from enose.recordings.columns import find_columns
from enose.recordings.files import Data, Source, find_sources, read_pages
from enose.recordings.labels import (
    Catalogue,
    RowLabels,
    check_spelling,
    column_labels,
    find_group,
    label_from_path,
    tidy_label,
    tidy_labels,
)
from enose.recordings.layout import is_comment
from enose.recordings.levels import Given, in_columns, join_levels, settle, stated_levels
from enose.recordings.libsvm import is_libsvm, read_libsvm
from enose.recordings.options import DEFAULTS, ReadOptions
from enose.recordings.parsing import read_sheet
from enose.recordings.recording import AIR, says_simulated
from enose.recordings.rows import describe_lines, drop_bad_rows, refuse_missing_codes
from enose.recordings.sheet import Sheet
from enose.recordings.stand_ins import table_stand_ins


@dataclass(frozen=True, eq=False)
class Table:
    """Finite `values`, a row an example. `labels`, `groups` and `files` have an entry for each row."""

    columns: tuple[str, ...]
    named: bool
    values: Floats
    labels: tuple[str, ...] | None
    groups: tuple[str, ...] | None
    files: tuple[str, ...]
    simulated: bool = False
    notes: tuple[str, ...] = ()
    sparse: bool = False  # From libsvm rows, which leave out features that are zero.
    libsvm: bool = False
    spare: Mapping[str, Floats] = field(default_factory=dict)  # Left out, but a model may ask for them.
    ppm: Floats | None = None  # For each row, the level of its label: 0 for air, NaN where none is given.
    gas_ppm: Mapping[str, Floats] = field(default_factory=dict)  # For each gas, its level in each row.

    def originals(self) -> list[int]:
        """For each row, the first row with the same values. Rows that share one belong in one fold."""
        firsts: dict[bytes, int] = {}
        return [firsts.setdefault(row.tobytes(), index) for index, row in enumerate(self.values + 0.0)]


def read_table(data: Data, options: ReadOptions = DEFAULTS, progress: Progress = silent) -> Table:
    """The rows of a file or folder, or several of them, with the columns in the first file's order."""
    sources, _ = find_sources(data)
    catalogue = Catalogue(options)
    parts = [read_table_file(each, catalogue, options) for each in progress(sources, "Reading", len(sources))]
    table = join(parts)
    return leave_out(table, stand_ins(table, options))


def stand_ins(table: Table, options: ReadOptions) -> dict[int, str]:
    """The columns that give the label away by their behaviour, unless the user chose them."""
    chosen = options.channels or table.libsvm
    return {} if chosen else table_stand_ins(table.columns, table.values, table.labels, table.files)


def leave_out(table: Table, found: Mapping[int, str]) -> Table:
    if not found:
        return table
    named = ", ".join(f"{table.columns[column]} ({reason})" for column, reason in found.items())
    return replace(
        table,
        columns=tuple(name for column, name in enumerate(table.columns) if column not in found),
        values=np.delete(table.values, list(found), axis=1),
        notes=(f"columns left out: {named}; --channels names the columns to keep", *table.notes),
        spare={**table.spare, **{table.columns[column]: table.values[:, column] for column in found}},
    )


def join(parts: Sequence[Table]) -> Table:
    first = max(parts, key=lambda part: (part.named, len(part.columns)))
    parts = [match_columns(part, first.columns, first.named, first.files[0]) for part in parts]
    unlabelled = [part for part in parts if part.labels is None]
    if 0 < len(unlabelled) < len(parts):
        raise EnoseError(f"{unlabelled[0].files[0]}: has no label column, as other files do. Add one.")
    check_spelling((label, part.files[0]) for part in parts for label in dict.fromkeys(part.labels or ()))
    grouped = all(part.groups for part in parts)
    spare = [name for name in first.spare if all(name in part.spare for part in parts)]
    rows = [len(part.values) for part in parts]
    ppm = join_levels([{} if part.ppm is None else {"": part.ppm} for part in parts], rows).get("")
    labels = None if unlabelled else tuple(label for part in parts for label in part.labels or ())
    if ppm is not None and labels:
        ppm[np.array(labels, object) == AIR] = 0
    return replace(
        first,
        ppm=ppm,
        gas_ppm=join_levels([part.gas_ppm for part in parts], rows),
        values=np.concatenate([part.values for part in parts]),
        labels=labels,
        groups=tuple(group for part in parts for group in part.groups or ()) if grouped else None,
        files=tuple(file for part in parts for file in part.files),
        simulated=any(part.simulated for part in parts),
        notes=tuple(dict.fromkeys(note for part in parts for note in part.notes)),
        spare={name: np.concatenate([part.spare[name] for part in parts]) for name in spare},
    )


def match_columns(table: Table, names: Sequence[str], named: bool, owner: str = "the model") -> Table:
    """The table with exactly these columns: by name if both sides have names, else by position."""
    if table.sparse and len(table.columns) < len(names):
        values = np.pad(table.values, ((0, 0), (0, len(names) - len(table.columns))))
    else:
        have, values, by_name = table.columns, table.values, named and table.named
        if by_name and table.spare and not set(names) <= set(have):
            have, values = (*have, *table.spare), np.column_stack([values, *table.spare.values()])
        values = values[:, pick(table.files[0], have, names, by_name, owner)]
    return replace(table, columns=tuple(names), named=named, values=np.ascontiguousarray(values))


def read_table_file(source: Source, catalogue: Catalogue, options: ReadOptions) -> Table:
    if is_kit_file(source.path) or options.sensors or options.heater_profile:
        raise EnoseError(
            f"{source.path}: a kit's sensors and heater cycles are read as recordings. Drop --table."
        )
    parts = [
        _from_libsvm(page.source, page.lines, catalogue.facts(page.source), options)
        if is_libsvm(page.lines)
        else _from_sheet(page.source, read_sheet(page, options), catalogue.facts(page.source), options)
        for page in read_pages(source, options.encoding)
    ]
    return parts[0] if len(parts) == 1 else join(parts)


def _from_libsvm(source: Source, lines: list[str], given: dict[str, str], options: ReadOptions) -> Table:
    if options.channels or options.columns or options.label_column or options.missing:
        raise EnoseError(f"{source.path}: libsvm rows have no columns to choose or check. Drop that option.")
    labels, levels, values = read_libsvm(source.path, lines)
    table = Table(
        columns=tuple(f"f{number + 1}" for number in range(values.shape[1])),
        named=False,
        values=values,
        labels=tuple(tidy_labels(labels)),
        groups=None,
        files=(source.name,) * len(values),
        libsvm=True,
        sparse=not values[:, -1].all(),
    )
    table = _labelled(table, source, {}, given, options)
    return _with_levels(table, source, {}, given, [Given("", levels, 0.0, "a row")])


def _from_sheet(source: Source, sheet: Sheet, given: dict[str, str], options: ReadOptions) -> Table:
    # Among examples a line of words is more likely a damaged row than a marker.
    inside = [line for line in sheet.remarks if line < sheet.rows[-1] and not is_comment(sheet.lines[line])]
    width = sheet.layout.width
    damaged = [line for line in inside if sheet.cells(line)[:width] != sheet.names[:width]]
    sheet.ragged = sorted(sheet.ragged + damaged)
    sheet.remarks = sorted(set(sheet.remarks) - set(damaged))
    columns = find_columns(sheet, options, table=True)
    drop_bad_rows(sheet, columns.sensors, None, options)
    refuse_missing_codes(sheet, columns.sensors, options)
    groups = None if columns.group is None else tuple(sheet.text(columns.group))
    if groups and "" in groups:
        raise EnoseError(
            f"{sheet.place(groups.index(''))}: {options.group} is empty. Give every row a group."
        )
    unused = [column for column in sheet.numbers if column not in (*columns.sensors, columns.label)]
    spare = {sheet.names[column]: sheet.numbers[column] for column in unused}
    table = Table(
        columns=columns.names,
        named=columns.named,
        values=np.column_stack([sheet.numbers[column] for column in columns.sensors]),
        labels=None if columns.label is None else tuple(column_labels(sheet, columns.label, table=True)),
        groups=groups,
        files=(sheet.path,) * len(sheet.rows),
        simulated=says_simulated(sheet.meta | given),
        spare={name: values for name, values in spare.items() if name and np.isfinite(values).all()},
    )
    table = _labelled(table, source, sheet.meta, given, options)
    levels = list(in_columns(sheet, columns, _row_labels(table), None))
    table = replace(table, notes=(*columns.left_out(sheet), *describe_lines(sheet), *sheet.notes))
    return _with_levels(table, source, sheet.meta, given, levels)


def _labelled(
    table: Table, source: Source, meta: dict[str, str], given: dict[str, str], options: ReadOptions
) -> Table:
    """With the label and the group of the whole file, where its rows have none."""
    label = given.get("label")
    if not (label or table.labels or source.named):  # A lone file's name says nothing about its rows.
        label = meta.get("label") or label_from_path(source)
    group = None if table.groups else find_group(source, meta | given, find_date(source.stem), options.group)
    rows = len(table.values)
    labels = (tidy_label(label),) * rows if label else table.labels
    return replace(table, labels=labels, groups=(group,) * rows if group else table.groups)


def _with_levels(
    table: Table, source: Source, meta: dict[str, str], given: dict[str, str], by_row: list[Given]
) -> Table:
    labels = _row_labels(table)
    ppm, gas_ppm = settle(
        source.name, labels, [*by_row, *stated_levels(source, labels.names[0], meta, given)]
    )
    return replace(table, ppm=ppm, gas_ppm=gas_ppm)


def _row_labels(table: Table) -> RowLabels:
    return RowLabels(table.labels or [""] * len(table.values))
