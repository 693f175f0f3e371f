"""Each visited state's learnt value, beside its exact one."""

import numpy as np

from fivetribes.translation import tr, tr_in
from fivetribes_desktop import theme
from fivetribes_desktop.views.base import Frame, Selection, View
from fivetribes_desktop.views.key import Key
from fivetribes_desktop.views.plot import Plot

_MOST_IN_OWN_ORDER, _MOST_DRAWN = 25, 1000


class ValuesView(View):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.plot, self.key = Plot(tr("state"), tr_in("of a state", "value"), legend=False), Key()
        self.plot.x_axis.whole = True
        self.dots = self.plot.plotItem.plot(
            pen=None, symbol="o", symbolPen=None, symbolBrush=theme.class_colour(0)
        )
        self.dots.setZValue(1)
        self.set_content(self.key.above(self.plot))

    def draw(self, frame: Frame) -> None:
        model = frame.model
        self.say(tr("Waiting for the first step…") if model is None else "")
        if model is None:
            return
        states = places = model.states_met()
        ranked = len(model.visits) > _MOST_IN_OWN_ORDER  # many states' numbers follow no pattern
        if ranked:
            order = (model.values if model.exact_values is None else model.exact_values)[states].argsort()
            places = np.arange(0, len(states), 1 + len(states) // _MOST_DRAWN)
            states = states[order[places]]
        self.plot.label_axes(
            tr("visited states, from worst to best") if ranked else tr("state"), tr_in("of a state", "value")
        )
        self.dots.setData(places, model.values[states], symbolSize=8 if len(states) < 60 else 4)
        entries = [("dot", theme.class_colour(0), tr("estimate"))]
        if model.exact_values is not None:
            self.plot.set_line("true", places, model.exact_values[states], colour := theme.class_colour(1))
            entries.append(("line", colour, tr("true value")))
        self.key.show_entries(entries)
