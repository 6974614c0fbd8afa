"""What a model takes of a device's RAM and flash, known before it is packed."""

from collections.abc import Sequence
from dataclasses import dataclass

from enose.model.image import layout
from enose.pipeline.exposure import ExposureWindow
from enose.pipeline.sliding import SlidingWindow
from enose.pipeline.window import Window
from enose_codegen.pack import table_bytes

_POINTER, _WORD, _HALF = 4, 4, 2
# What enose_store.h puts around a unit.
RECORD_FRAME_BYTES = 13


@dataclass(frozen=True)
class Buffers:
    """The lengths of the C runtime's arrays for one window and its heads."""

    window: Window
    sums: int
    slots: int
    scores: int
    categories: int
    classes: int = 0
    dimensions: int = 0  # of a taught example's point
    examples: int = 0
    kept: int = 0  # of the slots, those of columns
    gases: int = 0  # the most amounts that one class has

    @property
    def slides(self) -> bool:
        return isinstance(self.window, SlidingWindow)

    @property
    def sums_length(self) -> int:
        """A reading's sums also hold each row, and how far the air is from that of another day."""
        days = self.window.gate.days if isinstance(self.window, SlidingWindow) else None
        frame = _in_words(_HALF * self.window.channels) // _WORD if self.slides else 1
        return max(self.sums, frame, days.outputs if days else 1)

    def own_bytes(self) -> int:
        """Of the window, its heads and their buffers, on a 32-bit chip."""
        scorer = _in_words(3 * _POINTER + 2 * _HALF + 4)
        heads = scorer + _WORD * self.sums_length + _in_words(_HALF * self.slots)
        channels = self.window.channels
        if isinstance(self.window, ExposureWindow):
            summary = self.window.features.kind == "summary"
            baseline = 2 * _WORD + 2 * _HALF
            features = _in_words(4 * _WORD + 7 * _HALF) if summary else _WORD
            progress = _in_words(2 * _WORD + 2 * _HALF + 3)
            return heads + progress + channels * (baseline + features)
        if isinstance(self.window, SlidingWindow):
            trends = _WORD * (2 + self.window.trend) * channels
            sliding = _in_words(_HALF + 2) + trends
            clean_air = _WORD * channels + 2 * _WORD + _in_words(_HALF + 4)
            alarm_and_answers = _in_words(8 + 2 * _HALF)
            weather = 7 * _WORD + _in_words(4 * _HALF + 6) if self.window.weather else 0
            return heads + sliding + clean_air + alarm_and_answers + weather
        return heads


def c_defines(buffers: Sequence[Buffers]) -> dict[str, int]:
    defines = {
        "ENOSE_CHANNELS": buffers[0].window.channels,
        "ENOSE_SCORES": max(each.scores for each in buffers),
        "ENOSE_CATEGORIES": sum(each.categories for each in buffers),
        "ENOSE_WINDOWS": len(buffers),
        "ENOSE_EXAMPLES": buffers[0].examples,
        "ENOSE_MOST_EXAMPLES": buffers[0].examples,
        "ENOSE_DIMENSIONS": max(each.dimensions for each in buffers),
        "ENOSE_GASES": max(each.gases for each in buffers),
        "ENOSE_UNIT_BYTES": _unit_bytes(buffers),
    }
    for each in buffers:
        prefix = "ENOSE_READING" if each.slides else "ENOSE"
        defines |= {f"{prefix}_SUMS": each.sums_length, f"{prefix}_SLOTS": each.slots}
    if buffers[-1].slides:
        defines["ENOSE_READING_KEPT"] = buffers[-1].kept
        defines["ENOSE_READING_FIRST_CATEGORY"] = sum(each.categories for each in buffers[:-1])
    return defines


def _example_bytes(buffers: Sequence[Buffers]) -> int:
    return 2 + len(buffers) * max(each.dimensions for each in buffers)


def _unit_bytes(buffers: Sequence[Buffers]) -> int:
    """sizeof(enose_unit_t), on any chip."""
    first = buffers[0]
    counts_of_a_category = 2 if first.examples else 2 * _HALF
    counts = counts_of_a_category * sum(each.categories for each in buffers)
    air = _HALF * first.window.channels + 2 if buffers[-1].slides else 0
    if not first.examples:
        return counts + air
    corrections_of_a_class = _HALF * len(buffers) if any(each.gases for each in buffers) else 0
    staleness, undo = 2, counts_of_a_category + corrections_of_a_class + 2
    examples = _HALF + _in_halves(first.examples * _example_bytes(buffers))
    return staleness + undo + counts + corrections_of_a_class * first.classes + examples + air


