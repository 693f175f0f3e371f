"""What the Predict page's tabs share: a run, a headline, and work that can be stopped."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLabel, QWidget

from fivetribes.contract.algorithm import Progress, Result, Steps
from fivetribes.running.compiling import Compiler
from fivetribes.running.run import Run
from fivetribes.translation import tr
from fivetribes_desktop.log import explain
from fivetribes_desktop.text import label
from fivetribes_desktop.window.results import Headline
from fivetribes_desktop.window.run_status import Status
from fivetribes_desktop.workers.background import Background
from fivetribes_desktop.workers.worker import Worker


class Tab(QWidget):
    eager = False  # otherwise it does no work until it is on show
    changed = Signal()  # `busy` or `progress` has

    def __init__(self, compiler: Compiler) -> None:
        super().__init__()
        self.headline = Headline()
        self.headline.switch.hide()
        self.worker: Worker | None = None
        self.progress: Progress | None = None
        self._compiler = compiler
        self._backgrounds: list[Background] = []
        self._stale = False

    @property
    def run(self) -> Run:
        assert self.worker is not None
        return self.worker.job

    @property
    def busy(self) -> bool:
        return any(background.busy for background in self._backgrounds)

    @property
    def can_start(self) -> bool:
        return self.worker is not None

    def use_run(self, worker: Worker | None) -> None:
        self.worker, self._stale = worker, worker is not None
        self.cancel()
        if self.eager or self.isVisible():
            self._catch_up()

    def refresh(self) -> None:
        """Clear what is on show, and start to work it out for `run`."""
        raise NotImplementedError

    def restyle(self) -> None:
        """The theme has changed."""

    def stop(self) -> None:
        self.cancel()
        self.say(tr("Stopped"), tr("Press Run to start again."))

    def say(self, headline: str, *details: str, notes: list[str] | None = None, problem: str = "") -> None:
        self.headline.say(Status(headline, details), notes or [], problem)

    def refuse(self, error: Exception) -> None:
        self.say(tr("There is no prediction"), problem=explain(tr("Predicting"), error))

    def background(
        self, done: Callable[..., None], failed: Callable[[Exception], None] | None = None
    ) -> Background:
        made = Background(self)
        made.done.connect(done)
        made.failed.connect(failed or self.refuse)
        made.progressed.connect(self._progressed)
        for ended in (made.done, made.failed):
            ended.connect(self._ended)
        self._backgrounds.append(made)
        return made

    def start(self, background: Background, job: Callable[[], Steps[Any]]) -> None:
        background.run(partial(_once_compiled, job, self._compiler, self.run))
        self.changed.emit()

    def showEvent(self, event: QShowEvent) -> None:
        self._catch_up()

    def _catch_up(self) -> None:
        if self._stale:
            self._stale = False
            self.refresh()

    def cancel(self) -> None:
        for background in self._backgrounds:
            background.cancel()
        self._progressed(None)

    def _ended(self) -> None:
        self._progressed(None)

    def _progressed(self, progress: Progress | None) -> None:
        self.progress = progress
        self.changed.emit()


def message(text: str = "") -> QLabel:
    """A sentence in the middle of a card that has nothing else to show."""
    made = label(text, "muted", wrap=True)
    made.setAlignment(Qt.AlignmentFlag.AlignCenter)
    return made


def _once_compiled(job: Callable[[], Steps[Result]], compiler: Compiler, run: Run) -> Steps[Result]:
    yield from compiler.waiting(run)
    return (yield from job())
