"""The button that learns a model again, where a project could hold only its settings and results."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QPushButton

from fivetribes.running.run import Run
from fivetribes.translation import tr
from fivetribes_desktop.log import explain
from fivetribes_desktop.workers.background import Background


class RefitButton(QPushButton):
    done = Signal()
    failed = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self._run: Run | None = None
        self._learner = Background(self)
        self.setToolTip(
            tr("A project keeps this run's settings and results. To predict, it must learn again.")
        )
        self.clicked.connect(self._start_or_stop)
        self._learner.done.connect(self._done)
        self._learner.failed.connect(self._failed)
        self.follow(None)

    @property
    def busy(self) -> bool:
        return self._learner.busy

    def follow(self, run: Run | None) -> None:
        if run is not self._run:
            self._learner.cancel()
        self._run = run
        self.setText(tr("Stop refitting") if self.busy else tr("Refit"))
        self.setVisible(run is not None and run.needs_refit)

    def _start_or_stop(self) -> None:
        assert self._run is not None
        if self.busy:
            self._learner.cancel()
        else:
            self._learner.run(self._run.refitting)
        self.follow(self._run)

    def _done(self) -> None:
        self.follow(self._run)
        self.done.emit()

    def _failed(self, error: Exception) -> None:
        self.follow(self._run)
        self.failed.emit(explain(tr("Refitting"), error))
