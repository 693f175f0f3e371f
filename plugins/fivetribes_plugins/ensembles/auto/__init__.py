"""A search for the best model within a time budget."""

from fivetribes.contract.plugin import Plugin, ViewSpec

PLUGINS = [
    Plugin(
        "auto",
        "Find the best model",
        tasks=["classification", "regression"],
        algorithm="fivetribes.algorithms.ensembles.auto.algorithm:Auto",
        family="Ensembles",
        views=[
            ViewSpec("Leaderboard", "fivetribes_plugins.ensembles.auto.leaderboard:Leaderboard"),
            ViewSpec("Error by trial", "fivetribes_plugins.ensembles.auto.trials:TrialsView", place="left"),
            ViewSpec("The blend", "fivetribes_plugins.ensembles.auto.blend:BlendView", place="right"),
        ],
        summary="Races the other algorithms within a time budget, and blends the best.",
        help="fivetribes_resources:help/auto.md",
    )
]
