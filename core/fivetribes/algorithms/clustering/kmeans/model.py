"""The centres that k-means found."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np

from fivetribes.algorithms.clustering.kmeans.lloyd import Partition, work_per_row
from fivetribes.algorithms.clustering.kmeans.restarts import Round, Starts
from fivetribes.algorithms.clustering.kmeans.rows import Rows
from fivetribes.contract.algorithm import finish
from fivetribes.contract.clustering import MOST_CLUSTERS, Clustering, by_size
from fivetribes.contract.model import Feature
from fivetribes.contract.soundness import finite, is_array, require, within
from fivetribes.translation import tr
from fivetribes.words import counted, percent, short_number


class Centred(Clustering):
    """Clusters whose centres moved round by round, in the best of several starts."""

    trail: np.ndarray  # rounds by clusters by prepared inputs, from the start to the final centres
    starts: Starts
    asked: int  # the number of clusters

    @property
    def centres(self) -> np.ndarray:
        return self.trail[-1]

    @property
    def count(self) -> int:
        return self.trail.shape[1]

    def verify(self) -> None:
        super().verify()
        trail = self.trail
        sound = trail.dtype == np.float64 and trail.ndim == 3 and trail.size and finite(trail)
        require(sound and self.count <= MOST_CLUSTERS, "its centres are garbled")
        require(within(self.labels, 0, self.count), "it names a cluster that does not exist")

    def verify_for(self, features: Sequence[Feature], target: Feature) -> None:
        require(self.trail.shape[2] == len(features), "its centres do not suit its columns")

    def notes(self) -> list[str]:
        fewer = tr(
            "The data has only {rows}, so it cannot make {asked:,} clusters.",
            rows=counted(self.count, "different row"),
            asked=self.asked,
        )
        return [fewer] * (self.count < self.asked) + self.starts.notes()


def numbered(last: Round, starts: Starts) -> tuple[np.ndarray, np.ndarray]:
    """As `by_size`, except that clusters keep their numbers, and so their colours, while they move."""
    count = len(last.centres)
    return (last.labels, np.arange(count)) if starts.settled is None else by_size(last.labels, count)


class Centres(Centred):
    total: float  # the inertia of a single cluster
    precedence: np.ndarray  # a row as near to two centres goes to the one that comes first here

    @classmethod
    def of(cls, asked: int, total: float, last: Round, trail: np.ndarray, starts: Starts) -> Self:
        labels, order = numbered(last, starts)
        return cls(
            labels=labels,
            trail=trail[:, order],
            starts=starts,
            asked=asked,
            total=total,
            precedence=np.argsort(order).astype(np.int32),
        )

    @property
    def inertia(self) -> float:
        return float(self.starts.curve[-1])

    @property
    def explained(self) -> float:
        """The share of the variance that lies between the clusters."""
        return max(0.0, round(1 - self.inertia / self.total, 12)) if self.total > 0 else 0.0

    def predict(self, X: np.ndarray) -> np.ndarray:
        partition = Partition(Rows(X), self.count)
        finish(partition.starting(np.ascontiguousarray(self.centres[self.precedence])))  # type: ignore[arg-type]
        return self.precedence[partition.labels()]

    def work_per_row(self) -> int:
        return work_per_row(*self.centres.shape)

    def verify(self) -> None:
        super().verify()
        sound = is_array(self.precedence, np.int32, self.count) and within(self.precedence, 0, self.count)
        require(sound and finite(self.total), "its centres are garbled")

    def summary(self) -> dict[str, Any]:
        course = {"iterations": self.starts.rounds, "starts": len(self.starts.finals)}
        return super().summary() | {"inertia": self.inertia, "explained": self.explained} | course

    def text(self) -> str:
        fit = tr(
            "Inertia {inertia}: the clusters account for {explained} of the variance.",
            inertia=short_number(self.inertia, 6),
            explained=percent(self.explained),
        )
        return f"{fit}\n{self.starts.sentence()}"
