import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone, is_classifier, is_regressor
from sklearn.datasets import load_diabetes, load_iris
from sklearn.ensemble import BaggingClassifier, StackingClassifier
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from fivetribes import InputError
from fivetribes.contract.discovery import installed
from fivetribes.sklearn import estimator
from support import wrapped
from support.quick import quick
from support.samples import SAMPLE, needs_pictures

TABLE_ALGORITHMS = [
    (plugin.id, task)
    for plugin in installed().plugins.values()
    for task in plugin.tasks
    if task in ("classification", "regression") and not needs_pictures(plugin.id)
]
WEIGHTS_AS_REPEATS = "check_sample_weight_equivalence_on_dense_data"


@pytest.fixture
def wrapped_plugins(monkeypatch):
    for plugin in wrapped.fivetribes_plugins():
        monkeypatch.setitem(installed().plugins, plugin.id, plugin)


def failed_checks(made):
    results = check_estimator(made, on_fail=None, on_skip=None)
    assert len(results) > 45
    return {each["check_name"]: each["exception"] for each in results if each["status"] == "failed"}


def draws_lots(made):
    X, y = load_diabetes(return_X_y=True)
    y = np.digitize(y, [100, 200])
    answers = (clone(made).set_params(random_state=seed).fit(X, y).predict(-X).tolist() for seed in range(20))
    first = next(answers)
    return any(answer != first for answer in answers)


@pytest.mark.parametrize(("algorithm", "task"), TABLE_ALGORITHMS)
def test_scikit_learns_own_checks(algorithm, task):
    made = estimator(algorithm, task=task, **quick(algorithm))
    failed = failed_checks(made)
    if WEIGHTS_AS_REPEATS in failed and draws_lots(made):  # the one exemption in docs/scripting.md
        assert "not equivalent" in str(failed.pop(WEIGHTS_AS_REPEATS))
    assert not failed


def test_cart_needs_no_exemption_without_its_random_folds():
    assert not failed_checks(estimator("cart", task="classification", pruning="none"))


@pytest.mark.parametrize("task", ["classification", "regression"])
def test_a_wrapped_estimator_passes_them_too(wrapped_plugins, task):
    assert not failed_checks(estimator("sk.neighbours", task=task))


def test_weights_are_offered_only_where_they_are_taken(wrapped_plugins):
    X, y = load_iris(return_X_y=True)
    assert BaggingClassifier(estimator("sk.neighbours"), 2, random_state=0).fit(X, y).score(X, y) > 0.9


def test_probabilities_are_offered_before_fitting_only_where_there_will_be_some():
    X, y = load_iris(return_X_y=True)
    stack = StackingClassifier([(name, estimator(name)) for name in ("perceptron", "c45")], cv=2).fit(X, y)
    assert stack.stack_method_ == ["predict", "predict_proba"]


def test_a_pipeline_is_searched_in_two_processes_with_numpy_values():
    X, y = load_iris(return_X_y=True)
    pipeline = Pipeline([("scale", StandardScaler()), ("tree", estimator("cart"))])
    grid = {"tree__max_depth": np.arange(1, 4), "tree__pruning": np.array(["none", "mdl"])}
    alone, together = (
        GridSearchCV(pipeline, grid, cv=3, n_jobs=jobs, error_score="raise").fit(X, y) for jobs in (1, 2)
    )
    assert together.cv_results_["mean_test_score"].tolist() == alone.cv_results_["mean_test_score"].tolist()
    assert together.best_params_["tree__max_depth"] > 1


def test_another_algorithm_brings_its_own_defaults():
    switched = clone(estimator("cart", max_depth=3)).set_params(algorithm="c45")
    assert switched.get_params() == estimator("c45", max_depth=3).get_params()
    assert clone(estimator("cart")).set_params(algorithm="mlp", epochs=3).get_params()["epochs"] == 3


@pytest.mark.parametrize("algorithm", ["id3", "c45", "cart", "mlp"])
def test_cross_validation_in_a_pipeline(algorithm):
    X, y = load_iris(return_X_y=True)
    assert cross_val_score(make_pipeline(StandardScaler(), estimator(algorithm)), X, y, cv=3).mean() > 0.88


def test_predictions_keep_the_type_of_y():
    X, y = load_iris(return_X_y=True)
    for labels in (y * 10 + 5, np.array(["c", "a", "b"])[y], y == 1):
        fitted = estimator("cart", pruning="none").fit(X, labels)
        assert is_classifier(fitted)
        assert fitted.predict(X).tolist() == labels.tolist()
        assert fitted.classes_[fitted.predict_proba(X).argmax(axis=1)].tolist() == labels.tolist()


def test_amounts_are_regressed_even_when_whole():
    X, y = load_diabetes(return_X_y=True)
    for amounts in (y, y.astype(int)):
        fitted = estimator("cart", max_depth=3).fit(X, amounts)
        assert is_regressor(fitted)
        assert not hasattr(fitted, "predict_proba")
        assert 0.3 < fitted.score(X, y) < 0.7


def test_grid_search_reaches_the_parameters():
    X, y = load_iris(return_X_y=True)
    search = GridSearchCV(estimator("cart", pruning="none"), {"max_depth": [1, 3]}, cv=3).fit(X, y)
    assert search.best_params_ == {"max_depth": 3}
    assert repr(clone(search.best_estimator_)).count("=") == 2


def test_frames_with_categories_and_gaps():
    frame = pd.read_csv(SAMPLE["loans"])
    X, y = frame.drop(columns="outcome"), frame["outcome"]
    fitted = estimator("c45").fit(X[:400], y[:400])
    assert fitted.score(X[400:], y[400:]) > 0.8
    assert (estimator("c45").fit(X[:400].values, y[:400]).predict(X.values) == fitted.predict(X)).all()
    assert fitted.predict(X[400:401])[0] == fitted.predict(X[400:])[0]


def test_weights_count():
    X, y = np.zeros((3, 1)), np.array(["a", "a", "b"])
    assert estimator("cart").fit(X, y, sample_weight=[1, 1, 9]).predict(X[:1]) == ["b"]


def test_misuse_is_named():
    with pytest.raises(InputError, match="does not predict"):
        estimator("apriori")
    with pytest.raises(InputError, match="is for classification, not"):
        estimator("c45", task="regression")
    with pytest.raises(NotFittedError):
        estimator("cart").predict([[1.0]])
    with pytest.raises(ValueError, match="continuous"):
        estimator("c45").fit([[1], [2]], [0.5, 0.7])
    with pytest.raises(ValueError, match="features"):
        estimator("c45").fit([[1], [2]], [0, 1]).predict([[1, 2]])
