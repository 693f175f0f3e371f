"""Association rules from itemsets.

Moving an item from a rule's antecedent to its consequent can only lower its confidence, so consequents
grow one item at a time, and only those of confident rules grow further (Agrawal and Srikant, 1994).
"""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from typing import NamedTuple

import numpy as np

from fivetribes.algorithms.itemsets.bits import int64
from fivetribes.algorithms.itemsets.covers import NO_INDEX, Covers, Index, cover, new_covers
from fivetribes.algorithms.itemsets.items import Items
from fivetribes.algorithms.itemsets.results import Itemsets
from fivetribes.algorithms.itemsets.slices import SLICE_ROWS, SLICE_WORK, for_each_lane, in_order, split_work
from fivetribes.contract.kernels import entry, inner
from fivetribes.contract.pauses import Pauses
from fivetribes.contract.primitives.bits import count_bits
from fivetribes.contract.primitives.prefetching import prefetch

_ITEMSET, _DEPTH, _POSITION, _EARLIER = range(4)  # where a search has got to


class _Sets(NamedTuple):
    """The arrays of `Itemsets`, as a kernel takes them."""

    counts: np.ndarray
    sizes: np.ndarray
    parent: np.ndarray
    item: np.ndarray
    node: np.ndarray
    added_ends: np.ndarray
    added: np.ndarray


class _Table(NamedTuple):
    """Finds a listed itemset by its key: the XOR of its items' random keys."""

    item_keys: np.ndarray
    keys: np.ndarray
    slots: np.ndarray  # itemset + 1, or 0 where empty


class _Scratch(NamedTuple):
    members: np.ndarray
    moved: np.ndarray  # per member: whether it is in the consequent
    side: np.ndarray
    stack: np.ndarray  # per consequent item: its position among the members, and its rule
    out: np.ndarray


class RuleSearch:
    """Gives the rules of some itemsets.

    All the subsets of a frequent itemset are listed with it, and their counts are looked up. Those of closed
    and maximal itemsets are not, and are counted in the data through `index`.
    """

    def __init__(self, itemsets: Itemsets, items: Items, index: Index | None) -> None:
        arrays = (itemsets.parent, itemsets.item, itemsets.node, itemsets.added_ends, itemsets.added)
        self._sets = _Sets(itemsets.count, itemsets.size, *arrays)
        self._item_counts, self._index = items.counts, index
        self._table = _Table(*(np.zeros(0, dtype) for dtype in (np.int64, np.int64, np.int32)))

    def prepare(self, rng: np.random.Generator) -> Pauses[None]:
        """Fill the table. In the rare event that two itemsets share a key, start again with other keys."""
        total, done = len(self._sets.counts), -1
        while self._index is None and done < total:
            if done < 0:
                item_keys = rng.integers(-(2**63), 2**63, len(self._item_counts), dtype=np.int64)
                slots = np.zeros(1 << (2 * total).bit_length(), dtype=np.int32)
                self._table, done = _Table(item_keys, np.empty(total, dtype=np.int64), slots), 0
            else:
                yield
            done = _enter(self._sets, self._table, done, min(done + 4 * SLICE_ROWS, total))

    def chunks(self, confidence: Fraction, max_consequent: int | None) -> Iterator[tuple[range, np.ndarray]]:
        """Batches of itemsets, with rules as the rows of `Rules`: itemset, item, back and the two counts."""
        items = len(self._item_counts)
        index = self._index or NO_INDEX
        spaces = for_each_lane(lambda: (new_covers(index), _new_scratch(items)))
        limits = (confidence.numerator, confidence.denominator, min(max_consequent or items, items))
        work_each = 100 if self._index is None else 500 + index.spread.shape[1]
        search = partial(_rules, self._sets, self._item_counts, self._table, index)
        return in_order(
            partial(_slices, search, limits), spaces, split_work(0, len(self._sets.counts), work_each)
        )


def _new_scratch(items: int) -> _Scratch:
    return _Scratch(
        np.empty(items, dtype=np.int32),
        np.zeros(items, dtype=np.bool_),
        np.empty(items, dtype=np.int32),
        np.empty((items, 2), dtype=np.int64),
        np.empty((5, SLICE_ROWS), dtype=np.int32),
    )


def _slices(
    search: Callable[..., int], limits: tuple[int, ...], space: tuple[Covers, _Scratch], itemsets: range
) -> Iterator[np.ndarray]:
    state = np.array([itemsets.start, 0, 0, 0], dtype=np.int64)
    while state[_ITEMSET] < itemsets.stop:
        written = search(*space, state, itemsets.stop, *limits)
        yield space[1].out[:, :written].copy()


