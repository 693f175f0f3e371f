import numpy as np
import pytest

from fivetribes.contract.model import Feature
from fivetribes.data.dataset import Dataset


@pytest.fixture(scope="session")
def dataset():
    """Makes what an algorithm is given, with no preparation. Integer targets are classes."""

    def make(X, y, weights=None):
        X, y = np.asfortranarray(X, dtype=float), np.asarray(y)
        classes = tuple(map(str, range(y.max() + 1))) if y.dtype.kind == "i" else None
        features = tuple(Feature(name=f"x{i}") for i in range(X.shape[1]))
        return Dataset(X, y, features, Feature(name="y", categories=classes), weights)

    return make


@pytest.fixture(scope="session")
def watch():
    """Gives the model at every step of a fit, and then the result."""

    def models(algorithm, data, seed=0):
        steps = algorithm.fit(data, np.random.default_rng(seed))
        try:
            while True:
                yield next(steps).model()
        except StopIteration as end:
            yield end.value

    return models
