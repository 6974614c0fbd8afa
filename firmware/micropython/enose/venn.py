"""From scores to a class, its category by the gap to the runner-up, and that category's counts."""

from enose import layout
from enose.answer import Answer
from enose.image import Image
from enose.integer import LARGEST


class Venn:
    """Its categories are numbered from `first`. With a space, `taught_category` is that of names from examples."""

    def __init__(self, image: Image, window: int, stages: int, first: int) -> None:
        data, section = image.data, image.find(window, layout.VENN)
        count = layout.Venn(data, section).categories
        self.categories = [
            layout.Category(data, section + layout.venn_categories_at(), k) for k in range(count)
        ]
        counts_at = section + layout.venn_counts_at(count)
        self._firsts = [sum(data[counts_at : counts_at + stage]) for stage in range(stages + 1)]
        self._first, self._unknown_category = first, first + count - 1
        self.taught_category = self._unknown_category - 1

    def place(self, stage: int, answer: Answer) -> bool:
        """Set `best` and `category`. False if the gap reaches none of the stage's categories."""
        gap = _rank(answer)
        unreached = self._firsts[stage]
        while unreached < self._firsts[stage + 1] and gap >= self.categories[unreached].least_gap:
            unreached += 1
        answer.category = self._first + unreached - 1
        return unreached > self._firsts[stage]

    def count(self, answer: Answer) -> None:
        """Set `right` and `total`. An answer that is not `known` moves to the category of its kind first."""
        answer.vague = not answer.known
        if answer.vague:
            answer.category = self._unknown_category
        category = self.categories[answer.category - self._first]
        answer.right, answer.total = category.right, category.total


def _rank(answer: Answer) -> int:
    """Set `best`, and return its gap. One score stands for the second of two classes."""
    scores = answer.scores
    if len(scores) == 1:
        answer.best = 1 if scores[0] > 0 else 0
        return abs(scores[0])
    best, second = 0, -LARGEST
    for k in range(1, len(scores)):
        if scores[k] > scores[best]:
            best, second = k, scores[best]
        elif scores[k] > second:
            second = scores[k]
    answer.best = best
    return scores[best] - second
