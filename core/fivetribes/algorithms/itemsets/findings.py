"""Collects what a miner finds, keeps it within the cap, and turns it into a model at any moment."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

import numpy as np

from fivetribes.algorithms.itemsets.closures import closures
from fivetribes.algorithms.itemsets.covers import Covers, Index, build_index, new_covers
from fivetribes.algorithms.itemsets.items import Items
from fivetribes.algorithms.itemsets.model import FPTree, Patterns
from fivetribes.algorithms.itemsets.results import Itemsets, Rules
from fivetribes.algorithms.itemsets.slices import Growing, for_each_lane, in_order, split_work
from fivetribes.algorithms.itemsets.wording import Outcome
from fivetribes.contract.algorithm import Progress, Result, Steps
from fivetribes.contract.pauses import Pauses, relayed
from fivetribes.translation import marked

# Closed and maximal itemsets are picked from many more seeds, so a small cap must not cut the search short.
FEWEST_SEEDS_ALLOWED = 20_000_000
_MOST_ADDED_ITEMS = 200_000_000


class _Full(Exception):
    """A limit was reached."""


def with_progress(work: Pauses[Result], progress: Callable[[], Progress]) -> Steps[Result]:
    return relayed(work, lambda _: progress())


class Findings:
    """A miner adds itemsets to `forest`, each as its parent plus one item, and after all its subsets."""

    def __init__(self, items: Items, outcome: Outcome) -> None:
        self.items, self.outcome = items, outcome
        self.min_count, self.all_items = outcome.min_count, outcome.all_items
        self.longest = min(outcome.max_length or len(items), len(items))
        self.seeds_only = outcome.kind != "all"  # leave out perfect extensions: see closures.py
        cap = outcome.max_results
        self.forest = Growing(4, max(cap, FEWEST_SEEDS_ALLOWED) if self.seeds_only else cap)
        self.rules = Growing(5, cap)
        self.levels: list[np.ndarray] = []
        self.tree: Callable[[], FPTree] | None = None
        self.mining: int | None = None
        self._closed, self._added = Growing(4, cap), Growing(1, _MOST_ADDED_ITEMS)
        self._index: Index | None = None
        self._covers: list[Covers] = []

    def __len__(self) -> int:
        return len(self._closed if self.seeds_only else self.forest)

    def note(self, **facts: object) -> None:
        self.outcome = self.outcome.model_copy(update=facts)

    def collect(self, mine: Callable[["Findings"], Steps[None]]) -> Steps[None]:
        """Run a miner until it finishes or reaches the cap."""
        if len(self.items):
            with suppress(_Full):
                yield from mine(self)
        self.mining = None

    def index(self) -> Steps[Index]:
        if self._index is None:
            waiting = partial(Progress, model=self.model, stage=marked("Indexing"))
            self._index = yield from with_progress(build_index(self.items), waiting)
        return self._index

    def add(self, chunk: np.ndarray, stage: str, step: int, total: int | None = None) -> Steps[None]:
        """Take (parent, item, count, size) rows, and report that as a step."""
        first = len(self.forest)
        fitted = self.forest.extend(chunk)
        if self.seeds_only and len(self.forest) > first:
            yield from self._close(first, partial(self.progress, stage, step, total))
        else:
            yield self.progress(stage, step, total)
        if not fitted:
            self._stop_at("search" if self.seeds_only else "itemsets")

    def _close(self, first: int, progress: Callable[[], Progress]) -> Steps[None]:
        index = yield from self.index()
        self._covers = self._covers or for_each_lane(lambda: new_covers(index))
        maximal = self.outcome.kind == "maximal"
        close = partial(closures, index, tuple(self.forest.rows), self.min_count, maximal, self.longest)
        batches = split_work(first, len(self.forest), 300 + index.spread.shape[1])
        for _, (closed, added) in in_order(close, self._covers, batches):
            closed[-1] += len(self._added)
            fitted = self._added.extend(added[np.newaxis])
            if not self._closed.extend(closed if fitted else closed[:, closed[-1] <= len(self._added)]):
                self._stop_at("itemsets")
            if not fitted:
                self._stop_at("search")
            yield progress()

    def _stop_at(self, limit: str) -> None:
        self.note(limits=(limit,))
        raise _Full

    def progress(self, stage: str, step: int, total: int | None) -> Progress:
        return Progress(step, total, {"itemsets": len(self), "rules": len(self.rules)}, self.model, stage)

    def itemsets(self) -> Itemsets:
        parent, item, count, size = self.forest.rows
        node, closed_count, closed_size, added_ends = self._closed.rows
        # Drop what was found beyond the last listed itemset: how much there is depends on timing.
        nodes, added = (node[-1] + 1, added_ends[-1]) if len(node) else (0 if self.seeds_only else None, 0)
        return Itemsets(
            names=self.items.names,
            baskets=self.items.baskets,
            count=closed_count if self.seeds_only else count,
            size=closed_size if self.seeds_only else size,
            parent=parent[:nodes],
            item=item[:nodes],
            node=node,
            added_ends=added_ends,
            added=self._added.rows[0][:added],
        )

    def model(self) -> Patterns:
        itemset, item, back, antecedent_count, consequent_count = self.rules.rows
        rules = Rules(
            itemsets=self.itemsets(),
            itemset=itemset,
            item=item,
            back=back,
            antecedent_count=antecedent_count,
            consequent_count=consequent_count,
        )
        return Patterns(
            rules=rules,
            outcome=self.outcome,
            levels=np.array([level for level in self.levels if level.any()], dtype=np.int64).reshape(-1, 3),
            tree=self.tree() if self.tree else None,
            mining=self.mining,
        )
