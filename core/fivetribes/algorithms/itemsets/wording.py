"""How a search went, and the sentences that tell the user."""

from typing import Literal

from fivetribes.contract.model import Record
from fivetribes.translation import marked, tr
from fivetribes.words import counted, joined, percent

Kind = Literal["all", "closed", "maximal"]
_NOUNS = {"all": marked("itemset"), "closed": marked("closed itemset"), "maximal": marked("maximal itemset")}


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
        return tr(_NOUNS[self.kind])

    def counted(self, count: int) -> str:
        """Such as "12 closed itemsets"."""
        if self.kind == "all":
            return counted(count, "itemset")
        return counted(count, "closed itemset" if self.kind == "closed" else "maximal itemset")

    def choices(self) -> list[str]:
        chosen = []
        if self.chosen_support is not None:
            chosen.append(
                tr(
                    "support {share} ({baskets})",
                    share=share(self.chosen_support),
                    baskets=counted(self.min_count, "basket"),
                )
            )
        if self.chosen_confidence and self.min_confidence is not None:
            chosen.append(tr("confidence {share}", share=share(self.min_confidence)))
        if self.chosen_length:
            chosen.append(tr("at most {max_length} items per itemset", max_length=self.max_length))
        return [tr("Chosen to suit this data: {choices}.", choices=joined(chosen))] if chosen else []

    def gaps(self) -> list[str]:
        """Why results may be missing."""
        sentences = {
            "itemsets": tr(
                "Incomplete: stopped at the cap of {itemsets}. Raise the support, or limit the longest "
                "itemset, or list closed itemsets only."
                if self.kind == "all"
                else "Incomplete: stopped at the cap of {itemsets}. "
                "Raise the support, or limit the longest itemset.",
                itemsets=self.counted(self.max_results),
            ),
            "search": tr(
                "Incomplete: there are too many itemsets to search for the closed ones. "
                "Raise the support, or limit the longest itemset."
                if self.kind == "closed"
                else "Incomplete: there are too many itemsets to search for the maximal ones. "
                "Raise the support, or limit the longest itemset."
            ),
            "rules": tr(
                "Incomplete: stopped at the cap of {rules}. Raise the confidence or the support.",
                rules=counted(self.max_results, "rule"),
            ),
        }
        unfinished = [] if self.finished else [tr("Incomplete: the search has not run to its end.")]
        return [sentences[limit] for limit in self.limits] + unfinished

    def why_no_itemsets(self) -> str:
        if self.top_count < self.min_count:
            return tr(
                "No item is in {baskets}; the commonest is in {count:,} ({share}). "
                "Lower the support to less than that.",
                baskets=counted(self.min_count, "basket"),
                count=self.top_count,
                share=share(self.top_count / max(self.baskets, 1)),
            )
        if self.limits:
            return self.gaps()[0]
        items = counted(self.max_length or 0, "item")
        return tr("Every {noun} is longer than {items}. Allow longer ones.", noun=self.noun, items=items)

    def why_no_rules(self, longest_found: int) -> str:
        if self.min_confidence is None:
            return tr("Rules are turned off. Set a least confidence to get them.")
        if longest_found > 1:
            wanted = share(self.min_confidence)
            return tr(
                "No rule reaches {wanted} confidence. Lower the confidence or the support.", wanted=wanted
            )
        if self.max_length == 1:
            return tr("A rule needs two items. Allow longer itemsets.")
        if self.limits:
            return tr("The cap was reached before any itemset of two items. Raise it, or raise the support.")
        if self.min_count == 1 and self.max_length is None:
            return tr("No basket holds two items, so there are no rules. Check how the data was read.")
        if self.kind != "all" and self.max_length is not None:
            return tr(
                "No {noun} has from 2 to {max_length} items. Allow longer itemsets.",
                noun=self.noun,
                max_length=self.max_length,
            )
        together = counted(self.min_count, "basket")
        return tr(
            "No two items share {together}, so there are no rules. Lower the support.", together=together
        )
