"""Agglomerative clustering: merge the two nearest clusters until one is left, then cut the tree."""

from functools import partial

import numpy as np

from fivetribes.algorithms.clustering.hierarchical.matrix import matrix_bytes, matrix_pairs
from fivetribes.algorithms.clustering.hierarchical.model import LINKAGES, Hierarchy
from fivetribes.algorithms.clustering.hierarchical.pairs import Pairs
from fivetribes.algorithms.clustering.hierarchical.points import Linkage, Metric, distinct, placed
from fivetribes.algorithms.clustering.hierarchical.spanning import spanning_pairs
from fivetribes.algorithms.clustering.hierarchical.tree import MergeTree, ordering
from fivetribes.algorithms.clustering.hierarchical.ward import ward_pairs
from fivetribes.algorithms.clustering.magnitude import unit_for
from fivetribes.algorithms.clustering.settings import scale_field
from fivetribes.contract.algorithm import Accepts, Field, Progress, Steps, finish
from fivetribes.contract.clustering import MOST_CLUSTERS, Clusterer, Criterion
from fivetribes.contract.memory import require_memory
from fivetribes.contract.pauses import Pauses, quietly, relayed, seldom
from fivetribes.data.dataset import Dataset
from fivetribes.errors import InputError
from fivetribes.translation import marked, tr, tr_in
from fivetribes.words import counted

_MOST_WORK = 5e12  # rows² × (columns + 4), which can take half an hour
_HEAVIEST = 1e100  # beyond which Ward's costs could overflow
_MOST_STEPS = 200
# Centres with many columns are slow to compare, so there Ward too keeps distances, up to 100 MB of them.
_WIDE, _MOST_STORED = 40, 5000


class Hierarchical(Clusterer):
    accepts = Accepts(weights=True)
    count_parameter = "n_clusters"
    criterion = Criterion("height", marked("Merge height"))
    revisable = ("n_clusters", "distance_threshold")

    linkage: Linkage = Field(
        "ward",
        title="Linkage",
        description="How far apart two clusters count as being. Ward gives round clusters of even size, "
        "and single follows chains of near rows.",
        labels={
            "ward": "Ward (least spread)",
            "average": "Average (all pairs)",
            "complete": "Complete (farthest pair)",
            "single": "Single (nearest pair)",
        },
        search=["ward", "average", "complete", "single"],
    )
    metric: Metric = Field(
        "euclidean",
        title="Distance",
        description="Manhattan adds up the columns' differences. Cosine compares only the rows' directions.",
        labels={
            "euclidean": "Straight line (Euclidean)",
            "manhattan": "City blocks (Manhattan)",
            "cosine": "Angle (cosine)",
        },
        shown_when={"linkage": ["average", "complete", "single"]},
    )
    n_clusters: int = Field(
        3,
        ge=1,
        le=MOST_CLUSTERS,
        title=tr_in("how many", "Clusters"),
        description="How many groups to cut the tree into. You can also drag the line across it.",
        shown_when={"distance_threshold": [None]},
    )
    distance_threshold: float | None = Field(
        None,
        ge=0,
        title="Cut at height",
        description="Clusters this far apart or more stay apart, however many that leaves.",
        if_none="By number of clusters",
    )
    scale: bool = scale_field()

    def fit(self, data: Dataset, rng: np.random.Generator) -> Steps[Hierarchy]:
        if self.linkage == "ward" and self.metric != "euclidean":
            metric = tr("cosine") if self.metric == "cosine" else tr("manhattan")
            raise InputError(
                tr(
                    "Ward linkage needs Euclidean distance. For {metric}, choose another linkage.",
                    metric=metric,
                )
            )
        if (weights := data.repeats()).max() > _HEAVIEST:
            raise InputError(
                tr("The row weights are too large to count as rows. Divide them all by one number.")
            )
        points = yield from quietly(distinct(placed(data.X, self.metric), weights))
        self._require_room(*points.places.shape)
        pairs, unit = Pairs.among(len(points.weights)), unit_for(points.places)
        total = len(pairs.costs)
        tree_so_far = partial(ordering, points, pairs, unit, self.linkage, self.metric)

        def finding(_: None) -> Progress:
            found = int(pairs.found[0])
            model = (lambda: self._cut(finish(quietly(tree_so_far())))) if found else None
            return Progress(found, total, model=model, stage="Finding pairs")

        # These find the same merges as taking the nearest pair each time would, but in another order.
        search = self._search(points.places / unit if unit != 1 else points.places, points.weights, pairs)
        yield from relayed(seldom(search), finding)
        tree = yield from quietly(tree_so_far())
        for merges in _steps(total):
            yield Progress(merges, total, model=partial(self._cut, tree.until(merges)), stage="Merging")
        return self._cut(tree)

    def revise(self, model: Hierarchy, data: Dataset, rng: np.random.Generator) -> Steps[Hierarchy]:
        yield from ()
        return self._cut(model.tree)

    def _search(self, places: np.ndarray, weights: np.ndarray, pairs: Pairs) -> Pauses[None]:
        rows, columns = places.shape
        if self.linkage == "ward" and (columns < _WIDE or rows > _MOST_STORED):
            return ward_pairs(places, weights, pairs)
        if self.linkage == "single":
            return spanning_pairs(places, self.metric, pairs)
        return matrix_pairs(places, weights, self.metric, self.linkage, pairs)

    def _cut(self, tree: MergeTree) -> Hierarchy:
        if self.distance_threshold is None:
            return Hierarchy.cut(tree, max(0, len(tree.weights) - self.n_clusters), self.n_clusters)
        merges = tree.merges_below(self.distance_threshold)
        return Hierarchy.cut(tree, merges if merges < len(tree.heights) else len(tree.turns))

    def _require_room(self, rows: int, columns: int) -> None:
        job = tr(
            "{linkage} linkage of {rows:,} different rows",
            linkage=LINKAGES[self.linkage].capitalize(),
            rows=rows,
        )
        if rows > (most := int(round((_MOST_WORK / (columns + 4)) ** 0.5, -3))):
            raise InputError(
                tr(
                    "{job} could take hours. With {columns} the limit is {most:,} rows. "
                    "Use k-means, or fewer rows.",
                    job=job,
                    columns=counted(columns, "column"),
                    most=most,
                )
            )
        copies = 4 * 8 * rows * columns
        if self.linkage in ("average", "complete"):
            require_memory(
                copies + matrix_bytes(rows), job, tr("Use Ward linkage or k-means, which need far less.")
            )
        require_memory(copies, job, tr("Use k-means, or fewer columns."))


def _steps(merges: int) -> list[int]:
    """Every merge of a small tree. Of a large one, ever more of them toward the top."""
    if merges <= _MOST_STEPS:
        return list(range(min(1, merges), merges + 1))
    return np.unique(merges + 1 - np.geomspace(merges, 1, _MOST_STEPS).round().astype(int)).tolist()
