"""The Data page's rows and plots, which share one selection of rows."""

from functools import partial
from pathlib import PurePath

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QPushButton, QSizePolicy, QStackedWidget, QTabBar, QWidget

from fivetribes.data.pixels import is_plainly_pictures
from fivetribes.data.table import Table
from fivetribes.lazy import load
from fivetribes.running.tasks import Source
from fivetribes.translation import tr, tr_in
from fivetribes.words import counted
from fivetribes_desktop.explore import PICTURES, WITH_PICTURES
from fivetribes_desktop.explore.base import Explorer
from fivetribes_desktop.export.button import ExportButton, Subject
from fivetribes_desktop.views.source_table import show_source
from fivetribes_desktop.views.table import ArrayTable
from fivetribes_desktop.window.focus import name_the_unnamed
from fivetribes_desktop.window.parts import Card, Line, discard, stack
from fivetribes_desktop.workers.background import Background
from fivetribes_desktop.workers.importing import import_plots

_TITLES = (tr_in("tab", "Rows"), *WITH_PICTURES)


class DataTabs(Card):
    picked = Signal(object, bool)  # row positions, and whether to keep or remove them

    def __init__(self) -> None:
        super().__init__()
        self._source: Source = Table(())
        self.selected: np.ndarray | None = None
        self.explorers: dict[str, Explorer] = {}
        self._focus: list[str] | None = None
        self.tabs = QTabBar(expanding=False)
        for title in _TITLES:
            self.tabs.addTab(tr(title))
        self.rows = ArrayTable()
        self.rows.setAccessibleName(_TITLES[0])
        self._pages = QStackedWidget()
        self._pages.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._pages.addWidget(self.rows)
        self.selection_bar, self._selection_text = QWidget(), Line(style="muted")
        self.keep, self.remove, self.clear = map(
            QPushButton, (tr("Keep only these"), tr("Remove these"), tr("Clear"))
        )
        stack(
            self.selection_bar, self._selection_text, self.keep, self.remove, self.clear, horizontal=True
        ).setStretch(0, 1)
        self.export = ExportButton(self, self._on_show)
        header = stack(None, self.tabs, self.export, horizontal=True)
        header.insertStretch(1)
        self.box.addLayout(header)
        self.box.addWidget(self._pages, 1)
        self.box.addWidget(self.selection_bar)
        self._importer = Background(self)
        self._importer.done.connect(self._add_explorer)
        self.tabs.currentChanged.connect(self._show_tab)
        self.keep.clicked.connect(lambda: self.picked.emit(self.selected, True))
        self.remove.clicked.connect(lambda: self.picked.emit(self.selected, False))
        self.clear.clicked.connect(lambda: self._select(None))

    def show_source(self, source: Source) -> None:
        earlier, self._source = self._source, source
        shown, self.selected = self.tabs.currentIndex(), None
        for tab in range(1, self.tabs.count()):
            self.tabs.setTabVisible(tab, isinstance(source, Table))
        pictures = _TITLES.index(PICTURES)
        self.tabs.setTabVisible(pictures, isinstance(source, Table) and is_plainly_pictures(source))
        if isinstance(source, Table) and source.from_pictures and source.name != earlier.name:
            self.tabs.setCurrentIndex(pictures)
        elif shown == pictures:
            self.tabs.setCurrentIndex(pictures if self.tabs.isTabVisible(pictures) else 0)
        self._select(None)

    def restyle(self) -> None:
        while self.explorers:
            discard(self.explorers.popitem()[1])
        self._show_tab()

    def _select(self, rows: np.ndarray | None) -> None:
        self.selected = rows if rows is not None and len(rows) else None
        # The bar stays, so that the plot does not move under the pointer.
        self.selection_bar.setVisible(isinstance(self._source, Table))
        said = tr("No rows are selected")
        if self.selected is not None:
            said = tr("{rows} selected, and listed under Rows", rows=counted(len(self.selected), "row"))
        self._selection_text.setText(said)
        for button in (self.keep, self.remove, self.clear):
            button.setEnabled(self.selected is not None)
        listed = np.arange(len(self._source)) if self.selected is None else self.selected
        show_source(self.rows, self._source, listed)
        self._show_tab()

    def _on_show(self) -> Subject:
        title = _TITLES[self.tabs.currentIndex()]
        named, explorer = f"{PurePath(self._source.name).stem} {tr(title)}", self.explorers.get(title)
        if title not in WITH_PICTURES:
            return self.rows, named
        return (explorer, named) if explorer is not None and explorer.drawn else None

    def _show_tab(self) -> None:
        title = _TITLES[self.tabs.currentIndex()]
        self._importer.cancel()
        if title not in WITH_PICTURES or not isinstance(self._source, Table):
            self._pages.setCurrentWidget(self.rows)
        elif title not in self.explorers:
            self._importer.run(partial(import_plots, load, WITH_PICTURES[title]))
        else:
            explorer = self.explorers[title]
            explorer.show_table(self._source, self.selected)
            if self._focus is not None:
                explorer.focus(self._focus)
                self._focus = None
            self._pages.setCurrentWidget(explorer)

    def _add_explorer(self) -> None:
        title = _TITLES[self.tabs.currentIndex()]
        self.explorers[title] = explorer = load(WITH_PICTURES[title])()
        explorer.rows_selected.connect(self._select)
        explorer.wants.connect(self._turn_to)
        name_the_unnamed(explorer, tr(title))
        self._pages.addWidget(explorer)
        self._show_tab()

    def _turn_to(self, title: str, columns: list[str]) -> None:
        self._focus = columns
        self.tabs.setCurrentIndex(_TITLES.index(title))
