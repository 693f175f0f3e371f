"""k-means: Lloyd (1982), started by k-means++ (Arthur and Vassilvitskii, 2007)."""

from functools import partial
from typing import Literal

import numpy as np

from fivetribes.algorithms.clustering.kmeans.lloyd import work_per_row
from fivetribes.algorithms.clustering.kmeans.model import Centres
from fivetribes.algorithms.clustering.kmeans.restarts import Round, Start, best_of
from fivetribes.algorithms.clustering.kmeans.rows import Rows
from fivetribes.algorithms.clustering.kmeans.working import assignment_working
from fivetribes.algorithms.clustering.kmeans.workspace import Workspace, workspace_for
from fivetribes.algorithms.clustering.settings import scale_field
from fivetribes.contract.algorithm import Accepts, Field, Steps
from fivetribes.contract.clustering import MOST_CLUSTERS, Clusterer, Criterion
from fivetribes.contract.pauses import quietly
from fivetribes.contract.working import MOST_ROWS_EXPLAINED
from fivetribes.data.dataset import Dataset
from fivetribes.translation import marked, tr, tr_in

_WORK_FOR_STARTS = 1e8  # multiplications, in one round of each automatic start together
_MOST_STARTS, _FEWEST_RANDOM_STARTS = 200, 10
_MOST_ROWS_TO_SETTLE_FULLY, _USUAL_TOLERANCE = 20_000, 1e-4


class KMeans(Clusterer):
    accepts = Accepts(weights=True)
    count_parameter = "n_clusters"
    criterion = Criterion("inertia", marked("inertia"))

    n_clusters: int = Field(
        3,
        ge=1,
        le=MOST_CLUSTERS,
        title=tr_in("how many", "Clusters"),
        description="How many groups to find: the k in k-means.",
    )
    n_init: int | None = Field(
        None,
        ge=1,
        le=10_000,
        title="Starts",
        description=tr(
            "It begins afresh this many times, and keeps the tightest clusters. "
            "Automatic: {most_starts} on a small table, down to 1 on a very large one.",
            most_starts=_MOST_STARTS,
        ),
    )
    scale: bool = scale_field()
    init: Literal["k-means++", "random"] = Field(
        "k-means++",
        title="First centres",
        description="Rows that lie far apart usually lead to better clusters, in fewer rounds.",
        labels={"k-means++": "Far apart (k-means++)", "random": "Random rows"},
        advanced=True,
    )
    max_iter: int = Field(
        300, ge=1, le=100_000, title="Most rounds", description="For each start.", advanced=True
    )
    tol: float | None = Field(
        None,
        ge=0,
        title="Tolerance",
        description=tr(
            "A start ends when the centres' squared steps add up to this share of a column's variance. "
            "Automatic: 0 up to {most_rows_to_settle_fully:,} rows, and {usual_tolerance} above.",
            most_rows_to_settle_fully=_MOST_ROWS_TO_SETTLE_FULLY,
            usual_tolerance=_USUAL_TOLERANCE,
        ),
        advanced=True,
    )

    def fit(self, data: Dataset, rng: np.random.Generator) -> Steps[Centres]:
        rows = Rows(data.X, None if data.weights is None else data.repeats())
        work = yield from quietly(workspace_for(rows, self.n_clusters))
        start, build = partial(self.start, work, rng), partial(Centres.of, self.n_clusters, work.sketch.total)
        explain = partial(assignment_working, data) if len(data) <= MOST_ROWS_EXPLAINED else None
        starts = self.n_init or self._affordable(rows)
        return (yield from best_of(starts, start, build, "inertia", sign=-1, explain=explain))

    def start(self, work: Workspace, rng: np.random.Generator) -> Start:
        """Lloyd's algorithm, once."""
        partition, still = work.partition, self._tolerance(work.rows) * work.variance
        centres = (
            (yield from work.seeder.spreading(rng)) if self.init == "k-means++" else work.seeder.any(rng)
        )
        yield from partition.starting(centres)
        yield from work.refilling()
        yield Round(partition.inertia, partition.centres, partition.labels(), settled=False)
        for _ in range(self.max_iter):
            steps = partition.move()  # each centre to the mean of its rows
            yield from partition.assigning(work.sketch)  # each row to its nearest centre
            settled = not partition.has_empty and (steps <= still or not partition.changed)
            yield from work.refilling()
            yield Round(partition.inertia, partition.centres, partition.labels(), settled)
            if settled:
                return

    def _affordable(self, rows: Rows) -> int:
        starts = int(_WORK_FOR_STARTS / (rows.count * work_per_row(self.n_clusters, rows.width)))
        return min(max(starts, _FEWEST_RANDOM_STARTS if self.init == "random" else 1), _MOST_STARTS)

    def _tolerance(self, rows: Rows) -> float:
        return _USUAL_TOLERANCE * (rows.count > _MOST_ROWS_TO_SETTLE_FULLY) if self.tol is None else self.tol
