"""The k-distance plot: the radius that each row needs to be a core row, with those suggested and used."""

import math

import numpy as np
from PySide6.QtGui import QColor

from fivetribes.translation import tr
from fivetribes.words import counted, percent
from fivetribes_desktop import theme
from fivetribes_desktop.export.pieces import only_in_pictures
from fivetribes_desktop.views.base import Frame, Selection, View
from fivetribes_desktop.views.key import Key
from fivetribes_desktop.views.parts import Caption, stacked
from fivetribes_desktop.views.plot import Plot

_HEADROOM = 4  # times the radius; outliers beyond that would flatten the knee
_MOST_POINTS = 250


class DistancesView(View):
    small = False

    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.key, self.plot, self.caption = Key(), Plot(legend=False), Caption()
        self.plot.x_axis.percent = True
        self.set_content(stacked(self.key, self.plot, self.caption))
        if self.small:
            only_in_pictures(self.caption)

    def draw(self, frame: Frame) -> None:
        if (model := frame.model) is None:
            return self.say(
                tr("Measuring distances…") if frame.learning else tr("No distances were measured.")
            )
        self.say("")
        curve, radius, colours = model.k_distances, max(model.eps, model.suggested_eps), theme.current()
        top = max(radius, min(float(curve[-1]), _HEADROOM * radius or math.inf)) or 1.0
        unit = 1.0 if 1e-6 < top < 1e9 else 10.0 ** max(math.floor(math.log10(top)), -300)
        shares, ends = np.linspace(0, 1, _MOST_POINTS), np.array([0, 1])
        heights = np.quantile(curve.clip(max=10 * top) / unit, shares)
        self.plot.set_line("rows", shares, heights, QColor(colours.accent))
        used, suggested = QColor(colours.text), theme.class_colour(1)
        self.plot.set_line("used", ends, np.full(2, model.eps / unit), used)
        self.plot.set_line("suggested", ends, np.full(2, model.suggested_eps / unit), suggested, dashed=True)
        self.plot.setRange(xRange=(0, 1), yRange=(0, top / unit), padding=0.04)
        self.key.show_entries(
            [
                ("line", used, tr("used {eps:.4g}", eps=model.eps)),
                (
                    "dashed line",
                    suggested,
                    tr("suggested {suggested_eps:.4g}", suggested_eps=model.suggested_eps),
                ),
            ]
        )
        least = max(2, model.min_samples)
        title = tr("radius") if self.small else tr("radius that takes in {rows}", rows=counted(least, "row"))
        self.plot.label_axes(tr("rows, most crowded first"), title + f" (× {unit:g})" * (unit != 1))
        self.caption.write(
            tr(
                "{core} are core rows. A good radius lies just above where the curve turns up.",
                core=percent(model.core.mean()),
            )
        )


class SmallDistancesView(DistancesView):
    small = True
