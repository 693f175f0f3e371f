"""The numbers that a measure looks at: few enough rows to answer in about a second on any table."""

import numpy as np

from fivetribes.contract.sampling import sample_of
from fivetribes.data.table import Column, Table
from fivetribes.errors import InputError
from fivetribes.translation import tr, tr_in
from fivetribes.words import counted

MOST_ROWS = 100_000
_MOST_CELLS = 5_000_000
_FEWEST_ROWS = 250


def sample(count: int, width: int, most: int = MOST_ROWS) -> np.ndarray:
    """Rising positions below `count`: all of them, or the same random ones every time."""
    size = min(most, max(_MOST_CELLS // max(width, 1), _FEWEST_ROWS))
    return sample_of(count, size, np.random.default_rng(0))


def need_rows(table: Table, fewest: int) -> None:
    if len(table) < fewest:
        raise InputError(
            tr(
                "This needs at least {rows}, and the table has {count}. "
                "Remove a filter or open a larger table.",
                rows=counted(fewest, "row"),
                count=len(table) or tr_in("rows", "none"),
            )
        )


def numbers_of(column: Column, rows: np.ndarray | slice = slice(None)) -> np.ndarray:
    """Values or category codes as floats, with NaN for gaps and infinities."""
    values = column.values[rows]
    return np.where(values >= 0 if column.is_coded else np.isfinite(values), values, np.nan)


def varies(values: np.ndarray) -> bool:
    """Whether there are two different values, gaps aside."""
    return bool(len(values) and np.fmin.reduce(values) < np.fmax.reduce(values))


def mean_and_spread(values: np.ndarray) -> tuple[float, float]:
    """The mean and standard deviation of values that vary, gaps aside."""
    known = values[~np.isnan(values)]
    size = np.abs(known).max()  # squares of very large or very small numbers would leave the float range
    known = known / size
    return float(known.mean() * size), float(known.std() * size)


def inner_products(X: np.ndarray) -> np.ndarray:
    """`X @ X.T`, except that `@` keeps the GIL when the result is small, however long the rows are."""
    return np.dot(X, X.T)
