"""Multivariate adaptive regression splines."""

from fivetribes.contract.plugin import Plugin, ViewSpec

PLUGINS = [
    Plugin(
        "mars",
        "Adaptive splines (MARS)",
        tasks=["regression"],
        algorithm="fivetribes.algorithms.regression.mars.algorithm:Mars",
        family="Regression",
        summary="Bends straight lines where the data asks for it, and gives a formula you can read.",
        views=[
            ViewSpec("Shapes", f"{__name__}.shapes:ShapesView"),
            ViewSpec("Formula", f"{__name__}.formula:FormulaView"),
            ViewSpec("Error by size", f"{__name__}.sizes:SizesView", place="left"),
            ViewSpec("Terms", f"{__name__}.formula:TermsView", place="right", reported=False),
        ],
        help="fivetribes_resources:help/mars.md",
    )
]
