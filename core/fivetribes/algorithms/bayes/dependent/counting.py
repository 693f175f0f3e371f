"""Counting the values of inputs within each class, singly and in pairs."""

from collections.abc import Callable

import numpy as np

from fivetribes.algorithms.bayes.dependent.coding import Coding
from fivetribes.algorithms.bayes.dependent.kernels import add_information, count_pairs
from fivetribes.contract.memory import require_memory
from fivetribes.contract.pauses import Pauses
from fivetribes.contract.threads import parallel_map, thread_count
from fivetribes.data.dataset import Dataset
from fivetribes.translation import tr

# In rows counted, which take about a nanosecond each.
_MOST_WORK, _THREADED_WORK, _WORK_PER_CELL = 20_000_000, 1_000_000, 30
_COPIES = 4  # of a table, while it is smoothed
_PAIRS_KEPT = 200

# Given the slots of some other inputs, and the counts of those by an input's own values by classes.
Keep = Callable[[np.ndarray, np.ndarray], None]


class Counter:
    """Call `preparing` first."""

    def __init__(self, data: Dataset, coding: Coding) -> None:
        self.coding, self._data = coding, data
        self._y, self._weights = (
            np.require(data.y, np.int64, ["C", "W"]),
            np.require(data.repeats(), None, ["C", "W"]),
        )
        self.sizes = np.bincount(self._y, self._weights, len(data.classes)).astype(float)
        require_memory(
            len(coding) * len(data) + 8.0 * _COPIES * coding.starts[-1] * len(self.sizes),
            tr(
                "Counting {inputs:,} inputs in {classes:,} classes",
                inputs=len(coding),
                classes=len(self.sizes),
            ),
            tr("Use fewer inputs or classes."),
        )
        self._codes = np.empty((len(coding), len(data)), np.uint8)
        self.singles = np.zeros((coding.starts[-1], len(self.sizes)))  # slots by classes
        self.usual = np.zeros(len(coding), np.int64)  # each input's commonest code
        self.pairs, self.bits = np.empty((0, 2), np.int64), np.empty(0)  # the strongest so far

    def preparing(self) -> Pauses[None]:
        nothing, starts = np.zeros(len(self._y), np.uint8), self.coding.starts

        def prepare(inputs: np.ndarray) -> None:
            for at in inputs:
                self.coding.write(self._data.X, self._data.features, at, self._codes[at])
            count_pairs(
                self._codes,
                nothing,
                -1,
                self._y,
                self._weights,
                inputs,
                starts[inputs],
                self.singles[:, None],
            )
            for at in inputs:
                self.usual[at] = self.singles[starts[at] : starts[at + 1]].sum(axis=1).argmax()

        yield from _in_pieces(prepare, np.arange(len(self.coding)), 8 * len(self._y) + 10_000)

    def table(self, parent: int, child: int) -> np.ndarray:
        """The parent's values by the child's by classes."""
        return self._count(child, np.array([parent]))[0][:-1, :-1]

    def measuring(self, one: int, others: np.ndarray, keep: Keep | None = None) -> Pauses[np.ndarray]:
        """I(one; other | class) in bits for each of the others. A row with a gap in either adds nothing."""
        nats = np.zeros(len(self.coding))

        def measure(inputs: np.ndarray) -> None:
            counts, starts, slots = self._count(one, inputs)
            add_information(counts, starts, found := np.zeros(len(inputs)))
            nats[inputs] = found
            if keep is not None:
                keep(slots, counts)

        cells = (self.coding.widths[one] + 1) * (self.coding.widths.max() + 1) * len(self.sizes)
        share = self.singles[self.coding.starts[one] + self.usual[one]].sum() / self.sizes.sum()
        rows = len(self._y) * (1 if self._data.weights is not None else 1 - share)
        yield from _in_pieces(measure, others, rows + _WORK_PER_CELL * cells)
        bits = (nats[others] / self.sizes.sum() / np.log(2)).clip(0).round(12)  # rounding settles no ties
        self._note(one, others, bits)
        return bits

    def _count(self, one: int, others: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Rows with the commonest code are found by subtraction, which makes rare words quick."""
        sizes, usual = self.coding.widths[others] + 1, self.usual[one]
        starts = np.append(0, sizes.cumsum())
        slots = np.arange(starts[-1]) + (self.coding.starts[others] - starts[:-1]).repeat(sizes)
        counts = np.zeros((starts[-1], self.coding.widths[one] + 1, len(self.sizes)))
        count_pairs(self._codes, self._codes[one], usual, self._y, self._weights, others, starts, counts)
        counts[:, usual] = np.maximum(self.singles[slots] - np.einsum("svc->sc", counts), 0)
        return counts, starts, slots

    def _note(self, one: int, others: np.ndarray, bits: np.ndarray) -> None:
        strong = bits > (self.bits[-1] if len(self.bits) == _PAIRS_KEPT else -1)
        pairs = np.vstack([self.pairs, np.column_stack([np.full(strong.sum(), one), others[strong]])])
        bits = np.append(self.bits, bits[strong])
        kept = np.argsort(-bits, kind="stable")[:_PAIRS_KEPT]
        self.pairs, self.bits = pairs[kept], bits[kept]


def _in_pieces(work: Callable[[np.ndarray], None], inputs: np.ndarray, cost: float) -> Pauses[None]:
    """Each input is worked on whole by one thread, so their number changes nothing."""
    threads = thread_count() if cost * len(inputs) > _THREADED_WORK else 1
    size = max(1, min(int(_MOST_WORK / cost), -(-len(inputs) // threads)))
    pieces = [inputs[first : first + size] for first in range(0, len(inputs), size)]
    for first in range(0, len(pieces), threads):
        parallel_map(work, pieces[first : first + threads])
        yield
