"""The page where an algorithm is picked, run and watched."""

from collections.abc import Callable, Iterable
from copy import copy
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from PySide6.QtCore import QTimer, Signal

from fivetribes.contract.algorithm import Algorithm
from fivetribes.contract.plugin import Plugin
from fivetribes.errors import InputError
from fivetribes.lazy import load
from fivetribes.running.compiling import ready_mark
from fivetribes.running.picks import Pick, caution_for
from fivetribes.running.rehearsal import rehearsing
from fivetribes.running.run import Run
from fivetribes.running.settling import cost_of
from fivetribes.running.suggesting import likeliest_first
from fivetribes.storage.runs import Shelved
from fivetribes.translation import marked, tr
from fivetribes_desktop.log import explain
from fivetribes_desktop.text import without_flags
from fivetribes_desktop.window.adjuster import Adjuster
from fivetribes_desktop.window.algorithm_list import AlgorithmList
from fivetribes_desktop.window.page import Page
from fivetribes_desktop.window.parts import show_text, stack
from fivetribes_desktop.window.problem_offers import ProblemOffers
from fivetribes_desktop.window.refit import RefitButton
from fivetribes_desktop.window.results import Results
from fivetribes_desktop.window.run_list import RunList, run_of
from fivetribes_desktop.window.settings_card import SettingsCard
from fivetribes_desktop.window.splitter import Splitter
from fivetribes_desktop.workers.background import Background
from fivetribes_desktop.workers.loaded import Loaded
from fivetribes_desktop.workers.pace import Pace
from fivetribes_desktop.workers.worker import Worker

if TYPE_CHECKING:
    from fivetribes_desktop.window.workspace import Workspace

_FRAME_MILLISECONDS = 33
_PAINTING_MILLISECONDS = 1  # a timer waits its turn behind the painting that is due
_HURRIED_FRAME_MILLISECONDS = 200  # drawing takes cores from a fit that is going flat out


