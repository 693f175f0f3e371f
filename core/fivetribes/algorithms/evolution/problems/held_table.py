"""A table as a problem's parameter, so that a project needs nothing else to pose the problem again."""

from base64 import b64decode, b64encode
from collections.abc import Collection
from typing import Self

import numpy as np
import pydantic

from fivetribes.contract.sampling import sample_of
from fivetribes.data.table import Column, Kind, Role, Table
from fivetribes.storage.sources import verify_table
from fivetribes.translation import tr
from fivetribes.words import counted

_MOST_ROWS, _MOST_CELLS, _FEWEST_SAMPLED = 20_000, 2_000_000, 500
_NUMBERS, _CODES = np.dtype("<f8"), np.dtype("<i4")


class _Frozen(pydantic.BaseModel):
    model_config = pydantic.ConfigDict(frozen=True, extra="forbid")


class _HeldColumn(_Frozen):
    name: str
    kind: Kind
    role: Role
    categories: tuple[str, ...]
    cells: str

    @classmethod
    def of(cls, column: Column, rows: np.ndarray) -> Self:
        values, categories = column.values[rows], column.categories
        if column.kind == "text":  # only those of these rows
            kept, codes = np.unique(np.append(values, -1), return_inverse=True)
            values, categories = codes[:-1] - 1, tuple(categories[code] for code in kept[1:])
        cells = _packed(values, _CODES if column.is_coded else _NUMBERS)
        return cls(name=column.name, kind=column.kind, role=column.role, categories=categories, cells=cells)

    def column(self) -> Column:
        values = np.frombuffer(
            b64decode(self.cells), _CODES if self.kind in ("category", "text") else _NUMBERS
        )
        return Column(self.name, self.kind, values, self.categories, self.role)


class HeldTable(_Frozen):
    name: str
    rows: int
    sampled_from: int  # how many labelled rows there were
    columns: tuple[_HeldColumn, ...] = pydantic.Field(repr=False)
    weights: str = pydantic.Field(repr=False)

    @classmethod
    def of(cls, table: Table, also: Collection[object] = ()) -> Self:
        """The inputs, the target and the columns named in `also`. Of a large table, a sample of the rows."""
        assert table.target is not None
        named = [table.find(str(name)) for name in also]
        columns = [c for c in table.columns if c.role in ("input", "target") or c in named]
        labelled = np.flatnonzero(~table.target.gaps())
        most = min(_MOST_ROWS, max(_MOST_CELLS // len(columns), _FEWEST_SAMPLED))
        rows = sample_of(labelled, most, np.random.default_rng(0))
        return cls(
            name=table.name,
            rows=len(rows),
            sampled_from=len(labelled),
            columns=tuple(_HeldColumn.of(column, rows) for column in columns),
            weights="" if table.weights is None else _packed(table.weights[rows], _NUMBERS),
        )

    def table(self) -> Table:
        weights = np.frombuffer(b64decode(self.weights), _NUMBERS) if self.weights else None
        notes = (tr("This is a sample: {table}.", table=self),) * (self.rows < self.sampled_from)
        table = Table(tuple(each.column() for each in self.columns), self.name, notes, weights)
        verify_table(table)
        return table

    def __str__(self) -> str:
        rows = counted(self.rows, "row")
        if self.rows < self.sampled_from:
            return tr(
                "{name}, {rows} drawn from {total:,}", name=self.name, rows=rows, total=self.sampled_from
            )
        return tr("{name}, {rows}", name=self.name, rows=rows)


def _packed(values: np.ndarray, kind: np.dtype) -> str:
    return b64encode(values.astype(kind).tobytes()).decode()
