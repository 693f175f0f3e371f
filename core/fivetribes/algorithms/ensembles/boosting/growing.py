"""Growing a tree best leaf first, as a series of phases. One thread does what is here, between the phases."""

import numpy as np

from fivetribes.algorithms.ensembles.boosting.binning import GAP, Bins
from fivetribes.algorithms.ensembles.boosting.splits import RIGHT, SEEN, Rules, settle
from fivetribes.algorithms.ensembles.boosting.workspace import NONE, SPARE_SLOT, Finished, Limits, Tree
from fivetribes.contract.kernels import entry, inner
from fivetribes.contract.primitives.dice import random_bits

IDLE, START, DIVIDE, SEARCH, UPDATE, MEASURE = range(6)


@inner
def next_phase(bins: Bins, rules: Rules, limits: Limits, tree: Tree) -> int:
    state = tree.state[0]
    if state.phase == START:
        _plant(tree)
        return DIVIDE
    if state.phase == DIVIDE and state.counted != NONE:
        if limits.columns < len(bins.columns):
            _draw_columns(tree.drawn[0], limits.columns, state.seed + state.counted)
            _draw_columns(tree.drawn[1], limits.columns, state.seed + state.derived)
        return SEARCH
    if state.phase == SEARCH:
        for child in range(1 if state.derived == NONE else 2):
            _take_best_offer(bins, rules, tree, child)
        if state.waiting != NONE:
            state.parent, state.counted, state.waiting = NONE, state.waiting, NONE
            tree.buds[state.counted].slot = _take_slot(tree)
            return DIVIDE
    elif state.phase != DIVIDE:
        return IDLE
    if state.open and state.size < 2 * limits.leaves - 1:
        _split_best_leaf(rules, limits, tree)
        return DIVIDE
    for node in range(state.size):
        bud = tree.buds[node]
        newton = -bud.g / (max(bud.h, rules.least_curvature) + rules.penalty)
        bud.step = min(max(limits.learning_rate * newton, -limits.longest_step), limits.longest_step)
    return UPDATE


@inner
def _plant(tree: Tree) -> None:
    state, root = tree.state[0], tree.buds[0]
    state.seed += state.size  # so that each node of each tree has its own
    state.size, state.open, state.free = 1, 0, len(tree.free) - 1
    for place in range(state.free):
        tree.free[place] = state.free - place
    state.parent, state.counted, state.derived, state.waiting = NONE, 0, NONE, NONE
    root.depth, root.left, root.slot = 0, NONE, _take_slot(tree)


@inner
def _take_slot(tree: Tree) -> int:
    state = tree.state[0]
    if not state.free:
        return SPARE_SLOT
    state.free -= 1
    return tree.free[state.free]


@inner
def _give_back(tree: Tree, slot: int) -> None:
    if slot != SPARE_SLOT:
        tree.free[tree.state[0].free] = slot
        tree.state[0].free += 1


@inner
def _draw_columns(drawn: np.ndarray, wanted: int, seed: int) -> None:
    """Knuth's selection sampling."""
    for column in range(len(drawn)):
        bits = random_bits(0, seed * len(drawn) + column)
        drawn[column] = np.int64(bits >> np.uint64(33)) * (len(drawn) - column) >> 31 < wanted
        wanted -= drawn[column]


@inner
def _take_best_offer(bins: Bins, rules: Rules, tree: Tree, child: int) -> None:
    state, offers, best = tree.state[0], tree.offers[child], 0
    node = state.derived if child else state.counted
    for group in range(1, len(offers)):
        if offers[group].worth > offers[best].worth:
            best = group
    bud, column = tree.buds[node], offers[best].column
    if column == NONE:
        _give_back(tree, bud.slot)
        return
    tree.splits[node] = offers[best]
    own = tree.histograms[bud.slot][bins.starts[column] : bins.starts[column + 1]]
    coded = bins.code_starts[column + 1] > bins.code_starts[column]
    settle(tree.splits[node], own, coded, bud.h, rules.count_mask)
    bud.gain = offers[best].worth - float(bud.g) ** 2 / (bud.h + rules.penalty)
    tree.open[state.open] = node
    state.open += 1


@inner
def _split_best_leaf(rules: Rules, limits: Limits, tree: Tree) -> None:
    """Add its children, and plan to count only the smaller: the other's histogram is the rest."""
    state, buds, best = tree.state[0], tree.buds, 0
    for place in range(1, state.open):
        if buds[tree.open[place]].gain > buds[tree.open[best]].gain:
            best = place
    state.parent, state.open = tree.open[best], state.open - 1
    tree.open[best] = tree.open[state.open]
    parent, split = buds[state.parent], tree.splits[state.parent]
    parent.left, state.size = state.size, state.size + 2
    left, right = buds[parent.left], buds[parent.left + 1]
    left.g, left.h, right.g, right.h = split.g, split.h, parent.g - split.g, parent.h - split.h
    left.depth = right.depth = parent.depth + 1
    left.left = right.left = state.counted = state.derived = NONE
    left_larger = left.h & rules.count_mask > right.h & rules.count_mask
    smaller, larger = parent.left + left_larger, parent.left + 1 - left_larger
    full = left.depth >= limits.depth or state.size >= 2 * limits.leaves - 1
    if full or buds[larger].h & rules.count_mask < 2 * rules.fewest_rows:
        _give_back(tree, parent.slot)
        return
    state.counted, buds[smaller].slot = smaller, _take_slot(tree)
    if parent.slot == SPARE_SLOT:
        state.waiting = larger
    else:
        state.derived, buds[larger].slot = larger, parent.slot


@entry
def write_out(bins: Bins, tree: Tree, count_mask: int, scale: float, finished: Finished) -> tuple[int, int]:
    """Put the tree into the arrays that all trees share. Gives the numbers of nodes and routes."""
    nodes, size, routes = finished.nodes, 1, 0
    finished.sources[0], nodes[0].parent = 0, -1
    for place in range(tree.state[0].size):
        source = finished.sources[place]
        node, bud, split = nodes[place], tree.buds[source], tree.splits[source]
        node.id, node.depth, node.weight = source, bud.depth, bud.h & count_mask
        node.prediction, node.threshold, node.column, finished.gains[place] = (
            bud.step * scale,
            np.nan,
            -1,
            0.0,
        )
        node.branches = node.first_child = node.fallback = node.routes_start = node.routes_size = 0
        if bud.left == NONE:
            continue
        node.column, node.branches, node.first_child = split.column, 2, size
        node.fallback, finished.gains[place] = split.sides[GAP] & RIGHT, bud.gain
        for branch in range(2):
            finished.sources[size], nodes[size].parent = bud.left + branch, place
            size += 1
        of_code = bins.of_code[bins.code_starts[split.column] : bins.code_starts[split.column + 1]]
        if not len(of_code):
            node.threshold = bins.edges[split.column, split.last_left]
        node.routes_start = routes
        for code in range(len(of_code)):
            side = split.sides[of_code[code]]
            if side & SEEN:
                finished.routes[routes].code, finished.routes[routes].branch = code, side & RIGHT
                routes += 1
        node.routes_size = routes - node.routes_start
    return size, routes
