"""CLIQUE (Agrawal, Gehrke, Gunopulos and Raghavan, 1998)."""

import numpy as np

from fivetribes.algorithms.clustering.clique.automatic import intervals_for, threshold_for
from fivetribes.algorithms.clustering.clique.covers import as_bits, counting
from fivetribes.algorithms.clustering.clique.grid import cutting
from fivetribes.algorithms.clustering.clique.labelling import Place, labelling, ranking
from fivetribes.algorithms.clustering.clique.level import Level, clustering
from fivetribes.algorithms.clustering.clique.model import SubspaceClusters
from fivetribes.algorithms.clustering.clique.pruning import by_description_length, within_bounds
from fivetribes.algorithms.clustering.clique.units import joining
from fivetribes.contract.algorithm import Accepts, Field, Progress, Steps, finish
from fivetribes.contract.clustering import Clusterer
from fivetribes.contract.pauses import Pauses, quietly
from fivetribes.data.dataset import Dataset
from fivetribes.errors import InputError
from fivetribes.translation import marked, tr
from fivetribes.words import counted

_ROUNDING = 1 + 1e-12  # so that 29 rows are not more than 0.29 of 100


class Clique(Clusterer):
    accepts = Accepts(missing=True, categories=True, unscaled=True, weights=True)

    intervals: int | None = Field(
        None,
        ge=2,
        le=200,
        title="Intervals per column",
        description="Each column's range is cut into this many equal parts. More show finer shapes.",
        search=[None, 5, 8, 12, 20],
    )
    threshold: float | None = Field(
        None,
        ge=0,
        lt=1,
        title="Density threshold",
        description="A cell is dense if it holds more than this share of the rows, such as 0.02.",
        search=[None, 0.005, 0.02, 0.05],
    )
    subspace: int | None = Field(
        None,
        ge=1,
        title="Label rows by subspace",
        description="The rank of the one subspace whose clusters label the rows. Otherwise the best does, "
        "and others add clusters among the rows that are left.",
        if_none="The best ones",
    )
    max_columns: int = Field(
        20,
        ge=1,
        le=50,
        title="Most columns in a subspace",
        description="The search ends here.",
        advanced=True,
    )
    prune: bool = Field(
        False,
        title="Prune by description length",
        description="Drops the subspaces that cover few rows, at each level. Faster, but may miss clusters.",
        advanced=True,
    )

    def fit(self, data: Dataset, rng: np.random.Generator) -> Steps[SubspaceClusters]:
        weights = data.repeats()
        total, uneven = float(weights.sum()), None if data.weights is None else weights
        intervals, preparing = self.intervals or intervals_for(total), Progress(stage="Cutting the columns")
        if (threshold := self.threshold) is None:
            threshold = yield from quietly(threshold_for(data, weights, intervals), preparing)
        floor = threshold * total * _ROUNDING
        grid = yield from quietly(cutting(data, weights, intervals, floor), preparing)
        bits = yield from quietly(grid.marking(data.X, np.arange(len(grid.lows))), preparing)
        levels: list[Level] = []
        bounded, everyone = 0, as_bits(np.ones(len(data), bool))

        def labelled_by(subspaces: list[Place]) -> Pauses[SubspaceClusters]:
            labels, used = yield from labelling(grid, levels, subspaces, bits, weights)
            settings = {"intervals": intervals, "threshold": threshold, "total": total, "bounded": bounded}
            return SubspaceClusters(labels=labels, grid=grid, levels=tuple(levels), used=used, **settings)

        def so_far() -> SubspaceClusters:
            return finish(quietly(labelled_by(ranking(levels)[:1])))

        candidates = np.arange(len(grid.lows), dtype=np.int32)[:, None]
        for width in range(1, self.max_columns + 1):
            pause = Progress(width - 1, model=so_far, stage="Adding columns")
            if levels:  # a unit can be dense only if all of its projections are
                candidates = yield from quietly(joining(levels[-1].units, grid.columns), pause)
            counts = yield from quietly(counting(bits, candidates, uneven, everyone), pause)
            if not (dense := counts > floor).any():
                break
            found = yield from quietly(
                clustering(grid, candidates[dense], counts[dense], len(counts), total), pause
            )
            level = within_bounds(found, grid)
            bounded = bounded or width * (level is not found)
            levels.append(by_description_length(level) if self.prune and width > 1 else level)
            metrics = {marked("candidates"): len(candidates), marked("dense cells"): len(levels[-1].units)}
            yield Progress(width, None, metrics, so_far, pause.stage)

        subspaces = self._chosen(ranking(levels))
        return (
            yield from quietly(labelled_by(subspaces), Progress(model=so_far, stage="Labelling the rows"))
        )

    def _chosen(self, ranked: list[Place]) -> list[Place]:
        if self.subspace is None:
            return ranked
        if self.subspace > len(ranked):
            raise InputError(
                tr(
                    "There is no subspace {subspace}: it found {subspaces}. "
                    "Choose a lower rank, or leave it unset.",
                    subspace=self.subspace,
                    subspaces=counted(len(ranked), "subspace"),
                )
            )
        return [ranked[self.subspace - 1]]
