"""Runs exports off the GUI thread, and says how each is going just under the button that began it."""

from collections.abc import Callable
from typing import Any, NamedTuple

from PySide6.QtCore import QPoint, Qt, QTimer, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QFrame, QGridLayout, QProgressBar, QToolButton, QWidget

from fivetribes.contract.algorithm import Progress
from fivetribes.translation import tr
from fivetribes_desktop.log import explain
from fivetribes_desktop.text import label
from fivetribes_desktop.workers.background import Background

_WIDTH, _GAP = 330, 4  # pixels
_SHOWN_MILLISECONDS = 5000
_STEPS = 1000
_PAINTING_SECONDS = 0.15  # for what the dialog or the menu covered, before the work fights for the GIL


class ExportNotice(QFrame):
    """It belongs to the window, so that an export outlives the view that it came from."""

    def __init__(self, window: QWidget, corner: QPoint) -> None:
        """`corner` is where its top right goes, in the window."""
        super().__init__(window)
        self._corner, self._window = corner, window
        self.setProperty("look", "offer")
        self.message, self.button = label(wrap=True), QToolButton()
        self.opener, self._written = QToolButton(), ""
        self.opener.setText(tr("Open"))
        self.opener.clicked.connect(self._open)
        self.bar = QProgressBar(textVisible=False, maximum=0)
        grid = QGridLayout(self)
        grid.setContentsMargins(10, 6, 6, 6)
        grid.addWidget(self.message, 0, 0)
        grid.addWidget(self.opener, 0, 1, Qt.AlignmentFlag.AlignTop)
        grid.addWidget(self.button, 0, 2, Qt.AlignmentFlag.AlignTop)
        grid.addWidget(self.bar, 1, 0, 1, 3)
        self.opener.hide()
        grid.setColumnStretch(0, 1)
        self._finish: Callable[[Any], str]
        self._work = Background(self)
        self._work.progressed.connect(self._progressed)
        self._work.done.connect(self._done)
        self._work.failed.connect(self.refuse)
        self._fading = QTimer(self, singleShot=True, interval=_SHOWN_MILLISECONDS)
        self._fading.timeout.connect(self._dismiss)
        self.button.clicked.connect(self._clicked)
        for earlier in notices_of(window):
            if not earlier.busy:
                earlier._dismiss()

    @property
    def busy(self) -> bool:
        return self._work.busy

    def run(
        self, doing: str, job: Callable[[], Any], finish: Callable[[Any], str], to_open: str = ""
    ) -> None:
        """`finish` gets the job's result on the GUI thread, and returns what to say. With a file `to_open`,
        the notice then stays and offers it."""
        self._finish, self._written = finish, to_open
        self._work.run(job, after=_PAINTING_SECONDS)
        self._say(doing)

    def refuse(self, error: Exception) -> None:
        """This stays until it is dismissed."""
        self.setProperty("look", "banner")
        self.message.setProperty("look", "error")
        for widget in (self, self.message):
            widget.style().polish(widget)
        self._say(explain(tr("Exporting"), error))

    def _progressed(self, progress: Progress) -> None:
        self.bar.setMaximum(_STEPS if progress.total else 0)
        self.bar.setValue(_STEPS * progress.step // (progress.total or 1))

    def _done(self, result: Any) -> None:
        self.opener.setVisible(bool(self._written))
        self._say(self._finish(result))
        if not self._written:
            self._fading.start()

    def _open(self) -> None:
        if QDesktopServices.openUrl(QUrl.fromLocalFile(self._written)):
            self._dismiss()

    def _clicked(self) -> None:
        if self.busy:
            self._work.cancel()
            self._say(tr("The export was stopped."))
            self._fading.start()
        else:
            self._dismiss()

    def _dismiss(self) -> None:
        self.hide()
        self.deleteLater()

    def _say(self, text: str) -> None:
        self.message.setText(text)
        self.button.setText(tr("Cancel") if self.busy else tr("Dismiss"))
        self.bar.setVisible(self.busy)
        self._place()
        self.show()
        self.raise_()

    def _place(self) -> None:
        self.ensurePolished()
        self.resize(_WIDTH, self.heightForWidth(_WIDTH))
        left = max(min(self._corner.x(), self._window.width()) - _WIDTH, 0)
        self.move(left, min(self._corner.y(), self._window.height() - self.height()) + _GAP)
        for other in sorted(notices_of(self._window), key=QWidget.y):
            if other is not self and other.geometry().intersects(self.geometry()):
                self.move(left, other.geometry().bottom() + _GAP)


class Teller(NamedTuple):
    """Where to say how it went. The card may be gone by then."""

    window: QWidget
    corner: QPoint

    @classmethod
    def under(cls, button: QWidget) -> "Teller":
        return cls(button.window(), button.mapTo(button.window(), button.rect().bottomRight()))

    def notice(self) -> ExportNotice:
        return ExportNotice(self.window, self.corner)

    def refuse(self, error: Exception) -> None:
        self.notice().refuse(error)


def notices_of(window: QWidget) -> list[ExportNotice]:
    return [child for child in window.children() if isinstance(child, ExportNotice) and not child.isHidden()]
