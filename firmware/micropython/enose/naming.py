"""The head that says which gas: the likeliest class, whether the response is like it, and a Venn interval."""

from enose.answer import Answer
from enose.image import Image
from enose.scorer import Scorer
from enose.unknown import Unknown
from enose.venn import Venn


class Naming:
    def __init__(self, image: Image, window: int, first_category: int) -> None:
        self.scorer = Scorer(image, window)
        self.venn = Venn(image, window, self.scorer.stages, first_category)
        self.unknown = Unknown(image, window, self.scorer.stages, self.scorer.classes)
        self.recognised = False  # some stage has known these columns, whatever the unit has been taught

    def finish_stage(self, lenient: bool, waits: bool, answer: Answer) -> bool:
        """Fill in the answer. False if a later stage follows, and this one is not sure enough or `waits`.

        Where the clean air is only a guess, a response may be `lenient`ly twice as far from its class.
        """
        scorer = self.scorer
        stage = scorer.stage
        scorer.finish_stage(answer.scores)
        is_placed = self.venn.place(stage, answer)
        answer.known = self.unknown.is_near(stage, scorer.x, answer.best, lenient) and is_placed
        self.recognised = self.recognised or answer.known
        if (waits or not answer.known) and scorer.stage < scorer.stages:
            return False
        scorer.stop()
        self.venn.count(answer)
        return True

    def refuse(self, answer: Answer) -> None:
        """Make it `unknown`."""
        answer.known = False
        self.venn.count(answer)
