"""How rows are kept back, so that a model can be scored on rows that it has not seen."""

from dataclasses import dataclass
from typing import Literal, Self

import numpy as np
import pydantic

from fivetribes.contract.algorithm import Field, Parameters
from fivetribes.data.dataset import Dataset
from fivetribes.data.table import ROW_ORDER, Table
from fivetribes.errors import InputError
from fivetribes.evaluation.copies import originals
from fivetribes.evaluation.splits import Split, fold_numbers, hold_out, period_starts, periods
from fivetribes.translation import marked, tr
from fivetribes.words import counted, percent

MOST_FOLDS = 20_000  # with repeats
MOST_ROWS_FOR_DEFAULT_FOLDS = 20_000  # above this, one hold-out is precise enough and ten times quicker
_FEWEST_DEFAULT_FOLDS = 5  # fewer would keep too many of the labels back


_UNITS = marked("sequence"), marked("{count} group"), marked("{count} sequence")  # what `Dealer.unit` needs


class Check(Parameters):
    method: Literal["folds", "leave-one-out", "hold-out"] = "folds"
    folds: int = Field(
        10,
        title="Folds",
        description="The rows are dealt into this many parts, and each is predicted from the others.",
        ge=2,
    )
    held_out: float = Field(
        0.2, title="Share kept back", description="These rows are scored and not learnt from.", gt=0, lt=1
    )
    repeats: int = Field(
        1,
        title="Repeats",
        description="Deal the rows afresh this many times, for a steadier score.",
        ge=1,
        le=100,
    )
    group: str | None = Field(
        None,
        title="Keep together",
        description="Rows that share a value here, such as a patient, share a fold.",
    )
    time: str | None = Field(
        None, title="In order of", description="Each fold is predicted from earlier rows only."
    )

    @pydantic.model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.group is not None and self.time is not None:
            raise ValueError(tr("Folds can be grouped or in time order, but not both"))
        if self.time is not None and self.method == "leave-one-out":
            raise ValueError(tr("Time order needs a number of folds or a hold-out, not leave-one-out"))
        if self.repeats > 1 and (self.time is not None or self.method == "leave-one-out"):
            raise ValueError(tr("These folds involve no chance, so repeating them would add nothing"))
        return self

    @classmethod
    def default_for(cls, rows: int, folds: int = 10) -> "Check":
        return cls(folds=folds) if rows <= MOST_ROWS_FOR_DEFAULT_FOLDS else cls(method="hold-out")

    @classmethod
    def default_on(cls, table: Table, folds: int = 10) -> "Check":
        """By the labelled rows. Where they are few, there are fewer folds, so that each tests every class."""
        target = table.target
        if target is not None and 0 < table.labelled < target.missing and target.looks_like_classes:
            rarest = np.unique(target.values[~target.gaps()], return_counts=True)[1].min()
            folds = min(folds, max(int(rarest), _FEWEST_DEFAULT_FOLDS))
        return cls.default_for(table.labelled, folds)

    @property
    def key(self) -> str:
        """Its place in a run's scores."""
        return "test" if self.method == "hold-out" else "cv"

    def __str__(self) -> str:
        name = {
            "folds": tr("{folds}-fold cross-validation", folds=self.folds),
            "leave-one-out": tr("leave-one-out"),
            "hold-out": tr("{share} hold-out", share=percent(self.held_out)),
        }[self.method]
        if self.group is not None:
            name = tr("{check}, grouped by {column}", check=name, column=self.group)
        if self.time == ROW_ORDER:
            name = tr("{check} in row order", check=name)
        elif self.time is not None:
            name = tr("{check} in order of {column}", check=name, column=self.time)
        return name if self.repeats == 1 else tr("{check}, {repeats} times", check=name, repeats=self.repeats)

    def dealer(self, table: Table, data: Dataset | None = None) -> "Dealer":
        """Refuses a column that cannot group or order these rows. With none, copies in `data` are grouped."""
        if self.time == ROW_ORDER:
            return Dealer(self, np.arange(len(table), dtype=np.float64))
        if (name := self.time if self.group is None else self.group) is None:
            return Dealer(self, None if data is None else _keys_of_copies(table, data))
        column = table[name]
        if column is table.target:
            raise InputError(
                tr("“{name}” is the column to predict, so it cannot also decide the folds.", name=column.name)
            )
        if self.time is not None and column.is_coded:
            raise InputError(
                tr("“{name}” cannot put the rows in time order: choose dates or numbers.", name=column.name)
            )
        return Dealer(self, np.where(column.gaps(), np.nan, column.values))


def _keys_of_copies(table: Table, data: Dataset) -> np.ndarray | None:
    if data.rows is None or (first := originals(data)) is None:
        return None
    keys = np.arange(len(table), dtype=np.float64)
    keys[data.rows] = data.rows[first]
    return keys


