"""Finding rows that are exact copies of others. A model that has learnt one copy has seen them all."""

from collections.abc import Iterable, Iterator, Mapping

import numpy as np

from fivetribes.contract.algorithm import Progress, Steps
from fivetribes.data.dataset import Dataset
from fivetribes.data.texts import Texts

TELLING_COPIES = 0.05  # of the rows; iris has a chance pair in 150
_COMMONPLACE = 0.1  # a row that makes up more of the table, such as all zeros, will come again in new data
_NEAR_COPIES = 0.02  # of the different rows
_ROWS_LOOKED_AT, _VALUES_OF_A_MEASUREMENT = 200, 10
_CELLS_PER_STEP = 5_000_000
_COLUMNS_BETWEEN_COUNTS = (4, 16, 64, 256)


def originals(data: Dataset) -> np.ndarray | None:
    """The position of each row's first copy. None where copies are few, or could well be chance."""
    variety = _variety(data)
    if not _is_roomy(variety, int(variety.max(initial=1))):
        return None
    # The most varied columns go first, since a few of them usually tell the rows apart.
    for done, prints in enumerate(_mixing(data, np.argsort(-variety).tolist(), {}), 1):
        due = done in _COLUMNS_BETWEEN_COUNTS or done == len(variety)
        if due and (copies := copies_among(np.sort(prints))) <= TELLING_COPIES * len(data):
            return None
    if not _rules_out_chance(data, variety, len(data) - copies):
        return None
    _, first, kind, sizes = np.unique(prints, return_index=True, return_inverse=True, return_counts=True)
    found = np.where(sizes[kind] > _COMMONPLACE * len(data), np.arange(len(data)), first[kind])
    return found if np.mean(found != np.arange(len(data))) > TELLING_COPIES else None


def fingerprinting(data: Dataset) -> Steps[np.ndarray]:
    """Sorted. They are equal for equal rows of any table, and all but certainly not for others."""
    columns_per_step = max(1, _CELLS_PER_STEP // len(data))
    for done, prints in enumerate(_mixing(data, range(data.X.shape[1]), data.texts), 1):  # noqa: B007
        if done % columns_per_step == 0:
            yield Progress(stage="Looking for copied rows")
    return np.sort(prints)


def copies_among(fingerprints: np.ndarray) -> int:
    return int(np.count_nonzero(fingerprints[1:] == fingerprints[:-1]))


def copies_would_be_no_chance(data: Dataset, fingerprints: np.ndarray) -> bool:
    return _rules_out_chance(data, _variety(data), len(data) - copies_among(fingerprints))


def some_rows(data: Dataset) -> np.ndarray:
    """At random, since a stride could keep step with a table that repeats."""
    return data.X[np.random.default_rng(0).choice(len(data), min(len(data), _ROWS_LOOKED_AT), replace=False)]


def _variety(data: Dataset) -> np.ndarray:
    """How many different values each column has in a sample."""
    sample = np.sort(some_rows(data), axis=0)
    return 1 + (sample[1:] > sample[:-1]).sum(axis=0)


def _is_roomy(variety: np.ndarray, different: int) -> bool:
    """Whether the inputs allow far more combinations than there are different rows."""
    return bool(np.log(variety).sum() > np.log(1000.0 * different))


def _rules_out_chance(data: Dataset, variety: np.ndarray, different: int) -> bool:
    """Measurements seldom match by chance. Where categories do, many more rows match in most columns."""
    if not _is_roomy(variety, different):
        return False
    if variety.max() >= _VALUES_OF_A_MEASUREMENT:
        return True
    order = np.argsort(variety)[np.count_nonzero(variety == 1) :].tolist()  # the likeliest to differ go last
    counted = len(order) * 3 // 4, len(order)
    mixing = enumerate(_mixing(data, order, {}), 1)
    nearly, wholly = (copies_among(np.sort(prints)) for done, prints in mixing if done in counted)
    return nearly - wholly <= _NEAR_COPIES * different


def _mixing(data: Dataset, columns: Iterable[int], texts: Mapping[int, Texts]) -> Iterator[np.ndarray]:
    """A hash of each row's target and of these columns, as each one joins it."""
    mix_in(prints := np.zeros(len(data), np.uint64), bits_of(data.y))
    for position in columns:
        column = data.X[:, position]
        if position in texts:  # each table numbers its texts in its own way
            bits = np.array([*map(hash, texts[position]), 0], np.int64)[np.fmax(column, -1).astype(np.int64)]
        else:
            bits = bits_of(column)
        mix_in(prints, bits)
        yield prints


def bits_of(column: np.ndarray) -> np.ndarray:
    """With one kind of gap, and of zero."""
    return np.where(np.isnan(column), np.nan, column + 0.0).view(np.int64)


def mix_in(prints: np.ndarray, bits: np.ndarray) -> None:
    """Add a column to the rows' hashes. Two rounds, since round numbers differ only in their top bits."""
    prints ^= bits.view(np.uint64)
    for _ in range(2):
        prints ^= prints >> np.uint64(32)
        prints *= np.uint64(0x9E3779B97F4A7C15)
