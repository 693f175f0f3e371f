"""The columns that plots start on: two for a scatter plot, one for a distribution."""

from contextlib import suppress
from dataclasses import replace
from itertools import combinations

import numpy as np

from fivetribes.data.exploring.correlation import correlations
from fivetribes.data.exploring.ranks import ranking, rows_with_target, target_groups
from fivetribes.data.exploring.sampling import numbers_of, sample
from fivetribes.data.relevance import equal_count_cuts, relevance
from fivetribes.data.table import Column, Table
from fivetribes.errors import InputError
from fivetribes.translation import tr

_ROWS = 5_000
_CANDIDATES = 8


def plottable(table: Table) -> list[Column]:
    return [column for column in table.columns if column.kind != "text"]


def telling_column(table: Table) -> str:
    """The input that tells most about the target, and failing that the first input or column."""
    with suppress(InputError):
        return ranking(table, _ROWS).columns[0]
    if not table.columns:
        raise InputError(tr("This table has no columns. Open another file."))
    return (table.inputs or table.columns)[0].name


def telling_pair(table: Table) -> tuple[str, str]:
    """The inputs that part the classes best, or a number target against its best input.

    With no target it is the most correlated pair, and failing that the first two columns.
    """
    columns = plottable(table)
    if len(columns) < 2:
        raise InputError(
            tr(
                "A scatter plot needs two columns of numbers, dates or categories. "
                "Change a column’s kind, or look at Distributions."
            )
        )
    # Numbers spread the rows out, where categories pile them up.
    numbers = [column for column in table.inputs if not column.is_coded]
    if (target := table.target) is not None:
        with suppress(InputError):
            among = replace(table, columns=(*numbers, target)) if len(numbers) >= 2 else table
            best = [table[name] for name in ranking(among, _ROWS).columns[:_CANDIDATES]]
            if target.looks_like_classes and len(best) >= 2:
                return _best_together(table, target, best)
            if target in columns:
                return best[0].name, target.name
    with suppress(InputError):
        for first, second, _ in correlations(
            replace(table, columns=tuple(numbers)), most_rows=_ROWS
        ).strongest(1):
            return first, second
    columns.sort(key=lambda c: (c.missing == len(table), c.role not in ("input", "target"), c.is_coded))
    return columns[0].name, columns[1].name


def _best_together(table: Table, target: Column, candidates: list[Column]) -> tuple[str, str]:
    """The two best alone often say the same thing, so pairs are scored on a grid of both."""
    usable = rows_with_target(table, target)
    rows = usable[sample(len(usable), len(candidates), _ROWS)]
    outcome = target_groups(target, rows)
    bins = int(np.clip(np.sqrt(len(rows) / 4), 2, 8))

    def groups(column: Column) -> np.ndarray:
        if column.is_coded:
            return column.values[rows].astype(np.int64) + 1
        values = numbers_of(column, rows)
        gaps = np.isnan(values)
        return np.where(gaps, 0, np.searchsorted(equal_count_cuts(values[~gaps], bins), values) + 1)

    grouped = {column.name: groups(column) for column in candidates}

    def score(pair: tuple[str, str]) -> float:
        first, second = grouped[pair[0]], grouped[pair[1]]
        cells = np.unique(first * (second.max() + 1) + second, return_inverse=True)[1]
        return relevance(cells, outcome)

    return max(combinations(grouped, 2), key=score)
