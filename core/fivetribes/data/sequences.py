"""Symbols in order, such as the words of sentences: what a sequence algorithm is given."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np


@dataclass(frozen=True, eq=False)
class Sequences:
    """Sequence `n` is `symbols[starts[n] : starts[n + 1]]`, and none is empty.

    Each set of sequences has its own `names`, so a model matches symbols by their text. In a fold, some
    names may not occur.
    """

    starts: np.ndarray  # int64
    symbols: np.ndarray  # int32 positions in `names`, or -1 for a gap
    names: tuple[str, ...]
    tags: np.ndarray | None = None  # int32 positions in `tag_names`, or -1 for a token with no tag
    tag_names: tuple[str, ...] = ()
    rows: np.ndarray | None = None  # each token's row in the table, where one was read

    def __len__(self) -> int:
        return len(self.starts) - 1

    @property
    def lengths(self) -> np.ndarray:
        return np.diff(self.starts)

    def fingerprints(self) -> np.ndarray:
        """Equal for equal sequences, in any set, and all but certainly not for others."""
        texts = np.array([*map(hash, self.names), 0], np.int64).view(np.uint64)[self.symbols]
        places = np.arange(len(texts)) - np.repeat(self.starts[:-1], self.lengths)
        mixed = texts + places.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
        return np.add.reduceat(mixed * (mixed >> np.uint64(29)), self.starts[:-1])

    def take(self, chosen: np.ndarray) -> "Sequences":
        """The sequences at these positions."""
        lengths = self.lengths[chosen]
        starts = np.append(0, lengths.cumsum())
        tokens = np.arange(starts[-1]) + np.repeat(self.starts[chosen] - starts[:-1], lengths)
        tags, rows = (None if each is None else each[tokens] for each in (self.tags, self.rows))
        return replace(self, starts=starts, symbols=self.symbols[tokens], tags=tags, rows=rows)


def positions_in(texts: Sequence[str], names: Sequence[str]) -> np.ndarray:
    """Where each text is among `names`, exactly as it is written; -1 for one that is not."""
    known = {name: position for position, name in enumerate(names)}
    return np.array([known.get(text, -1) for text in texts], np.int64)
