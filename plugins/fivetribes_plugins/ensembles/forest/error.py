"""The out-of-bag error as trees arrive, beside that of the average single tree."""

import numpy as np
from PySide6.QtGui import QColor

from fivetribes.algorithms.ensembles.forest.wording import error_text
from fivetribes.translation import tr
from fivetribes_desktop import theme
from fivetribes_desktop.text import as_html
from fivetribes_desktop.views.base import Frame, Selection, View
from fivetribes_desktop.views.key import Key
from fivetribes_desktop.views.plot import Plot

_MOST_POINTS = 500
_HELP = tr(
    "Each row is judged only by the trees that never drew it, so this estimates the error on unseen "
    "rows.\nforest: those trees together\none tree: each by itself, on average"
)


class OutOfBagView(View):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.plot, self.key = Plot(tr("trees"), tr("error"), legend=False), Key()
        self.plot.x_axis.whole = True
        self.set_content(self.key.above(self.plot))

    def draw(self, frame: Frame) -> None:
        forest = frame.model
        if forest is None:
            self.say(
                tr("Waiting for the first tree…") if frame.learning else tr("It ended before the first tree.")
            )
            return
        if forest.oob_error is None:
            self.say(tr("Every tree learnt from every row, so no row is left to judge it."))
            return
        self.say("")
        curves = [
            (tr("forest"), forest.errors, QColor(theme.current().accent)),
            (tr("one tree"), forest.errors_alone, theme.class_colour(1)),
        ]
        points = np.unique(np.linspace(0, len(forest.errors) - 1, _MOST_POINTS).round()).astype(int)
        trees = points + forest.tree_count - len(forest.errors) + 1
        for name, errors, colour in curves:
            self.plot.set_line(name, trees, errors[points], colour)
        self.key.show_entries(
            [("line", colour, f"{name} {error_text(forest, errors[-1])}") for name, errors, colour in curves]
        )
        self.key.setToolTip(as_html(_HELP))
        self.plot.y_axis.percent = bool(forest.classes)
        self.plot.setXRange(0, forest.tree_count, padding=0.04)
        every = np.append(forest.errors, forest.errors_alone)
        self.plot.setYRange(0.9 * every.min(), every.max() or 1, padding=0.1)
