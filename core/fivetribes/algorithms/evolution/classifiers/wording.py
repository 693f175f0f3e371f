"""Rules in words. All of it is plain text."""

from typing import TYPE_CHECKING

import numpy as np

from fivetribes.data.preparation.cuts import interval_text
from fivetribes.translation import tr, tr_in
from fivetribes.words import counted, flush_right, listed, percent, short_number

if TYPE_CHECKING:
    from fivetribes.algorithms.evolution.classifiers.model import RulePopulation

_MOST_LINES, _MOST_NAMED = 25, 3


def condition_text(model: "RulePopulation", rule: int) -> str:
    parts = [_test_text(model, *each) for each in model.conditions[rule, : model.lengths[rule]].tolist()]
    if (heard := model.chain.follows[model.posts[rule]]) < len(model.chain.follows) - 1:
        parts.insert(0, tr("told [{message}]", message=message_text(model, heard)))
    return tr_in("between conditions", " and ").join(parts) or tr("any row")


def message_text(model: "RulePopulation", message: int) -> str:
    names = [model.classes[code] for code in model.chain.classes_of(message)]
    if len(names) > _MOST_NAMED:
        return tr("one of {first} … {last}", first=names[0], last=names[-1])
    return tr_in("between classes", " or ").join(names)


def _test_text(model: "RulePopulation", column: int, low: int, high: int) -> str:
    feature, marks = model.features[column], model.bands.of_column(column)
    if feature.categories is not None:
        return tr("{column} is {category}", column=feature.name, category=feature.categories[int(marks[low])])
    if high == len(marks) and not low:
        return tr("{column} is known", column=feature.name)
    edges = [-np.inf, *marks, np.inf]
    return interval_text(feature, edges[low], edges[high + 1], lambda cut: f"{cut + 0:.15g}")


def listing(model: "RulePopulation") -> str:
    count, accuracy = len(model.posts), model.accuracy
    lines = [
        tr(
            "{rules} after {trials}. Those that match a row bid strength × copies, and the most bid for "
            "wins.",
            rules=counted(count, "rule"),
            trials=counted(model.trials, "trial"),
        ),
        flush_right([tr("Strength"), tr("Copies"), tr_in("share of bids", "Right")], (8, 8, 8))
        + "  "
        + tr("Rule"),
    ]
    lines += [
        f"{short_number(model.strength[rule], 3):>8}{model.copies[rule]:>8,}{percent(accuracy[rule]):>8}  "
        + tr(
            "if {conditions} then {message}",
            conditions=condition_text(model, rule),
            message=message_text(model, model.posts[rule]),
        )
        for rule in range(min(count, _MOST_LINES))
    ]
    if count > _MOST_LINES:
        lines.append(tr("… and {rules}, with lower bids", rules=counted(count - _MOST_LINES, "more rule")))
    return "\n".join(lines)


def notes(model: "RulePopulation") -> list[str]:
    unnamed = np.setdiff1d(np.flatnonzero(model.shares), model.posts)
    if not len(unnamed):
        return []
    names = listed(model.classes[code] for code in unnamed)
    return [
        tr("No tested rule speaks for {classes}. More trials or a larger population may help.", classes=names)
    ]
