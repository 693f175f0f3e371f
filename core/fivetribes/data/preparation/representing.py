"""Putting prepared rows through a representation, a slice at a time, and checking what comes out."""

from collections.abc import Iterator

import numpy as np

from fivetribes.contract.blas import one_blas_thread
from fivetribes.contract.model import Model
from fivetribes.contract.pauses import Pauses
from fivetribes.contract.representation import Representation
from fivetribes.data.dataset import Dataset
from fivetribes.data.preparation.derived import MOST_CELLS
from fivetribes.errors import BadAnswer, InputError, PluginFault
from fivetribes.translation import tr

_CELLS_PER_SLICE = 250_000
_WORK_PER_SLICE = 100_000_000


def require_representation(model: Model, given: Dataset) -> Representation:
    if not (
        isinstance(model, Representation) and model.input_size == len(given.features) and model.code_size
    ):
        raise BadAnswer(tr("An algorithm that learns codes must return a Representation of all the inputs."))
    return model


def code_names(size: int) -> list[str]:
    return [f"code {number + 1}" for number in range(size)]


def slices(model: Representation, rows: int) -> Iterator[slice]:
    widest = max(model.input_size, model.code_size)
    size = max(1, min(_CELLS_PER_SLICE // widest, _WORK_PER_SLICE // max(1, model.work_per_row())))
    return (slice(first, first + size) for first in range(0, rows, size))


def encoded(model: Representation, X: np.ndarray) -> np.ndarray:
    return _answer(model, "encode", X, model.code_size)


def decoded(model: Representation, codes: np.ndarray) -> np.ndarray:
    return _answer(model, "decode", codes, model.input_size)


def encoding(model: Representation, X: np.ndarray) -> Pauses[np.ndarray]:
    """The codes of any number of rows, stored by columns."""
    if len(X) * model.code_size > MOST_CELLS:
        raise InputError(
            tr(
                "Codes of {code_size:,} numbers for {count:,} rows are over the limit of {most_cells:,} "
                "cells. Choose a shorter code.",
                code_size=model.code_size,
                count=len(X),
                most_cells=MOST_CELLS,
            )
        )
    codes = np.empty((len(X), model.code_size), order="F")
    for rows in slices(model, len(X)):
        codes[rows] = encoded(model, X[rows])
        yield
    return codes


def _answer(model: Representation, method: str, given: np.ndarray, width: int) -> np.ndarray:
    with one_blas_thread():  # so that sums are rounded alike in folds and outside them
        answer = np.asarray(getattr(model, method)(given), np.float64)
    if answer.shape != (wanted := (len(given), width)):
        raise PluginFault(
            tr(
                "{name}.{method} gave the shape {shape} and must give {wanted}",
                name=type(model).__name__,
                method=method,
                shape=answer.shape,
                wanted=wanted,
            )
        )
    if not np.isfinite(answer).all():
        raise BadAnswer(tr("The model's codes or rebuilt rows are not finite numbers. Try other settings."))
    return answer
