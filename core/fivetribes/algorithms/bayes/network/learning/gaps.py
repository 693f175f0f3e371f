"""What a network expects of the values that are missing: the E-step, and rows with the gaps filled in."""

from itertools import pairwise

import numpy as np

from fivetribes.algorithms.bayes.network.bucket_kernels import Scratch
from fivetribes.algorithms.bayes.network.elimination import eliminating, moral_graph
from fivetribes.algorithms.bayes.network.factors import Buckets, Factors, factors_of, packed, uses_of
from fivetribes.algorithms.bayes.network.learning.gap_kernels import MOST_CELLS, Planner, infer, measure
from fivetribes.algorithms.bayes.network.learning.rows import Rows, grouping
from fivetribes.contract.pauses import Pauses
from fivetribes.contract.threads import parallel_map, thread_count
from fivetribes.data.network import Network

_WORK_PER_SLICE = 400_000  # about a cell each
_WORK_PER_GAP = 20
_AFFORDABLE_CELLS, _AFFORDABLE_PER_GAP = 5_000_000, 200
_MOST_COPIES = 10  # of one row, as far as that keeps within
_ENOUGH_ROWS, _MOST_ROWS = 10_000, 500_000
_NO_COPIES = np.empty(0, np.int64), np.empty(0), np.empty((0, 0), np.int8)


class Gaps:
    """For one set of arrows, with any probabilities. `planning` comes first."""

    def __init__(self, network: Network, rows: Rows) -> None:
        self.network, self.rows, self._counts = network, rows, np.count_nonzero(rows.codes < 0, axis=0)
        self._complete, lacking = np.flatnonzero(self._counts == 0), np.flatnonzero(self._counts)
        self._codes, self._weights = rows.codes.T[lacking].copy("C"), rows.weights[lacking]
        self._counts, self._factors = self._counts[lacking], factors_of(network)
        self._uses = packed([*uses_of(network, range(len(network))), []])
        self._sizes = np.ones(len(lacking), np.int64)

    def planning(self) -> Pauses[bool]:
        """False if the gaps hang together too densely to be worked out."""
        network, sizes = self.network, self._sizes
        graph = moral_graph(network.families, set(np.flatnonzero((self._codes < 0).any(axis=0)).tolist()))
        plan = yield from eliminating(graph, network.widths, MOST_CELLS)
        # With no good order for them all, the few that one row lacks may still be easy.
        order = [v for v, _ in plan.buckets] if plan else sorted(graph, key=lambda v: len(graph[v]))
        self._order = np.array(order, np.int64)
        for part in self._slices(1):
            measure(*self._room(network.probabilities, 0), self._codes[part], sizes[part])
            yield
        affordable = _AFFORDABLE_CELLS + _AFFORDABLE_PER_GAP * self._counts.sum()
        return bool(sizes.max(initial=0) <= MOST_CELLS and sizes.sum() <= affordable)

    def expecting(self, logs: np.ndarray) -> Pauses[tuple[float, np.ndarray]]:
        """The log-likelihood and the expected counts, of each table in the rows where it has a gap."""
        likelihood, counts, slices, threads = 0.0, np.zeros(len(logs)), self._slices(1), thread_count()
        for first in range(0, len(slices), threads):
            parts = slices[first : first + threads]
            for own, expected in parallel_map(lambda part: self._infer(logs, part, *_NO_COPIES), parts):
                likelihood += own
                counts += expected
            yield
        return likelihood, counts

    def filling(self, logs: np.ndarray, rng: np.random.Generator) -> Pauses[Rows]:
        """Each row with gaps as some copies that share its weight, drawn given what it does have."""
        total, complete = self._weights.sum(), self.rows.taken(self._complete)
        each = min(np.clip(_ENOUGH_ROWS // total, 1, _MOST_COPIES), _MOST_ROWS / total)
        copies, codes = np.ceil(each * self._weights).astype(np.int64), [complete.codes]
        for part in self._slices(copies):
            filled = np.empty((copies[part].sum(), len(self.network)), np.int8)
            self._infer(logs, part, copies[part], rng.random(copies[part] @ self._counts[part]), filled)
            codes.append(filled.T)
            yield
        weights = np.append(complete.weights, np.repeat(self._weights / copies, copies))
        return (yield from grouping(Rows(np.ascontiguousarray(np.hstack(codes)), weights, complete.widths)))

    def _slices(self, copies: np.ndarray | int) -> list[slice]:
        work = self._sizes + copies * (_WORK_PER_GAP * self._counts + len(self.network) // 8)
        starts = np.flatnonzero(np.diff(work.cumsum() // _WORK_PER_SLICE, prepend=-1))
        return [slice(*ends) for ends in pairwise([*starts.tolist(), len(work)])]

    def _infer(self, logs: np.ndarray, part: slice, *drawing: np.ndarray) -> tuple[float, np.ndarray]:
        factors, buckets, planner = self._room(logs, int(self._sizes[part].max()))
        joints, tally = np.zeros(len(factors.logs)), np.zeros(factors.state_starts[-1])
        rows = self._codes[part], self._weights[part]
        likelihood = infer(factors, buckets, planner, Scratch.of(factors), *rows, joints, tally, *drawing)
        return likelihood, joints[: len(logs)]

    def _room(self, logs: np.ndarray, cells: int) -> tuple[Factors, Buckets, Planner]:
        """The network's tables, with room after them for any row's buckets."""
        tables, count = self._factors, len(self.network) + 2

        def spare(times: int = 1) -> np.ndarray:
            return np.zeros(times * count, np.int64)

        factors = tables._replace(
            scopes=np.append(tables.scopes, spare(MOST_CELLS.bit_length())),
            scope_starts=np.append(tables.scope_starts, spare()),
            starts=np.append(tables.starts, spare()),
            logs=np.append(logs, np.empty(cells)),
        )
        buckets = Buckets(spare(), spare(2), spare(), spare(), np.empty(cells), spare(0))
        return factors, buckets, Planner(self._order, *self._uses, *(spare() for _ in range(6)))
