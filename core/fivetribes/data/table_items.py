"""A table's rows as baskets: from 0/1 columns, from order-item pairs, or as column=value items."""

import re
from dataclasses import replace
from itertools import pairwise

import numpy as np

from fivetribes.data.baskets import Baskets
from fivetribes.data.relevance import equal_count_cuts
from fivetribes.data.table import Column, Table
from fivetribes.errors import InputError
from fivetribes.translation import tr
from fivetribes.words import counted, listed

MOST_PLAIN_NUMBERS = 6  # a number column with more values than this is cut into ranges
RANGES = 3

_YES = {"1", "true", "t", "yes", "y", "x", "✓", "√", "是", "有"}
_NO = {"0", "false", "f", "no", "n", "否", "无", "無"}
_NUMBERED = r"[ _.-]?(id|no\.?|nr|num|number|code|#|号|號|编号|編號)?"
_ORDER = re.compile(
    rf"(order|transaction|trans|txn|basket|invoice|receipt|bill|cart|session|tid|订单|訂單|交易|小票){_NUMBERED}"
)
_BUYERS = "customer|member|user|client|顾客|客户|用户|会员"
_BUYER = re.compile(rf"({_BUYERS}|){_NUMBERED}")
_ITEM = re.compile(
    rf"((line ?)?items?|products?|article|sku|goods|stock|description|商品|产品|產品|物品)"
    rf"([ _.-]?(name|description|名称|名稱)|{_NUMBERED})"
)
_ITEM_LIST = re.compile(r"(item|product)s?$|^(basket|transaction)s?$|商品|物品")
_ORDER_NUMBER = re.compile(r"(#|[A-Za-z]{1,4}[#-]?)\d{3,}")
_BETWEEN = re.compile("[,;|，；、]")


def table_baskets(table: Table, notes: list[str], layout: str | None = None) -> Baskets:
    """The baskets that the table stands for. `layout` insists on "pairs" or "indicators"."""
    if layout != "indicators" and (pair := _order_and_item(table, insist=layout == "pairs")):
        return _from_pairs(table, *pair, notes)
    if (
        layout is None
        and len(table.columns) <= 3
        and (lists := next(filter(_lists_items, table.columns), None))
    ):
        return _from_lists(table, lists, notes)
    columns = [column for column in table.columns if column.role in ("input", "target")]
    if not columns:
        raise InputError(tr("{name} has no columns to make items from.", name=table.name))
    if layout == "indicators" or all(map(_is_indicator, columns)) or _are_quantities(table, columns):
        return _from_indicators(table, columns, notes)
    return _from_values(table, columns, notes)


def holds_orders(table: Table) -> bool:
    """Whether each row is one item of an order."""
    return _order_and_item(table, insist=False) is not None


def grouped(owners: np.ndarray, items: np.ndarray, baskets: int) -> tuple[np.ndarray, np.ndarray]:
    """Each basket's size, and the items basket by basket, without repeats or gaps (-1)."""
    keys = owners.astype(np.int64) << 32 | items  # a gap makes the key negative
    keys.sort()
    keys = keys[np.searchsorted(keys, 0) :]
    keys = keys[np.concatenate([np.ones(len(keys[:1]), bool), keys[1:] != keys[:-1]])]
    return np.bincount(keys >> 32, minlength=baskets), keys.astype(np.int32)


def _baskets(table: Table, sizes: np.ndarray, items: np.ndarray, names: tuple[str, ...]) -> Baskets:
    return Baskets(np.concatenate([[0], np.cumsum(sizes)]).astype(np.int64), items, names, table.name)


