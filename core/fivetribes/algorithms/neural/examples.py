"""Training rows as the kernels read them."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from fivetribes.contract.algorithm import Progress, Steps
from fivetribes.contract.kernels import inlined, kernel
from fivetribes.contract.primitives.prefetching import prefetch
from fivetribes.data.dataset import Dataset
from fivetribes.errors import InputError
from fivetribes.translation import tr

LARGEST_INPUT = 1e12  # far above any standardised value; its square still fits a float32
_CELLS_PER_COPY = 50_000  # turning columns into rows is quick while they fit in the cache
_COPIES_PER_PAUSE = 20


class Examples(NamedTuple):
    """All float32, and stored row by row, because shuffled rows are read one at a time."""

    inputs: np.ndarray
    targets: np.ndarray  # class codes, or standardised numbers
    weights: np.ndarray  # their mean is 1
    classes: int  # 0 for regression


def target_scale(data: Dataset) -> tuple[float, float]:
    """The centre and spread that standardise a numeric target. Class codes are left as they are."""
    if data.classes:
        return 0.0, 1.0
    size = float(np.abs(data.y).max()) or 1.0  # dividing by it first keeps the squares finite
    centre = np.average(data.y / size, weights=data.weights)
    spread = np.sqrt(np.average(np.square(data.y / size - centre), weights=data.weights))
    return float(centre * size), float(spread * size)


def naive_loss(data: Dataset) -> float:
    """That of always answering with the classes' shares, or with the mean."""
    if not data.classes:
        return 0.5
    counts = np.bincount(data.y, data.weights)
    shares = counts[counts > 0] / counts.sum()
    return float(-(shares * np.log(shares)).sum())


def arrange(
    data: Dataset, pause: Progress, reading: Callable[[np.ndarray], np.ndarray] = np.asarray
) -> Steps[Examples]:
    """`reading` turns some rows into the network's inputs."""
    inputs = np.empty((len(data), reading(data.X[:1]).shape[1]), np.float32)
    size = max(16, _CELLS_PER_COPY // max(1, inputs.shape[1]))
    is_large = len(data) > size * _COPIES_PER_PAUSE
    for count, first in enumerate(range(0, len(data), size)):
        if is_large and count % _COPIES_PER_PAUSE == 0:
            yield pause
        part = inputs[first : first + size]
        with np.errstate(over="ignore"):
            part[:] = reading(data.X[first : first + size])
        if not max(part.max(initial=0), -part.min(initial=0)) <= LARGEST_INPUT:
            name = data.features[np.abs(part).max(axis=0).argmax()].name
            raise InputError(
                tr(
                    "“{name}” holds numbers too large for a network. "
                    "Turn on “Standardise inputs” (scale), or leave that column out.",
                    name=name,
                )
            )
    centre, spread = target_scale(data)
    targets = (data.y - centre) / (spread or 1.0)
    weights = np.ones(len(data), np.float32) if data.weights is None else data.weights / data.weights.mean()
    return Examples(inputs, targets.astype(np.float32), weights.astype(np.float32), len(data.classes))


@inlined
def expect(examples: Examples, row: int) -> None:
    """Start loading a row, so that the processor waits for many shuffled ones at once."""
    width = examples.inputs.shape[1]
    prefetch(examples.inputs, row * width)
    prefetch(examples.inputs, (row + 1) * width - 1)
    prefetch(examples.targets, row)
    prefetch(examples.weights, row)


@kernel
def fetch(
    examples: Examples, rows: np.ndarray, inputs: np.ndarray, targets: np.ndarray, weights: np.ndarray
) -> None:
    """Copy rows side by side."""
    source = examples.inputs
    for place in range(len(rows)):
        expect(examples, rows[place])
    for place in range(len(rows)):
        row = rows[place]
        targets[place], weights[place] = examples.targets[row], examples.weights[row]
        for column in range(source.shape[1]):
            inputs[place, column] = source[row, column]
