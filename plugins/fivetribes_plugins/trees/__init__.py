"""Decision trees."""

from fivetribes.contract.plugin import Plugin, hookimpl

FAMILY = "Trees and rules"


@hookimpl
def fivetribes_plugins() -> list[Plugin]:
    return [
        Plugin(
            "id3",
            "ID3",
            tasks=["classification"],
            algorithm="fivetribes.algorithms.trees.learners:ID3",
            family=FAMILY,
            summary="Grows a decision tree by asking the most informative question at each step.",
        ),
        Plugin(
            "c45",
            "C4.5",
            tasks=["classification"],
            algorithm="fivetribes.algorithms.trees.learners:C45",
            family=FAMILY,
            summary="Grows a decision tree, then prunes the branches that are unlikely to hold on new rows.",
        ),
        Plugin(
            "cart",
            "CART",
            tasks=["classification", "regression"],
            algorithm="fivetribes.algorithms.trees.learners:CART",
            family=FAMILY,
            summary="Grows a tree of yes-or-no questions and prunes it to the size that predicts best.",
        ),
    ]
