"""Put trees, grown by XGBoost or laid out by hand, into one booster that stock XGBoost loads."""

import json
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import xgboost

from enose.base.arrays import Floats, Ints

Tree = dict[str, Any]
_ROOT_PARENT = 2147483647


def parameters(classes: int) -> dict[str, Any]:
    """One thread, so that the same data gives the same bytes on any machine. Margins start at zero."""
    if classes == 2:
        return {"objective": "binary:logistic", "base_score": 0.5, "nthread": 1}
    return {"objective": "multi:softprob", "num_class": classes, "base_score": 0.0, "nthread": 1}


class Growing:
    """A booster that is grown only as far as it is asked about. `data` makes its examples, if it ever is."""

    def __init__(self, settings: dict[str, Any], data: Callable[[], xgboost.DMatrix]) -> None:
        self._settings, self._make_data = settings, data

    @cached_property
    def _data(self) -> xgboost.DMatrix:
        return self._make_data()

    @cached_property
    def _booster(self) -> xgboost.Booster:
        return xgboost.Booster(self._settings, [self._data])

    def _after(self, rounds: int) -> xgboost.Booster:
        for done in range(self._booster.num_boosted_rounds(), rounds):
            self._booster.update(self._data, done)
        return self._booster

    def trees(self, rounds: int) -> list[Tree]:
        model = json.loads(self._after(rounds).save_raw("json"))["learner"]["gradient_booster"]["model"]
        trees: list[Tree] = model["trees"][: model["iteration_indptr"][rounds]]
        return trees

    def margins(self, rounds: int, rows: Ints | Floats) -> Floats:
        margins: Floats = self._after(rounds).inplace_predict(
            rows.astype(np.float32), iteration_range=(0, rounds), predict_type="margin"
        )
        return margins


def staircase(feature: int, edges: Ints, leaves: Floats, covers: Ints) -> Tree:
    """A full binary tree on one feature: `leaves[k]` from `edges[k - 1]` up to `edges[k]`.

    `covers` is each leaf's share of the training set, which XGBoost needs to attribute a margin to features.
    """
    splits, nodes = len(edges), 2 * len(edges) + 1
    spans = [(0, len(leaves))]
    for node in range(splits):
        low, high = spans[node]
        spans += [(low, (low + high) // 2), ((low + high) // 2, high)]
    return {
        "base_weights": [float(leaves[low:high].mean()) for low, high in spans],
        "categories": [],
        "categories_nodes": [],
        "categories_segments": [],
        "categories_sizes": [],
        "default_left": [0] * nodes,
        "left_children": [2 * node + 1 if node < splits else -1 for node in range(nodes)],
        "loss_changes": [0.0] * nodes,
        "parents": [(node - 1) // 2 if node else _ROOT_PARENT for node in range(nodes)],
        "right_children": [2 * node + 2 if node < splits else -1 for node in range(nodes)],
        "split_conditions": [float(edges[(low + high) // 2 - 1]) for low, high in spans[:splits]]
        + leaves.tolist(),
        "split_indices": [feature] * splits + [0] * len(leaves),
        "split_type": [0] * nodes,
        "sum_hessian": [float(covers[low:high].sum()) for low, high in spans],
        "tree_param": {"num_deleted": "0", "num_nodes": str(nodes), "size_leaf_vector": "1"},
    }


def assemble(trees: Sequence[Tree], classes: int, features: int) -> bytes:
    """A booster of these trees, which come a round at a time and within a round by class."""
    blank = xgboost.DMatrix(np.zeros((classes, features)), np.arange(classes), nthread=1)
    return _with_trees(xgboost.train(parameters(classes), blank, 1), trees, classes if classes > 2 else 1)


def assemble_regression(trees: Sequence[Tree], outputs: int, features: int) -> bytes:
    blank = xgboost.DMatrix(np.zeros((1, features)), np.zeros((1, outputs)), nthread=1)
    return _with_trees(xgboost.train({"base_score": 0, "nthread": 1}, blank, 1), trees, outputs)


def _with_trees(blank: xgboost.Booster, trees: Sequence[Tree], outputs: int) -> bytes:
    document, features = json.loads(blank.save_raw("json")), blank.num_features()
    model = document["learner"]["gradient_booster"]["model"]
    model["trees"] = [
        {**tree, "id": k, "tree_param": {**tree["tree_param"], "num_feature": str(features)}}
        for k, tree in enumerate(trees)
    ]
    model["tree_info"] = [k % outputs for k in range(len(trees))]
    model["iteration_indptr"] = list(range(0, len(trees) + 1, outputs))
    model["gbtree_model_param"]["num_trees"] = str(len(trees))
    return json.dumps(document).encode()
