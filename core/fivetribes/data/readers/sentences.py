"""Sequences that come whole, as a table with a row for each token."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from fivetribes.data.readers.cells import Coder
from fivetribes.data.readers.job import Job
from fivetribes.data.sequences import positions_in
from fivetribes.data.table import AS_READ, Column, Role, Table
from fivetribes.errors import InputError
from fivetribes.translation import tr
from fivetribes.words import exact_number

BLOCK = 100_000  # characters or tokens between chances to cancel
_ROLES: dict[str, Role] = {"word": "input", "tag": "target"}


class Sentences:
    """Gathers tokens. Their cells stay exactly as they were written, and only an empty one is a gap."""

    def __init__(self, names: Sequence[str], job: Job) -> None:
        self._job, self._tokens, self._ends = job, 0, [0]
        self._columns = {name: (Coder(), list[np.ndarray]()) for name in names}

    def end(self, coming: int = 0) -> None:
        """A sentence ends after this many more tokens."""
        if self._tokens + coming > self._ends[-1]:
            self._ends.append(self._tokens + coming)

    def add(self, *columns: Sequence[Any]) -> None:
        for (coder, codes), cells in zip(self._columns.values(), columns, strict=False):
            codes.append(coder(cells))
        self._tokens += len(columns[0]) if columns else 0
        self._job.check_size(self._tokens, len(columns) + 1)

    def table(self) -> Table:
        self.end()
        job, lengths = self._job, np.diff(self._ends)
        numbers = np.repeat(np.arange(1.0, len(lengths) + 1), lengths)
        filled = [c for c in map(self._column, self._columns if self._tokens else ()) if c.categories]
        if not filled or filled[0].name != "word":
            raise InputError(tr("There are no tokens in {name}.", name=job.name))
        columns = Column(AS_READ.id or "", "number", numbers, role="label"), *filled
        return Table(
            columns, job.name, tuple(job.notes), encoding=job.settled.get("encoding", ""), ordering=AS_READ
        )

    def _column(self, name: str) -> Column:
        coder, codes = self._columns[name]
        texts = list(map(_spelt, coder.texts))
        kept = sorted(set(texts) - {""})
        values = positions_in(texts, kept).astype(np.int32)[np.concatenate(codes)]
        return Column(name, "category", values, tuple(kept), _ROLES.get(name, "label"))


def _spelt(symbol: Any) -> str:
    if not isinstance(symbol, float) or symbol != symbol:
        return "" if symbol is None or symbol != symbol else str(symbol)
    if symbol % 1:
        raise InputError(
            tr(
                "{symbol} is a measurement, not a symbol. Group the numbers into named ranges first.",
                symbol=symbol,
            )
        )
    return exact_number(symbol)
