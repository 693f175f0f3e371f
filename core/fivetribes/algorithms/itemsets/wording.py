"""How a search went, and the sentences that tell the user."""

from typing import Literal

from fivetribes.contract.model import Record
from fivetribes.words import counted, percent

Kind = Literal["all", "closed", "maximal"]


def share(fraction: float) -> str:
    """A percentage with enough digits to tell small supports apart, and never rounded up to 100%."""
    text = f"{100 * fraction:.3g}" if fraction >= 1e-6 else f"{100 * fraction:.8f}".rstrip("0").rstrip(".")
    return percent(fraction) if text == "100" else text + "%"


class Outcome(Record):
    """The thresholds in force, which of them were chosen automatically, and what ended the search."""

    kind: Kind = "all"
    baskets: int = 0
    all_items: int = 0
    top_count: int = 0  # of the commonest item
    min_count: int = 1
    min_confidence: float | None = None
    max_length: int | None = None
    max_results: int
    chosen_support: float | None = None
    chosen_confidence: bool = False
    chosen_length: bool = False
    limits: tuple[str, ...] = ()  # those reached, of "itemsets", "search" and "rules"
    finished: bool = False

    @property
    def noun(self) -> str:
        return "itemset" if self.kind == "all" else f"{self.kind} itemset"

    def choices(self) -> list[str]:
        chosen = []
        if self.chosen_support is not None:
            chosen.append(f"support {share(self.chosen_support)} ({counted(self.min_count, 'basket')})")
        if self.chosen_confidence and self.min_confidence is not None:
            chosen.append(f"confidence {share(self.min_confidence)}")
        if self.chosen_length:
            chosen.append(f"at most {self.max_length} items per itemset")
        return [f"Chosen to suit this data: {', '.join(chosen)}."] if chosen else []

    def gaps(self) -> list[str]:
        """Why results may be missing."""
        fewer = "Raise the support, or limit the longest itemset"
        sentences = {
            "itemsets": f"Incomplete: stopped at the cap of {counted(self.max_results, self.noun)}. "
            + (f"{fewer}, or list closed itemsets only." if self.kind == "all" else f"{fewer}."),
            "search": f"Incomplete: there are too many itemsets to search for the {self.kind} ones. {fewer}.",
            "rules": f"Incomplete: stopped at the cap of {counted(self.max_results, 'rule')}. "
            "Raise the confidence or the support.",
        }
        unfinished = [] if self.finished else ["Incomplete: the search has not run to its end."]
        return [sentences[limit] for limit in self.limits] + unfinished

    def why_no_itemsets(self) -> str:
        if self.top_count < self.min_count:
            commonest = f"{self.top_count:,} ({share(self.top_count / max(self.baskets, 1))})"
            return (
                f"No item is in {counted(self.min_count, 'basket')}; the commonest is in {commonest}. "
                "Lower the support to less than that."
            )
        if self.limits:
            return self.gaps()[0]
        return f"Every {self.noun} is longer than {counted(self.max_length or 0, 'item')}. Allow longer ones."

    def why_no_rules(self, longest_found: int) -> str:
        if self.min_confidence is None:
            return "Rules are turned off. Set a least confidence to get them."
        if longest_found > 1:
            wanted = share(self.min_confidence)
            return f"No rule reaches {wanted} confidence. Lower the confidence or the support."
        if self.max_length == 1:
            return "A rule needs two items. Allow longer itemsets."
        if self.limits:
            return "The cap was reached before any itemset of two items. Raise it, or raise the support."
        if self.min_count == 1 and self.max_length is None:
            return "No basket holds two items, so there are no rules. Check how the data was read."
        if self.kind != "all" and self.max_length is not None:
            return f"No {self.noun} has from 2 to {self.max_length} items. Allow longer itemsets."
        together = counted(self.min_count, "basket")
        return f"No two items share {together}, so there are no rules. Lower the support."
