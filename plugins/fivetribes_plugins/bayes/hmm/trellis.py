"""Viterbi's trellis for a training sequence or a typed one."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QLineEdit

from fivetribes.algorithms.bayes.hmm.model import HiddenMarkovModel
from fivetribes.contract.pauses import Pauses
from fivetribes.data.sequences import Sequences, positions_in
from fivetribes.data.typed import split_symbols
from fivetribes.translation import tr
from fivetribes.words import counted
from fivetribes_desktop import theme
from fivetribes_desktop.views.base import Frame, Selection
from fivetribes_desktop.views.controls import in_a_row, number_box
from fivetribes_desktop.views.key import Key
from fivetribes_desktop.views.parts import stacked
from fivetribes_plugins.bayes.hmm.lattice import Lattice, Trellis
from fivetribes_plugins.bayes.markov.states import ModelView

_MOST_TOKENS = 300


class TrellisView(ModelView):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.number, self.typed = number_box(tr("Sequence"), 1, 1, 1, self._turn), QLineEdit()
        self.typed.setPlaceholderText(tr("Or type a sequence, with spaces between its symbols"))
        self.typed.setAccessibleName(tr("A sequence to tag"))
        self.typed.setClearButtonEnabled(True)
        self.typed.textChanged.connect(self.redraw)
        self.lattice, self.key = Lattice(), Key()
        self.set_content(stacked(in_a_row(tr("Sequence"), self.number, self.typed), self.lattice, self.key))

    def choices(self) -> Any:
        return self.number.value(), self.typed.text().split(), self.frame.run.prepared is None

    def job(self, frame: Frame) -> Callable[[], Pauses[Trellis | None]]:
        data = frame.run.prepared
        self.number.setMaximum(1 if data is None else len(data))
        return partial(_decoding, frame.model, data, self.number.value() - 1, self.typed.text())

    def present(self, trellis: Trellis | None) -> str:
        self.lattice.show_trellis(trellis)
        if trellis is not None:
            colours, judged = theme.current(), trellis.truth >= 0
            entries = [("thick line", QColor(colours.accent), tr("best path"))]
            entries.append(("dot", QColor(colours.muted), tr("larger is likelier so far")))
            if judged.any():
                right = np.count_nonzero(trellis.truth == trellis.paths.states)
                entries.append(
                    (
                        "ring",
                        QColor(colours.text),
                        tr("true tag: {right} of {judged} right", right=right, judged=judged.sum()),
                    )
                )
            if trellis.unseen.any():
                entries.append(("dot", QColor(colours.warning), tr("unseen word")))
            if len(trellis.words) == _MOST_TOKENS:
                entries.append(("", QColor(), tr("first {tokens}", tokens=counted(_MOST_TOKENS, "token"))))
            self.key.show_entries(entries)
        return ""

    def _turn(self) -> None:
        self.typed.clear()
        self.redraw()


def _decoding(
    model: HiddenMarkovModel, data: Sequences | None, number: int, typed: str
) -> Pauses[Trellis | None]:
    if words := split_symbols(typed, model.positions)[:_MOST_TOKENS]:
        symbols, truth = np.arange(len(words), dtype=np.int32), np.full(len(words), -1)
    elif data is None:
        return None
    else:
        part = slice(data.starts[number], min(data.starts[number + 1], data.starts[number] + _MOST_TOKENS))
        own = data.symbols[part]
        words = [data.names[symbol] if symbol >= 0 else "" for symbol in own.tolist()]
        symbols, truth = np.where(own < 0, own, np.arange(len(own), dtype=np.int32)), np.full(len(own), -1)
        if data.tags is not None and not model.hidden:
            truth = np.append(positions_in(data.tag_names, model.answers), -1)[data.tags[part]]
    paths = yield from model.decoding(Sequences(np.array([0, len(words)]), symbols, tuple(words)), keep=True)
    unseen = np.array([word not in model.positions for word in words]) & (symbols >= 0)
    return Trellis(model.shown_answers, words, unseen, truth, paths)
