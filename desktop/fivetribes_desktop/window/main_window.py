"""The frame around the pages: it joins the menus to what carries them out, and closes cleanly."""

from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QSettings, Qt, QTimer
from PySide6.QtGui import QAction, QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication, QIcon
from PySide6.QtWidgets import QMainWindow, QMessageBox, QWidget

from fivetribes.contract.discovery import Catalogue
from fivetribes.contract.processor import ask_apart
from fivetribes.running.compiling import Compiler
from fivetribes.storage.files import is_project
from fivetribes.translation import tr
from fivetribes_desktop import theme
from fivetribes_desktop.style import apply_theme
from fivetribes_desktop.window.cluster import ClusterSetting
from fivetribes_desktop.window.commands import Commands
from fivetribes_desktop.window.desk import Desk
from fivetribes_desktop.window.files import Files, file_in
from fivetribes_desktop.window.focus import Rings, pass_focus, turn_tab
from fivetribes_desktop.window.lessons.guide import Guide
from fivetribes_desktop.window.opener import Opener
from fivetribes_desktop.window.parts import GAP, Banner, stack
from fivetribes_desktop.window.plugins.banner import PluginBanner
from fivetribes_desktop.window.project.keeper import Keeper
from fivetribes_desktop.window.project.loader import Loader
from fivetribes_desktop.window.project.offer import Offer
from fivetribes_desktop.window.project.questions import ask
from fivetribes_desktop.window.project.sharing import Sharing
from fivetribes_desktop.window.shortcuts import ShortcutList
from fivetribes_desktop.window.top_bar import TopBar
from fivetribes_desktop.workers.background import Background
from fivetribes_resources import ICONS
from fivetribes_resources.samples import SAMPLES

if TYPE_CHECKING:
    from fivetribes_desktop.window.help import HelpWindow
    from fivetribes_desktop.window.model_page import ModelPage
    from fivetribes_desktop.window.workspace import Workspace


