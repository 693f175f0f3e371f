"""Sequences in a run: naming their columns, and keeping them whole in folds."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

import numpy as np

from fivetribes.contract.plugin import Plugin
from fivetribes.data.ordering import holds_sequences, parts_of
from fivetribes.data.readers import Ambiguous
from fivetribes.data.table import ROW_ORDER, Table
from fivetribes.data.tokens import Tokens
from fivetribes.errors import InputError
from fivetribes.evaluation.check import Check, Dealer
from fivetribes.translation import tr
from fivetribes.words import listed


def misfit(tagged: bool, plugin: Plugin, table: Table) -> str:
    try:
        parts = parts_of(table, tagged)
    except InputError as error:
        return str(error)
    # Its `fit` could not tell finding hidden states from forecasting, since neither is given tags.
    if tagged and parts.tag is None and "forecasting" in plugin.tasks and "symbols" in plugin.suits:
        return tr("needs a column of tags for labelling. Without one it forecasts the next symbol")
    return ""


def lacks_tags(table: Table) -> bool:
    try:
        return parts_of(table, tagged=True).tag is None
    except InputError:
        return False


def likeliest_first(plugins: list[Plugin], source: object) -> list[Plugin]:
    """For sequences, taggers lead where there are tags, and otherwise forecasters; specialists first."""
    if not (isinstance(source, Table) and holds_sequences(source)):
        return plugins
    task = "forecasting" if lacks_tags(source) else "labelling"
    return sorted(plugins, key=lambda plugin: len(plugin.tasks) if task in plugin.tasks else np.inf)


def target_of(tagged: bool, table: Table) -> str:
    parts = parts_of(table, tagged)
    return (parts.tag or parts.symbol).name


@contextmanager
def suggesting_lines(wanted: bool = True) -> Iterator[None]:
    """Rows of several lengths, given to an algorithm for sequences, are most likely a sequence each."""
    try:
        yield
    except Ambiguous as error:
        if not wanted or error.option not in ("uneven_rows", "layout"):
            raise
        question = tr(
            "{question} If each line is a sequence, use --sequences lines. Or is it a table?",
            question=error.question,
        )
        raise Ambiguous(question, error.option, error.choices) from None


def with_ordering(table: Table, group: str | None, time: str | None, use: Sequence[str]) -> Table:
    """The table with the columns that were named as its sequences' id, order and symbol."""
    if len(use) > 1:
        raise InputError(tr("Sequences have one column of symbols. Use one of {use}.", use=listed(use)))
    named = {"id": group, "order": time, "symbol": next(iter(use), None)}
    chosen = {
        part: name if name in ("", ROW_ORDER) else table[str(name)].name
        for part, name in named.items()
        if name is not None
    }
    ordering = replace(table.ordering, **chosen)
    columns = [name for name in (ordering.id, ordering.order, ordering.symbol) if name and name != ROW_ORDER]
    if len(set(columns)) < len(columns):
        raise InputError(
            tr("The id, the order and the symbols of sequences must be three different columns.")
        )
    return replace(table, ordering=ordering) if chosen else table


def sequence_dealer(check: Check, tokens: Tokens, table: Table) -> Dealer:
    """Deals whole sequences. One long sequence is checked by its later stretches."""
    if check.group is not None or check.time is not None:
        raise InputError(
            tr("Folds keep each sequence whole and in order already. Choose plain folds or a hold-out.")
        )
    whole, keys = tokens.with_unlabelled(), np.empty(len(table))
    alone = tokens.is_one_sequence
    keys[whole.rows] = whole.X[:, int(alone)]
    if not alone:
        return Dealer(check, keys, "sequence")
    if check.method == "leave-one-out" or check.repeats > 1:
        raise InputError(
            tr(
                "There is only one sequence, which is checked by predicting its later stretches from "
                "earlier ones. Choose folds or a hold-out, with no repeats."
            )
        )
    return Dealer(check.model_copy(update={"time": ROW_ORDER}), keys)
