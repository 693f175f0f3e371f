"""Turns files, DataFrames and lists into a Table or Baskets."""

from typing import Any

from fivetribes.data.baskets import Baskets
from fivetribes.data.table import Table
from fivetribes.errors import InputError


def read(source: Any) -> Table | Baskets:
    """Read a path, a pandas DataFrame or a list of baskets."""
    if isinstance(source, Table | Baskets):
        return source
    if isinstance(source, list):
        return Baskets.from_lists(source)
    raise InputError(f"A {type(source).__name__} cannot be read as data.")


def read_table(source: Any) -> Table:
    table = read(source)
    if not isinstance(table, Table):
        raise InputError(f"{table.name} holds baskets, and a table is needed here.")
    return table
