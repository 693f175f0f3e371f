"""One fit on the playground's points. It runs off the GUI thread, and leaves its news for a panel to poll."""

import time
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any

from fivetribes.contract.algorithm import Algorithm, Progress, Steps
from fivetribes.contract.plugin import Plugin
from fivetribes.contract.threads import use_threads
from fivetribes.evaluation.check import Check
from fivetribes.playground.points import Points
from fivetribes.running.compiling import Compiler
from fivetribes.running.run import Run
from fivetribes.running.tasks import task_for
from fivetribes.running.verdict import verdict
from fivetribes.translation import tr
from fivetribes.words import percent
from fivetribes_desktop.log import explain
from fivetribes_desktop.views.surface.detail import Detail
from fivetribes_desktop.window.playground.scenes import Scene, picturing
from fivetribes_desktop.workers.pace import Pace

_FOLDS, _FEWEST_TO_CHECK = 5, 10
_ROUGH_CELLS, FINE_CELLS = 3000, 50_000
_FIRST_GLIMPSE, _BETWEEN_GLIMPSES = 0.15, 0.08  # seconds; a quick fit shows only its end, so nothing flickers
_REST_PER_GLIMPSE = 4
_SETTLING = 0.15  # the fine picture and the score wait this long, in case the gesture goes on
_NAP = 0.005
_REPLAY = Pace("", "", seconds_per_stage=5.0)


@dataclass(eq=False)
class Fit:
    plugin: Plugin
    algorithm: Algorithm
    task: str
    points: Points
    slowly: bool = False  # it may be switched off midway
    asked: float = field(default_factory=time.perf_counter)
    outdated: float | None = None  # when another was asked for

    scene: Scene | None = None
    status: str = ""
    compiling: bool = False
    seconds: float | None = None  # of work, up to the first picture of the final model
    score: str = ""
    details: str = ""
    problem: str = ""

    def steps(self, compiler: Compiler, detail: Detail) -> Steps[None]:
        use_threads(1)  # the other panels need the other cores
        try:
            yield from self._working(compiler, detail)
        except (Exception, SystemExit) as error:
            self.problem = explain(self.plugin.title, error)

    def _working(self, compiler: Compiler, detail: Detail) -> Steps[None]:
        table = self.points.table(self.task)
        task = task_for(self.plugin, table, self.task)
        run = Run(self.plugin, self.algorithm, task, table)
        checked = task.scoring is not None and len(table) >= _FEWEST_TO_CHECK
        if checked and run.settles:  # folds would each take its whole time budget
            run.check = Check(method="hold-out")
        for progress in compiler.waiting(run):
            self.compiling = True
            yield progress
        self.compiling, started = False, time.thread_time()
        yield from self._learning(run, detail)
        cells: int | None = yield from self._showing(run, run.model, detail)
        self.seconds, self.status = time.thread_time() - started, tr("Scoring…")
        yield from _waiting(time.perf_counter() + _SETTLING)
        while cells and (cells := detail.after(cells)):
            yield from self._showing(run, run.model, detail, cells)
        # Dealt only now, so that the picture need not wait for folds, nor fail with them.
        if checked and run.check is None:
            run.check = Check(folds=_FOLDS)
            del run.splits
        yield from run.scoring()
        said = verdict(run)
        self.details = "\n".join([said.headline, *said.details, *run.own_notes])
        self.score = _score(run, said.headline)

    def _learning(self, run: Run, detail: Detail) -> Steps[None]:
        due = stage_start = time.perf_counter()
        glimpse, stage, steps_taken = due + _FIRST_GLIMPSE, "", 0
        with closing(run.learning()) as steps:
            for progress in steps:
                yield progress
                if progress.model is None or run.prepared is None:
                    continue
                now = time.perf_counter()
                if progress.stage != stage:
                    stage, stage_start, steps_taken = progress.stage, now, 0
                steps_taken += 1
                if self.slowly:  # waits too short to see are saved up
                    length = _REPLAY.shortest_step(0, steps_taken, progress.total, now - stage_start)
                    due = max(due, now - _BETWEEN_GLIMPSES) + length
                lingers = self.slowly and due - now > _BETWEEN_GLIMPSES / 2
                if lingers or now >= glimpse:
                    yield from self._showing(run, progress.model(), detail)
                    self.status = _status(progress)
                    glimpse = now + max(_BETWEEN_GLIMPSES, _REST_PER_GLIMPSE * (time.perf_counter() - now))
                if lingers:
                    yield from _waiting(due)

    def _showing(self, run: Run, model: Any, detail: Detail, cells: int = 0) -> Steps[int]:
        started, cells = time.perf_counter(), cells or min(_ROUGH_CELLS, detail.first())
        self.scene = yield from picturing(run, model, self.points, cells, 1 if cells <= _ROUGH_CELLS else 4)
        detail.record(cells, time.perf_counter() - started)
        return cells


def _waiting(until: float) -> Steps[None]:
    while time.perf_counter() < until:
        yield Progress()
        time.sleep(_NAP)


def _status(progress: Progress) -> str:
    stage = tr(progress.stage) or tr("Learning")
    if progress.total:
        return tr(
            "{stage}: step {step:,} of {total:,}", stage=stage, step=progress.step, total=progress.total
        )
    return tr("{stage}: step {step:,}", stage=stage, step=progress.step)


def _score(run: Run, headline: str) -> str:
    if (scoring := run.task.scoring) is None:
        scores = run.scores["train"]
        if "silhouette" not in scores:  # there are fewer than two clusters
            return headline
        found = {"clusters": int(scores["clusters"]), "width": scores["silhouette"]}
        return tr("{clusters} clusters, silhouette {width:z.2f} on these points", **found)
    scores = {key: each[scoring.metrics[0].key] for key, each in run.scores.items()}
    spell = percent if run.classes else "±{:.2f}".format
    seen, unseen = spell(scores.pop("train")), next(map(spell, scores.values()), "")
    if run.classes and unseen:
        return tr("{unseen} right on unseen points, {seen} on seen", unseen=unseen, seen=seen)
    if run.classes:
        return tr("{seen} right on seen points; too few to test", seen=seen)
    if unseen:
        return tr("Error {unseen} on unseen points, {seen} on seen", unseen=unseen, seen=seen)
    return tr("Error {seen} on seen points; too few to test", seen=seen)
