"""One run's views: a large card above two small ones."""

import time

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter

from fivetribes_desktop.views.base import Selection
from fivetribes_desktop.window.parts import GAP
from fivetribes_desktop.window.view_card import ViewCard
from fivetribes_desktop.workers.worker import Worker

_REST_PER_DRAWING = 4  # a slow view is drawn less often, leaving the time to the fit and to clicks


class RunBoard(QSplitter):
    def __init__(self, worker: Worker, tabs: dict[str, int]) -> None:
        """`tabs` says which tab to open in each place."""
        super().__init__(Qt.Orientation.Vertical, handleWidth=GAP, childrenCollapsible=False)
        self.worker = worker
        self.selection = Selection(self)
        self.selection.changed.connect(self._redraw, Qt.ConnectionType.QueuedConnection)
        self._drawn_version = -1
        self._next_drawing = 0.0
        run = worker.job
        specs = [s for s in run.plugin.views if not s.tasks or run.task.name in s.tasks] or run.task.views
        self.cards = {
            place: ViewCard(placed, self.selection, tabs.get(place, 0))
            for place in ("main", "left", "right")
            if (placed := [spec for spec in specs if spec.place == place])
        }
        if "main" in self.cards:
            self.addWidget(self.cards["main"])
        if small := [card for place, card in self.cards.items() if place != "main"]:
            below = QSplitter(handleWidth=GAP, childrenCollapsible=False)
            for card in small:
                below.addWidget(card)
            below.setSizes([1000] * len(small))
            self.addWidget(below)
        self.setSizes([1850, 1000][: self.count()])

    def tabs(self) -> dict[str, int]:
        return {place: card.tabs.currentIndex() for place, card in self.cards.items()}

    @property
    def up_to_date(self) -> bool:
        return self._drawn_version == self.worker.version

    def refresh(self) -> None:
        started = time.perf_counter()
        if started < self._next_drawing and self.worker.outcome is None:
            return
        self.worker.watch()
        if not self.up_to_date:
            self._drawn_version = self.worker.version
            frame = self.worker.frame()
            for card in self.cards.values():
                card.draw(frame)
            self._next_drawing = started + _REST_PER_DRAWING * (time.perf_counter() - started)

    def _redraw(self) -> None:
        for card in self.cards.values():
            card.redraw()
