"""Finds a knapsack's items in a table."""

import re
from typing import Any

from fivetribes.algorithms.evolution.problems.table_rows import numbers_in, require_cells, row_names
from fivetribes.data.table import Column, Table
from fivetribes.errors import InputError
from fivetribes.translation import tr

_WEIGHT = re.compile(r"weight|mass|size|volume|cost|^w$|重|体积|成本", re.IGNORECASE)
_VALUE = re.compile(r"value|profit|worth|benefit|price|^[vp]$|价值|價值|价格|收益|利润", re.IGNORECASE)


def weight_and_value_in(table: Table) -> tuple[Column, Column] | None:
    """The one column of numbers that is named like each."""
    numbers = numbers_in(table)
    weights, values = ([c for c in numbers if words.search(c.name)] for words in (_WEIGHT, _VALUE))
    return (weights[0], values[0]) if len(weights) == len(values) == 1 and weights != values else None


def items_in_table(table: Table) -> dict[str, Any]:
    """The parameters `weights`, `values` and `items`."""
    if (found := weight_and_value_in(table)) is None:
        raise InputError(
            tr(
                "A knapsack needs one column of numbers named weight and one named value. "
                "Name them so in {name}, and ignore others such as size or price.",
                name=table.name,
            )
        )
    for column in found:
        require_cells(column, column.values >= 0, tr("is negative"))
    weights, values = (column.values.tolist() for column in found)
    return {"weights": weights, "values": values, "items": row_names(table, found)}
