"""Putting the rows in a new order for an epoch, with chances to stop."""

import numpy as np

from fivetribes.contract.kernels import entry
from fivetribes.contract.pauses import Pauses

_NEAR_ROWS = 20_000  # NumPy's shuffle waits for each swap, which is as quick while they stay in the cache
_SWAPS_PER_STEP = 500_000


def shuffling(rows: np.ndarray, rng: np.random.Generator) -> Pauses[None]:
    """Fisher and Yates (1938): from the last place to the first, swap in any row that has no place yet."""
    left = len(rows)
    while True:
        count = min(max(left - _NEAR_ROWS, 0), _SWAPS_PER_STEP)
        _fill_last_places(rows[:left], rng.random(count))
        left -= count
        if left <= _NEAR_ROWS:
            return rng.shuffle(rows[:left])
        yield


@entry
def _fill_last_places(rows: np.ndarray, dice: np.ndarray) -> None:
    for turn in range(len(dice)):
        place = len(rows) - 1 - turn
        drawn = int(dice[turn] * (place + 1))
        rows[place], rows[drawn] = rows[drawn], rows[place]
