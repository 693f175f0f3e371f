"""The page where algorithms and earlier runs are compared on the same folds."""

import time
from collections.abc import Container
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QStackedWidget, QWidget

from fivetribes.contract.algorithm import Progress, Steps
from fivetribes.contract.plugin import Plugin
from fivetribes.data.table import Table
from fivetribes.errors import InputError
from fivetribes.lazy import load
from fivetribes.running.comparing import predicts
from fivetribes.running.comparison import Comparison
from fivetribes.running.fit import algorithm_class
from fivetribes.running.run import Run
from fivetribes.running.settling import cost_of
from fivetribes.running.standing import Standing
from fivetribes.running.tasks import Task
from fivetribes.translation import marked, tr
from fivetribes_desktop.log import explain
from fivetribes_desktop.text import button_text, label, without_flags
from fivetribes_desktop.window.compare.chooser import Chooser, Tick
from fivetribes_desktop.window.ignore_button import IgnoreButton
from fivetribes_desktop.window.page import Page
from fivetribes_desktop.window.parts import Card, discard, show_text, stack
from fivetribes_desktop.window.results import Headline
from fivetribes_desktop.window.run_status import Status
from fivetribes_desktop.window.studies import StudyMenu
from fivetribes_desktop.workers.background import Background
from fivetribes_desktop.workers.importing import import_plots

if TYPE_CHECKING:
    from fivetribes_desktop.window.compare.board import Board
    from fivetribes_desktop.window.workspace import Workspace

Kept = dict[str | Run, Run]  # the last comparison's run for each tick, so that one more tick runs one more

_BOARD = f"{__package__}.board:Board"
_REST_MILLISECONDS = 200
_REST_PER_JUDGING = 4  # scoring many rows again and again would take the cores from the folds
_INVITATION = Status(
    tr("Tick some algorithms and press Compare"),
    (tr("Each is scored on the same unseen rows, and beside a baseline that only guesses."),),
)
_HINT = tr(
    "You will see which is best, and whether its lead could be luck.\nTo compare other settings, run them "
    "on the Model page: they then appear on the left."
)


