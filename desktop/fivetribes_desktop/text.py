"""Keeps users' text as text. Qt and pyqtgraph read most strings as HTML, and `&` as a shortcut mark."""

import html
import re
from collections.abc import Iterable

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QLabel

from fivetribes.language import ENGLISH, current


def as_html(text: str) -> str:
    """For tooltips, and for pyqtgraph's titles, axis labels and legends."""
    return f'<span style="white-space: pre-wrap">{html.escape(text)}</span>'


def as_caption(text: str) -> str:
    """For menus, buttons and tabs."""
    return text.replace("&", "&&")


def button_text(action: QAction) -> str:
    """Qt leaves "(O)" of the shortcut mark in a Chinese "打开(&O)…"."""
    return re.sub(r"\([A-Z]\)$", "", action.iconText())


def mid_sentence(text: str) -> str:
    """Without its opening capital. In Chinese, that would be part of a name."""
    return text[:1].lower() + text[1:] if current() == ENGLISH else text


def without_flags(message: str) -> str:
    """Less its asides for the command line, such as the end of "Choose one under “Symbols” (--use)"."""
    return re.sub(r" ?[(（]--[a-z][^()（）]*[)）]", "", message)


def shortened(text: str, most: int) -> str:
    """On one line, and no longer than `most` characters."""
    line = " ".join(text.splitlines())
    return line if len(line) <= most else line[: most - 1] + "…"


def widest(texts: Iterable[str]) -> str:
    """A guess that measures nothing. By its bytes, a Chinese character counts for more than a letter."""
    return max(texts, key=lambda text: len(text.encode(errors="replace")), default="")


def label(text: str = "", style: str = "", wrap: bool = False) -> QLabel:
    """A plain-text label. `style` is "headline", "title", "muted", "warning" or "error"."""
    widget = QLabel()
    widget.setTextFormat(Qt.TextFormat.PlainText)
    widget.setText(text)
    widget.setProperty("look", style)
    widget.setWordWrap(wrap)
    return widget