@dataclass(frozen=True, eq=False)
class Dealer:
    """Splits any rows of one table. A seed gives the same splits whatever the algorithm."""

    check: Check
    keys: np.ndarray | None  # the group, time or first copy of each row of the table; NaN for gaps
    unit: str = marked("group")  # or "sequence"

    def can_split(self, data: Dataset) -> bool:
        """Whether these rows hold two of whatever is dealt: rows, groups or times."""
        if self.keys is None:
            return len(data) > 1
        keys = self.keys[data.rows]
        known = keys[~np.isnan(keys)]
        gaps_are_a_group = self.check.time is None and len(known) < len(keys)
        return bool(len(known)) and (gaps_are_a_group or known.min() < known.max())

    def splits(self, data: Dataset, rng: np.random.Generator, notes: list[str]) -> list[Split]:
        if len(data) < 2:
            raise InputError(tr("A model cannot be checked on unseen rows when there is only one row."))
        if self.keys is None:
            return self._at_random(data.y, None, "row", rng, notes)
        keys = self.keys[data.rows]
        others = None if data.unlabelled is None else self.keys[data.unlabelled.rows]
        if self.check.time is not None:
            return self._in_order(keys, others, notes)
        if gaps := int(np.isnan(keys).sum()):
            notes.append(
                tr(
                    "The {rows} with no “{group}” count as one group.",
                    rows=counted(gaps, "row"),
                    group=self.check.group,
                )
            )
        names, first, groups = np.unique(keys, return_index=True, return_inverse=True)
        if len(first) < 2:
            column = self.check.group or data.target.name
            raise InputError(
                tr(
                    "“{column}” makes only one {unit}, and folds need at least two.",
                    column=column,
                    unit=tr(self.unit),
                )
            )
        if self.check.group is None and self.unit == "group":
            notes.append(
                tr(
                    "{copies} of the rows are exact copies of others. Each stayed with its original, so that "
                    "unseen rows really were unseen.",
                    copies=percent(1 - len(first) / len(data)),
                )
            )
        # A group is dealt as its first row would be, which spreads the classes where groups do not mix them.
        order = np.argsort(first)
        splits = self._at_random(data.y[first[order]], np.argsort(order)[groups], self.unit, rng, notes)
        if others is None:
            return splits
        # An unlabelled row goes with its group's first labelled row, if there is one.
        places = np.searchsorted(names, others).clip(max=len(names) - 1)
        known = (names[places] == others) | (np.isnan(names[places]) & np.isnan(others))
        deals = {id(split.deal): split.deal for split in splits}
        theirs = {key: np.where(known, deal[first[places]], -1) for key, deal in deals.items()}
        return [split._replace(unlabelled=theirs[id(split.deal)]) for split in splits]

    def _at_random(
        self, y: np.ndarray, groups: np.ndarray | None, unit: str, rng: np.random.Generator, notes: list[str]
    ) -> list[Split]:
        check = self.check
        folds = {"folds": min(check.folds, len(y)), "leave-one-out": len(y), "hold-out": 1}[check.method]
        if check.method == "folds" and folds < check.folds:
            notes.append(
                tr("There are only {units}, so each is a fold of its own.", units=counted(folds, unit))
            )
        if folds * check.repeats > MOST_FOLDS:
            raise InputError(
                tr(
                    "That would be {folds:,} folds, and the limit is {most_folds:,}. "
                    "With this many rows, 10-fold cross-validation is as good.",
                    folds=folds * check.repeats,
                    most_folds=MOST_FOLDS,
                )
            )
        splits = []
        deal: np.ndarray
        for stream in rng.spawn(check.repeats):
            if check.method == "hold-out":
                deal = np.ones(len(y), np.int32)
                deal[hold_out(y, check.held_out, stream)[1]] = 0
            else:
                deal = np.arange(folds) if check.method == "leave-one-out" else fold_numbers(y, folds, stream)
            deal = (deal if groups is None else deal[groups]).astype(np.int32)
            splits += [Split(deal, fold) for fold in range(folds)]
        return splits

    def _in_order(self, times: np.ndarray, unlabelled: np.ndarray | None, notes: list[str]) -> list[Split]:
        check = self.check
        if gaps := int(np.isnan(times).sum()):
            notes.append(
                tr(
                    "The check leaves out {rows} with no “{time}”.",
                    rows=counted(gaps, "row"),
                    time=check.time,
                )
            )
        wanted = 1 if check.method == "hold-out" else min(check.folds, MOST_FOLDS)
        shares = (
            [1 - check.held_out] if check.method == "hold-out" else np.arange(1, wanted + 1) / (wanted + 1)
        )
        starts = period_starts(times, np.asarray(shares))
        if not (folds := len(starts)):
            raise InputError(
                tr("“{time}” needs at least two different values to put the rows in order.", time=check.time)
            )
        if folds < wanted:
            notes.append(
                tr("Rows of the same time stay together, which leaves {folds}.", folds=counted(folds, "fold"))
            )
        deal, theirs = periods(times, starts), None if unlabelled is None else periods(unlabelled, starts)
        return [Split(deal, fold, ordered=True, unlabelled=theirs) for fold in range(1, folds + 1)]
