"""The page for finding the best settings, and for seeing over- and underfitting."""

from dataclasses import replace
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QPushButton, QStackedWidget, QWidget

from fivetribes.data.table import Table
from fivetribes.errors import InputError
from fivetribes.evaluation.tuning.search import OUTER_FOLDS
from fivetribes.running.curves import Curve
from fivetribes.running.picks import Pick
from fivetribes.running.run import Run
from fivetribes.translation import tr
from fivetribes_desktop.log import explain
from fivetribes_desktop.text import label
from fivetribes_desktop.window.check_editor import CheckEditor
from fivetribes_desktop.window.page import Page
from fivetribes_desktop.window.parts import ActionButton, Card, Line, scrolling, show_text, stack
from fivetribes_desktop.window.results import Headline
from fivetribes_desktop.window.studies import StudyMenu
from fivetribes_desktop.window.tune.chooser import Chooser
from fivetribes_desktop.window.tune.errands import Errand, Plotting, Searching

if TYPE_CHECKING:
    from fivetribes_desktop.window.workspace import Workspace

_FRAME_MILLISECONDS = 120


class TunePage(Page):
    def __init__(self, workspace: "Workspace") -> None:
        super().__init__(workspace)
        self.searching = Searching(self, workspace)
        self.varying, self.growing = Plotting(self, workspace, True), Plotting(self, workspace, False)
        self.errands: list[Errand] = [self.searching, self.varying, self.growing]
        self._start: Run | None = None  # what the Model page would run
        self._obstacle = ""  # why there is none
        self._pick: Pick | None = None
        self._timer = QTimer(self, interval=_FRAME_MILLISECONDS)
        self.chooser = Chooser(workspace, [(errand.title, errand.about) for errand in self.errands])
        self.headline = Headline()
        self.progress = QProgressBar(textVisible=False, maximum=1000)
        self.choice = label(wrap=True)
        self.adopt = QPushButton()
        self.title = Line(style="title")
        self.check = CheckEditor(folds=OUTER_FOLDS, without=("none",))
        self.cost, self.problem = label(style="muted", wrap=True), label(style="error", wrap=True)
        self.buttons = {
            "run": ActionButton(self.controls.run, "primary"),
            "stop": ActionButton(self.controls.stop),
        }
        self._boards, self._pick_card = QStackedWidget(), Card(horizontal=True)
        self.kept = StudyMenu(workspace.studies, Curve, lambda: getattr(self.errand, "curve", None))
        self._lay_out()
        self._connect()
        for curve in workspace.studies.of_kind(Curve):
            self.show_curve(curve)
        if isinstance(shown := self.errand, Plotting) and shown.curve and self._is_outdated(shown.curve.run):
            self.chooser.choose_errand(self.errands.index(self.searching))

    def _lay_out(self) -> None:
        middle, forms, right = QWidget(), QWidget(), Card()
        self.headline.top.addWidget(self.kept)
        self.headline.box.addSpacing(2)
        self.headline.box.addWidget(self.progress)
        self.progress.setAccessibleName(tr("Progress"))
        self._pick_card.box.addWidget(self.choice, 1)
        self._pick_card.box.addWidget(self.adopt)
        for errand in self.errands:
            self._boards.addWidget(errand.board)
        stack(middle, self.headline, self._pick_card, self._boards).setStretch(2, 1)
        column = stack(forms, *(errand.form for errand in self.errands), self.check)
        column.setContentsMargins(0, 0, 2, 0)
        column.addStretch()
        for widget in (self.title, scrolling(forms), self.cost, self.problem):
            right.box.addWidget(widget)
        right.box.addLayout(stack(None, *self.buttons.values(), horizontal=True, gap=4))
        right.setFixedWidth(max(268, 32 * self.fontMetrics().horizontalAdvance("0")))
        stack(self, self.left_column(self.chooser), middle, right, horizontal=True).setStretch(1, 1)

    def _connect(self) -> None:
        self.controls.run.triggered.connect(self._run)
        self.controls.stop.triggered.connect(self._stop)
        self.chooser.errand_chosen.connect(self.enter)
        self.workspace.model_page.settings.changed.connect(self._settings_changed)
        self.check.changed.connect(self._update_controls)
        self.adopt.clicked.connect(self._adopt)
        self._timer.timeout.connect(self._show)
        for errand in self.errands:
            errand.form.changed.connect(self._update_controls)
            errand.changed.connect(self._errand_changed)
        self.kept.chosen.connect(self.show_curve)

    @property
    def errand(self) -> Errand:
        return self.errands[self.chooser.errand]

    def show_curve(self, curve: Curve | None) -> None:
        """Show one that has been worked out, in place of any other of its kind. None clears the board."""
        errand = self.errand if curve is None else self.growing if curve.knob is None else self.varying
        assert isinstance(errand, Plotting)
        errand.show_curve(curve)
        self.chooser.choose_errand(self.errands.index(errand))

    @property
    def idle(self) -> bool:
        return not self._timer.isActive() and not any(errand.running for errand in self.errands)

    def enter(self) -> None:
        self._start, self._obstacle = None, ""
        try:
            start = self._starting_point()
        except InputError as error:
            start, self._obstacle = None, str(error)
        self.chooser.show_start(start)
        self.title.setText(self.errand.title)
        self._boards.setCurrentWidget(self.errand.board)
        if start is not None:
            self.errand.form.start_from(start)
            if isinstance(start.source, Table):
                self.check.follow(start.source, start.check)
                self.check.keep_to_later_values(bool(start.task.form))
            self._start = start  # only now, so that the forms are not read while they change
        for errand in self.errands:
            errand.form.setVisible(errand is self.errand and start is not None)
        self.check.setVisible(start is not None)
        self._update_controls()
        self._show()

    def restyle(self) -> None:
        for errand in self.errands:
            errand.restyle()
        self._show()

    def _starting_point(self) -> Run | None:
        """None while the algorithm loads."""
        if not self.chooser.offer_algorithms():
            raise InputError(tr("Tuning needs a table with a column to predict."))
        if self.chooser.algorithm.value() is None:
            raise InputError(tr("Choose an algorithm on the left."))
        try:
            return self.workspace.model_page.settings.new_run()
        except InputError as error:
            raise InputError(tr("On the Model page: {error}", error=error)) from None

    def _settings_changed(self) -> None:
        if self.isVisible():
            self.enter()

    def _errand_changed(self) -> None:
        if self.isVisible():
            self._update_controls()
            self._show()

    def _checked_start(self) -> Run:
        assert self._start is not None
        check, test = self.check.value()
        return replace(self._start, check=check, test=test)

    def _update_controls(self) -> None:
        cost, problem = "", self._obstacle
        try:
            cost = self.errand.cost(self._checked_start()) if self._start is not None else ""
        except InputError as error:
            problem = str(error)
        show_text(self.cost, cost)
        show_text(self.problem, problem)
        self.controls.run.setEnabled(bool(cost) and not self.errand.running)
        self.controls.stop.setEnabled(self.errand.running)

    def _run(self) -> None:
        self.errand.start(self._checked_start())

    def _stop(self) -> None:
        self.errand.stop()

    def _show(self) -> None:
        running = self.errand.running
        (self._timer.start if running and self.isVisible() else self._timer.stop)()
        news = self.errand.show()
        self._pick = news.pick
        if news.run is not None and self._is_outdated(news.run):
            news.status = replace(
                news.status, headline=tr("On earlier data: {headline}", headline=news.status.headline)
            )
            news.notes.insert(
                0,
                tr(
                    "This used {name} as it was, predicting {target}.",
                    name=news.run.source.name,
                    target=news.run.target,
                ),
            )
            self._pick = None
        self.headline.say(news.status, news.notes, news.problem)
        self.progress.setVisible(running)
        self.progress.setValue(round(1000 * (news.status.fraction or 0)))
        self.choice.setText(news.choice)
        self._pick_card.setVisible(bool(news.choice))
        in_use = self._pick is not None and self._start is not None and self._pick.is_used_by(self._start)
        offer = tr("Use these settings") if self.errand is self.searching else tr("Use this value")
        self.adopt.setText(tr("In use on the Model page") if in_use and not running else offer)
        self.adopt.setEnabled(self._pick is not None and not in_use and not running)

    def _is_outdated(self, run: Run) -> bool:
        workspace = self.workspace
        return run.source is not workspace.source or workspace.data_card.task not in (None, run.task.name)

    def _adopt(self) -> None:
        assert self._pick is not None
        model_page, adopted = self.workspace.model_page, self._pick.adopted()
        if self._start is not None:  # the Model page keeps its own way of checking
            adopted.check, adopted.test = self._start.check, self._start.test
        model_page.picks.append(self._pick)
        try:
            model_page.use_settings(adopted)
        except Exception as error:  # a plugin's own panel
            show_text(self.problem, explain(tr("The form of {title}", title=adopted.plugin.title), error))
