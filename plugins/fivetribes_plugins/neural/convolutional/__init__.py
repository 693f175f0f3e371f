"""The convolutional network."""

from fivetribes.contract.plugin import PICTURES, Plugin, ViewSpec
from fivetribes_plugins.neural.specs import ERROR, FAMILY, SMALL_ERROR

PLUGINS = [
    Plugin(
        "cnn",
        "Convolutional network",
        tasks=["classification"],
        algorithm="fivetribes.algorithms.neural.convolutional.cnn:ConvolutionalNetwork",
        family=FAMILY,
        summary="Slides small filters over a picture to find its strokes and shapes, wherever they are.",
        help="fivetribes_resources:help/cnn.md",
        suits=[PICTURES],
        views=[
            ViewSpec("Feature maps", f"{__name__}.maps:FeatureMapsView"),
            ViewSpec("Filters", f"{__name__}.filters:FiltersView"),
            ViewSpec("Mistakes", f"{__name__}.mistakes:MistakesView"),
            ViewSpec("Draw", f"{__name__}.drawing:DrawingView", reported=False),
            ERROR,
            SMALL_ERROR,
            ViewSpec("First filters", f"{__name__}.filters:FirstFiltersView", "right"),
        ],
    )
]
