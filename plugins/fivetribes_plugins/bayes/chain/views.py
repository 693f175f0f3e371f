"""A chain's diagram, its long run, and what it expects next. The selection is the history to go on from."""

from collections.abc import Callable
from typing import Any

import numpy as np

from fivetribes.algorithms.bayes.chain.model import Chain
from fivetribes.translation import tr
from fivetribes.words import joined, quoted
from fivetribes_desktop.views.base import Frame, Selection
from fivetribes_desktop.views.parts import Caption, stacked
from fivetribes_plugins.bayes.chain.chances import ChanceTable
from fivetribes_plugins.bayes.markov.diagram import DiagramView
from fivetribes_plugins.bayes.markov.states import ModelView


def history_of(selection: Selection, chain: Chain) -> tuple[str, ...]:
    return chain.after if selection.value is None else selection.value


class ChainDiagramView(DiagramView):
    hint = tr("Click a state for what follows.")

    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.diagram.clicked.connect(self._choose)

    def _choose(self, state: int) -> None:
        self.selection.set((self.frame.model.answers[state],))


class LongRunView(ModelView):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.table, self.caption = ChanceTable(tr("Share of the time")), Caption()
        self.set_content(stacked(self.table, self.caption))

    def job(self, frame: Frame) -> Callable[[], Chain]:
        return lambda: frame.model

    def present(self, chain: Chain) -> str:
        self.table.show_chances(chain.answers, chain.long_run.shares)
        unique = chain.long_run.closed == 1
        self.caption.write(
            tr("The stationary distribution.") if unique else tr("It depends on where the chain starts.")
        )
        return ""


class NextView(ModelView):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.table, self.caption = ChanceTable(tr("Probability")), Caption()
        self.table.clicked.connect(lambda index: self._go_on(self.table.record_at(index.row())))
        self.set_content(stacked(self.table, self.caption))

    def choices(self) -> Any:
        return self.selection.value

    def job(self, frame: Frame) -> Callable[[], np.ndarray]:
        chain, history = frame.model, history_of(self.selection, frame.model)
        return lambda: chain.distribution(chain.context_after(history))

    def present(self, chances: np.ndarray) -> str:
        chain = self.frame.model
        self.table.show_chances(chain.answers, chances)
        recent = history_of(self.selection, chain)[-chain.contexts.order :]
        names = (quoted(name) + tr(" (never seen)") * (name not in chain.positions) for name in recent)
        self.caption.write(
            tr("After {names}.", names=joined(names)) if recent else tr("At the start."),
            tr("Click one to go on."),
        )
        return ""

    def _go_on(self, state: int) -> None:
        chain = self.frame.model
        self.selection.set((*history_of(self.selection, chain), chain.answers[state]))
