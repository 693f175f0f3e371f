"""The description length and the rows left, after each change to the list."""

import numpy as np
from PySide6.QtGui import QColor

from fivetribes.translation import tr, tr_in
from fivetribes_desktop import theme
from fivetribes_desktop.views.base import Frame, Selection, View
from fivetribes_desktop.views.key import Key
from fivetribes_desktop.views.plot import Plot
from fivetribes_plugins.rules.ripper.picking import waiting

_MOST_COLOURS = 8


class LengthView(View):
    """Each class has a stretch in its own colour, since each has its own rules to describe."""

    column, y_label = 1, tr_in("information", "bits")

    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.plot, self.key = Plot(tr("change to the list"), self.y_label, legend=False), Key()
        self.plot.x_axis.whole = True
        self.set_content(self.key.above(self.plot))

    def draw(self, frame: Frame) -> None:
        self.say(waiting(frame) or ("" if len(frame.model.trace) else tr("One class needs no rules.")))
        if self.message:
            return
        codes, values = frame.model.trace[:, 0].astype(int), frame.model.trace[:, self.column]
        stretch = np.cumsum(np.diff(codes, prepend=codes[0]) != 0)
        steps, order = np.arange(len(codes)) - stretch, list(dict.fromkeys(codes.tolist()))
        if len(order) <= _MOST_COLOURS:
            lines = [(frame.model.classes[code], theme.class_colour(code), codes == code) for code in order]
        else:
            lines = [(tr("each class in turn"), QColor(theme.current().accent), codes >= 0)]
        for line in self.plot.lines.values():
            line.clear()
        for name, colour, own in lines:
            self.plot.set_line(name, steps[own], values[own], colour)
        self.key.show_entries([("line", colour, name) for name, colour, _ in lines])
        self.plot.setXRange(0, steps[-1] or 1, padding=0.02)
        self.plot.setYRange(values.min() if np.ptp(values) else 0, values.max() or 1, padding=0.12)


class LeftView(LengthView):
    column, y_label = 2, tr("rows")
