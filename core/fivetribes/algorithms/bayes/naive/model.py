"""What naive Bayes learns."""

from typing import Any

import numpy as np

from fivetribes.algorithms.bayes.likelihoods import Likelihood
from fivetribes.algorithms.bayes.naive import wording
from fivetribes.algorithms.bayes.naive.kernels import take_best
from fivetribes.algorithms.bayes.naive.likelihoods import Bag
from fivetribes.algorithms.bayes.naive.telling import telling_inputs, telling_words
from fivetribes.contract.algorithm import Steps
from fivetribes.contract.model import ColumnModel
from fivetribes.contract.soundness import is_array, require, within
from fivetribes.contract.threads import parallel_map, thread_count
from fivetribes.translation import tr
from fivetribes.words import counted

_CELLS_PER_PAIR = 1_500_000
_FEWEST_ROWS = 1000  # in a piece, since columns are slow to read in short stretches
_WORK_PER_CELL, _WORK_PER_WORD = 10, 400  # in multiplications
_MOST_SUMMARISED = 10


class NaiveBayesModel(ColumnModel):
    sizes: np.ndarray  # the rows of each class
    alpha: float  # added to each of those
    parts: tuple[Likelihood, ...]  # a column that never varied is in none
    length: int = 0  # the different words in an average row

    @property
    def priors(self) -> np.ndarray:
        smoothed = np.where(self.sizes > 0, self.sizes + self.alpha, 0)
        return smoothed / smoothed.sum()

    @property
    def log_priors(self) -> np.ndarray:
        with np.errstate(divide="ignore"):  # a class with no rows is impossible
            return np.log(self.priors)

    @property
    def bags(self) -> list[Bag]:
        return [part for part in self.parts if isinstance(part, Bag)]

    def place_of(self, column: int) -> tuple[Likelihood | None, int]:
        """The part that covers an input, and where it is among that part's."""
        places = ((part, int(at)) for part in self.parts for at in np.flatnonzero(part.columns == column))
        return next(places, (None, 0))

    def answering(self, X: np.ndarray, probabilities: bool) -> Steps[tuple[np.ndarray, np.ndarray | None]]:
        yield from ()
        return self._answers(X, probabilities)

    def predict(self, X: np.ndarray) -> np.ndarray:
        return self._answers(X, False)[0]

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        return self._answers(X, True)[1]

    def _answers(self, X: np.ndarray, probabilities: bool) -> tuple[np.ndarray, Any]:
        if X.shape[1:] != (len(self.features),):
            raise ValueError(
                tr(
                    "The model takes rows of {count} inputs, not the shape {shape}.",
                    count=len(self.features),
                    shape=X.shape,
                )
            )
        best, log_priors = np.empty(len(X), np.int64), self.log_priors[:, None]
        chances = np.empty((len(self.sizes), len(X))) if probabilities else None

        def answer(rows: slice) -> None:
            scores = log_priors.repeat(len(best[rows]), axis=1)
            for part in self.parts:
                part.add_to(scores, X[rows])
            take_best(scores, best[rows])
            if chances is not None:
                np.divide(np.exp(scores, out=scores), scores.sum(axis=0), out=chances[:, rows])

        # Equal pieces, each small enough for its scores to stay in the cache.
        cells = len(X) * (len(self.features) + len(self.sizes) + self.length)
        pieces = min(2 * round(cells / _CELLS_PER_PAIR), max(thread_count(), len(X) // _FEWEST_ROWS))
        ends = np.linspace(0, len(X), 1 + max(1, pieces)).astype(int).tolist()
        parallel_map(answer, list(map(slice, ends, ends[1:])))
        return best, None if chances is None else chances.T

    def work_per_row(self) -> int:
        return (_WORK_PER_CELL * len(self.features) + self.length) * len(
            self.sizes
        ) + _WORK_PER_WORD * self.length

    def verify(self) -> None:
        sound = is_array(self.sizes, np.float64, len(self.classes)) and within(self.sizes, 0, 1e250)
        sound = sound and within(self.alpha, 0, 1e250)
        require(sound and self.sizes.any() and 0 <= self.length < 2**31, "its class sizes are garbled")
        for part in self.parts:
            require(type(part).suits is not Likelihood.suits, "it has a part of no kind")
            part.check(self.features, len(self.classes))

    @property
    def word_count(self) -> int:
        return sum(int(bag.counts.any(axis=1).sum()) for bag in self.bags)

    def summary(self) -> dict[str, Any]:
        words = telling_words(self, _MOST_SUMMARISED * len(self.classes)) if self.bags else []
        return {
            "priors": dict(zip(self.classes, self.priors.tolist(), strict=True)),
            "words": self.word_count,
            "telling_inputs": [self.features[at].name for at in telling_inputs(self)[0][:_MOST_SUMMARISED]],
            "telling_words": {
                self.classes[code]: [word.name for word in words if word.code == code][:_MOST_SUMMARISED]
                for code in sorted({word.code for word in words})
            },
        }

    def caption(self) -> str:
        return counted(self.word_count, "word") if self.bags else counted(len(self.features), "input")

    def text(self) -> str:
        return wording.written(self)

    def notes(self) -> list[str]:
        return wording.notes(self)
