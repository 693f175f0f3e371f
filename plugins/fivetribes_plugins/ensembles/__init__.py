"""Ensembles, and the baseline that they all have to beat."""

from fivetribes.contract.plugin import Plugin, hookimpl
from fivetribes_plugins.ensembles import auto, boosting, committees, forest


@hookimpl
def fivetribes_plugins() -> list[Plugin]:
    return [
        *auto.PLUGINS,
        *forest.PLUGINS,
        *boosting.PLUGINS,
        *committees.PLUGINS,
        Plugin(
            "baseline",
            "Baseline",
            tasks=["classification", "regression"],
            algorithm="fivetribes.algorithms.ensembles.baseline:Baseline",
            family="Ensembles",
            summary="Always guesses the commonest class, or the mean. A useful model has to beat it.",
            help="fivetribes_resources:help/baseline.md",
            baseline=True,
        ),
    ]
