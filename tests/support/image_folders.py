"""Folders of invented pictures: a bar across, or a bar upright."""

import numpy as np
from PIL import Image


def save(path, picture, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    (Image.fromarray(picture) if isinstance(picture, np.ndarray) else picture).save(path, **options)
    return path


def bar(upright, seed=0, size=(8, 6)):
    """Grey, on a faint noise. `size` is width and height."""
    picture = np.random.default_rng(seed).integers(0, 60, size[::-1], np.uint8)
    lines = picture.T if upright else picture
    lines[len(lines) // 3 : 2 * len(lines) // 3] = 250
    return picture


def bars(folder, count=6, size=(8, 6), seed=0):
    for upright, name in enumerate(("across", "竖")):
        for number in range(count):
            save(folder / name / f"{number}.png", bar(upright, seed + number, size))
    return folder
