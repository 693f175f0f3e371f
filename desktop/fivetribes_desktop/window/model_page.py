"""The page where an algorithm is picked, run and watched."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QSplitter, QWidget

from fivetribes.contract.discovery import Catalogue
from fivetribes.contract.plugin import Plugin
from fivetribes.errors import InputError
from fivetribes.lazy import load
from fivetribes.running.compiling import Compiler, ready_mark
from fivetribes.running.rehearsal import rehearsing
from fivetribes.running.run import Run
from fivetribes.running.tasks import Source
from fivetribes_desktop.window.algorithm_list import AlgorithmList
from fivetribes_desktop.window.commands import Commands
from fivetribes_desktop.window.data_card import DataCard
from fivetribes_desktop.window.parts import GAP, show_text, stack
from fivetribes_desktop.window.results import Results
from fivetribes_desktop.window.run_list import RunList
from fivetribes_desktop.window.settings_card import SettingsCard
from fivetribes_desktop.workers.background import Background
from fivetribes_desktop.workers.worker import Worker

_FRAME_MILLISECONDS = 33
_HURRIED_FRAME_MILLISECONDS = 200  # drawing takes cores from a fit that is going flat out


class ModelPage(QWidget):
    def __init__(self, catalogue: Catalogue, commands: Commands, compiler: Compiler) -> None:
        super().__init__()
        self._plugins = list(catalogue.plugins.values())
        self._commands, self._compiler = commands, compiler
        self.source: Source | None = None
        self._running: list[Worker] = []  # also those removed from the list but not yet stopped
        self._when_loaded: Callable[[], None] | None = None
        self._timer = QTimer(self, interval=_FRAME_MILLISECONDS)
        self._warmer = Background(self)
        self.data_card = DataCard()
        self.algorithms = AlgorithmList(self._plugins)
        self.results = Results()
        self.settings = SettingsCard(commands)
        self.runs = RunList()
        self._lay_out()
        self._connect()

    def _lay_out(self) -> None:
        left = QWidget()
        right = QSplitter(Qt.Orientation.Vertical, handleWidth=GAP, childrenCollapsible=False)
        stack(left, self.data_card, self.algorithms).setStretch(1, 1)
        right.addWidget(self.settings)
        right.addWidget(self.runs)
        right.setSizes([7000, 3000])
        letter = self.fontMetrics().horizontalAdvance("0")
        left.setFixedWidth(max(236, 29 * letter))
        right.setFixedWidth(max(268, 32 * letter))
        stack(self, left, self.results, right, horizontal=True).setStretch(1, 1)

    def _connect(self) -> None:
        commands = self._commands
        commands.run.triggered.connect(self._run)
        commands.pause.triggered.connect(self._pause_or_resume)
        commands.step.triggered.connect(self._step)
        commands.stop.triggered.connect(self._stop)
        commands.search.triggered.connect(self.algorithms.search.setFocus)
        self.data_card.task_changed.connect(self._data_changed)
        self.algorithms.chosen.connect(self._algorithm_chosen)
        self.settings.loaded.connect(self._load_kernels)
        self.settings.changed.connect(self._settings_changed)
        self.runs.selection_changed.connect(self.restyle)
        self.runs.settings_wanted.connect(self._reuse_settings)
        self.results.pace_bar.changed.connect(self._pace_changed)
        self._timer.timeout.connect(self._tick)

    def use_data(self, source: Source) -> None:
        self.source = source
        self.data_card.show_source(source)
        self.results.use_data(source)
        self._data_changed()

    def restyle(self) -> None:
        """Build the selected run's views afresh."""
        worker = self.runs.selected
        self.results.show_run(worker, worker is not None and self.runs.is_outdated(worker))
        self._update_controls()

    @property
    def idle(self) -> bool:
        drawn = self.results.board is None or self.results.board.up_to_date
        return drawn and not self._running and self._when_loaded is None

    def stop_everything(self) -> None:
        for worker in self._running:
            worker.stop()
        while self._running:
            self._running[-1].finished.disconnect(self._tick)
            self._running.pop().wait()

    def _data_changed(self) -> None:
        assert self.source is not None
        self._when_loaded = None
        self.runs.use_data(self.source, self.data_card.task)
        self.settings.use_data(self.source, self.data_card.task)
        reasons = {}
        for plugin in self._plugins:
            try:
                self.settings.task_of(plugin)
            except InputError as error:
                reasons[plugin.id] = str(error)
        self.algorithms.grey_out(reasons)
        suited = [plugin for plugin in self._plugins if plugin.id not in reasons]
        if suited and self.settings.plugin not in suited:
            family = [plugin for plugin in suited if plugin.family == suited[0].family]
            self.algorithms.choose(max(family, key=lambda plugin: plugin.recommended).id)

    def _algorithm_chosen(self, plugin: Plugin) -> None:
        self._when_loaded = None
        self._compiler.start(plugin)
        self.settings.show_plugin(plugin)

    def _load_kernels(self, plugin: Plugin) -> None:
        """While the user reads the form, so that the first run is as quick as the rest."""
        if (mark := ready_mark(plugin)) and mark.exists():
            self._warmer.run(partial(rehearsing, plugin, {}), after=0.1)

    def _reuse_settings(self, run: Run) -> None:
        self.algorithms.choose(run.plugin.id)
        self.settings.restore(run)

    def _settings_changed(self) -> None:
        problem = ""
        try:
            self.settings.new_run()
        except InputError as error:
            problem = str(error)
        show_text(self.settings.problem, problem)
        self._commands.run.setEnabled(not problem)
        self._update_controls()
        if self._when_loaded is not None and not self.settings.loading:
            start, self._when_loaded = self._when_loaded, None
            if not problem:
                start()

    def _run(self) -> None:
        self._start(paused=False)

    def _start(self, paused: bool) -> None:
        run = self.settings.new_run()
        if run is None:
            self._when_loaded = lambda: self._start(paused)
            return
        self._warmer.cancel()
        for earlier in self.runs.workers:
            run.share_data(earlier.job)
        worker: Worker = (load(run.plugin.worker) if run.plugin.worker else Worker)(run, self._compiler)
        worker.pace, worker.paused = self.results.pace_bar.pace, paused
        self._running.append(worker)
        worker.finished.connect(self._tick)
        worker.start()
        self.runs.add(worker)
        self._timer.start(_FRAME_MILLISECONDS)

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
        elif self._commands.run.isEnabled():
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
        if not self._running:
            self._timer.stop()
        watched = self._controlled
        hurried = watched is None or (watched.hurried and watched.frame().model is not None)
        self._timer.setInterval(_HURRIED_FRAME_MILLISECONDS if hurried else _FRAME_MILLISECONDS)
        self.results.refresh()
        self.runs.list.viewport().update()
        self._update_controls()

    def _update_controls(self) -> None:
        commands, worker = self._commands, self._controlled
        commands.pause.setText("Res&ume" if worker is not None and worker.paused else "&Pause")
        commands.pause.setEnabled(worker is not None)
        commands.stop.setEnabled(worker is not None)
        commands.step.setEnabled(worker is not None or commands.run.isEnabled())
