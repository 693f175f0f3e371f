"""Where label switching starts. It only ever goes downhill, so the start decides which valley it ends in."""

from collections.abc import Iterator

import numpy as np
import scipy.sparse

from fivetribes.contract.pauses import Pauses

_NEIGHBOURS = 10
_WORK_PER_STEP = 200_000_000
_SORTING = 100  # choosing among distances costs about as much as this many inputs
_WALK = 300  # steps
_SURVIVAL = 0.99  # of a label, at each step
_ROUNDS = 20


def neighbour_graph(points: np.ndarray) -> Pauses[scipy.sparse.csr_array]:
    """Joins each row to its nearest, the more strongly the nearer."""
    points = points - points.mean(axis=0)
    rows, count = len(points), min(_NEIGHBOURS, len(points) - 1)
    squares, size = (
        np.square(points).sum(axis=1),
        max(1, _WORK_PER_STEP // rows // (points.shape[1] + _SORTING)),
    )
    nearest, distances = np.empty((rows, count), np.int64), np.empty((rows, count))
    for first in range(0, rows, size):
        if first:
            yield
        part = slice(first, first + size)
        apart = -2 * points[part] @ points.T
        apart += squares
        np.fill_diagonal(apart[:, first:], np.inf)
        nearest[part] = np.argpartition(apart, count - 1, axis=1)[:, :count]
        distances[part] = (np.take_along_axis(apart, nearest[part], axis=1) + squares[part, None]).clip(0)
    strengths = np.exp(-2 * distances / distances.max(axis=1, keepdims=True).clip(1e-300))
    graph = scipy.sparse.csr_array(
        (strengths.ravel(), nearest.ravel(), np.arange(rows + 1) * count), (rows, rows)
    )
    return graph + graph.T


def spreading(graph: scipy.sparse.csr_array, labels: np.ndarray, classes: int) -> Iterator[np.ndarray]:
    """How much of each class has reached each unlabelled row, after each step of a random walk.

    The labelled rows come first. Every class sends out the same amount in all, since a handful of labels
    says little about which is commoner.
    """
    degrees, labelled = graph.sum(axis=1)[:, None], len(labels)
    sources = np.zeros((len(degrees), classes))
    sources[np.arange(labelled), labels] = 1 / np.bincount(labels)[labels]
    survival, reached = min(_SURVIVAL, 1 - labelled / len(degrees) / 2), sources / degrees
    for _ in range(min(_WALK, int(3 / (1 - survival)))):
        reached = (survival * (graph @ reached) + sources) / degrees
        yield reached[labelled:]


def in_proportion(scores: np.ndarray, shares: np.ndarray) -> Pauses[np.ndarray]:
    """Each row's best class, once the scores have been shifted to give the classes about these shares."""
    shifted = scores.copy()
    for _ in range(_ROUNDS):
        for code, share in enumerate(shares):
            lead = shifted[:, code] - np.delete(shifted, code, axis=1).max(axis=1)
            shifted[:, code] -= np.quantile(lead, 1 - share)
            yield
    return shifted.argmax(axis=1)
