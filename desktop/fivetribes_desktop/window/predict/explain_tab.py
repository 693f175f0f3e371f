"""Which columns a model relies on, and what each does to its answers."""

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtGui import QColor

from fivetribes.data.table import Table
from fivetribes.evaluation.explaining import Dependence, Importance
from fivetribes.evaluation.scores import Metric, metric_named, metrics_for
from fivetribes.running.compiling import Compiler
from fivetribes.running.explanation import dependence_of, importance_of
from fivetribes.running.prediction import FEW_ROWS, Prediction
from fivetribes.translation import tr, tr_in
from fivetribes.words import counted, listed, quoted, short_number
from fivetribes_desktop import theme
from fivetribes_desktop.explore.tips import sentences
from fivetribes_desktop.export.button import Subject
from fivetribes_desktop.forms.editors import Choice
from fivetribes_desktop.log import explain
from fivetribes_desktop.text import label
from fivetribes_desktop.views.bars import BarCells, Shares
from fivetribes_desktop.views.key import Key
from fivetribes_desktop.views.table import ArrayTable, Index, TableColumn, figures
from fivetribes_desktop.window.parts import Card, Line, discard, show_text, stack
from fivetribes_desktop.window.predict.dependence_plot import DependencePlot, drawn_classes
from fivetribes_desktop.window.predict.tab import Tab, message
from fivetribes_desktop.window.view_card import export_header

_MOST_NAMED = 3
_STOPPED = tr("The run was stopped, but the models that are learnt afresh here go on to the end.")


