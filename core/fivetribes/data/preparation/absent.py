"""Categories that a column lists but no training row has, as in a fold or after a filter.

They are treated as a new file's unseen ones are. Otherwise a check would score a model other than the one
that predicts.
"""

from collections.abc import Sequence

import numpy as np

from fivetribes.contract.model import Feature, Record
from fivetribes.contract.pauses import Pauses
from fivetribes.contract.soundness import is_array
from fivetribes.data.dataset import Dataset
from fivetribes.data.matching import UNSEEN


class Absent(Record):
    source: int
    codes: np.ndarray

    def suits(self, features: Sequence[Feature]) -> bool:
        return 0 <= self.source < len(features) and is_array(self.codes, np.int64, self.codes.size)


def absent_from(data: Dataset) -> Pauses[tuple[Absent, ...]]:
    found = []
    for source, feature in enumerate(data.features):
        if feature.categories is not None:
            if len(codes := np.flatnonzero(data.extent(source) == 0)):
                found.append(Absent(source=source, codes=codes.astype(np.int64)))
            yield
    return tuple(found)


def as_unseen(absent: Sequence[Absent], X: np.ndarray) -> Pauses[np.ndarray]:
    marked = X
    for each in absent:
        if (rows := np.isin(X[:, each.source], each.codes)).any():
            marked = X.copy(order="F") if marked is X else marked
            marked[rows, each.source] = UNSEEN
        yield
    return marked
