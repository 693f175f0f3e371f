"""What a model said about some rows, beside the truth."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from fivetribes.contract.pauses import Pauses
from fivetribes.data.dataset import Dataset

UNKNOWN_CLASS = -1  # in a test file, a class that the model never met
# What scores of sequences need to know of each token. The last four are its even share of its sequence's.
TOKEN_FACTS = np.dtype(
    [
        ("naive", np.int64),  # the baseline's answer
        ("novel", np.bool_),  # its symbol was not in training
        ("first", np.bool_),  # it begins a tagged sequence
        ("likelihood", np.float64),  # a natural logarithm; NaN where the model gives none
        ("path_likelihood", np.float64),  # the same, together with the tags that it gave
        ("naive_likelihood", np.float64),
        ("span", np.float64),  # the tokens that those two are of
    ],
    align=True,
)


@dataclass(frozen=True, eq=False)
class Predictions:
    truth: np.ndarray  # class codes or numbers
    predicted: np.ndarray
    classes: int = 0  # how many; 0 for numbers
    probabilities: np.ndarray | None = None  # rows by classes, where the model gives them
    weights: np.ndarray | None = None
    rows: np.ndarray | None = None  # positions in the table; with repeats, each comes up several times
    tokens: np.ndarray | None = None  # `TOKEN_FACTS`, where the rows are tokens of sequences
    # For a numeric series, rows by baselines: the value before, and a season before if it has seasons.
    repeated: np.ndarray | None = None
    _areas: dict[int, float] = field(default_factory=dict, init=False, repr=False)

    def __len__(self) -> int:
        return len(self.truth)

    @classmethod
    def joined(cls, parts: Sequence["Predictions"]) -> "Predictions":
        if len(parts) == 1:
            return parts[0]
        arrays = {
            name: np.concatenate([getattr(part, name) for part in parts])
            for name in ("truth", "predicted", "probabilities", "weights", "rows", "tokens", "repeated")
            if all(getattr(part, name) is not None for part in parts)
        }
        return cls(classes=parts[0].classes, **arrays)

    def take(self, positions: np.ndarray) -> "Predictions":
        arrays = (self.probabilities, self.weights, self.rows, self.tokens, self.repeated)
        optional = (None if array is None else array[positions] for array in arrays)
        return Predictions(self.truth[positions], self.predicted[positions], self.classes, *optional)

    @cached_property
    def weight(self) -> float:
        """Of all the rows."""
        return len(self) if self.weights is None else float(self.weights.sum())

    def mean(self, values: np.ndarray) -> float:
        return _mean(values, self.weights)

    def by_class(self, codes: np.ndarray, weights: np.ndarray | None) -> np.ndarray:
        """Totals for each class, and last for the unknown one."""
        totals = np.bincount(codes + 1, weights, self.classes + 1)
        return np.concatenate((totals[1:], totals[:1]), dtype=np.float64)

    @cached_property
    def tallies(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """By class: the rows that have it, those said to have it, and those rightly said to."""
        right = self.predicted == self.truth
        cells = self.truth + 1
        cells <<= 1
        cells += right
        both = (
            np.roll(np.bincount(cells, self.weights, 2 * self.classes + 2).reshape(-1, 2), -1, axis=0) + 0.0
        )
        return both.sum(axis=1), self.by_class(self.predicted, self.weights), both[:, 1]

    def confusion(self) -> np.ndarray:
        """Actual classes by predicted ones. One more row holds the unknown class."""
        cells = self.truth % (self.classes + 1) * self.classes + self.predicted
        return np.bincount(cells, self.weights, (self.classes + 1) * self.classes).reshape(-1, self.classes)

    def area(self, code: int) -> float:
        """Under one class's ROC curve: the chance that one of its rows outranks another. Ties count half."""
        if code not in self._areas:
            assert self.probabilities is not None
            chances, inside = self.probabilities[:, code], self.truth == code
            plain = self.weights is None and chances.min() >= 0
            won, pairs = _wins(chances, inside) if plain else self._weighted_wins(chances, inside)
            self._areas[code] = float(won / pairs) if pairs else np.nan
        return self._areas[code]

    def _weighted_wins(self, chances: np.ndarray, inside: np.ndarray) -> tuple[float, float]:
        (own, own_weights), (others, weights) = (self.in_order(chances, part) for part in (inside, ~inside))
        below = np.append(0, weights.cumsum())
        beaten = below[np.searchsorted(others, own)] + below[np.searchsorted(others, own, side="right")]
        return (beaten * own_weights).sum() / 2, own_weights.sum() * below[-1]

    @property
    def ranked_classes(self) -> list[int]:
        """Those that have a ROC curve. Two classes share theirs."""
        actual = self.tallies[0]
        if self.probabilities is None or np.count_nonzero(actual) < 2:
            return []
        return [1] if self.classes == 2 and not actual[-1] else np.flatnonzero(actual[:-1]).tolist()

    def ranking(self) -> Pauses[None]:
        """Work out the areas ahead, with chances to stop."""
        for code in self.ranked_classes if self.classes else ():
            self.area(code)
            yield

    def in_order(self, values: np.ndarray, wanted: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The wanted rows' values, rising, and their weights."""
        values = values.compress(wanted)
        if self.weights is None:
            return np.sort(values), np.ones(len(values))
        order = values.argsort()
        return values[order], self.weights[wanted][order]


def _wins(chances: np.ndarray, inside: np.ndarray) -> tuple[float, float]:
    """Of the pairs of a row inside and one outside, those that it wins, and all. One sort ranks both."""
    keys = np.asarray(chances, np.float64).view(np.uint64) << np.uint64(1)  # their bits rise as they do
    keys |= inside
    keys.sort()
    inside = (keys.astype(np.uint8) & 1).view(bool)
    ranks, turns = np.flatnonzero(inside), np.flatnonzero(inside[1:] > inside[:-1]) + 1
    ties = turns[keys[turns] - keys[turns - 1] == 1]
    tied = (ties - keys.searchsorted(keys[ties - 1])) * (keys.searchsorted(keys[ties], "right") - ties)
    own = len(ranks)
    return int(ranks.sum()) - own * (own - 1) // 2 - int(tied.sum()) / 2, own * (len(keys) - own)


def _mean(values: np.ndarray, weights: np.ndarray | None) -> float:
    """Sharing out first keeps huge sums finite. A BLAS product would round differently on more threads."""
    return float((values / len(values) if weights is None else values * (weights / weights.sum())).sum())


def naive_guess(data: Dataset) -> np.ndarray:
    """All that the baseline learns: each class's share, or the mean alone."""
    if data.classes:
        totals = np.bincount(data.y, data.weights, len(data.classes))
        return totals / totals.sum()
    return np.clip([_mean(data.y, data.weights)], data.y.min(), data.y.max())  # exact for a constant


def guessed(predictions: Predictions, guess: np.ndarray, probabilities: bool = True) -> Predictions:
    """What the baseline says about the same rows. One row stands for all those of its class."""
    if predictions.tokens is not None:
        tokens = predictions.tokens.copy()
        tokens["likelihood"], tokens["path_likelihood"] = tokens["naive_likelihood"], np.nan
        return Predictions(predictions.truth, tokens["naive"], predictions.classes, tokens=tokens)
    if predictions.repeated is not None:
        return Predictions(predictions.truth, predictions.repeated[:, 0])
    if not predictions.classes:
        return Predictions(
            predictions.truth, np.full(len(predictions), guess[0]), weights=predictions.weights
        )
    actual = predictions.tallies[0]
    present = actual.nonzero()[0]
    truth = np.where(present == predictions.classes, UNKNOWN_CLASS, present)
    chances = guess[None].repeat(len(truth), axis=0) if probabilities else None
    return Predictions(truth, np.full(len(truth), guess.argmax()), len(guess), chances, actual[present])