class ExplainTab(Tab):
    def __init__(self, compiler: Compiler) -> None:
        super().__init__(compiler)
        self.found: Importance | None = None
        self.dependence: Dependence | None = None
        self.plot: DependencePlot | None = None
        self._rows: Table | None = None  # labelled new rows
        self._lengths = np.empty(0)  # of the bars
        self.score, self.bars, self.hint = Choice(), ArrayTable(), message()
        self.plot_title, self.key, self.plot_hint = Line(style="title"), Key(), message()
        self.plot_note = label(style="muted", wrap=True)
        self._lay_out()
        self._measurer = self.background(self._show)
        self._plotter = self.background(self._show_dependence, self._refuse_dependence)
        self.score.changed.connect(self.refresh)
        self.bars.selectionModel().currentRowChanged.connect(self._vary)

    def _lay_out(self) -> None:
        self.score.setAccessibleName(tr("The score that importance is measured by"))
        self.score.setMinimumContentsLength(14)
        self.bars.setAccessibleName(tr("Importance of each column"))
        self.bars.setTabKeyNavigation(False)
        self.bars.setItemDelegateForColumn(3, BarCells(self.bars, self._bar))
        left, self._right = Card(), Card()
        title, by = Line(tr("Importance"), "title"), label(tr_in("score", "By"), "muted")
        left.box.addLayout(export_header(left, title, self._importance_on_show, by, self.score))
        left.box.addWidget(self.bars, 1)
        left.box.addWidget(self.hint, 1)
        left.box.addWidget(
            label(
                tr("Columns that tell the same can stand in for each other, and all seem unimportant."),
                "muted",
                True,
            )
        )
        self._right.box.addLayout(export_header(self._right, self.plot_title, self._plot_on_show))
        for widget in (self.key, self.plot_hint, self.plot_note):
            self._right.box.addWidget(widget, widget is self.plot_hint)
        below = stack(None, left, self._right, horizontal=True)
        below.setStretch(0, 5)
        below.setStretch(1, 6)
        stack(self, self.headline).addLayout(below, 1)

    def _importance_on_show(self) -> Subject:
        return None if self.found is None else (self.bars, tr("Importance"))

    def _plot_on_show(self) -> Subject:
        return None if self.plot is None else (self._right, self.plot_title.text())

    def use_rows(self, found: Prediction | None) -> None:
        """The file that was predicted is the best test, if it has enough answers and is really new."""
        rows = found.table if found is not None and found.scored >= FEW_ROWS and not found.seen else None
        if rows is not self._rows:
            self._rows = rows
            self.use_run(self.worker)

    def refresh(self) -> None:
        run = self.run
        metrics = [
            metric
            for metric in metrics_for(bool(run.classes))
            if run.fitted.model.has_probabilities or not metric.needs_probabilities
        ]
        self.score.offer({metric.key: metric.title for metric in metrics}, self.score.value())
        self.found = None
        self.bars.hide()
        show_text(self.hint, tr("Each column is shuffled in turn, to see how much the score suffers."))
        self._plotter.cancel()
        self._clear_plot(tr("Choose a column to see what it does to the answers."))
        self.say(
            tr("Finding out what the model relies on…"),
            tr("This is measured on rows that it did not learn from."),
        )
        self.start(self._measurer, partial(importance_of, run, self._rows, self.score.value()))

    def stop(self) -> None:
        if self.found is None:
            super().stop()
        else:
            self.cancel()
            self._clear_plot(tr("Stopped. Choose a column to see what it does to the answers."))

    def restyle(self) -> None:
        if self.dependence is not None:
            self._show_dependence(self.dependence)

    def refuse(self, error: Exception) -> None:
        self.say(tr("The model could not be explained"), problem=explain(tr("Explaining"), error))

    def _show(self, found: Importance) -> None:
        assert self.worker is not None
        self.found, metric = found, metric_named(found.metric, bool(self.run.classes))
        means, spreads = found.means, found.spreads
        self._lengths = np.nan_to_num(means).clip(0)
        self._lengths /= self._lengths.max() or 1
        spell = partial(_change, metric)
        loss = tr("{score} lost" if metric.sign > 0 else "{score} added", score=metric.title)
        columns = [
            TableColumn(tr("Column"), found.columns.__getitem__),
            figures(loss, means, spell, tr("When this column's values are shuffled among the rows")),
            figures(
                "±",
                spreads,
                spell,
                tr("The standard deviation over {count} shuffles", count=found.losses.shape[1]),
            ),
            TableColumn("", lambda _: "", stretch=True),
        ]
        exported = [*columns[:2], replace(columns[2], title=tr("Standard deviation"))]
        self.bars.show_records(columns, np.arange(len(means)), exported)
        names_width = self.bars.columnWidth(0) + 16  # the longest name may not be the widest
        self.bars.setColumnWidth(0, min(names_width, self.width() // 6))  # the bars need room too
        self.hint.hide()
        self.bars.show()
        clear = (means > np.nan_to_num(spreads)) & (self._lengths >= 0.25)
        names = [found.columns[at] for at in np.flatnonzero(clear)[:_MOST_NAMED]]
        headline = (
            tr("It relies most on {names}", names=listed(names))
            if names
            else tr("No one column clearly matters")
        )
        refitted = self._rows is None and self.run.test is None
        notes = [*found.notes, *[_STOPPED] * (refitted and self.worker.outcome == "stopped")]
        unshuffled = tr(
            "{title} {score} before shuffling", title=metric.title, score=metric.spell(found.score)
        )
        self.say(headline, tr("Measured on {method}", method=found.method), unshuffled, notes=notes)
        self.bars.selectRow(0)

    def _bar(self, at: int) -> Shares:
        return [(self._lengths[at], QColor(theme.current().accent))]

    def _vary(self, index: Index) -> None:
        if self.found is not None and index.isValid():
            name = self.found.columns[self.bars.record_at(index.row())]
            self._clear_plot(tr("Working it out…"), tr("What {name} does", name=quoted(name)))
            self.start(self._plotter, partial(dependence_of, self.run, name))

    def _clear_plot(self, hint: str, title: str = tr("What a column does")) -> None:
        if self.plot is not None:
            discard(self.plot)
        self.plot = self.dependence = None
        self.plot_title.setText(title)
        self.key.hide()
        show_text(self.plot_hint, hint)
        show_text(self.plot_note, "")

    def _show_dependence(self, found: Dependence) -> None:
        self._clear_plot("", self.plot_title.text())
        classes, drawn = self.run.classes, drawn_classes(found)
        self.dependence, self.plot = found, DependencePlot(found, classes)
        self._right.box.insertWidget(2, self.plot, 1)
        if classes:
            self.key.show_colours([(classes[code], theme.class_colour(code)) for code in drawn])
            self.key.show()
        notes = [
            tr(
                "The average answer if {rows} all had each value in turn.",
                rows=counted(found.rows, "training row"),
            ),
            *found.notes,
            *[tr("These are the {count} classes that it moves most.", count=len(drawn))]
            * (len(drawn) < len(classes)),
        ]
        show_text(self.plot_note, sentences(*notes))

    def _refuse_dependence(self, error: Exception) -> None:
        show_text(self.plot_hint, explain(tr("Explaining"), error))


def _change(metric: Metric, value: float) -> str:
    if np.isnan(value):
        return "–"
    return f"{value:z.1%}" if metric.is_share else short_number(value, 3)
