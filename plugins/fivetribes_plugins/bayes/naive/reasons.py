"""How each input, and each word, moved one row's prediction."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtGui import QColor, QResizeEvent

from fivetribes.algorithms.bayes.naive.evidence import Evidence, evidence_for
from fivetribes.algorithms.bayes.naive.model import NaiveBayesModel
from fivetribes.data.dataset import Dataset
from fivetribes.translation import tr
from fivetribes.words import quoted
from fivetribes_desktop import theme
from fivetribes_desktop.text import shortened
from fivetribes_desktop.views.base import Frame, Selection
from fivetribes_desktop.views.key import Key
from fivetribes_desktop.views.parts import Caption, stacked
from fivetribes_plugins.bayes.naive.waterfall import Waterfall, chance_text
from fivetribes_plugins.bayes.rows import RowChooser
from fivetribes_plugins.bayes.studied import Pick, StudiedView

_ROOM_FOR_THE_REST = 66  # pixels, for the chooser and the ticks
_LINE, _FEWEST_BARS = 1.1, 4  # a line is this many times the text's height
_FURTHEST = 1e6  # in log odds; an axis cannot reach to infinity
_LONGEST_TEXT = 400


class Case(NamedTuple):
    data: Dataset
    row: int
    evidence: Evidence


class ReasonsView(StudiedView):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.plot, self.key, self.chooser, self.words = Waterfall(), Key(), RowChooser(), Caption()
        self.chooser.picked.connect(lambda row: self.choose(row=row))
        self.plot.line_clicked.connect(self._pick_input)
        self.set_content(stacked(self.chooser, self.words, self.key.above(self.plot)))
        self._case: Case | None = None
        self._columns: list[int] = []  # of the bars between the first and the last

    def study(self, frame: Frame, pick: Pick) -> Callable[[], Case | str]:
        return partial(_case, frame.model, frame.run.prepared, pick.row)

    def present(self, case: Case) -> None:
        self._case, (data, row, evidence) = case, case
        texts = [each[int(code)] for at, each in data.texts.items() if not np.isnan(code := data.X[row, at])]
        self.words.write(shortened(" · ".join(texts), _LONGEST_TEXT))

        self.chooser.show_row(data, row, evidence.answer, chance_text(evidence.odds()[-1]))
        self._show_steps(data, evidence)

    def _show_steps(self, data: Dataset, evidence: Evidence) -> None:
        odds, name = evidence.odds().clip(-_FURTHEST, _FURTHEST), shortened(data.classes[evidence.answer], 30)
        room, count = self._make_room(bool(data.texts)) - 2, len(evidence.names)
        shown = count if count <= room else room - 1
        names = [*evidence.names[:shown], *[tr("{count:,} others", count=count - shown)] * (shown < count)]
        odds = np.append(odds[: shown + 1], [odds[-1]] * (1 + (shown < count)))
        own, rival = map(theme.class_colour, (evidence.answer, evidence.rival))
        moves = [own if move >= 0 else rival for move in np.diff(odds[:-1])]
        colours = [QColor(theme.current().line), *moves, QColor(theme.current().muted)]
        self.plot.show_steps(
            [tr("prior"), *names, tr("in all")], odds, colours, tr("odds of {name}", name=name)
        )
        self.plot.x_axis.showLabel(not self.key.isHidden())
        for_rival = tr("for {name}", name=data.classes[evidence.rival])
        against = for_rival if len(data.classes) == 2 else tr("against it")
        self.key.show_colours([(tr("for {name}", name=name), own), (against, rival)])
        self._columns = evidence.columns[:shown]

    def _make_room(self, has_words: bool) -> int:
        """How many bars fit. A short card gives up the key and the axis's title first, and then the words."""
        lines = int((self.height() - _ROOM_FOR_THE_REST) / (_LINE * self.fontMetrics().height()))
        worded = has_words and lines > _FEWEST_BARS
        keyed = lines - worded - 2 >= _FEWEST_BARS
        self.words.setVisible(worded)
        self.key.setVisible(keyed)
        return max(_FEWEST_BARS, lines - worded - 2 * keyed)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self._case is not None:
            self._show_steps(self._case.data, self._case.evidence)

    def _pick_input(self, line: int) -> None:
        if 0 < line <= len(self._columns):
            self.choose(column=self._columns[line - 1])


def _case(model: NaiveBayesModel, data: Dataset | None, row: int) -> Case | str:
    if data is None:
        return tr("The rows that it learnt from are not here.")
    if np.count_nonzero(model.sizes) < 2:
        return tr(
            "Every row counted is {name}, so that is the answer.",
            name=quoted(model.classes[model.sizes.argmax()]),
        )
    return Case(data, row, evidence_for(model, data.X[row : row + 1]))
