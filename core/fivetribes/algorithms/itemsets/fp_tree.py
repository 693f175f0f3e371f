"""Builds FP-trees and conditional FP-trees, and mines them depth first on an explicit stack.

A tree grows one item at a time, so the nodes of an item lie side by side and its header entry is a range,
where the paper has a linked list. Entry 0 of a header stands for the root, which is node 0.
"""

from collections.abc import Generator, Iterator
from typing import NamedTuple

import numpy as np

from fivetribes.algorithms.itemsets.bits import highest_bit, int64, uint32
from fivetribes.algorithms.itemsets.covers import DEEPEST
from fivetribes.algorithms.itemsets.items import Items
from fivetribes.algorithms.itemsets.slices import SLICE_ROWS, SLICE_WORK
from fivetribes.contract.kernels import entry, inner
from fivetribes.contract.primitives.bits import count_bits
from fivetribes.contract.primitives.prefetching import prefetch

PARENT, PARENT_ENTRY, COUNT = range(3)  # a node's columns
FIRST, ITEM, TOTAL = range(3)  # a header entry's columns; one more entry marks the end of the nodes
_LAST_CHILD, _ENTRY = range(2)  # of a node in the tree being built
# A stack frame: where its tree and header begin, the entries left to mine, and the itemset it belongs to.
_NODES, _HEADER, _NEXT, _END, _ITEMSET, _SUPPORT, _PERFECT, _VARIANTS = range(8)


class Tree(NamedTuple):
    nodes: np.ndarray
    header: np.ndarray


class _Scratch(NamedTuple):
    """For making one conditional tree from its source."""

    steps: np.ndarray  # the pattern base: an (entry, path) pair for each node on each path
    tally: np.ndarray  # per entry: its baskets in the low half, and its steps in the high half
    frequent: np.ndarray  # a bit per entry
    cursors: np.ndarray  # per entry: where its next path goes in `paths`; 0 for an item left out
    paths: np.ndarray  # grouped by entry
    at: np.ndarray  # per path: the new node that it has got to
    kept: np.ndarray  # per new entry: the source's entry
    made: np.ndarray
    perfect: np.ndarray  # the items in every basket of the current itemset


def grow_tree(items: Items, stride: int) -> Generator[Tree, None, Tree]:
    """Insert the baskets, commonest item first, yielding the tree so far after at most `stride` items."""
    nodes = np.empty((len(items.holders) + 2, 3), dtype=np.uint32)
    made = np.empty((len(nodes), 2), dtype=np.uint32)
    header = np.zeros((len(items) + 2, 3), dtype=np.uint32)
    nodes[0], made[0] = (0, 0, items.baskets), 0
    header[1, FIRST], header[1:-1, ITEM], header[1:-1, TOTAL] = 1, np.arange(len(items)), items.counts
    at = np.zeros(items.baskets, dtype=np.uint32)  # the node that each basket has got to
    done, tree = 0, Tree(nodes[:1], header[:2])
    while done < len(items):
        done = _insert(
            items.starts, items.holders, nodes, header, made, at, done, min(done + stride, len(items))
        )
        tree = Tree(nodes[: header[done + 1, FIRST]], header[: done + 2])
        yield tree
    return tree


