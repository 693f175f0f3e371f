"""The timeline under a run that has ended. Its steps are recorded when it is first touched."""

from PySide6.QtCore import QSignalBlocker, QTimer, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QToolButton, QWidget

from fivetribes.contract.algorithm import Progress
from fivetribes.running.reel import MOST_MOMENTS, Moment
from fivetribes.running.replay import Replay, obstacle_to_replay, replaying
from fivetribes.translation import tr
from fivetribes_desktop.forms.slider import Slider
from fivetribes_desktop.log import explain
from fivetribes_desktop.text import label
from fivetribes_desktop.window.parts import action, stack
from fivetribes_desktop.window.transport import transport_icon
from fivetribes_desktop.workers.background import Background
from fivetribes_desktop.workers.pace import DEFAULT_PACE
from fivetribes_desktop.workers.worker import Worker


class Timeline(QWidget):
    """It holds the steps of one run only, so memory does not grow with the list of runs."""

    moved = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.replay: Replay | None = None
        self.pace = DEFAULT_PACE
        self.problem = ""
        self.fraction: float | None = None  # of the stage that is being recorded
        self._worker: Worker | None = None
        self._playing = False
        self._recorder = Background(self)
        self._clock = QTimer(self, singleShot=True)
        self.slider = Slider()
        self.slider.setAccessibleName(tr("Timeline"))
        self.slider.setToolTip(tr("Drag to see the run at an earlier step"))
        self.position = label(style="muted")
        self.back = action(self, tr("Step back"), lambda: self._nudge(-1), "Shift+F7")
        self.play = action(self, tr("Replay"), self._play_or_pause, "F9")
        self.forward = action(self, tr("Step forward"), lambda: self._nudge(1))
        self.buttons = {each: self._button(each) for each in (self.back, self.play, self.forward)}
        row = stack(self, *self.buttons.values(), self.slider, self.position, horizontal=True, gap=2)
        row.setStretchFactor(self.slider, 1)
        self.position.setContentsMargins(6, 0, 0, 0)
        self.slider.valueChanged.connect(self._moved)
        self.slider.actionTriggered.connect(self._halt)
        self._clock.timeout.connect(self._advance)
        self._recorder.done.connect(self._recorded)
        self._recorder.progressed.connect(self._progressed)
        self._recorder.failed.connect(self._failed)
        self.hide()

    def _button(self, source: QAction) -> QToolButton:
        button = QToolButton()
        button.setAutoRepeat(source is not self.play)
        button.setDefaultAction(source)
        button.setAccessibleName(source.text())
        return button

    @property
    def busy(self) -> bool:
        return self._recorder.busy

    @property
    def rewound(self) -> bool:
        return self._worker is not None and self.slider.value() < self.slider.maximum()

    @property
    def moment(self) -> Moment | None:
        """The earlier step to show, if the handle is on one that has been recorded."""
        return self.replay[self.slider.value()] if self.replay is not None and self.rewound else None

    def follow(self, worker: Worker | None) -> None:
        if worker is not None and not (worker.outcome and worker.drawable and worker.job.model is not None):
            worker = None
        if worker is not self._worker:
            self._worker, self.replay, self.problem, self.fraction, self._playing = (
                worker,
                None,
                "",
                None,
                False,
            )
            self._recorder.cancel()
            steps = None if worker is None else worker.steps_taken
            self._span(MOST_MOMENTS if steps is None else min(steps, MOST_MOMENTS), 1.0)
            self.setVisible(worker is not None)
        self._describe()

    def to_end(self) -> None:
        self._playing = False
        self.slider.setValue(self.slider.maximum())

    def _span(self, last: int, share: float) -> None:
        with QSignalBlocker(self.slider):
            self.slider.setRange(0, last)
            self.slider.setPageStep(max(1, last // 10))
            self.slider.setValue(round(share * last))

    def _moved(self) -> None:
        if self.rewound and self.replay is None and not self.busy and (worker := self._worker) is not None:
            self.problem = ""
            self._recorder.run(lambda: replaying(worker.job))
        elif not self.rewound and self.busy:  # going back to the end calls it off
            self._recorder.cancel()
            self.fraction = None
        self._describe()
        self.moved.emit()

    def _progressed(self, progress: Progress) -> None:
        self.fraction = min(1.0, progress.step / progress.total) if progress.total else None
        self._describe(progress.step)
        self.moved.emit()

    def _recorded(self, replay: Replay) -> None:
        """The handle stays where it was put, on what is now the true scale."""
        self.replay, self.fraction, last = replay, None, len(replay) - 1
        share = self.slider.value() / max(1, self.slider.maximum())
        self._span(last, min(share, (last - 1) / last) if last else 1.0)
        self._moved()
        self._wait_for_next()

    def _failed(self, error: Exception) -> None:
        self.problem, self.fraction = explain(tr("Replaying this run"), error), None
        self.to_end()

    def _nudge(self, by: int) -> None:
        self._halt()
        self.slider.setValue(self.slider.value() + by)

    def _halt(self) -> None:
        self._playing = False
        self._describe()

    def _play_or_pause(self) -> None:
        self._playing = not self._playing
        if self._playing and not self.rewound:
            self.slider.setValue(0)
        elif self.busy and not self._playing:
            self.to_end()
        self._describe()
        self._wait_for_next()

    def _wait_for_next(self) -> None:
        if self._playing and self.replay is not None:
            self._clock.start(round(1000 * self.pace.replayed_step(len(self.replay))))

    def _advance(self) -> None:
        if self._playing:
            self.slider.setValue(self.slider.value() + 1)
            self._wait_for_next()

    def _describe(self, recorded: int | None = None) -> None:
        if (worker := self._worker) is None:
            return
        self._playing &= self.rewound
        obstacle = obstacle_to_replay(worker.job)
        self.setEnabled(not obstacle and self.slider.maximum() > 0)
        self.setToolTip(obstacle)
        self.play.setText(tr("Pause the replay") if self._playing else tr("Replay"))
        self.buttons[self.play].setAccessibleName(self.play.text())
        shapes = {self.back: "back", self.play: "pause" if self._playing else "play", self.forward: "forward"}
        for each, shape in shapes.items():
            each.setIcon(transport_icon(shape))
        if not self.busy:
            self.position.setText(self._position(worker))
        elif recorded is not None:
            self.position.setText(tr("recording… {step:,}", step=recorded))

    def _position(self, worker: Worker) -> str:
        if self.replay is not None:
            step, total = self.replay[self.slider.value()].number, self.replay[-1].number
        elif worker.steps_taken is not None:
            step = total = worker.steps_taken + 1
        else:
            return tr("last step")
        widest = tr("step {step:,} of {total:,}", step=total, total=total)
        self.position.setMinimumWidth(
            self.fontMetrics().horizontalAdvance(widest) + 10
        )  # keeps the slider still
        return (
            tr("step {step:,} of {total:,}", step=step, total=total)
            if total > 1
            else tr("learnt in one step")
        )
