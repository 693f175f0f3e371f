"""What the plots say under the pointer and underneath themselves."""

from collections.abc import Iterable

from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QToolTip, QWidget

from fivetribes.data.table import Table
from fivetribes.translation import tr
from fivetribes_desktop.text import as_html, shortened

_MOST_CELLS = 12
_LONGEST = 40  # characters


def show_tip(widget: QWidget, event: QMouseEvent, lines: Iterable[str]) -> None:
    """Show these lines at once; with none, take the tip away."""
    text = "<br>".join(f"<nobr>{as_html(shortened(line, 3 * _LONGEST))}</nobr>" for line in lines)
    QToolTip.showText(event.globalPosition().toPoint(), text, widget)


def row_lines(table: Table, row: int, first: Iterable[str]) -> list[str]:
    """A row's cells: the columns named in `first`, the target and labels, then as many others as fit."""
    named = set(first)
    columns = sorted(
        table.columns, key=lambda c: (c.name not in named, c.role != "target", c.role != "label")
    )
    cells = [
        tr(
            "{title}: {value}",
            title=shortened(column.name, _LONGEST),
            value=shortened(column.cell(row), _LONGEST) or tr("missing"),
        )
        for column in columns[:_MOST_CELLS]
    ]
    more = len(columns) - len(cells)
    return [
        tr("Row {number:,}", number=row + 1),
        *cells,
        *([tr("and {more:,} more", more=more)] if more else []),
    ]


def sample_note(rows: int, sampled: bool) -> str:
    return tr("From a random sample of {rows:,} rows.", rows=rows) if sampled else ""


def luck_note(columns: int, rows: int) -> str:
    return tr("With more columns than rows, some will stand out by luck.") if columns > rows else ""


def weights_note(table: Table | None) -> str:
    return tr("Row weights are not used.") if table is not None and table.weights is not None else ""


def sentences(*parts: str) -> str:
    """Chinese punctuation brings its own space."""
    return "".join(part + " " * (part[-1] not in "。？！") for part in parts if part).removesuffix(" ")


def signed(value: float, decimals: int = 2) -> str:
    return f"{value:+z.{decimals}f}".replace("-", "−")
