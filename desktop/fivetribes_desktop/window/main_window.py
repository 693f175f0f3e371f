"""The frame around the pages: menus, opening files, themes and closing cleanly."""

from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QMimeData, QSettings, Qt, QTimer
from PySide6.QtGui import QAction, QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication, QIcon
from PySide6.QtWidgets import QFileDialog, QMainWindow, QMessageBox, QPushButton, QStackedWidget, QWidget

from fivetribes.contract.discovery import Catalogue
from fivetribes.running.compiling import Compiler
from fivetribes_desktop import theme
from fivetribes_desktop.style import apply_theme
from fivetribes_desktop.text import as_caption
from fivetribes_desktop.window.commands import Commands
from fivetribes_desktop.window.opener import Opener, import_pages
from fivetribes_desktop.window.parts import GAP, ActionButton, Banner, Card, stack
from fivetribes_desktop.window.welcome import Welcome
from fivetribes_desktop.workers.background import Background
from fivetribes_resources import ICONS
from fivetribes_resources.samples import SAMPLES

if TYPE_CHECKING:
    from fivetribes_desktop.window.model_page import ModelPage

_FILE_TYPES = "Data files (*.csv *.tsv *.txt *.data *.dat *.arff *.basket *.xlsx *.xls *.ods);;All files (*)"
_MOST_RECENT_FILES = 8


class MainWindow(QMainWindow):
    def __init__(self, catalogue: Catalogue, settings: QSettings) -> None:
        super().__init__()
        self._catalogue, self._settings = catalogue, settings
        self._compiler = Compiler(list(catalogue.plugins.values()))
        self._compile_timer = QTimer(self, interval=1000)
        self.model_page: ModelPage | None = None
        self._apply_theme()
        self.setWindowTitle("Five Tribes")
        self.setWindowIcon(QIcon(str(ICONS / "app.svg")))
        self.setAcceptDrops(True)
        self.commands = Commands(self.menuBar())
        self.opener = Opener()
        self.banner = Banner()
        self.welcome = Welcome(self.commands.open, self._recent_files())
        self._pages = QStackedWidget()
        self._pages.addWidget(self.welcome)
        self._lay_out()
        self._connect()
        self.banner.say("\n".join(catalogue.problems))
        geometry: Any = settings.value("geometry")
        if geometry is None or not self.restoreGeometry(geometry):
            room = self.screen().availableSize()
            self.resize(min(1440, room.width()), min(860, room.height() - 30))

    def _lay_out(self) -> None:
        samples = QPushButton("Samples")
        samples.setProperty("look", "menu")
        samples.setMenu(self.commands.samples)
        bar = Card("bar", horizontal=True)
        bar.box.setContentsMargins(GAP, 4, GAP, 7)
        bar.box.addWidget(ActionButton(self.commands.open))
        bar.box.addWidget(samples)
        bar.box.addStretch()
        bar.box.addWidget(self.opener)
        body = stack(None, self.banner, self._pages)
        body.setStretch(1, 1)
        body.setContentsMargins(GAP, GAP, GAP, GAP)
        centre = QWidget()
        stack(centre, bar, gap=0).addLayout(body, 1)
        self.setCentralWidget(centre)

    def _connect(self) -> None:
        commands = self.commands
        commands.open.triggered.connect(self._ask_for_file)
        commands.quit.triggered.connect(self.close)
        commands.about.triggered.connect(self._about)
        commands.themes.triggered.connect(self._theme_chosen)
        for choice in commands.themes.actions():
            choice.setChecked(choice.data() == self._settings.value("theme", "system"))
        for sample in SAMPLES:
            commands.samples.addAction(sample.title).setData(str(sample.path))
        self._list_recent_files()
        commands.samples.triggered.connect(self._open_listed)
        commands.recent.triggered.connect(self._open_listed)
        self.welcome.chosen.connect(self.open_file)
        self.opener.opened.connect(self._show_data)
        self.opener.refused.connect(self.banner.say)
        self._compile_timer.timeout.connect(self._compile_next)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._apply_theme)

    def prepare_in_background(self) -> None:
        """Use the time that the user takes to choose a file."""
        QTimer.singleShot(100, self, partial(Background(self).run, import_pages))
        self._compile_timer.start()

    def _compile_next(self) -> None:
        if not self._compiler.start_next():
            self._compile_timer.stop()

    def open_file(self, path: str) -> None:
        self.opener.open(str(Path(path).absolute()))

    def _open_listed(self, entry: QAction) -> None:
        self.open_file(entry.data())

    def _ask_for_file(self) -> None:
        folder = next((str(Path(path).parent) for path in self._recent_files()), "")
        path, _ = QFileDialog.getOpenFileName(self, "Open a data file", folder, _FILE_TYPES)
        if path:
            self.open_file(path)

    def _show_data(self, path: str, source: Any) -> None:
        from fivetribes_desktop.window.model_page import ModelPage

        if self.model_page is None:
            self.model_page = ModelPage(self._catalogue, self.commands, self._compiler)
            self._pages.addWidget(self.model_page)
        self.banner.say("")
        self.model_page.use_data(source)
        self._pages.setCurrentWidget(self.model_page)
        self.setWindowTitle(f"{source.name} – Five Tribes")
        if all(Path(path) != sample.path for sample in SAMPLES):
            recent = list(dict.fromkeys([path, *self._recent_files()]))
            self._settings.setValue("recent", recent[:_MOST_RECENT_FILES])
            self._list_recent_files()

    def _recent_files(self) -> list[str]:
        paths: Any = self._settings.value("recent", [], list)
        return [str(path) for path in paths]

    def _list_recent_files(self) -> None:
        self.commands.recent.clear()
        for path in self._recent_files():
            self.commands.recent.addAction(as_caption(path)).setData(path)
        self.commands.recent.setEnabled(not self.commands.recent.isEmpty())

    def _theme_chosen(self, choice: QAction) -> None:
        self._settings.setValue("theme", choice.data())
        self._apply_theme()

    def _apply_theme(self) -> None:
        name = self._settings.value("theme", "system")
        system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        apply_theme(theme.DARK if name == "dark" or (name == "system" and system_is_dark) else theme.LIGHT)
        if self.model_page is not None:
            self.model_page.restyle()

    def _about(self) -> None:
        credits = "\n".join(f"{sample.title}: {sample.credit}" for sample in SAMPLES)
        text = f"Five Tribes {version('fivetribes')}\nOpen a data file, pick an algorithm and watch it learn."
        QMessageBox.about(self, "About Five Tribes", f"{text}\n\nSamples\n{credits}")

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _dropped_file(event.mimeData()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        if path := _dropped_file(event.mimeData()):
            event.acceptProposedAction()
            self.open_file(path)

    def closeEvent(self, event: QCloseEvent) -> None:
        self._settings.setValue("geometry", self.saveGeometry())
        for timer in self.findChildren(QTimer):
            timer.stop()
        self._compiler.close()
        if self.model_page is not None:
            self.model_page.stop_everything()
        Background.finish_all()
        super().closeEvent(event)


def _dropped_file(data: QMimeData) -> str:
    return next((url.toLocalFile() for url in data.urls() if url.isLocalFile()), "")
