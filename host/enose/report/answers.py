"""Held-out answers: who was taken for whom, and whether the intervals told the truth."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from enose.base.arrays import Floats
from enose.evaluation.measures import Forecasts
from enose.model import Model
from enose.model.measured import Control, Validation
from enose.pipeline import venn
from enose.report import canvas
from enose.report.blocks import Bars, Block, Grid, Plot, Section
from enose.report.canvas import BLUE, GREY, INK, ORANGE, evenly, new_axes, source_of

if TYPE_CHECKING:
    from enose.evaluation.venn_paper import Row, VennComparison

_BOUNDS = [(INK, "━", "correct answers"), (BLUE, "━", "lower bounds"), (ORANGE, "━", "upper bounds")]
_NUMBERED_FROM = 11


def confusion(classes: Sequence[str], validation: Validation) -> Section:
    matrix = np.array(validation.confusion(tuple(classes)))
    numbered = len(classes) >= _NUMBERED_FROM  # so many names would not fit across the page
    heads = [str(k + 1) if numbered else name for k, name in enumerate(classes)]
    rows, shades = [["True class", *heads, "unknown", "missed", "Named rightly"]], {}
    for k, (name, counts) in enumerate(zip(classes, matrix, strict=True)):
        rightly = f"{counts[k] / counts.sum():.1%}" if counts.any() else "-"
        rows.append([f"{k + 1}. {name}" if numbered else name, *(str(n or "·") for n in counts), rightly])
        for column in np.flatnonzero(counts).tolist():
            shades[k + 1, column + 1] = (1 if column == k else -1) * (counts[column] / counts.sum()) ** 0.5
    text = (
        f"{matrix.sum():,} answers from models that had not seen those examples: {validation.scheme}. "
        f"Weakest class: {validation.weakest}."
    )
    return Section("Confusion matrix", text, [Grid("", rows, shades=shades)], across=1)


def weakest_figures(validation: Validation) -> list[tuple[str, str]]:
    """For the head of the page, beside the accuracy."""
    weakest = validation.weakest
    figures = [(f"{weakest.named / weakest.total:.1%}", f"for {weakest.name}, the weakest class")]
    if validation.uneven:
        figures.append(
            (f"{validation.balanced_accuracy:.1%}", "balanced accuracy: the mean over the classes")
        )
    return figures


def validity(model: Model, forecasts: Forecasts | None) -> Section:
    blocks: list[Block] = []
    if forecasts is not None and (given := _mixed(forecasts.answered)).truth.size:
        blocks += [cumulative("Cumulative bounds and correct answers", given), _excess(given)]
    text = (
        "Each answer comes with a Venn interval for its class being right. If the intervals are valid, the sums of "
        "their bounds enclose the count of correct answers, but for chance. Drift breaks that promise."
    )
    return Section("How far to trust an answer", text, [*blocks, _venn_table(model), _expected_width(model)])


def machines(result: "VennComparison") -> list[Section]:
    offline = [
        cumulative(row.method, _mixed(row.forecasts.answered), True) for row in _with_answers(result.offline)
    ]
    sections = [
        Section(
            "Validity, offline",
            "Cumulative probability against correct answers. A method with no interval has one blue line.",
            offline,
            4,
            _BOUNDS,
        )
    ]
    if online := [row for row in _with_answers(result.online) if row.taxonomy]:
        plots = [cumulative(row.method, row.forecasts.answered, True) for row in online]
        text = "The same in order of arrival, each example taught after its answer."
        sections += [Section("Validity, online", text, plots, 4, _BOUNDS), _growth(online, result.first)]
    return sections


def _with_answers(rows: Sequence["Row"]) -> list["Row"]:
    return [row for row in rows if row.measures.missed < row.measures.answers]


def _mixed(forecasts: Forecasts) -> Forecasts:
    """Folds list their answers class by class, which would bend a cumulative line for no reason."""
    return forecasts.take(np.random.default_rng(0).permutation(len(forecasts.truth)))


def cumulative(title: str, given: Forecasts, small: bool = False) -> Plot:
    axes, shown = new_axes("answers", "cumulative sum", small=small), evenly(len(given.truth))
    for values, colour in ((given.upper, ORANGE), (given.lower, BLUE), (given.right, INK)):
        axes.plot(shown + 1, values.cumsum()[shown], color=colour, linewidth=1.1)
    sums = " to ".join(dict.fromkeys(f"{bound.sum():,.1f}" for bound in (given.lower, given.upper)))
    caption = f"{given.right.sum():,} of {len(given.truth):,} correct; forecast {sums}."
    return Plot(title, source_of(axes), caption, () if small else _BOUNDS)


def _excess(given: Forecasts) -> Plot:
    axes, shown = new_axes("answers", "cumulative bound less correct answers"), evenly(len(given.truth))
    middle = (given.lower + given.upper) / 2
    chance = 2 * np.sqrt((middle * (1 - middle)).cumsum())[shown]
    axes.fill_between(shown + 1, -chance, chance, color=GREY, alpha=0.2, linewidth=0)
    axes.axhline(0, color=INK, linewidth=1.1)
    for bound, colour in ((given.upper, ORANGE), (given.lower, BLUE)):
        axes.plot(shown + 1, (bound - given.right).cumsum()[shown], color=colour, linewidth=1.1)
    caption = "Lower bounds that climb out of the top of the band promise too much."
    legend = [*_BOUNDS[1:], (GREY, "■", "two standard deviations of chance")]
    return Plot("The same, less the correct answers", source_of(axes), caption, legend)


def _venn_table(model: Model) -> Grid:
    names = [
        (f"at {stage.rows / model.rate_hz:g} s, " if stage.rows else "")
        + f"lead of {each.least_gap / 2**model.shift:.3g} or more"
        for stage in model.classifier.stages
        for each in stage.categories
    ]
    names += ["from taught examples"] * bool(model.classifier.space)
    rows = [["Category", "Right", "Of", "Interval"]]
    for name, each in zip([*names, "unknown"], venn.categories(model.classifier), strict=True):
        if each.total or name == "unknown":
            interval = " to ".join(f"{(each.right + more) / (each.total + 1):.3f}" for more in (0, 1))
            rows.append([name, str(each.right), str(each.total), interval])
    caption = (
        "The lead is the best margin less the runner-up's. Counts are out of fold; teaching adds to them."
    )
    return Grid("The model's Venn table", rows, caption)


def _expected_width(model: Model) -> Plot:
    """A category with share p of m examples has an expected 1/(N + 1) of (1 - (1 - p)^(m + 1)) / (p (m + 1))."""
    totals = np.array([each.total for each in venn.categories(model.classifier)])
    examples = np.geomspace(1, 4 * totals.sum(), 100)
    widths = (1 - (1 - totals / totals.sum()) ** (examples[:, None] + 1)).sum(axis=1) / (examples + 1)
    now = float((totals / (totals + 1)).sum() / totals.sum())
    axes = new_axes("examples counted", "mean width")
    axes.plot(examples, widths, color=BLUE)
    axes.plot(totals.sum(), now, "o", color=ORANGE)
    axes.set_ylim(0, min(1, 8 * now))
    legend = [(BLUE, "━", "expected"), (ORANGE, "●", f"this model: {now:.3f}")]
    return Plot(
        "Interval width as data grows", source_of(axes), "Worked out from the categories' shares.", legend
    )


def _growth(rows: Sequence["Row"], first: int) -> Section:
    legend, plots = canvas.line_legend([row.method for row in rows]), []
    for title, up in (("Interval width as data grows", "width"), ("Accuracy as data grows", "share correct")):
        axes = new_axes("examples so far", up)
        for k, row in enumerate(rows):
            each = row.forecasts
            means = _running_mean(each.upper - each.lower if up == "width" else each.right / 1.0)
            shown = evenly(len(means))
            axes.plot(first + shown, means[shown], color=canvas.colour(k))
        axes.set_ylim(bottom=0 if up == "width" else None)
        plots.append(Plot(title, source_of(axes), legend=legend))
    return Section("Learning online", "Measured, as moving averages over a fifth of the answers.", plots)


def _running_mean(values: Floats) -> Floats:
    sums, places, reach = np.append(0, values.cumsum()), np.arange(len(values)), len(values) // 10
    starts, stops = np.maximum(places - reach, 0), np.minimum(places + reach + 1, len(values))
    return np.asarray((sums[stops] - sums[starts]) / (stops - starts))


def leak_control(control: Control, accuracy: float) -> Section:
    shares = (("The model", accuracy), ("Clean air alone", control.accuracy), ("Chance", control.chance))
    verdict = (
        "It does far better than chance: this data cannot tell the gas from the time that it was recorded."
        if control.leaks
        else "It does little or no better than chance, as it should."
    )
    text = f"A classifier is shown only the clean air before each onset. {verdict}"
    return Section(
        "Leak control", text, [Bars("Held-out accuracy", [(name, s, f"{s:.1%}") for name, s in shares])]
    )
