import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone, is_classifier, is_regressor
from sklearn.datasets import load_diabetes, load_iris
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from fivetribes import InputError
from fivetribes.sklearn import estimator
from support.samples import SAMPLE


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
    with pytest.raises(NotFittedError):
        estimator("cart").predict([[1.0]])
    with pytest.raises(ValueError, match="continuous"):
        estimator("c45").fit([[1], [2]], [0.5, 0.7])
    with pytest.raises(ValueError, match="features"):
        estimator("c45").fit([[1], [2]], [0, 1]).predict([[1, 2]])
