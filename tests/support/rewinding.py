"""Whether a view that is taken back to a step shows what it would have shown had it started there."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtWidgets import QLabel, QTableView

from fivetribes_desktop.conformance.views import WIDE, settle, showing
from fivetribes_desktop.views.base import Frame, Selection, View
from fivetribes_desktop.views.stock import view_class
from fivetribes_desktop.window.run_board import replayed_frame


def contents(view):
    """Its words, its tables' first rows and its plots' lines, whatever the zoom."""
    found = [each.text() for each in view.findChildren(QLabel) if each.isVisible()]
    for table in filter(QTableView.isVisible, view.findChildren(QTableView)):
        cells = table.model()
        rows, columns = range(min(cells.rowCount(), 8)), range(cells.columnCount())
        found += [
            f"{cells.rowCount()} rows",
            *(str([cells.index(r, c).data() for c in columns]) for r in rows),
        ]
    for plot in filter(pg.PlotWidget.isVisible, view.findChildren(pg.PlotWidget)):
        for item in filter(lambda item: item.isVisible(), plot.plotItem.items):
            if isinstance(item, pg.PlotDataItem | pg.PlotCurveItem | pg.ScatterPlotItem):
                x, y = item.getData()
                if x is not None and len(x):
                    found.append(f"{type(item).__name__} of {len(x)} points, adding to {np.nansum(y):.6g}")
            elif isinstance(item, pg.InfiniteLine):
                found.append(f"a line at {item.value()}")
    return set(found)


def _shown(view, frame):
    view.draw(frame)
    settle(view)
    return contents(view)


def leftovers(run, replay, spec):
    """What differs, at the middle, the start and then the end again."""
    final, differences = Frame(run, run.model, run.history.steps, learning=False, ended=True), {}
    with showing(view_class(spec.widget), View, Selection(), WIDE) as view:
        at_the_end = _shown(view, final)
        for moment in (replay[(len(replay) - 1) // 2], replay[0]):
            frame = replayed_frame(replay.unfinished, moment)
            with showing(view_class(spec.widget), View, Selection(), WIDE) as fresh:
                wanted = _shown(fresh, frame)
            differences[moment.number] = _shown(view, frame), wanted
        differences["end"] = _shown(view, final), at_the_end
    return {
        step: (got - wanted, wanted - got) for step, (got, wanted) in differences.items() if got != wanted
    }
