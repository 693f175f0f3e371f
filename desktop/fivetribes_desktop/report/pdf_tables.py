"""A table as strips: one for each row, so that a page never ends inside one."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QRectF

from fivetribes_desktop.report.blocks import Grid
from fivetribes_desktop.report.typesetting import Strip, Style, lines
from fivetribes_desktop.theme import LIGHT

HAIRLINE = 0.6
_PADDING = 5.0
_BARS = (52.0, 10.0)
_MATRIX_CELL = 56.0
_MOST_LINES = 40  # in a cell, so that any row fits on a page
_MOST_COLUMNS_AT_FULL_SIZE = 9


def rows_of(grid: Grid, room: float) -> list[Strip]:
    body = Style(8.3 if len(grid.head) <= _MOST_COLUMNS_AT_FULL_SIZE else 7.3)
    bold = replace(body, colour=LIGHT.muted, bold=True)
    widths = _widths(grid, room, body, bold)
    lefts, whole = np.cumsum([0, *widths]).tolist(), sum(widths)

    def row_of(cells: Sequence[str], style: Style, rule: str) -> Strip:
        row, gap = Strip(0), 4.5 if grid.shades else 2.6
        for cell, left, width, align in zip(cells, lefts, widths, grid.aligns, strict=False):
            words = lines(width - 2 * _PADDING, (cell, style), align=align)
            if len(words) > _MOST_LINES:
                words[_MOST_LINES - 1 :] = lines(width, ("…", style))
            row.put(words, left + _PADDING, gap)
        row.height += gap
        return row.fill(QRectF(0, row.height - HAIRLINE, whole, HAIRLINE), rule)

    header = row_of(grid.head, bold, LIGHT.line)
    header.fill(QRectF(0, 0, whole, header.height), LIGHT.window)
    rows = [replace(row_of(cells, body, LIGHT.border), header=header) for cells in grid.rows]
    for (down, across), shade in grid.shades.items():
        rows[down].fill(QRectF(lefts[across] + 0.5, 0.5, widths[across] - 1, rows[down].height - 1.5), *shade)
    for row, bars in zip(rows, grid.bars, strict=False):
        step = min(_BARS[0] / max(len(bars), 1), 10)
        for at, bar in enumerate(bars):
            top = 3.5 + _BARS[1] * (1 - bar)
            area = QRectF(lefts[-2] + _PADDING + at * step, top, step - 0.6, _BARS[1] * bar)
            row.fill(area, LIGHT.accent, 0.55)
    return [header, *rows]


def _widths(grid: Grid, room: float, body: Style, bold: Style) -> list[float]:
    """Narrow columns get what they need, and the wide ones share the rest."""
    cells = [max((body.width_of(row[at]) for row in grid.rows), default=0) for at in range(len(grid.head))]
    if grid.bars:
        cells[-1] = _BARS[0]
    words = [max(map(bold.width_of, title.split()), default=0) for title in grid.head]
    wanted = np.maximum(cells, [bold.width_of(title) for title in grid.head]) + 2 * _PADDING
    if grid.shades:
        wanted[1:] = max(wanted[1:].max(), _MATRIX_CELL)
    elif wanted.sum() > room:  # titles wrap first
        wanted = np.maximum(cells, words) + 2 * _PADDING
    if wanted.sum() <= room:
        return (wanted if grid.shades else wanted + (room - wanted.sum()) / len(wanted)).tolist()
    ordered = np.sort(wanted)
    shares = (room - np.cumsum(ordered) + ordered) / np.arange(len(ordered), 0, -1)
    return np.minimum(wanted, shares[np.argmax(shares < ordered)]).tolist()
