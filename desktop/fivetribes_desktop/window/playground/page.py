"""The Playground page. It stands beside the project's pages, and shares nothing with them."""

from collections.abc import Mapping, Sequence
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QGridLayout, QMenu, QWidget

from fivetribes.contract.discovery import Catalogue
from fivetribes.contract.plugin import Plugin
from fivetribes.data.readers import Pasted
from fivetribes.errors import InputError, unknown_name
from fivetribes.playground.lineup import MOST_PANELS, ranked, suited
from fivetribes.playground.sketch import TASKS, Sketch
from fivetribes.running.compiling import Compiler
from fivetribes.translation import tr
from fivetribes_desktop.export.button import ExportButton
from fivetribes_desktop.text import label
from fivetribes_desktop.window.commands import Commands
from fivetribes_desktop.window.parts import GAP, ActionButton, Card, action, scrolling, stack
from fivetribes_desktop.window.playground.easel import Easel
from fivetribes_desktop.window.playground.panel import AlgorithmPanel
from fivetribes_desktop.window.playground.toolbox import PatternCard, PointsCard

Entry = tuple[Plugin, Mapping[str, Any]]


class PlaygroundPage(QWidget):
    data_wanted = Signal(object)  # the points, as Pasted cells

    def __init__(
        self, parent: QWidget, catalogue: Catalogue, commands: Commands, compiler: Compiler, painting: str
    ) -> None:
        super().__init__(parent)
        self._catalogue, self._compiler = catalogue, compiler
        self.easel = Easel(self, painting)
        self.panels: list[AlgorithmPanel] = []
        self._task = ""
        self._lineups: dict[str, list[Entry]] = {}  # as each other task was left
        self._make_actions(commands)
        self.patterns, self.points, self.board = PatternCard(self.easel), PointsCard(self.easel), QWidget()
        self._grid = QGridLayout(self.board)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(GAP)
        left = scrolling(column := QWidget())
        left.setFixedWidth(max(236, 29 * self.fontMetrics().horizontalAdvance("0")))
        stack(column, self.patterns, self._actions_card()).setStretch(1, 1)
        stack(self, left, self.board, horizontal=True)
        self.easel.changed.connect(self._follow)
        self._follow()

    def set_up(
        self,
        task: str = "classification",
        pattern: str | None = None,
        algorithms: Sequence[tuple[str, Mapping[str, Any]]] = (),
        count: int = Sketch.count,
        noise: float = Sketch.noise,
        seed: int = 0,
    ) -> None:
        """`algorithms` are ids with their settings. Without them, or a pattern, the usual ones serve."""
        if task not in TASKS:
            raise unknown_name("task", task, TASKS)
        sketch = Sketch(task, pattern, count, noise, seed).dealt()
        entries = [(self._catalogue.find(name), settings) for name, settings in algorithms]
        if len(entries) > MOST_PANELS:
            raise InputError(tr("The playground has room for five algorithms."))
        if sketch.task != task:
            raise InputError(tr("The curve is the pattern for regression, and for nothing else."))
        for plugin, _ in entries:
            if not suited([plugin], task):
                raise InputError(tr("{title} cannot do {task}.", title=tr(plugin.title), task=tr(task)))
        self._line_up_for(task, entries or self._usual(task), sketch)

    @property
    def busy(self) -> bool:
        return any(panel.busy for panel in self.panels)

    @property
    def plugin(self) -> Plugin | None:
        """The one whose panel was last used, for its help."""
        used = (panel for panel in self.panels if panel.isAncestorOf(self.focusWidget() or self))
        return next((panel.plugin for panel in (*used, *self.panels)), None)

    def _make_actions(self, commands: Commands) -> None:
        self.undo = action(self, tr("&Undo"), self.easel.undo, *commands.undo.shortcuts())
        self.redo = action(self, tr("&Redo"), self.easel.redo, *commands.redo.shortcuts())
        self.replay = action(self, tr("&Replay slowly"), self._replay, *commands.run.shortcuts())
        self.clear = action(self, tr("Clear"), self.easel.clear)
        self.add = action(self, tr("Add an algorithm"), self._add_next)
        self.use = action(self, tr("Open the points as data"), self._hand_over)
        # While the page is on show, the menus' own must not reach the project behind it.
        self._own = {commands.undo: self.undo, commands.redo: self.redo, commands.run: self.replay}
        self._theirs = [*self._own, commands.pause, commands.step, commands.stop, commands.search]
        for command, own in self._own.items():
            own.setVisible(False)
            for menu in command.associatedObjects():
                if isinstance(menu, QMenu):
                    menu.insertAction(command, own)

    def _actions_card(self) -> Card:
        card = Card()
        edits = map(ActionButton, (self.undo, self.redo, self.clear))
        card.box.addLayout(stack(None, *edits, horizontal=True, gap=4))
        for button in (ActionButton(self.replay, "primary"), ActionButton(self.add), ActionButton(self.use)):
            card.box.addWidget(button)
        self.export = ExportButton(card, lambda: (self.board, tr("Playground")))
        card.box.addWidget(self.export)
        card.box.addStretch()
        about = tr("A score on unseen points comes from leaving out each fifth of the points in turn.")
        self._about = label(about, "muted", wrap=True)
        card.box.addWidget(self._about)
        return card

    def _usual(self, task: str) -> list[Entry]:
        return [(plugin, {}) for plugin in ranked(self._catalogue.plugins.values(), task)[:MOST_PANELS]]

    def _follow(self) -> None:
        if (task := self.easel.sketch.task) != self._task:
            return self._line_up_for(task, self._lineups.get(task) or self._usual(task))
        for panel in self.panels:
            panel.refit()
        self._offer()

    def _line_up_for(self, task: str, entries: Sequence[Entry], sketch: Sketch | None = None) -> None:
        self._lineups[self._task] = [(panel.plugin, panel.settings) for panel in self.panels]
        while self.panels:
            self._discard(self.panels[-1])
        self._task = task
        if sketch is not None:
            self.easel.put(sketch)
        for entry in entries:
            self._add(*entry)
        self._arrange()

    def _add(self, plugin: Plugin, settings: Mapping[str, Any]) -> None:
        able = suited(self._catalogue.plugins.values(), self._task)
        self.panels.append(panel := AlgorithmPanel(self.easel, self._compiler, able))
        panel.closed.connect(self._remove)
        panel.worked.connect(self._name_replay)
        panel.choose(plugin, settings)

    def _add_next(self) -> None:
        able, used = ranked(self._catalogue.plugins.values(), self._task), [p.plugin for p in self.panels]
        if able:
            self._add(min(able, key=used.count), {})
            self._arrange()
            self.panels[-1].chooser.setFocus()

    def _discard(self, panel: AlgorithmPanel) -> None:
        self.panels.remove(panel)
        panel.stop()
        panel.hide()
        self._grid.removeWidget(panel)
        panel.deleteLater()

    def _remove(self, panel: AlgorithmPanel) -> None:
        self._discard(panel)
        self._arrange()

    def _arrange(self) -> None:
        cards = [self.points, *self.panels]
        across = 2 if len(cards) == 4 else min(3, len(cards))
        for position, card in enumerate(cards):
            self._grid.removeWidget(card)
            self._grid.addWidget(card, *divmod(position, across))
        for line in range(3):
            self._grid.setColumnStretch(line, int(line < across))
            self._grid.setRowStretch(line, int(line * across < len(cards)))
        self._offer()

    def _offer(self) -> None:
        book, sketch = self.easel.book, self.easel.sketch
        self.undo.setEnabled(bool(book.past))
        self.redo.setEnabled(bool(book.future))
        self.clear.setEnabled(bool(len(sketch.points)))
        self.use.setEnabled(not sketch.points.obstacle(sketch.task))
        self.replay.setEnabled(self.use.isEnabled() and bool(self.panels))
        self.add.setEnabled(len(self.panels) < MOST_PANELS)
        self._about.setVisible(sketch.task != "clustering")

    @property
    def replaying(self) -> bool:
        fits = (panel.refitter.wanted for panel in self.panels)
        return any(fit and fit.slowly and fit.seconds is None and not fit.problem for fit in fits)

    def _replay(self) -> None:
        skipping = self.replaying
        for panel in self.panels:
            if not skipping:
                panel.refit(slowly=True)
            elif panel.refitter.wanted is not None:
                panel.refitter.wanted.slowly = False
        self._name_replay()

    def _name_replay(self) -> None:
        self.replay.setText(tr("Skip to the end") if self.replaying else tr("&Replay slowly"))

    def _hand_over(self) -> None:
        sketch = self.easel.sketch
        self.data_wanted.emit(Pasted(sketch.points.csv(sketch.task), tr("Playground points")))

    def _take_menus(self, taken: bool) -> None:
        for command in self._theirs:
            command.setVisible(not taken)
        for own in self._own.values():
            own.setVisible(taken)

    def showEvent(self, event: QShowEvent) -> None:
        self._take_menus(True)

    def hideEvent(self, event: QHideEvent) -> None:
        self._take_menus(False)
