"""A forest in plain words."""

from typing import TYPE_CHECKING

from fivetribes.algorithms.ensembles.boosting.wording import share_lines
from fivetribes.translation import tr
from fivetribes.words import counted, percent, short_number

if TYPE_CHECKING:
    from fivetribes.algorithms.ensembles.forest.model import Forest


def error_text(forest: "Forest", error: float) -> str:
    return percent(error) if forest.classes else short_number(error, 3)


def account(forest: "Forest") -> str:
    facts = forest.summary()
    lines = [
        tr(
            "{trees} with {leaves} in all, trying {max_features:,} of {inputs} at each split",
            trees=counted(forest.tree_count, "tree"),
            leaves=counted(facts["leaves"], "leaf", "leaves"),
            max_features=facts["max_features"],
            inputs=counted(len(forest.features), "input"),
        )
    ]
    if forest.oob_error is not None:
        measure = tr("Out-of-bag error") if forest.classes else tr("Out-of-bag typical error (RMSE)")
        error, alone = error_text(forest, forest.oob_error), error_text(forest, forest.errors_alone[-1])
        rows = counted(forest.rows_judged, "row")
        lines.append(
            tr(
                "{measure}: {error} on {rows}, where the average single tree has {alone}",
                measure=measure,
                error=error,
                rows=rows,
                alone=alone,
            )
        )
    lines += share_lines(tr("Share of the fall in impurity"), facts["importances"], forest.importances)
    return "\n".join(lines)


def notes(forest: "Forest") -> list[str]:
    if len(forest.nodes) > forest.tree_count:
        return []
    return [tr("No tree found a split that the settings allow, so every row gets the same answer.")]
