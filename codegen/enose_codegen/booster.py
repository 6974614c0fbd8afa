"""Read an XGBoost model into a forest, and refuse by name whatever would not come out exact."""

import json
import math
import warnings
from array import array
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise, takewhile
from typing import Any

import numpy as np

from enose_codegen.document import SAVE_AGAIN, BoosterSource, Document, load_document
from enose_codegen.errors import EnoseError
from enose_codegen.forest import Forest, Node, Split, Stage, Tree
from enose_codegen.wrapper import class_labels, decision, missing_value, saved_wrapper

# The passes recurse, and the branch form nests one block a level: Clang stops at 256.
MAX_DEPTH = 200
MAX_FEATURES = 1 << 22
MAX_OUTPUTS = 32767

# The versions of XGBoost from which a sum starts with the base margin, `binary:logitraw` takes its base
# score as a margin, and a file says how many trees are grown in parallel.
_BASE_FIRST_SINCE = [1, 3, 0]
_RAW_BASE_SINCE = [1, 3, 1]
PARALLEL_SAVED_SINCE = [1, 6, 0]


class _DamageError(Exception):
    """The file contradicts itself."""


def read_forest(
    booster: BoosterSource,
    stage_rounds: Sequence[int] | None = None,
    *,
    all_rounds: bool = False,
    missing: float | None = None,
) -> Forest:
    """The forest in a JSON or UBJ file, its bytes, a `Booster` or a scikit-learn wrapper.

    `stage_rounds` gives the round that each stage ends on, such as (8, 14, 20). Without it there is one
    stage, which ends at the best iteration if training stopped early, unless `all_rounds` is set.
    `missing` is the value that training took as missing, in place of any that the model records.
    """
    return forest_of(load_document(booster), stage_rounds, all_rounds=all_rounds, missing=missing)


def forest_of(
    document: Document,
    stage_rounds: Sequence[int] | None = None,
    *,
    all_rounds: bool = False,
    missing: float | None = None,
) -> Forest:
    """Check a parsed model and build its forest."""
    with _naming(document.name):
        learner, version = document.content["learner"], document.content["version"]
        if "learner_train_param" in learner:
            raise EnoseError(f"this is the output of save_config, which holds no trees. {SAVE_AGAIN}")
        model = _tree_model(learner)
        parameters = learner["learner_model_param"]
        inputs, classes = int(parameters["num_feature"]), int(parameters["num_class"])
        outputs = max(classes, int(parameters.get("num_target", 1)))
        if not (0 < inputs <= MAX_FEATURES and 0 < outputs <= MAX_OUTPUTS):
            raise EnoseError(
                f"it has {inputs} features and {outputs} outputs; "
                f"the limits are 1 to {MAX_FEATURES} and 1 to {MAX_OUTPUTS}."
            )
        if "num_parallel_tree" not in model["gbtree_model_param"]:
            model["gbtree_model_param"]["num_parallel_tree"] = str(
                _parallel_trees(learner, outputs, all_rounds)
            )
        starts = round_starts(model, outputs)
        ends = list(stage_rounds or [_last_round(learner, len(starts) - 1, all_rounds)])
        if any(a >= b for a, b in pairwise([0, *ends, len(starts)])):
            raise EnoseError(f"it has {len(starts) - 1} rounds, so stages cannot end at rounds {ends}.")

        trees = []
        for index in range(starts[ends[-1]]):
            output = model["tree_info"][index]
            if not (isinstance(output, int) and 0 <= output < outputs):
                raise _DamageError(f"tree {index} adds to output {output} of {outputs}")
            trees.append(Tree(output, _read_tree(model["trees"][index], index, inputs)))

        bias = _base_margins(learner, version)
        stages = tuple(
            Stage((0.0,) * outputs if first else bias, tuple(trees[starts[first] : starts[end]]))
            for first, end in pairwise([0, *ends])
        )
        wrapper = saved_wrapper(learner)
        task, boundary = decision(learner["objective"]["name"], outputs, wrapper)
        return Forest(
            inputs=inputs,
            task=task,
            stages=stages,
            rounds=ends[-1],
            rounds_left_out=len(starts) - 1 - ends[-1],
            feature_names=tuple(map(str, learner.get("feature_names", ()))),
            boundary=boundary,
            labels=class_labels(wrapper, max(outputs, 2)),
            missing=missing_value(wrapper, missing),
            bias_last=version < _BASE_FIRST_SINCE,
        )


