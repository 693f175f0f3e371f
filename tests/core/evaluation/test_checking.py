import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from fivetribes.contract.algorithm import finish
from fivetribes.data.dataset import training_data
from fivetribes.evaluation.checking import Check, unseen_predictions
from fivetribes.evaluation.scores import classification_scores, regression_scores
from fivetribes.evaluation.splits import fold_numbers, hold_out
from support.samples import table

labels = st.lists(st.integers(0, 4), min_size=2, max_size=200).map(np.array)


@given(labels, st.integers(2, 10))
def test_folds_are_even_in_size_and_in_each_class(y, folds):
    dealt = fold_numbers(y, folds, np.random.default_rng(0))
    for part in (dealt, *(dealt[y == code] for code in set(y))):
        assert np.ptp(np.bincount(part, minlength=folds)) <= 1


@given(labels, st.floats(0.01, 0.9))
def test_a_hold_out_takes_its_share_of_each_class(y, fraction):
    kept, held = hold_out(y, fraction, np.random.default_rng(0))
    assert sorted([*kept, *held]) == list(range(len(y)))
    assert len(held) == np.clip(round(fraction * len(y)), 1, len(y) - 1)
    for code in set(y):
        assert abs((y[held] == code).sum() - (y == code).sum() * len(held) / len(y)) <= 1


@pytest.mark.parametrize(("check", "times"), [(Check(5), 50), (Check(5, 3), 150), (Check(None), 10)])
def test_no_row_is_predicted_by_a_model_that_saw_it(check, times):
    def was_seen(training, held, rng):
        yield from ()
        return np.isin(held.X[:, 0], training.X[:, 0])

    data = training_data(table(x=range(50), y=["a", "b"] * 25), True, [])
    unseen = finish(unseen_predictions(was_seen, data, check, np.random.default_rng(1)))
    assert len(unseen.rows) == times
    assert not unseen.predicted.any()


def test_scores_equal_scikit_learns():
    rng = np.random.default_rng(0)
    truth, said = rng.normal(size=(2, 80))
    weights = rng.uniform(0.1, 2, 80)
    scores = regression_scores(truth, said, 0.0, weights)
    for key, score in (
        ("rmse", "root_mean_squared_error"),
        ("mae", "mean_absolute_error"),
        ("r2", "r2_score"),
    ):
        assert scores[key] == pytest.approx(getattr(metrics, score)(truth, said, sample_weight=weights))
    expected = metrics.accuracy_score(truth > 0, said > 0, sample_weight=weights)
    assert classification_scores(truth > 0, said > 0, 1, weights)["accuracy"] == pytest.approx(expected)
