"""The surface, with a row joined to its neighbours."""

import numpy as np

from fivetribes.translation import tr
from fivetribes_desktop import theme
from fivetribes_desktop.views.base import Frame, Selection
from fivetribes_desktop.views.surface import Sheet, Spot, SurfaceView
from fivetribes_plugins.similarity.neighbours.subject import Follower, Point, Subject, obstacle

_MOST_LINKS = 100


class NeighboursView(SurfaceView):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.follower = Follower(self)
        self.follower.found.connect(self._show)

    @property
    def busy(self) -> bool:
        return super().busy or self.follower.background.busy

    def draw(self, frame: Frame) -> None:
        super().draw(frame)
        if not obstacle(frame):
            self.follower.follow(frame, self.selection.value)

    def _show(self, subject: Subject) -> None:
        self.redecorate()

    @staticmethod
    def study(sheet: Sheet) -> None:
        """Rings stand for neighbours here, so wrong answers go unmarked."""

    def clicked(self, sheet: Sheet, spot: Spot) -> None:
        if spot.row is None or spot.unlabelled:
            self.selection.set(Point(self.prepared_row(spot), spot.place, sheet.plane.names))
        else:
            self.selection.set(spot.row)

    def decorate(self, sheet: Sheet, found: None) -> None:
        if (subject := self.follower.subject) is None:
            return
        plane, pick, voters = sheet.plane, subject.pick, subject.found.neighbours[subject.found.says > 0]
        if isinstance(pick, Point):
            start = np.array([pick.place if pick.columns == plane.names else (np.nan, np.nan)])
        else:
            start = plane.places(np.array([pick]))
        ends = plane.places(voters)
        if len(ends) <= _MOST_LINKS:
            self.marks.links(start, ends)
        if sheet.run.classes:  # they may not be among the rows on show
            self.marks.dots(ends, sheet.run.prepared.y[voters])
        self.marks.rings(start, theme.current().danger, subject.name, wider=9)
        self.marks.rings(ends, name=tr("its neighbours"))
        if np.isnan(start).any():
            self.marks.note = tr("{name} has no place on these columns.", name=subject.name.capitalize())
        elif self.selection.value is None:
            self.marks.hint = tr("Click for neighbours.")
        elif len(sheet.run.dataset.features) > len(plane.names):
            self.marks.note = tr("Nearness counts the other columns too.")
