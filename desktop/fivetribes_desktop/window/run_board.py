"""One run's views: a large card above two small ones."""

import time
from collections.abc import Hashable, Sequence

from PySide6.QtCore import Qt, QTimer

from fivetribes.contract.plugin import ViewSpec
from fivetribes.data.challenge import Challenge
from fivetribes.running.reel import Moment
from fivetribes.running.run import Run
from fivetribes_desktop.views.base import Frame, Selection
from fivetribes_desktop.views.stock import is_kind_of, view_class
from fivetribes_desktop.window.splitter import Splitter
from fivetribes_desktop.window.view_card import ViewCard
from fivetribes_desktop.workers.allowance import Allowance
from fivetribes_desktop.workers.worker import Worker

_REST_PER_DRAWING = 3  # a slow view is drawn less often, leaving the time to the fit and to clicks


def own_views(run: Run) -> list[ViewSpec]:
    """Those of a problem or an environment come before the algorithm's, since they show the answer."""
    own = [spec for spec in run.plugin.views if not spec.tasks or run.task.name in spec.tasks]
    own = [spec for spec in own if not spec.sources or {run.source.kind, run.task.form} & {*spec.sources}]
    if isinstance(run.source, Challenge) and run.source.spec is not None and run.source.spec.views:
        return [*run.source.spec.views, *(own or run.task.views)]
    return own


def model_views(run: Run) -> list[ViewSpec]:
    """Its own, or else the task's; and the task's common ones, but for those that it has placed."""
    common, specs = run.task.common_views, own_views(run)
    if not specs and (not common or run.history.steps or run.model is None):  # or no curve will come
        specs = list(run.task.views)
    common = tuple(stock for stock in common if view_class(stock.widget).suits(run))
    added = [stock for stock in common if not any(is_kind_of(spec, stock) for spec in specs)]
    return [*added, *specs] if run.task.form else [*specs, *added]  # a forecast is the answer, so it leads


def replayed_frame(run: Run, moment: Moment) -> Frame:
    return Frame(run, moment.model, moment.history, learning=True, replayed=True, paused=True)


class RunBoard(Splitter):
    """The algorithm's views, which follow the model as it is learnt."""

    def __init__(self, worker: Worker, tabs: dict[str, int]) -> None:
        """`tabs` says which tab to open in each place."""
        super().__init__("views", 0.62)
        self.worker = worker
        self.selection = Selection(self)
        self.selection.changed.connect(self._redraw, Qt.ConnectionType.QueuedConnection)
        self._drawn_version: Hashable = None
        self._earlier: tuple[int, Frame] | None = None
        self._next_drawing = self._drawing_seconds = 0.0
        self._allowance, self._asked = Allowance(), False
        self._undrawn: list[tuple[ViewCard, Frame]] = []
        self._turn = QTimer(self, singleShot=True, interval=1)
        self._turn.timeout.connect(self._draw_next)
        specs = self._specs()
        self.cards = {
            place: ViewCard(placed, self.selection, tabs.get(place, 0))
            for place in ("main", "left", "right")
            if (placed := [spec for spec in specs if spec.place == place])
        }
        for card in self.cards.values():
            self.selection.view_wanted.connect(card.open)
        if "main" in self.cards:
            self.addWidget(self.cards["main"])
        self._below = Splitter("small-views", 0.5, horizontal=True)
        for place, card in self.cards.items():
            if place != "main":
                self._below.addWidget(card)
        self.addWidget(self._below)
        self._room_wanted = self._crowded = False
        self.selection.room_wanted.connect(self._give_room)
        self._share_height()

    def set_crowded(self, crowded: bool) -> None:
        """While it is, the main card has all the height."""
        if crowded != self._crowded:
            self._crowded = crowded
            self._share_height()

    def _give_room(self, wanted: bool) -> None:
        self._room_wanted = wanted
        self._share_height()

    def _share_height(self) -> None:
        gives_way = "main" in self.cards and (self._crowded or self._room_wanted)
        self._below.setHidden(gives_way or not self._below.count())

    def _specs(self) -> Sequence[ViewSpec]:
        return model_views(self.worker.job)

    def _version(self) -> Hashable:
        """It changes whenever there is something new to draw."""
        return self.worker.version, self.worker.job.needs_refit, self._earlier and self._earlier[0]

    def _ask_for_news(self) -> None:
        self.worker.watch()

    def carry_on_with(self, worker: Worker) -> None:
        self.worker, self._drawn_version = worker, None

    def rewind(self, run: Run, moment: Moment | None) -> None:
        """Draw this step of `run` as it was drawn live; or with None, the latest again."""
        self._earlier = None if moment is None else (moment.number, replayed_frame(run, moment))

    def tabs(self) -> dict[str, int]:
        return {place: card.tabs.currentIndex() for place, card in self.cards.items()}

    @property
    def up_to_date(self) -> bool:
        return self._drawn_version == self._version() and not self._undrawn

    def refresh(self) -> None:
        resting = time.perf_counter() < self._next_drawing and not self.worker.paused
        if self.worker.outcome is None and (self._undrawn or resting):
            return
        hurried = self.worker.frame().hurried
        if hurried and not self._allowance.allows(self.worker.learning_since):
            return
        self._ask_for_news()
        if hurried and not self._asked:  # the model that it has is from before the rest
            self._asked = True
            return
        if self._drawn_version != (version := self._version()):
            self._asked = False
            self._allowance.spend()
            self._drawn_version = version
            frame = self._earlier[1] if self._earlier else self.worker.frame()
            # Those that missed the last frame go first, or a drag would only ever redraw one card.
            cards = dict.fromkeys([*(card for card, _ in self._undrawn), *self.cards.values()])
            self._undrawn, self._drawing_seconds = [(card, frame) for card in cards], 0.0
            if not self._turn.isActive():
                self._turn.start()

    def _draw_next(self) -> None:
        """One card in each turn of the event loop, so that building three views is not one long stall."""
        started = time.perf_counter()
        card, frame = self._undrawn.pop(0)
        card.draw(frame)
        self._drawing_seconds += time.perf_counter() - started
        self._next_drawing = started + _REST_PER_DRAWING * self._drawing_seconds
        if self._undrawn:
            self._turn.start()

    def _redraw(self) -> None:
        for card in self.cards.values():
            card.redraw()


class ScoreBoard(RunBoard):
    """The task's views of the scores, which follow the folds."""

    def _specs(self) -> Sequence[ViewSpec]:
        return self.worker.job.task.score_views

    def _version(self) -> Hashable:
        worker, run = self.worker, self.worker.job
        folds = sum(evaluation.finished for evaluation in list(run.evaluations.values()))
        return worker.outcome, run.learnt, len(run.scores), folds

    def _ask_for_news(self) -> None:
        """Folds come unasked, and no model need be built for these views."""
