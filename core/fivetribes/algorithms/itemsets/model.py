"""What Apriori and FP-Growth return."""

from typing import Any

import numpy as np

from fivetribes.algorithms.itemsets.results import Itemsets, Rules
from fivetribes.algorithms.itemsets.wording import Outcome, share
from fivetribes.contract.model import Model, Record
from fivetribes.contract.soundness import are_lists, is_array, point_back, require, within
from fivetribes.translation import tr
from fivetribes.words import counted, flush_right, joined, short_number

_LINES = 15


class FPTree(Record):
    """The heaviest nodes of an FP-tree, parents first. Node 0 is the root, whose parent and item are -1."""

    parent: np.ndarray
    item: np.ndarray
    count: np.ndarray
    size: int  # the nodes in the whole tree

    def verify(self) -> None:
        require(
            are_lists(np.int64, self.parent, self.item, self.count)
            and 0 < len(self.parent) <= self.size
            and point_back(self.parent)
            and all(within(each, 0, np.inf) for each in (self.parent[1:], self.item[1:], self.count)),
            "its FP-tree is garbled",
        )


class Patterns(Model):
    """Frequent itemsets and their rules. Each is true, with exact counts, even where some are missing."""

    rules: Rules
    outcome: Outcome
    levels: np.ndarray  # Apriori: the candidates, pruned and frequent, for each size of itemset
    tree: FPTree | None = None  # FP-Growth
    mining: int | None = None  # FP-Growth: the item whose conditional tree was mined last, while running

    def verify(self) -> None:
        items = len(self.itemsets.names)
        require(
            is_array(self.levels, np.int64, self.levels.size // 3, 3)
            and within(self.levels, 0, np.inf)
            and within(self.mining, 0, items)
            and (self.tree is None or within(self.tree.item, -1, items)),
            "the record of its search is garbled",
        )

    @property
    def itemsets(self) -> Itemsets:
        return self.rules.itemsets

    @property
    def complete(self) -> bool:
        return self.outcome.finished and not self.outcome.limits

    def summary(self) -> dict[str, Any]:
        return {
            "itemsets": len(self.itemsets),
            "rules": len(self.rules),
            "complete": self.complete,
            "min_count": self.outcome.min_count,
            "min_confidence": self.outcome.min_confidence,
        }

    def caption(self) -> str:
        parts = [self.outcome.counted(len(self.itemsets))]
        if self.outcome.min_confidence is not None:
            parts.append(counted(len(self.rules), "rule"))
        return tr("{found} (incomplete)", found=joined(parts)) if self.outcome.limits else joined(parts)

    def why_empty(self) -> str:
        """Why a finished search has no itemsets, or no rules, and what to change; otherwise nothing."""
        if not self.outcome.finished or len(self.rules):
            return ""
        if not len(self.itemsets):
            return self.outcome.why_no_itemsets()
        return self.outcome.why_no_rules(int(self.itemsets.size.max()))

    def notes(self) -> list[str]:
        unwanted = len(self.itemsets) and self.outcome.min_confidence is None
        notes = [*self.outcome.gaps(), "" if unwanted else self.why_empty(), *self.outcome.choices()]
        return [note for note in dict.fromkeys(notes) if note]

    def text(self) -> str:
        if len(self.rules):
            lines = [
                tr("Rules furthest beyond chance (leverage), of {count:,}:", count=len(self.rules)),
                flush_right((tr("support"), tr("confidence"), tr("lift")), (9, 12, 9)),
            ]
            for rule in self.rules.top(_LINES, by="leverage"):  # the highest lifts are mostly flukes
                figures = f"{share(rule.support):>9}{share(rule.confidence):>12}{short_number(rule.lift):>9}"
                lines.append(f"{figures}  {rule}")
        elif len(self.itemsets):
            lines = [
                tr("The commonest {noun}s, of {count:,}:", noun=self.outcome.noun, count=len(self.itemsets)),
                flush_right((tr("support"), tr("baskets")), (9, 12)),
            ]
            for itemset in self.itemsets.top(_LINES):
                lines.append(f"{share(itemset.support):>9}{itemset.count:>12,}  {', '.join(itemset.items)}")
        else:
            lines = []
        return "\n".join(lines)
