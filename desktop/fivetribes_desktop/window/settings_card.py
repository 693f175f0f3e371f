"""The chosen algorithm's settings, and the buttons that run it."""

import logging
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QTabBar, QToolButton, QWidget

from fivetribes.contract.algorithm import Algorithm
from fivetribes.contract.plugin import Plugin
from fivetribes.data.facts import Facts
from fivetribes.data.preparation import Recipe
from fivetribes.data.table import Table
from fivetribes.errors import InputError
from fivetribes.evaluation.searcher import Searcher
from fivetribes.lazy import load
from fivetribes.running.fit import algorithm_class
from fivetribes.running.run import Run
from fivetribes.running.tasks import Source, Task, takes_sequences
from fivetribes.translation import tr
from fivetribes_desktop.forms.editors import Loading, NumberEntry
from fivetribes_desktop.forms.panel import GeneratedPanel, Panel, Row
from fivetribes_desktop.log import explain
from fivetribes_desktop.text import label
from fivetribes_desktop.views.stock import import_views
from fivetribes_desktop.window.check_editor import CheckEditor
from fivetribes_desktop.window.facts_check import FactsCheck
from fivetribes_desktop.window.page import Controls
from fivetribes_desktop.window.parts import ActionButton, Card, Line, scrolling, show_text, stack
from fivetribes_desktop.window.sequence_columns import SequenceColumns
from fivetribes_desktop.workers.background import Background

log = logging.getLogger(__name__)

_FIRST_PAINT_SECONDS = 0.1
_LAYOUT_MILLISECONDS = 30  # for nested layouts to take in a new row
_PREPARATION = 1  # the second tab


def _import_code(plugin: Plugin) -> tuple[Plugin, type[Algorithm]]:
    """All of a plugin's slow imports, as a background job."""
    algorithm = algorithm_class(plugin)
    algorithm.model_rebuild()
    for field in algorithm.model_fields.values():
        field.get_default(call_default_factory=True)  # which may be another algorithm
    import_views(plugin)
    return plugin, algorithm


class _RecipePanel(GeneratedPanel):
    task: Task | None = None

    def applies(self, name: str) -> bool:
        task = self.task
        possible = {"balance": task.name == "classification", "select": not task.unsupervised} if task else {}
        return super().applies(name) and possible.get(name, True)


