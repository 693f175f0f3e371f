"""Cells of new rows that make a prediction less sure: gaps, unseen categories and far-out numbers."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np

from fivetribes.contract.algorithm import Progress, Steps
from fivetribes.data.dataset import Dataset
from fivetribes.data.table import Column, Table
from fivetribes.translation import tr
from fivetribes.words import counted, joined, quoted, short_number

FAR = 0.5  # of the training range, beyond either end of it
_MOST_COLUMNS_NOTED = 3  # for each flag; more share one note
_MOST_COUNTED = 8  # in that note
_MOST_NAMED_IN_ROW = 20


class Flag(IntEnum):
    UNSEEN = 1
    MISSING = 2
    FAR = 3

    @property
    def words(self) -> str:
        return (tr("not seen in training"), tr("missing"), tr("far outside the training range"))[self - 1]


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
        return "; ".join(
            tr("{words}: {some}", words=Flag(flag).words, some=_some(names[flag])) for flag in sorted(names)
        )


class _Remark(NamedTuple):
    column: str
    cells: int
    example: str
    extent: np.ndarray


def flagging(table: Table, X: np.ndarray, training: Dataset) -> Steps[Flags]:
    """`X` is the table as it was coded for the training data's features."""
    cells, rows = {}, np.zeros(len(table), bool)
    remarks: dict[Flag, list[_Remark]] = {flag: [] for flag in Flag}
    # One pixel that is brighter than ever before says nothing about a picture.
    for position, feature in enumerate(() if table.from_pictures else training.features):
        yield Progress(position, len(training.features), stage="Checking the rows")
        column = table[feature.name]
        flags = np.zeros(len(table), np.int8)
        for flag, found in _found(column, X[:, position], training, position).items():
            if count := int(np.count_nonzero(found)):
                flags[found] = flag
                example = column.cell(int(found.argmax()))
                remarks[flag].append(_Remark(column.name, count, example, training.extent(position)))
        if flags.any():
            cells[column.name] = flags
            rows |= flags > 0
    return Flags(cells, rows, tuple(note for flag in Flag for note in _notes(flag, remarks[flag])))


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


def _notes(flag: Flag, remarks: list[_Remark]) -> list[str]:
    if len(remarks) <= _MOST_COLUMNS_NOTED:
        return [_described(flag, remark) for remark in remarks]
    worst = sorted(remarks, key=lambda remark: -remark.cells)
    counts = [tr("{cells:,} in {column}", cells=each.cells, column=quoted(each.column)) for each in worst]
    return [
        tr(
            "{count:,} columns have values that are {flagged}: {counts}.",
            count=len(remarks),
            flagged=flag.words,
            counts=_some(counts, _MOST_COUNTED),
        )
    ]


def _described(flag: Flag, remark: _Remark) -> str:
    column = quoted(remark.column)
    if flag is Flag.MISSING:
        return tr("{column} has {gaps}.", column=column, gaps=counted(remark.cells, "missing value"))
    flagged = flag.words
    if flag is Flag.FAR:
        low, high = map(short_number, remark.extent)
        flagged = tr("far outside the training range of {low} to {high}", low=low, high=high)
    parts = {"column": column, "values": counted(remark.cells, "value"), "example": quoted(remark.example)}
    if remark.cells > 1:
        return tr("{column} has {values} {flagged}, such as {example}.", flagged=flagged, **parts)
    return tr("{column} has {values} {flagged}: {example}.", flagged=flagged, **parts)


def _some(parts: list[str], most: int = _MOST_NAMED_IN_ROW) -> str:
    some, more = joined(parts[:most]), len(parts) - most
    return tr("{some} and {columns}", some=some, columns=counted(more, "other column")) if more > 0 else some
