"""The words, or the inputs, that tell most about the class."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QModelIndex
from PySide6.QtGui import QColor

from fivetribes.algorithms.bayes.naive.model import NaiveBayesModel
from fivetribes.algorithms.bayes.naive.telling import telling_inputs, telling_words
from fivetribes.translation import tr, tr_in
from fivetribes.words import short_number
from fivetribes_desktop import theme
from fivetribes_desktop.views.bars import BarCells
from fivetribes_desktop.views.base import Frame, Selection
from fivetribes_desktop.views.table import ArrayTable, TableColumn, figures
from fivetribes_plugins.bayes.studied import Pick, StudiedView

_MOST_WORDS = 200
_BAR, _BAR_WIDTH = 2, 70


class Ranking(NamedTuple):
    columns: list[TableColumn]  # the name, the figure, and for words the class
    inputs: list[int]
    lengths: np.ndarray  # of the bars
    codes: list[int] | None = None


class RankingView(StudiedView):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.table = ArrayTable()
        self.table.setItemDelegateForColumn(_BAR, BarCells(self.table, lambda line: [self._bars[line]]))
        self.table.clicked.connect(self._pick_input)
        self.set_content(self.table)
        self._bars: list[tuple[float, QColor]] = []
        self._inputs: list[int] = []
        self._shown: tuple[NaiveBayesModel | None, Ranking | None] = (None, None)

    def study(self, frame: Frame, pick: Pick) -> Callable[[], tuple[NaiveBayesModel, Ranking] | str]:
        return partial(_ranking, frame.model)

    def present(self, found: tuple[NaiveBayesModel, Ranking]) -> None:
        if found[0] is self._shown[0]:  # only the choice changed, and the table should stay where it is
            return
        self._shown, (columns, self._inputs, lengths, codes) = found, found[1]
        colours = map(theme.class_colour, codes) if codes else [QColor(theme.current().accent)] * len(lengths)
        self._bars = list(zip(lengths / (lengths.max() or 1), colours, strict=True))
        shown = [*columns[:_BAR], TableColumn("", lambda line: ""), *columns[_BAR:]]
        self.table.show_records(shown, np.arange(len(lengths)), columns)
        self.table.setColumnWidth(_BAR, _BAR_WIDTH)

    def _pick_input(self, index: QModelIndex) -> None:
        self.choose(column=self._inputs[self.table.record_at(index.row())])


def _ranking(model: NaiveBayesModel) -> tuple[NaiveBayesModel, Ranking] | str:
    if words := telling_words(model, _MOST_WORDS):
        ratios, codes = np.array([word.ratio for word in words]), [word.code for word in words]
        columns = [
            TableColumn(tr("Word"), lambda line: words[line].name, stretch=True),
            figures(
                tr("Ratio"),
                ratios,
                partial(short_number, digits=2),
                tr("How much commoner than in other classes"),
            ),
            TableColumn(
                tr_in("class", "In"),
                lambda line: model.classes[codes[line]],
                lambda: np.array(codes),
                stretch=True,
            ),
        ]
        inputs = [int(word.bag.columns[word.number if word.bag.words is None else 0]) for word in words]
        return model, Ranking(columns, inputs, np.log(ratios), codes)
    order, bits = telling_inputs(model)
    if not len(order):
        return tr("No input tells the classes apart.")
    columns = [
        TableColumn(tr("Input"), lambda line: model.features[order[line]].name, stretch=True),
        figures(
            tr_in("information", "Bits"),
            bits,
            "{:.2f}".format,
            tr("Roughly how much it tells about the class by itself"),
        ),
    ]
    return model, Ranking(columns, order.tolist(), bits)