def _teaching_bytes(buffers: Sequence[Buffers]) -> int:
    """sizeof(enose_teaching_t)."""
    measures = any(each.gases for each in buffers)
    amounts = _HALF * (1 + buffers[-1].slides * buffers[-1].kept) if measures else 0
    flags, sight = 4, _in_halves(_example_bytes(buffers))
    return _WORD + _in_words(flags + sight + amounts)


def working_bytes(buffers: Sequence[Buffers]) -> int:
    """sizeof(enose_pipeline_t) on a 32-bit chip, a term for each member. An AVR needs less."""
    sizes, channels, slides = c_defines(buffers), buffers[0].window.channels, buffers[-1].slides
    teaches = sizes["ENOSE_EXAMPLES"] > 0
    state_and_alarm, row = _in_words(9 + 3 + 3 * teaches), _WORD
    gases = sizes["ENOSE_GASES"]
    answer = _in_words(2 * _HALF + 8 + gases) + _WORD + 3 * _WORD * gases + _WORD * sizes["ENOSE_SCORES"]
    reading = _in_words(_WORD + 3) + answer if slides else 0
    windows = sum(each.own_bytes() for each in buffers)
    teaching = _teaching_bytes(buffers) if teaches else 0
    unit = _in_words(sizes["ENOSE_UNIT_BYTES"])
    total = state_and_alarm + row + answer + reading + windows + teaching + unit
    if not channels:
        return total
    health = _in_words(2 * _HALF * channels + 2 * _HALF)
    latch = 0 if slides else _in_words(_WORD + _HALF * channels)
    return total + health + latch


@dataclass(frozen=True)
class Outline:
    """A model that is yet to be trained. `sums` and `probes` are of one stage; `rules` of one output in it.

    The last stage has `rise` more probes.
    """

    classes: Sequence[str]
    window: Window
    stage_columns: Sequence[int]
    sums: int
    weight_bytes: int
    probes: int
    rise: int
    categories: int
    rules: int
    rule_bytes: int

    def flash_bytes(self) -> int:
        stages = len(self.stage_columns)
        sizes = [
            layout.CLASSES.size(name_bytes=sum(len(name.encode()) + 1 for name in self.classes)),
            *self._window_sizes(),
            layout.STAGES.size(stages=stages, kept=stages * self.probes),
            layout.VENN.size(categories=self.categories, stages=stages),
            (stages - 1) * self._unknown_bytes(self.probes) + self._unknown_bytes(self.probes + self.rise),
            table_bytes(stages * self._outputs, self.rules, self.rule_bytes),
        ]
        if self.sums:
            shape = {"sums": self.sums, "weight_bytes": self.weight_bytes}
            sizes.append(sum(layout.PROJECTIONS.size(columns=each, **shape) for each in self.stage_columns))
        return opening_bytes(len(sizes)) + sum(sizes)

    def ram_bytes(self) -> int:
        return working_bytes([self._buffers])

    def own_ram_bytes(self) -> int:
        """What it adds to a model that has another window."""
        return self._buffers.own_bytes()

    @property
    def _buffers(self) -> Buffers:
        stages = len(self.stage_columns)
        slots = stages * (len(self.classes) + self.probes)
        return Buffers(self.window, stages * self.sums, slots, self._outputs, self.categories)

    @property
    def _outputs(self) -> int:
        return len(self.classes) if len(self.classes) > 2 else 1

    def _unknown_bytes(self, probes: int) -> int:
        classes, triangle = len(self.classes), probes * (probes + 1) // 2
        return layout.UNKNOWN.size(probes=probes, classes=classes, strengths=classes, triangle=triangle)

    def _window_sizes(self) -> list[int]:
        window = self.window
        if not window.channels:
            return [layout.ROW.size()]
        own = layout.EXPOSURE if isinstance(window, ExposureWindow) else layout.SLIDING
        sizes = [each.size(channels=window.channels) for each in (layout.BINDING, own)]
        if isinstance(window, SlidingWindow) and (days := window.gate.days):
            sizes.append(layout.MAPS.size(inputs=days.inputs, outputs=days.outputs))
        if isinstance(window, SlidingWindow) and window.weather:
            sizes.append(layout.WEATHER.size(channels=window.channels))
        if isinstance(window, ExposureWindow) and window.features.kind == "summary":
            sizes.append(layout.SUMMARY.size(taus=len(window.features.tau_rows)))
        return sizes


def opening_bytes(sections: int) -> int:
    return layout.PREFIX.size + layout.CHECK.size + layout.HEADER.size + sections * layout.ENTRY.size


def _in_halves(size: int) -> int:
    return -(-size // _HALF) * _HALF


def _in_words(size: int) -> int:
    return -(-size // _WORD) * _WORD
