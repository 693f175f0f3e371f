"""The three things that the page does. Each has a form, a board, and words for how it stands."""

from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
from PySide6.QtCore import QObject, Signal

from fivetribes.contract.algorithm import Progress, Steps
from fivetribes.evaluation.checking import BASELINE
from fivetribes.evaluation.tuning.trials import ranked
from fivetribes.running.compiling import Compiler
from fivetribes.running.curves import Curve
from fivetribes.running.picks import Pick, choice_in_words, chosen_trial
from fivetribes.running.run import Run
from fivetribes.translation import tr
from fivetribes.words import counted
from fivetribes_desktop.explore.tips import sentences
from fivetribes_desktop.log import explain
from fivetribes_desktop.window.run_status import Status, status_of
from fivetribes_desktop.window.tune.board import Board
from fivetribes_desktop.window.tune.forms import CurveForm, SearchForm
from fivetribes_desktop.window.tune.plots import CurvePlot, TrialPlot
from fivetribes_desktop.window.tune.tables import point_columns, trial_columns
from fivetribes_desktop.workers.background import Background
from fivetribes_desktop.workers.pace import FULL_SPEED
from fivetribes_desktop.workers.worker import Worker

if TYPE_CHECKING:
    from fivetribes_desktop.window.workspace import Workspace


@dataclass
class News:
    status: Status
    run: Run | None = None  # whose data and settings it is about
    notes: list[str] = field(default_factory=list)
    problem: str = ""
    pick: Pick | None = None
    choice: str = ""  # the pick in words


class Errand(QObject):
    changed = Signal()  # it has begun or ended, or has something else to show

    form: SearchForm | CurveForm

    def __init__(self, page: QObject, workspace: "Workspace", title: str, about: str, hint: str) -> None:
        super().__init__(page)
        self.title, self.about = title, about
        self.board = Board(title)
        self._workspace, self._hint = workspace, hint
        self._drawn: Any = None  # what the board shows, so that it is redrawn only for news

    @property
    def running(self) -> bool:
        raise NotImplementedError

    def cost(self, run: Run) -> str:
        """How much work the form asks for, starting from `run`, or an InputError."""
        raise NotImplementedError

    def start(self, run: Run) -> None:
        raise NotImplementedError

    def stop(self) -> None:
        raise NotImplementedError

    def show(self) -> News:
        """Bring the board up to date."""
        raise NotImplementedError

    def restyle(self) -> None:
        self.board.set_picture(None)
        self._drawn = None

    def _invitation(self) -> News:
        self.board.say(self._hint)
        self._drawn = None
        return News(Status(self.title, (tr("{about}. Press Run to begin.", about=self.about),)))

    def _await_scores(self) -> None:
        self.board.say(
            tr("Waiting for the first score…") if self.running else tr("Nothing was scored. Press Run.")
        )
        self._drawn = None


class Searching(Errand):
    """Its runs are ordinary ones, in the Model page's list."""

    form: SearchForm

    def __init__(self, page: QObject, workspace: "Workspace") -> None:
        hint = tr(
            "Each trial will appear here as it is scored.\nThe winner is then checked on rows that the "
            "search never saw, and joins the Model page's runs."
        )
        super().__init__(page, workspace, tr("Find the best settings"), tr("Try many combinations"), hint)
        self.form = SearchForm()
        workspace.model_page.runs_changed.connect(self.changed)
        workspace.model_page.runs.selection_changed.connect(self.changed)

    @property
    def worker(self) -> Worker | None:
        """The selected tuned run, or else the latest."""
        runs = self._workspace.model_page.runs
        return next((w for w in (runs.selected, *runs.workers) if w and w.job.search is not None), None)

    @property
    def running(self) -> bool:
        return (worker := self.worker) is not None and worker.outcome is None

    def cost(self, run: Run) -> str:
        run = self.form.planned(run)
        assert run.search is not None and run.check is not None
        fits = run.search.fits(run.learner, len(run.source), run.check)
        return tr(
            "{combinations}: about {fits:,} fits with the check.",
            combinations=counted(run.search.count(run.learner), "combination"),
            fits=fits,
        )

    def start(self, run: Run) -> None:
        self._workspace.model_page.start(self.form.planned(run)).pace = FULL_SPEED

    def stop(self) -> None:
        if (worker := self.worker) is not None:
            worker.stop()

    def show(self) -> News:
        if (worker := self.worker) is None:
            return self._invitation()
        run, outcome = worker.job, worker.outcome
        news = News(status_of(worker), run, run.own_notes if outcome else [], worker.problem)
        chosen = chosen_trial(run)
        trials = run.trials[:]
        ended = [trial for trial in trials if trial.scored or trial.problem]
        if outcome == "stopped":
            unchecked = tr("It was not checked on unseen rows, so there is no honest score.")
            news.status = Status(
                tr("Stopped after {trials}", trials=counted(len(ended), "trial")), (unchecked,)
            )
        if outcome is not None:
            news.status = replace(news.status, details=(run.plugin.title, *news.status.details))
        if chosen is None:
            self._await_scores()
            return news
        assert run.search is not None
        metric, scores = run.search.aim(run.metrics), run.scores.get(run.leading, {})
        if outcome == "finished" and run.task.scoring and metric is not run.task.scoring.metrics[0]:
            own, naive = (metric.spell(scores.get(prefix + metric.key)) for prefix in ("", BASELINE))
            aimed = tr(
                "{title} {own}, where {naive} gives {score}",
                title=metric.title,
                own=own,
                naive=run.task.naive,
                score=naive,
            )
            news.status = replace(news.status, details=(*news.status.details, aimed))
        elif outcome is None and run.model is not None:
            again = tr("the whole search is repeated without each fold's rows")
            news.status = replace(news.status, details=(*news.status.details, again))
        news.pick = Pick.of_search(run)
        advice = tr(" Go by the score above.") if outcome == "finished" else ""
        flatters = (
            tr("Its trial scored {score}, but winning trials flatter.", score=metric.spell(chosen.score))
            + advice
        )
        news.choice = f"{choice_in_words(run, chosen)}\n{flatters}"
        if self._drawn != (state := (run, len(trials), len(ended), chosen, outcome)):
            self._drawn = state
            if not isinstance(plot := self.board.picture, TrialPlot):
                self.board.set_picture(plot := TrialPlot())
            plot.show_trials(trials, metric, chosen, scores.get(metric.key, np.nan))
            order = dict.fromkeys([chosen, *ranked(ended, metric), *ended])
            self.board.show_table(trial_columns(run, trials, metric, chosen), trials, list(order))
        return news


