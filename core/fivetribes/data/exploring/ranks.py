"""Input columns in order of how much each tells about the target."""

from dataclasses import dataclass

import numpy as np

from fivetribes.data.exploring.giveaways import giveaways
from fivetribes.data.exploring.sampling import MOST_ROWS, need_rows, numbers_of, sample, varies
from fivetribes.data.relevance import groups_of, relevance
from fivetribes.data.table import Column, Table
from fivetribes.errors import InputError
from fivetribes.translation import tr


@dataclass(frozen=True, eq=False)
class Ranking:
    target: str
    columns: tuple[str, ...]  # the most telling first
    scores: np.ndarray  # the share of the target's entropy that each removes, beyond chance
    rows: int  # how many were looked at
    sampled: bool
    giveaways: tuple[str, ...] = ()


def ranking(table: Table, most_rows: int = MOST_ROWS) -> Ranking:
    """Score each input on its own, over the rows that have a target. Row weights count."""
    if (target := table.target) is None:
        raise InputError(tr("Choose a target column to see which columns tell most about it."))
    inputs = [column for column in table.inputs if column.kind != "text"]
    if not inputs:
        raise InputError(tr("There is nothing to rank. Make a number, date or category column an input."))
    need_rows(table, 2)
    usable = rows_with_target(table, target)
    rows = usable[sample(len(usable), len(inputs), most_rows)]
    if not varies(numbers_of(target, rows)):
        raise InputError(
            tr(
                "“{name}” does not vary, so there is nothing to tell about it. Choose another target.",
                name=target.name,
            )
        )
    outcome = target_groups(target, rows)
    weights = None if table.weights is None else table.weights[rows]
    scores = np.array(
        [relevance(groups_of(numbers_of(c, rows), c.is_coded), outcome, weights) for c in inputs]
    )
    order = np.argsort(-scores, kind="stable")
    names = tuple(inputs[position].name for position in order)
    return Ranking(target.name, names, scores[order], len(rows), len(rows) < len(usable), giveaways(table))


def rows_with_target(table: Table, target: Column) -> np.ndarray:
    known = ~np.isnan(numbers_of(target))
    return np.flatnonzero(known if table.weights is None else known & (table.weights > 0))


def target_groups(target: Column, rows: np.ndarray) -> np.ndarray:
    """Classes as they are; any other number in ranges of similar size."""
    values = numbers_of(target, rows)
    if target.looks_like_classes:
        return np.unique(values, return_inverse=True)[1]
    return groups_of(values, is_category=False)
