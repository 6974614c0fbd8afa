"""The heads of a window. Each reads the same columns and adds its own part to the answer."""

from array import array

from enose import layout
from enose.answer import Answer
from enose.image import Image
from enose.integer import zeros
from enose.naming import Naming
from enose.native import loops
from enose.unit import Lessons


class Sight:
    """What a lesson needs of a whole window, once `seen`: its point in the space, and each amount's exponent."""

    def __init__(self, dimensions: int, quantities: int) -> None:
        self.point, self.exponents = array("b", [0] * dimensions), zeros(quantities)
        self.seen = False


class Heads:
    """`window` is the tag of the window whose columns they read, and `maps_at` is where their linear maps start.

    Their Venn categories are numbered from `first_category`, after those of the model's other window. `space` and
    `measuring` are None for a model that keeps no examples, or gives no amounts.
    """

    def __init__(self, image: Image, window: int, maps_at: int | None, first_category: int = 0) -> None:
        self.naming = Naming(image, window, first_category)  # it also decides at which stage the answer comes
        self._number = 1 if first_category else 0  # of the window
        knee_at = image.find(window, layout.LOGARITHMS)
        self._knee = layout.Logarithms(image.data, knee_at).knee if knee_at else 0
        self.space = self.measuring = self.sight = None
        if image.find(window, layout.SPACE):
            from enose.examples import Space

            self.space = Space(image, window, self._number, self.naming.scorer.classes, maps_at)
            maps_at = self.space.map.end
        if image.find(window, layout.AMOUNTS):
            from enose.amounts import Measuring

            self.measuring = Measuring(image, window, self.naming.scorer, maps_at)
        if self.space:
            self.sight = Sight(self.space.dimensions, self.measuring.estimates if self.measuring else 0)
        self.rows = self.naming.scorer.rows[-1]
        self._answering_stage = 0

    def new_answer(self) -> Answer:
        return Answer(self.naming.scorer.outputs, self.measuring.most_gases if self.measuring else 0)

    def start(self) -> None:
        self.naming.recognised = False
        self.naming.scorer.start()
        if self.space:
            self.space.start()
        if self.measuring:
            self.measuring.start()

    def take(self, columns: array) -> None:
        """The next few, of the kind that the loops take. They may be overwritten."""
        if self._knee:
            loops.take_logarithms(columns, len(columns), self._knee)
        self.naming.scorer.take(columns)

    def stage(self) -> int:
        return self.naming.scorer.stage

    def stage_rows(self) -> int:
        """The rows after the onset at which the present stage ends."""
        return self.naming.scorer.rows[self.naming.scorer.stage]

    def finish_stage(self, lenient: bool, answer: Answer, lessons: Lessons | None) -> bool:
        """Name the gas. False if they are not sure yet, and a later stage follows: leave `answer` alone until then.

        Once a name has been overruled, only a whole window is trusted.
        """
        self._answering_stage = self.stage()
        waits = bool(lessons) and lessons.any_overrules()
        if not self.naming.finish_stage(lenient, waits, answer):
            return False
        has_moved = lessons and (lessons.count or self.space.adapted)
        if has_moved and self._answering_stage == self.naming.scorer.stages - 1:
            self._name_as_taught(answer, lessons)
        return True

    def measure(self, answer: Answer, pace: int, lessons: Lessons | None) -> None:
        """Give the answer its amounts, once its name and `stale` are settled."""
        answer.gases = 0
        if self.measuring and answer.known:
            correction = lessons.corrections[self._number][answer.best] if lessons else 0
            taught = bool(self.space) and answer.category == self.naming.venn.taught_category
            self.measuring.give(answer, self._answering_stage, pace, correction, taught)

    def see(self) -> None:
        """Fill in `sight`, once they have had all the window's columns."""
        sight, scorer = self.sight, self.naming.scorer
        place = self.space.place(scorer.x)
        for k in range(len(sight.point)):
            sight.point[k] = place[k]
        if self.measuring:
            loops.copy(sight.exponents, len(sight.exponents), self.measuring.exponents(scorer.stages - 1))
        sight.seen = True

    def _name_as_taught(self, answer: Answer, lessons: Lessons) -> None:
        """The trained answer stands if it is the nearest class's, or if that class has not been taught.

        A few examples cannot show how widely a class now varies, so it is given room, and strangers get in. A name
        that needs that room is vague.
        """
        space, venn = self.space, self.naming.venn
        place = space.place(self.naming.scorer.x)
        label = space.nearest(lessons.examples, lessons.count, place)
        overrules = space.taught and not (answer.known and answer.best == label)
        if overrules:
            answer.best, answer.known, answer.category = label, space.can_name(place), venn.taught_category
            venn.count(answer)
        if (overrules or space.adapted) and not space.close:
            answer.vague = True
