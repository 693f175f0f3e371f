"""The prediction of a run that learnt codes. See docs/representation.md."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np

from fivetribes.contract.algorithm import Progress, Steps
from fivetribes.contract.pauses import quietly
from fivetribes.data.dataset import coding
from fivetribes.data.table import Table
from fivetribes.running.codes import (
    Rebuilt,
    codes_as_table,
    limit_for_new_rows,
    rebuilding,
    rebuilding_own_rows,
    representation_of,
)
from fivetribes.running.flags import Flags
from fivetribes.running.prediction import Prediction
from fivetribes.storage.sheets import SheetColumn, coded_column, lazy_column, number_column
from fivetribes.translation import tr
from fivetribes.words import short_number

if TYPE_CHECKING:
    from fivetribes.running.run import Run

_ENCODING = Progress(stage="Working out the codes")


@dataclass(eq=False, repr=False)
class CodedRows(Prediction):
    """Its `answers` are the reconstruction errors, and its `predictions` the codes."""

    rebuilt: Rebuilt = field(kw_only=True)
    training: Table = field(kw_only=True)

    @property
    def codes(self) -> np.ndarray:
        return self.rebuilt.codes

    @property
    def errors(self) -> np.ndarray:
        return self.rebuilt.errors

    @property
    def unusual(self) -> np.ndarray:
        return self.rebuilt.unusual

    @property
    def flagged(self) -> np.ndarray:
        return self.flags.rows | self.unusual

    def blame(self, row: int) -> str:
        """Empty for a usual row, whose small errors mean little."""
        return self.rebuilt.blame(row) if self.unusual[row] else ""

    def as_table(self) -> Table:
        """The codes, with the target and the labels, for another algorithm to learn from."""
        return codes_as_table(self.table, slice(None), self.codes, self.training)

    def added_titles(self) -> list[str]:
        return [*self.rebuilt.code_names, "reconstruction error", "unusual", "most to blame"]

    def added_values(self) -> list[np.ndarray]:
        blame = np.array(list(map(self.blame, range(len(self)))), object)
        return [*self.codes.T, self.errors, self.unusual, blame]

    def added_columns(self, names: Iterable[str]) -> list[SheetColumn]:
        *of_numbers, unusual, blame = names
        return [
            *map(number_column, of_numbers, [*self.codes.T, self.errors]),
            coded_column(unusual, self.unusual.astype(np.int64), ("no", "yes")),
            lazy_column(blame, self.blame),
        ]


def coded_rows(
    run: "Run",
    table: Table,
    X: np.ndarray,
    flags: Flags,
    notes: list[str],
    limit: float | None = None,
    **whence: Any,
) -> Steps[CodedRows]:
    """`X` is the table, prepared."""
    model, limit = representation_of(run), limit_for_new_rows(run) if limit is None else limit
    limit = (yield from _training_limit(run)) if limit is None else limit
    found = yield from quietly(rebuilding(run, model, X, limit), _ENCODING)
    notes = [
        *notes,
        tr("A row is unusual when its reconstruction error is above {limit}.", limit=short_number(limit, 3)),
    ]
    assert isinstance(run.source, Table)
    return CodedRows(
        table,
        (),
        found.errors,
        found.codes,
        None,
        flags,
        notes,
        **whence,
        heading="code",
        rebuilt=found,
        training=run.source,
    )


def own_codes(run: "Run") -> Steps[CodedRows]:
    """The run's own table, to be exported with its codes."""
    table = run.source
    assert isinstance(table, Table)
    X = yield from run.preparation.transforming(*(yield from coding(table, run.dataset.features, [])))
    flags, inputs = Flags({}, np.zeros(len(table), bool), ()), (table.origin,) if table.origin else ()
    limit = yield from _training_limit(run)
    return (yield from coded_rows(run, table, X, flags, [], limit, inputs=inputs))


def _training_limit(run: "Run") -> Steps[float]:
    """A run that was stopped has no scores to hold it."""
    yield from run.restoring()
    return (yield from quietly(rebuilding_own_rows(run, representation_of(run)), _ENCODING)).limit
