"""Exported code gives the class that the user's own model gives, whichever XGBoost wrote it."""

import json
import math

import numpy as np
import pytest
import scipy.sparse
import xgboost

from enose.base.programs import run_program
from enose_codegen import EnoseError, export, pack_forest, read_forest
from tests.codegen.boosters import classifier, data, random_trees, rows_for, stock, written
from tests.codegen.forms import FORMS, every_form
from tests.support import STRICT_C, enose, shared, tool


def assert_margins(source, rows, folder, expected, forms=FORMS, **options):
    """`expected` gives the margins of a booster: this one, or its snapped copy."""
    for model, calls in every_form(source, rows, folder, forms, **options):
        if model.snapped:
            scores = np.ldexp(calls.bits.view(np.int32).astype(float), -model.snapped.shift)
            assert np.array_equal(scores.ravel(), expected(stock(model.snapped.json)).ravel()), model.name
        else:
            assert np.array_equal(calls.bits.ravel(), expected(stock(source)).view(np.uint32).ravel()), (
                model.name
            )


def as_version(model, version, wrapper=None, **attributes):
    """The model as an XGBoost from before 1.6 saved it."""
    document = json.loads(model.get_booster().save_raw("json"))
    learner, document["version"] = document["learner"], version
    learner["attributes"] = attributes | ({"scikit_learn": json.dumps(wrapper)} if wrapper else {})
    learner["learner_model_param"]["base_score"] = str(model.base_score)
    trees = learner["gradient_booster"]["model"]
    del trees["iteration_indptr"], trees["gbtree_model_param"]["num_parallel_tree"]
    return json.dumps(document).encode()


@pytest.mark.parametrize("objective", ["reg:logistic", "reg:squarederror", "binary:logitraw"])
def test_a_classifier_answers_as_its_wrapper_does_whatever_its_objective(objective, tmp_path):
    x, y, _ = data(classes=2)
    model = classifier(x, y, objective=objective)
    model.save_model(tmp_path / "saved.json")
    assert read_forest(tmp_path / "saved.json") == read_forest(model)
    assert 0 < model.predict(x).mean() < 1
    for exported, calls in every_form(tmp_path / "saved.json", x, tmp_path):
        judge = model
        if exported.snapped:
            judge = xgboost.XGBClassifier()
            judge.load_model(bytearray(exported.snapped.json))
        assert np.array_equal(calls.classes, judge.predict(x)), exported.name


@pytest.mark.parametrize("missing", [0, -999, -32768, 0.1, -1e30])
def test_a_missing_value_on_and_beside_thresholds(missing, tmp_path):
    thresholds = [missing, -1e6, -32768, -999.5, -1, 0, 1, 32767, 1e6]
    source = written(random_trees(12, 3, 3, thresholds, np.linspace(-1, 1, 50)), 3)
    whole = missing in range(-32768, 1)
    rows = rows_for(source, np.int16 if whole else np.float32)
    rows[np.random.default_rng(0).random(rows.shape) < 0.3] = missing

    def margins(booster):
        return booster.inplace_predict(rows.astype(np.float32), predict_type="margin", missing=missing)

    assert_margins(source, rows, tmp_path, margins, FORMS if whole else FORMS[:1], missing=missing)


def test_sparse_training_takes_zero_as_missing(tmp_path):
    x, y, _ = data(missing=0.3)
    x = np.nan_to_num(x)
    sparse = scipy.sparse.csr_matrix(x)
    model = classifier(sparse, y)
    assert not np.array_equal(model.predict(x), model.predict(sparse))
    assert_margins(
        model, x, tmp_path, lambda booster: booster.inplace_predict(sparse, predict_type="margin"), missing=0
    )


def test_a_missing_value_that_the_model_records_is_honoured():
    model = classifier(*data(), missing=-999, base_score=0.5)
    for source in (model, as_version(model, [1, 5, 2], {"missing": -999.0})):
        assert export(source).files == export(model.get_booster(), missing=-999).files
        assert export(source, snap=True).forest.missing == -999
        assert export(source, missing=math.nan).files == export(model.get_booster()).files
    with pytest.raises(EnoseError, match="takes -999 as missing"):
        pack_forest(read_forest(export(model, snap=True).snapped.json), 30, {n: n for n in range(6)})


