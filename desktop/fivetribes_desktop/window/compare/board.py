"""A comparison's tables above its two plots."""

import numpy as np
from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QLabel, QPushButton, QStackedWidget, QTabBar, QWidget

from fivetribes.evaluation.checking import Evaluation
from fivetribes.running.comparison import Comparison
from fivetribes.running.entries import Entry
from fivetribes.running.run import Run
from fivetribes.running.standing import Standing
from fivetribes.translation import tr
from fivetribes_desktop import theme
from fivetribes_desktop.export.button import ExportButton, Subject
from fivetribes_desktop.text import label
from fivetribes_desktop.views.scores.class_curves import ClassCurves
from fivetribes_desktop.views.table import ArrayTable
from fivetribes_desktop.window.compare.plots import ErrorCurves, FoldPlot
from fivetribes_desktop.window.compare.tables import exported_pair_columns, pair_columns, score_columns
from fivetribes_desktop.window.parts import Card, stack
from fivetribes_desktop.window.splitter import Splitter


class _Tabs(Card):
    def __init__(self, *titles: str) -> None:
        super().__init__()
        self.tabs, self.pages = QTabBar(expanding=False), QStackedWidget()
        for title in titles:
            self.tabs.addTab(title)
        self.header = stack(None, self.tabs, horizontal=True)
        self.header.addStretch()
        self.export = ExportButton(self, self._on_show, worded=len(titles) > 1)
        self.header.addWidget(self.export)
        self.box.setContentsMargins(12, 5, 10, 7)
        self.box.setSpacing(3)
        self.box.addLayout(self.header)
        self.box.addWidget(self.pages, 1)

    def _on_show(self) -> Subject:
        page = self.pages.currentWidget()
        title = tr("Comparison {tab}", tab=self.tabs.tabText(self.tabs.currentIndex()))
        return None if page is None or isinstance(page, QLabel) else (page, title)


class _PlotCard(_Tabs):
    def __init__(self, title: str) -> None:
        super().__init__(title)
        waiting = label(tr("This is drawn as the scores come in."), "muted", wrap=True)
        waiting.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.pages.addWidget(waiting)

    def hold(self, plot: QWidget) -> None:
        self.pages.setCurrentIndex(self.pages.addWidget(plot))


