"""A table or baskets, row by row."""

from functools import partial

import numpy as np

from fivetribes.data.baskets import Baskets
from fivetribes.data.table import Column, Table
from fivetribes_desktop.views.table import TableColumn


def table_column(column: Column) -> TableColumn:
    help = f"{column.name}\n{column.kind}, {column.role}"
    return TableColumn(column.name, column.cell, partial(_sort_keys, column), not column.is_coded, help=help)


def source_columns(source: Table | Baskets) -> list[TableColumn]:
    title = "Row" if isinstance(source, Table) else "Basket"
    numbers = TableColumn(title, lambda row: f"{row + 1:,}", partial(np.arange, len(source)), numeric=True)
    if isinstance(source, Table):
        return [numbers, *map(table_column, source.columns)]
    sizes = TableColumn(
        "Size", lambda row: str(len(source.basket(row))), partial(np.diff, source.starts), numeric=True
    )
    return [numbers, sizes, TableColumn("Items", lambda row: ", ".join(source.basket(row)), stretch=True)]


def _sort_keys(column: Column) -> np.ndarray:
    """Categories keep their own order, text goes by the alphabet, and gaps come last."""
    if not column.is_coded:
        return column.values
    ranks = np.arange(len(column.categories), dtype=np.float64)
    if column.kind == "text":
        texts = np.array([text[:24].casefold() for text in column.categories], dtype="U24")
        ranks[np.argsort(texts, kind="stable")] = ranks.copy()
    return np.append(ranks, np.nan)[column.values]
