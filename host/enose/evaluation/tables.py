"""An evaluation's results as tables of text, for the terminal and the report alike."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from enose.evaluation.deployed import DEPLOYED
from enose.evaluation.evaluation import Evaluation
from enose.evaluation.options import PCA_COMPONENTS

if TYPE_CHECKING:
    from enose.evaluation.boosting_paper import Accuracy, BoostingComparison
    from enose.evaluation.venn_paper import Row


@dataclass(frozen=True)
class TextTable:
    """The first row is the header."""

    title: str
    caption: str
    rows: list[list[str]]
    notes: Sequence[str] = ()


def result_tables(evaluation: Evaluation) -> list[TextTable]:
    tables = [_boosting(evaluation, evaluation.boosting)] if evaluation.boosting else []
    if venn := evaluation.venn:
        features = _features(evaluation, "eight summary features a sensor")
        offline = (
            f"{venn.runs} run(s) of {venn.folds}-fold cross-validation, {_scheme(evaluation)}, with everything fitted "
            f"inside the fold. The paper's methods see {features}. Lower d_ln, d_sq and d_1 are better."
        )
        online = (
            f"After the first {venn.first} examples, each is answered and then taught. Settings and classifiers are "
            "refitted whenever the data has grown by a fifth; the Venn counts learn from every example."
        )
        tables.append(_venn("The Venn paper's comparison, offline", offline, venn.offline, venn.notes))
        tables += (
            [_venn("The Venn paper's comparison, online", online, venn.online, ())] if venn.online else []
        )
        tables.append(_by_class(evaluation.model.classes, venn.offline))
    return tables


def _features(evaluation: Evaluation, of_recordings: str) -> str:
    return of_recordings if evaluation.model.window.reads == "recordings" else str(evaluation.model.window)


def _scheme(evaluation: Evaluation) -> str:
    return f"holding out whole {evaluation.grouped_by}" if evaluation.grouped_by else "shuffled"


def _boosting(evaluation: Evaluation, result: "BoostingComparison") -> TextTable:
    def spread(accuracy: "Accuracy | None") -> str:
        if accuracy is None:
            return "-"
        return _percent(accuracy.mean) + (f" +- {100 * accuracy.sd:4.1f}" if result.splits > 1 else "")

    features = _features(evaluation, "the raw window less its baseline")
    held = round(100 * result.held_out)
    caption = (
        f"Per cent right: mean and standard deviation over {result.splits} split(s) of {100 - held}/{held}, "
        f"{_scheme(evaluation)}. The paper's methods see {features}, standardised."
    )
    rows = [["Method", "Without PCA", f"After PCA to {PCA_COMPONENTS}", "In five blocks"]]
    rows += [[r.method, spread(r.plain), spread(r.after_pca), _percent(r.in_blocks)] for r in result.rows]
    if evaluation.grouped_by:
        rows = [row[:-1] for row in rows]
    return TextTable("The boosting paper's comparison", caption, rows, result.notes)


def _venn(title: str, caption: str, results: Sequence["Row"], notes: Sequence[str]) -> TextTable:
    rows = [["Method", "Accuracy", "d_ln", "d_sq", "d_1", "Width", "Taxonomy"]]
    for row in results:
        m = row.measures
        width = _decimal(m.width) if row.taxonomy else "-"
        rows.append(
            [
                row.method,
                _percent(m.accuracy, 2),
                *map(_decimal, (m.d_ln, m.d_sq, m.d_1)),
                width,
                row.taxonomy or "-",
            ]
        )
    ours = results[-1].measures
    missed = f" It missed {ours.missed} onset(s), which count as wrong." if ours.missed else ""
    own = (
        f"{DEPLOYED}: accuracy is of its likeliest class, which its interval is about; "
        f"with unknown as wrong it is {_percent(ours.named, 2)}.{missed}"
    )
    return TextTable(title, caption, rows, [own, *notes])


def _by_class(classes: Sequence[str], results: Sequence["Row"]) -> TextTable:
    rows = [["Class", *(row.method for row in results)]]
    for k, name in enumerate(classes):
        pairs = ((row.measures.sensitivity[k], row.measures.specificity[k]) for row in results)
        rows.append([name, *(f"{_percent(found)} / {_percent(spared):>5}" for found, spared in pairs)])
    return TextTable("Sensitivity / specificity", "Per cent, offline.", rows)


def _percent(share: float | None, digits: int = 1) -> str:
    return "-" if share is None or math.isnan(share) else f"{100 * share:.{digits}f}"


def _decimal(value: float) -> str:
    return "-" if math.isnan(value) else f"{value:.4f}"
