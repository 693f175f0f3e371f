"""The next values of a numeric series, with their times."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QPushButton, QSpinBox

from fivetribes.running.compiling import Compiler
from fivetribes.running.outlook import Outlook
from fivetribes.running.predicting import predicting_ahead
from fivetribes.running.prediction import Prediction
from fivetribes.running.series_answers import MOST_AHEAD, usual_ahead, whole_course
from fivetribes.translation import tr
from fivetribes.words import quoted, short_number
from fivetribes_desktop.text import label
from fivetribes_desktop.views.forecast import ForecastPlot
from fivetribes_desktop.window.parts import Card, stack
from fivetribes_desktop.window.predict.answers import AnswerTable, export_answers
from fivetribes_desktop.window.predict.tab import Tab
from fivetribes_desktop.window.run_status import status_of


class AheadTab(Tab):
    def __init__(self, compiler: Compiler) -> None:
        super().__init__(compiler)
        self.found: Prediction | None = None
        self.steps = QSpinBox(minimum=1, maximum=MOST_AHEAD)
        self.steps.setKeyboardTracking(False)
        self.steps.setAccessibleName(tr("Steps ahead"))
        self.steps.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
        self.table, self.forecast, self.export = AnswerTable(), ForecastPlot(), QPushButton(tr("Export…"))
        self.export.setProperty("look", "primary")
        tools = stack(None, label(tr("Steps ahead"), "muted"), self.steps, horizontal=True, gap=6)
        tools.addStretch(1)
        tools.addWidget(self.export)
        self._both, card = stack(None, self.forecast, self.table, horizontal=True, gap=16), Card()
        self._both.setStretch(0, 5)
        self._both.setStretch(1, 2)
        card.box.addLayout(tools)
        card.box.addLayout(self._both, 1)
        stack(self, self.headline, card).setStretch(1, 1)
        self._usual = 0
        self._predictor = self.background(self._show)
        self.steps.valueChanged.connect(self._predict)
        self.export.clicked.connect(self._ask_where)

    def refresh(self) -> None:
        if not self.run.task.form:  # the tab is on its way out
            return
        if self.steps.value() == self._usual or not self._usual:
            self._usual = usual_ahead(whole_course(self.run))
            self.steps.setValue(self._usual)
        self._predict()

    def restyle(self) -> None:
        plot = ForecastPlot()
        self._both.replaceWidget(self.forecast, plot)
        self.forecast.deleteLater()
        self.forecast = plot
        if self.found is not None and self.worker is not None:
            self._show(self.found)

    def cancel(self) -> None:
        self.found = None
        self.export.setEnabled(False)
        super().cancel()

    def _predict(self) -> None:
        self.cancel()
        if self.worker is not None:
            self.start(self._predictor, partial(predicting_ahead, self.run, self.steps.value()))

    def _show(self, found: Prediction) -> None:
        assert self.worker is not None
        self.found, course = found, whole_course(self.run)
        self.export.setEnabled(True)
        self.table.show_prediction(found, only_flagged=False)
        self.forecast.show_outlook(Outlook.beyond(course, found.answers))
        name, value = quoted(course.readings.name), short_number(found.answers[0])
        time = course.readings.spell(found.table.columns[0].values[0])
        details = self.run.plugin.title, status_of(self.worker).headline
        self.say(
            tr("The forecast of {name} for {time} is {value}", name=name, time=time, value=value),
            *details,
            notes=found.notes,
        )

    def _ask_where(self) -> None:
        assert self.found is not None
        export_answers(
            self.export, self.found, tr("{stem} forecast", stem=Path(self.run.source.name).stem), flags=False
        )
