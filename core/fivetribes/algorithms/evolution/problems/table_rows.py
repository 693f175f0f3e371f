"""What problems need of a table whose rows are things, such as cities or items."""

from collections import Counter

import numpy as np

from fivetribes.data.table import Column, Table
from fivetribes.errors import InputError
from fivetribes.translation import tr


def numbers_in(table: Table) -> list[Column]:
    return [column for column in table.columns if column.kind == "number" and column.role != "ignored"]


def require_cells(column: Column, sound: np.ndarray, fault: str) -> None:
    for row in np.flatnonzero(~sound)[:1]:
        said = tr("has no value") if np.isnan(column.values[row]) else fault
        raise InputError(
            tr(
                "“{column}” {fault} in row {row:,}. Correct that row, or leave it out.",
                column=column.name,
                fault=said,
                row=row + 1,
            )
        )


def row_names(table: Table, used: tuple[Column, Column]) -> list[str]:
    """From the other column that best tells rows apart, if there is one. Namesakes gain their row.

    Projects store these names, so they are the same in every language.
    """
    others = [c for c in table.columns if c.role != "ignored" and all(c is not each for each in used)]
    if not (naming := [c for c in others if c.is_coded or c.role == "label"]):
        return []
    column = max(naming, key=lambda each: (len(np.unique(each.values)), each.is_coded))
    names = [column.cell(row) or str(row + 1) for row in range(len(table))]
    counts = Counter(names)
    return [f"{name} (row {row})" if counts[name] > 1 else name for row, name in enumerate(names, 1)]
