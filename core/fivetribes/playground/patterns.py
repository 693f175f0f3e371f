"""Ready-made sets of points. A point keeps its own chance numbers, so the sliders move them smoothly."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from fivetribes.errors import InputError, unknown_name
from fivetribes.playground.points import MOST_POINTS, Points
from fivetribes.translation import marked, tr

# Given each point's class and two even chances from 0 to 1, it gives their x and y without noise.
Shape = Callable[[np.ndarray, np.ndarray, np.ndarray], tuple[np.ndarray, np.ndarray]]


class Pattern(NamedTuple):
    title: str
    shape: Shape
    classes: int = 2
    scatter: tuple[float, float] = (1.0, 1.0)  # the standard deviations at full noise
    is_curve: bool = False


def _blobs(code: np.ndarray, u: np.ndarray, v: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    centres = np.array([[-2.3, -0.9], [0.0, 1.1], [2.3, -0.7]])[code]
    radius, angle = 0.45 * np.sqrt(-2 * np.log1p(-u)), 2 * np.pi * v
    return centres[:, 0] + radius * np.cos(angle), centres[:, 1] + radius * np.sin(angle)


def _moons(code: np.ndarray, u: np.ndarray, v: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    side = 1 - 2 * code
    return side * (2.5 * np.cos(np.pi * u) - 1.25), side * (2.5 * np.sin(np.pi * u) - 0.6)


def _circles(code: np.ndarray, u: np.ndarray, v: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    radius = 2.3 - 1.4 * code
    return radius * np.cos(2 * np.pi * u), radius * np.sin(2 * np.pi * u)


def _xor(code: np.ndarray, u: np.ndarray, v: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    side = np.where(u < 0.5, -1, 1)
    return side * (0.25 + 3.8 * (2 * u % 1)), side * (1 - 2 * code) * (0.25 + 2.2 * v)


def _spirals(code: np.ndarray, u: np.ndarray, v: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    along = np.sqrt(0.01 + 0.99 * u)  # evenly by length
    angle = 3 * np.pi * along + np.pi * code
    return 4.2 * along * np.cos(angle), 2.9 * along * np.sin(angle)


def _curve(code: np.ndarray, u: np.ndarray, v: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    x = 9.2 * u - 4.6
    return x, 1.3 * np.sin(1.2 * x) + 0.18 * x


PATTERNS = {
    "blobs": Pattern(marked("Blobs"), _blobs, 3, (1.4, 1.4)),
    "moons": Pattern(marked("Moons"), _moons, scatter=(1.2, 1.2)),
    "circles": Pattern(marked("Circles"), _circles, scatter=(0.8, 0.8)),
    "xor": Pattern(marked("XOR"), _xor),
    "spirals": Pattern(marked("Spirals"), _spirals, scatter=(0.5, 0.5)),
    "curve": Pattern(marked("Curve"), _curve, 1, (0.0, 1.4), is_curve=True),
}


def pattern_points(name: str, count: int = 200, noise: float = 0.25, seed: int = 0) -> Points:
    if name not in PATTERNS:
        raise unknown_name("pattern", name, PATTERNS)
    if not (1 <= count <= MOST_POINTS and 0 <= noise <= 1):
        raise InputError(tr("A pattern has 1 to {most:,} points, and noise from 0 to 1.", most=MOST_POINTS))
    pattern, (even, normal) = PATTERNS[name], np.random.default_rng(seed).spawn(2)
    classes = np.arange(count) % pattern.classes
    places = np.column_stack(pattern.shape(classes, *even.random((count, 2)).T))
    return Points().added(places + noise * normal.normal(size=(count, 2)) * pattern.scatter, classes)
