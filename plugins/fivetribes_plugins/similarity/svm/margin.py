"""The boundary, margin and support vectors, or the tube, drawn over the stock surface."""

import numpy as np

from fivetribes.contract.pauses import Pauses
from fivetribes.translation import tr
from fivetribes.words import short_number
from fivetribes_desktop import theme
from fivetribes_desktop.views.surface import Sheet, SurfaceView

_MOST_OUTLINED = 6  # classes; the colours alone show the boundaries of more


class MarginView(SurfaceView):
    @staticmethod
    def study(sheet: Sheet) -> Pauses[np.ndarray | None]:
        """By cell and class, its least value against a rival: 0 on the boundary, and 1 on the margin."""
        machine = sheet.model
        if len(machine.codes) < 2:
            return None
        leads, duels = np.empty((len(sheet.X), len(machine.codes))), machine.duels
        for rows in machine.blocks(len(sheet.X)):
            values = yield from machine.valuing(machine.space.points(sheet.X[rows]))
            leads[rows] = (values[:, duels.of_class] * duels.sides).min(axis=2)
            yield
        return leads

    def decorate(self, sheet: Sheet, found: np.ndarray | None) -> None:
        machine, plane = sheet.model, sheet.plane
        if found is not None:
            classes = found.shape[1]
            for code in range(1 if classes == 2 else classes if classes <= _MOST_OUTLINED else 0):
                self.marks.contour(found[:, code], 0, name=tr("boundary"))
            self.marks.contour(found.max(axis=1), 1, theme.current().muted, dashed=True, name=tr("margin"))
        elif not sheet.run.classes:
            low, high = sheet.predicted - machine.epsilon, sheet.predicted + machine.epsilon
            self.marks.band(
                low,
                high,
                theme.class_colour(5),
                tr("tube, ±{epsilon}", epsilon=short_number(machine.epsilon, 3)),
            )
            for edge in (low, high):
                self.marks.curve(edge, theme.class_colour(5), dashed=True)
        labelled = len(sheet.run.prepared)
        places = [
            plane.places(plane.shown[np.isin(plane.shown, machine.support)]),
            plane.places(
                plane.shown_unlabelled[np.isin(plane.shown_unlabelled + labelled, machine.support)], True
            ),
        ]
        self.marks.rings(np.concatenate(places), theme.current().muted, tr("support vector"))
