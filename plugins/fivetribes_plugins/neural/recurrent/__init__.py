"""Recurrent networks."""

from fivetribes.contract.plugin import Plugin, ViewSpec
from fivetribes_plugins.neural.specs import ERROR, FAMILY, SMALL_ERROR

PLUGINS = [
    Plugin(
        "rnn",
        "Recurrent network",
        tasks=["labelling", "forecasting"],
        suits=["symbols", "series"],
        algorithm="fivetribes.algorithms.neural.recurrent.algorithm:Recurrent",
        family=FAMILY,
        summary="Reads one step at a time and remembers, to tag a sequence or forecast what comes next.",
        help="fivetribes_resources:help/rnn.md",
        views=[
            ViewSpec("Step by step", f"{__name__}.steps:StepsView"),
            ERROR,
            SMALL_ERROR,
            ViewSpec("Hidden state", f"{__name__}.state:StateView", "right"),
        ],
    )
]
