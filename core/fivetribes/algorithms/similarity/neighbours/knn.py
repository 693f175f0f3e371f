"""Nearest neighbours: a new row is answered by the training rows that are most like it."""

from collections.abc import Iterator
from functools import partial
from typing import ClassVar, Literal

import numpy as np

from fivetribes.algorithms.similarity.neighbours.leaving_out import answering_by_others, ks_around, turns
from fivetribes.algorithms.similarity.neighbours.model import Neighbours, category_counts, waiting
from fivetribes.contract.algorithm import Accepts, Field, Progress, Steps, Supervised
from fivetribes.contract.candidates import Candidate, Traits
from fivetribes.contract.model import Model
from fivetribes.data.dataset import Dataset
from fivetribes.translation import tr_in

_STAGE = "Leaving one out"


class NearestNeighbours(Supervised):
    accepts: ClassVar[Accepts] = Accepts(missing=True, categories=True, weights=True)

    n_neighbors: int = Field(
        5,
        ge=1,
        le=100_000,
        title=tr_in("how many", "Neighbours"),
        description="How many rows vote. More give smoother answers, and fewer follow every detail.",
        search=[1, 3, 5, 9, 15, 25, 51],
    )
    weights: Literal["uniform", "distance"] = Field(
        "uniform",
        title="Votes",
        description="Where nearer rows count more, a row's vote is 1 divided by its distance.",
        labels={"uniform": "All count the same", "distance": "Nearer rows count more"},
        search=["uniform", "distance"],
    )
    scale: bool = Field(
        True,
        title="Standardise inputs",
        description="Otherwise the column with the largest numbers decides which rows are near.",
    )
    metric: Literal["minkowski", "euclidean", "manhattan", "chebyshev"] = Field(
        "minkowski",
        title="Distance",
        description="How the differences in each column add up to one distance.",
        labels={
            "minkowski": "By the power below",
            "euclidean": "Straight line",
            "manhattan": "Sum of differences",
            "chebyshev": "Largest difference",
        },
        advanced=True,
    )
    p: float = Field(
        2.0,
        ge=1,
        le=100,
        title="Power",
        description="2 measures in a straight line, and 1 adds up the differences.",
        shown_when={"metric": ["minkowski"]},
        advanced=True,
    )

    @classmethod
    def candidates(cls, data: Traits) -> Iterator[Candidate]:
        near, wide = {"n_neighbors": 3, "metric": "manhattan"}, {"n_neighbors": 15}
        for settings in near, wide:
            yield Candidate({**settings, "weights": "distance"}, 1 + data.rows / 20_000, 3, growth=2)

    def fit(self, data: Dataset, rng: np.random.Generator) -> Steps[Model]:
        """Remember the rows (Fix and Hodges, 1951; Cover and Hart, 1967). That is all the learning there is.

        Then answer each row from the others, to show how the error depends on the number of neighbours.
        """
        model = Neighbours(
            X=data.X,
            y=data.y,
            row_weights=data.weights,
            categories=category_counts(data.features),
            classes=len(data.classes),
            k=self.n_neighbors,
            by_distance=self.weights == "distance",
            power={"minkowski": self.p, "euclidean": 2.0, "manhattan": 1.0, "chebyshev": None}[self.metric],
            ks=ks_around(self.n_neighbors, len(data)),
        )
        finder = yield from waiting(
            model.finding(), Progress(model=lambda: model, stage="Remembering", quiet=True)
        )

        batches, voters = turns(finder.index.order, model.ks), model.voters
        rows, answers = np.empty(0, np.int64), np.empty((0, len(model.ks)))
        yield Progress(0, len(batches), model=lambda: model, stage=_STAGE, settled=True)
        for step, batch in enumerate(batches, 1):
            work = answering_by_others(finder, voters, data.X, batch, model.ks)
            more = yield from waiting(work, Progress(step - 1, len(batches), stage=_STAGE))
            rows, answers = np.concatenate([rows, batch]), np.concatenate([answers, more])
            yield Progress(
                step, len(batches), model=partial(model.checked, rows, answers, len(batch)), stage=_STAGE
            )
        return model.checked(rows, answers, len(rows)) if len(rows) else model
