"""The commonest itemsets of several items, as bars."""

import numpy as np
from PySide6.QtCore import QEvent, QRectF, Qt
from PySide6.QtGui import QColor, QHelpEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QToolTip, QWidget

from fivetribes.algorithms.itemsets.results import Itemset, highest
from fivetribes.algorithms.itemsets.wording import share
from fivetribes.translation import tr
from fivetribes.words import counted
from fivetribes_desktop import theme
from fivetribes_desktop.export.pieces import only_in_pictures
from fivetribes_desktop.text import as_html, label
from fivetribes_desktop.views.base import Frame, Selection, View
from fivetribes_desktop.views.parts import stacked
from fivetribes_plugins.itemsets.shortlist import Answer, Request, Shortlist, why_no_itemsets

_MOST_BARS = 40
_PADDING = 6


class ItemsetBars(QWidget):
    """As many bars as fit, each with its items written over it and its support beside it."""

    def __init__(self) -> None:
        super().__init__()
        self.itemsets: list[Itemset] = []
        self.setAccessibleName(tr("Commonest combinations"))

    @property
    def _pitch(self) -> int:
        return self.fontMetrics().height() + 6

    def paintEvent(self, event: QPaintEvent) -> None:
        shown, colours, metrics = (
            self.itemsets[: self.height() // self._pitch],
            theme.current(),
            self.fontMetrics(),
        )
        if not shown:
            return
        figures = [share(itemset.support) for itemset in shown]
        width = self.width() - max(map(metrics.horizontalAdvance, figures)) - _PADDING
        fill = QColor(colours.accent)
        fill.setAlpha(64)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for place, (itemset, figure) in enumerate(zip(shown, figures, strict=True)):
                row = QRectF(0, place * self._pitch, self.width(), self._pitch - 3)
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(fill)
                length = width * itemset.count / shown[0].count
                painter.drawRoundedRect(QRectF(0, row.top(), length, row.height()), 3, 3)
                names = metrics.elidedText(
                    ", ".join(itemset.items), Qt.TextElideMode.ElideRight, width - 2 * _PADDING
                )
                painter.setPen(QColor(colours.text))
                painter.drawText(row.translated(_PADDING, 0), Qt.AlignmentFlag.AlignVCenter, names)
                painter.setPen(QColor(colours.muted))
                painter.drawText(row, Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight, figure)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            place = event.pos().y() // self._pitch
            for itemset in self.itemsets[place : place + 1]:
                said = tr(
                    "{items}\nin {baskets}",
                    items=", ".join(itemset.items),
                    baskets=counted(itemset.count, "basket"),
                )
                QToolTip.showText(event.globalPos(), as_html(said), self)
            return True
        return super().event(event)


class CommonestView(View):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.bars = ItemsetBars()
        self.shortlist = Shortlist(self)
        self.shortlist.changed.connect(self._show)
        caption = label(tr("The share of baskets that hold all these items"), "muted")
        only_in_pictures(caption)
        self.set_content(stacked(self.bars, caption))

    def draw(self, frame: Frame) -> None:
        if waiting := why_no_itemsets(frame):
            self.say(waiting)
            return
        itemsets = frame.model.itemsets

        def pick(rows: np.ndarray) -> np.ndarray:
            several = rows[itemsets.size[rows] > 1]
            rows = several if len(several) else rows  # single items, until there is anything more
            return rows[highest(itemsets.count[rows], _MOST_BARS)]

        if not self.bars.itemsets:
            self.say(tr("Sorting the itemsets…"))
        self.shortlist.ask(Request(frame.model, len(itemsets), pick))

    def _show(self, answer: Answer) -> None:
        self.bars.itemsets = [answer.request.model.itemsets[row] for row in answer.picked.tolist()]
        self.bars.update()
        self.say("")