@pytest.mark.parametrize("labels", [[-1, 1], [3.0, 7.0, 9.0]])
def test_saved_labels_that_are_whole_numbers_are_returned(labels, tmp_path):
    x, y, _ = data(classes=len(labels))
    model = classifier(x, y, base_score=0.5)
    source = as_version(model, [1, 3, 3], {"type": "XGBClassifier", "_le": {"classes_": labels}})
    for _, calls in every_form(source, x, tmp_path, FORMS[:1]):
        assert np.array_equal(calls.classes.view(np.int32), np.array(labels)[model.predict(x)])


def test_saved_labels_that_are_text_are_listed(tmp_path):
    labels = ["CO₂ */", 'say "hi"', "z\n"]
    source = as_version(classifier(*data(), base_score=0.5), [1, 5, 2], {"classes_": labels})
    export(source, tmp_path)
    export(source, tmp_path, name="gas", lang="micropython")
    (tmp_path / "main.c").write_text(
        '#include <stdio.h>\n#include "model.h"\nstatic const char *const labels[] = MODEL_LABELS;\n'
        'int main(void) { printf("%s|%s|%s\\n", labels[0], labels[1], labels[2]); }\n'
    )
    run_program([tool("gcc"), *STRICT_C, "main.c"], cwd=tmp_path)
    for command in (
        [tmp_path / "a.out"],
        [tool("micropython"), "-c", "import gas; print('|'.join(gas.LABELS))"],
    ):
        assert run_program(command, cwd=tmp_path) == "|".join(labels) + "\n"


@pytest.mark.parametrize(
    ("classes", "wrapper", "attributes"),
    [
        (3, None, {}),
        (2, None, {"best_ntree_limit": "12"}),
        (2, {"num_parallel_tree": 3}, {}),
        (2, {"num_parallel_tree": None, "best_ntree_limit": 12}, {}),
    ],
)
def test_an_old_file_that_stopped_early_keeps_whole_rounds(classes, wrapper, attributes):
    model = classifier(*data(classes=classes), num_parallel_tree=3, subsample=0.6, base_score=0.5)
    source = as_version(model, [1, 4, 2], wrapper, best_iteration="3", **attributes)
    assert read_forest(source).stages == read_forest(model.get_booster()[:4]).stages


def test_an_old_file_that_cannot_show_its_rounds_is_refused_until_all_are_kept():
    model = classifier(*data(classes=2), base_score=0.5)
    source = as_version(model, [1, 3, 3], best_iteration="3")
    with pytest.raises(EnoseError, match=r"XGBoost 1\.3 or older.*--all-rounds"):
        export(source)
    assert export(source, all_rounds=True).files == export(model).files


def test_logitraw_took_a_probability_for_its_base_score_until_1_3_1():
    model = classifier(*data(classes=2), base_score=0.3)
    raw = {
        patch: as_version(model, [1, 3, patch]).replace(b"binary:logistic", b"binary:logitraw")
        for patch in (0, 1)
    }
    assert read_forest(raw[0]).stages == read_forest(model).stages
    assert read_forest(raw[1]).stages[0].bias == (np.float32(0.3),)
    snapped = export(raw[0], snap=True)
    assert snapped.forest.stages[0].bias == pytest.approx([math.log(0.3 / 0.7)], abs=0.05)


def test_the_base_score_was_added_last_until_1_3(tmp_path):
    x, y, _ = data()
    model = classifier(x, y, base_score=0.5)
    from_zero = model.predict(x, output_margin=True, base_margin=np.zeros((len(x), 3)))
    margins = from_zero + np.float32(0.5)
    assert not np.array_equal(margins, model.predict(x, output_margin=True))
    for _, calls in every_form(as_version(model, [1, 2, 1]), x, tmp_path, FORMS[:1]):
        assert np.array_equal(calls.bits, margins.view(np.uint32))


@pytest.mark.parametrize("case", ["old-early-stop-forest", "saved-missing-ignored"])
def test_files_from_old_releases_give_the_margins_that_those_gave(case, tmp_path):
    folder = shared(f"cases/{case}")
    table = np.loadtxt(folder / "rows_and_margins.csv", np.float32, delimiter=",")
    for _, calls in every_form(folder / "model.json", table[:, :4].copy(), tmp_path, FORMS[:1]):
        assert np.array_equal(calls.bits.view(np.float32), table[:, 4:])


@pytest.mark.slow
def test_the_command_takes_missing_and_passes_on_no_warning(tmp_path):
    (tmp_path / "old.json").write_bytes(as_version(classifier(*data(), base_score=0.5), [1, 4, 2]))
    done = enose("export", tmp_path / "old.json", "-o", tmp_path / "out", "--missing", "-999", "--json")
    assert (json.loads(done.stdout)["missing"], done.stderr) == (-999, "")
