"""Find examples that are another over again: with a little noise or rounding, shifted in time, or overlapping it.

Each function gives every example the first example that it is a copy of, which is mostly itself. Only examples of one
class are compared, since a copy under another label cannot flatter a score.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.cluster.hierarchy import linkage
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from enose.base.arrays import Floats, Ints
from enose.recordings import Recording, Table
from enose.training.distances import distances_apart, squared_distances
from enose.training.holdout import tuning
from enose.training.holdout.overlaps import Pair, same_noise, same_rows
from enose.training.holdout.points import each_class, main_directions, standardised

_STEPS_OF_A_CURVE = 8


def row_originals(table: Table, labels: Ints) -> Ints:
    exact = np.array(table.originals())
    distinct = np.unique(exact)
    clumped = _close_pairs(standardised(table.values)[distinct], _by_level(labels, table.ppm)[distinct])
    return distinct[_firsts(clumped, len(distinct))][np.searchsorted(distinct, exact)]


def recording_originals(recordings: Sequence[Recording], labels: Ints) -> Ints:
    # A dead channel has only noise, which must not weigh as much as another's response.
    noise = np.median([_usual_step(each.values) for each in recordings[:: len(recordings) // 50 + 1]], axis=0)
    curves = standardised(np.array([_curve(each.values) for each in recordings]), tuning.QUIET_STEPS * noise)
    ppm = np.array([each.ppm for each in recordings], float)
    pairs = _close_pairs(curves.reshape(len(curves), -1), _by_level(labels, ppm))
    # A shift in time hardly moves the levels that a recording starts and ends at.
    levels = curves[:, [0, -1]].reshape(len(curves), -1)
    for members in each_class(labels):
        signals = [recordings[k].values for k in members]
        suspects = sorted({*_nearest(levels[members]), *((k, k + 1) for k in range(len(members) - 1))})
        pairs += [(members[a], members[b]) for a, b in (*same_noise(signals, suspects), *same_rows(signals))]
    return _firsts(pairs, len(recordings))


def _by_level(labels: Ints, ppm: Floats | None) -> Ints:
    """A good bench's repeats of one concentration clump together too, so each level is looked at by itself."""
    if ppm is None:
        return labels
    refined: Ints = np.unique(np.c_[labels, np.nan_to_num(ppm)], axis=0, return_inverse=True)[1].ravel()
    return refined


def _usual_step(values: Floats) -> Floats:
    steps: Floats = np.median(np.abs(np.diff(values, axis=0, append=values[-1:])), axis=0)
    return steps


def _curve(values: Floats) -> Floats:
    """Means over equal stretches, in which noise mostly cancels."""
    starts = np.arange(_STEPS_OF_A_CURVE) * len(values) // _STEPS_OF_A_CURVE
    rows = np.maximum(np.diff(starts, append=len(values)), 1)
    means: Floats = np.add.reduceat(values, starts) / rows[:, None]
    return means


def _firsts(pairs: Sequence[Pair], count: int) -> Ints:
    """For each example, the first that a chain of pairs leads to."""
    ends = np.array(pairs, np.int64).reshape(-1, 2).T
    _, sets = connected_components(
        coo_array((np.ones(len(pairs)), tuple(ends)), (count, count)), directed=False
    )
    firsts: Ints = np.unique(sets, return_index=True)[1][sets]
    return firsts


def _buckets(points: Floats) -> Iterator[Ints]:
    """Sets of nearby points, small enough to compare each with each. What one cut parts, the other seldom does."""

    def halves(members: Ints, rng: np.random.Generator) -> Iterator[Ints]:
        if len(members) <= tuning.MOST_COMPARED:
            yield members
            return
        order = members[np.argsort(points[members] @ rng.normal(size=points.shape[1]))]
        for half in np.array_split(order, 2):
            yield from halves(half, rng)

    if len(points) > 1:
        for seed in range(1 if len(points) <= tuning.MOST_COMPARED else 2):
            yield from halves(np.arange(len(points)), np.random.default_rng(seed))


def _nearest(points: Floats) -> Iterator[Pair]:
    for bucket in _buckets(points):
        count = min(tuning.SUSPECTS + 1, len(bucket))
        nearest = np.argpartition(squared_distances(points[bucket], points[bucket]), count - 1)[:, :count]
        for one, others in zip(bucket.tolist(), bucket[nearest].tolist(), strict=True):
            yield from ((min(one, other), max(one, other)) for other in others if other != one)


def _close_pairs(points: Floats, labels: Ints) -> list[Pair]:
    pairs = _clumped(points, labels)
    if min(points.shape) > 2 * tuning.MAIN_DIRECTIONS:
        pairs += _clumped(main_directions(points, tuning.MAIN_DIRECTIONS), labels)
    return pairs


def _clumped(points: Floats, labels: Ints) -> list[Pair]:
    """Pairs within clumps that stand further apart from the rest of their class than chance would have them.

    Among independent examples, wide gaps are rarer than narrow ones. Copies show as a surplus of wide ones.
    """
    found: dict[tuple[int, ...], float] = {}
    for members in each_class(labels):
        for bucket in _buckets(points[members]):
            compared = members[bucket]
            for gap, inside in _clumps(points[compared], len(members) * tuning.MOST_COPIES_SHARE):
                found[tuple(sorted(compared[inside].tolist()))] = gap
    # A clump also holds smaller ones by chance, so each example counts for its clearest alone.
    clearest = {example: inside for inside in sorted(found, key=found.__getitem__) for example in inside}
    gaps = np.array([found[inside] for inside in set(clearest.values())])

    def in_surplus(gap: float) -> bool:
        wide, narrower = (gaps >= gap).sum(), ((gaps >= gap / 2) & (gaps < gap)).sum()
        return bool(wide > 2 * narrower + tuning.CHANCE_CLUMPS)

    least = next(filter(in_surplus, tuning.COPY_GAPS), tuning.SURE_COPY_GAP)
    return [(inside[0], other) for inside, gap in found.items() if gap >= least for other in inside[1:]]


def _clumps(points: Floats, most: float) -> Iterator[tuple[float, list[int]]]:
    """Each clump's gap and members. The gap is its distance from the rest, over the longest link within it."""
    if most < 2:
        return
    merges = linkage(distances_apart(points), "single")
    members, widths = [[k] for k in range(len(points))], [0.0] * len(points)
    for left, right, distance, _ in merges.tolist():
        for side in (int(left), int(right)):
            gap = distance / max(widths[side], 1e-9)
            if 1 < len(members[side]) <= most and gap >= tuning.COPY_GAPS[0] / 2:
                yield gap, members[side]
        members.append(members[int(left)] + members[int(right)])
        widths.append(distance)
