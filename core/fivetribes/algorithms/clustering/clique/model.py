"""The clusters of every subspace, and those among them that label the rows."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from fivetribes.algorithms.clustering.clique.covers import painting
from fivetribes.algorithms.clustering.clique.description import described
from fivetribes.algorithms.clustering.clique.grid import Grid
from fivetribes.algorithms.clustering.clique.labelling import Place, ranking
from fivetribes.algorithms.clustering.clique.level import Level
from fivetribes.algorithms.clustering.placing import Placing
from fivetribes.contract.clustering import NOISE
from fivetribes.contract.model import Feature
from fivetribes.contract.pauses import Pauses
from fivetribes.contract.soundness import is_array, require, within
from fivetribes.translation import tr, tr_in
from fivetribes.words import counted, flush_right, joined, percent

_MOST_LISTED, _MOST_BOXES = 10, 6
_WIDTHS = (4, 10, 10, 11)


class Found(NamedTuple):
    """One cluster."""

    label: int  # NOISE where it labels no rows
    subspace: Place
    units: np.ndarray
    rows: float  # all that lie in it, whatever their labels


class SubspaceClusters(Placing):
    grid: Grid
    levels: tuple[Level, ...]  # of one column, of two, and so on
    used: np.ndarray  # the level, cluster and label of each that labels rows; a row goes to its first
    intervals: int
    threshold: float
    total: float  # the rows, as weighted
    bounded: int = 0  # the columns at the first level that was cut down to the limits, if any was

    @property
    def subspaces(self) -> list[Place]:
        return ranking(self.levels)

    def names(self, subspace: Place) -> list[str]:
        return [self.grid.features[column].name for column in self.levels[subspace[0]].columns[subspace[1]]]

    def labels_at(self, depth: int) -> np.ndarray:
        """For each cluster of a level, the label that it gives its rows, or NOISE."""
        labels = np.full(len(self.levels[depth].subspaces), NOISE)
        _, clusters, given = self.used[self.used[:, 0] == depth].T
        labels[clusters] = given
        return labels

    def clusters_in(self, subspace: Place) -> list[Found]:
        """Largest first."""
        level, labels = self.levels[subspace[0]], self.labels_at(subspace[0])
        own = level.units_in(subspace[1])
        own = own[level.clusters[own].argsort(kind="stable")]
        found = [
            Found(int(labels[level.clusters[each[0]]]), subspace, level.units[each], level.counts[each].sum())
            for each in np.split(own, np.flatnonzero(np.diff(level.clusters[own])) + 1)
        ]
        return sorted(found, key=lambda cluster: -cluster.rows)

    @property
    def labelling_subspaces(self) -> list[Place]:
        """Those whose clusters label the rows, in turn."""
        places = ((depth, int(self.levels[depth].subspaces[at])) for depth, at, _ in self.used.tolist())
        return list(dict.fromkeys(places))

    def labelling_clusters(self) -> list[Found]:
        """By their labels."""
        found = (each for subspace in self.labelling_subspaces for each in self.clusters_in(subspace))
        return sorted((each for each in found if each.label != NOISE), key=lambda cluster: cluster.label)

    def placing(self, X: np.ndarray) -> Pauses[np.ndarray]:
        labels = np.full(len(X), NOISE, np.int32)
        for subspace in self.labelling_subspaces:
            clusters = self.clusters_in(subspace)
            units = np.concatenate([each.units for each in clusters])
            numbers = np.concatenate([np.full(len(each.units), each.label, np.int32) for each in clusters])
            bits = yield from self.grid.marking(X, np.unique(units))
            yield from painting(bits, units, numbers, labels)
        return labels

    def verify(self) -> None:
        super().verify()
        for width, level in enumerate(self.levels, 1):
            level.verify_in(self.grid, width)
        require(is_array(self.used, np.int64, self.count, 3), "its labels are garbled")
        depths, clusters, labels = self.used.T
        sizes = np.array([len(level.subspaces) for level in self.levels])
        sound = within(depths, 0, len(sizes)) and within(clusters, 0, sizes[depths])
        require(sound and np.array_equal(np.sort(labels), np.arange(self.count)), "its labels are garbled")
        require(within(self.threshold, 0, 1) and 0 < self.total < np.inf, "its threshold is garbled")

    def verify_for(self, features: Sequence[Feature], target: Feature) -> None:
        require(self.grid.features == tuple(features), "its grid does not suit its columns")

    def summary(self) -> dict[str, Any]:
        return super().summary() | {
            "intervals": self.intervals,
            "threshold": self.threshold,
            "subspaces": sum(len(level.scores) for level in self.levels),
            "subspace_clusters": sum(len(level.subspaces) for level in self.levels),
            "columns": [self.names(each.subspace) for each in self.labelling_clusters()],
            "complete": not self.bounded,
        }

    def text(self) -> str:
        lines = [
            tr(
                "Each column has up to {intervals} intervals. A cell is dense with more than {threshold} of "
                "the rows.",
                intervals=self.intervals,
                threshold=percent(self.threshold),
            )
        ]
        for each, size in zip(self.labelling_clusters()[:_MOST_LISTED], self.sizes, strict=False):
            first, *others = described(self.grid, each.units)
            if (unlisted := len(others) - _MOST_BOXES + 1) > 0:
                others[-unlisted:] = [counted(unlisted, "smaller box", "smaller boxes")]
            heading = tr("Cluster {number}: {rows}", number=each.label + 1, rows=counted(size, "row"))
            lines += ["", heading, f"     {first}", *("  " + tr("or {box}", box=box) for box in others)]
        if self.count > _MOST_LISTED:
            lines += ["", tr("… and {clusters}", clusters=counted(self.count - _MOST_LISTED, "more cluster"))]
        if subspaces := self.subspaces:
            titles = flush_right(
                [tr("Rank"), tr("Score"), tr_in("how many", "Clusters"), tr("Rows")], _WIDTHS
            )
            lines += ["", titles + "  " + tr("Subspace, of {count:,}", count=len(subspaces))]
        for rank, (depth, at) in enumerate(subspaces[:_MOST_LISTED], 1):
            level, names = self.levels[depth], joined(self.names((depth, at)))
            clusters, rows = np.count_nonzero(level.subspaces == at), level.coverage[at]
            figures = f"{rank}", f"{level.scores[at]:z,.0f}", f"{clusters:,}", f"{rows:,.0f}"
            lines.append(f"{flush_right(figures, _WIDTHS)}  {names}")
        return "\n".join(lines)

    def notes(self) -> list[str]:
        if not self.levels:
            return [tr("No cell is dense. Try a lower threshold or fewer intervals, with columns that vary.")]
        notes = []
        if all(level.scores.max() <= 0 for level in self.levels):
            notes.append(tr("No cluster holds clearly more rows than chance would put there."))
        if self.bounded:
            notes.append(
                tr(
                    "There were too many subspaces of {columns} to follow, so the search went on from the "
                    "most promising. For a full search, raise the threshold or ignore some columns.",
                    columns=counted(self.bounded, "column"),
                )
            )
        return notes
