"""Decision trees."""

from fivetribes.contract.plugin import Plugin, ViewSpec, hookimpl

FAMILY = "Trees and rules"
VIEWS = (
    ViewSpec("Tree", "fivetribes_plugins.trees.diagram:TreeView"),
    ViewSpec("Rules", "fivetribes_plugins.trees.rules:RulesView"),
    ViewSpec("Rows in the node", "fivetribes_plugins.trees.rows:RowsView", reported=False),
    ViewSpec("Error against size", "fivetribes_plugins.trees.errors:ErrorsView", place="left"),
    ViewSpec("Candidate splits", "fivetribes_plugins.trees.gains:GainsView", place="right"),
    ViewSpec("Rows plotted", "fivetribes_plugins.trees.scatter:ScatterView", place="right"),
)


@hookimpl
def fivetribes_plugins() -> list[Plugin]:
    return [
        Plugin(
            "id3",
            "ID3",
            tasks=["classification"],
            algorithm="fivetribes.algorithms.trees.learners:ID3",
            family=FAMILY,
            views=VIEWS,
            interpretable=True,
            summary="Grows a decision tree by asking the most informative question at each step.",
            help="fivetribes_resources:help/id3.md",
        ),
        Plugin(
            "c45",
            "C4.5",
            tasks=["classification"],
            algorithm="fivetribes.algorithms.trees.learners:C45",
            family=FAMILY,
            views=VIEWS,
            interpretable=True,
            summary="Grows a decision tree, then prunes the branches that are unlikely to hold on new rows.",
            help="fivetribes_resources:help/c45.md",
            recommended=True,
        ),
        Plugin(
            "cart",
            "CART",
            tasks=["classification", "regression"],
            algorithm="fivetribes.algorithms.trees.learners:CART",
            family=FAMILY,
            views=VIEWS,
            interpretable=True,
            summary="Grows a tree of yes-or-no questions and prunes it to the size that predicts best.",
            help="fivetribes_resources:help/cart.md",
            recommended=True,
        ),
    ]
