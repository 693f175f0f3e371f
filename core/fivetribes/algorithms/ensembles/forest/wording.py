"""A forest in plain words."""

from typing import TYPE_CHECKING

from fivetribes.algorithms.ensembles.boosting.wording import share_lines
from fivetribes.words import counted, percent, short_number

if TYPE_CHECKING:
    from fivetribes.algorithms.ensembles.forest.model import Forest


def error_text(forest: "Forest", error: float) -> str:
    return percent(error) if forest.classes else short_number(error, 3)


def account(forest: "Forest") -> str:
    facts = forest.summary()
    lines = [
        f"{counted(forest.tree_count, 'tree')} with {counted(facts['leaves'], 'leaf', 'leaves')} in all, "
        f"trying {facts['max_features']:,} of {counted(len(forest.features), 'input')} at each split"
    ]
    if forest.oob_error is not None:
        lines.append(
            f"Out-of-bag {'error' if forest.classes else 'typical error (RMSE)'}: "
            f"{error_text(forest, forest.oob_error)} on {counted(forest.rows_judged, 'row')}, where the "
            f"average single tree has {error_text(forest, forest.errors_alone[-1])}"
        )
    lines += share_lines("Share of the fall in impurity", facts["importances"], forest.importances)
    return "\n".join(lines)


def notes(forest: "Forest") -> list[str]:
    if len(forest.nodes) > forest.tree_count:
        return []
    return ["No tree found a split that the settings allow, so every row gets the same answer."]
