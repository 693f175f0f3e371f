"""Where values on a grid cross a level."""

import numpy as np


def crossings(values: np.ndarray, level: float) -> np.ndarray:
    """Along one line, in cells from the first centre."""
    gaps = values - level
    (at,) = np.nonzero((gaps[:-1] > 0) != (gaps[1:] > 0))
    return at + gaps[at] / (gaps[at] - gaps[at + 1])


def contour(image: np.ndarray, level: float) -> np.ndarray:
    """Marching squares: points (across, up) in cells from the first centre, with NaN between lines.

    pyqtgraph's `isocurve` visits every cell in Python, which takes too long for a live view.
    """
    gaps = image - level
    above = gaps > 0
    corners = above[:-1, :-1].astype(np.int8) + above[:-1, 1:] + above[1:, 1:] + above[1:, :-1]
    links: dict[tuple, list[tuple]] = {}  # an edge is its two corners
    for y, x in np.argwhere(corners % 4).tolist():
        a, b, c, d = (y, x), (y, x + 1), (y + 1, x + 1), (y + 1, x)
        cut = [edge for edge in ((a, b), (b, c), (d, c), (a, d)) if above[edge[0]] != above[edge[1]]]
        for one, other in zip(cut[::2], cut[1::2], strict=True):
            links.setdefault(one, []).append(other)
            links.setdefault(other, []).append(one)
    edges, breaks = [], []
    for edge in sorted(links, key=lambda edge: len(links[edge])):  # open lines start from an end
        if links[edge]:
            edges.append(edge)
            while links[edge]:
                links[following := links[edge].pop()].remove(edge)
                edges.append(edge := following)
            breaks.append(len(edges))
    if not edges:
        return np.empty((0, 2))
    start, end = np.array(edges).transpose(1, 0, 2)
    first, second = gaps[tuple(start.T)], gaps[tuple(end.T)]
    points = start + (first / (first - second))[:, None] * (end - start)
    return np.insert(points[:, ::-1], breaks, np.nan, axis=0)
