"""Counts itemsets in the data. An itemset's cover is the set of baskets that hold it.

A cover has a bit per basket, in 64-bit words, and keeps only the words that are not 0. It never takes more
room than the list of its baskets would, so sparse data stays sparse.
"""

from typing import NamedTuple

import numpy as np

from fivetribes.algorithms.itemsets.bits import highest_bit, int64, uint32
from fivetribes.algorithms.itemsets.items import Items, transposed
from fivetribes.algorithms.itemsets.slices import SLICE_WORK
from fivetribes.contract.kernels import entry, inlined, inner
from fivetribes.contract.pauses import Pauses
from fivetribes.contract.primitives.bits import count_bits
from fivetribes.contract.primitives.prefetching import prefetch

# Every subset of a mined itemset is stored before it, so no cap allows a search this deep.
DEEPEST = 40
_SPREAD_WORDS = 1 << 22  # 32 MB


class Index(NamedTuple):
    """The frequent part of the data, by item and by basket."""

    item_starts: (
        np.ndarray
    )  # item i's cover is `places` and `words` from item_starts[i] to item_starts[i + 1]
    places: np.ndarray
    words: np.ndarray
    spread: np.ndarray  # the commonest items' covers with their 0 words too, to be read without searching
    basket_starts: np.ndarray
    basket_items: np.ndarray  # ascending within each basket


class Covers(NamedTuple):
    """One thread's scratch. Row `d` is the cover of `items[: d + 1]`, kept for the next itemset to reuse."""

    items: np.ndarray
    lengths: np.ndarray
    places: np.ndarray
    words: np.ndarray
    tally: np.ndarray  # per item; the last entry is the level that counts as 0
    hits: np.ndarray
    baskets: np.ndarray


NO_INDEX = Index(
    np.zeros(1, np.int64),
    np.zeros(0, np.uint32),
    np.zeros(0, np.int64),
    np.zeros((0, 0), np.int64),
    np.zeros(1, np.int64),
    np.zeros(0, np.int32),
)


