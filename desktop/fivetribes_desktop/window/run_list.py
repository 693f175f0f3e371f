"""Every run of the project, newest first, with its score or progress."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QRect, QSize, Qt, Signal
from PySide6.QtGui import QAction, QKeySequence, QPainter
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QStyledItemDelegate, QStyleOptionViewItem

from fivetribes.running.run import Run
from fivetribes.running.tasks import Source
from fivetribes.storage.project import unused_name
from fivetribes.storage.runs import Shelved
from fivetribes.translation import marked, tr
from fivetribes_desktop import theme
from fivetribes_desktop.text import as_html, label
from fivetribes_desktop.views.table import Index
from fivetribes_desktop.window.history import Removal
from fivetribes_desktop.window.painting import fill, is_selected, write
from fivetribes_desktop.window.parts import Card, action
from fivetribes_desktop.window.run_status import Status, status_of
from fivetribes_desktop.workers.worker import Worker

Entry = Worker | Shelved


def run_of(entry: Entry) -> Run | Shelved:
    return entry if isinstance(entry, Shelved) else entry.job


def data_of(worker: Worker) -> str:
    run = worker.job
    return (
        tr("{name}, predicting {target}", name=run.source.name, target=run.target)
        if run.target
        else run.source.name
    )


def _changes_of(entry: Entry) -> str:
    return "" if isinstance(entry, Shelved) else " · ".join(entry.job.changes)


class _Painter(QStyledItemDelegate):
    def __init__(self, runs: "RunList") -> None:
        super().__init__(runs)
        self._runs = runs

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        lines = 3 if _changes_of(self._runs.entries[index.row()]) else 2
        return QSize(100, lines * option.fontMetrics.height() + 14)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        entry, colours = self._runs.entries[index.row()], theme.current()
        if isinstance(entry, Shelved):
            status, outdated, troubled, caption = Status(""), True, True, entry.reason
        else:
            status, outdated, troubled = status_of(entry), self._runs.is_outdated(entry), bool(entry.problem)
            caption = status.caption
            if outdated:
                caption = data_of(entry) if entry.outcome else f"{status.caption} · {data_of(entry)}"
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if is_selected(option):
            fill(painter, option.rect, colours.selected, 6)
        area, height = option.rect.adjusted(8, 5, -8, -9), option.fontMetrics.height()
        if status.fraction is not None:
            track = QRect(area.left(), area.bottom() + 3, area.width(), 3)
            fill(painter, track, colours.line, 1)
            track.setWidth(max(3, round(area.width() * status.fraction)))
            fill(painter, track, colours.accent, 1)
        ink = colours.muted if outdated else colours.text
        line = QRect(area.left(), area.top(), area.width(), height)
        # The score stands beside two lines, unless the caption needs that room.
        roomy = option.fontMetrics.horizontalAdvance(f"{caption}    {status.score}") < area.width()
        beside = line.adjusted(0, 0, 0, height * roomy)
        taken = write(painter, beside, status.score, ink, not outdated, Qt.AlignmentFlag.AlignRight)
        write(painter, line.adjusted(0, 0, -taken - 6, 0), run_of(entry).name, ink, not outdated)
        write(painter, line.translated(0, height), caption, colours.danger if troubled else colours.muted)
        write(painter, line.translated(0, 2 * height), _changes_of(entry), colours.muted)
        painter.restore()


class RunList(Card):
    selection_changed = Signal()
    changed = Signal()  # a run has been added, removed or renamed
    removed = Signal(object)  # a Removal
    settings_wanted = Signal(object)  # a Run
    data_wanted = Signal(object)  # a Worker

    def __init__(self, copying: Sequence[QAction]) -> None:
        super().__init__()
        self.entries: list[Entry] = []
        self._copying = copying
        self._source: Source | None = None
        self._task: str | None = None
        self._empty = label(tr("Each run is kept here with its data, settings and seed."), "muted", wrap=True)
        self.list = QListWidget()
        self.list.setAccessibleName(tr("Runs"))
        self.list.setItemDelegate(_Painter(self))
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.list.setEditTriggers(QListWidget.EditTrigger.NoEditTriggers)
        self.list.itemSelectionChanged.connect(self._selection_changed)
        self.list.itemChanged.connect(self._renamed)
        self.reuse = action(self, tr("Use these settings"), self._reuse_selected)
        self.go_back = action(self, tr("Go back to its data"), self._go_back)
        self.rename = action(self, tr("Rename"), self._rename_selected, "F2")
        self.remove = action(
            self, tr("Remove this run"), self._remove_selected, QKeySequence.StandardKey.Delete
        )
        for own in (self.rename, self.remove):
            own.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        self.list.addActions([self.reuse, self.go_back, *copying, self.rename, self.remove])
        self.list.itemDoubleClicked.connect(self._reuse_selected)
        self.list.setMinimumHeight(40)
        for widget in (label(tr("Runs"), "title"), self._empty, self.list):
            self.box.addWidget(widget)
        self._selection_changed()

    @property
    def workers(self) -> list[Worker]:
        return [entry for entry in self.entries if isinstance(entry, Worker)]

    @property
    def selected_entry(self) -> Entry | None:
        return next((self.entries[index.row()] for index in self.list.selectedIndexes()), None)

    @property
    def selected(self) -> Worker | None:
        return entry if isinstance(entry := self.selected_entry, Worker) else None

    def select(self, entry: Entry | None) -> None:
        self.list.setCurrentRow(-1 if entry is None else self.entries.index(entry))

    def add(self, entry: Entry, row: int = 0) -> None:
        run = run_of(entry)
        title = entry.title if isinstance(entry, Shelved) else entry.job.plugin.title
        run.name = unused_name(run.name or title, map(run_of, self.entries))
        item = QListWidgetItem(run.name)
        item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
        item.setToolTip(as_html("\n".join([title, *_facts(entry)])))
        self.entries.insert(row, entry)
        self.list.insertItem(row, item)
        self._empty.hide()

    def use_data(self, source: Source, task: str | None) -> None:
        self._source, self._task = source, task
        self.select(None)
        self.list.viewport().update()

    def is_outdated(self, worker: Worker) -> bool:
        run = worker.job
        chosen = run.target and not run.task.sequential  # symbols are classes, whatever the choice
        return run.source is not self._source or bool(chosen and self._task not in (None, run.task.name))

    def _selection_changed(self) -> None:
        worker = self.selected
        for command in (self.reuse, *self._copying):
            command.setEnabled(worker is not None)
        for command in (self.rename, self.remove):
            command.setEnabled(self.selected_entry is not None)
        self.go_back.setVisible(worker is not None and self.is_outdated(worker))
        self.selection_changed.emit()

    def _reuse_selected(self) -> None:
        if (worker := self.selected) is not None:
            self.settings_wanted.emit(worker.job)

    def _go_back(self) -> None:
        if (worker := self.selected) is not None:
            self.data_wanted.emit(worker)

    def _rename_selected(self) -> None:
        if self.list.state() != self.list.State.EditingState:
            self.list.editItem(self.list.currentItem())

    def _renamed(self, item: QListWidgetItem) -> None:
        run = run_of(self.entries[self.list.row(item)])
        others = [other for other in map(run_of, self.entries) if other is not run]
        run.name = unused_name(item.text().strip() or run.name, others)
        item.setText(run.name)
        self.changed.emit()

    def _remove_selected(self) -> None:
        if (entry := self.selected_entry) is not None:
            back = partial(self._put_back, entry, len(self.entries) - 1 - self.entries.index(entry))
            self.take(entry)
            self.removed.emit(Removal(marked("remove run"), partial(self.take, entry), back))

    def take(self, entry: Entry) -> None:
        if entry not in self.entries:  # Redo may name one that an adjusted run has replaced
            return
        if isinstance(entry, Worker):
            entry.stop()
        self.select(None)
        self.list.takeItem(row := self.entries.index(entry))
        del self.entries[row]
        self._empty.setVisible(not self.entries)
        self.changed.emit()

    def _put_back(self, entry: Entry, older: int) -> None:
        self.add(entry, len(self.entries) - older)
        self.select(entry)
        self.changed.emit()


def _facts(entry: Entry) -> list[str]:
    if isinstance(entry, Shelved):
        return [entry.reason]
    return [
        data_of(entry),
        *(entry.job.changes or [tr("Default settings")]),
        tr("Random seed: {seed}", seed=entry.job.seed),
    ]