@inner
def _slot(table: _Table, key: int) -> int:
    """The slot that holds this key, or the empty one where it belongs."""
    last = len(table.slots) - 1
    slot = key & last
    while table.slots[slot] and table.keys[table.slots[slot] - 1] != key:
        slot = (slot + 1) & last
    return slot


@entry
def _enter(sets: _Sets, table: _Table, first: int, end: int) -> int:
    for itemset in range(first, end):
        parent = sets.parent[itemset]
        table.keys[itemset] = table.item_keys[sets.item[itemset]] ^ (table.keys[parent] if parent >= 0 else 0)
    for itemset in range(first, end):
        prefetch(table.slots, table.keys[min(itemset + 16, end - 1)] & (len(table.slots) - 1))
        slot = _slot(table, table.keys[itemset])
        if table.slots[slot]:
            return -1
        table.slots[slot] = itemset + 1
    return end


@inner
def _list_members(sets: _Sets, itemset: int, members: np.ndarray) -> None:
    place, node = int64(sets.sizes[itemset]), itemset
    if len(sets.node):
        node = sets.node[itemset]
        for position in range(sets.added_ends[itemset - 1] if itemset else 0, sets.added_ends[itemset]):
            place -= 1
            members[place] = sets.added[position]
    while place:
        place -= 1
        members[place], node = sets.item[node], sets.parent[node]


@inner
def _look_up(sets: _Sets, table: _Table, key: int) -> int:
    return int64(sets.counts[table.slots[_slot(table, key)] - 1])


@inner
def _count_side(index: Index, covers: Covers, scratch: _Scratch, size: int, moved: int) -> tuple[int, int]:
    """Count a rule's antecedent (`moved` is 0) or consequent (1) in the data. Also returns the work done."""
    length = count = int64(0)
    for position in range(size):
        if scratch.moved[position] == moved:
            scratch.side[length] = scratch.members[position]
            length += 1
    row, work = cover(index, covers, scratch.side, length)
    for k in range(covers.lengths[row]):
        count += count_bits(covers.words[row, k])
    return count, work + size + covers.lengths[row]


@entry
def _rules(
    sets: _Sets,
    item_counts: np.ndarray,
    table: _Table,
    index: Index,
    covers: Covers,
    scratch: _Scratch,
    state: np.ndarray,
    end: int,
    numerator: int,
    denominator: int,
    max_consequent: int,
) -> int:
    """Search on from `state`, depth first through each itemset's consequents. Returns the rules written."""
    members, moved, stack, out = scratch.members, scratch.moved, scratch.stack, scratch.out
    itemset, depth, position = state[_ITEMSET], state[_DEPTH], state[_POSITION]
    listed = len(table.slots) > 0
    written = work = 0
    while itemset < end and written < SLICE_ROWS and work < SLICE_WORK:
        size, count = int64(sets.sizes[itemset]), int64(sets.counts[itemset])
        if size == 1 or (position == size and depth == 0):
            itemset, position = itemset + 1, 0
            continue
        if position == size:
            depth -= 1
            moved[stack[depth, 0]] = False
            position = stack[depth, 0] + 1
            continue
        if position == 0:
            _list_members(sets, itemset, members)
            for k in range(size if listed else 0):
                prefetch(
                    table.slots, (table.keys[itemset] ^ table.item_keys[members[k]]) & (len(table.slots) - 1)
                )

        moved[position] = True
        key = 0
        if listed:
            key = table.item_keys[members[position]]
            for k in range(depth):
                key ^= table.item_keys[members[stack[k, 0]]]
            antecedent, effort = _look_up(sets, table, table.keys[itemset] ^ key), 30
        else:
            antecedent, effort = _count_side(index, covers, scratch, size, int64(0))
        work += effort
        confident = count * denominator >= antecedent * numerator
        if confident:
            if depth == 0:
                consequent = item_counts[members[position]]
            elif listed:
                consequent = _look_up(sets, table, key)
            else:
                consequent, effort = _count_side(index, covers, scratch, size, int64(1))
                work += effort
            rule = state[_EARLIER] + written
            out[0, written], out[1, written] = itemset, members[position]
            out[2, written] = rule - stack[depth - 1, 1] if depth else 0
            out[3, written], out[4, written] = antecedent, consequent
            stack[depth, 0], stack[depth, 1] = position, rule
            written += 1
        if confident and depth + 1 < min(max_consequent, size - 1):
            depth += 1
        else:
            moved[position] = False
        position += 1
    state[_ITEMSET], state[_DEPTH], state[_POSITION] = itemset, depth, position
    state[_EARLIER] += written
    return written
