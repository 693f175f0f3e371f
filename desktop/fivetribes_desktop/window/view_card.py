"""A card of views behind tabs. A view is built when first shown, and one that throws costs only itself."""

import logging
from collections.abc import Callable, Sequence

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QSizePolicy, QStackedWidget, QTabBar, QToolButton, QWidget

from fivetribes.contract.plugin import ViewSpec
from fivetribes.running.task_views import ROWS_VIEW
from fivetribes.translation import tr, tr_in
from fivetribes_desktop.export.button import ExportButton, Subject
from fivetribes_desktop.log import describe_fault
from fivetribes_desktop.text import as_caption
from fivetribes_desktop.views.base import Frame, Selection, View
from fivetribes_desktop.views.stock import view_class
from fivetribes_desktop.window.focus import name_the_unnamed
from fivetribes_desktop.window.parts import Card, Line, stack

log = logging.getLogger(__name__)

_MARGINS_AND_ICON = 66  # pixels


class _Broken(View):
    def draw(self, frame: Frame) -> None:
        pass


class ViewCard(Card):
    def __init__(self, specs: Sequence[ViewSpec], selection: Selection, first_tab: int = 0) -> None:
        super().__init__()
        self._specs, self._selection = specs, selection
        self._frame: Frame | None = None
        self.views: dict[int, View] = {}
        self._tools: dict[int, QWidget] = {}
        self.tabs = QTabBar(expanding=False)
        for spec in specs:
            title = tr_in("tab", "Rows") if spec.title == ROWS_VIEW else tr(spec.title)
            self.tabs.addTab(as_caption(title))
        self.tabs.setCurrentIndex(first_tab)
        self.tabs.currentChanged.connect(self.redraw)
        self._header = stack(None, self.tabs, horizontal=True, gap=0)
        self._header.addStretch()
        self.export = ExportButton(self, self._on_show, worded=False)
        self._header.addWidget(self.export)
        self._pages = QStackedWidget()
        self._pages.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._pages.setMinimumSize(180, 116)
        self.box.setContentsMargins(12, 5, 10, 7)
        self.box.setSpacing(3)
        self.box.addLayout(self._header)
        self.box.addWidget(self._pages, 1)

    def draw(self, frame: Frame) -> None:
        self._frame = frame
        self.redraw()

    @property
    def title(self) -> str:
        """That of the view on show, untranslated."""
        return self._specs[self.tabs.currentIndex()].title

    def open(self, title: str) -> None:
        """Bring the view with this title to the front, if it is here."""
        for tab, spec in enumerate(self._specs):
            if spec.title == title:
                self.tabs.setCurrentIndex(tab)

    def redraw(self) -> None:
        tab = self.tabs.currentIndex()
        try:
            if tab not in self.views:
                self._add(tab, view_class(self._specs[tab].widget)(self._selection))
            self._show(tab)
            if self._frame is not None:
                self.views[tab].draw(self._frame)
            name_the_unnamed(self.views[tab], self.tabs.tabText(tab))  # it may build them as it draws
        except BaseException as error:
            log.exception("The view %s failed", self._specs[tab].widget)
            self._add(tab, _Broken(self._selection))
            self.views[tab].say(describe_fault(tr("This view"), error))
            self._show(tab)

    def _on_show(self) -> Subject:
        tab = self.tabs.currentIndex()
        if self._frame is None or tab not in self.views or self.views[tab].message:
            return None
        return self.views[tab], f"{self._frame.run.plugin.title} {tr(self._specs[tab].title)}"

    def _add(self, tab: int, view: View) -> None:
        if tab in self._tools:
            self._tools[tab].hide()
        self.views[tab], self._tools[tab] = view, QWidget()
        self._pages.addWidget(view)
        self._header.insertWidget(self._header.indexOf(self.export), self._tools[tab])
        row = stack(self._tools[tab], horizontal=True, gap=0)
        for tool in view.tools():
            button = QToolButton()
            button.setDefaultAction(tool)
            row.addWidget(button)

    def _show(self, tab: int) -> None:
        self._pages.setCurrentWidget(self.views[tab])
        for other, tools in self._tools.items():
            tools.setVisible(other == tab)
        self._fit_header()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_header()

    def _fit_header(self) -> None:
        """The tabs and the tools come before the word on the Export button."""
        tools = self._tools.get(self.tabs.currentIndex())
        taken = self.tabs.sizeHint().width() + (tools.sizeHint().width() if tools else 0)
        spare = self.width() - taken - self.fontMetrics().horizontalAdvance(self.export.text())
        self.export.set_worded(self._specs[0].place == "main" and spare >= _MARGINS_AND_ICON)


def titled_card(title: str, on_show: Callable[[], Subject]) -> Card:
    """An empty card for one plot or table, with the same header."""
    card = Card()
    card.box.setContentsMargins(12, 5, 10, 7)
    card.box.setSpacing(3)
    card.box.addLayout(export_header(card, Line(title, "title"), on_show))
    return card


def export_header(
    card: Card, title: QWidget, on_show: Callable[[], Subject], *controls: QWidget
) -> QBoxLayout:
    header = stack(None, title, *controls, ExportButton(card, on_show), horizontal=True)
    header.setStretch(0, 1)
    return header
