"""What every estimator shares: parameters as scikit-learn handles them, and `X` as a table."""

from contextlib import closing, suppress
from dataclasses import replace
from numbers import Integral
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from scipy.sparse import issparse
from sklearn.base import BaseEstimator, clone
from sklearn.utils import Tags, assert_all_finite, check_random_state
from sklearn.utils.validation import (
    check_array,
    check_is_fitted,
    validate_data,
)

from fivetribes.contract.algorithm import finish
from fivetribes.contract.discovery import installed
from fivetribes.contract.fields import are_settings, lists_settings, settings_inside, type_of, values_of
from fivetribes.contract.model import Model
from fivetribes.contract.threads import parallel_map
from fivetribes.data.readers import read_like, read_table
from fivetribes.data.table import Column, Table
from fivetribes.errors import InputError
from fivetribes.running.fit import algorithm_class, plan
from fivetribes.running.options import Options
from fivetribes.running.plain_answers import prepared_rows
from fivetribes.running.rehearsal import tiny_table
from fivetribes.running.run import Run
from fivetribes.sklearn.sparse import table_of_counts

_CELLS_CHECKED_AT_ONCE = 1_000_000
_OWN_PARAMETERS = ("algorithm", "task", "random_state")
_TASKS = ("classification", "regression", "clustering", "representation")


class Adapter(BaseEstimator):
    tasks: ClassVar[tuple[str, ...]] = ()  # those that this kind of estimator does
    run_: Run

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
        return {name: _as_inner(value) for name, value in self._settings.items() if name != "prepare"}

    def _chosen(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in _OWN_PARAMETERS} | self._settings

    def __sklearn_clone__(self) -> Self:
        """Defaults stay unset, or a search over `algorithm` would give one algorithm another's."""
        made = type(self)(**{name: clone(value, safe=False) for name, value in self._chosen().items()})
        if hasattr(self, "_metadata_request"):
            made._metadata_request = clone(self._metadata_request)
        return made

    def set_params(self, **parameters: Any) -> Self:
        known = self.get_params() | Adapter(parameters.get("algorithm", self.algorithm)).get_params()
        for name, value in sorted(parameters.items(), key=lambda item: item[0].count("__")):
            if "__" in name:  # the algorithm that it is for may just have been set
                known = self.get_params()
            if name not in (*known, "prepare"):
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
        defaults = Adapter(self.algorithm).get_params()
        changed = [f"{k}={v!r}" for k, v in self._chosen().items() if repr(v) != repr(defaults.get(k))]
        return f"estimator({', '.join([repr(self.algorithm), *changed])})"

    def _tasks(self) -> list[str]:
        """What it may be doing: one task once it is fitted, told, or able to do only one."""
        if hasattr(self, "run_"):
            return [self.run_.task.name]
        offered = installed().find(self.algorithm).tasks
        return [task for task in self.tasks if task in offered and self.task in (None, task)]

    def _unsuited(self) -> InputError:
        if offered := [task for task in installed().find(self.algorithm).tasks if task in _TASKS]:
            return InputError(f"{self.algorithm} is for {' or '.join(offered)}, not {self.task!r}.")
        return InputError(f"{self.algorithm} does not predict a column, so it cannot be an estimator.")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.categorical = True
        return tags

    def _forget(self) -> None:
        """Before a fit, so that one that fails leaves nothing of the last."""
        for fitted in ("run_", "classes_", "labels_"):
            self.__dict__.pop(fitted, None)
        if not self._tasks():
            raise self._unsuited()

    def _learn(self, table: Table, task: str, weights: Any) -> None:
        seed = self.random_state
        seed = seed if isinstance(seed, Integral) else int(check_random_state(seed).randint(2**31 - 1))
        options = Options(
            task=task, weights=weights, seed=int(seed), prepare=self._settings.get("prepare") or {}
        )
        run = plan(self.algorithm, table, self._parameters(), **options)
        finish(run.learning())
        self.run_ = run

    def _learn_alone(self, table: Table, task: str, weights: Any) -> None:
        """With no target."""
        try:
            self._learn(table, task, weights)
        except InputError as error:
            if len(table) == 1:
                raise InputError(f"X has 1 sample. {error}") from None
            raise

    def _table(self, X: Any, reset: bool) -> Table:
        """Every column is an input, as scikit-learn expects, and is matched by position."""
        if issparse(X) and not reset and not self._counted and self._reads_texts():
            X = X.toarray()
        self._counted: bool = issparse(X) and self._reads_texts() if reset else self._counted
        if self._counted:
            table = table_of_counts(X)
            validate_data(self, X, reset=reset, skip_check_array=True)
            return table
        if (frame := _frame_with_words(X)) is not None:
            columns = (read_table(frame) if reset else self._read_as_trained(frame)).columns
        else:
            numbers = check_array(X, dtype=np.float64, ensure_all_finite=False)
            parts = np.array_split(numbers, numbers.size // _CELLS_CHECKED_AT_ONCE + 1)
            if any(parallel_map(lambda part: np.isinf(part).any(), parts)):
                assert_all_finite(numbers, allow_nan=True, input_name="X")  # in scikit-learn's words
            columns = tuple(Column("", "number", values) for values in numbers.T)
        validate_data(self, X, reset=reset, skip_check_array=True)
        names = getattr(self, "feature_names_in_", [f"x{position}" for position in range(len(columns))])
        return Table(
            tuple(replace(c, name=name, role="input") for c, name in zip(columns, names, strict=True))
        )

    def _reads_texts(self) -> bool:
        return algorithm_class(installed().find(self.algorithm)).accepts.texts

    def _read_as_trained(self, X: pd.DataFrame) -> Table:
        validate_data(self, X, reset=False, skip_check_array=True)
        trained = self.run_.source
        assert isinstance(trained, Table)
        return read_like(X.set_axis([column.name for column in trained.inputs], axis=1), trained)

    def _model_and_rows(self, X: Any) -> tuple[Model, np.ndarray]:
        check_is_fitted(self)
        assert self.run_.model is not None
        return self.run_.model, prepared_rows(self.run_, self._table(X, reset=False), warn=False)

    def _trial_model(self, task: str) -> Model | None:
        """Only a model knows what it can give, and meta-estimators ask before they fit."""
        if hasattr(self, "run_"):
            return self.run_.model
        with suppress(InputError):
            run = plan(self.algorithm, tiny_table(False), self._parameters(), task=task)
            with closing(run.learning()) as steps:
                return next((step.model() for step in steps if step.model), None) or run.model
        return None


def _as_inner(value: Any) -> Any:
    """Our own estimators, alone, in a list or in scikit-learn's list of named ones, as they are saved."""
    if isinstance(value, Adapter):
        if value._settings.get("prepare"):
            raise InputError("Give `prepare` to the outer estimator, not to one inside it.")
        return {"id": value.algorithm, "parameters": value._parameters()}
    if type(value) not in (list, tuple):
        return value
    named = len(value) == 2 and isinstance(value, tuple) and isinstance(value[1], Adapter)
    return _as_inner(value[1]) if named and isinstance(value[0], str) else type(value)(map(_as_inner, value))


def _inner_parameters(values: dict[str, Any]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for name, value in values.items():
        for path, held in settings_inside(name, value).items():
            own = values_of(held.inside)
            prefix = path.replace(".", "__")
            found |= {f"{prefix}__{key}": each for key, each in (own | _inner_parameters(own)).items()}
    return found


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
