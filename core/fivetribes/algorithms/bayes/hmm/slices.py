"""Divides sequences into slices of work, between which a run can be stopped."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from fivetribes.contract.memory import require_memory
from fivetribes.data.sequences import Sequences
from fivetribes.translation import tr
from fivetribes.words import counted

_WORK = 16_000_000  # a token takes about states² of these
_WORK_PER_TOKEN = 2000  # besides; it also keeps a slice of few states in the processor's cache


class Slices:
    """The tokens in stretches of whole sequences, and each stretch in slices. Most have only one."""

    def __init__(self, sequences: Sequences, states: int) -> None:
        starts, self._states = sequences.starts, states
        self.length = int(max(1, min(_WORK // (states**2 + _WORK_PER_TOKEN), starts[-1])))
        cuts = starts[starts.searchsorted(np.arange(0, starts[-1], self.length))]
        self._edges = np.unique(np.append(cuts, starts[-1]))
        self.first = np.zeros(starts[-1], bool)
        self.first[starts[:-1]] = True

    def for_each_state(self, kind: type) -> np.ndarray:
        """Room for a value at each token of the longest stretch."""
        longest = int(np.diff(self._edges).max(initial=0))
        require_memory(
            longest * self._states * np.dtype(kind).itemsize,
            tr(
                "A sequence of {tokens} with {states}",
                tokens=counted(longest, "token"),
                states=counted(self._states, "state"),
            ),
            tr("Divide it into shorter sequences, or use fewer states."),
        )
        return np.empty((longest, self._states), kind)

    def __iter__(self) -> Iterator[list[tuple[slice, slice]]]:
        """For each stretch, where its slices lie among all the tokens and within the stretch."""
        for begin, end in pairwise(self._edges.tolist()):
            cuts = [*range(begin, end, self.length), end]
            yield [(slice(low, high), slice(low - begin, high - begin)) for low, high in pairwise(cuts)]
