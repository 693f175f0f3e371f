"""Text as strips that cannot be cut, and strips dealt onto pages. Lengths are in points."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QTextCharFormat, QTextLayout, QTextOption

from fivetribes.language import SIMPLIFIED, current
from fivetribes_desktop.language import FONTS
from fivetribes_desktop.theme import LIGHT

FAMILIES = ["Segoe UI", "Helvetica Neue", "Noto Sans", "Liberation Sans", "DejaVu Sans"]
FAMILIES += FONTS.get(current(), FONTS[SIMPLIFIED])  # an English report may hold Chinese data
_FIXED = ["Consolas", "Menlo", "DejaVu Sans Mono", "Liberation Mono", *FAMILIES]
_FINE = 10  # fonts come in whole pixels, so text is set this many times too large and then shrunk
_LEADING = 1.42
_SIDES = {"left": 0.0, "center": 0.5, "right": 1.0}

Mark = Callable[[QPainter], None]


@dataclass(frozen=True)
class Style:
    size: float = 9.5
    colour: str = LIGHT.text
    bold: bool = False
    fixed: bool = False

    def width_of(self, text: str) -> float:
        return QFontMetricsF(_font(self)).horizontalAdvance(text) / _FINE + 0.5


@cache
def _font(style: Style) -> QFont:
    font = QFont(_FIXED if style.fixed else FAMILIES)
    font.setPixelSize(round(style.size * _FINE))
    font.setBold(style.bold)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    font.setFeature(QFont.Tag("liga"), 0)  # joined letters cannot be searched for or copied
    return font


@dataclass
class Strip:
    height: float
    marks: list[Mark] = field(default_factory=list)  # drawn with the origin at its top left
    above: float = 0.0  # space, which is dropped at the top of a page
    keep: bool = False  # with the next one
    header: "Strip | None" = None  # repeated where this one begins a page

    def put(self, strips: Sequence["Strip"], left: float = 0.0, top: float = 0.0) -> "Strip":
        """Add strips, one below another, and grow to hold them."""
        for strip in strips:
            top += strip.above
            self.marks.append(partial(strip.draw, left=left, top=top))
            top += strip.height
        self.height = max(self.height, top)
        return self

    def fill(self, area: QRectF, colour: str, opacity: float = 1.0) -> "Strip":
        """Behind what is there already."""
        ink = QColor(colour)
        ink.setAlphaF(opacity)
        self.marks.insert(0, lambda painter: painter.fillRect(area, ink))
        return self

    def draw(self, painter: QPainter, left: float, top: float) -> None:
        painter.translate(left, top)
        for mark in self.marks:
            mark(painter)
        painter.translate(-left, -top)


def lines(width: float, *parts: tuple[str, Style], align: str = "left") -> list[Strip]:
    """A paragraph, with a strip for each line. The first part sets the spacing."""
    first, ranges, text = parts[0][1], [], ""
    for words, style in parts:
        found, look = QTextLayout.FormatRange(), QTextCharFormat()
        look.setFont(_font(style))
        look.setForeground(QColor(style.colour))
        found.start, found.length, found.format = _units(text), _units(words), look
        ranges.append(found)
        text += words
    layout, option = QTextLayout(text.replace("\n", "\N{LINE SEPARATOR}"), _font(first)), QTextOption()
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    option.setTextDirection(Qt.LayoutDirection.LeftToRight)
    layout.setTextOption(option)
    layout.setFormats(ranges)
    layout.setCacheEnabled(True)
    layout.beginLayout()
    while (line := layout.createLine()).isValid():
        line.setLineWidth(width * _FINE)
        spare = width * _FINE - line.naturalTextWidth()
        line.setPosition(QPointF(spare * _SIDES[align], 1.05 * first.size * _FINE - line.ascent()))
    layout.endLayout()
    return [Strip(first.size * _LEADING, [partial(_write, layout, at)]) for at in range(layout.lineCount())]


def _units(text: str) -> int:
    """Qt counts a rare character as two."""
    return len(text.encode("utf-16-le", "replace")) // 2


def _write(layout: QTextLayout, line: int, painter: QPainter) -> None:
    painter.save()
    painter.scale(1 / _FINE, 1 / _FINE)
    layout.lineAt(line).draw(painter, QPointF())
    painter.restore()


def spaced(strips: list[Strip], above: float, whole: int = 6, keep: bool = False) -> list[Strip]:
    """Up to `whole` strips stay on one page. More may be parted, but not within three of either end."""
    strips[0].above = above
    for at, strip in enumerate(strips[:-1]):
        strip.keep |= len(strips) <= whole or at < 2 or at >= len(strips) - 3
    strips[-1].keep = keep
    return strips


def pages(strips: Sequence[Strip], height: float) -> list[Strip]:
    """Each page as one strip."""
    made = [Strip(0)]
    for chain in _chains(strips, height):
        if made[-1].height and made[-1].height + _height(chain) > height:
            made.append(Strip(0))
        if not made[-1].height:
            chain = [*filter(None, [chain[0].header]), *chain]
            chain[0] = replace(chain[0], above=0)
        made[-1].put(chain, top=made[-1].height)
    return made


def _chains(strips: Sequence[Strip], height: float) -> Iterator[list[Strip]]:
    """Those that belong on one page, as far as they fit."""
    chain: list[Strip] = []
    for strip in strips:
        if chain and (not chain[-1].keep or _height([*chain, strip]) > 0.9 * height):
            yield chain
            chain = []
        chain.append(strip)
    yield chain


def _height(strips: Sequence[Strip]) -> float:
    return sum(strip.above + strip.height for strip in strips)
