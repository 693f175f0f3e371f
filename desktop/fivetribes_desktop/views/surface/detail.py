"""How fine a grid a model can afford, judged by how long the last one took."""

import math

_COARSEST = 200  # cells
_STEP = 4
_AT_ONCE, _AT_LENGTH = 0.05, 6.0  # seconds for a grid: of a new model, and of one that has stopped changing
_WORTH_SKIPPING_TO = 0.3
_SECONDS_PER_PIECE, _MOST_PIECES = 0.2, 4  # each piece may cost a call to another process


class Detail:
    def __init__(self, finest: int) -> None:
        self.finest = finest
        self._seconds_per_cell = math.inf

    def record(self, cells: int, seconds: float) -> None:
        self._seconds_per_cell = max(seconds, 1e-6) / cells

    def first(self) -> int:
        return min(self.finest, max(_COARSEST, self._within(_AT_ONCE)))

    def after(self, cells: int) -> int | None:
        """None once it is as fine as it will get."""
        finer = min(self.finest, max(_STEP * cells, self._within(_WORTH_SKIPPING_TO)))
        # The first grid's time may be mostly that of starting a process or loading a kernel.
        patience = _AT_LENGTH * (_STEP if cells <= _COARSEST else 1)
        return finer if cells < finer <= self._within(patience) else None

    def pieces(self, cells: int) -> int:
        if math.isinf(self._seconds_per_cell):
            return 1
        return min(_MOST_PIECES, math.ceil(cells * self._seconds_per_cell / _SECONDS_PER_PIECE))

    def _within(self, seconds: float) -> int:
        return int(seconds / self._seconds_per_cell)
