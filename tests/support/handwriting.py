"""Digits as people draw them with a mouse: invented strokes on a unit square, made shaky."""

import numpy as np


def arc(x, y, across, down, first, last):
    """Angles are in degrees, anticlockwise from the right."""
    angles = np.radians(np.linspace(first, last, 14))
    return list(zip(x + across * np.cos(angles), y - down * np.sin(angles), strict=True))


# Each digit's usual forms, each a list of strokes.
FORMS = {
    "0": [[arc(0.5, 0.5, 0.3, 0.5, 90, 460)], [arc(0.5, 0.5, 0.42, 0.5, 80, 435)]],
    "1": [[[(0.5, 0), (0.5, 1)]], [[(0.3, 0.25), (0.55, 0), (0.55, 1)]]],
    "2": [
        [[*arc(0.48, 0.26, 0.28, 0.26, 170, -35), (0.18, 1), (0.85, 1)]],
        [[*arc(0.45, 0.22, 0.25, 0.22, 150, -10), (0.55, 0.65), (0.2, 0.97), (0.5, 0.92), (0.9, 0.97)]],
    ],
    "3": [
        [arc(0.46, 0.24, 0.28, 0.24, 155, -90) + arc(0.46, 0.74, 0.33, 0.26, 90, -155)],
        [[(0.2, 0), (0.75, 0), (0.42, 0.42), *arc(0.45, 0.71, 0.33, 0.29, 90, -150)]],
    ],
    "4": [
        [[(0.65, 1), (0.65, 0), (0.12, 0.68), (0.88, 0.68)]],
        [[(0.3, 0), (0.15, 0.6), (0.85, 0.6)], [(0.68, 0.1), (0.64, 1)]],
    ],
    "5": [
        [[(0.8, 0), (0.27, 0), (0.22, 0.45), *arc(0.46, 0.69, 0.33, 0.31, 125, -145)]],
        [[(0.25, 0.02), (0.23, 0.42), *arc(0.45, 0.7, 0.32, 0.3, 100, -130)], [(0.25, 0.02), (0.85, 0)]],
    ],
    "6": [
        [arc(0.66, 0.68, 0.45, 0.68, 88, 180) + arc(0.5, 0.73, 0.29, 0.27, 180, 520)],
        [[(0.55, 0), (0.3, 0.35), *arc(0.5, 0.76, 0.3, 0.24, 170, 530)]],
    ],
    "7": [
        [[(0.15, 0), (0.82, 0), (0.4, 1)]],
        [[(0.18, 0), (0.8, 0), (0.42, 1)], [(0.3, 0.52), (0.88, 0.52)]],
    ],
    "8": [
        [arc(0.5, 0.23, 0.24, 0.23, 0, 360), arc(0.5, 0.73, 0.3, 0.27, 0, 360)],
        [arc(0.5, 0.2, 0.26, 0.2, 20, 220) + arc(0.5, 0.78, 0.28, 0.22, 40, -220) + [(0.75, 0.15)]],
    ],
    "9": [
        [arc(0.48, 0.26, 0.28, 0.26, 10, 370) + arc(0.45, 0.62, 0.32, 0.38, 0, -135)],
        [[*arc(0.48, 0.25, 0.28, 0.25, 20, 370), (0.74, 1)]],
    ],
}


def drawn(form, rng):
    """At any size and place on the pad, leaning a little, with a hand's wobble."""
    size, lean = rng.uniform(0.35, 0.75), rng.uniform(-0.15, 0.08)
    shaping = size * np.array([[rng.uniform(0.8, 1.1), 0], [lean, 1]])
    middle, strokes = 0.5 + rng.uniform(-1, 1, 2) * (0.85 - size) / 2, []
    for stroke in map(np.array, form):
        along = np.append(0, np.hypot(*np.diff(stroke, axis=0).T).cumsum())
        steps = np.linspace(0, along[-1], 30)
        points = np.column_stack([np.interp(steps, along, axis) for axis in stroke.T])
        wobble = 0.02 * np.sin(steps[:, None] * rng.uniform(4, 12, 2) + rng.uniform(0, 7, 2))
        strokes.append(middle + (points + wobble - 0.5) @ shaping)
    return strokes
