"""Predicting every row of a file, and exporting the answers."""

from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QPushButton, QSpinBox, QWidget

from fivetribes.data.table import Table
from fivetribes.evaluation.checking import BASELINE
from fivetribes.evaluation.rebuilding import root_mean_square
from fivetribes.running.coded_rows import CodedRows
from fivetribes.running.compiling import Compiler
from fivetribes.running.predicting import columns_needed, predicting
from fivetribes.running.prediction import Prediction
from fivetribes.translation import tr, tr_in
from fivetribes.words import counted, listed, quoted, short_number
from fivetribes_desktop.forms.editors import Choice, Switch
from fivetribes_desktop.text import label, mid_sentence, shortened
from fivetribes_desktop.window.parts import Card, stack
from fivetribes_desktop.window.predict.answers import AnswerTable, answer_text, export_answers
from fivetribes_desktop.window.predict.tab import Tab, message
from fivetribes_desktop.window.second_file import SecondFile

_MOST_CLASSES_COUNTED = 6


class FileTab(Tab):
    eager = True  # the Explain tab uses its rows
    predicted = Signal(object)  # a Prediction, or None while there is none
    table_made = Signal(object)  # the rows' codes, to be opened

    def __init__(self, compiler: Compiler) -> None:
        super().__init__(compiler)
        self.found: Prediction | None = None
        self._waiting = ""  # a file that was dropped before there was a run
        self.chooser = SecondFile(tr("Choose a file to predict…"), every_row=True)
        self.table, self.hint = AnswerTable(), message()
        self.only_flagged = Switch(tr("Only flagged rows"))
        self.positive, self.threshold = Choice(), QSpinBox(suffix="%", minimum=1, maximum=99, value=50)
        self.export = QPushButton(tr("Export…"))
        self.open_codes = QPushButton(tr("Open the codes as a table"))
        self._lay_out()
        self._predictor = self.background(self._show)
        self.chooser.changed.connect(self._predict)
        self.positive.changed.connect(self._predict)
        self.threshold.valueChanged.connect(self._predict)
        self.only_flagged.changed.connect(self._fill_table)
        self.export.clicked.connect(self._ask_where)
        self.open_codes.clicked.connect(self._open_codes)

    def _lay_out(self) -> None:
        self._rule = QWidget()
        self.positive.setAccessibleName(tr("The class that the threshold is for"))
        self.positive.setMinimumContentsLength(10)
        self.threshold.setAccessibleName(tr("The probability from which that class is predicted"))
        self.threshold.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
        self.threshold.setKeyboardTracking(False)
        words = label(tr_in("threshold", "Predict"), "muted"), label(tr("from a probability of"), "muted")
        stack(self._rule, words[0], self.positive, words[1], self.threshold, horizontal=True, gap=6)
        self.export.setProperty("look", "primary")
        tools = stack(None, self.chooser, self._rule, self.only_flagged, horizontal=True, gap=16)
        tools.addStretch(1)
        tools.addWidget(self.open_codes, 0, Qt.AlignmentFlag.AlignTop)
        tools.addWidget(self.export, 0, Qt.AlignmentFlag.AlignTop)
        card = Card()
        card.box.addLayout(tools)
        card.box.addWidget(self.table, 1)
        card.box.addWidget(self.hint, 1)
        stack(self, self.headline, card).setStretch(1, 1)

    @property
    def waiting(self) -> str:
        return Path(self._waiting).name

    @property
    def busy(self) -> bool:
        return super().busy or self.chooser.busy

    @property
    def can_start(self) -> bool:
        return super().can_start and bool(self.chooser.path)

    def open(self, path: str) -> None:
        self._waiting = path
        if self.worker is not None:
            self.refresh()

    def refresh(self) -> None:
        run, path = self.run, self._waiting
        assert isinstance(run.source, Table)
        positive = self.positive.value()
        if len(run.classes) == 2 and positive not in run.classes:
            positive = run.classes[bool(run.dataset.y.mean() <= 0.5)]  # the rarer, as on the ROC curve
        self.positive.offer({name: shortened(name, 40) for name in run.classes[:2][::-1]}, positive)
        self._waiting = ""
        self.chooser.read_like(run.source)
        if path:
            self.chooser.open(path)
        else:
            self.chooser.read_if_stale()
        self._predict()

    def stop(self) -> None:
        if self.chooser.busy:
            self.chooser.set_table(None)
        else:
            super().stop()

    def _predict(self) -> None:
        self._predictor.cancel()
        self._show(None)
        if self.worker is None:
            return
        run, table, name = self.run, self.chooser.table, Path(self.chooser.path).name
        self._rule.setVisible(table is not None and self._has_threshold)
        if table is not None:
            threshold = self.threshold.value() / 100
            rule = (threshold, self.positive.value()) if self._has_threshold and threshold != 0.5 else ()
            self.say(tr("Predicting {rows}…", rows=counted(len(table), "row")), table.name)
            self.start(self._predictor, partial(predicting, run, table, *rule))
        elif self.chooser.busy:
            self.say(tr("Reading {name}…", name=name), tr("It is read as the training file was."))
        elif name:
            self.say(
                tr("{name} could not be read", name=name),
                tr("Choose how to read it, or choose another file."),
            )
        else:
            self.say(
                tr("Choose a file to predict {subject} for", subject=self._subject),
                tr("Or drop one on the window."),
            )
        inputs = columns_needed(run)
        scored = (
            tr(" If {subject} is one, the answers are scored.", subject=self._subject)
            if run.target not in (None, *inputs)
            else ""
        )
        self.hint.setText(
            tr(
                "The file needs {columns}, in any order: {inputs}.\nOther columns are carried along.{scored}",
                columns=counted(len(inputs), "column"),
                inputs=listed(inputs, 12),
                scored=scored,
            )
        )
        if isinstance(run.source, Table) and run.source.from_pictures:
            self.hint.setText(
                tr(
                    "Choose a picture or a folder of pictures, of any size. "
                    "If they are in a subfolder for each class, the answers are scored."
                )
            )
        self.changed.emit()

    @property
    def _subject(self) -> str:
        if self.run.task.encodes:
            return tr("the code")
        if self.run.task.sequential and not (self.run.classes or self.run.task.form):
            return tr("the state")
        return quoted(self.run.dataset.target.name) if self.run.target else tr("the cluster")

    @property
    def _has_threshold(self) -> bool:
        return (
            bool(self.run.target) and len(self.run.classes) == 2 and self.run.fitted.model.has_probabilities
        )

    def _show(self, found: Prediction | None) -> None:
        self.found = found
        self.predicted.emit(found)
        self.hint.setVisible(found is None)
        self.table.setVisible(found is not None)
        self.export.setEnabled(found is not None)
        self.only_flagged.setVisible(found is not None and bool(found.flagged.any()))
        self.open_codes.setVisible(isinstance(found, CodedRows))
        if found is None:
            return
        self._fill_table()
        if isinstance(found, CodedRows):
            return self._say_codes(found)
        headline = tr(
            "Predicted {subject} for {rows}", subject=self._subject, rows=counted(len(found), "row")
        )
        details = _counts(found)
        if found.scored and (scoring := self.run.task.scoring):
            rows = counted(found.scored, "row") if found.scored < len(found) else tr_in("rows", "them")
            score = tr(scoring.headline, score=scoring.spell(found.scores[scoring.metrics[0].key]), rows=rows)
            headline = tr("{title}: {value}", title=headline, value=mid_sentence(score))
            if (naive := found.scores.get(BASELINE + scoring.metrics[0].key)) is not None:
                details.append(tr(scoring.baseline).format(scoring.spell(naive)))
        flagged = int(np.count_nonzero(found.flags.rows))
        flags = tr("{rows} flagged", rows=counted(flagged, "row")) if flagged else tr("no rows flagged")
        self.say(headline, *details, flags, notes=found.notes)

    def _say_codes(self, found: CodedRows) -> None:
        unusual, error = (
            np.count_nonzero(found.unusual),
            short_number(float(root_mean_square(found.errors)), 3),
        )
        headline = tr(
            "Worked out the codes of {rows}: {unusual:,} unusual",
            rows=counted(len(found), "row"),
            unusual=unusual,
        )
        self.say(headline, tr("rebuilt with a typical error of ±{error}", error=error), notes=found.notes)

    def _open_codes(self) -> None:
        assert isinstance(self.found, CodedRows)
        self.table_made.emit(self.found.as_table())

    def _fill_table(self) -> None:
        if self.found is not None:
            self.table.show_prediction(
                self.found, self.only_flagged.value() and bool(self.found.flagged.any())
            )

    def _ask_where(self) -> None:
        assert self.found is not None
        source = self.chooser.path
        export_answers(
            self.export, self.found, tr("{stem} predictions", stem=Path(source).stem), True, [source]
        )


def _counts(found: Prediction) -> list[str]:
    answers = found.answers
    if not found.classes and len(found) == 1:
        return [answer_text(found, 0)]
    if not found.classes:
        low, high, mean = (short_number(each(answers)) for each in (np.nanmin, np.nanmax, np.nanmean))
        return [tr("from {low} to {high}", low=low, high=high), tr("mean {mean}", mean=mean)]
    counts = np.bincount(answers)
    commonest = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
    said = [
        tr("{answer} for {rows:,}", answer=quoted(found.classes[code]), rows=counts[code])
        for code in commonest[:_MOST_CLASSES_COUNTED]
    ]
    others = len(commonest) - len(said)
    return [*said, counted(others, "other class", "other classes")] if others else said
