"""A Markov chain: what follows what, and how often."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from fivetribes.algorithms.bayes.chain import wording
from fivetribes.algorithms.bayes.chain.contexts import NOTHING, Contexts
from fivetribes.algorithms.bayes.chain.stationary import LongRun
from fivetribes.algorithms.bayes.tallies import Tallies
from fivetribes.algorithms.bayes.tokens import largest, positions_of
from fivetribes.contract.algorithm import finish
from fivetribes.contract.pauses import Pauses, quietly
from fivetribes.contract.sequential import Forecaster
from fivetribes.contract.soundness import is_array, require, within
from fivetribes.data.sequences import Sequences
from fivetribes.translation import tr
from fivetribes.words import counted

MOST_SMOOTHING = 1e6

_TOKENS_AT_ONCE = 100_000


class Chain(Forecaster):
    """Its `answers` are its states."""

    contexts: Contexts
    counts: Tallies  # contexts by states
    smoothing: float
    long_run: LongRun
    dead_ends: np.ndarray  # the states that nothing was seen to follow
    wary: bool = False  # whether the likelihood allows for unseen moves with no smoothing
    after: tuple[str, ...] = ()  # what the summary's prediction and sample go on from
    sampled: tuple[str, ...] = ()

    @cached_property
    def positions(self) -> dict[str, int]:
        return {name: position for position, name in enumerate(self.answers)}

    @cached_property
    def tokens(self) -> np.ndarray:
        """How many of the training tokens each state had."""
        return self.counts.matrix[:1].toarray()[0]

    @cached_property
    def _rows(self) -> np.ndarray:
        """The counts that each context goes by: after a dead end, the chain begins again."""
        known = self.counts.row_totals + self.smoothing > 0
        return np.where(known, np.arange(len(known)), self.contexts.opening)

    def chances(self, contexts: np.ndarray, states: np.ndarray) -> np.ndarray:
        """The probability of each of these states in the context beside it."""
        rows = self._rows[contexts]
        totals = self.counts.row_totals[rows] + self.smoothing * len(self.answers)
        return (self.counts.at(rows, states) + self.smoothing) / totals

    def transitions_among(self, states: np.ndarray) -> np.ndarray:
        """From each of these, down, to each, across, with nothing known of what came before."""
        return self.chances(*np.broadcast_arrays(states[:, None] + 1, states))

    def context_after(self, history: Sequence[str]) -> int:
        """An empty history is the start of a sequence."""
        symbols = positions_of(history[-self.contexts.order :], self.positions, -1)
        return int(finish(quietly(self.contexts.locating(symbols, np.array([0, len(symbols)]))))[-1])

    def distribution(self, context: int) -> np.ndarray:
        """The probability of every state in this context."""
        row, weights = self._rows[context], np.full(len(self.answers), self.smoothing)
        own = slice(*self.counts.starts[row : row + 2])
        weights[self.counts.columns[own]] += self.counts.counts[own]
        return weights / weights.sum()

    def next_after(self, history: Sequence[str], most: int = 1000) -> dict[str, float]:
        """The states that can come next and their probabilities, the likeliest first."""
        return self.named(self.distribution(self.context_after(history)), most)

    def named(self, chances: np.ndarray, most: int) -> dict[str, float]:
        return {self.answers[state]: float(chances[state]) for state in largest(chances, most).tolist()}

    def sample(self, length: int, seed: int = 0, after: Sequence[str] = ()) -> list[str]:
        return finish(quietly(self.sampling(length, np.random.default_rng(seed), after)))

    def sampling(self, length: int, rng: np.random.Generator, after: Sequence[str]) -> Pauses[list[str]]:
        context, counts, drawn = self.context_after(after), self.counts, []
        running = counts.counts.cumsum()
        for _ in range(length):
            row = self._rows[context]
            seen = counts.row_totals[row]
            point = rng.random() * (seen + self.smoothing * len(self.answers))
            if point < seen:
                low, high = counts.starts[row : row + 2]
                place = running[low : high - 1].searchsorted(running[high - 1] - seen + point, "right")
                state = counts.columns[low + place]
            else:
                state = rng.integers(len(self.answers))
            drawn.append(self.answers[state])
            context = self.contexts.following(np.array([context]), np.array([state]))[0]
            yield
        return drawn

    def answering_tokens(self, sequences: Sequences) -> Pauses[np.ndarray]:
        symbols = positions_of(sequences.names, self.positions, -1)[sequences.symbols]
        contexts = yield from self.contexts.locating(symbols, sequences.starts)
        return self._likeliest[self._rows][contexts]

    @cached_property
    def _likeliest(self) -> np.ndarray:
        """In each context. A tie goes to the state that is commoner overall, and then to the earlier."""
        counts, overall = self.counts, self.tokens / self.tokens.sum()
        merit, filled = counts.counts + overall[counts.columns] / 2, np.flatnonzero(counts.row_totals)
        best, likeliest = np.zeros(counts.shape[0]), np.full(counts.shape[0], overall.argmax())
        best[filled] = np.maximum.reduceat(merit, counts.starts[filled])
        winners = np.flatnonzero(merit == best[counts.rows])[::-1]
        likeliest[counts.rows[winners]] = counts.columns[winners]
        return likeliest

    def likelihoods(self, sequences: Sequences) -> Pauses[np.ndarray]:
        """Smoothing also sets aside a little for a state that was never seen. A gap counts for nothing.

        There are often very few starts, so one more is imagined, which can be at any state. A wary chain
        imagines one more move in every context.
        """
        symbols = positions_of(sequences.names, self.positions, -1)[sequences.symbols]
        contexts = yield from self.contexts.locating(symbols, sequences.starts)
        spare = self.smoothing + self.wary
        novel = spare / (self.tokens.sum() + spare * (len(self.answers) + 1))
        logs, overall = np.empty(len(symbols)), self.distribution(NOTHING)
        for begin in range(0, len(symbols), _TOKENS_AT_ONCE):
            part = slice(begin, begin + _TOKENS_AT_ONCE)
            states = np.maximum(symbols[part], 0)
            known, rows = self.chances(contexts[part], states), self._rows[contexts[part]]
            imagined = (contexts[part] == self.contexts.opening) | self.wary
            known += imagined * (overall[states] - known) / (self.counts.row_totals[rows] + 1)
            with np.errstate(divide="ignore"):
                logs[part] = np.log(np.where(symbols[part] >= 0, (1 - novel) * known, novel))
            yield
        logs[sequences.symbols < 0] = 0
        return np.add.reduceat(logs, sequences.starts[:-1])

    def verify(self) -> None:
        super().verify()
        states = len(self.answers)
        require(
            self.counts.shape == (self.contexts.count, states)
            and self.contexts.symbols == states == len(self.positions)
            and self.counts.row_totals[[0, -1]].all()
            and 0 <= self.smoothing <= MOST_SMOOTHING
            and is_array(self.long_run.shares, np.float64, states)
            and within(self.long_run.shares, 0, 1.001)
            and is_array(self.dead_ends, np.int64, self.dead_ends.size)
            and within(self.dead_ends, 0, states),
            "its counts do not fit its states",
        )

    def caption(self) -> str:
        order, states = self.contexts.order, counted(len(self.answers), "state")
        return tr("{states}, order {order}", states=states, order=order) if order > 1 else states

    def summary(self) -> dict[str, Any]:
        return wording.summary_of(self)

    def text(self) -> str:
        return wording.written_out(self)

    def notes(self) -> list[str]:
        return wording.notes_on(self)
