"""A typical row to start from, for asking a model "what if?"."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from fivetribes.contract.algorithm import Progress, Steps
from fivetribes.data.dataset import Dataset
from fivetribes.data.readers import reading
from fivetribes.data.table import Column, Table
from fivetribes.running.predicting import predicting
from fivetribes.running.prediction import Prediction
from fivetribes.running.run import Run
from fivetribes.translation import tr
from fivetribes.words import short_number

_ROWS_LOOKED_AT = 10_000


@dataclass(frozen=True, eq=False)
class TypicalRow:
    run: Run
    table: Table  # each input's median or commonest value, in the order of the training file
    extents: Mapping[str, np.ndarray]

    def text(self, name: str) -> str:
        """Spelt so that it would be read back as the same value."""
        return _with_its_mark(self.table[name].cell(0), self.table[name])

    def choices(self, name: str) -> list[str]:
        """The categories that training had rows of."""
        column = self.table[name]
        codes = np.flatnonzero(self.extents[name]).tolist() if column.kind == "category" else []
        return [column.categories[code] for code in codes]

    def limits(self, name: str) -> str:
        """The range of a number or a date in training."""
        column, extent = self.table[name], self.extents[name]
        if column.is_coded or np.isnan(extent).any():
            return ""
        ends = replace(column, values=extent)
        low, high = (ends.cell(end) if column.kind == "date" else short_number(extent[end]) for end in (0, 1))
        return _with_its_mark(tr("{low} to {high}", low=low, high=high), column)

    def predicting(self, typed: Mapping[str, str]) -> Steps[Prediction]:
        """With some cells typed over. Only those are read, so thousands of inputs cost little."""
        table = self.table
        if typed:
            read = yield from reading(typed, None, self.run.source, every_row=True)
            assert isinstance(read, Table)
            columns = tuple(read[c.name] if c.name in typed else c for c in table.columns)
            table = Table(columns, read.name, read.notes)
        return (yield from predicting(self.run, table))


def typical_row(run: Run) -> Steps[TypicalRow]:
    data, source = run.dataset, run.source
    assert isinstance(source, Table)
    positions = {feature.name: position for position, feature in enumerate(data.features)}
    columns: list[Column] = []
    for column in source.columns:
        if column.name in positions:
            yield Progress(len(columns), len(positions), stage="Finding typical values")
            columns.append(replace(column, values=_typical(column, data, positions[column.name])))
    extents = {name: data.extent(position) for name, position in positions.items()}
    return TypicalRow(run, Table(tuple(columns), tr("The row")), extents)


def _with_its_mark(text: str, column: Column) -> str:
    return text.translate(str.maketrans(".,", ",.")) if column.convention == "," else text


def _typical(column: Column, data: Dataset, position: int) -> np.ndarray:
    extent = data.extent(position)
    if column.is_coded:
        return np.array([extent.argmax() if column.kind == "category" and extent.any() else -1], np.int32)
    known = data.X[:, position][~np.isnan(data.X[:, position])]
    known = np.sort(known[:: len(known) // _ROWS_LOOKED_AT + 1])
    return np.array([known[len(known) // 2] if len(known) else np.nan])
