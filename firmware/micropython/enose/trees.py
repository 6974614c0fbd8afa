"""The model's trees, in fixed point, walked where they lie in the packed table.

A rule is a little-endian record of bit fields: inverted, feature, threshold, skip, delta.
If x[feature] < threshold (or, inverted, if not), delta is added; otherwise `skip` rules are passed over.
"""

from array import array
from struct import calcsize, unpack_from

from enose.integer import zeros
from enose.native import loops

_HEADER, _OUTPUT_HEADER = "<4shH", "<iH"


class Trees:
    """A forest in stages. After it is made, it allocates nothing."""

    def __init__(self, table: memoryview, stages: int) -> None:
        self._table, self._fields = table, zeros(4)
        self._widths, self._threshold_base, self._outputs = unpack_from(_HEADER, table)
        self._biases, self._starts, self._ends = (array("i") for _ in range(3))
        rule_bytes, at = (sum(self._widths) + 8) // 8, calcsize(_HEADER)
        for _ in range(stages * self._outputs):
            bias, rules = unpack_from(_OUTPUT_HEADER, table, at)
            start = at + calcsize(_OUTPUT_HEADER)
            at = start + rules * rule_bytes
            self._biases.append(bias)
            self._starts.append(start)
            self._ends.append(at)

    def add(self, stage: int, x: array, scores: array) -> None:
        """Add one stage's bias and trees to `scores`, which the caller zeroes before stage 0."""
        table, widths, base = self._table, self._widths, self._threshold_base
        for k in range(self._outputs):
            at = stage * self._outputs + k
            total = loops.sum_rules(table, self._starts[at], self._ends[at], x, widths, base, self._fields)
            scores[k] += self._biases[at] + total
