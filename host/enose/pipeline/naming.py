"""The head that says which gas: the likeliest class, whether the response is like it, and a Venn interval."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from enose.base.arrays import Flags, Ints
from enose.pipeline import venn
from enose.pipeline.outcome import Outcome, Traced
from enose.pipeline.scorer import Scorer
from enose.pipeline.settings import Classifier
from enose.pipeline.unknown import distances, is_strange


class Naming:
    """Its Venn categories are numbered from `first_category`, after those of the model's other window."""

    def __init__(self, classifier: Classifier, booster_json: bytes, first_category: int = 0) -> None:
        self.classifier, self.first_category = classifier, first_category
        self.scorer = Scorer(classifier.stages, classifier.shift, booster_json)
        self._table = venn.categories(classifier)

    @property
    def taught_category(self) -> int:
        return self.first_category + len(self._table) - 2

    def placed(self, outcome: Outcome, category: int) -> Outcome:
        counts = self._table[category - self.first_category]
        vague = not outcome.known
        return replace(outcome, right=counts.right, total=counts.total, category=category, vague=vague)

    def refused(self, outcome: Outcome) -> Outcome:
        """The same answer, as `unknown`."""
        return self.placed(replace(outcome, known=False), self.first_category + len(self._table) - 1)

    def outcome(
        self, onset: int, stage: int, best: int, known: bool, scores: list[int], category: int
    ) -> Outcome:
        counts = self._table[category]
        return Outcome(
            at=onset + self.classifier.stages[stage].rows,
            onset=onset,
            best=best,
            known=known,
            scores=tuple(scores),
            right=counts.right,
            total=counts.total,
            category=self.first_category + category,
            vague=not known,
        )


class Names:
    """What the trained model says of each of many rows of columns."""

    def __init__(self, naming: Naming, columns: Ints, unconfirmed: Flags | bool) -> None:
        self._naming = naming
        self._inputs = naming.scorer.inputs(columns)
        self._scores = naming.scorer.scores(self._inputs)
        self._bests = np.array([venn.rank(each)[0] for each in self._scores])
        self._far = [
            distances(stage.unknown, columns, best, unconfirmed)
            for stage, best in zip(naming.classifier.stages, self._bests, strict=True)
        ]

    def of_row(self, k: int, onset: int, waits: bool) -> tuple[Traced, int]:
        """The answer and its stage, which is the last if it `waits`."""
        decisions = self._late if waits else self._prompt
        stage, best, known = decisions.stage.item(k), decisions.best.item(k), decisions.known.item(k)
        scores, category = self._scores[stage, k].tolist(), decisions.category.item(k)
        outcome = self._naming.outcome(onset, stage, best, known, scores, category)
        features = self._naming.scorer.seen_by(stage, self._inputs[k])
        return Traced(outcome, features, tuple(self._bests[:, k].tolist())), stage

    @property
    def known(self) -> Flags:
        return self._prompt.known

    def is_strange(self, k: int, stage: int) -> bool:
        return is_strange(self._naming.classifier.stages[stage].unknown, self._far[stage].item(k))

    def rows_to_name(self, k: int) -> int | None:
        """From the onset to the first stage that knows the gas."""
        return self._naming.classifier.stages[self._prompt.stage[k]].rows if self.known[k] else None

    @cached_property
    def _prompt(self) -> venn.Decisions:
        return venn.decide(self._naming.classifier, list(self._scores), self._far)

    @cached_property
    def _late(self) -> venn.Decisions:
        return venn.decide(self._naming.classifier, list(self._scores), self._far, early=False)
