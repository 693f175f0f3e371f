"""Reads or edits data off the GUI thread, with progress and Cancel."""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QProgressBar, QPushButton, QWidget

from fivetribes.contract.challenge import ChallengeSpec
from fivetribes.errors import InputError
from fivetribes.lazy import load
from fivetribes.translation import tr
from fivetribes_desktop.log import explain
from fivetribes_desktop.window.parts import Line, stack
from fivetribes_desktop.workers.background import Background, on_gui_thread
from fivetribes_desktop.workers.importing import import_plots, import_widgets

if TYPE_CHECKING:
    from fivetribes.contract.algorithm import Progress, Steps
    from fivetribes.data.readers import ReadOptions
    from fivetribes_desktop.window.document import Document, Origin


def import_pages() -> None:
    """The slow imports, kept away from the first paint and, if they have no Qt, from the GUI thread."""
    for module in ("running.curves", "running.picks", "running.rehearsal", "storage.project"):
        import_module(f"fivetribes.{module}")
    parts = (
        "..views.network",
        "..views.source_table",
        ".run_list",
        ".results",
        ".settings_card",
        ".workspace",
    )
    import_widgets(partial(import_module, package=__package__), *parts)


def import_parts_of(spec: ChallengeSpec | None) -> None:
    """A problem's or an environment's own panel and views."""
    if spec is not None:
        import_plots(load, spec.panel, *(view.widget for view in spec.views))


class Attempt(NamedTuple):
    """Work that reads a file, kept so that it can be tried again with other options."""

    origin: "Origin | None"
    options: "ReadOptions | None"
    job: Callable[["ReadOptions | None"], "Steps[Document]"]


class Opener(QWidget):
    ready = Signal(object)  # a Document
    opened = Signal(object)  # anything else that a job gave, such as a project
    refused = Signal(object)  # an InputError; `attempt` is set if it came from reading

    def __init__(self) -> None:
        super().__init__()
        self.attempt: Attempt | None = None
        self.preparations: list[Callable[[], object]] = []  # for showing a file; each gets a turn of its own
        self._label = Line(style="muted")
        self._label.setMinimumWidth(160)
        self._bar = QProgressBar(textVisible=False)
        self._bar.setFixedWidth(110)
        self.cancel_button = QPushButton(tr("Cancel"))
        self.cancel_button.clicked.connect(self.cancel)
        stack(self, self._label, self._bar, self.cancel_button, horizontal=True)
        self._background = Background(self)
        self._background.done.connect(self._done)
        self._background.failed.connect(self._failed)
        self._background.progressed.connect(self._progressed)
        self.hide()

    @property
    def busy(self) -> bool:
        return self._background.busy

    def open(self, origin: "Origin", options: "ReadOptions | None" = None) -> None:
        def job(options: "ReadOptions | None") -> "Steps[Document]":
            import_pages()
            on_gui_thread(self.preparations)  # first, or reading would fight them for the GIL
            from fivetribes_desktop.window.document import opening

            document = yield from opening(origin, options)
            import_parts_of(getattr(document.source, "spec", None))
            return document

        name = Path(origin).name if isinstance(origin, str) else origin.name
        self.read(tr("Reading {name}", name=name), Attempt(origin, options, job))

    def read(self, doing: str, attempt: Attempt) -> None:
        self.work(doing, partial(attempt.job, attempt.options))
        self.attempt = attempt

    def work(self, doing: str, job: Callable[[], Any]) -> None:
        """`job` gives a Document, or the steps to one."""
        self.attempt = None
        self._label.setText(doing)
        self._bar.setRange(0, 0)
        self.show()
        self._background.run(job)

    def give(self, document: "Document") -> None:
        """For an edit that takes no time."""
        self.cancel()
        self.ready.emit(document)

    def cancel(self) -> None:
        self._background.cancel()
        self.hide()

    def _progressed(self, progress: "Progress") -> None:
        self._bar.setRange(0, 1000 if progress.total else 0)
        self._bar.setValue(1000 * progress.step // (progress.total or progress.step + 1))

    def _done(self, result: object) -> None:
        from fivetribes_desktop.window.document import Document

        self.hide()
        (self.ready if isinstance(result, Document) else self.opened).emit(result)

    def _failed(self, error: Exception) -> None:
        self.hide()
        self.refused.emit(
            error if isinstance(error, InputError) else InputError(explain(self._label.text(), error))
        )
