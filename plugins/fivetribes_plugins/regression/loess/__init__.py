"""Local regression."""

from fivetribes.contract.plugin import Plugin, ViewSpec

PLUGINS = [
    Plugin(
        "loess",
        "Local regression (LOESS)",
        tasks=["regression"],
        algorithm="fivetribes.algorithms.regression.loess.algorithm:Loess",
        family="Regression",
        summary="Draws a smooth curve by fitting the nearest rows at each point. It uses up to four inputs.",
        views=[
            ViewSpec("Local fits", f"{__name__}.tracing:TracingView"),
            ViewSpec("Weights in the window", f"{__name__}.weights:WeightsView", place="left"),
            ViewSpec("Residuals and outliers", f"{__name__}.weights:OutliersView", place="right"),
        ],
        help="fivetribes_resources:help/loess.md",
    )
]
