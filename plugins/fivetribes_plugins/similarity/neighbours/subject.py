"""The row whose neighbours the views show: the one that was picked, or else the latest to be left out."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from PySide6.QtCore import QObject, Signal

from fivetribes.algorithms.similarity.neighbours.model import Neighbourhood, Neighbours
from fivetribes.contract.pauses import Pauses
from fivetribes.running.run import Run
from fivetribes.translation import tr
from fivetribes.words import counted, percent, quoted, short_number
from fivetribes_desktop.views.base import Frame, Selection, View
from fivetribes_desktop.workers.background import Background


@dataclass(frozen=True, eq=False)
class Point:
    """A place on the surface where there is no row."""

    values: np.ndarray  # as a prepared row
    place: tuple[float, float]
    columns: tuple[str, ...]  # those that `place` is along


Pick = int | Point  # the views' selection; a number is a row of `run.prepared`


@dataclass(frozen=True, eq=False)
class Subject:
    run: Run
    pick: Pick
    found: Neighbourhood

    def records(self, rows: np.ndarray | int) -> np.ndarray:
        """Where prepared rows are in the table."""
        return self.run.prepared.rows[rows]

    @property
    def name(self) -> str:
        return (
            tr("chosen point")
            if isinstance(self.pick, Point)
            else tr("row {number:,}", number=self.records(self.pick) + 1)
        )

    @property
    def truth(self) -> str:
        """A row's own answer."""
        answer = self.run.prepared.y[self.pick]
        return self.run.classes[answer] if self.run.classes else short_number(answer)

    def outcome(self) -> str:
        tally, classes = self.found.tally, self.run.classes
        neighbours = counted(int(np.count_nonzero(self.found.says)), "neighbour")
        if classes:
            answer = tr(
                "{winner}, with {share} of the vote",
                winner=quoted(classes[tally.argmax()]),
                share=percent(tally.max()),
            )
        else:
            answer = short_number(tally[0])
        if isinstance(self.pick, Point):
            return tr(
                "This point is answered by {neighbours}: {answer}.", neighbours=neighbours, answer=answer
            )
        truth = quoted(self.truth) if classes else self.truth
        return tr(
            "{name} is {truth}. The answer from {neighbours} is {answer}.",
            name=self.name.capitalize(),
            truth=truth,
            neighbours=neighbours,
            answer=answer,
        )


class Follower(QObject):
    """Finds the subject's neighbours off the GUI thread, since a loaded model must first lay out its rows."""

    found = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.subject: Subject | None = None
        self.background = Background(self)
        self.background.done.connect(self._receive)
        self._asked: Pick | None = None

    def follow(self, frame: Frame, picked: Pick | None) -> None:
        pick = frame.model.latest if picked is None else picked
        if pick != self._asked:
            self._asked = pick
            self.background.run(partial(_finding, frame.run, frame.model, pick))

    def _receive(self, subject: Subject) -> None:
        self.subject = subject
        self.found.emit(subject)


class SubjectView(View):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.follower = Follower(self)
        self.follower.found.connect(self._show)

    @property
    def busy(self) -> bool:
        return self.follower.background.busy

    def draw(self, frame: Frame) -> None:
        if not (problem := obstacle(frame)):
            self.follower.follow(frame, self.selection.value)
        self.say(problem or ("" if self.follower.subject else tr("Finding the neighbours…")))

    def _show(self, subject: Subject) -> None:
        self.say("")
        self.present(subject)

    def present(self, subject: Subject) -> None:
        raise NotImplementedError


def _finding(run: Run, model: Neighbours, pick: Pick) -> Pauses[Subject]:
    yield from model.finding()
    found = model.around(pick.values) if isinstance(pick, Point) else model.around(model.X[pick], pick)
    return Subject(run, pick, found)


def obstacle(frame: Frame) -> str:
    """Why there are no neighbours to show; empty if there are."""
    if frame.model is None:
        return tr("Waiting for the rows…") if frame.learning else tr("This run has no model.")
    if frame.run.prepared is None or len(frame.run.prepared) != len(frame.model.y):
        return tr("The rows that it learnt from are not here.")
    return "" if len(frame.model.y) > 1 else tr("A lone row has no neighbours.")
