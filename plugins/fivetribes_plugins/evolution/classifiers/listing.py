"""The rule population, with the highest bidders first."""

from functools import cache, partial

import numpy as np
from PySide6.QtGui import QColor

from fivetribes.algorithms.evolution.classifiers.model import RulePopulation
from fivetribes.algorithms.evolution.classifiers.wording import condition_text, message_text
from fivetribes.translation import tr, tr_in
from fivetribes.words import counted, percent, short_number
from fivetribes_desktop import theme
from fivetribes_desktop.views.bars import BarCells, Shares
from fivetribes_desktop.views.base import Frame, Selection, View
from fivetribes_desktop.views.key import Key
from fivetribes_desktop.views.parts import Caption, stacked
from fivetribes_desktop.views.table import TableColumn, figures
from fivetribes_desktop.views.wrapping import WrappingTable

_BARS_COLUMN, _BARS_WIDTH, _WIDEST_CLASS = 5, 100, 130


class PopulationView(View):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.table, self.key, self.caption = WrappingTable(), Key(), Caption()
        self.table.setItemDelegateForColumn(_BARS_COLUMN, BarCells(self.table, self._bar))
        self.set_content(stacked(self.key, self.table, self.caption))
        self._model: RulePopulation | None = None
        self._bars, self._posts, self._classes = np.empty(0), np.empty(0, int), 0

    def draw(self, frame: Frame) -> None:
        model: RulePopulation | None = frame.model
        if model is None or not len(model.posts):
            self.say(
                tr("Waiting for the first rules…")
                if frame.learning
                else tr("No rule was tested. Use more trials.")
            )
            return
        self.say("")
        if model is self._model:
            return
        bids, scrolled = model.strength * model.copies, self.table.verticalScrollBar().value()
        self._model, self._bars = model, bids / (bids.max() or 1)
        self._posts, self._classes = model.posts, len(model.classes)
        columns = _columns(model, bids)
        self.table.show_records(columns, np.arange(len(bids)), columns[:_BARS_COLUMN])
        self.table.setColumnWidth(_BARS_COLUMN, _BARS_WIDTH)
        self.table.setColumnWidth(1, min(self.table.columnWidth(1), _WIDEST_CLASS))
        self.table.verticalScrollBar().setValue(scrolled)
        entries = [(name, theme.class_colour(at)) for at, name in enumerate(model.classes)]
        if model.chain.paths.shape[1] > 1:
            entries.insert(0, (tr("earlier step"), QColor(theme.current().muted)))
        self.key.show_colours(entries)
        self.caption.write(
            tr(
                "{rules} after {trials}.",
                rules=counted(len(bids), "rule"),
                trials=counted(model.trials, "trial"),
            ),
            tr("All that match a row bid, and the highest total wins."),
        )

    def _bar(self, rule: int) -> Shares:
        posts = int(self._posts[rule])
        colour = theme.class_colour(posts) if posts < self._classes else QColor(theme.current().muted)
        return [(self._bars[rule], colour)]


def _columns(model: RulePopulation, bids: np.ndarray) -> list[TableColumn]:
    return [
        TableColumn(tr("If"), cache(partial(condition_text, model)), lambda: model.lengths, stretch=True),
        TableColumn(tr("Then"), lambda rule: message_text(model, model.posts[rule]), lambda: model.posts),
        figures(
            tr_in("share of bids", "Right"),
            model.accuracy,
            percent,
            tr("How often its bids have been right since it was made"),
        ),
        figures(
            tr("Copies"), model.copies, "{:,}".format, tr("Its numerosity: how many of the population it is")
        ),
        figures(
            tr("Strength"), model.strength, partial(short_number, digits=3), tr("What each copy has earned")
        ),
        TableColumn(
            tr("Bid"), lambda rule: "", lambda: -bids, help=tr("The strength of all its copies together")
        ),
    ]
