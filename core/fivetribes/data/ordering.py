"""Which of a table's columns make it sequences: the id, the order, the symbol and the tag."""

import re
from dataclasses import dataclass
from itertools import product
from weakref import WeakKeyDictionary

import numpy as np

from fivetribes.data.readers.roles import is_id_name, words_of
from fivetribes.data.table import ROW_ORDER, Column, Table
from fivetribes.errors import InputError
from fivetribes.translation import tr
from fivetribes.words import listed, quoted

_ID_NAME = re.compile(
    r"^(sentence|sent|sequence|seq|series|session|visit|episode|trial|run|game|match|document|doc|user|"
    r"customer|patient|subject|station|city|site|machine|device)( (no|nr|num|number|idx|index))?$|"
    r"句|序列|会话|會話|用户|用戶|城市|站点"
)
_ORDER_NAME = re.compile(
    r"^(t|time ?(stamp|step)?|step|tick|turn|position|order|index|idx|period|day|week|month|year|hour|seq|"
    r"(token|word|step|event) (id|no|number|index))$|时间|時間|顺序|順序|位置|步|天|日期"
)
_OCCASION_NAME = re.compile(r"session|visit|episode|trial|run|game|match")  # a sequence, or a step in one
_SYMBOL_NAME = re.compile(
    r"^(word|token|form|symbol|char|character|obs|observation|observed|emission)s?$|[词詞字]|观测|觀測|符号"
)
_UNNAMED = (None, "", ROW_ORDER)
_FIRST_ROWS = 20_000  # the window asks as it paints, so guesses look no further
_MOST_COLUMNS_FOR_SHAPE = 4  # in a wider table, some column lies in blocks by chance
_MOST_COLUMNS_FOR_STEPS = 12
_MOST_NUMBERS = 100  # more whole numbers than this, seldom repeated, are amounts


@dataclass(frozen=True)
class Parts:
    """With no `id` the table is one long sequence, and with no `order` its rows are in order already."""

    id: Column | None
    order: Column | None
    symbol: Column
    tag: Column | None

    def __str__(self) -> str:
        symbols, each, order = (
            quoted(self.symbol.name),
            tr("one long sequence"),
            tr("in the order of the rows"),
        )
        if self.tag:
            symbols = tr("{symbols} tagged by {tags}", symbols=symbols, tags=quoted(self.tag.name))
        if self.id:
            each = tr("one sequence for each {name}", name=quoted(self.id.name))
        if self.order:
            order = tr("in order of {name}", name=quoted(self.order.name))
        return tr("{symbols} as {sequences}, {order}", symbols=symbols, sequences=each, order=order)


_threads: WeakKeyDictionary[Table, tuple[Column | None, Column | None]] = WeakKeyDictionary()


def threads_of(table: Table) -> tuple[Column | None, Column | None]:
    """The id and the order: those that were chosen, and otherwise a guess."""
    if table not in _threads:
        asked = table.ordering
        named = {name: table[name] for name in (asked.id, asked.order, asked.symbol) if name not in _UNNAMED}
        free = [column for column in table.columns if _is_free(column) and column not in named.values()]
        order = _guessed_order(free) if asked.order is None else named.get(asked.order)
        free = [column for column in free if column is not order]
        id = _guessed_id(table, free, order) if asked.id is None else named.get(asked.id)
        if asked.order is None and order is None:
            ids = _likeliest_ids(table, free, id) if asked.id is None else [id] if id else []
            pairs = (pair for pair in product(ids, free) if _counts_steps(table, *pair))
            id, order = next(pairs, (id, None))
        _threads[table] = id, order
    return _threads[table]


def _is_free(column: Column) -> bool:
    """A last column is guessed to be the target, even where it plainly numbers the rows."""
    if column.role != "target":
        return column.role != "ignored"
    return is_id_name(column.name) or (column.kind == "number" and _is_named(column, _ORDER_NAME))


def _is_named(column: Column, pattern: re.Pattern[str]) -> bool:
    return bool(pattern.search(words_of(column.name)))


def holds_sequences(table: Table) -> bool:
    """Whether that is plainly what it is for, so that the window starts on an algorithm for them."""
    if table.ordering.as_read:
        return True
    id, order = threads_of(table)
    others = [column for column in table.columns if column not in (id, order)]
    words = any(_is_named(column, _SYMBOL_NAME) for column in others)
    timed = order is not None and bool(table.ordering.order or _guessed_order([order]))
    return id is not None and len(others) <= 2 and (words or timed)


def parts_of(table: Table, tagged: bool) -> Parts:
    """Raises an InputError whose words follow an algorithm's title."""
    id, order = threads_of(table)
    used = [column for column in table.columns if column.role != "ignored"]
    if not (id or order or table.ordering.id is not None or table.ordering.order or len(used) <= 2):
        raise InputError(
            tr(
                "needs sequences, and no column of {name} names them or gives their order. "
                "Choose one under “Sequences by” (--group) or “In order of” (--time). "
                "If each line is a sequence, say so under “Read again…” (--sequences lines)",
                name=table.name,
            )
        )
    if order is not None and order.is_coded:
        raise InputError(
            tr("needs dates or numbers to put the rows in order, and {name} is text", name=quoted(order.name))
        )
    free = [column for column in used if column not in (id, order, table.target)]
    if (target := table.target) is not None and target in (id, order):
        target = free.pop() if free else None
    symbol = _symbol(table, free, target) if tagged or target is None else target
    tag = target if tagged and target is not symbol else None
    for column in filter(None, (symbol, tag)):
        _require_symbols(column)
    return Parts(id, order, symbol, tag)


