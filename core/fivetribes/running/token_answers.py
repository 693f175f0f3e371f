"""A model of sequences applied to new rows: a tag for each, or the symbol that should follow it."""

from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from fivetribes.contract.algorithm import Steps
from fivetribes.contract.sequential import SequenceModel
from fivetribes.data.sequences import Sequences, positions_in
from fivetribes.data.table import Table
from fivetribes.data.tokens import Tokens, parts_like, sequences_like, tokens_like
from fivetribes.errors import InputError
from fivetribes.evaluation.cautions import overlap_cautions
from fivetribes.evaluation.predictions import Predictions
from fivetribes.evaluation.sequential import answering
from fivetribes.running.flags import Flag, Flags
from fivetribes.translation import tr
from fivetribes.words import counted, quoted

if TYPE_CHECKING:
    from fivetribes.running.run import Run


class TokenAnswers(NamedTuple):
    names: tuple[str, ...]
    answers: np.ndarray  # a position in `names` for each row of the table
    flags: Flags


def answering_rows(run: "Run", table: Table) -> Steps[TokenAnswers]:
    training, model = run.dataset, run.fitted.model
    assert isinstance(training, Tokens) and isinstance(run.source, Table)
    parts = parts_like(table, run.source, training)
    sequences, answers = sequences_like(table, parts), np.empty(len(table), np.int64)
    if training.forecast:  # a gap after each sequence asks what comes next
        said = yield from answering(model, training.sequences, longer := _extended(sequences), forecast=True)
        answers[sequences.rows] = np.delete(said, longer.starts[:-1])
    else:
        answers[sequences.rows] = yield from answering(model, training.sequences, sequences, forecast=False)
    assert isinstance(model, SequenceModel)
    flags = _flags(parts.symbol.name, sequences, training.sequences)
    return TokenAnswers(training.classes or model.answers, answers, flags)


def scored_rows(run: "Run", table: Table, notes: list[str]) -> Steps[tuple[Predictions | None, list[str]]]:
    """The predictions of the tokens whose answer is given, and a caution if they were learnt from."""
    training = run.dataset
    assert isinstance(training, Tokens) and isinstance(run.source, Table)
    if training.forecast:
        notes.append(tr("Each prediction is the symbol that the model expects after that row."))
    if training.tagged and parts_like(table, run.source, training).tag is None:
        return None, []
    try:
        tokens = tokens_like(table, run.source, training, notes)
    except InputError as error:
        notes.append(tr("There is no score. {error}", error=error))
        return None, []
    said = yield from run.fitted.predicting(tokens)
    return said, (yield from overlap_cautions(training, tokens, table.name))


def _extended(sequences: Sequences) -> Sequences:
    starts, symbols = sequences.starts, np.insert(sequences.symbols, sequences.starts[1:], -1)
    return replace(sequences, starts=starts + np.arange(len(starts)), symbols=symbols, rows=None)


def _flags(name: str, sequences: Sequences, taught: Sequences) -> Flags:
    unseen = positions_in(sequences.names, taught.names) < 0
    of_tokens = np.append(np.where(unseen, Flag.UNSEEN, 0), Flag.MISSING)[sequences.symbols]
    cells, notes = np.empty(len(of_tokens), np.int8), []
    cells[sequences.rows] = of_tokens
    if len(new := sequences.symbols[of_tokens == Flag.UNSEEN]):
        example = quoted(sequences.names[new[0]])
        notes.append(
            tr(
                "{name} has {values} not seen in training, such as {example}.",
                name=quoted(name),
                values=counted(len(new), "value"),
                example=example,
            )
        )
    return Flags({name: cells} if cells.any() else {}, cells > 0, tuple(notes))