class Search:
    """One thread's depth-first search of conditional trees."""

    def __init__(self, tree: Tree, min_count: int, longest: int, seeds_only: bool) -> None:
        nodes, entries = len(tree.nodes), len(tree.header)
        self._tree, self._settings = tree, (min_count, longest, seeds_only)
        self._stack = Tree(np.empty((nodes + 1, 3), np.uint32), np.empty((DEEPEST * entries, 3), np.uint32))
        most_steps = int(tree.header[:-1, TOTAL].sum()) + 1
        self._scratch = _Scratch(
            steps=np.empty((most_steps, 2), dtype=np.uint32),
            tally=np.zeros(entries, dtype=np.int64),
            frequent=np.zeros(entries // 64 + 1, dtype=np.int64),
            cursors=np.zeros(entries, dtype=np.uint32),
            paths=np.empty(most_steps, dtype=np.uint32),
            at=np.empty(nodes, dtype=np.uint32),
            kept=np.empty(entries, dtype=np.uint32),
            made=np.empty((nodes + 1, 2), dtype=np.uint32),
            perfect=np.empty(entries, dtype=np.uint32),
        )
        self._out = np.empty((4, SLICE_ROWS), dtype=np.int32)

    def itemsets(self, items: range) -> Iterator[np.ndarray]:
        """Chunks of the itemsets whose rarest item is among `items`.

        Their rows are: how many places back the parent is (0 for none), the item added, count and size.
        """
        frames = np.zeros((DEEPEST, 8), dtype=np.int64)
        frames[0, _NEXT], frames[0, _END], frames[0, _VARIANTS] = items.start + 1, items.stop + 1, 1
        depth = total = 0
        while depth >= 0:
            depth, written, room = _mine(
                self._tree, self._stack, self._scratch, frames, depth, total, *self._settings, self._out
            )
            if room > len(self._stack.nodes):
                self._stack = self._stack._replace(nodes=np.resize(self._stack.nodes, (2 * room, 3)))
            total += written
            yield self._out[:, :written].copy()


@entry
def _insert(
    starts: np.ndarray,
    holders: np.ndarray,
    nodes: np.ndarray,
    header: np.ndarray,
    made: np.ndarray,
    at: np.ndarray,
    first: int,
    end: int,
) -> int:
    item = first
    while item < end and starts[item] - starts[first] < SLICE_WORK:
        begin = size = int64(header[item + 1, FIRST])
        for position in range(starts[item], starts[item + 1]):
            basket = uint32(holders[position])
            at[basket], size = _descend(nodes, made, at[basket], item + 1, uint32(1), begin, size)
        item += 1
        header[item + 1, FIRST] = size
    return item


@inner
def _descend(
    nodes: np.ndarray, made: np.ndarray, parent: int, entry: int, count: int, begin: int, size: int
) -> tuple[int, int]:
    """Add `count` to the child of `parent` for the item whose nodes start at `begin`, making it if need be.

    Returns that child and the tree's new size. A spare node is written either way, to avoid a branch.
    """
    spare = uint32(size)
    nodes[spare, PARENT], nodes[spare, PARENT_ENTRY], nodes[spare, COUNT] = parent, made[parent, _ENTRY], 0
    made[spare, _LAST_CHILD], made[spare, _ENTRY] = 0, entry
    is_new = made[parent, _LAST_CHILD] < begin
    child = spare if is_new else made[parent, _LAST_CHILD]
    made[parent, _LAST_CHILD] = child
    nodes[child, COUNT] += count
    return child, size + is_new


@inner
def _pattern_base(source: Tree, scratch: _Scratch, entry: int, min_count: int) -> int:
    """Walk up from each node of an item, counting the items above. Returns the number of steps.

    The paths take turns in a queue, so that the processor can wait for many nodes at once.
    """
    nodes, steps, first = source.nodes, scratch.steps, source.header[entry, FIRST]
    head, tail = 0, int64(source.header[entry + 1, FIRST]) - int64(first)
    for path in range(tail):
        steps[path, 0], steps[path, 1], scratch.at[path] = first + path, path, 0
    while head < tail:
        node, path = steps[uint32(head), 0], steps[uint32(head), 1]
        above, parent = nodes[node, PARENT_ENTRY], nodes[node, PARENT]
        prefetch(nodes, 3 * parent)
        tally = scratch.tally[above] + nodes[first + path, COUNT] + (1 << 32)
        scratch.tally[above] = tally
        scratch.frequent[above >> 6] |= int64(uint32(tally) >= min_count) << (above & 63)
        steps[uint32(head), 0], steps[uint32(tail), 0], steps[uint32(tail), 1] = above, parent, path
        head += 1
        tail += parent != 0
    scratch.frequent[0] &= ~1  # the root is not an item
    return tail


@inner
def _conditional_header(
    source: Tree, new: Tree, scratch: _Scratch, entry: int, perfect_count: int, perfect: int
) -> tuple[int, int]:
    """List the base's frequent items. Those in `perfect_count` baskets join `scratch.perfect` instead.

    Returns the end of the new header and the number of perfect items.
    """
    entries = cursor = 1
    for place in range((entry >> 6) + 1):
        word, scratch.frequent[place] = scratch.frequent[place], 0
        while word:
            above = uint32(64 * place + highest_bit(word & -word))
            word &= word - 1
            item, total = source.header[above, ITEM], uint32(scratch.tally[above])
            if total == perfect_count:
                scratch.perfect[perfect] = item
                perfect += 1
            else:
                new.header[entries, ITEM], new.header[entries, TOTAL] = item, total
                scratch.kept[entries], scratch.cursors[above] = above, cursor
                cursor += scratch.tally[above] >> 32
                entries += 1
    return entries, perfect


@inner
def _conditional_tree(
    source: Tree, new: Tree, scratch: _Scratch, entry: int, steps: int, entries: int
) -> None:
    """Merge the base's paths into a new tree, keeping only the items in its header."""
    made, at, cursors = scratch.made, scratch.at, scratch.cursors
    if entries <= 2:  # with one item at most there is nothing more to mine, so no nodes are needed
        for step in range(steps):
            scratch.tally[scratch.steps[step, 0]] = cursors[scratch.steps[step, 0]] = 0
        new.header[1, FIRST] = new.header[entries, FIRST] = 0
        return
    for step in range(steps):
        above = scratch.steps[step, 0]
        cursor = cursors[above]
        scratch.paths[cursor], cursors[above] = scratch.steps[step, 1], cursor + (cursor != 0)
        scratch.tally[above] = 0
    made[0, _LAST_CHILD] = made[0, _ENTRY] = 0
    first, position, size = source.header[entry, FIRST], 1, int64(1)
    for new_entry in range(1, entries):
        begin = new.header[new_entry, FIRST] = size
        above = scratch.kept[new_entry]
        while position < cursors[above]:
            path = scratch.paths[uint32(position)]
            count = source.nodes[first + path, COUNT]
            at[path], size = _descend(new.nodes, made, at[path], new_entry, count, begin, size)
            position += 1
        cursors[above] = 0
    new.header[entries, FIRST] = size


@entry
def _mine(
    tree: Tree,
    stack: Tree,
    scratch: _Scratch,
    frames: np.ndarray,
    depth: int,
    earlier: int,
    min_count: int,
    longest: int,
    seeds_only: bool,
    out: np.ndarray,
) -> tuple[int, int, int]:
    """Search on from `frames[depth]`. Returns the new depth, the itemsets written and the room needed."""
    written = work = 0
    while depth >= 0 and written < SLICE_ROWS and work < SLICE_WORK:
        frame = frames[depth]
        variant = frame[_VARIANTS]
        if not seeds_only and variant >> min(frame[_PERFECT], 63) == 0:
            # Any choice of perfect items can be added without changing the count. `variant` has a bit each.
            bit = highest_bit(variant)
            out[0, written], out[1, written] = 1 << bit, scratch.perfect[bit]
            out[2, written], out[3, written] = frame[_SUPPORT], depth + count_bits(variant)
            written += 1
            frame[_VARIANTS] += 1
            continue
        entry = frame[_NEXT]
        if entry >= frame[_END]:
            depth -= 1
            continue

        source = Tree(stack.nodes[frame[_NODES] :], stack.header[frame[_HEADER] :]) if depth else tree
        below = frames[depth + 1]
        below[_NODES] = frame[_NODES] + source.header[frame[_END], FIRST] if depth else 0
        below[_HEADER] = frame[_HEADER] + frame[_END] + 1 if depth else 0
        room = below[_NODES] + source.header[entry, FIRST] + 1
        if room > len(stack.nodes):
            return depth, written, room

        count = int64(source.header[entry, TOTAL])
        out[0, written] = earlier + written - frame[_ITEMSET] if depth else 0
        out[1, written], out[2, written], out[3, written] = source.header[entry, ITEM], count, depth + 1
        below[_ITEMSET], below[_SUPPORT], below[_PERFECT] = earlier + written, count, frame[_PERFECT]
        below[_NEXT] = below[_END] = below[_VARIANTS] = 1
        frame[_NEXT] += 1
        written += 1
        depth += 1
        if entry > 1 and depth < longest:
            steps = _pattern_base(source, scratch, entry, min_count)
            # Under a limit on length, perfect items stay in the tree, whose search keeps to that limit.
            perfect_count = count if seeds_only or longest >= len(tree.header) - 2 else count + 1
            new = Tree(stack.nodes[below[_NODES] :], stack.header[below[_HEADER] :])
            below[_END], below[_PERFECT] = _conditional_header(
                source, new, scratch, entry, perfect_count, frame[_PERFECT]
            )
            _conditional_tree(source, new, scratch, entry, steps, below[_END])
            work += 2 * steps + (entry >> 6)
    return depth, written, 0
