"""What a source holds, for `inspect` and the window."""

from typing import Any

import numpy as np

from fivetribes.data.baskets import Baskets
from fivetribes.data.challenge import Challenge
from fivetribes.data.facts import Facts
from fivetribes.data.network import Network
from fivetribes.data.table import Column, Table
from fivetribes.translation import tr
from fivetribes.words import counted, joined, short_number

RELATION_KEYS = ("name", "arity", "role", "facts", "positives", "negatives")

_VALUES_DESCRIBED = 5
_BARS = 16


def summary_of(source: Table | Baskets | Facts | Network | Challenge) -> dict[str, Any]:
    if isinstance(source, Challenge):
        named = {source.kind: source.id, "parameters": source.parameters}
        return {"rows": 0, "notes": list(source.notes), "columns": [], **named}
    facts: dict[str, Any] = {"rows": len(source), "notes": list(source.notes)}
    if isinstance(source, Baskets):
        return facts | {"columns": [], "items": len(source.names)}
    if isinstance(source, Network):
        return facts | {"columns": []} | source.summary()
    if isinstance(source, Facts):
        relations = [dict(zip(RELATION_KEYS, row, strict=True)) for row in relation_rows(source)]
        return facts | {"columns": [], "constants": len(source.constants), "relations": relations}
    return facts | {"columns": [column_summary(column) for column in source.columns]}


def relation_rows(facts: Facts) -> list[tuple[Any, ...]]:
    """In the order of RELATION_KEYS."""
    return [(each.name, each.arity, facts.role_of(each), *each.counts) for each in facts.relations]


def column_summary(column: Column) -> dict[str, Any]:
    facts: dict[str, Any] = {
        "name": column.name,
        "kind": column.kind,
        "role": column.role,
        "missing": column.missing,
    }
    if column.kind == "category":
        return facts | {"values": list(column.categories)}
    if column.kind == "text":
        return facts
    if column.missing == len(column.values):
        return facts | dict.fromkeys(("min", "max") if column.kind == "date" else ("min", "max", "mean"))
    if column.kind == "date":
        first, last = int(np.nanargmin(column.values)), int(np.nanargmax(column.values))
        return facts | {"min": column.cell(first), "max": column.cell(last)}
    known = column.values[~column.gaps()] if column.missing else column.values
    return facts | {"min": float(known.min()), "max": float(known.max()), "mean": float(known.mean())}


def describe(column: Column) -> str:
    """A column's values in one short line."""
    if column.missing == len(column.values):
        return tr("no values")
    if column.kind == "text":
        return counted(len(column.categories), "different text")
    if column.kind == "category":
        more = len(column.categories) - _VALUES_DESCRIBED
        values = joined(column.categories[:_VALUES_DESCRIBED])
        return tr("{values} and {more:,} more", values=values, more=more) if more > 0 else values
    facts = column_summary(column)
    if column.kind == "date":
        return tr("{min} to {max}", min=facts["min"], max=facts["max"])
    return tr(
        "{min} to {max}, mean {mean}",
        min=short_number(facts["min"]),
        max=short_number(facts["max"]),
        mean=short_number(facts["mean"]),
    )


def histogram(column: Column) -> np.ndarray:
    """Row counts for a thumbnail: of equal ranges, or of each category, or of the commonest."""
    known = column.values[~column.gaps()] if column.missing else column.values
    if column.is_coded:
        counts = np.bincount(known, minlength=len(column.categories))
        return counts if len(counts) <= _BARS else -np.sort(-counts)[:_BARS]
    span = float(np.ptp(known)) if len(known) else 0.0
    if not 0 < span < np.inf:
        return np.array([len(known)])
    if span < _BARS and not (known % 1).any():
        return np.bincount((known - known.min()).astype(np.int64))
    return np.bincount(np.minimum((known - known.min()) / span * _BARS, _BARS - 1).astype(np.int64))
