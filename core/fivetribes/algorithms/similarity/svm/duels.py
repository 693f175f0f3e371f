"""One against one: a machine for each pair of classes, and their vote."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np


class Duels(NamedTuple):
    """A pair's value is above zero for its first class."""

    pairs: np.ndarray  # pairs by 2
    of_class: np.ndarray  # classes by rivals: the pair in which they meet
    sides: np.ndarray  # likewise: 1 where the class is the pair's first, otherwise -1

    def scores(self, values: np.ndarray) -> np.ndarray:
        """Each class's wins, plus less than a third of a win for its margins, which settles ties."""
        own = values[:, self.of_class] * self.sides
        margins = own.sum(axis=2)
        wins = ((own > 0) | ((own == 0) & (self.sides > 0))).sum(axis=2)
        return wins + margins / (3 * (abs(margins) + 1))

    def hinge_losses(self, values: np.ndarray) -> np.ndarray:
        """What each row would cost as a member of each class."""
        return (1 - values[:, self.of_class] * self.sides).clip(0).sum(axis=2)


@lru_cache(maxsize=16)
def duels_of(classes: int) -> Duels:
    first, second = np.triu_indices(classes, 1)
    table = np.zeros((classes, classes), np.int32)
    table[first, second] = table[second, first] = np.arange(len(first))
    rivals, shape = ~np.eye(classes, dtype=bool), (classes, classes - 1)
    sides = np.where(np.tri(classes, dtype=bool), -1.0, 1.0)
    return Duels(np.column_stack([first, second]), table[rivals].reshape(shape), sides[rivals].reshape(shape))
