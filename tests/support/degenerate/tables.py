"""A table that is easy to learn, and ways to spoil it."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from fivetribes import read
from fivetribes.conformance.pictures import strokes
from fivetribes.conformance.series import seasonal

ROWS = 90
LARGEST = np.finfo(np.float64).max


def same(values):
    return values


@dataclass(frozen=True)
class Spoiling:
    """Changes to the column that tells the answer, to all inputs, to the target and to the rows."""

    telling: Callable = same
    inputs: Callable = same
    target: Callable = same
    weights: Callable | None = None
    rows: Callable = same
    harmless: bool = False  # the table is as easy as before, so it must be learnt as well
    of: str = ""  # "classes" or "numbers", where it suits only one kind of target


def first(value):
    return lambda values: np.append(value, values[1:]) if values.ndim == 1 else _first_row(values, value)


def _first_row(X, value):
    return np.vstack([np.full(X.shape[1], value), X[1:]])


def times(factor):
    return lambda values: values * factor


def plus(offset):
    return lambda values: values + offset


def widest(values):
    """From the most negative number to the most positive."""
    centred = values - values.mean()
    return centred / np.abs(centred).max() * LARGEST


def _uneven(count):
    return 1.0 + np.arange(count) // 3 % 3


SPOILINGS = {
    "one row": Spoiling(rows=lambda rows: rows[:1]),
    "two rows": Spoiling(rows=lambda rows: rows[:2]),
    "three rows": Spoiling(rows=lambda rows: rows[:3]),
    "one class or a constant target": Spoiling(target=np.ones_like),
    "a target of zeros": Spoiling(target=np.zeros_like, of="numbers"),
    "a class with one row": Spoiling(target=first(7), harmless=True, of="classes"),
    "a class for each row": Spoiling(target=lambda y: np.arange(len(y)), of="classes"),
    "constant columns": Spoiling(inputs=np.ones_like),
    "constant columns of 1e308": Spoiling(inputs=lambda X: np.full_like(X, 1e308)),
    "one constant column": Spoiling(inputs=lambda X: np.c_[X, np.full(len(X), 0.1)], harmless=True),
    "duplicated columns": Spoiling(inputs=lambda X: np.tile(X, 2), harmless=True),
    "duplicated rows": Spoiling(rows=lambda rows: np.tile(rows[:30], 3), harmless=True),
    "copies of one row": Spoiling(rows=np.zeros_like),
    "copies with conflicting targets": Spoiling(inputs=lambda X: X[np.arange(len(X)) % 2]),
    "a column with no values": Spoiling(inputs=lambda X: np.c_[X, np.full(len(X), np.nan)], harmless=True),
    "a column with one value": Spoiling(
        inputs=lambda X: np.c_[X, first(1)(np.full(len(X), np.nan))], harmless=True
    ),
    "no values in any column": Spoiling(inputs=times(np.nan)),
    "no values in the target": Spoiling(target=times(np.nan)),
    "one value in the target": Spoiling(target=lambda y: first(1)(y * np.nan)),
    "an infinite row": Spoiling(inputs=first(np.inf), harmless=True),
    "only infinities": Spoiling(inputs=plus(np.inf)),
    "an infinite target": Spoiling(target=first(-np.inf), harmless=True, of="numbers"),
    **{
        f"a column times {factor}": Spoiling(times(factor), harmless=True)
        for factor in (1e30, 1e-30, 1e300, 1e-308)
    },
    "a column as wide as floats go": Spoiling(widest, harmless=True),
    "a column plus 1e12": Spoiling(plus(1e12), harmless=True),
    "a column plus 1e15": Spoiling(plus(1e15)),
    **{f"a fill value of {size}": Spoiling(first(size), harmless=True) for size in (1e30, -1e308)},
    **{f"a cell of {size}": Spoiling(first(size)) for size in (1e12, 1.234e30)},
    "cells of 1e30 and 2e30": Spoiling(lambda values: np.r_[1e30, 2e30, values[2:]]),  # so no fill values
    "cells of 1e308 and -1.5e308": Spoiling(lambda values: np.r_[1e308, -1.5e308, values[2:]]),
    "a row of 1e308": Spoiling(inputs=first(1e308), harmless=True),
    **{
        f"a target times {factor}": Spoiling(target=times(factor), harmless=True, of="numbers")
        for factor in (1e30, 1e-30, 1e68, 1e-68, 1e300, 1e-308)
    },
    "a target as wide as floats go": Spoiling(target=widest, harmless=True, of="numbers"),
    "a target plus 1e12": Spoiling(target=plus(1e12), harmless=True, of="numbers"),
    "a target plus 1e15": Spoiling(target=plus(1e15), harmless=True, of="numbers"),
    "one target of 1e30": Spoiling(target=first(1e30), harmless=True, of="numbers"),
    "targets of 1e60 and 2e60": Spoiling(target=lambda y: np.r_[1e60, 2e60, y[2:]], of="numbers"),
    **{
        f"weights times {factor:g}": Spoiling(weights=lambda n, by=factor: _uneven(n) * by, harmless=True)
        for factor in (3e14, 1e-12, 5e307, 1e-308)
    },
    "one weight of 1e12": Spoiling(weights=lambda n: first(1e12)(np.ones(n))),
    "one weight of 1e30": Spoiling(weights=lambda n: first(1e30)(np.ones(n))),
    "one weight of 1e-308": Spoiling(weights=lambda n: first(1e-308)(np.ones(n)), harmless=True),
    "some weights of zero": Spoiling(weights=lambda n: np.arange(n) % 5 > 0, harmless=True),
    "all weights but one zero": Spoiling(weights=lambda n: first(1)(np.zeros(n))),
    "all weights zero": Spoiling(weights=np.zeros),
}


def measurements(spoiling, classes):
    """Three heaps, far apart along x1 and a little along x2. The target is the heap."""
    heap = np.arange(ROWS) % 3
    X = np.random.default_rng(0).normal(size=(ROWS, 2)) * [0.5, 1] + heap[:, None] * [8, 0.5]
    X[:, 0] = spoiling.telling(X[:, 0] + 1)
    X = spoiling.inputs(X)
    y = spoiling.target(heap * (1.0 if classes else 8.0) + (0 if classes else np.sin(np.arange(ROWS)) / 2))
    frame = pd.DataFrame(X, columns=[f"x{n + 1}" for n in range(X.shape[1])]).assign(outcome=y)
    frame = frame.iloc[spoiling.rows(np.arange(ROWS))]
    table = read(frame).with_roles(target="outcome", use=frame.columns[:-1])
    if classes:
        table = replace(table, columns=(*table.columns[:-1], table.columns[-1].as_category()))
    return _weighed(table, spoiling)


def pictures(spoiling, classes):
    def pixels(X):
        X = spoiling.telling(X.ravel()).reshape(X.shape)
        return _as_read(spoiling.inputs(X)[:, : X.shape[1]])

    rows = len(spoiling.rows(np.arange(ROWS)))
    codes = np.nan_to_num(spoiling.target(np.arange(rows) % 3.0), nan=-1).clip(max=2)
    return _weighed(strokes(rows, pixels=pixels, target=lambda y: codes), spoiling)


def series(spoiling, classes):
    count = len(spoiling.rows(np.arange(96)))
    return _weighed(seasonal(count, lambda y: _as_read(spoiling.target(y / 2))), spoiling)


def _as_read(values):
    table = read(pd.DataFrame({"value": values.ravel(), "row": 0}), layout="table")
    return table.columns[0].values.reshape(values.shape)


def _weighed(table, spoiling):
    return table if spoiling.weights is None else table.with_weights(spoiling.weights(len(table)))


def strange_rows(table):
    """New rows with the table's columns, each number in them extreme or missing."""
    extremes = np.array([np.nan, 0, 1e-308, 1e15, 1e30, -1e30, 1e60, 1e200, LARGEST, -LARGEST])
    count = len(extremes)

    def strange(position, column):
        if column.kind != "number" or column.role != "input":
            return replace(column, values=np.resize(column.values, 3 * count))
        alone = extremes if position == 0 else np.resize(column.values, count)
        return replace(column, values=np.concatenate([extremes, extremes * (-1) ** position, alone]))

    return replace(table, columns=tuple(map(strange, range(len(table.columns)), table.columns)), weights=None)
