"""What is needed to make new rules, and to find room for them."""

from typing import NamedTuple

import numpy as np

from fivetribes.algorithms.evolution.classifiers.bands import Bands
from fivetribes.algorithms.evolution.classifiers.population import Index, Rules, includes, toggle
from fivetribes.contract.kernels import inner
from fivetribes.contract.primitives.dice import below, stream_from

SPARE_SLOTS = 2  # one for the draft, and one for a newcomer until another has made room
_TRUSTED = 20  # a rule that was right this often, and never wrong, absorbs narrower children


class Nursery(NamedTuple):
    breeding: float
    crossover: float
    mutation: float
    band_counts: np.ndarray
    numeric: np.ndarray
    columns: np.ndarray  # to draw a new condition's column from; the telling ones are listed more often
    owners: np.ndarray  # the slot of each copy in the population
    free: np.ndarray  # a stack of unused slots
    filled: np.ndarray  # how much of `owners` and of `free` is in use
    stream: np.ndarray  # a seed, and how many random numbers have been drawn from it


def empty_nursery(
    size: int, rates: tuple[float, float, float], bands: Bands, columns: np.ndarray, rng: np.random.Generator
) -> Nursery:
    owners, free = np.zeros(size, np.int64), np.arange(size + 1)
    filled, stream = np.array([0, len(free)]), stream_from(rng)
    return Nursery(*rates, bands.counts, bands.numeric, columns, owners, free, filled, stream)


@inner
def admit(rules: Rules, index: Index, nursery: Nursery, acting: np.ndarray) -> None:
    """Add the draft to the population, as a copy if one of these rules is the same or subsumes it."""
    draft, home = len(rules.copies) - 1, -1
    for slot in acting:
        if (home < 0 or rules.copies[slot] > rules.copies[home]) and includes(rules, slot, draft):
            trusted = rules.right[slot] >= _TRUSTED and not rules.wrong[slot]
            home = slot if trusted or includes(rules, draft, slot) else home
    if home < 0:
        nursery.filled[1] -= 1
        home = nursery.free[nursery.filled[1]]
        for place in range(rules.lengths[draft]):
            for part in range(3):
                rules.conditions[home, place, part] = rules.conditions[draft, place, part]
        rules.lengths[home], rules.posts[home] = rules.lengths[draft], rules.posts[draft]
        rules.strength[home], rules.right[home], rules.wrong[home] = rules.strength[draft], 0, 0
        toggle(rules, index, home)
    rules.copies[home] += 1
    nursery.owners[_free_seat(rules, index, nursery)] = home


@inner
def _free_seat(rules: Rules, index: Index, nursery: Nursery) -> int:
    """In a full population, the weaker of two copies is deleted."""
    owners, filled = nursery.owners, nursery.filled
    if filled[0] < len(owners):
        filled[0] += 1
        return filled[0] - 1
    one, other = below(nursery.stream, len(owners)), below(nursery.stream, len(owners))
    seat = one if rules.strength[owners[one]] < rules.strength[owners[other]] else other
    rules.copies[owners[seat]] -= 1
    if not rules.copies[owners[seat]]:
        toggle(rules, index, owners[seat])
        nursery.free[filled[1]] = owners[seat]
        filled[1] += 1
    return seat