def _parallel_trees(learner: Any, outputs: int, all_rounds: bool) -> int:
    """The trees that a round adds to each output, for a file from before XGBoost 1.6."""
    attributes, wrapper = learner.get("attributes", {}), saved_wrapper(learner)
    if outputs > 1:
        tree_outputs = learner["gradient_booster"]["model"]["tree_info"]
        return len(list(takewhile(lambda output: output == 0, tree_outputs)))
    if tree_limit := attributes.get("best_ntree_limit") or wrapper.get("best_ntree_limit"):
        return int(tree_limit) // (int(attributes["best_iteration"]) + 1)
    if "num_parallel_tree" in wrapper:
        return int(wrapper["num_parallel_tree"] or 1)
    if "best_iteration" in attributes and not all_rounds:
        raise EnoseError(
            "it stopped early under XGBoost 1.3 or older, which did not save how many trees make a round. "
            "Give --all-rounds to keep every tree, as its Booster.predict did."
        )
    return 1


def round_starts(model: Any, outputs: int) -> list[int]:
    """The index of each round's first tree, and then the number of trees."""
    count = len(model["trees"])
    if not count:
        raise EnoseError("it has no trees. Train it for at least one round.")
    parameters = model["gbtree_model_param"]
    # Files from before XGBoost 2.0 have no index of rounds.
    per_round = outputs * int(parameters["num_parallel_tree"])
    starts = list(model.get("iteration_indptr") or range(0, count + 1, per_round))
    if starts != sorted(starts) or starts[0] or not starts[-1] == int(parameters["num_trees"]) == count:
        raise _DamageError(f"its {count} trees do not match its list of rounds")
    return starts


@contextmanager
def _naming(name: str) -> Iterator[None]:
    try:
        yield
    except EnoseError as error:
        raise EnoseError(f"{name}: {error}") from None
    except _DamageError as error:
        raise EnoseError(f"{name}: damaged: {error}. {SAVE_AGAIN}") from None
    except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError, RecursionError):
        raise EnoseError(f"{name}: damaged: a part is missing, or of the wrong kind. {SAVE_AGAIN}") from None


def _tree_model(learner: Any) -> Any:
    booster = learner["gradient_booster"]
    if booster["name"] == "gblinear":
        raise EnoseError('linear boosters (gblinear) are not supported. Train with booster="gbtree".')
    if booster["name"] == "dart" or booster.get("weight_drop") or booster["model"].get("weight_drop"):
        raise EnoseError('DART boosters are not supported. Train with booster="gbtree" and no dropout.')
    if booster["name"] != "gbtree":
        raise EnoseError(f'{booster["name"]!r} boosters are not supported. Train with booster="gbtree".')
    return booster["model"]


def _last_round(learner: Any, rounds: int, all_rounds: bool) -> int:
    best = learner.get("attributes", {}).get("best_iteration")
    return rounds if all_rounds or best is None else min(int(best) + 1, rounds)


