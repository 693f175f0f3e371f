"""Shows what is installed, and switches, installs and removes plugins. Changes count from the next start."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt, QUrl, Signal
from PySide6.QtGui import QDesktopServices, QFontDatabase
from PySide6.QtWidgets import (
    QDialog,
    QFileDialog,
    QMessageBox,
    QPlainTextEdit,
    QProgressBar,
    QPushButton,
    QWidget,
)

from fivetribes.contract.discovery import Catalogue
from fivetribes.contract.home import in_safe_mode
from fivetribes.contract.origins import Origin
from fivetribes.lazy import load
from fivetribes.managing import TRUST
from fivetribes.managing.overview import Entry, overview
from fivetribes.translation import tr
from fivetribes.words import joined
from fivetribes_desktop.log import explain
from fivetribes_desktop.text import label, shortened
from fivetribes_desktop.window.parts import Card, Line, show_text, stack
from fivetribes_desktop.window.plugins.listing import Listing
from fivetribes_desktop.workers.background import Background

_LONGEST_PROBLEM = 400


def _managed(function: str, *arguments: Any) -> Any:
    """For a background thread, where importing it is no stall."""
    return load(f"fivetribes.managing.{function}")(*arguments)


class PluginsDialog(QDialog):
    restart_wanted = Signal()

    def __init__(self, window: QWidget, catalogue: Catalogue) -> None:
        super().__init__(window)
        self._catalogue, self._wanted = catalogue, ""
        self.setWindowTitle(tr("Plugins"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(860, 600)
        self.listing, self.details = Listing(), QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.news, self.problem = label(wrap=True), label(style="error", wrap=True)
        self.stage, self._progress = Line(style="muted"), QWidget()
        self.install_file = _button(tr("Install a file…"), self._choose_file)
        self.install_file.setToolTip(tr("A wheel (.whl) or a .py file"))
        self.install_folder = _button(tr("Install a folder…"), self._choose_folder)
        self.install_folder.setToolTip(tr("A plugin's source folder, with its pyproject.toml"))
        self.remove = _button(tr("Remove…"), self._ask_to_remove)
        self.retry = _button(tr("Try again"), lambda: self._switch(self._origin, True))
        self.folder = _button(tr("Open the plugin folder"), self._open_folder)
        self.cancel = _button(tr("Cancel"), self._cancel)
        self.restart = _button(tr("Restart now"), self._restart)
        self.restart.setProperty("look", "primary")
        self._lay_out()
        self._lister, self._changer, self._opener = Background(self), Background(self), Background(self)
        self._connect()
        self._list()

    def _lay_out(self) -> None:
        self.details.setAccessibleName(tr("Details"))
        self.details.setObjectName("plugin-details")
        self.details.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        bar = QProgressBar(textVisible=False, maximum=0)
        bar.setFixedWidth(160)
        stack(self._progress, self.stage, bar, self.cancel, horizontal=True).setStretch(0, 1)
        column = stack(self, label(TRUST, wrap=True), gap=10)
        column.setContentsMargins(16, 16, 16, 16)
        for widget, share in ((self.listing, 6), (self.details, 5)):
            column.addWidget(card := Card(), share)
            card.box.setContentsMargins(6, 6, 6, 6)
            card.box.addWidget(widget)
        for line in (self.problem, self.news, self._progress):
            column.addWidget(line)
            line.hide()
        left = self.install_file, self.install_folder, self.folder, self.remove, self.retry
        column.addLayout(buttons := stack(None, *left, horizontal=True))
        buttons.addStretch()
        buttons.addWidget(self.restart)
        buttons.addWidget(_button(tr("Close"), self.reject))
        self.restart.hide()
        self.retry.hide()

    def _connect(self) -> None:
        self._lister.done.connect(self._show_entries)
        self._changer.progressed.connect(lambda progress: self.stage.setText(f"{tr(progress.stage)}…"))
        self._changer.done.connect(self._changed)
        self._opener.done.connect(lambda folder: QDesktopServices.openUrl(QUrl.fromLocalFile(folder)))
        for background in (self._lister, self._changer, self._opener):
            background.failed.connect(self._failed)
            self.finished.connect(background.cancel)
        self.listing.currentItemChanged.connect(self._show_chosen)
        self.listing.switched.connect(self._switch)

    @property
    def idle(self) -> bool:
        return not (self._lister.busy or self._changer.busy)

    @property
    def _origin(self) -> Origin:
        assert self.listing.chosen is not None
        return self.listing.chosen.origin

    def _list(self, chosen: str = "") -> None:
        self._wanted = chosen or (self._origin.name if self.listing.chosen else "")
        self._lister.run(partial(overview, self._catalogue))

    def _show_entries(self, entries: list[Entry]) -> None:
        said = self.details.toPlainText() if self.problem.isVisible() else ""
        self.listing.show_entries(entries, self._wanted)
        self.restart.setVisible(in_safe_mode() or any(entry.pending for entry in entries))
        self.restart.setText(tr("Restart with plugins") if in_safe_mode() else tr("Restart now"))
        if said:
            self.details.setPlainText(said)

    def _show_chosen(self) -> None:
        entry = self.listing.chosen
        self.details.setPlainText(_described(entry) if entry else "")
        self._offer_changes()

    def _offer_changes(self) -> None:
        entry, free = self.listing.chosen, not self._changer.busy
        for widget in (self.install_file, self.install_folder, self.restart, self.retry):
            widget.setEnabled(free)
        self.listing.setEnabled(self._progress.isHidden())
        self.remove.setEnabled(free and entry is not None and entry.present and entry.origin.is_users)
        self.retry.setVisible(entry is not None and entry.barred)

    def _change(self, function: str, *arguments: Any, slow: bool = False) -> None:
        self.problem.hide()
        self.news.hide()
        self.stage.setText(tr("Starting…"))
        self._progress.setVisible(slow)
        self._changer.run(partial(_managed, function, *arguments))
        self._offer_changes()

    def _changed(self, result: Any) -> None:
        self._progress.hide()
        show_text(self.news, str(result or ""))
        self._list(result.origin.name if hasattr(result, "origin") else "")

    def _failed(self, error: Exception) -> None:
        self._progress.hide()
        said = explain(tr("This change"), error)
        show_text(self.problem, shortened(said, _LONGEST_PROBLEM))
        self.details.setPlainText(f"{said}\n\n{getattr(error, 'details', '')}".strip())
        if self.sender() is self._changer:
            self._list()

    def _cancel(self) -> None:
        self._changer.cancel()
        self._changed(tr("Installing was cancelled."))

    def _switch(self, origin: Origin, on: bool) -> None:
        self._change("choices:switch", origin, on)

    def _open_folder(self) -> None:
        self._opener.run(partial(_managed, "choices:opened_plugin_folder"))

    def _choose_file(self) -> None:
        self._ask_about_trust(
            QFileDialog.getOpenFileName(self, tr("Install a plugin"), "", tr("Plugins (*.whl *.py)"))[0]
        )

    def _choose_folder(self) -> None:
        self._ask_about_trust(
            QFileDialog.getExistingDirectory(self, tr("Install a plugin from its source folder"))
        )

    def _ask_about_trust(self, path: str) -> None:
        if path:
            install = partial(self._change, "installing:installing", path, slow=True)
            self._ask(
                tr("Do you trust “{name}”?\n\n{trust}", name=Path(path).name, trust=TRUST),
                tr("Trust and install"),
                install,
            )

    def _ask_to_remove(self) -> None:
        question = tr(
            "Remove “{name}”?\n\nProjects keep its runs, but cannot show them without it.",
            name=self._origin.name,
        )
        self._ask(question, tr("Remove"), partial(self._change, "choices:remove", self._origin))

    def _ask(self, question: str, answer: str, then: Callable[[], None]) -> None:
        box = QMessageBox(self)
        box.setWindowTitle(tr("Plugins"))
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setText(question)
        box.addButton(answer, QMessageBox.ButtonRole.AcceptRole).clicked.connect(lambda: then())
        box.setDefaultButton(box.addButton(tr("Cancel"), QMessageBox.ButtonRole.RejectRole))
        box.open()

    def _restart(self) -> None:
        self.accept()
        self.restart_wanted.emit()


def _button(text: str, slot: Callable[[], None]) -> QPushButton:
    button = QPushButton(text, autoDefault=False)
    button.clicked.connect(lambda: slot())
    return button


def _described(entry: Entry) -> str:
    facts = [tr("Supplies: {ids}", ids=joined(entry.ids))] * bool(entry.ids) + [
        tr("Location: {path}", path=entry.origin.path)
    ]
    return "\n\n".join([*entry.errors, "\n".join(facts)])
