"""Gradient boosting on histograms."""

from fivetribes.contract.plugin import Plugin, ViewSpec

PLUGINS = [
    Plugin(
        "gradient-boosting",
        "Gradient boosting",
        tasks=["classification", "regression"],
        algorithm="fivetribes.algorithms.ensembles.boosting.booster:GradientBoosting",
        family="Ensembles",
        views=[
            ViewSpec("Trees", "fivetribes_plugins.ensembles.boosting.trees:StepsBrowser"),
            ViewSpec("Loss by round", "fivetribes_plugins.ensembles.boosting.loss:LossView", place="left"),
            ViewSpec(
                "Inputs used", "fivetribes_plugins.ensembles.importances:ImportancesView", place="right"
            ),
        ],
        summary="Adds small trees, each correcting the errors left so far.",
        help="fivetribes_resources:help/gradient-boosting.md",
    )
]
