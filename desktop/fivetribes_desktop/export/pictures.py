"""Any view as a PNG, an SVG or a PDF. Whatever the theme, it is drawn in the light one's colours on white."""

import math
import re
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QPoint, QRect, QSize, QSizeF
from PySide6.QtGui import QColor, QImage, QPageSize, QPainter, QPdfWriter, QPicture
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QWidget

from fivetribes.contract.algorithm import Progress, Steps
from fivetribes.storage.files import replacing
from fivetribes_desktop.export.composing import piece_of
from fivetribes_desktop.export.paper import play
from fivetribes_desktop.export.pieces import Piece, joined, recorded
from fivetribes_desktop.theme import LIGHT

_FONT = re.compile(r'font-family="([^"]*)"(?= font-size=[^<]*>)')  # another computer may lack it
_MARGIN = 10
_LONGEST_SIDE = 16_000  # pixels; some programs open no more
_MOST_PIXELS = 32_000_000
_INCHES_PER_METRE = 39.37
_POINTS_PER_INCH = 72


@dataclass(frozen=True)
class Picture:
    """A widget at one moment. Make it on the GUI thread; any thread may then use it."""

    piece: Piece
    dpi: int  # of the screen that its text was measured for
    title: str = ""

    @classmethod
    def of(cls, widget: QWidget, title: str = "", least: tuple[int, int] = (0, 0)) -> "Picture":
        """A widget that is not on show is drawn at the size that it was given, and plots at `least`."""
        content = piece_of(widget, QSize(*least))
        size = (content.size if content else QSize(0, 0)) + QSize(2 * _MARGIN, 2 * _MARGIN)

        def paint_white(painter: QPainter) -> QSize:
            painter.fillRect(QRect(QPoint(), size), QColor(LIGHT.card))
            return size

        layers = [(QPoint(), recorded(paint_white, widget.font()))]
        if content is not None:
            layers.append((QPoint(_MARGIN, _MARGIN), content))
        return cls(joined(layers), QPicture().logicalDpiX(), title)

    @property
    def size(self) -> QSize:
        return self.piece.size

    def image(self, scale: float = 2) -> QImage:
        """A huge picture gets a lower scale. The image's device pixel ratio says which."""
        width, height = self.size.width(), self.size.height()
        scale = min(scale, _LONGEST_SIDE / max(width, height), math.sqrt(_MOST_PIXELS / (width * height)))
        image = QImage(self.size * scale, QImage.Format.Format_ARGB32_Premultiplied)  # no coloured fringes
        image.fill(QColor(LIGHT.card))
        image.setDevicePixelRatio(scale)
        play(self.piece, image)
        return image

    def bitmap(self) -> QImage:
        """The image, marked so that a document shows it at the size that it has on the screen."""
        image = self.image()
        density = round(image.devicePixelRatio() * self.dpi * _INCHES_PER_METRE)
        image.setDotsPerMeterX(density)
        image.setDotsPerMeterY(density)
        return image

    def png(self) -> bytes:
        self.bitmap().save(buffer := QBuffer(), "PNG")  # type: ignore[call-overload]
        return bytes(buffer.data().data())

    def svg(self) -> str:
        buffer, generator = QBuffer(), QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
        generator.setOutputDevice(buffer)
        generator.setResolution(self.dpi)
        generator.setSize(self.size)
        generator.setViewBox(QRect(QPoint(), self.size))
        generator.setTitle(self.title)
        generator.setDescription("")
        play(self.piece, generator)
        return _FONT.sub(r'''font-family="'\1', sans-serif"''', bytes(buffer.data().data()).decode())

    def pdf(self) -> bytes:
        buffer = QBuffer()
        buffer.open(QBuffer.OpenModeFlag.WriteOnly)
        writer, points = QPdfWriter(buffer), QSizeF(self.size) * (_POINTS_PER_INCH / self.dpi)
        writer.setResolution(self.dpi)
        writer.setPageSize(QPageSize(points, QPageSize.Unit.Point, "", QPageSize.SizeMatchPolicy.ExactMatch))
        writer.setPageMargins(QMarginsF())
        writer.setTitle(self.title)
        writer.setCreator("Five Tribes")
        play(self.piece, writer)
        return bytes(buffer.data().data())

    def saving(self, path: str) -> Steps[None]:
        """The extension chooses the format."""
        formats = {".png": self.png, ".svg": lambda: self.svg().encode(), ".pdf": self.pdf}
        content = formats[Path(path).suffix.lower()]()
        yield Progress()  # the last chance to stop
        with replacing(path) as file:
            file.write(content)


def image_of(widget: QWidget, scale: float = 2) -> QImage:
    return Picture.of(widget).image(scale)


def svg_of(widget: QWidget) -> str:
    return Picture.of(widget).svg()
