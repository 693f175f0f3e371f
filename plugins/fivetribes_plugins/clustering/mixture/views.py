"""A mixture's ellipses and its likelihood."""

import numpy as np

from fivetribes.contract.pauses import Pauses
from fivetribes.translation import tr
from fivetribes_desktop.views.base import Frame
from fivetribes_desktop.views.clusters import ClusterMap, Sheet
from fivetribes_plugins.clustering.kmeans.starts import StartsView

_MOST_ELLIPSES, _MOST_INNER = 40, 8
_HOLDING_95, _HOLDING_HALF = np.sqrt(-2 * np.log([0.05, 0.5]))  # deviations, in two dimensions
_STRIP = 0.13**2  # the upright variance of an ellipse over a single column


class EllipsesMap(ClusterMap):
    @staticmethod
    def study(sheet: Sheet) -> Pauses[list[np.ndarray]]:
        plane, covariances = sheet.plane, []
        directions = np.zeros((2, sheet.model.centres.shape[1]))
        for side, (direction, unit) in enumerate(zip(plane.directions, plane.units, strict=True)):
            directions[side, direction.columns] = direction.weights / unit
        for cluster in range(min(sheet.model.count, _MOST_ELLIPSES)):
            covariances.append(sheet.model.covariance(cluster, directions))
            covariances[-1][1, 1] += _STRIP * (len(plane.directions) == 1)
            yield
        return covariances

    def decorate(self, sheet: Sheet, covariances: list[np.ndarray]) -> None:
        places, inner = sheet.plane.project(sheet.model.centres), len(covariances) <= _MOST_INNER
        for cluster, covariance in enumerate(covariances):
            self.marks.ellipse(places[cluster], covariance, cluster, _HOLDING_95)
            if inner:
                self.marks.ellipse(places[cluster], covariance, cluster, _HOLDING_HALF, dashed=True)
        self.marks.centres(places, tr("mean"))
        self.marks.note = (
            tr("Ellipses hold 95% of each bell, and dashed ones half.")
            if inner
            else tr("Ellipses hold 95% of each bell.")
        )
        if len(places) > len(covariances):
            self.marks.note += tr(" Only the first {count} are drawn.", count=len(covariances))


class LikelihoodView(StartsView):
    measure = tr("mean log")

    def score(self, frame: Frame) -> str:
        return tr("BIC {bic:,.1f}", bic=frame.model.bic)
