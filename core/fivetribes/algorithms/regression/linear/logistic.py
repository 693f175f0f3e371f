"""Logistic regression, for two classes or more."""

from collections.abc import Iterator, Mapping
from itertools import count
from typing import Any, ClassVar, Literal

import numpy as np

from fivetribes.algorithms.regression.linear import settings
from fivetribes.algorithms.regression.linear.likelihood import Point
from fivetribes.algorithms.regression.linear.odds import Odds
from fivetribes.algorithms.regression.linear.pacing import READING, paced
from fivetribes.algorithms.regression.linear.surveying import surveying
from fivetribes.contract.algorithm import Accepts, Classifier, Field, Progress, Steps
from fivetribes.contract.candidates import Candidate, Traits
from fivetribes.contract.model import Model
from fivetribes.data.dataset import Dataset
from fivetribes.translation import marked


class Logistic(settings.Penalised, Classifier):
    accepts: ClassVar[Accepts] = settings.RAW_DATA
    strength: ClassVar[str] = "C"
    synonyms: ClassVar[Mapping[str, str]] = {"ridge": "l2", "lasso": "l1"}

    penalty: Literal["none", "l2", "l1"] = Field(
        "none",
        title="Penalty",
        description="Ridge shrinks every coefficient, and the lasso sets the weak ones to 0. Either helps "
        "with many or similar columns, but gives up p-values.",
        labels={"none": "None", "l2": "Ridge (L2)", "l1": "Lasso (L1)"},
        search=["none", "l2", "l1"],
    )
    C: float = Field(
        1.0,
        ge=1e-12,
        le=1e12,
        title="Freedom (C)",
        description="The inverse of the penalty's strength: less shrinks the coefficients further.",
        shown_when={"penalty": ["l2", "l1"]},
        search=[0.01, 0.1, 1.0, 10.0],
    )
    scale: bool = settings.scale(["l2", "l1"])
    max_iter: int = Field(
        1000,
        ge=1,
        le=1_000_000,
        title="Most iterations",
        description="It gives up after these.",
        advanced=True,
    )
    tol: float = Field(
        1e-6,
        ge=1e-12,
        le=0.01,
        title="Tolerance",
        description="It has converged when a step would change less than this.",
        advanced=True,
    )

    @classmethod
    def candidates(cls, data: Traits) -> Iterator[Candidate]:
        tried: list[dict[str, Any]] = [{"penalty": "l2"}, {"penalty": "l1", "C": 0.3}]
        tried.append({} if data.rows > 5 * data.width else {"penalty": "l2", "C": 0.05})
        for each in tried:
            yield Candidate(each, 1 + data.width * data.classes / 200, complexity=1, growth=1)

    def fit(self, data: Dataset, rng: np.random.Generator) -> Steps[Model]:
        """Cox (1958): the log of each class's odds against the first is x·b, with the likeliest b.

        Newton's method finds it: b += (XᵀWX)⁻¹ Xᵀ(y - p), where W holds p (1 - p). The last (XᵀWX)⁻¹ is the
        covariance of the estimates.
        """
        rows, omissions = yield from paced(surveying(data), READING)
        odds, iterations = Odds.of(rows, data.target, omissions, self.max_iter, self.tol), count()

        def show(found: tuple[Odds, Point]) -> Progress:
            odds, point = found
            held = self.penalty == "none" and odds.likelihood.ridge is not None
            loss = {
                marked("with a slight penalty") if held else marked("loss"): point.deviance / 2 / rows.weight
            }
            return Progress(next(iterations), None, loss, lambda: odds.model(point.weights), "Fitting")

        yield (step := Progress(model=odds.guess, stage="Fitting"))
        if self.penalty == "none":
            return (yield from paced(odds.maximising(), step, show))
        return (yield from paced(odds.penalised(self.penalty == "l1", self.C, self.scale), step, show))
