"""What Apriori and FP-Growth share: their parameters, and the steps before and after mining."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from typing import Annotated, Literal, Self

import numpy as np
import pydantic

from fivetribes.algorithms.itemsets import thresholds
from fivetribes.algorithms.itemsets.findings import Findings, with_progress
from fivetribes.algorithms.itemsets.items import NO_ITEMS, count_items, frequent_items
from fivetribes.algorithms.itemsets.model import Patterns
from fivetribes.algorithms.itemsets.rule_search import RuleSearch
from fivetribes.algorithms.itemsets.wording import Kind, Outcome
from fivetribes.contract.algorithm import Algorithm, Field, Progress, Steps
from fivetribes.contract.pauses import Pauses, seldom
from fivetribes.data.baskets import Baskets
from fivetribes.translation import marked, tr

_RULES_STAGE = marked("Making rules")


def _check_confidence(value: object, parse: pydantic.ValidatorFunctionWrapHandler) -> object:
    """One message for the whole union, where pydantic would give one per member."""
    try:
        confidence = parse(value)
    except pydantic.ValidationError:
        confidence = -1
    if confidence not in (None, "auto") and not 0 <= confidence <= 1:
        raise ValueError(tr("it must be a fraction from 0 to 1 (such as 0.6), auto, or null for no rules"))
    return confidence


Confidence = Annotated[float | Literal["auto"] | None, pydantic.WrapValidator(_check_confidence)]


class Miner(Algorithm):
    """Finds the itemsets X with count(X) ≥ min_count, then the rules A → X − A that reach the confidence."""

    min_support: float | None = Field(
        None,
        gt=0,
        le=1,
        title="Least support",
        description="The share of baskets that must hold an itemset, such as 0.01 or 1%. Lower finds more.",
    )
    min_confidence: Confidence = Field(
        "auto",
        title="Least confidence",
        description="How often a rule must be right, such as 0.6 or 60%. Lower finds more.",
        if_none="No rules",
    )
    kind: Kind = Field(
        "all",
        title="Itemsets to list",
        description="Closed: no larger itemset is in the same baskets. Maximal: no larger one is frequent.",
        labels={"all": "All frequent", "closed": "Closed only", "maximal": "Maximal only"},
    )
    min_count: int | None = Field(
        None,
        ge=1,
        title="Fewest baskets",
        description="The least support as a number of baskets, in place of a share.",
        if_none="Use the support",
        advanced=True,
    )
    max_length: int | None = Field(
        None,
        ge=1,
        title="Longest itemset",
        description="The most items in an itemset, and so in a rule.",
        if_none="No limit",
        advanced=True,
    )
    max_consequent: int | None = Field(
        1,
        ge=1,
        title="Most items after “then”",
        description="The most items that a rule may predict.",
        if_none="No limit",
        advanced=True,
    )
    max_results: int = Field(
        10_000_000,
        ge=1,
        le=1_000_000_000,
        title="Most results",
        description="Stop at this many itemsets, and at this many rules. Each takes about 20 bytes.",
        advanced=True,
    )

    @pydantic.model_validator(mode="after")
    def _one_threshold(self) -> Self:
        if self.min_support is not None and self.min_count is not None:
            raise ValueError(
                tr("Set the least support (min_support) or the fewest baskets (min_count), not both")
            )
        return self

    def mine(self, found: Findings) -> Steps[None]:
        """Add the frequent itemsets of `found.items` to `found`."""
        raise NotImplementedError

    def fit(self, data: Baskets, rng: np.random.Generator) -> Steps[Patterns]:
        outcome = Outcome(kind=self.kind, max_length=self.max_length, max_results=self.max_results)
        nothing_yet = Findings(NO_ITEMS, outcome).model
        waiting = partial(Progress, model=nothing_yet, stage=marked("Counting items"))

        # Count the items, settle the support, and drop the items that miss it.
        counts = yield from with_progress(count_items(data), waiting)
        choosing = partial(waiting, stage=marked("Choosing the support"))
        outcome = yield from with_progress(seldom(self._settle_support(data, counts, outcome)), choosing)
        items = yield from with_progress(frequent_items(data, counts, outcome.min_count), waiting)

        # Find the frequent itemsets, then their rules.
        found = Findings(items, outcome)
        yield found.progress(marked("Counting items"), 1, 1)
        yield from found.collect(self.mine)
        if self.min_confidence is not None and len(found):
            yield from self._make_rules(found, rng)
        found.note(finished=True)
        return found.model()

    def _settle_support(self, data: Baskets, counts: np.ndarray, outcome: Outcome) -> Pauses[Outcome]:
        facts = {"baskets": len(data), "all_items": int(np.count_nonzero(counts))}
        outcome = outcome.model_copy(update={**facts, "top_count": int(counts.max(initial=0))})
        if self.min_count is not None:
            return outcome.model_copy(update={"min_count": self.min_count})
        if self.min_support is not None:
            count = thresholds.count_for(thresholds.exact(self.min_support), len(data))
            return outcome.model_copy(update={"min_count": count})

        def combinations(min_count: int, max_length: int | None) -> Pauses[int]:
            items = yield from frequent_items(data, counts, min_count)
            cap = len(items) + thresholds.MOST_COMBINATIONS + 1
            longest = min(filter(None, (max_length, self.max_length)), default=None)
            trial = Findings(items, Outcome(min_count=min_count, max_length=longest, max_results=cap))
            for _ in trial.collect(self.mine):
                yield
            return len(trial) - len(items)

        support, longest = yield from thresholds.choose_support(counts, len(data), combinations)
        chosen = {"min_count": thresholds.count_for(support, len(data)), "chosen_support": float(support)}
        if longest and self.kind == "all" and self.max_length is None:
            chosen |= {"max_length": longest, "chosen_length": True}
        return outcome.model_copy(update=chosen)

    def _make_rules(self, found: Findings, rng: np.random.Generator) -> Steps[None]:
        itemsets = found.itemsets()
        search = RuleSearch(itemsets, found.items, (yield from found.index()) if found.seeds_only else None)
        waiting = partial(found.progress, _RULES_STAGE, 0, len(itemsets))
        yield from with_progress(search.prepare(rng), waiting)

        confidence = self.min_confidence
        if not isinstance(confidence, float):
            every: Iterator[np.ndarray] = (chunk for _, chunk in search.chunks(Fraction(0), 1))
            at_most = thresholds.confidence_of_main_pairs(itemsets, found.items.counts)
            confidence = yield from with_progress(
                seldom(thresholds.choose_confidence(itemsets.count, every, at_most)), waiting
            )
        found.note(min_confidence=confidence, chosen_confidence=self.min_confidence == "auto")

        for batch, chunk in search.chunks(thresholds.exact(confidence), self.max_consequent):
            if not found.rules.extend(chunk):
                found.note(limits=(*found.outcome.limits, "rules"))
                return
            yield found.progress(_RULES_STAGE, batch.stop, len(itemsets))
