"""Places for the nodes of a small graph, from 0 to 1 each way."""

import numpy as np

_SWEEPS, _PULLS = 12, 150


def places_for(count: int, edges: np.ndarray) -> np.ndarray:
    """In generations where the arrows allow it. Otherwise linked nodes are drawn together."""
    linked = np.zeros((count, count), bool)
    linked[edges[:, 0], edges[:, 1]] = True
    np.fill_diagonal(linked, False)
    depth = np.zeros(count, np.int64)
    for _ in range(count):
        depth = np.where(linked, depth[:, None] + 1, 0).max(axis=0)
    is_shallow = depth.max() < min(count, 8)  # a cycle deepens for ever
    return _generations(linked, depth) if is_shallow else _by_distance(linked | linked.T)


def _generations(linked: np.ndarray, depth: np.ndarray) -> np.ndarray:
    # Those who married in go beside their partners, just above their children.
    depth = np.where(linked.any(axis=1), np.where(linked, depth - 1, len(depth)).min(axis=1), depth)
    near = linked | linked.T | np.eye(len(depth), dtype=bool)
    x = np.linspace(0, 1, len(depth))
    for _ in range(_SWEEPS):
        for level in np.unique(depth):
            row = np.flatnonzero(depth == level)
            pull = near[row] @ x / near[row].sum(axis=1)
            x[row[np.argsort(pull, kind="stable")]] = (np.arange(len(row)) + 0.5) / len(row)
    return np.column_stack([x, depth / depth.max() if depth.max() else np.full(len(x), 0.5)])


def _by_distance(linked: np.ndarray) -> np.ndarray:
    """Stress majorisation: distances on the page follow those along the edges."""
    count = len(linked)
    steps = np.where(linked, 1.0, np.inf)
    np.fill_diagonal(steps, 0)
    for via in range(count):
        steps = np.minimum(steps, steps[:, via, None] + steps[via])
    steps = np.minimum(steps, steps[np.isfinite(steps)].max() + 1)
    squares = steps**2
    centred = squares - squares.mean(axis=0) - squares.mean(axis=1)[:, None] + squares.mean()
    sizes, axes = np.linalg.eigh(-centred)
    places = (axes * np.sqrt(np.abs(sizes) / 2))[:, :-3:-1] + np.random.default_rng(0).random((count, 2)) / 10
    weights = (steps > 0) / np.maximum(squares, 1)
    for _ in range(_PULLS):
        apart = places[:, None] - places
        wanted = places + apart * (steps / np.maximum(np.linalg.norm(apart, axis=2), 1e-9))[..., None]
        places = (places + (weights[..., None] * wanted).sum(axis=1) / weights.sum(axis=1)[:, None]) / 2
    return (places - places.min(axis=0)) / np.maximum(np.ptp(places, axis=0), 1e-9)
