"""A table for an algorithm that is shown no target."""

import numpy as np

from fivetribes.data.dataset import MOST_CLASSES
from fivetribes.data.readers.roles import is_class_name
from fivetribes.data.table import Column, Table
from fivetribes.translation import tr
from fivetribes.words import quoted


def left_out_target(table: Table) -> Column | None:
    """The target, unless it is only a guess that fell on one more measurement or trait."""
    target = table.target
    return None if target is None or (table.target_guessed and _is_measurement(target, table)) else target


def with_measurements(table: Table, notes: list[str]) -> Table:
    """With every measurement as an input. A note says what became of the target."""
    if (target := table.target) is None:
        return table
    name = quoted(target.name)
    if left_out_target(table) is not None:
        notes.append(
            tr("Left out the target, {name}. To use it too, make it an input on the Data page.", name=name)
        )
        return table
    notes.append(
        tr(
            "Took {name} for an input like the others. To leave it out, make it a label on the Data page.",
            name=name,
        )
    )
    return table.with_roles(use=[target.name])


def known_classes(table: Table) -> Column | None:
    """The target as categories, if it holds classes and is left out."""
    if (target := left_out_target(table)) is None:
        return None
    numbered = target.kind == "number" and is_class_name(target.name) and not np.any(target.values % 1 > 0)
    if not (target.looks_like_classes or numbered):
        return None
    target = target.as_category()
    return target if len(target.categories) <= MOST_CLASSES else None


def _is_measurement(guess: Column, table: Table) -> bool:
    if is_class_name(guess.name):
        return False
    if guess.kind != "number":  # after nothing but numbers it names their classes
        return guess.kind == "category" and any(each.kind == "category" for each in table.inputs)
    if not guess.looks_like_classes:
        return True
    values = np.unique(guess.values[~guess.gaps()])
    if guess.name.casefold() in ("y", "z") and table.find("x") and len(values) > 2:  # a coordinate
        return True
    # The last question of a survey has the same few answers as the others.
    alike = [each.values for each in table.inputs if each.kind == "number" and each.looks_like_classes]
    return 2 * len(alike) > len(table.inputs) and all(
        any(value in each for each in alike) for value in values
    )
