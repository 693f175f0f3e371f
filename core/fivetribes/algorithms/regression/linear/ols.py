"""Least squares, plain or with a ridge or lasso penalty."""

from collections.abc import Iterator, Mapping
from typing import ClassVar, Literal

import numpy as np

from fivetribes.algorithms.regression.linear import settings
from fivetribes.algorithms.regression.linear.design import MOST_DEGREE
from fivetribes.algorithms.regression.linear.least_squares import Squares
from fivetribes.algorithms.regression.linear.pacing import READING, paced
from fivetribes.algorithms.regression.linear.shrinking import Shrinking, centring, smallest_solution
from fivetribes.algorithms.regression.linear.surveying import surveying
from fivetribes.contract.algorithm import Accepts, Field, Progress, Regressor, Steps
from fivetribes.contract.candidates import Candidate, Traits
from fivetribes.contract.model import Model
from fivetribes.data.dataset import Dataset


class LeastSquares(settings.Penalised, Regressor):
    accepts: ClassVar[Accepts] = settings.RAW_DATA
    strength: ClassVar[str] = "alpha"
    synonyms: ClassVar[Mapping[str, str]] = {"l2": "ridge", "l1": "lasso"}

    degree: int = Field(
        1,
        ge=1,
        le=MOST_DEGREE,
        title="Degree",
        description="1 fits straight lines. 2 adds the square of each number column, 3 its cube, and so on.",
        search=[1, 2, 3, 4],
    )
    penalty: Literal["none", "ridge", "lasso"] = Field(
        "none",
        title="Penalty",
        description="Ridge shrinks every coefficient, and the lasso sets the weak ones to 0. Either helps "
        "with many or similar columns, but gives up p-values.",
        labels={"none": "None", "ridge": "Ridge", "lasso": "Lasso"},
        search=["none", "ridge", "lasso"],
    )
    alpha: float | None = Field(
        None,
        gt=0,
        title="Strength",
        description="More shrinks the coefficients further. Automatic picks the least estimated error.",
        shown_when={"penalty": ["ridge", "lasso"]},
    )
    scale: bool = settings.scale(["ridge", "lasso"])

    @classmethod
    def candidates(cls, data: Traits) -> Iterator[Candidate]:
        cost = 0.5 + data.width / 200
        yield Candidate({} if data.rows > 10 * data.width else {"penalty": "ridge"}, cost, 1, growth=1)
        yield Candidate({"penalty": "lasso"}, 5 * cost, complexity=1, growth=1)
        if data.categories < data.columns <= 30:
            yield Candidate({"penalty": "ridge", "degree": 2}, 2 * cost, complexity=2, growth=1)

    def fit(self, data: Dataset, rng: np.random.Generator) -> Steps[Model]:
        """Legendre (1805): the b that minimises Σ (y - x·b)².

        Ridge (Hoerl and Kennard, 1970) adds α Σ b², and the lasso (Tibshirani, 1996) adds 2nα Σ |b|.
        """
        centred = self.penalty == "none" or self.degree == 1  # a penalty is on the powers of x itself
        rows, omissions = yield from paced(surveying(data, self.degree, centred), READING)
        squares = Squares.of(rows, data.target, omissions)
        yield (step := Progress(model=squares.guess, stage="Solving"))
        if self.penalty == "none":
            return (yield from paced(smallest_solution(squares) if rows.wide else squares.solving(), step))
        problem = yield from paced(centring(squares, self.scale), step)
        path = Shrinking(problem, self.penalty).following(self.alpha)
        return (yield from paced(path, step, lambda reached: reached))
