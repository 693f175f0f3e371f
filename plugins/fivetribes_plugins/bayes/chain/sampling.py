"""Draws a sequence from the chain, going on from a history that can be typed."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtWidgets import QLineEdit, QPushButton

from fivetribes.algorithms.bayes.chain.model import Chain
from fivetribes.algorithms.bayes.tokens import positions_of
from fivetribes.contract.pauses import Pauses
from fivetribes.data.typed import as_typed, split_symbols
from fivetribes.translation import tr, tr_in
from fivetribes_desktop.views.base import Frame, Selection
from fivetribes_desktop.views.controls import in_a_row, number_box
from fivetribes_desktop.views.parts import Caption, stacked
from fivetribes_desktop.views.tagged import MOST_TOKENS, TaggedText, Token
from fivetribes_plugins.bayes.chain.views import history_of
from fivetribes_plugins.bayes.markov.states import ModelView, rounded

_USUAL_LENGTH = 40


class SampleView(ModelView):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.history, self.again = QLineEdit(), QPushButton(tr("Draw again"))
        self.history.setPlaceholderText(tr("States, with spaces or commas between"))
        self.history.setAccessibleName(tr("The states to go on from"))
        self.length = number_box(tr("Length"), 1, MOST_TOKENS, _USUAL_LENGTH, self.redraw)
        self.seed = number_box(tr("Seed"), 0, 999_999, 0, self.redraw)
        self.text, self.caption = TaggedText(), Caption()
        self.history.textEdited.connect(self._typed)
        self.again.clicked.connect(self.seed.stepUp)
        controls = in_a_row(
            tr_in("these states", "After"),
            self.history,
            tr("Length"),
            self.length,
            tr("Seed"),
            self.seed,
            self.again,
        )
        self.set_content(stacked(controls, self.text, self.caption))
        self.caption.write(tr("Drawn at random from the chain. Under each state is the chance that it had."))

    def choices(self) -> Any:
        return self.selection.value, self.length.value(), self.seed.value()

    def job(self, frame: Frame) -> Callable[[], Pauses[list[Token]]]:
        history = history_of(self.selection, frame.model)
        if self._split(self.history.text()) != history:
            self.history.setText(as_typed(history))
        return partial(_drawing, frame.model, history, self.length.value(), self.seed.value())

    def present(self, tokens: list[Token]) -> str:
        self.text.show_sequences([("", tokens)])
        return ""

    def _split(self, text: str) -> tuple[str, ...]:
        return tuple(split_symbols(text, self.frame.model.positions))

    def _typed(self, text: str) -> None:
        self.selection.set(self._split(text))
        self.redraw()


def _drawing(chain: Chain, history: tuple[str, ...], length: int, seed: int) -> Pauses[list[Token]]:
    drawn = yield from chain.sampling(length, np.random.default_rng(seed), history)
    states = positions_of([*history, *drawn], chain.positions, -1)[:-1]
    contexts = yield from chain.contexts.locating(states, np.array([0, len(states)]))
    states, chances = states[-length:], chain.chances(contexts[-length:], states[-length:])
    return list(map(Token, drawn, map(rounded, chances.tolist()), states.tolist()))
