"""Each stage of preparation is a list of columns, each derived from one column of the stage before."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any, Self

import numpy as np

from fivetribes.contract.memory import require_memory
from fivetribes.contract.model import Feature, Record
from fivetribes.contract.pauses import Pauses
from fivetribes.data.dataset import Dataset
from fivetribes.data.texts import Texts, texts_of, with_texts
from fivetribes.errors import InputError
from fivetribes.translation import tr

MOST_CELLS = 500_000_000  # 4 GB
_CELLS_PER_BLOCK = 60_000  # enough to hide the cost of each NumPy call, and few enough to stay in the cache


class Derived(Record):
    """By itself, a plain copy."""

    feature: Feature
    source: int

    def suits(self, source: Feature) -> bool:
        """Asked of one that is loaded: whether from that column it makes only what `feature` allows."""
        return self.feature == source and source.form != "date"

    def values(self, column: np.ndarray, texts: Texts | None) -> np.ndarray:
        return column

    @classmethod
    def convert(cls, records: Sequence[Self], block: np.ndarray, texts: Mapping[int, Texts]) -> None:
        """Turn the records' source columns into their own, in place. `block` is columns by rows."""
        for record, column in zip(records, block, strict=True):
            column[:] = record.values(column, texts.get(record.source))


def blocks(columns: Any, rows: int) -> Iterator[Any]:
    """A list or an array with an entry per column, in slices that are quick to work on at once."""
    size = max(1, _CELLS_PER_BLOCK // max(1, rows))
    return (columns[first : first + size] for first in range(0, len(columns), size))


def derive(stage: Sequence[Derived], X: np.ndarray, texts: Mapping[int, Texts]) -> Pauses[np.ndarray]:
    if len(X) * len(stage) > MOST_CELLS:
        raise InputError(
            tr(
                "Preparing this data would make {count:,} columns of {total:,} rows, and the limit is "
                "{most_cells:,} cells. Ignore some columns, or allow fewer 0/1 columns or words.",
                count=len(stage),
                total=len(X),
                most_cells=MOST_CELLS,
            )
        )
    require_memory(8 * len(X) * len(stage), tr("Preparing this data"), tr("Keep fewer rows or columns."))
    for column_texts in texts.values():
        yield from column_texts.indexing()
    made, filled = np.empty((len(stage), len(X))), 0
    for _, alike in groupby(stage, type):
        for records in blocks(list(alike), len(X)):
            block, sources = made[filled : filled + len(records)], [record.source for record in records]
            first, end = sources[0], sources[0] + len(sources)
            is_run = sources == list(range(first, end))  # which needs no second copy
            block[:] = X.T[first:end] if is_run else X.T[sources]
            records[0].convert(records, block, texts)
            filled += len(records)
            yield
    kept = {at: texts[each.source] for at, each in enumerate(stage) if each.feature.form == "text"}
    return with_texts(made.T, kept)


def derive_data(stage: Sequence[Derived], data: Dataset) -> Pauses[Dataset]:
    X = yield from derive(stage, data.X, data.texts)
    return replace(data, X=X, features=tuple(derived.feature for derived in stage), texts=texts_of(X))


def known_values(data: Dataset, source: int) -> tuple[np.ndarray, np.ndarray | None]:
    """One column without its gaps, and the weights of those rows."""
    values, weights = data.X[:, source], data.weights
    if (gaps := np.isnan(values)).any():
        return values[~gaps], None if weights is None else weights[~gaps]
    return values, weights
