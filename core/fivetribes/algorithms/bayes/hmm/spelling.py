"""Guesses a word's tag from its spelling, for words that were seen seldom or never.

Each clue multiplies the odds of the tags by how much commoner they are among the words that share it. Clues
overlap, and languages differ in which of them tell, so each kind is raised to a power. The powers are those
that best guess the rarest training words, each from all the others.
"""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array, diags_array

from fivetribes.algorithms.bayes.tallies import Tallies
from fivetribes.contract.model import Record
from fivetribes.contract.pauses import Pauses
from fivetribes.contract.soundness import is_array, require, within
from fivetribes.data.clues import KINDS, clues_of

_DOUBT = 2.0  # a clue starts as if this many ordinary words had it
_USUAL_POWER, _PULL = 0.25, 5.0  # what the powers are drawn to where there are few words, and how hard
_LARGEST_POWER = 3.0
_MOST_TRIED, _MOST_CELLS = 3000, 100_000  # words that set the powers, and those times the tags
_NEWTON_STEPS = 6
_WORDS_AT_ONCE = 1000


class Spelling(Record):
    clues: tuple[str, ...]
    of_words: np.ndarray  # the training words' clues, words by kinds
    evidence: Tallies  # for each clue, the log of what it multiplies each tag's odds by
    powers: np.ndarray
    prior: np.ndarray  # each tag's share of the distinct words

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {clue: position for position, clue in enumerate(self.clues)}

    def clues_in(self, words: Sequence[str]) -> np.ndarray:
        """Words by kinds, with -1 for a clue that no training word had."""
        find = self._positions.get
        return np.array([[find(clue, -1) for clue in kind] for kind in clues_of(words)], np.int32).T

    def guess(self, clues: np.ndarray) -> np.ndarray:
        """The probability of each tag, for words with these clues."""
        heeded = _marked(np.maximum(clues, 0), self.powers * (clues >= 0), len(self.clues))
        return _tilted(self.prior, (heeded @ self.evidence.matrix).toarray())

    def verify(self) -> None:
        require(
            is_array(self.of_words, np.int32, self.of_words.size // KINDS, KINDS)
            and within(self.of_words, 0, len(self.clues))
            and self.evidence.shape == (len(self.clues), self.prior.size)
            and is_array(self.powers, np.float64, KINDS)
            and within(self.powers, 0, 2 * _LARGEST_POWER)
            and is_array(self.prior, np.float64, self.prior.size)
            and within(self.prior, 0, 2)
            and self.prior.any(),
            "its model of spelling is garbled",
        )


def learning_spelling(words: Sequence[str], counts: csr_array) -> Pauses[Spelling]:
    """`counts` is words by tags. A word has one vote, however common, as new words are like rare ones."""
    positions: dict[str, int] = {}
    of_words = np.empty((len(words), KINDS), np.int32)
    for begin in range(0, len(words), _WORDS_AT_ONCE):
        part = slice(begin, begin + _WORDS_AT_ONCE)
        for kind, clues in enumerate(clues_of(words[part])):
            of_words[part, kind] = [positions.setdefault(clue, len(positions)) for clue in clues]
        yield
    seen = counts.sum(axis=1)
    votes = diags_array(1 / seen) @ counts
    prior = votes.sum(axis=0) / len(words)
    by_clue = _marked(of_words, np.ones(of_words.shape), len(positions)).T.tocsr() @ votes
    yield
    rarest = np.flatnonzero(seen <= np.quantile(seen, 0.25))
    tried = rarest[:: -(-len(rarest) // min(_MOST_TRIED, _MOST_CELLS // len(prior)))]
    own = votes[tried].toarray()
    others = np.stack([np.maximum(by_clue[clues].toarray() - own, 0) for clues in of_words[tried].T])
    powers = yield from _fitting_powers(_evidence(others, prior), own, prior)
    by_clue.data = _evidence(by_clue.data, prior[by_clue.indices])
    return Spelling(
        clues=tuple(positions), of_words=of_words, evidence=Tallies.of(by_clue), powers=powers, prior=prior
    )


def _evidence(votes: np.ndarray, prior: np.ndarray) -> np.ndarray:
    return np.log1p(votes / np.where(prior > 0, _DOUBT * prior, 1))


def _fitting_powers(evidence: np.ndarray, truth: np.ndarray, prior: np.ndarray) -> Pauses[np.ndarray]:
    """Newton's method on the likelihood of the true tags. `evidence` is kinds by words by tags."""
    powers, flat = np.full(KINDS, _USUAL_POWER), evidence.reshape(KINDS, -1)
    for _ in range(_NEWTON_STEPS):
        guessed = _tilted(prior, (powers @ flat).reshape(truth.shape))
        weighted = evidence * guessed
        means = weighted.sum(axis=2)
        slope = flat @ (truth - guessed).ravel() - _PULL * (powers - _USUAL_POWER)
        curvature = weighted.reshape(KINDS, -1) @ flat.T - means @ means.T + _PULL * np.eye(KINDS)
        free = (powers > 0) | (slope > 0)
        step = np.linalg.solve(curvature[np.ix_(free, free)], slope[free])
        powers[free] += step / max(1, np.abs(step).max(initial=0) / _USUAL_POWER)  # a long one may overshoot
        powers = powers.clip(0, _LARGEST_POWER)
        yield
    return powers


def _marked(clues: np.ndarray, values: np.ndarray, width: int) -> csr_array:
    """A row for each word, with these values at its clues."""
    return csr_array(
        (values.ravel(), clues.ravel(), np.arange(0, clues.size + 1, KINDS)), (len(clues), width)
    )


def _tilted(prior: np.ndarray, evidence: np.ndarray) -> np.ndarray:
    odds = prior * np.exp(evidence - evidence.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)