class ModelPage(Page):
    runs_changed = Signal()  # one has been added, removed or renamed, or has ended

    def __init__(self, workspace: "Workspace") -> None:
        super().__init__(workspace)
        self._plugins = list(workspace.catalogue.plugins.values())
        self._suited: list[Plugin] = []
        self._last_chosen: dict[str, Plugin | None] = {}  # by sort of data
        self._compiler = workspace.compiler
        self._running: list[Worker] = []  # also those removed from the list but not yet stopped
        self._taken: WeakKeyDictionary[Run, Run] = WeakKeyDictionary()  # from other pages, with their copies
        self._when_loaded: Callable[[], None] | None = None
        self._timer = QTimer(self, interval=_FRAME_MILLISECONDS)
        self._warmer, self._restorer = Background(self), Background(self)
        self.algorithms = AlgorithmList(self._plugins)
        self.results = Results()
        self._right = Splitter("settings", 0.76)
        self._right.setParent(self)
        self.settings = SettingsCard(self._right, self.controls, workspace.task_of)
        self.runs = RunList([workspace.commands.copy_python, workspace.commands.copy_command])
        self.refit, self.offers = RefitButton(), ProblemOffers()
        self._adjuster = Adjuster(self)
        self.picks: list[Pick] = []  # those that the run list may not hold, such as a curve's best value
        self._lay_out()
        self._connect()

    def _lay_out(self) -> None:
        self.results.headline.top.insertWidget(1, self.refit)
        self.settings.box.insertWidget(self.settings.box.indexOf(self.settings.problem) + 1, self.offers)
        left, right = self.left_column(self.algorithms), self._right
        right.addWidget(self.settings)
        right.addWidget(self.runs)
        right.setFixedWidth(max(268, 32 * self.fontMetrics().horizontalAdvance("0")))
        stack(self, left, self.results, right, horizontal=True).setStretch(1, 1)

    def _connect(self) -> None:
        controls = self.controls
        controls.run.triggered.connect(self._run)
        controls.pause.triggered.connect(self._pause_or_resume)
        controls.step.triggered.connect(self._step)
        controls.stop.triggered.connect(self._stop)
        self.workspace.commands.search.triggered.connect(self._search)
        self.settings.help.clicked.connect(self.workspace.commands.help.trigger)
        self.runs.changed.connect(self.runs_changed)
        self._restorer.done.connect(self.results.refresh)
        self.refit.done.connect(self.results.refresh)
        self.refit.failed.connect(partial(show_text, self.results.headline.problem))
        self._restorer.failed.connect(self._not_restored)
        self.algorithms.chosen.connect(self._algorithm_chosen)
        self.settings.loaded.connect(self._load_kernels)
        self.settings.changed.connect(self._settings_changed)
        self.runs.selection_changed.connect(self.restyle)
        self.runs.settings_wanted.connect(self.use_settings)
        self.results.algorithm_wanted.connect(self.use_algorithm)
        self.results.adjustment_wanted.connect(self._adjuster.adjust)
        self.results.ignore_button.clicked.connect(self._run_without_giveaways)
        self.results.pace_bar.changed.connect(self._pace_changed)
        self._timer.timeout.connect(self._tick)

    def enter(self) -> None:
        self.refit.follow(worker.job if (worker := self.runs.selected) else None)
        self.results.refresh()  # it may have been refitted on another page

    def restyle(self) -> None:
        """Build the selected run's views afresh."""
        worker = self.runs.selected
        self.results.show_run(self.runs.selected_entry, worker is not None and self.runs.is_outdated(worker))
        self.enter()
        self._restorer.cancel()
        if isinstance(worker, Loaded) and not worker.drawable:
            self._restorer.run(worker.restoring)
        self._update_controls()

    def _not_restored(self, error: Exception) -> None:
        show_text(self.results.headline.problem, explain(tr("Drawing this run"), error))

    def take_runs(self, runs: Iterable[Run | Shelved], chosen: str | None) -> None:
        """Those of a project, oldest first. The one of the `chosen` name is shown, or else the latest."""
        for run in runs:
            self.runs.add(run if isinstance(run, Shelved) else Loaded(run, self._compiler))
        entries = [entry for entry in self.runs.entries if chosen in (None, run_of(entry).name)]
        self.runs.select(next(iter(entries), None))
        if (worker := self.runs.selected) is not None and not self.runs.is_outdated(worker):
            self.use_settings(worker.job)
        self.runs_changed.emit()

    def take_up(self, run: Run) -> None:
        """Select a run that was finished on another page, adding it to the list the first time."""
        worker = next((w for w in self.runs.workers if run is w.job or self._taken.get(run) is w.job), None)
        if worker is None:
            self._taken[run] = own = copy(run)  # the list names its runs, which must not rename this one
            self.runs.add(worker := Loaded(own, self._compiler))
        self.runs.select(worker)
        self.use_settings(run)
        self.runs_changed.emit()

    @property
    def idle(self) -> bool:
        drawn = self.results.board is None or self.results.board.up_to_date
        busy = self._restorer.busy or self.results.timeline.busy
        return drawn and not self._running and not busy and self._when_loaded is None

    def stop_everything(self) -> None:
        for worker in self._running:
            worker.stop()
        while self._running:
            self._running[-1].finished.disconnect(self._tick)
            self._running.pop().wait()

    def use_data(self) -> None:
        source, self._when_loaded = self.workspace.source, None
        self.results.use_data(source)
        self.runs.use_data(source, self.workspace.data_card.task)
        self.settings.use_data(source)
        reasons = {}
        for plugin in self._plugins:
            try:
                self.workspace.task_of(plugin)
            except InputError as error:
                reasons[plugin.id] = without_flags(str(error))
        offered = {plugin.id for plugin in self._plugins if self.workspace.awaits_problem(plugin)}
        self.algorithms.set_aside({name: why for name, why in reasons.items() if name not in offered})
        if suited := [plugin for plugin in self._plugins if plugin.id not in reasons]:
            self._choose_among(likeliest_first(suited, source))

    def _choose_among(self, suited: list[Plugin]) -> None:
        """Each sort of data keeps its algorithm: a miner suits any table, but was chosen for baskets."""
        current, before, self._suited = self.settings.plugin, self._suited, suited
        if current in before:
            self._last_chosen[_sort_of(before)] = current
        elif current in suited:  # it was picked while it did not suit, and this data is for it
            return
        if (wanted := self._last_chosen.get(_sort_of(suited))) is None or wanted not in suited:
            family = [p for p in suited if (p.family, _sort_of([p])) == (suited[0].family, _sort_of(suited))]
            wanted = max(family, key=lambda plugin: plugin.recommended)
        self.algorithms.choose(wanted.id)

    def _search(self) -> None:
        self.workspace.show_page(marked("Model"))
        self.algorithms.search.setFocus()

    def _algorithm_chosen(self, plugin: Plugin) -> None:
        self._when_loaded = None
        self._compiler.start(plugin)
        self.settings.show_plugin(plugin)

    def _load_kernels(self, plugin: Plugin) -> None:
        """While the user reads the form, so that the first run is as quick as the rest."""
        if (mark := ready_mark(plugin)) and mark.exists():
            self._warmer.run(partial(rehearsing, plugin, {}), after=0.1)

    def use_settings(self, run: Run) -> None:
        self.algorithms.choose(run.plugin.id)
        if self.settings.panel is None:
            self._when_loaded = partial(self.use_settings, run)
        else:
            self.settings.restore(run)

    def use_algorithm(self, plugin_id: str, algorithm: Algorithm) -> None:
        self.algorithms.choose(plugin_id)
        if self.settings.panel is None:
            self._when_loaded = partial(self.use_algorithm, plugin_id, algorithm)
        else:
            self.settings.panel.set_values(dict(algorithm))

    def _settings_changed(self) -> None:
        problem = cost = ""
        try:
            run = self.settings.new_run()
            cost = cost_of(run) if run else tr("Loading {title}", title=self.settings.title.text()) + "…"
        except InputError as error:
            problem = without_flags(str(error))
        show_text(self.settings.problem, problem)
        show_text(self.settings.cost, cost)
        self.offers.setVisible(bool(problem) and self.workspace.awaits_problem(self.settings.plugin))
        self.controls.run.setEnabled(not problem)
        self._update_controls()
        if self._when_loaded is not None and not self.settings.loading:
            start, self._when_loaded = self._when_loaded, None
            if not problem:
                start()

    def _run(self) -> None:
        self._start(paused=False)

    def _run_without_giveaways(self) -> None:
        assert self.runs.selected is not None
        run, workspace = self.runs.selected.job, self.workspace
        workspace.ignore(self.results.ignore_button.names)
        self.use_settings(run)
        self.start(replace(run, source=workspace.source, caution=""))

    def _start(self, paused: bool) -> None:
        run = self.settings.new_run()
        if run is None:
            self._when_loaded = lambda: self._start(paused)
        else:
            self.start(run, paused)

    def start(self, run: Run, paused: bool = False) -> Worker:
        """Add a run to the list and set it going."""
        worker = self.launch(run, self.results.pace_bar.pace, paused)
        self.runs.add(worker)
        self.runs.select(worker)
        self.runs_changed.emit()
        return worker

    def launch(self, run: Run, pace: Pace, paused: bool = False) -> Worker:
        self._warmer.cancel()
        run.executor = self.workspace.executor()
        picks = [*self.picks, *(Pick.of_search(worker.job) for worker in self.runs.workers)]
        run.caution = run.caution or caution_for(run, picks)
        for earlier in self.runs.workers:
            run.share_data(earlier.job)
        worker: Worker = (load(run.plugin.worker) if run.plugin.worker else Worker)(run, self._compiler)
        worker.pace, worker.paused = pace, paused
        self._running.append(worker)
        worker.finished.connect(self._tick)
        worker.cue.clear()
        QTimer.singleShot(_PAINTING_MILLISECONDS, worker.cue.set)
        worker.start()
        self._timer.start(_FRAME_MILLISECONDS)
        return worker

    @property
    def _controlled(self) -> Worker | None:
        """The run that Pause, Step and Stop act on: the selected one, while it lasts."""
        worker = self.runs.selected
        return worker if worker is not None and worker.outcome is None else None

    def _pause_or_resume(self) -> None:
        if (worker := self._controlled) is not None:
            (worker.resume if worker.paused else worker.pause)()
            self._update_controls()

    def _step(self) -> None:
        if (worker := self._controlled) is not None:
            worker.step()
            self._timer.start(_FRAME_MILLISECONDS)
        elif self.results.timeline.rewound:
            self.results.timeline.forward.trigger()
        elif self.controls.run.isEnabled():
            self._start(paused=True)
        self._update_controls()

    def _stop(self) -> None:
        if (worker := self._controlled) is not None:
            worker.stop()

    def _pace_changed(self) -> None:
        for worker in self._running:
            worker.pace = self.results.pace_bar.pace

    def _tick(self) -> None:
        for worker in [worker for worker in self._running if worker.outcome is not None]:
            worker.wait()
            self._running.remove(worker)
            self.runs_changed.emit()
        self._adjuster.follow()
        if not self._running:
            self._timer.stop()
        watched = self._controlled
        hurried = watched is None or watched.hurried
        self._timer.setInterval(_HURRIED_FRAME_MILLISECONDS if hurried else _FRAME_MILLISECONDS)
        self.results.refresh()
        self.runs.list.viewport().update()
        self._update_controls()

    def _update_controls(self) -> None:
        controls, worker = self.controls, self._controlled
        controls.pause.setText(tr("Res&ume") if worker is not None and worker.paused else tr("&Pause"))
        controls.pause.setEnabled(worker is not None)
        controls.stop.setEnabled(worker is not None)
        controls.step.setEnabled(worker is not None or controls.run.isEnabled())


def _sort_of(suited: list[Plugin]) -> str:
    """What data is for, going by the first algorithm that suits it."""
    task = suited[0].tasks[0]
    return "predicting" if task in ("classification", "regression") else task
