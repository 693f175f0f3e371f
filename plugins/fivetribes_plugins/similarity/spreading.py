"""Views of a semi-supervised model, which has `guesses` and a `confidence` for each unlabelled row."""

import numpy as np

from fivetribes.contract.model import Model
from fivetribes.data.table import Table
from fivetribes.running.run import Run
from fivetribes.translation import tr
from fivetribes.words import counted
from fivetribes_desktop.views.base import Frame, Selection, View
from fivetribes_desktop.views.parts import Caption, stacked
from fivetribes_desktop.views.scores.base import share_text
from fivetribes_desktop.views.source_table import source_columns
from fivetribes_desktop.views.surface import Sheet, SurfaceView
from fivetribes_desktop.views.table import ArrayTable, TableColumn, figures

NONE_UNLABELLED = tr("Every row has a label. Leave the target empty in rows whose class is not known.")
_SURE = 0.75  # less sure guesses are drawn smaller
_MOST_RINGS = 60  # more would hide the guesses


def guesses_of(run: Run, model: Model) -> tuple[np.ndarray, np.ndarray] | None:
    """None unless they are for this run's unlabelled rows, which a model cannot check as it is loaded."""
    guesses, confidence = getattr(model, "guesses", None), getattr(model, "confidence", None)
    rows = len(run.dataset.unlabelled or ())
    if guesses is None or confidence is None or not rows or len(guesses) != rows:
        return None
    return guesses, confidence


class SpreadingView(SurfaceView):
    """Grey rows take the colour of their guess. Those that came with a label are ringed."""

    @staticmethod
    def study(sheet: Sheet) -> None:
        return None

    def decorate(self, sheet: Sheet, found: None) -> None:
        plane = sheet.plane
        if (guessed := guesses_of(sheet.run, sheet.model)) is None:
            self.marks.note = NONE_UNLABELLED
            return
        guesses, confidence = (each[plane.shown_unlabelled] for each in guessed)
        places, unsure = plane.places(plane.shown_unlabelled, True), confidence < _SURE
        self.marks.dots(places[unsure], guesses[unsure], wider=-2 + self.small)
        self.marks.dots(places[~unsure], guesses[~unsure], wider=0 - (self.marks.dot > 6))
        ringed = plane.shown[:: len(plane.shown) // _MOST_RINGS + 1]
        given = plane.places(ringed)
        self.marks.dots(given, sheet.run.prepared.y[ringed], wider=2)
        all_ringed = len(ringed) == len(plane.shown)
        self.marks.rings(
            given, name=tr("came with a label") if all_ringed else tr("came with a label (some)")
        )
        smaller = tr(" Smaller dots are less sure.") * bool((unsure & (guesses >= 0)).any())
        self.marks.note = _progress(guessed[0]) + smaller


class GuessesView(View):
    """The unlabelled rows as the file has them, each with its guess."""

    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.table, self.caption = ArrayTable(), Caption()
        self.table.setAccessibleName(tr("Guessed labels"))
        self._shown: Model | None = None
        self.set_content(stacked(self.table, self.caption))

    def draw(self, frame: Frame) -> None:
        run = frame.run
        if frame.model is None:
            return self.say(
                tr("Waiting for the first guesses…") if frame.learning else tr("This run has no model.")
            )
        if (guessed := guesses_of(run, frame.model)) is None:
            return self.say(NONE_UNLABELLED)
        self.say("")
        if frame.model is self._shown:
            return
        self._shown, blank = frame.model, run.dataset.unlabelled
        assert isinstance(run.source, Table) and blank is not None and blank.rows is not None
        codes, confidence = np.full(len(run.source), -1), np.full(len(run.source), np.nan)
        codes[blank.rows], confidence[blank.rows] = guessed
        confidence[codes < 0] = np.nan
        names = (*run.classes, "")
        own = [
            TableColumn(
                tr("Guessed {target}", target=run.target), lambda row: names[codes[row]], lambda: codes
            )
        ]
        if np.isfinite(confidence).any():
            own.append(
                figures(tr("Confidence"), confidence, share_text, tr("How sure the model was of its guess."))
            )
        number, *others = source_columns(run.source)
        self.table.show_records([number, *own, *(c for c in others if c.title != run.target)], blank.rows)
        self.caption.write(_progress(guessed[0]), tr("Click a heading to sort."))


def _progress(guesses: np.ndarray) -> str:
    count = np.count_nonzero(guesses >= 0)
    return tr("Guessed {count:,} of {labels}.", count=count, labels=counted(len(guesses), "missing label"))
