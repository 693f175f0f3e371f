"""Any table algorithm as a scikit-learn estimator: `estimator("cart", max_depth=3).fit(X, y).predict(X)`."""

from contextlib import closing, suppress
from dataclasses import replace
from numbers import Integral, Real
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, clone
from sklearn.metrics import accuracy_score, r2_score
from sklearn.utils import ClassifierTags, RegressorTags, Tags, check_random_state
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import (
    check_array,
    check_consistent_length,
    check_is_fitted,
    column_or_1d,
    validate_data,
)

from fivetribes.contract.algorithm import finish
from fivetribes.contract.discovery import installed
from fivetribes.contract.fields import are_settings, lists_settings, settings_inside, type_of, values_of
from fivetribes.contract.model import Model
from fivetribes.data.readers import read_like, read_table
from fivetribes.data.table import Column, Table
from fivetribes.errors import InputError
from fivetribes.running.fit import algorithm_class, plan
from fivetribes.running.prediction import prepared_rows
from fivetribes.running.rehearsal import tiny_table

_OWN_PARAMETERS = ("algorithm", "task", "random_state")
_TASKS = ("classification", "regression")


def estimator(algorithm: str, /, **parameters: Any) -> "Estimator":
    """`parameters` are the algorithm's own, plus `random_state` and `task`.

    Where an algorithm can both classify and regress, `y` decides, unless `task` names one of the two.
    """
    kind = algorithm_class(installed().find(algorithm))
    made = (WeightedEstimator if kind.accepts.weights else Estimator)(algorithm, **parameters)
    if not made._tasks():
        raise made._unsuited()
    kind.configured(made._parameters())
    return made


class Estimator(BaseEstimator):
    def __init__(
        self, algorithm: str, task: str | None = None, random_state: Any = 0, **settings: Any
    ) -> None:
        self.algorithm = algorithm
        self.task = task
        self.random_state = random_state
        self._settings = settings

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """`deep` adds those of algorithms inside, such as `estimator__n_neighbors`."""
        found: dict[str, Any] = {}
        with suppress(InputError):  # a wrong name or value is for `fit` to refuse
            kind = algorithm_class(installed().find(str(self.algorithm)))
            found = {name: f.get_default(call_default_factory=True) for name, f in kind.model_fields.items()}
            for name, value in self._parameters().items() if deep else ():
                field = kind.model_fields.get(name)
                if field and (are_settings(type_of(field)[0]) or lists_settings(field)):
                    found[name] = getattr(kind.configured({name: value}), name)
        return found | (_inner_parameters(found) if deep else {}) | self._chosen()

    def _parameters(self) -> dict[str, Any]:
        """As `fivetribes.fit` takes them."""
        return {name: _as_inner(value) for name, value in self._settings.items()}

    def _chosen(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in _OWN_PARAMETERS} | self._settings

    def __sklearn_clone__(self) -> Self:
        """Defaults stay unset, or a search over `algorithm` would give one algorithm another's."""
        made = type(self)(**{name: clone(value, safe=False) for name, value in self._chosen().items()})
        if hasattr(self, "_metadata_request"):
            made._metadata_request = clone(self._metadata_request)
        return made

    def set_params(self, **parameters: Any) -> Self:
        known = self.get_params() | Estimator(parameters.get("algorithm", self.algorithm)).get_params()
        for name, value in sorted(parameters.items(), key=lambda item: item[0].count("__")):
            if "__" in name:  # the algorithm that it is for may just have been set
                known = self.get_params()
            if name not in known:
                raise ValueError(
                    f"Invalid parameter {name!r} for {self.algorithm}. The choices are {[*known]}."
                )
            if name in _OWN_PARAMETERS:
                setattr(self, name, value)
            else:
                # Another algorithm inside brings its own settings.
                kept = {key: old for key, old in self._settings.items() if not key.startswith(f"{name}__")}
                self._settings = kept | {name: value}
        return self

    def __repr__(self, N_CHAR_MAX: int = 700) -> str:
        defaults = Estimator(self.algorithm).get_params()
        changed = [f"{k}={v!r}" for k, v in self._chosen().items() if repr(v) != repr(defaults.get(k))]
        return f"estimator({', '.join([repr(self.algorithm), *changed])})"

    def _tasks(self) -> list[str]:
        """What it may be doing: one task once it is fitted, told, or able to do only one."""
        if hasattr(self, "run_"):
            return [self.run_.task.name]
        offered = installed().find(self.algorithm).tasks
        return [task for task in _TASKS if task in offered and self.task in (None, task)]

    def _unsuited(self) -> InputError:
        if offered := [task for task in installed().find(self.algorithm).tasks if task in _TASKS]:
            return InputError(f"{self.algorithm} is for {' or '.join(offered)}, not {self.task!r}.")
        return InputError(f"{self.algorithm} does not predict a column, so it cannot be an estimator.")

    def __sklearn_tags__(self) -> Tags:
        tags, guesses = super().__sklearn_tags__(), installed().find(self.algorithm).baseline
        tags.target_tags.required = tags.input_tags.allow_nan = tags.input_tags.categorical = True
        if "classification" in self._tasks():
            tags.estimator_type, tags.classifier_tags = "classifier", ClassifierTags(poor_score=guesses)
        else:
            tags.estimator_type, tags.regressor_tags = "regressor", RegressorTags(poor_score=guesses)
        return tags

    def fit(self, X: Any, y: Any) -> Self:
        return self._fit(X, y, None)

    def _fit(self, X: Any, y: Any, sample_weight: Any) -> Self:
        for fitted in ("run_", "classes_"):
            if hasattr(self, fitted):
                delattr(self, fitted)
        if not self._tasks():
            raise self._unsuited()
        check_consistent_length(X, y)
        inputs = self._table(X, reset=True).columns
        y = column_or_1d(y, warn=True)
        labelled = self._labelled(y)
        target = _with_gaps(self._target(_narrowed(y[labelled]), _unused_name(inputs)), labelled)
        task = "classification" if target.is_coded else "regression"
        seed = self.random_state
        seed = seed if isinstance(seed, Integral) else int(check_random_state(seed).randint(2**31 - 1))
        table = Table((*inputs, target))
        run = plan(
            self.algorithm, table, self._parameters(), task=task, weights=sample_weight, seed=int(seed)
        )
        finish(run.learning())
        self.run_ = run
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
        self.classes_, codes = np.unique(y, return_inverse=True)
        return Column(name, "category", codes.astype(np.int32), tuple(map(str, self.classes_)), "target")

    def _table(self, X: Any, reset: bool) -> Table:
        """Every column is an input, as scikit-learn expects, and is matched by position."""
        if (frame := _frame_with_words(X)) is not None:
            columns = (read_table(frame) if reset else self._read_as_trained(frame)).columns
        else:
            numbers = check_array(X, dtype=np.float64, ensure_all_finite="allow-nan")
            columns = tuple(Column("", "number", values) for values in numbers.T)
        validate_data(self, X, reset=reset, skip_check_array=True)
        names = getattr(self, "feature_names_in_", [f"x{position}" for position in range(len(columns))])
        return Table(
            tuple(replace(c, name=name, role="input") for c, name in zip(columns, names, strict=True))
        )

    def _read_as_trained(self, X: pd.DataFrame) -> Table:
        validate_data(self, X, reset=False, skip_check_array=True)
        trained = self.run_.source
        assert isinstance(trained, Table)
        return read_like(X.set_axis([column.name for column in trained.inputs], axis=1), trained)

    def _model_and_rows(self, X: Any) -> tuple[Model, np.ndarray]:
        check_is_fitted(self)
        assert self.run_.model is not None
        return self.run_.model, prepared_rows(self.run_, self._table(X, reset=False), warn=False)

    def predict(self, X: Any) -> np.ndarray:
        model, rows = self._model_and_rows(X)
        return self.classes_[model.predict(rows)] if self.run_.classes else model.predict(rows)

    def _has_probabilities(self) -> bool:
        if "classification" not in self._tasks():
            return False
        model = self.run_.model if hasattr(self, "run_") else self._trial_model()
        return model is None or model.has_probabilities

    def _has_decision_function(self) -> bool:
        if "classification" not in self._tasks():
            return False
        model = self.run_.model if hasattr(self, "run_") else self._trial_model()
        return model is not None and model.has_decision_function

    def _trial_model(self) -> Model | None:
        """Only a model knows whether it gives probabilities, and meta-estimators ask before they fit."""
        with suppress(InputError):
            run = plan(self.algorithm, tiny_table(False), self._parameters(), task="classification")
            with closing(run.learning()) as steps:
                return next((step.model() for step in steps if step.model), None) or run.model
        return None

    @available_if(_has_probabilities)
    def predict_proba(self, X: Any) -> np.ndarray:
        model, rows = self._model_and_rows(X)
        return model.predict_proba(rows)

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


