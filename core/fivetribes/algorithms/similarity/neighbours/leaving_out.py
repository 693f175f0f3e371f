"""Leave-one-out error: each row is answered by the others. One search serves every number of neighbours."""

import numpy as np

from fivetribes.algorithms.similarity.neighbours.finder import Finder
from fivetribes.algorithms.similarity.neighbours.voting import Voters, answers_by_k
from fivetribes.contract.pauses import Pauses

_EVERY_K_TO, _MORE_KS = 25, 12
_MOST_ROWS, _FEWEST_ROWS, _MOST_NEIGHBOURS = 1000, 50, 500_000
_SMALL_TABLE, _TURNS_IF_SMALL, _TURNS = 5000, 12, 2


def ks_around(k: int, rows: int) -> np.ndarray:
    """The numbers of neighbours to try: the small ones, and on to twice `k`."""
    further = np.linspace(1, 2 * k, _MORE_KS).astype(np.int64)
    ks = np.unique(np.concatenate([np.arange(1, _EVERY_K_TO + 1), further, [k]]))
    return ks[ks < rows]


def turns(order: np.ndarray, ks: np.ndarray) -> list[np.ndarray]:
    """The rows to leave out, a few at a time. Of a large table, a sample shows the curve well enough."""
    if not len(ks):
        return []
    rows = order[: min(_MOST_ROWS, max(_FEWEST_ROWS, _MOST_NEIGHBOURS // ks[-1]))]
    return np.array_split(rows, min(len(rows), _TURNS_IF_SMALL if len(order) <= _SMALL_TABLE else _TURNS))


def without_self(rows: np.ndarray, distances: np.ndarray, found: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """One neighbour fewer: each row itself goes, or the furthest where copies have crowded it out."""
    others = found != rows[:, None]
    others[others.all(axis=1), -1] = False
    return distances[others].reshape(len(rows), -1), found[others].reshape(len(rows), -1)


def answering_by_others(
    finder: Finder, voters: Voters, X: np.ndarray, rows: np.ndarray, ks: np.ndarray
) -> Pauses[np.ndarray]:
    answers = np.empty((len(rows), len(ks)))

    def answer(part: slice, distances: np.ndarray, found: np.ndarray) -> None:
        answers[part] = answers_by_k(voters, *without_self(rows[part], distances, found), ks)

    yield from finder.searching(X[rows], int(ks[-1]) + 1, answer)
    return answers


def errors_of(voters: Voters, rows: np.ndarray, answers: np.ndarray) -> np.ndarray:
    """For each number of neighbours, the share that are wrong or the root mean square error."""
    truth, weights = voters.y[rows, None], voters.weights[rows] if len(voters.weights) else None
    if voters.classes:
        return np.average(answers != truth, axis=0, weights=weights)
    misses = answers / 2 - truth / 2
    unit = np.abs(misses).max() or 1.0  # so that squares of huge numbers stay finite
    return unit * np.sqrt(np.average((misses / unit) ** 2, axis=0, weights=weights)) * 2
