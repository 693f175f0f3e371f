"""The forms for a search and for the two curves."""

import re
from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QToolButton, QWidget

from fivetribes.contract.fields import hints_of
from fivetribes.errors import InputError, unknown_name
from fivetribes.evaluation.scores import Metric
from fivetribes.evaluation.tuning.knobs import PREPARE, Knob, knobs_of, usual_knobs
from fivetribes.evaluation.tuning.search import Search
from fivetribes.evaluation.tuning.space import Choices, choices_for, typed
from fivetribes.running.curves import Curve
from fivetribes.running.fit import with_search
from fivetribes.running.run import Run
from fivetribes.translation import tr
from fivetribes.words import quoted
from fivetribes_desktop.forms.editors import Choice, Entry, Switch
from fivetribes_desktop.forms.panel import GeneratedPanel, Row
from fivetribes_desktop.text import as_html, label
from fivetribes_desktop.window.parts import stack

_HOW_TO_TYPE = tr(
    "Values with commas between them, or a range such as 1..20. Leave it empty for suggestions."
)


class ValuesEntry(Entry):
    """It shows a knob's suggestions until the user types others."""

    def __init__(self) -> None:
        super().__init__(tr("Suggested values"))
        self.knob: Knob | None = None
        self._suggestion = ""

    def suggest(self, knob: Knob, values: Sequence[object]) -> None:
        edited = self.knob is not None and self.knob.field is knob.field and self.text() != self._suggestion
        self.knob, self._suggestion = knob, typed(knob, tuple(values))
        self.setAccessibleName(tr("Values to try for {title}", title=knob.title))
        self.setToolTip(
            as_html(
                tr(
                    "{how_to_type}\nSuggested: {suggestion}",
                    how_to_type=_HOW_TO_TYPE,
                    suggestion=self._suggestion,
                )
            )
        )
        if not edited:
            self.setText(self._suggestion)
            self.setCursorPosition(0)

    def choices(self) -> Choices:
        assert self.knob is not None
        try:
            return choices_for(self.knob, self.text())
        except InputError as error:
            key = rf"^{re.escape(self.knob.key)}(?= )"
            title = quoted(self.knob.title)
            raise InputError(re.sub(key, lambda _: title, str(error))) from None


class KnobRow(QWidget):
    changed = Signal()

    def __init__(self, knob: Knob, ticked: bool) -> None:
        super().__init__()
        self._knob = knob
        self.is_everyday = not (hints_of(knob.field).get("advanced") or knob.name.startswith(PREPARE))
        self.tick, self.values = Switch(knob.title), ValuesEntry()
        self.tick.setToolTip(as_html(knob.field.description or knob.title))
        self.tick.setMinimumWidth(1)  # a long title must not widen the form
        stack(self, self.tick, self.values, gap=2)
        self.tick.setChecked(ticked)
        self.tick.changed.connect(self._suggest)
        self.tick.changed.connect(self.changed)
        self.values.changed.connect(self.changed)

    def start_from(self, knob: Knob) -> None:
        self._knob = knob
        self._suggest()

    def _suggest(self) -> None:
        self.values.setVisible(self.tick.isChecked())
        if self.tick.isChecked():
            self.values.suggest(self._knob, self._knob.suggested())


class _Method(GeneratedPanel):
    def applies(self, name: str) -> bool:
        return name not in ("metric", "space") and super().applies(name)


class Form(QWidget):
    """What to try, starting from a run's settings, and the score to go by."""

    changed = Signal()

    def __init__(self, score_title: str) -> None:
        super().__init__()
        self.score = Choice()
        self._score_row = Row(score_title, self.score)
        self.score.changed.connect(self.changed)

    def _offer(self, metrics: Sequence[Metric]) -> None:
        self.score.offer({metric.key: metric.title for metric in metrics}, self.score.value())


