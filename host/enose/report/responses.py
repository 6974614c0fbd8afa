"""The data: response curves, principal components, and what the model's answers depend on."""

from collections.abc import Sequence

import numpy as np
from matplotlib.ticker import EngFormatter

from enose.base.arrays import Floats, Ints
from enose.model import Model
from enose.pipeline.exposure import ExposureWindow
from enose.pipeline.features import Exposure
from enose.report import canvas
from enose.report.blocks import Bars, Block, Plot, Section
from enose.report.canvas import GREY, INK, colour, evenly, new_axes, source_of
from enose.report.sample import Sample

_MOST_PANELS, _MOST_INPUT_BARS, _MOST_TIME_BARS = 9, 16, 12


def curves(model: Model, sample: Sample) -> Section:
    """The exposure of each class that is nearest to the class's median."""
    classes, values, plots = np.unique(sample.labels), _standardised(sample), list[Block]()
    baselines = np.array([each.baseline for each in sample.exposures])
    assert isinstance(model.window, ExposureWindow)
    relative = bool((baselines > 0).all()) and model.window.features.is_ratio
    for label in classes[:_MOST_PANELS]:
        members = np.flatnonzero(sample.labels == label)
        typical = members[np.abs(values[members] - np.median(values[members], axis=0)).sum(axis=1).argmin()]
        plots.append(Plot(model.classes[label], _curve(model, sample.exposures[typical], relative)))
    stages = ", ".join(f"{stage.rows / model.rate_hz:g}" for stage in model.classifier.stages)
    some = f"the first {_MOST_PANELS} classes" if len(classes) > _MOST_PANELS else "each class"
    text = (
        f"A typical exposure of {some}. The solid line is the onset, and the shaded span is the window. "
        f"The model may answer at {stages} s (dotted)."
    )
    return Section(
        "Responses", text, plots, 2 if len(plots) in (2, 4) else 3, canvas.line_legend(_channels(model))
    )


def _curve(model: Model, exposure: Exposure, relative: bool) -> str:
    window = model.classifier.stages[-1].rows
    start = max(exposure.onset - max(window // 2, round(2 * model.rate_hz)), 0)
    stop = exposure.onset + min(exposure.rows, window * 3 // 2) + 1
    rows = start + evenly(stop - start, 200)
    change = (exposure.signal[rows] - exposure.baseline).astype(float)
    if relative:
        change, unit = 100 * change / exposure.baseline, "%"
    else:
        change /= np.array(model.inputs.scales)[list(model.inputs.used)]
        unit = model.inputs.signal or "own units"
    axes = new_axes(
        "seconds from the onset", f"change from baseline, {unit}", small=len(model.classes) not in (2, 4)
    )
    axes.yaxis.set_major_formatter(EngFormatter(sep=""))  # an exponent above the axes would be cut off
    axes.axvspan(0, window / model.rate_hz, color=canvas.BLUE, alpha=0.07, linewidth=0)
    axes.axvline(0, color=INK, linewidth=1)
    for stage in model.classifier.stages:
        axes.axvline(stage.rows / model.rate_hz, color=GREY, linewidth=1, linestyle=":")
    for k, channel in enumerate(change.T):
        axes.plot(
            (rows - exposure.onset) / model.rate_hz, channel, canvas.dashes(k), color=colour(k), linewidth=1.2
        )
    axes.margins(x=0)
    return source_of(axes)


def components(model: Model, sample: Sample) -> Section:
    values, present = _standardised(sample), np.unique(sample.labels).tolist()
    # Padding lets the smallest sample have four components, the last of them empty.
    left, sizes, _ = np.linalg.svd(np.pad(values, ((0, 3), (0, 3))), full_matrices=False)
    points, shares = left[: len(values)] * sizes, sizes**2 / max(float((values**2).sum()), 1e-12)
    plots = []
    for pair in ([0, 1], [2, 3]) if shares[2] > 1e-9 else ([0, 1],):
        axes = new_axes(*(f"component {k + 1} ({shares[k]:.1%} of the variance)" for k in pair))
        for k in present:
            across, up = points[sample.labels == k][:, pair].T
            axes.plot(across, up, canvas.marker(k)[0], color=colour(k), markersize=4.5, alpha=0.75, mew=0)
        plots.append(Plot(f"Components {pair[0] + 1} and {pair[1] + 1}", source_of(axes)))
    text = f"PCA of the model's standardised features, for {len(values)} examples. Later ones may part the classes."
    legend = [(colour(k), canvas.marker(k)[1], model.classes[k]) for k in present]
    return Section("Principal components", text, plots, legend=legend)


def importance(model: Model, sample: Sample) -> Section:
    what = "sensors" if model.inputs.rate_hz else "columns"
    groups = {f"Which {what} matter": _merged(_inputs(model), _MOST_INPUT_BARS)}
    ends = np.array([column.row for column in model.window.sources()])
    if ends.any():
        steps = np.unique(ends[ends > 0])
        runs = np.array_split(steps, min(len(steps), _MOST_TIME_BARS))
        times_s = [0, *(run[-1] / model.rate_hz for run in runs)]
        spans = {"before the onset": [0]} if 0 in ends else {}
        spans |= {f"{times_s[k]:g} to {times_s[k + 1]:g} s": run.tolist() for k, run in enumerate(runs)}
        groups["Which seconds matter"] = [
            (name, np.flatnonzero(np.isin(ends, run))) for name, run in spans.items()
        ]
    bars = []
    for title, named in groups.items():
        shares = _changed(model, sample.columns, [columns for _, columns in named])
        bars.append(
            Bars(title, [(name, s, f"{s:.0%}") for (name, _), s in zip(named, shares.tolist(), strict=True)])
        )
    text = (
        "The share of answers whose class changes when those values are swapped for another example's. "
        f"{what.capitalize()} that move together can each look vital, though a new model might do without one."
    )
    if len(model.classifier.stages) > 1:
        text += " Later seconds count for little when most answers come early."
    return Section("What the answers depend on", text, bars)


def _changed(model: Model, columns: Ints, groups: Sequence[Ints]) -> Floats:
    others = columns[np.random.default_rng(0).permutation(len(columns))]
    variants = np.tile(columns, (len(groups) + 1, 1, 1))
    for variant, group in zip(variants[1:], groups, strict=True):
        variant[:, group] = others[:, group]
    rows = np.concatenate(variants)
    best = np.array([each.best for each in model.heads.outcomes(rows)]).reshape(len(variants), -1)
    return np.asarray((best[1:] != best[0]).mean(axis=1))


def _channels(model: Model) -> list[str]:
    return [model.inputs.names[k] for k in model.inputs.used]


def _inputs(model: Model) -> list[tuple[str, Ints]]:
    """Each input's name and its columns."""
    owners = np.array([column.channel for column in model.window.sources()])
    return [(name, np.flatnonzero(owners == k)) for k, name in enumerate(_channels(model))]


def _merged(inputs: list[tuple[str, Ints]], most: int) -> list[tuple[str, Ints]]:
    runs = (
        [inputs[k] for k in run] for run in np.array_split(np.arange(len(inputs)), min(len(inputs), most))
    )
    return [
        (
            " to ".join(dict.fromkeys((run[0][0], run[-1][0]))),
            np.concatenate([columns for _, columns in run]),
        )
        for run in runs
    ]


def _standardised(sample: Sample) -> Floats:
    return np.asarray(
        (sample.columns - sample.columns.mean(axis=0)) / np.maximum(sample.columns.std(axis=0), 1)
    )
