"""Genetic programming."""

from dataclasses import replace

from fivetribes.contract.plugin import Plugin, ViewSpec
from fivetribes.translation import marked

_FRONT = ViewSpec("Accuracy against size", f"{__name__}.front:FrontView", place="right")
_ERROR = ViewSpec("Error by generation", f"{__name__}.progress:ErrorView", place="left")

PLUGINS: list[object] = [
    Plugin(
        "gp",
        "Genetic programming",
        tasks=["regression", "classification"],
        algorithm="fivetribes.algorithms.evolution.programs.algorithm:GeneticProgramming",
        family="Evolution",
        summary="Breeds formulas, and keeps the most accurate one of each size.",
        help="fivetribes_resources:help/gp.md",
        views=[
            ViewSpec("Formula", f"{__name__}.formula:FormulaView"),
            ViewSpec("All sizes", f"{__name__}.listing:ListingView"),
            ViewSpec("Decision surface", "surface", tasks=["classification"]),
            ViewSpec("Fitted curve", "surface", tasks=["regression"]),
            replace(_ERROR, title=marked("Growth"), widget=f"{__name__}.progress:SizeView", place="main"),
            _ERROR,
            _FRONT,
        ],
    )
]
