"""Cells of new rows that make a prediction less sure: gaps, unseen categories and far-out numbers."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np

from fivetribes.contract.algorithm import Progress, Steps
from fivetribes.data.dataset import Dataset
from fivetribes.data.table import Column, Table
from fivetribes.words import counted, listed, quoted, short_number

FAR = 0.5  # of the training range, beyond either end of it
_MOST_COLUMNS_NOTED = 3  # for each flag; more share one note
_MOST_NAMED_IN_ROW = 20


class Flag(IntEnum):
    UNSEEN = 1
    MISSING = 2
    FAR = 3

    @property
    def words(self) -> str:
        return ("not seen in training", "missing", "far outside the training range")[self - 1]


@dataclass(frozen=True, eq=False)
class Flags:
    cells: Mapping[str, np.ndarray]  # for each column that has any, a Flag or 0 for each row
    rows: np.ndarray  # whether each has any
    notes: tuple[str, ...]

    @cached_property
    def counts(self) -> dict[str, dict[str, int]]:
        """Such as `{"site": {"unseen": 1}}`."""
        return {
            name: {f.name.lower(): count for f in Flag if (count := int(np.count_nonzero(cells == f)))}
            for name, cells in self.cells.items()
        }

    def describe(self, row: int) -> str:
        """Such as "not seen in training: site; missing: dose, weight"."""
        if not self.rows[row]:
            return ""
        names: dict[int, list[str]] = {}
        for name, cells in self.cells.items():
            if flag := cells.item(row):
                names.setdefault(flag, []).append(name)
        return "; ".join(f"{Flag(flag).words}: {_some(names[flag])}" for flag in sorted(names))


def flagging(table: Table, X: np.ndarray, training: Dataset) -> Steps[Flags]:
    """`X` is the table as it was coded for the training data's features."""
    cells, rows = {}, np.zeros(len(table), bool)
    remarks: dict[Flag, dict[str, str]] = {flag: {} for flag in Flag}
    for position, feature in enumerate(training.features):
        yield Progress(position, len(training.features), stage="Checking the rows")
        column = table[feature.name]
        flags = np.zeros(len(table), np.int8)
        for flag, found in _found(column, X[:, position], training, position).items():
            if count := np.count_nonzero(found):
                flags[found] = flag
                example = column.cell(int(found.argmax()))
                remarks[flag][column.name] = _remark(flag, int(count), example, training.extent(position))
        if flags.any():
            cells[column.name] = flags
            rows |= flags > 0
    notes = []
    for flag, by_column in remarks.items():
        if len(by_column) > _MOST_COLUMNS_NOTED:
            notes.append(
                f"{len(by_column):,} columns have values that are {flag.words}: {listed(by_column)}."
            )
        else:
            notes += [f"{quoted(name)} has {remark}." for name, remark in by_column.items()]
    return Flags(cells, rows, tuple(notes))


def _found(column: Column, values: np.ndarray, training: Dataset, position: int) -> dict[Flag, np.ndarray]:
    feature, gaps = training.features[position], column.gaps()
    if feature.form is not None:  # new dates are bound to be later, and new texts different
        return {Flag.MISSING: gaps}
    if feature.categories is not None:
        seen = np.append(training.extent(position) > 0, False)[np.nan_to_num(values, nan=-1).astype(np.int64)]
        return {Flag.MISSING: gaps, Flag.UNSEEN: ~(seen | gaps)}
    low, high = training.extent(position).tolist()
    margin = FAR * (high - low)
    return {Flag.MISSING: gaps, Flag.FAR: (values < low - margin) | (values > high + margin)}


def _remark(flag: Flag, count: int, example: str, extent: np.ndarray) -> str:
    if flag is Flag.MISSING:
        return counted(count, "missing value")
    limits = f" of {short_number(extent[0])} to {short_number(extent[1])}" if flag is Flag.FAR else ""
    such_as = ", such as" if count > 1 else ":"
    return f"{counted(count, 'value')} {flag.words}{limits}{such_as} {quoted(example)}"


def _some(names: list[str]) -> str:
    more = len(names) - _MOST_NAMED_IN_ROW
    return ", ".join(names[:_MOST_NAMED_IN_ROW]) + (f" and {more:,} more" if more > 0 else "")
