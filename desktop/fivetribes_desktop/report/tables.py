"""A view's table as a table of the report."""

import numpy as np
from PySide6.QtCore import QAbstractItemModel, Qt
from PySide6.QtWidgets import QTableView

from fivetribes.translation import tr
from fivetribes_desktop import theme
from fivetribes_desktop.explore.tips import sentences
from fivetribes_desktop.report.blocks import Grid, Shade
from fivetribes_desktop.text import shortened
from fivetribes_desktop.views.scores.base import count_text, share_text
from fivetribes_desktop.views.scores.confusion import LAYOUT, Matrix
from fivetribes_desktop.views.shaded import ShadedTable
from fivetribes_desktop.views.table import TableColumn

_MOST_ROWS = 20
_MOST_COLUMNS = 12
_LONGEST_CELL = 1000


def grid_of(title: str, table: QTableView, caption: str) -> Grid:
    if isinstance(table, Matrix):
        return _matrix(title, table, caption)
    model, rows = table.model(), range(min(table.model().rowCount(), _MOST_ROWS))
    columns = [_column(model, at) for at in range(min(model.columnCount(), _MOST_COLUMNS))]
    remarks = [caption]
    if len(rows) < model.rowCount():
        key = table.horizontalHeader().sortIndicatorSection()
        ranked = _is_sorted(table) and 0 <= key < len(columns)
        if ranked:
            remarks.append(
                tr(
                    "Only the top {count} by “{column}” are listed.",
                    count=len(rows),
                    column=columns[key].title,
                )
            )
        else:
            remarks.append(tr("Only the first {count} are listed.", count=len(rows)))
    if len(columns) < model.columnCount():
        remarks.append(
            tr(
                "Only {count} of its {total:,} columns are shown.",
                count=len(columns),
                total=model.columnCount(),
            )
        )
    grid = Grid.of(title, columns, rows, sentences(*remarks))
    if not isinstance(table, ShadedTable):
        return grid
    shades = {
        (row, at): Shade(shade.name(), 0.8 * shade.alphaF())
        for row in rows
        for at in range(1, len(columns))
        if (shade := table.shade(row, at - 1)) is not None
    }
    return Grid(title, grid.head, grid.rows, ["left"] + ["center"] * (len(columns) - 1), grid.caption, shades)


def _column(model: QAbstractItemModel, at: int) -> TableColumn:
    title = _text(model.headerData(at, Qt.Orientation.Horizontal, Qt.ItemDataRole.DisplayRole))
    side = model.index(0, at).data(Qt.ItemDataRole.TextAlignmentRole) or 0
    numeric = bool(int(side) & Qt.AlignmentFlag.AlignRight)
    return TableColumn(title, lambda row: _text(model.index(row, at).data()), numeric=numeric)


def _is_sorted(table: QTableView) -> bool:
    header = table.horizontalHeader()
    return header.isSortIndicatorShown() and header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder


def _text(value: object) -> str:
    return "" if value is None else shortened(str(value), _LONGEST_CELL)


def _matrix(title: str, matrix: Matrix, caption: str) -> Grid:
    counts, colours = matrix.counts, theme.current()
    names = [matrix.model().index(row, 0).data() for row in range(len(counts))]
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), np.finfo(float).tiny)
    if counts.shape[1] > _MOST_COLUMNS:
        wrong = np.where(np.eye(*counts.shape, dtype=bool), 0, counts)
        worst = np.argsort(-wrong, axis=None, kind="stable")[: min(np.count_nonzero(wrong), _MOST_ROWS)]
        rows = [
            [names[actual], names[said], count_text(counts[actual, said]), share_text(shares[actual, said])]
            for actual, said in zip(*np.unravel_index(worst, counts.shape), strict=True)
        ]
        caption = caption.replace(LAYOUT, "")
        caption += tr(
            "A matrix of {count:,} classes would not fit, so these are its largest mistakes.",
            count=counts.shape[1],
        )
        head = [tr("Actual"), tr("Predicted"), tr("Rows"), tr("Share of the actual class")]
        return Grid(tr("Commonest confusions"), head, rows, ["left", "left", "right", "right"], caption)
    rows = [[name, *map(count_text, row)] for name, row in zip(names, counts, strict=True)]
    shades = {
        (int(actual), int(said) + 1): Shade(
            colours.accent if actual == said else colours.danger,
            0.1 + 0.35 * float(shares[actual, said]) ** 0.5,
        )
        for actual, said in np.argwhere(counts)
    }
    head = [tr("Actual"), *names[: counts.shape[1]]]
    return Grid(title, head, rows, ["left"] + ["center"] * counts.shape[1], caption, shades)
