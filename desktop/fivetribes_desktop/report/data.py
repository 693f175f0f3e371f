"""The section on the data, and which runs had the same."""

from collections import Counter
from collections.abc import Iterable

import numpy as np

from fivetribes.contract.fields import spelt, title_of
from fivetribes.data.baskets import Baskets
from fivetribes.data.challenge import Challenge
from fivetribes.data.facts import Facts as Relations
from fivetribes.data.network import Network
from fivetribes.data.readers.options import DATE_ORDERS, DECIMALS, ENCODINGS, ReadOptions
from fivetribes.data.summary import describe, histogram, relation_rows
from fivetribes.data.table import Column, Table
from fivetribes.running.tasks import Source
from fivetribes.translation import tr, tr_in
from fivetribes.words import counted, joined, one_of, percent, short_number
from fivetribes_desktop.report.blocks import Block, Callout, Fact, Facts, Grid, Heading, clauses
from fivetribes_desktop.report.folders import Folders
from fivetribes_desktop.text import shortened
from fivetribes_desktop.views.source_table import NETWORK_TITLES

_MOST_COLUMNS = 60
_MOST_ITEMS = 15
_LONGEST_VALUES = 160
_KINDS = {  # of one column, and of several
    "number": (tr_in("column", "number"), tr_in("column", "numbers")),
    "category": (tr_in("column", "category"), tr_in("column", "categories")),
    "date": (tr_in("column", "date"), tr_in("column", "dates")),
    "text": (tr_in("column", "text"), tr_in("column", "texts")),
}


class Shelf:
    """The different sets of data, by content. Tables that differ only in their columns' roles are one."""

    def __init__(self, used: Iterable[Source | None], otherwise: Source) -> None:
        self.alike: dict[Source, list[Source]] = {}
        self._firsts: dict[Source, Source] = {}
        for source in dict.fromkeys([each for each in used if each is not None] or [otherwise]):
            first = next((each for each in self.alike if _same(each, source)), source)
            self._firsts[source] = first
            self.alike.setdefault(first, []).append(source)
        self.sources = list(self.alike)

    def name_of(self, source: Source) -> str:
        """Different for each set, even where one file was filtered or edited."""
        first = self._firsts[source]
        namesakes = [each for each in self.sources if each.name == first.name]
        if len(namesakes) == 1:
            return first.name
        return tr(
            "{name} (set {number}, {size})",
            name=first.name,
            number=namesakes.index(first) + 1,
            size=size_of(first),
        )


def size_of(source: Source) -> str:
    if isinstance(source, Challenge):
        return tr(source.kind)
    if isinstance(source, Relations | Network):
        return (
            counted(len(source), "variable") if isinstance(source, Network) else counted(len(source), "fact")
        )
    return counted(len(source), "row") if isinstance(source, Table) else counted(len(source), "basket")


def _same(one: Source, other: Source) -> bool:
    (layout, arrays), (other_layout, other_arrays) = _content(one), _content(other)
    return layout == other_layout and all(
        a is b or np.array_equal(a, b, equal_nan=True) for a, b in zip(arrays, other_arrays, strict=True)
    )


def _content(source: Source) -> tuple[object, list[np.ndarray]]:
    if isinstance(source, Challenge):
        return (source.id, source.title, source.parameters), []
    if isinstance(source, Relations):
        return (source.constants, [each.key for each in source.relations]), source.arrays
    if isinstance(source, Network):
        return (source.names, source.states, source.parents), source.arrays
    if isinstance(source, Baskets):
        return source.names, [source.starts, source.items]
    weights = np.empty(0) if source.weights is None else source.weights
    layout = [(column.name, column.kind, column.categories) for column in source.columns]
    return layout, [weights, *(column.values for column in source.columns)]


def section(shelf: Shelf, folders: Folders) -> list[Block]:
    several = len(shelf.sources) > 1
    blocks: list[Block] = [Heading(tr("Data"), aside="" if several else shelf.sources[0].name)]
    for source, alike in shelf.alike.items():
        blocks += [Heading(shelf.name_of(source), 2)] * several
        if isinstance(source, Challenge):
            blocks += [
                Facts([Fact(*fact) for fact in source.facts]),
                Callout(tr("Notes"), "", [*source.notes], "warning"),
            ]
            continue
        if isinstance(source, Table):
            facts, grid = _table_facts(source), _columns(source, [t for t in alike if isinstance(t, Table)])
        elif isinstance(source, Relations | Network):
            facts = [Fact(tr("Size"), joined(source.sizes))]
            grid = _variables(source) if isinstance(source, Network) else _relations(source)
        else:
            facts, grid = _basket_facts(source), _items(source)
        notes = [folders.removed_from(note) for note in source.notes]
        blocks += [
            Facts(facts + _reading(source)),
            Callout(tr("How it was read"), "", notes, "warning"),
            grid,
        ]
    return blocks


def _table_facts(table: Table) -> list[Fact]:
    kinds = Counter(column.kind for column in table.columns)
    gaps = [column.missing for column in table.columns if column.missing]
    share = percent(sum(gaps) / (len(table) * len(table.columns)))
    where = tr(
        "{cells} ({share}), in {columns}",
        cells=counted(sum(gaps), "cell"),
        share=share,
        columns=counted(len(gaps), "column"),
    )
    return [
        Fact(
            tr("Rows"),
            f"{len(table):,}" if table.weights is None else tr("{rows:,}, with weights", rows=len(table)),
        ),
        Fact(tr_in("how many", "Columns"), f"{len(table.columns):,}"),
        Fact(tr("Kinds"), joined(_of_kind(kind, count) for kind, count in kinds.items())),
        Fact(tr("Gaps"), where if gaps else tr("None")),
    ]


