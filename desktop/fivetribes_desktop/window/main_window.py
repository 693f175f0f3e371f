"""The frame around the pages: menus, themes and closing cleanly."""

from functools import partial
from importlib.metadata import version
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QSettings, Qt, QTimer
from PySide6.QtGui import QAction, QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication, QIcon
from PySide6.QtWidgets import (
    QMainWindow,
    QMessageBox,
    QPushButton,
    QStackedWidget,
    QTabBar,
    QWidget,
)

from fivetribes.contract.discovery import Catalogue
from fivetribes.running.compiling import Compiler
from fivetribes_desktop import theme
from fivetribes_desktop.style import apply_theme
from fivetribes_desktop.window.commands import PAGES, Commands
from fivetribes_desktop.window.files import Files, file_in
from fivetribes_desktop.window.opener import Opener, import_pages
from fivetribes_desktop.window.parts import GAP, ActionButton, Banner, Card, stack
from fivetribes_desktop.window.welcome import Welcome
from fivetribes_desktop.workers.background import Background
from fivetribes_resources import ICONS
from fivetribes_resources.samples import SAMPLES

if TYPE_CHECKING:
    from fivetribes_desktop.window.document import Document
    from fivetribes_desktop.window.model_page import ModelPage
    from fivetribes_desktop.window.workspace import Workspace


class MainWindow(QMainWindow):
    def __init__(self, catalogue: Catalogue, settings: QSettings) -> None:
        super().__init__()
        self._catalogue, self._settings = catalogue, settings
        self._compiler = Compiler(list(catalogue.plugins.values()))
        self._compile_timer = QTimer(self, interval=1000)
        self.workspace: Workspace | None = None
        self._apply_theme()
        self.setWindowTitle("Five Tribes")
        self.setWindowIcon(QIcon(str(ICONS / "app.svg")))
        self.setAcceptDrops(True)
        self.commands = Commands(self.menuBar())
        self.opener = Opener()
        self.banner = Banner()
        self._files = Files(self, self.commands, self.opener, self.banner, settings)
        self.page_tabs = QTabBar(expanding=False)
        self.page_tabs.setProperty("look", "pages")
        for page in PAGES:
            self.page_tabs.addTab(page)
        self._turn_to("Model")
        self.page_tabs.hide()
        self.welcome = Welcome(self.commands.open, self._files.recent())
        self._pages = QStackedWidget()
        self._pages.addWidget(self.welcome)
        self._lay_out()
        self._connect()
        self.banner.say("\n".join(catalogue.problems))
        geometry: Any = settings.value("geometry")
        if geometry is None or not self.restoreGeometry(geometry):
            room = self.screen().availableSize()
            self.resize(min(1440, room.width() - 16), min(860, room.height() - 40))

    @property
    def model_page(self) -> "ModelPage | None":
        return None if self.workspace is None else self.workspace.model_page

    def _lay_out(self) -> None:
        samples = QPushButton("Samples")
        samples.setProperty("look", "menu")
        samples.setMenu(self.commands.samples)
        bar = Card("bar", horizontal=True)
        bar.box.setContentsMargins(GAP, 0, GAP, 1)
        bar.setMinimumHeight(samples.sizeHint().height() + 14)
        left, right = QWidget(), QWidget()
        stack(left, ActionButton(self.commands.open), samples, horizontal=True, gap=6).addStretch()
        stack(right, horizontal=True).addWidget(self.opener, 0, Qt.AlignmentFlag.AlignRight)
        bar.box.addWidget(left, 1)
        bar.box.addWidget(self.page_tabs, 0, Qt.AlignmentFlag.AlignBottom)
        bar.box.addWidget(right, 1)
        body = stack(None, self.banner, self._pages)
        body.setStretch(1, 1)
        body.setContentsMargins(GAP, GAP, GAP, GAP)
        centre = QWidget()
        stack(centre, bar, gap=0).addLayout(body, 1)
        self.setCentralWidget(centre)

    def _connect(self) -> None:
        commands = self.commands
        commands.quit.triggered.connect(self.close)
        commands.about.triggered.connect(self._about)
        commands.themes.triggered.connect(self._theme_chosen)
        for choice in commands.themes.actions():
            choice.setChecked(choice.data() == self._settings.value("theme", "system"))
        self.welcome.chosen.connect(self.open_file)
        commands.pages.triggered.connect(self._page_chosen)
        self.page_tabs.currentChanged.connect(self._show_page)
        self.opener.ready.connect(self._show_data)
        self._compile_timer.timeout.connect(self._compile_next)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._apply_theme)

    def prepare_in_background(self) -> None:
        """Use the time that the user takes to choose a file."""
        importer = Background(self)
        importer.done.connect(self._build_workspace)
        QTimer.singleShot(100, self, partial(importer.run, import_pages))
        self._compile_timer.start()

    def _compile_next(self) -> None:
        if not self._compiler.start_next():
            self._compile_timer.stop()

    def open_file(self, path: str) -> None:
        self._files.open(path)

    def _page_chosen(self, choice: QAction) -> None:
        self._turn_to(choice.data())

    def _turn_to(self, page: str) -> None:
        self.page_tabs.setCurrentIndex(list(PAGES).index(page))

    def _show_page(self, index: int) -> None:
        if self.workspace is not None:
            self.workspace.show_page(list(PAGES)[index])

    def _build_workspace(self) -> "Workspace":
        from fivetribes_desktop.window.workspace import Workspace

        if self.workspace is None:
            self.workspace = Workspace(self._catalogue, self.commands, self._compiler, self.opener)
            self.workspace.shown.connect(self._files.follow)
            self.workspace.turned.connect(self._turn_to)
            self._pages.addWidget(self.workspace)
            self.workspace.ensurePolished()
        return self.workspace

    def _show_data(self, document: "Document") -> None:
        workspace = self._build_workspace()
        workspace.add(document)
        self._pages.setCurrentWidget(workspace)
        self.page_tabs.show()

    def _theme_chosen(self, choice: QAction) -> None:
        self._settings.setValue("theme", choice.data())
        self._apply_theme()

    def _apply_theme(self) -> None:
        name = self._settings.value("theme", "system")
        system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        apply_theme(theme.DARK if name == "dark" or (name == "system" and system_is_dark) else theme.LIGHT)
        if self.workspace is not None:
            self.workspace.restyle()

    def _about(self) -> None:
        credits = "\n".join(f"{sample.title}: {sample.credit}" for sample in SAMPLES)
        text = f"Five Tribes {version('fivetribes')}\nOpen a data file, pick an algorithm and watch it learn."
        QMessageBox.about(self, "About Five Tribes", f"{text}\n\nSamples\n{credits}")

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if file_in(event.mimeData()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        if path := file_in(event.mimeData()):
            event.acceptProposedAction()
            if self.workspace is None or not self.workspace.page.take_file(path):
                self.open_file(path)

    def closeEvent(self, event: QCloseEvent) -> None:
        self._settings.setValue("geometry", self.saveGeometry())
        for timer in self.findChildren(QTimer):
            timer.stop()
        self._compiler.close()
        if self.workspace is not None:
            self.workspace.stop_everything()
        Background.finish_all()
        super().closeEvent(event)
