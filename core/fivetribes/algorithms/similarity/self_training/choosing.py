"""Which guesses to trust first."""

from collections.abc import Sequence
from typing import ClassVar

import numpy as np

from fivetribes.contract.algorithm import Accepts, Algorithm, Progress, Steps
from fivetribes.data.dataset import Dataset
from fivetribes.data.preparation import Recipe, preparing

_MOST_ANCHORS = 256  # of the rows labelled in one round; a sample of them ranks the others well enough
_WORK_PER_PRODUCT = 250_000  # BLAS gives larger ones to its own threads, which crawl when the cores are busy
_PRODUCTS_PER_STEP = 16


def class_paces(labelled: Sequence[int]) -> np.ndarray:
    """Each class's share of a round: its share of the labels, as far as that is more than chance.

    A dozen labels often split eight to four where the classes are equal, and a class that spreads twice as
    fast crosses into the other's cluster. So the shares are shrunk towards equal, in James and Stein's way.
    """
    counts = np.array(labelled, np.float64)
    present = counts > 0
    even, freedom = counts[present].mean(), np.count_nonzero(present) - 1
    chi_squared = ((counts[present] - even) ** 2).sum() / even
    by_chance = freedom + 2 * np.sqrt(2 * freedom)  # its mean and two standard deviations
    kept = 1 - by_chance / chi_squared if chi_squared > by_chance else 0
    return (even + kept * (np.where(present, counts, even) - even)) / counts.sum()


def in_turns(classes: np.ndarray, paces: np.ndarray) -> np.ndarray:
    """An order that keeps each class's own, and lets the classes take turns as often as their paces say."""
    by_class = np.argsort(classes.astype(np.int16), kind="stable")  # 16 bits sort in linear time
    counts = np.bincount(classes, minlength=len(paces))
    ranks = np.empty(len(classes))
    ranks[by_class] = np.arange(len(classes)) - np.repeat(counts.cumsum() - counts, counts)
    return np.argsort((ranks + 0.5) / paces[classes], kind="stable")


class _PlainNumbers(Algorithm):
    accepts: ClassVar[Accepts] = Accepts(weights=True, unlabelled=True)


class Nearness:
    """How far each unlabelled row is from the nearest that has a label or a guess, on standardised inputs."""

    def __init__(self, data: Dataset) -> None:
        self._data = data
        self._X: np.ndarray | None = None
        self._waiting = np.ones(len(data.unlabelled or ()), bool)
        self._squares = np.full(len(self._waiting), np.inf, np.float32)

    def measuring(self, waiting: np.ndarray) -> Steps[np.ndarray]:
        """Squared, for the rows that are still waiting. Only those that have left since are measured from."""
        if self._X is None:
            rng = np.random.default_rng(0)  # this preparation draws nothing
            _, plain = yield from preparing(self._data, Recipe(), _PlainNumbers(), rng, [])
            assert plain.unlabelled is not None
            self._X = np.ascontiguousarray(plain.unlabelled.X, np.float32)
            yield from self._approaching(self._X, waiting, plain.X[_some(np.arange(len(plain)))])
        left = self._waiting.copy()
        left[waiting] = False
        self._waiting ^= left
        if left.any():
            yield from self._approaching(self._X, waiting, self._X[_some(np.flatnonzero(left))])
        return self._squares[waiting]

    def _approaching(self, X: np.ndarray, waiting: np.ndarray, anchors: np.ndarray) -> Steps[None]:
        anchors = anchors.astype(np.float32)
        lengths, doubled = np.square(anchors).sum(axis=1)[:, None, None], -2 * anchors
        width = max(1, min(len(waiting), _WORK_PER_PRODUCT // anchors.size))
        size = width * _PRODUCTS_PER_STEP
        for first in range(0, len(waiting), size):
            rows = waiting[first : first + size]
            rows = np.resize(rows, (-(-len(rows) // width), width))  # the last product repeats a few
            block = X[rows]
            squares = np.empty((len(anchors), *rows.shape), np.float32)
            np.matmul(doubled, block.transpose(0, 2, 1), out=squares.transpose(1, 0, 2))
            squares += lengths
            nearest = squares.min(axis=0) + np.einsum("pij,pij->pi", block, block)
            self._squares[rows] = np.minimum(self._squares[rows], nearest)
            yield Progress()


def _some(rows: np.ndarray) -> np.ndarray:
    return rows[np.linspace(0, len(rows) - 1, min(len(rows), _MOST_ANCHORS)).astype(np.int64)]
