"""A card of views behind tabs. A view is built when first shown, and one that throws costs only itself."""

import logging
from collections.abc import Sequence

from PySide6.QtWidgets import QSizePolicy, QStackedWidget, QTabBar, QToolButton, QWidget

from fivetribes.contract.plugin import ViewSpec
from fivetribes_desktop.log import describe_fault
from fivetribes_desktop.text import as_caption
from fivetribes_desktop.views.base import Frame, Selection, View
from fivetribes_desktop.views.stock import view_class
from fivetribes_desktop.window.parts import Card, stack

log = logging.getLogger(__name__)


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
            self.tabs.addTab(as_caption(spec.title))
        self.tabs.setCurrentIndex(first_tab)
        self.tabs.currentChanged.connect(self.redraw)
        self._header = stack(None, self.tabs, horizontal=True, gap=0)
        self._header.addStretch()
        self._pages = QStackedWidget()
        self._pages.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._pages.setMinimumSize(180, 100)
        self.box.setContentsMargins(12, 5, 10, 7)
        self.box.setSpacing(3)
        self.box.addLayout(self._header)
        self.box.addWidget(self._pages, 1)

    def draw(self, frame: Frame) -> None:
        self._frame = frame
        self.redraw()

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
        except Exception as error:
            log.exception("The view %s failed", self._specs[tab].widget)
            self._add(tab, _Broken(self._selection))
            self.views[tab].say(describe_fault("This view", error))
            self._show(tab)

    def _add(self, tab: int, view: View) -> None:
        if tab in self._tools:
            self._tools[tab].hide()
        self.views[tab], self._tools[tab] = view, QWidget()
        self._pages.addWidget(view)
        self._header.addWidget(self._tools[tab])
        row = stack(self._tools[tab], horizontal=True, gap=0)
        for tool in view.tools():
            button = QToolButton()
            button.setDefaultAction(tool)
            row.addWidget(button)

    def _show(self, tab: int) -> None:
        self._pages.setCurrentWidget(self.views[tab])
        for other, tools in self._tools.items():
            tools.setVisible(other == tab)
