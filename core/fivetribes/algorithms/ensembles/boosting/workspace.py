"""The arrays in which a tree is grown. Kernels allocate nothing, and any thread can carry on from these."""

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from fivetribes.algorithms.ensembles.boosting.binning import BYTE, GROUP, Bins
from fivetribes.algorithms.ensembles.boosting.losses import BLOCK, PAIR, Targets
from fivetribes.algorithms.ensembles.boosting.splits import SPLIT, Rules
from fivetribes.algorithms.trees.layout import NODE, ROUTE
from fivetribes.contract.threads import thread_count

# A node as it is grown. Its sums `g` and `h` are in the units of `losses`.
BUD = np.dtype(
    [*((name, "i8") for name in ("g", "h", "depth", "left", "slot")), ("gain", "f8"), ("step", "f8")],
    align=True,
)
STATE = np.dtype(
    [
        (name, "i8")
        for name in (
            "phase",
            "output",  # the score that the tree is for
            "seed",
            "size",  # nodes so far
            "open",  # leaves that can be split
            "free",  # unused slots
            "parent",  # the node whose rows are to be divided
            "counted",  # the node whose histogram is to be counted
            "derived",  # its sibling, whose histogram is the parent's less that one
            "waiting",  # its sibling, where the parent's histogram was not kept
        )
    ]
)
NONE = -1
SPARE_SLOT = 0  # holds a histogram only while it is searched

_HISTOGRAM_BYTES = 2**28
_FEWEST_CELLS_PER_THREAD = 20_000
_MOST_CELLS_PER_STRIP = 30_000_000
_ROWS_PER_BIN = 16  # with fewer in a strip, adding up the strips' histograms costs more than sharing saves


class Limits(NamedTuple):
    leaves: int
    depth: int
    columns: int  # drawn at each node
    learning_rate: float
    longest_step: float


class Tree(NamedTuple):
    """The tree in the making. A pair of children is added at a time."""

    state: np.ndarray
    buds: np.ndarray
    splits: np.ndarray  # each node's best
    open: np.ndarray
    free: np.ndarray
    drawn: np.ndarray  # for the counted and the derived node, whether each column may be used
    offers: np.ndarray  # for the same two, each group's best split
    histograms: np.ndarray  # slots by bins


class Strips(NamedTuple):
    """The rows, cut into runs that are divided apart: those of training rows, then as many of validation."""

    rows: np.ndarray
    spare: np.ndarray
    pairs: np.ndarray
    ranges: np.ndarray  # strips by nodes: where the node's rows begin and end
    histograms: np.ndarray  # one for each training strip, unless there is only one


class Finished(NamedTuple):
    nodes: np.ndarray
    routes: np.ndarray
    gains: np.ndarray
    sources: np.ndarray  # each node's bud


class Workspace(NamedTuple):
    bins: Bins
    targets: Targets
    rules: Rules
    limits: Limits
    tree: Tree
    strips: Strips
    sums: np.ndarray  # each thread's room to work in
    losses: np.ndarray


def workspace_for(bins: Bins, targets: Targets, learnt: int, rules: Rules, limits: Limits) -> Workspace:
    (width, rows), size, nodes = bins.columns.shape, int(bins.starts[-1]), 2 * limits.leaves - 1
    threads = max(1, min(thread_count(), (learnt * width + size) // _FEWEST_CELLS_PER_THREAD))
    strips = threads * math.ceil(learnt * width / (threads * _MOST_CELLS_PER_STRIP))
    strips = max(1, min(strips, learnt * width // (_ROWS_PER_BIN * size), learnt // (4 * BLOCK)))
    slots = 1 + min(limits.leaves, _HISTOGRAM_BYTES // (16 * size))
    ranges = np.zeros((2 * strips, nodes + 4, 2), np.int64)  # the 4 keep strips off each other's cache lines
    ranges[:, 0] = [*_cut(0, learnt, strips), *_cut(learnt, rows, strips)]
    tree = Tree(
        np.zeros(1, STATE),
        np.zeros(nodes, BUD),
        np.zeros(nodes, SPLIT),
        np.zeros(limits.leaves, np.int64),
        np.zeros(slots, np.int64),
        np.ones((2, width), bool),
        np.zeros((2, math.ceil(width / GROUP)), SPLIT),
        np.empty((slots, size), PAIR),
    )
    shared = Strips(
        np.empty(rows, np.uint32),
        np.empty(rows, np.uint32),
        np.empty(learnt, PAIR),
        ranges,
        np.empty((strips if strips > 1 else 0, size), PAIR),
    )
    rooms = np.empty((threads, 4, BYTE + 8), np.int64), np.empty((threads, BLOCK))
    return Workspace(bins, targets, rules, limits, tree, shared, *rooms)


def room_for_tree(bins: Bins, leaves: int) -> Finished:
    binned = np.append(0, np.cumsum(bins.of_code > 0))[bins.code_starts]
    nodes, routes = 2 * leaves - 1, (leaves - 1) * np.diff(binned).max(initial=0)
    return Finished(
        np.zeros(nodes, NODE), np.zeros(routes, ROUTE), np.zeros(nodes), np.zeros(nodes, np.int64)
    )


def _cut(first: int, end: int, parts: int) -> list[tuple[int, int]]:
    """Into runs of whole blocks."""
    blocks = math.ceil((end - first) / BLOCK)
    return list(pairwise(min(end, first + BLOCK * (blocks * part // parts)) for part in range(parts + 1)))