def _order_and_item(table: Table, insist: bool) -> tuple[Column, Column] | None:
    columns = [column for column in table.columns if column.role != "ignored"]

    def named(pattern: re.Pattern[str]) -> Column | None:
        found = [column for column in columns if pattern.fullmatch(column.name.casefold())]
        return max(found, key=lambda column: column.is_coded, default=None)

    order, item = named(_ORDER) or (named(_BUYER) if len(columns) <= 3 else None), named(_ITEM)
    if order is None and item is not None and _numbers_orders(columns[0]):
        order = columns[0]
    by_name = order is not None and item is not None
    if not by_name and not insist and len(columns) != 2:
        return None
    if len(columns) < 2:
        raise InputError(tr("{name} needs a column of orders and a column of items.", name=table.name))
    order = order or next(column for column in columns if column is not item)
    item = item or _likeliest_item(order, [column for column in columns if column is not order])
    return (order, item) if insist or _look_paired(_filled_down(order), item, by_name) else None


def _numbers_orders(column: Column) -> bool:
    """Such as #1001, which shops head with "Name"."""
    return bool(column.categories) and all(map(_ORDER_NUMBER.fullmatch, column.categories[:200]))


def _likeliest_item(order: Column, others: list[Column]) -> Column:
    """The words that vary most within an order. A buyer or a date is the same on all its lines."""
    orders = _filled_down(order).values[:50_000]

    def variety(column: Column) -> int:
        return len(np.unique((orders + 1j * column.values[:50_000])[~column.gaps()[:50_000]]))

    return max([column for column in others if column.is_coded] or others[:1], key=variety)


def _filled_down(order: Column) -> Column:
    """Where each order's number is written only once, the lines below it belong to it."""
    known = ~order.gaps()
    if not order.missing or not known[0] or len(np.unique(order.values[known])) < known.sum():
        return order
    return replace(order, values=order.values[known][np.cumsum(known) - 1])


def _look_paired(order: Column, item: Column, by_name: bool) -> bool:
    """Orders come up several times, and seldom twice with the same item."""
    orders, items = order.values[:50_000], item.values[:50_000]
    distinct = len(np.unique(orders))
    if by_name or distinct == len(orders):
        return distinct < len(orders)
    if (orders % 1 > 0).any() or (items % 1 > 0).any():
        return False
    named = _ORDER.fullmatch(order.name.casefold()) or _ITEM.fullmatch(item.name.casefold())
    in_runs = np.count_nonzero(orders[1:] != orders[:-1]) < distinct
    generated = order.name.startswith("column ")
    pairs = len(np.unique(orders + 1j * items))
    return (
        bool(named or (in_runs and (item.is_coded or generated)))
        and distinct > 2
        and pairs > 0.75 * len(orders)
    )


def _from_pairs(table: Table, order: Column, item: Column, notes: list[str]) -> Baskets:
    if (filled := _filled_down(order)) is not order:
        notes.append(
            tr(
                "Took {rows} with no “{name}” to belong to the one above.",
                rows=counted(order.missing, "row"),
                name=order.name,
            )
        )
        order = filled
    dates = [column for column in table.columns if column.kind == "date" and column not in (order, item)]
    keys = [order.name]
    if dates and re.match(_BUYERS, order.name.casefold()):
        visits = np.unique(order.values + 1j * np.nan_to_num(dates[0].values), return_inverse=True)[1]
        order = Column(order.name, "number", np.where(order.gaps(), np.nan, visits))
        keys.append(dates[0].name)
    known = ~order.gaps()
    orders, owners = np.unique(order.values[known], return_inverse=True)
    item = item.as_category()
    notes.append(
        tr("Made a basket for each {keys}, with the items in “{name}”.", keys=listed(keys), name=item.name)
    )
    if order.missing:
        notes.append(
            tr(
                "Left out {rows} with no value for “{name}”.",
                rows=counted(order.missing, "row"),
                name=order.name,
            )
        )
    return _baskets(table, *grouped(owners, item.values[known], len(orders)), item.categories)


