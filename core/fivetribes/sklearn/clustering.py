"""Clusterers. As in scikit-learn, clusters are numbered from 0, and noise is -1."""

from typing import Any, Self

import numpy as np
from sklearn.base import ClusterMixin
from sklearn.utils.metaestimators import available_if

from fivetribes.contract.algorithm import finish
from fivetribes.running.placing import own_labels, placing
from fivetribes.sklearn.adapter import Adapter


class ClusterEstimator(ClusterMixin, Adapter):
    tasks = ("clustering",)

    def fit(self, X: Any, y: Any = None) -> Self:
        return self._fit(X, None)

    def _fit(self, X: Any, sample_weight: Any) -> Self:
        self._forget()
        self._learn_alone(self._table(X, reset=True), "clustering", sample_weight)
        self.labels_ = finish(own_labels(self.run_))
        return self

    def _places_new_rows(self) -> bool:
        return getattr(self._trial_model("clustering"), "places_new_rows", True)

    def _has_probabilities(self) -> bool:
        return getattr(self._trial_model("clustering"), "has_probabilities", False)

    @available_if(_places_new_rows)
    def predict(self, X: Any) -> np.ndarray:
        _, rows = self._model_and_rows(X)
        return finish(placing(self.run_, rows, probabilities=False))[0]

    @available_if(_has_probabilities)
    def predict_proba(self, X: Any) -> np.ndarray:
        model, rows = self._model_and_rows(X)
        return model.predict_proba(rows)


class WeightedClusterEstimator(ClusterEstimator):
    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        return self._fit(X, sample_weight)
