"""Random forests."""

from fivetribes.contract.plugin import Plugin, ViewSpec

PLUGINS = [
    Plugin(
        "random-forest",
        "Random forest",
        tasks=["classification", "regression"],
        algorithm="fivetribes.algorithms.ensembles.forest.algorithm:RandomForest",
        family="Ensembles",
        views=[
            ViewSpec("Trees", "fivetribes_plugins.ensembles.forest.trees:ForestBrowser"),
            ViewSpec(
                "Out-of-bag error", "fivetribes_plugins.ensembles.forest.error:OutOfBagView", place="left"
            ),
            ViewSpec(
                "Inputs used", "fivetribes_plugins.ensembles.importances:ImportancesView", place="right"
            ),
        ],
        summary="Averages many trees, each grown on a random draw of the rows and columns.",
        help="fivetribes_resources:help/random-forest.md",
    )
]
