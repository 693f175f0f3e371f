"""What the models of TAN and AODE share: naive Bayes's own tables, and the way from scores to answers."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from fivetribes.algorithms.bayes.dependent.coding import Coding
from fivetribes.algorithms.bayes.likelihoods import Tables
from fivetribes.contract.model import ColumnModel
from fivetribes.contract.soundness import is_array, require, within
from fivetribes.contract.threads import parallel_map
from fivetribes.translation import marked, tr
from fivetribes.words import listed

LARGEST = 1e250
_LEAST_ALPHA = 1e-10  # with none at all, two inputs could rule out every class between them
_ROWS_PER_PIECE, _WORK_PER_PIECE, _FEWEST_ROWS = 16_000, 20_000_000, 200
_MOST_SUMMARISED = 10


class PairedModel(ColumnModel):
    coding: Coding
    sizes: np.ndarray  # the rows of each class
    singles: np.ndarray  # those of each slot, by classes
    alone: Tables | None  # the columns with too many values for pairs, which depend on the class only
    alpha: float
    shrink: float
    pairs: np.ndarray  # the inputs that say most about each other, the strongest first
    pair_bits: np.ndarray

    def name(self, at: int) -> str:
        return self.features[self.coding.columns[at]].name

    def value_names(self, at: int) -> Sequence[str]:
        return self.coding.value_names(at, self.features)

    @property
    def added(self) -> float:
        return max(self.alpha, _LEAST_ALPHA)

    @property
    def priors(self) -> np.ndarray:
        smoothed = np.where(self.sizes > 0, self.sizes + self.added, 0)
        return smoothed / smoothed.sum()

    @cached_property
    def naive(self) -> np.ndarray:
        """P(value | class), slots by classes. A gap's is 0."""
        coding, smoothed = self.coding, self.singles + self.added
        smoothed[coding.starts[1:] - 1] = 0
        return smoothed / np.add.reduceat(smoothed, coding.starts[:-1]).repeat(coding.widths + 1, axis=0)

    @cached_property
    def class_bits(self) -> np.ndarray:
        """What each input tells about the class by itself. A row with a gap adds nothing."""
        coding, counts = self.coding, self.singles / self.sizes.sum()
        counts[coding.starts[1:] - 1] = 0
        known = np.add.reduceat(counts, coding.starts[:-1]).repeat(coding.widths + 1, axis=0)
        with np.errstate(divide="ignore", invalid="ignore"):
            ratios = counts / counts.sum(axis=1, keepdims=True) * (known.sum(axis=1, keepdims=True) / known)
            bits = np.where(ratios > 0, counts * np.log2(ratios), 0).sum(axis=1)
        return np.add.reduceat(bits, coding.starts[:-1]).clip(0).round(12)

    def conditional(self, counts: np.ndarray, totals: np.ndarray, naive: np.ndarray, widths: Any) -> Any:
        """P(value | parent's value, class), from the rows with all three, and `totals` of the last two."""
        smoothed = counts + (self.added + self.shrink * naive)
        return smoothed / (totals + (self.added * widths + self.shrink))

    def add_to(self, scores: np.ndarray, codes: np.ndarray) -> None:
        """log P(class, row), up to a constant for each row. `scores` is classes by rows."""
        raise NotImplementedError

    def starting_scores(self, X: np.ndarray) -> np.ndarray:
        """Classes by rows: the say of the columns that stand alone. A class with no rows is impossible."""
        scores = np.where(self.sizes > 0, 0.0, -np.inf)[:, None].repeat(len(X), axis=1)
        if self.alone is not None:
            self.alone.add_to(scores, X)
        return scores

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        if X.shape[1:] != (len(self.features),):
            raise ValueError(
                tr(
                    "The model takes rows of {count} inputs, not the shape {shape}.",
                    count=len(self.features),
                    shape=X.shape,
                )
            )
        chances = np.empty((len(self.sizes), len(X)))

        def answer(rows: slice) -> None:
            scores = self.starting_scores(X[rows])
            self.add_to(scores, self.coding.codes(X[rows], self.features))
            scores -= scores.max(axis=0)
            np.divide(np.exp(scores, out=scores), scores.sum(axis=0), out=chances[:, rows])

        size = min(_ROWS_PER_PIECE, max(_FEWEST_ROWS, _WORK_PER_PIECE // self.work_per_row()))
        parallel_map(answer, [slice(first, first + size) for first in range(0, len(X), size)])
        return chances.T

    def verify(self) -> None:
        self.coding.check(self.features)
        classes, pairs = len(self.classes), self.pair_bits.size
        require(
            is_array(self.sizes, np.float64, classes)
            and is_array(self.singles, np.float64, self.coding.starts[-1], classes)
            and all(within(each, 0, LARGEST) for each in (self.sizes, self.singles, self.alpha, self.shrink))
            and self.sizes.any(),
            "its counts are garbled",
        )
        require(
            is_array(self.pairs, np.int64, pairs, 2)
            and is_array(self.pair_bits, np.float64, pairs)
            and within(self.pairs, 0, len(self.coding))
            and within(self.pair_bits, 0, LARGEST),
            "its pairs are garbled",
        )
        if self.alone is not None:
            self.alone.check(self.features, classes)

    def summary(self) -> dict[str, Any]:
        strongest = zip(self.pairs[:_MOST_SUMMARISED], self.pair_bits.tolist(), strict=False)
        return {
            "priors": dict(zip(self.classes, self.priors.tolist(), strict=True)),
            "strongest_pairs": [
                {"inputs": [*map(self.name, pair)], "bits": bits} for pair, bits in strongest
            ],
        }

    def notes(self) -> list[str]:
        alone = [] if self.alone is None else self.alone.columns.tolist()
        unused = sorted(set(range(len(self.features))).difference(alone, self.coding.columns.tolist()))
        sentences = {
            marked("Too many values to count in pairs, so used as in naive Bayes: {inputs}."): alone,
            marked("Only one value or range, so left out: {inputs}."): unused,
        }
        return [
            tr(sentence, inputs=listed(self.features[at].name for at in columns))
            for sentence, columns in sentences.items()
            if columns
        ]
