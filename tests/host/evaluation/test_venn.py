"""The Venn machines against the paper's example, and against brute force with scikit-learn's own classifiers."""

import inspect
import warnings
from collections import Counter

import numpy as np
import pytest
import sklearn
from sklearn.linear_model import LogisticRegression
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.naive_bayes import GaussianNB
from sklearn.svm import SVC

from enose.evaluation import active_set
from enose.evaluation.platt import couple, platt_chances
from enose.evaluation.svm import FullSvm
from enose.evaluation.venn import (
    VARIANCE_FLOOR,
    Inductive,
    LeaveOneOut,
    NaiveBayes,
    forecast,
    venn_answer,
    venn_matrix,
)
from enose.recordings import read_table
from enose.training.holdout.splits import inner_folds
from tests.support import shared


def overlapping(classes, count, seed):
    rng = np.random.default_rng(seed)
    labels = np.arange(count) % classes
    return 0.25 * rng.normal(size=(classes, 3))[labels] + 0.2 * rng.normal(size=(count, 3)), labels


def brute_force(fit, features, labels, members, new):
    """The paper's section 2.1, word for word."""
    classes, rows = labels.max() + 1, [*members, new]
    matrix = []
    for trial in range(classes):
        x, y = features[rows], np.append(labels[members], trial)
        with sklearn.config_context(assume_finite=True, skip_parameter_validation=True):
            categories = [fit(np.delete(x, k, 0), np.delete(y, k)).predict(x[[k]])[0] for k in range(len(y))]
        peers = Counter(
            label for label, category in zip(y, categories, strict=True) if category == categories[-1]
        )
        matrix.append([peers[k] / peers.total() for k in range(classes)])
    return np.array(matrix)


def naive_bayes(x, y):
    fitted = GaussianNB(var_smoothing=0).fit(x, y)
    fitted.var_ += VARIANCE_FLOOR
    return fitted


def machines(name, features, labels, cost=16.0, gamma=2.0):
    classes = labels.max() + 1
    if name == "svm":
        return FullSvm(rbf_kernel(features, gamma=gamma), cost, labels, classes), SVC(C=cost, gamma=gamma).fit
    if name == "nb":
        return NaiveBayes(features, labels, classes), naive_bayes
    fit = LogisticRegression(C=10, solver="newton-cholesky").fit
    return LeaveOneOut(
        lambda rows, y, row: fit(features[rows], y).predict(features[[row]])[0], labels, classes
    ), fit


def check_against_brute_force(taxonomy, fit, features, labels, first):
    """The members grow, as they do online."""
    for new in range(first, len(labels)):
        members = np.arange(new)
        matrix = venn_matrix(taxonomy.sort(members, new)[1], labels[members])
        assert np.array_equal(matrix, brute_force(fit, features, labels, members, new))


def test_the_papers_worked_example():
    labels = np.repeat([0, 1, 2], 10)
    peers = np.tile(np.isin(np.arange(30), [0, *range(10, 17), 20]), (3, 1))
    matrix = venn_matrix(peers, labels)
    assert matrix[0].tolist() == [0.2, 0.7, 0.1]
    assert venn_answer(matrix, 2) == (1, 0.7, 0.8)


def test_an_empty_category_answers_its_own_class_and_promises_nothing():
    labels = np.array([0, 1, 0, 2])
    result = forecast(Inductive(labels, 3), labels, np.arange(3), np.array([3]), None)
    assert (result.best[0], result.lower[0], result.upper[0]) == (2, 0, 1)


@pytest.mark.parametrize(
    ("name", "classes", "count"), [("svm", 2, 14), ("svm", 4, 22), ("nb", 3, 18), ("sr", 2, 9)]
)
def test_the_full_machine_equals_brute_force(name, classes, count):
    features, labels = overlapping(classes, count, seed=classes)
    check_against_brute_force(*machines(name, features, labels), features, labels, count - 2)


