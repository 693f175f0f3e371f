"""A table's columns as variables with a few states each."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from fivetribes.algorithms.bayes.network.learning.rows import Rows, grouping
from fivetribes.contract.beliefs import UNSEEN
from fivetribes.contract.pauses import Pauses
from fivetribes.data.dataset import inputs_alone
from fivetribes.data.preparation.discretising import range_names
from fivetribes.data.relevance import equal_count_cuts
from fivetribes.data.table import Column, Table
from fivetribes.errors import InputError
from fivetribes.translation import tr
from fivetribes.words import listed

MOST_COLUMNS = 1000
MOST_STATES = 100  # a code is one signed byte
_FEW_VALUES = 10
_MOST_REPEATS = 1_000_000  # more would hardly move a cut
_OTHERS = "(other)"


class Variables(NamedTuple):
    names: tuple[str, ...]
    states: tuple[tuple[str, ...], ...]
    cuts: tuple[tuple[float, ...], ...]  # empty but for numbers in ranges
    remarks: tuple[str, ...]


def reading(table: Table, bins: int | None) -> Pauses[tuple[Variables, Rows]]:
    """In order of name, so that nothing depends on the order of the file's columns."""
    remarks: list[str] = []
    data = inputs_alone(replace(table, columns=_usable(table, remarks)), remarks)
    weights, codes = data.repeats(), np.empty(data.X.T.shape, np.int8)
    bins = bins or int(np.clip(np.log10(weights.sum()) + 1, 2, 6))
    names, states, cuts, cut, lumped = tuple(feature.name for feature in data.features), [], [], [], []
    for position, name in enumerate(names):
        column, values, own_cuts = table[name], data.X[:, position], np.empty(0)
        if not column.is_coded and not _has_few_values(column, values, weights, bins):
            own_cuts = _cuts(values, weights, bins)
            codes[position] = np.where(np.isnan(values), UNSEEN, np.searchsorted(own_cuts, values))
            dates = replace(column, values=own_cuts).cell if column.kind == "date" else None
            states.append(range_names(own_cuts, dates and [*map(dates, range(len(own_cuts)))]))
            cut.append(name)
        else:
            coded = column if column.is_coded else replace(column, values=values).as_category()
            places = np.fmax(values, UNSEEN).astype(np.intp) if column.is_coded else coded.values
            codes[position], own_states, whole = _commonest(places, coded.categories, weights)
            states.append(own_states)
            lumped += [name] * (not whole)
        cuts.append(tuple(own_cuts.tolist()) if column.kind == "number" else ())
        yield
    if cut:
        remarks.append(
            tr(
                "Cut {cut} into up to {bins} ranges with about as many rows in each.",
                cut=listed(cut),
                bins=bins,
            )
        )
    if lumped:
        remarks.append(
            tr(
                "Put all but the {most_states} commonest values of {lumped} in {others}.",
                most_states=MOST_STATES - 1,
                lumped=listed(lumped),
                others=_OTHERS,
            )
        )
    widths = np.array([*map(len, states)], np.int64)
    codes[widths == 1] = 0  # such a gap can be nothing else
    rows = yield from grouping(Rows(codes, weights, widths))
    return Variables(names, tuple(states), tuple(cuts), tuple(remarks)), rows


def _usable(table: Table, remarks: list[str]) -> tuple[Column, ...]:
    wanted = [column for column in table.columns if column.role in ("input", "target")]
    counts = True if table.weights is None else table.weights > 0
    texts = {column.name for column in wanted if column.kind == "text"}
    empty = {column.name for column in wanted if not (~column.gaps() & counts).any()} - texts
    if texts:
        remarks.append(tr("Left out {columns}: free text has no states.", columns=listed(sorted(texts))))
    if empty:
        remarks.append(tr("Left out {columns}: no values.", columns=listed(sorted(empty))))
    usable = tuple(replace(c, role="input") for c in wanted if c.name not in texts and c.name not in empty)
    if not usable:
        raise InputError(
            tr("{name} has no input with categories or numbers to learn a network from.", name=table.name)
        )
    if len(usable) > MOST_COLUMNS:
        raise InputError(
            tr(
                "A network is learnt from up to {most_columns:,} columns, and {name} has {count:,}. "
                "Ignore some of them.",
                most_columns=MOST_COLUMNS,
                name=table.name,
                count=len(usable),
            )
        )
    return usable


def _has_few_values(column: Column, values: np.ndarray, weights: np.ndarray, bins: int) -> bool:
    if column.role == "target" and column.looks_like_classes:
        return True
    known = ~np.isnan(values)
    most = max(bins, min(_FEW_VALUES, weights[known].sum() / 3))
    return all(len(np.unique(part)) <= most for part in (values[known][:1000], values[known]))


def _cuts(values: np.ndarray, weights: np.ndarray, bins: int) -> np.ndarray:
    known = ~np.isnan(values)
    values, weights = values[known], weights[known]
    if weights.min() < weights.max():
        order, count = np.argsort(values), int(np.clip(weights.sum(), len(values), _MOST_REPEATS))
        places = (np.arange(count) + 0.5) * (weights.sum() / count)
        values = values[order[np.searchsorted(weights[order].cumsum(), places)]]
    return equal_count_cuts(values, bins)


def _commonest(
    codes: np.ndarray, categories: tuple[str, ...], weights: np.ndarray
) -> tuple[np.ndarray, tuple[str, ...], bool]:
    """Codes and names for the categories that have rows, and whether each has a state of its own."""
    counts = np.bincount(codes + 1, weights, len(categories) + 1)[1:]
    kept = np.flatnonzero(counts)
    if not (whole := len(kept) <= MOST_STATES):
        ranked = sorted(kept, key=lambda code: (categories[code] == _OTHERS, -counts[code], categories[code]))
        kept = np.sort(ranked[: MOST_STATES - 1])
    lookup = np.full(len(categories) + 1, len(kept), np.int8)
    lookup[kept], lookup[UNSEEN] = np.arange(len(kept)), UNSEEN
    return lookup[codes], (*(categories[code] for code in kept), *[_OTHERS] * (not whole)), whole
