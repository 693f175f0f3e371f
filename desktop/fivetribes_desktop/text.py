"""Keeps users' text as text. Qt and pyqtgraph read most strings as HTML, and `&` as a shortcut mark."""

import html

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel


def as_html(text: str) -> str:
    """For tooltips, and for pyqtgraph's titles, axis labels and legends."""
    return f'<span style="white-space: pre-wrap">{html.escape(text)}</span>'


def as_caption(text: str) -> str:
    """For menus, buttons and tabs."""
    return text.replace("&", "&&")


def shortened(text: str, most: int) -> str:
    """On one line, and no longer than `most` characters."""
    line = " ".join(text.splitlines())
    return line if len(line) <= most else line[: most - 1] + "…"


def label(text: str = "", style: str = "", wrap: bool = False) -> QLabel:
    """A plain-text label. `style` is "headline", "title", "muted", "warning" or "error"."""
    widget = QLabel()
    widget.setTextFormat(Qt.TextFormat.PlainText)
    widget.setText(text)
    widget.setProperty("look", style)
    widget.setWordWrap(wrap)
    return widget
