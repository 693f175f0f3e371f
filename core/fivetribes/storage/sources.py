"""Each kind of source in a project."""

from dataclasses import replace
from typing import Any, Literal

import numpy as np

from fivetribes.contract.discovery import Catalogue
from fivetribes.contract.soundness import is_array, require, within
from fivetribes.data.baskets import Baskets
from fivetribes.data.challenge import Challenge
from fivetribes.data.facts import MARKS, MOST_ARGUMENTS, Facts, row_keys
from fivetribes.data.network import Network
from fivetribes.data.table import Column, Table
from fivetribes.running.posing import recalled
from fivetribes.running.tasks import Source
from fivetribes.storage.packing import fields_of
from fivetribes.storage.unpacking import Stored
from fivetribes.translation import tr

_FURTHEST_DAY = 1e12  # from 1970; its seconds still fit a whole number


class StoredChallenge(Stored):
    kind: Literal["problem", "environment"]
    id: str
    title: str
    parameters: dict[str, Any]


class StoredSource(Stored):
    table: Table | None = None
    baskets: Baskets | None = None
    facts: Facts | None = None
    network: Network | None = None
    challenge: StoredChallenge | None = None


def stored_source(source: Source) -> dict[str, Any]:
    """The manifest names the original file, since that alone changes when the project moves."""
    if isinstance(source, Challenge):
        return {"challenge": {name: getattr(source, name) for name in StoredChallenge.model_fields}}
    if isinstance(source, Table):  # one that was built in Python may hold other types
        columns = (replace(each, values=np.asarray(each.values, _type_of(each))) for each in source.columns)
        source = replace(source, columns=tuple(columns))
    return {source.kind: fields_of(_from_file(source, ""))}


def _from_file(source: Table | Baskets | Facts | Network, path: str) -> Source:
    return source if source.origin is None else replace(source, origin=replace(source.origin, path=path))


def restored_source(stored: Any, path: str, catalogue: Catalogue) -> Source:
    found = StoredSource.checked(stored)
    if found.challenge is not None:
        return recalled(**dict(found.challenge), catalogue=catalogue)
    if found.facts is not None:
        _verify_facts(found.facts)
        return _from_file(found.facts, path)
    if found.network is not None:
        found.network.verify()
        return _from_file(found.network, path)
    source = found.baskets if found.table is None else found.table
    if isinstance(source, Table):
        verify_table(source)
    else:
        require(source is not None, "its data is missing")
        assert source is not None
        _verify_baskets(source)
    return _from_file(source, path)


def verify_table(table: Table) -> None:
    require(table.columns and table.columns[0].values.ndim == 1 and len(table), "its table is empty")
    for column in table.columns:
        require(_is_sound(column, len(table)), tr("the column “{name}” is garbled", name=column.name[:40]))
    require(len({column.name for column in table.columns}) == len(table.columns), "two columns have one name")
    weights = table.weights
    require(
        is_array(weights, np.float64, len(table)) and within(weights, 0, np.inf),
        "the row weights are garbled",
    )


def _type_of(column: Column) -> type:
    return np.int32 if column.is_coded else np.float64


def _is_sound(column: Column, rows: int) -> bool:
    if not is_array(column.values, _type_of(column), rows):
        return False
    if column.is_coded:
        return within(column.values, -1, len(column.categories))
    end = _FURTHEST_DAY if column.kind == "date" else np.inf
    return not (np.abs(column.values) >= end).any()


def _verify_facts(facts: Facts) -> None:
    for relation in facts.relations:
        rows, marks = relation.rows, relation.marks
        shaped = rows.ndim == 2 and is_array(rows, np.int32, marks.size, relation.arity)
        sound = shaped and 0 < relation.arity <= MOST_ARGUMENTS and within(rows, 0, len(facts.constants))
        marked = is_array(marks, np.int8, marks.size) and within(marks, min(MARKS), max(MARKS) + 1)
        once = sound and np.diff(np.sort(row_keys(rows))).all()
        require(once and marked, tr("the relation “{name}” is garbled", name=relation.name[:40]))
    for names in ([relation.key for relation in facts.relations], facts.constants):
        require(len(set(names)) == len(names), "its facts have two things of one name")
    arities = [str(arity + 1) for arity in range(MOST_ARGUMENTS)]
    require(facts.target.rpartition("/")[2] in arities, "its target is garbled")


def _verify_baskets(baskets: Baskets) -> None:
    starts, items = baskets.starts, baskets.items
    shaped = is_array(starts, np.int64, starts.size) and is_array(items, np.int32, items.size) and len(starts)
    ordered = shaped and starts[0] == 0 and starts[-1] == len(items) and within(np.diff(starts), 0, np.inf)
    require(ordered and within(items, 0, len(baskets.names)), "its baskets are garbled")
    owners = np.repeat(np.arange(len(baskets)) * len(baskets.names), np.diff(starts))
    require(np.diff(np.sort(owners + items)).all(), "a basket holds an item twice")
