"""Baskets from rows of item names."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

import numpy as np

from fivetribes.contract.algorithm import Steps
from fivetribes.data.baskets import Baskets
from fivetribes.data.readers.cells import Coder, tidied
from fivetribes.data.readers.grid import Sheet
from fivetribes.data.readers.job import Job
from fivetribes.data.readers.layout import COMMENT_MARKS, BasketRows
from fivetribes.data.readers.spellings import named_once
from fivetribes.data.table_items import grouped
from fivetribes.errors import InputError
from fivetribes.translation import tr
from fivetribes.words import counted, quoted

_BATCH = 10_000  # baskets
_MISSING_ITEMS = ("?", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null")  # what programs pad rows with


def baskets_in_sheet(sheet: Sheet, layout: BasketRows, job: Job) -> Steps[Baskets]:
    job.settled |= {"layout": "baskets", "header_row": layout.first}
    if above := [cell for row in job.head[: layout.first] for cell in row if cell.strip()]:
        job.notes.append(tr("Set aside what is above the baskets, from {above}.", above=quoted(above[0])))
    if comments := [row[0] for row in job.head[layout.first :] if row and row[0].startswith(COMMENT_MARKS)]:
        job.notes.append(tr("Set aside comments such as {comments}.", comments=quoted(comments[0])))
    if layout.numbered:
        job.notes.append(tr("Set aside the first cell of each row, which numbers the basket."))

    def batches() -> Iterator[list[list[str]]]:
        skip = layout.first
        for cells, _ in sheet.batches():
            rows, skip = cells[skip:], max(0, skip - len(cells))
            rows = [row for row in rows if not (row and row[0].startswith(COMMENT_MARKS))]
            yield [row[1:] for row in rows] if layout.numbered else rows

    marks = _MISSING_ITEMS if job.options.missing is None else job.options.missing
    baskets = yield from _baskets(batches(), {"", *marks}, job)
    starts = np.unique(baskets.starts)
    if inner := int(np.searchsorted(baskets.starts, starts[-1])) - (len(starts) - 1):
        job.notes.append(tr("Set aside {rows}.", rows=counted(inner, "empty row")))
    if len(starts) == 1:
        raise InputError(tr("There are no items in {name}.", name=job.name))
    return Baskets(starts, baskets.items, baskets.names, job.name, tuple(job.notes))


def baskets_in_lists(lists: Sequence[Any], job: Job) -> Steps[Baskets]:
    """An empty list stays a basket, and names are kept as the program spelt them."""
    for kind in set(map(type, lists)):
        if issubclass(kind, str | bytes) or not hasattr(kind, "__len__"):
            position = next(at for at, basket in enumerate(lists) if type(basket) is kind)
            raise InputError(
                tr(
                    "Basket {position:,} should be a list of items, not {repr}.",
                    position=position + 1,
                    repr=quoted(repr(lists[position])),
                )
            )
    batches = (lists[first : first + _BATCH] for first in range(0, len(lists), _BATCH))
    try:
        return (yield from _baskets(batches, {"", *(job.options.missing or ())}, job, merge=False))
    except TypeError:
        raise InputError(tr("The items of a basket should be words or numbers, not lists.")) from None


def _baskets(
    batches: Iterable[Sequence[Any]], gaps: set[str], job: Job, merge: bool = True
) -> Steps[Baskets]:
    coder, parts = Coder(), []
    for rows in batches:
        sizes = np.fromiter(map(len, rows), np.int64, len(rows))
        parts.append((sizes, np.fromiter(coder.each(chain.from_iterable(rows)), np.int32, sizes.sum())))
        yield job.progress
    written: list[Any] = coder.texts
    counts = np.zeros(len(written))
    for _, codes in parts:
        np.add.at(counts, codes, 1.0)
    spelt = ["" if item is None or item != item else str(item) for item in written]
    texts, positions = yield from tidied(spelt, job, distinct=all(isinstance(item, str) for item in written))
    positions = np.arange(len(texts)) if positions is None else positions
    counts = np.bincount(positions, counts, len(texts)) * np.array([text not in gaps for text in texts])
    names, final = yield from named_once(texts, counts, tr("the items"), job, merge)
    lookup = final[positions]
    all_sizes, all_items = [np.zeros(1, np.int64)], [np.empty(0, np.int32)]
    for sizes, codes in parts:
        sizes, items = grouped(np.repeat(np.arange(len(sizes)), sizes), lookup[codes], len(sizes))
        all_sizes.append(sizes)
        all_items.append(items)
        yield job.progress
    return Baskets(np.cumsum(np.concatenate(all_sizes)), np.concatenate(all_items), names, job.name)
