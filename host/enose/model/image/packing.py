"""Pack a model and its binding as layout.py declares."""

import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, singledispatch
from types import SimpleNamespace as Values
from typing import NamedTuple

import numpy as np

from enose.model.image import layout
from enose.model.image.declaration import I8, I16, U8, Part, Run, Section
from enose.model.image.narrowing import Narrowed, narrow
from enose.model.image.sizes import RECORD_FRAME_BYTES, Buffers, c_defines, opening_bytes, working_bytes
from enose.pipeline import venn
from enose.pipeline.binding import Binding
from enose.pipeline.exposure import ExposureWindow
from enose.pipeline.logarithm import log2
from enose.pipeline.row import RowWindow
from enose.pipeline.settings import Classifier, LinearMap, Projection, Unknown
from enose.pipeline.sliding import SlidingWindow
from enose.pipeline.window import Window
from enose_codegen import Forest, PackedForest, read_forest
from enose_codegen.pack import pack_forests

Packed = dict[Section, list[Run]]


@dataclass(frozen=True)
class Image:
    """`opening` is the header and the directory. `defines` are what the C runtime is compiled with."""

    opening: bytes
    parts: tuple[Part, ...]
    hash: str
    defines: dict[str, int]
    ram_bytes: int

    @property
    def stored_bytes(self) -> int:
        """Of EEPROM or flash, for the two records in which C firmware keeps a unit."""
        return 2 * (RECORD_FRAME_BYTES + self.defines["ENOSE_UNIT_BYTES"])

    @property
    def data(self) -> bytes:
        return self.opening + b"".join(part.data for part in self.parts)

    @cached_property
    def narrowed(self) -> Narrowed:
        return narrow(self.parts)

    def titled(self) -> list[tuple[str, bytes]]:
        """All the bytes in order, each run with what it holds."""
        return [("header", self.opening), *((part.section.meaning, part.data) for part in self.parts)]


class Lane(NamedTuple):
    """A window, and the heads that read its columns."""

    window: Window
    classifier: Classifier
    booster_json: bytes
    amounts_json: bytes = b""


@dataclass(frozen=True)
class Slots:
    """The trees' input on a device: the columns that are read, and each stage's projections.

    The estimates of any amounts take the place of the last stage's, which its trees have read by then.
    """

    kept: list[int]
    of_feature: dict[int, int]
    forest: Forest
    of_amount_feature: dict[int, int]
    amount_forest: Forest | None


def pack_image(
    classes: Sequence[str],
    inputs: int,
    lanes: Sequence[Lane],
    binding: Binding,
    former_hash: int | None = None,
) -> Image:
    """`inputs` is the length of a row of codes."""
    slots = [assign_slots(lane.classifier, lane.booster_json, lane.amounts_json) for lane in lanes]
    forests = [
        (each.forest, lane.classifier.shift, each.of_feature) for lane, each in zip(lanes, slots, strict=True)
    ]
    forests += [(each.amount_forest, 0, each.of_amount_feature) for each in slots if each.amount_forest]
    trees = pack_forests(forests)
    amount_trees = iter(trees[len(lanes) :])
    names = b"".join(name.encode() + b"\0" for name in classes)
    parts = [Part(layout.CLASSES, 0, layout.CLASSES.pack(Values(count=len(classes)), names=names))]
    buffers = []
    for lane, own_slots, own_trees in zip(lanes, slots, trees, strict=False):
        own = _window_sections(lane.window) | _classifier_sections(lane.classifier, own_slots, own_trees)
        own |= _maps_and_space(lane, own_slots)
        if amounts := lane.classifier.amounts:
            spreads = [stage.spreads + stage.tolerances for stage in amounts.stages]
            own[layout.AMOUNTS] = layout.AMOUNTS.pack(
                amounts, quantities=list(amounts.quantities), spreads=spreads
            )
            own[layout.AMOUNT_TREES] = _table(next(amount_trees))
        parts += [Part(section, next(iter(own)).tag, runs) for section, runs in own.items()]
        buffers.append(_buffers(lane, own_slots))
    model_hash = zlib.crc32(b"".join(bytes([part.section.tag]) + part.data for part in parts))
    if lanes[0].window.reads == "recordings":
        former_hash = model_hash if former_hash is None else former_hash
        values = Values(binding=binding, former_hash=former_hash, channels=len(binding.inputs))
        parts.insert(0, Part(layout.BINDING, 0, layout.BINDING.pack(values, wires=binding)))
    if levels := binding.levels:
        parts.append(Part(layout.ALARM_LEVELS, 0, layout.ALARM_LEVELS.pack(levels, amounts=levels.amounts)))

    opening, present = pack_opening(parts, model_hash), {part.section for part in parts}
    defines = {
        "ENOSE_MODEL_VERSION": layout.VERSION,
        "ENOSE_MODEL_HASH": model_hash,
        **{f"ENOSE_WITH_{section.name.upper()}": int(section in present) for section in layout.SECTIONS},
        "ENOSE_INPUTS": inputs,
        "ENOSE_SOME_CHECK_THEMSELVES": int(binding.open_codes.min() < 0),
        "ENOSE_CLASSES": len(classes),
        "ENOSE_MOST_CLASSES": len(classes),
        "ENOSE_SUMMARISES": int(layout.SUMMARY in present),
        "ENOSE_SCORE_SHIFT": lanes[0].classifier.shift,
        **c_defines(buffers),
        **_heads_defines(lanes),
        **trees[0].c_defines,
        **_settings_defines(parts),
    }
    return Image(opening, tuple(parts), f"{model_hash:08x}", defines, working_bytes(buffers))


