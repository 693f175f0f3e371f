"""Each stage of preparation is a list of columns, each derived from one column of the stage before."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from fivetribes.contract.model import Feature, Record
from fivetribes.contract.pauses import Pauses
from fivetribes.data.dataset import Dataset
from fivetribes.data.texts import Texts
from fivetribes.errors import InputError

MOST_CELLS = 500_000_000  # 4 GB


class Derived(Record):
    """By itself, a plain copy."""

    feature: Feature
    source: int

    def values(self, column: np.ndarray, texts: Texts | None) -> np.ndarray:
        return column


def derive(stage: Sequence[Derived], X: np.ndarray, texts: Mapping[int, Texts]) -> Pauses[np.ndarray]:
    if len(X) * len(stage) > MOST_CELLS:
        raise InputError(
            f"Preparing this data would make {len(stage):,} columns of {len(X):,} rows, and the limit is "
            f"{MOST_CELLS:,} cells. Ignore some columns, or allow fewer 0/1 columns or words."
        )
    for column_texts in texts.values():
        yield from column_texts.indexing()
    made = np.empty((len(X), len(stage)), order="F")
    for position, derived in enumerate(stage):
        made[:, position] = derived.values(X[:, derived.source], texts.get(derived.source))
        yield
    return made


def derive_data(stage: Sequence[Derived], data: Dataset) -> Pauses[Dataset]:
    X = yield from derive(stage, data.X, data.texts)
    return replace(data, X=X, features=tuple(derived.feature for derived in stage), texts={})


def known_values(data: Dataset, source: int) -> tuple[np.ndarray, np.ndarray | None]:
    """One column without its gaps, and the weights of those rows."""
    values, weights = data.X[:, source], data.weights
    if (gaps := np.isnan(values)).any():
        return values[~gaps], None if weights is None else weights[~gaps]
    return values, weights
