"""Redraws pen strokes to look like the training pictures: their paper, ink, size, place and thickness."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPolygonF, QTransform

from fivetribes_plugins.neural.convolutional.pad import Strokes, paint_strokes

_FINE_SIDE = 96  # strokes are drawn about this large, and then averaged down
_INKED = 0.3  # of the strongest ink
_THINNEST, _THICKEST, _HALVINGS = 0.05, 0.25, 5  # a pen, as a share of the drawing's size
_MOST_STRETCH = 1.8  # so that a thin “1” stays thin


@dataclass(frozen=True, eq=False)
class Likeness:
    """What is typical of the training pictures. Pairs are down, then across, in pixels."""

    shape: tuple[int, ...]
    span: tuple[float, float]  # the darkest value and the lightest
    paper: np.ndarray  # by channel
    ink: np.ndarray
    size: np.ndarray  # of the box around the ink
    centre: np.ndarray  # of the ink's weight
    amount: float  # of ink, in full pixels

    @classmethod
    def of(cls, pictures: np.ndarray) -> Self:
        border = np.concatenate([pictures[:, [0, -1]].swapaxes(1, 2), pictures[:, :, [0, -1]]], axis=1)
        papers = np.median(border, axis=(1, 2))
        strength = np.abs(pictures - papers[:, None, None]).mean(axis=3)
        strongest = strength.reshape(len(pictures), -1).argmax(axis=1)
        inks = pictures.reshape(len(pictures), -1, pictures.shape[3])[np.arange(len(pictures)), strongest]
        strength /= strength.max(axis=(1, 2), keepdims=True).clip(min=1e-30)
        strength[strength < _INKED] = 0
        marked, grid = strength[strength.any(axis=(1, 2))], pictures.shape[1:3]
        marked = marked if len(marked) else np.ones((1, *grid))
        sizes = np.array([_extents(marked.max(axis=2)), _extents(marked.max(axis=1))])
        # Where light on dark and dark on light are mixed, a median of both would be grey on grey.
        lighter = (inks - papers).sum(axis=1) >= 0
        alike = lighter == (lighter.mean() >= 0.5)
        return cls(
            pictures.shape[1:],
            (float(pictures.min()), float(pictures.max())),
            np.median(papers[alike], axis=0),
            np.median(inks[alike], axis=0),
            np.median(sizes, axis=1),
            np.median(_centres(marked), axis=1),
            float(np.median(marked.sum(axis=(1, 2)))),
        )

    def picture(self, strokes: Strokes, fitted: bool = True) -> np.ndarray:
        """Unless it is `fitted`, the pad stands for the whole picture."""
        grid, thin, thick = np.array(self.shape[:2]), _THINNEST * self.size.max(), _THICKEST * self.size.max()
        whole = QTransform.fromScale(grid[1], grid[0])
        for _ in range(_HALVINGS):
            pen = (thin + thick) / 2
            cover = self._cover(strokes, pen, self._fitting(strokes, pen, grid / 2) if fitted else whole)
            thin, thick = (pen, thick) if cover.sum() < self.amount else (thin, pen)
        if fitted:
            middle = grid / 2 + self.centre - _centres(cover[None])[:, 0]
            cover = self._cover(strokes, pen, self._fitting(strokes, pen, middle))
        return self.paper + cover[:, :, None] * (self.ink - self.paper)

    def _fitting(self, strokes: Strokes, pen: float, middle: np.ndarray) -> QTransform:
        """From the pad to the picture, with the drawing's box as near `middle` as the edges allow."""
        box = QPolygonF([point for stroke in strokes for point in stroke]).boundingRect()
        drawn = np.array([box.height(), box.width()]).clip(min=1e-3)
        scales = (self.size - pen).clip(min=0.5) / drawn
        scales = np.minimum(scales, scales.min() * _MOST_STRETCH)
        reach = (drawn * scales + pen) / 2
        middle = np.minimum(np.maximum(middle, reach), self.shape[:2] - reach)
        onto = QTransform.fromTranslate(middle[1], middle[0]).scale(scales[1], scales[0])
        return onto.translate(-box.center().x(), -box.center().y())

    def _cover(self, strokes: Strokes, pen: float, onto: QTransform) -> np.ndarray:
        """How much of each pixel is inked."""
        height, width = self.shape[:2]
        fine = max(1, _FINE_SIDE // max(height, width))
        onto = onto * QTransform.fromScale(fine, fine)
        image = QImage(width * fine, height * fine, QImage.Format.Format_RGB32)
        image.fill(Qt.GlobalColor.black)
        with QPainter(image) as painter:
            paint_strokes(painter, strokes, onto, QColor(Qt.GlobalColor.white), pen * fine)
        levels = np.frombuffer(image.constBits(), np.uint32).reshape(height, fine, width, fine) & 255
        return levels.mean(axis=(1, 3)) / 255


def _extents(profiles: np.ndarray) -> np.ndarray:
    """From the first inked line of each to its last. A faint one at either end was only partly covered."""
    each, inked = np.arange(len(profiles)), profiles > 0
    first, last = inked.argmax(axis=1), inked.shape[1] - 1 - inked[:, ::-1].argmax(axis=1)
    return last - first - 1 + profiles[each, first] + profiles[each, last]


def _centres(ink: np.ndarray) -> np.ndarray:
    places = np.indices(ink.shape[1:]) + 0.5
    return np.einsum("nyx,ayx->an", ink, places) / ink.sum(axis=(1, 2)).clip(min=1e-30)
