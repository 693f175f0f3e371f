"""Sequences as rows, one for each token, so that they are dealt into folds and scored as any rows are."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from fivetribes.contract.model import Feature
from fivetribes.data.dataset import MOST_CLASSES, Dataset
from fivetribes.data.ordering import Parts, parts_of, threads_of
from fivetribes.data.sequences import Sequences, positions_in
from fivetribes.data.spelling import loosely
from fivetribes.data.table import Column, Table
from fivetribes.errors import InputError
from fivetribes.translation import tr
from fivetribes.words import counted, listed, quoted

_PIECE = 50  # tokens; a sample of one long sequence is made of such stretches


@dataclass(frozen=True, eq=False)
class Tokens(Dataset):
    """The columns of `X` are the sequence's number, the token's place among all tokens, and the symbol.

    `y` is the tag, or the symbol again where that is forecast, or 0 where there is nothing to predict. Tokens
    that lack it are `unlabelled`: they are read with their neighbours, and not scored.
    """

    tagged: bool = False

    @property
    def forecast(self) -> bool:
        return bool(self.classes) and not self.tagged

    @property
    def owners(self) -> np.ndarray:
        return self.X[:, 0]

    @property
    def places(self) -> np.ndarray:
        return self.X[:, 1]

    @property
    def is_one_sequence(self) -> bool:
        return bool(self.owners[0] == self.owners[-1])

    @property
    def sequences(self) -> Sequences:
        """What an algorithm is given. A sequence breaks wherever tokens were kept back."""
        return self.threaded[0]

    in_order = sequences

    @cached_property
    def threaded(self) -> tuple[Sequences, np.ndarray]:
        """The sequences, and which of their tokens are these rows."""
        whole = self.with_unlabelled()
        order = np.argsort(whole.X[:, 1], kind="stable")
        owners, places, symbols = (column[order] for column in whole.X.T)
        breaks = np.flatnonzero((np.diff(owners) != 0) | (np.diff(places) != 1)) + 1
        starts, own = np.concatenate([[0], breaks, [len(order)]]), order < len(self)
        found = Sequences(
            starts,
            symbols.astype(np.int32),
            self.features[2].categories or (),
            whole.y[order].astype(np.int32) if self.tagged else None,
            self.classes if self.tagged else (),
            None if whole.rows is None else whole.rows[order],
        )
        if (wanted := np.logical_or.reduceat(own, starts[:-1])).all():
            return found, own
        return found.take(np.flatnonzero(wanted)), own[np.repeat(wanted, found.lengths)]

    def sample(self, among: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
        """About `count` of these positions, in whole sequences or stretches."""
        keys = self.places[among] // _PIECE if self.is_one_sequence else self.owners[among]
        _, pieces, sizes = np.unique(keys, return_inverse=True, return_counts=True)
        drawn = rng.permutation(len(sizes))
        return among[np.isin(pieces, drawn[: np.searchsorted(sizes[drawn].cumsum(), count) + 1])]


def training_tokens(table: Table, tagged: bool, notes: list[str]) -> Tokens:
    """With `tagged` the target is each symbol's tag, if there is one. Otherwise it is the symbol."""
    parts = parts_of(table, tagged)
    if table.weights is not None:
        raise InputError(tr("Sequences cannot have row weights. Leave the weights out."))
    if table.ordering.id is None or table.ordering.order is None:
        notes.append(tr("Took {parts}.", parts=parts))
    target = parts.tag if tagged else parts.symbol
    classes = None if target is None else target.as_category().categories
    if parts.tag is not None and len(classes or ()) > MOST_CLASSES:
        raise InputError(
            tr(
                "{name} has {count:,} different values, and the limit is {most_classes:,} tags. "
                "Choose another column to predict.",
                name=quoted(parts.tag.name),
                count=len(classes or ()),
                most_classes=MOST_CLASSES,
            )
        )
    notes += _cautions(parts) if parts.tag else []
    feature = Feature(name=(target or parts.symbol).name, categories=classes)
    return _tokens(table, parts, feature, guessed=table.ordering.order is None)


def _cautions(parts: Parts) -> list[str]:
    assert parts.tag is not None
    tags, name = parts.tag.as_category().categories, quoted(parts.tag.name)
    if len(tags) > 3 * len(parts.symbol.as_category().categories) > 15:
        return [
            tr(
                "{name} has far more values than {symbol}. Are they the wrong way round?",
                name=name,
                symbol=quoted(parts.symbol.name),
            )
        ]
    spellings = Counter(map(loosely, tags))
    alike = [tag for tag in tags if tag[0].isalpha() and spellings[loosely(tag)] > 1]
    return (
        [tr("In {name}, {alike} look alike, and count as different tags.", name=name, alike=listed(alike))]
        if alike
        else []
    )