def _heads_defines(lanes: Sequence[Lane]) -> dict[str, int]:
    classifiers, window = [lane.classifier for lane in lanes], lanes[-1].window
    days = window.gate.days if isinstance(window, SlidingWindow) else None
    space = classifiers[0].space
    return {
        "ENOSE_PROBES": max(stage.unknown.probe_count for each in classifiers for stage in each.stages),
        "ENOSE_DAYS": days.outputs if days else 0,
        "ENOSE_DOUBT_LIMIT": space.doubt_limit if space else 0,
        "ENOSE_DECIMALS": next((each.amounts.decimals for each in classifiers if each.amounts), 0),
    }


def _settings_defines(parts: Sequence[Part]) -> dict[str, int]:
    """The records that the C runtime takes as constants, so that what a model does not use costs no code."""
    defines = {}
    for section, _, runs in parts:
        if section.record and section.record in layout.SETTINGS_RECORDS:
            for name, value in section.record.unpack(runs[0].data).items():
                defines[f"ENOSE_{section.name}_{name}".upper()] = value
    for name, knee in (("KNEE", "ENOSE_LOGARITHMS_KNEE"), ("READING_KNEE", "ENOSE_SLIDING_KNEE")):
        defines[f"ENOSE_LOG_OF_{name}"] = int(log2(np.array(max(defines.get(knee, 0), 1))))
    return defines


def _buffers(lane: Lane, slots: Slots) -> Buffers:
    space, amounts = lane.classifier.space, lane.classifier.amounts
    labels = [each.label for each in amounts.quantities] if amounts else []
    return Buffers(
        window=lane.window,
        sums=sum(stage.projection.sums for stage in lane.classifier.stages if stage.projection),
        slots=1 + max([*slots.of_feature.values(), *slots.of_amount_feature.values()]),
        kept=len(slots.kept),
        scores=slots.forest.outputs,
        categories=len(venn.categories(lane.classifier)),
        classes=lane.classifier.classes,
        dimensions=space.dimensions if space else 0,
        examples=space.capacity if space else 0,
        gases=max(map(labels.count, labels), default=0),
    )


def pack_opening(parts: Sequence[Part], model_hash: int) -> bytes:
    """The header and the directory of an image with these parts."""
    entries, at = [], opening_bytes(len(parts))
    for part in parts:
        entries.append(Values(at=at, tag=part.section.tag, window=part.window))
        at += len(part.data)
    header = layout.HEADER.pack(Values(size=at, hash=model_hash, sections=len(parts)))
    checked = header + layout.ENTRY.pack_each(entries)
    crc = zlib.crc32(checked + b"".join(part.data for part in parts))
    prefix = layout.PREFIX.pack(Values(magic=layout.MAGIC, version=layout.VERSION))
    return prefix + layout.CHECK.pack(Values(crc=crc)) + checked


def assign_slots(classifier: Classifier, booster_json: bytes, amounts_json: bytes = b"") -> Slots:
    stages, classes = classifier.stages, classifier.classes
    forest = read_forest(booster_json, [stage.rounds for stage in stages])
    columns = stages[-1].columns
    probed = {probe for stage in stages for probe in stage.unknown.probes}
    mapped = {column for each in _maps(classifier) for column in each.columns}
    amount_forest = read_forest(amounts_json) if classifier.amounts else None
    split_on = {*forest.features, *(amount_forest.features if amount_forest else ())}
    kept = sorted(probed | mapped | {feature for feature in split_on if feature < columns})
    projected = range(columns, columns + classes * len(stages))
    of_feature = {feature: slot for slot, feature in enumerate([*kept, *projected])}
    first_estimate, quantities = len(of_feature) - classes, amount_forest.outputs if amount_forest else 0
    estimates = {columns + k: first_estimate + k for k in range(quantities)}
    return Slots(
        kept, of_feature, forest, {column: of_feature[column] for column in kept} | estimates, amount_forest
    )


