"""The travelling salesman's best tour, as a map and as a list."""

from functools import partial
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtGui import QColor

from fivetribes.algorithms.evolution.problems.cities import Cities, round_trip
from fivetribes.translation import tr, tr_in
from fivetribes.words import short_number
from fivetribes_desktop import theme
from fivetribes_desktop.views.base import Frame, Selection, View
from fivetribes_desktop.views.key import Key
from fivetribes_desktop.views.plot import Plot
from fivetribes_desktop.views.table import ArrayTable, TableColumn, figures
from fivetribes_plugins.evolution.genetic.city_names import CityNames

_FARTHEST_LATITUDE = 80


def _cities_of(frame: Frame) -> Cities:
    source: Any = frame.run.source
    return source.definition.map


class TourView(View):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.plot, self.key, self.names = Plot(legend=False), Key(), CityNames()
        self.plot.plotItem.showGrid(y=False)
        self.plot.plotItem.vb.setDefaultPadding(0.06)
        self.cities = pg.ScatterPlotItem(pen=None, brush=theme.current().text)
        for item in (self.cities, self.names):
            item.setZValue(1)
            self.plot.addItem(item)
        self._map: Cities | None = None
        self.set_content(self.key.above(self.plot))

    def draw(self, frame: Frame) -> None:
        if (cities := _cities_of(frame)) is not self._map:
            self._lay_out(cities)
        if frame.model is None:
            return self.key.show_entries([])
        tour, colour = np.append(frame.model.best, frame.model.best[0]), QColor(theme.current().accent)
        self.plot.set_line("tour", self._places[0, tour], self._places[1, tour], colour)
        length = tr("length {length}", length=cities.length_text(frame.model.best_value))
        guessed = [("", colour, tr("placed by their distances"))] * (not cities.x)
        self.key.show_entries([("line", colour, length), *guessed])

    def _lay_out(self, cities: Cities) -> None:
        self._map, self._places = cities, cities.places
        self.plot.label_axes(*((tr("longitude"), tr("latitude")) if cities.on_earth else ("x", "y")))
        latitude = min(abs(self._places[1].mean()), _FARTHEST_LATITUDE) * cities.on_earth
        self.plot.plotItem.setAspectLocked(True, np.cos(np.radians(latitude)))
        self.cities.setData(*self._places, size=np.clip(60 / np.sqrt(cities.count), 2, 7))
        self.names.name(self._places, cities.names)


class StopsView(View):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.table = ArrayTable()
        self._shown: Any = None
        self.set_content(self.table)

    def draw(self, frame: Frame) -> None:
        self.say(tr("There is no tour yet.") if frame.model is None else "")
        if frame.model is None or np.array_equal(frame.model.best, self._shown):
            return
        cities, self._shown = _cities_of(frame), frame.model.best
        tour = round_trip(self._shown)
        legs, stops = np.append(0, cities.distances(tour[:-1], tour[1:])), np.arange(len(tour))
        spelt = partial(short_number, digits=6)
        columns = [
            figures(tr_in("on a tour", "Stop"), stops + 1, str),
            TableColumn(tr("City"), lambda stop: cities.name_of(tour[stop])),
            figures(tr("From the last"), legs, spelt),
            figures(tr_in("on a tour", "So far"), legs.cumsum(), spelt),
        ]
        self.table.show_records(columns, stops)
