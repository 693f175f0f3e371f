"""A source, row by row."""

from dataclasses import replace
from functools import partial

import numpy as np

from fivetribes.data.challenge import Challenge
from fivetribes.data.facts import Facts
from fivetribes.data.network import Network
from fivetribes.data.table import Column, Table
from fivetribes.running.tasks import Source
from fivetribes.translation import tr, tr_in
from fivetribes.words import joined
from fivetribes_desktop.views.table import ArrayTable, TableColumn, figures

NETWORK_TITLES = (tr("Variable"), tr("States"), tr("Parents"))


def table_column(column: Column) -> TableColumn:
    help = f"{column.name}\n{joined([tr(column.kind), tr(column.role)])}"
    shown = TableColumn(column.name, column.cell, partial(_sort_keys, column), not column.is_coded, help=help)
    if column.is_coded:
        return replace(shown, texts=partial(_categories, column))
    return replace(shown, values=column.values.__getitem__) if column.kind == "number" else shown


def row_numbers(title: str, count: int) -> TableColumn:
    return TableColumn(
        title, lambda row: f"{row + 1:,}", partial(np.arange, count), True, values=lambda rows: rows + 1
    )


def source_columns(source: Source) -> list[TableColumn]:
    if isinstance(source, Challenge):
        labels, values = zip(*source.facts, strict=True)
        return [
            TableColumn(tr_in("heading", "About"), labels.__getitem__),
            TableColumn(tr("Value"), values.__getitem__, stretch=True),
        ]
    if isinstance(source, Facts):
        return [
            row_numbers(tr("Row"), len(source)),
            TableColumn(tr("Fact"), lambda row: source.fact(row)[0], stretch=True),
            TableColumn(tr("Kind"), lambda row: source.fact(row)[1], stretch=True),
        ]
    if isinstance(source, Network):
        cells = [partial(lambda at, row: source.listing(row)[at], at) for at in range(len(NETWORK_TITLES))]
        return [
            TableColumn(title, cell, stretch=True) for title, cell in zip(NETWORK_TITLES, cells, strict=True)
        ]
    numbers = row_numbers(tr("Row") if isinstance(source, Table) else tr("Basket"), len(source))
    if isinstance(source, Table):
        return [numbers, *map(table_column, source.columns)]
    sizes = TableColumn(
        tr("Size"), lambda row: str(len(source.basket(row))), partial(np.diff, source.starts), numeric=True
    )
    return [numbers, sizes, TableColumn(tr("Items"), lambda row: ", ".join(source.basket(row)), stretch=True)]


def relation_columns(facts: Facts) -> list[TableColumn]:
    plain, positive, negative = np.array([each.counts for each in facts.relations]).reshape(-1, 3).T
    return [
        TableColumn(tr("Relation"), lambda row: facts.relations[row].key, stretch=True),
        figures(tr("Facts"), plain, "{:,}".format),
        figures("+", positive, "{:,}".format, tr("Positive examples")),
        figures("−", negative, "{:,}".format, tr("Negative examples")),
    ]


def show_source(table: ArrayTable, source: Source, rows: np.ndarray) -> None:
    """A table is exported without row numbers, so that it opens again as the same data."""
    columns = exported = source_columns(source)
    if isinstance(source, Table):
        exported = columns[1:] + (
            [] if source.weights is None else [figures(tr("Row weight"), source.weights, str)]
        )
    table.show_records(columns, rows, exported)


def _categories(column: Column, rows: np.ndarray) -> list[str]:
    return [column.categories[code] if code >= 0 else "" for code in column.values[rows].tolist()]


def _sort_keys(column: Column) -> np.ndarray:
    """Categories keep their own order, text goes by the alphabet, and gaps come last."""
    if not column.is_coded:
        return column.values
    ranks = np.arange(len(column.categories), dtype=np.float64)
    if column.kind == "text":
        texts = np.array([text[:24].casefold() for text in column.categories], dtype="U24")
        ranks[np.argsort(texts, kind="stable")] = ranks.copy()
    return np.append(ranks, np.nan)[column.values]
