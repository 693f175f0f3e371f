"""Learners of the kinds that others write: with no probabilities, no weights, or a refusal."""

import numpy as np
import pytest

from fivetribes import InputError, Model, Plugin, Progress, Supervised
from fivetribes.contract.discovery import installed


class Memory(Model):
    X: np.ndarray
    y: np.ndarray

    def predict(self, X):
        return self.y[((X[:, None] - self.X) ** 2).sum(axis=2).argmin(axis=1)]


class Memoriser(Supervised):
    def fit(self, data, rng):
        assert data.weights is None
        yield Progress()
        return Memory(X=data.X, y=data.y)


class Fussy(Memoriser):
    def fit(self, data, rng):
        if len(set(data.y)) < len(data.classes):
            raise InputError("It needs every class.")
        return (yield from super().fit(data, rng))


class Refuser(Supervised):
    def fit(self, data, rng):
        yield Progress()
        raise InputError("It never learns.")


@pytest.fixture(autouse=True)
def strangers(monkeypatch):
    for kind in (Memoriser, Fussy, Refuser):
        plugin = Plugin(kind.__name__.lower(), kind.__name__, ["classification", "regression"], kind)
        monkeypatch.setitem(installed().plugins, plugin.id, plugin)