def _symbol(table: Table, free: list[Column], target: Column | None) -> Column:
    if table.ordering.symbol and (chosen := table[table.ordering.symbol]).role != "ignored":
        return chosen
    named = [column for column in free if _is_named(column, _SYMBOL_NAME)]
    inputs = [column for column in free if column.role == "input"]
    texts = [column for column in free if column.kind == "text" and not is_id_name(column.name)]
    found = named or [column for column in inputs if not _is_measured(column)] or inputs or texts
    if len(found) > 1:
        raise InputError(
            tr(
                "reads one column of symbols, and that could be {found}. Choose one under “Symbols” (--use)",
                found=listed(column.name for column in found),
            )
        )
    if not (symbol := next(iter(found), target)):
        if empty := [column for column in table.columns if column.missing == len(table)]:
            raise InputError(
                tr("needs values to learn from, and {name} has none", name=quoted(empty[0].name))
            )
        raise InputError(tr("needs a column of symbols, besides those that name and order the sequences"))
    return symbol


def _require_symbols(column: Column) -> None:
    name = quoted(column.name)
    if column.missing == len(column.values):
        raise InputError(tr("needs symbols, and {name} has no values", name=name))
    if _is_measured(column):
        raise InputError(
            tr(
                "needs symbols such as words or states, and {name} holds measurements. "
                "Group them into a few named ranges first, or read the column as a category",
                name=name,
            )
        )
    texts = column.categories[:200]
    if 2 * sum(" " in text for text in texts) > len(texts) and 2 * len(column.categories) > len(
        column.values
    ):
        raise InputError(
            tr(
                "needs one symbol in each row, and {name} holds whole phrases. "
                "If each line is a sequence, say so under “Read again…” (--sequences lines)",
                name=name,
            )
        )


def _is_measured(column: Column) -> bool:
    if column.kind != "number":
        return column.kind == "date"
    head = _head(column)
    distinct = np.unique(head[~np.isnan(head)])
    return bool((distinct % 1).any()) or len(distinct) > max(_MOST_NUMBERS, len(head) / 10)


def _head(column: Column) -> np.ndarray:
    return column.values[:_FIRST_ROWS]


def _distinct(column: Column) -> int:
    return len(np.unique(_head(column)))


def _guessed_order(free: list[Column]) -> Column | None:
    dates = [column for column in free if column.kind == "date"]
    named = [c for c in free if c.kind == "number" and _is_named(c, _ORDER_NAME)]
    if len(named) > 1:  # beside "position", "seq" numbers the sequences
        named = [column for column in named if not _is_named(column, _ID_NAME)] or named
    return max(dates or named, key=_distinct, default=None)


def _guessed_id(table: Table, free: list[Column], order: Column | None) -> Column | None:
    named = [c for c in free if is_id_name(c.name) or _is_named(c, _ID_NAME)]
    if repeated := [column for column in named if _distinct(column) < len(_head(column))]:
        return max(repeated, key=_distinct)  # sessions lie within users, and sentences within documents
    if len(table.columns) > _MOST_COLUMNS_FOR_SHAPE or (order and _distinct(order) == len(_head(order))):
        return None
    others = (column for column in free if not _is_named(column, _SYMBOL_NAME))
    return next((column for column in others if _parts_the_rows(column, order)), None)


def _likeliest_ids(table: Table, free: list[Column], guess: Column | None) -> list[Column]:
    """Beside “patient”, “visit” is more likely to count the steps."""
    named = [c for c in free if c is guess or is_id_name(c.name) or _is_named(c, _ID_NAME)]
    ids = named or (free if len(table.columns) <= _MOST_COLUMNS_FOR_SHAPE else [])
    return sorted(ids, key=lambda column: _is_named(column, _OCCASION_NAME))


def _counts_steps(table: Table, id: Column, column: Column) -> bool:
    """Whether it goes up in equal whole steps within each sequence, whatever its name."""
    if column is id or column.kind != "number" or _is_named(column, _SYMBOL_NAME) or column.missing:
        return False
    if not 2 < len(table.columns) <= _MOST_COLUMNS_FOR_STEPS or (_head(column) % 1).any():
        return False
    rows = np.lexsort((_head(column), _head(id)))
    steps = np.diff(_head(column)[rows])[np.diff(_head(id)[rows]) == 0]
    if 2 * len(steps) < len(rows) or not steps.all() or _distinct(id) < 2:
        return False
    # The first rows of a shuffled table hold only some of each sequence's steps.
    return bool(np.mean(steps == steps.min()) >= 0.7 * len(rows) / len(table))


def _parts_the_rows(column: Column, order: Column | None) -> bool:
    """Whether no time comes twice with one of its values or, with no times, each value is one block."""
    values, distinct = _head(column), _distinct(column)
    if not 2 <= distinct <= len(values) / 2:
        return False
    if order is not None:
        return len(np.unique(values + 1j * _head(order))) == len(values)
    return bool(np.count_nonzero(values[1:] != values[:-1]) == distinct - 1)
