"""The open data with the user's edits. No Qt."""

from dataclasses import dataclass, replace

import numpy as np

from fivetribes.contract.algorithm import Steps
from fivetribes.contract.challenge import KINDS, ChallengeSpec
from fivetribes.data.facts import Facts
from fivetribes.data.filtering import Filter, Picked, filtered, rows_meeting
from fivetribes.data.readers import Pasted, ReadOptions, reading
from fivetribes.data.table import Kind, Ordering, Role, Table
from fivetribes.data.table_items import holds_orders
from fivetribes.errors import InputError
from fivetribes.running.claiming import can_do_without, posed_on_table
from fivetribes.running.posing import posed
from fivetribes.running.tasks import Source
from fivetribes.translation import marked, tr, tr_in
from fivetribes.words import counted

Origin = str | Pasted

_ORDERS_HINT = tr(
    "These rows look like the items of orders. An algorithm under “Frequent itemsets” finds what is bought "
    "together."
)


@dataclass(frozen=True, eq=False)
class Document:
    whole: Source  # every row
    source: Source  # what the filters leave: the data that runs use
    filters: tuple[Filter, ...] = ()
    edit: str = marked("open")  # what made it, for the Undo menu

    @property
    def origin(self) -> Origin | None:
        """None for a problem or an environment, and for data that a script saved from a DataFrame."""
        origin = self.whole.origin
        return None if origin is None else origin.path or Pasted("".join(origin.pasted), self.whole.name)

    @property
    def is_fresh(self) -> bool:
        """Whether choosing the same file, problem or environment again would bring it back."""
        return self.edit == "open" and (isinstance(self.origin, str) or self.whole.kind in KINDS)

    @property
    def options(self) -> ReadOptions:
        return ReadOptions.configured(self.whole.origin.options if self.whole.origin else {})

    def holds(self, table: Table) -> bool:
        """Whether it is a table with the same name and target, and with all of those columns."""
        if not isinstance(own := self.source, Table) or own.target is None or table.target is None:
            return False
        alike = (own.name, own.target.name) == (table.name, table.target.name)
        return alike and all(own.find(column.name) for column in table.columns)

    def with_role(self, names: list[str], role: Role) -> "Document":
        def edited(table: Source) -> Source:
            if role == "target" and isinstance(table, Table | Facts):
                return table.with_roles(target=names[0])
            assert isinstance(table, Table)
            return table.with_roles(
                None, *(names if role == each else () for each in ("ignored", "input", "label"))
            )

        whole = edited(self.whole)
        return replace(
            self,
            whole=whole,
            source=edited(self.source) if self.filters else whole,
            edit=marked("change role"),
        )

    def with_inputs_of(self, table: Table) -> "Document":
        """With the inputs that a search chose in `table`, a copy of this data."""
        ignored = [column.name for column in table.columns if column.role == "ignored"]
        edited = self.with_role(ignored, "ignored").with_role([c.name for c in table.inputs], "input")
        assert isinstance(edited.whole, Table) and isinstance(edited.source, Table)
        whole = replace(edited.whole, sifting=table.sifting)
        source = replace(edited.source, sifting=table.sifting) if self.filters else whole
        return replace(edited, whole=whole, source=source)

    def with_ordering(self, ordering: Ordering) -> "Document":
        assert isinstance(self.whole, Table) and isinstance(self.source, Table)
        whole = replace(self.whole, ordering=ordering)
        source = replace(self.source, ordering=ordering) if self.filters else whole
        return replace(self, whole=whole, source=source, edit=tr("change sequences"))

    def with_filters(self, filters: tuple[Filter, ...]) -> "Document":
        assert isinstance(self.whole, Table)
        source = filtered(self.whole, filters)
        count_gaps(source)
        return replace(self, source=source, filters=filters, edit=tr_in("edit", "filter"))

    def with_picked(self, rows: np.ndarray, keep: bool) -> "Document":
        """Keep or remove these rows of `source`."""
        assert isinstance(self.whole, Table)
        picked = np.zeros(len(self.whole), dtype=bool)
        picked[rows_meeting(self.whole, self.filters)[rows]] = True
        count = counted(len(rows), "selected row")
        description = tr("only {rows}", rows=count) if keep else tr("without {rows}", rows=count)
        return self.with_filters((*self.filters, Picked(picked == keep, description)))

    def options_for_kind(self, names: list[str], kind: Kind) -> ReadOptions:
        return self.options.changed(kinds={**(self.options.kinds or {}), **dict.fromkeys(names, kind)})

    def with_columns_reread(self, names: list[str], options: ReadOptions | None) -> Steps["Document"]:
        """Read these columns again from their original text, and keep every other edit."""
        assert isinstance(self.whole, Table) and options is not None
        origin = self.whole.origin
        if origin is None or origin.where or origin.picked or self.whole.weights is not None:
            raise InputError(
                tr("A script made, filtered or weighed this data, so kinds must be set in that script.")
            )
        if not origin.unchanged:
            raise InputError(
                tr(
                    "A kind is changed by reading {name} again, but it has changed or moved since it was "
                    "opened. Open it again first.",
                    name=self.whole.name,
                )
            )
        fresh = yield from reading(self.origin, options.changed(layout="table"))
        assert isinstance(fresh, Table)
        if len(fresh) != len(self.whole) or any(fresh.find(name) is None for name in names):
            return Document(fresh, fresh, edit=marked("change kind"))  # other rows: start anew
        columns = []
        for column in self.whole.columns:
            if column.name in names:
                # Whoever makes a label a number, a category or a date means to learn from it.
                role = (
                    "input" if column.role == "label" and fresh[column.name].kind != "text" else column.role
                )
                column = replace(fresh[column.name], role=role)
            columns.append(column)
        edited = replace(self, whole=replace(fresh, columns=tuple(columns), ordering=self.whole.ordering))
        return replace(edited.with_filters(self.filters), edit=marked("change kind"))


def opening(origin: Origin, options: ReadOptions | None) -> Steps[Document]:
    source = yield from reading(origin, options)
    count_gaps(source)
    if isinstance(source, Table) and holds_orders(source):
        source = replace(source, notes=(_ORDERS_HINT, *source.notes))
    return Document(source, source)


def posing_on(spec: ChallengeSpec, table: Table) -> Document:
    source = posed_on_table(table, {spec.kind: spec.id})
    return Document(source, source, edit=tr("pose {title}", title=spec.title))


def posing(spec: ChallengeSpec, current: Source | None) -> Document:
    """On the open table, if it takes one."""
    if spec.table and isinstance(current, Table):
        try:
            return posing_on(spec, current)
        except InputError:
            if not can_do_without(spec, current):
                raise
    source = posed(spec, {})
    return Document(source, source)


def count_gaps(source: Source) -> None:
    """Columns remember the count, so the GUI thread need not go through them."""
    for column in source.columns if isinstance(source, Table) else ():
        _ = column.missing
