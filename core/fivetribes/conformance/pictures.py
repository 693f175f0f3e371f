"""Tiny invented pictures, for algorithms that take nothing else."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from fivetribes.data.pixels import Shape, pixel_names
from fivetribes.data.table import Column, Table

_CLASSES = ("across", "down", "slanting")


def strokes(
    rows: int = 60,
    shape: Shape = (6, 6, 1),
    pixels: Callable[[np.ndarray], Any] = lambda X: X,
    target: Callable[[np.ndarray], Any] = lambda y: y,
    weighted: bool = False,
    other: bool = False,
) -> Table:
    """A line in each, anywhere. `pixels` and `target` alter the values, and `other` adds categories."""
    rng, (down, across, _) = np.random.default_rng(0), np.indices(shape).reshape(3, -1)
    y = np.arange(rows) % len(_CLASSES)
    lines = np.array([down, across, (down + across) % shape[0]])[y]
    X = 8.0 * (lines == rng.integers(min(shape[:2]), size=(rows, 1))) + rng.integers(4, size=lines.shape)
    columns = [
        Column(name, "number", x.copy()) for name, x in zip(pixel_names(shape), pixels(X).T, strict=True)
    ]
    if other:
        columns.append(Column("pen", "category", rng.integers(-1, 2, rows, dtype=np.int32), ("<thin>", "粗")))
    table = Table((*columns, Column("stroke", "category", target(y).astype(np.int32), _CLASSES, "target")))
    return replace(table, weights=rng.choice([0, 0.001, 1, 50], rows)) if weighted else table
