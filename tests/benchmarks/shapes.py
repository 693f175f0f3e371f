"""Generated data for every algorithm in the catalogue, in several sizes and shapes.

`for trial in trials(plugin, sizes, shapes): trial.fit()`
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from typing import Any

import numpy as np

import fivetribes
from fivetribes.conformance.corpora import corpus
from fivetribes.conformance.families import family
from fivetribes.conformance.networks import random_network
from fivetribes.conformance.pictures import strokes
from fivetribes.conformance.series import seasonal
from fivetribes.contract.discovery import installed
from fivetribes.contract.loading import algorithm_class
from fivetribes.contract.plugin import PICTURES, Plugin
from fivetribes.data.baskets import Baskets
from fivetribes.data.table import Column, Table
from fivetribes.running.posing import posed

SIZES = ("small", "usual", "large")  # 150 rows, a usual number, and ten times that
SHAPES = ("plain", "wide", "categorical", "incomplete")
_COLUMNS, _WIDE_COLUMNS, _WIDE_SHARE = 12, 1000, 10  # wide tables have a tenth of the usual rows


def table(target: str, rows: int, shape: str = "plain", labelled: float = 1.0, seed: int = 0) -> Table:
    """Three overlapping groups. The `target`, "classes" or "number", follows a few of the columns."""
    rng, width = np.random.default_rng(seed), _WIDE_COLUMNS if shape == "wide" else _COLUMNS
    X = rng.normal(size=(width, rows))
    X[:4] += 3 * np.eye(4)[:, rng.integers(3, size=rows)]
    y = X[0] - X[1] + np.sin(2 * X[4]) + X[5] * X[6] / 2 + rng.normal(size=rows) / 2
    columns = [Column(f"x{n}", "number", values) for n, values in enumerate(X, 1)]
    if shape == "categorical":
        columns = [_cut(column, (2, 5, 12, 40)[n % 4], rng) for n, column in enumerate(columns)]
    if shape == "incomplete":
        X[rng.random(X.shape) < 0.1] = np.nan
    outcome = Column("outcome", "number", y, role="target")
    outcome = _cut(outcome, 3, rng) if target == "classes" else outcome
    outcome.values[max(12, round(labelled * rows)) :] = -1 if outcome.is_coded else np.nan
    return Table((*columns, outcome))


def _cut(column: Column, count: int, rng: np.random.Generator) -> Column:
    """Equally common categories, in no useful order."""
    ranges = column.values.argsort().argsort() * count // len(column.values)
    codes = rng.permutation(count).astype(np.int32)[ranges]
    return replace(column, kind="category", values=codes, categories=tuple(f"c{n}" for n in range(count)))


def pictures(rows: int, shape: str = "plain") -> Table:
    gaps = {"pixels": lambda X: np.where(X == 1, np.nan, X)} if shape == "incomplete" else {}
    return strokes(rows, (28, 28, 3) if shape == "wide" else (8, 8, 1), **gaps)


def baskets(rows: int, shape: str = "plain") -> Baskets | Table:
    """A few items are in most baskets, and some come in pairs."""
    if shape in ("categorical", "incomplete"):
        return table("classes", rows, shape)
    rng, items = np.random.default_rng(0), 20_000 if shape == "wide" else 200
    drawn = (items ** rng.random((rows, 40 if shape == "wide" else 8))).astype(int)
    return Baskets.from_lists([[f"item {n}" for n in (*row, row[0] ^ 1)] for row in drawn.tolist()])


def sequences(tokens: int, shape: str = "plain") -> Table:
    return corpus(tokens, 15, 5000 if shape == "wide" else 60, gaps=0.1 * (shape == "incomplete"))


def series(count: int, shape: str = "plain") -> Table:
    gaps = np.random.default_rng(0).random(count) < 0.1 * (shape == "incomplete")
    return seasonal(count, lambda values: np.where(gaps, np.nan, values))


def problem(genes: int, shape: str = "plain") -> Any:
    return posed(installed().challenges["onemax" if shape == "categorical" else "rastrigin"], {"size": genes})


def environment(squares: int, shape: str = "plain") -> Any:
    """An open field, to be crossed from corner to corner."""
    side = round(squares**0.5)
    rows = ["." * (side - 1) + "G", *["." * side] * (side - 2), "S" + "." * (side - 1)]
    return posed(installed().challenges["grid-world"], {"map": "/".join(rows)})


@dataclass(frozen=True)
class Kind:
    """One kind of data, for the algorithms that do `task` and suit `form`."""

    task: str
    make: Callable[[int, str], Any]  # given a count and a shape
    counts: tuple[int, int] = (150, 5000)  # small and usual
    shapes: tuple[str, ...] = SHAPES
    form: str = ""
    narrows: bool = True  # whether wide data has fewer rows

    def suits(self, plugin: Plugin) -> bool:
        if self.task not in plugin.tasks or (self.form == PICTURES) != (PICTURES in plugin.suits):
            return False
        if self.form == "unlabelled":
            return algorithm_class(plugin).accepts.unlabelled
        return self.form != "series" or self.form in plugin.suits


_UNCODED = ("plain", "wide", "incomplete")
KINDS = {
    "classes": Kind("classification", partial(table, "classes")),
    "numbers": Kind("regression", partial(table, "number")),
    "few labels": Kind("classification", partial(table, "classes", labelled=0.05), form="unlabelled"),
    "pictures": Kind("classification", pictures, (150, 1000), _UNCODED, PICTURES),
    "groups": Kind("clustering", partial(table, "classes")),
    "codes": Kind("representation", partial(table, "classes")),
    "tags": Kind("labelling", sequences, shapes=_UNCODED, narrows=False),
    "symbols": Kind("forecasting", sequences, shapes=_UNCODED, narrows=False),
    "series": Kind("forecasting", series, (150, 2000), ("plain", "incomplete"), "series"),
    "baskets": Kind("itemsets", baskets, (150, 20_000), narrows=False),
    "facts": Kind("relational", lambda people, _: family(people), (30, 300), ("plain",)),
    "network": Kind("inference", lambda count, _: random_network(count, 3), (10, 100), ("plain",)),
    "table": Kind("inference", partial(table, "classes")),
    "problem": Kind("optimisation", problem, (5, 30), ("plain", "categorical")),
    "environment": Kind("reinforcement", environment, (25, 150), ("plain",)),
}


@dataclass(frozen=True)
class Trial:
    plugin: Plugin
    kind: str
    size: str
    shape: str
    count: int  # of rows, tokens, people, variables, genes or squares
    options: dict[str, Any] = field(default_factory=dict)  # for `fivetribes.fit`

    def __str__(self) -> str:
        return f"{self.plugin.id}, {self.kind}, {self.count:,} {self.shape}"

    @property
    def data(self) -> Any:
        return _made(self.kind, self.count, self.shape)

    def fit(self, **options: Any) -> fivetribes.Run:
        return fivetribes.fit(self.plugin.id, self.data, **self.options | options)


@lru_cache(maxsize=4)
def _made(kind: str, count: int, shape: str) -> Any:
    return KINDS[kind].make(count, shape)


def trials(plugin: Plugin, sizes: Iterable[str] = SIZES, shapes: Iterable[str] = SHAPES) -> Iterator[Trial]:
    """Plain data in each size, then each other shape in the usual size."""
    wanted = [(size, "plain") for size in sizes if "plain" in shapes]
    wanted += [("usual", shape) for shape in shapes if shape != "plain"]
    for name, kind in KINDS.items():
        for size, shape in wanted if kind.suits(plugin) else ():
            if shape in kind.shapes:
                small, usual = kind.counts
                count = {"small": small, "usual": usual, "large": 10 * usual}[size]
                count //= _WIDE_SHARE if shape == "wide" and kind.narrows else 1
                yield Trial(plugin, name, size, shape, count, {"task": kind.task})
