"""Classifiers and regressors."""

from dataclasses import replace
from numbers import Real
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.metrics import accuracy_score, r2_score
from sklearn.utils import ClassifierTags, RegressorTags, Tags
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import (
    check_consistent_length,
    column_or_1d,
)

from fivetribes.contract.discovery import installed
from fivetribes.data.table import Column, Table
from fivetribes.errors import InputError
from fivetribes.running.fit import algorithm_class
from fivetribes.running.plain_answers import answers_for, chances_for
from fivetribes.sklearn.adapter import Adapter


class Estimator(Adapter):
    tasks = ("classification", "regression")

    def __sklearn_tags__(self) -> Tags:
        tags, guesses = super().__sklearn_tags__(), installed().find(self.algorithm).baseline
        tags.target_tags.required, tags.input_tags.sparse = True, self._reads_texts()
        if "classification" in self._tasks():
            tags.estimator_type, tags.classifier_tags = "classifier", ClassifierTags(poor_score=guesses)
        else:
            tags.estimator_type, tags.regressor_tags = "regressor", RegressorTags(poor_score=guesses)
        return tags

    def fit(self, X: Any, y: Any) -> Self:
        return self._fit(X, y, None)

    def _fit(self, X: Any, y: Any, sample_weight: Any) -> Self:
        self._forget()
        check_consistent_length(X, y)
        inputs = self._table(X, reset=True).columns
        y = column_or_1d(y, warn=True)
        labelled = self._labelled(y)
        target = _with_gaps(self._target(_narrowed(y[labelled]), _unused_name(inputs)), labelled)
        task = "classification" if target.is_coded else "regression"
        self._learn(Table((*inputs, target)), task, sample_weight)
        return self

    def _labelled(self, y: np.ndarray) -> np.ndarray:
        """For an algorithm that accepts unlabelled rows, NaN, None and a class of -1 mark them."""
        if not algorithm_class(installed().find(self.algorithm)).accepts.unlabelled or pd.isna(y).all():
            return np.ones(len(y), bool)
        known = ~pd.isna(y)
        if "classification" not in self._tasks() or (y.dtype.kind == "f" and (np.floor(y) < y).any()):
            return known
        others = known & ~pd.Series(y).isin([-1, "-1"]).to_numpy()
        # Beside a single other class, -1 is a class itself.
        classes = set(self.classes_) if hasattr(self, "classes_") else set(y[others])
        return known if len(classes - {-1, "-1"}) < 2 else others

    def _target(self, y: np.ndarray, name: str) -> Column:
        if pd.isna(y).any() or (y.dtype.kind == "f" and np.isinf(y).any()):
            raise InputError("y contains NaN or infinity.")
        tasks = self._tasks()
        if y.dtype.kind in "fiu":
            number = Column(name, "number", y.astype(np.float64), role="target")
            fractions = y.dtype.kind == "f" and bool((np.rint(y) != y).any())
            # Integers are classes unless most values are rare; floats need to look like classes.
            either = len(tasks) == 2
            repeated = either and y.dtype.kind != "f" and len(np.unique(y)) <= max(20, len(y) ** 0.5)
            if tasks == ["regression"] or (either and not (repeated or number.looks_like_classes)):
                return number
            if fractions:
                raise InputError(f"Unknown label type: continuous. {self!r} predicts classes.")
        self.classes_ = np.unique(pd.unique(y)).astype(y.dtype)  # sorting every row would take far longer
        numbered = y.dtype.kind in "iu" and np.array_equal(self.classes_, np.arange(len(self.classes_)))
        codes = y if numbered else self.classes_.searchsorted(y)
        return Column(name, "category", codes.astype(np.int32), tuple(map(str, self.classes_)), "target")

    def predict(self, X: Any) -> np.ndarray:
        _, rows = self._model_and_rows(X)
        answers = answers_for(self.run_, rows)
        return self.classes_[answers] if self.run_.classes else answers

    def _has_probabilities(self) -> bool:
        if "classification" not in self._tasks():
            return False
        model = self._trial_model("classification")
        return model is None or model.has_probabilities

    def _has_decision_function(self) -> bool:
        if "classification" not in self._tasks():
            return False
        model = self._trial_model("classification")
        return model is not None and model.has_decision_function

    @available_if(_has_probabilities)
    def predict_proba(self, X: Any) -> np.ndarray:
        _, rows = self._model_and_rows(X)
        return chances_for(self.run_, rows)

    @available_if(_has_decision_function)
    def decision_function(self, X: Any) -> np.ndarray:
        model, rows = self._model_and_rows(X)
        return model.decision_function(rows)

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Accuracy for classes, and R² for numbers. Unlabelled rows do not count."""
        predicted, y = self.predict(X), column_or_1d(y)
        check_consistent_length(predicted, y, sample_weight)
        rows = self._labelled(y)
        weights = None if sample_weight is None else np.asarray(sample_weight)[rows]
        measure = accuracy_score if self.run_.classes else r2_score
        return measure(_narrowed(y[rows]), predicted[rows], sample_weight=weights)


class WeightedEstimator(Estimator):
    """A class apart, because scikit-learn reads the signature of `fit` to see whether weights are taken."""

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        return self._fit(X, y, sample_weight)


def _narrowed(y: np.ndarray) -> np.ndarray:
    """Numbers are objects where None stood among them."""
    return np.array(y.tolist()) if y.dtype == object and all(isinstance(each, Real) for each in y) else y


def _with_gaps(column: Column, known: np.ndarray) -> Column:
    values = np.full(len(known), -1 if column.is_coded else np.nan, column.values.dtype)
    values[known] = column.values
    return replace(column, values=values)


def _unused_name(columns: tuple[Column, ...]) -> str:
    name, taken = "y", {column.name.strip().casefold() for column in columns}
    while name in taken:
        name += "_"
    return name
