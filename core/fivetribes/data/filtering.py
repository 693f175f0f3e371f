"""Keeping the rows that meet a condition, such as `age > 30`. Conditions are matched, never evaluated."""

import operator
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from fivetribes.data.table import Column, Table
from fivetribes.errors import InputError, unknown_name
from fivetribes.translation import tr
from fivetribes.words import joined

_ORDERINGS = {"<=": operator.le, ">=": operator.ge, "<": operator.lt, ">": operator.gt}
GAP_TESTS = ("is missing", "is not missing")
_SPELLINGS = {"==": "=", "≠": "!=", "<>": "!=", "≤": "<=", "≥": ">="}
_OPERATOR = re.compile(r"<=|>=|!=|==|<>|[=<>≠≤≥]|\s(?:contains\s|is (?:not )?missing\s*$)", re.IGNORECASE)


def tests_for(column: Column) -> tuple[str, ...]:
    return (*(("=", "!=", "contains") if column.is_coded else (*_ORDERINGS, "=", "!=")), *GAP_TESTS)


@dataclass(frozen=True)
class Condition:
    """A gap meets `!=` and `is missing`, and nothing else."""

    column: str
    test: str
    value: str = ""

    def __str__(self) -> str:
        return f"{self.column} {self.test} {self.value}".strip()

    @classmethod
    def parse(cls, text: str, table: Table) -> "Condition":
        """Names and values may hold signs too, as in `income = <=50K`: the table's own names settle it."""
        found = [match for start in range(len(text)) if (match := _OPERATOR.match(text, start))]
        if not found:
            raise InputError(
                tr(
                    "“{text}” is not a condition, such as “age > 30”, “job = student”, “note contains late” "
                    "or “income is missing”.",
                    text=text,
                )
            )
        match = next((m for m in reversed(found) if table.find(text[: m.start()].strip())), found[0])
        test, value = match[0].strip().lower(), text[match.end() :].strip()
        if len(value) > 1 and value[0] == value[-1] and value[0] in "'\"":
            value = value[1:-1]
        return cls(table[text[: match.start()].strip()].name, _SPELLINGS.get(test, test), value)

    def met(self, table: Table) -> np.ndarray:
        column = table[self.column]
        if self.test not in tests_for(column):
            raise InputError(
                tr(
                    "“{name}” is a {kind}, so it takes only {tests}.",
                    name=column.name,
                    kind=tr(column.kind),
                    tests=joined(tests_for(column)),
                )
            )
        if self.test in GAP_TESTS:
            return column.gaps() == (self.test == "is missing")
        if column.is_coded:
            met = np.array([*self._matching(column), False])[column.values]
        else:
            met = _ORDERINGS.get(self.test, operator.eq)(*self._comparable(column))
        return ~met if self.test == "!=" else met

    def _matching(self, column: Column) -> list[bool]:
        wanted = self.value.casefold()
        if self.test == "contains":
            return [wanted in text.casefold() for text in column.categories]
        if self.value in column.categories:
            return [text == self.value for text in column.categories]
        known = [text.casefold() for text in column.categories]
        listed = {wanted} if wanted in known else {part.strip() for part in re.split("[,，]", wanted)}
        for unknown in sorted(listed.difference(known)):
            raise unknown_name(tr("“{name}” value", name=column.name), unknown, column.categories[:1000])
        return [text in listed for text in known]

    def _comparable(self, column: Column) -> tuple[np.ndarray, float]:
        try:
            if column.kind == "number" and np.isfinite(number := float(self.value)):
                return column.values, number
            if column.kind == "date" and re.match(r"\d{4}-\d\d-\d\d", self.value):
                seconds = int(np.datetime64(self.value, "s").astype(np.int64))
                if ":" in self.value:
                    return np.round(column.values * 86400), seconds
                return np.floor(column.values), seconds // 86400  # a date stands for its whole day
        except ValueError:
            pass
        example = (
            tr("a date written as 2024-03-31") if column.kind == "date" else tr("a number written as 1234.5")
        )
        raise InputError(
            tr(
                "Compare “{name}” with {example}, not “{value}”.",
                name=column.name,
                example=example,
                value=self.value,
            )
        )


@dataclass(frozen=True, eq=False)
class Picked:
    """Rows that the user picked by hand, as one flag for each row of the unfiltered table."""

    kept: np.ndarray
    description: str

    def __str__(self) -> str:
        return self.description

    def met(self, table: Table) -> np.ndarray:
        return self.kept


Filter = Condition | Picked


def rows_meeting(table: Table, filters: Iterable[Filter]) -> np.ndarray:
    met = np.ones(len(table), dtype=bool)
    for each in filters:
        met &= each.met(table)
        if not met.any():
            raise InputError(tr("No row is left by the filter “{each}”.", each=each))
    return np.flatnonzero(met)


def filtered(table: Table, where: Iterable[Filter | str] | str) -> Table:
    """The rows that meet every condition."""
    given = [where] if isinstance(where, str) else where
    filters = [Condition.parse(each, table) if isinstance(each, str) else each for each in given]
    if not filters:
        return table
    rows = rows_meeting(table, filters)
    said = "; ".join(map(str, filters))
    note = tr("Using {kept:,} of {total:,} rows: {filters}.", kept=len(rows), total=len(table), filters=said)
    origin = table.origin and replace(
        table.origin,
        where=(*table.origin.where, *(str(each) for each in filters if isinstance(each, Condition))),
        picked=table.origin.picked or any(isinstance(each, Picked) for each in filters),
    )
    return replace(
        table,
        origin=origin,
        columns=tuple(replace(column, values=column.values[rows]) for column in table.columns),
        weights=None if table.weights is None else table.weights[rows],
        notes=(*table.notes, note),
    )
