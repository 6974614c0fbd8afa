"""Each way of saving time gives what the plain way does."""

import os
import time
from dataclasses import replace
from functools import partial
from types import SimpleNamespace

import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, ward
from scipy.spatial.distance import pdist
from sklearn.decomposition import PCA
from sklearn.linear_model import LogisticRegression, Ridge
from xgboost import Booster

from enose.base.errors import EnoseError
from enose.base.progress import silent
from enose.pipeline import exposure
from enose.training import boosting, fit_recordings, fit_table, jobs, search, train_table, tuning
from enose.training.clusters import cut
from enose.training.distances import distances_apart
from enose.training.holdout import validation
from enose.training.holdout.folds import TIME_BLOCKS, Folds, shuffled
from enose.training.holdout.points import main_directions
from enose.training.linear import QUICK_METHODS, Fitter
from enose.training.ridge import lines
from enose.training.softmax import fit_softmax
from tests.host.made_up import blobs, pulses


@pytest.mark.parametrize("classes", [2, 5])
@pytest.mark.parametrize("penalty", [0.03, 30])
def test_softmax_regression_is_scikit_learns(classes, penalty):
    rows, labels = blobs(classes, spread=2).values, np.arange(20 * classes) % classes
    weights, biases = fit_softmax(rows, labels, penalty)
    theirs = LogisticRegression(C=1 / penalty, max_iter=40, tol=1e-3).fit(rows, labels)
    odds = np.exp(rows @ weights + biases)
    assert np.allclose(odds / odds.sum(axis=1, keepdims=True), theirs.predict_proba(rows), atol=1e-6)


@pytest.mark.parametrize("count", [8, 40], ids=["wide", "tall"])
def test_ridge_lines_are_scikit_learns(count):
    rng = np.random.default_rng(count)
    values, targets = rng.normal(0, 50, (count, 12)), rng.normal(size=count)
    (line,) = lines(values, targets, np.ones(count), [0.1])
    scaled = values / values.std(axis=0)
    assert np.allclose(line.at(values), Ridge(0.1 * count).fit(scaled, targets).predict(scaled))


@pytest.mark.parametrize("count", [8, 40], ids=["wide", "tall"])
def test_main_directions_keep_the_distances_of_scikit_learns_components(count):
    points = np.random.default_rng(count).normal(size=(count, 12))
    assert np.allclose(distances_apart(main_directions(points, 3)), pdist(PCA(3).fit_transform(points)))


@pytest.mark.parametrize("most", [2, 4, 8])
def test_clusters_are_scipys(most):
    rng = np.random.default_rng(most)
    for count in range(most + 1, 40):
        for points in (rng.normal(size=(count, 3)), rng.integers(2, size=(count, 2))):  # the second has ties
            assert cut(ward(points), most).tolist() == (fcluster(ward(points), most, "maxclust") - 1).tolist()


def test_no_rival_is_tried_where_it_could_not_beat_the_blend(monkeypatch):
    table = blobs(3, spread=0.2)
    table = replace(table, values=np.exp(table.values))
    short = fit_table(table)
    monkeypatch.setattr(search, "_blend_holds", lambda *_: False)
    whole = fit_table(table)
    assert short.image.data == whole.image.data
    assert len(short.training.trials) < len(whole.training.trials)


