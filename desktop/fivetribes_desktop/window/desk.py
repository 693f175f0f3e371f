"""What fills the window: the first screen, or the workspace of the open project."""

from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QCoreApplication, QEvent
from PySide6.QtWidgets import QStackedWidget

from fivetribes.translation import marked, tr
from fivetribes_desktop.runtime import Collector
from fivetribes_desktop.window.commands import PAGES, PLAYGROUND
from fivetribes_desktop.window.opener import import_pages
from fivetribes_desktop.window.playground.holder import PlaygroundHolder
from fivetribes_desktop.window.project.loader import Opened
from fivetribes_desktop.window.welcome import Welcome
from fivetribes_desktop.workers.background import on_gui_thread

if TYPE_CHECKING:
    from fivetribes_desktop.window.document import Document
    from fivetribes_desktop.window.main_window import MainWindow
    from fivetribes_desktop.window.workspace import Workspace

_BYTES_WORTH_A_PAUSE = 10 << 20  # freeing all of a closed project takes a tenth of a second


class Desk(QStackedWidget):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__()
        self._window, self._keeper = window, window.keeper
        self.workspace: Workspace | None = None  # it may be built ahead of any data
        self.playground: PlaygroundHolder | None = None
        window.opener.preparations = [self.prepared_workspace, self._polish]
        self.welcome = Welcome(window.commands, window.catalogue.challenges.values())
        self.welcome.posed.connect(window.files.pose)
        self.welcome.chosen.connect(window.open_file)
        self.addWidget(self.welcome)
        self._greet()

    def prepared_workspace(self) -> "Workspace":
        from fivetribes_desktop.window.workspace import Workspace

        if self.workspace is None:
            window = self._window
            self.workspace = Workspace(
                self, window.catalogue, window.commands, window.compiler, window.opener
            )
            self.workspace.executor = window.cluster.executor
            self.workspace.shown.connect(window.files.follow)
            self.workspace.turned.connect(window.bar.turn_to)
            self.workspace.changed.connect(self._keeper.notice_change)
            self.addWidget(self.workspace)
        return self.workspace

    def _polish(self) -> None:
        self.prepared_workspace().ensurePolished()

    def preparing(self) -> None:
        """A background job that builds the workspace ahead of any data."""
        import_pages()
        on_gui_thread(self._window.opener.preparations)

    def show_page(self, index: int) -> None:
        if index == len(PAGES):
            self.show_playground()
        elif self.workspace is not None:
            self.workspace.show_page(list(PAGES)[index])
            if self._keeper.workspace is not None:
                self.setCurrentWidget(self.workspace)

    def show_start(self, index: int) -> None:
        (self.show_welcome, self.show_playground)[index]()

    def show_playground(self, **set_up: Any) -> None:
        """It takes what `PlaygroundPage.set_up` does. With nothing, the page is as it was left."""
        if self.playground is None:
            self.playground = PlaygroundHolder(self._window)
            self.addWidget(self.playground)
        self.playground.set_up(**set_up)
        self.setCurrentWidget(self.playground)
        self._window.bar.turn_to(PLAYGROUND)

    def show_work(self) -> None:
        self._offer_work(True)

    def show_welcome(self) -> None:
        self.setCurrentWidget(self.welcome)
        self._offer_work(False)

    def show_data(self, document: "Document") -> None:
        workspace = self.prepared_workspace()
        if self._keeper.workspace is None or (document.edit == "open" and not workspace.has_results):
            # No run holds the earlier data, so saving this onto the same project would lose it.
            self._keeper.workspace = None
            workspace.add(document)
            self._keeper.follow(workspace)
        else:
            workspace.add(document)
        self._offer_work(True)
        if document.edit == "open" and document.source.kind == "network":  # there is nothing to learn first
            workspace.model_page.controls.run.trigger()

    def show_project(self, opened: Opened) -> None:
        window, (project, shelter) = self._window, opened
        if self._keeper.workspace is not None:  # it comes back here: all in one turn would be a stall
            self.start_afresh()
            return window.opener.work(tr("Opening"), partial(self._with_workspace, opened))
        (workspace := self.prepared_workspace()).take(project)
        self._offer_work(True)
        if shelter is not None:
            self._keeper.autosave.adopt(shelter)
            window.offer.look()
        else:
            window.files.remember(str(project.path))
        self._keeper.follow(workspace, project, saved=shelter is None)
        window.banner.say("\n".join(project.problems))

    def start_afresh(self) -> None:
        self._window.opener.cancel()
        if (used := self._keeper.workspace) is not None:
            self.workspace = None
            self._keeper.follow(None)
            self._window.files.forget()
            if used.history.size > _BYTES_WORTH_A_PAUSE:
                Collector.thaw_wanted = True
            used.changed.disconnect()
            used.stop_everything()
            used.deleteLater()
            QCoreApplication.sendPostedEvents(used, QEvent.Type.DeferredDelete)  # it listens to the menus
        self._greet()

    def _with_workspace(self, opened: Opened) -> Opened:
        self.preparing()
        return opened

    def _greet(self) -> None:
        self.welcome.show_recent(self._window.files.recent())
        self.show_welcome()

    def _offer_work(self, there_is_data: bool) -> None:
        self._window.commands.offer_work(there_is_data)
        self._window.bar.offer_work(there_is_data)
        if there_is_data:
            self.setCurrentWidget(workspace := self.prepared_workspace())
            self._window.bar.turn_to(workspace.page_name)
        else:
            self._window.bar.turn_to(marked("Model"))
