"""DBSCAN (Ester, Kriegel, Sander and Xu, 1996)."""

import numpy as np

from fivetribes.algorithms.clustering.dbscan.density import counting
from fivetribes.algorithms.clustering.dbscan.growth import CLUSTERS, JOINED, grow, sown
from fivetribes.algorithms.clustering.dbscan.model import DenseRegions
from fivetribes.algorithms.clustering.dbscan.radius import (
    USUAL_COUNT,
    k_distances,
    suggested_count,
    suggested_radius,
)
from fivetribes.algorithms.clustering.dbscan.tree import planting, squared, weighed
from fivetribes.algorithms.clustering.settings import scale_field
from fivetribes.algorithms.clustering.sweeps import WORK_PER_STEP
from fivetribes.contract.algorithm import Accepts, Field, Progress, Steps
from fivetribes.contract.clustering import NOISE, Clusterer, by_size
from fivetribes.contract.memory import require_memory
from fivetribes.contract.pauses import quietly
from fivetribes.data.dataset import Dataset
from fivetribes.translation import tr

_ROUNDING = 1 - 1e-12  # so that ten weights of 0.1 make 1
_FRAMES = 60  # of growth, at the least, where there are rows enough
_BYTES_PER_CELL, _BYTES_PER_ROW = 12, 100


class DBSCAN(Clusterer):
    accepts = Accepts(weights=True)

    eps: float | None = Field(
        None,
        ge=0,
        title="Radius",
        description="Rows this close are neighbours. It is in standard deviations, unless scaling is off.",
        if_none="Suggested",
        search=[None, 0.1, 0.2, 0.3, 0.5, 1.0],
    )
    min_samples: int | None = Field(
        None,
        ge=1,
        le=10**9,
        title="Neighbours of a core row",
        description="A cluster grows from each row with this many within the radius, itself included. "
        "Automatic is 5, or more for a large table whose radius is suggested too.",
        search=[None, 3, 5, 10, 20],
    )
    scale: bool = scale_field()

    def fit(self, data: Dataset, rng: np.random.Generator) -> Steps[DenseRegions]:
        needed = _BYTES_PER_CELL * data.X.size + _BYTES_PER_ROW * len(data)
        require_memory(
            needed, tr("DBSCAN on {count:,} rows", count=len(data)), tr("Use fewer rows or columns.")
        )
        tree = yield from quietly(planting(data.X, self.eps or 0.0), Progress(stage="Sorting the rows"))
        weights = weighed(tree, np.bincount(tree.points, data.repeats()))
        min_samples = self.min_samples or (
            suggested_count(weights.nodes[0]) if self.eps is None else USUAL_COUNT
        )

        measuring = k_distances(tree, weights, data.X, max(2, min_samples) * _ROUNDING)
        curve = yield from quietly(measuring, Progress(stage="Measuring distances"))
        suggested = suggested_radius(tree, curve)
        eps = suggested if self.eps is None else self.eps
        limit, enough, counts = squared(tree, eps), min_samples * _ROUNDING, np.zeros(len(tree.rows))

        def so_far(clusters: np.ndarray, complete: bool = False) -> DenseRegions:
            labels = clusters[tree.points]
            return DenseRegions(
                labels=by_size(labels, int(clusters.max()) + 1)[0] if complete else labels,
                X=data.X,
                core=(counts >= enough)[tree.points],
                eps=eps,
                min_samples=min_samples,
                suggested_eps=suggested,
                k_distances=curve,
                complete=complete,
            )

        # A core row has enough rows within the radius.
        finding = Progress(
            model=lambda: so_far(np.full(len(counts), NOISE, np.int32)), stage="Finding core rows"
        )
        yield from quietly(counting(tree, weights, limit, enough, counts), finding)
        yield finding

        # Each core row that is in no cluster starts one, which takes in all that its core rows can reach.
        growth = sown(tree, core=counts >= enough, lonely=counts <= weights.points)
        while grow(tree, growth, limit, 1 + len(counts) // _FRAMES, WORK_PER_STEP):
            joined, metrics = int(growth.tally[JOINED]), {"clusters": growth.tally[CLUSTERS]}
            yield Progress(joined, len(counts), metrics, lambda: so_far(growth.clusters), "Growing clusters")
        return so_far(growth.clusters, complete=True)
