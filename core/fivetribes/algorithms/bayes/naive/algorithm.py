"""Naive Bayes: count how each input is spread within each class, and multiply as if they were independent."""

from collections.abc import Iterator
from functools import partial
from typing import ClassVar, Literal

import numpy as np

from fivetribes.algorithms.bayes.likelihoods import CategoryTally
from fivetribes.algorithms.bayes.naive.model import NaiveBayesModel
from fivetribes.algorithms.bayes.naive.rulers import measuring
from fivetribes.algorithms.bayes.naive.tallies import NumberTally, Tally, WordTally
from fivetribes.algorithms.bayes.naive.working import bayes_working
from fivetribes.contract.algorithm import Accepts, Classifier, Field, Progress, Steps
from fivetribes.contract.candidates import Candidate, Traits
from fivetribes.contract.model import Feature
from fivetribes.contract.pauses import Pauses, quietly
from fivetribes.contract.working import MOST_ROWS_EXPLAINED, Working
from fivetribes.data.dataset import Dataset
from fivetribes.translation import tr_in

_STAGE = "Counting rows"
_CELLS_PER_STEP = 10_000_000
_ROWS_WORTH_WATCHING = 20_000  # after these the curves hardly move
_CELLS_PER_WORD = 20  # that take as long to count
_SMALLEST_SHARE, _GROWTH = 1 / 40, 1 / 5  # the first rows change most, so the first steps are the shortest


class NaiveBayes(Classifier):
    accepts: ClassVar[Accepts] = Accepts(
        missing=True, categories=True, unscaled=True, weights=True, texts=True, borrowed=True
    )

    alpha: float = Field(
        1.0,
        ge=0,
        le=1e6,
        title=tr_in("amount", "Smoothing"),
        description="Added to the count of every class, category and word, so that a value which a class "
        "never had does not rule it out. 1 is Laplace's rule.",
        search=[0.03, 0.1, 0.3, 1.0, 3.0],
    )
    numbers: Literal["gaussian", "multinomial"] = Field(
        "gaussian",
        title="Numbers are",
        description="Measurements follow a bell curve in each class. Choose counts where each column says "
        "how often one word or event came up.",
        labels={"gaussian": "Measurements", "multinomial": "Counts"},
    )
    var_smoothing: float | None = Field(
        None,
        ge=0,
        le=1e6,
        title="Widen the bell curves",
        description="This share of a column's variance is added to each class's. Automatic takes the "
        "sample variance, and keeps a curve from being narrower than the column's values are precise.",
        shown_when={"numbers": ["gaussian"]},
        search=[None, 0.003, 0.03, 0.1, 0.3],
        advanced=True,
    )

    @classmethod
    def candidates(cls, data: Traits) -> Iterator[Candidate]:
        yield Candidate(cost=0.3, complexity=2, growth=1)

    def fit(self, data: Dataset, rng: np.random.Generator) -> Steps[NaiveBayesModel]:
        """P(class | row) ∝ P(class) ∏ P(input | class). One pass over the rows counts all of these."""
        tallies = yield from quietly(self._tallies(data), Progress(stage=_STAGE))
        y, weights = np.require(data.y, np.int64, ["C", "W"]), data.repeats()
        sizes, words = np.zeros(len(data.classes)), _words_per_row(data)

        def model() -> NaiveBayesModel:
            parts = tuple(filter(None, (tally.likelihood() for tally in tallies)))
            return NaiveBayesModel(
                features=data.features,
                target=data.target,
                sizes=sizes.copy(),
                alpha=self.alpha,
                parts=parts,
                length=words,
            )

        def working(rows: int) -> Working:
            return bayes_working(model(), data, rows)

        for rows in _portions(len(data), len(data.features) + _CELLS_PER_WORD * words):
            sizes += np.bincount(y[rows], weights[rows], len(sizes))
            for tally in tallies:
                tally.add(data.X[rows], y[rows], weights[rows])
            why = partial(working, rows.stop) if len(data) <= MOST_ROWS_EXPLAINED else None
            yield Progress(rows.stop, len(data), model=model, stage=_STAGE, working=why)
        return model()

    def _tallies(self, data: Dataset) -> Pauses[list[Tally]]:
        kinds = np.array([self._kind(feature) for feature in data.features])
        tallies: list[Tally] = []
        if len(columns := np.flatnonzero(kinds == "gaussian")):
            tallies.append(
                NumberTally(data, columns, (yield from measuring(data.X, columns)), self.var_smoothing)
            )
        if len(columns := np.flatnonzero(kinds == "category")):
            tallies.append(CategoryTally(data, columns, self.alpha))
        for columns in (np.flatnonzero(kinds == "multinomial"), *np.flatnonzero(kinds == "text")[:, None]):
            if len(columns):
                tallies.append(WordTally(data, columns, self.alpha))
                yield
        return tallies

    def _kind(self, feature: Feature) -> str:
        if feature.categories is not None:
            return "category"
        return {"text": "text", "count": "multinomial"}.get(feature.form or "", self.numbers)


def _words_per_row(data: Dataset) -> int:
    return round(sum(texts.lengths(data.X[:, at]).mean() for at, texts in data.texts.items()))


def _portions(rows: int, width: int) -> Iterator[slice]:
    done = 0
    while done < rows:
        wanted = rows if done > _ROWS_WORTH_WATCHING else max(rows * _SMALLEST_SHARE, done * _GROWTH)
        size = max(1, min(int(wanted), _CELLS_PER_STEP // width))
        yield slice(done, done := min(rows, done + size))