def test_across_groups_hopeless_methods_and_trees_are_given_up_and_the_model_is_the_same(monkeypatch):
    table, rounds, update = blobs(3, spread=0.6, rows=50), [], Booster.update
    groups = tuple(str(row // 30) for row in range(len(table.values)))
    table = replace(table, values=np.exp(table.values / 4), groups=groups)
    monkeypatch.setattr(
        Booster, "update", lambda *given, **named: rounds.append(1) or update(*given, **named)
    )
    short, short_rounds = fit_table(table), len(rounds)
    monkeypatch.setattr(search, "_blend_holds", lambda *_: False)
    monkeypatch.setattr(boosting, "_is_in_vain", lambda *_: False)
    whole = fit_table(table)
    assert short.image.data == whole.image.data
    assert len(short.training.trials) < len(whole.training.trials)
    assert short_rounds < len(rounds) - short_rounds


@pytest.mark.parametrize(
    ("means", "stops"),
    [
        ((5, 5, 5), False),
        ((5, 5, 5, 5), True),
        ((5, 4, 3, 3), False),
        ((5, 4, 3, 4), True),
        ((7, 6, 5, 4, 3, 2), False),
        ((7, 6, 5, 4, 3, 3), True),
    ],
)
def test_rounds_are_doubled_until_they_stall_or_overfit(means, stops):
    rounds = (0, *tuning.SEARCHED_ROUNDS)
    losses = {k: np.full(9, mean / 10) for k, mean in zip(rounds, means, strict=False)}
    folds = shuffled(0, np.zeros(9, int), 3, np.arange(9))
    assert boosting._is_in_vain(losses, folds) == stops


def test_a_poor_blend_does_not_hold_even_if_no_quick_rival_leads_it():
    in_time = SimpleNamespace(folds=Folds(TIME_BLOCKS, np.arange(5)))

    def holds(loss):
        quick = {
            search.Choice("view", each): search.Result(np.full(5, loss), 0, []) for each in QUICK_METHODS
        }
        return search._blend_holds(in_time, quick, "view")

    assert holds(0.02) and not holds(0.3)


def test_finalists_that_cannot_catch_up_are_given_up_and_the_same_one_wins(monkeypatch):
    table, fits, fit = blobs(3, spread=1.5, rows=60), [], Fitter.fit
    monkeypatch.setattr(Fitter, "fit", lambda *given: fits.append(1) or fit(*given))
    raced, raced_fits = fit_table(table), len(fits)
    monkeypatch.setattr(tuning, "LUCKY_ERRORS", 1e9)
    assert fit_table(table).image.data == raced.image.data
    assert raced_fits < len(fits) - raced_fits


def test_feeds_of_any_length_scan_together_as_they_do_alone(monkeypatch):
    model = fit_recordings(pulses(repeats=3))
    recordings = [each for seconds in (30, 0.1, 6, 12) for each in pulses(repeats=1, length_s=seconds)]
    feeds = [model.feed(each) for each in recordings]

    def scanned():
        found = exposure.scan(feeds, model.binding, model.window.onset, model.window.rows)
        return [[(each.onset, each.rows, *each.baseline) for each in exposures] for exposures, _ in found]

    together = scanned()
    monkeypatch.setattr(exposure, "_BATCH_SAMPLES", 1)
    assert together == scanned()
    assert list(map(len, together)) == [1] * 3 + [0] * 3 + [1] * 6


@pytest.mark.parametrize(
    ("cores", "count", "each_s", "workers"),
    [(2, 5, 0.5, 1), (2, 5, 3, 2), (4, 5, 3, 3), (8, 1, 99, 1), (1, 5, 99, 1)],
)
def test_more_processes_start_only_where_they_pay(monkeypatch, cores, count, each_s, workers):
    monkeypatch.setattr(jobs, "cpu_count", lambda: cores)
    assert jobs.workers_for(count, each_s) == workers


@pytest.mark.parametrize(
    ("cores", "needed", "values", "early"),
    [(2, 5, 9, 1), (2, 2, 9, 2), (8, 5, 9, 5), (8, 5, 10**7, 1), (1, 5, 9, 0)],
)
def test_forks_start_so_that_no_core_idles_in_the_last_round(monkeypatch, cores, needed, values, early):
    monkeypatch.setattr(validation, "cpu_count", lambda: cores)
    monkeypatch.setattr(validation, "may_fork", lambda: True)
    assert validation._beside_the_fit(needed, values) == early


def test_validation_in_other_processes_gives_the_same_model(monkeypatch):
    table = blobs(3, spread=1.5, rows=170)
    alone = train_table(table)
    monkeypatch.setattr(validation, "_MANY_VALUES", 0)
    monkeypatch.setattr(validation, "cpu_count", lambda: 2)
    monkeypatch.setattr(validation, "workers_for", lambda *_: 2)
    shared = train_table(table)
    assert alone.training.validation.scheme.startswith("3 of 5")
    assert (shared.image.data, shared.training) == (alone.image.data, alone.training)


def test_a_worker_that_dies_is_explained():
    with pytest.raises(EnoseError, match="Fitting: a worker process was ended"):
        jobs.run_jobs([partial(os._exit, 1)], 2, "Fitting", silent)


def test_an_error_does_not_wait_for_work_in_the_background():
    started = time.monotonic()
    with (
        pytest.raises(EnoseError, match="bad data"),
        jobs.in_background([partial(time.sleep, 60)], "", silent),
    ):
        raise EnoseError("bad data")
    assert time.monotonic() - started < 30
