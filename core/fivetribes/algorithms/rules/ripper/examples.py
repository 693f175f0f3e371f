"""The training rows as the search needs them, and their random division into growing and pruning rows."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from fivetribes.algorithms.rules.ripper.bins import Bins, binning
from fivetribes.algorithms.rules.ripper.conditions import ROW, columns_of
from fivetribes.contract.algorithm import Steps
from fivetribes.contract.kernels import kernel
from fivetribes.data.dataset import Dataset

_MOST_WEIGHT = 1e12


@dataclass(frozen=True)
class Examples:
    columns: np.ndarray
    bins: Bins
    conditions: int  # how many could be made
    weights: np.ndarray
    unit: float  # the weight in the data that counts as one row here


def arranging(data: Dataset) -> Steps[Examples]:
    columns = columns_of(data.X)
    numeric = np.array([feature.categories is None for feature in data.features], np.bool_)
    bins, conditions = yield from binning(columns, numeric)
    if data.weights is None:
        return Examples(columns, bins, conditions, np.ones(len(data)), 1.0)
    # A weight is a number of rows, unless they average less than one: those are only proportions.
    total = float(data.weights.sum())
    unit = max(min(1.0, total / len(data)), total / _MOST_WEIGHT)
    # As multiples of this, weights add up exactly in any order, and can be taken away again.
    grain = 2.0 ** (math.ceil(math.log2(total / unit)) - 50)
    return Examples(columns, bins, conditions, np.rint(data.weights / unit / grain).clip(1) * grain, unit)


class Part(NamedTuple):
    rows: np.ndarray
    weights: np.ndarray  # for every row of the data, though only those of `rows` mean anything


def divide(
    rows: np.ndarray, positive: np.ndarray, weights: np.ndarray, share: float, rng: np.random.Generator
) -> tuple[Part, Part]:
    """Growing and pruning rows. The latter get `share` of the positive rows and of the negative ones."""
    growing, pruning = (Part(np.empty(len(rows), ROW), np.empty(len(weights))) for _ in range(2))
    grown, pruned = _deal(rows, positive, weights, share, rng.random(len(rows)), *growing, *pruning)
    return Part(growing.rows[:grown], growing.weights), Part(pruning.rows[:pruned], pruning.weights)


@kernel
def _deal(
    rows: np.ndarray,
    positive: np.ndarray,
    weights: np.ndarray,
    share: float,
    chances: np.ndarray,
    growing: np.ndarray,
    growing_weights: np.ndarray,
    pruning: np.ndarray,
    pruning_weights: np.ndarray,
) -> tuple[int, int]:
    """Selection sampling. A row of weight 5 is five copies, which may fall on both sides."""
    left, wanted, positives, total = np.empty(2), np.empty(2), 0.0, 0.0
    for row in rows:
        copies = max(1.0, np.floor(weights[row]))
        positives, total = positives + copies * positive[row], total + copies
    left[0], left[1] = total - positives, positives
    wanted[0], wanted[1] = np.floor(share * left[0] + 1e-6), np.floor(share * left[1] + 1e-6)
    grown = pruned = 0
    for place in range(len(rows)):
        row = rows[place]
        side, weight = positive[row], weights[row]
        if weight < 2:
            copies, taken = 1.0, np.float64(chances[place] * left[side] < wanted[side])
            spared = taken * weight
        else:
            copies = np.floor(weight)
            taken = min(copies, np.floor(copies * wanted[side] / left[side] + chances[place]))
            spared = weight if taken == copies else taken
        left[side] -= copies
        wanted[side] -= taken
        growing[grown] = pruning[pruned] = row
        growing_weights[row], pruning_weights[row] = weight - spared, spared
        grown += spared < weight
        pruned += spared > 0
    return grown, pruned