class Board(Splitter):
    """Shows one comparison. Each plot is built and drawn in a turn of its own, so that no stall is long."""

    opened = Signal(object)  # a Run, for the Model page
    put_to_use = Signal(object)  # a Run, for the Predict page

    def __init__(self, comparison: Comparison) -> None:
        super().__init__("compare", 0.425)
        self.comparison = comparison
        self.standing: Standing | None = None
        self.scores, self.pairs = ArrayTable(), ArrayTable()
        self.folds: FoldPlot | None = None
        self.curves: ClassCurves | ErrorCurves | None = None
        self._drawn: dict[str, Evaluation] = {}  # as curves
        self.open_button = QPushButton(tr("Open on the Model page"))
        self.open_button.setToolTip(tr("Show the selected algorithm's model there, or else the leader's"))
        self.predict_button = QPushButton()
        self.predict_button.setProperty("look", "primary")
        self.predict_button.setToolTip(
            tr("Use the selected algorithm's model on new rows, or else the leader's")
        )
        self.tables = _Tabs(tr("Scores"), tr("Is it luck?"))
        self.tables.header.insertWidget(2, self.open_button)
        self.tables.header.insertWidget(3, self.predict_button)
        for table, name in ((self.scores, tr("Scores")), (self.pairs, tr("Tests of each pair"))):
            table.setAccessibleName(name)
            table.setTabKeyNavigation(False)
            self.tables.pages.addWidget(table)
        self._fold_card, self._curve_card = _PlotCard(tr("Fold by fold")), _PlotCard(tr("Curves"))
        below = Splitter("compare-plots", 0.5, horizontal=True)
        for splitter, parts in ((below, (self._fold_card, self._curve_card)), (self, (self.tables, below))):
            for part in parts:
                splitter.addWidget(part)
        self._curve_card.setHidden(comparison.runs[0].task.sequential)  # its answers have no probabilities
        self._fold_turn, self._curve_turn = (QTimer(self, singleShot=True, interval=1) for _ in range(2))
        self._fold_turn.timeout.connect(self._draw_folds)
        self._curve_turn.timeout.connect(self._draw_curves)
        self.tables.tabs.currentChanged.connect(self.tables.pages.setCurrentIndex)
        self.open_button.clicked.connect(self._open)
        self.predict_button.clicked.connect(lambda: self.put_to_use.emit(self._run_to_open))
        self.scores.activated.connect(self._open)
        self.scores.selectionModel().selectionChanged.connect(self._follow_selection)

    @property
    def up_to_date(self) -> bool:
        sorting = self.curves is not None and self.curves.busy
        return not (sorting or self._fold_turn.isActive() or self._curve_turn.isActive())

    @property
    def selected(self) -> Entry | None:
        rows = self.scores.selectionModel().selectedRows()
        return self.standing.ranked[self.scores.record_at(rows[0].row())] if rows and self.standing else None

    def show_standing(self, standing: Standing) -> None:
        selected, self.standing, tests = self.selected, standing, standing.tests
        names = [entry.name for entry in standing.ranked]
        self.scores.show_records(score_columns(self.comparison, standing), np.arange(len(names)))
        self.pairs.show_records(pair_columns(tests), np.arange(len(tests)), exported_pair_columns(tests))
        if selected is not None:
            self.scores.selectRow(self.scores.row_of(names.index(selected.name)) or 0)
        self.tables.tabs.setTabVisible(1, bool(tests))
        self._follow_selection()
        self._fold_turn.start()

    @property
    def _run_to_open(self) -> Run | None:
        entry = self.selected or (self.standing.best if self.standing else None)
        return entry.run if entry else None

    def _follow_selection(self) -> None:
        run = self._run_to_open
        self.open_button.setEnabled(run is not None)
        self.predict_button.setEnabled(run is not None and run.finished)
        self.predict_button.setText(
            tr("Predict with this one") if self.selected else tr("Predict with the leader")
        )

    def _open(self) -> None:
        if (run := self._run_to_open) is not None:
            self.opened.emit(run)

    def _colours(self, standing: Standing) -> dict[str, QColor]:
        muted = QColor(theme.current().muted)
        return {
            entry.name: muted if entry is standing.baseline else theme.class_colour(position)
            for position, entry in enumerate(standing.entries)
        }

    def _draw_folds(self) -> None:
        assert self.standing is not None
        if entries := [entry for entry in self.standing.ranked if entry.parts]:
            if self.folds is None:
                self.folds = FoldPlot()
                self._fold_card.hold(self.folds)
                if entries[0].unit == "part":
                    self._fold_card.tabs.setTabText(0, tr("Part by part"))
            self.folds.show_entries(entries, self.standing.metric, self._colours(self.standing))
        self._curve_turn.start()

    def _draw_curves(self) -> None:
        standing = self.standing
        assert standing is not None
        evaluations = {e.name: e.evaluation for e in standing.asked if e.finished and e.evaluation}
        if evaluations == self._drawn or self._curve_card.isHidden():
            return
        self._drawn, colours = evaluations, self._colours(standing)
        run = next(entry.run for entry in standing.asked if entry.run and entry.name in evaluations)
        classes, target = run.classes, run.target
        if self.curves is None:
            self.curves = ClassCurves() if classes else ErrorCurves()
            self._curve_card.hold(self.curves)
            if isinstance(self.curves, ClassCurves):  # beside the title, which leaves the plot more height
                self.curves.hand_over_choosers()
                self._curve_card.header.insertLayout(2, self.curves.choosers)
        if isinstance(self.curves, ClassCurves):
            self.curves.show_predictions({n: e.predictions for n, e in evaluations.items()}, classes, colours)
        else:
            self.curves.show_evaluations(evaluations, target or "", colours)
