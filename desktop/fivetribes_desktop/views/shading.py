"""Numbers as an image: in grey, in colour, or on a scale that parts at zero."""

from functools import cache

import numpy as np
from PySide6.QtGui import QImage

from fivetribes_desktop.explore.colours import blend
from fivetribes_desktop.explore.heat_map import negative_to_positive


def image_of(picture: np.ndarray, low: float, high: float, signed: bool = False) -> QImage:
    """`picture` is height by width, with 1 or 3 channels or none. Signed channels are averaged."""
    picture = np.atleast_3d(picture)
    if signed:
        high = max(-low, high)
        low, picture = -high, picture.mean(axis=2, keepdims=True)
    shares = (picture - low) / (high - low) if high > low else np.full(picture.shape, 0.5 * signed)
    levels = np.rint(255 * np.nan_to_num(shares, nan=0.5 * signed).clip(0, 1)).astype(np.uint8)
    height, width, _ = levels.shape
    colours = _ramp(negative_to_positive())[levels[..., 0]] if signed else levels
    cells = np.broadcast_to(colours, (height, width, 3)).tobytes()
    return QImage(cells, width, height, 3 * width, QImage.Format.Format_RGB888).copy()


def span_of(values: np.ndarray) -> tuple[float, float]:
    known = values[np.isfinite(values)]
    return (float(known.min()), float(known.max())) if known.size else (0.0, 0.0)


@cache
def _ramp(stops: tuple[str, ...]) -> np.ndarray:
    shades = [blend(stops, level) for level in np.linspace(0, 1, 256)]
    return np.array([(shade.red(), shade.green(), shade.blue()) for shade in shades], np.uint8)
