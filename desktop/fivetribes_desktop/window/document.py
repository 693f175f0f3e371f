"""The open data with the user's edits, and the history that lets them be undone. No Qt."""

from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from fivetribes.contract.algorithm import Steps
from fivetribes.data.filtering import Filter, Picked, filtered, rows_meeting
from fivetribes.data.readers import Pasted, ReadOptions, reading
from fivetribes.data.table import Kind, Role, Table
from fivetribes.data.table_items import holds_orders
from fivetribes.errors import InputError
from fivetribes.running.tasks import Source
from fivetribes.words import counted

Origin = str | Pasted

_ORDERS_HINT = "These rows look like the items of orders. To see what goes together, look for itemsets."
_MOST_UNDO_STEPS = 100
_MOST_UNDO_BYTES = 1 << 30


@dataclass(frozen=True, eq=False)
class Document:
    origin: Origin
    options: ReadOptions
    stamp: tuple[int, int] | None  # of the file when it was read
    whole: Source  # every row
    source: Source  # what the filters leave: the data that runs use
    filters: tuple[Filter, ...] = ()
    edit: str = "open"  # what made it, for the Undo menu

    def with_role(self, names: list[str], role: Role) -> "Document":
        def edited(table: Source) -> Table:
            assert isinstance(table, Table)
            if role == "target":
                return table.with_roles(target=names[0])
            return table.with_roles(
                None, *(names if role == each else () for each in ("ignored", "input", "label"))
            )

        whole = edited(self.whole)
        return replace(
            self, whole=whole, source=edited(self.source) if self.filters else whole, edit="change role"
        )

    def with_filters(self, filters: tuple[Filter, ...]) -> "Document":
        assert isinstance(self.whole, Table)
        source = filtered(self.whole, filters)
        _count_gaps(source)
        return replace(self, source=source, filters=filters, edit="filter")

    def with_picked(self, rows: np.ndarray, keep: bool) -> "Document":
        """Keep or remove these rows of `source`."""
        assert isinstance(self.whole, Table)
        picked = np.zeros(len(self.whole), dtype=bool)
        picked[rows_meeting(self.whole, self.filters)[rows]] = True
        description = f"{'only' if keep else 'without'} {counted(len(rows), 'selected row')}"
        return self.with_filters((*self.filters, Picked(picked == keep, description)))

    def options_for_kind(self, names: list[str], kind: Kind) -> ReadOptions:
        return self.options.changed(kinds={**(self.options.kinds or {}), **dict.fromkeys(names, kind)})

    def with_columns_reread(self, names: list[str], options: ReadOptions | None) -> Steps["Document"]:
        """Read these columns again from their original text, and keep every other edit."""
        assert isinstance(self.whole, Table) and options is not None
        if _stamp(self.origin) != self.stamp:
            raise InputError(
                f"{self.whole.name} has changed or moved since it was opened. Open it again first."
            )
        fresh = yield from reading(self.origin, options.changed(layout="table"))
        assert isinstance(fresh, Table)
        if len(fresh) != len(self.whole) or any(fresh.find(name) is None for name in names):
            return Document(
                self.origin, options, self.stamp, fresh, fresh, edit="change kind"
            )  # other rows: start anew
        columns = []
        for column in self.whole.columns:
            if column.name in names:
                # Whoever makes a label a number, a category or a date means to learn from it.
                role = (
                    "input" if column.role == "label" and fresh[column.name].kind != "text" else column.role
                )
                column = replace(fresh[column.name], role=role)
            columns.append(column)
        edited = replace(
            self, options=options, whole=replace(self.whole, columns=tuple(columns), notes=fresh.notes)
        )
        return replace(edited.with_filters(self.filters), edit="change kind")


def opening(origin: Origin, options: ReadOptions | None) -> Steps[Document]:
    options, stamp = options or ReadOptions(), _stamp(origin)
    source = yield from reading(origin, options)
    _count_gaps(source)
    if isinstance(source, Table) and holds_orders(source):
        source = replace(source, notes=(_ORDERS_HINT, *source.notes))
    return Document(origin, options, stamp, source, source)


def _count_gaps(source: Source) -> None:
    """Columns remember the count, so the GUI thread need not go through them."""
    for column in source.columns if isinstance(source, Table) else ():
        _ = column.missing


def _stamp(origin: Origin) -> tuple[int, int] | None:
    try:
        status = Path(origin).stat() if isinstance(origin, str) else None
    except OSError:  # the reader words the reason
        return None
    return status and (status.st_size, status.st_mtime_ns)


@dataclass
class History:
    past: list[Document] = field(default_factory=list)  # ends with the current one
    future: list[Document] = field(default_factory=list)

    @property
    def current(self) -> Document:
        return self.past[-1]

    def add(self, document: Document) -> None:
        self.past.append(document)
        self.future.clear()
        while len(self.past) > 2 and (len(self.past) > _MOST_UNDO_STEPS or self._bytes() > _MOST_UNDO_BYTES):
            del self.past[0]

    def undo(self) -> None:
        self.future.append(self.past.pop())

    def redo(self) -> None:
        self.past.append(self.future.pop())

    def _bytes(self) -> int:
        """Edits share most arrays, so each is counted once."""
        sources = {source for document in self.past for source in (document.whole, document.source)}
        arrays = [
            a for s in sources for a in ([c.values for c in s.columns] if isinstance(s, Table) else [s.items])
        ]
        return sum({id(array): array.nbytes for array in arrays}.values())
