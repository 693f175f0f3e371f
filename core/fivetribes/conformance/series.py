"""Small numeric series for checks and rehearsals."""

from collections.abc import Callable
from functools import partial

import numpy as np

from fivetribes.data.table import Column, Table


def seasonal(count: int = 96, change: Callable[[np.ndarray], np.ndarray] = lambda values: values) -> Table:
    """Daily values that rise slowly, with a season of eight days and some noise."""
    days = np.arange(count, dtype=np.float64)
    values = 10 + days / 20 + 3 * np.sin(days * np.pi / 4) + np.random.default_rng(0).normal(0, 0.2, count)
    return Table((Column("day", "date", days), Column("<销量>", "number", change(values), role="target")))


AWKWARD: dict[str, Callable[[], Table]] = {
    "eight values": partial(seasonal, 8),
    "a constant series": partial(seasonal, change=np.zeros_like),
    "a straight line": partial(seasonal, change=lambda values: np.arange(len(values)) + 0.0),
    "huge values": partial(seasonal, change=lambda values: values * 1e12),
    "tiny values": partial(seasonal, change=lambda values: values * 1e-12),
    "gaps": partial(seasonal, change=lambda values: np.where(np.arange(len(values)) % 7, values, np.nan)),
    "a late leap": partial(seasonal, change=lambda values: np.append(values[:-5], values[-5:] + 1e6)),
}
