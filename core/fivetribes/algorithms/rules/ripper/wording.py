"""Rules in words. All of it is plain text."""

from collections.abc import Sequence
from math import inf
from typing import TYPE_CHECKING

import numpy as np

from fivetribes.algorithms.rules.ripper.conditions import merged
from fivetribes.contract.model import Feature
from fivetribes.words import counted, exact_number, listed, quoted, short_number

if TYPE_CHECKING:
    from fivetribes.algorithms.rules.ripper.model import RuleList

MOST_LINES = 200


def condition_text(feature: Feature, low: float, high: float) -> str:
    if feature.categories is not None:
        return f"{feature.name} is {feature.categories[int(high)]}"
    if high == inf:
        return f"{feature.name} is known" if low == -inf else f"{feature.name} > {exact_number(low)}"
    upper = f"{feature.name} ≤ {exact_number(high)}"
    return upper if low == -inf else f"{exact_number(low)} < {upper}"


def conditions_text(features: Sequence[Feature], steps: np.ndarray) -> str:
    return " and ".join(condition_text(features[column], low, high) for column, low, high in merged(steps))


def rows_text(weight: float) -> str:
    return f"{weight:,.0f}" if 100 <= weight < 1e12 else short_number(weight, 3)


def listing(model: "RuleList") -> str:
    count, outcomes, covered, errors = len(model.rules), model.outcomes, model.covered, model.errors

    def ending(rule: int) -> str:
        rows = f"{rows_text(covered[rule])} {'row' if covered[rule] == 1 else 'rows'}"
        wrong = f", {rows_text(errors[rule])} wrong" if errors[rule] else ""
        return f"{model.target.name} is {model.classes[outcomes[rule]]} ({rows}{wrong})"

    lines = [
        f"{'else if' if rule else 'if'} {conditions_text(model.features, model.conditions(rule))} "
        f"then {ending(rule)}"
        for rule in range(min(count, MOST_LINES))
    ]
    if count > MOST_LINES:
        lines.append(f"… and {counted(count - MOST_LINES, 'more rule')}")
    return "\n".join([*lines, f"{'otherwise' if count else 'always'} {ending(count)}"])


def notes(model: "RuleList") -> list[str]:
    present = np.flatnonzero(model.counts.sum(axis=0))
    unnamed = np.setdiff1d(present, model.outcomes)
    if not model.complete or not len(unnamed):
        return []
    if not len(model.rules):
        answer = quoted(model.classes[model.default])
        return [f"No rule explains enough rows to be worth keeping, so every row is given {answer}."]
    names = listed(model.classes[code] for code in unnamed)
    return [
        f"No rule for {names} was worth keeping, so no row is given {'it' if len(unnamed) == 1 else 'them'}."
    ]
