"""What a child does with an estimator. The parent holds a fitted one only as bytes that it never opens."""

import inspect
import pickle
import warnings
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from fivetribes.contract.discovery import installed
from fivetribes.lazy import load


class Outcome(NamedTuple):
    state: bytes
    probabilities: bool
    warnings: tuple[str, ...]


def prepare(reference: str) -> None:
    installed()  # which makes plugins in the user's folder importable
    load(reference)


def fit(reference: str, parameters: dict[str, Any], seed: int, X: Any, y: Any, weights: Any) -> Outcome:
    make = load(reference)
    takes = inspect.signature(make).parameters
    seeded = {"random_state": seed} if "random_state" in takes else {}
    if isinstance(parameters.get("scale"), bool) and "scale" not in takes:  # then it is only for the host
        del parameters["scale"]
    estimator = make(**(seeded | parameters))
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        estimator.fit(X, y, **({} if weights is None else {"sample_weight": weights}))
    said = (str(each.message).strip().splitlines()[0] for each in caught if str(each.message).strip())
    return Outcome(pickle.dumps(estimator), hasattr(estimator, "predict_proba"), tuple(dict.fromkeys(said)))


def answer(state: bytes, X: np.ndarray, present: np.ndarray | None, classes: int) -> tuple[Any, Any]:
    """With probabilities for all the `classes`, if the codes that were `present` in training are given."""
    estimator = _opened(state)
    predicted = np.asarray(estimator.predict(X), np.float64).reshape(len(X))
    if present is None:
        return predicted, None
    chances = np.zeros((len(X), classes))
    chances[:, present] = estimator.predict_proba(X)
    return predicted, chances


@lru_cache(maxsize=1)
def _opened(state: bytes) -> Any:
    return pickle.loads(state)
