"""Apriori."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from fivetribes.algorithms.itemsets.apriori_level import Trie, new_scratch, next_level
from fivetribes.algorithms.itemsets.apriori_working import level_working, singles_working
from fivetribes.algorithms.itemsets.findings import Findings
from fivetribes.algorithms.itemsets.miner import Miner
from fivetribes.algorithms.itemsets.slices import for_each_lane, in_order, split_work
from fivetribes.contract.algorithm import Steps
from fivetribes.contract.pauses import relayed
from fivetribes.contract.working import MOST_ROWS_EXPLAINED, Working
from fivetribes.translation import marked

_STAGE = marked("Counting levels")


class Apriori(Miner):
    """Agrawal and Srikant, "Fast algorithms for mining association rules" (VLDB 1994).

    Every subset of a frequent itemset is frequent, so level k + 1 follows from level k:

        join   each two frequent k-itemsets that differ only in their last item
        prune  the candidates that have any other k-subset which is not frequent
        count  the rest in the data, and keep those that reach the support
    """

    def mine(self, found: Findings) -> Steps[None]:
        # Level 1 is the frequent items.
        items = len(found.items)
        found.levels.append(np.array([found.all_items, 0, items]))
        singles = [np.full(items, -1), np.arange(items), found.items.counts, np.ones(items)]
        yield from _adding(found, np.array(singles, dtype=np.int32), 1, partial(singles_working, found))

        index = yield from found.index()
        scratches = for_each_lane(lambda: new_scratch(index))
        level, size, children = range(items), 1, np.array([items], dtype=np.int32)
        while len(level) > 1 and size < found.longest:
            # Join, prune and count.
            parents, last_items, counts, _ = found.forest.rows
            trie = Trie(parents, last_items, counts, children)
            extend = partial(next_level, index, trie, size, found.min_count, found.seeds_only)
            batches = split_work(level.start, level.stop, 50 + index.spread.shape[1])
            found.levels.append(np.zeros(3, dtype=np.int64))
            families = np.zeros(len(level), dtype=np.int32)
            for _, (frequent, figures) in in_order(extend, scratches, batches):
                found.levels[-1] += figures
                np.add.at(families, frequent[0] - level.start, np.int32(1))
                yield from _adding(found, frequent, size + 1, partial(level_working, found, level, size))

            # The frequent candidates are the next level.
            children = np.concatenate([children, level.stop + np.cumsum(families, dtype=np.int32)])
            level, size = range(level.stop, len(found.forest)), size + 1


def _adding(found: Findings, itemsets: np.ndarray, size: int, working: Callable[[], Working]) -> Steps[None]:
    steps = found.add(itemsets, _STAGE, size)
    if max(found.items.baskets, len(found.forest)) > MOST_ROWS_EXPLAINED:
        return steps
    return relayed(steps, lambda step: replace(step, working=working) if step.metrics else step)
