"""The sequences behind the scores, with what the model said of each token."""

from dataclasses import replace
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from fivetribes.contract.algorithm import Steps
from fivetribes.contract.sequential import SequenceModel
from fivetribes.data.sequences import Sequences
from fivetribes.data.table import Table
from fivetribes.data.tokens import Tokens, parts_like
from fivetribes.evaluation.checking import Evaluation
from fivetribes.evaluation.sequential import answering
from fivetribes.running.run import Run
from fivetribes.translation import tr
from fivetribes.words import counted
from fivetribes_desktop.explore.tips import sentences
from fivetribes_desktop.views.base import Selection
from fivetribes_desktop.views.scores.base import ScoreView
from fivetribes_desktop.views.scores.rows import UNKNOWN
from fivetribes_desktop.views.tagged import MOST_TOKENS, TaggedText, Token

_MOST_PER_SEQUENCE = 300  # where there are others to show


class Shown(NamedTuple):
    sequences: list[tuple[str, list[Token]]]
    sentence: str


class SequencesView(ScoreView):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.text = TaggedText()
        self.set_content(self.text)

    @staticmethod
    def study(run: Run, evaluation: Evaluation, question: Any) -> Steps[Shown]:
        training, table, model = run.dataset, run.source if run.test is None else run.test, run.model
        tokens = training if run.test_rows is None else run.test_rows
        assert (
            isinstance(training, Tokens) and isinstance(tokens, Tokens) and isinstance(model, SequenceModel)
        )
        assert isinstance(table, Table) and isinstance(run.source, Table)
        scored, (said, known) = evaluation.predictions, np.full((2, len(table)), -1)
        said[scored.rows], known[scored.rows] = scored.predicted, scored.truth
        sequences = tokens.take(np.flatnonzero(said[tokens.rows] >= 0)).sequences
        shown = _opening(sequences)
        assert shown.rows is not None
        names, answers, truths = [*run.classes, UNKNOWN], said[shown.rows], known[shown.rows]
        if not run.classes:  # each fold numbers its states in its own way
            names = list(model.shown_answers)
            answers = truths = yield from answering(model, training.sequences, shown, forecast=False)
        found = [
            _token("–" if symbol < 0 else shown.names[symbol], names, answer, truth, training.forecast)
            for symbol, answer, truth in zip(
                shown.symbols.tolist(), answers.tolist(), truths.tolist(), strict=True
            )
        ]
        id, starts = parts_like(table, run.source, training).id, shown.starts.tolist()
        listed = [
            ("" if id is None else id.cell(shown.rows[start]), found[start:end])
            for start, end in pairwise(starts)
        ]
        return Shown(listed, _sentence(training, len(found), len(sequences.symbols)))

    def present(self, run: Run, found: Shown) -> None:
        self.text.show_sequences(found.sequences, coloured=not run.classes)
        self.remark(found.sentence)


def _opening(sequences: Sequences) -> Sequences:
    """As much of the first ones as can be laid out."""
    lengths = sequences.lengths.clip(max=max(_MOST_PER_SEQUENCE, MOST_TOKENS // len(sequences)))
    lengths = lengths[: np.searchsorted(lengths.cumsum(), MOST_TOKENS, side="right")]
    starts = np.append(0, lengths.cumsum())
    kept = np.arange(starts[-1]) + np.repeat(sequences.starts[: len(lengths)] - starts[:-1], lengths)
    assert sequences.rows is not None
    return replace(
        sequences, starts=starts, symbols=sequences.symbols[kept], tags=None, rows=sequences.rows[kept]
    )


def _token(symbol: str, names: list[str], answer: int, truth: int, forecast: bool) -> Token:
    if answer < 0:
        return Token(symbol, "", 0)
    return Token(symbol, names[answer], answer, "" if answer == truth else names[truth], forecast)


def _sentence(training: Tokens, shown: int, total: int) -> str:
    if not training.classes:
        below = tr("The final model's states are below.")
    else:
        below = tr(
            "Tags are below, mistakes in red." if training.tagged else "Forecasts are below, mistakes in red."
        )
    part = tr("{shown:,} of {tokens}.", shown=shown, tokens=counted(total, "token"))
    return sentences(below, part * (shown < total))
