"""Generated files for the window to open."""

import numpy as np

_COLUMNS = 20


def table(folder, rows):
    """Numbers, and one of two classes that follows a few of them."""
    if not (path := folder / f"{rows}-rows.csv").exists():
        rng = np.random.default_rng(1)
        with path.open("wb") as file:
            file.write(",".join([*(f"x{n}" for n in range(_COLUMNS)), "label\n"]).encode())
            for start in range(0, rows, 100_000):
                X = rng.normal(size=(min(100_000, rows - start), _COLUMNS))
                X[:, :4] += 2 * np.eye(4)[rng.integers(4, size=len(X))]
                y = X[:, 0] - X[:, 1] + X[:, 4] * X[:, 5] + rng.normal(size=len(X)) / 2 > 0
                file.write(np.hstack([_written(X), np.array([b"bad\n", b"fit\n"])[y * 1, None].view("u1")]))
    return path


def _written(X):
    """The characters of "-1.23456," for each number. pandas takes 20 s over a million rows."""
    text = np.empty((*X.shape, 9), "u1")
    text[...] = np.frombuffer(b"+0.00000,", "u1")
    text[..., 0][X < 0], digits = ord("-"), (100_000 * abs(X)).astype("u4")
    for place in (7, 6, 5, 4, 3, 1):
        digits, digit = np.divmod(digits, 10)
        text[..., place] += digit.astype("u1")
    return text.reshape(len(X), -1)


def baskets(folder, count):
    rng, path = np.random.default_rng(1), folder / "baskets.dat"
    sizes = rng.integers(3, 25, count).tolist()
    items = (rng.zipf(1.25, (count, 24)) % 20_000).tolist()
    path.write_text("\n".join(" ".join(map(str, set(row[:n]))) for row, n in zip(items, sizes, strict=True)))
    return path