@pytest.mark.parametrize("name", ["svm", "nb"])
def test_a_class_of_one_vanishes_when_it_is_left_out(name):
    features, labels = overlapping(2, 12, seed=5)
    labels[0] = 2
    check_against_brute_force(*machines(name, features, labels), features, labels, 10)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["svm", "nb"])
def test_the_full_machine_equals_brute_force_on_ginseng(name):
    table = read_table(shared("data/ginseng/features.csv"))
    rows = np.random.default_rng(0).permutation(np.arange(0, 315, 7))
    features, labels = table.values[rows], np.unique(table.labels, return_inverse=True)[1][rows]
    check_against_brute_force(*machines(name, features, labels, 256.0, 2.0**-5), features, labels, 44)


@pytest.mark.parametrize("name", ["svm", "nb"])
def test_an_answer_does_not_read_its_own_label(name):
    features, labels = overlapping(3, 24, seed=1)
    members, test, wrong = np.arange(18), np.arange(18, 24), labels.copy()
    wrong[test] = (wrong[test] + 1) % 3
    one, other = (forecast(machines(name, features, y)[0], y, members, test, None) for y in (labels, wrong))
    assert np.array_equal([one.best, one.lower, one.upper], [other.best, other.lower, other.upper])


def test_intervals_hold_online_where_naive_bayes_is_overconfident():
    features, labels = overlapping(3, 300, seed=2)
    features = np.tile(features, 8)  # each feature is counted eight times
    bayes, members, test = NaiveBayes(features, labels, 3), np.arange(30), np.arange(30, 300)
    result = forecast(bayes, labels, members, test, np.arange(len(test)))
    assert result.lower.mean() - 0.05 < result.right.mean() < result.upper.mean() + 0.05
    chances = bayes.chances(members, test)
    assert chances == pytest.approx(
        naive_bayes(features[members], labels[members]).predict_proba(features[test])
    )
    assert chances.max(axis=1).mean() > (chances.argmax(axis=1) == labels[test]).mean() + 0.1
    widths = result.upper - result.lower
    assert widths[-50:].mean() < widths[:50].mean() / 2


def test_coupling_recovers_consistent_chances():
    chances = np.array([0.5, 0.3, 0.15, 0.05])
    pairwise = chances[:, None] / (chances[:, None] + chances) * (1 - np.eye(4))
    assert couple(pairwise[None])[0] == pytest.approx(chances)


@pytest.mark.skipif(
    "probability" not in inspect.signature(SVC).parameters, reason="this SVC has no Platt scaling"
)
def test_platt_is_near_libsvms_whose_folds_differ():
    features, labels = overlapping(3, 240, seed=3)
    x, y, asked = features[:200], labels[:200], features[200:]
    with warnings.catch_warnings(action="ignore"):
        expected = SVC(C=4, gamma=2, probability=True, random_state=0).fit(x, y).predict_proba(asked)
    found = platt_chances(x, y, inner_folds(y, np.arange(200), 5, 0), asked, 4, 2)
    assert np.abs(found - expected).mean() < 0.02


@pytest.mark.parametrize("cost", [0.1, 4.0, 4096.0])
@pytest.mark.parametrize("copies", [0, 8])
def test_an_svm_from_its_neighbour_is_the_one_that_a_fresh_fit_gives(cost, copies):
    features, labels = overlapping(2, 30, 0)
    features, labels = np.vstack([features, features[:copies]]), np.append(labels, labels[:copies])
    kernel, signs = active_set.with_offset(rbf_kernel(features, gamma=2.0)), np.append(0, 2.0 * labels - 1)
    whole = active_set.fit(kernel, signs, cost)
    for example in np.flatnonzero(whole[1:]):
        others = np.arange(len(labels)) != example
        weights = active_set.refit(kernel, signs * np.append(0, others), cost, whole)
        fresh = SVC(C=cost, gamma=2.0, tol=1e-6).fit(features[others], labels[others])
        assert np.allclose(kernel[1:] @ weights, fresh.decision_function(features), atol=0.02)
