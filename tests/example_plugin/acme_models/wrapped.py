"""Scikit-learn's estimators, which run in a child process."""

from fivetribes import Accepts, Field, Wrapper


class ExtraTrees(Wrapper):
    classifier = "sklearn.ensemble:ExtraTreesClassifier"
    regressor = "sklearn.ensemble:ExtraTreesRegressor"
    accepts = Accepts(unscaled=True, weights=True)

    n_estimators: int = Field(30, ge=1, title="Trees")
    min_samples_leaf: int = Field(1, ge=1, title="Fewest rows in a leaf", search=[1, 5, 20])