def _of_kind(kind: str, count: int) -> str:
    return f"{count:,} {_KINDS[kind][count != 1]}"


def _basket_facts(baskets: Baskets) -> list[Fact]:
    sizes = np.diff(baskets.starts) if len(baskets) else np.zeros(1)
    return [
        Fact(tr("Baskets"), f"{len(baskets):,}"),
        Fact(tr("Different items"), f"{len(baskets.names):,}"),
        Fact(
            tr("Items in a basket"),
            tr(
                "{fewest:,} to {most:,}, mean {mean}",
                fewest=sizes.min(),
                most=sizes.max(),
                mean=short_number(sizes.mean(), 3),
            ),
        ),
    ]


def _reading(source: Source) -> list[Fact]:
    """What the reader decided, then what it was told."""
    found = {}
    if isinstance(source, Table):
        conventions = {column.convention for column in source.columns}
        found[tr("Encoding")] = ENCODINGS.get(source.encoding, source.encoding)
        for title, labels in ((tr("Decimal mark"), DECIMALS), (tr("Date order"), DATE_ORDERS)):
            found[title] = clauses(label for key, label in labels.items() if key in conventions)
    if (origin := source.origin) is not None:
        for name, field in ReadOptions.model_fields.items():
            if isinstance(value := origin.options.get(name), dict):
                value = [
                    tr("{column} as {kind}", column=column, kind=tr(kind)) for column, kind in value.items()
                ]
            if value is not None:
                found[title_of(name, field)] = spelt(field, value)
        found[tr_in("of rows", "Filters")] = clauses(
            [*origin.where, *[tr("rows picked by hand")] * origin.picked]
        )
    return [Fact(name, value) for name, value in found.items() if value]


def _columns(table: Table, alike: list[Table]) -> Grid:
    every = range(len(table.columns))
    roles = [dict.fromkeys(each.columns[at].role for each in alike) for at in every]
    shown = sorted(sorted(every, key=lambda at: "target" not in roles[at])[:_MOST_COLUMNS])
    rows, bars = [], []
    for at in shown:
        column, counts = table.columns[at], histogram(table.columns[at])
        rows.append(
            [
                column.name,
                tr(column.kind),
                one_of(map(tr, roles[at])),
                f"{column.missing:,}",
                _values(column),
                "",
            ]
        )
        bars.append((counts / (counts.max(initial=0) or 1)).tolist() if column.kind != "text" else [])
    cut = (
        tr("Only {shown} of the {total:,} are listed.", shown=len(shown), total=len(every))
        if len(shown) < len(every)
        else ""
    )
    head = [tr("Column"), tr("Kind"), tr("Role"), tr("Gaps"), tr("Values"), tr_in("of a histogram", "Shape")]
    return Grid(tr("Columns"), head, rows, ["left", "left", "left", "right", "left", "left"], cut, bars=bars)


def _values(column: Column) -> str:
    known = column.values[column.values >= 0][:1] if column.kind == "text" else ()
    values = describe(column)
    for code in known:
        values = tr("{values}, such as {example}", values=values, example=column.categories[code])
    return shortened(values, _LONGEST_VALUES)


def _relations(source: Relations) -> Grid:
    """Without their roles, which may differ from run to run."""
    rows = [
        [name, *(f"{n:,}" for n in (arity, *counts))] for name, arity, _, *counts in relation_rows(source)
    ]
    head = [tr("Name"), tr("Arity"), tr("Facts"), tr("Positives"), tr("Negatives")]
    cut = (
        tr("Only {shown} of the {total:,} are listed.", shown=_MOST_COLUMNS, total=len(rows))
        if len(rows) > _MOST_COLUMNS
        else ""
    )
    return Grid(
        tr("Relations"), head, rows[:_MOST_COLUMNS], ["left", "right", "right", "right", "right"], cut
    )


def _variables(network: Network) -> Grid:
    listed = map(network.listing, range(len(network))[:_MOST_COLUMNS])
    rows = [[shortened(cell, _LONGEST_VALUES) for cell in row] for row in listed]
    cut = (
        tr("Only {shown} of the {total:,} are listed.", shown=len(rows), total=len(network))
        if len(rows) < len(network)
        else ""
    )
    return Grid(tr("Variables"), NETWORK_TITLES, rows, ["left"] * len(NETWORK_TITLES), cut)


def _items(baskets: Baskets) -> Grid:
    counts = np.bincount(baskets.items, minlength=len(baskets.names))
    commonest = np.argsort(-counts, kind="stable")[:_MOST_ITEMS]
    rows = [[baskets.names[i], f"{counts[i]:,}", percent(counts[i] / len(baskets))] for i in commonest]
    cut = (
        tr("The {shown} commonest of {total:,}.", shown=len(rows), total=len(counts))
        if len(rows) < len(counts)
        else ""
    )
    return Grid(
        tr("Items"),
        [tr("Item"), tr("Baskets"), tr("Share of baskets")],
        rows,
        ["left", "right", "right"],
        cut,
    )
