"""Boils millions of records down to the few that a view can show, without holding up the window."""

from collections.abc import Callable, Generator, Hashable
from dataclasses import dataclass, field
from functools import partial

import numpy as np
from PySide6.QtCore import QObject, QTimer, Signal

from fivetribes.algorithms.itemsets.model import Patterns
from fivetribes.translation import tr
from fivetribes_desktop.views.base import Frame
from fivetribes_desktop.workers.background import Background

_BATCH = 250_000
_REST_MILLISECONDS = 250  # between readings of a growing result, to leave the cores to the miner
_MOST_AT_ONCE = 5_000  # more than this go to another thread


@dataclass(frozen=True, eq=False)
class Request:
    """The callbacks take and give positions of records. They run off the GUI thread."""

    model: Patterns
    total: int
    pick: Callable[[np.ndarray], np.ndarray]  # the ones worth keeping, in order
    passes: Callable[[np.ndarray], np.ndarray] = lambda positions: positions
    arrange: Callable[[np.ndarray], np.ndarray] = lambda positions: positions
    question: Hashable = None  # the same while `pick` and `passes` mean the same


@dataclass(frozen=True, eq=False)
class Answer:
    request: Request
    passed: int = 0
    picked: np.ndarray = field(default_factory=lambda: np.empty(0, dtype=np.int64))
    arranged: np.ndarray = field(default_factory=lambda: np.empty(0, dtype=np.int64))


class Shortlist(QObject):
    """A run only ever adds records, so each request reads just those that are new since the last."""

    changed = Signal(object)  # an Answer

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.answer: Answer | None = None
        self._wanted: Request | None = None
        self._background = Background(self)
        self._background.done.connect(self._answered)
        self._rest = QTimer(self, singleShot=True, interval=_REST_MILLISECONDS)
        self._rest.timeout.connect(self._catch_up)

    @property
    def busy(self) -> bool:
        """Whether the latest request is still to be answered."""
        return self._wanted is not (self.answer and self.answer.request)

    def ask(self, request: Request) -> None:
        before, self._wanted = self._wanted, request
        same_question = before is not None and before.question == request.question
        if before is not None and same_question and before.total == request.total:
            self._wanted = before
        elif not (same_question and (self._background.busy or self._rest.isActive())):
            self._start(request)

    def _start(self, request: Request) -> None:
        known = self.answer
        if known and (known.request.question != request.question or known.request.total > request.total):
            known = None
        if request.total > _MOST_AT_ONCE:
            self._background.run(partial(_read, request, known))
            return
        self._background.cancel()
        self._answered(_merged(request, None, np.arange(request.total), last=True))

    def _answered(self, answer: Answer) -> None:
        self.answer = answer
        if answer.request.total > _MOST_AT_ONCE:
            self._rest.start()
        self.changed.emit(answer)

    def _catch_up(self) -> None:
        if self._wanted is not None and self.busy and not self._background.busy:
            self._start(self._wanted)


def _read(request: Request, known: Answer | None) -> Generator[None, None, Answer]:
    first = known.request.total if known else 0
    while True:
        end = min(first + _BATCH, request.total)
        known = _merged(request, known, np.arange(first, end), last=end == request.total)
        if end == request.total:
            return known
        first = end
        yield


def _merged(request: Request, known: Answer | None, positions: np.ndarray, last: bool) -> Answer:
    known, passing = known or Answer(request), request.passes(positions)
    picked = request.pick(np.concatenate([known.picked, passing]))
    return Answer(request, known.passed + len(passing), picked, request.arrange(picked) if last else picked)


def why_no_itemsets(frame: Frame) -> str:
    """What to say in place of itemsets; nothing once there are some."""
    if frame.model is not None and len(frame.model.itemsets):
        return ""
    if frame.learning:
        return tr("Looking for frequent itemsets…")
    return (frame.model and frame.model.why_empty()) or tr("The run ended before any itemset was found.")


def why_no_rules(frame: Frame) -> str:
    if frame.model is not None and len(frame.model.rules):
        return ""
    if frame.learning:
        wanted = getattr(frame.run.algorithm, "min_confidence", None) is not None
        return tr("Rules come next, once the itemsets are found.") if wanted else tr("Rules are turned off.")
    return (frame.model and frame.model.why_empty()) or tr("The run ended before any rule was made.")