class MainWindow(QMainWindow):
    def __init__(self, catalogue: Catalogue, settings: QSettings, recovery: Path | None = None) -> None:
        """Unsaved work is kept under `recovery`, which by default is beside the settings."""
        super().__init__()
        self.catalogue, self.settings = catalogue, settings
        self.compiler = Compiler(list(catalogue.plugins.values()))
        self._compile_timer = QTimer(self, interval=1000)
        self._may_close = False
        self.help: HelpWindow | None = None
        apply_theme(self._theme())
        QGuiApplication.setWindowIcon(QIcon(str(ICONS / "app.svg")))
        Rings(self)
        self.setAcceptDrops(True)
        recovery = recovery or Path(settings.fileName()).with_name("recovery")
        self.commands, self.opener, self.banner = Commands(self.menuBar()), Opener(), Banner()
        self.plugin_banner, self.wants_restart = PluginBanner(catalogue), False
        self.cluster = ClusterSetting(settings)
        self.bar, self.offer = TopBar(self.commands, self.opener, self.cluster), Offer(recovery)
        self.page_tabs = self.bar.tabs
        self.keeper = Keeper(self, recovery)
        self._loader = Loader(self.keeper, self.opener, catalogue)
        self.files = Files(self, self.commands, self.opener, self.banner, settings)
        self.files.offer(catalogue.challenges.values())
        self.desk, self.guide = Desk(self), Guide(self)
        self._lay_out()
        self._show_title()
        self._connect()
        self.plugin_banner.tell()
        geometry: Any = settings.value("geometry")
        if geometry is None or not self.restoreGeometry(geometry):
            room = self.screen().availableSize()
            self.resize(min(1440, room.width() - 16), min(860, room.height() - 40))

    @property
    def workspace(self) -> "Workspace | None":
        return self.desk.workspace

    @property
    def model_page(self) -> "ModelPage | None":
        return None if self.workspace is None else self.workspace.model_page

    def input_files(self) -> list[str]:
        """Those that no export may overwrite."""
        return [*(self.workspace.input_files() if self.workspace else ()), *self.files.opened]

    def _lay_out(self) -> None:
        body = stack(None, self.offer, self.plugin_banner, self.banner, self.guide.card, self.desk)
        body.setStretch(4, 1)
        body.setContentsMargins(GAP, GAP, GAP, GAP)
        centre = QWidget()
        stack(centre, self.bar, gap=0).addLayout(body, 1)
        self.setCentralWidget(centre)

    def _connect(self) -> None:
        commands, keeper = self.commands, self.keeper
        commands.new.triggered.connect(lambda: keeper.when_safe(self.desk.start_afresh))
        commands.save.triggered.connect(lambda: keeper.save())
        commands.save_as.triggered.connect(lambda: keeper.save_as())
        commands.quit.triggered.connect(self.close)
        commands.cluster.triggered.connect(self.cluster.edit)
        commands.plugins.triggered.connect(self.plugin_banner.open_dialog)
        for asker in (self.plugin_banner, commands.languages):
            asker.restart_wanted.connect(lambda: keeper.when_safe(self._restart))
        commands.languages.failed.connect(self.banner.say)
        commands.help.triggered.connect(self._help)
        commands.lessons.triggered.connect(self.guide.choose)
        self.files.lesson_wanted.connect(self.guide.open)
        commands.shortcuts.triggered.connect(lambda: ShortcutList(self, commands).show())
        commands.next_view.triggered.connect(lambda: turn_tab(self.desk, 1))
        commands.previous_view.triggered.connect(lambda: turn_tab(self.desk, -1))
        commands.about.triggered.connect(self._about)
        commands.themes.triggered.connect(self._theme_chosen)
        for choice in commands.themes.actions():
            choice.setChecked(choice.data() == self.settings.value("theme", "system"))
        commands.pages.triggered.connect(self._page_chosen)
        commands.playground.triggered.connect(lambda: self.desk.show_playground())
        self.bar.start_tabs.currentChanged.connect(self.desk.show_start)
        self.page_tabs.currentChanged.connect(self.desk.show_page)
        self.opener.ready.connect(self.desk.show_data)
        self.files.project_wanted.connect(self._loader.open)
        self.offer.accepted.connect(self._loader.recover)
        self._loader.ready.connect(self.desk.show_project)
        keeper.changed.connect(self._show_title)
        keeper.saved.connect(self.files.remember)
        for speaker in (keeper, Sharing(self, commands, keeper)):
            speaker.said.connect(self.bar.notice.say)
            speaker.failed.connect(self.banner.say)
        self._compile_timer.timeout.connect(self._compile_next)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._apply_theme)

    def prepare_in_background(self) -> None:
        """Use the time that the user takes to choose a file."""
        Background(self).run(self.desk.preparing, after=0.1)
        asker = Background(self)
        asker.done.connect(self._start_compiling)
        asker.run(ask_apart, after=0.1)

    def _start_compiling(self) -> None:
        self._compile_timer.start()

    def _compile_next(self) -> None:
        if not self.compiler.start_next():
            self._compile_timer.stop()

    def open_file(self, path: str) -> None:
        self.files.open(path)

    def _page_chosen(self, choice: QAction) -> None:
        self.bar.turn_to(choice.data())

    def _show_title(self) -> None:
        path, workspace = self.keeper.path, self.keeper.workspace
        name = path.name if path else workspace.source.name if workspace else ""
        self.setWindowTitle(f"{name}[*] – Five Tribes" if name else "Five Tribes")
        self.setWindowModified(self.keeper.unsaved)

    def _theme_chosen(self, choice: QAction) -> None:
        self.settings.setValue("theme", choice.data())
        self._apply_theme()

    def _theme(self) -> theme.Theme:
        name = self.settings.value("theme", "system")
        system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        return theme.DARK if name == "dark" or (name == "system" and system_is_dark) else theme.LIGHT

    def _apply_theme(self) -> None:
        apply_theme(self._theme())
        if self.workspace is not None:
            self.workspace.restyle()

    def _help(self) -> None:
        from fivetribes_desktop.window.help import HelpWindow

        if self.help is None:
            self.help = HelpWindow(self, self.catalogue.plugins)
            if geometry := self.settings.value("help-geometry"):
                self.help.restoreGeometry(geometry)
        if (page := self.model_page) is not None:
            page.algorithms.chosen.connect(self.help.follow, Qt.ConnectionType.UniqueConnection)
        if (played := self.desk.playground) is not None and played.page and played.isVisible():
            return self.help.open_on(played.page.plugin)
        self.help.open_on(page.settings.plugin if page else None)

    def _about(self) -> None:
        credits = "\n".join(tr("{title}: {value}", title=tr(s.title), value=s.credited(tr)) for s in SAMPLES)
        text = tr(
            "Five Tribes {version}\nOpen a data file, pick an algorithm and watch it learn.",
            version=version("fivetribes"),
        )
        QMessageBox.about(self, tr("About Five Tribes"), f"{text}\n\n{tr('Samples')}\n{credits}")

    def focusNextPrevChild(self, forwards: bool) -> bool:
        return pass_focus(self, forwards)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if file_in(event.mimeData()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        if path := file_in(event.mimeData()):
            event.acceptProposedAction()
            page = self.workspace.page if self.workspace and self.workspace.isVisible() else None
            if page is None or is_project(path) or not page.take_file(path):
                self.open_file(path)

    def _restart(self) -> None:
        self.wants_restart = True
        self.close_unasked()

    def close_unasked(self) -> None:
        self._may_close = True
        self.close()

    def closeEvent(self, event: QCloseEvent) -> None:
        from fivetribes_desktop.export.notices import notices_of

        if not self._may_close and any(notice.busy for notice in notices_of(self)):
            event.ignore()
            go_on = {tr("Stop it and close"): partial(self.keeper.when_safe, self.close_unasked)}
            return ask(
                self, tr("An export is still being written."), tr("Closing now would stop it."), {}, go_on
            )
        if not self._may_close and (self.keeper.unsaved or self.keeper.busy):
            event.ignore()
            return self.keeper.when_safe(self.close_unasked)
        self.settings.setValue("geometry", self.saveGeometry())
        for timer in self.findChildren(QTimer):
            timer.stop()
        if self.help is not None:
            self.settings.setValue("help-geometry", self.help.saveGeometry())
            self.help.close()
        if self.workspace is not None:
            self.workspace.stop_everything()
        Background.finish_all()
        self.compiler.close()  # last, or a run that is being interpreted would start to compile
        self.keeper.autosave.close()
        super().closeEvent(event)
