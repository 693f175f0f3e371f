"""The pages, and the data that they share."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget

from fivetribes.contract.discovery import Catalogue
from fivetribes.running.compiling import Compiler
from fivetribes_desktop.window.commands import Commands
from fivetribes_desktop.window.data_page import DataPage
from fivetribes_desktop.window.document import Document, History
from fivetribes_desktop.window.model_page import ModelPage
from fivetribes_desktop.window.opener import Opener


class Workspace(QStackedWidget):
    shown = Signal(object)  # the Document that has become current

    def __init__(self, catalogue: Catalogue, commands: Commands, compiler: Compiler, opener: Opener) -> None:
        super().__init__()
        self._commands, self._opener = commands, opener
        self.history = History()
        self.model_page = ModelPage(catalogue, commands, compiler)
        self.data_page: DataPage | None = None  # built when first shown
        self.addWidget(self.model_page)
        self.model_page.data_card.target_chosen.connect(self._change_target)
        commands.undo.triggered.connect(self._undo)
        commands.redo.triggered.connect(self._redo)

    def add(self, document: Document) -> None:
        self.history.add(document)
        self._commands.pages.setEnabled(True)
        self._commands.search.setEnabled(True)
        self._show_current()

    def show_page(self, name: str) -> None:
        if name == "Model":
            return self.setCurrentWidget(self.model_page)
        if self.data_page is None:
            self.data_page = DataPage(self._commands, self._opener)
            self.addWidget(self.data_page)
        self.data_page.show_document(self.history.current)
        self.setCurrentWidget(self.data_page)

    def restyle(self) -> None:
        self.model_page.restyle()
        if self.data_page is not None:
            self.data_page.tabs.restyle()

    def _change_target(self, name: str) -> None:
        self._opener.give(self.history.current.with_role([name], "target"))

    def _undo(self) -> None:
        self.history.undo()
        self._show_current()

    def _redo(self) -> None:
        self.history.redo()
        self._show_current()

    def _show_current(self) -> None:
        self._opener.cancel()  # an edit under way began from data that is no longer current
        document, past, future = self.history.current, self.history.past, self.history.future
        self._commands.undo.setEnabled(len(past) > 1)
        self._commands.undo.setText(f"&Undo {document.edit}" if len(past) > 1 else "&Undo")
        self._commands.redo.setEnabled(bool(future))
        self._commands.redo.setText(f"&Redo {future[-1].edit}" if future else "&Redo")
        self.window().setWindowTitle(f"{document.source.name} – Five Tribes")
        self.shown.emit(document)
        self.model_page.use_data(document.source)
        if self.data_page is not None and self.currentWidget() is self.data_page:
            self.data_page.show_document(document)
