"""The ways in which data gets into the window, and what happens when it is refused."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QMimeData, QObject, QSettings, Signal
from PySide6.QtGui import QAction, QGuiApplication
from PySide6.QtWidgets import QFileDialog, QWidget

from fivetribes.contract.challenge import ChallengeSpec
from fivetribes.errors import InputError
from fivetribes.storage.files import SUFFIX, is_project
from fivetribes.translation import tr
from fivetribes_desktop.text import as_caption
from fivetribes_desktop.window.commands import Commands
from fivetribes_desktop.window.opener import Attempt, Opener, import_pages, import_parts_of
from fivetribes_desktop.window.parts import Banner
from fivetribes_resources.samples import SAMPLES

if TYPE_CHECKING:
    from fivetribes.data.readers import Ambiguous
    from fivetribes_desktop.window.document import Document

_DATA = (
    "*.csv *.tsv *.tab *.txt *.data *.dat *.arff *.basket *.conll* *.pl *.pro *.facts *.bif *.tsp "
    "*.xlsx *.xlsm *.xls *.ods"
)
FILE_TYPES = tr("Data ({data});;All files (*)", data=_DATA)
_ALL_TYPES = tr(
    "Data and projects ({data} *{suffix});;Projects (*{suffix});;All files (*)", data=_DATA, suffix=SUFFIX
)
_MOST_RECENT_FILES = 8


def file_in(data: QMimeData | None) -> str:
    """The first file that was dropped or copied."""
    return next((url.toLocalFile() for url in (data.urls() if data else ()) if url.isLocalFile()), "")


class Files(QObject):
    """The readers are imported inside the methods, because the first paint does not need them."""

    project_wanted = Signal(str)
    lesson_wanted = Signal(str)

    def __init__(
        self, window: QWidget, commands: Commands, opener: Opener, banner: Banner, settings: QSettings
    ) -> None:
        super().__init__(window)
        self._window, self._commands, self._settings = window, commands, settings
        self._opener, self._banner = opener, banner
        self.opened: set[str] = set()
        self._current: Document | None = None
        self._refused: Attempt | None = None
        for sample in SAMPLES:
            commands.samples.addAction(tr(sample.title)).setData(str(sample.path))
        self._list_recent()
        commands.open.triggered.connect(self._ask_for_file)
        commands.open_folder.triggered.connect(self._ask_for_folder)
        commands.samples.triggered.connect(self._open_listed)
        commands.challenges.triggered.connect(self._pose_listed)
        commands.recent.triggered.connect(self._open_listed)
        commands.paste.triggered.connect(self._paste)
        commands.reading.triggered.connect(self._read_again)
        banner.remedy.clicked.connect(self._try_again)
        opener.refused.connect(self._explain)

    def open(self, path: str) -> None:
        if Path(path).suffix.lower() == ".toml":
            return self.lesson_wanted.emit(path)
        (self.project_wanted.emit if is_project(path) else self._opener.open)(str(Path(path).absolute()))

    def offer(self, specs: Iterable[ChallengeSpec]) -> None:
        """List these problems and environments in the menu, which is hidden while there are none."""
        menu, kind = self._commands.challenges, ""
        for spec in sorted(specs, key=lambda spec: spec.kind, reverse=True):
            if kind not in ("", spec.kind):
                menu.addSeparator()
            kind = spec.kind
            menu.addAction(as_caption(spec.title)).setData(spec)
        menu.menuAction().setVisible(not menu.isEmpty())

    def pose(self, spec: ChallengeSpec) -> None:
        current = self._current

        def job() -> "Document":
            import_pages()
            from fivetribes_desktop.window.document import posing

            document = posing(spec, current.source if current else None)
            import_parts_of(spec)
            return document

        self._opener.work(tr("Setting up {title}", title=spec.title), job)

    def recent(self) -> list[str]:
        paths: Any = self._settings.value("recent", [], list)
        return [str(path) for path in paths]

    def follow(self, document: "Document") -> None:
        """This is now the open data."""
        self._current, path = document, document.origin
        self._commands.reading.setEnabled(path is not None)
        self._banner.say("")
        if document.edit == "open" and isinstance(path, str) and all(Path(path) != s.path for s in SAMPLES):
            self.remember(path)

    def forget(self) -> None:
        """No data is open any more."""
        self._current = None
        self._commands.reading.setEnabled(False)

    def remember(self, path: str) -> None:
        self.opened.add(path)
        self._settings.setValue("recent", list(dict.fromkeys([path, *self.recent()]))[:_MOST_RECENT_FILES])
        self._list_recent()

    def _list_recent(self) -> None:
        menu = self._commands.recent
        menu.clear()
        for path in self.recent():
            menu.addAction(as_caption(path)).setData(path)
        menu.setEnabled(not menu.isEmpty())

    def _open_listed(self, entry: QAction) -> None:
        self.open(entry.data())

    def _pose_listed(self, entry: QAction) -> None:
        self.pose(entry.data())

    def _ask_for_file(self) -> None:
        folder = self._last_folder()
        path, _ = QFileDialog.getOpenFileName(self._window, tr("Open data or a project"), folder, _ALL_TYPES)
        if path:
            self.open(path)

    def _ask_for_folder(self) -> None:
        title = tr("Open a folder with a subfolder of pictures for each class")
        if path := QFileDialog.getExistingDirectory(self._window, title, self._last_folder()):
            self.open(path)

    def _last_folder(self) -> str:
        return next((str(Path(path).parent) for path in self.recent()), "")

    def _paste(self) -> None:
        from fivetribes.data.readers import Pasted

        clipboard = QGuiApplication.clipboard()
        if path := file_in(clipboard.mimeData()):
            self.open(path)
        elif clipboard.text().strip():
            self._opener.open(Pasted(clipboard.text()))
        else:
            self._banner.say(tr("There is nothing to paste. Copy some cells in a spreadsheet first."))

    def _explain(self, error: InputError) -> None:
        from fivetribes.data.readers import Ambiguous

        self._refused = attempt = self._opener.attempt
        origin = attempt and attempt.origin
        if attempt is None or origin is None or (isinstance(origin, str) and not Path(origin).exists()):
            self._banner.say(str(error))
        elif isinstance(error, Ambiguous):
            self._ask_how_to_read(attempt, error)
        else:
            self._banner.say(str(error), tr("Choose how to read it…"))

    def _try_again(self) -> None:
        assert self._refused is not None
        self._ask_how_to_read(self._refused)

    def _read_again(self) -> None:
        from fivetribes_desktop.window.document import opening

        assert self._current is not None and self._current.origin is not None
        origin = self._current.origin
        # Kinds are dropped: with another sheet or header row, the columns that they name may be gone.
        self._ask_how_to_read(
            Attempt(origin, self._current.options.changed(kinds=None), partial(opening, origin))
        )

    def _ask_how_to_read(self, attempt: Attempt, question: "Ambiguous | None" = None) -> None:
        from fivetribes_desktop.window.reading_dialog import ReadingDialog

        assert attempt.origin is not None
        dialog = ReadingDialog(self._window, attempt.origin, attempt.options, question)
        dialog.chosen.connect(
            lambda options: self._opener.read(tr("Reading"), attempt._replace(options=options))
        )
        dialog.open()
