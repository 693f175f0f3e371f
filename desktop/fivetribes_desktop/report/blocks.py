"""What a report is made of. The web page and the PDF show the same blocks, and every string is plain text."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from fivetribes.translation import tr, tr_in
from fivetribes_desktop.views.table import TableColumn


@dataclass
class Heading:
    text: str
    level: int = 1
    aside: str = ""
    number: str = ""


@dataclass
class Text:
    text: str
    look: Literal["plain", "muted"] = "plain"


@dataclass
class Callout:
    """An answer, or notes that must not be missed."""

    label: str
    headline: str = ""
    lines: Sequence[str] = ()
    look: Literal["answer", "warning"] = "answer"


class Fact(NamedTuple):
    name: str
    value: str
    strong: bool = False


@dataclass
class Facts:
    facts: Sequence[Fact]


class Shade(NamedTuple):
    colour: str
    opacity: float


@dataclass
class Grid:
    title: str
    head: Sequence[str]
    rows: Sequence[Sequence[str]]
    aligns: Sequence[str]  # "left", "right" or "center"
    caption: str = ""
    shades: Mapping[tuple[int, int], Shade] = field(default_factory=dict)  # by row and column; for a matrix
    bars: Sequence[Sequence[float]] = ()  # for each row, heights up to 1 to draw in its last cell
    number: str = ""

    @classmethod
    def of(
        cls, title: str, columns: Sequence[TableColumn], records: Sequence[int], caption: str = ""
    ) -> "Grid":
        """Columns with no words are left out."""
        columns = [column for column in columns if any(map(column.text, records))] or columns
        rows = [[column.text(record) for column in columns] for record in records]
        aligns = ["right" if column.numeric else "left" for column in columns]
        return cls(title, [column.title for column in columns], rows, aligns, caption)


@dataclass
class Figure:
    title: str
    caption: str
    png: bytes = field(repr=False)
    width: int
    height: int
    number: str = ""


@dataclass
class Figures:
    """One across the page, or two side by side."""

    figures: Sequence[Figure]
    wide: bool


@dataclass
class Code:
    text: str


Block = Heading | Text | Callout | Facts | Grid | Figures | Code


@dataclass
class Report:
    title: str
    author: str
    date: str
    blocks: list[Block]
    faults: list[str]  # what could not be drawn


def clauses(parts: Iterable[str]) -> str:
    return tr_in("between clauses", "; ").join(filter(None, parts))


def sentence(*parts: str) -> str:
    text = clauses(parts)
    return text and tr("{reason}.", reason=text[0].upper() + text[1:])
