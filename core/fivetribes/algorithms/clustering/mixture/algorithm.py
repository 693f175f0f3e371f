"""A mixture of Gaussians, fitted by expectation-maximisation (Dempster, Laird and Rubin, 1977)."""

from collections.abc import Mapping
from functools import partial
from typing import Any, Self

import numpy as np

from fivetribes.algorithms.clustering.kmeans.algorithm import KMeans
from fivetribes.algorithms.clustering.kmeans.model import numbered
from fivetribes.algorithms.clustering.kmeans.restarts import Round, Start, Starts, best_of
from fivetribes.algorithms.clustering.kmeans.rows import Rows
from fivetribes.algorithms.clustering.kmeans.workspace import workspace_for
from fivetribes.algorithms.clustering.mixture.model import Mixture
from fivetribes.algorithms.clustering.mixture.passes import Passes, memory_needed, work_per_row
from fivetribes.algorithms.clustering.mixture.shapes import Shape, Shaper, is_diagonal
from fivetribes.algorithms.clustering.mixture.units import Units, measuring
from fivetribes.contract.algorithm import Accepts, Field, Steps
from fivetribes.contract.clustering import MOST_CLUSTERS, Clusterer, Criterion
from fivetribes.contract.memory import require_memory
from fivetribes.contract.pauses import quietly
from fivetribes.data.dataset import Dataset
from fivetribes.errors import InputError
from fivetribes.translation import marked, tr, tr_in

MOST_CORRELATED = 1000  # inputs, where covariances are whole matrices
_WORK_FOR_STARTS, _MOST_STARTS = 1e8, 10
_SIMPLER = tr("Choose the shape “Along the axes” (covariance_type=diag), or fewer inputs.")


class GaussianMixture(Clusterer):
    accepts = Accepts(weights=True, unscaled=True)  # so that likelihoods are in the columns' own units
    count_parameter = "n_components"
    criterion = Criterion("bic", "BIC", decides=True)

    n_components: int = Field(
        3,
        ge=1,
        le=MOST_CLUSTERS,
        title=tr_in("how many", "Clusters"),
        description="How many bells. Prefer the lowest BIC.",
    )
    covariance_type: Shape = Field(
        "full",
        title="Shape",
        description="The freer the shape, the more rows each cluster needs.",
        labels={
            "full": "Any ellipse",
            "tied": "One ellipse for all",
            "diag": "Along the axes",
            "spherical": tr_in("shape", "Round"),
        },
    )
    n_init: int | None = Field(
        None,
        ge=1,
        le=10_000,
        title="Starts",
        description=tr(
            "It begins afresh from k-means this many times, and keeps the likeliest result. "
            "Automatic: {most_starts} on a small table, down to 1 on a large one.",
            most_starts=_MOST_STARTS,
        ),
    )
    scale: bool = Field(
        True,
        title="Standardise inputs",
        description="For finding where to start, and for what counts as round.",
        advanced=True,
    )
    reg_covar: float = Field(
        1e-6,
        ge=0,
        le=1000,
        title="Added variance",
        description="This share of each column's variance is added to each cluster, lest one collapse.",
        advanced=True,
    )
    max_iter: int = Field(
        300, ge=1, le=100_000, title="Most rounds", description="For each start.", advanced=True
    )
    tol: float = Field(
        1e-4,
        ge=0,
        title="Tolerance",
        description="A start ends once a round raises the average row's log-likelihood by less than this.",
        advanced=True,
    )

    @classmethod
    def configured(cls, parameters: Mapping[str, Any]) -> Self:
        """`n_clusters`, as the other algorithms call it, stands for `n_components`."""
        renamed = {"n_components" if name == "n_clusters" else name: v for name, v in parameters.items()}
        return super().configured(renamed)

    def plugins_used(self) -> list[str]:
        return ["kmeans"]

    def fit(self, data: Dataset, rng: np.random.Generator) -> Steps[Mixture]:
        weights = data.repeats()
        units, widths = yield from quietly(measuring(data.X, weights, self.scale))
        count, diagonal = min(self.n_components, len(data)), is_diagonal(self.covariance_type)
        if not diagonal:
            _refuse_too_wide(count, len(units.used))
        rows = yield from quietly(units.standardising(data.X, None if data.weights is None else weights))
        work = yield from quietly(workspace_for(rows, count))
        kmeans, passes = KMeans(n_clusters=count), Passes(rows, count, diagonal)
        shaper = Shaper.of(self.covariance_type, self.reg_covar, widths)
        stretch = np.log(units.spreads[units.used]).sum()  # from standard units back to the columns' own

        def start() -> Start:
            for _ in kmeans.start(work, rng):
                yield None
            moments = yield from passes.counting(work.partition.labels(), work.partition.centres)
            last, gain = None, np.inf
            for _ in range(self.max_iter + 1):
                bells = yield from shaper.maximising(moments)  # M: fit each bell to its share of the rows
                moments, likelihood, labels = yield from passes.expecting(bells)  # E: share them out again
                score, settled = likelihood / rows.mass - stretch, gain < self.tol
                if last is not None:
                    gain = score - last.score
                    if gain < 0:  # only added variance or rounding can do that, so there is no more to gain
                        yield last._replace(settled=True)
                        return
                collapsed = shaper.collapsed(bells)
                yield (last := Round(score, bells.means, labels, settled, (bells, collapsed), any(collapsed)))
                if settled:
                    return

        affordable = int(_WORK_FOR_STARTS / (rows.count * work_per_row(count, rows.width, diagonal)))
        starts = self.n_init or min(max(affordable, 1), _MOST_STARTS)
        return (
            yield from best_of(
                starts, start, partial(self._model, units, rows), marked("log-likelihood"), sign=1
            )
        )

    def _model(self, units: Units, rows: Rows, last: Round, trail: np.ndarray, starts: Starts) -> Mixture:
        (labels, order), (bells, collapsed) = numbered(last, starts), last.rest
        return Mixture(
            labels=labels,
            trail=units.restored(trail[:, order]),
            starts=starts,
            asked=self.n_components,
            shape=self.covariance_type,
            units=units,
            collapsed=collapsed[order],
            mass=rows.mass,
            **{name: values[order] for name, values in bells._asdict().items()},
        )


def _refuse_too_wide(count: int, width: int) -> None:
    if width > MOST_CORRELATED:
        raise InputError(
            tr(
                "Tilted ellipses can have {most_correlated:,} inputs, and this has {width:,}. {simpler}",
                most_correlated=MOST_CORRELATED,
                width=width,
                simpler=_SIMPLER,
            )
        )
    require_memory(
        memory_needed(count, width),
        tr("A mixture of {count:,} clusters in {width:,} inputs", count=count, width=width),
        _SIMPLER,
    )
