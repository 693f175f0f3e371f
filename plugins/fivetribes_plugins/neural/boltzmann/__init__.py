"""The restricted Boltzmann machine."""

from fivetribes.contract.plugin import Plugin, ViewSpec
from fivetribes_plugins.neural.specs import FAMILY, SMALL_ERROR

PLUGINS = [
    Plugin(
        "rbm",
        "Boltzmann machine",
        tasks=["representation"],
        algorithm="fivetribes.algorithms.neural.boltzmann.algorithm:RestrictedBoltzmann",
        family=FAMILY,
        summary="Learns the patterns that rows are made of, and can dream up new rows from them.",
        help="fivetribes_resources:help/rbm.md",
        views=[
            ViewSpec("Weights", f"{__name__}.views:WeightsView"),
            ViewSpec("Made-up rows", f"{__name__}.views:SamplesView"),
            SMALL_ERROR,
        ],
    )
]
