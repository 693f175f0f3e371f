"""Says at the start which plugins are missing, and opens the Plugins dialog."""

from PySide6.QtCore import Signal

from fivetribes.contract.discovery import Catalogue
from fivetribes.contract.home import in_safe_mode
from fivetribes.lazy import load
from fivetribes.translation import tr
from fivetribes_desktop.window.parts import Banner

_MOST_PROBLEMS = 3


class PluginBanner(Banner):
    """Apart from the window's other banner, which opening a file clears."""

    restart_wanted = Signal()

    def __init__(self, catalogue: Catalogue) -> None:
        super().__init__()
        self._catalogue = catalogue
        self.remedy.clicked.connect(self.open_dialog)

    def tell(self) -> None:
        lines = self._catalogue.problems
        if len(lines) > _MOST_PROBLEMS:
            lines[_MOST_PROBLEMS - 1 :] = [
                tr("There are {count} more problems.", count=len(lines) - _MOST_PROBLEMS + 1)
            ]
        if in_safe_mode() and not lines:
            lines = [tr("Safe mode: third-party plugins are left out.")]
            self.setProperty("look", "offer")
            self.message.setProperty("look", "")
        self.say("\n".join(lines), tr("Plugins…"))

    def open_dialog(self) -> None:
        dialog = load(f"{__package__}.dialog:PluginsDialog")(self.window(), self._catalogue)
        dialog.restart_wanted.connect(self.restart_wanted)
        dialog.open()
