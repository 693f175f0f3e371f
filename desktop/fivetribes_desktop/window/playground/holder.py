"""Holds the Playground's place. Its code is too slow to import for the first screen."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QStackedWidget

from fivetribes.errors import InputError
from fivetribes.translation import tr
from fivetribes_desktop.text import label
from fivetribes_desktop.window.opener import import_pages
from fivetribes_desktop.workers.background import Background
from fivetribes_desktop.workers.importing import import_plots

if TYPE_CHECKING:
    from fivetribes_desktop.window.main_window import MainWindow
    from fivetribes_desktop.window.playground.page import PlaygroundPage

_PAINTING = "playground-points"


def _import_page() -> None:
    import_pages()
    for module in ("running.surface.sheet", "data.readers", "playground.sketch"):
        import_module(f"fivetribes.{module}")
    views = (f"fivetribes_desktop.views.{name}" for name in ("surface", "clusters"))
    import_plots(import_module, *views, f"{__package__}.page")


class PlaygroundHolder(QStackedWidget):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__()
        self._window = window
        self.page: PlaygroundPage | None = None
        self._set_up: dict[str, Any] = {}
        waiting = label(tr("Setting up the playground…"), "muted")
        waiting.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.addWidget(waiting)
        self._importer = Background(self)
        self._importer.done.connect(self._build)
        self._importer.run(_import_page)

    def set_up(self, **choices: Any) -> None:
        """As `PlaygroundPage.set_up`, as soon as there is a page. A mistake is shown in the banner."""
        self._set_up = choices or self._set_up
        if self.page is not None and choices:
            try:
                self.page.set_up(**choices)
            except InputError as error:
                self._window.banner.say(str(error))

    def _build(self) -> None:
        from fivetribes_desktop.window.playground.page import PlaygroundPage

        window = self._window
        painting = str(window.settings.value(_PAINTING, ""))
        self.page = PlaygroundPage(self, window.catalogue, window.commands, window.compiler, painting)
        self.page.data_wanted.connect(window.opener.open)
        self.set_up(**self._set_up)
        self.setCurrentIndex(self.addWidget(self.page))

    def hideEvent(self, event: QHideEvent) -> None:
        if self.page is not None:
            self._window.settings.setValue(_PAINTING, self.page.easel.sketch.painting())
