"""Problems that users pose for themselves."""

from fivetribes.contract.challenge import ProblemSpec
from fivetribes.contract.plugin import ViewSpec
from fivetribes.translation import marked, tr

_CORE = "fivetribes.algorithms.evolution.problems"

PLUGINS: list[object] = [
    ProblemSpec(
        "formula",
        "Your own formula",
        f"{_CORE}.formula:Formula",
        tr("Its lowest or highest value within bounds."),
    ),
    ProblemSpec(
        "knapsack",
        "Knapsack",
        f"{_CORE}.knapsack:Knapsack",
        tr("The most valuable items that together fit."),
        views=[ViewSpec("Packed", f"{__name__}.packed:PackedView")],
        panel=f"{__name__}.panels:KnapsackPanel",
        table=marked("a table of weights and values"),
    ),
    ProblemSpec(
        "columns",
        "Choose columns",
        f"{_CORE}.columns:Columns",
        tr("The columns that a learner does best with."),
        views=[ViewSpec("Columns", f"{__name__}.chosen:ChosenView")],
        panel=f"{__name__}.panels:ColumnsPanel",
        table=marked("a learner's best columns"),
    ),
]
