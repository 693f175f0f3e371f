"""Why a node was split as it was: what each column offered, and the sum for the winner."""

import numpy as np

from fivetribes.algorithms.trees.inspection import Candidate, candidates, rows_at
from fivetribes.algorithms.trees.model import Tree
from fivetribes.algorithms.trees.wording import rule
from fivetribes.contract.working import Working, figure, summed
from fivetribes.data.dataset import Dataset
from fivetribes.translation import marked, tr
from fivetribes.words import all_of, counted, quoted

_GAINS = {"gini": marked("Gini decrease"), "squared-error": marked("Variance decrease")}
_IMPURITIES = {"gini": marked("Gini impurity"), "squared-error": marked("Variance")}


def root_working(tree: Tree) -> Working:
    rows = counted(tree.weight[0], "row")
    sentence = tr(
        "It starts with {rows} in one leaf. Each step splits a leaf to make its parts purer.", rows=rows
    )
    if not tree.classes:
        return Working(sentence, [f"{_impurity_name(tree)} = {figure(_impurities(tree, [0])[0])}"])
    counts = tree.class_counts(0)
    shares = [f"{figure(count)}/{figure(tree.weight[0])}" for count in counts if count]
    if tree.growth.criterion == "gini":
        spelt = "1 − " + summed([f"({share})²" for share in shares], sign=" − ")
    else:
        spelt = "− " + summed([f"{share} log₂({share})" for share in shares], sign=" − ")
    formula = f"{_impurity_name(tree)} = {spelt} = {figure(_impurities(tree, [0])[0])}"
    table = [(name, count, count / tree.weight[0]) for name, count in zip(tree.classes, counts, strict=True)]
    return Working(sentence, [formula], (tr("Class"), tr("Rows"), tr("Share")), table)


def split_working(tree: Tree, data: Dataset, node: int) -> Working:
    offers = candidates(tree, data, node)
    place = next(place for place, offer in enumerate(offers) if offer.chosen)
    by_ratio = tree.growth.criterion == "gain-ratio"
    columns = (tr("Column"), tr("Split"), _gain_name(tree), *[tr("Gain ratio")] * by_ratio)
    rows = [(tree.features[o.column].name, o.test, o.gain, o.score)[: len(columns)] for o in offers]
    chosen = offers[place]
    return Working(_sentence(tree, node, chosen), _formulas(tree, data, node, chosen), columns, rows, place)


def _sentence(tree: Tree, node: int, chosen: Candidate) -> str:
    rows, name = counted(tree.weight[node], "row"), quoted(tree.features[chosen.column].name)
    if node:
        where = tr(
            "It looks at the {rows} where {tests}.", rows=rows, tests=all_of(rule(tree, node).conditions)
        )
    else:
        where = tr("It looks at all {rows}.", rows=rows)
    if (tree.growth.max_features or len(tree.features)) < len(tree.features):
        why = tr("Of the columns that it drew at random, {name} is best.", name=name)
    elif tree.growth.criterion == "gain-ratio":
        why = tr("Of the columns with at least average gain, {name} has the highest ratio.", name=name)
    else:
        why = tr("No column gains more than {name}, so it splits on that.", name=name)
    return tr("{where} {why}", where=where, why=why)


def _formulas(tree: Tree, data: Dataset, node: int, chosen: Candidate) -> list[str]:
    children = [child for child in tree.children(node) if tree.weight[child]]
    before, *after = _impurities(tree, [node, *children])
    weights, whole = tree.weight[children], tree.weight[node]
    gain = f"{_gain_name(tree)} = "
    if np.isnan(data.X[rows_at(tree, data, node)[0], chosen.column]).any():
        lines = [gain + figure(chosen.gain), tr("Rows with a gap in this column add nothing to the gain.")]
    else:
        parts = [f"{figure(w)}/{figure(whole)} × {figure(i)}" for w, i in zip(weights, after, strict=True)]
        gain += f"{figure(before)} − ({summed(parts)})"
        lines = [f"{gain} = {figure(chosen.gain)}"]
        charge = before - weights @ after / whole - chosen.gain
        if tree.growth.criterion == "gain-ratio" and charge > 1e-9:
            why = tr("Picking a threshold costs the {charge}.", charge=figure(charge))
            lines = [f"{gain} − {figure(charge)} = {figure(chosen.gain)}", why]
    if tree.growth.criterion == "gain-ratio" and chosen.score:
        ratio = f"{figure(chosen.gain)} / {figure(chosen.gain / chosen.score)} = {figure(chosen.score)}"
        lines.append(tr("Ratio = gain / split entropy = {ratio}", ratio=ratio))
    return lines


def _impurities(tree: Tree, nodes: list[int]) -> np.ndarray:
    if not tree.classes:
        return tree.error[nodes] / tree.weight[nodes]
    shares = tree.class_counts(np.array(nodes)) / tree.weight[nodes][:, None]
    if tree.growth.criterion == "gini":
        return 1 - (shares**2).sum(axis=1)
    return -(shares * np.log2(np.where(shares > 0, shares, 1))).sum(axis=1)


def _gain_name(tree: Tree) -> str:
    return tr(_GAINS.get(tree.growth.criterion, marked("Gain")))


def _impurity_name(tree: Tree) -> str:
    return tr(_IMPURITIES.get(tree.growth.criterion, marked("Entropy")))
