"""Making every class count equally. Only training rows are ever balanced."""

from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np

from fivetribes.data.dataset import Dataset
from fivetribes.data.preparation.derived import MOST_CELLS
from fivetribes.errors import InputError
from fivetribes.translation import tr


def balanced(data: Dataset, method: str, takes_weights: bool, rng: np.random.Generator) -> Dataset:
    if not data.classes:
        raise InputError(
            tr(
                "Only classes can be balanced, and this run predicts a number. "
                "Leave rare classes as they are."
            )
        )
    if method == "undersample" or not takes_weights:
        data = data.take(_equal_rows(data, min if method == "undersample" else max, rng))
        if data.weights is None:
            return data
    totals = np.bincount(data.y, data.weights)
    weights = totals.sum() / np.count_nonzero(totals) / totals[data.y]
    return replace(data, weights=weights if data.weights is None else weights * data.weights)


def _equal_rows(
    data: Dataset, pick_size: Callable[[Iterable[int]], int], rng: np.random.Generator
) -> np.ndarray:
    members = [rng.permutation(np.flatnonzero(data.y == code)) for code in np.unique(data.y)]
    size = pick_size(map(len, members))
    if size * len(members) * len(data.features) > MOST_CELLS:
        raise InputError(tr("Repeating the rare classes would make too many rows. Thin the others instead."))
    return np.sort(np.concatenate([np.resize(rows, size) for rows in members]))
