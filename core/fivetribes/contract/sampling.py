"""Making do with fewer rows."""

import numpy as np


def sample_of(rows: np.ndarray | int, most: int, rng: np.random.Generator) -> np.ndarray:
    """All the positions, or `most` random ones in rising order. A count stands for those below it."""
    rows = rows if isinstance(rows, np.ndarray) else np.arange(rows)
    return rows if len(rows) <= most else np.sort(rng.choice(rows, most, replace=False))
