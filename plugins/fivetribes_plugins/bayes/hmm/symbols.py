"""Each state's likeliest symbols."""

from collections.abc import Callable
from functools import partial

import numpy as np

from fivetribes.algorithms.bayes.hmm.model import HiddenMarkovModel
from fivetribes.algorithms.bayes.tokens import largest
from fivetribes.contract.pauses import Pauses
from fivetribes.translation import tr, tr_in
from fivetribes.words import percent
from fivetribes_desktop.text import shortened
from fivetribes_desktop.views.base import Frame, Selection
from fivetribes_desktop.views.table import ArrayTable, TableColumn, figures
from fivetribes_plugins.bayes.markov.states import ModelView

_LISTED, _WIDEST_NAME = 10, 110


class SymbolsView(ModelView):
    small = False

    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.table = ArrayTable()
        self.table.setAccessibleName(tr("Each state's likeliest symbols"))
        self.table.horizontalHeader().setVisible(not self.small)
        self.set_content(self.table)

    def job(self, frame: Frame) -> Callable[[], Pauses[tuple[list[TableColumn], np.ndarray]]]:
        return partial(_listing, frame.model)

    def present(self, found: tuple[list[TableColumn], np.ndarray]) -> str:
        columns, states = found
        self.table.show_records(columns[::2] if self.small else columns, states, columns)
        if self.small:
            self.table.setColumnWidth(0, min(self.table.columnWidth(0), _WIDEST_NAME))
        return ""


class SmallSymbolsView(SymbolsView):
    small = True


def _listing(model: HiddenMarkovModel) -> Pauses[tuple[list[TableColumn], np.ndarray]]:
    """Hidden states keep their order, since their sizes change as it learns."""
    states = np.arange(len(model.answers)) if model.hidden else largest(model.tokens, len(model.answers))
    texts = {}
    for state in states.tolist():
        words = model.named_words(state, _LISTED).items()
        texts[state] = "  ·  ".join(
            f"{shortened(word, 24)} {percent(round(chance, 6))}" for word, chance in words
        )
        yield
    return [
        TableColumn(tr("State"), model.shown_answers.__getitem__, lambda: np.array(model.answers)),
        figures(
            tr_in("share", "Tokens"),
            model.tokens / model.tokens.sum(),
            percent,
            tr("Its share of the training tokens."),
        ),
        TableColumn(tr("Likeliest symbols"), texts.__getitem__, stretch=True),
    ], states
