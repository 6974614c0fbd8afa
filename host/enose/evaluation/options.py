"""What a user can say about an evaluation."""

from dataclasses import dataclass, field

from enose.base.errors import EnoseError
from enose.training import TrainOptions

PCA_COMPONENTS = 10
PAPERS = ("both", "boosting", "venn")
TAXONOMIES = ("auto", "full", "inductive")


@dataclass(frozen=True)
class EvaluateOptions:
    """Each field is the option of `enose evaluate` with that name; `training` holds those that `train` has too.

    By default a larger data set gets fewer `splits` and `runs`, since each of them then says more.
    """

    paper: str = "both"
    splits: int | None = None
    runs: int | None = None
    folds: int = 10
    taxonomy: str = "auto"
    jobs: int | None = None
    training: TrainOptions = field(default_factory=TrainOptions)

    def __post_init__(self) -> None:
        for name, choices in (("paper", PAPERS), ("taxonomy", TAXONOMIES)):
            if getattr(self, name) not in choices:
                raise EnoseError(f"--{name} {getattr(self, name)}: choose from {', '.join(choices)}.")
        for name, least, most in (
            ("splits", 1, 1000),
            ("runs", 1, 100),
            ("folds", 2, 1000),
            ("jobs", 1, 1000),
        ):
            if (value := getattr(self, name)) is not None and not least <= value <= most:
                raise EnoseError(f"--{name} {value}: give a whole number from {least} to {most}.")

    def splits_for(self, examples: int) -> int:
        return self.splits or min(max(4000 // examples, 3), 20)

    def runs_for(self, examples: int) -> int:
        return self.runs or min(max(1000 // examples, 1), 3)
