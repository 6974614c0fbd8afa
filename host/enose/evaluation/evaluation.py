"""Run the papers' experiments on one data set."""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any, Literal

from enose.base.progress import Progress, one_step, silent
from enose.evaluation.examples import examples_of
from enose.evaluation.options import EvaluateOptions
from enose.model import Model
from enose.model.measured import Control, Validation
from enose.pipeline.window import DataKind
from enose.recordings import Recording, Table
from enose.recordings.data import read_data
from enose.recordings.files import Data

if TYPE_CHECKING:
    from enose.evaluation.boosting_paper import BoostingComparison
    from enose.evaluation.venn_paper import Row, VennComparison

FORMAT = 1


@dataclass(frozen=True, eq=False)
class Evaluation:
    """`model` is trained on all of `data`, and is never scored. `warnings` say why not to trust the figures."""

    data: Table | Sequence[Recording]
    options: EvaluateOptions
    model: Model
    grouped_by: str | None
    control: Control | None
    boosting: "BoostingComparison | None"
    venn: "VennComparison | None"
    notes: tuple[str, ...]
    warnings: tuple[str, ...]

    @property
    def validation(self) -> Validation:
        """The deployed model's held-out answers."""
        result = self.venn or self.boosting
        assert result is not None
        scheme = f"{self.venn.runs} run(s) of {self.venn.folds} folds" if self.venn else "the 70/30 splits"
        scheme += f", by {self.grouped_by}" if self.grouped_by else ", shuffled"
        return Validation(scheme=scheme, answers=tuple(result.deployed), control=self.control)

    def to_json(self) -> dict[str, Any]:
        """What `enose evaluate --json` prints."""
        model, boosting, venn = self.model, self.boosting, self.venn
        return {
            "format": FORMAT,
            "kind": model.window.reads,
            "simulated": model.training.simulated,
            "seed": self.options.training.seed,
            "classes": dict(zip(model.classes, model.training.counts, strict=True)),
            "grouped_by": self.grouped_by,
            "control": self.control and self.control.model_dump(),
            "model_bytes": len(model.image.data),
            "ram_bytes": model.image.ram_bytes,
            "boosting": boosting
            and {
                "splits": boosting.splits,
                "held_out": boosting.held_out,
                "rows": list(map(asdict, boosting.rows)),
            },
            "venn": venn
            and {
                "runs": venn.runs,
                "folds": venn.folds,
                "offline": list(map(_row_json, venn.offline)),
                "online_first": venn.first,
                "online": list(map(_row_json, venn.online)),
            },
            "notes": [*self.notes, *(boosting.notes if boosting else ()), *(venn.notes if venn else ())],
            "warnings": list(self.warnings),
        }


def evaluate(data: Data, options: EvaluateOptions | None = None, progress: Progress = silent) -> Evaluation:
    """Read a file or folder of recordings or table rows, and compare the methods on it."""
    options = options or EvaluateOptions()
    training = options.training
    # A board has sensors, so with one the data can only be recordings.
    kind: DataKind | Literal["either"] = training.data_kind if training.table or training.board else "either"
    return evaluate_data(read_data(data, kind, training.reading, progress), options, progress)


def evaluate_data(
    data: Table | Sequence[Recording], options: EvaluateOptions | None = None, progress: Progress = silent
) -> Evaluation:
    # These load scikit-learn, which a training report would otherwise wait for too.
    from enose.evaluation.boosting_paper import compare_boosting
    from enose.evaluation.venn_paper import compare_venn, taxonomies

    options = options or EvaluateOptions()
    with one_step(progress, "Training"):
        examples = examples_of(data, options.training)
    if options.paper != "boosting":
        taxonomies(examples, options)  # a refusal should come before the long work
    boosting = None if options.paper == "venn" else compare_boosting(examples, options, progress)
    venn = None if options.paper == "boosting" else compare_venn(examples, options, progress)
    warnings, control = [*(boosting.warnings if boosting else ())], examples.control
    if control and control.leaks:
        warnings.append(
            f"BASELINE LEAK: the clean air before each onset predicts the label {control.accuracy:.1%} of the time, "
            f"against {control.chance:.1%} by chance. This data cannot tell the gas from the time that it was "
            "recorded, so every split flatters, the papers' shuffled ones most. Record the gases interleaved."
        )
    return Evaluation(
        data,
        options,
        examples.model,
        examples.grouped_by,
        control,
        boosting,
        venn,
        examples.notes,
        tuple(warnings),
    )


def _row_json(row: "Row") -> dict[str, Any]:
    def finite(value: Any) -> Any:
        if isinstance(value, tuple):
            return list(map(finite, value))
        return value if math.isfinite(value) else None

    measures = {name: finite(value) for name, value in asdict(row.measures).items()}
    return {"method": row.method, "taxonomy": row.taxonomy, **measures}
