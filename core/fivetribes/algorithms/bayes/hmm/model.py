"""A hidden Markov model, however it was learnt."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from fivetribes.algorithms.bayes.hmm.decoding import (
    Emitting,
    Paths,
    finding_paths,
    following_paths,
    summing_paths,
)
from fivetribes.algorithms.bayes.tokens import largest, positions_of, with_chances
from fivetribes.contract.pauses import Pauses
from fivetribes.contract.sequential import Tagger
from fivetribes.contract.soundness import is_array, require, within
from fivetribes.data.sequences import Sequences
from fivetribes.translation import tr
from fivetribes.words import counted, percent

MOST_STATES = 2000

_MOST_IN_TEXT, _MOST_IN_SUMMARY, _LISTED = 30, 50, 5


class HiddenMarkovModel(Tagger):
    """Its probabilities are of sequences in which every unseen word is one and the same symbol."""

    start: np.ndarray
    transitions: np.ndarray  # from each state, down, to each, across
    words: tuple[str, ...]
    tokens: np.ndarray  # how many of the training tokens each state had

    def emissions_of(self, words: np.ndarray) -> np.ndarray:
        """For these positions in `words`, the probability in each state. One past the last is unseen."""
        raise NotImplementedError

    def hints(self, unseen: Sequence[str]) -> np.ndarray | float:
        """How many times likelier each of these words is in each state than unseen words are in general."""
        return 1.0

    def likeliest_words(self, state: int, most: int) -> tuple[np.ndarray, np.ndarray]:
        """Positions in `words`, and their probabilities."""
        raise NotImplementedError

    @cached_property
    def positions(self) -> dict[str, int]:
        return {word: position for position, word in enumerate(self.words)}

    def transitions_among(self, states: np.ndarray) -> np.ndarray:
        return self.transitions[np.ix_(states, states)]

    def decoding(self, sequences: Sequences, keep: bool = False) -> Pauses[Paths]:
        return finding_paths(self.start, self.transitions, self._emitting(sequences, True), sequences, keep)

    def answering_tokens(self, sequences: Sequences) -> Pauses[np.ndarray]:
        return (yield from self.decoding(sequences)).states

    def likelihoods(self, sequences: Sequences) -> Pauses[np.ndarray]:
        return summing_paths(self.start, self.transitions, self._emitting(sequences, False), sequences)

    def path_likelihoods(self, sequences: Sequences, answers: np.ndarray) -> Pauses[np.ndarray]:
        emitting = self._emitting(sequences, False)
        return following_paths(self.start, self.transitions, emitting, sequences, answers)

    def _emitting(self, sequences: Sequences, hinted: bool) -> Emitting:
        """A gap is equally likely in every state. So, in tagging, is a word that no state can emit."""
        known = positions_of(sequences.names, self.positions, len(self.words))

        def table_of(symbols: np.ndarray) -> np.ndarray:
            words, table = known[symbols], np.ones((len(symbols), len(self.answers)))
            table[words >= 0] = self.emissions_of(words[words >= 0])
            if hinted:
                table[~table.any(axis=1)] = 1
                if len(unseen := np.flatnonzero(words == len(self.words))):
                    table[unseen] *= self.hints([sequences.names[each] for each in symbols[unseen].tolist()])
            return table

        def emitting(part: slice) -> tuple[np.ndarray, np.ndarray]:
            symbols, occurs = sequences.symbols[part], np.zeros(len(known), bool)
            occurs[symbols] = True
            distinct, rows = np.flatnonzero(occurs), np.empty(len(known), np.int32)
            rows[distinct] = np.arange(len(distinct))
            return table_of(distinct), rows[symbols]

        return emitting

    def verify(self) -> None:
        super().verify()
        states = len(self.answers)
        require(0 < states <= MOST_STATES, "it has no states, or too many")
        require(
            is_array(self.start, np.float64, states)
            and is_array(self.transitions, np.float64, states, states)
            and is_array(self.tokens, np.float64, states)
            and within(self.start, 0, 1.001)
            and within(self.transitions, 0, 1.001)
            and within(self.tokens, 0, np.inf)
            and self.tokens.any(),
            "its transitions are garbled",
        )
        require(0 < len(self.positions) == len(self.words), "its words are garbled")

    def caption(self) -> str:
        return counted(len(self.answers), "hidden state" if self.hidden else "tag")

    def summary(self) -> dict[str, Any]:
        found: dict[str, Any] = {"states": len(self.answers), "vocabulary": len(self.words)}
        if len(self.answers) <= _MOST_IN_SUMMARY:
            found["start"] = self._by_state(self.start.tolist())
            found["transitions"] = self._by_state([self._by_state(row) for row in self.transitions.tolist()])
            found["emissions"] = self._by_state(
                [self.named_words(state, _MOST_IN_SUMMARY // 2) for state in range(len(self.answers))]
            )
        return found

    def _by_state(self, values: list[Any]) -> dict[str, Any]:
        return dict(zip(self.answers, values, strict=True))

    def named_words(self, state: int, most: int) -> dict[str, float]:
        words, chances = self.likeliest_words(state, most)
        return {
            self.words[word]: chance for word, chance in zip(words.tolist(), chances.tolist(), strict=True)
        }

    def text(self) -> str:
        lines = [
            tr("{caption} and {symbols}", caption=self.caption(), symbols=counted(len(self.words), "symbol"))
        ]
        order = np.argsort(-self.tokens, kind="stable")[: np.count_nonzero(self.tokens)]
        for state in order[:_MOST_IN_TEXT].tolist():
            moves = self.transitions[state]
            following = {self.answers[each]: moves[each] for each in largest(moves, _LISTED)}
            lines += [
                "",
                tr(
                    "{state}: {share} of the tokens",
                    state=self.answers[state],
                    share=percent(self.tokens[state] / self.tokens.sum()),
                ),
                tr("    emits  {chances}", chances=with_chances(self.named_words(state, _LISTED))),
                tr("    then   {chances}", chances=with_chances(following)),
            ]
        if len(order) > _MOST_IN_TEXT:
            lines += ["", tr("… and {count:,} more", count=len(order) - _MOST_IN_TEXT)]
        return "\n".join(lines)
