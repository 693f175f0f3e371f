"""Rules in words. All of it is plain text."""

from collections.abc import Callable, Sequence
from math import inf
from typing import TYPE_CHECKING

import numpy as np

from fivetribes.algorithms.rules.ripper.conditions import merged
from fivetribes.contract.model import Feature
from fivetribes.data.preparation.cuts import interval_text
from fivetribes.data.preparation.discretising import category_name
from fivetribes.translation import marked, tr, tr_in
from fivetribes.words import counted, exact_number, listed, quoted, short_number

if TYPE_CHECKING:
    from fivetribes.algorithms.rules.ripper.model import RuleList

MOST_LINES = 200


def condition_text(feature: Feature, low: float, high: float, say: Callable[..., str] = tr) -> str:
    if feature.categories is not None:
        value = category_name(feature.categories, int(high), say)
        return say(marked("{name} is {value}"), name=feature.name, value=value)
    if (low, high) == (-inf, inf):
        return say(marked("{name} is known"), name=feature.name)
    return interval_text(feature, low, high, exact_number)


def conditions_text(features: Sequence[Feature], steps: np.ndarray) -> str:
    conditions = (condition_text(features[column], low, high) for column, low, high in merged(steps))
    return tr_in("between conditions", " and ").join(conditions)


def conditions_in_english(features: Sequence[Feature], steps: np.ndarray) -> str:
    """For a summary, which is the same in every language."""
    return " and ".join(
        condition_text(features[column], low, high, str.format) for column, low, high in merged(steps)
    )


def rows_text(weight: float) -> str:
    return f"{weight:,.0f}" if 100 <= weight < 1e12 else short_number(weight, 3)


def listing(model: "RuleList") -> str:
    count, outcomes, covered, errors = len(model.rules), model.outcomes, model.covered, model.errors

    def ending(rule: int) -> str:
        rows = tr("{weight} row" if covered[rule] == 1 else "{weight} rows", weight=rows_text(covered[rule]))
        if errors[rule]:
            rows = tr("{rows}, {wrong} wrong", rows=rows, wrong=rows_text(errors[rule]))
        outcome = tr("{name} is {value}", name=model.target.name, value=model.classes[outcomes[rule]])
        return tr("{outcome} ({rows})", outcome=outcome, rows=rows)

    lines = [
        tr(
            "else if {conditions} then {outcome}" if rule else "if {conditions} then {outcome}",
            conditions=conditions_text(model.features, model.conditions(rule)),
            outcome=ending(rule),
        )
        for rule in range(min(count, MOST_LINES))
    ]
    if count > MOST_LINES:
        lines.append(tr("… and {rules}", rules=counted(count - MOST_LINES, "more rule")))
    lines.append(tr("otherwise {outcome}" if count else "always {outcome}", outcome=ending(count)))
    return "\n".join(lines)


def notes(model: "RuleList") -> list[str]:
    present = np.flatnonzero(model.counts.sum(axis=0))
    unnamed = np.setdiff1d(present, model.outcomes)
    if not model.complete or not len(unnamed):
        return []
    if not len(model.rules):
        answer = quoted(model.classes[model.default])
        return [
            tr(
                "No rule explains enough rows to be worth keeping, so every row is given {answer}.",
                answer=answer,
            )
        ]
    names = listed(model.classes[code] for code in unnamed)
    return [
        tr(
            "No rule for {names} was worth keeping, so no row is given it."
            if len(unnamed) == 1
            else "No rule for {names} was worth keeping, so no row is given them.",
            names=names,
        )
    ]
