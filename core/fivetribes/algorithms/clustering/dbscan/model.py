"""Clusters of core rows with their borders, and the noise between them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from rich.cells import set_cell_size

from fivetribes.algorithms.clustering.dbscan.reach import reaching
from fivetribes.algorithms.clustering.dbscan.tree import Tree, planting, squared, weighed
from fivetribes.algorithms.clustering.placing import Placing
from fivetribes.contract.clustering import NOISE
from fivetribes.contract.model import Feature
from fivetribes.contract.pauses import Pauses
from fivetribes.contract.soundness import finite, is_array, require, within
from fivetribes.translation import tr, tr_in
from fivetribes.words import counted, flush_right, percent, short_number

_MOST_LISTED = 20


def _line(name: str, *cells: str) -> str:
    return set_cell_size(name, 8) + flush_right(cells, [11] * len(cells))


class DenseRegions(Placing):
    X: np.ndarray  # the training rows, as prepared
    core: np.ndarray  # bool, by row
    eps: float
    min_samples: int
    suggested_eps: float
    k_distances: np.ndarray  # rising, of an even sample of the rows
    complete: bool = True  # otherwise rows that no cluster has reached yet count as noise

    @property
    def border(self) -> np.ndarray:
        return ~self.core & (self.labels != NOISE)

    def placing(self, X: np.ndarray) -> Pauses[np.ndarray]:
        """Each goes with the nearest core row in reach, but a border row met again stays where it was put."""
        if X.shape[1:] != self.X.shape[1:]:
            raise ValueError(tr("The rows must have {count} columns.", count=self.X.shape[1]))
        tree = yield from planting(self.X, self.eps)
        labels = yield from self._nearest(tree, X, self.core, self.eps)
        same = yield from self._nearest(tree, X, self.border, 0)
        return np.where(same == NOISE, labels, same)

    def _nearest(self, tree: Tree, X: np.ndarray, among: np.ndarray, radius: float) -> Pauses[np.ndarray]:
        weights = weighed(tree, among[tree.rows].astype(np.float64))
        points, _ = yield from reaching(tree, weights, X, np.arange(len(X)), 1.0, squared(tree, radius))
        return np.where(points < 0, NOISE, self.labels[tree.rows[points]])

    def verify(self) -> None:
        super().verify()
        rows, curve = self.labels.size, self.k_distances
        sound = self.X.size and is_array(self.X, np.float64, rows, self.X.size // max(1, rows))
        require(sound and finite(self.X) and is_array(self.core, np.bool_, rows), "its rows are garbled")
        sound = curve.size and is_array(curve, np.float64, curve.size) and within(curve, 0, np.inf)
        require(
            sound and within(np.array([self.eps, self.suggested_eps]), 0, np.inf), "its radius is garbled"
        )

    def verify_for(self, features: Sequence[Feature], target: Feature) -> None:
        require(self.X.shape[1] == len(features), "its rows do not suit its columns")

    def summary(self) -> dict[str, Any]:
        kinds = {"core": int(self.core.sum()), "border": int(self.border.sum())}
        settings = {"eps": self.eps, "suggested_eps": self.suggested_eps, "min_samples": self.min_samples}
        return super().summary() | kinds | settings

    def caption(self) -> str:
        return tr("{caption}, radius {eps}", caption=super().caption(), eps=short_number(self.eps, 3))

    def text(self) -> str:
        suggestion = (
            tr("as suggested")
            if self.eps == self.suggested_eps
            else tr("suggested: {suggested_eps:g}", suggested_eps=self.suggested_eps)
        )
        lines = [
            tr(
                "A core row has at least {rows}, itself included, within a radius of {eps:g} ({suggestion}).",
                rows=counted(self.min_samples, "row"),
                eps=self.eps,
                suggestion=suggestion,
            ),
            "",
            _line(tr("Cluster"), tr("Rows"), tr_in("DBSCAN", "Core"), tr_in("DBSCAN", "Border")),
        ]
        cores = np.bincount(self.labels[self.core] + 1, minlength=self.count + 1)[1:]
        for number, (size, core) in enumerate(zip(self.sizes[:_MOST_LISTED], cores, strict=False), 1):
            lines.append(_line(f"{number}", f"{size:,}", f"{core:,}", f"{size - core:,}"))
        if self.count > _MOST_LISTED:
            lines.append(tr("… and {clusters}", clusters=counted(self.count - _MOST_LISTED, "more cluster")))
        return "\n".join([*lines, _line(tr("Noise"), f"{self.noise:,}")])

    def notes(self) -> list[str]:
        share = self.noise / len(self.labels)
        if not self.complete:
            return [
                tr("The clusters had not finished growing, so rows that were not reached count as noise.")
            ]
        if self.eps == 0:
            return [
                tr("With a radius of 0 only identical rows are neighbours. Set a larger one to join others.")
            ]
        if share > 0.5:
            remedy = tr("Try a larger radius or fewer neighbours.")
            if self.suggested_eps > self.eps:
                remedy = tr(
                    "Try a larger radius, such as {radius:g}, or fewer neighbours.", radius=self.suggested_eps
                )
            return [tr("{share} of the rows are noise. {remedy}", share=percent(share), remedy=remedy)]
        if self.count == 1:
            return [tr("The dense rows all hang together. A smaller radius may part them.")]
        return []
