"""A hidden Markov model whose states are the data's tags, so that learning is counting."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from scipy.sparse import csc_array

from fivetribes.algorithms.bayes.hmm.model import HiddenMarkovModel
from fivetribes.algorithms.bayes.hmm.spelling import Spelling, learning_spelling
from fivetribes.algorithms.bayes.tallies import Tallies, tallying
from fivetribes.algorithms.bayes.tokens import before, largest, vocabulary
from fivetribes.contract.pauses import Pauses
from fivetribes.contract.soundness import is_array, require, within
from fivetribes.data.sequences import Sequences
from fivetribes.translation import tr
from fivetribes.words import counted

_GUESSED = 0.5  # with spelling, each word counts this much more, shared among the tags that it suggests
_CELLS_AT_ONCE = 500_000


class CountedHMM(HiddenMarkovModel):
    """A word's probability under a tag is its count there, plus a little, over the tag's total."""

    counts: Tallies  # words by tags
    smoothing: float  # the little, where there is no `spelling` to share it out
    spelling: Spelling | None
    unseen: np.ndarray  # what each tag counts for the words that it has yet to see
    totals: np.ndarray
    untagged: int = 0

    def emissions_of(self, words: np.ndarray) -> np.ndarray:
        seen, counts = words < len(self.words), np.tile(self.unseen, (len(words), 1))
        counts[seen] = self.counts.matrix[words[seen]].toarray() + _added(
            words[seen], self.spelling, self.smoothing * (self.tokens > 0)
        )
        return counts / self.totals

    def hints(self, unseen: Sequence[str]) -> np.ndarray | float:
        if self.spelling is None:
            return 1.0
        guessed = self.spelling.guess(self.spelling.clues_in(unseen))
        return guessed * self.unseen.sum() / np.where(self.unseen > 0, self.unseen, 1)

    @cached_property
    def _by_tag(self) -> csc_array:
        return self.counts.matrix.tocsc()

    def likeliest_words(self, state: int, most: int) -> tuple[np.ndarray, np.ndarray]:
        own = slice(*self._by_tag.indptr[state : state + 2])
        words = self._by_tag.indices[own][largest(self._by_tag.data[own], most)]
        chances = self.emissions_of(words)[:, state]
        order = largest(chances, most)
        return words[order], chances[order]

    def verify(self) -> None:
        super().verify()
        shape = len(self.words), len(self.answers)
        require(
            self.counts.shape == shape
            and 0 <= self.smoothing < np.inf
            and all(is_array(each, np.float64, shape[1]) for each in (self.unseen, self.totals))
            and within(self.unseen, 0, np.inf)
            and within(self.totals, 1, np.inf)
            and (self.spelling is None or (len(self.spelling.of_words), len(self.spelling.prior)) == shape),
            "its counts do not fit its words and tags",
        )

    def notes(self) -> list[str]:
        return (
            [tr("It left out {tokens} with no tag.", tokens=counted(self.untagged, "token"))]
            if self.untagged
            else []
        )


def counting(data: Sequences, tags: np.ndarray, smoothing: float, spelt: bool) -> Pauses[CountedHMM]:
    states = len(data.tag_names)
    words, symbols = vocabulary(data.names, np.where(tags >= 0, data.symbols, -1))
    yield
    emitted = yield from tallying(symbols, tags, (len(words), states))
    moves = yield from tallying(before(tags, data.starts), tags, (states, states))
    opening = tags[data.starts[:-1]]
    tokens = np.bincount(tags + 1, minlength=states + 1)[1:] + 0.0
    even = smoothing * (tokens > 0)  # a tag that a fold lacks is never given

    spelling, unseen = None, even
    if spelt:
        spelling = yield from learning_spelling(words, emitted)
        # Good and Turing: new words are as common as those that were seen once.
        unseen = (emitted.sum(axis=1) == 1) @ emitted + spelling.prior
    totals = emitted.sum(axis=0) + unseen
    for part in np.array_split(np.arange(len(words)), 1 + len(words) * (states + 50) // _CELLS_AT_ONCE):
        totals += _added(part, spelling, even).sum(axis=0)
        yield

    return CountedHMM(
        answers=data.tag_names,
        start=_shares(np.bincount(opening[opening >= 0], minlength=states) + even, tokens),
        transitions=_shares(moves.toarray() + even, tokens),
        words=words,
        tokens=tokens,
        counts=Tallies.of(emitted),
        smoothing=smoothing,
        spelling=spelling,
        unseen=unseen,
        totals=np.maximum(totals, 1),
        untagged=int(len(tags) - tokens.sum()),
    )


def _added(words: np.ndarray, spelling: Spelling | None, even: np.ndarray) -> np.ndarray:
    if spelling is None:
        return np.broadcast_to(even, (len(words), len(even)))
    return _GUESSED * spelling.guess(spelling.of_words[words])


def _shares(counts: np.ndarray, otherwise: np.ndarray) -> np.ndarray:
    counts = np.where(counts.any(axis=-1, keepdims=True), counts, otherwise)
    return counts / counts.sum(axis=-1, keepdims=True)
