"""From labelled columns to a model that fits the device."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from enose.base.errors import EnoseError
from enose.board import Board
from enose.model import Model
from enose.model.labels import FEWEST_EXAMPLES, MOST_CLASSES, check_label
from enose.model.levels import levelled_classes
from enose.model.measured import Trial
from enose.pipeline.settings import Classifier, Stage
from enose.pipeline.venn import rank
from enose.training import tuning
from enose.training.booster import assemble
from enose.training.boosting import grow
from enose.training.calibration import calibrate
from enose.training.equipping import NO_AMOUNTS, Subject, equip
from enose.training.options import TrainOptions
from enose.training.problem import Problem, View
from enose.training.projecting import fit_projections
from enose.training.rise import telling_rise
from enose.training.search import Choice, search
from enose.training.shapes import fit_unknown
from enose.training.sharing import Beside, plans
from enose_codegen import snap_booster


class TooLargeError(EnoseError):
    """No model of the data fits the device."""


@dataclass(frozen=True, eq=False)
class Learnt:
    choice: Choice
    classifier: Classifier
    booster_json: bytes
    trials: tuple[Trial, ...]


def check_classes(
    labels: Sequence[str], what: str, fewest: int = FEWEST_EXAMPLES, expected: Sequence[str] = ()
) -> tuple[str, ...]:
    """The classes in order, or the reason that they cannot be trained on."""
    counts = Counter(dict.fromkeys(expected, 0))
    counts.update(labels)
    for name in counts:
        check_label(name)
    if len(counts) < 2:
        raise EnoseError(f"the {what} hold only one class ({', '.join(counts)}). Training needs two or more.")
    if len(counts) > MOST_CLASSES:
        raise EnoseError(
            f"the {what} hold {len(counts)} classes, over the limit of {MOST_CLASSES}. Check the labels."
        )
    if scarce := [f"{name} has {count}" for name, count in counts.items() if count < fewest]:
        raise EnoseError(
            f"too few {what}: {', '.join(scarce[:8])}, and each class needs at least {fewest}. Add more."
        )
    return tuple(sorted(counts))


def limits(options: TrainOptions, board: Board | None, readings: bool = False) -> tuple[float, float]:
    """Bytes of flash and of RAM."""
    flash_bytes = math.inf if options.flash_bytes is None else options.flash_bytes
    return (
        (min(flash_bytes, board.flash_for(readings)), board.model_ram_bytes)
        if board
        else (flash_bytes, math.inf)
    )


def learn(
    problem: Problem,
    families: Sequence[Sequence[View]],
    options: TrainOptions,
    board: Board | None,
    finish: Callable[[Learnt], Model],
    beside: Beside | None = None,
) -> Model:
    """The whole model. `finish` puts the classifier that is `beside` this one into it."""
    plain = options.recipe != "auto"

    def unlevelled(learnt: Learnt) -> Model:
        """Alarm levels need amounts, which come last."""
        return replace(finish(learnt), board=board and board.model_copy(update={"alarm_ppm": ()}))

    def equipped(shared: Problem, views: Sequence[Sequence[View]]) -> Model:
        model, view = _classifier(shared, views, plain, unlevelled, beside)
        subjects = [Subject(problem, view), *([beside.subject] if beside else [])]
        return equip(model, subjects, limits(options, None)[0])

    if board is not None:
        levelled_classes(board, problem.classes)
    model = None
    for plan in plans(problem, families, board, beside, plain) if board else ():
        with suppress(TooLargeError):
            model = equipped(plan.room, plan.families)
            # A plan works from estimates. If its amounts turn out not to fit, the next one leaves them more room.
            if not (plan.has_amounts and NO_AMOUNTS in model.training.notes and options.flash_bytes is None):
                break
    model = replace(model or equipped(problem, families), board=board)
    model.check_levels()
    return model


def _classifier(
    problem: Problem,
    families: Sequence[Sequence[View]],
    plain: bool,
    finish: Callable[[Learnt], Model],
    beside: Beside | None,
) -> tuple[Model, View]:
    """The search works from estimated sizes, so it runs again with less room if the packed model is too large."""
    aim = beside.leaves(problem) if beside else problem
    for attempt in range(1, tuning.FITTING_ATTEMPTS + 1):
        learnt = learn_once(aim, families, plain)
        model = finish(learnt)
        if problem.flash_bytes == problem.ram_bytes == math.inf:
            return model, learnt.choice.view
        flash_bytes, ram_bytes = len(model.image.data), model.image.ram_bytes
        if flash_bytes <= problem.flash_bytes and ram_bytes <= problem.ram_bytes:
            return model, learnt.choice.view
        excess_flash = max(flash_bytes - problem.flash_bytes + tuning.SPARE_FLASH_BYTES, 0)
        excess_ram = max(ram_bytes - problem.ram_bytes + tuning.SPARE_RAM_BYTES, 0)
        # Sizes come in steps, so each attempt cuts harder than the last.
        aim = replace(
            aim,
            flash_bytes=aim.flash_bytes - excess_flash * attempt**2,
            ram_bytes=aim.ram_bytes - excess_ram * attempt**2,
        )
        if min(aim.flash_bytes, aim.ram_bytes) < 0:
            break
    if flash_bytes > problem.flash_bytes:
        raise TooLargeError(
            f"the smallest model of this data takes {flash_bytes} bytes, and there is room for "
            f"{problem.flash_bytes:.0f}. Raise --flash, or use fewer --channels."
        )
    raise TooLargeError(
        f"the smallest model of this data needs {ram_bytes} bytes of RAM, and the board has "
        f"{problem.ram_bytes:.0f} for it. Use fewer --channels, or a larger chip."
    )


def learn_once(problem: Problem, families: Sequence[Sequence[View]], plain: bool) -> Learnt:
    choice, trials = (Choice(families[0][0], None), []) if plain else search(problem, families)
    with_rise = replace(choice, view=replace(choice.view, rise=telling_rise(choice.view, problem.labels)))
    return learn_choice(problem, with_rise if with_rise.fits(problem) else choice, trials)


def learn_choice(problem: Problem, choice: Choice, trials: Sequence[Trial] = ()) -> Learnt:
    projected, view, count = fit_projections(problem, choice), choice.view, len(problem.classes)
    ensemble = grow(problem, projected)
    features = view.stage_columns[-1] + count * len(projected.projections)
    snapped = snap_booster(assemble(ensemble.trees, count, features), max_change=tuning.MOST_SNAP_CHANGE)
    stages, distances = [], []
    for k, margins in enumerate(ensemble.margins):
        unknown, far = fit_unknown(problem, view, k, rank(margins)[0])
        distances.append(far)
        stages.append(
            Stage(
                rows=view.stage_rows[k],
                columns=view.stage_columns[k],
                rounds=ensemble.rounds[k],
                projection=projected.projections[k] if projected.projections else None,
                unknown=unknown,
                categories=(),
            )
        )
    classifier = calibrate(
        stages, snapped.shift, ensemble.margins, distances, problem.labels, problem.most_wrong
    )
    return Learnt(projected.choice, classifier, snapped.json, tuple(trials))
