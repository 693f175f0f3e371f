"""How a model was arrived at: coefficients as a penalty eases, and the moves of stepwise selection."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor

from fivetribes.translation import tr, tr_in
from fivetribes.words import short_number
from fivetribes_desktop import theme
from fivetribes_desktop.views.axes import Room, Tick, TickedPlot
from fivetribes_desktop.views.base import Frame, Selection
from fivetribes_desktop.views.key import Entry, Key
from fivetribes_desktop.views.parts import Caption, stacked
from fivetribes_desktop.views.pens import guide_pen, wide_pen
from fivetribes_desktop.views.table import ArrayTable, TableColumn, figures
from fivetribes_plugins.regression.linear.base import ModelView, faded

_NO_STEP = tr("No step has been taken.")
_MOST_COLOURED = 7
_TICK_WIDTH = 70  # pixels


class PenaltyPathView(ModelView):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        muted = theme.current().muted
        self.key, self.plot, self.caption = Key(), TickedPlot(), Caption()
        self.plot.box.invertX()
        self.others = pg.PlotCurveItem(pen=pg.mkPen(faded(muted, 110)), connect="finite")
        self.lines = [
            pg.PlotCurveItem(pen=wide_pen(theme.class_colour(n), 2), antialias=True)
            for n in range(_MOST_COLOURED)
        ]
        self.chosen = pg.InfiniteLine(pen=guide_pen(muted))
        for item in (self.others, *self.lines, self.chosen):
            self.plot.addItem(item)
        self.set_content(stacked(self.key.above(self.plot), self.caption))

    def present(self, frame: Frame) -> None:
        model, path = frame.model, frame.model.path
        if path is None or not path.effects.size:
            if frame.learning and frame.run.parameters["penalty"] != "none":
                return self.say(tr("Waiting for the first estimates…"))
            return self.say(tr("Choose the ridge or lasso penalty to see how it shrinks each coefficient."))
        self.say("")
        x, effects = np.log10(path.strengths), path.effects.T
        for position, line in enumerate(self.lines):
            line.setData(*((x, effects[position]) if position < len(effects) else ([], [])))
        rest = np.pad(effects[_MOST_COLOURED:], ((0, 0), (0, 1)), constant_values=np.nan)
        self.others.setData(np.tile(np.append(x, x[-1]), len(rest)), rest.ravel())
        self.chosen.setPos(np.log10(model.strength or path.strengths[-1]))
        named = enumerate(path.terms[:_MOST_COLOURED])
        entries: list[Entry] = [
            ("line", theme.class_colour(n), model.design.name(term, tr)) for n, term in named
        ]
        self.key.show_entries(entries)
        self.plot.set_axes(tr("strength of the penalty (alpha)"), tr("standardised effect"), _decades, None)
        self.plot.setXRange(min(x[-1], x[0] - 1), x[0], padding=0.02)
        self.plot.setYRange(min(0, effects.min()), max(0, effects.max()), padding=0.06)
        error = path.errors[np.abs(path.strengths - model.strength).argmin()]
        alpha = short_number(model.strength, 3)
        self.caption.write(
            tr(
                "The dashed line is at alpha = {alpha}, where the typical error should be about ±{error}.",
                alpha=alpha,
                error=short_number(error, 3),
            )
            if error < np.inf
            else tr("The dashed line is at alpha = {alpha}.", alpha=alpha)
        )


def _decades(room: Room) -> list[Tick]:
    powers = range(int(np.ceil(room.low)), int(np.floor(room.high)) + 1, 1 + int(_TICK_WIDTH / room.per_unit))
    return [(power, short_number(10.0**power)) for power in powers]


class StepsView(ModelView):
    """The moves run down the page, where their names have room."""

    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        muted = QColor(theme.current().muted)
        self._colours = {"+": theme.class_colour(0), "-": theme.class_colour(1), "s": muted}
        self._brushes = {sign: pg.mkBrush(colour) for sign, colour in self._colours.items()}
        self.key, self.plot = Key(), TickedPlot()
        self.plot.box.invertY()
        self.line = pg.PlotCurveItem(pen=pg.mkPen(muted), antialias=True)
        self.dots = pg.ScatterPlotItem(pen=None)
        self.plot.addItem(self.line)
        self.plot.addItem(self.dots)
        self.set_content(self.key.above(self.plot))

    def present(self, frame: Frame) -> None:
        if (moves := frame.model.moves) is None:
            return self.say(_NO_STEP)
        self.say("")
        criterion = moves.criterion.upper()
        places, names = np.arange(len(moves.values)), [_spelt(move) for move in moves.path]
        self.line.setData(moves.values, places)
        brushes = [self._brushes.get(move[:1]) for move in ("start", *moves.path)]
        self.dots.setData(moves.values, places, brush=brushes, size=10 if len(places) < 30 else 5)
        start = tr("all columns") if moves.start == "full" else tr("no columns")
        # For least squares it is not the figure under the coefficients, though it ranks models alike.
        title = (
            criterion
            if frame.model.target.categories
            else tr("{criterion} less a constant", criterion=criterion)
        )
        self.plot.set_axes(
            tr("{title} (lower is better)", title=title), "", None, self.name_ticks([start, *names])
        )
        margin = 0.05 * np.ptp(moves.values) or 1
        self.plot.setXRange(moves.values.min() - margin, moves.values.max() + margin, padding=0)
        self.plot.setYRange(-0.5, max(len(places), 4) - 0.5, padding=0.01)
        made = {move[:1] for move in moves.path}
        entries = [
            ("dot", self._colours[s], word)
            for s, word in (("+", tr("added")), ("-", tr("dropped")))
            if s in made
        ]
        self.key.show_entries(
            [
                *entries,
                (
                    "",
                    self._colours["s"],
                    tr("{criterion} now {value:,.2f}", criterion=criterion, value=moves.values[-1]),
                ),
            ]
        )


class OptionsView(ModelView):
    """What each move from here would do. The search ends when none would lower the criterion."""

    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.table = ArrayTable()
        self.table.setAccessibleName(tr("Possible next steps"))
        self.table.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.set_content(self.table)

    def present(self, frame: Frame) -> None:
        if (moves := frame.model.moves) is None:
            return self.say(_NO_STEP)
        self.say("" if moves.options else tr("No column is left to move."))
        meaning = tr("Below 0 is an improvement.")
        if frame.model.target.categories:
            meaning += tr(" Steps that are clearly not the best are estimated, not fitted.")
        columns = [
            TableColumn(
                tr_in("of a search", "Step"), lambda option: _spelt(moves.options[option]), stretch=True
            ),
            figures(
                tr("Change in {criterion}", criterion=moves.criterion.upper()),
                moves.changes,
                "{:+,.2f}".format,
                meaning,
            ),
        ]
        self.table.show_records(columns, np.arange(len(moves.options)))


def _spelt(move: str) -> str:
    column = move[2:]
    return tr("add {column}", column=column) if move.startswith("+") else tr("drop {column}", column=column)
