"""k-medoids: clusters round rows of the data itself."""

from functools import partial
from itertools import count
from typing import Literal

import numpy as np

from fivetribes.algorithms.clustering.kmedoids.distances import MOST_STORED, Rows
from fivetribes.algorithms.clustering.kmedoids.model import Medoids
from fivetribes.algorithms.clustering.kmedoids.search import Choice, clara, pam
from fivetribes.algorithms.clustering.magnitude import unit_for
from fivetribes.algorithms.clustering.settings import scale_field
from fivetribes.contract.algorithm import Accepts, Field, Progress, Steps
from fivetribes.contract.clustering import MOST_CLUSTERS, Clusterer, Criterion, by_size
from fivetribes.contract.pauses import relayed
from fivetribes.data.dataset import Dataset
from fivetribes.translation import marked, tr, tr_in

_SAMPLED = {"method": ["auto", "sampled"]}


class KMedoids(Clusterer):
    accepts = Accepts(weights=True)
    count_parameter = "n_clusters"
    criterion = Criterion("total_distance", marked("Total distance"))

    n_clusters: int = Field(
        3, ge=1, le=MOST_CLUSTERS, title=tr_in("how many", "Clusters"), description="How many groups to find."
    )
    metric: Literal["euclidean", "manhattan"] = Field(
        "euclidean",
        title="Distance",
        description="Manhattan adds up the columns' differences, so one wild value counts for less.",
        labels={"euclidean": "Straight line (Euclidean)", "manhattan": "City blocks (Manhattan)"},
        search=["euclidean", "manhattan"],
    )
    scale: bool = scale_field()
    method: Literal["auto", "exact", "sampled"] = Field(
        "auto",
        title="Search",
        description=tr(
            "Automatic tries all rows up to {most_stored:,}, and samples above that. "
            "With all rows, the time grows with their square.",
            most_stored=MOST_STORED,
        ),
        labels={"auto": "Automatic", "exact": "All rows", "sampled": tr_in("way to search", "Samples")},
        advanced=True,
    )
    n_samples: int = Field(
        5,
        ge=1,
        le=1000,
        title=tr_in("how many", "Samples"),
        description="The best is kept.",
        shown_when=_SAMPLED,
        advanced=True,
    )
    sample_size: int = Field(
        2000,
        ge=2,
        title="Rows in a sample",
        description="Never fewer than five for each cluster.",
        shown_when=_SAMPLED,
        advanced=True,
    )
    max_iter: int = Field(
        10_000, ge=0, title="Most swaps", description="It ends sooner when no swap helps.", advanced=True
    )

    def fit(self, data: Dataset, rng: np.random.Generator) -> Steps[Medoids]:
        rows, weights = Rows(data.X, self.metric == "manhattan", unit_for(data.X)), data.repeats()
        samples, size, steps = self.n_samples, max(self.sample_size, 5 * self.n_clusters), count(1)
        if self.method == "exact" or len(data) <= max(size, MOST_STORED if self.method == "auto" else 0):
            search = pam(rows, weights, self.n_clusters, self.max_iter)
        else:
            search = clara(rows, weights, self.n_clusters, self.max_iter, samples, size, rng)

        def model(choice: Choice, asked: int = 0) -> Medoids:
            labels, order = by_size(choice.owners, len(choice.medoids))
            positions = np.array(choice.medoids, np.int64)[order]
            return Medoids(
                labels=labels,
                medoids=np.ascontiguousarray(data.X[positions]),
                positions=positions,
                rows=positions if data.rows is None else data.rows[positions].astype(np.int64),
                swaps=np.array(choice.swaps, np.int64).reshape(-1, 2),
                total_distance=choice.total * rows.unit,
                manhattan=rows.manhattan,
                asked=asked,
                samples=choice.samples,
                sample_size=size,
                cut_short=choice.cut_short,
            )

        def step(choice: Choice | None) -> Progress:
            if choice is None:
                return Progress()
            stage = (
                marked("Sampling")
                if choice.samples
                else marked("Swapping")
                if choice.swaps
                else marked("Choosing medoids")
            )
            total, metrics = (
                samples if choice.samples else None,
                {marked("total distance"): choice.total * rows.unit},
            )
            return Progress(next(steps), total, metrics, partial(model, choice), stage)

        return model((yield from relayed(search, step)), self.n_clusters)