def _lists_items(column: Column) -> bool:
    """Such as "items" with "milk, bread" in one cell."""
    texts = column.categories[:200]
    return bool(_ITEM_LIST.search(column.name.casefold())) and 3 * sum(
        map(bool, map(_BETWEEN.search, texts))
    ) > len(texts)


def _from_lists(table: Table, column: Column, notes: list[str]) -> Baskets:
    lists = [{item.strip(" '\"[]{}") for item in _BETWEEN.split(text)} - {""} for text in column.categories]
    notes.append(tr("Made a basket of the items that each row lists in “{name}”.", name=column.name))
    baskets = Baskets.from_lists(sorted(lists[code]) for code in column.values.tolist() if code >= 0)
    return replace(baskets, name=table.name)


def _is_indicator(column: Column) -> bool:
    if column.is_coded:
        return len(column.categories) <= 4 and all(
            text.casefold() in _YES | _NO for text in column.categories
        )
    return column.kind == "number" and bool(
        ((column.values == 0) | (column.values == 1) | column.gaps()).all()
    )


def _are_quantities(table: Table, columns: list[Column]) -> bool:
    """Counts of each item, mostly none. Beside order numbers, fewer need be none."""
    if len(columns) < 3 or any(column.kind != "number" for column in columns):
        return False
    counts = np.nan_to_num([column.values[:5000] for column in columns])
    if (counts < 0).any() or (counts % 1).any() or counts.all(axis=1).any():
        return False
    of_orders = any(_ORDER.fullmatch(column.name.casefold()) for column in table.columns)
    return bool(np.mean(counts == 0) > (0.2 if of_orders else 0.5))


def _from_indicators(table: Table, columns: list[Column], notes: list[str]) -> Baskets:
    present = np.empty((len(columns), len(table)), bool)
    for column, row in zip(columns, present, strict=True):
        if column.kind == "number":
            row[:] = column.values > 0
        elif _is_indicator(column):
            row[:] = np.array([*(text.casefold() in _YES for text in column.categories), False])[
                column.values
            ]
        else:
            raise InputError(
                tr("“{name}” should say whether an item is in each basket, as 1 or 0.", name=column.name)
            )
    notes.append(
        tr("Took each column as an item, which is in the baskets that have yes, or 1 or more, for it.")
    )
    items = np.nonzero(present.T)[1].astype(np.int32)
    return _baskets(table, present.sum(axis=0), items, tuple(column.name for column in columns))


def _from_values(table: Table, columns: list[Column], notes: list[str]) -> Baskets:
    names: list[str] = []
    items = np.empty((len(table), len(columns)), dtype=np.int32)
    cut = 0
    for position, column in enumerate(columns):
        if column.is_coded or len(np.unique(column.values[~column.gaps()])) <= MOST_PLAIN_NUMBERS:
            category = column.as_category()
            codes, values = category.values, category.categories
        else:
            codes, values = _ranges(column)
            cut += 1
        items[:, position] = np.where(column.gaps(), -1, codes + len(names))
        names += [f"{column.name}={value}" for value in values]
    if cut:
        notes.append(
            tr(
                "Cut {columns} into up to {ranges} ranges with similar row counts.",
                columns=counted(cut, "number column"),
                ranges=RANGES,
            )
        )
    present = items >= 0
    return _baskets(table, present.sum(axis=1), items[present], tuple(names))


def _ranges(column: Column) -> tuple[np.ndarray, tuple[str, ...]]:
    """Each row's range, and the ranges named by their lowest and highest values."""
    ordered = replace(column, values=np.sort(column.values[~column.gaps()]))
    cuts = equal_count_cuts(ordered.values, RANGES)
    bounds = [0, *np.searchsorted(ordered.values, cuts, side="right"), len(ordered.values)]
    ends = [(ordered.cell(first), ordered.cell(end - 1)) for first, end in pairwise(bounds)]
    names = tuple(low if low == high else f"{low} to {high}" for low, high in ends)
    return np.searchsorted(cuts, column.values), names
