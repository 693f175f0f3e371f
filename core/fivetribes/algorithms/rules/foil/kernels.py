"""Hashing rows of codes, and counting the bindings that literals keep."""

import numpy as np

from fivetribes.contract.kernels import kernel

_SCATTER = np.uint64(0x9E3779B97F4A7C15)


@kernel
def probe(
    slots: np.ndarray, keys: np.ndarray, count: int, rows: np.ndarray, choices: np.ndarray, adding: bool
) -> tuple[np.ndarray, int]:
    """For each choice of terms and each row, the position of their values in `keys`, or -1.

    A term is a column of `rows`, or -1 - code for a constant. `slots` is a hash table over the first `count`
    keys. With `adding`, both must have room for all the rows. Also gives the new count.
    """
    found = np.empty((len(choices), len(rows)), np.int32)
    width, mask = choices.shape[1], len(slots) - 1
    values = np.empty(width, np.int32)
    for choice in range(len(choices)):
        for row in range(len(rows)):
            code = np.uint64(0)
            for place in range(width):
                term = choices[choice, place]
                values[place] = rows[row, term] if term >= 0 else -1 - term
                code = (code + np.uint64(values[place] + 1)) * _SCATTER
                code ^= code >> np.uint64(29)
            slot = np.int64(code >> np.uint64(20)) & mask
            while slots[slot] >= 0:
                same = True
                for place in range(width):
                    same &= keys[slots[slot], place] == values[place]
                if same:
                    break
                slot = (slot + 1) & mask
            if adding and slots[slot] < 0:
                slots[slot] = count
                for place in range(width):
                    keys[count, place] = values[place]
                count += 1
            found[choice, row] = slots[slot]
    return found, count


@kernel
def tally(found: np.ndarray, sizes: np.ndarray, owners: np.ndarray, positives: int) -> np.ndarray:
    """What each literal leaves, and then what its negation does.

    Binding `b` belongs to example `owners[b]`, in rising order, and matches `sizes[found[literal, b]]` facts.
    The first `positives` bindings are positive. For those and then for the rest, it counts the bindings
    afterwards, the present bindings that go on, and their examples.
    """
    counts = np.zeros((len(found), 2, 2, 3), np.int64)
    for literal in range(len(found)):
        for side in range(2):
            first, end = (0, positives) if side == 0 else (positives, len(owners))
            after = kept = met = unmet = 0
            last_met = last_unmet = -1
            for binding in range(first, end):
                group, owner = found[literal, binding], owners[binding]
                if group >= 0:
                    after += sizes[group]
                    kept += 1
                    met += owner != last_met
                    last_met = owner
                else:
                    unmet += owner != last_unmet
                    last_unmet = owner
            counts[literal, 0, side, 0] = after
            counts[literal, 0, side, 1] = kept
            counts[literal, 0, side, 2] = met
            counts[literal, 1, side, 0] = counts[literal, 1, side, 1] = end - first - kept
            counts[literal, 1, side, 2] = unmet
    return counts
