"""The rows that k-medoids chose, each standing for a cluster."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from fivetribes.algorithms.clustering.kmedoids.distances import Rows
from fivetribes.algorithms.clustering.magnitude import unit_for
from fivetribes.contract.algorithm import finish
from fivetribes.contract.clustering import Clustering
from fivetribes.contract.model import Feature
from fivetribes.contract.pauses import quietly
from fivetribes.contract.soundness import are_lists, finite, is_array, require, within
from fivetribes.translation import tr
from fivetribes.words import counted, short_number


class Medoids(Clustering):
    medoids: np.ndarray  # clusters by the prepared columns
    positions: np.ndarray  # of the medoids among the training rows
    rows: np.ndarray  # and in the table
    swaps: np.ndarray  # for each, the positions of the row that left and of the one that took its place
    total_distance: float  # from the rows to their medoids, weighted
    manhattan: bool
    asked: int = 0  # clusters, once it has ended
    samples: int = 0  # that the medoids were sought in; 0 where all the rows were used
    sample_size: int = 0
    cut_short: bool = False

    @property
    def exemplars(self) -> np.ndarray:
        return self.positions

    def predict(self, X: np.ndarray) -> np.ndarray:
        rows = Rows(X, self.manhattan, unit_for(self.medoids))
        order = np.argsort(self.positions)  # as in learning, the earlier row wins a tie
        return order[finish(quietly(rows.assigning(self.medoids[order] / rows.unit)))[0]]

    def work_per_row(self) -> int:
        return self.medoids.size

    def verify(self) -> None:
        super().verify()
        sound = are_lists(np.int64, self.positions, self.rows) and 0 < len(self.positions) == self.count
        sound = sound and is_array(self.swaps, np.int64, self.swaps.size // 2, 2)
        inside = sound and all(within(each, 0, len(self.labels)) for each in (self.positions, self.swaps))
        require(inside, "its medoids are not among its rows")

    def verify_for(self, features: Sequence[Feature], target: Feature) -> None:
        sound = is_array(self.medoids, np.float64, self.count, len(features)) and finite(self.medoids)
        require(sound, "its medoids are garbled")

    def summary(self) -> dict[str, Any]:
        own = {"total_distance": self.total_distance, "medoids": (self.rows + 1).tolist()}
        return super().summary() | own | {"exact": not self.samples and not self.cut_short}

    def text(self) -> str:
        return tr(
            "Total distance to the medoids: {total_distance}",
            total_distance=short_number(self.total_distance, 6),
        )

    def notes(self) -> list[str]:
        notes = []
        if self.asked > self.count:
            found = counted(self.count, "different row")
            notes.append(
                tr(
                    "The data has only {found}, so it cannot have {asked:,} clusters.",
                    found=found,
                    asked=self.asked,
                )
            )
        if self.samples:
            notes.append(
                tr(
                    "The medoids come from {samples} of {sample_size:,} rows. "
                    "To try every row, set Search to “All rows” (method=exact).",
                    samples=counted(self.samples, "sample"),
                    sample_size=self.sample_size,
                )
            )
        if self.cut_short:
            notes.append(tr("It was still improving when it reached “Most swaps” (max_iter)."))
        return notes
