"""Every run of this window, newest first, with its score or progress."""

from PySide6.QtCore import QRect, QSize, Qt, Signal
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QStyledItemDelegate, QStyleOptionViewItem

from fivetribes.running.tasks import Source
from fivetribes_desktop import theme
from fivetribes_desktop.text import as_html, label
from fivetribes_desktop.views.table import Index
from fivetribes_desktop.window.painting import fill, is_selected, write
from fivetribes_desktop.window.parts import Card, action
from fivetribes_desktop.window.run_status import status_of
from fivetribes_desktop.workers.worker import Worker


def data_of(worker: Worker) -> str:
    run = worker.job
    return f"{run.source.name}, predicting {run.target}" if run.target else run.source.name


class _Painter(QStyledItemDelegate):
    def __init__(self, runs: "RunList") -> None:
        super().__init__(runs)
        self._runs = runs

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(100, 2 * option.fontMetrics.height() + 14)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        worker, colours = self._runs.workers[index.row()], theme.current()
        status, outdated = status_of(worker), self._runs.is_outdated(worker)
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
        taken = write(painter, area, status.score, ink, not outdated, Qt.AlignmentFlag.AlignRight)
        area.adjust(0, 0, -taken - 6, -height)
        write(painter, area, worker.job.plugin.title, ink, not outdated)
        caption = " · ".join([status.caption, *worker.job.changes])
        if outdated:
            caption = data_of(worker) if worker.outcome else f"{status.caption} · {data_of(worker)}"
        write(
            painter, area.translated(0, height), caption, colours.danger if worker.problem else colours.muted
        )
        painter.restore()


class RunList(Card):
    selection_changed = Signal()
    removed = Signal()
    settings_wanted = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.workers: list[Worker] = []
        self._source: Source | None = None
        self._task: str | None = None
        self._empty = label("Each run is kept here with its data, settings and seed.", "muted", wrap=True)
        self.list = QListWidget()
        self.list.setAccessibleName("Runs")
        self.list.setItemDelegate(_Painter(self))
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.list.itemSelectionChanged.connect(self.selection_changed)
        self.reuse = action(self, "Use these settings", self._reuse_selected)
        self.remove = action(self, "Remove this run", self._remove_selected)
        self.list.addActions([self.reuse, self.remove])
        self.list.itemDoubleClicked.connect(self._reuse_selected)
        self.list.setMinimumHeight(40)
        for widget in (label("Runs", "title"), self._empty, self.list):
            self.box.addWidget(widget)

    @property
    def selected(self) -> Worker | None:
        return next((self.workers[index.row()] for index in self.list.selectedIndexes()), None)

    def add(self, worker: Worker) -> None:
        run = worker.job
        item = QListWidgetItem(run.plugin.title)
        settings = run.changes or ["Default settings"]
        item.setToolTip(as_html("\n".join([data_of(worker), *settings, f"Random seed: {run.seed}"])))
        self.workers.insert(0, worker)
        self.list.insertItem(0, item)
        self.list.setCurrentRow(0)
        self._empty.hide()

    def use_data(self, source: Source, task: str | None) -> None:
        self._source, self._task = source, task
        self.list.setCurrentRow(-1)
        self.list.viewport().update()

    def is_outdated(self, worker: Worker) -> bool:
        run = worker.job
        return run.source is not self._source or bool(run.target and self._task not in (None, run.task.name))

    def _reuse_selected(self) -> None:
        if (worker := self.selected) is not None:
            self.settings_wanted.emit(worker.job)

    def _remove_selected(self) -> None:
        if (worker := self.selected) is not None:
            row = self.workers.index(worker)
            worker.stop()
            self.list.setCurrentRow(-1)
            self.list.takeItem(row)
            del self.workers[row]
            self._empty.setVisible(not self.workers)
            self.removed.emit()
