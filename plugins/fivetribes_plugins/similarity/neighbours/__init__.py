"""Nearest neighbours."""

from fivetribes.contract.plugin import Plugin, ViewSpec

PLUGINS = [
    Plugin(
        "knn",
        "Nearest neighbours",
        tasks=["classification", "regression"],
        algorithm="fivetribes.algorithms.similarity.neighbours.knn:NearestNeighbours",
        family="Similarity",
        summary="Answers each row as the rows most like it were answered.",
        views=[
            ViewSpec("Neighbours", f"{__name__}.surface:NeighboursView"),
            ViewSpec("Table of neighbours", f"{__name__}.table:TableView", reported=False),
            ViewSpec("Error by number of neighbours", f"{__name__}.errors:ErrorsView", "left"),
            ViewSpec("The vote", f"{__name__}.vote:VoteView", "right"),
        ],
        help="fivetribes_resources:help/knn.md",
    )
]
