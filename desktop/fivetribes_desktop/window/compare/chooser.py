"""What to compare and how, and the buttons that start and stop it."""

from collections.abc import Iterable, Mapping, Sequence

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtWidgets import QCheckBox, QSizePolicy, QStackedWidget, QTabBar, QWidget

from fivetribes.contract.plugin import Plugin
from fivetribes.running.run import Run
from fivetribes.running.verdict import verdict
from fivetribes.translation import tr, tr_in
from fivetribes_desktop.forms.editors import Choice, NumberEntry
from fivetribes_desktop.forms.panel import Row
from fivetribes_desktop.text import as_caption, as_html, label
from fivetribes_desktop.window.check_editor import CheckEditor
from fivetribes_desktop.window.page import Controls
from fivetribes_desktop.window.parts import ActionButton, Card, scrolling, show_text, stack

_WIDEST_TITLE = 185
_INDENT = 22


class _Box(QCheckBox):
    def hitButton(self, position: QPoint) -> bool:
        return self.rect().contains(position)


class Tick(QWidget):
    """A box to tick, with a remark under it."""

    def __init__(self, title: str, tip: str = "") -> None:
        super().__init__()
        shown = self.fontMetrics().elidedText(title, Qt.TextElideMode.ElideRight, _WIDEST_TITLE)
        self.box = _Box(as_caption(shown))
        self.box.setAccessibleName(title)
        self.box.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.remark = label(style="muted", wrap=True)
        self.remark.setIndent(_INDENT)
        self.setToolTip(as_html(f"{title}\n{tip}".strip()))
        stack(self, self.box, self.remark, gap=0)

    def say(self, remark: str) -> None:
        show_text(self.remark, remark)
        self.box.setAccessibleDescription(remark)


class Chooser(Card):
    changed = Signal()

    def __init__(self, plugins: Iterable[Plugin], controls: Controls) -> None:
        super().__init__()
        self._plugins = {plugin.id: plugin for plugin in plugins}
        self.algorithms = {p.id: self._tick(p.title, p.summary) for p in self._plugins.values()}
        self.earlier: dict[Run, Tick] = {}
        self._earlier_title = label(tr("Earlier runs"), "muted")
        self._suited, self._earlier, self._unsuited = (stack(None, gap=5) for _ in range(3))
        self.check = CheckEditor(without=("none",), at_any_size=True)
        self.seed = NumberEntry(whole=True)
        self.seed.set_value(0)
        self.aim = Choice()
        self.tabs = QTabBar(expanding=False)
        self.problem = label(style="error", wrap=True)
        self.buttons = {"run": ActionButton(controls.run, "primary"), "stop": ActionButton(controls.stop)}
        self._lay_out()
        self.check.changed.connect(self.changed)
        self.seed.changed.connect(self.changed)

    def _lay_out(self) -> None:
        ticks, checking, pages = QWidget(), QWidget(), QStackedWidget()
        column = stack(ticks)
        column.addLayout(self._suited)
        column.addWidget(self._earlier_title)
        column.addLayout(self._earlier)
        column.addLayout(self._unsuited)
        column.addStretch()
        seed = Row(tr("Random seed"), self.seed, tr("The same seed deals the same folds."))
        stack(checking, self.check, seed).addStretch()
        for title, page in ((tr("Algorithms"), ticks), (tr_in("tab", "Check"), checking)):
            self.tabs.addTab(title)
            pages.addWidget(scrolling(page))
        self.tabs.currentChanged.connect(pages.setCurrentIndex)
        self.box.addWidget(self.tabs)
        self.box.addWidget(pages, 1)
        self.box.addWidget(Row(tr("Go by"), self.aim, tr("The score that ranks and tests them.")))
        self.box.addWidget(self.problem)
        self.box.addLayout(stack(None, *self.buttons.values(), horizontal=True, gap=4))

    @property
    def plugins(self) -> list[Plugin]:
        """Those that are ticked."""
        return [self._plugins[name] for name, tick in self.algorithms.items() if tick.box.isChecked()]

    @property
    def runs(self) -> list[Run]:
        return [run for run, tick in self.earlier.items() if tick.box.isChecked()]

    def grey_out(self, reasons: Mapping[str, str]) -> None:
        for name, tick in self.algorithms.items():
            (self._unsuited if name in reasons else self._suited).addWidget(tick)
            tick.say(reasons.get(name, ""))
            tick.box.setEnabled(name not in reasons)
            if name in reasons:
                tick.box.setChecked(False)

    def offer_runs(self, runs: Sequence[Run]) -> None:
        for gone in self.earlier.keys() - runs:
            self.earlier.pop(gone).deleteLater()
        for run in runs:
            if run not in self.earlier:
                self.earlier[run] = tick = self._tick(run.name, run.caution)
                tick.say(
                    " · ".join(filter(None, [verdict(run).score, *(run.changes or [tr("default settings")])]))
                )
                self._earlier.addWidget(tick)
        self._earlier_title.setVisible(bool(runs))
        self.changed.emit()

    def _tick(self, title: str, tip: str) -> Tick:
        tick = Tick(title, tip)
        tick.box.toggled.connect(self.changed)
        return tick
