"""The middle of the model page: the answer in a sentence, the views, and the pace."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QStackedWidget, QTabBar, QWidget

from fivetribes.data.network import Network
from fivetribes.data.table import Table
from fivetribes.running.stepping import Account
from fivetribes.running.tasks import Source
from fivetribes.storage.runs import Shelved
from fivetribes.translation import tr, tr_in
from fivetribes.words import quoted
from fivetribes_desktop.explore.tips import sentences
from fivetribes_desktop.text import as_html, label
from fivetribes_desktop.views.network import NetworkDiagram
from fivetribes_desktop.views.source_table import show_source
from fivetribes_desktop.views.table import ArrayTable
from fivetribes_desktop.window.cluster_export import ClusterExport
from fivetribes_desktop.window.ignore_button import IgnoreButton
from fivetribes_desktop.window.pace_bar import PaceBar
from fivetribes_desktop.window.parts import Card, discard, show_text, stack
from fivetribes_desktop.window.run_board import RunBoard, ScoreBoard, own_views
from fivetribes_desktop.window.run_list import data_of
from fivetribes_desktop.window.run_status import Status, is_searching, status_at, status_of
from fivetribes_desktop.window.view_card import titled_card
from fivetribes_desktop.window.working_card import WorkingCard
from fivetribes_desktop.workers.worker import Worker

_MOST_NOTES = 3
_LINES_FOR_ALL = 50  # the height, in lines of text, at which the views and the working all have room
_LINES_FOR_SMALL_VIEWS = 38  # below this, they squeeze the large one flat


class Headline(Card):
    def __init__(self) -> None:
        super().__init__()
        self.sentence = label(style="headline", wrap=True)
        self.sentence.setMinimumWidth(1)  # a long name must not widen the window
        self.details = label(style="muted", wrap=True)
        self.notes = label(style="warning", wrap=True)
        self.problem = label(style="error", wrap=True)
        self.problem.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.switch = QTabBar(expanding=False, usesScrollButtons=False)
        self.switch.setProperty("look", "switch")
        self.switch.setAccessibleName(tr("Show the model or its scores"))
        self.switch.setTabToolTip(self.switch.addTab(tr("Model")), tr("What it learnt, and how"))
        self.switch.setTabToolTip(
            self.switch.addTab(tr("Scores")), tr("How well it predicts, and where it goes wrong")
        )
        self.box.setSpacing(1)
        self.top = top = stack(None, self.sentence, self.switch, horizontal=True)
        top.setStretch(0, 1)
        self.box.addLayout(top)
        self.switch.hide()  # other pages have no use for it
        for widget in (self.details, self.problem, self.notes):
            self.box.addWidget(widget)

    def say(self, status: Status, notes: list[str], problem: str = "") -> None:
        self.sentence.setText(status.headline)
        self.details.setText(" · ".join(filter(None, status.details)))
        self.details.setVisible(not problem)
        more = [tr("({count} more: point here to read them)", count=len(notes) - _MOST_NOTES)] * (
            len(notes) > _MOST_NOTES
        )
        show_text(self.notes, sentences(*notes[:_MOST_NOTES], *more))
        self.notes.setToolTip(as_html("\n".join(notes)) if more else "")
        show_text(self.problem, problem)


class Results(QWidget):
    algorithm_wanted = Signal(str, object)
    adjustment_wanted = Signal(object)
    table_wanted = Signal(object)
    table_made = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.headline = Headline()
        self.export = ClusterExport()
        self.headline.top.insertWidget(1, self.export)
        self.ignore_button = IgnoreButton(self.headline)
        self.pace_bar, self.working = PaceBar(), WorkingCard()
        self.timeline = self.pace_bar.timeline
        self.board: RunBoard | None = None  # the one on show
        self._worker: Worker | None = None
        self._boards: dict[type[RunBoard], RunBoard] = {}  # each is built when first shown
        self._source: Source | None = None
        self._outdated = self._main_view_first = False
        self._refusal = ""
        self._shelved: Shelved | None = None
        self._open_tabs: dict[str, dict[str, int]] = {}  # so that a new run opens where the last was
        self._columns: object = None  # and so that its surface is drawn over the same columns
        self.glance, self.diagram = ArrayTable(), NetworkDiagram()
        glance_card = titled_card(
            tr("The data"),
            lambda: (
                (self.glance, tr_in("tab", "Rows"))
                if self.diagram.isHidden()
                else (self.diagram, tr("Network"))
            ),
        )
        glance_card.box.addWidget(self.glance, 1)
        glance_card.box.addWidget(self.diagram, 1)
        self.glance.setAccessibleName(tr("The data"))
        self.diagram.hide()
        self._pages = QStackedWidget()
        self._pages.addWidget(glance_card)
        self._preview, self._previewing = Card(), False
        self._pages.addWidget(self._preview)
        stack(self, self.headline, self._pages, self.working, self.pace_bar).setStretch(1, 1)
        self.headline.switch.currentChanged.connect(self._switched)
        self.timeline.moved.connect(self._rewound)
        self.working.fold.toggled.connect(self._show_working)

    def _switched(self, side: int) -> None:
        """Scores are those of the last step, so they are never on show beside an earlier one."""
        if side:
            self.timeline.to_end()
        self.refresh()

    def _rewound(self) -> None:
        if self.timeline.rewound:
            self.headline.switch.setCurrentIndex(0)
        self.refresh()

    def use_data(self, source: Source) -> None:
        self._source = source
        show_source(self.glance, source, np.arange(len(source)))
        self.glance.setVisible(not isinstance(source, Network))
        self.diagram.setVisible(isinstance(source, Network))
        if isinstance(source, Network):
            self.diagram.show_network(source)
        self.refresh()

    def use_preview(self, preview: QWidget | None) -> None:
        """Shown in place of the rows. Whoever made it deletes it."""
        self._previewing = preview is not None
        if preview is not None and preview.parent() is not self._preview:
            self._preview.box.addWidget(preview, 1)

    @property
    def open_tabs(self) -> dict[str, dict[str, int]]:
        return self._open_tabs | {_subject(kind, b.worker): b.tabs() for kind, b in self._boards.items()}

    @open_tabs.setter
    def open_tabs(self, tabs: dict[str, dict[str, int]]) -> None:
        self._open_tabs = tabs

    def show_run(self, entry: Worker | Shelved | None, outdated: bool = False) -> None:
        self._open_tabs = self.open_tabs
        for board in self._boards.values():
            self._columns = board.selection.columns or self._columns
            discard(board)
        self._worker, self._shelved = (None, entry) if isinstance(entry, Shelved) else (entry, None)
        self._outdated, self._boards, self._refusal = outdated, {}, ""
        self.refresh()

    def carry_on_with(self, worker: Worker) -> None:
        """Show an adjusted run in the views that are there, so that zoom, selection and a drag go on."""
        self._worker, self._refusal = worker, ""
        for board in self._boards.values():
            board.carry_on_with(worker)

    def refuse(self, reason: str) -> None:
        """Say why a view's adjustment came to nothing, unless the view does."""
        if self.board is not None and self.board.selection.receivers("2refused(QString)"):
            self.board.selection.refused.emit(reason)
        else:
            self._refusal = reason
            self.refresh()

    def refresh(self) -> None:
        worker = self._worker
        self.timeline.follow(worker)
        self._show_board()
        self._show_working()
        self.export.follow(worker.job if worker is not None and worker.outcome else None)
        self._offer_to_ignore(worker)
        if worker is None:
            if (shelved := self._shelved) is not None:
                result = [tr("Its result was: {headline}.", headline=shelved.headline)] * bool(
                    shelved.headline
                )
                kept = tr("It stays in the project when you save.")
                self.headline.say(
                    Status(tr("“{name}” cannot be opened here", name=shelved.name)),
                    [*result, kept],
                    shelved.reason,
                )
            elif self._source is not None:
                hint = tr("To plot, filter or correct these rows, open the Data page.")
                hint = sentences(_guess_about(self._source), hint)
                hints = {"table": hint, "baskets": tr("Each row is a basket of items.")}
                hints["facts"] = tr("Choose the relation to learn on the left.")
                hints["network"] = tr(
                    "Each state then shows its probability, and can be clicked to observe it."
                )
                about = hints.get(
                    self._source.kind,
                    tr("The {kind}'s own settings are on the left.", kind=tr(self._source.kind)),
                )
                ready = Status(tr("Pick an algorithm and press Run"), (about,))
                self.headline.say(ready, list(self._source.notes))
            self.pace_bar.show_progress(None)
            return
        status = status_of(worker)
        notes = worker.job.own_notes if worker.outcome else []
        if self._outdated:
            notes.insert(0, tr("This run used earlier data: {data}.", data=data_of(worker)))
        if (replay := self.timeline.replay) is not None and (moment := self.timeline.moment) is not None:
            status, notes = status_at(moment, replay[-1].number), replay.notes
        elif self.timeline.busy:
            again = tr("It is learning once more, to record its steps. Drag to the end to call this off.")
            status = Status(tr("Getting the replay ready…"), (again,), fraction=self.timeline.fraction)
        self.headline.say(status, notes, worker.problem or self._refusal or self.timeline.problem)
        self.pace_bar.show_progress(status.fraction)

    def _offer_to_ignore(self, worker: Worker | None) -> None:
        current = not self._outdated and not self.timeline.rewound
        names = worker.job.giveaways if worker is not None and worker.outcome and current else ()
        self.ignore_button.offer(names)

    def put_main_view_first(self, wanted: bool) -> None:
        """For a lesson, whose text takes some of the height: the small cards give way if room is short."""
        self._main_view_first = wanted
        self._show_working()

    def _show_working(self) -> None:
        """In a short window it takes the small cards' place."""
        account = self._step_to_explain()
        lines = self.height() / self.fontMetrics().height()
        displaced = account is not None and lines < _LINES_FOR_ALL and not self.working.fold.isChecked()
        for board in self._boards.values():
            board.set_crowded(displaced or (self._main_view_first and lines < _LINES_FOR_SMALL_VIEWS))
        self.working.show_step(account)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._show_working()

    def _step_to_explain(self) -> Account | None:
        """None where no step has working: the headline then says all that there is."""
        if (replay := self.timeline.replay) is not None:
            return self.timeline.moment if any(moment.working for moment in replay) else None
        worker = self._worker
        if worker is None or worker.outcome or not (worker.paused and worker.explains):
            return None
        return worker.account

    def _show_board(self) -> None:
        worker, switch = self._worker, self.headline.switch
        kinds = _boards_for(worker) if worker is not None else ()
        switch.setVisible(len(kinds) > 1)
        if worker is None or not kinds:
            self.board = None
            self._pages.setCurrentIndex(int(self._previewing))
            return
        kind = kinds[switch.currentIndex() if len(kinds) > 1 else 0]
        if kind not in self._boards:
            self._boards[kind] = kind(worker, self._open_tabs.get(_subject(kind, worker), {}))
            self._boards[kind].selection.columns = self._columns if kind is RunBoard else None
            self._boards[kind].selection.algorithm_wanted.connect(self.algorithm_wanted)
            self._boards[kind].selection.adjustment_wanted.connect(self.adjustment_wanted)
            self._boards[kind].selection.table_wanted.connect(self.table_wanted)
            self._boards[kind].selection.table_made.connect(self.table_made)
            self._pages.addWidget(self._boards[kind])
        self.board = self._boards[kind]
        self._pages.setCurrentWidget(self.board)
        replay = self.timeline.replay
        self.board.rewind(worker.job if replay is None else replay.unfinished, self.timeline.moment)
        self.board.refresh()


def _guess_about(source: Source) -> str:
    if not isinstance(source, Table) or not source.target_guessed or source.target is None:
        return ""
    return tr(
        "If {name} is not what you want to predict, change it on the left.", name=quoted(source.target.name)
    )


def _boards_for(worker: Worker) -> Sequence[type[RunBoard]]:
    """In the order of the switch. With nothing to draw there is none: the rows say more than empty views."""
    run, history = worker.job, worker.frame().history
    if not worker.drawable or is_searching(run) or (worker.outcome and run.model is None and not history):
        return ()
    if not run.task.score_views:
        return (RunBoard,)
    has_model = run.model is not None or ((step := worker.progress) is not None and step.model is not None)
    return (RunBoard, ScoreBoard) if own_views(run) or history or has_model or worker.frame().model else ()


def _subject(kind: type[RunBoard], worker: Worker) -> str:
    """Boards with the same subject have the same tabs."""
    return f"{worker.job.task.name} {worker.job.plugin.id}" if kind is RunBoard else worker.job.task.name
