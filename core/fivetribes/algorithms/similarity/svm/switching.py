"""Changing guessed labels so that the objective falls and the classes keep their balance."""

from typing import NamedTuple, Self

import numpy as np

_LEAST_GAIN = 0.01  # less could be the solver's rounding
_LEAST_KEPT = 1 / 3  # of a class's first guesses, so that none is swallowed


class Balance(NamedTuple):
    """The fewest and the most guesses that each class may have."""

    fewest: np.ndarray
    most: np.ndarray

    @classmethod
    def around(cls, guesses: np.ndarray, classes: int, labelled: int, slack: float) -> Self:
        """These guesses' shares, give or take `slack` standard errors of a share of the labelled rows."""
        counts = np.bincount(guesses, minlength=classes)
        room = slack * np.sqrt(counts * (len(guesses) - counts) / labelled)
        return cls(np.maximum(counts - room, counts * _LEAST_KEPT), counts + room)


def switched(guesses: np.ndarray, losses: np.ndarray, balance: Balance) -> np.ndarray:
    """Make every switch that pays, all at once (Sindhwani and Keerthi 2006).

    `losses` is what each row would cost in each class. Two classes swap rows pair by pair, the most misplaced
    first. Then single rows cross over, as far as the balance allows.
    """
    classes, new = losses.shape[1], guesses.copy()
    gains = np.take_along_axis(losses, guesses[:, None], axis=1) - losses
    counts = np.bincount(guesses, minlength=classes)
    members = [np.flatnonzero(guesses == code) for code in range(classes)]
    tempted = np.array([(gains[rows] > _LEAST_GAIN).any(axis=0) for rows in members])

    def keenest(home: int, away: int) -> np.ndarray:
        rows = members[home][new[members[home]] == home]
        return rows[np.argsort(-gains[rows, away], kind="stable")]

    for one, other in np.argwhere(np.triu(tempted | tempted.T)):
        going, coming = keenest(one, other), keenest(other, one)
        pairs = min(len(going), len(coming))
        pairs = int(np.sum(gains[going[:pairs], other] + gains[coming[:pairs], one] > _LEAST_GAIN))
        for rows, home, away in ((going, one, other), (coming, other, one)):
            room = max(0, int(min(counts[home] - balance.fewest[home], balance.most[away] - counts[away])))
            singles = min(room, int(np.sum(gains[rows[pairs:], away] > _LEAST_GAIN)))
            new[rows[: pairs + singles]] = away
            counts[[home, away]] += -singles, singles
    return new
