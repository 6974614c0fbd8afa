"""What the learner is given, whether it came from recordings or from a table."""

from dataclasses import dataclass, replace

from enose.base.arrays import Floats, Ints
from enose.model.folder import AnyWindow
from enose.pipeline.settings import Row
from enose.pipeline.sliding import SlidingWindow
from enose.training.holdout.folds import Folds


@dataclass(frozen=True, eq=False)
class View:
    """One way to turn the examples into columns: `columns[variant, example, column]`.

    Variant 0 is as the device would cut it. The others have the onset a little early or late, and may be changed so
    that the classifier does not lean on strength or on one sensor's gain; `unchanged` is them all without that.
    `stage_rows`, `stage_columns` and `probes` have an entry for each stage.
    """

    window: AnyWindow
    columns: Ints
    stage_rows: Row
    stage_columns: Row
    probes: tuple[Row, ...]
    by_shape: bool  # the columns share a strength, which the check for unknown divides out
    strength_margin: float | None = None  # if they grow from zero with the amount of gas: see STRENGTH_MARGIN
    leeway: Ints | None = None  # a deviation of each column that no example shows, yet is no stranger's
    rise: Row = ()  # probes of the first stage that the last one's check for unknown reads too
    unchanged: Ints | None = None
    knee: int = 0  # of the logarithms that the columns are; 0 if they are none
    settled: Ints | None = None  # the columns once the sensors have caught up, if no variant has those
    paces: Ints | None = None  # of the levels of each example, where it is a reading
    excesses: Floats | None = None  # the same, for how far they are from clean air

    @property
    def faithful(self) -> Ints:
        return self.columns if self.unchanged is None else self.unchanged

    def __str__(self) -> str:
        stages = f", in {len(self.stage_rows)} stage(s)" if self.stage_rows[-1] else ""
        return f"{self.window}{stages}"

    def in_stages(self, count: int) -> "View":
        """With the last, and as many of the first as make that number."""
        kept = [*range(min(count, len(self.probes)) - 1), -1]
        return replace(
            self,
            stage_rows=tuple(self.stage_rows[k] for k in kept),
            stage_columns=tuple(self.stage_columns[k] for k in kept),
            probes=tuple(self.probes[k] for k in kept),
        )


@dataclass(frozen=True, eq=False)
class Problem:
    """`folds` both choose the model and calibrate it; `reshuffles` settle close calls. The limits are the device's."""

    labels: Ints
    classes: tuple[str, ...]
    folds: Folds
    flash_bytes: float
    ram_bytes: float
    seed: int
    refused_share: float | None = None
    reshuffles: tuple[Folds, ...] = ()
    most_wrong: float = 1.0  # of named examples; above that, the least sure become unknown
    ppm: Floats | None = (
        None  # `ppm[example, class]`: how much of each class's gas there was; NaN if that is not known
    )


def is_compressed(window: AnyWindow) -> bool:
    """Whether its columns are readings' responses, which more gas moves alike, as it does logarithms."""
    return isinstance(window, SlidingWindow) and window.knee > 0
