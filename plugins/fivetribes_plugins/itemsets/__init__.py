"""Apriori and FP-Growth, with their views."""

from fivetribes.contract.plugin import Plugin, hookimpl

_CORE = "fivetribes.algorithms.itemsets"


@hookimpl
def fivetribes_plugins() -> list[Plugin]:
    return [
        Plugin("apriori", "Apriori", ["itemsets"], f"{_CORE}.apriori:Apriori", "Frequent itemsets"),
        Plugin("fp-growth", "FP-Growth", ["itemsets"], f"{_CORE}.fp_growth:FPGrowth", "Frequent itemsets"),
    ]
