"""Tuning picks what trying every setting on every fold would."""

from itertools import product

import numpy as np
import pytest
from sklearn.svm import SVC

from enose.evaluation.classifiers import Lesson, tune_svm
from enose.evaluation.race import fewest_errors


@pytest.mark.parametrize("seed", range(5))
def test_the_first_of_the_best_wins_without_every_fit(seed):
    errors, asked = np.random.default_rng(seed).integers(0, 3, (20, 4)), []

    def errors_in(setting, fold):
        asked.append((setting, fold))
        return errors[setting, fold]

    assert fewest_errors(range(20), 4, errors_in) == errors.sum(axis=1).argmin()
    assert len(set(asked)) == len(asked) < errors.size


def test_with_no_folds_the_first_setting_wins():
    assert fewest_errors("ab", 0, None) == "a"


def test_the_svm_is_tuned_as_by_the_whole_grid():
    x = np.random.default_rng(0).normal(size=(60, 2))
    y = np.digitize(x[:, 0] * x[:, 1], (-0.2, 0.2))
    lesson, costs, gammas = Lesson(x, y, np.arange(60)), (0.1, 1, 100, 1e4), (1e-3, 0.05, 2)

    def errors(setting):
        machine, folds = SVC(C=setting[0], gamma=setting[1]), lesson.tuning[1]
        return sum((machine.fit(x[f.train], y[f.train]).predict(x[f.test]) != y[f.test]).sum() for f in folds)

    assert tune_svm(lesson, costs, gammas) == min(product(costs, gammas), key=errors) != (costs[0], gammas[0])
