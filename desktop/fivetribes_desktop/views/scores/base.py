"""What the score views share: which predictions they show, and studying them off the GUI thread."""

import time
from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QHBoxLayout, QWidget

from fivetribes.evaluation.checking import Evaluation
from fivetribes.evaluation.scores import metric_named
from fivetribes.running.run import Run
from fivetribes.running.verdict import extent
from fivetribes.translation import marked, tr
from fivetribes.words import all_of, short_number
from fivetribes_desktop.explore.tips import sentences
from fivetribes_desktop.export.pieces import only_in_pictures
from fivetribes_desktop.views.base import Frame, Selection, View
from fivetribes_desktop.views.parts import Caption, stacked
from fivetribes_desktop.workers.background import Background

marked("{count} prediction")  # for `unit_of`
_REST_PER_STUDY = 3  # while folds arrive, most of the time is left to them


@dataclass(frozen=True)
class Picked:
    """The selection that a run's score views share."""

    cell: tuple[int, int] | None = None  # of the confusion matrix: the actual class, and the predicted one
    positive: int | None = None  # the class that the curves are of
    threshold: float = 0.5


class ScoreView(View):
    """Subclasses write `study`, which runs off the GUI thread, and `present`, which shows what it found."""

    small = False  # a small card has room for the caption only as a warning

    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.caption = Caption()
        self._frame: Frame
        self._asked: Hashable = None
        self._source = ""
        self._started = self._rested = 0.0
        self._background = Background(self)
        self._background.done.connect(self._studied)

    def set_content(self, content: QWidget, *beside_caption: QWidget) -> None:
        foot = QWidget()
        line = QHBoxLayout(foot)
        line.setContentsMargins(0, 0, 0, 0)
        for widget in (self.caption, *beside_caption):
            line.addWidget(widget, widget is self.caption)
        super().set_content(stacked(content, foot))

    @property
    def busy(self) -> bool:
        return self._background.busy

    @property
    def picked(self) -> Picked:
        return self.selection.value or Picked()

    def pick(self, **changes: Any) -> None:
        if (picked := replace(self.picked, **changes)) != self.picked:
            self.selection.set(picked)

    def subject(self, run: Run) -> str:
        """The key of the evaluation to show."""
        return run.leading

    def question(self) -> Hashable:
        """What the study depends on, besides the run and its folds."""
        return None

    @staticmethod
    def study(run: Run, evaluation: Evaluation, question: Any) -> Any:
        return evaluation.predictions

    def present(self, run: Run, found: Any) -> None:
        raise NotImplementedError

    def remark(self, text: str = "", hint: str = "") -> None:
        """Write the caption, which always begins with the rows that the figures are from."""
        text, hint = ("", "") if self.small else (text.strip(), hint)
        self.caption.write(sentences(self._source, text), hint)

    def draw(self, frame: Frame) -> None:
        self._frame, run = frame, frame.run
        key = self.subject(run)
        evaluation = run.evaluations.get(key)
        if evaluation is None or not evaluation.finished:
            self.say(_why_there_is_nothing(frame))
            return
        question = self.question()
        asked = (evaluation.finished, len(run.scores), question)
        if self.busy or asked == self._asked:
            return  # cancelling for each new fold would mean never finishing
        if self._asked is None:
            self.say(tr("Going through the predictions…"))
            self.caption.setProperty("look", "warning" if key == "train" else "muted")
            self.caption.style().polish(self.caption)
            if self.small and key != "train":
                only_in_pictures(self.caption)
        self._asked, self._source = asked, _source_of(key, evaluation)
        rest = 0 if frame.ended else max(0.0, self._rested - time.perf_counter())
        self._started = time.perf_counter() + rest
        self._background.run(partial(self.study, run, evaluation, question), after=rest)

    def _studied(self, found: Any) -> None:
        self.say("")
        self.remark()
        self.present(self._frame.run, found)
        self._rested = self._started + _REST_PER_STUDY * (time.perf_counter() - self._started)
        self.draw(self._frame)


def count_text(count: float) -> str:
    """Rows, which weights can make fractional."""
    return f"{count:,.0f}" if count % 1 == 0 or count >= 1000 else short_number(count)


def share_text(share: float) -> str:
    return metric_named("accuracy", classify=True).spell(share)


def _repeats(run: Run) -> int:
    return run.check.repeats if run.check and run.test is None else 1


def unit_of(run: Run) -> str:
    """With repeats, a row is predicted several times."""
    return "row" if _repeats(run) == 1 else "prediction"


def counting_of(run: Run) -> str:
    """Why counts are not simply rows of the file, where they are not."""
    repeats, rows = _repeats(run), run.dataset if run.test_rows is None else run.test_rows
    ways = [tr("over {repeats} repeats", repeats=repeats)] * (repeats > 1) + [tr("by weight")] * (
        rows.weights is not None
    )
    return tr("Rows are counted {ways}.", ways=all_of(ways)) if ways else ""


def _source_of(key: str, evaluation: Evaluation) -> str:
    if key == "train":
        return tr("Training rows only, which flatter the model.")
    return tr("Unseen rows, {extent}.", extent=extent(evaluation))


def _why_there_is_nothing(frame: Frame) -> str:
    if frame.ended:
        return tr("This run ended before it was checked. Press Run to start again.")
    return (
        tr("Scores appear once the model is learnt.")
        if frame.learning
        else tr("Waiting for the first scores…")
    )
