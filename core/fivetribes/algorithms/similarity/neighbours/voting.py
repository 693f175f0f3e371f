"""What the neighbours say: a share of the vote for each class, or a weighted mean."""

from typing import NamedTuple

import numpy as np

from fivetribes.contract.kernels import entry, inlined

_LIGHTEST_COUNT = 10  # whole weights that are nearly all this heavy are a survey's, and count no repeats
_STRAYS = 0.1  # the share of a survey's weights that may be lighter


class Voters(NamedTuple):
    y: np.ndarray  # float64, also for classes
    classes: int  # 0 where numbers are predicted
    weights: np.ndarray  # empty where all rows weigh the same
    repeats: bool  # a weight counts as that many rows, and so fills that many of the k places
    by_distance: bool


def are_counts(weights: np.ndarray | None) -> bool:
    return weights is not None and bool(
        (weights < _LIGHTEST_COUNT).mean() > _STRAYS and (weights == weights.round()).all()
    )


def vote(
    voters: Voters, distances: np.ndarray, found: np.ndarray, places: int
) -> tuple[np.ndarray, np.ndarray]:
    """For each row, its classes' probabilities or a lone number; and each neighbour's share of the vote."""
    tallies, says = np.empty((len(found), voters.classes or 1)), np.empty(found.shape)
    _vote(voters, distances, found, places, says, tallies)
    return tallies, says


def answers_by_k(voters: Voters, distances: np.ndarray, found: np.ndarray, ks: np.ndarray) -> np.ndarray:
    """Each row's class or number, for each number of neighbours."""
    answers, room = np.empty((len(found), len(ks))), np.empty(found.shape[1])
    _vote_by_k(voters, distances, found, ks, room, np.empty(voters.classes or 1), answers)
    return answers


@entry
def _vote(
    voters: Voters,
    distances: np.ndarray,
    found: np.ndarray,
    places: int,
    says: np.ndarray,
    tallies: np.ndarray,
) -> None:
    for row in range(len(found)):
        _tally(voters, distances[row], found[row], places, says[row], tallies[row])


@entry
def _vote_by_k(
    voters: Voters,
    distances: np.ndarray,
    found: np.ndarray,
    ks: np.ndarray,
    says: np.ndarray,
    tally: np.ndarray,
    answers: np.ndarray,
) -> None:
    for row in range(len(found)):
        for at in range(len(ks)):
            _tally(voters, distances[row], found[row][: ks[at]], ks[at], says, tally)
            winner = 0
            for code in range(1, voters.classes):
                winner = code if tally[code] > tally[winner] else winner
            answers[row, at] = winner if voters.classes else tally[0]


@inlined
def _tally(
    voters: Voters, distances: np.ndarray, found: np.ndarray, places: int, says: np.ndarray, tally: np.ndarray
) -> None:
    for at in range(len(found)):
        says[at] = voters.weights[found[at]] if len(voters.weights) else 1.0
    if voters.repeats:
        _fill_places(distances, says[: len(found)], places)
    total = 0.0
    for at in range(len(found)):
        if (
            voters.by_distance and distances[at] > 0
        ):  # exact copies, if there are any, are left to decide alone
            says[at] *= distances[0] / distances[at]
        total += says[at]
    for code in range(len(tally)):
        tally[code] = 0.0
    for at in range(len(found)):
        if voters.classes:
            tally[int(voters.y[found[at]])] += says[at]
        else:
            tally[0] += says[at] / total * voters.y[found[at]]
        says[at] /= total
    for code in range(voters.classes):
        tally[code] /= total


@inlined
def _fill_places(distances: np.ndarray, counts: np.ndarray, places: int) -> None:
    """The nearest rows take the places first, and equally near ones share what is left."""
    first, left = 0, float(places)
    while first < len(counts):
        last, wanted = first, 0.0
        while last < len(counts) and distances[last] == distances[first]:
            last, wanted = last + 1, wanted + counts[last]
        for at in range(first, last):
            counts[at] *= min(1.0, left / wanted)
        first, left = last, max(0.0, left - wanted)
