"""A gallery of the pictures that the network gets wrong, from unseen rows where the run has any."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from fivetribes.algorithms.neural.convolutional.model import ConvolutionalModel
from fivetribes.contract.algorithm import Steps
from fivetribes.data.exploring.sampling import sample
from fivetribes.evaluation.learner import Fitted
from fivetribes.evaluation.predictions import Predictions
from fivetribes.running.run import Run
from fivetribes.translation import tr
from fivetribes.words import counted
from fivetribes_desktop.views.base import Frame, Selection
from fivetribes_desktop.views.following import Following
from fivetribes_desktop.views.gallery import Gallery
from fivetribes_desktop.views.parts import Caption, stacked
from fivetribes_plugins.neural.convolutional.choosing import Pick, pictures_at, places_of, rows_of

_MOST_SHOWN = 200
_PRODUCTS_PER_LOOK = 1_000_000_000  # a few hundredths of a second
_LEAST_LOOKED_AT = 20


class _Mistakes(NamedTuple):
    pictures: np.ndarray
    shown: Predictions
    wrong: int
    judged: int
    unseen: bool


class MistakesView(Following):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.gallery, self.caption = Gallery(tr("Mistakes")), Caption()
        self.gallery.picked.connect(self._pick)
        self.set_content(stacked(self.caption, self.gallery))
        self._rows: list[int] = []

    def choices(self) -> Any:
        return _scored(self.frame)

    def job(self, frame: Frame) -> Callable[[], Steps[_Mistakes]]:
        scored = _scored(frame)
        return lambda: _finding(frame.run, frame.model, scored)

    def present(self, result: _Mistakes) -> str:
        shown, wrong, classes = result.shown, result.wrong, [*self.frame.model.classes, "?"]
        judged = (
            counted(result.judged, "unseen picture")
            if result.unseen
            else counted(result.judged, "training picture")
        )
        if not wrong:
            return tr("The network makes no mistake on {judged}.", judged=judged)
        assert shown.rows is not None
        self._rows = shown.rows.tolist()
        pairs = zip(shown.predicted, shown.truth, strict=True)
        self.gallery.show_pictures(
            result.pictures,
            [
                tr("said {said}\nis {truth}", said=classes[said], truth=classes[truth])
                for said, truth in pairs
            ],
        )
        sentence = tr("Wrong on {wrong:,} of {judged}, the surest first.", wrong=wrong, judged=judged)
        if wrong > len(shown):
            sentence = tr(
                "Wrong on {wrong:,} of {judged}. These are the {count:,} surest.",
                wrong=wrong,
                judged=judged,
                count=len(shown),
            )
        self.caption.write(sentence, tr("Pick one to follow it in Feature maps."))
        return ""

    def _pick(self, index: int) -> None:
        self.selection.set(Pick(self._rows[index], self.frame.run.test is not None))


def _scored(frame: Frame) -> bool:
    """Whether this is the final model, and the check has answered for all its rows."""
    run = frame.run
    return frame.model is run.model and run.leading in run.scores and run.leading in run.evaluations


def _finding(run: Run, model: ConvolutionalModel, scored: bool) -> Steps[_Mistakes]:
    data, unseen = rows_of(run, tested=True), run.test is not None
    if scored:
        answers, unseen = run.evaluations[run.leading].predictions, run.leading != "train"
    else:
        affordable = max(_LEAST_LOOKED_AT, _PRODUCTS_PER_LOOK // model.work_per_row())
        some = yield from data.taking(sample(len(data), 1, affordable))
        answers = yield from Fitted(run.preparation, model).predicting(some)
    rows = answers.rows
    assert rows is not None
    wrong = np.flatnonzero(answers.predicted != answers.truth)
    wrong = wrong[np.unique(rows[wrong], return_index=True)[1]]  # repeated checks meet a row several times
    if answers.probabilities is not None:
        wrong = wrong[np.argsort(-answers.probabilities[wrong].max(axis=1), kind="stable")]
    shown = wrong[:_MOST_SHOWN]
    pictures = yield from pictures_at(run, model, data, places_of(data, rows[shown]))
    return _Mistakes(pictures, answers.take(shown), len(wrong), len(np.unique(rows)), unseen)