@singledispatch
def _window_sections(window: Window) -> Packed:
    """The window's own section comes first."""
    raise NotImplementedError(f"no section holds a {type(window).__name__}")


@_window_sections.register
def _exposure(window: ExposureWindow) -> Packed:
    packed = {layout.EXPOSURE: layout.EXPOSURE.pack(window, channels=window)}
    if window.features.kind == "summary":
        packed[layout.SUMMARY] = layout.SUMMARY.pack(tau_rows=window.features.tau_rows)
    return packed | _logarithms(window.features.knee)


@_window_sections.register
def _sliding(window: SlidingWindow) -> Packed:
    packed = {layout.SLIDING: layout.SLIDING.pack(window, levels=window)}
    if window.weather:
        packed[layout.WEATHER] = layout.WEATHER.pack(window.weather, effects=window.weather)
    return packed


@_window_sections.register
def _row(window: RowWindow) -> Packed:
    return {layout.ROW: layout.ROW.pack(window)} | _logarithms(window.knee)


def _logarithms(knee: int) -> Packed:
    return {layout.LOGARITHMS: layout.LOGARITHMS.pack(Values(knee=knee))} if knee else {}


def _maps(classifier: Classifier) -> list[LinearMap]:
    of_amounts = [stage.map for stage in classifier.amounts.stages] if classifier.amounts else []
    return [classifier.space.map, *of_amounts] if classifier.space else of_amounts


def _maps_and_space(lane: Lane, slots: Slots) -> Packed:
    packed, classifier = {}, lane.classifier
    maps = [(each, [slots.of_feature[column] for column in each.columns]) for each in _maps(classifier)]
    if isinstance(lane.window, SlidingWindow) and (days := lane.window.gate.days):
        maps.insert(0, (days, list(days.columns)))
    if maps:
        packed[layout.MAPS] = _joined(
            layout.MAPS.pack(each, slots=own, biases=each.biases, weights=each.weights) for each, own in maps
        )
    if space := classifier.space:
        packed[layout.SPACE] = layout.SPACE.pack(space, centres=space.centres)
    return packed


def _classifier_sections(classifier: Classifier, slots: Slots, trees: PackedForest) -> Packed:
    stages, table = list(classifier.stages), venn.categories(classifier)
    shape = Values(
        kept=len(slots.kept), count=len(stages), classes=classifier.classes, outputs=slots.forest.outputs
    )
    counts = [len(stage.categories) for stage in stages]
    packed = {
        layout.STAGES: layout.STAGES.pack(shape, stages=stages, kept=slots.kept),
        layout.PROJECTIONS: _joined(_projection(stage.projection) for stage in stages if stage.projection),
        layout.VENN: layout.VENN.pack(Values(categories=len(table)), categories=table, counts=counts),
        layout.UNKNOWN: _joined(_unknown(stage.unknown, slots) for stage in stages),
        layout.TREES: _table(trees),
    }
    return {section: runs for section, runs in packed.items() if runs}


def _joined(stages: Iterable[list[Run]]) -> list[Run]:
    return [run for runs in stages for run in runs]


def _table(trees: PackedForest) -> list[Run]:
    runs = [Run(layout.FOREST, trees.header)]
    for output, rules in trees.outputs:
        runs += [Run(layout.OUTPUT, output), Run(U8, rules)]
    return runs


def _projection(projection: Projection) -> list[Run]:
    weights = (I8 if projection.weight_bytes == 1 else I16).pack_each(projection.weights)
    return layout.PROJECTIONS.pack(
        projection, biases=projection.biases, shifts=projection.shifts, weights=weights
    )


def _unknown(unknown: Unknown, slots: Slots) -> list[Run]:
    return layout.UNKNOWN.pack(
        unknown,
        slots=[slots.of_feature[probe] for probe in unknown.probes],
        means=unknown.means,
        strengths=list(unknown.strengths),
        whitening=np.array(unknown.whitening)[np.tril_indices(unknown.probe_count)],
    )
