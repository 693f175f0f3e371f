"""The default worker: a thread that steps a run, and can be paused, stepped and stopped."""

import math
import threading
import time
from collections.abc import Callable
from contextlib import closing
from typing import TYPE_CHECKING, Literal

from PySide6.QtCore import QThread

from fivetribes.running.stepping import Account, StepFinder
from fivetribes_desktop.log import explain
from fivetribes_desktop.views.base import Frame
from fivetribes_desktop.workers.pace import DEFAULT_PACE

if TYPE_CHECKING:
    from fivetribes.contract.algorithm import Progress, Steps
    from fivetribes.contract.model import Model
    from fivetribes.running.compiling import Compiler
    from fivetribes.running.run import Run

Outcome = Literal["finished", "stopped", "failed"]

_WORK_PER_SNAPSHOT = 20  # building models for the views may take one part in this many
_LONGEST_WAIT_FOR_CUE = 0.15
_SHORTEST_WAIT = 0.004  # shorter waits are saved up, since timers are coarse


class Worker(QThread):
    """The window polls it; a signal per step would flood the event loop."""

    def __init__(self, job: "Run", compiler: "Compiler") -> None:
        super().__init__()
        self.job = job
        self.pace = DEFAULT_PACE
        self.progress: Progress | None = None
        self.account: Account | None = None  # of the step that it is paused at
        self.passing: Progress | None = None  # the work on the way to the first step, or to one asked for
        self.explains = False  # whether any step has come with working
        # None where a replay would take other steps than these.
        self.steps_taken: int | None = None if job.settles or job.revises else 0
        self.paused = False
        self.outcome: Outcome | None = None
        self.problem = ""
        self.drawable = True
        self.version = 0  # rises whenever there is something new to draw
        self.cue = threading.Event()  # cleared while the window makes room for it, which would slow the fit
        self.cue.set()
        self.learning_since = math.inf
        self._compiler = compiler
        self._wake = threading.Condition()
        self._stopping = False
        self._steps_allowed = 0
        self._seeking = self._fitting = False
        self._finder = StepFinder()
        self._learning = True
        self._model: Model | None = None
        self._build_model: Callable[[], Model] | None = None  # set while `_model` is behind
        self._model_wanted = False
        self._next_snapshot = 0.0
        self._stage, self._stage_steps, self._stage_start, self._step_start = "", 0, 0.0, 0.0

    # Called on the GUI thread.

    def pause(self) -> None:
        self.paused = True

    def resume(self) -> None:
        with self._wake:
            self.paused, self._steps_allowed, self._seeking = False, 0, False
            self.account = None
            self._wake.notify()

    def step(self) -> None:
        """Pause, or if paused already, take one more step."""
        with self._wake:
            self._steps_allowed += self.paused
            self._seeking |= not self.paused
            self.paused = True
            self._wake.notify()

    def stop(self) -> None:
        with self._wake:
            self._stopping = True
            self._wake.notify()
        self.cue.set()

    def watch(self) -> None:
        """Ask for a fresh model at the next step. Unwatched runs build none."""
        self._model_wanted = True

    @property
    def hurried(self) -> bool:
        """Whether it is working with no waits, rather than paused or slowed for watching."""
        return not self.paused and not self.pace.shortest_step(len(self.job.source), 1, None, 0.0)

    def frame(self) -> Frame:
        ended, learning = self.outcome is not None, self._learning  # read first: the rest is then final
        steps, hurried = self.job.history.steps[:], learning and self.hurried
        return Frame(self.job, self._model, steps, learning, ended, paused=self.paused, hurried=hurried)

    # The rest runs on the worker thread.

    def run(self) -> None:
        outcome: Outcome = "failed"
        self._seeking = self.paused
        try:
            outcome = "finished" if self._work() else "stopped"
        except (Exception, SystemExit) as error:
            self.problem = self.job.problem = explain(self.job.plugin.title, error)
        self._build_model = self.progress = self.passing = self.account = (
            None  # they hold the algorithm's working arrays
        )
        self._learning = self.paused = False
        self.version += 1
        self.outcome = outcome

    def _work(self) -> bool:
        for progress in self._compiler.starting(self.job):
            self.passing = progress
            if self._stopping:
                break
        self.passing = None
        self.cue.wait(_LONGEST_WAIT_FOR_CUE)
        self.learning_since = time.perf_counter()
        if self._stopping or not self._drive(self.job.learning()):
            return False
        self._model, self._build_model = self.job.model, None
        self._learning = self.paused = False  # whoever stepped to the end wants the score too
        self.version += 1
        return self._drive(self.job.scoring())

    def _drive(self, steps: "Steps[None]") -> bool:
        """Step to the end, unless stopped."""
        with closing(steps):
            for progress in steps:
                is_step = self._learning and self._count(progress)
                # Step does not rest at a mere chance to stop, where there would be nothing new to see.
                passed = self._seeking and self._learning and not is_step
                self.passing = progress if passed else None
                self._record(progress)
                if not passed:
                    self.progress, self._seeking = progress, False
                    self._linger(progress)
                if self._stopping:
                    self._snapshot()
                    self.job.model = self._model
                    return False
        return True

    def _count(self, progress: "Progress") -> bool:
        """Whether it is a step. Those of the final fit are counted for the timeline."""
        if not self._fitting and self.job.prepared is not None:
            self._fitting, self._finder = True, StepFinder()
        is_step = self._finder.is_step(progress)
        if is_step and self._fitting and self.steps_taken is not None:
            self.steps_taken += 1
        return is_step

    def _record(self, progress: "Progress") -> None:
        if progress.model is not None:
            self._build_model = progress.model
        if progress.metrics:
            self.version += 1
        if self._model_wanted and time.perf_counter() >= self._next_snapshot:
            self._snapshot()

    def _snapshot(self) -> None:
        if self._build_model is None:
            return
        started = time.perf_counter()
        self._model = self._build_model()
        self._build_model, self._model_wanted = None, False
        self._next_snapshot = started + _WORK_PER_SNAPSHOT * (time.perf_counter() - started)
        self.version += 1

    def _linger(self, progress: "Progress") -> None:
        described = False
        if not self._stage_steps or progress.stage != self._stage:
            self._stage, self._stage_steps = progress.stage, 0
            self._stage_start = self._step_start = time.perf_counter()
        self._stage_steps += 1
        has_news = self._learning and (progress.model is not None or bool(progress.metrics))
        while not self._stopping:
            elapsed = self._step_start - self._stage_start
            length = self.pace.shortest_step(len(self.job.source), self._stage_steps, progress.total, elapsed)
            due = self._step_start + length * has_news
            wait = due - time.perf_counter()
            if not self.paused and wait < _SHORTEST_WAIT:
                self._step_start = due + max(0.0, -wait)
                return
            if self.paused or self._model_wanted:
                self._snapshot()
            if self.paused and not described:
                self.explains |= progress.working is not None
                self.account, described = Account.of(progress), True
            with self._wake:
                if self._steps_allowed:
                    self._steps_allowed -= 1
                    self._seeking = True
                    return
                if not self._stopping:
                    self._wake.wait(0.05 if self.paused else min(wait, 0.05))
