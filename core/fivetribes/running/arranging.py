"""From a source to what a task's algorithms are given."""

from typing import Any

from fivetribes.data.baskets import Baskets
from fivetribes.data.challenge import Challenge
from fivetribes.data.dataset import Dataset, inputs_alone, training_data
from fivetribes.data.facts import Facts
from fivetribes.data.preparation import Recipe
from fivetribes.data.table import Table
from fivetribes.data.table_items import table_baskets
from fivetribes.data.tokens import training_tokens
from fivetribes.data.unsupervised import with_measurements
from fivetribes.errors import InputError
from fivetribes.translation import tr


def with_target(
    classify: bool, source: Table, recipe: Recipe, notes: list[str], borrow: bool = False
) -> Dataset:
    return training_data(source, classify, notes, recipe.column_order == "name", borrow)


def without_target(source: Table, recipe: Recipe, notes: list[str]) -> Dataset:
    return inputs_alone(with_measurements(source, notes), notes, by_name=recipe.column_order == "name")


def as_tokens(tagged: bool, source: Table, recipe: Recipe, notes: list[str]) -> Dataset:
    return training_tokens(source, tagged, notes)


def as_baskets(source: Table | Baskets, recipe: Recipe, notes: list[str]) -> Baskets:
    baskets = source if isinstance(source, Baskets) else table_baskets(source, notes)
    if not len(baskets.items):
        raise InputError(tr("There are no items in these baskets."))
    return baskets


def with_examples(source: Facts, recipe: Recipe, notes: list[str]) -> Facts:
    target = source.title_of(source.target)
    if not len(source.examples.positives):
        example = f"pos({source.examples.name}({', '.join('abcdefgh'[: source.examples.arity])}))"
        raise InputError(
            tr(
                "{name} has no positive examples of “{target}”. Add some, such as {example}.",
                name=source.name,
                target=target,
                example=example,
            )
        )
    if not source.background:
        raise InputError(
            tr(
                "{name} has no facts to define “{target}” by. Add some, such as parent(ann, bob).",
                name=source.name,
                target=target,
            )
        )
    return source


def as_it_is(source: object, recipe: Recipe, notes: list[str]) -> object:
    return source


def afresh(source: Challenge, recipe: Recipe, notes: list[str]) -> Any:
    if source.checked is None:
        raise InputError(source.absence)
    return source.checked.afresh()
