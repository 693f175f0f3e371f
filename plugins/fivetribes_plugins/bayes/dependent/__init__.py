"""TAN and AODE, in which an input may depend on one other."""

from fivetribes.contract.plugin import Plugin, ViewSpec

_ALGORITHMS = "fivetribes.algorithms.bayes.dependent"
_PAIRS = ViewSpec("Strongest pairs", f"{__name__}.lists:PairsView", "right")

PLUGINS = [
    Plugin(
        "tan",
        "Tree-augmented Bayes",
        tasks=["classification"],
        algorithm=f"{_ALGORITHMS}.tan:Tan",
        family="Bayesian",
        summary="TAN: naive Bayes, with each input also depending on one other, along the best tree.",
        views=[
            ViewSpec("Tree", f"{__name__}.tree:TreeView"),
            ViewSpec("Inputs", f"{__name__}.lists:InputsView"),
            ViewSpec("Table", f"{__name__}.table:TableView", reported=False),
            ViewSpec("Table of the selected input", f"{__name__}.table:TableView", "left"),
            _PAIRS,
        ],
        help="fivetribes_resources:help/tan.md",
    ),
    Plugin(
        "aode",
        "Averaged Bayes (AODE)",
        tasks=["classification"],
        algorithm=f"{_ALGORITHMS}.aode:Aode",
        family="Bayesian",
        summary="Lets each input in turn be the parent of all the others, and averages their votes.",
        views=[
            ViewSpec("Votes", f"{__name__}.votes:VotesView"),
            ViewSpec("Inputs", f"{__name__}.lists:SmallInputsView", "left"),
            _PAIRS,
        ],
        help="fivetribes_resources:help/aode.md",
    ),
]
