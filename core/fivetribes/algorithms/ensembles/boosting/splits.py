"""The best split of one column's histogram.

With G and H the sums of the loss's first and second derivatives, a leaf is worth G² / (H + λ), and a split
gains what its two leaves are worth beyond their parent.
"""

from typing import Any, NamedTuple

import numpy as np

from fivetribes.algorithms.ensembles.boosting.binning import BYTE, GAP
from fivetribes.contract.kernels import inner

SPLIT = np.dtype(
    [
        ("worth", "f8"),
        ("column", "i8"),  # -1 until a split beats the leaf
        ("last_left", "i8"),  # for numbers, the last bin that goes left
        ("gaps_left", "i8"),  # 1 where there are gaps and they go left
        ("g", "i8"),  # the sums on the left
        ("h", "i8"),
        ("sides", "u1", BYTE),  # for each bin: RIGHT or not, and SEEN or not
    ],
    align=True,
)
RIGHT, SEEN = 1, 2
_ALL_BUT_SIGN = 2**63 - 1


class Rules(NamedTuple):
    """Sums of derivatives are in the units of `losses`."""

    count_mask: int
    fewest_rows: int
    least_curvature: int
    penalty: float
    category_rows: int  # a category with fewer at the node is too rare to be placed by its own rows
    category_penalty: float


@inner
def _offer(
    lefts: np.ndarray, size: int, column: int, g: np.int64, h: np.int64, rules: Rules, best: Any
) -> int:
    """Weigh `size` splits, given G and H on the left of each. If one is the best so far, give its place."""
    left_gs, left_hs, worths = lefts[0], lefts[1], lefts[2]
    mask, fewest, most_rows = rules.count_mask, rules.fewest_rows, (h & rules.count_mask) - rules.fewest_rows
    greatest, padded = np.int64(0), (size + 3) & -4
    for place in range(size, padded):  # whole vectors are quicker
        left_hs[place] = 0
    for place in range(padded):  # with no branch, so that it is vectorised
        left_g, left_h = left_gs[place], left_hs[place]
        below, above = left_h + rules.penalty, (h - left_h) + rules.penalty
        worth = (float(left_g) ** 2 * above + float(g - left_g) ** 2 * below) / (below * above)
        allowed = (left_h & mask >= fewest) & (left_h & mask <= most_rows)
        allowed &= min(left_h, h - left_h) >= rules.least_curvature
        worths[place] = bits = (
            np.float64(worth).view(np.int64) if allowed else np.int64(0)
        )  # they sort as the numbers do
        greatest = max(greatest, bits)
    worth = np.int64(greatest).view(np.float64)
    if worth <= best.worth:
        return -1
    place = 0
    while worths[place] != greatest:
        place += 1
    best.worth, best.column, best.g, best.h = worth, column, left_gs[place], left_hs[place]
    return place


@inner
def search_numbers(
    bins: np.ndarray, column: int, g: np.int64, h: np.int64, rules: Rules, best: Any, room: np.ndarray
) -> None:
    """Try every edge with the gaps on the right, and then, if there are any, on the left."""
    known, left_gs, left_hs = bins[1:], room[0], room[1]
    for gaps_left in range(2 if bins[GAP].h else 1):
        left_g, left_h = gaps_left * bins[GAP].g, gaps_left * bins[GAP].h
        for place in range(len(known)):
            left_gs[place] = left_g = left_g + known[place].g
            left_hs[place] = left_h = left_h + known[place].h
        place = _offer(room, len(known), column, g, h, rules, best)
        if place >= 0:
            best.last_left, best.gaps_left = place + 1, gaps_left


@inner
def search_categories(
    bins: np.ndarray, column: int, g: np.int64, h: np.int64, rules: Rules, best: Any, room: np.ndarray
) -> None:
    """Order the categories by G / H, as Fisher (1958) showed is enough, and take some from either end.

    A gap is one more category. Rare ones stay on the right.
    """
    keys, listed, ordered, size = room[0], room[1], room[3], 0
    for code in range(len(bins)):
        if bins[code].h & rules.count_mask >= rules.category_rows:
            bits = np.float64(bins[code].g / (bins[code].h + rules.category_penalty)).view(np.int64)
            key = bits if bits >= 0 else -(bits & _ALL_BUT_SIGN)  # a whole number that sorts the same way
            keys[size], listed[size] = key & -BYTE | code, code  # and that no other shares
            size += 1
    for place in range(size):
        key, rank = keys[place], 0
        for other in range(size):
            rank += keys[other] < key
        ordered[rank] = listed[place]
    half = (size + 1) // 2
    for backwards in range(2):
        left_g = left_h = 0
        for place in range(half):
            code = ordered[size - 1 - place if backwards else place]
            room[0, place] = left_g = left_g + bins[code].g
            room[1, place] = left_h = left_h + bins[code].h
        taken = 1 + _offer(room, half, column, g, h, rules, best)
        if taken:
            for code in range(len(bins)):
                best.sides[code] = RIGHT
            for place in range(taken):
                best.sides[ordered[size - 1 - place if backwards else place]] = 0


@inner
def settle(split: Any, bins: np.ndarray, coded: bool, h: int, count_mask: int) -> None:
    """Give every bin its side. What no training row brought goes with the gaps, or else with most rows."""
    sides = split.sides
    if not coded:
        if not split.gaps_left and split.h + bins[GAP].h == h:  # only gaps go right, so no value ever does
            split.last_left = len(bins) - 1
        for code in range(len(bins)):
            sides[code] = code > split.last_left
        sides[GAP] = 1 - split.gaps_left
    if not bins[GAP].h:
        sides[GAP] = 2 * (split.h & count_mask) <= h & count_mask
    if coded:
        for code in range(1, len(bins)):
            sides[code] = sides[code] | SEEN if bins[code].h else sides[GAP]
