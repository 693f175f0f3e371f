"""Boosted trees in plain words."""

from typing import TYPE_CHECKING

import numpy as np

from fivetribes.algorithms.trees import wording
from fivetribes.algorithms.trees.model import Tree
from fivetribes.translation import tr
from fivetribes.words import counted, percent, short_number

if TYPE_CHECKING:
    from fivetribes.algorithms.ensembles.boosting.model import BoostedTrees

_MOST_LISTED = 15
_BAR = 30
_STILL_FALLING = 0.97  # the validation loss, beside what it was a tenth of the run earlier


def leading(shares: np.ndarray) -> np.ndarray:
    """The inputs that matter most, in order."""
    return np.argsort(-shares, kind="stable")[: min(_MOST_LISTED, np.count_nonzero(shares))]


def step_text(step: float) -> str:
    return ("−" if step < 0 else "+") + short_number(abs(step), 3)


def branch_text(tree: Tree, has_gaps: np.ndarray, node: int) -> str:
    """The test on the branch into a node, with where gaps go if the column had any."""
    if node == 0:
        return ""
    test, text = tree.nodes[tree.parent[node]], wording.branch_text(tree, node)
    takes_gaps = node - test["first_child"] == test["fallback"]
    if np.isinf(test["threshold"]):
        return tr("missing") if takes_gaps else tr("known")
    if not (takes_gaps and has_gaps[test["column"]]):
        return text
    return tr("missing or other") if text == tr("any other value") else tr("{text} or missing", text=text)


def account(model: "BoostedTrees") -> str:
    facts = model.summary()
    trees, leaves = counted(model.tree_count, "tree"), counted(facts["leaves"], "leaf", "leaves")
    if (classes := len(model.baseline)) > 1:
        trees = tr(
            "{trees} ({rounds} for each of {classes:,} classes)",
            trees=trees,
            rounds=counted(model.rounds, "round"),
            classes=classes,
        )
    measure = tr("Cross-entropy") if model.classes else tr("Typical error (RMSE)")
    line = tr(
        "{measure}: {training_loss} on training rows",
        measure=measure,
        training_loss=short_number(facts["training_loss"], 3),
    )
    if rows := facts["validation_rows"]:
        line += tr(
            ", {validation_loss} on {rows}",
            validation_loss=short_number(facts["validation_loss"], 3),
            rows=counted(rows, "validation row"),
        )
    lines = [tr("{trees} with {leaves} in all", trees=trees, leaves=leaves), line]
    if model.rounds < model.history.rounds:
        first, last = model.rounds + 1, model.history.rounds
        lines.append(
            tr("Rounds {first:,} to {last:,} did no better, and were dropped", first=first, last=last)
        )
    return "\n".join(
        lines + share_lines(tr("Share of the fall in loss"), facts["importances"], model.importances)
    )


def share_lines(title: str, shares: dict[str, float], importances: np.ndarray) -> list[str]:
    """A bar for each of the leading inputs."""
    lines = ["", title] if shares else []
    for name, share in shares.items():
        bar = "█" * round(_BAR * share / max(shares.values()))
        lines.append(f"{percent(share):>7}  {bar:<{_BAR}}  {name}")
    if more := np.count_nonzero(importances) - len(shares):
        lines.append(tr("… and {inputs}", inputs=counted(int(more), "more input")))
    return lines


def notes(model: "BoostedTrees") -> list[str]:
    history = model.history
    if history.ending == "too large":
        return [
            tr(
                "The trees reached the limit on size after {rounds}. Use fewer leaves.",
                rounds=counted(history.rounds, "round"),
            )
        ]
    if history.ending == "unfinished" or not history.training[0]:
        return []
    if not history.rounds:
        return [tr("No column gave a split that the settings allow, so every row gets the same answer.")]
    if not model.rounds:
        return [
            tr("No round did better on the validation rows than guessing, so every row gets the same answer.")
        ]
    if history.ending == "out of rounds" and history.validation_rows:
        least, earlier = history.validation.min(), history.validation[: history.rounds * 9 // 10 + 1].min()
        if 0.05 * history.validation[0] < least < _STILL_FALLING * earlier:
            return [tr("The validation loss was still falling at the last round. More rounds may help.")]
    return []
