"""Which rows of the table stand for a symbol: its own, and those of its spelling."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from fivetribes.algorithms.neural.recurrent.windows import Inputs
from fivetribes.contract.model import Record
from fivetribes.contract.pauses import Pauses
from fivetribes.contract.soundness import require
from fivetribes.data.clues import KINDS, clues_of
from fivetribes.data.sequences import Sequences

UNKNOWN, GAP, START, FIRST_WORD = range(4)  # rows of the table

_RARE = 2  # a symbol seen this often or less is a fair likeness of one that was never seen
_LEAST_CLUE_TOKENS = 3
_MOST_WORDS = _MOST_CLUES = 50_000
_WORDS_AT_ONCE = 2000


class Lexicon(Record):
    words: tuple[str, ...]  # the commonest first
    clues: tuple[str, ...]

    def verify(self) -> None:
        require(self.words, "it knows no symbols")

    @property
    def rows(self) -> int:
        return FIRST_WORD + len(self.words) + len(self.clues)

    @cached_property
    def positions(self) -> dict[str, int]:
        return {word: position for position, word in enumerate(self.words)}

    @cached_property
    def _clue_rows(self) -> dict[str, int]:
        return {clue: row for row, clue in enumerate(self.clues, FIRST_WORD + len(self.words))}

    def reading(self, sequences: Sequences, forecast: bool) -> Pauses[Inputs]:
        """To `forecast` a token, the network is given the one before it."""
        names = sequences.names
        rows = np.full((len(names) + 2, 1 + KINDS * bool(self.clues)), -1, np.int32)
        rows[-2:, 0] = START, GAP
        for first in range(0, len(names), _WORDS_AT_ONCE):
            part = names[first : first + _WORDS_AT_ONCE]
            own = rows[first : first + len(part)]
            own[:, 0] = [self.positions.get(name, UNKNOWN - FIRST_WORD) + FIRST_WORD for name in part]
            for kind, clues in enumerate(clues_of(part) if self.clues else (), start=1):
                own[:, kind] = [self._clue_rows.get(clue, -1) for clue in clues]
            yield
        symbols = sequences.symbols % len(rows)
        if forecast:
            symbols = np.roll(symbols, 1)
            symbols[sequences.starts[:-1]] = len(names)
        return Inputs.of_symbols(symbols, rows)


def listing(data: Sequences, counts: np.ndarray, spelling: bool) -> Pauses[Lexicon]:
    """Spelling is learnt from rare symbols, so it is left out where there are none."""
    order = np.argsort(-counts, kind="stable")[: min(np.count_nonzero(counts), _MOST_WORDS)]
    words, tally = [data.names[symbol] for symbol in order.tolist()], Counter[str]()
    if spelling and counts[order[-1]] <= _RARE:
        for first in range(0, len(words), _WORDS_AT_ONCE):
            part = slice(first, first + _WORDS_AT_ONCE)
            _count_clues(words[part], counts[order[part]].tolist(), tally)
            yield
    clues = [clue for clue, count in tally.items() if count >= _LEAST_CLUE_TOKENS]
    return Lexicon(words=tuple(words), clues=tuple(clues[:_MOST_CLUES]))


def _count_clues(words: Sequence[str], counts: Sequence[int], tally: Counter[str]) -> None:
    for clues in clues_of(words):
        for clue, count in zip(clues, counts, strict=True):
            tally[clue] += count


class Forgetting:
    """Passes rare symbols off as unknown now and then, so that the network learns to meet new ones."""

    def __init__(self, inputs: Inputs) -> None:
        strangers = inputs.clues.copy()
        strangers[strangers[:, 0] >= FIRST_WORD, 0] = UNKNOWN
        self.inputs = Inputs.of_symbols(inputs.symbols, np.vstack([inputs.clues, strangers]))
        counts = np.bincount(inputs.symbols)[inputs.symbols]
        self._rare = np.flatnonzero(counts <= 10 * _RARE)
        self._chances, self._symbols = 1 / (1 + counts[self._rare] ** 2), inputs.symbols[self._rare]

    def again(self, rng: np.random.Generator) -> None:
        forgotten = rng.random(len(self._rare)) < self._chances
        self.inputs.symbols[self._rare] = self._symbols + forgotten * (len(self.inputs.clues) // 2)
