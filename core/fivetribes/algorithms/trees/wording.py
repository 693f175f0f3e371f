"""A tree in words: its tests, its leaves and its if-then rules. All of it is plain text."""

from collections.abc import Iterable, Sequence
from math import inf
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from fivetribes.contract.model import Feature
from fivetribes.data.preparation.cuts import date_of_cut, interval_text
from fivetribes.data.preparation.discretising import category_name
from fivetribes.translation import tr, tr_in
from fivetribes.words import counted, one_of, short_number

if TYPE_CHECKING:
    from fivetribes.algorithms.trees.model import Tree

MOST_VALUES_NAMED = 6
MOST_LINES = 200
MOST_INDENTS = 30


class Rule(NamedTuple):
    conditions: list[str]  # one per column, such as "2.45 < length ≤ 4.9" or "outlook is sunny or rainy"
    outcome: str  # a class name or a number
    weight: float  # the training rows that it covers
    error: float  # on those rows: the fraction misclassified, or the root mean squared error


def column_name(tree: "Tree", node: int) -> str:
    """The column that a node tests; empty for a leaf."""
    return tree.features[tree.nodes["column"][node]].name if tree.branches[node] else ""


def outcome_text(tree: "Tree", node: int) -> str:
    """What a node predicts, or would as a leaf."""
    prediction = float(tree.prediction[node])
    return tree.classes[int(prediction)] if tree.classes else short_number(prediction)


def branch_text(tree: "Tree", node: int, most_named: float = MOST_VALUES_NAMED) -> str:
    """The test on the branch into a node, such as "≤ 0.6", "sunny" or "a, b or c"; empty for the root."""
    if node == 0:
        return ""
    test = tree.nodes[tree.parent[node]]
    feature = tree.features[test["column"]]
    if (categories := feature.categories) is None:
        return f"{'≤' if node == test['first_child'] else '>'} {threshold_text(feature, test['threshold'])}"
    codes = _codes_into(tree, node)
    return values_text(categories, codes, most_named) if len(codes) else tr("any other value")


def rule(tree: "Tree", node: int, most_named: float = MOST_VALUES_NAMED) -> Rule:
    """The if-then rule that ends at a node, with the conditions on each column merged."""
    path = np.array(tree.path(node))
    steps, tests = path[1:], tree.nodes[path[:-1]]
    conditions = []
    for column in dict.fromkeys(tests["column"].tolist()):
        feature, on_column = tree.features[column], tests["column"] == column
        if feature.categories is None:
            below = steps == tests["first_child"]
            low = tests["threshold"][on_column & ~below].max(initial=-inf)
            high = tests["threshold"][on_column & below].min(initial=inf)
            conditions.append(interval_text(feature, low, high, _number_text))
        else:  # a later test lists only values that passed the earlier ones
            conditions.append(
                tr(
                    "{name} is {value}",
                    name=feature.name,
                    value=branch_text(tree, steps[on_column][-1], most_named),
                )
            )
    weight = float(tree.weight[node])
    error = float(tree.error[node]) / weight if weight else 0.0
    return Rule(conditions, outcome_text(tree, node), weight, error if tree.classes else error**0.5)


def outline(tree: "Tree") -> str:
    """The tree as indented lines, cut to a readable length."""
    if not tree.branches[0]:
        return _leaf_text(tree, 0)
    lines: list[str] = []
    waiting = list(tree.children(0)[:MOST_LINES][::-1])
    while waiting and len(lines) < MOST_LINES:
        node = waiting.pop()
        test = tree.nodes[tree.parent[node]]
        verb = " = " if np.isnan(test["threshold"]) else " "
        line = "|   " * min(test["depth"], MOST_INDENTS) + tree.features[test["column"]].name
        line += verb + branch_text(tree, node)
        lines.append(line if tree.branches[node] else f"{line}: {_leaf_text(tree, node)}")
        waiting += tree.children(node)[:MOST_LINES][::-1]
    if left_out := len(tree.nodes) - 1 - len(lines):
        lines.append(tr("… and {branches}", branches=counted(left_out, "more branch", "more branches")))
    return "\n".join(lines)


def threshold_text(feature: Feature, threshold: float) -> str:
    return date_of_cut(feature, threshold) or _number_text(threshold)


def _number_text(threshold: float) -> str:
    """In full where the data is round, as typed data is; otherwise to six digits or so."""
    tidy = float(f"{threshold:.14g}")
    if float(f"{tidy:.10g}") == tidy or abs(tidy) >= 1e5:
        return f"{tidy + 0.0:.14g}"
    return f"{tidy:.6g}"


def values_text(categories: Sequence[str], codes: np.ndarray, most_named: float = MOST_VALUES_NAMED) -> str:
    """ "a, b or c", with a count in place of the end of a long list."""
    if len(codes) > most_named:
        names = [category_name(categories, code) for code in codes[: MOST_VALUES_NAMED - 1]]
        names.append(tr_in("values", "{count:,} others", count=len(codes) - len(names)))
    else:
        names = [category_name(categories, code) for code in codes]
    return one_of(names)


def all_conditions(conditions: Iterable[str]) -> str:
    return tr_in("between conditions", " and ").join(conditions)


def _codes_into(tree: "Tree", node: int) -> np.ndarray:
    test = tree.nodes[tree.parent[node]]
    routes = tree.routes[test["routes_start"] :][: test["routes_size"]]
    return routes["code"][routes["branch"] == node - test["first_child"]]


def _leaf_text(tree: "Tree", node: int) -> str:
    weight, error = round(float(tree.weight[node]), 2), round(float(tree.error[node]), 2)
    rows = tr("{weight} row" if weight == 1 else "{weight} rows", weight=f"{weight:,.10g}")
    if tree.classes and error:
        rows = tr("{rows}, {wrong} wrong", rows=rows, wrong=f"{error:,.10g}")
    return tr("{outcome} ({rows})", outcome=outcome_text(tree, node), rows=rows)
