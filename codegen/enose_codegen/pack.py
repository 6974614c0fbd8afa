"""The table that the enose runtimes walk: a staged, snapped forest over int16 features.

All numbers are little-endian, and nothing is aligned:

    u8 x 4   the widths of a rule's feature, threshold, skip and delta
    i16      the threshold that a field of zero stands for
    u16      outputs
    then for each stage, for each output:  i32 bias, u16 rule count, the rules
"""

import struct
from collections.abc import Mapping, Sequence
from dataclasses import astuple, dataclass

from enose_codegen.errors import EnoseError
from enose_codegen.forest import Forest
from enose_codegen.merge import Sum, merge_stage
from enose_codegen.passes import for_int16, in_fixed_point
from enose_codegen.rules import RuleLayout, rule_runs, smallest_layout

_MAX_RULES = 0xFFFF
_HEADER, _OUTPUT = struct.Struct("<4BhH"), struct.Struct("<iH")


@dataclass(frozen=True)
class PackedForest:
    """The table, and the macros that fix its field widths when enose_trees.c is compiled."""

    header: bytes
    outputs: list[tuple[bytes, bytes]]  # each one's bias and count, and its rules
    c_defines: dict[str, int]

    @property
    def data(self) -> bytes:
        """The whole table."""
        return self.header + b"".join(opening + rules for opening, rules in self.outputs)


def pack_forest(forest: Forest, shift: int, slots: Mapping[int, int]) -> PackedForest:
    """Pack a forest that is snapped to 2^-shift. `slots` gives each feature's index in the device's row."""
    return pack_forests([(forest, shift, slots)])[0]


def pack_forests(forests: Sequence[tuple[Forest, int, Mapping[int, int]]]) -> list[PackedForest]:
    """Several with the same field widths, so that one compiled walker reads them all."""
    every = []
    for forest, shift, slots in forests:
        stages = in_fixed_point(for_int16(forest, slots), shift).stages
        every.append([total for stage in stages for total in merge_stage(stage)])
    layout = smallest_layout([total for sums in every for total in sums])
    return [_pack(sums, forest.outputs, layout) for sums, (forest, _, _) in zip(every, forests, strict=True)]


def _pack(sums: Sequence[Sum], outputs: int, layout: RuleLayout) -> PackedForest:
    packed = []
    for total in sums:
        rules = [rule for run in rule_runs(total, layout) for rule in run]
        if len(rules) > _MAX_RULES:
            raise EnoseError(
                f"one class needs {len(rules)} rules in one stage, and a device table holds {_MAX_RULES}. "
                "Train fewer or shallower trees."
            )
        packed.append((_OUTPUT.pack(total.constant, len(rules)), layout.encode(rules)))
    header = _HEADER.pack(*astuple(layout), outputs)
    return PackedForest(header, packed, {**layout.c_defines(), "ENOSE_TREES_OUTPUTS": outputs})


def table_bytes(outputs: int, rules: int, rule_bytes: int) -> int:
    """Of a table with so many `outputs` in all its stages, and so many `rules` in each."""
    return _HEADER.size + outputs * (_OUTPUT.size + rules * rule_bytes)
