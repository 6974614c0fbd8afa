"""Cut a tree of merges into clusters, as SciPy's `fcluster` does by "maxclust".

A search cuts thousands of small trees, and most of that function's time on them goes on checking its input.
"""

import numpy as np

from enose.base.arrays import Floats, Ints


def cut(tree: Floats, most: int) -> Ints:
    """Each point's cluster, from 0. There are fewer than `most` only if merges tie, or points are too few."""
    points = len(tree) + 1
    if points <= most:
        return np.arange(points)
    # A node is a point, or the merge of that number counted on from the points. The last is the root.
    children = dict(enumerate(tree[:, :2].astype(int).tolist(), points))
    undone = int((tree[:, 2] > tree[-most, 2]).sum())
    downwards, tops = list(reversed(children)), [max(children)]
    for node in downwards[:undone]:
        place = tops.index(node)
        tops[place : place + 1] = sorted(children[node], key=lambda child: child < points)
    clusters = {top: number for number, top in enumerate(tops)}
    for node in downwards[undone:]:
        clusters.update(dict.fromkeys(children[node], clusters[node]))
    return np.array([clusters[point] for point in range(points)])
