"""Apriori and FP-Growth, with their views."""

from fivetribes.contract.plugin import Plugin, ViewSpec, hookimpl

_CORE = "fivetribes.algorithms.itemsets"


def _views(own: ViewSpec) -> tuple[ViewSpec, ...]:
    return (
        ViewSpec("Rules", f"{__name__}.rules:RulesView"),
        ViewSpec("Itemsets", f"{__name__}.itemsets:ItemsetsView"),
        own,
        ViewSpec("Rule plot", f"{__name__}.rule_plot:RulePlotView"),
        ViewSpec("Commonest combinations", f"{__name__}.commonest:CommonestView", "left"),
        ViewSpec("Support and confidence", f"{__name__}.rule_plot:RulePlotView", "right"),
    )


@hookimpl
def fivetribes_plugins() -> list[Plugin]:
    return [
        Plugin(
            "apriori",
            "Apriori",
            tasks=["itemsets"],
            algorithm=f"{_CORE}.apriori:Apriori",
            family="Frequent itemsets",
            summary="Finds what goes together, building up from pairs one item at a time.",
            help="fivetribes_resources:help/apriori.md",
            views=_views(ViewSpec("Levels", f"{__name__}.levels:LevelsView")),
            panel=f"{__name__}.panel:MinerPanel",
        ),
        Plugin(
            "fp-growth",
            "FP-Growth",
            tasks=["itemsets"],
            algorithm=f"{_CORE}.fp_growth:FPGrowth",
            family="Frequent itemsets",
            summary="Finds what goes together, by merging the baskets into a tree.",
            help="fivetribes_resources:help/fp-growth.md",
            views=_views(ViewSpec("FP-tree", f"{__name__}.fp_tree:FPTreeView")),
            panel=f"{__name__}.panel:MinerPanel",
            recommended=True,
        ),
    ]
