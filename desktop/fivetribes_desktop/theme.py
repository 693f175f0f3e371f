"""The light and dark colours. Views read `current()` when they are built, and are rebuilt when it changes."""

from dataclasses import dataclass
from functools import cache

from PySide6.QtGui import QColor, QGuiApplication

# Okabe and Ito's colour-blind-safe set, with grey in place of black so that it shows in the dark theme.
_OKABE_ITO = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#d6c82e", "#8c8c8c")
_CLASS_COLOURS = (*_OKABE_ITO, "#8a63d2", "#96623a")  # two more, so that ten digits differ
_GOLDEN_ANGLE = 137.508


@dataclass(frozen=True)
class Theme:
    name: str
    window: str
    card: str
    border: str  # card outlines and grid lines
    line: str  # axes, edges and input outlines
    text: str
    muted: str
    accent: str
    on_accent: str
    selected: str  # the background of a selected row
    danger: str
    warning: str


LIGHT = Theme(
    name="light",
    window="#f3f4f7",
    card="#ffffff",
    border="#e1e4ea",
    line="#c2c8d3",
    text="#1c2230",
    muted="#5d6678",
    accent="#2563eb",
    on_accent="#ffffff",
    selected="#e4ecfd",
    danger="#b42318",
    warning="#8a5a00",
)
DARK = Theme(
    name="dark",
    window="#14171e",
    card="#1e222b",
    border="#30363f",
    line="#4b5362",
    text="#e8ebf1",
    muted="#9aa3b4",
    accent="#6b9bff",
    on_accent="#0e1422",
    selected="#28344f",
    danger="#ff8f85",
    warning="#f0c05a",
)

_current = LIGHT


def current() -> Theme:
    return _current


def choose(theme: Theme) -> None:
    global _current
    _current = theme


@cache
def screen_density() -> float:
    """Dots to a pixel."""
    return QGuiApplication.primaryScreen().devicePixelRatio()


def class_colour(code: int) -> QColor:
    """A class's colour, the same in every view."""
    if code < len(_CLASS_COLOURS):
        return QColor(_CLASS_COLOURS[code])
    return QColor.fromHsv(int(code * _GOLDEN_ANGLE) % 360, 110 + 45 * (code % 3), 215 - 40 * (code % 2))
