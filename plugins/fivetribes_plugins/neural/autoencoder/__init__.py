"""The stacked autoencoder."""

from fivetribes.contract.plugin import Plugin, ViewSpec
from fivetribes_plugins.neural.specs import FAMILY, SMALL_ERROR

PLUGINS = [
    Plugin(
        "autoencoder",
        "Autoencoder",
        tasks=["representation"],
        algorithm="fivetribes.algorithms.neural.autoencoder.algorithm:StackedAutoencoder",
        family=FAMILY,
        summary="Squeezes each row into a short code and rebuilds it, to map the rows and flag odd ones.",
        help="fivetribes_resources:help/autoencoder.md",
        views=[
            ViewSpec("Reconstructions", "reconstructions"),  # named here so that they come first
            ViewSpec("Code map", "code-map"),
            ViewSpec("Stages", f"{__name__}.stages:StagesView"),
            SMALL_ERROR,
        ],
    )
]
