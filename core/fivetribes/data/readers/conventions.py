"""A column's decimal mark or date order: from its rows, else from training, the user or its neighbours."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from fivetribes.data.readers.job import Job
from fivetribes.data.readers.options import DATE_ORDERS, DECIMALS, Ambiguous
from fivetribes.translation import tr
from fivetribes.words import all_of


@dataclass
class Habits:
    """The decimal marks and date orders that a file's columns have shown, for those that leave it open."""

    decimal: set[str] = field(default_factory=set)
    date_order: set[str] = field(default_factory=set)
    changed: set[str] = field(default_factory=set)  # shown by columns that had another in training
    final: bool = False  # every column has had its say


class Undecided(Exception):
    """The column should be read again when the others have shown their habits."""


@dataclass
class Conventions:
    label: str
    trained: str  # what this column followed in training, if anything
    example: Callable[[np.ndarray], str]  # the first of the marked texts, and where it is
    habits: Habits
    job: Job

    def proved(self, convention: str) -> str:
        """Record what the column's own rows show."""
        (self.habits.decimal if convention in DECIMALS else self.habits.date_order).add(convention)
        if self.trained and convention != self.trained:
            self.habits.changed.add(convention)
        return convention

    def _as_trained(self, possible: Collection[str]) -> str:
        """Training decides, unless another column proves that this file was written in a new way."""
        if not self.habits.final:
            raise Undecided
        return next((new for new in possible if new in self.habits.changed), self.trained)

    def decimal(self, point: np.ndarray, comma: np.ndarray) -> str:
        """The mark for texts such as 1,234. Those that can be read in only one way do not need it."""
        only = {".": np.isnan(comma) & ~np.isnan(point), ",": np.isnan(point) & ~np.isnan(comma)}
        shown = [self.proved(mark) for mark, texts in only.items() if texts.any()]
        if len(shown) == 2:
            examples = all_of(map(self.example, only.values()))
            self.job.notes.append(
                tr("{label} has both decimal marks: {examples}.", label=self.label, examples=examples)
            )
        doubtful = (point != comma) & ~np.isnan(point) & ~np.isnan(comma)
        if len(shown) == 1 or not doubtful.any():
            return shown[0] if shown else ""
        if self.trained:
            return self._as_trained(DECIMALS)
        if self.job.options.decimal:
            return self.job.options.decimal
        with_point = np.abs(point[doubtful]).max() < 1000 and not shown  # 1.234, and not 1,234
        # Semicolons, and numbers that a workbook holds as text, are both signs of a foreign decimal mark.
        separator = ";" if self.job.sheets else self.job.settled.get("separator", ",")
        if with_point and separator == ",":
            return "."
        if not self.habits.final:
            raise Undecided
        likely = self.habits.decimal or (
            {"."} if separator == "," or (with_point and separator != ";") else set()
        )
        example = self.example(doubtful)
        if len(likely) != 1:
            question = tr(
                "In {label}, {example} could have a decimal mark or a thousands mark.",
                label=self.label,
                example=example,
            )
            raise Ambiguous(question, "decimal", DECIMALS)
        if with_point != ("." in likely):
            self.job.remark(self.label, tr("took {example} to have a thousands mark.", example=example))
        elif with_point and not self.habits.decimal:
            self.job.remark(self.label, tr("took {example} to have a decimal point.", example=example))
        return next(iter(likely))

    def date_order(self, readings: Mapping[str, np.ndarray], texts: Sequence[str]) -> str:
        """The order for texts such as 03/02/24, or nothing if every order gives the same dates."""
        read = {order: ~np.isnan(days) for order, days in readings.items()}
        any_way = read["dmy"] | read["mdy"] | read["ymd"]
        possible = [order for order in readings if (read[order] == any_way).all()]
        if self.trained in possible and len(possible) > 1:
            return self._as_trained(possible)
        wanted = self.job.options.date_order
        if wanted and (wanted in possible or not possible):
            return wanted
        if not possible:
            first, second = sorted(read, key=lambda order: -read[order].sum())[:2]
            raise Ambiguous(
                tr(
                    "In {label}, {example} and {counterexample} have day and month in different orders. "
                    "Dates that do not fit the order you choose count as missing.",
                    label=self.label,
                    example=self.example(read[first] & ~read[second]),
                    counterexample=self.example(any_way & ~read[first]),
                ),
                "date_order",
                {order: DATE_ORDERS[order] for order in (first, second)},
            )
        if all(np.array_equal(readings[possible[0]], readings[order], equal_nan=True) for order in possible):
            if len(possible) == len(readings):
                return ""
            if len(possible) > 1:
                return possible[0]
            if wanted:
                self.job.notes.append(
                    tr(
                        "{label} can only be {date_orders}.",
                        label=self.label,
                        date_orders=DATE_ORDERS[possible[0]].lower(),
                    )
                )
            return self.proved(possible[0])
        doubtful = any_way & np.logical_or.reduce([readings[possible[0]] != readings[o] for o in possible])
        if not self.habits.final:
            raise Undecided
        likely = [order for order in possible if order in self.habits.date_order]
        if len(likely) != 1:
            dotted = re.match(r"\d+\.", texts[doubtful.argmax()])
            likely = [order for order in possible if order == "dmy" or (order == "mdy" and not dotted)]
        if len(likely) != 1:
            question = tr(
                "In {label}, the order of day and month in {example} is ambiguous.",
                label=self.label,
                example=self.example(doubtful),
            )
            raise Ambiguous(question, "date_order", {order: DATE_ORDERS[order] for order in possible})
        self.job.remark(
            self.label,
            tr(
                "read {example} as {order}.",
                example=self.example(doubtful),
                order=DATE_ORDERS[likely[0]].lower(),
            ),
        )
        return likely[0]
