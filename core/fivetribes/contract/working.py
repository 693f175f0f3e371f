"""A step's arithmetic, set out as a teacher would write it on the board."""

from collections.abc import Sequence
from dataclasses import dataclass

from fivetribes.words import short_number

MOST_ROWS_EXPLAINED = 5_000  # built-in algorithms show their working on data up to this size
MOST_LINES = 100  # of a table


@dataclass(frozen=True)
class Working:
    """Plain text and numbers. Only the sentence is needed."""

    sentence: str
    formulas: Sequence[str] = ()  # a line each, with the numbers put in
    columns: Sequence[str] = ()  # the headings of a small table
    rows: Sequence[Sequence[str | float]] = ()
    marked: int | None = None  # the row that the sentence is about

    def cells(self) -> list[list[str]]:
        """The rows as they are shown."""
        return [[cell if isinstance(cell, str) else figure(cell) for cell in row] for row in self.rows]


def figure(value: float) -> str:
    """Three decimals, as in a textbook, unless they would hide the number."""
    if 0.01 <= abs(value) < 1000:
        return f"{value:.3f}".rstrip("0").rstrip(".")
    return short_number(value + 0.0, 3)


def term(value: float) -> str:
    """A figure that can follow a sign."""
    return f"({figure(value)})" if value < 0 else figure(value)


def summed(terms: Sequence[str], most: int = 5, sign: str = " + ") -> str:
    return sign.join(terms if len(terms) <= most else [*terms[: most - 1], "…"])