def parts_like(table: Table, source: Table, training: Tokens) -> Parts:
    """The columns of new rows that play the parts that the training table's did."""
    id, order = threads_of(source)
    name, whole = training.features[2].name, table.ordering.as_read
    if (symbol := table.find(name) or table.find("word" if whole else name)) is None:
        raise InputError(
            tr(
                "{table} has no column {column}, which the model needs.",
                table=table.name,
                column=quoted(name),
            )
        )
    own_id, own_order = (table.find(column.name) if column else None for column in (id, order))
    if whole or source.ordering.as_read:  # the two have no names in common
        own_id, own_order = threads_of(table)
    if id is not None and own_id is None:
        raise InputError(
            tr(
                "{table} has no column {id} to tell its sequences apart.",
                table=table.name,
                id=quoted(id.name),
            )
        )
    if own_order is not None and own_order.is_coded:
        raise InputError(
            tr(
                "In {table}, {own_order} should hold dates or numbers.",
                table=table.name,
                own_order=quoted(own_order.name),
            )
        )
    tag = table.find(training.target.name) or table.find("tag" if whole else training.target.name)
    return Parts(own_id, own_order, symbol, tag if training.tagged else None)


def sequences_like(table: Table, parts: Parts) -> Sequences:
    """All the new rows, without their tags."""
    (rows, owners), symbol = in_order(table, parts), parts.symbol.as_category()
    return Sequences(
        np.append(0, np.bincount(owners).cumsum()), symbol.values[rows], symbol.categories, rows=rows
    )


def tokens_like(table: Table, source: Table, training: Tokens, notes: list[str]) -> Tokens:
    """New rows to score, with their targets coded as in training."""
    parts, target = parts_like(table, source, training), training.target
    if training.tagged and parts.tag is None:
        raise InputError(
            tr(
                "{table} has no column {target} to score the tags against.",
                table=table.name,
                target=quoted(target.name),
            )
        )
    tokens = _tokens(table, parts, target)
    if training.tagged and (unknown := int(np.count_nonzero(tokens.y < 0))):
        if unknown == len(tokens):
            raise InputError(
                tr(
                    "{name} has none of the tags that were learnt: {classes}.",
                    name=table.name,
                    classes=listed(training.classes),
                )
            )
        notes.append(
            tr(
                "{name} has {tokens} with a new tag, which count as wrong.",
                name=table.name,
                tokens=counted(unknown, "token"),
            )
        )
    return tokens


def in_order(table: Table, parts: Parts, guessed: bool = False) -> tuple[np.ndarray, np.ndarray]:
    """The table's rows, sequence by sequence as they first come, and the number of each one's sequence."""
    if parts.id is not None and parts.id.missing:
        parts = replace(parts, id=_filled_down(parts.id))
    for column in filter(None, (parts.id, parts.order)):
        if column.missing:
            raise InputError(
                tr(
                    "{column} is empty in {rows} of {table}, from row {argmax:,}, so they have no place "
                    "in a sequence. Fill them in or filter them out.",
                    column=quoted(column.name),
                    rows=counted(column.missing, "row"),
                    table=table.name,
                    argmax=column.gaps().argmax() + 1,
                )
            )
    owners = np.zeros(len(table), np.int64)
    if parts.id is not None:
        _, firsts, owners = np.unique(parts.id.values, return_index=True, return_inverse=True)
        owners = firsts.argsort().argsort()[owners]
    rows = np.argsort(owners, kind="stable")
    if parts.order is not None:
        as_written, rows = rows, np.lexsort((parts.order.values, owners))
        if guessed:
            _require_clear_order(parts, rows, owners[rows], moved=not np.array_equal(rows, as_written))
    return rows, owners[rows]


def _filled_down(id: Column) -> Column:
    """An id that is written only on each sequence's first row holds until the next. Other gaps stay."""
    written = ~id.gaps()
    given = id.values[written]
    if not written[0] or len(np.unique(given)) < len(given):
        return id
    return replace(id, values=given[written.cumsum() - 1])


def _require_clear_order(parts: Parts, rows: np.ndarray, owners: np.ndarray, moved: bool) -> None:
    """A time that repeats may be a day of the month, or may hide several sequences."""
    assert parts.order is not None
    ties = np.count_nonzero((np.diff(parts.order.values[rows]) == 0) & (np.diff(owners) == 0))
    chance = parts.order.kind == "date" and ties < len(rows) / 3
    if ties and not chance and (moved or parts.id is None):
        raise InputError(
            tr(
                "{name} repeats within a sequence, so the order is unclear. Say what tells the sequences "
                "apart under “Sequences by” (--group), and what orders them under “In order of” "
                '(--time, where "#" is the order of the rows).',
                name=quoted(parts.order.name),
            )
        )


def _tokens(table: Table, parts: Parts, target: Feature, guessed: bool = False) -> Tokens:
    rows, owners = in_order(table, parts, guessed)
    symbol = parts.symbol.as_category()
    answer: Column = (parts.tag or symbol).as_category()
    y: np.ndarray = np.zeros(len(rows))
    if target.categories is not None:
        y = np.append(positions_in(answer.categories, target.categories), -1)[answer.values[rows]]
    features = (
        Feature(name="sequence"),
        Feature(name="place"),
        Feature(name=symbol.name, categories=symbol.categories),
    )
    X = np.array([owners, np.arange(len(rows)), symbol.values[rows]], np.float64).T
    tokens = Tokens(X, y, features, target, rows=rows, tagged=parts.tag is not None)
    if not (blank := answer.values[rows] < 0).any():
        return tokens
    if blank.all():
        raise InputError(
            tr(
                "No row of {table} has a value for {answer}.",
                table=table.name,
                answer=quoted(answer.name),
            )
        )
    return replace(tokens.take(np.flatnonzero(~blank)), unlabelled=tokens.take(np.flatnonzero(blank)))