class Plotting(Errand):
    """Shows one curve of its kind at a time."""

    form: CurveForm

    def __init__(self, page: QObject, workspace: "Workspace", of_setting: bool) -> None:
        if of_setting:
            title, about = tr("Vary one setting"), tr("See under- and overfitting")
            hint = tr(
                "A validation curve: the error on training rows and on unseen rows, at each value.\nWhere "
                "both are high the model is too simple. Where they part, it is learning noise."
            )
        else:
            title, about = tr("Would more rows help?"), tr("Learn from few, then many")
            hint = tr(
                "A learning curve: the error as the model gets more of the rows to learn from.\nIf it is "
                "still falling at the end, collecting more data should pay."
            )
        super().__init__(page, workspace, title, about, hint)
        self.form = CurveForm(of_setting)
        self.curve: Curve | None = None
        self._problem = ""
        self._progress = Progress()
        self._runner = Background(self)
        self._runner.progressed.connect(self._progressed)
        self._runner.done.connect(self._ended)
        self._runner.failed.connect(self._failed)

    @property
    def running(self) -> bool:
        return self._runner.busy

    def cost(self, run: Run) -> str:
        return tr("About {fits}.", fits=counted(self.form.planned(run).fits, "fit"))

    def start(self, run: Run) -> None:
        self.curve, self._problem, self._progress = (
            self.form.planned(run),
            "",
            Progress(stage="Getting ready"),
        )
        self.curve.run.executor = self._workspace.executor()
        for worker in self._workspace.model_page.runs.workers:
            self.curve.run.share_data(worker.job)
        self._runner.run(partial(_plotting, self.curve, self._workspace.compiler))
        self._workspace.studies.begin(self.curve)
        self.changed.emit()

    def stop(self) -> None:
        self._runner.cancel()
        self._ended()

    def show_curve(self, curve: Curve | None) -> None:
        self.curve, self._problem = curve, ""
        self.stop()

    def show(self) -> News:
        if (curve := self.curve) is None:
            return self._invitation()
        scored = sum(point.scored for point in curve.points)
        news = News(self._status(curve, scored), curve.run, problem=self._problem)
        if not scored:
            self._await_scores()
            return news
        news.notes, news.pick = curve.notes, Pick.of_curve(curve)
        if news.pick is not None:
            news.choice = tr("The best point is picked for its score, which therefore flatters.")
        ended = [point for point in curve.points if point.scored or point.problem]
        if self._drawn != (state := (curve, len(ended))):
            self._drawn = state
            if not isinstance(plot := self.board.picture, CurvePlot):
                self.board.set_picture(plot := CurvePlot())
            plot.show_curve(curve)
            self.board.show_table(point_columns(curve), curve.points, ended)
        return news

    def _status(self, curve: Curve, scored: int) -> Status:
        title, step, total = curve.run.plugin.title, self._progress.step, self._progress.total
        if self.running:
            count = tr("{step:,} of {total:,}", step=step, total=total) if total else ""
            return Status(
                f"{tr(self._progress.stage)}…", (title, count), fraction=step / total if total else 0
            )
        if self._problem:
            return Status(tr("The curve could not be drawn"))
        if not curve.complete:
            so_far = [tr("{result} so far", result=said) for said in curve.reading()[:1] if curve.knob]
            return Status(tr("Stopped after {points}", points=counted(scored, "point")), (title, *so_far))
        headline, *details = curve.reading() or [tr("No point could be scored")]
        return Status(
            headline,
            (
                tr(
                    "{title}, by {check}. {details}",
                    title=title,
                    check=curve.run.check,
                    details=sentences(*details),
                ),
            ),
        )

    def _progressed(self, progress: Progress) -> None:
        self._progress = progress

    def _failed(self, error: Exception) -> None:
        assert self.curve is not None
        self._problem = explain(self.curve.run.plugin.title, error)
        self._ended()

    def _ended(self) -> None:
        # Typing its best value by hand would flatter a run just as adopting it does.
        if self.curve is not None and (pick := Pick.of_curve(self.curve)) is not None:
            self._workspace.model_page.picks.append(pick)
        self._workspace.studies.end(self.curve)
        self.changed.emit()


def _plotting(curve: Curve, compiler: Compiler) -> Steps[None]:
    yield from compiler.waiting(curve.run)
    yield from curve.steps()
