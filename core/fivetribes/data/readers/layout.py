"""Whether rows are a table or baskets. A value belongs to its column; an item turns up anywhere."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import pairwise

from fivetribes.data.readers.dates import is_value
from fivetribes.data.readers.grid import extent
from fivetribes.data.readers.job import Job
from fivetribes.data.readers.numbers import is_gap
from fivetribes.data.readers.options import TABLE_OR_BASKETS, Ambiguous
from fivetribes.translation import tr

COMMENT_MARKS = ("# ", "```", "sep=")
_SAMPLE_CELLS = 20_000
_ITEM_HEADING = re.compile(r"(items?|products?|articles?|商品|物品|项目)[ _]?(\d*|\(s\))", re.IGNORECASE)
_FRACTION = re.compile(r" *-?\d*[.,]\d*[1-9]\d*")
_BASKET_NUMBER = re.compile(r"[^\W\d]{0,12}[ _#-]?\d+:?")


@dataclass(frozen=True)
class BasketRows:
    first: int  # the first row of items, counting from 0
    numbered: bool  # each row begins with its basket's number, which is no item


def basket_rows(job: Job, suffix: str) -> BasketRows | None:
    """How the rows hold a basket each, or None if they are a table."""
    if job.options.layout != "baskets" and _are_measurements(job.head):
        return None
    rows, cells = {}, 0
    for position, row in enumerate(job.head):
        if (size := min(extent(row), _SAMPLE_CELLS // 10)) and not row[0].startswith(COMMENT_MARKS):
            rows[position] = [cell.strip().casefold() for cell in row[:size]]
            cells += size
        if cells > _SAMPLE_CELLS and len(rows) >= 10:
            break
    first = _first_basket(rows) if job.options.header_row is None else job.options.header_row
    baskets = [row for position, row in rows.items() if position >= first]
    found = BasketRows(first, _are_numbered(baskets))
    if job.options.layout == "baskets":
        return found
    baskets = [row[found.numbered :] for row in baskets]
    if max(map(len, baskets), default=0) <= 1:
        return None
    headed = any(_is_heading(row) for position, row in rows.items() if position < first)
    signs = _Signs.of(baskets)
    if all(cell.isdecimal() and len(cell) < 19 for row in baskets for cell in row):
        spaced = job.settled.get("separator") == " "
        verdict = _are_numbered_items(baskets, signs, suffix in (".dat", ".basket"), spaced)
    else:
        verdict = _are_named_items(signs, headed)
    if job.options.header_row and not headed and job.options.layout is None:
        return found if verdict and signs.ragged > 0.4 else None
    if verdict is None and job.options.layout is None:
        raise Ambiguous(
            tr("The rows of {name} could be a table or baskets of items.", name=job.name),
            "layout",
            TABLE_OR_BASKETS,
        )
    return found if verdict else None


def _are_measurements(head: list[list[str]]) -> bool:
    """Rows of one length with fractions in them, which most tables are and no baskets."""
    rows = [row for row in head[1:40] if row]
    return len(set(map(len, rows))) == 1 and 2 * sum(
        any(map(_FRACTION.fullmatch, row[:50])) for row in rows
    ) > len(rows)


def _is_heading(row: list[str]) -> bool:
    """Such as "order, item 1, item 2"."""
    return all(map(_ITEM_HEADING.fullmatch, row[1:] or row))


def _first_basket(rows: dict[int, list[str]]) -> int:
    """The row after any heading, or after titles that a blank row sets apart."""
    counts = Counter(cell for row in rows.values() for cell in row)
    has_words = 2 * sum(n for cell, n in counts.items() if not cell.isdecimal()) > counts.total()
    first = 0
    for position, row in list(rows.items())[:10]:
        counts_columns = has_words and len(row) > 1 and row == [str(n) for n in range(len(row))]
        if counts_columns or (_is_heading(row) and all(counts[cell] == 1 for cell in row)):
            return position + 1
        if len(row) > 2 or counts[row[0]] > 1 or row[0].isdecimal():
            break
        if position + 1 not in rows and position < max(rows) and len(rows) > position / 2 + 2:
            first = position + 1
    return first


def _are_numbered(rows: list[list[str]]) -> bool:
    firsts = [row[0] for row in rows]
    others = {cell for row in rows for cell in row[1:]}
    if len(rows) < 3 or not others or not all(map(_BASKET_NUMBER.fullmatch, firsts)):
        return False
    if all(map(str.isdecimal, firsts)):
        return not any(map(is_value, others))  # an order's number, or its count of items
    return len(set(firsts)) == len(firsts) and others.isdisjoint(firsts)


@dataclass(frozen=True)
class _Signs:
    """Each float is a share from 0 to 1."""

    ragged: float  # rows not of the usual length
    holes: float  # rows with a blank before their last cell
    repeats: float  # rows that hold something twice
    wandering: float  # cells whose text is in another column too
    values: float  # cells that are numbers or dates
    names_at: int | None  # an early row that is as wide as any and shares nothing with the rest

    @classmethod
    def of(cls, rows: list[list[str]]) -> "_Signs":
        sizes = Counter(map(len, rows))
        counts, places = Counter[str](), defaultdict(set)
        for row in rows:
            counts.update(row)
            for position, cell in enumerate(row):
                places[cell].add(position)
        body = [cell for row in rows[1:] or rows for cell in row if not is_gap(cell)] or [""]
        filled = [[cell for cell in row if not is_gap(cell)] for row in rows]
        widest = next((at for at, row in enumerate(rows[:10]) if len(row) == max(sizes)), None)
        own = Counter(filter(None, [] if widest is None else rows[widest]))
        return cls(
            ragged=1 - max(Counter(map(len, filled)).values()) / len(rows),
            holes=sum(any(map(is_gap, row[: len(cells)])) for row, cells in zip(rows, filled, strict=True))
            / len(rows),
            repeats=sum(len(set(row)) < len(row) for row in filled) / len(rows),
            wandering=sum(len(places[cell]) > 1 for cell in body) / len(body),
            values=sum(map(is_value, body[:300])) / len(body[:300]),
            names_at=widest if all(counts[cell] == n for cell, n in own.items()) else None,
        )


def _are_named_items(signs: _Signs, headed: bool) -> bool | None:
    """None where either is likely."""
    if signs.values > 0.2 or signs.repeats > 0.5:
        return False
    if headed:
        return signs.wandering > 0.2 and signs.holes < 0.1
    mingled = signs.wandering > 0.5 and signs.repeats < 0.15
    if signs.names_at is not None:
        return None if signs.ragged > 0.4 and signs.holes < 0.1 and (mingled or signs.names_at > 0) else False
    if signs.ragged < 0.2 or signs.holes > 0.1:
        return None if mingled else False
    return True if signs.wandering >= 0.2 or signs.ragged > 0.5 else None


def _are_numbered_items(rows: list[list[str]], signs: _Signs, named: bool, spaced: bool) -> bool | None:
    """Whole numbers with no header. FIMI files list each basket's items once, mostly in rising order."""
    if signs.ragged >= 0.2 and len(rows) > 2:
        return True if signs.repeats < 0.3 and (spaced or signs.wandering >= 0.2) else None
    if signs.repeats:
        return False
    rising = all(int(a) < int(b) for row in rows for a, b in pairwise(row))
    if rising and named:
        return True
    return None if spaced and (named or (rising and len(rows[0]) > 2)) else False