def _as_inner(value: Any) -> Any:
    """Our own estimators, alone, in a list or in scikit-learn's list of named ones, as they are saved."""
    if isinstance(value, Estimator):
        return {"id": value.algorithm, "parameters": value._parameters()}
    if type(value) not in (list, tuple):
        return value
    named = len(value) == 2 and isinstance(value, tuple) and isinstance(value[1], Estimator)
    return _as_inner(value[1]) if named and isinstance(value[0], str) else type(value)(map(_as_inner, value))


def _inner_parameters(values: dict[str, Any]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for name, value in values.items():
        for path, held in settings_inside(name, value).items():
            own = values_of(held.inside)
            prefix = path.replace(".", "__")
            found |= {f"{prefix}__{key}": each for key, each in (own | _inner_parameters(own)).items()}
    return found


def _narrowed(y: np.ndarray) -> np.ndarray:
    """Numbers are objects where None stood among them."""
    return np.array(y.tolist()) if y.dtype == object and all(isinstance(each, Real) for each in y) else y


def _with_gaps(column: Column, known: np.ndarray) -> Column:
    values = np.full(len(known), -1 if column.is_coded else np.nan, column.values.dtype)
    values[known] = column.values
    return replace(column, values=values)


def _frame_with_words(X: Any) -> pd.DataFrame | None:
    """`X` as a frame for the reader, unless it is plain numbers."""
    if isinstance(X, np.ndarray) and X.ndim == 2 and X.dtype.kind in "OU":
        X = pd.DataFrame(X).infer_objects()
    elif not isinstance(X, pd.DataFrame) or all(dtype.kind in "fiu" for dtype in X.dtypes):
        return None
    for name, cells in X.items():
        if cells.dtype == object and {dict, list, set, tuple, np.ndarray} & set(map(type, cells)):
            raise TypeError(
                f"The X argument must be made of strings and numbers, but column {name!r} holds collections."
            )
    return X


def _unused_name(columns: tuple[Column, ...]) -> str:
    name, taken = "y", {column.name.strip().casefold() for column in columns}
    while name in taken:
        name += "_"
    return name