class SettingsCard(Card):
    changed = Signal()
    loaded = Signal(object)  # a Plugin whose code has just been imported

    def __init__(self, parent: QWidget, controls: Controls, task_of: Callable[[Plugin], Task]) -> None:
        super().__init__()
        self.setParent(parent)  # while it is empty
        self._task_of = task_of
        self.plugin: Plugin | None = None
        self.panels: dict[str, Panel] = {}
        self._faults: dict[str, str] = {}
        self._source: Source | None = None
        self._loader = Background(self)
        self._loader.done.connect(self._add_panel)
        self._loader.failed.connect(self._loading_failed)

        self.title = Line(tr("No algorithm suits this data"), "title")
        self.help = QToolButton()
        self.help.setText("?")
        self.help.setAccessibleName(tr("Help"))
        self.help.setProperty("look", "round")
        self.help.setFixedSize(18, 18)
        self.help.setToolTip(tr("How this algorithm works, and what its settings do (F1)"))
        self.tabs = QTabBar(expanding=False)
        self.tabs.addTab(tr("Settings"))
        self.tabs.addTab(tr("Preparation"))
        self.tabs.setTabToolTip(
            _PREPARATION, tr("Steps that are learnt from the training rows and kept with the model")
        )
        self._recipe: _RecipePanel | None = None
        self._task: Task | None = None
        self._summary = label(style="muted", wrap=True)
        self.problem = label(style="error", wrap=True)
        self.cost = label(style="muted", wrap=True)
        self.cost.hide()
        self.check, self.facts_check = CheckEditor(), FactsCheck()
        self.sequences = SequenceColumns()
        self.seed = NumberEntry(whole=True)
        self.seed.set_value(0)
        self._seed_row = Row(
            tr("Random seed"), self.seed, tr("The same seed, data and settings give the same result.")
        )
        self.more = QToolButton()
        self.more.setCheckable(True)
        self.defaults = QToolButton()
        self.defaults.setText(tr("Reset"))
        self.defaults.setToolTip(tr("Put these settings back to their defaults"))
        self.buttons = {
            "run": ActionButton(controls.run, "primary"),
            "pause": ActionButton(controls.pause),
            "step": ActionButton(controls.step),
            "stop": ActionButton(controls.stop),
        }
        self._lay_out()
        self.more.toggled.connect(self._arrange)
        self.defaults.clicked.connect(self._reset)
        self.check.changed.connect(self.changed)
        self.facts_check.changed.connect(self.changed)
        self.check.way.activated.connect(self._bring_check_into_sight)
        self.seed.changed.connect(self.changed)
        self.tabs.currentChanged.connect(self._arrange)
        self._arrange()

    def _lay_out(self) -> None:
        """From the outside in, since each move styles every widget inside again."""
        self._panel_box, self._own_settings = stack(None), QWidget()
        self._scroller = scrolling(content := QWidget())
        self._scroller.setParent(self)
        self._tab_box = stack(content, self._own_settings)
        self._tab_box.setContentsMargins(0, 0, 2, 0)
        self._tab_box.addStretch()
        column = stack(self._own_settings, self._summary)
        column.addWidget(self.sequences)
        column.addLayout(self._panel_box)
        column.addWidget(self.check)
        column.addWidget(self.cost)
        column.addWidget(self.facts_check)
        column.addWidget(self._seed_row)
        switches = stack(None, self.more, horizontal=True)
        switches.addStretch()
        switches.addWidget(self.defaults)
        for button in self.buttons.values():
            button.setStyleSheet("QPushButton { padding: 5px 2px; }")
        self.box.setSpacing(4)
        heading = stack(None, self.title, self.help, horizontal=True, gap=0)
        heading.setStretch(0, 1)
        self.box.addLayout(heading)
        self.box.addWidget(self.tabs)
        self.box.addWidget(self._scroller, 1)
        self.box.addLayout(switches)
        self.box.addWidget(self.problem)
        self.box.addLayout(stack(None, *self.buttons.values(), horizontal=True, gap=4))

    @property
    def panel(self) -> Panel | None:
        return self.panels.get(self.plugin.id) if self.plugin else None

    @property
    def recipe(self) -> _RecipePanel:
        """Built when first wanted, since it takes as long as the rest of the page."""
        if self._recipe is None:
            self._recipe = _RecipePanel(Recipe)
            self._tab_box.insertWidget(1, self._recipe)
            self._recipe.changed.connect(self._arrange)
            self._arrange()
        return self._recipe

    @property
    def loading(self) -> bool:
        """Whether the algorithm's code, or that of one inside it, is being imported."""
        inside = [
            each for panel in (self.panel, self._recipe) if panel for each in panel.findChildren(Background)
        ]
        return any(loader.busy for loader in [self._loader, *inside])

    def use_data(self, source: Source) -> None:
        self._source = source
        for panel in self.panels.values():
            panel.use_source(source)
        if isinstance(source, Table):
            self.check.use_data(source)
        elif isinstance(source, Facts):
            self.facts_check.use_data(source)
        self._arrange()

    def show_plugin(self, plugin: Plugin) -> None:
        self.plugin = plugin
        self.title.setText(plugin.title)
        show_text(self._summary, plugin.summary)
        if plugin.id in self.panels or plugin.id in self._faults:
            self._loader.cancel()
        else:
            self._loader.run(partial(_import_code, plugin), after=0 if self.panels else _FIRST_PAINT_SECONDS)
        self._arrange()

    def restore(self, run: Run) -> None:
        """Show the settings that a run was made with. Its algorithm must be the chosen one."""
        self.panels[run.plugin.id].set_values(dict(run.shown.algorithm))
        self.seed.set_value(run.seed)
        if run.task.takes_folds:
            self._show_recipe(run.learner.recipe)
            self.check.set_value(run.check, run.test)
        elif run.task.unsupervised:
            self._show_recipe(run.recipe)
        elif run.task.takes_test:
            self.facts_check.set_value(run.test)

    def _show_recipe(self, recipe: Recipe) -> None:
        if self._recipe is not None or recipe != Recipe():
            self.recipe.set_values(dict(recipe))

    def new_run(self) -> Run | None:
        """A run with the settings on show, None while the algorithm loads, or an InputError."""
        if self.plugin is None or self._source is None:
            raise InputError(tr("Choose an algorithm."))
        task = self._task_of(self.plugin)
        if self.plugin.id in self._faults:
            raise InputError(self._faults[self.plugin.id])
        if self.panel is None:
            return None
        assert issubclass(self.panel.algorithm, Algorithm)
        try:
            algorithm = self.panel.algorithm.configured(self.panel.values())
        except Loading:
            return None
        except (Exception, SystemExit) as error:
            raise InputError(explain(tr("The form of {title}", title=self.plugin.title), error)) from None
        if not self.seed.text().strip().isdecimal():
            raise InputError(tr("Random seed: Enter a whole number from 0 up."))
        run = Run(self.plugin, algorithm, task, self._source, self.seed.value())
        if task.takes_folds:
            run.check, run.test = self.check.value()
        elif task.takes_test:
            run.test = self.facts_check.value()
        if task.prepares and not task.sequential and self._recipe is not None:
            try:
                run.recipe = Recipe.configured(self.recipe.values())
            except Loading:
                return None
        if task.unsupervised:
            run.recipe.require_no_target(self.plugin.title)
        return run

    def _add_panel(self, loaded: tuple[Plugin, type[Algorithm]]) -> None:
        plugin, algorithm = loaded
        try:
            panel: Panel = (load(plugin.panel) if plugin.panel else GeneratedPanel)(algorithm)
            panel.use_source(self._source)
            panel.changed.connect(self.changed)
        except BaseException as error:
            return self._loading_failed(error)
        self.panels[plugin.id] = panel
        self._panel_box.addWidget(panel)
        self.loaded.emit(plugin)
        self._arrange()

    def _loading_failed(self, error: BaseException) -> None:
        assert self.plugin is not None
        log.error("%s failed to load", self.plugin.id, exc_info=error)
        self._faults[self.plugin.id] = explain(self.plugin.title, error)
        self._arrange()

    def _bring_check_into_sight(self) -> None:
        QTimer.singleShot(
            _LAYOUT_MILLISECONDS, self, lambda: self._scroller.ensureWidgetVisible(self.check, 0, 0)
        )

    def _reset(self) -> None:
        panel = self._recipe if self._recipe and self._recipe.isVisible() else self.panel
        if panel is not None:
            fields = panel.algorithm.model_fields.items()
            panel.set_values(
                {n: f.get_default(call_default_factory=True) for n, f in fields if not f.is_required()}
            )
        if panel is self.panel:
            self.seed.set_value(0)

    def _arrange(self) -> None:
        advanced = self.more.isChecked()
        self.more.setText(tr("Fewer settings") if advanced else tr("More settings…"))
        self._seed_row.setVisible(advanced)
        for panel in self.panels.values():
            panel.setVisible(panel is self.panel)
        if self.panel is not None:
            self.panel.show_advanced(advanced)
        scored = prepared = series = False
        with suppress(InputError):
            if self.plugin is not None and self._source is not None:
                self._task = task = self._task_of(self.plugin)
                scored, series = task.takes_folds, bool(task.form)
                prepared = task.prepares and not task.sequential
                if self.panel is not None:
                    self.panel.use_task(task.name)
        if self.plugin is not None and takes_sequences(self.plugin) and isinstance(self._source, Table):
            self.sequences.show_table(self._source, "labelling" in self.plugin.tasks, series)
        else:
            self.sequences.hide()
        self.check.setVisible(scored)
        self.check.keep_to_later_values(series)
        if self.panel is not None:
            self.check.hold_out_once(issubclass(self.panel.algorithm, Searcher))
        self.facts_check.setVisible(isinstance(self._source, Facts))
        self.tabs.setVisible(prepared)
        preparing = prepared and self.tabs.currentIndex() == _PREPARATION
        self._own_settings.setVisible(not preparing)
        if preparing or self._recipe is not None:
            self._arrange_recipe(preparing, advanced)
        self.changed.emit()

    def _arrange_recipe(self, shown: bool, advanced: bool) -> None:
        self.recipe.task = self._task
        self.recipe.setVisible(shown)
        self.recipe.show_advanced(advanced)
        with suppress(InputError):
            steps = len(Recipe.configured(self.recipe.values()).model_dump(exclude_defaults=True))
            self.tabs.setTabText(
                _PREPARATION, tr("Preparation ({steps})", steps=steps) if steps else tr("Preparation")
            )
