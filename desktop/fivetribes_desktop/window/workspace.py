"""The pages, and the data that they share."""

from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QBoxLayout, QStackedWidget

from fivetribes.contract.discovery import Catalogue
from fivetribes.contract.plugin import Plugin
from fivetribes.lazy import load
from fivetribes.running.compiling import Compiler
from fivetribes.running.tasks import Source, Task, task_for
from fivetribes_desktop.window.commands import PAGES, Commands
from fivetribes_desktop.window.data_card import DataCard
from fivetribes_desktop.window.document import Document, History
from fivetribes_desktop.window.model_page import ModelPage
from fivetribes_desktop.window.opener import Opener
from fivetribes_desktop.window.page import CONTROLS, Page


class Workspace(QStackedWidget):
    shown = Signal(object)  # the Document that has become current
    turned = Signal(str)  # to this page

    def __init__(self, catalogue: Catalogue, commands: Commands, compiler: Compiler, opener: Opener) -> None:
        super().__init__()
        self.catalogue, self.commands, self.compiler, self.opener = catalogue, commands, compiler, opener
        self.history = History()
        self.data_card = DataCard()
        self.pages: dict[str, Any] = {}
        self.model_page: ModelPage = self._page_named("Model")
        self._lend_data_card()
        self.data_card.target_chosen.connect(self._change_target)
        self.data_card.task_changed.connect(self._data_changed)
        commands.undo.triggered.connect(self._undo)
        commands.redo.triggered.connect(self._redo)
        for name in CONTROLS:
            getattr(commands, name).triggered.connect(partial(self._pass_on, name))

    @property
    def source(self) -> Source:
        return self.history.current.source

    @property
    def page(self) -> Page:
        page = self.currentWidget()
        assert isinstance(page, Page)
        return page

    def task_of(self, plugin: Plugin) -> Task:
        """What it would do with the open data, or an InputError that says why it does not suit."""
        predicts = {"classification", "regression"}.intersection(plugin.tasks)
        return task_for(plugin, self.source, self.data_card.task if predicts else None)

    def add(self, document: Document) -> None:
        self.history.add(document)
        self.commands.pages.setEnabled(True)
        self.commands.search.setEnabled(True)
        self._show_current()

    def show_page(self, name: str) -> None:
        if (page := self._page_named(name)) is not self.page:
            self.setCurrentWidget(page)
            self._lend_data_card()
            page.enter()
            self._follow_controls()
            self.turned.emit(name)

    def restyle(self) -> None:
        for page in self.pages.values():
            page.restyle()

    def stop_everything(self) -> None:
        for page in self.pages.values():
            page.stop_everything()

    def _page_named(self, name: str) -> Any:
        if name not in self.pages:
            self.pages[name] = page = load(PAGES[name])(self)
            page.controls.changed.connect(self._follow_controls)
            self.addWidget(page)
        return self.pages[name]

    def _lend_data_card(self) -> None:
        if self.page.left is not None and isinstance(column := self.page.left.layout(), QBoxLayout):
            column.insertWidget(0, self.data_card)

    def _pass_on(self, name: str) -> None:
        getattr(self.page.controls, name).trigger()

    def _follow_controls(self) -> None:
        for name in CONTROLS:
            command, own = getattr(self.commands, name), getattr(self.page.controls, name)
            command.setEnabled(own.isEnabled())
            command.setText(own.text())

    def _change_target(self, name: str) -> None:
        self.opener.give(self.history.current.with_role([name], "target"))

    def _undo(self) -> None:
        self.history.undo()
        self._show_current()

    def _redo(self) -> None:
        self.history.redo()
        self._show_current()

    def _show_current(self) -> None:
        self.opener.cancel()  # an edit under way began from data that is no longer current
        document, past, future = self.history.current, self.history.past, self.history.future
        self.commands.undo.setEnabled(len(past) > 1)
        self.commands.undo.setText(f"&Undo {document.edit}" if len(past) > 1 else "&Undo")
        self.commands.redo.setEnabled(bool(future))
        self.commands.redo.setText(f"&Redo {future[-1].edit}" if future else "&Redo")
        self.window().setWindowTitle(f"{document.source.name} – Five Tribes")
        self.shown.emit(document)
        self.data_card.show_source(document.source)
        self._data_changed()

    def _data_changed(self) -> None:
        self.model_page.use_data()  # even while hidden: the other pages start from its settings and runs
        self.page.enter()