def _read_tree(tree: Any, index: int, inputs: int) -> Node:
    if int(tree["tree_param"].get("size_leaf_vector", 1)) > 1:
        raise EnoseError(
            'vector leaves (multi_strategy="multi_output_tree") are not supported. '
            'Train with multi_strategy="one_output_per_tree".'
        )
    if any(tree.get("split_type", ())):
        raise EnoseError(
            f"tree {index} has categorical splits, which are not supported. "
            "One-hot encode the categories and train without enable_categorical."
        )
    lefts, rights, features = tree["left_children"], tree["right_children"], tree["split_indices"]
    values, missing_left = _float32(tree["split_conditions"]), tree["default_left"]
    count = int(tree["tree_param"]["num_nodes"])
    if any(len(column) != count for column in (lefts, rights, features, values, missing_left)):
        raise _DamageError(f"tree {index} does not hold its {count} nodes")
    if tree["id"] != index:
        raise _DamageError(f"tree {index} calls itself tree {tree['id']}")
    seen = set()

    def read(at: int, depth: int) -> Node:
        if not 0 <= at < count:
            raise _DamageError(f"tree {index} links to node {at} of {count}")
        if at in seen:
            raise _DamageError(f"tree {index} is cyclic, or shares a branch: it reaches node {at} twice")
        seen.add(at)
        if math.isnan(values[at]) or (lefts[at] == -1 and math.isinf(values[at])):
            raise EnoseError(f"tree {index}, node {at} holds {values[at]}. Training diverged: train again.")
        if lefts[at] == -1:
            return values[at]
        if depth == MAX_DEPTH:
            raise EnoseError(f"tree {index} is too deep: the limit is {MAX_DEPTH}. Train with a max_depth.")
        if not (isinstance(features[at], int) and 0 <= features[at] < inputs):
            raise _DamageError(f"tree {index}, node {at} reads feature {features[at]} of {inputs}")
        left, right = read(lefts[at], depth + 1), read(rights[at], depth + 1)
        return Split(features[at], values[at], bool(missing_left[at]), left, right)

    return read(0, 0)


def _float32(numbers: Sequence[float]) -> list[float]:
    # Of all float32 values, only this one's shortest decimal form rounds wrongly by way of a double.
    exact = [math.copysign(7.0385307e-26, n) if abs(n) == 7.038531e-26 else n for n in numbers]
    return array("f", exact).tolist()


def _base_margins(learner: Any, version: Any) -> tuple[float, ...]:
    """Where each sum starts. The link from `base_score` goes through libm, so XGBoost is asked for it."""
    import xgboost

    # XGBoost skips the link for a model without trees. Adding this tree's -0.0 changes no bits.
    leaf = {
        "id": 0,
        "tree_param": {"num_deleted": "0", "num_feature": "1", "num_nodes": "1", "size_leaf_vector": "1"},
        "parents": [2**31 - 1],
        **{key: [-1] for key in ("left_children", "right_children")},
        **{key: [0] for key in ("split_indices", "default_left")},
        **{key: [-0.0] for key in ("split_conditions", "base_weights", "loss_changes", "sum_hessian")},
    }
    model = {
        "gbtree_model_param": {"num_parallel_tree": "1", "num_trees": "1"},
        "iteration_indptr": [0, 1],
        "tree_info": [0],
        "trees": [leaf],
    }
    objective = learner["objective"]
    if objective["name"] == "binary:logitraw" and version < _RAW_BASE_SINCE:
        objective = {**objective, "name": "binary:logistic"}
    bare = {
        "attributes": {},
        "gradient_booster": {"name": "gbtree", "model": model},
        "learner_model_param": {**learner["learner_model_param"], "num_feature": "1"},
        "objective": objective,
    }
    saved = json.dumps({"learner": bare, "version": version}).encode()
    try:
        # XGBoost warns of old files, with advice that would lose what is read from them here.
        with xgboost.config_context(verbosity=0), warnings.catch_warnings(action="ignore"):
            booster = xgboost.Booster({"nthread": 1}, model_file=bytearray(saved))
            margins = booster.predict(xgboost.DMatrix(np.zeros((1, 1)), nthread=1), output_margin=True)
    except xgboost.core.XGBoostError:
        raise _DamageError(
            f"XGBoost refuses its objective, {objective['name']!r}, or its base_score"
        ) from None
    if not np.isfinite(margins).all():
        raise _DamageError("its base_score gives no finite margin")
    return tuple(margins.ravel().tolist())