def build_index(items: Items) -> Pauses[Index]:
    width = (items.baskets + 63) // 64
    room = max(_SPREAD_WORDS, len(items.holders))
    lengths = np.zeros(items.baskets, dtype=np.int64)
    index = Index(
        np.zeros(len(items) + 1, dtype=np.int64),
        np.empty(len(items.holders), dtype=np.uint32),
        np.empty(len(items.holders), dtype=np.int64),
        np.zeros((min(len(items), room // width), width), dtype=np.int64),
        lengths,
        items.holders,
    )
    done = 0
    while (done := _pack(items.starts, items.holders, index, lengths, done)) < len(items):
        yield
    every = np.arange(items.baskets, dtype=np.int32)
    starts, contents = yield from transposed(items.starts, items.holders, every, lengths)
    return index._replace(basket_starts=starts, basket_items=contents)


def new_covers(index: Index) -> Covers:
    items, width = len(index.item_starts) - 1, index.spread.shape[1]
    return Covers(
        np.full(DEEPEST, -1, dtype=np.int32),
        np.zeros(DEEPEST, dtype=np.int64),
        np.empty((DEEPEST, width), dtype=np.uint32),
        np.empty((DEEPEST, width), dtype=np.int64),
        np.zeros(items + 1, dtype=np.int64),
        np.empty(items, dtype=np.int32),
        np.empty(64 * width, dtype=np.uint32),
    )


@entry
def _pack(starts: np.ndarray, holders: np.ndarray, index: Index, lengths: np.ndarray, first: int) -> int:
    item = first
    while item < len(starts) - 1 and starts[item] - starts[first] < SLICE_WORK:
        last, previous, word = index.item_starts[item] - 1, -1, 0
        for position in range(starts[item], starts[item + 1]):
            basket = holders[position]
            place = basket >> 6
            last += place != previous
            word = (word if place == previous else 0) | 1 << (basket & 63)
            index.places[last], index.words[last], previous = place, word, place
            lengths[basket] += 1
        if item < len(index.spread):
            for position in range(index.item_starts[item], last + 1):
                index.spread[item, index.places[position]] = index.words[position]
        item += 1
        index.item_starts[item] = last + 1
    return item


@inlined
def _seek(index: Index, item: int, place: int, position: int) -> tuple[int, int]:
    """The word of an item's cover at `place`, galloping on from `position`; and where that search ended."""
    end, stride = index.item_starts[item + 1], 1
    while position + stride < end and index.places[position + stride] <= place:
        position += stride
        stride *= 2
    while stride > 1:
        stride >>= 1
        if position + stride < end and index.places[position + stride] <= place:
            position += stride
    return (index.words[position] if index.places[position] == place else 0), position


@inner
def cover(index: Index, covers: Covers, items: np.ndarray, size: int) -> tuple[int, int]:
    """Work out the cover of `items[:size]`, best given rarest first. Returns its row and the work done."""
    shared = work = 0
    while shared < min(size, DEEPEST - 1) and covers.items[shared] == items[shared]:
        shared += 1
    for depth in range(shared, size):
        item, row = int64(items[depth]), min(depth, DEEPEST - 1)  # longer itemsets share the last row
        position = index.item_starts[item]
        if depth == 0:
            end = index.item_starts[item + 1]
            old_places, old_words = index.places[position:end], index.words[position:end]
        else:
            above = min(depth - 1, DEEPEST - 1)
            old_places, old_words = covers.places[above, : covers.lengths[above]], covers.words[above]
        places, words, length = covers.places[row], covers.words[row], 0
        for k in range(len(old_places)):
            place = old_places[k]
            if item < len(index.spread):
                word = index.spread[item, place]
            else:
                word, position = _seek(index, item, int64(place), position)
            word &= old_words[k]
            places[uint32(length)], words[uint32(length)] = place, word
            length += word != 0
        covers.items[row], covers.lengths[row] = item, length
        covers.items[min(row + 1, DEEPEST - 1)] = -1
        work += len(old_places)
    return min(size, DEEPEST) - 1, work


@inlined
def misses(index: Index, covers: Covers, row: int, item: int, most: int) -> int:
    """How many of a cover's baskets lack `item`. Gives up once that is above `most`."""
    places, words, length = covers.places[row], covers.words[row], covers.lengths[row]
    missing, position = 0, index.item_starts[item]
    block, end = 0, min(4, length)  # a short first block often settles it
    while block < length and missing <= most:
        if item < len(index.spread):
            spread = index.spread[item]
            for k in range(np.uint64(block), np.uint64(end)):
                missing += count_bits(words[k] & ~spread[places[k]])
        else:
            for j in range(block, end):
                word, position = _seek(index, item, int64(places[j]), position)
                missing += count_bits(words[j] & ~word)
        block, end = end, min(end + 64, length)
    return missing


@inner
def tally(index: Index, covers: Covers, row: int, baskets: int, below: int, needed: int) -> tuple[int, int]:
    """Count the items numbered under `below` in the first `baskets` of a cover.

    Those that reach `needed` go in `covers.hits`; read their counts with `tallied`. Returns how many they
    are and the work done.
    """
    counts = covers.tally
    zero = counts[-1] + index.spread.shape[1] * 64  # raising the floor clears the last tally at no cost
    counts[-1] = zero
    hits = work = listed = 0
    for k in range(covers.lengths[row]):
        word = covers.words[row, k]
        while word and listed < baskets:
            bit = highest_bit(word)
            word ^= 1 << bit
            covers.baskets[listed] = covers.places[row, k] * 64 + bit
            listed += 1
    for k in range(listed):
        prefetch(index.basket_starts, covers.baskets[min(k + 8, listed - 1)])
        prefetch(index.basket_items, index.basket_starts[covers.baskets[min(k + 4, listed - 1)]])
        first, end = index.basket_starts[covers.baskets[k]], index.basket_starts[covers.baskets[k] + 1]
        work += 8 + end - first
        for position in range(np.uint64(first), np.uint64(end)):
            item = uint32(index.basket_items[position])
            if item >= below:
                break
            counts[item] = max(counts[item], zero) + 1
            if counts[item] == zero + needed:
                covers.hits[hits] = item
                hits += 1
    return hits, work


@inner
def tallied(covers: Covers, item: int) -> int:
    return covers.tally[item] - covers.tally[-1]
