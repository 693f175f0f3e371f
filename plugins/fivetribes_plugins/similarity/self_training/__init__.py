"""Self-training around any classifier."""

from fivetribes.contract.plugin import Plugin, ViewSpec

_SPREADING = "fivetribes_plugins.similarity.spreading"

PLUGINS = [
    Plugin(
        "self-training",
        "Self-training",
        tasks=["classification"],
        algorithm="fivetribes.algorithms.similarity.self_training.learner:SelfTraining",
        family="Similarity",
        summary="Guesses the rows that have no label, and learns from its surest guesses.",
        views=[
            ViewSpec("Labels spreading", f"{_SPREADING}:SpreadingView"),
            ViewSpec("Guessed labels", f"{_SPREADING}:GuessesView", reported=False),
            ViewSpec("Rows in each class", f"{__name__}.rounds:GrowthView", "left"),
            ViewSpec("How sure each round's guesses were", f"{__name__}.rounds:SurenessView", "right"),
        ],
        help="fivetribes_resources:help/self-training.md",
    )
]
