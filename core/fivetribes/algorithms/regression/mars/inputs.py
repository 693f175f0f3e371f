"""The columns that terms are built from: numbers, and 0/1 marks for categories and gaps."""

from typing import Literal

import numpy as np

from fivetribes.algorithms.regression.smoothing import mean_of, unit_of
from fivetribes.contract.model import Feature, Record
from fivetribes.contract.pauses import Pauses
from fivetribes.contract.soundness import finite, within
from fivetribes.data.dataset import Dataset

MOST_CATEGORIES = 100  # of one column; rarer ones share the level that has no mark

_FARTHEST = 1e20  # in units, of a new value; a product of ten must leave room for the target


class Input(Record):
    source: int
    kind: Literal["number", "category", "gap"]
    category: int = 0
    unit: float = 1.0
    fill: float = 0.0  # what a gap counts as, in that unit

    @np.errstate(over="ignore")
    def values(self, X: np.ndarray) -> np.ndarray:
        column = X[:, self.source]
        gaps = np.isnan(column)
        if self.kind == "gap":
            return gaps.astype(np.float64)
        known = column / self.unit if self.kind == "number" else (column == self.category).astype(np.float64)
        known[gaps] = self.fill
        return known.clip(-_FARTHEST, _FARTHEST, out=known)

    def suits(self, features: tuple[Feature, ...]) -> bool:
        if not (within(self.source, 0, len(features)) and self.unit > 0 and finite(self.unit, self.fill)):
            return False
        categories = features[self.source].categories
        if self.kind == "category":
            return within(self.category, 0, len(categories or ()))
        return self.kind == "gap" or categories is None


def inputs_of(data: Dataset, counts: np.ndarray) -> Pauses[list[Input]]:
    """Those that vary. A column with gaps gets a mark for them, so that they have a level of their own."""
    inputs = []
    for source, feature in enumerate(data.features):
        column = data.X[:, source]
        gaps = np.isnan(column)
        if gaps.all():
            continue
        if feature.categories is not None:
            inputs += _marks(source, column[~gaps].astype(np.int64), counts[~gaps], bool(gaps.any()))
        elif np.fmin.reduce(column) < np.fmax.reduce(column):
            unit = unit_of(column)
            inputs.append(Input(source=source, kind="number", unit=unit, fill=mean_of(column / unit, counts)))
        if gaps.any():
            inputs.append(Input(source=source, kind="gap"))
        yield
    return inputs


def _marks(source: int, codes: np.ndarray, counts: np.ndarray, has_gaps: bool) -> list[Input]:
    """Where training met no gap, a later one gets the average over the categories."""
    shares = np.bincount(codes, counts) / counts.sum()
    present = np.flatnonzero(shares)
    marked = np.sort(present[np.argsort(-shares[present], kind="stable")[:MOST_CATEGORIES]])
    return [
        Input(source=source, kind="category", category=code, fill=0 if has_gaps else shares[code])
        for code in marked[1 if len(marked) <= 2 else 0 :].tolist()  # of two, one says it all
    ]