class ComparePage(Page):
    def __init__(self, workspace: "Workspace") -> None:
        super().__init__(workspace)
        self.comparison: Comparison | None = None
        self.board: Board | None = None
        self._plugins = [plugin for plugin in workspace.catalogue.plugins.values() if predicts(plugin)]
        self._task: Task | None = None
        self._kept: Kept = {}
        self._progress = Progress(stage="Getting ready")
        self._problem = ""
        self._judging_since = 0.0
        self._is_latest = False  # no run has been made or selected since the comparison began
        self._planner, self._runner, self._judge = Background(self), Background(self), Background(self)
        self._next_judging = QTimer(self, singleShot=True)
        run, usual = self.controls.run, button_text(self.controls.run)
        run.setText(tr("&Compare"))
        run.setToolTip(run.toolTip().replace(usual, button_text(run)))
        self.chooser = Chooser(self._plugins, self.controls)
        self.headline = Headline()
        self.ignore_button = IgnoreButton(self.headline)
        self._boards = QStackedWidget()
        self.kept = StudyMenu(workspace.studies, Comparison, lambda: self.comparison)
        self._lay_out()
        self._connect()
        for comparison in workspace.studies.of_kind(Comparison)[-1:]:
            self.enter()
            self._bring_back(comparison)

    def _lay_out(self) -> None:
        hint, empty, middle = label(_HINT, "muted", wrap=True), Card(), QWidget()
        hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        empty.box.addWidget(hint)
        self.headline.top.addWidget(self.kept)
        self._boards.addWidget(empty)
        stack(middle, self.headline, self._boards).setStretch(1, 1)
        stack(self, self.left_column(self.chooser), middle, horizontal=True).setStretch(1, 1)

    def _connect(self) -> None:
        self.controls.run.triggered.connect(self._compare)
        self.controls.stop.triggered.connect(self._stop)
        self.chooser.changed.connect(self._update_controls)
        self.chooser.aim.changed.connect(self._metric_chosen)
        self.workspace.model_page.runs_changed.connect(self._offer_runs)
        self.workspace.model_page.runs.selection_changed.connect(self._overtaken)
        self.workspace.turned.connect(self._turned)
        self.ignore_button.clicked.connect(self._compare_without_giveaways)
        self.kept.chosen.connect(self._bring_back)
        self._planner.done.connect(self._start)
        self._planner.failed.connect(self._failed)
        self._runner.progressed.connect(self._progressed)
        self._runner.done.connect(self._ended)
        self._runner.failed.connect(self._failed)
        self._judge.done.connect(self._show_standing)
        self._next_judging.timeout.connect(self._ask_standing)

    @property
    def running(self) -> bool:
        return self._planner.busy or self._runner.busy

    @property
    def idle(self) -> bool:
        return not self.running and not self._judge.busy and (self.board is None or self.board.up_to_date)

    def enter(self) -> None:
        source, reasons, tasks = self.workspace.source, {}, {}
        for plugin in self._plugins:
            try:
                tasks[plugin.id] = self.workspace.task_of(plugin)
            except InputError as error:
                reasons[plugin.id] = without_flags(str(error))
        # A table may hold sequences too. The Model page's algorithm says what it is taken for.
        chosen = self.workspace.model_page.settings.plugin
        own = tasks.get(chosen.id) if chosen else None
        self._task = own or min(tasks.values(), key=lambda task: task.sequential, default=None)
        for name, task in tasks.items():
            if task is not self._task:
                reasons[name] = tr("For {task}, choose it on the Model page.", task=tr(task.name))
        self.chooser.grey_out(reasons)
        if isinstance(source, Table):
            kept_to = None
            with suppress(InputError):
                kept_to, _ = self.workspace.model_page.settings.check.value()
            self.chooser.check.follow(source, kept_to)
            self.chooser.check.keep_to_later_values(bool(self._task and self._task.form))
        metrics = self._task.scoring.metrics if self._task and self._task.scoring else ()
        self.chooser.aim.offer({metric: metric.title for metric in metrics}, self.chooser.aim.value())
        self._offer_runs()
        self._say()

    def restyle(self) -> None:
        self._clear_board()
        self._ask_standing()

    def show_comparison(self, comparison: Comparison | None) -> None:
        """Show one that has been carried out, in place of any other."""
        self._planner.cancel()
        self._runner.cancel()
        self._judge.cancel()
        self._clear_board()
        self.workspace.studies.end(self.comparison)
        self.comparison, self._problem = comparison, ""
        if comparison is not None and self.chooser.aim.value() in comparison.metrics:
            self.chooser.aim.set_value(comparison.metric)
        self._ended()

    def _bring_back(self, comparison: Comparison | None) -> None:
        """With its ticks and its check, so that one more algorithm can join it."""
        self.show_comparison(comparison)
        if comparison is None or self._is_outdated(first := comparison.runs[0]):
            return
        self._kept = {run if run.changes else run.plugin.id: run for run in comparison.runs}
        self.tick_only(self._kept, first)

    def tick_only(self, wanted: Container[str | Run], terms: Run) -> None:
        """These algorithms and earlier runs, with the seed and the check of `terms`."""
        chooser = self.chooser
        ticks: list[tuple[str | Run, Tick]] = [*chooser.algorithms.items(), *chooser.earlier.items()]
        for key, tick in ticks:
            tick.box.setChecked(key in wanted)
        chooser.seed.set_value(terms.seed)
        chooser.check.set_value(terms.check, terms.test)

    def _offer_runs(self) -> None:
        runs = self.workspace.model_page.runs
        usable = [w.job for w in runs.workers if w.outcome == "finished" and not runs.is_outdated(w)]
        self.chooser.offer_runs([run for run in reversed(usable) if run.task is self._task])

    def _terms(self) -> dict[str, Any]:
        """What all the runs share, or an InputError."""
        chooser = self.chooser
        if self._task is None:
            raise InputError(tr("Comparing needs a table with a column to predict."))
        if not chooser.seed.text().strip().isdecimal():
            raise InputError(tr("Random seed: Enter a whole number from 0 up."))
        check, test = chooser.check.value()
        source, seed = self.workspace.source, chooser.seed.value()
        terms = {"task": self._task, "source": source, "seed": seed, "check": check, "test": test}
        return terms | {"executor": self.workspace.executor()}

    def _update_controls(self) -> None:
        problem = ""
        try:
            self._terms()
        except InputError as error:
            problem = str(error)
        show_text(self.chooser.problem, problem)
        self.controls.run.setEnabled(bool(self.chooser.plugins or self.chooser.runs) and not problem)
        self.controls.stop.setEnabled(self.running)

    def _compare(self) -> None:
        plugins, runs = self.chooser.plugins, self.chooser.runs
        self.show_comparison(None)
        self._progress = Progress(stage="Getting ready")
        self._planner.run(
            partial(_planning, plugins, runs, self._kept, self._terms(), self.chooser.aim.value().key)
        )
        self._update_controls()
        self._say()

    def _compare_without_giveaways(self) -> None:
        self.workspace.ignore(self.ignore_button.names)
        self.controls.run.trigger()

    def _start(self, planned: tuple[Comparison, Kept]) -> None:
        self.comparison, self._kept = planned
        self._is_latest = True
        for run in self.comparison.runs:
            for worker in self.workspace.model_page.runs.workers:
                run.share_data(worker.job)
        self._runner.run(partial(self.comparison.steps, self.workspace.compiler.waiting))
        self._metric_chosen()
        self.workspace.studies.begin(self.comparison)
        self._say()  # the data may have changed while it was planned

    def _stop(self) -> None:
        self._planner.cancel()
        self._runner.cancel()
        self._ended()

    def _failed(self, error: Exception) -> None:
        self._problem = explain(tr("The comparison"), error)
        self._ended()

    def _ended(self) -> None:
        self._ask_standing()
        self._update_controls()
        self._say()
        self.workspace.studies.end(self.comparison)

    def _progressed(self, progress: Progress) -> None:
        if progress is not self._progress:
            self._progress = progress
            self._say()

    def _metric_chosen(self) -> None:
        if self.comparison is not None:
            if self.chooser.aim.value() in self.comparison.metrics:
                self.comparison.metric = self.chooser.aim.value()
            self._ask_standing()

    def _ask_standing(self) -> None:
        self._next_judging.stop()
        if self.comparison is not None:
            self._judging_since = time.perf_counter()
            self._judge.run(partial(_judging, self.comparison))

    def _show_standing(self, standing: Standing) -> None:
        if self.board is None:
            self.board = board = load(_BOARD)(self.comparison)
            board.opened.connect(self._open_on_model_page)
            board.put_to_use.connect(self._predict_with)
            self._boards.setCurrentIndex(self._boards.addWidget(board))
        self.board.show_standing(standing)
        self._say()
        if self.running:
            took = time.perf_counter() - self._judging_since
            self._next_judging.start(max(_REST_MILLISECONDS, round(1000 * _REST_PER_JUDGING * took)))

    def _clear_board(self) -> None:
        if self.board is not None:
            self._boards.setCurrentIndex(0)
            discard(self.board)
            self.board = None

    def _open_on_model_page(self, run: Run) -> None:
        self.workspace.show_page(marked("Model"))
        if run.finished:
            self.workspace.model_page.take_up(run)
        else:
            self.workspace.model_page.use_settings(run)

    def _predict_with(self, run: Run) -> None:
        self.workspace.model_page.take_up(run)
        self.workspace.show_page(marked("Predict"))

    def _turned(self, page: str) -> None:
        """Whoever compares and then goes to predict means to use the leader, and not some older run."""
        best = self.board.standing.best if self.board and self.board.standing else None
        if (
            page == "Predict"
            and self._is_latest
            and not self.running
            and best
            and best.run
            and not self._is_outdated(best.run)
        ):
            self.workspace.model_page.take_up(best.run)

    def _overtaken(self) -> None:
        self._is_latest = False

    def _say(self) -> None:
        comparison, standing = self.comparison, self.board.standing if self.board else None
        status, notes, problem = _INVITATION, [], self._problem
        if self.running:
            step, total = self._progress.step, self._progress.total
            status = Status(
                tr("Comparing…"),
                (
                    tr(self._progress.stage),
                    tr("{step:,} of {total:,}", step=step, total=total) if total else "",
                ),
            )
            if comparison is not None:
                notes = [
                    tr("{title}: {value}", title=run.plugin.title, value=cost)
                    for run in comparison.runs
                    if (cost := cost_of(run))
                ]
        elif problem:
            status = Status(tr("The comparison could not be made"))
        elif comparison is not None and self._judge.busy:
            status = Status(tr("Comparing…"), (tr("Testing the differences"),))
        elif comparison is not None and standing is not None:
            status, notes = _outcome(comparison, standing), comparison.notes(standing)
            notes[:0] = comparison.failures
        if comparison is not None and self._is_outdated(run := comparison.runs[0]):
            status = replace(status, headline=tr("On earlier data: {headline}", headline=status.headline))
            notes.insert(
                0,
                tr(
                    "This compares {name} as it was, predicting {target}. Compare again.",
                    name=run.source.name,
                    target=run.target,
                ),
            )
        self.headline.say(status, notes, problem)
        first = comparison.runs[0] if comparison is not None and not self.running else None
        self.ignore_button.offer(first.giveaways if first and not self._is_outdated(first) else ())

    def _is_outdated(self, run: Run) -> bool:
        return run.source is not self.workspace.source or run.task is not self._task


