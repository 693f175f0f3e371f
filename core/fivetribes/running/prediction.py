"""The answers for some rows, and their export. See docs/predicting.md."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Any

import numpy as np

from fivetribes.contract.algorithm import Steps, finish
from fivetribes.data.origin import Origin
from fivetribes.data.table import Table
from fivetribes.evaluation.scores import Scores
from fivetribes.running.carried import as_frame, frame_columns, table_columns
from fivetribes.running.flags import Flags
from fivetribes.storage.files import AnyPath, refuse_inputs
from fivetribes.storage.sheets import Sheet, SheetColumn, coded_column, lazy_column, number_column, writing
from fivetribes.words import counted

FEW_ROWS = 30  # a score on fewer is mostly chance


@dataclass(eq=False, repr=False)
class Prediction:
    table: Table  # the new rows
    classes: tuple[str, ...]  # empty where numbers are predicted
    answers: np.ndarray  # a class code or a number for each row
    predictions: np.ndarray  # the same, with classes as `Run.predict` gives them
    probabilities: np.ndarray | None  # rows by classes, where the model gives them
    flags: Flags
    notes: list[str]
    scores: Scores = field(default_factory=dict)  # of the rows that have a target value
    scored: int = 0  # how many those are
    seen: bool = False  # whether the model learnt from a telling share of them
    inputs: tuple[Origin, ...] = ()  # the files that an export must not replace
    frame: Any = None  # the DataFrame, where the rows came as one
    heading: str = "prediction"  # of the answers' column
    clusters: bool = False  # whether the classes are clusters, and perhaps noise

    def __len__(self) -> int:
        return len(self.answers)

    def __repr__(self) -> str:
        return f"<Prediction of {counted(len(self), 'row')} of {self.table.name}>"

    def sheet(self, flags: bool = False) -> Sheet:
        """The rows' own columns unchanged, then `prediction`, class probabilities and, if wanted, `flags`."""
        own = table_columns(self.table) if self.frame is None else frame_columns(self.frame)
        *names, of_flags = self._names(column.name for column in own)
        added = [replace(column, foreign=True) for column in self.added_columns(names)]
        added += [lazy_column(of_flags, self.flags.describe)] * flags
        return Sheet([*own, *added], len(self), f"{self.heading.capitalize()}s")

    def saving(self, path: AnyPath, flags: bool = False, inputs: Iterable[AnyPath] = ()) -> Steps[None]:
        refuse_inputs(path, [*self.inputs, *inputs])
        yield from writing(self.sheet(flags), path)

    def save(self, path: AnyPath, flags: bool = False) -> None:
        """Write a .csv, .tsv or .xlsx file."""
        finish(self.saving(path, flags))

    def to_frame(self, flags: bool = False) -> Any:
        """The columns of `sheet` as a pandas DataFrame. Rows that came as one keep their index and types."""
        import pandas as pd

        own = as_frame(self.table) if self.frame is None else self.frame
        *names, of_flags = self._names(map(str, own.columns))
        added = dict(zip(names, self.added_values(), strict=True))
        if flags:
            added[of_flags] = np.array(list(map(self.flags.describe, range(len(self)))), object)
        return pd.concat([own, pd.DataFrame(added, index=own.index)], axis=1)

    @property
    def flagged(self) -> np.ndarray:
        """Whether each row calls for a second look."""
        return self.flags.rows

    def added_frame(self) -> Any:
        """Only the columns that `to_frame` adds."""
        import pandas as pd

        added = dict(zip(self.added_titles(), self.added_values(), strict=True))
        return pd.DataFrame(added, index=None if self.frame is None else self.frame.index)

    def added_titles(self) -> list[str]:
        return [self.heading, *map(probability_title, () if self.probabilities is None else self.classes)]

    def added_values(self) -> list[np.ndarray]:
        return [self.predictions, *self._by_class]

    def added_columns(self, names: Iterable[str]) -> list[SheetColumn]:
        answer, *of_classes = names
        return [
            coded_column(answer, self.answers, self.classes)
            if self.classes
            else number_column(answer, self.answers),
            *map(number_column, of_classes, self._by_class),
        ]

    @property
    def _by_class(self) -> list[np.ndarray]:
        return [] if self.probabilities is None else list(self.probabilities.T)

    def _names(self, own: Iterable[str]) -> list[str]:
        """Of the added columns. Beside the file's own `prediction`, the new one is `prediction (2)`."""
        taken = {name.strip().casefold() for name in own}

        def unused(name: str) -> str:
            tried = (name if copy == 1 else f"{name} ({copy})" for copy in count(1))
            return next(each for each in tried if each.casefold() not in taken)

        return [unused(name) for name in (*self.added_titles(), "flags")]


def probability_title(name: str) -> str:
    return f"P({name})"
