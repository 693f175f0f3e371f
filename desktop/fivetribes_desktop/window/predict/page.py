"""The page where a run is put to use: on a file, on one typed row, or to explain itself."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QProgressBar, QPushButton, QStackedWidget, QTabBar, QWidget

from fivetribes.data.table import Table
from fivetribes.translation import marked, tr, tr_in
from fivetribes_desktop.forms.editors import Choice
from fivetribes_desktop.text import label
from fivetribes_desktop.window.page import Page
from fivetribes_desktop.window.parts import ActionButton, Card, Line, stack
from fivetribes_desktop.window.predict.ahead_tab import AheadTab
from fivetribes_desktop.window.predict.explain_tab import ExplainTab
from fivetribes_desktop.window.predict.file_tab import FileTab
from fivetribes_desktop.window.predict.row_tab import RowTab
from fivetribes_desktop.window.predict.sequence_tab import SequenceTab
from fivetribes_desktop.window.predict.tab import Tab, message
from fivetribes_desktop.window.refit import RefitButton
from fivetribes_desktop.window.run_list import data_of
from fivetribes_desktop.window.run_status import status_of
from fivetribes_desktop.workers.worker import Worker

if TYPE_CHECKING:
    from fivetribes_desktop.window.workspace import Workspace


class PredictPage(Page):
    def __init__(self, workspace: "Workspace") -> None:
        super().__init__(workspace)
        self._runs = workspace.model_page.runs
        self._followed: Worker | None = None  # the Model page's selection, as last taken up
        compiler = workspace.compiler
        self.file, self.row, self.explain = FileTab(compiler), RowTab(compiler), ExplainTab(compiler)
        self.sequence, self.ahead = SequenceTab(compiler), AheadTab(compiler)
        self._all = {
            tr("A file"): self.file,
            tr("One row"): self.row,
            tr("Explain"): self.explain,
            tr("One sequence"): self.sequence,
            tr("Next values"): self.ahead,
        }
        self.tabs, self._tabs = QTabBar(expanding=False, usesScrollButtons=False), QStackedWidget()
        self.tabs.setAccessibleName(tr("What to predict"))
        for title, tab in self._all.items():
            self.tabs.addTab(title)
            self._tabs.addWidget(tab)
            tab.changed.connect(self._show_work)
        self.choice = Choice()
        self.choice.setAccessibleName(tr("The run to predict with"))
        self.to_model = QPushButton(tr("Go to the Model page"))
        self._stage, self._bar = Line(style="muted"), QProgressBar(textVisible=False, maximum=1000)
        self.again, self.stop = ActionButton(self.controls.run), ActionButton(self.controls.stop)
        self.refit = RefitButton()
        self.refit.setProperty("look", "primary")
        self._states = QStackedWidget()
        self._states.addWidget(self._empty_card())
        self._states.addWidget(self._in_use())
        stack(self, self._states)
        self.tabs.currentChanged.connect(self._tabs.setCurrentIndex)
        self.tabs.currentChanged.connect(self._show_work)
        self.file.predicted.connect(self.explain.use_rows)
        self.file.table_made.connect(self._open_table)
        self.choice.changed.connect(self._use_choice)
        self.refit.done.connect(self._hand_over)
        self.refit.failed.connect(
            lambda problem: self.tab.say(tr("It could not be refitted"), problem=problem)
        )
        self.to_model.clicked.connect(lambda: workspace.show_page(marked("Model")))
        self.controls.run.triggered.connect(lambda: self.tab.refresh())
        self.controls.stop.triggered.connect(lambda: self.tab.stop())
        workspace.model_page.runs_changed.connect(self._runs_changed)

    def _empty_card(self) -> Card:
        card = Card()
        self.advice = message()
        self.to_model.setProperty("look", "primary")
        card.box.setSpacing(12)
        card.box.addStretch(2)
        card.box.addWidget(
            label(tr("There is no model to predict with yet"), "headline"), 0, Qt.AlignmentFlag.AlignCenter
        )
        card.box.addWidget(self.advice)
        card.box.addWidget(self.to_model, 0, Qt.AlignmentFlag.AlignCenter)
        card.box.addStretch(3)
        return card

    def _in_use(self) -> QWidget:
        bar, both = Card(horizontal=True), QWidget()
        bar.box.setContentsMargins(12, 6, 12, 6)
        self._stage.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self._bar.setFixedWidth(100)
        self.choice.setMinimumContentsLength(20)
        for widget in (
            self.tabs,
            self._stage,
            self._bar,
            label(tr_in("run", "With"), "muted"),
            self.choice,
            self.refit,
            self.again,
            self.stop,
        ):
            bar.box.addWidget(widget, {self._stage: 1, self.choice: 2}.get(widget, 0))
        stack(both, bar, self._tabs).setStretch(1, 1)
        return both

    @property
    def tab(self) -> Tab:
        return [*self._all.values()][self.tabs.currentIndex()]

    def enter(self) -> None:
        self._list_runs()

    def take_file(self, path: str) -> bool:
        self.tabs.setCurrentIndex(0)
        self.file.open(path)
        self._list_runs()
        return True

    def restyle(self) -> None:
        for tab in self._all.values():
            tab.restyle()

    def _open_table(self, table: Table) -> None:
        self.workspace.open_table(table)
        self.workspace.show_page(marked("Data"))

    def _runs_changed(self) -> None:
        if self.isVisible():
            self._list_runs()

    def _list_runs(self) -> None:
        """A run that has been selected on the Model page since takes over from the one chosen here."""
        usable = [w for w in self._runs.workers if w.outcome in ("finished", "stopped") and _predicts(w)]
        chosen = self.choice.value()
        if self._runs.selected in usable and self._runs.selected is not self._followed:
            chosen = self._followed = self._runs.selected
        self.choice.offer({worker: self._title(worker) for worker in usable}, chosen)
        waiting = (
            tr(" {waiting} will be predicted then.", waiting=self.file.waiting) if self.file.waiting else ""
        )
        advice = tr("Pick an algorithm that predicts a column, press Run, and come back here.")
        if self.workspace.source.kind != "table":
            advice = tr(
                "Predicting needs a table with a column to predict. Open one, and run an algorithm on it."
            )
        if self.workspace.source.kind == "facts":
            advice = tr(
                "To use clauses on other facts, choose a file under “Check with” on the Model page. "
                "Run, and open “Derived facts”."
            )
        self.advice.setText(advice + waiting)
        self._states.setCurrentIndex(bool(usable))
        self._use_choice()

    def _title(self, worker: Worker) -> str:
        run, status = worker.job, status_of(worker)
        data = (tr("earlier data: ") if self._runs.is_outdated(worker) else "") + data_of(worker)
        score = tr("stopped") if worker.outcome == "stopped" else status.score
        return " · ".join(filter(None, [run.name, score, data, *run.changes]))

    def _use_choice(self) -> None:
        worker = self.choice.value()
        sequential, explains = (
            bool(worker and worker.job.task.sequential),
            not worker or worker.job.task.scoring,
        )
        series = bool(worker and worker.job.task.form)
        shown = {
            self.row: not sequential,
            self.sequence: sequential and not series,
            self.ahead: series,
            self.explain: explains and not sequential,
        }
        for tab, visible in shown.items():
            if self.tabs.isTabVisible(at := self._tabs.indexOf(tab)) != bool(visible):  # or Qt leaves gaps
                self.tabs.setTabVisible(at, bool(visible))
        changed = worker is not self.file.worker
        if changed or not self.refit.isHidden():  # it may have been refitted elsewhere
            self._hand_over()
        if changed and series and not (self.file.waiting or self.file.chooser.path):
            self.tabs.setCurrentIndex(self._tabs.indexOf(self.ahead))
        self.refit.follow(worker and worker.job)
        self._show_work()

    def _hand_over(self) -> None:
        for tab in reversed(self._all.values()):  # the file tab hands its rows to another
            tab.use_run(self.choice.value())

    def _show_work(self) -> None:
        busy, progress = self.tab.busy, self.tab.progress
        self.controls.run.setEnabled(self.tab.can_start and not busy)
        self.controls.stop.setEnabled(busy)
        self._stage.setText(f"{tr(progress.stage)}…" if busy and progress else "")
        self._bar.setVisible(bool(busy and progress and progress.total))
        if progress and progress.total:
            self._bar.setValue(1000 * progress.step // progress.total)


def _predicts(worker: Worker) -> bool:
    return worker.job.task.prepares and worker.job.model is not None