def _outcome(comparison: Comparison, standing: Standing) -> Status:
    said, finished = standing.verdict, sum(entry.finished for entry in standing.asked)
    if finished + len(comparison.problems) >= len(comparison.runs):
        return Status(said.headline, (comparison.method, *said.details))
    details = said.details or (tr("Press Compare to start again."),)
    return Status(
        tr("Stopped with {finished} of {count} finished", finished=finished, count=len(comparison.runs)),
        details,
    )


def _planning(
    plugins: list[Plugin], earlier: list[Run], kept: Kept, terms: dict[str, Any], metric: str
) -> Steps[tuple[Comparison, Kept]]:
    """Importing algorithms is slow."""
    runs = []
    for plugin in plugins:
        runs.append(kept.get(plugin.id) or Run(plugin, algorithm_class(plugin).configured({}), **terms))
        yield Progress()
    runs += [kept.get(run, run) for run in earlier]
    comparison = Comparison.planned(runs, replace(runs[0], **terms), metric)
    ticks: list[str | Run] = [*(plugin.id for plugin in plugins), *earlier]
    return comparison, dict(zip(ticks, comparison.runs, strict=True))


def _judging(comparison: Comparison) -> Steps[Standing]:
    import_plots(load, _BOARD)
    standing = yield from comparison.judging()
    for entry in standing.asked:
        if entry.finished and entry.evaluation is not None:
            _ = entry.evaluation.predictions  # pooled here, and kept for the curves
    return standing