class SearchForm(Form):
    def __init__(self) -> None:
        super().__init__(tr("Score to aim for"))
        self.rows: dict[str, KnobRow] = {}
        self._algorithm: type | None = None
        self._list = QWidget()
        self._preparation = label(tr("Preparation"), "muted")
        self.more = QToolButton()
        self.more.setCheckable(True)
        self.method = _Method(Search)
        self.method.set_values({"cautious": True})
        self._column = stack(self, label(tr("Settings to vary"), "muted"), self._list, gap=4)
        self._column.addWidget(self.more)
        self._column.addLayout(stack(None, self.method, self._score_row))
        self.more.toggled.connect(self._arrange)
        self.method.changed.connect(self.changed)

    def start_from(self, run: Run) -> None:
        assert run.task.scoring is not None
        self._offer(run.task.scoring.metrics)
        knobs = knobs_of(run.learner)
        if type(run.algorithm) is not self._algorithm or knobs.keys() != self.rows.keys():
            self._algorithm = type(run.algorithm)
            self._build(list(knobs.values()), {knob.name for knob in usual_knobs(run.learner)})
        for name, knob in knobs.items():
            self.rows[name].start_from(knob)
        self._arrange()

    def planned(self, run: Run) -> Run:
        wanted = {name: row.values.choices() for name, row in self.rows.items() if row.tick.isChecked()}
        if not wanted:
            raise InputError(tr("Tick at least one setting to vary."))
        return with_search(run, wanted, metric=self.score.value(), **self.method.values())

    def _build(self, knobs: list[Knob], usual: set[str]) -> None:
        old, self._list = self._list, QWidget()
        self._column.replaceWidget(old, self._list)
        old.hide()
        old.deleteLater()
        self.rows = {knob.name: KnobRow(knob, knob.name in usual) for knob in knobs}
        column = stack(self._list, *self.rows.values(), gap=5)
        column.insertWidget(sum(not name.startswith(PREPARE) for name in self.rows), self._preparation)
        for row in self.rows.values():
            row.changed.connect(self.changed)

    def _arrange(self) -> None:
        more = self.more.isChecked()
        prepares = any(name.startswith(PREPARE) for name in self.rows)
        self.more.setText(
            tr("Fewer settings") if more else tr("More, and preparation…") if prepares else tr("More…")
        )
        self.method.show_advanced(more)
        self._preparation.setVisible(more and prepares)
        for row in self.rows.values():
            row.setVisible(more or row.is_everyday or row.tick.isChecked())


class CurveForm(Form):
    """Against a setting, or against the number of rows."""

    def __init__(self, of_setting: bool) -> None:
        super().__init__(tr("Score to plot"))
        self._of_setting = of_setting
        self._knobs: dict[str, Knob] = {}
        self.setting, self.values = Choice(), ValuesEntry()
        self._about = label(style="muted", wrap=True)
        own = [
            Row(tr("Setting"), self.setting),
            self._about,
            Row(tr("Values to try"), self.values, _HOW_TO_TYPE),
        ]
        stack(self, *own, self._score_row)
        for widget in own:
            widget.setVisible(of_setting)
        self.setting.changed.connect(self._suggest)
        self.values.changed.connect(self.changed)

    def start_from(self, run: Run) -> None:
        assert run.task.scoring is not None
        self._offer(sorted(run.task.scoring.metrics, key=lambda metric: metric.key != "error"))
        if self._of_setting:
            self._knobs = {name: knob for name, knob in knobs_of(run.learner).items() if knob.is_numeric}
            titles = {
                name: tr("Preparation: {title}", title=knob.title) if name.startswith(PREPARE) else knob.title
                for name, knob in self._knobs.items()
            }
            self.setting.offer(titles, self.setting.value())
            self._suggest()

    def vary(self, name: str, values: str) -> None:
        if name not in self._knobs:
            raise unknown_name("parameter", name, self._knobs)
        self.setting.set_value(name)
        if values:
            self.values.setText(values)

    def planned(self, run: Run) -> Curve:
        if not self._of_setting:
            return Curve.planned(run, None, None, self.score.value())
        return Curve.planned(run, self.setting.value(), self.values.choices(), self.score.value())

    def _suggest(self) -> None:
        knob = self._knobs[self.setting.value()]
        self._about.setText(knob.field.description or "")
        self.values.suggest(knob, [value for value in knob.suggested() if knob.size(value) is not None])
        self.changed.emit()
