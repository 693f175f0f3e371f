"""Ensembles, and the baseline that they all have to beat."""

from fivetribes.contract.plugin import Plugin, hookimpl


@hookimpl
def fivetribes_plugins() -> list[Plugin]:
    return [
        Plugin(
            "baseline",
            "Baseline",
            tasks=["classification", "regression"],
            algorithm="fivetribes.algorithms.ensembles.baseline:Baseline",
            family="Ensembles",
            summary="Always guesses the commonest class, or the mean. A useful model has to beat it.",
            baseline=True,
        )
    ]
