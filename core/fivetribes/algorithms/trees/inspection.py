"""What happened at a node: the rows that reach it, and the splits that it could have made."""

from typing import NamedTuple

import numpy as np

from fivetribes.algorithms.trees.builder import Builder
from fivetribes.algorithms.trees.growing import root_job
from fivetribes.algorithms.trees.model import Criterion, Tree
from fivetribes.algorithms.trees.routing import arrivals
from fivetribes.algorithms.trees.searching import least_eligible_gain
from fivetribes.algorithms.trees.sorting import (
    GAP,
    RANK_SHIFT,
    Sample,
    sort_columns,
    unsorted_sample,
)
from fivetribes.algorithms.trees.splitting import CHOOSE
from fivetribes.algorithms.trees.thresholds import threshold_after
from fivetribes.algorithms.trees.wording import threshold_text, values_text
from fivetribes.algorithms.trees.workspace import NO_SPLIT, problem_for
from fivetribes.contract.algorithm import finish
from fivetribes.data.dataset import Dataset
from fivetribes.translation import tr
from fivetribes.words import counted

# What `Candidate.score` is, by `tree.growth.criterion`.
SCORE_NAMES: dict[Criterion, str] = {
    "gain": tr("information gain (bits)"),
    "gain-ratio": tr("gain ratio"),
    "entropy": tr("information gain (bits)"),
    "gini": tr("Gini decrease"),
    "squared-error": tr("variance decrease"),
}


class Candidate(NamedTuple):
    """The best split of one column at a node."""

    column: int  # position in `tree.features`
    test: str  # its first branch, such as "≤ 0.6" or "a or b"; "3 values" for a branch per value
    score: float  # what the algorithm ranks by
    gain: float  # the fall in entropy, Gini impurity or variance; the score, except in C4.5
    eligible: bool  # False where C4.5 passes over it because its gain is below the average
    chosen: bool  # the node tests this column


def rows_at(tree: Tree, data: Dataset, node: int) -> tuple[np.ndarray, np.ndarray]:
    """The positions in `data` of the rows that reach a node, in order, and the share of each that does.

    A share is below 1 where ID3 or C4.5 met a gap on the way. Row weights are not included.
    """
    reaching = np.zeros(len(data))
    for rows, nodes, shares in arrivals(tree.arrays, data.X, int(tree.depth[node])):
        reaching[rows[nodes == node]] = shares[nodes == node]
    rows = np.flatnonzero(reaching)
    return rows, reaching[rows]


def candidates(tree: Tree, data: Dataset, node: int) -> list[Candidate]:
    """The best split of each column that has one at this node or leaf, highest score first.

    `data` is what the tree was fitted on. The node's rows are sorted afresh, so large nodes take a while.
    """
    weights = np.zeros(len(data))
    rows, shares = rows_at(tree, data, node)
    weights[rows] = data.repeats()[rows] * shares
    sample = unsorted_sample(data, weights, _held_out(tree, data))
    if not len(sample.members):
        return []
    finish(sort_columns(sample))
    growth = tree.growth.model_copy(update={"max_features": None})
    builder = Builder(problem_for(sample, growth, 0, float(tree.weight[0])))
    builder.start(root_job(sample))
    while builder.task["step"] != CHOOSE:
        finish(builder.step())

    found = builder.search.found
    least = least_eligible_gain(builder.problem, found)
    tested = tree.nodes["column"][node] if tree.branches[node] else -1
    offers = [
        Candidate(
            column,
            _test_text(tree, sample, builder, column),
            float(found["score"][column]),
            float(found["gain"][column]),
            eligible=bool(found["gain"][column] >= least),
            chosen=bool(column == tested),
        )
        for column in np.flatnonzero(found["gain"] != NO_SPLIT).tolist()
    ]
    return sorted(offers, key=lambda offer: (-float(f"{offer.score:.9g}"), not offer.chosen))


def _held_out(tree: Tree, data: Dataset) -> np.ndarray:
    """A tree from a file could name rows that the data lacks."""
    return np.empty(0, np.int64) if tree.held_out is None else tree.held_out[tree.held_out < len(data)]


def _test_text(tree: Tree, sample: Sample, builder: Builder, column: int) -> str:
    categories = tree.features[column].categories
    if categories is None:
        place = builder.search.found["place"][column]
        threshold = threshold_after(sample.entries[column], place, sample.columns[column])
        if tree.growth.criterion == "gain-ratio":
            values = np.delete(sample.columns[column], _held_out(tree, sample.data))
            threshold = values[values <= threshold].max()
        return f"≤ {threshold_text(tree.features[column], threshold)}"
    codes = np.unique(sample.entries[column] >> RANK_SHIFT)
    codes = codes[codes != GAP]
    if tree.growth.multiway:
        return counted(len(codes), "value")
    return values_text(categories, codes[builder.search.sides[builder.problem.offsets[column] + codes] == 0])
