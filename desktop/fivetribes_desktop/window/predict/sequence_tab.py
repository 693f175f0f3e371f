"""One sequence, typed in, and its tags or its next symbol as it is typed."""

from functools import partial

from PySide6.QtWidgets import QLineEdit

from fivetribes.contract.algorithm import Steps
from fivetribes.contract.sequential import Tagger
from fivetribes.data.tokens import Tokens
from fivetribes.running.compiling import Compiler
from fivetribes.running.predicting import predicting
from fivetribes.running.prediction import Prediction
from fivetribes.running.run import Run
from fivetribes.running.typed_sequence import example_of, typed_symbols
from fivetribes.translation import tr
from fivetribes.words import counted, quoted
from fivetribes_desktop.text import label
from fivetribes_desktop.views.tagged import MOST_TOKENS, TaggedText, Token
from fivetribes_desktop.window.parts import Card, stack
from fivetribes_desktop.window.predict.tab import Tab
from fivetribes_desktop.window.run_status import status_of


class SequenceTab(Tab):
    def __init__(self, compiler: Compiler) -> None:
        super().__init__(compiler)
        self.found: Prediction | None = None
        self.entry = QLineEdit(maxLength=MOST_TOKENS, clearButtonEnabled=True)
        self.entry.setAccessibleName(tr("A sequence to predict"))
        self.text, self._under, card = TaggedText(), label(style="muted"), Card()
        for widget in (label(tr("Type a sequence, with spaces between its symbols"), "muted"), self.entry):
            card.box.addWidget(widget)
        card.box.addWidget(self._under)
        card.box.addWidget(self.text, 1)
        # Room for a note, so that the entry does not jump while the user types.
        self.headline.setMinimumHeight(5 * self.fontMetrics().height() + 8)
        self.headline.box.addStretch()
        stack(self, self.headline, card).setStretch(1, 1)
        self._starter, self._predictor = self.background(self.entry.setText), self.background(self._show)
        self.entry.textChanged.connect(self._predict)

    @property
    def _forecasts(self) -> bool:
        return isinstance(self.run.data, Tokens) and self.run.data.forecast

    def refresh(self) -> None:
        self._under.setText(tr("Under each symbol is the one expected next.") if self._forecasts else "")
        self._predict()
        if not self.entry.isModified():
            self.start(self._starter, partial(example_of, self.run))

    def _predict(self) -> None:
        self._predictor.cancel()
        if self.worker is not None and self.entry.text().strip():
            return self.start(self._predictor, partial(_predicting, self.run, self.entry.text()))
        self.found = None
        self.text.show_sequences([])
        self.say(tr("Type a sequence"))

    def _show(self, found: Prediction) -> None:
        assert self.worker is not None
        self.found, words = found, found.table["word"]
        model = self.run.model
        names = model.shown_answers if isinstance(model, Tagger) and model.hidden else found.classes
        tokens = [Token(words.cell(at), names[code], code) for at, code in enumerate(found.answers)]
        self.text.show_sequences([("", tokens)])
        headline = tr("Tagged {tokens}", tokens=counted(len(tokens), "token"))
        if self._forecasts:
            headline = tr("Next comes {answer}", answer=quoted(tokens[-1].answer))
        details = self.run.plugin.title, status_of(self.worker).headline
        self.say(headline, *details, notes=list(found.flags.notes))


def _predicting(run: Run, text: str) -> Steps[Prediction]:
    return predicting(run, [typed_symbols(run, text)])
