"""Algorithms that learn codes, as transformers."""

from typing import Any, Self

import numpy as np
from sklearn.base import ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils.validation import check_array, check_is_fitted

from fivetribes.contract.algorithm import finish
from fivetribes.contract.pauses import quietly
from fivetribes.data.preparation.representing import code_names, encoding
from fivetribes.evaluation.rebuilding import row_errors
from fivetribes.running.codes import representation_of
from fivetribes.sklearn.adapter import Adapter


class CodeEstimator(ClassNamePrefixFeaturesOutMixin, TransformerMixin, Adapter):
    tasks = ("representation",)

    def fit(self, X: Any, y: Any = None) -> Self:
        return self._fit(X, None)

    def _fit(self, X: Any, sample_weight: Any) -> Self:
        self._forget()
        self._learn_alone(self._table(X, reset=True), "representation", sample_weight)
        return self

    @property
    def _n_features_out(self) -> int:
        return representation_of(self.run_).code_size

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        count = len(super().get_feature_names_out(input_features))  # which checks the names
        return np.array(code_names(count), object)

    def transform(self, X: Any) -> np.ndarray:
        _, rows = self._model_and_rows(X)
        return finish(quietly(encoding(representation_of(self.run_), rows)))

    def inverse_transform(self, X: Any) -> np.ndarray:
        """In the units of the training rows. A category comes back as its 0/1 columns."""
        check_is_fitted(self)
        return self.run_.decode(check_array(X, dtype=np.float64))

    def score_samples(self, X: Any) -> np.ndarray:
        """Minus each row's reconstruction error: as for outlier detectors, lower is more unusual."""
        _, rows = self._model_and_rows(X)
        return -finish(quietly(row_errors(representation_of(self.run_), rows)))

    def score(self, X: Any, y: Any = None) -> float:
        """Minus the RMSE, so that a search for the highest score finds the best reconstruction."""
        return -float(np.sqrt(np.mean(self.score_samples(X) ** 2)))


class WeightedCodeEstimator(CodeEstimator):
    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        return self._fit(X, sample_weight)
