"""Going back over a run. Fits are repeatable, so nothing is recorded until someone asks."""

from collections.abc import Callable, Iterator
from contextlib import closing
from copy import copy
from dataclasses import dataclass
from typing import TYPE_CHECKING

from fivetribes.contract.algorithm import Progress, Steps
from fivetribes.contract.challenge import KINDS
from fivetribes.contract.model import Model
from fivetribes.errors import InputError
from fivetribes.running.history import History
from fivetribes.running.reel import Moment, Reel, alike
from fivetribes.running.stepping import Account, StepFinder
from fivetribes.translation import marked, tr

if TYPE_CHECKING:
    from fivetribes.running.run import Run


@dataclass(frozen=True)
class Replay:
    """The last moment is the run as it ended, with its own model."""

    moments: list[Moment]
    unfinished: "Run"  # the run as it was while it learnt: with its rows, and with no model or scores
    notes: list[str]

    def __len__(self) -> int:
        return len(self.moments)

    def __getitem__(self, position: int) -> Moment:
        return self.moments[position]

    def __iter__(self) -> Iterator[Moment]:
        return iter(self.moments)


def obstacle_to_replay(run: "Run") -> str:
    if run.model is None:
        return tr("This run has no model, so there is nothing to replay.")
    if run.settles and run.tuned is None:
        return tr("A search against the clock cannot be replayed unless it finished.")
    return ""


def replaying(run: "Run") -> Steps[Replay]:
    """Repeat the final model's fit, but no search or check, and keep its steps. The run is not changed."""
    if obstacle := obstacle_to_replay(run):
        raise InputError(obstacle)
    yield from run.restoring()
    reel, history, finder, end = Reel(run.model), History(), StepFinder(), _End(run)
    number, model, notes = 0, None, []
    build: Callable[[], Model] | None = None
    with closing(_fitting(run)) as steps:
        while not end.reached:
            try:
                progress = next(steps)
            except StopIteration as result:
                if (
                    run.learnt
                    and not run.settles
                    and not alike(result.value.summary(), run.fitted.model.summary())
                ):
                    notes.append(
                        tr("Learning again gave another model, so these steps may differ from the run's.")
                    )
                break
            if end.is_beyond(progress):
                break
            if progress.metrics:
                history.add(progress)
            build = progress.model or build
            if finder.is_step(progress) and reel.wants(number := number + 1):
                model, build = build() if build else model, None
                account = vars(Account.of(progress))
                reel.add(Moment(**account, number=number, model=model, history=history.steps[:]))
            yield Progress(progress.step, progress.total, stage=progress.stage)
    if run.settles:
        notes.append(tr("The search went by the clock, so only the learning of its winner is replayed."))
    stage = marked("Finished") if run.learnt else marked("Stopped")
    last = Moment(stage, 0, None, {}, None, number + 1, run.model, run.history.steps)
    unfinished = copy(run)
    unfinished.model, unfinished.scores, unfinished.evaluations = None, {}, {}
    unfinished.learnt = unfinished.finished = False
    return Replay([*reel.moments, last], unfinished, notes)


def _fitting(run: "Run") -> Steps[Model]:
    has_state = run.source.kind in KINDS  # a problem remembers the best that was tried on it
    data = run.task.arrange(run.source, run.recipe, []) if has_state else run.prepared
    steps, judge = run.learner.fitting(data), run.task.judge
    return steps if judge is None else judge.following(steps, data)


class _End:
    """Finds where a run was stopped, from all that a project keeps of that: its curves and its model."""

    def __init__(self, run: "Run") -> None:
        self._run, self._steps = run, run.history.steps
        self._furthest = {step.stage: step.step for step in sorted(self._steps, key=lambda step: step.step)}
        self._curves_ended = not self._steps
        self.reached = False

    def is_beyond(self, progress: Progress) -> bool:
        if self._run.learnt:
            return False
        if progress.metrics:
            # On large data the clock decides where steps fall, so the last may never come again.
            if self._curves_ended or progress.step > self._furthest.get(progress.stage, -1):
                return True
            self._curves_ended = alike((progress.stage, progress.step, progress.metrics), self._steps[-1])
        if self._curves_ended and progress.model is not None:
            self.reached = alike(progress.model(), self._run.model)
        return False
