"""The decision surface, on which rows fade away as rules cover them."""

import numpy as np
import pyqtgraph as pg

from fivetribes.translation import tr
from fivetribes_desktop import theme
from fivetribes_desktop.explore.colours import faded
from fivetribes_desktop.views.surface import Sheet, Spot, SurfaceView
from fivetribes_plugins.rules.ripper.picking import picked

_FADED = 0.22

Found = tuple[np.ndarray, np.ndarray]  # for each row on show: its rule, and whether the draft covers it


class CoveringView(SurfaceView):
    @staticmethod
    def study(sheet: Sheet) -> Found:
        model, X = sheet.model, sheet.run.prepared.X[sheet.plane.shown]
        rules = model.deciding(X)
        if model.draft is None or model.draft.state == "listed":
            return rules, np.zeros(len(X), np.bool_)
        # Rules for rarer classes have taken their rows for good.
        open_to_it = (rules == len(model.rules)) | (model.outcomes[rules] == model.draft.outcome)
        return rules, model.draft.covers(X) & open_to_it

    def decorate(self, sheet: Sheet, found: Found) -> None:
        (rules, drafted), model, rows = found, sheet.model, sheet.plane.shown
        rule, default = picked(self.selection, model), len(model.rules)
        self._fade(sheet.run.prepared.y[rows], rules == (default if rule is None else rule))
        if rule is None and drafted.any():
            self.marks.rings(sheet.plane.places(rows[drafted]), name=tr("rule at hand"))
        if rule is not None and rule < default:
            self.marks.note = tr("Only the rows of rule {rule} are bright.", rule=rule + 1)
        elif default:
            self.marks.note = tr("Rows that a rule covers are faded.")
        self.marks.hint = tr("Click a row for its rule.")

    def _fade(self, codes: np.ndarray, bright: np.ndarray) -> None:
        looks = list(zip(codes.tolist(), bright.tolist(), strict=True))
        brushes = {
            (code, full): pg.mkBrush(faded(theme.class_colour(code), 1 if full else _FADED))
            for code, full in set(looks)
        }
        pens = pg.mkPen(None), pg.mkPen(theme.current().card, width=0.6)
        if looks:
            self.plot.rows.setPen([pens[full] for _, full in looks], update=False)
            self.plot.rows.setBrush([brushes[look] for look in looks])

    def clicked(self, sheet: Sheet, spot: Spot) -> None:
        self.selection.set(
            None if spot.row is None else int(sheet.model.deciding(self.prepared_row(spot))[0])
        )


class SmallCoveringView(CoveringView):
    small = True
