"""FP-Growth."""

from functools import cache, partial

import numpy as np

from fivetribes.algorithms.itemsets.findings import Findings
from fivetribes.algorithms.itemsets.fp_tree import COUNT, FIRST, PARENT, Search, Tree, grow_tree
from fivetribes.algorithms.itemsets.miner import Miner
from fivetribes.algorithms.itemsets.model import FPTree
from fivetribes.algorithms.itemsets.results import highest
from fivetribes.algorithms.itemsets.slices import for_each_lane, in_order, split
from fivetribes.contract.algorithm import Steps
from fivetribes.translation import marked

_MOST_STEPS = 64  # per stage; with fewer items than this, each item is a step
_MOST_NODES_SHOWN = 600
_FEWEST_NODES_FOR_THREADS = 2000


class FPGrowth(Miner):
    """Han, Pei and Yin, "Mining frequent patterns without candidate generation" (SIGMOD 2000).

    Baskets, with their frequent items in order of falling count, are merged into a prefix tree. Then

        grow(tree, X): for each item i in the tree
            X ∪ {i} is frequent, with the total count of i's nodes
            grow(the tree of the paths above i's nodes, without their rare items; X ∪ {i})

    An item found in every basket of X is a perfect extension: it is left out of X's tree and added to
    the results directly.
    """

    def mine(self, found: Findings) -> Steps[None]:
        items = found.items

        # Merge the baskets into the FP-tree.
        for tree in grow_tree(items, stride=-(-len(items) // _MOST_STEPS)):
            found.tree = cache(partial(_heaviest_part, tree))
            yield found.progress(marked("Building the FP-tree"), len(tree.header) - 2, len(items))

        # Mine each item's conditional tree. Going from the commonest item finds subsets before supersets.
        searches = for_each_lane(lambda: Search(tree, found.min_count, found.longest, found.seeds_only))
        searches = searches[:1] if len(tree.nodes) < _FEWEST_NODES_FOR_THREADS else searches
        for batch, chunk in in_order(Search.itemsets, searches, split(0, len(items), _MOST_STEPS)):
            places = np.arange(len(found.forest), len(found.forest) + chunk.shape[1], dtype=np.int32)
            chunk[0] = np.where(chunk[0], places - chunk[0], -1)
            found.mining = batch[-1]
            yield from found.add(chunk, marked("Mining conditional trees"), batch.stop, len(items))


def _heaviest_part(tree: Tree) -> FPTree:
    """The nodes with the highest counts. No node outweighs its parent, so they hang together."""
    counts = tree.nodes[:, COUNT]
    kept = np.flatnonzero(counts > 1) if len(counts) > 100 * _MOST_NODES_SHOWN else np.arange(len(counts))
    kept = np.sort(kept[highest(counts[kept], _MOST_NODES_SHOWN)])
    parent = np.searchsorted(kept, tree.nodes[kept, PARENT])
    parent[0] = -1
    item = np.searchsorted(tree.header[:, FIRST], kept, side="right") - 2
    return FPTree(parent=parent, item=item, count=counts[kept].astype(np.int64), size=len(counts))
